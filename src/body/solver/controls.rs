//! Posing a body by hand, as an animator's controls do: a hand or a foot bends its limb, and the feet stay when the hips move.

use glam::{Affine3A, Quat, Vec3};

use crate::anim::ik::{Posing, solve_about_hinge};
use crate::asset::{Asset, NodeId};
use crate::base::math::{Transform, arc, fade, inverse, nearest_rotation};
use crate::body::anatomy::{Anatomy, Limb};

/// The sines of the bends below which a limb is as good as straight, and above which it plainly folds one way.
const DOUBTFUL_BEND: [f32; 2] = [0.15, 0.4];
/// One round is exact unless uneven scale distorts the limb as it turns.
const MOST_ROUNDS: usize = 6;

/// What moving a bone does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Control {
    /// A wrist or an ankle, or a bone of the hand or the foot beyond it, which bends its limb.
    End,
    /// An elbow or a knee, which swings about the line between the limb's ends.
    Middle,
    /// The hips, which leave the feet where they are.
    Hips,
    /// Any other bone, which leaves its place on its parent.
    Bone,
}

/// A limb that can bend.
#[derive(Debug)]
struct Hinged {
    upper: NodeId,
    lower: NodeId,
    end: Option<NodeId>,
    /// The end and the bones beyond it, but for those that only mark a place.
    extremity: Vec<NodeId>,
    is_leg: bool,
    /// Where the middle joint goes as the limb bends, on the upper bone's axes.
    bulge: Vec3,
}

#[derive(Debug, Default)]
pub(crate) struct Controls {
    hips: Option<NodeId>,
    limbs: Vec<Hinged>,
    /// For each node, the one that it goes with. That is its parent, unless it is loose.
    carriers: Vec<Option<NodeId>>,
    /// The nodes that go with one which they do not hang from, parents first.
    loose: Vec<NodeId>,
}

impl Hinged {
    fn new(asset: &Asset, anatomy: &Anatomy, limb: &Limb, is_leg: bool) -> Option<Self> {
        let lower = limb.lower?;
        let [top, middle, end] = [limb.upper, lower, limb.last()].map(|bone| anatomy.world.position(bone));
        let off_line = (middle - top).reject_from(end - top);
        let is_bent = anatomy.roles.is_none() && off_line.length() > DOUBTFUL_BEND[0] * top.distance(middle);
        let usual = if is_leg { anatomy.facing } else { -anatomy.facing };
        let bulge = inverse(anatomy.world.nodes[limb.upper])?.transform_vector3(if is_bent { off_line } else { usual });
        let is_of_body =
            |&bone: &NodeId| Some(bone) == limb.end || asset.nodes[bone].joint && !anatomy.is_auxiliary(asset, bone);
        let extremity = limb.end.iter().flat_map(|&end| asset.subtree(end)).copied().filter(is_of_body).collect();
        Some(Self { upper: limb.upper, lower, end: limb.end, extremity, is_leg, bulge })
    }

    /// The clip's own hinge, so that a small move makes a small change. A limb that is nearly straight shows none, and
    /// takes the body's the more it has to bend.
    fn hinge(&self, posing: &Posing, [top, middle, end]: [Vec3; 3], target: Vec3) -> Vec3 {
        let upper = (middle - top).normalize_or_zero();
        let shown = upper.cross((end - middle).normalize_or_zero());
        let bulge = posing.world.nodes[self.upper].transform_vector3(self.bulge);
        let own = bulge.cross(upper).normalize_or(upper.normalize_or(Vec3::X).any_orthonormal_vector());
        let length = top.distance(middle) + middle.distance(end);
        let bend_for = |end: Vec3| 2.0 * (top.distance(end) / length).min(1.0).acos();
        let further = (bend_for(target) - bend_for(end)).max(0.0);
        let is_folded = upper.dot(end - middle) < 0.0;
        let doubt = if is_folded { 0.0 } else { fade(shown.length(), DOUBTFUL_BEND[0], DOUBTFUL_BEND[1]) };
        (shown + own * 2.0 * further * doubt).normalize_or(own)
    }
}

impl Controls {
    pub fn new(asset: &Asset, anatomy: &Anatomy) -> Self {
        let legs = anatomy.legs.iter().filter_map(|leg| Hinged::new(asset, anatomy, &leg.limb, true));
        let arms = anatomy.arms.iter().filter_map(|arm| Hinged::new(asset, anatomy, arm, false));
        let limbs: Vec<Hinged> = legs.chain(arms).collect();
        let carriers = asset.nodes.iter().map(|node| node.parent).collect();
        let mut controls = Self { hips: anatomy.trunk.hips, limbs, carriers, loose: Vec::new() };
        for [bone, leader] in controls.links(asset, anatomy) {
            if !asset.is_within(bone, leader) && !controls.carries(bone, leader) {
                controls.carriers[bone] = Some(leader);
            }
        }
        let is_loose = |&node: &NodeId| controls.carriers[node] != asset.nodes[node].parent;
        controls.loose = asset.order.iter().copied().filter(is_loose).collect();
        controls
    }

    /// Bones, each with the one that it has to go with wherever it hangs: in a control rig, or in a figure of boxes.
    fn links(&self, asset: &Asset, anatomy: &Anatomy) -> Vec<[NodeId; 2]> {
        let mut links = Vec::new();
        if let Some(hips) = self.hips {
            let trunk = &anatomy.trunk;
            let chest = trunk.spine.last().copied().unwrap_or(hips);
            links.extend(anatomy.legs.iter().map(|leg| [leg.limb.upper, hips]));
            links.extend(anatomy.arms.iter().map(|arm| [arm.girdle.unwrap_or(arm.upper), chest]));
            links.extend(trunk.neck.first().copied().or(trunk.head).map(|neck| [neck, chest]));
            links.retain(|&[top, _]| !asset.is_within(top, hips));
        }
        links.extend(anatomy.arms.iter().filter_map(|arm| Some([arm.upper, arm.girdle?])));
        for limb in &self.limbs {
            links.push([limb.lower, limb.upper]);
            links.extend(limb.end.map(|end| [end, limb.lower]));
        }
        links.extend(anatomy.followers.iter().map(|follower| [follower.bone, follower.leader]));
        links
    }

    /// A bone, and all that carry it.
    pub fn lineage(&self, bone: NodeId) -> impl Iterator<Item = NodeId> {
        std::iter::successors(Some(bone), |&bone| self.carriers[bone])
    }

    fn carries(&self, top: NodeId, bone: NodeId) -> bool {
        self.lineage(bone).any(|above| above == top)
    }

    /// How many bones carry a bone. Whatever moves it has a smaller number.
    pub fn depth(&self, bone: NodeId) -> usize {
        self.lineage(bone).count()
    }

    pub fn control(&self, bone: NodeId) -> Control {
        match self.limb_of(bone) {
            Some(limb) if limb.lower == bone => Control::Middle,
            Some(_) => Control::End,
            None if self.hips == Some(bone) => Control::Hips,
            None => Control::Bone,
        }
    }

    fn limb_of(&self, bone: NodeId) -> Option<&Hinged> {
        self.limbs.iter().find(|limb| limb.lower == bone || limb.extremity.contains(&bone))
    }
}

/// A pose in the hands of its controls. Moves and turns are in the world.
pub(crate) struct Handling<'a> {
    pub controls: &'a Controls,
    pub posing: Posing<'a>,
    /// Working memory.
    pub before: &'a mut Vec<Affine3A>,
}

impl Handling<'_> {
    /// Moves a bone as its [`Control`] does, and turns it about its own origin.
    pub fn adjust(&mut self, bone: NodeId, shift: Vec3, turn: Quat) {
        let controls = self.controls;
        match controls.limb_of(bone) {
            Some(limb) => {
                if shift != Vec3::ZERO && limb.lower == bone {
                    self.swivel(limb, shift);
                } else if let Some(end) = limb.end.filter(|_| shift != Vec3::ZERO) {
                    self.put(limb, self.posing.world.position(end) + shift, self.rotation(end));
                }
                self.displace(bone, Vec3::ZERO, turn);
            }
            None if controls.hips == Some(bone) => self.over_the_feet(0, &|this| this.displace(bone, shift, turn)),
            None => self.displace(bone, shift, turn),
        }
    }

    /// Moves and turns a bone with all that goes with it, and bends nothing.
    pub fn displace(&mut self, bone: NodeId, shift: Vec3, turn: Quat) {
        if shift == Vec3::ZERO && turn == Quat::IDENTITY {
            return;
        }
        let Self { controls, posing, before } = self;
        if !controls.loose.is_empty() {
            before.clone_from(&posing.world.nodes);
        }
        if shift != Vec3::ZERO
            && let Some(to_parent) = inverse(posing.world.above(posing.asset, bone))
        {
            let mut local = posing.pose.get(bone);
            local.translation += to_parent.transform_vector3(shift);
            posing.pose.set(bone, local);
        }
        posing.turn(bone, turn);
        let Some(undo) = controls.loose.first().and_then(|_| inverse(before[bone])) else { return };
        let movement = posing.world.nodes[bone] * undo;
        for &node in &controls.loose {
            let moves = controls.carries(bone, node);
            let parent_moves = posing.asset.nodes[node].parent.is_some_and(|parent| controls.carries(bone, parent));
            let is_misplaced = if node == bone { parent_moves } else { moves != parent_moves };
            if is_misplaced && let Some(to_parent) = inverse(posing.world.above(posing.asset, node)) {
                let wanted = if moves { movement * before[node] } else { before[node] };
                posing.pose.set(node, Transform::from_affine(to_parent * wanted));
                posing.world.recompose(posing.asset, posing.pose, node);
            }
        }
    }

    fn rotation(&self, bone: NodeId) -> Quat {
        nearest_rotation(self.posing.world.nodes[bone].matrix3).unwrap_or_default()
    }

    fn turn_to(&mut self, bone: NodeId, rotation: Quat) {
        self.displace(bone, Vec3::ZERO, rotation * self.rotation(bone).conjugate());
    }

    /// Does something to the body, and then puts the feet of the limbs from `first` on back where they were.
    fn over_the_feet(&mut self, first: usize, act: &dyn Fn(&mut Self)) {
        let controls = self.controls;
        let Some(limb) = controls.limbs.get(first).filter(|limb| limb.is_leg) else { return act(self) };
        let foot = limb.end.map(|foot| (self.posing.world.position(foot), self.rotation(foot)));
        self.over_the_feet(first + 1, act);
        if let Some((place, rotation)) = foot {
            self.put(limb, place, rotation);
        }
    }

    /// Bends a limb until its end is on `target`, or as near as it reaches, and gives that end a rotation.
    fn put(&mut self, limb: &Hinged, target: Vec3, rotation: Quat) {
        let Some(end) = limb.end else { return };
        for _ in 0..MOST_ROUNDS {
            let joints = [limb.upper, limb.lower, end].map(|bone| self.posing.world.position(bone));
            let solution = solve_about_hinge(joints, target, limb.hinge(&self.posing, joints, target));
            self.displace(limb.lower, Vec3::ZERO, solution.elbow);
            self.displace(limb.upper, Vec3::ZERO, solution.shoulder);
            let miss = self.posing.world.position(end).distance(target) - solution.gap;
            if miss.abs() <= 1e-4 * joints[0].distance(joints[1]) {
                break;
            }
        }
        self.turn_to(end, rotation);
    }

    /// Takes an elbow or a knee as near to its moved place as it gets while the limb's end stays.
    fn swivel(&mut self, limb: &Hinged, shift: Vec3) {
        let top = self.posing.world.position(limb.upper);
        let out = self.posing.world.position(limb.lower) - top;
        let Some(end) = limb.end else { return self.displace(limb.upper, Vec3::ZERO, arc(out, out + shift)) };
        let Some(axis) = (self.posing.world.position(end) - top).try_normalize() else { return };
        let [from, to] = [out, out + shift].map(|lever| lever.reject_from_normalized(axis));
        let rotation = self.rotation(end);
        self.displace(
            limb.upper,
            Vec3::ZERO,
            Quat::from_axis_angle(axis, from.cross(to).dot(axis).atan2(from.dot(to))),
        );
        self.turn_to(end, rotation);
    }
}
