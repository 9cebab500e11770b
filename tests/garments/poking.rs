//! A limb in a sleeve. The skin that the sleeve covers is magenta, so a picture shows whether any pokes through.

use std::f32::consts::TAU;

use rigscope::glam::{Quat, Vec3, vec3};
use serde_json::{Value, json};

use crate::support::fixture::Gltf;
use crate::support::{Folder, shared};

const SKIN: f32 = 0.1;
const ELBOW: f32 = 0.9;
const SIDES: usize = 16;
/// How far apart a tube's rings are.
const STEP: f32 = 0.05;

fn skeleton() -> Gltf {
    let nodes = json!([{ "name": "upper", "children": [1] }, { "name": "lower", "translation": [0, ELBOW, 0] }]);
    let mut gltf = Gltf::new(nodes);
    let binds = [0.0, -ELBOW].map(|y| rigscope::glam::Mat4::from_translation(Vec3::Y * y).to_cols_array());
    let binds = gltf.floats(&binds);
    gltf.add("skins", json!({ "joints": [0, 1], "inverseBindMatrices": binds }));
    gltf
}

/// Adds a tube about +Y between two of its rings. `radius` goes by the ring and the side. It bends around `joint`.
fn tube(
    gltf: &mut Gltf,
    name: &str,
    rings: [usize; 2],
    joint: f32,
    colour: [f32; 4],
    radius: impl Fn(usize, usize) -> f32,
) {
    let corner = |ring: usize, side: usize| {
        let (x, z) = (TAU * (side % SIDES) as f32 / SIDES as f32).sin_cos();
        let radius = radius(ring, side % SIDES);
        [x * radius, ring as f32 * STEP, z * radius]
    };
    let mut positions = Vec::new();
    for ring in rings[0]..rings[1] {
        for side in 0..SIDES {
            let quad = [(0, 0), (0, 1), (1, 1), (0, 0), (1, 1), (1, 0)];
            positions.extend(quad.map(|(up, round)| corner(ring + up, side + round)));
        }
    }
    let mesh = gltf.mesh(&positions);
    let weight = |&[_, y, _]: &[f32; 3]| {
        let lower = ((y - joint) / 0.4 + 0.5).clamp(0.0, 1.0);
        [1.0 - lower, lower, 0.0, 0.0]
    };
    gltf.influences(mesh, 0, &vec![[0, 1, 0, 0]; positions.len()], &positions.iter().map(weight).collect::<Vec<_>>());
    let material = json!({
        "pbrMetallicRoughness": { "baseColorFactor": colour },
        "alphaMode": if colour[3] < 1.0 { "BLEND" } else { "OPAQUE" },
        "extensions": { "KHR_materials_unlit": {} },
    });
    gltf.primitive(mesh)["material"] = gltf.add("materials", material).into();
    gltf.add("nodes", json!({ "name": name, "mesh": mesh, "skin": 0 }));
}

const GREY: [f32; 4] = [0.3, 0.3, 0.3, 1.0];

/// A sleeve from ring 6 to ring 30, which is tight at its hems.
fn sleeve(joint: f32, colour: [f32; 4], gap: impl Fn(usize, usize) -> f32) -> Vec<u8> {
    let mut gltf = skeleton();
    let radius = |ring: usize, side: usize| SKIN + gap(ring, side) * if [6, 30].contains(&ring) { 0.1 } else { 1.0 };
    tube(&mut gltf, "cloth", [6, 30], joint, colour, radius);
    gltf.glb()
}

fn wardrobe() -> Folder {
    let mut limb = skeleton();
    let closed = |ring: usize, _: usize| if [0, 36].contains(&ring) { 0.0 } else { SKIN };
    tube(&mut limb, "wrist", [0, 10], ELBOW, GREY, closed);
    tube(&mut limb, "covered", [10, 26], ELBOW, [1.0, 0.0, 1.0, 1.0], |_, _| SKIN);
    tube(&mut limb, "shoulder", [26, 36], ELBOW, GREY, closed);
    let turns = [0.0_f32, 50.0, 0.0].map(|degrees| Quat::from_rotation_x(degrees.to_radians()).to_array());
    limb.keys("bend", 1, "rotation", &[0.0, 0.5, 1.0], &turns);
    limb.keys("still", 1, "rotation", &[0.0, 1.0], &[turns[0]; 2]);
    let folder = Folder::new();
    let dented = |ring, side| if (12..15).contains(&ring) && (3..6).contains(&side) { -0.02 } else { 0.012 };
    folder.write("limb.glb", limb.glb()).write("sound.glb", sleeve(ELBOW, GREY, |_, _| 0.012));
    folder.write("stiff.glb", sleeve(ELBOW + 0.2, GREY, |_, _| 0.012)).write("dented.glb", sleeve(ELBOW, GREY, dented));
    folder.write("veil.glb", sleeve(ELBOW + 0.2, [0.3, 0.3, 0.3, 0.5], |_, _| 0.012));
    folder.write("stiff_coat.glb", sleeve(ELBOW + 0.2, GREY, |_, _| 0.03));
    folder
}

fn pokes(folder: &Folder, arguments: &str) -> Vec<Value> {
    let report = folder.run(&format!("check {arguments} --json")).json();
    report["findings"].as_array().unwrap().iter().filter(|it| it["code"] == "poke-through").cloned().collect()
}

/// Whether any magenta shows halfway through a clip, from the six sides and the eight corners of a cube.
fn shows_magenta(folder: &Folder, garment: &str, clip: &str, hide_covered: bool) -> bool {
    let steps = || [-1.0, 0.0, 1.0].into_iter();
    let directions = steps().flat_map(|x| steps().flat_map(move |y| steps().map(move |z| vec3(x, y, z))));
    let directions: Vec<Vec3> = directions.filter(|way| [1.0, 3.0].contains(&way.length_squared())).collect();
    let mut suite = format!(
        "format = 1\n[defaults]\nfile = 'limb.glb'\nwear = ['{garment}.glb']\nhide_covered = {hide_covered}\n\
         clip = '{clip}'\ntime = 0.5\nsize = [128, 128]\nquality = 'low'\ntarget = [0, 0.9, 0]\nfov = 30\n"
    );
    for (number, direction) in directions.iter().enumerate() {
        let eye = vec3(0.01, 0.9, 0.0) + direction.normalize() * 2.5;
        suite += &format!("[[shots]]\nname = 'view{number}'\neye = {:?}\n", eye.to_array());
    }
    let name = format!("{garment}-{clip}-{hide_covered}");
    let suite = suite.replace("'limb.glb'", "'../limb.glb'").replace("wear = ['", "wear = ['../");
    folder.write(&format!("{name}/suite.toml"), suite).run(&format!("test {name}/suite.toml --update")).exits(0);
    (0..directions.len()).any(|number| {
        let picture = folder.image(&format!("{name}/references/view{number}.png"));
        picture.pixels().any(|pixel| pixel[0] > 200 && pixel[1] < 60 && pixel[2] > 200)
    })
}

#[test]
fn poke_through_is_found_just_where_pictures_show_it() {
    let folder = wardrobe();
    for (garment, clip, is_planted) in
        [("sound", "bend", false), ("stiff", "still", false), ("stiff", "bend", true), ("dented", "still", true)]
    {
        let found = pokes(&folder, &format!("limb.glb --wear {garment}.glb --clip {clip}"));
        assert_eq!(shows_magenta(&folder, garment, clip, false), is_planted, "{garment} in {clip}");
        assert_eq!(found.len(), usize::from(is_planted), "{garment} in {clip}: {found:?}");
    }
}

#[test]
fn a_finding_has_the_worst_frame_the_depth_and_the_area() {
    let folder = wardrobe();
    let bent = &pokes(&folder, "limb.glb --wear stiff.glb --clip bend")[0];
    assert!(bent["subject"] == "stiff" && (bent["time"].as_f64().unwrap() - 0.5).abs() < 0.1, "{bent}");
    // The dent is 2 cm deep over three rings and three sides, and slopes out for most of one more step each way.
    let dent = &pokes(&folder, "limb.glb --wear dented.glb --clip still")[0];
    let area = f64::from(3.25 * STEP * 3.25 * TAU * SKIN / SIDES as f32);
    assert!((dent["metres"].as_f64().unwrap() - 0.02).abs() < 0.002, "{dent}");
    assert!((dent["square_metres"].as_f64().unwrap() / area - 1.0).abs() < 0.25, "{dent}");
}

#[test]
fn a_see_through_garment_covers_nothing_and_layers_are_ordered_by_their_shapes() {
    let folder = wardrobe();
    assert_eq!(pokes(&folder, "limb.glb --wear veil.glb"), Vec::<Value>::new());
    for garments in ["--wear sound.glb --wear stiff_coat.glb", "--wear stiff_coat.glb --wear sound.glb"] {
        let found = pokes(&folder, &format!("limb.glb {garments}"));
        assert!(found.len() == 1 && found[0]["subject"] == "stiff_coat", "{found:?}");
        assert!(found[0]["message"].as_str().unwrap().contains("cloth` shows"), "{found:?}");
    }
}

#[test]
fn hiding_covered_skin_cures_it_and_leaves_the_skin_at_the_hems() {
    let folder = wardrobe();
    assert!(!shows_magenta(&folder, "dented", "bend", true));
    assert_eq!(pokes(&folder, "limb.glb --wear dented.glb --hide-covered"), Vec::<Value>::new());
    let drawn_rings = |garment: &str, mesh: &str| {
        folder.run(&format!("export limb.glb --wear {garment}.glb --hide-covered -o out.glb")).exits(0);
        let scene = rigscope::Scene::open(folder.path("out.glb")).unwrap();
        scene.meshes().iter().filter(|it| it.name() == mesh).map(|it| it.triangles().len()).sum::<usize>() / (2 * SIDES)
    };
    assert_eq!(drawn_rings("dented", "covered"), 0);
    // Six of the wrist's ten rings are bare.
    assert!((7..10).contains(&drawn_rings("dented", "wrist")));
    assert_eq!(drawn_rings("veil", "covered"), 16);
}

#[test]
#[ignore = "needs ../shared"]
fn a_broad_body_pokes_through_a_peasants_tunic_and_far_less_once_its_covered_skin_is_hidden() {
    let folder = Folder::new();
    let [body, tunic] = ["Superhero_Male_FullBody", "Male_Peasant_Body"]
        .map(|name| shared(&format!("harder/outfits/quaternius/{name}.fbx")).to_str().unwrap().to_owned());
    let [whole, trimmed] = [false, true].map(|hides| {
        folder.write("a.toml", format!("format = 1\nmodel = '{body}'\nwear = ['{tunic}']\nhide_covered = {hides}"));
        pokes(&folder, "a.toml").iter().map(|it| it["square_metres"].as_f64().unwrap()).sum::<f64>()
    });
    assert!(whole > 0.02 && trimmed < whole / 3.0, "{whole} {trimmed}");
}
