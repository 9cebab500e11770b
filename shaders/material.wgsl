// A mesh's material and its textures.

// Must match `MaterialUniform` in src/picture/render/materials.rs.
struct Material {
    base_colour: vec4f,
    // The alpha cutoff is in w.
    emissive: vec4f,
    // Metalness, roughness, normal scale and occlusion strength.
    factors: vec4f,
    // Two rows for each texture's UV transform. The w of the first chooses the UV set.
    uv_rows: array<vec4f, 22>,
    toon: Toon,
}

// Must match `Toon::rows` in src/asset/toon.rs.
struct Toon {
    shade: vec3f,
    equalisation: f32,
    shift: f32,
    shift_scale: f32,
    toony: f32,
    rim_mix: f32,
    matcap: vec3f,
    rim_lift: f32,
    rim: vec3f,
    rim_power: f32,
    outline: vec3f,
    outline_mix: f32,
    uv_scroll: vec2f,
    uv_spin: f32,
    outline_width: f32,
}

@group(1) @binding(0) var<uniform> material: Material;
@group(1) @binding(1) var base_map: texture_2d<f32>;
@group(1) @binding(2) var base_sampler: sampler;
@group(1) @binding(3) var metal_map: texture_2d<f32>;
@group(1) @binding(4) var metal_sampler: sampler;
@group(1) @binding(5) var normal_map: texture_2d<f32>;
@group(1) @binding(6) var normal_sampler: sampler;
@group(1) @binding(7) var occlusion_map: texture_2d<f32>;
@group(1) @binding(8) var occlusion_sampler: sampler;
@group(1) @binding(9) var emissive_map: texture_2d<f32>;
@group(1) @binding(10) var emissive_sampler: sampler;
#if TOON
@group(1) @binding(11) var shade_map: texture_2d<f32>;
@group(1) @binding(12) var shade_sampler: sampler;
@group(1) @binding(13) var shift_map: texture_2d<f32>;
@group(1) @binding(14) var shift_sampler: sampler;
@group(1) @binding(15) var matcap_map: texture_2d<f32>;
@group(1) @binding(16) var matcap_sampler: sampler;
@group(1) @binding(17) var rim_map: texture_2d<f32>;
@group(1) @binding(18) var rim_sampler: sampler;
@group(1) @binding(19) var outline_map: texture_2d<f32>;
@group(1) @binding(20) var outline_sampler: sampler;
@group(1) @binding(21) var motion_map: texture_2d<f32>;
@group(1) @binding(22) var motion_sampler: sampler;
#endif

// The place of each texture in `uv_rows`.
const BASE = 0;
const METAL = 1;
const NORMAL = 2;
const OCCLUSION = 3;
const EMISSIVE = 4;
const SHADE = 5;
const SHIFT = 6;
const MATCAP = 7;
const RIM_MASK = 8;
const OUTLINE_WIDTH = 9;
const MOTION_MASK = 10;

fn vertex_uvs(in: Vertex) -> vec4f {
    var uvs = vec4f(0.0);
#if UV0
    uvs = vec4f(in.uv0, uvs.zw);
#endif
#if UV1
    uvs = vec4f(uvs.xy, in.uv1);
#endif
    return uvs;
}

// Where a texture is read, given both sets of coordinates.
fn uv_of(uvs: vec4f, map: i32) -> vec2f {
    var uv = uvs.xy;
#if UV1
    uv = select(uv, uvs.zw, material.uv_rows[map * 2].w > 0.5);
#endif
#if UV_TRANSFORM
    uv = vec3f(uv, 1.0) * mat2x3f(material.uv_rows[map * 2].xyz, material.uv_rows[map * 2 + 1].xyz);
#endif
    return uv;
}
