//! Fingerprints of a scene's meshes, materials and textures. They say why a picture changed when its pose did not.

use std::fmt;

use indexmap::IndexMap;
use serde::Deserialize;

use crate::asset::{AlphaMode, Asset, Material, NodeId, Texture};
use crate::base::redact;
use crate::scene::Scene;
use crate::scene::document::unique_name;

/// Stands in for the fingerprint of a texture that was not found.
const MISSING: &str = "missing";

/// A hash that is the same on every machine and with every compiler.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Fingerprint(u64);

impl Fingerprint {
    pub fn add(self, bytes: &[u8]) -> Self {
        let mix = |state: u64, word: u64| (state.rotate_left(29) ^ word).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        let (words, rest) = bytes.as_chunks::<8>();
        let words = words.iter().map(|&word| u64::from_le_bytes(word));
        Self(words.chain(rest.iter().map(|&byte| byte.into())).chain([bytes.len() as u64]).fold(self.0, mix))
    }

    fn add_plain<T: bytemuck::Pod>(self, values: &[T]) -> Self {
        self.add(bytemuck::cast_slice(values))
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:08x}", self.0 >> 32)
    }
}

/// Fingerprints by name. What belongs to a prop is named `prop/name`.
#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub(super) struct Contents {
    /// The character's meshes that are shown.
    pub meshes: IndexMap<String, String>,
    /// Each prop's meshes, taken together.
    pub props: IndexMap<String, String>,
    pub materials: IndexMap<String, String>,
    pub textures: IndexMap<String, String>,
}

impl Contents {
    pub fn of(scene: &Scene) -> Self {
        let asset = scene.asset();
        let mut contents = Self::default();
        for (node, _) in asset.mesh_nodes().filter(|&(node, _)| !scene.hidden[node]) {
            contents.meshes.insert(asset.label(node).to_owned(), mesh(Fingerprint::default(), asset, node).to_string());
        }
        contents.add_surfaces("", asset);
        for prop in &scene.props {
            let model = &prop.geometry.model;
            let asset = &model.asset;
            let placed = |print: Fingerprint, (node, _)| {
                mesh(print, asset, node).add_plain(&model.rest.nodes[node].to_cols_array())
            };
            contents.props.insert(prop.name.clone(), asset.mesh_nodes().fold(Default::default(), placed).to_string());
            contents.add_surfaces(&format!("{}/", prop.name), asset);
        }
        contents
    }

    fn add_surfaces(&mut self, owner: &str, asset: &Asset) {
        let add = |prints: &mut IndexMap<String, String>, index: usize, name: &str, print: String| {
            let name = surface_name(owner, index, name);
            prints.insert(unique_name(&name, |name| prints.contains_key(name)), print);
        };
        for (index, surface) in asset.materials.iter().enumerate() {
            add(&mut self.materials, index, &surface.name, material(surface).to_string());
        }
        for (index, image) in asset.images.iter().enumerate() {
            let print = Fingerprint::default().add(&image.bytes).to_string();
            add(&mut self.textures, index, &image.name, if image.is_missing() { MISSING.to_owned() } else { print });
        }
    }

    /// Whether all is the same but for the names of textures.
    pub fn draws_like(&self, other: &Self) -> bool {
        let Self { meshes, props, materials, textures } = self;
        (meshes, props, materials) == (&other.meshes, &other.props, &other.materials)
            && textures.values().eq(other.textures.values())
    }

    pub fn lacks_texture(&self, name: &str) -> bool {
        // A record may have the whole path that a model gives its texture.
        let file = |name: &str| name.rsplit(['/', '\\']).next().map(str::to_owned);
        let is_meant = |known: &str| known == name || !self.textures.contains_key(name) && file(known) == file(name);
        self.textures.iter().any(|(known, print)| print == MISSING && is_meant(known))
    }

    /// The meshes that have come or gone since `old`.
    pub fn roll_call(&self, old: &Self) -> Vec<String> {
        let absent = |from: &Self, all: &Self, what: &str| -> Vec<String> {
            let names = all.meshes.keys().filter(|name| !from.meshes.contains_key(*name));
            names.map(|name| format!("mesh `{name}` is {what}")).collect()
        };
        [absent(self, old, "missing"), absent(old, self, "new")].concat()
    }

    /// The textures and materials that are not as in `old`.
    pub fn surface_changes(&self, old: &Self) -> Vec<String> {
        [changes("texture", &old.textures, &self.textures), changes("material", &old.materials, &self.materials)]
            .concat()
    }

    /// The meshes whose vertices, weights or bind matrices are not as in `old`.
    pub fn shape_changes(&self, old: &Self) -> Vec<String> {
        [changes("mesh", &old.meshes, &self.meshes), changes("the model of prop", &old.props, &self.props)].concat()
    }
}

fn surface_name(owner: &str, index: usize, name: &str) -> String {
    if name.is_empty() { format!("{owner}#{index}") } else { format!("{owner}{}", redact::name(name)) }
}

/// The textures of a scene's shown meshes for which a placeholder is drawn. Only with `decoding`, which is slow, are
/// those found whose header is sound.
pub(super) fn missing_textures(scene: &Scene, decoding: bool) -> Vec<String> {
    let mut missing = Vec::new();
    let mut add = |owner: &str, asset: &Asset, is_shown: &dyn Fn(NodeId) -> bool| {
        for index in asset.images_of(is_shown) {
            let image = &asset.images[index];
            if image.is_missing() || decoding && image.decode().is_err() {
                missing.push(surface_name(owner, index, &image.name));
            }
        }
    };
    add("", scene.asset(), &|node| !scene.hidden[node]);
    for prop in &scene.props {
        add(&format!("{}/", prop.name), &prop.model.asset, &|_| true);
    }
    missing
}

fn changes(kind: &str, old: &IndexMap<String, String>, new: &IndexMap<String, String>) -> Vec<String> {
    let change = |name: &String| match (old.get(name), new.get(name).map(String::as_str)) {
        (Some(old), Some(new)) if old == new => None,
        (_, None | Some(MISSING)) => Some(format!("{kind} `{name}` is missing")),
        (None, _) => Some(format!("{kind} `{name}` is new")),
        _ => Some(format!("{kind} `{name}` changed")),
    };
    old.keys().chain(new.keys().filter(|name| !old.contains_key(*name))).filter_map(change).collect()
}

fn mesh(mut print: Fingerprint, asset: &Asset, node: NodeId) -> Fingerprint {
    let node = &asset.nodes[node];
    for part in node.mesh.iter().flat_map(|&mesh| &asset.meshes[mesh].primitives) {
        print = print.add_plain(&part.positions).add_plain(&part.normals).add_plain(&part.indices);
        print = print.add_plain(&part.uvs[0]).add_plain(&part.uvs[1]).add_plain(&part.colours);
        print = print.add_plain(&[part.material.map_or(u32::MAX, |index| index as u32), part.topology as u32]);
        print = part.targets.iter().fold(print, |print, target| print.add_plain(&target.positions));
        if let Some(influences) = &part.influences {
            let weights = (0..part.positions.len()).flat_map(|vertex| influences.of(vertex));
            print = weights.fold(print, |print, (joint, weight)| print.add_plain(&[joint as f32, weight]));
        }
    }
    let binds = node.skin.iter().flat_map(|&skin| &asset.skins[skin].joint_from_mesh);
    binds.fold(print, |print, bind| print.add_plain(&bind.to_cols_array()))
}

fn material(material: &Material) -> Fingerprint {
    let alpha = match material.alpha {
        AlphaMode::Opaque => -1.0,
        AlphaMode::Blend => -2.0,
        AlphaMode::Mask(cutoff) => cutoff,
    };
    let print = Fingerprint::default()
        .add_plain(&[material.base_colour, material.emissive.extend(alpha)])
        .add_plain(&[material.metallic, material.roughness, material.normal_scale, material.occlusion_strength])
        .add(&[material.double_sided.into(), material.unlit.into()]);
    let print = material.toon.as_ref().map_or(print, |toon| print.add_plain(&toon.rows()));
    material.drawn_textures().fold(print, |print, (texture, _)| match texture {
        Some(Texture { image, uv_set, transform, wrap: [across, down], nearest, minification: _ }) => print
            .add_plain(&transform.to_cols_array())
            .add_plain(&[*image as u32, *uv_set as u32, *across as u32, *down as u32, u32::from(*nearest)]),
        None => print.add(&[]),
    })
}
