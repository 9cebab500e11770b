//! Moving a whole clip: to the floor, or to the origin and round to the front.

use glam::{Affine3A, Quat, Vec3};

use crate::anim::Pose;
use crate::anim::compose::World;
use crate::asset::{Asset, NodeId};
use crate::base::math::{inverse, nearest_rotation, percentile};
use crate::body::anatomy::Anatomy;
use crate::body::character::Character;
use crate::scene::SceneClip;
use crate::scene::clips::path::{FAR_START, LEAST_TRAVEL};
use crate::scene::clips::scratch::Scratch;
use crate::scene::document::{Heading, NamedHeading};

/// A body faces one way throughout if the mean of its directions is this long. Otherwise its opening seconds count.
const STEADY_FACING: f32 = 0.9;
const OPENING_SECONDS: f64 = 0.25;
/// The lower foot is on the floor in at least this share of the frames.
const ON_FLOOR: f32 = 0.3;

#[derive(Clone, Copy, Debug)]
pub(super) enum Placing {
    OnFloor,
    Heading(Heading),
}

#[derive(Debug, Default)]
pub(super) struct Placement {
    /// About the vertical, in radians.
    pub angle: f32,
    /// In the model's space.
    movement: Affine3A,
    /// The nodes that carry all that is moved.
    tops: Vec<NodeId>,
}

impl Placement {
    pub fn apply(&self, asset: &Asset, pose: &mut Pose) {
        for &top in &self.tops {
            let lineage = asset.lineage(top).skip(1);
            let above = lineage.fold(Affine3A::IDENTITY, |below, node| pose.get(node).to_affine() * below);
            let Some(undo) = inverse(above) else { continue };
            let movement = undo * self.movement * above;
            let mut local = pose.get(top);
            local.translation = movement.transform_point3(local.translation);
            local.rotation = nearest_rotation(movement.matrix3).unwrap_or_default() * local.rotation;
            pose.set(top, local);
        }
    }
}

/// What a clip does with the whole body, in the model's space.
struct Survey {
    start: World,
    /// For each node, whether it ever leaves its first place.
    moves: Vec<bool>,
    travel: Vec3,
    /// With each frame's time. They are shorter the more the body leans.
    facings: Vec<(f64, Vec3)>,
    /// In each frame, how far the lowest point of a sole is above the floor.
    heights: Vec<f32>,
}

impl Survey {
    fn new(asset: &Asset, anatomy: &Anatomy, hips: NodeId, clips: &[SceneClip], clip: &SceneClip) -> Self {
        let mut pose = Pose::default();
        let mut scratch = Scratch::default();
        let mut world = World::default();
        let mut survey = Self {
            start: World::default(),
            moves: vec![false; asset.nodes.len()],
            travel: Vec3::ZERO,
            facings: Vec::new(),
            heights: Vec::new(),
        };
        let standing = nearest_rotation(anatomy.world.nodes[hips].matrix3).unwrap_or_default();
        for time in clip.frame_times() {
            clip.sample(asset, clips, time, &mut pose, &mut scratch);
            world.compose(asset, &pose, Affine3A::IDENTITY);
            if survey.facings.is_empty() {
                survey.start = world.clone();
            }
            for node in asset.node_ids() {
                survey.moves[node] |= !world.nodes[node].abs_diff_eq(survey.start.nodes[node], 1e-5);
            }
            // The line between the hips stays level in a bow or a crawl, where the front points at the floor.
            let turn = nearest_rotation(world.nodes[hips].matrix3).unwrap_or_default() * standing.conjugate();
            survey.facings.push((time, (turn * anatomy.left()).cross(anatomy.up)));
            let soles = anatomy.legs.iter().flat_map(|leg| leg.sole.spots);
            let lowest = soles.map(|spot| spot.position(&world).dot(anatomy.up)).reduce(f32::min);
            survey.heights.extend(lowest.map(|lowest| lowest - anatomy.floor));
        }
        survey.travel = (world.position(hips) - survey.start.position(hips)).reject_from(anatomy.up);
        survey
    }

    fn facing(&self) -> Vec3 {
        let sum = |until: f64| -> Vec3 {
            self.facings.iter().take_while(|(time, _)| *time <= until).map(|(_, facing)| *facing).sum()
        };
        let whole = sum(f64::INFINITY);
        if whole.length() > STEADY_FACING * self.facings.len() as f32 { whole } else { sum(OPENING_SECONDS) }
    }
}

impl Placing {
    pub fn measure(self, character: &Character, clips: &[SceneClip], clip: &SceneClip) -> Placement {
        let asset = character.asset();
        let anatomy = character.anatomy();
        let Some(hips) = anatomy.trunk.hips else { return Placement::default() };
        let survey = Survey::new(asset, anatomy, hips, clips, clip);
        let Self::Heading(heading) = self else {
            let lift = -percentile(survey.heights.iter().copied(), ON_FLOOR).unwrap_or(0.0);
            let movement = Affine3A::from_translation(anatomy.up * lift);
            return Placement { angle: 0.0, movement, tops: with_siblings(asset, &survey, hips) };
        };

        let travels = survey.travel.length() > LEAST_TRAVEL * anatomy.height;
        let to_front = |way: Vec3| way.cross(anatomy.facing).dot(anatomy.up).atan2(way.dot(anatomy.facing));
        let angle = match heading {
            Heading::Degrees(degrees) => (degrees % 360.0).to_radians() as f32,
            Heading::Named(NamedHeading::Travel) if travels => to_front(survey.travel),
            Heading::Named(_) => to_front(survey.facing()),
        };
        let away = |node: NodeId| (survey.start.position(node) - anatomy.world.position(node)).reject_from(anatomy.up);
        let is_under_hips = |&root: &NodeId| away(root).distance(away(hips)) < FAR_START * anatomy.height;
        let root = anatomy.roots(asset).find(|&root| survey.moves[root]).filter(is_under_hips);
        let away = away(root.unwrap_or(hips));
        let is_brought_back =
            away.length() > FAR_START * anatomy.height || travels && matches!(heading, Heading::Named(_));
        let pivot = anatomy.world.position(root.unwrap_or(hips)).reject_from(anatomy.up);
        // Only a body that was modelled away from the origin turns about its own place.
        let pivot = if is_brought_back || pivot.length() > FAR_START * anatomy.height { pivot } else { Vec3::ZERO };
        let turn = Quat::from_axis_angle(anatomy.up, angle);
        let from = if is_brought_back { pivot + away } else { pivot };
        // A root that stands still goes on facing the front, as engines expect.
        let top = asset.lineage(hips).filter(|&node| survey.moves[node]).last().unwrap_or(hips);
        Placement {
            angle,
            movement: Affine3A::from_rotation_translation(turn, pivot - turn * from),
            tops: with_siblings(asset, &survey, top),
        }
    }
}

/// A node, and the bones that hang beside it from those above, such as the targets of the feet.
fn with_siblings(asset: &Asset, survey: &Survey, top: NodeId) -> Vec<NodeId> {
    let is_above = |node: NodeId| node != top && asset.is_within(top, node);
    let is_bone = asset.bones();
    let is_beside = |node: NodeId| !is_above(node) && asset.nodes[node].parent.is_none_or(is_above);
    let has_joints = asset.nodes.iter().any(|node| node.joint);
    let is_of_body = |node: NodeId| has_joints && is_bone[node] || survey.moves[node];
    asset.node_ids().filter(|&node| node == top || is_beside(node) && is_of_body(node)).collect()
}
