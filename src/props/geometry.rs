//! A model taken as a prop, with what is worked out about it once.

use std::sync::{Arc, Mutex, OnceLock, PoisonError};

use indexmap::IndexMap;

use super::shape::{self, Faces, Hints, Portion, PropShape, Readings};
use super::{Change, Landmarks, MovingPart, Part, Parts, PropPose};
use crate::anim::model::Model;
use crate::base::diagnostic::{Error, Result};
use crate::base::io::paths;
use crate::base::math::Bounds;
use crate::base::spatial::Surface;

/// A prop at rest in a model that has a node for one of its parts, and that part.
type Loosened = (Arc<PropPose>, MovingPart);

#[derive(Debug)]
pub(crate) struct PropGeometry {
    pub model: Arc<Model>,
    /// The pose in which it is understood and fitted.
    pub rest: Arc<PropPose>,
    parts: OnceLock<Parts>,
    readings: OnceLock<Option<Readings>>,
    magazine: OnceLock<Option<Part>>,
    string: OnceLock<Option<Part>>,
    /// The magazine and the string, each ready to be moved.
    moving_parts: [OnceLock<Result<Loosened>>; 2],
    /// The landmarks that were last looked for, and what came of it.
    last_search: Mutex<Option<(Landmarks, Change)>>,
}

impl PropGeometry {
    pub fn new(model: Arc<Model>) -> Self {
        let rest = Arc::new(PropPose::new(model.clone(), model.rest_pose.clone()));
        Self {
            model,
            rest,
            parts: OnceLock::new(),
            readings: OnceLock::new(),
            magazine: OnceLock::new(),
            string: OnceLock::new(),
            moving_parts: Default::default(),
            last_search: Mutex::default(),
        }
    }

    /// Its triangles at rest, in its own space.
    pub fn surface(&self) -> &Surface {
        self.rest.surface()
    }

    /// The prop itself, and what else is in its file.
    pub fn parts(&self) -> &Parts {
        self.parts.get_or_init(|| Parts::of(&self.model.asset, &self.rest))
    }

    /// The magazine that is in it, if it is a gun.
    pub fn magazine(&self) -> Option<&Part> {
        self.magazine.get_or_init(|| self.find(shape::magazine)).as_ref()
    }

    /// Its string, if it is a bow or a crossbow.
    pub fn string(&self) -> Option<&Part> {
        self.string.get_or_init(|| self.find(shape::string)).as_ref()
    }

    /// A bow's string or else the magazine.
    pub fn moving_part(&self, is_bow: bool) -> Result<Loosened> {
        let find = || {
            let (part, noun) = if is_bow { (self.string(), "string") } else { (self.magazine(), "magazine") };
            let part = part.ok_or_else(|| {
                Error::new(format!("no {noun} was found in its model")).with_hint("name a bone or a mesh with `part`")
            })?;
            MovingPart::found(&self.rest, part, is_bow.then(|| self.parts().own.bounds()))
        };
        self.moving_parts[usize::from(is_bow)].get_or_init(find).clone()
    }

    /// The names of the meshes that nobody would want in a hand: a scabbard, and what lies apart and is never animated.
    pub fn unwanted_meshes(&self) -> Vec<String> {
        let Parts { own, scabbard, loose, .. } = self.parts();
        let lies_apart = |part: &&Part| part.is_parked || own.near(part.bounds).is_empty();
        let unwanted =
            scabbard.iter().chain(loose.iter().filter(|_| self.model.asset.clips.is_empty()).filter(lies_apart));
        unwanted.flat_map(|part| &part.meshes).map(|&node| self.model.asset.label(node).to_owned()).collect()
    }

    /// Which parts it has, each with the names of its meshes or its bone. A piece of a mesh has no name.
    pub fn part_names(&self) -> IndexMap<&'static str, Vec<String>> {
        let parts = self.parts();
        let known = [("scabbard", parts.scabbard.as_ref()), ("magazine", self.magazine()), ("string", self.string())];
        let known = known.into_iter().filter_map(|(role, part)| Some((role, part?)));
        let mut names: IndexMap<&str, Vec<String>> = IndexMap::new();
        for (role, part) in known.chain(parts.loose.iter().map(|part| ("loose", part))) {
            let nodes = if part.meshes.is_empty() { part.bone.as_slice() } else { &part.meshes };
            names.entry(role).or_default().extend(nodes.iter().map(|&node| self.model.asset.label(node).to_owned()));
        }
        names
    }

    fn find(&self, finder: fn(&Faces, &PropShape) -> Option<Portion>) -> Option<Part> {
        let readings = self.readings().ok()?;
        Some(self.parts().own_part(finder(readings.faces(), &readings.best(None))?))
    }

    /// How it differs from the shape that these landmarks were taken from.
    pub fn change_since(&self, landmarks: &Landmarks) -> Change {
        let mut last = self.last_search.lock().unwrap_or_else(PoisonError::into_inner);
        last.take_if(|(known, _)| known != landmarks);
        last.get_or_insert_with(|| (landmarks.clone(), landmarks.change_in(self.surface()))).1
    }

    /// The ways in which it might be held.
    pub fn readings(&self) -> Result<&Readings> {
        let readings =
            self.readings.get_or_init(|| Readings::of(self.parts().own_faces(), hints(&self.model, self.parts())));
        readings.as_ref().ok_or_else(|| {
            let error = Error::new("has no triangles, so there is nothing to hold").in_file(&self.model.path);
            error.with_hint("export the prop with its mesh; a file of clips is added with --animations")
        })
    }
}

fn hints(model: &Model, parts: &Parts) -> Hints {
    let asset = &model.asset;
    let mut names = vec![paths::stem(&model.path)];
    // Among several parts, a name such as "blade" is that of the part.
    if let [(only, _)] = asset.mesh_nodes().take(2).collect::<Vec<_>>()[..] {
        names.push(asset.nodes[only].name.clone());
    }
    let handle = model.rest_positions().filter(|(node, ..)| Hints::names_a_handle(&asset.nodes[*node].name));
    let bounds = Bounds::of(handle.flat_map(|(.., positions)| positions));
    Hints { names, handle: (!bounds.is_empty()).then(|| bounds.centre()), has_rival: parts.has_rival }
}
