//! Whether a trial pose is free of an arm's faults. The skin is not worked out again for it, so many can be tried.

use glam::{Affine3A, Vec3};

use crate::asset::NodeId;
use crate::base::math::{Bounds, inverse};
use crate::base::spatial::{Penetration, Triangle};
use crate::body::anatomy::{Side, Solid};
use crate::body::contacts;
use crate::scene::document::check::Rule;
use crate::scene::{Frame, PropId};
use crate::tools::audit::{self, Hold, Meeting};
use crate::tools::repair::case::Case;

/// The shares of a prop's length at which it is tried for being swallowed by the body.
const PROBES: [f32; 4] = [0.2, 0.4, 0.6, 0.8];

/// What may be wrong with an arm, or with what it holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Trouble {
    Gap(PropId),
    Sunk(PropId),
    Clipping(PropId),
    Arm(Side),
}

/// The skin in one frame of the clip as it is. In a trial, each part goes along with its bone.
pub(super) struct Skin {
    points: Vec<Vec3>,
    /// For each node, what undoes its matrix, and the box around the parts that it carries.
    bones: Vec<(Affine3A, Bounds)>,
}

impl Skin {
    pub fn new(case: &Case, frame: &Frame) -> Self {
        let points = case.body.points(case.scene, frame);
        let mut bones: Vec<_> = frame.nodes().iter().map(|_| (Affine3A::IDENTITY, Bounds::EMPTY)).collect();
        for part in &case.body.parts {
            let (undo, bounds) = &mut bones[part.bone];
            *undo = inverse(frame.nodes()[part.bone]).unwrap_or_default();
            for &corner in part.triangles.as_flattened() {
                bounds.min = bounds.min.min(points[corner as usize]);
                bounds.max = bounds.max.max(points[corner as usize]);
            }
        }
        Self { points, bones }
    }
}

impl Trouble {
    /// All that can arise in a clip.
    pub fn all(case: &Case) -> Vec<Self> {
        let scene = case.scene;
        let shown = || scene.prop_ids().filter(|&prop| scene.props[prop].is_shown(Some(case.id)));
        let has_floor = !audit::is_off_the_ground(scene, case.id);
        let sunk = shown().filter(|_| has_floor).map(Self::Sunk);
        let arms = Side::BOTH.map(Self::Arm).into_iter().filter(|_| !scene.character.solids().are_guessed);
        let all = shown().map(Self::Gap).chain(sunk).chain(shown().map(Self::Clipping)).chain(arms);
        all.filter(|trouble| case.threshold(trouble.rule()).is_finite()).collect()
    }

    fn rule(self) -> Rule {
        match self {
            Self::Gap(_) => Rule::OffHandGap,
            Self::Sunk(_) => Rule::ThroughFloor,
            Self::Clipping(_) => Rule::PropClipping,
            Self::Arm(_) => Rule::SelfClipping,
        }
    }

    /// Whether a frame has it by more than a share of what `check` lets pass. `skin` is asked for only if needed.
    pub fn shows<'a>(self, case: &Case, frame: &Frame, skin: impl FnOnce() -> &'a Skin, share: f32) -> bool {
        let least = share * case.threshold(self.rule());
        match self {
            Self::Gap(prop) => frame.props[prop].off_hand.is_some_and(|reach| reach.gap > least),
            Self::Sunk(prop) => {
                is_below(frame, prop, case.body.floor - share * audit::floor_threshold(case.scene, case.body, prop))
            }
            Self::Clipping(prop) => {
                crosses(case, frame, skin(), prop, share, |_| true)
                    || is_swallowed(case, frame, prop)
                    || Meeting::find(case.scene, frame, prop, least).is_some()
            }
            Self::Arm(side) => contacts::clipping(case.scene.character.solids(), &frame.world, side, least).is_some(),
        }
    }
}

fn is_below(frame: &Frame, prop: PropId, level: f32) -> bool {
    let world = frame.props[prop].world;
    let surface = frame.prop_poses[prop].surface();
    surface.bounds().transformed(world).min.y < level
        && surface.triangles().as_flattened().iter().any(|&corner| world.transform_point3(corner).y < level)
}

/// Whether a prop is in the skin of any bone that `counts`, by more than a share of what `check` lets pass.
pub(super) fn crosses(
    case: &Case,
    frame: &Frame,
    skin: &Skin,
    prop: PropId,
    share: f32,
    counts: impl Fn(NodeId) -> bool,
) -> bool {
    let world_from_prop = frame.props[prop].world;
    let Some(prop_from_world) = inverse(world_from_prop) else { return false };
    let surface = frame.prop_poses[prop].surface();
    let hold = Hold::new(case.scene, case.body, frame, prop);
    let threshold = case.threshold(Rule::PropClipping) / world_from_prop.matrix3.determinant().abs().cbrt();
    let in_world = surface.bounds().transformed(world_from_prop);
    let touch = |a: Bounds, b: Bounds| a.min.cmple(b.max).all() && b.min.cmple(a.max).all();
    let mut triangles: Vec<Triangle> = Vec::new();
    for part in hold.avoided().iter().filter(|part| counts(part.bone)) {
        let (undo, bounds) = skin.bones[part.bone];
        let moved = frame.nodes()[part.bone] * undo;
        let into_prop = prop_from_world * moved;
        if !touch(boxed(bounds, moved), in_world) || !touch(boxed(bounds, into_prop), surface.bounds()) {
            continue;
        }
        let placed =
            |corners: &[u32; 3]| corners.map(|corner| into_prop.transform_point3(skin.points[corner as usize]));
        triangles.extend(part.triangles.iter().map(placed));
        if let Some(crossing) = triangles.iter().find_map(|&triangle| surface.crossing(triangle)) {
            let allowed = threshold * hold.lenience(part, world_from_prop.transform_point3(crossing));
            let mut penetration = Penetration::new(surface, std::mem::take(&mut triangles));
            if !penetration.clears(share * allowed) || !penetration.clears(allowed) {
                return true;
            }
        }
        triangles.clear();
    }
    false
}

/// The box around a box that has been moved.
fn boxed(bounds: Bounds, matrix: Affine3A) -> Bounds {
    let centre = matrix.transform_point3(bounds.centre());
    let half = matrix.matrix3.abs() * (bounds.size() / 2.0);
    Bounds { min: centre - half, max: centre + half }
}

/// A prop that lies inside the body crosses nothing.
fn is_swallowed(case: &Case, frame: &Frame, prop: PropId) -> bool {
    let solids = case.scene.character.solids();
    let bounds = frame.prop_poses[prop].surface().bounds();
    let axis = bounds.size().max_position();
    let is_inside = |share: f32| {
        let in_prop = bounds.centre() + Vec3::AXES[axis] * bounds.size()[axis] * (share - 0.5);
        let point = frame.props[prop].world.transform_point3(in_prop);
        let encloses = |solid: &Solid| {
            let upright = solids.world_from_upright(&frame.world, solid.patch.bone).inverse();
            solid.depth_under_skin(upright.transform_point3(point), 0.0) > 0.0
        };
        solids.all.iter().filter(|solid| solid.part.is_obstacle()).any(encloses)
    };
    PROBES.into_iter().all(is_inside)
}

/// The point by which a bone is best taken to swing its trouble clear: the middle of the prop, or the arm's end.
pub(super) fn lever(case: &Case, frame: &Frame, trouble: Trouble, bone: NodeId) -> Vec3 {
    let end = match trouble {
        Trouble::Gap(prop) | Trouble::Sunk(prop) | Trouble::Clipping(prop) => {
            frame.props[prop].world.transform_point3(frame.prop_poses[prop].surface().bounds().centre())
        }
        Trouble::Arm(side) => {
            let solids = case.scene.character.solids();
            let last = solids.reaching_parts(side).last();
            last.map_or(Vec3::ZERO, |patch| {
                solids.world_from_upright(&frame.world, patch.bone).transform_point3(patch.centre)
            })
        }
    };
    end - frame.world.position(bone)
}
