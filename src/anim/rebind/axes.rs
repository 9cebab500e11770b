//! How the axes of each bone differ between two exports of a rig, as they do after a trip through a tool that
//! reorients bones.

use glam::{Quat, Vec3};

use crate::anim::compose::World;
use crate::anim::mirror::bind_pose;
use crate::asset::{Asset, NodeId};
use crate::base::alignment::right_angle_turns;
use crate::base::math::{angle_between, nearest_rotation};

/// Directions that are nearer than this, in radians, are taken for the same; those past `ASKEW` for different.
const ALIGNED: f32 = 0.05;
const ASKEW: f32 = 0.2;

/// One of two exports.
#[derive(Clone, Copy)]
pub(super) struct Export<'a> {
    pub asset: &'a Asset,
    pub rest: &'a World,
}

/// A joint and one of its children, in the source and in the model.
#[derive(Clone, Copy)]
pub(super) struct Link {
    parents: [NodeId; 2],
    children: [NodeId; 2],
}

impl Link {
    /// The links that both exports have, in the order of their parents.
    pub fn all([source, model]: [Export; 2], partners: &[Option<NodeId>]) -> Vec<Self> {
        let link = |child: NodeId| {
            let parent = source.asset.nodes[child].parent?;
            let link = Self { parents: [parent, partners[parent]?], children: [child, partners[child]?] };
            // A file of clips often has no skin to say which of its nodes are joints.
            let is_joint = source.asset.nodes[parent].joint || model.asset.nodes[link.parents[1]].joint;
            let has_length = link.steps([source.rest, model.rest]).iter().all(|step| step.length() > 1e-6);
            (is_joint && has_length).then_some(link)
        };
        source.asset.children.iter().flatten().copied().filter_map(link).collect()
    }

    /// From the parent to the child, in two poses.
    pub fn steps(self, worlds: [&World; 2]) -> [Vec3; 2] {
        [0, 1].map(|file| worlds[file].position(self.children[file]) - worlds[file].position(self.parents[file]))
    }

    /// The same along the parent's own axes, which no pose changes.
    fn local_directions(self, worlds: [&World; 2]) -> [Vec3; 2] {
        let steps = self.steps(worlds);
        [0, 1].map(|file| rotation(worlds[file], self.parents[file]).conjugate() * steps[file].normalize())
    }
}

fn rotation(world: &World, node: NodeId) -> Quat {
    nearest_rotation(world.nodes[node].matrix3).unwrap_or_default()
}

/// From a source node's axes to its partner's, given that the two stand alike in these poses.
fn turn_between([from, to]: [&World; 2], [node, partner]: [NodeId; 2]) -> Quat {
    rotation(to, partner).conjugate() * rotation(from, node)
}

/// For each node of the source, the rotation from its axes to its partner's.
pub(super) fn turns(exports: [Export; 2], partners: &[Option<NodeId>], links: &[Link]) -> Vec<Quat> {
    let [source, model] = exports;
    let rests = exports.map(|export| export.rest);
    let binds = exports.map(|Export { asset, rest }| {
        let mut world = World::default();
        world.compose(asset, &bind_pose(asset)?, rest.root);
        Some(world)
    });
    let [from, to] = [0, 1].map(|file| [rests[file]].into_iter().chain(&binds[file]));
    let is_one_pose = |&worlds: &[&World; 2]| {
        let aligned = links.iter().map(|link| link.steps(worlds)).filter(|[a, b]| a.angle_between(*b) < ALIGNED);
        aligned.count() * 10 >= links.len() * 9
    };
    let common_pose = from.flat_map(|from| to.clone().map(move |to| [from, to])).find(is_one_pose);

    let directions: Vec<[Vec3; 2]> = links.iter().map(|link| link.local_directions(rests)).collect();
    let convention = convention(&directions);
    let is_reoriented = common_pose.is_some_and(|worlds| {
        let is_turned = |link: &&Link| angle_between(turn_between(worlds, link.parents), Quat::IDENTITY) > ASKEW;
        links.iter().filter(is_turned).count() * 4 > links.len()
    });

    let turn = |node: NodeId, partner: NodeId| {
        let nodes = [&source.asset.nodes[node], &model.asset.nodes[partner]];
        let is_joint = nodes.iter().any(|node| node.joint);
        // An armature or an empty holds the unit and the up axis, and is never posed at rest.
        if !is_joint && nodes.iter().all(|node| node.mesh.is_none()) {
            return turn_between(rests, [node, partner]);
        }
        let by_pose = common_pose.map(|worlds| turn_between(worlds, [node, partner]));
        let usual = by_pose.filter(|_| is_reoriented).or(is_joint.then_some(convention)).unwrap_or_default();
        // A single bone may have been reoriented, which shows in where its children lie.
        let first = links.partition_point(|link| link.parents[0] < node);
        let own = &directions[first..links.partition_point(|link| link.parents[0] <= node)];
        let fits = |turn: &Quat| own.iter().all(|&[from, to]| (*turn * from).angle_between(to) < ASKEW);
        let by_children = || right_angle_turns().filter(|_| own.len() > 1).find(fits);
        [usual].into_iter().chain(by_pose).find(fits).or_else(by_children).unwrap_or(usual)
    };
    NodeId::enumerate(partners).map(|(node, partner)| partner.map_or(Quat::IDENTITY, |to| turn(node, to))).collect()
}

/// Whether, after these turns, most bones have their children where the model has them.
pub(super) fn agree(rests: [&World; 2], links: &[Link], turns: &[Quat]) -> bool {
    let is_askew = |link: &&Link| {
        let [from, to] = link.local_directions(rests);
        (turns[link.parents[0]] * from).angle_between(to) > 2.0 * ASKEW
    };
    links.iter().filter(is_askew).count() * 4 <= links.len()
}

/// The exchange of axes that an exporter applied to every bone, if it clearly did.
fn convention(directions: &[[Vec3; 2]]) -> Quat {
    let fitting = |turn: Quat| directions.iter().filter(|&&[from, to]| (turn * from).angle_between(to) < ASKEW).count();
    let best = right_angle_turns().reduce(|best, turn| if fitting(turn) > fitting(best) { turn } else { best });
    let is_clear =
        |&turn: &Quat| fitting(turn) * 4 >= directions.len() * 3 && fitting(turn) > fitting(Quat::IDENTITY) + 1;
    best.filter(is_clear).unwrap_or_default()
}
