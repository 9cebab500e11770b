//! Which bones of a pair of chains would be the shoulders, elbows and wrists, or the hips, knees and ankles.

use super::super::limb::Limb;
use super::super::names;
use super::super::skeleton::{Skeleton, best_by};
use super::chains::ChainPair;
use super::proportion::likelihood;
use crate::anim::mirror::sides::Side;
use crate::asset::NodeId;

/// Joints within this share of their limb's length are in one place.
const SAME_PLACE: f32 = 0.015;
/// A segment that is split in two bends by about this many radians at most.
const SPLIT_BEND: f32 = 0.14;
/// What a name adds to a joint's score if it agrees, or takes away if it says that the bone is a helper.
const NAME_WORTH: f32 = 1.5;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::body::anatomy) enum Kind {
    Arm,
    Leg,
}

/// A usual proportion of a limb, and the standard deviation of its logarithm.
struct Usual {
    value: f32,
    spread: f32,
}

struct Proportions {
    /// The lower segment against the upper.
    lower: Usual,
    /// Half the distance between the two limbs, against a limb's length.
    width: Usual,
    /// The hand or the foot, against the limb's length.
    extremity: Usual,
}

impl Kind {
    fn proportions(self) -> Proportions {
        let usual = |value: f32, spread: f32| Usual { value, spread };
        match self {
            Self::Arm => {
                Proportions { lower: usual(0.93, 0.27), width: usual(0.33, 0.42), extremity: usual(0.36, 0.55) }
            }
            Self::Leg => Proportions { lower: usual(1.0, 0.32), width: usual(0.14, 0.7), extremity: usual(0.28, 0.65) },
        }
    }

    /// Words for the upper bone, the lower and the end.
    fn words(self) -> [&'static [&'static str]; 3] {
        match self {
            Self::Arm => [names::ARM, names::LOWER_ARM, names::HAND],
            Self::Leg => [names::LEG, names::LOWER_LEG, names::FOOT],
        }
    }
}

/// Two limbs, of which it is not yet known which is the left.
#[derive(Clone, Debug)]
pub(in crate::body::anatomy) struct LimbPair {
    bones: Vec<[NodeId; 2]>,
    /// The places in `bones` of the three joints.
    joints: [usize; 3],
    pub length: f32,
    pub score: f32,
}

impl LimbPair {
    pub fn fit(skeleton: &Skeleton, chains: &ChainPair, kind: Kind) -> Option<Self> {
        let count = chains.bones.len();
        let attached = Chain { skeleton, bones: &chains.bones, kind };
        let mut fits = Vec::new();
        for upper in 0..count {
            for lower in upper + 1..count {
                fits.extend((lower + 1..count).filter_map(|end| attached.fit([upper, lower, end])));
            }
        }
        for lower in count.saturating_sub(2).max(1)..count {
            let Some(bones) = with_loose_ends(skeleton, &chains.bones, lower) else { continue };
            let detached = Chain { skeleton, bones: &bones, kind };
            let found = (0..lower).filter_map(|upper| detached.fit([upper, lower, lower + 1]));
            fits.extend(found.map(|fit| Self { score: fit.score + 0.5, ..fit }));
        }
        best_by(fits, |fit| fit.score)
    }

    pub fn upper(&self) -> [NodeId; 2] {
        self.bones[self.joints[0]]
    }

    pub fn lower(&self) -> [NodeId; 2] {
        self.bones[self.joints[1]]
    }

    pub fn end(&self) -> [NodeId; 2] {
        self.bones[self.joints[2]]
    }

    pub fn swapped(&self) -> Self {
        Self { bones: self.bones.iter().map(|&[a, b]| [b, a]).collect(), ..self.clone() }
    }

    pub fn limb(&self, place: usize, side: Side) -> Limb {
        Limb::new(side, self.upper()[place], Some(self.lower()[place]), Some(self.end()[place]))
    }

    /// The bone between the trunk and the limb, if it lies elsewhere than the limb's own joint.
    pub fn girdle(&self, skeleton: &Skeleton, place: usize) -> Option<NodeId> {
        let above = self.bones[..self.joints[0]].iter().map(|pair| pair[place]);
        let apart = above.filter(|&bone| skeleton.distance(bone, self.upper()[place]) > SAME_PLACE * self.length / 2.0);
        best_by(apart, |&bone| f32::from(skeleton.is_skinned[bone]))
    }

    pub fn toes(&self, skeleton: &Skeleton, place: usize) -> Option<NodeId> {
        let below = self.bones[self.joints[2] + 1..].iter().map(|pair| pair[place]);
        let mut apart = below.filter(|&bone| skeleton.distance(bone, self.end()[place]) > SAME_PLACE * self.length);
        let is_named = |&bone: &NodeId| {
            names::is_called(skeleton.asset, bone, names::TOES) && !names::is_end(skeleton.asset, bone)
        };
        apart.clone().find(is_named).or_else(|| apart.find(|&bone| !skeleton.is_end_marker(bone)))
    }
}

/// The chains down to `lower`, and on through hands or feet that hang from elsewhere, as IK targets do.
fn with_loose_ends(skeleton: &Skeleton, bones: &[[NodeId; 2]], lower: usize) -> Option<Vec<[NodeId; 2]>> {
    let asset = skeleton.asset;
    let end_of = |place: usize| {
        let top = bones[0][place];
        let knee = bones[lower][place];
        let thigh = skeleton.distance(bones[lower - 1][place], knee);
        let marker = bones.get(lower + 1).map(|pair| pair[place]);
        if marker.is_some_and(|marker| skeleton.carries_mesh[marker]) {
            return None;
        }
        let is_candidate = |&bone: &NodeId| {
            let is_apart = !asset.is_within(bone, top) && !asset.is_within(top, bone);
            let is_real = match skeleton.has_mesh {
                true => !skeleton.points[bone].is_empty(),
                false => !skeleton.children[bone].is_empty() && !names::is_auxiliary(asset, bone),
            };
            let is_on_this_side = skeleton.distance(bone, knee) < skeleton.distance(bone, bones[lower][1 - place]);
            let is_near = match marker {
                Some(marker) => skeleton.distance(bone, marker) < 0.2 * skeleton.distance(knee, marker),
                None => is_on_this_side && (0.5..2.2).contains(&(skeleton.distance(bone, knee) / thigh)),
            };
            // A foot that has a leg of its own above it belongs to that.
            let hangs_from_centre =
                skeleton.parent[bone].is_none_or(|parent| !skeleton.is_skinned[parent] || asset.is_within(top, parent));
            is_apart && is_real && is_near && hangs_from_centre
        };
        let straightness =
            |&bone: &NodeId| skeleton.distance(bones[lower - 1][place], bone) / (thigh + skeleton.distance(knee, bone));
        let end = best_by(skeleton.bones.iter().copied().filter(is_candidate), straightness)?;
        let is_below_another = |above: NodeId| above != end && is_candidate(&above);
        let end = skeleton.lineage(end).filter(|&above| is_below_another(above)).last().unwrap_or(end);
        (marker.is_some() || straightness(&end) > 0.75).then(|| skeleton.longest_chain(end))
    };
    let first = end_of(0)?;
    let second = end_of(1).filter(|second| second[0] != first[0])?;
    let ends = first.into_iter().zip(second).map(|(a, b)| [a, b]);
    Some(bones[..=lower].iter().copied().chain(ends).collect())
}

struct Chain<'a> {
    skeleton: &'a Skeleton<'a>,
    bones: &'a [[NodeId; 2]],
    kind: Kind,
}

impl Chain<'_> {
    /// The distance between two joints, as the mean of both sides.
    fn distance(&self, from: usize, to: usize) -> f32 {
        (0..2).map(|side| self.skeleton.distance(self.bones[from][side], self.bones[to][side])).sum::<f32>() / 2.0
    }

    fn fit(&self, joints @ [upper, lower, end]: [usize; 3]) -> Option<LimbPair> {
        let skeleton = self.skeleton;
        let upper_length = self.distance(upper, lower);
        let lower_length = self.distance(lower, end);
        let length = upper_length + lower_length;
        // An anchor below a box that is as short as a hand would make a forearm of it.
        let shortest = if skeleton.is_anchor(self.bones[end][0]) { 0.6 } else { 0.3 };
        if !(shortest..3.0).contains(&(lower_length / upper_length)) {
            return None;
        }
        let usual = self.kind.proportions();
        let rate = |value: f32, usual: Usual| likelihood(value, usual.value, usual.spread);
        let [first, second] = self.bones[upper];
        let whole: f32 = (1..self.bones.len()).map(|place| self.distance(place - 1, place)).sum();
        let extremity = self.extremity(end) / length;
        let score = rate(lower_length / upper_length, usual.lower)
            + rate(skeleton.distance(first, second) / 2.0 / length, usual.width)
            + if extremity > SAME_PLACE { rate(extremity, usual.extremity).max(-4.0) } else { -1.5 }
            + 2.0 * (length / whole).ln()
            + self.skipped(upper, lower, length)
            + self.skipped(lower, end, length)
            + self.girdle(upper, length)
            + self.fingers(end)
            + self.evidence(joints);
        Some(LimbPair { bones: self.bones.to_vec(), joints, length, score })
    }

    /// How far the hand or the foot reaches from its joint, on the side where that is less.
    fn extremity(&self, end: usize) -> f32 {
        let skeleton = self.skeleton;
        let reach = |side: usize| {
            let origin = skeleton.position(self.bones[end][side]);
            let bones = self.bones[end..].iter().map(|pair| pair[side]);
            let skin = bones.clone().filter(|&bone| !skeleton.is_attachment(bone)).flat_map(|bone| {
                let points = &skeleton.points[bone];
                points.iter().step_by(points.len() / 64 + 1).copied()
            });
            let joints = bones.map(|bone| skeleton.position(bone));
            skin.chain(joints).map(|point| point.distance(origin)).fold(0.0, f32::max)
        };
        reach(0).min(reach(1))
    }

    /// What it costs that bones lie inside a segment: little if it runs straight through them.
    fn skipped(&self, from: usize, to: usize, length: f32) -> f32 {
        let skeleton = self.skeleton;
        let position = |place: usize| skeleton.position(self.bones[place][0]);
        let cost = |place: usize| {
            let before = position(place) - position(from);
            let after = position(to) - position(place);
            if after.length() < SAME_PLACE * length {
                // Of joints in one place, a wrist is the first.
                return 0.1 + 2.0 * f32::from(self.fingers(place) > 0.0);
            }
            let bend = if before.length() < SAME_PLACE * length { 0.0 } else { before.angle_between(after) };
            // Segments are split near their middles.
            let is_near_top = before.length() < 0.25 * after.length();
            0.4 + 1.2 * f32::from(is_near_top)
                + (0.5 * (bend / SPLIT_BEND).powi(2)).min(5.0)
                + 2.0 * f32::from(self.fingers(place) > 0.0)
        };
        -(from + 1..to).map(cost).sum::<f32>()
    }

    /// A bone between the pelvis and a hip runs sideways.
    fn girdle(&self, upper: usize, length: f32) -> f32 {
        let drop = self.skeleton.middle(self.bones[0]).distance(self.skeleton.middle(self.bones[upper])) / length;
        let usual = if self.kind == Kind::Leg { 0.15 } else { 0.35 };
        -0.5 * (drop / usual).powi(2)
    }

    /// The score of an arm's bone for having fingers below it.
    fn fingers(&self, place: usize) -> f32 {
        let skeleton = self.skeleton;
        let children = &skeleton.children[self.bones[place][0]];
        match children.iter().filter(|&&child| !skeleton.children[child].is_empty()).count() {
            _ if self.kind == Kind::Leg => 0.0,
            0 | 1 => 0.0,
            2 => 1.0,
            _ => 2.0,
        }
    }

    /// What the names and the skin say of three joints.
    fn evidence(&self, joints: [usize; 3]) -> f32 {
        let skeleton = self.skeleton;
        let asset = skeleton.asset;
        let mut score = 0.0;
        for (place, words) in joints.into_iter().zip(self.kind.words()) {
            for bone in self.bones[place] {
                let is_helper = names::is_auxiliary(asset, bone) || names::is_called(asset, bone, names::NO_LIMB);
                let is_other = is_helper || names::is_finger(asset, bone) || names::is_end(asset, bone);
                let name = if is_other { -1.0 } else { f32::from(names::is_called(asset, bone, words)) };
                score += name * NAME_WORTH / 2.0;
                if skeleton.has_mesh && skeleton.points[bone].is_empty() {
                    score -= if skeleton.carries_mesh[bone] { 0.2 } else { 0.8 };
                }
                if !asset.nodes[bone].joint {
                    score -= 0.1;
                }
            }
        }
        score
    }
}
