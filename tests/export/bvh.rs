//! BVH exports, read again by rigscope and by three.js.

use rigscope::{Moment, Scene};

use super::peers::node_js;
use super::{apart, scenes};
use crate::support::*;

#[test]
fn a_bvh_puts_each_bone_where_the_viewer_does() {
    let folder = scenes();
    for (source, clip) in [("hero.toml", "bat_swing"), ("awkward.toml", "reach")] {
        let file = format!("{clip}.bvh");
        folder.run(&format!("export {source} --clip {clip} -o {file}")).exits(0);
        let [source, export] = [source, &file].map(|file| Scene::open(folder.path(file)).unwrap());
        let clip = source.find_clip(clip).unwrap();
        let duration = export.clips().next().unwrap().1;
        assert!((duration - source.clips().nth(clip).unwrap().1).abs() < 1e-5);
        assert!(export.find_node("hand.R").is_ok() && export.find_node("right_hand").is_err());
        for time in (0..=(duration * 30.0).round() as u32).map(|frame| f64::from(frame) / 30.0) {
            let [wanted, played] = [source.evaluate(Moment::of(clip, time)), export.evaluate(Moment::of(0, time))];
            for (node, (name, _)) in export.nodes().enumerate().filter(|(_, (name, _))| !name.ends_with("_end")) {
                let place = wanted.nodes()[source.find_node(name).unwrap()].translation;
                assert_near(played.nodes()[node].translation.into(), place, 1e-4);
            }
        }
    }
    assert!(folder.read("reach.bvh").contains("OFFSET -25 0 0\n"));
}

#[test]
fn a_bvh_holds_one_clip_and_replaces_no_capture() {
    let folder = scenes();
    folder.run("export figure.glb -o out.bvh").refuses(&["one clip", "--clip", "--each-clip"]);
    folder.run("export sword.glb -o out.bvh").refuses(&["no clip"]);
    for _ in 0..2 {
        folder.run("export figure.glb --each-clip --rate 10 -o out.bvh").exits(0);
    }
    assert!(folder.read("out@idle.bvh").contains("Frames: 11\nFrame Time: 0.1"));
    folder.write("capture.bvh", folder.read("out@idle.bvh").replace("0.1000000000000", "0.100000"));
    folder.run("export figure.glb --clip idle -o capture.bvh").refuses(&["not a BVH that rigscope exported"]);
    assert!(folder.run("export awkward.toml --clip reach -o out.bvh").stderr.contains("no place for scales, props"));
}

#[test]
#[ignore = "needs node"]
fn three_js_plays_a_bvh_as_the_viewer_does() {
    let folder = Folder::new();
    folder.run("export demo:hero --clip jump -o out.bvh").exits(0);
    let source = Scene::open("demo:hero").unwrap();
    for frame in Run::of(node_js(&folder, "three_bvh.mjs").arg("out.bvh")).json().as_array().unwrap() {
        let posed =
            source.evaluate(Moment::of(source.find_clip("jump").unwrap(), frame["frame"].as_f64().unwrap() / 30.0));
        let played = points(&frame["positions"]);
        for bone in ["hips", "head", "hand.L", "index_3.R", "foot.R"] {
            let wanted = 100.0 * rigscope::glam::Vec3::from(posed.nodes()[source.find_node(bone).unwrap()].translation);
            assert!(played.iter().any(|&point| apart(&[point], &[wanted]) < 0.01), "{bone}");
        }
    }
}
