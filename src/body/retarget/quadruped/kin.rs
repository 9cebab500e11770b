//! Two animals on one rig, as an artist's deer and dog often are. Every bone then has a partner.

use super::build::Build;
use crate::anim::rebind::Rebind;
use crate::asset::NodeId;

/// In lengths of a leg: bones that stand this near to each other are twins, and bones that differ by less are as long.
const SAME_PLACE: f32 = 0.01;
const SAME_LENGTH: f32 = 0.004;
/// Pairing by place compares every bone with every other.
const MOST_COMPARISONS: usize = 4_000_000;

#[derive(Debug)]
pub(super) struct Kin {
    /// For each node of the character, the source's bone that it copies.
    pub partners: Vec<Option<NodeId>>,
    /// Whether the two also have the same proportions, so that nothing needs correcting.
    pub are_twins: bool,
}

impl Kin {
    /// By the bones' places, or else by their names. `scale` takes the source's lengths to the character's.
    pub fn find(source: &Build, target: &Build, scale: f32) -> Option<Self> {
        let mut by_name = vec![None; target.leaders.len()];
        let rebind = Rebind::new(source.body.asset(), target.body.asset());
        for bone in source.body.asset().node_ids() {
            if let Some(node) = rebind.partner(bone) {
                by_name[node] = Some(bone);
            }
        }
        let apart = |bone: NodeId, node: NodeId| {
            let of_source = (source.body.places[bone] - source.standing_middle()) * scale;
            of_source.distance(target.body.places[node] - target.standing_middle()) / target.body.leg_length
        };
        let pairs = paired_joints(source, target)?;
        let is_in_place = |&(bone, node): &(NodeId, NodeId)| apart(bone, node) < SAME_PLACE;
        if pairs.iter().all(|&(bone, node)| by_name[node] == Some(bone)) && is_named_alike(source, target, &by_name) {
            let are_twins = main_bones(target).all(|node| by_name[node].is_some_and(|bone| is_in_place(&(bone, node))));
            return Some(Self { partners: by_name, are_twins });
        }
        if !pairs.iter().all(is_in_place) || source.order.len() * target.order.len() > MOST_COMPARISONS {
            return None;
        }

        let mut partners: Vec<Option<NodeId>> = vec![None; target.leaders.len()];
        let mut is_taken = vec![false; source.leaders.len()];
        for (bone, node) in pairs {
            partners[node] = Some(bone);
            is_taken[bone] = true;
        }
        let is_bone = |build: &Build, node: NodeId| build.body.asset().nodes[node].skin.is_none();
        for &node in target.order.iter().filter(|&&node| is_bone(target, node)) {
            // Of bones in one place, the first is the one that carries the others.
            let is_twin = |&bone: &NodeId| !is_taken[bone] && is_bone(source, bone) && is_in_place(&(bone, node));
            let leader = target.leaders[node].and_then(|leader| partners[leader]);
            let twin = source.order.iter().copied().filter(is_twin).min_by_key(|&bone| source.leaders[bone] != leader);
            if let Some(twin) = twin.filter(|_| partners[node].is_none()) {
                partners[node] = Some(twin);
                is_taken[twin] = true;
            }
        }
        main_bones(target).all(|node| partners[node].is_some()).then_some(Self { partners, are_twins: true })
    }
}

/// The legs' joints, as (source, character). `None` unless each leg has as many in both.
fn paired_joints(source: &Build, target: &Build) -> Option<Vec<(NodeId, NodeId)>> {
    let legs = || source.legs.iter().zip(&target.legs).map(|(from, to)| (&from.bones, &to.bones));
    let are_alike =
        legs().all(|(from, to)| from.segments.len() == to.segments.len() && from.foot.is_some() == to.foot.is_some());
    are_alike.then(|| legs().flat_map(|(from, to)| from.joints().zip(to.joints())).collect())
}

/// Whether the spine and the neck have namesakes that hang from each other in the same way.
fn is_named_alike(source: &Build, target: &Build, partners: &[Option<NodeId>]) -> bool {
    let spine = target.backbone.spine.iter().map(|vertebra| vertebra.bone);
    let tail_to_match = target.backbone.tail.len() == source.backbone.tail.len();
    let mut bones = spine.skip(1).chain(target.backbone.neck.iter().copied());
    tail_to_match
        && bones.all(|node| {
            let leader = target.leaders[node].and_then(|leader| partners[leader]);
            partners[node].is_some_and(|bone| source.leaders[bone] == leader)
        })
}

fn main_bones(build: &Build) -> impl Iterator<Item = NodeId> + '_ {
    let backbone = &build.backbone;
    let trunk =
        backbone.spine.iter().map(|vertebra| vertebra.bone).chain(backbone.neck.iter().chain(&backbone.tail).copied());
    trunk.chain(build.legs.iter().flat_map(|leg| leg.bones.girdle.iter().copied().chain(leg.bones.joints())))
}

/// Whether the keys of one animal are right for the other: its bones have the same names, and are as long.
pub(super) fn is_one_rig(source: &Build, target: &Build, rebind: &Rebind) -> bool {
    let is_alike = |bone: NodeId| {
        let Some(node) = rebind.partner(bone) else { return false };
        // How far the body or a loose foot is from the root is pose, and no length.
        let is_loose =
            bone == source.backbone.spine[0].bone || source.leaders[bone] != source.body.asset().nodes[bone].parent;
        let mut above = source.body.asset().lineage(bone).skip(1);
        let Some((parent, partner)) =
            above.find_map(|parent| Some((parent, rebind.partner(parent)?))).filter(|_| !is_loose)
        else {
            return true;
        };
        let in_source = source.body.places[bone].distance(source.body.places[parent]) * rebind.unit;
        let in_target = target.body.places[node].distance(target.body.places[partner]);
        target.body.asset().is_within(node, partner)
            && (in_source - in_target).abs() < SAME_LENGTH * target.body.leg_length
    };
    let has_same_tops =
        source.legs.iter().zip(&target.legs).all(|(from, to)| rebind.partner(from.bones.top()) == Some(to.bones.top()));
    rebind.is_same_rig && has_same_tops && main_bones(source).all(is_alike)
}
