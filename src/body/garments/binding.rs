//! Bringing a garment's skeleton onto its wearer's.
//!
//! Two files of one skeleton may differ in their unit, their up axis and the axes of each bone. Where they have a pose
//! in common, one matrix brings every joint onto its partner, and the garment fits exactly as it was modelled.
//! Otherwise, as on a broader body or in another pose, each bone takes its part of the garment along.

use glam::{Affine3A, Quat, Vec3};

use super::draping::{PLAINLY_NEARER, Skins, best_roll};
use super::partners::Partners;
use crate::anim::compose::{World, model_world, rest_world};
use crate::anim::mirror::bind_pose;
use crate::asset::{Asset, NodeId};
use crate::base::alignment::{Alignment, Pair, best_rotation, right_angle_turns};
use crate::base::math::{Bounds, angle_between, arc, nearest_rotation, percentile};
use crate::body::anatomy::Anatomy;

/// Two poses are one if their joints agree within this share of the skeleton's size, and two turns within this angle.
const SAME_POSE: f32 = 5e-4;
const SAME_TURN: f32 = 2.0_f32.to_radians();
/// Fewer joints than this would agree in almost any two poses.
const FEWEST_TELLING_JOINTS: usize = 6;
/// A bone's own axes are trusted if they turn it within this angle of where its children say.
const SAME_AXES: f32 = 40.0_f32.to_radians();
/// The files are taken to have one set of axes if that holds for this share of the skin weights.
const MOSTLY: f32 = 0.8;
/// Bones within this factor of a power of ten longer differ in their unit, and the rest is the body's build.
const OTHER_BUILD: f32 = 1.1;
/// Joints are in one line if none is further from it than this share of its length, and steps within this angle.
const IN_LINE: f32 = 2e-3;
const ONE_DIRECTION: f32 = 0.15;
/// In radians: a turn by right angles points a line as the joints do if it is this near.
const SQUARE: f32 = 0.01;

pub(super) struct Binding {
    /// The poses that are brought together.
    garment: World,
    pub wearer: World,
    /// What brings the garment's model as a whole onto the wearer's.
    whole: Affine3A,
    /// The same for what each node of the garment carries.
    parts: Vec<Affine3A>,
}

impl Binding {
    pub fn new(garment: &Asset, wearer: &Asset, partners: &Partners) -> Self {
        let is_bone = |node: NodeId, partner: NodeId| garment.nodes[node].joint || wearer.nodes[partner].joint;
        let shared: Vec<NodeId> =
            garment.node_ids().filter(|&node| partners.of(node).is_some_and(|to| is_bone(node, to))).collect();
        let weighted: Vec<NodeId> = partners.weighted().filter(|&node| partners.of(node).is_some()).collect();
        let garment_poses = known_poses(garment);
        let wearer_poses = known_poses(wearer);
        let mut trials = Vec::new();
        for from in &garment_poses {
            trials.extend(wearer_poses.iter().map(|to| Skeletons { garment, wearer, partners, from, to }));
        }

        // A bone that moves no vertex need not have been bound anywhere.
        let telling = [&shared].into_iter().chain(Some(&weighted).filter(|bones| bones.len() >= FEWEST_TELLING_JOINTS));
        for bones in telling {
            for skeletons in &trials {
                let alignment = skeletons.align(bones);
                let size = Bounds::of(skeletons.places(bones).iter().map(|pair| pair.to)).diagonal();
                if alignment.misfit <= SAME_POSE * size {
                    let alignment = skeletons.rolled(bones, alignment);
                    return skeletons.binding(alignment.matrix, vec![alignment.matrix; garment.nodes.len()]);
                }
            }
        }
        let misfit = |skeletons: &Skeletons| skeletons.align(&shared).misfit;
        let nearest = trials.iter().min_by(|a, b| misfit(a).total_cmp(&misfit(b))).unwrap_or(&trials[0]);
        let alignment = nearest.rolled(&shared, nearest.align(&shared));
        nearest.binding(alignment.matrix, nearest.bone_by_bone(alignment))
    }

    /// Where a node of the garment is in the wearer's pose.
    pub fn place(&self, node: NodeId) -> Affine3A {
        self.parts[node] * self.garment.nodes[node]
    }

    /// The same for a node that belongs to no bone.
    pub fn place_loosely(&self, node: NodeId) -> Affine3A {
        self.whole * self.garment.nodes[node]
    }
}

/// The bind pose, if there is a skin, and the rest pose.
fn known_poses(asset: &Asset) -> Vec<World> {
    let bound = bind_pose(asset).map(|pose| model_world(asset, &pose));
    bound.into_iter().chain([rest_world(asset)]).collect()
}

/// The garment's skeleton in one pose, and the wearer's in one.
struct Skeletons<'a> {
    garment: &'a Asset,
    wearer: &'a Asset,
    partners: &'a Partners,
    from: &'a World,
    to: &'a World,
}

impl Skeletons<'_> {
    fn binding(&self, whole: Affine3A, parts: Vec<Affine3A>) -> Binding {
        Binding { garment: self.from.clone(), wearer: self.to.clone(), whole, parts }
    }

    fn place(&self, node: NodeId) -> Option<Pair> {
        Some(Pair { from: self.from.position(node), to: self.to.position(self.partners.of(node)?) })
    }

    fn places(&self, nodes: &[NodeId]) -> Vec<Pair> {
        nodes.iter().filter_map(|&node| self.place(node)).collect()
    }

    /// Joints in one line, as a spine's may be, do not say which way the garment faces. Their axes do if all are turned
    /// alike, and otherwise it faces as it was modelled.
    fn align(&self, bones: &[NodeId]) -> Alignment {
        let pairs = self.places(bones);
        let turns: Vec<Quat> = bones.iter().filter_map(|&bone| self.turn_by_axes(bone)).collect();
        let by_axes = Alignment::of(&pairs, turns.first().copied().unwrap_or_default());
        let agrees = |&turn: &Quat| angle_between(turn, by_axes.rotation) < SAME_TURN;
        if turns.iter().all(agrees) { by_axes } else { Alignment::of(&pairs, Quat::IDENTITY) }
    }

    fn skins(&self) -> Skins {
        Skins::new([self.garment, self.wearer], [self.from, self.to], self.partners)
    }

    /// Rolls a garment about its joints, where those lie in one line and their axes do not say how. One that needs only
    /// another up axis stays as it was modelled unless it plainly does not fit. Any other is laid on the skin, with its
    /// sides alike.
    fn rolled(&self, bones: &[NodeId], alignment: Alignment) -> Alignment {
        let mut pairs = self.places(bones);
        let is_as_aligned = |&bone: &NodeId| {
            self.turn_by_axes(bone).is_some_and(|turn| angle_between(turn, alignment.rotation) < SAME_TURN)
        };
        let Some(&pivot) = pairs.first() else { return alignment };
        let is_one_point = pairs.iter().all(|pair| pair.to.distance(pivot.to) <= IN_LINE * pivot.to.length());
        if is_one_point {
            pairs.push(Pair { from: Vec3::ZERO, to: Vec3::ZERO });
        }
        let steps: Vec<Pair> =
            pairs.iter().map(|it| Pair { from: it.from - pivot.from, to: it.to - pivot.to }).collect();
        let Some(&line) = steps.iter().max_by(|a, b| a.to.length().total_cmp(&b.to.length())) else { return alignment };
        let Some(axis) = line.to.try_normalize() else { return alignment };
        let points_right = |turn: &Quat| (*turn * line.from).angle_between(line.to) < SQUARE;
        let mut square: Vec<Quat> = right_angle_turns().filter(points_right).collect();
        let is_in_line = steps.iter().all(|step| step.to.reject_from(axis).length() <= IN_LINE * line.to.length());
        // One joint agrees with itself, so it is believed unless only the origin is where a file would have it.
        let is_told = bones.iter().all(is_as_aligned)
            && (!is_one_point || square.is_empty() || points_right(&alignment.rotation));
        if !is_in_line || is_told {
            return alignment;
        }

        let scale = alignment.matrix.matrix3.x_axis.length();
        square.sort_by(|a, b| angle_between(*a, Quat::IDENTITY).total_cmp(&angle_between(*b, Quat::IDENTITY)));
        let drape = self.skins().about(bones, pivot, scale);
        let turn = match (drape, square.first().copied()) {
            (None, modelled) => modelled.unwrap_or(alignment.rotation),
            (Some(drape), Some(modelled)) => {
                let best = square.into_iter().min_by(|&a, &b| drape.gap(a).total_cmp(&drape.gap(b)));
                best.filter(|&best| drape.gap(best) < PLAINLY_NEARER * drape.gap(modelled)).unwrap_or(modelled)
            }
            (Some(drape), None) => {
                let left = Anatomy::new(self.wearer, &[]).left().reject_from(axis).normalize_or(Vec3::X);
                best_roll(alignment.rotation, axis, |turn| drape.gap(turn) + drape.lopsidedness(turn, left))
            }
        };
        let rotation = arc(turn * line.from, line.to) * turn;
        let matrix = Affine3A::from_scale_rotation_translation(Vec3::splat(scale), rotation, pivot.to)
            * Affine3A::from_translation(-pivot.from);
        Alignment { matrix, rotation, ..alignment }
    }

    /// For each node, the steps to the nearest joints below it that both skeletons have.
    fn links(&self) -> Vec<Vec<Pair>> {
        let mut links = vec![Vec::new(); self.garment.nodes.len()];
        for child in self.garment.node_ids() {
            let above = self.garment.nodes[child].parent.and_then(|parent| self.partners.anchor(self.garment, parent));
            let Some((parent, _)) = above else { continue };
            let Some((head, tail)) = self.place(parent).zip(self.place(child)) else { continue };
            let step = Pair { from: tail.from - head.from, to: tail.to - head.to };
            if step.from.length() > 1e-6 && step.to.length() > 1e-6 {
                links[parent].push(step);
            }
        }
        links
    }

    /// The turn that gives a bone the axes of its partner.
    fn turn_by_axes(&self, node: NodeId) -> Option<Quat> {
        let own = nearest_rotation(self.from.nodes[node].matrix3)?;
        Some(nearest_rotation(self.to.nodes[self.partners.of(node)?].matrix3)? * own.conjugate())
    }

    /// For each node, its parent's turn and then the least that points it at its children's partners.
    /// `adjusted` may change each, before the bones below inherit it.
    fn turns_by_children(
        &self,
        links: &[Vec<Pair>],
        whole: Quat,
        adjusted: impl Fn(NodeId, Quat) -> Quat,
    ) -> Vec<Quat> {
        let mut turns = vec![whole; self.garment.nodes.len()];
        for &node in &self.garment.order {
            let inherited = self.garment.nodes[node].parent.map_or(whole, |parent| turns[parent]);
            let direction = |step: &Pair| Pair { from: step.from.normalize(), to: step.to.normalize() };
            turns[node] =
                adjusted(node, best_rotation(&links[node].iter().map(direction).collect::<Vec<_>>(), inherited));
        }
        turns
    }

    /// The same, where the skin settles what the children leave open: the roll of a limb, and all of a last bone's turn.
    fn turns_by_skin(&self, links: &[Vec<Pair>], whole: Quat, scale: f32) -> Vec<Quat> {
        let skins = self.skins();
        self.turns_by_children(links, whole, |node, guess| {
            let Some(drape) = self.place(node).and_then(|joint| skins.about(&[node], joint, scale)) else {
                return guess;
            };
            match &links[node][..] {
                [] => drape.turned(guess),
                [first, rest @ ..] if rest.iter().all(|step| step.to.angle_between(first.to) < ONE_DIRECTION) => {
                    drape.rolled(guess, first.to.normalize())
                }
                _ => guess,
            }
        })
    }

    fn bone_by_bone(&self, whole: Alignment) -> Vec<Affine3A> {
        let links = self.links();
        let scale = unit_ratio(&links);
        let by_children = self.turns_by_children(&links, whole.rotation, |_, turn| turn);
        let by_axes =
            |node: NodeId| self.turn_by_axes(node).filter(|&turn| angle_between(turn, by_children[node]) < SAME_AXES);
        let weight = |counts: &dyn Fn(NodeId) -> bool| -> f32 {
            self.partners.weighted().filter(|&node| counts(node)).map(|node| self.partners.weights[node]).sum()
        };
        let points_right = |node: NodeId| {
            let is_along =
                |turn: Quat| links[node].iter().all(|step| (turn * step.from).angle_between(step.to) < SAME_AXES / 4.0);
            self.turn_by_axes(node).is_some_and(is_along)
        };
        let linked = || self.garment.node_ids().filter(|&node| !links[node].is_empty());
        let are_all_alike = linked().count() >= FEWEST_TELLING_JOINTS / 2
            && linked().all(|node| points_right(node) && by_axes(node).is_some());
        let has_same_axes = are_all_alike
            || weight(&|node| by_axes(node).is_some()) >= MOSTLY * weight(&|node| self.partners.of(node).is_some());

        let by_skin = (!has_same_axes).then(|| self.turns_by_skin(&links, whole.rotation, scale));
        let mut parts = vec![whole.matrix; self.garment.nodes.len()];
        for &node in &self.garment.order {
            parts[node] = match self.place(node) {
                Some(joint) => {
                    let turn = match &by_skin {
                        Some(turns) => turns[node],
                        // A last bone has no children to say that it is bent far.
                        None if are_all_alike && links[node].is_empty() => {
                            self.turn_by_axes(node).unwrap_or(by_children[node])
                        }
                        None => by_axes(node).unwrap_or(by_children[node]),
                    };
                    Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, joint.to)
                        * Affine3A::from_translation(-joint.from)
                }
                None => self.garment.nodes[node].parent.map_or(whole.matrix, |parent| parts[parent]),
            };
        }
        parts
    }
}

/// How many times longer the wearer's bones are.
fn unit_ratio(links: &[Vec<Pair>]) -> f32 {
    let ratios = links.iter().flatten().map(|step| step.to.length() / step.from.length());
    let ratio = percentile(ratios, 0.5).unwrap_or(1.0);
    let unit = 10_f32.powf(ratio.log10().round());
    if (ratio / unit).max(unit / ratio) < OTHER_BUILD { unit } else { ratio }
}
