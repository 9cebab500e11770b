//! The order in which bones are moved, where each goes with a leader that need not be its parent.

use crate::asset::NodeId;

/// `leaders` has an item for each node. Bones that lead each other in a circle are left out.
pub(crate) fn leaders_first(leaders: &[Option<NodeId>]) -> Vec<NodeId> {
    let mut followers = vec![Vec::new(); leaders.len()];
    let mut order = Vec::new();
    for (node, leader) in NodeId::enumerate(leaders) {
        leader.map_or(&mut order, |leader| &mut followers[leader]).push(node);
    }
    let mut next = 0;
    while let Some(&node) = order.get(next) {
        order.append(&mut followers[node]);
        next += 1;
    }
    order
}

/// All of so many nodes, each with its leader: those that have none, and then the `led` ones in their order.
pub(crate) fn with_roots(led: &[(NodeId, NodeId)], nodes: usize) -> Vec<(NodeId, Option<NodeId>)> {
    let mut is_led = vec![false; nodes];
    for &(node, _) in led {
        is_led[node] = true;
    }
    let roots = NodeId::enumerate(&is_led).filter(|(_, is_led)| !**is_led).map(|(node, _)| (node, None));
    roots.chain(led.iter().map(|&(node, leader)| (node, Some(leader)))).collect()
}
