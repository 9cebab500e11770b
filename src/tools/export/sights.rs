//! Where the arms go before the first-person camera, at the hip and down each gun's sights, in an engine's terms.

use std::fmt::Write;

use glam::{Affine3A, EulerRot, Mat3, Vec3};
use serde_json::{Value, json};

use super::engine::{Engine, short};
use super::snippets::{Case, degrees, function_name, lengths, quaternion};
use crate::base::math::Transform;
use crate::scene::{LineUp, Moment, PropId, Scene};

const UNREAL_UNITS: f32 = 100.0;

/// One gun's line-up.
pub(super) struct Aiming<'a> {
    prop: &'a str,
    line_up: LineUp,
    /// Vertical, in degrees: at the hip, and down the sights.
    fovs: [f32; 2],
    near: f32,
}

impl<'a> Aiming<'a> {
    /// Those of one prop or of all, in a scene that is seen in the first person or says how they are lined up.
    pub fn all(scene: &'a Scene, prop: Option<PropId>, moment: Moment) -> Vec<Self> {
        let of = |id: PropId| {
            let prop = &scene.props[id];
            let sights = prop.sights.as_ref().filter(|sights| sights.is_stated || scene.is_first_person())?;
            let viewpoint = scene.viewpoint()?;
            let fovs = [viewpoint.fov, sights.fov.unwrap_or(viewpoint.fov)];
            Some(Self { prop: &prop.name, line_up: scene.line_up(id, moment)?, fovs, near: viewpoint.near })
        };
        scene.prop_ids().filter(|&id| prop.is_none_or(|prop| prop == id)).filter_map(of).collect()
    }

    /// The exported model as a child of the camera: at the hip, and down the sights.
    fn places(&self, engine: Engine) -> [Transform; 2] {
        let (camera_from_ours, ours_from_model) = match engine {
            // Their cameras look along +Z, and their importers reverse a model's X.
            Engine::Unity | Engine::Babylon => {
                (Mat3::from_diagonal(Vec3::new(1.0, 1.0, -1.0)), Mat3::from_diagonal(Vec3::new(-1.0, 1.0, 1.0)))
            }
            // Its camera looks along +X with +Z up, and its importers exchange a model's Y and Z.
            Engine::Unreal => {
                (Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::NEG_X), Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::Y))
            }
            _ => (Mat3::IDENTITY, Mat3::IDENTITY),
        };
        let at_hip = self.line_up.world_from_eye.inverse();
        [at_hip, self.line_up.offset * at_hip].map(|place| {
            Transform::from_affine(Affine3A::from_mat3(camera_from_ours) * place * Affine3A::from_mat3(ours_from_model))
        })
    }

    pub fn as_json(&self) -> (&'a str, Value) {
        let written = |Transform { translation, rotation, .. }: Transform| json!({ "translation": short(&translation.to_array()), "rotation": short(&rotation.to_array()) });
        let [hip, aiming] = self.places(Engine::Json).map(written);
        let offset = written(Transform::from_affine(self.line_up.offset));
        let [fov, aiming_fov, near, relief] =
            [self.fovs[0], self.fovs[1], self.near, self.line_up.relief].map(|number| short(&[number]).pop());
        let keys = json!({
            "hip": hip, "aiming": aiming, "offset": offset,
            "fov": fov, "aiming_fov": aiming_fov, "near": near, "relief": relief,
        });
        (self.prop, keys)
    }

    /// A function that puts the arms between the two places. Unreal gets what its Details panel takes.
    fn as_text(&self, engine: Engine, taken: &mut Vec<String>) -> String {
        let places = self.places(engine);
        let listed = |numbers: Vec<String>| {
            let spelt = |number: String| match engine {
                Engine::Unity => number + "f",
                Engine::Bevy if !number.contains('.') => number + ".0",
                _ => number,
            };
            numbers.into_iter().map(spelt).collect::<Vec<_>>().join(", ")
        };
        let [hip, aimed] = places.map(|place| listed(lengths(place.translation, 1.0)));
        let [hip_turn, aimed_turn] = places.map(|place| listed(quaternion(place.rotation)));
        let [fov, aiming_fov] = self.fovs;
        let about = format!(
            "`arms` holds the exported model, as a child of the camera. `amount` is 0 at the hip and 1 down the sights, \
             where the vertical field of view is {fov} and {aiming_fov} degrees."
        );
        let mut name = |case| function_name("aim", self.prop, case, taken);
        match engine {
            Engine::Godot => format!(
                "# {about}
func {}(arms: Node3D, amount: float) -> void:
\tarms.position = Vector3({hip}).lerp(Vector3({aimed}), amount)
\tarms.quaternion = Quaternion({hip_turn}).normalized().slerp(Quaternion({aimed_turn}).normalized(), amount)
",
                name(Case::Snake)
            ),
            Engine::Unity => format!(
                "// {about}
static void {}(Transform arms, float amount)
{{
    arms.localPosition = Vector3.Lerp(new Vector3({hip}), new Vector3({aimed}), amount);
    arms.localRotation = Quaternion.Slerp(new Quaternion({hip_turn}), new Quaternion({aimed_turn}), amount);
}}
",
                name(Case::Pascal)
            ),
            Engine::Bevy => format!(
                "/// {about}
fn {}(arms: &mut Transform, amount: f32) {{
    arms.translation = Vec3::new({hip}).lerp(Vec3::new({aimed}), amount);
    arms.rotation = Quat::from_xyzw({hip_turn}).slerp(Quat::from_xyzw({aimed_turn}), amount);
}}
",
                name(Case::Snake)
            ),
            Engine::Three => format!(
                "// {about}
function {}(arms, amount) {{
  arms.position.set({hip}).lerp(arms.position.clone().set({aimed}), amount);
  arms.quaternion.set({hip_turn}).slerp(arms.quaternion.clone().set({aimed_turn}), amount);
}}
",
                name(Case::Camel)
            ),
            Engine::Babylon => format!(
                "// {about}
function {}(arms, amount) {{
  arms.position = BABYLON.Vector3.Lerp(new BABYLON.Vector3({hip}), new BABYLON.Vector3({aimed}), amount);
  arms.rotationQuaternion = BABYLON.Quaternion.Slerp(new BABYLON.Quaternion({hip_turn}), new BABYLON.Quaternion({aimed_turn}), amount);
}}
",
                name(Case::Camel)
            ),
            Engine::Unreal => for_unreal(&name(Case::Pascal), places),
            Engine::Json => String::new(),
        }
    }
}

fn for_unreal(name: &str, places: [Transform; 2]) -> String {
    let mut text = format!("// {name}: the location and the rotation of the arms' mesh under the camera.\n");
    for (label, place) in ["At the hip", "Down the sights"].into_iter().zip(places) {
        let location = lengths(place.translation * UNREAL_UNITS, 1.0 / UNREAL_UNITS);
        let (z, y, x) = place.rotation.as_dquat().normalize().to_euler(EulerRot::ZYX);
        let rotator = degrees([-y, z, -x]);
        _ = writeln!(
            text,
            "// {label}: (X={},Y={},Z={}) (Pitch={},Yaw={},Roll={})",
            location[0], location[1], location[2], rotator[0], rotator[1], rotator[2]
        );
    }
    text
}

/// The functions of some guns, each after an empty line. Empty for JSON.
pub(super) fn as_text(aimings: &[Aiming], engine: Engine, taken: &mut Vec<String>) -> String {
    let functions = aimings.iter().map(|aiming| aiming.as_text(engine, taken));
    functions.filter(|text| !text.is_empty()).map(|text| format!("\n{text}")).collect()
}

/// One gun's offset alone, to be pasted.
pub(crate) fn sights_text(scene: &Scene, engine: Engine, prop: PropId, moment: Moment) -> Option<String> {
    let aiming = Aiming::all(scene, Some(prop), moment).pop()?;
    Some(if engine == Engine::Json { aiming.as_json().1.to_string() } else { aiming.as_text(engine, &mut Vec::new()) })
}
