// One direction of a Gaussian blur: vertices 0 to 2 blur across, and 3 to 5 down.

@group(1) @binding(0) var source: texture_2d<f32>;
@group(1) @binding(1) var source_sampler: sampler;

struct Pixel {
    @builtin(position) clip: vec4f,
    @location(0) uv: vec2f,
    @location(1) step: vec2f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let at = screen_corner(index % 3u);
    return Pixel(vec4f(at, 0.0, 1.0), at * vec2f(0.5, -0.5) + 0.5, select(vec2f(1.0, 0.0), vec2f(0.0, 1.0), index >= 3u));
}

fn tap(uv: vec2f) -> f32 {
    return textureSampleLevel(source, source_sampler, uv, 0.0).r;
}

// Each tap lies between two texels, so four cover eight. The border is cleared, so that clamping adds no streaks.
@fragment
fn fragment(in: Pixel) -> @location(0) vec4f {
    let step = in.step / vec2f(textureDimensions(source));
    let sum = 0.34 * (tap(in.uv - 0.7 * step) + tap(in.uv + 0.7 * step)) + 0.16 * (tap(in.uv - 2.4 * step) + tap(in.uv + 2.4 * step));
    let edge = min(in.uv, 1.0 - in.uv);
    return vec4f(sum * saturate(min(edge.x, edge.y) * 25.0 - 0.25));
}
