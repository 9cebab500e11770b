//! A mannequin with a cape that the scene gives springs. The judge is the formula of its skin.

use std::f32::consts::{FRAC_PI_2, TAU};

use rigscope::glam::{Affine3A, Quat, Vec3, vec3};
use rigscope::{Moment, Scene};

use super::{at, open, place};
use crate::contacts::mannequin::{Bone, Build, Mannequin, Shape};
use crate::support::*;

const SPRUNG: &str = "[springs.cape_1]\n";
/// In metres.
const VISIBLE: f32 = 0.015;

fn caped() -> Mannequin {
    let mut figure = Mannequin::new(Build::ADULT);
    let mut parent = figure.index("chest");
    for link in 0..5 {
        let [top, bottom] =
            [link, link + 1].map(|link| vec3(0.0, 1.42 - 0.22 * link as f32, -0.15 - 0.03 * link as f32));
        let shape = Shape { line: [top, bottom], radii: vec3(0.14, 0.01, 0.01) };
        figure.bones.push(Bone { name: format!("cape_{}", link + 1), parent: Some(parent), place: top, shape });
        parent = figure.bones.len() - 1;
    }
    figure
}

/// `recline` leans back on bent knees, `kick` swings a leg back through the cape, and `wiggle` is a lopsided loop.
fn model() -> Vec<u8> {
    let figure = caped();
    let mut gltf = figure.gltf();
    let times = [0.0, 1.0, 2.0];
    let mut turn = |clip: &str, bone: &str, angle: f32| {
        let turns = [0.0, angle, angle].map(|angle| Quat::from_rotation_x(angle).to_array());
        gltf.keys(clip, figure.index(bone), "rotation", &times, &turns);
    };
    turn("recline", "hips", -0.5);
    turn("recline", "thigh.L", 0.5 - FRAC_PI_2);
    turn("recline", "thigh.R", 0.5 - FRAC_PI_2);
    turn("kick", "thigh.L", 0.9);
    gltf.keys("recline", 0, "translation", &times, &[0.96, 0.2, 0.2].map(|height| [0.0, height, 0.0]));
    let times: Vec<f32> = (0..=30).map(|frame| frame as f32 / 30.0).collect();
    let leans: Vec<_> =
        times.iter().map(|time| Quat::from_rotation_z(0.2 + 0.3 * (time * TAU).sin()).to_array()).collect();
    gltf.keys("wiggle", figure.index("spine"), "rotation", &times, &leans);
    gltf.glb()
}

/// The least that `gap` gives for any vertex of the cape during a clip. It is also given each bone's matrix from the T.
fn least(scene: &Scene, clip: &str, gap: impl Fn(Vec3, &[Affine3A]) -> f32) -> f32 {
    let figure = caped();
    let cape = figure.bones.iter().enumerate().filter(|(_, bone)| bone.name.starts_with("cape"));
    let vertices: Vec<_> =
        cape.flat_map(|(index, bone)| bone.shape.triangles().into_iter().map(move |at| (index, at))).collect();
    let mut least = f32::MAX;
    for frame in 0..=16 {
        let frame = scene.evaluate(at(scene, clip, f64::from(frame) / 8.0));
        for &(bone, vertex) in vertices.iter().step_by(5) {
            least = least.min(gap(frame.palette()[bone].transform_point3(vertex), frame.palette()));
        }
    }
    least
}

#[test]
fn a_cape_stays_above_the_floor() {
    let [stiff, sprung] = ["", SPRUNG].map(|keys| least(&open(&model(), keys).1, "recline", |vertex, _| vertex.y));
    assert!(stiff < -0.3 && sprung > -VISIBLE, "{stiff} without springs, and {sprung} with them");
}

#[test]
fn a_leg_pushes_a_cape_aside() {
    let figure = caped();
    let legs = ["thigh.L", "shin.L"].map(|name| figure.index(name));
    let from_leg = |vertex: Vec3, palette: &[Affine3A]| {
        let gaps = legs.map(|bone| figure.bones[bone].shape.distance(palette[bone].inverse().transform_point3(vertex)));
        gaps[0].min(gaps[1])
    };
    let [stiff, sprung] = ["", SPRUNG].map(|keys| least(&open(&model(), keys).1, "kick", from_leg));
    assert!(stiff < -2.0 * VISIBLE && sprung > -VISIBLE, "{stiff} without springs, and {sprung} with them");
}

#[test]
fn a_leg_brushes_past_a_stout_tail() {
    let mut figure = Mannequin::new(Build::ADULT);
    let line = [vec3(0.0, 0.9, -0.2), vec3(0.0, 0.7, -0.45)];
    let shape = Shape { line, radii: Vec3::splat(0.13) };
    figure.bones.push(Bone { name: "tail".into(), parent: Some(0), place: line[0], shape });
    let mut gltf = figure.gltf();
    let swing = [Quat::IDENTITY, Quat::from_rotation_z(0.15) * Quat::from_rotation_x(1.0)].map(|turn| turn.to_array());
    gltf.keys("kick", figure.index("thigh.L"), "rotation", &[0.0, 1.0], &swing);
    let (_folder, scene) = open(&gltf.glb(), "[springs.tail]");
    let palette = scene.evaluate(at(&scene, "kick", 1.0)).palette().to_vec();
    let thigh = figure.index("thigh.L");
    let depth = |vertex: &Vec3| -figure.bones[thigh].shape.distance(palette[thigh].inverse().transform_point3(*vertex));
    assert!(shape.triangles().iter().map(depth).fold(0.0, f32::max) > VISIBLE, "the leg does touch it");
    assert_near(palette[figure.index("tail")].transform_point3(line[1]), line[1], 1e-3);
}

#[test]
fn only_the_chain_moves_and_it_keeps_its_shape_while_the_body_stands() {
    let [(_plain, stiff), (_folder, sprung)] = ["", "[springs.'cape*']"].map(|keys| open(&model(), keys));
    let body = Mannequin::new(Build::ADULT).bones.len();
    let [one, other] = [&stiff, &sprung].map(|scene| scene.evaluate(at(scene, "wiggle", 0.4)));
    assert_eq!(one.nodes()[..body], other.nodes()[..body]);
    assert!(one.nodes()[body + 4].translation.distance(other.nodes()[body + 4].translation) > 0.05);
    assert_near(place(&sprung, at(&sprung, "kick", 0.0), "cape_5"), place(&stiff, Moment::default(), "cape_5"), 1e-3);
}

#[test]
fn mirrored_cut_blended_and_retargeted_clips_swing() {
    let keys = "animations = ['tall.glb']\nretarget = 'always'\n[clips.cut]\ntake = 'wiggle'\nframes = [3, 24]\nclose_loop = 6\n\
                [blends.both]\nkind = 'crossfade'\nbase = 'wiggle'\nclip = 'kick'\n";
    let tall = Mannequin::new(Build { legs: 1.2, ..Build::ADULT });
    let mut source = tall.gltf();
    let bow = [0.0, 0.0, -0.4].map(|angle| Quat::from_rotation_x(angle).to_array());
    source.keys("bow", tall.index("spine"), "rotation", &[0.0, 0.1, 0.5], &bow);
    let (folder, _) = open(&model(), "");
    folder.write("tall.glb", source.glb());
    let [stiff, sprung] = ["", SPRUNG].map(|springs| {
        folder.write("scene.toml", format!("format = 1\nmodel = 'model.glb'\n{keys}{springs}"));
        Scene::open(folder.path("scene.toml")).unwrap()
    });
    for clip in ["cut", "both", "bow"] {
        let [one, other] = [&stiff, &sprung].map(|scene| place(scene, at(scene, clip, 0.4), "cape_5"));
        assert!(one.distance(other) > 0.02, "{clip}");
    }
    let hem = |moment: Moment| place(&sprung, moment, "cape_5");
    assert_near(hem(at(&sprung, "cut", 0.7)), hem(at(&sprung, "cut", 0.0)), 1e-4);
    let moment = at(&sprung, "wiggle", 0.4);
    assert_near(hem(moment.mirrored(true)), hem(moment) * vec3(-1.0, 1.0, 1.0), 0.005);
}

#[test]
fn a_wrong_spring_is_an_error_at_its_line() {
    let (folder, _) = open(&model(), "");
    for (keys, parts) in [
        ("[springs.cap_1]", ["scene.toml, line 3", "cape_1"]),
        ("[springs.spine]", ["springs of `spine`", "first bone"]),
        ("[springs.cape_1]\ndrag = 2", ["`drag`", "between 0 and 1"]),
        ("[springs.cape_1]\nstifness = 2", ["scene.toml, line 4", "stiffness"]),
    ] {
        folder.write("scene.toml", format!("format = 1\nmodel = 'model.glb'\n{keys}"));
        folder.run("pose scene.toml").refuses(&parts);
    }
}
