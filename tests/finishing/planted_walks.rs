use rigscope::glam::Vec3;
use rigscope::{Moment, Scene};

use super::*;
use crate::support::points;

const STEPS: usize = 120;

/// Where a node is over the floor, which slides back at `speed`, at even steps of the clip `go`.
fn over_floor(scene: &Scene, node: &str, speed: f32) -> Vec<Vec3> {
    let clip = scene.find_clip("go").unwrap();
    let duration = scene.clips().nth(clip).unwrap().1;
    let place = |step: usize| {
        let time = duration * step as f64 / STEPS as f64;
        let world = scene.evaluate(Moment::of(clip, time)).nodes()[scene.find_node(node).unwrap()];
        Vec3::from(world.translation) + Vec3::Z * speed * time as f32
    };
    (0..=STEPS).map(place).collect()
}

/// For each step, whether a point moves by less than a tenth of a millimetre.
fn stillness(path: &[Vec3]) -> Vec<bool> {
    path.windows(2).map(|pair| pair[0].distance(pair[1]) < 1e-4).collect()
}

fn share(flags: &[bool]) -> f32 {
    flags.iter().filter(|&&flag| flag).count() as f32 / flags.len() as f32
}

/// The lowest vertex at rest, and at some times of the clip `go`.
fn lowest_vertices(folder: &Folder, count: usize) -> (f32, Vec<f32>) {
    let lowest = |options: &str| {
        let pose = pose(folder, &format!("--vertices {options}"));
        let vertices = pose["meshes"].as_array().unwrap().iter().flat_map(|mesh| points(&mesh["positions"]));
        vertices.map(|vertex| vertex.y).fold(f32::INFINITY, f32::min)
    };
    let duration = clip(&folder.run("info s.toml --json").json(), "go")["duration"].as_f64().unwrap();
    (
        lowest(""),
        (0..count).map(|step| lowest(&format!("--clip go --time {}", duration * step as f64 / count as f64))).collect(),
    )
}

#[test]
fn a_planted_foot_moves_with_the_floor_and_rolls_over_its_toes() {
    for speed in [0.5, 1.3] {
        let keys = format!("procedural.go = {{ kind = 'walk', speed = {speed} }}");
        let sliding = Scene::open(scene("demo:hero.glb", &keys).path("s.toml")).unwrap();
        assert!(share(&stillness(&over_floor(&sliding, "toe.L", speed))) < 0.1);

        let folder = scene("demo:hero.glb", &keys.replace('}', ", plant = true }"));
        let planted = Scene::open(folder.path("s.toml")).unwrap();
        let [ankle, toe] = ["foot.L", "toe.L"].map(|node| share(&stillness(&over_floor(&planted, node, speed))));
        assert!(ankle > 0.2 && toe > 0.45 && toe > ankle + 0.15, "at {speed} m/s: {ankle} {toe}");
        let path = over_floor(&planted, "foot.R", 0.0);
        assert!(path[0].distance(path[STEPS]) < 1e-4);

        let line = |left: &str, right: &str| {
            let [left, right] = [left, right].map(|node| over_floor(&planted, node, 0.0)[STEPS / 4]);
            (left - right).z
        };
        // With the left foot ahead, so is the left hip, and the left shoulder is behind.
        assert!(line("foot.L", "foot.R") > 0.2 && line("thigh.L", "thigh.R") > 0.01);
        assert!(line("upper_arm.L", "upper_arm.R") < -0.01);
    }
}

#[test]
fn a_planted_walk_neither_sinks_nor_floats() {
    let folder = scene("demo:hero.glb", "procedural.go = { kind = 'walk', plant = true }");
    let (floor, lowest) = lowest_vertices(&folder, 7);
    assert!(lowest.iter().all(|height| (-0.002..0.006).contains(&(height - floor))), "{floor} {lowest:?}");
}

#[test]
fn planting_needs_knees_and_four_beats_need_four_legs() {
    let refused = |model: &str, keys: &str, message: &str| {
        scene(model, &format!("procedural.go = {{ kind = 'walk', {keys} }}")).run("info s.toml").refuses(&[message]);
    };
    refused("demo:creature.glb", "plant = true", "knees");
    refused("demo:hero.glb", "plant = true, beats = 4", "four planted legs");
    refused("demo:hero.glb", "plant = true, beats = 3", "2 or 4");
}

#[test]
fn check_judges_a_planted_walk_against_the_floor_that_goes_by() {
    let folder = Folder::new();
    folder.write(
        "s.toml",
        "format = 1\nmodel = 'demo:hero.glb'\n[procedural.go]\nkind = 'walk'\nplant = true\nspeed = 1.2\n\
         [blends.stuck]\nkind = 'layer'\nbase = 'go'\nclip = 'idle'\nfade = 0.0\n",
    );
    let slides = |clip: &str| folder.run(&format!("check s.toml --clip {clip}")).exits(0).stdout.contains("foot-slide");
    assert!(!slides("go") && slides("stuck"));
}
