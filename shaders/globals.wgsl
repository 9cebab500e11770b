// What every pass knows about the frame. Must match `Globals` in src/picture/render/globals.rs.
struct Globals {
    clip_from_world: mat4x4f,
    // The eye's position with w = 1, or for an orthographic view the direction towards it with w = 0.
    eye: vec4f,
    // The x and z of the direction towards the key light, then those of the studio's X axis.
    studio: vec4f,
    // The ray through clip position (x, y) starts at rays[0] + x * rays[1] + y * rays[2], and its direction
    // is made from rays[3] to rays[5] in the same way.
    rays: array<vec4f, 6>,
    // Colours are in display space. `sky` is premultiplied; `ink.a` is the strength of the grid.
    sky: vec4f,
    ground: vec4f,
    ink: vec4f,
    // The floor's centre, and one over the radius at which it has faded away.
    floor: vec4f,
    // How far the grid has slid in x and z, the cells in a metre, and the strength of the shadow.
    grid: vec4f,
    // The centre of the shadow map in x and z, one over its half width, and one over the height of its casters.
    shadow: vec4f,
    // To the clip space of the key light's depth map.
    light_from_world: mat4x4f,
    // The direction towards the key light on the studio's axes, and how far a point is lifted out of its own shadow.
    to_key: vec4f,
    // The colour of a panorama's key light, and the radius of a shadow's soft edge as a share of the depth map.
    key: vec4f,
    toon_exposure: f32,
    // In metres, where a clip position's w is 1.
    picture_height: f32,
    // In seconds, for textures that move.
    time: f32,
}

@group(0) @binding(0) var<uniform> globals: Globals;

// A triangle that covers the target, from vertex numbers 0 to 2.
fn screen_corner(vertex: u32) -> vec2f {
    return vec2f(f32(vertex & 1u), f32(vertex >> 1u)) * 4.0 - 1.0;
}
