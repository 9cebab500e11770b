//! The parts that a body is made of, and the part that each bone belongs to.

use glam::Vec3;

use crate::asset::{Asset, NodeId};
use crate::body::anatomy::limb::Twist;
use crate::body::anatomy::{Anatomy, Limb, Side};

/// A leg is named by its place among the anatomy's legs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Part {
    Trunk,
    Neck,
    Head,
    UpperArm(Side),
    /// Also the whole of an arm of one piece.
    Forearm(Side),
    Hand(Side),
    /// Also the whole of a leg of one piece.
    Thigh(usize),
    Shin(usize),
    Foot(usize),
}

impl Part {
    /// The side of the arm that it belongs to.
    pub fn arm(self) -> Option<Side> {
        match self {
            Self::UpperArm(side) | Self::Forearm(side) | Self::Hand(side) => Some(side),
            _ => None,
        }
    }

    /// Whether forearms and hands have to stay out of it.
    pub fn is_obstacle(self) -> bool {
        matches!(self, Self::Trunk | Self::Neck | Self::Head | Self::Thigh(_) | Self::Shin(_))
    }
}

/// A stiff piece of the body: a part, and the bone that carries it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Piece {
    pub part: Part,
    pub bone: NodeId,
    /// The ends of its centre line, from the trunk outwards, in the upright space.
    pub line: [Vec3; 2],
}

impl Piece {
    pub fn axis(&self) -> Vec3 {
        (self.line[1] - self.line[0]).normalize_or(Vec3::Y)
    }

    /// From 0 at the start of its centre line to 1 at the end.
    pub fn share_at(&self, point: Vec3) -> f32 {
        (point - self.line[0]).dot(self.axis()) / self.line[0].distance(self.line[1]).max(f32::MIN_POSITIVE)
    }

    /// For the trunk: the last of its bones that begins before a share of its centre line.
    pub fn trunk_bone_at(&self, anatomy: &Anatomy, share: f32) -> NodeId {
        let start = |bone: NodeId| anatomy.upright_from_model().transform_point3(anatomy.world.position(bone));
        anatomy.trunk.spine.iter().copied().rfind(|&bone| self.share_at(start(bone)) <= share).unwrap_or(self.bone)
    }
}

/// How a bone belongs to a piece.
#[derive(Clone, Copy, Debug)]
pub(super) struct Member {
    pub piece: usize,
    /// Whether the anatomy knows the bone. Any other may be a cheek or a breast, but also a braid or a cape.
    pub is_known: bool,
}

pub(super) struct Pieces {
    /// The trunk comes first.
    pub all: Vec<Piece>,
    /// For each node. `None` outside the body, and for what a hand holds.
    pub members: Vec<Option<Member>>,
}

impl Pieces {
    /// `None` for a model without a trunk.
    pub fn new(asset: &Asset, anatomy: &Anatomy) -> Option<Self> {
        let mut builder = Builder { anatomy, pieces: Self { all: Vec::new(), members: vec![None; asset.nodes.len()] } };
        builder.trunk()?;
        builder.neck_and_head(asset);
        for arm in &anatomy.arms {
            builder.arm(arm);
        }
        for leg in 0..anatomy.legs.len() {
            builder.leg(leg);
        }

        let mut pieces = builder.pieces;
        let is_for_props = |node: NodeId| anatomy.hands.iter().any(|hand| hand.prop_bones.contains(&node));
        let is_tail = |node: NodeId| anatomy.trunk.tail.is_some_and(|tail| tail.bone == node);
        for &node in asset.order.iter().filter(|&&node| !is_for_props(node) && !is_tail(node)) {
            let above = anatomy.carrier(asset, node).and_then(|carrier| pieces.members[carrier]);
            pieces.members[node] = pieces.members[node].or(above.map(|member| Member { is_known: false, ..member }));
        }
        Some(pieces)
    }
}

struct Builder<'a> {
    anatomy: &'a Anatomy,
    pieces: Pieces,
}

impl Builder<'_> {
    fn upright(&self, point: Vec3) -> Vec3 {
        self.anatomy.upright_from_model().transform_point3(point)
    }

    fn place(&self, bone: NodeId) -> Vec3 {
        self.upright(self.anatomy.world.position(bone))
    }

    fn add(&mut self, part: Part, bone: NodeId, line: [Vec3; 2]) {
        self.pieces.all.push(Piece { part, bone, line });
        self.join_last([bone]);
    }

    fn join_last(&mut self, bones: impl IntoIterator<Item = NodeId>) {
        for bone in bones {
            self.pieces.members[bone] = Some(Member { piece: self.pieces.all.len() - 1, is_known: true });
        }
    }

    fn trunk(&mut self) -> Option<()> {
        let anatomy = self.anatomy;
        let hips = anatomy.trunk.hips?;
        let middle = |limbs: &[&Limb]| match limbs {
            [left, right] => Some(self.place(left.upper).midpoint(self.place(right.upper))),
            _ => None,
        };
        let legs: Vec<&Limb> = anatomy.legs.iter().map(|leg| &leg.limb).collect();
        let arms: Vec<&Limb> = anatomy.arms.iter().collect();
        let bottom = middle(&legs[legs.len().saturating_sub(2)..]).unwrap_or(self.place(hips));
        let front_legs = legs.get(..2).filter(|_| legs.len() > 2).and_then(middle);
        let last_bone = anatomy.trunk.spine.last().or(anatomy.trunk.head.as_ref()).map(|&bone| self.place(bone));
        let top = middle(&arms).or(front_legs).or(last_bone).unwrap_or(bottom);
        self.add(Part::Trunk, hips, [bottom, top]);
        self.join_last(anatomy.trunk.spine.iter().copied());
        self.join_last(arms.iter().chain(&legs).filter_map(|limb| limb.girdle));
        Some(())
    }

    fn neck_and_head(&mut self, asset: &Asset) {
        let trunk = &self.anatomy.trunk;
        let Some(head) = trunk.head else { return };
        let mut neck: Vec<NodeId> =
            asset.lineage(head).skip(1).take_while(|&bone| self.pieces.members[bone].is_none()).collect();
        neck.retain(|&bone| trunk.neck.contains(&bone) || trunk.hips.is_some_and(|hips| asset.is_within(bone, hips)));
        neck.reverse();
        for (&bone, &next) in neck.iter().zip(neck.iter().skip(1).chain([&head])) {
            self.add(Part::Neck, bone, [self.place(bone), self.place(next)]);
        }
        let axis = self.pieces.all[0].axis();
        self.add(Part::Head, head, [self.place(head), self.place(head) + axis * self.anatomy.height]);
    }

    /// A limb's upper or lower segment, with its twist bones. In an animal's leg each further joint bends.
    fn segment(&mut self, part: Part, limb: &Limb, bone: NodeId, end: Vec3) {
        let twists = limb.twists.iter().filter(|twist| twist.segment == bone);
        let (joints, helpers): (Vec<&Twist>, Vec<&Twist>) =
            twists.partition(|twist| twist.is_in_chain && self.anatomy.roles.is_none());
        self.add(part, bone, [self.place(bone), end]);
        self.join_last(helpers.iter().map(|twist| twist.bone));
        for joint in joints {
            self.add(part, joint.bone, [self.place(joint.bone), end]);
        }
    }

    fn arm(&mut self, arm: &Limb) {
        let Some(hand) = self.anatomy.hand(arm.side) else { return };
        let wrist = self.upright(hand.base);
        if let Some(elbow) = arm.lower {
            self.segment(Part::UpperArm(arm.side), arm, arm.upper, self.place(elbow));
        }
        self.segment(Part::Forearm(arm.side), arm, arm.lower.unwrap_or(arm.upper), wrist);
        if let Some(bone) = arm.end {
            self.add(Part::Hand(arm.side), bone, [wrist, self.upright(hand.base + hand.along)]);
            self.join_last([hand.bone]);
            self.join_last(hand.fingers.iter().flat_map(|finger| finger.joints.iter().copied()));
        }
    }

    fn leg(&mut self, place: usize) {
        let leg = &self.anatomy.legs[place];
        let limb = &leg.limb;
        let ankle = limb.end.map_or(self.place(limb.last()).with_y(0.0), |foot| self.place(foot));
        self.segment(Part::Thigh(place), limb, limb.upper, limb.lower.map_or(ankle, |knee| self.place(knee)));
        if let Some(knee) = limb.lower {
            self.segment(Part::Shin(place), limb, knee, ankle);
        }
        if let Some(foot) = limb.end {
            self.add(Part::Foot(place), foot, [ankle, ankle + Vec3::Z * leg.length]);
            self.join_last(leg.toes);
            let of_animal = self.anatomy.quadruped.iter().flat_map(|animal| &animal.legs[place].toes);
            self.join_last(of_animal.copied());
        }
    }
}
