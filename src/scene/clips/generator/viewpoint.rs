//! The first-person camera, and the arm that it sees.

use std::f32::consts::PI;

use glam::{Affine3A, Quat, Vec3};

use crate::anim::ik::Posing;
use crate::asset::NodeId;
use crate::base::diagnostic::{Error, WarningCode};
use crate::base::math::inverse;
use crate::body::anatomy::{Anatomy, Survey, SurveyedArm};
use crate::scene::document::{Document, vector};
use crate::scene::hides;
use crate::scene::problem::{Notes, Section};

const FOV: f32 = 70.0;
/// The default near plane, in arm lengths.
const NEAR: f32 = 0.05;
/// The default camera's place from between the shoulders, in arm lengths.
const EYE_FROM_SHOULDER: Vec3 = Vec3::new(0.0, 0.58, -0.2);
/// The direction from the camera in which a right hand is seen by default.
const HAND_IN_VIEW: Vec3 = Vec3::new(0.38, -0.38, -1.0);

/// The first-person camera, bound to a rig.
#[derive(Clone, Debug)]
pub(crate) struct Viewpoint {
    pub fov: f32,
    pub near: f32,
    /// In the figure's space.
    pub eye: Vec3,
    /// The point that the arm is aimed at, in the camera's frame.
    pub hand: Vec3,
    pub(super) arm: SurveyedArm,
    pub arm_length: f32,
    /// The turn at the shoulder that brings the standing arm into view.
    pub(super) hold: Quat,
    /// What the camera rides on in a clip, and in the rest pose.
    pub(super) mounts: [Mount; 2],
    /// The meshes that are left out, and those when the pose is mirrored.
    pub(in crate::scene) hidden: [Vec<bool>; 2],
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Mount {
    /// `None` is the model's own space.
    pub(super) node: Option<NodeId>,
    pub(super) node_from_eye: Affine3A,
    /// For a camera that follows the node but stays level: how it is turned in the model's space.
    pub(super) level: Option<Affine3A>,
}

/// Turns the camera's frame into the figure's.
pub(super) fn figure_from_camera() -> Quat {
    Quat::from_rotation_y(PI)
}

/// From a shoulder, given from the camera, to the furthest point in the hand's usual direction that it can reach.
fn aim_into_view(shoulder: Vec3, arm_length: f32, side: f32) -> Vec3 {
    let ray = figure_from_camera() * (HAND_IN_VIEW * Vec3::new(-side, 1.0, 1.0)).normalize();
    let to_ray = -shoulder.reject_from_normalized(ray);
    to_ray + ray * (arm_length.powi(2) - to_ray.length_squared()).max(0.25 * arm_length.powi(2)).sqrt()
}

impl Viewpoint {
    pub fn shoulder(&self) -> NodeId {
        self.arm.shoulder
    }

    /// `owner` is the keys of the table that asks for the view.
    pub(super) fn new(
        document: &Document,
        anatomy: &Anatomy,
        survey: &Survey,
        (section, entry): (Section, &str),
        notes: &mut Notes,
    ) -> Option<Self> {
        let asset = survey.asset;
        let source = document.first_person.clone().unwrap_or_default();
        let mut require = |key: &str, value: Option<f64>, usable: std::ops::RangeInclusive<f64>| {
            let wrong = value.filter(|value| !usable.contains(value)).map(|value| {
                let hint = format!("use a number from {} to {}", usable.start(), usable.end());
                Error::new(format!("it cannot be {value}")).with_hint(hint)
            });
            notes.keep(Section::FirstPerson, &[key], wrong.map_or(Ok(value.map(|value| value as f32)), Err))
        };
        let fov = require("fov", source.fov, 1.0..=170.0)?;
        let near = require("near", source.near, 0.0001..=1000.0)?;
        let mut node = |key: &str, name: &Option<String>| {
            notes.keep(Section::FirstPerson, &[key], name.as_deref().map(|name| asset.find_node(name)).transpose())
        };
        let named = node("arm", &source.arm)?;
        let arms_alone = anatomy.arms_alone.as_ref();
        let bone = node("bone", &source.bone)?.or(arms_alone.and_then(|arms| arms.camera));

        let head = anatomy.trunk.head;
        let found: Vec<NodeId> = anatomy.arms.iter().map(|arm| arm.upper).collect();
        let missing = || Error::new("no arm was found").with_hint("name it in `[first_person]`: arm = \"NAME\"");
        let arm =
            survey.arm(anatomy, notes.keep(section, &[entry], named.or(found.last().copied()).ok_or_else(missing))?);
        let other =
            found.iter().find(|&&other| survey.side(other).sign() != arm.side).map(|&other| survey.arm(anatomy, other));

        let shows =
            |node: NodeId| arms_alone.is_some() || source.show.iter().any(|pattern| hides(asset, pattern, node));
        for pattern in &source.show {
            if !asset.mesh_nodes().any(|(node, _)| hides(asset, pattern, node)) {
                notes.warnings.add(WarningCode::UnmatchedPattern, format!("show `{pattern}` matches no mesh"));
            }
        }
        let hidden = [&arm, other.as_ref().unwrap_or(&arm)].map(|arm| {
            let mut hidden: Vec<bool> = asset.node_ids().map(|node| !shows(node)).collect();
            for (mesh, _) in asset.mesh_nodes() {
                // A skinned trunk may have a few vertices on the upper arm, but none below the elbow.
                let top = arm.elbow.filter(|_| asset.nodes[mesh].skin.is_some()).unwrap_or(arm.shoulder);
                hidden[mesh] &= !anatomy.vertex_bones.any(mesh, |bone| asset.is_within(bone, top));
            }
            hidden
        });

        let shoulder = survey.position(arm.shoulder);
        let span = survey.span(&arm);
        let arm_length =
            if span.length() > 0.0 { span.length() } else { crate::anim::procedural::Hand::default().arm_length };
        let own_eye = arms_alone.map(|arms| survey.world.root.transform_point3(arms.eye));
        let eye = source.eye.map(vector).or(bone.map(|bone| survey.position(bone))).or(own_eye).unwrap_or_else(|| {
            let eye = shoulder.with_x(0.0) + EYE_FROM_SHOULDER * arm_length;
            // Where the head is of one mesh with the arm, the camera has to be in front of the face.
            let shown = || asset.mesh_nodes().map(|(mesh, _)| mesh).filter(|&mesh| !hidden[0][mesh]);
            let stays = |&head: &NodeId| shown().any(|mesh| anatomy.vertex_bones.any(mesh, |bone| bone == head));
            head.filter(stays)
                .map_or(eye, |head| eye.with_z(eye.z.max(survey.skin_bounds[head].max.z - NEAR * arm_length)))
        });
        let figure_from_eye = Affine3A::from_rotation_translation(figure_from_camera(), eye);

        // An arm that was modelled pointing ahead is left as it is. Any other is lowered first, so its thumb ends on top.
        let is_ahead = arms_alone.is_some() || span.z > span.truncate().length();
        let aim = if is_ahead { span } else { aim_into_view(shoulder - eye, arm_length, arm.side) };
        let aim = source.hand.map_or(aim, |hand| figure_from_eye.transform_point3(vector(hand)) - shoulder);
        let hang = survey.hang(&arm, 0.0);
        let directions = (hang * span).try_normalize().zip(aim.try_normalize());
        let hold = directions.map_or(Quat::IDENTITY, |(from, to)| Quat::from_rotation_arc(from, to) * hang);

        let mut pose = survey.standing.clone();
        let mut held = survey.world.clone();
        Posing { asset, pose: &mut pose, world: &mut held }.turn(arm.shoulder, hold);
        let seen_from = |matrix: Affine3A| inverse(matrix).unwrap_or_default() * figure_from_eye;
        let mount = |node: Option<NodeId>, turns: bool| Mount {
            node_from_eye: seen_from(node.map_or(held.root, |node| held.nodes[node])),
            level: (!turns).then(|| seen_from(held.root)),
            node,
        };
        // The clips of arms alone move them before a camera that stays.
        let carrier = asset.nodes[arm.shoulder].parent.filter(|_| arms_alone.is_none());
        let in_clip = mount(bone.or(carrier), bone.is_some());
        // At rest nothing raises the arm, so the camera goes to it, and a prop can be fitted there too.
        let at_rest = if arms_alone.is_some() { in_clip } else { mount(Some(arm.shoulder), true) };
        Some(Self {
            fov: fov.unwrap_or(FOV),
            near: near.unwrap_or(NEAR * arm_length),
            hand: figure_from_camera() * (shoulder + aim - eye),
            mounts: [in_clip, at_rest],
            eye,
            arm,
            arm_length,
            hold,
            hidden,
        })
    }
}
