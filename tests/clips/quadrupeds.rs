//! Clips of one four-legged animal on another. The animals are boxes on bones, and the walk is worked out here.

use std::f32::consts::{PI, TAU};

use rigscope::glam::{Mat4, Quat, Vec3};
use rigscope::{Moment, Scene};
use serde_json::{Value, json};

use crate::support::fixture::Gltf;
use crate::support::*;

/// The joints of a left leg from its top to the ankle, from a point on the centre line on the floor.
type Leg = &'static [[f32; 3]];

#[derive(Clone, Copy)]
struct Animal {
    front: Leg,
    hind: Leg,
    /// From the hips to the shoulders.
    length: f32,
    /// How many bones the spine, the neck and the tail have.
    counts: [usize; 3],
    /// Whether the feet hang from the root, as IK targets do.
    has_loose_feet: bool,
    /// Whether it has a pair of jointed horns, which a person could take for arms.
    has_horns: bool,
    /// Without names, it also faces -X.
    is_named: bool,
}

const DOG: Animal = Animal {
    front: &[[0.1, 0.5, 0.0], [0.1, 0.28, -0.09], [0.1, 0.06, 0.0]],
    hind: &[[0.1, 0.5, 0.0], [0.1, 0.28, 0.09], [0.1, 0.06, 0.0]],
    length: 0.6,
    counts: [3, 2, 3],
    has_loose_feet: false,
    has_horns: false,
    is_named: true,
};
const DEER: Animal = Animal {
    front: &[[0.12, 1.0, 0.0], [0.12, 0.55, -0.1], [0.12, 0.06, 0.0]],
    hind: &[[0.12, 1.0, 0.0], [0.12, 0.6, 0.15], [0.12, 0.06, 0.0]],
    length: 0.8,
    ..DOG
};
const HORSE: Animal = Animal {
    front: &[[0.2, 1.3, 0.1], [0.2, 1.0, -0.08], [0.2, 0.5, -0.02], [0.2, 0.12, -0.04]],
    hind: &[[0.2, 1.4, 0.0], [0.2, 1.0, 0.2], [0.2, 0.55, -0.15], [0.2, 0.12, -0.08]],
    length: 1.3,
    counts: [5, 4, 6],
    is_named: false,
    ..DOG
};
const COW: Animal = Animal {
    front: &[[0.3, 0.8, 0.0], [0.3, 0.45, 0.06], [0.3, 0.06, 0.0]],
    hind: &[[0.3, 0.8, 0.0], [0.3, 0.45, -0.12], [0.3, 0.06, 0.0]],
    length: 1.4,
    counts: [1, 1, 2],
    has_loose_feet: true,
    is_named: false,
    ..DOG
};
const LIZARD: Animal = Animal {
    front: &[[0.1, 0.3, 0.0], [0.36, 0.24, -0.06], [0.5, 0.04, 0.1]],
    hind: &[[0.1, 0.3, 0.0], [0.4, 0.26, -0.2], [0.45, 0.04, -0.5]],
    length: 0.55,
    counts: [3, 2, 5],
    is_named: false,
    ..DOG
};
const MONSTER: Animal = Animal { has_horns: true, counts: [2, 3, 2], is_named: false, ..DEER };

/// How far the dog goes in its walk of one second.
const STRIDE: f32 = 0.4;
/// For each leg, when in the walk it lands. It then stands for half of it.
const LANDINGS: [f32; 4] = [0.0, 0.5, 0.5, 0.0];

struct Bone {
    name: String,
    parent: usize,
    place: Vec3,
    /// The corners of its skin, if it has any.
    skin: Option<[Vec3; 2]>,
}

struct Rig {
    bones: Vec<Bone>,
    /// The bones of each leg, down to the foot.
    legs: Vec<Vec<usize>>,
    spine: Vec<usize>,
    neck: Vec<usize>,
    tail: Vec<usize>,
}

impl Rig {
    /// Adds a bone at each point but the last, with a box of skin as far as the next.
    fn chain(&mut self, name: &str, mut parent: usize, points: &[Vec3], radius: f32) -> Vec<usize> {
        let mut added = Vec::new();
        for (place, pair) in points.windows(2).enumerate() {
            let skin = Some([pair[0].min(pair[1]) - radius, pair[0].max(pair[1]) + radius]);
            self.bones.push(Bone { name: format!("{name}{place}"), parent, place: pair[0], skin });
            parent = self.bones.len() - 1;
            added.push(parent);
        }
        added
    }
}

fn line(from: Vec3, to: Vec3, bones: usize) -> Vec<Vec3> {
    (0..=bones).map(|step| from.lerp(to, step as f32 / bones as f32)).collect()
}

impl Animal {
    fn rig(self) -> Rig {
        let root = Bone { name: "root".into(), parent: usize::MAX, place: Vec3::ZERO, skin: None };
        let mut rig =
            Rig { bones: vec![root], legs: Vec::new(), spine: Vec::new(), neck: Vec::new(), tail: Vec::new() };
        let height = self.hind[0][1];
        let [hips, chest] = [-0.5, 0.5].map(|end| Vec3::new(0.0, 1.1 * height, end * self.length));
        rig.spine = rig.chain("spine", 0, &line(hips, chest, self.counts[0]), 0.2 * height);
        let [rump, shoulders] = [rig.spine[0], rig.spine[self.counts[0] - 1]];
        let skull = chest + Vec3::new(0.0, 0.5, 0.25) * height;
        rig.neck = rig.chain("neck", shoulders, &line(chest, skull, self.counts[1]), 0.08 * height);
        let head =
            rig.chain("head", rig.neck[self.counts[1] - 1], &[skull, skull + Vec3::Z * 0.3 * height], 0.15 * height)[0];
        rig.neck.push(head);
        let tip = hips + Vec3::new(0.0, -0.2, -0.7) * height;
        rig.tail = rig.chain("tail", rump, &line(hips - Vec3::Z * 0.05, tip, self.counts[2]), 0.03 * height);
        for (end, joints, mount, ahead) in
            [("front", self.front, shoulders, chest.z), ("hind", self.hind, rump, hips.z)]
        {
            for (side, sign) in [("left", 1.0), ("right", -1.0)] {
                let points: Vec<Vec3> = joints.iter().map(|&[x, y, z]| Vec3::new(x * sign, y, z + ahead)).collect();
                let mut leg = rig.chain(&format!("{side}_{end}_leg"), mount, &points, 0.02);
                let ankle = points[points.len() - 1];
                let parent = if self.has_loose_feet { 0 } else { leg[leg.len() - 1] };
                let skin = Some([ankle.with_y(0.0) - Vec3::new(0.03, 0.0, 0.02), ankle + Vec3::new(0.03, 0.0, 0.08)]);
                rig.bones.push(Bone { name: format!("{side}_{end}_foot"), parent, place: ankle, skin });
                leg.push(rig.bones.len() - 1);
                rig.legs.push(leg);
            }
        }
        for sign in [1.0, -1.0].into_iter().filter(|_| self.has_horns) {
            rig.chain("horn", head, &[0.15, 0.45, 0.75, 0.85].map(|x| skull + Vec3::new(x * sign, 0.05, 0.0)), 0.02);
        }
        rig
    }

    fn turn(self) -> Quat {
        if self.is_named { Quat::IDENTITY } else { Quat::from_rotation_y(-PI / 2.0) }
    }

    fn gltf(self) -> Gltf {
        let bones = self.rig().bones;
        let mut model = Gltf::new(json!([]));
        let (mut positions, mut joints, mut binds) = (Vec::new(), Vec::new(), Vec::new());
        for (index, bone) in bones.iter().enumerate() {
            let offset = bone.place - bones.get(bone.parent).map_or(Vec3::ZERO, |parent| parent.place);
            let name = if self.is_named { bone.name.clone() } else { format!("b{index}") };
            let children: Vec<usize> = (0..bones.len()).filter(|&other| bones[other].parent == index).collect();
            model.add("nodes", json!({ "name": name, "translation": offset.to_array(), "children": children }));
            binds.push(Mat4::from_translation(-bone.place).to_cols_array());
            let Some([low, high]) = bone.skin else { continue };
            for [a, b, c, d] in [[0, 2, 3, 1], [4, 5, 7, 6], [0, 1, 5, 4], [2, 6, 7, 3], [0, 4, 6, 2], [1, 3, 7, 5]] {
                for corner in [a, b, c, a, c, d] {
                    positions.push([0, 1, 2].map(|axis| if corner >> axis & 1 == 0 { low[axis] } else { high[axis] }));
                    joints.push([index as u16, 0, 0, 0]);
                }
            }
        }
        let mesh = model.mesh(&positions);
        model.influences(mesh, 0, &joints, &vec![[1.0, 0.0, 0.0, 0.0]; joints.len()]);
        let binds = model.floats(&binds);
        model.add("skins", json!({ "joints": (0..bones.len()).collect::<Vec<_>>(), "inverseBindMatrices": binds }));
        model.add("nodes", json!({ "name": "skin", "mesh": mesh, "skin": 0 }));
        model.add("nodes", json!({ "name": "holder", "rotation": self.turn().to_array(), "children": [0] }));
        model
    }
}

/// The dog, with a trot whose travel is on its root, and a clip in which it nods and wags.
fn dog_with_clips() -> Gltf {
    let rig = DOG.rig();
    let mut model = DOG.gltf();
    let times: Vec<f32> = (0..=30).map(|frame| frame as f32 / 30.0).collect();
    model.keys("trot", 0, "translation", &[0.0, 1.0], &[[0.0; 3], [0.0, 0.0, STRIDE]]);
    for (leg, landing) in rig.legs.iter().zip(LANDINGS) {
        let [top, knee, ankle] = [0, 1, 2].map(|joint| rig.bones[leg[joint]].place);
        let pitch = |step: Vec3| (-step.z).atan2(-step.y);
        let angles = |time: f32| {
            let phase = (time - landing).rem_euclid(1.0);
            let lift = 0.08 * (-(phase * TAU).sin()).max(0.0);
            let reach = ankle - top + Vec3::new(0.0, lift, STRIDE * ((phase - 0.5).abs() - 0.25));
            // Both bones are as long as each other.
            let bend = (reach.length() / 2.0 / top.distance(knee)).acos() * pitch(knee - top).signum();
            [pitch(reach) + bend - pitch(knee - top), pitch(reach) - bend - pitch(ankle - knee), 0.0]
        };
        for (joint, &bone) in leg.iter().enumerate() {
            let own = |&time: &f32| angles(time)[joint] - joint.checked_sub(1).map_or(0.0, |above| angles(time)[above]);
            let turns: Vec<[f32; 4]> = times.iter().map(|time| Quat::from_rotation_x(own(time)).to_array()).collect();
            model.keys("trot", bone, "rotation", &times, &turns);
        }
    }
    for (bone, turn) in [(rig.neck[0], Quat::from_rotation_x(0.5)), (rig.tail[0], Quat::from_rotation_y(-0.6))] {
        model.keys("greet", bone, "rotation", &[0.0, 1.0], &[Quat::IDENTITY.to_array(), turn.to_array()]);
    }
    model
}

fn folder_with(animal: Animal) -> Folder {
    let folder = Folder::new();
    folder.write("animal.glb", animal.gltf().glb()).write("dog.glb", dog_with_clips().glb());
    folder
}

/// Each node's matrix in each of 31 frames of one of the dog's clips, as if the animal faced +Z.
fn played(animal: Animal, clip: &str) -> Vec<Vec<Mat4>> {
    let folder = folder_with(animal);
    let scene = Scene::builder(folder.path("animal.glb")).animations(folder.path("dog.glb")).open().unwrap();
    let clip = scene.find_clip(clip).unwrap();
    assert!(scene.is_retargeted(clip) && scene.warnings().is_empty(), "{:?}", scene.warnings());
    let back = Mat4::from_quat(animal.turn().conjugate());
    let nodes = |frame: u32| {
        let posed = scene.evaluate(Moment::of(clip, f64::from(frame) / 30.0));
        posed.nodes().iter().map(|&matrix| back * Mat4::from(matrix)).collect()
    };
    (0..=30).map(nodes).collect()
}

fn length(leg: Leg) -> f32 {
    leg.windows(2).map(|pair| Vec3::from(pair[0]).distance(pair[1].into())).sum()
}

#[test]
fn every_animal_trots_on_the_floor_with_its_own_bones() {
    for (kind, animal) in [DEER, HORSE, COW, LIZARD, MONSTER].into_iter().enumerate() {
        let rig = animal.rig();
        let frames = played(animal, "trot");
        let size = length(animal.front).min(length(animal.hind));
        let place = |frame: usize, bone: usize| origin(frames[frame][bone]);
        assert_near(place(30, 0), Vec3::Z * STRIDE * size / length(DOG.front), 0.01 * size);

        let of_legs = rig.legs.iter().flat_map(|leg| leg.windows(2).map(|pair| [pair[0], pair[1]]));
        let of_rig = rig.bones.iter().enumerate().filter(|(_, bone)| bone.parent > 0 && bone.parent < usize::MAX);
        for [upper, lower] in of_legs.chain(of_rig.map(|(index, bone)| [bone.parent, index])) {
            let standing = rig.bones[upper].place.distance(rig.bones[lower].place);
            for frame in 0..=30 {
                let stretch = place(frame, upper).distance(place(frame, lower)) - standing;
                assert!(
                    stretch.abs() < 1e-3 * size,
                    "animal {kind}, {}, frame {frame}: {stretch}",
                    rig.bones[lower].name
                );
            }
        }
        for (leg, landing) in rig.legs.iter().zip(LANDINGS) {
            let foot = leg[leg.len() - 1];
            let landing = (landing * 30.0) as usize;
            let planted = place(landing + 7, foot).with_y(rig.bones[foot].place.y);
            for frame in landing + 1..landing + 15 {
                let miss = place(frame, foot).distance(planted);
                assert!(miss < 0.01 * size, "animal {kind}, {}, frame {frame}: {miss}", rig.bones[foot].name);
            }
            assert!(
                place((landing + 22) % 30, foot).y > planted.y + 0.1 * size,
                "animal {kind} drags {}",
                rig.bones[foot].name
            );
        }
    }
}

#[test]
fn bare_unnamed_bones_without_toes_face_the_way_that_they_walk() {
    for quarters in 0..4 {
        let turn = Quat::from_rotation_y(quarters as f32 * PI / 2.0);
        let mut model = dog_with_clips();
        for (number, node) in model.json["nodes"].as_array_mut().unwrap().iter_mut().enumerate() {
            let node = node.as_object_mut().unwrap();
            if node["name"] == "holder" {
                node["rotation"] = json!(turn.to_array());
            }
            node.retain(|key, _| key != "mesh" && key != "skin");
            node["name"] = format!("b{number}").into();
        }
        let folder = folder_with(DEER);
        folder.write("dog.glb", model.glb());
        let pose = folder.run("pose animal.glb --animations dog.glb --clip trot --time 1 --json").json();
        assert!(origin(node(&pose, "root")).z > STRIDE, "{quarters}: {}", origin(node(&pose, "root")));
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_heavy_animal_that_falls_over_lies_on_the_floor() {
    let animal = |path: &str| shared(&format!("harder/animals/{path}")).display().to_string();
    for (source, clip) in [("Cow", "Armature|Death"), ("Triceratops", "Armature|Triceratops_Death")] {
        let heights = |options: &[&str]| {
            let files = [animal("mesh2motion/fox-panda.glb"), animal(&format!("quaternius/{source}.fbx"))];
            let arguments = ["pose", &files[0], "--animations", &files[1], "--json", "--vertices"];
            let pose = Folder::new().run_with(arguments.iter().chain(options)).json();
            let vertices = pose["meshes"].as_array().unwrap().iter().flat_map(|mesh| points(&mesh["positions"]));
            vertices.fold([f32::MAX, f32::MIN], |[low, high], vertex| [low.min(vertex.y), high.max(vertex.y)])
        };
        let [floor, top] = heights(&[]);
        let [lowest, _] = heights(&["--clip", clip, "--time", "9"]);
        assert!((lowest - floor).abs() < 0.02 * (top - floor), "{source}: {lowest}");
    }
}

#[test]
fn a_joint_keeps_folding_its_own_way() {
    for animal in [HORSE, COW] {
        let rig = animal.rig();
        let frames = played(animal, "trot");
        for joints in rig.legs.iter().flat_map(|leg| leg.windows(3)) {
            let fold = |place: &dyn Fn(usize) -> Vec3| {
                let [upper, lower] = [0, 1].map(|bone| (place(joints[bone + 1]) - place(joints[bone])).normalize());
                upper.cross(lower).x
            };
            let standing = fold(&|bone| rig.bones[bone].place);
            for frame in &frames {
                assert!(fold(&|bone| origin(frame[bone])) * standing.signum() > -0.02, "{}", rig.bones[joints[1]].name);
            }
        }
    }
}

#[test]
fn a_neck_and_a_tail_of_any_number_of_bones_follow_the_sources() {
    for animal in [DEER, HORSE, COW, LIZARD] {
        let rig = animal.rig();
        let last = &played(animal, "greet")[30];
        let head = Quat::from_mat4(&last[rig.neck[rig.neck.len() - 1]]);
        assert!(head.angle_between(Quat::from_rotation_x(0.5)) < 0.02, "{head}");
        let tail = (origin(last[rig.tail[rig.tail.len() - 1]]) - origin(last[rig.tail[0]])).normalize();
        assert!((tail.x - 0.6_f32.sin()).abs() < 0.06, "{tail}");
    }
}

fn method(info: &Value) -> &Value {
    &info["clips"].as_array().unwrap().last().unwrap()["added"]["method"]
}

#[test]
fn only_a_rig_with_the_same_bone_lengths_is_played_by_name() {
    for (animal, options, expected) in
        [(DOG, "", "by-name"), (DEER, "", "retargeted"), (DEER, "--retarget never", "by-name")]
    {
        let info = folder_with(animal).run(&format!("info animal.glb --animations dog.glb --json {options}")).json();
        assert_eq!(method(&info), expected);
    }
    let info = folder_with(DOG).run("info demo:hero.glb --animations dog.glb --json").json();
    assert_eq!(warning_codes(&info)[0], "different-body");
}

#[test]
fn an_animal_in_disguise_plays_its_own_clips() {
    let folder = folder_with(DOG);
    let disguised = played(Animal { is_named: false, ..DOG }, "trot");
    for frame in [4, 11, 23] {
        let own = folder.run(&format!("pose dog.glb --clip trot --frame {frame} --json")).json();
        for (index, bone) in DOG.rig().bones.iter().enumerate() {
            assert_near(origin(disguised[frame][index]), origin(node(&own, &bone.name)), 1e-4);
        }
    }
}

#[test]
fn what_stands_on_four_legs_is_no_humanoid() {
    for animal in [MONSTER, LIZARD, COW, HORSE] {
        let rig = animal.rig();
        let info = folder_with(animal).run("info animal.glb --json").json();
        assert_eq!(info["body"], Value::Null);
        let found: Vec<Value> =
            info["limbs"]["legs"].as_array().unwrap().iter().map(|leg| leg["bones"].clone()).collect();
        assert_eq!(found, rig.legs.iter().map(|leg| json!([leg[0], leg[1], leg[leg.len() - 1]])).collect::<Vec<_>>());
        assert_eq!([&info["limbs"]["head"], &info["limbs"]["tail"]], [rig.neck[rig.neck.len() - 1], rig.tail[0]]);
    }
}

#[test]
#[ignore = "needs ../shared"]
fn real_animals_walk_each_others_walks_on_the_floor() {
    let walkers = [
        ("harder/animals/mesh2motion/fox-animations.glb", "Walk"),
        ("harder/animals/quaternius/Cat.fbx", "Walking"),
        ("harder/animals/quaternius/Cow.fbx", "Walk"),
        ("harder/animals/quaternius/Triceratops.fbx", "Triceratops_Walk"),
        ("corpus/khronos/Fox/glTF-Binary/Fox.glb", "Walk"),
    ];
    let characters = walkers.map(|(file, _)| file).into_iter().chain(["harder/animals/mesh2motion/fox-panda.glb"]);
    for (place, character) in characters.enumerate() {
        let own_clips = Scene::open(shared(character)).unwrap().clips().len();
        for (file, walk) in [1, 2].map(|step| walkers[(place + step) % walkers.len()]) {
            let clip = own_clips + Scene::open(shared(file)).unwrap().find_clip(walk).unwrap();
            let mut pose = command(&shared(""));
            pose.args(["pose", character, "--animations", file, "--json", "--vertices", "--time", "0.45"]);
            let pose = Run::of(pose.args(["--clip-index", &clip.to_string()])).json();
            let meshes = pose["meshes"].as_array().unwrap().iter();
            let heights: Vec<f32> = meshes.flat_map(|mesh| points(&mesh["positions"])).map(|point| point.y).collect();
            let [lowest, highest] = [f32::min, f32::max].map(|pick| heights.iter().copied().reduce(pick).unwrap());
            assert!(lowest.abs() < 0.02 * highest, "{character} with {file}: {lowest} of {highest}");
        }
    }
}
