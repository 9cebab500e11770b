// Flattens a mesh onto the floor along the light. What is nearer the floor casts a darker shadow.

struct Cast {
    @builtin(position) clip: vec4f,
    @location(0) height: f32,
}

@vertex
fn vertex(in: Vertex) -> Cast {
    let position = deform(in).position;
    let height = max(position.y - globals.floor.y, 0.0);
    // `SHADOW_SLANT` in src/picture/render/draw_list.rs.
    let on_floor = position.xz - globals.studio.xy * 0.45 * height;
    return Cast(vec4f((on_floor - globals.shadow.xy) * globals.shadow.z, 0.5, 1.0), height * globals.shadow.w);
}

@fragment
fn fragment(in: Cast) -> @location(0) vec4f {
    return vec4f(1.0 / (1.0 + 1.6 * in.height));
}
