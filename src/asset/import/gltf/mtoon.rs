//! MToon, as VRM 1.0 gives it in an extension of a material, and as VRM 0.x gives it in Unity's words.

use glam::{Vec2, Vec3};
use gltf::json::Root;
use serde_json::{Value, json};

use super::lists::extension;
use super::textures::texture;
use super::values::{number, numbers};
use crate::asset::{AlphaMode, Material, Outline, Rim, TextureRole, Toon};
use crate::base::math::linear_from_srgb;

const TEXTURE_KEYS: [&str; 6] = [
    "shadeMultiplyTexture",
    "shadingShiftTexture",
    "matcapTexture",
    "rimMultiplyTexture",
    "outlineWidthMultiplyTexture",
    "uvAnimationMaskTexture",
];
const UNITY_MAPS: [(TextureRole, &str); 3] =
    [(TextureRole::BaseColour, "_MainTex"), (TextureRole::Normal, "_BumpMap"), (TextureRole::Emissive, "_EmissionMap")];
/// Unity's queues for blended materials that write depth, and for those that do not.
const DEPTH_WRITING_QUEUE: f32 = 2501.0;
const BLENDED_QUEUE: f32 = 3000.0;
/// What Unity's shader starts with.
const UNITY_SHADE: Vec3 = Vec3::new(0.97, 0.81, 0.86);
/// The `_CullMode` that leaves out the back faces.
const CULL_BACK: f32 = 2.0;

/// Makes the material with this index a toon, if the file says that it is one.
pub(super) fn apply(material: &mut Material, index: usize, root: &Root) {
    let old = extension!(root, "VRM").map(|vrm| Unity(&vrm["materialProperties"][index]));
    if let Some(toon) = extension!(root.materials[index], "VRMC_materials_mtoon") {
        material.toon = Some(version_1(toon, root).into());
    } else if let Some(old) = old.filter(|old| old.0["shader"] == "VRM/MToon") {
        old.overrule(material, root);
        material.toon = Some(version_1(&old.as_version_1(), root).into());
    }
}

fn version_1(toon: &Value, root: &Root) -> Toon {
    let factor = |key: &str, default: f32| number(&toon[key], default);
    let share = |key: &str, default: f32| factor(key, default).clamp(0.0, 1.0);
    let colour = |key: &str, default: f32| Vec3::from(numbers(&toon[key], default));
    let is_on_screen = toon["outlineWidthMode"] == "screenCoordinates";
    let outline = Outline {
        width: factor("outlineWidthFactor", 0.0),
        is_on_screen,
        colour: colour("outlineColorFactor", 0.0),
        lighting_mix: share("outlineLightingMixFactor", 1.0),
    };
    let has_outline = outline.width > 0.0 && (is_on_screen || toon["outlineWidthMode"] == "worldCoordinates");
    Toon {
        shade_colour: colour("shadeColorFactor", 0.0),
        shading_shift: factor("shadingShiftFactor", 0.0),
        shading_shift_scale: number(&toon["shadingShiftTexture"]["scale"], 1.0),
        toony: share("shadingToonyFactor", 0.9),
        equalisation: share("giEqualizationFactor", 0.9),
        matcap_colour: colour("matcapFactor", 1.0),
        rim: Rim {
            colour: colour("parametricRimColorFactor", 0.0),
            power: factor("parametricRimFresnelPowerFactor", 5.0),
            lift: factor("parametricRimLiftFactor", 0.0),
            lighting_mix: share("rimLightingMixFactor", 1.0),
        },
        outline: has_outline.then_some(outline),
        uv_scroll: Vec2::new(
            factor("uvAnimationScrollXSpeedFactor", 0.0),
            factor("uvAnimationScrollYSpeedFactor", 0.0),
        ),
        uv_spin: factor("uvAnimationRotationSpeedFactor", 0.0),
        writes_depth: toon["transparentWithZWrite"] == true,
        queue_offset: factor("renderQueueOffsetNumber", 0.0).clamp(-BLENDED_QUEUE, BLENDED_QUEUE) as i32,
        // A model that could be drawn without its toon shading is not refused for it.
        textures: TEXTURE_KEYS.map(|key| texture(&toon[key], root).unwrap_or_default()),
    }
}

/// A material's entry in the `materialProperties` of VRM 0.x.
struct Unity<'a>(&'a Value);

impl Unity<'_> {
    fn float(&self, key: &str, default: f32) -> f32 {
        number(&self.0["floatProperties"][key], default)
    }

    /// As linear light.
    fn colour(&self, key: &str) -> Option<Vec3> {
        let stored = self.0["vectorProperties"].get(key)?;
        Some(Vec3::from(numbers(stored, 0.0).map(linear_from_srgb)))
    }

    /// In glTF's words. All but the matcap move with the main texture, whose V runs upwards in Unity.
    fn reference(&self, key: &str) -> Value {
        let tiling = &self.0["vectorProperties"]["_MainTex"];
        let scale = [2, 3].map(|place| number(&tiling[place], 1.0));
        let offset = [number(&tiling[0], 0.0), 1.0 - scale[1] - number(&tiling[1], 0.0)];
        let transform = json!({ "offset": offset, "scale": scale });
        json!({ "index": self.0["textureProperties"][key], "extensions": { "KHR_texture_transform": transform } })
    }

    /// The glTF material is only a stand-in for readers that do not know VRM, and old exporters got its colours wrong.
    fn overrule(&self, material: &mut Material, root: &Root) {
        if let Some(colour) = self.colour("_Color") {
            material.base_colour = colour.extend(number(&self.0["vectorProperties"]["_Color"][3], 1.0));
        }
        material.emissive = self.colour("_EmissionColor").unwrap_or(material.emissive);
        material.normal_scale = self.float("_BumpScale", material.normal_scale);
        for (role, key) in UNITY_MAPS {
            if let Ok(Some(found)) = texture(&self.reference(key), root) {
                material.textures[role as usize] = Some(found);
            }
        }
        if self.0["floatProperties"].get("_CullMode").is_some() {
            material.double_sided = self.float("_CullMode", CULL_BACK) != CULL_BACK;
        }
        if self.0["keywordMap"]["_ALPHABLEND_ON"] == true {
            material.alpha = AlphaMode::Blend;
        } else if self.0["keywordMap"]["_ALPHATEST_ON"] == true {
            material.alpha = AlphaMode::Mask(self.float("_Cutoff", 0.5));
        }
    }

    fn as_version_1(&self) -> Value {
        // 0.x gives the two cosines between which the shade turns to light.
        let darkest = self.float("_ShadeShift", 0.0);
        let lightest = 1.0 + (darkest - 1.0) * self.float("_ShadeToony", 0.9);
        let writes_depth = self.float("_ZWrite", 0.0) == 1.0;
        let usual_queue = if writes_depth { DEPTH_WRITING_QUEUE } else { BLENDED_QUEUE };
        let queue = Some(number(&self.0["renderQueue"], 0.0)).filter(|&queue| queue > 0.0).unwrap_or(usual_queue);
        // A width is in centimetres, or in hundredths of half the picture's height.
        let (outline_mode, outline_unit) = match self.float("_OutlineWidthMode", 0.0) as u8 {
            1 => ("worldCoordinates", 0.01),
            2 => ("screenCoordinates", 0.005),
            _ => ("none", 0.0),
        };
        let is_outline_lit = self.float("_OutlineColorMode", 0.0) == 1.0;
        json!({
            "shadeColorFactor": self.colour("_ShadeColor").unwrap_or(UNITY_SHADE.map(linear_from_srgb)).to_array(),
            "shadeMultiplyTexture": self.reference("_ShadeTexture"),
            "shadingShiftFactor": -darkest.midpoint(lightest),
            "shadingToonyFactor": 1.0 - (lightest - darkest) / 2.0,
            "giEqualizationFactor": 1.0 - self.float("_IndirectLightIntensity", 0.1),
            "matcapTexture": { "index": self.0["textureProperties"]["_SphereAdd"] },
            "parametricRimColorFactor": self.colour("_RimColor").unwrap_or_default().to_array(),
            "parametricRimFresnelPowerFactor": self.float("_RimFresnelPower", 1.0),
            "parametricRimLiftFactor": self.float("_RimLift", 0.0),
            "rimMultiplyTexture": self.reference("_RimTexture"),
            "rimLightingMixFactor": self.float("_RimLightingMix", 0.0),
            "outlineWidthMode": outline_mode,
            "outlineWidthFactor": self.float("_OutlineWidth", 0.0) * outline_unit,
            "outlineWidthMultiplyTexture": self.reference("_OutlineWidthTexture"),
            "outlineColorFactor": self.colour("_OutlineColor").unwrap_or_default().to_array(),
            "outlineLightingMixFactor": if is_outline_lit { self.float("_OutlineLightingMix", 1.0) } else { 0.0 },
            "uvAnimationMaskTexture": self.reference("_UvAnimMaskTexture"),
            "uvAnimationScrollXSpeedFactor": self.float("_UvAnimScrollX", 0.0),
            "uvAnimationScrollYSpeedFactor": -self.float("_UvAnimScrollY", 0.0),
            "uvAnimationRotationSpeedFactor": self.float("_UvAnimRotation", 0.0) * std::f32::consts::TAU,
            "transparentWithZWrite": writes_depth,
            "renderQueueOffsetNumber": queue - usual_queue,
        })
    }
}
