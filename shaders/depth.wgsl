// Draws how far each mesh is from the key light, for the shadows on the body.

struct Cast {
    @builtin(position) clip: vec4f,
    @location(0) uvs: vec4f,
    @location(1) alpha: f32,
}

@vertex
fn vertex(in: Vertex) -> Cast {
    var alpha = material.base_colour.a;
#if COLOURS
    alpha *= in.colour.a;
#endif
    return Cast(globals.light_from_world * vec4f(deform(in).position, 1.0), vertex_uvs(in), alpha);
}

@fragment
fn fragment(in: Cast) {
    var alpha = in.alpha;
#if BASE_MAP
    alpha *= textureSample(base_map, base_sampler, uv_of(in.uvs, BASE)).a;
#endif
#if MASK
    if alpha < material.emissive.w {
        discard;
    }
#endif
#if BLEND
    // What is mostly clear casts no shadow.
    if alpha < 0.5 {
        discard;
    }
#endif
}
