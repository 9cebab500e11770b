//! How well a clip was carried over, measured on world matrices and skinned vertices alone.

use std::sync::Arc;

use glam::{Mat3, Vec3};

use crate::anim::compose::{World, model_world};
use crate::anim::{Pose, Sampler, skinning};
use crate::asset::{Clip, NodeId};
use crate::body::anatomy::{Leg, Limb, Role};
use crate::body::character::Character;

/// A clip on a character, 30 times a second.
pub struct Played<'a> {
    pub character: &'a Character,
    pub poses: Vec<Pose>,
    pub worlds: Vec<World>,
}

impl<'a> Played<'a> {
    pub fn new(character: &'a Character, clip: &Arc<Clip>) -> Self {
        let sampler = Sampler::new(clip.clone());
        let pose = |frame: usize| {
            let mut pose = Pose::default();
            sampler.sample(character.asset(), (frame as f32 / 30.0).min(clip.duration as f32), &mut pose);
            pose
        };
        let poses: Vec<Pose> = (0..=(clip.duration * 30.0).ceil() as usize).map(pose).collect();
        Self { character, worlds: poses.iter().map(|pose| model_world(character.asset(), pose)).collect(), poses }
    }

    /// A direction as the body's left, up and ahead.
    pub fn upright(&self, direction: Vec3) -> Vec3 {
        let anatomy = self.character.anatomy();
        Mat3::from_cols(anatomy.left(), anatomy.up, anatomy.facing).transpose() * direction
    }

    pub fn at(&self, frame: usize, role: Role) -> Vec3 {
        self.upright(self.worlds[frame].position(self.character.anatomy().bone(role).unwrap()))
    }

    fn limbs(&self) -> impl Iterator<Item = &Limb> {
        let anatomy = self.character.anatomy();
        anatomy.arms.iter().chain(anatomy.legs.iter().map(|leg| &leg.limb))
    }

    fn segments(&self) -> Vec<[NodeId; 2]> {
        self.limbs()
            .flat_map(|limb| [[limb.upper, limb.lower.unwrap()], [limb.lower.unwrap(), limb.end.unwrap()]])
            .collect()
    }

    fn step(&self, frame: usize, [from, to]: [NodeId; 2]) -> Vec3 {
        self.upright(self.worlds[frame].position(to) - self.worlds[frame].position(from))
    }

    /// The median angle in degrees between the upper arms, forearms, thighs and shins of two bodies.
    pub fn limb_error(&self, source: &Self) -> f32 {
        self.segment_error(source, 0)
    }

    /// The same of the thighs and the shins alone.
    pub fn leg_error(&self, source: &Self) -> f32 {
        self.segment_error(source, 2 * self.character.anatomy().arms.len())
    }

    fn segment_error(&self, source: &Self, first: usize) -> f32 {
        let pairs: Vec<_> = self.segments().into_iter().zip(source.segments()).skip(first).collect();
        let frames = 0..self.worlds.len();
        median(frames.flat_map(|frame| {
            pairs.iter().map(move |&(own, theirs)| self.step(frame, own).angle_between(source.step(frame, theirs)))
        }))
        .to_degrees()
    }

    pub fn palm_error(&self, source: &Self) -> f32 {
        let palm = |played: &Self, frame: usize, side: usize| {
            let anatomy = played.character.anatomy();
            let hand = &anatomy.hands[side];
            played.upright(
                (played.worlds[frame].nodes[hand.bone] * anatomy.world.nodes[hand.bone].inverse())
                    .transform_vector3(hand.facing),
            )
        };
        let frames = 0..self.worlds.len();
        median(
            frames
                .flat_map(|frame| [0, 1].map(|side| palm(self, frame, side).angle_between(palm(source, frame, side)))),
        )
        .to_degrees()
    }

    /// The largest share by which a bone below the hips changes its length, or a loose foot its distance from the knee.
    pub fn stretch(&self) -> f32 {
        let asset = self.character.asset();
        let anatomy = self.character.anatomy();
        let below_hips =
            asset.subtree(anatomy.trunk.hips.unwrap())[1..].iter().filter(|&&node| asset.nodes[node].joint);
        let mut links: Vec<[NodeId; 2]> = below_hips.map(|&node| [asset.nodes[node].parent.unwrap(), node]).collect();
        links.extend(self.segments());
        let mut worst = 0.0_f32;
        for [from, to] in links {
            let length = anatomy.world.position(from).distance(anatomy.world.position(to));
            for frame in (0..self.worlds.len()).filter(|_| length > 0.005 * anatomy.height) {
                worst = worst.max((self.step(frame, [from, to]).length() / length - 1.0).abs());
            }
        }
        worst
    }

    /// In each frame, how far the lowest vertex is above the floor, as a share of the height.
    pub fn sole_heights(&self) -> Vec<f32> {
        let anatomy = self.character.anatomy();
        let is_of_foot: Vec<bool> = self
            .character
            .asset()
            .node_ids()
            .map(|bone| anatomy.foot_of(self.character.asset(), bone).is_some())
            .collect();
        let height = |(pose, world): (&Pose, &World)| {
            let meshes = skinning::all_positions(self.character.asset(), pose, world, |_| true);
            let mut lowest = f32::INFINITY;
            for (node, primitive, positions) in meshes {
                let bones = anatomy.vertex_bones.of(node, primitive);
                for (_, position) in bones.iter().zip(positions).filter(|(bone, _)| is_of_foot[**bone]) {
                    lowest = lowest.min(position.dot(anatomy.up));
                }
            }
            (lowest - anatomy.floor) / anatomy.height
        };
        self.poses.iter().zip(&self.worlds).map(height).collect()
    }

    /// In lengths of a leg: how much further than the source's an ankle drifts, in the runs of frames in which the
    /// source's is within 1% of a leg of its lowest.
    pub fn extra_drift(&self, source: &Self) -> f32 {
        let mut worst = 0.0_f32;
        for (own, theirs) in self.character.anatomy().legs.iter().zip(&source.character.anatomy().legs) {
            let foot = Role::Foot(own.limb.side);
            // A foot whose joint lies in its sole does not carry it forward as it rolls, so there the heel may be what stays.
            let anatomy = self.character.anatomy();
            let is_at_sole =
                anatomy.world.position(own.limb.last()).dot(anatomy.up) - anatomy.floor < 0.03 * own.length;
            let frames: Vec<usize> = (1..self.worlds.len()).collect();
            let lowest = frames.iter().map(|&frame| source.at(frame, foot).y).fold(f32::INFINITY, f32::min);
            for run in frames.split(|&frame| source.at(frame, foot).y > lowest + 0.01 * theirs.length) {
                for &frame in run {
                    let drift = |played: &Self, leg: &Leg, of_heel: bool| {
                        let place = |frame: usize| {
                            if of_heel {
                                played.upright(leg.sole.spots[0].position(&played.worlds[frame]))
                            } else {
                                played.at(frame, foot)
                            }
                        };
                        (place(frame) - place(run[0])).with_y(0.0) / leg.length
                    };
                    let extra =
                        |of_heel: bool| drift(self, own, of_heel).length() - drift(source, theirs, of_heel).length();
                    worst = worst.max(extra(false).min(extra(is_at_sole)));
                }
            }
        }
        worst
    }
}

fn median(values: impl Iterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.collect();
    values.sort_by(f32::total_cmp);
    values[values.len() / 2]
}
