// Averages the four samples of each pixel.

@group(1) @binding(0) var samples: texture_multisampled_2d<f32>;

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> @builtin(position) vec4f {
    return vec4f(screen_corner(index), 0.0, 1.0);
}

@fragment
fn fragment(@builtin(position) pixel: vec4f) -> @location(0) vec4f {
    let at = vec2i(pixel.xy);
    let sum = textureLoad(samples, at, 0) + textureLoad(samples, at, 1) + textureLoad(samples, at, 2) + textureLoad(samples, at, 3);
    return sum * 0.25;
}
