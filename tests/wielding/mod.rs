//! Using weapons: aiming, carrying, blocking, the off hand, and staying clear. The built-in weapons' barrels, edges and
//! faces are known from assets/source/armoury.py.

pub mod acting;
mod builds;
mod captures;
mod clear;
mod guns;
mod handed;
mod made;
mod melee;
mod pierced;
mod real;
mod steady;
mod telling;
mod toys;

use rigscope::glam::{Affine3A, Vec3};
use rigscope::{Frame, Moment, Scene};

use crate::fitting::shipped_frame;
use crate::support::{Folder, origin, world};

/// The hero with a built-in weapon.
struct Armed {
    scene: Scene,
    weapon: &'static str,
}

impl Armed {
    /// `clips` are written as BVH files. `top` and `tables` are further keys of the scene, which is saved as `a.toml`.
    fn new(folder: &Folder, weapon: &'static str, clips: &[(&str, String)], top: &str, tables: &str) -> Self {
        let files: Vec<String> = clips.iter().map(|(name, _)| format!("{name}.bvh")).collect();
        for (file, (_, text)) in files.iter().zip(clips) {
            folder.write(file, text);
        }
        let start = format!("format = 1\nmodel = 'demo:hero.glb'\nanimations = {files:?}\n{top}");
        folder.write("a.toml", format!("{start}\n[props.{weapon}]\nuse = 'demo:{weapon}.glb'\n{tables}"));
        Self { scene: Scene::open(folder.path("a.toml")).unwrap(), weapon }
    }

    fn at(&self, clip: &str, time: f64, mirror: bool) -> Frame {
        self.scene.evaluate(Moment::of(self.scene.find_clip(clip).unwrap(), time).mirrored(mirror))
    }

    /// Moments of a clip, most of which lie between its frames.
    fn through(&self, clip: &str, mirror: bool) -> Vec<Frame> {
        let (_, duration) = self.scene.clips().nth(self.scene.find_clip(clip).unwrap()).unwrap();
        (0..=47).map(|step| self.at(clip, duration * f64::from(step) / 47.0, mirror)).collect()
    }

    /// The frame in which the weapon was built.
    fn weapon(&self, frame: &Frame) -> Affine3A {
        frame.prop(0) * shipped_frame(self.weapon)
    }

    fn axis(&self, frame: &Frame, axis: Vec3) -> Vec3 {
        self.weapon(frame).transform_vector3(axis).normalize()
    }

    fn bone(&self, frame: &Frame, name: &str) -> Vec3 {
        frame.nodes()[self.scene.find_node(name).unwrap()].translation.into()
    }
}

/// Where the arrow is nocked on the prop `bow`, in what `pose` prints.
fn nock(pose: &serde_json::Value) -> Vec3 {
    let nodes = pose["props"]["bow"]["nodes"].as_array().unwrap();
    origin(world(nodes.iter().find(|node| node["name"] == "string").unwrap()))
}

fn degrees(a: Vec3, b: Vec3) -> f32 {
    a.angle_between(b).to_degrees()
}

/// The codes of what `check` finds about a prop.
fn faults(folder: &Folder, arguments: &str, prop: &str) -> Vec<String> {
    let report: serde_json::Value =
        serde_json::from_str(&folder.run(&format!("check {arguments} --json")).stdout).unwrap();
    let own = report["findings"].as_array().unwrap().iter().filter(|finding| finding["subject"] == prop);
    own.map(|finding| finding["code"].as_str().unwrap().to_owned()).collect()
}
