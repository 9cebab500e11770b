//! Spring bones: a VRM's own, and those that a scene gives to a cape.

mod cape;
mod vrm;

use rigscope::glam::Vec3;
use rigscope::{Moment, Scene};

use crate::support::Folder;

fn open(model: &[u8], keys: &str) -> (Folder, Scene) {
    let folder = Folder::new();
    folder.write("model.glb", model).write("scene.toml", format!("format = 1\nmodel = 'model.glb'\n{keys}"));
    let scene = Scene::open(folder.path("scene.toml")).unwrap();
    (folder, scene)
}

fn at(scene: &Scene, clip: &str, time: f64) -> Moment {
    Moment::of(scene.find_clip(clip).unwrap(), time)
}

fn place(scene: &Scene, moment: Moment, node: &str) -> Vec3 {
    scene.evaluate(moment).nodes()[scene.find_node(node).unwrap()].translation.into()
}
