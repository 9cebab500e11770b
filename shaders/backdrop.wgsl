// The background, the floor's grid and the shadow on it, found by casting each pixel's ray at the floor.

@group(1) @binding(0) var shadow_map: texture_2d<f32>;
@group(1) @binding(1) var shadow_sampler: sampler;

// What the pixels need of the globals is handed on by the corners, since a software adapter reads uniforms slowly.
struct Pixel {
    @builtin(position) clip: vec4f,
    // From the floor's centre.
    @location(0) origin: vec3f,
    @location(1) direction: vec3f,
    @location(2) @interpolate(flat, either) sky: vec4f,
    @location(3) @interpolate(flat, either) ground: vec4f,
    @location(4) @interpolate(flat, either) ink: vec4f,
    // From the floor to the grid's cells and to the shadow map: an offset, then a scale.
    @location(5) @interpolate(flat, either) grid: vec3f,
    @location(6) @interpolate(flat, either) shadow: vec4f,
}

@vertex
fn vertex(@builtin(vertex_index) index: u32) -> Pixel {
    let at = screen_corner(index);
    var out: Pixel;
    out.clip = vec4f(at, 1.0, 1.0);
    out.origin = (globals.rays[0] + at.x * globals.rays[1] + at.y * globals.rays[2] - globals.floor).xyz;
    out.direction = (globals.rays[3] + at.x * globals.rays[4] + at.y * globals.rays[5]).xyz;
    // The spare places hold whether the view has perspective, one over the floor's radius, and the shadow's strength.
    out.sky = vec4f(globals.sky.rgb, globals.eye.w);
    out.ground = vec4f(globals.ground.rgb, globals.floor.w);
    out.ink = globals.ink;
    out.grid = vec3f(globals.floor.xz - globals.grid.xy, globals.grid.z);
    out.shadow = vec4f(globals.floor.xz - globals.shadow.xy, globals.shadow.z, globals.grid.w);
    return out;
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
    let spread = hit * in.ground.w;
    let near = saturate(1.0 - dot(spread, spread)) * f32((distance > 0.0) | (in.sky.w == 0.0));
    let fade = near * near * near;

    let cells = (hit + in.grid.xy) * in.grid.z;
    let per_pixel = fwidth(cells) + 1e-6;
    let ink = max(0.4 * lines(cells * 5.0, per_pixel * 5.0), lines(cells, per_pixel)) * in.ink.a;
    var floor = mix(in.ground.rgb, in.ink.rgb, ink);
#if SHADOW
    let on_map = (hit + in.shadow.xy) * in.shadow.z * vec2f(0.5, -0.5) + 0.5;
    floor *= 1.0 - in.shadow.w * textureSampleLevel(shadow_map, shadow_sampler, on_map, 0.0).r;
#endif
    return vec4f(mix(in.sky.rgb, floor, fade), 1.0);
}
