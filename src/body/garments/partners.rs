//! Which bone of a garment's file is which bone of its wearer.

use crate::anim::rebind;
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::{Error, Result};
use crate::body::anatomy::{Anatomy, Limb};

/// A garment is for a skeleton if that carries at least this share of its skin weights.
const LEAST_CARRIED: f32 = 0.5;

pub(super) struct Partners {
    /// For each node of the garment, the wearer's.
    nodes: Vec<Option<NodeId>>,
    /// For each node of the garment, the share of all skin weights that is on it.
    pub weights: Vec<f32>,
}

impl Partners {
    /// Goes by the bones' names, or by their roles where the names of two humanoids differ.
    pub fn find(garment: &Asset, wearer: &Asset) -> Result<Self> {
        let mut partners = Self::by_name(garment, wearer);
        if partners.weighted().next().is_none() {
            let hint = "a helmet or anything else that does not bend is a prop: `--attach FILE@BONE`";
            return Err(Error::new("has no skinned mesh, so it cannot be worn").with_hint(hint));
        }
        if partners.share_on(|node| partners.of(node).is_some()) < LEAST_CARRIED
            && let Some(nodes) = by_role(garment, wearer)
        {
            partners.nodes = nodes;
        }
        if !partners.is_carried(garment, wearer) {
            let hint = "export it with the skeleton that the character has, under the same names";
            return Err(Error::new("is skinned to bones that the character does not have").with_hint(hint));
        }
        Ok(partners)
    }

    fn by_name(garment: &Asset, wearer: &Asset) -> Self {
        let mut nodes = rebind::partners(garment, wearer);
        for (node, partner) in garment.nodes.iter().zip(&mut nodes) {
            // A mesh is added, whatever its name.
            partner.take_if(|&mut partner| node.mesh.is_some() && !node.joint || wearer.nodes[partner].skin.is_some());
        }
        Self { nodes, weights: weight_shares(garment) }
    }

    pub fn of(&self, node: NodeId) -> Option<NodeId> {
        self.nodes[node]
    }

    /// The garment's nodes that move any vertex.
    pub fn weighted(&self) -> impl Iterator<Item = NodeId> + '_ {
        NodeId::all(&self.weights).filter(|&node| self.weights[node] > 0.0)
    }

    /// The nearest of a node and those above it that the wearer has, with the wearer's.
    pub fn anchor(&self, garment: &Asset, node: NodeId) -> Option<(NodeId, NodeId)> {
        garment.lineage(node).find_map(|above| Some((above, self.of(above)?)))
    }

    fn share_on(&self, counts: impl Fn(NodeId) -> bool) -> f32 {
        self.weighted().filter(|&node| counts(node)).map(|node| self.weights[node]).sum()
    }

    /// Bones of its own count if they hang from the body, as a cape's do, and not only from a root of the same name.
    fn is_carried(&self, garment: &Asset, wearer: &Asset) -> bool {
        let of_wearer = weight_shares(wearer);
        let is_bare = of_wearer.iter().all(|&share| share == 0.0);
        let is_of_body = |bone: NodeId| is_bare || wearer.lineage(bone).any(|above| of_wearer[above] > 0.0);
        let hangs_from_body = |node: NodeId| self.anchor(garment, node).is_some_and(|(_, bone)| is_of_body(bone));
        self.share_on(|node| self.of(node).is_some() || hangs_from_body(node)) >= LEAST_CARRIED
    }
}

/// Whether a model is skinned to a character's bones by their names, and is no whole body with a head and every limb.
pub(crate) fn looks_like_a_garment(model: &Asset, wearer: &Asset, anatomy: &Anatomy) -> bool {
    let partners = Partners::by_name(model, wearer);
    let limbs = anatomy.arms.iter().chain(anatomy.legs.iter().map(|leg| &leg.limb));
    let has_skin_on = |end: NodeId| {
        let mut bones = partners.weighted().filter_map(|node| partners.anchor(model, node));
        bones.any(|(_, bone)| wearer.is_within(bone, end))
    };
    let is_whole = limbs.map(Limb::last).chain(anatomy.trunk.head).all(has_skin_on);
    let is_partner = partners.share_on(|node| partners.of(node).is_some()) > 0.0;
    !is_whole && is_partner && partners.is_carried(model, wearer) && !is_a_whole_humanoid(model)
}

/// Whether a model has skin on its own head and on the end of each of its limbs, whatever another rig calls those.
fn is_a_whole_humanoid(model: &Asset) -> bool {
    let anatomy = Anatomy::new(model, &[]);
    let limbs = anatomy.arms.iter().chain(anatomy.legs.iter().map(|leg| &leg.limb));
    let has_skin = |end: NodeId| model.subtree(end).iter().any(|&bone| !anatomy.skin_points(bone).is_empty());
    anatomy.roles.is_some() && limbs.map(Limb::last).chain(anatomy.trunk.head).all(has_skin)
}

fn by_role(garment: &Asset, wearer: &Asset) -> Option<Vec<Option<NodeId>>> {
    let own = Anatomy::new(garment, &[]).roles?;
    let theirs = Anatomy::new(wearer, &[]).roles?;
    let mut nodes = vec![None; garment.nodes.len()];
    for (role, bone) in own.iter() {
        nodes[bone] = theirs.get(role);
    }
    Some(nodes)
}

fn weight_shares(asset: &Asset) -> Vec<f32> {
    let mut sums = vec![0.0_f64; asset.nodes.len()];
    for (node, mesh) in asset.mesh_nodes() {
        let Some(skin) = asset.nodes[node].skin.map(|skin| &asset.skins[skin]) else { continue };
        for influences in mesh.primitives.iter().filter_map(|primitive| primitive.influences.as_ref()) {
            for (&joint, &weight) in influences.joints.iter().zip(&influences.weights) {
                sums[skin.joints[usize::from(joint)]] += f64::from(weight);
            }
        }
    }
    let total = sums.iter().sum::<f64>().max(f64::MIN_POSITIVE);
    sums.into_iter().map(|sum| (sum / total) as f32).collect()
}
