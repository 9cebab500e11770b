//! One model of a body and what it wears. The body's nodes keep their places, and the garments' follow.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::Arc;

use glam::Affine3A;

use super::binding::Binding;
use super::partners::Partners;
use crate::anim::mirror::sides;
use crate::anim::model::Model;
use crate::asset::{Asset, Mesh, Node, NodeId, Parts, Skin};
use crate::base::diagnostic::{Error, Result, Warning, WarningCode, listing};
use crate::base::io::paths;
use crate::base::math::{Transform, inverse, nearest_rotation};
use crate::base::words::Words;

/// What a file has added to a body.
#[derive(Clone, Debug)]
pub(crate) struct Garment {
    /// Its file's stem.
    pub name: String,
    pub mesh_nodes: Vec<NodeId>,
}

/// A garment's morph weight that follows the body's of the same name. Both are places in a pose.
#[derive(Clone, Copy, Debug)]
pub(crate) struct MorphLink {
    pub leader: usize,
    pub follower: usize,
}

#[derive(Debug)]
pub(crate) struct Dressed {
    /// It has the body's path.
    pub model: Arc<Model>,
    pub garments: Vec<Garment>,
    pub morph_links: Vec<MorphLink>,
    /// The files that could not be worn, by their places among those given.
    pub refused: Vec<(usize, Error)>,
    body: Arc<Model>,
    files: Vec<Arc<Model>>,
}

impl Dressed {
    pub fn new(body: &Arc<Model>, files: &[Arc<Model>]) -> Self {
        let mut dressed = None;
        let mut garments = Vec::new();
        let mut refused = Vec::new();
        for (place, file) in files.iter().enumerate() {
            match put_on(file, dressed.as_ref().unwrap_or(&body.asset)) {
                Ok((asset, garment)) => {
                    dressed = Some(asset);
                    garments.push(garment);
                }
                Err(error) => refused.push((place, error.in_file(&file.path))),
            }
        }
        let model = dressed.map_or_else(|| body.clone(), |asset| Arc::new(Model::new(&body.path, asset)));
        let morph_links = morph_links(&body.asset, &model.asset, &garments);
        Self { model, garments, morph_links, refused, body: body.clone(), files: files.to_vec() }
    }

    /// Whether [`Dressed::new`] would make the same from these.
    pub fn is_made_from(&self, body: &Arc<Model>, files: &[Arc<Model>]) -> bool {
        Arc::ptr_eq(&self.body, body) && self.files.iter().map(Arc::as_ptr).eq(files.iter().map(Arc::as_ptr))
    }
}

fn put_on(file: &Model, wearer: &Asset) -> Result<(Asset, Garment)> {
    let garment = &file.asset;
    let partners = Partners::find(garment, wearer)?;
    let binding = Binding::new(garment, wearer, &partners);
    let mut merger = Merger {
        name: paths::stem(&file.path),
        parts: Parts::clone(wearer),
        names: wearer.nodes.iter().map(|node| node.name.clone()).collect(),
        places: binding.wearer.nodes.clone(),
        grafts: HashMap::new(),
        garment,
        partners: &partners,
        binding: &binding,
    };
    merger.graft_own_bones(wearer);
    let mesh_nodes = merger.add_meshes();
    merger.add_warnings();
    let Merger { name, mut parts, .. } = merger;
    parts.provenance.notices.extend(garment.provenance.notices.iter().cloned());
    parts.sources.extend(garment.sources.iter().cloned());
    Ok((Asset::new(parts)?, Garment { name, mesh_nodes }))
}

/// Adds one garment to its wearer's parts.
struct Merger<'a> {
    name: String,
    garment: &'a Asset,
    partners: &'a Partners,
    binding: &'a Binding,
    parts: Parts,
    names: HashSet<String>,
    /// The world matrix of each node of `parts`, in the binding's pose.
    places: Vec<Affine3A>,
    /// The nodes that were added for the garment's own bones.
    grafts: HashMap<NodeId, NodeId>,
}

impl Merger<'_> {
    /// The node of the dressed model that stands for a bone of the garment.
    fn bone(&self, node: NodeId) -> Option<NodeId> {
        self.partners.of(node).or_else(|| self.grafts.get(&node).copied())
    }

    fn bone_above(&self, node: NodeId) -> Option<NodeId> {
        self.garment.lineage(node).find_map(|above| self.bone(above))
    }

    /// Adds the weighted bones that the wearer lacks, such as a cape's, each under the nearest that it has.
    fn graft_own_bones(&mut self, wearer: &Asset) {
        let garment = self.garment;
        let topmost =
            garment.order.iter().find_map(|&node| self.partners.of(node).filter(|&to| wearer.nodes[to].joint));
        for &node in &garment.order {
            if self.partners.weights[node] == 0.0 || self.partners.of(node).is_some() {
                continue;
            }
            let parent = self.bone_above(node).or(topmost);
            // The garment's unit goes into the inverse bind matrix, so that the bone has its parent's scale.
            let local = self.local(parent, self.binding.place(node));
            let rotation = nearest_rotation(local.matrix3).unwrap_or_default();
            let rest = Transform { translation: local.translation.into(), rotation, ..Transform::IDENTITY };
            let graft = self.add_node(Node { joint: true, ..Node::new(&garment.nodes[node].name, parent, rest) });
            self.grafts.insert(node, graft);
        }
    }

    fn local(&self, parent: Option<NodeId>, world: Affine3A) -> Affine3A {
        parent.and_then(|parent| inverse(self.places[parent])).unwrap_or_default() * world
    }

    /// A name that the wearer has gets the garment's before it, so that each still stands for one node.
    fn add_node(&mut self, mut node: Node) -> NodeId {
        while !node.name.is_empty() && !self.names.insert(node.name.clone()) {
            node.name = format!("{}_{}", self.name, node.name);
        }
        let above = node.parent.map_or(Affine3A::IDENTITY, |parent| self.places[parent]);
        self.places.push(above * node.rest.to_affine());
        self.parts.nodes.push(node);
        NodeId::new(self.parts.nodes.len() - 1)
    }

    /// Adds the meshes that the garment's file shows, with their materials. Gives their nodes.
    fn add_meshes(&mut self) -> Vec<NodeId> {
        let garment = self.garment;
        let first_material = self.add_materials();
        let mut added = Vec::new();
        for (node, mesh) in garment.mesh_nodes() {
            let source = &garment.nodes[node];
            let mut mesh = mesh.clone();
            for primitive in &mut mesh.primitives {
                primitive.material = primitive.material.map(|material| first_material + material);
            }
            let skin = source.skin.and_then(|skin| self.add_skin(&garment.skins[skin], &mut mesh));
            // A buckle or a button hangs from its bone. A skinned mesh's own node places nothing.
            let is_all_skinned = skin.is_some() && mesh.primitives.iter().all(|part| part.influences.is_some());
            let parent = self.bone_above(node).filter(|_| !is_all_skinned);
            let rest = match parent {
                _ if is_all_skinned => Transform::IDENTITY,
                Some(_) => Transform::from_affine(self.local(parent, self.binding.place(node))),
                None => Transform::from_affine(self.binding.place_loosely(node)),
            };
            let name = garment.mesh_names(node).into_iter().rfind(|name| !name.is_empty());
            let plain = Node::new(name.unwrap_or(&self.name), parent, rest);
            self.parts.meshes.push(mesh);
            let mesh = Some(self.parts.meshes.len() - 1);
            added.push(self.add_node(Node { mesh, skin, morph_weights: source.morph_weights.clone(), ..plain }));
        }
        added
    }

    /// Gives the place of the first.
    fn add_materials(&mut self) -> usize {
        let first_image = self.parts.images.len();
        let first_material = self.parts.materials.len();
        self.parts.images.extend(self.garment.images.iter().cloned());
        self.parts.materials.extend(self.garment.materials.iter().cloned());
        for material in &mut self.parts.materials[first_material..] {
            for texture in material.all_textures_mut() {
                texture.image += first_image;
            }
        }
        first_material
    }

    /// Adds a skin of the joints that a mesh uses, and numbers the mesh's influences anew. `None` if it uses none.
    fn add_skin(&mut self, source: &Skin, mesh: &mut Mesh) -> Option<usize> {
        let mut used = BTreeSet::new();
        for influences in mesh.primitives.iter().filter_map(|primitive| primitive.influences.as_ref()) {
            let slots = influences.joints.iter().zip(&influences.weights);
            used.extend(slots.filter(|&(_, &weight)| weight > 0.0).map(|(&joint, _)| joint));
        }
        let mut skin = Skin::default();
        let mut numbers = BTreeMap::new();
        for number in used {
            let joint = source.joints[usize::from(number)];
            let bone = self.bone(joint)?;
            numbers.insert(number, skin.joints.len() as u16);
            skin.joints.push(bone);
            let world_from_mesh = self.binding.place(joint) * source.joint_from_mesh[usize::from(number)];
            skin.joint_from_mesh.push(self.local(Some(bone), world_from_mesh));
        }
        for influences in mesh.primitives.iter_mut().filter_map(|primitive| primitive.influences.as_mut()) {
            for joint in &mut influences.joints {
                *joint = numbers.get(joint).copied().unwrap_or(0);
            }
            influences.joints_needed = skin.joints.len();
        }
        if skin.joints.is_empty() {
            return None;
        }
        self.parts.skins.push(skin);
        Some(self.parts.skins.len() - 1)
    }

    fn add_warnings(&mut self) {
        let garment = self.garment;
        for warning in &garment.warnings {
            let message = format!("{}: {}", self.name, warning.message);
            self.parts.warnings.push(Warning { message, ..warning.clone() });
        }
        let own = garment.node_ids().filter(|node| self.grafts.contains_key(node) && !garment.nodes[*node].helper);
        let own: Vec<&str> = own.map(|node| garment.label(node)).collect();
        if !own.is_empty() {
            let message = format!(
                "{}: the character lacks {}; each follows the nearest bone above it that the character has",
                self.name,
                listing(own, 4)
            );
            self.parts.warnings.push(Warning::new(WarningCode::UnmatchedBones, message));
        }
    }
}

fn morph_links(body: &Asset, dressed: &Asset, garments: &[Garment]) -> Vec<MorphLink> {
    let channels = |node: NodeId| {
        let of_mesh = dressed.nodes[node].mesh.into_iter().flat_map(|mesh| &dressed.meshes[mesh].channels);
        let named = of_mesh.zip(dressed.weight_range(node)).filter(|(channel, _)| !channel.is_nameless());
        named.map(|(channel, place)| (without_deformer(&channel.name), place))
    };
    let mut leaders = HashMap::new();
    for (name, place) in body.node_ids().flat_map(channels) {
        leaders.entry(name).or_insert(place);
    }
    let worn = garments.iter().flat_map(|garment| &garment.mesh_nodes).flat_map(|&node| channels(node));
    worn.filter_map(|(name, follower)| Some(MorphLink { leader: *leaders.get(name)?, follower })).collect()
}

/// Maya puts the deformer's name before a channel's, as in `blendShape2.belly`. A side or a number is no channel.
fn without_deformer(name: &str) -> &str {
    let is_telling = |word: &str| word.starts_with(char::is_alphabetic) && sides::side(word).is_none();
    let is_a_name = |rest: &&str| Words::of(rest).iter().any(is_telling);
    name.split_once('.').map(|(_, rest)| rest).filter(is_a_name).unwrap_or(name)
}
