// Draws a mesh: with its material, or in one of the debugging styles.

// Must match `OPAQUE` in src/picture/render/materials.rs.
const OPAQUE = 0.99;

// Directions and positions are in the studio's axes.
struct Fragment {
    @builtin(position) @invariant clip: vec4f,
    // From the surface to the eye.
    @location(0) view: vec3f,
    @location(1) normal: vec3f,
#if UV0
    @location(2) uv0: vec2f,
#endif
#if UV1
    @location(3) uv1: vec2f,
#endif
#if TINTED
    @location(4) colour: vec4f,
#endif
#if DERIVED
    @location(5) position: vec3f,
#endif
#if MATERIAL
    // Those of the material, handed on by the vertices since a software adapter reads uniforms slowly.
    @location(6) @interpolate(flat, either) base_colour: vec4f,
    @location(7) @interpolate(flat, either) emissive: vec4f,
    @location(8) @interpolate(flat, either) factors: vec4f,
#endif
#if SHADED
    // On the world's axes.
    @location(9) place: vec3f,
#endif
}

#if HEAT
fn shown_weight(in: Vertex) -> f32 {
    let joint = vec4u(in.bases.w);
#if SKIN
    var weight = dot(vec4f(in.joints == joint), in.weights);
#else
    var weight = f32(joint.x == 0u);
#endif
#if SKIN8
    weight += dot(vec4f(in.more_joints == joint), in.more_weights);
#endif
    return weight;
}

// Dark blue through green and yellow to red, as in weight painting.
fn heat(weight: f32) -> vec3f {
    let ramp = saturate(vec3f(4.0 * weight - 2.0, min(4.0 * weight, 4.0 - 4.0 * weight), 2.0 - 4.0 * weight));
    return mix(vec3f(0.02, 0.035, 0.16), ramp * ramp * 0.85 + 0.02, saturate(weight * 12.0));
}
#endif

@vertex
fn vertex(in: Vertex) -> Fragment {
    let world = deform(in);
    var out: Fragment;
    let view = globals.eye.xyz - world.position * globals.eye.w;
    out.view = to_studio(view);
    out.normal = to_studio(world.normal);
    out.clip = globals.clip_from_world * vec4f(world.position, 1.0);
#if WIRE
    // Lifted towards the eye, so that the faces do not hide their own edges.
    out.clip = globals.clip_from_world * vec4f(world.position + view * 0.002, 1.0);
#endif
#if OUTLINE
    out.clip = globals.clip_from_world * vec4f(world.position + world.normal * outline_width(vertex_uvs(in), out.clip.w), 1.0);
    // Where it has no width, it stays behind its surface.
    out.clip.z += 1e-6 * out.clip.w;
#endif
#if SHADED
    out.place = world.position;
#endif
#if UV0
    out.uv0 = in.uv0;
#endif
#if UV1
    out.uv1 = in.uv1;
#endif
#if TINTED
    out.colour = in.tint;
#endif
#if COLOURS
    out.colour = in.colour;
#endif
#if HEAT
    out.colour = vec4f(shown_weight(in));
#endif
#if DERIVED
    out.position = to_studio(world.position - globals.floor.xyz);
#endif
#if MATERIAL
    out.base_colour = material.base_colour;
    out.emissive = material.emissive;
    out.factors = material.factors;
#endif
    return out;
}

fn fragment_uvs(in: Fragment) -> vec4f {
    var uvs = vec4f(0.0);
#if UV0
    uvs = vec4f(in.uv0, uvs.zw);
#endif
#if UV1
    uvs = vec4f(uvs.xy, in.uv1);
#endif
#if UV_MOTION
    uvs = moved_uvs(uvs);
#endif
    return uvs;
}

fn unit(v: vec3f) -> vec3f {
    return v * inverseSqrt(max(dot(v, v), 1e-36));
}

fn surface_normal(in: Fragment, uvs: vec4f, is_front: bool) -> vec3f {
#if DERIVED
    let across = dpdx(in.position);
    let down = dpdy(in.position);
#endif
#if NORMALS
    var normal = unit(in.normal) * select(-1.0, 1.0, is_front);
#else
    var normal = unit(cross(across, down));
    normal *= select(-1.0, 1.0, dot(normal, in.view) >= 0.0);
#endif
#if NORMAL_MAP
    // The tangents are the directions in which the texture's coordinates grow along the surface.
    let uv = uv_of(uvs, NORMAL);
    let area = dpdx(uv).x * dpdy(uv).y - dpdx(uv).y * dpdy(uv).x;
    let facing = sign(area) * select(-1.0, 1.0, is_front);
    let right = (across * dpdy(uv).y - down * dpdx(uv).y) * facing;
    let up = (across * dpdy(uv).x - down * dpdx(uv).x) * facing;
    let bump = (textureSample(normal_map, normal_sampler, uv).xyz * 2.0 - 1.0) * vec3f(in.factors.zz, 1.0);
    normal = unit(unit(right - normal * dot(right, normal)) * bump.x + unit(up - normal * dot(up, normal)) * bump.y + normal * bump.z);
#endif
    return normal;
}

@fragment
fn fragment(in: Fragment, @builtin(front_facing) is_front: bool) -> @location(0) vec4f {
    let uvs = fragment_uvs(in);
    var surface = Surface(vec3f(0.62, 0.58, 0.54), 0.0, 0.65, 1.0, surface_normal(in, uvs, is_front), unit(in.view), 1.0);
#if SHADED
#if NORMALS
    surface.key_share = key_share(in.place, from_studio(unit(in.normal)) * select(-1.0, 1.0, is_front));
#else
    surface.key_share = key_share(in.place, from_studio(surface.normal));
#endif
#endif
    var alpha = 1.0;
    var glow = vec3f(0.0);
#if MATERIAL
    var base = vec4f(1.0);
#if BASE_COLOUR
    base = in.base_colour;
#endif
#if COLOURS
    base *= in.colour;
#endif
#if BASE_MAP
    base *= textureSample(base_map, base_sampler, uv_of(uvs, BASE));
#endif
    surface.colour = base.rgb;
    surface.roughness = in.factors.y;
#if METAL
    surface.metallic = in.factors.x;
#endif
#if GLOW
    glow = in.emissive.rgb;
#endif
#if METAL_MAP
    let texel = textureSample(metal_map, metal_sampler, uv_of(uvs, METAL));
    surface.metallic *= texel.b;
    surface.roughness *= texel.g;
#endif
#if OCCLUSION_MAP
    surface.occlusion = mix(1.0, textureSample(occlusion_map, occlusion_sampler, uv_of(uvs, OCCLUSION)).r, in.factors.w);
#endif
#if EMISSIVE_MAP
    glow *= textureSample(emissive_map, emissive_sampler, uv_of(uvs, EMISSIVE)).rgb;
#endif
#if TOON
    // Before anything is discarded, since it reads textures.
    let toon = toon_light(surface, uvs, glow);
#endif
#if FEATHER
    // The edge of a cut-out becomes a ramp one pixel wide.
    let cutoff = in.emissive.w;
    base.a = 0.5 + (base.a - cutoff) / clamp(fwidth(base.a), 1e-5, 2.0 * min(cutoff, 1.0 - cutoff));
#endif
#if MASK
    if base.a < in.emissive.w {
        discard;
    }
#endif
#if OPAQUE_PART
    if base.a < OPAQUE {
        discard;
    }
#endif
#if BLEND
#if WHOLE
    if base.a <= 0.0 {
        discard;
    }
#else
    if base.a >= OPAQUE {
        discard;
    }
#endif
    alpha = saturate(base.a);
#endif
#endif
#if HEAT
    surface.colour = heat(in.colour.x);
#endif

#if PANORAMA
    var colour = encode_srgb(tone_map(panorama_light(surface) + glow));
#else
    var colour = encode_srgb(tone_map(studio_light(surface) + glow));
#endif
#if TOON
    colour = encode_srgb(toon);
#endif
#if UNLIT
    colour = encode_srgb(surface.colour);
#endif
#if SHOW_NORMALS
    colour = from_studio(surface.normal) * 0.5 + 0.5;
#endif
#if GHOST
    let rim = 1.0 - abs(dot(surface.normal, surface.view));
    colour = in.colour.rgb;
    alpha = in.colour.a * (0.25 + 0.75 * rim * rim);
#endif
#if WIRE
    colour = in.colour.rgb;
    alpha = in.colour.a;
#endif
    return vec4f(colour * alpha, alpha);
}
