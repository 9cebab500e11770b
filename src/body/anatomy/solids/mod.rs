//! The body as a solid: convex solids for head, trunk and limbs, and the patches of skin that it rests on.
//!
//! They come from the skin (`flesh`), or from usual proportions where there is none (`usual`). Game meshes are open
//! and layered, so they cannot themselves say what is inside.

mod coarse;
mod flesh;
mod part;
mod probe;
mod solid;
mod usual;
mod worn;

use std::fmt;
use std::sync::OnceLock;

use glam::{Affine3A, Vec3};

pub(crate) use self::coarse::CoarseSkin;
use self::flesh::Flesh;
pub(crate) use self::flesh::hangs;
pub(crate) use self::part::Part;
use self::part::{Piece, Pieces};
pub(crate) use self::probe::{Patch, Probe};
pub(crate) use self::solid::Solid;
use self::worn::Worn;
use super::{Anatomy, Side};
use crate::anim::compose::World;
use crate::asset::{Asset, NodeId};
use crate::base::math::inverse;

/// The shares of the way from the hip joints to the shoulders at which the trunk is cut, so that it can bend.
const TRUNK_CUTS: [f32; 5] = [f32::NEG_INFINITY, 0.2, 0.47, 0.74, f32::INFINITY];
/// A knee or an elbow is this share of the segments on both sides of it, and the seat as much of the thighs.
const NEAR_JOINT: f32 = 0.35;
/// The hand of an arm that has no wrist begins at this share of the way to where one would be.
const STUMP: f32 = 0.9;
/// How many points of a hand, and of a forearm, are kept out of the body.
const REACHING_PROBES: usize = 64;
/// Trunks and heads are alike if their sizes differ by less than this share.
const SAME_GIRTH: f32 = 0.04;

/// A place on a humanoid that can bear its weight.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Bearer {
    /// It has a sole, and so no patch.
    Foot(Side),
    Hand(Side),
    Elbow(Side),
    Knee(Side),
    Seat,
    /// Or the chest, of one who lies face down.
    Back,
    Head,
}

impl Bearer {
    pub fn all() -> impl Iterator<Item = Self> + Clone {
        let of_limbs =
            [Self::Foot, Self::Hand, Self::Elbow, Self::Knee].into_iter().flat_map(|bearer| Side::BOTH.map(bearer));
        of_limbs.chain([Self::Seat, Self::Back, Self::Head])
    }
}

impl fmt::Display for Bearer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let of = |side: &Side| if *side == Side::Left { "left" } else { "right" };
        match self {
            Self::Foot(side) => write!(f, "{}Foot", of(side)),
            Self::Hand(side) => write!(f, "{}Hand", of(side)),
            Self::Elbow(side) => write!(f, "{}Elbow", of(side)),
            Self::Knee(side) => write!(f, "{}Knee", of(side)),
            Self::Seat => f.write_str("seat"),
            Self::Back => f.write_str("back"),
            Self::Head => f.write_str("head"),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Solids {
    /// The trunk's come first, from the hips up.
    pub all: Vec<Solid>,
    pub bearers: Vec<(Bearer, Patch)>,
    /// Whether they come from usual proportions, and not from a skin.
    pub are_guessed: bool,
    /// From 0 for an adult's proportions to 1 for a toy figure's, whose legs are shorter than its trunk.
    pub toy_share: f32,
    /// From the soles to the top of the solids.
    pub height: f32,
    /// The height of an adult with such legs and such a trunk. Unlike `height`, a huge head does not add to it.
    pub stature: f32,
    /// What can reach the body of each arm: the hand and the forearm, or the far half of an arm of one piece.
    reaching: Vec<(Side, Patch)>,
    /// For each node.
    bones_from_upright: Vec<Affine3A>,
    worn: OnceLock<Vec<Worn>>,
    coarse_skin: OnceLock<Option<CoarseSkin>>,
}

impl Solids {
    pub(super) fn new(asset: &Asset, anatomy: &Anatomy) -> Self {
        let Some(pieces) = Pieces::new(asset, anatomy) else { return Self::default() };
        let mut flesh = flesh::of_pieces(asset, anatomy, &pieces);
        let are_guessed = flesh.iter().all(|flesh| flesh.triangles.is_empty());
        if are_guessed {
            flesh = usual::flesh(anatomy, &pieces);
        }
        let mut solids = Self {
            are_guessed,
            toy_share: usual::toy_share(anatomy, &pieces.all[0]),
            stature: usual::stature(anatomy, &pieces.all[0]),
            ..Self::default()
        };
        for (piece, flesh) in pieces.all.iter().zip(flesh) {
            match piece.part {
                Part::Trunk => solids.all.extend(trunk(anatomy, piece, &flesh)),
                Part::Thigh(_) => solids.all.extend(Solid::new(anatomy, piece, flesh, [true, false])),
                _ => solids.all.extend(Solid::new(anatomy, piece, flesh, [false, false])),
            }
        }
        let upright = anatomy.upright_from_model();
        solids.bones_from_upright =
            anatomy.world.nodes.iter().map(|&node| inverse(upright * node).unwrap_or_default()).collect();
        let top = solids.all.iter().flat_map(|solid| &solid.patch.probes).map(|probe| probe.point.y).reduce(f32::max);
        solids.height = top.filter(|_| are_guessed).unwrap_or(0.0).max(anatomy.height);
        if anatomy.roles.is_some() {
            solids.bearers = solids.find_bearers(&pieces.all);
            for side in Side::BOTH {
                let hand = solids.of(Part::Hand(side)).next().map(|solid| solid.patch.clone());
                let patches = solids.forearm(&pieces.all, side).into_iter().chain(hand);
                solids.reaching.extend(patches.map(|patch| (side, patch.thinned(REACHING_PROBES))));
            }
        }
        solids
    }

    /// What stands out from the flesh, which is worked out when it is first needed.
    pub fn worn(&self, asset: &Asset, anatomy: &Anatomy) -> &[Worn] {
        self.worn.get_or_init(|| worn::find(asset, anatomy, &self.all))
    }

    /// It is made when it is first needed.
    pub fn coarse_skin(&self, asset: &Asset, anatomy: &Anatomy) -> Option<&CoarseSkin> {
        self.coarse_skin.get_or_init(|| CoarseSkin::new(asset, anatomy)).as_ref()
    }

    pub fn of(&self, part: Part) -> impl Iterator<Item = &Solid> {
        self.all.iter().filter(move |solid| solid.part == part)
    }

    /// Takes what a bone carries from the standing body to where a pose has it.
    pub fn world_from_upright(&self, world: &World, bone: NodeId) -> Affine3A {
        world.nodes[bone] * self.bones_from_upright[bone]
    }

    pub fn position(&self, world: &World, probe: &Probe) -> Vec3 {
        probe.posed(|bone, point| {
            world.nodes[bone].transform_point3(self.bones_from_upright[bone].transform_point3(point))
        })
    }

    /// Whether two bodies have one shape at any size, or one of them does not say.
    pub fn are_like(&self, other: &Self) -> bool {
        let girth = |solids: &Self, part: Part| {
            solids.of(part).map(|solid| solid.half_size.element_sum()).sum::<f32>() / solids.stature
        };
        let is_alike = |part: Part| (girth(self, part) - girth(other, part)).abs() <= SAME_GIRTH * girth(self, part);
        self.are_guessed || other.are_guessed || [Part::Trunk, Part::Head].into_iter().all(is_alike)
    }

    pub fn patch(&self, bearer: Bearer) -> Option<&Patch> {
        self.bearers.iter().find(|(other, _)| *other == bearer).map(|(_, patch)| patch)
    }

    /// The patches of an arm that have to stay out of the body. The upper arm lies against it even at rest.
    pub fn reaching_parts(&self, side: Side) -> impl Iterator<Item = &Patch> {
        self.reaching.iter().filter(move |(other, _)| *other == side).map(|(_, patch)| patch)
    }

    fn forearm(&self, pieces: &[Piece], side: Side) -> Option<Patch> {
        let piece = pieces.iter().find(|piece| piece.part == Part::Forearm(side))?;
        let has_elbow = pieces.iter().any(|piece| piece.part == Part::UpperArm(side));
        let probes = self.of(piece.part).flat_map(|solid| &solid.patch.probes).copied();
        Patch::new(piece.bone, probes.filter(|probe| has_elbow || piece.share_at(probe.point) > NEAR_JOINT).collect())
    }

    pub(super) fn drop_skin(&mut self) {
        for solid in &mut self.all {
            solid.drop_skin();
        }
    }

    fn find_bearers(&self, pieces: &[Piece]) -> Vec<(Bearer, Patch)> {
        // The probes of a part whose share of the way along it passes a test.
        let probes = |part: Part, test: fn(f32) -> bool| -> Vec<Probe> {
            let piece = pieces.iter().find(|piece| piece.part == part);
            let all = self.of(part).flat_map(|solid| &solid.patch.probes);
            all.filter(|probe| piece.is_some_and(|piece| test(piece.share_at(probe.point)))).copied().collect()
        };
        let start = |part: Part| probes(part, |share| share < NEAR_JOINT);
        let end = |part: Part| probes(part, |share| share > 1.0 - NEAR_JOINT);
        let bone = |part: Part| self.of(part).next().map(|solid| solid.patch.bone);
        let trunk: Vec<&Solid> = self.of(Part::Trunk).collect();

        let seat = [probes(Part::Trunk, |share| share < TRUNK_CUTS[2]), start(Part::Thigh(0)), start(Part::Thigh(1))];
        let mut found = vec![
            (Bearer::Seat, bone(Part::Trunk), seat.concat()),
            (
                Bearer::Back,
                trunk.get(trunk.len() / 2).map(|solid| solid.patch.bone),
                probes(Part::Trunk, |share| share > TRUNK_CUTS[1]),
            ),
            (Bearer::Head, bone(Part::Head), probes(Part::Head, |_| true)),
        ];
        for side in Side::BOTH {
            let leg = side as usize;
            let forearm = Part::Forearm(side);
            found.push(match bone(Part::Hand(side)) {
                Some(hand) => (Bearer::Hand(side), Some(hand), probes(Part::Hand(side), |_| true)),
                None => (Bearer::Hand(side), bone(forearm), probes(forearm, |share| share > STUMP)),
            });
            let elbow = [end(Part::UpperArm(side)), start(forearm)].concat();
            found.push((Bearer::Elbow(side), bone(Part::UpperArm(side)).and(bone(forearm)), elbow));
            found.push((
                Bearer::Knee(side),
                bone(Part::Shin(leg)),
                [end(Part::Thigh(leg)), start(Part::Shin(leg))].concat(),
            ));
        }
        found.into_iter().filter_map(|(bearer, bone, probes)| Some((bearer, Patch::new(bone?, probes)?))).collect()
    }
}

/// The trunk in slices. Each rides on the bone that most of its skin follows.
fn trunk(anatomy: &Anatomy, piece: &Piece, flesh: &Flesh) -> Vec<Solid> {
    let bones: Vec<_> = [piece.bone].into_iter().chain(anatomy.trunk.spine.iter().copied()).collect();
    let cuts: &[f32] = if bones.len() > 1 { &TRUNK_CUTS } else { &[f32::NEG_INFINITY, f32::INFINITY] };
    let mut solids = Vec::new();
    for ends in cuts.windows(2) {
        let within = flesh.vertices.iter().filter(|vertex| (ends[0]..ends[1]).contains(&piece.share_at(vertex.point)));
        let mut weights = vec![0.0; bones.len()];
        for pull in within.flat_map(|vertex| vertex.pulls) {
            if let Some(place) = bones.iter().position(|&bone| bone == pull.bone) {
                weights[place] += pull.weight;
            }
        }
        let heaviest = bones.iter().zip(weights).filter(|(_, weight)| *weight > 0.0).max_by(|a, b| a.1.total_cmp(&b.1));
        let at_its_height = || piece.trunk_bone_at(anatomy, ends[0].max(0.0).midpoint(ends[1].min(1.0)));
        let bone = heaviest.map_or_else(at_its_height, |(&bone, _)| bone);
        let slice = flesh.slice(piece, [ends[0], ends[1]], bone);
        solids.extend(Solid::new(
            anatomy,
            &Piece { bone, ..*piece },
            slice,
            [ends[0].is_finite(), ends[1].is_finite()],
        ));
    }
    solids
}
