// The background, the floor's grid and the shadow on it, found by casting each pixel's ray at the floor.

@group(1) @binding(0) var shadow_map: texture_2d<f32>;
@group(1) @binding(1) var shadow_sampler: sampler;

struct Pixel {
    @builtin(position) clip: vec4f,
    @location(0) origin: vec3f,
    @location(1) direction: vec3f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let at = screen_corner(index);
    let origin = globals.rays[0] + at.x * globals.rays[1] + at.y * globals.rays[2] - globals.floor;
    let direction = globals.rays[3] + at.x * globals.rays[4] + at.y * globals.rays[5];
    return Pixel(vec4f(at, 0.0, 1.0), origin.xyz, direction.xyz);
}

// The coverage of lines at whole numbers, a pixel wide, fading where they crowd together.
fn lines(cells: vec2f, per_pixel: vec2f) -> f32 {
    let cover = saturate(1.0 - abs(fract(cells + 0.5) - 0.5) / per_pixel) * saturate(1.25 - 6.0 * per_pixel);
    return max(cover.x, cover.y);
}

@fragment
fn fragment(in: Pixel) -> @location(0) vec4f {
    let distance = -in.origin.y / select(in.direction.y, 1e-9, abs(in.direction.y) < 1e-9);
    let hit = in.origin.xz + in.direction.xz * distance;
    let spread = hit * globals.floor.w;
    let near = saturate(1.0 - dot(spread, spread)) * f32(distance > 0.0 || globals.eye.w == 0.0);
    let fade = near * near * near;

    let cells = (hit + globals.floor.xz - globals.grid.xy) * globals.grid.z;
    let per_pixel = fwidth(cells) + 1e-6;
    let ink = max(0.4 * lines(cells * 5.0, per_pixel * 5.0), lines(cells, per_pixel)) * globals.ink.a;
    var floor = mix(globals.ground.rgb, globals.ink.rgb, ink);
#if SHADOW
    let on_map = (hit + globals.floor.xz - globals.shadow.xy) * globals.shadow.z * vec2f(0.5, -0.5) + 0.5;
    floor *= 1.0 - globals.grid.w * textureSampleLevel(shadow_map, shadow_sampler, on_map, 0.0).r;
#endif
    return vec4f(mix(globals.sky.rgb, floor, fade), 1.0);
}
