//! Meshes that are taken off a character, exported otherwise, and put on again.

use std::collections::BTreeSet;

use fastrand::Rng;
use rigscope::glam::{Affine3A, Mat4, Quat, Vec3};
use rigscope::{Mesh, Moment, Scene};
use serde_json::{Value, json};

use crate::support::fixture::Gltf;
use crate::support::{Folder, assert_near, node, origin, points, shared, warning_codes};

fn any_turn(random: &mut Rng) -> Quat {
    Quat::from_array([(); 4].map(|()| 2.0 * random.f32() - 1.0)).normalize()
}

fn skinned_positions(mesh: &Mesh, scene: &Scene, moment: Moment) -> Vec<Vec3> {
    let matrices: Vec<Affine3A> = mesh.matrices(&scene.evaluate(moment)).collect();
    let posed = |(vertex, &position): (usize, &Vec3)| {
        mesh.influences(vertex).map(|(joint, weight)| matrices[joint].transform_point3(position) * weight).sum()
    };
    mesh.positions().iter().enumerate().map(posed).collect()
}

/// How another tool would export a garment.
struct Export {
    seed: u64,
    unit: f32,
    /// The pose that it is bound and saved in.
    moment: Moment,
    prefix: &'static str,
}

impl Export {
    fn random(seed: u64) -> Self {
        Self { seed, unit: [100.0, 0.01, 39.37][seed as usize % 3], moment: Moment::default(), prefix: "rig:" }
    }

    /// A file of one mesh with only the bones that it needs, shuffled. The model and each bone are
    /// turned at random.
    fn of(&self, scene: &Scene, mesh: &Mesh) -> Gltf {
        let random = &mut Rng::with_seed(self.seed);
        let space = Affine3A::from_scale_rotation_translation(Vec3::splat(self.unit), any_turn(random), Vec3::X);
        let frame = scene.evaluate(self.moment);
        let nodes: Vec<(&str, Option<usize>)> = scene.nodes().collect();
        let skin = mesh.skin().unwrap();
        let vertices = 0..mesh.positions().len();
        let used = vertices.clone().flat_map(|vertex| mesh.influences(vertex)).map(|(joint, _)| skin.joints[joint]);
        let needed = used.flat_map(|joint| std::iter::successors(Some(joint), |&node| nodes[node].1));
        let needed: BTreeSet<usize> = needed.collect();
        let mut bones: Vec<usize> = needed.into_iter().collect();
        random.shuffle(&mut bones);
        let place_of = |node: usize| bones.iter().position(|&bone| bone == node).unwrap();
        let world = |&bone: &usize| {
            Affine3A::from_rotation_translation(any_turn(random), (space * frame.nodes()[bone]).translation.into())
        };
        let worlds: Vec<Affine3A> = bones.iter().map(world).collect();

        let mut gltf = Gltf::new(json!([]));
        for (&bone, &world) in bones.iter().zip(&worlds) {
            let above = nodes[bone].1.map_or(Affine3A::IDENTITY, |parent| worlds[place_of(parent)]);
            let children: Vec<usize> = (0..bones.len()).filter(|&it| nodes[bones[it]].1 == Some(bone)).collect();
            let matrix = Mat4::from(above.inverse() * world).to_cols_array();
            let name = format!("{}{}", self.prefix, nodes[bone].0);
            gltf.add("nodes", json!({ "name": name, "matrix": matrix, "children": children }));
        }
        let positions = skinned_positions(mesh, scene, self.moment);
        let number = gltf.mesh(&positions.iter().map(|&it| space.transform_point3(it).to_array()).collect::<Vec<_>>());
        let corners: Vec<[u32; 1]> = mesh.triangles().iter().flatten().map(|&corner| [corner]).collect();
        gltf.primitive(number)["indices"] = gltf.accessor(5125, &corners).into();
        let mut joints = vec![[0; 4]; positions.len()];
        let mut weights = vec![[0.0; 4]; positions.len()];
        for vertex in vertices {
            for (slot, (joint, weight)) in mesh.influences(vertex).take(4).enumerate() {
                joints[vertex][slot] = place_of(skin.joints[joint]) as u16;
                weights[vertex][slot] = weight;
            }
        }
        gltf.influences(number, 0, &joints, &weights);
        let binds: Vec<[f32; 16]> = worlds.iter().map(|world| Mat4::from(world.inverse()).to_cols_array()).collect();
        let binds = gltf.floats(&binds);
        gltf.add("skins", json!({ "joints": (0..bones.len()).collect::<Vec<_>>(), "inverseBindMatrices": binds }));
        gltf.add("nodes", json!({ "name": "worn", "mesh": number, "skin": 0 }));
        gltf
    }
}

/// The vertices of the last mesh of `pose --json --vertices`.
fn worn_vertices(pose: &Value) -> Vec<Vec3> {
    points(&pose["meshes"].as_array().unwrap().last().unwrap()["positions"])
}

fn furthest_apart(a: &[Vec3], b: &[Vec3]) -> f32 {
    assert_eq!(a.len(), b.len());
    a.iter().zip(b).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

/// How far from the character's own mesh its exported copy is, when that is worn in a clip.
fn misfit(character: &str, mesh: &str, clip: &str, export: &Export) -> f32 {
    let scene = Scene::open(character).unwrap();
    let mesh = scene.meshes().into_iter().find(|it| it.name() == mesh).unwrap();
    let folder = Folder::new();
    folder.write("garment.glb", export.of(&scene, &mesh).glb());
    let options = format!("--wear garment.glb --clip {clip} --time 0.3 --json --vertices");
    let pose = folder.run_with(["pose", character].into_iter().chain(options.split(' '))).json();
    let own = skinned_positions(&mesh, &scene, Moment::of(scene.find_clip(clip).unwrap(), 0.3));
    furthest_apart(&worn_vertices(&pose), &own)
}

fn jacket() -> Gltf {
    let scene = Scene::open("demo:hero.glb").unwrap();
    Export::random(0).of(&scene, &scene.meshes().into_iter().find(|it| it.name() == "Jacket").unwrap())
}

#[test]
fn a_garment_fits_as_it_did_whatever_its_joint_order_axes_and_unit() {
    for (seed, mesh) in ["Jacket", "Jeans", "Gloves", "Sneakers", "Cap"].into_iter().enumerate() {
        let apart = misfit("demo:hero.glb", mesh, "bat_swing", &Export::random(seed as u64));
        assert!(apart < 1e-4, "{mesh}: {apart}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn the_parts_of_real_characters_fit_them_again() {
    for (character, clip) in [
        ("corpus/kaykit/characters/Knight.glb", "Running_A"),
        ("corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf", "Sword_Attack"),
    ] {
        let path = shared(character);
        let scene = Scene::open(&path).unwrap();
        let names: BTreeSet<&str> = scene.meshes().iter().filter(|it| it.skin().is_some()).map(Mesh::name).collect();
        for (seed, mesh) in names.into_iter().enumerate() {
            let apart = misfit(path.to_str().unwrap(), mesh, clip, &Export::random(seed as u64));
            assert!(apart < 1e-4, "{mesh}: {apart}");
        }
    }
}

/// Skinning it into one pose and out again loses a little at each joint, and only the skin says how its bones are rolled.
#[test]
fn a_garment_that_was_bound_in_another_pose_follows_the_bones() {
    let idle = Moment::of(Scene::open("demo:hero.glb").unwrap().find_clip("idle").unwrap(), 0.0);
    for (seed, mesh) in ["Jacket", "Jeans", "Sneakers", "Cap"].into_iter().enumerate() {
        let apart = misfit("demo:hero.glb", mesh, "run", &Export { moment: idle, ..Export::random(seed as u64) });
        assert!(apart < 0.06, "{mesh}: {apart}");
    }
}

/// The body has no copy of the garment that would show where it belongs. Distances are means over the vertices.
#[test]
#[ignore = "needs ../shared"]
fn real_garments_find_their_place_on_a_bare_body() {
    let outfit = |name: &str| shared(&format!("harder/outfits/quaternius/{name}.fbx")).display().to_string();
    let body = outfit("Superhero_Male_FullBody");
    let clips = shared("corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf").display().to_string();
    let mut wrong = Vec::new();
    for (seed, garment) in
        ["Male_Ranger_Head_Hood", "Male_Peasant_Body", "Male_Peasant_Legs", "Male_Peasant_Feet"].into_iter().enumerate()
    {
        let folder = Folder::new();
        let scene = format!("format = 1\nmodel = '{body}'\nanimations = ['{clips}']\nwear = ['{}']", outfit(garment));
        let scene = Scene::open(folder.write("dressed.toml", scene).path("dressed.toml")).unwrap();
        let mesh = scene.meshes().pop().unwrap();
        let sitting = Moment::of(scene.find_clip("Sitting_Idle_Loop").unwrap(), 0.0);
        let own = skinned_positions(&mesh, &scene, Moment::default());
        for (moment, tolerance) in [(Moment::default(), 1e-3), (sitting, 0.035)] {
            folder.write("garment.glb", Export { moment, ..Export::random(seed as u64) }.of(&scene, &mesh).glb());
            let pose = folder.run_with(["pose", &body, "--wear", "garment.glb", "--json", "--vertices"]).json();
            let apart =
                worn_vertices(&pose).iter().zip(&own).map(|(a, b)| a.distance(*b)).sum::<f32>() / own.len() as f32;
            wrong.extend((apart > tolerance).then(|| format!("{garment} bound at {moment:?}: {apart}")));
        }
    }
    assert!(wrong.is_empty(), "{wrong:#?}");
}

#[test]
fn a_dressed_character_is_exported_with_one_skeleton() {
    let folder = Folder::new();
    folder.write("parts/jacket.glb", jacket().glb());
    folder.write(
        "scenes/a.rig.toml",
        "format = 1\nmodel = 'demo:hero.glb'\nwear = ['../parts/jacket.glb']\nhide = ['Jacket']",
    );
    folder.run("export scenes/a.rig.toml -o a.glb --clip run").exits(0);
    let pose = |file: &str| folder.run(&format!("pose {file} --clip run --time 0.3 --json --vertices")).json();
    assert!(furthest_apart(&worn_vertices(&pose("a.glb")), &worn_vertices(&pose("scenes/a.rig.toml"))) < 1e-4);
    let joints = |file: &str| {
        let info = folder.run(&format!("info {file} --json")).json();
        info["nodes"].as_array().unwrap().iter().filter(|node| node["joint"] == true).count()
    };
    assert_eq!(joints("a.glb"), joints("demo:hero.glb"));
}

#[test]
fn bones_that_the_character_lacks_are_grafted_on_with_what_hangs_from_them() {
    let mut jacket = jacket();
    let nodes = jacket.json["nodes"].as_array_mut().unwrap();
    let cuff = nodes.iter().position(|node| node["name"] == "rig:forearm.L").unwrap();
    nodes[cuff]["name"] = "cuff".into();
    if let Some(hand) = nodes.iter_mut().find(|node| node["name"] == "rig:hand.L") {
        hand["name"] = "cuff_end".into();
    }
    let mesh = jacket.mesh(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]]);
    let button = jacket.add("nodes", json!({ "name": "button", "mesh": mesh }));
    jacket.json["nodes"][cuff]["children"].as_array_mut().unwrap().push(button.into());
    let folder = Folder::new();
    folder.write("jacket.glb", jacket.glb());
    let pose = folder.run("pose demo:hero.glb --wear jacket.glb --clip run --time 0.3 --json --vertices").json();
    assert_near(origin(node(&pose, "cuff")), origin(node(&pose, "forearm.L")), 1e-4);
    let button = worn_vertices(&pose);
    assert_near(button[0], origin(node(&pose, "forearm.L")), 1e-4);
    assert!((button[0].distance(button[1]) - 0.01).abs() < 1e-5, "it was modelled in centimetres");
    assert_eq!(warning_codes(&folder.run("info demo:hero.glb --wear jacket.glb --json").json()), ["unmatched-bones"]);
}

#[test]
fn a_morph_target_follows_the_bodys_of_the_same_name() {
    let part = |names: [&str; 2]| {
        let mut gltf = Gltf::new(json!([{ "name": "bone" }, { "name": "part", "mesh": 0, "skin": 0 }]));
        let mesh = gltf.skinned(&[[0.0; 3], [1.0, 0.0, 0.0], [0.0, 1.0, 0.0]], &[0]);
        let targets = [[0.0, 0.0, 1.0], [0.0, 5.0, 0.0]].map(|step| json!({ "POSITION": gltf.floats(&[step; 3]) }));
        gltf.primitive(mesh)["targets"] = json!(targets);
        gltf.json["meshes"][mesh]["extras"] = json!({ "targetNames": names });
        gltf
    };
    let mut body = part(["Smile.L", "belly"]);
    body.keys("swell", 1, "weights", &[0.0, 1.0], &[[0.0], [0.0], [1.0], [0.5]]);
    let folder = Folder::new();
    folder.write("body.glb", body.glb()).write("shirt.glb", part(["belly", "Fold.L"]).glb());
    folder.run("export body.glb --wear shirt.glb -o dressed.glb").exits(0);
    for file in ["body.glb --wear shirt.glb", "dressed.glb"] {
        let pose = folder.run(&format!("pose {file} --clip swell --time 1 --json --vertices")).json();
        assert_near(worn_vertices(&pose)[0], [0.0, 0.0, 0.5], 1e-5);
    }
}

#[test]
fn what_cannot_be_worn_is_a_clear_error() {
    let folder = Folder::new();
    folder.run("pose demo:hero.glb --wear demo:sword.glb").refuses(&["sword.glb", "no skinned mesh", "--attach"]);
    folder.write("jacket.glb", jacket().glb());
    folder
        .run("pose demo:bird.glb --wear jacket.glb")
        .refuses(&["jacket.glb", "bones that the character does not have"]);
    folder
        .write("a.toml", "format = 1\nmodel = 'demo:hero.glb'\nwear = ['coat.glb']")
        .run("info a.toml")
        .refuses(&["coat.glb"]);
}
