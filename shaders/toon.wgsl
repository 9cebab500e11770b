// MToon 1.0: its shading, rim, outline and moving textures. A texture that a material lacks is white.

#if TOON
// In the studio these add up to one, so that a lit surface has the very colour that was painted.
const TOON_KEY = 0.8;
const TOON_DOME_BELOW = 0.1;
const TOON_DOME_ABOVE = 0.3;

fn toon_ambient(normal: vec3f) -> vec3f {
#if PANORAMA
    return surroundings(normal, MATT) * globals.toon_exposure;
#else
    return vec3f(mix(TOON_DOME_BELOW, TOON_DOME_ABOVE, 0.5 + 0.5 * normal.y));
#endif
}

fn toon_light(s: Surface, uvs: vec4f, glow: vec3f) -> vec3f {
    let toon = material.toon;
#if PANORAMA
    let key = globals.key.rgb * globals.toon_exposure;
#else
    let key = vec3f(TOON_KEY);
#endif
    var shift = toon.shift;
#if SHIFT_MAP
    shift += textureSample(shift_map, shift_sampler, uv_of(uvs, SHIFT)).r * toon.shift_scale;
#endif
    // What lies in a shadow is shaded as if it just faced away, so a face that is shifted into the light stays lit.
    let feather = max(1.0 - toon.toony, 1e-4);
    let cosine = dot(s.normal, globals.to_key.xyz);
    let shadings = saturate((vec2f(min(cosine, -feather), cosine) + shift) / (2.0 * feather) + 0.5);
    let shade = toon.shade * textureSample(shade_map, shade_sampler, uv_of(uvs, SHADE)).rgb;
    let even = (toon_ambient(vec3f(0.0, 1.0, 0.0)) + toon_ambient(vec3f(0.0, -1.0, 0.0))) / 2.0;
    let ambient = mix(toon_ambient(s.normal), even, toon.equalisation);
    let lit = mix(shade, s.colour, mix(shadings.x, shadings.y, s.key_share)) * key + s.colour * ambient;

    var rim = toon.rim * pow(clamp(1.0 - dot(s.normal, s.view) + toon.rim_lift, 1e-6, 1.0), max(toon.rim_power, 1e-5));
#if MATCAP_MAP
    let right = normalize(vec3f(s.view.z + 1e-9, 0.0, -s.view.x));
    let on_ball = vec2f(dot(right, s.normal), -dot(cross(s.view, right), s.normal)) * 0.495 + 0.5;
    rim += toon.matcap * textureSample(matcap_map, matcap_sampler, uv_of(on_ball.xyxy, MATCAP)).rgb;
#endif
#if RIM_MAP
    rim *= textureSample(rim_map, rim_sampler, uv_of(uvs, RIM_MASK)).rgb;
#endif
    let colour = lit + rim * mix(vec3f(1.0), key + ambient, toon.rim_mix) + glow;
#if OUTLINE
    return toon.outline * mix(vec3f(1.0), colour, toon.outline_mix);
#else
    return colour;
#endif
}

// How far a vertex of the outline stands out, in metres. `distance` is the w of its clip position.
fn outline_width(uvs: vec4f, distance: f32) -> f32 {
    let width = material.toon.outline_width;
    let metres = select(width, -width * distance * globals.picture_height, width < 0.0);
    return metres * textureSampleLevel(outline_map, outline_sampler, uv_of(uvs, OUTLINE_WIDTH), 0.0).g;
}

fn moved_uvs(uvs: vec4f) -> vec4f {
    let time = globals.time * textureSample(motion_map, motion_sampler, uv_of(uvs, MOTION_MASK)).b;
    let angle = material.toon.uv_spin * time;
    let spin = mat2x2f(cos(angle), -sin(angle), sin(angle), cos(angle));
    return vec4f(spin * (uvs.xy - 0.5), spin * (uvs.zw - 0.5)) + 0.5 + material.toon.uv_scroll.xyxy * time;
}
#endif
