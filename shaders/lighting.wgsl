// The generated studio: a soft dome and three soft boxes that turn with the camera.
//
// Shading is done in the studio's own axes, where the lights are constants. A software adapter pays for each
// uniform that it reads in each pixel. Under a panorama, the studio's axes are the panorama's.

struct Surface {
    colour: vec3f,
    metallic: f32,
    roughness: f32,
    occlusion: f32,
    normal: vec3f,
    view: vec3f,
    // How much of the key light is not kept off by a shadow.
    key_share: f32,
}

const DOME_BELOW = vec3f(0.20, 0.19, 0.18);
const DOME_ABOVE = vec3f(0.50, 0.52, 0.56);
const KEY = vec3f(0.82, 0.78, 0.72);
const FILL = vec3f(0.16, 0.18, 0.21);
const RIM = vec3f(0.42, 0.44, 0.48);

// Towards the key, fill and rim lights. The first must match `Viewpoint::key_light` in src/picture/view/camera.rs.
const TO_KEY = normalize(vec3f(-0.52, 0.62, 0.6));
const TO_FILL = normalize(vec3f(0.8, 0.1, 0.55));
const TO_RIM = normalize(vec3f(0.55, 0.45, -0.75));

// Turns a vector about Y, so that the level direction `across` becomes X.
fn turned(v: vec3f, across: vec2f) -> vec3f {
    return vec3f(dot(v.xz, across), v.y, v.z * across.x - v.x * across.y);
}

fn to_studio(v: vec3f) -> vec3f {
    return turned(v, globals.studio.zw);
}

fn from_studio(v: vec3f) -> vec3f {
    return turned(v, globals.studio.zw * vec2f(1.0, -1.0));
}

// How bright a soft box looks along a direction, blurred to `width`. Its energy is the same at any width.
fn soft_box(cosine: vec3f, width: f32) -> vec3f {
    let distance = 1.0 - cosine + width;
    return width * (0.5 + 0.25 * width) / (distance * distance);
}

fn towards_lights(direction: vec3f) -> vec3f {
    return vec3f(dot(direction, TO_KEY), dot(direction, TO_FILL), dot(direction, TO_RIM));
}

// glTF's metal-roughness model, given the light that a matt surface gets and the light along the reflection.
fn reflect_light(s: Surface, diffuse: vec3f, reflected: vec3f) -> vec3f {
    // Schlick's Fresnel term, weakened on rough surfaces.
    let grazing = 1.0 - saturate(dot(s.normal, s.view));
    let square = grazing * grazing;
    let head_on = mix(vec3f(0.04), s.colour, s.metallic);
    let fresnel = head_on + (max(vec3f(1.0 - s.roughness), head_on) - head_on) * square * square * grazing;
    return s.colour * (1.0 - s.metallic) * (1.0 - fresnel) * diffuse + fresnel * reflected;
}

fn studio_light(s: Surface) -> vec3f {
#if SHADED
    let boxes = mat3x3f(KEY * s.key_share, FILL, RIM);
#else
    let boxes = mat3x3f(KEY, FILL, RIM);
#endif
    let facing = saturate(towards_lights(s.normal));
    let diffuse = mix(DOME_BELOW, DOME_ABOVE, 0.5 + 0.5 * s.normal.y) * s.occlusion + boxes * facing * (0.5 + 0.5 * s.occlusion);

    let spread = s.roughness * s.roughness;
    let mirrored = mix(reflect(-s.view, s.normal), s.normal, spread * spread);
    let horizon = mirrored.y / (abs(mirrored.y) + 0.04 + spread);
    let highlights = soft_box(towards_lights(mirrored), 0.012 + 1.5 * spread * spread) * saturate(facing * 4.0);
    let reflected = (mix(DOME_BELOW, DOME_ABOVE, 0.5 + 0.5 * horizon) + boxes * highlights) * s.occlusion;
    return reflect_light(s, diffuse, reflected);
}

// Khronos PBR Neutral: colours stay as authored until they near white.
fn tone_map(light: vec3f) -> vec3f {
    let least = min(min(light.r, light.g), min(light.b, 0.08));
    let colour = light - (least - 6.25 * least * least);
    let peak = max(max(colour.r, colour.g), max(colour.b, 0.76));
    let squeezed = 1.0 - 0.0576 / (peak - 0.52);
    return mix(vec3f(squeezed), colour * (squeezed / peak), 1.0 / (0.15 * (peak - squeezed) + 1.0));
}

// The only place where sRGB is encoded; the target stores what it is given.
fn encode_srgb(light: vec3f) -> vec3f {
    let c = saturate(light);
    return select(1.055 * pow(c, vec3f(1.0 / 2.4)) - 0.055, 12.92 * c, c <= vec3f(0.0031308));
}
