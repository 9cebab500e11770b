// The key light's shadow, and the panorama that may light a picture in place of the studio.

#if SHADED
@group(3) @binding(0) var depth_map: texture_depth_2d;
@group(3) @binding(1) var depth_sampler: sampler_comparison;

const SHADOW_TAPS = 16;
const GOLDEN_ANGLE = 2.3999632;

// The share of the key light that reaches a point of the world.
fn key_share(position: vec3f, normal: vec3f) -> f32 {
    // The point is lifted off its surface by as much as the taps spread, so that the surface does not shade itself.
    let lifted = position + (normal + from_studio(globals.to_key.xyz)) * globals.to_key.w;
    let on_map = (globals.light_from_world * vec4f(lifted, 1.0)).xyz;
    let centre = on_map.xy * vec2f(0.5, -0.5) + 0.5;
    var sum = 0.0;
    for (var tap = 0; tap < SHADOW_TAPS; tap++) {
        let angle = f32(tap) * GOLDEN_ANGLE;
        let reach = sqrt((f32(tap) + 0.5) / f32(SHADOW_TAPS)) * globals.key.w;
        sum += textureSampleCompareLevel(depth_map, depth_sampler, centre + vec2f(cos(angle), sin(angle)) * reach, on_map.z);
    }
    return sum / f32(SHADOW_TAPS);
}
#endif

#if PANORAMA
@group(3) @binding(2) var panorama: texture_2d<f32>;
@group(3) @binding(3) var panorama_sampler: sampler;

// The levels of src/picture/render/panorama.rs: a mirror's, two glossy ones, and a matt surface's.
const MATT = 3.0;
const PI = 3.1415927;

fn surroundings(direction: vec3f, level: f32) -> vec3f {
    // Straight up, the angle about the vertical would be undefined.
    let around = atan2(direction.z, direction.x + 1e-12) / (2.0 * PI) + 0.5;
    let down = acos(clamp(direction.y, -1.0, 1.0)) / PI;
    return textureSampleLevel(panorama, panorama_sampler, vec2f(around, down), level).rgb;
}

fn panorama_light(s: Surface) -> vec3f {
    let facing = saturate(dot(s.normal, globals.to_key.xyz));
    let key = globals.key.rgb * s.key_share;
    let diffuse = surroundings(s.normal, MATT) * s.occlusion + key * facing * (0.5 + 0.5 * s.occlusion);

    let spread = s.roughness * s.roughness;
    let mirrored = normalize(mix(reflect(-s.view, s.normal), s.normal, spread * spread));
    let highlight = soft_box(vec3f(dot(mirrored, globals.to_key.xyz)), 0.002 + 1.5 * spread * spread) * saturate(facing * 4.0);
    let level = min(s.roughness / 0.21, 1.0 + s.roughness / 0.42);
    return reflect_light(s, diffuse, (surroundings(mirrored, level) + key * highlight) * s.occlusion);
}
#endif
