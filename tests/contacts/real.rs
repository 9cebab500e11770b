//! Other people's characters, judged on their own vertices.

use std::f32::consts::TAU;
use std::ops::Range;

use rigscope::glam::Vec3;
use rigscope::{Moment, Scene};

use super::VISIBLE;
use crate::support::{Folder, points, shared, world};

/// The lowest vertex at a time of an added clip, in parts of the character's height.
fn lowest_skin(character: &str, library: &str, clip: &str, time: f64) -> f64 {
    let folder = Folder::new();
    let [character, library] = [character, library].map(shared);
    folder.write("scene.toml", format!("format = 1\nmodel = {character:?}\nanimations = [{library:?}]"));
    let heights = |options: &str| -> Vec<f64> {
        let pose = folder.run(&format!("pose scene.toml --json --vertices {options}")).json();
        let vertices = pose["meshes"].as_array().unwrap().iter().flat_map(|mesh| mesh["positions"].as_array().unwrap());
        vertices.map(|vertex| vertex[1].as_f64().unwrap()).collect()
    };
    let top = heights("").into_iter().fold(0.0, f64::max);
    heights(&format!("--clip {clip} --time {time}")).into_iter().fold(f64::INFINITY, f64::min) / top
}

const ADD_ONS: &str = "corpus/mesh2motion/human-addon-animations.glb";

#[test]
#[ignore = "needs ../shared"]
fn a_scalp_called_hair_and_a_thigh_that_folds_stay_above_the_floor() {
    for (character, clip) in [
        ("harder/clips/quaternius/Male_Casual.fbx", "Sleeping"),
        ("samples/humanoids/quaternius/KnightCharacter.fbx", "Meditate"),
    ] {
        let lowest = lowest_skin(character, ADD_ONS, clip, 0.8);
        assert!(lowest.abs() < f64::from(VISIBLE), "{character}: {lowest}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_stiff_cape_stays_above_the_floor_as_its_wearer_falls_on_it() {
    let library = "corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf";
    for time in [1.0, 1.09, 1.17, 2.0] {
        let lowest =
            lowest_skin("corpus/kaykit/characters/Knight.glb", library, "Death01 --hide *Sword* --hide *Shield*", time);
        assert!(lowest > -f64::from(VISIBLE), "{time} s: {lowest}");
    }
}

/// Her head rolls over a bun that points straight down. As a plain GLB, she has no springs to help.
#[test]
#[ignore = "needs ../shared"]
fn hair_is_turned_out_of_the_floor_in_a_roll() {
    let folder = Folder::new();
    folder.run(&format!("export {} -o child.glb", shared(CHILD).display())).exits(0);
    let lowest = lowest_skin(folder.path("child.glb").to_str().unwrap(), LIBRARY, "Roll", 10.0 / 24.0);
    assert!(lowest > -f64::from(VISIBLE), "{lowest}");
}

const CHILD: &str = "harder/vrm/Godette_vrm_v4.vrm";

#[test]
#[ignore = "needs ../shared"]
fn a_jolt_does_not_whip_a_lock_of_hair_out_and_back() {
    let [model, clips] = [CHILD, "harder/clips/kaykit/Med_Simulation.glb"].map(shared);
    let options = format!("--animations {} --clip Rig_Medium|Sit_Floor_Down", clips.display());
    let report = Folder::new().run(&format!("check {} {options}", model.display())).exits(0).stdout;
    assert!(!report.contains("bone-flip"), "{report}");
}

/// The crotch of this knight follows three bones alike.
#[test]
#[ignore = "needs ../shared"]
fn a_coarse_mesh_that_crawls_does_not_float() {
    for time in [0.2, 0.5, 1.0] {
        let lowest = lowest_skin("samples/humanoids/quaternius/KnightCharacter.fbx", ADD_ONS, "Crawl", time);
        assert!(lowest < 0.005 && lowest > -f64::from(VISIBLE), "{time} s: {lowest}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn a_fast_run_on_short_legs_gains_no_flip() {
    let folder = Folder::new();
    let [knight, library] = ["corpus/kaykit/characters/Knight.glb", ADD_ONS].map(shared);
    folder.write("scene.toml", format!("format = 1\nmodel = {knight:?}\nanimations = [{library:?}]"));
    let index = Scene::open(folder.path("scene.toml")).unwrap().find_clip("Run Anime").unwrap();
    let report = folder.run(&format!("check scene.toml --clip-index {index} --json")).json();
    assert!(report["findings"].as_array().unwrap().iter().all(|finding| finding["code"] != "bone-flip"), "{report}");
}

/// The generalised winding number, which is near 1 inside even an open mesh.
fn winding(triangles: &[[Vec3; 3]], point: Vec3) -> f32 {
    let half_angle = |corners: &[Vec3; 3]| {
        let [a, b, c] = corners.map(|corner| (corner - point).normalize_or_zero());
        a.dot(b.cross(c)).atan2(1.0 + a.dot(b) + b.dot(c) + c.dot(a))
    };
    triangles.iter().map(half_angle).sum::<f32>() / TAU
}

/// A point counts as inside if it still is when moved by 1% of the height along any axis.
fn buried_share(points: &[Vec3], body: &[[Vec3; 3]], height: f32) -> f32 {
    let is_buried = |point: &&Vec3| {
        let mut steps = Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]);
        steps.all(|step| winding(body, **point + step * 0.01 * height) > 0.5)
    };
    points.iter().filter(is_buried).count() as f32 / points.len() as f32
}

#[test]
#[ignore = "needs ../shared"]
fn a_hand_that_is_caught_in_the_body_is_taken_out() {
    let cases = [
        ("corpus/kaykit/characters/Knight.glb", "Backflip", 0.94, ["Knight_ArmLeft", "hand.l", "Knight_Body"], 2.4),
        ("corpus/quaternius/robot/RobotExpressive.glb", "Confused", 0.49, ["Hand.R", "Palm2.R", "Head"], 4.5),
    ];
    for (character, clip, time, [arm, hand, body], height) in cases {
        let scene = Scene::builder(shared(character)).animations(shared(ADD_ONS)).open().unwrap();
        let frame = scene.evaluate(Moment::of(scene.find_clip(clip).unwrap(), time));
        let triangles_of = |name: &str| {
            let mut triangles = Vec::new();
            for mesh in scene.meshes().iter().filter(|mesh| mesh.name() == name) {
                let matrices: Vec<_> = mesh.matrices(&frame).collect();
                let posed = |vertex: u32| -> Vec3 {
                    let point = mesh.positions()[vertex as usize];
                    let pulls = mesh.influences(vertex as usize);
                    pulls.map(|(joint, weight)| matrices[joint].transform_point3(point) * weight).sum()
                };
                triangles.extend(mesh.triangles().iter().map(|corners| corners.map(posed)));
            }
            triangles
        };
        let palm = Vec3::from(frame.nodes()[scene.find_node(hand).unwrap()].translation);
        let corners = triangles_of(arm).into_iter().map(|corners| corners[0]);
        let points: Vec<Vec3> = corners.filter(|point| point.distance(palm) < 0.08 * height).step_by(3).collect();
        let body = triangles_of(body);
        let share = buried_share(&points, &body, height);
        assert!(!body.is_empty() && share <= 0.03, "{character}: {share}");
    }
}

const LIBRARY: &str = "corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf";
const SLIM_FIGURE: &str = "corpus/vrm/Crimsom.vrm";

/// The skin of a character that rests in a T, at a time of an added clip. Its parts are told by where they rest.
struct Skin {
    hands: [Vec<Vec3>; 2],
    /// All but the arms.
    body: Vec<[Vec3; 3]>,
    height: f32,
}

impl Skin {
    fn new(character: &str, library: &str, clip: &str, time: f64) -> Self {
        let folder = Folder::new();
        let [character, library] = [character, library].map(shared);
        folder.write("scene.toml", format!("format = 1\nmodel = {character:?}\nanimations = [{library:?}]"));
        let [rest, posed] = [String::new(), format!("--clip {clip} --time {time}")]
            .map(|options| folder.run(&format!("pose scene.toml --json --vertices {options}")).json());
        let body = &folder.run("info scene.toml --json").json()["body"];
        let joint = |role: &str| world(&rest["nodes"][body["bones"][role].as_u64().unwrap() as usize]).w_axis;
        let [shoulder, wrist] = ["leftUpperArm", "leftHand"].map(joint);
        let height = body["height"].as_f64().unwrap() as f32;
        let is_of_arm = |point: Vec3| point.x.abs() > 1.2 * shoulder.x.abs() && point.y > shoulder.y - 0.08 * height;

        let mut skin = Self { hands: Default::default(), body: Vec::new(), height };
        for (place, mesh) in Scene::open(character).unwrap().meshes().iter().enumerate() {
            let [rest, posed] = [&rest, &posed].map(|pose| {
                let positions: Vec<[f32; 3]> =
                    serde_json::from_value(pose["meshes"][place]["positions"].clone()).unwrap();
                positions.into_iter().map(Vec3::from).collect::<Vec<_>>()
            });
            for (rest, &posed) in rest.iter().zip(&posed).filter(|(rest, _)| rest.x.abs() > wrist.x.abs()) {
                skin.hands[usize::from(rest.x > 0.0)].push(posed);
            }
            let of_body =
                mesh.triangles().iter().filter(|corners| !corners.iter().any(|&at| is_of_arm(rest[at as usize])));
            skin.body.extend(of_body.map(|corners| corners.map(|at| posed[at as usize])));
        }
        skin
    }
}

#[test]
#[ignore = "needs ../shared"]
fn fingers_stay_out_of_skin_that_has_left_its_solid() {
    for (character, clip, time) in
        [("harder/humanoids/mesh2motion/human-bunny.glb", "Roll_RM", 0.5), (SLIM_FIGURE, "Sitting_Enter", 1.29)]
    {
        let Skin { hands, body, height } = Skin::new(character, LIBRARY, clip, time);
        let share = buried_share(&hands.concat(), &body, height);
        assert!(share <= 0.03, "{character}: {share}");
    }
}

#[test]
#[ignore = "needs ../shared"]
fn hands_that_are_clasped_on_the_chest_stay_together() {
    let Skin { hands: [left, right], height, .. } = Skin::new(SLIM_FIGURE, ADD_ONS, "Bow", 0.1);
    let gap = left.iter().flat_map(|a| right.iter().map(|b| a.distance(*b))).fold(f32::INFINITY, f32::min);
    assert!(gap < VISIBLE * height, "{gap}");
}

/// As three.js draws the source, its right hand slides up the thigh until 0.8 s.
#[test]
#[ignore = "needs ../shared"]
fn a_hand_that_slides_over_the_thigh_goes_on_touching_it() {
    let folder = Folder::new();
    let library = shared(LIBRARY);
    folder.write("scene.toml", format!("format = 1\nmodel = 'demo:hero.glb'\nanimations = [{library:?}]"));
    let info = folder.run("info scene.toml --contacts --json").json();
    let clip = info["clips"].as_array().unwrap().iter().find(|clip| clip["name"] == "Sitting_Exit").unwrap();
    let of_hand = clip["carried"].as_array().unwrap().iter().filter(|contact| contact["part"] == "rightHand");
    let until = of_hand.map(|contact| contact["until"].as_f64().unwrap()).fold(0.0, f64::max);
    assert!(until > 0.6, "{until}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_short_leg_does_not_lurch_where_it_is_folded_up() {
    let folder = Folder::new();
    let [model, take] = ["corpus/kaykit/characters/Knight.glb", "harder/clips/cmu/85_14_breakdance.fbx"].map(shared);
    let [corrected, plain] = [false, true].map(|is_plain| {
        let keys = format!("model = {model:?}\nanimations = [{take:?}]\nas_authored = {is_plain}");
        folder.write("scene.toml", format!("format = 1\n{keys}"));
        let scene = Scene::open(folder.path("scene.toml")).unwrap();
        let clip = scene.clips().len() - 1;
        let (_, duration) = scene.clips().nth(clip).unwrap();
        let bones = ["upperleg.l", "upperleg.r", "lowerleg.l", "lowerleg.r"].map(|name| scene.find_node(name).unwrap());
        let turns = |frame: u32| {
            let pose = scene.evaluate(Moment::of(clip, f64::from(frame) / 30.0));
            bones.map(|bone| pose.nodes()[bone].to_scale_rotation_translation().1)
        };
        let turns: Vec<_> = (0..(duration * 30.0) as u32).map(turns).collect();
        let steps = turns.windows(2).flat_map(|pair| (0..4).map(|bone| pair[0][bone].angle_between(pair[1][bone])));
        steps.map(f32::to_degrees).collect::<Vec<_>>()
    });
    let most_added = corrected.iter().zip(&plain).map(|(own, plain)| own - plain).fold(0.0, f32::max);
    assert!(most_added < 30.0, "{most_added}° in a frame");
}

const TOY_ON_THE_FLOOR: &str = "harder/clips/kaykit/Med_Simulation.glb";

/// How high the lowest vertex is that rests within some shares of the height, and near the middle.
fn lowest_of_trunk(character: &str, clip: &str, time: f64, heights: Range<f32>) -> f32 {
    let folder = Folder::new();
    let [character, library] = [character, TOY_ON_THE_FLOOR].map(shared);
    folder.write("scene.toml", format!("format = 1\nmodel = {character:?}\nanimations = [{library:?}]"));
    let [rest, posed] = [String::new(), format!("--clip Rig_Medium|{clip} --time {time}")].map(|options| {
        let pose = folder.run(&format!("pose scene.toml --json --vertices {options}")).json();
        pose["meshes"].as_array().unwrap().iter().flat_map(|mesh| points(&mesh["positions"])).collect::<Vec<Vec3>>()
    });
    let top = rest.iter().map(|point| point.y).fold(0.0, f32::max);
    let is_of_trunk = |point: &Vec3| heights.contains(&(point.y / top)) && point.x.abs() < 0.16 * top;
    rest.iter().zip(posed).filter(|(rest, _)| is_of_trunk(rest)).map(|(_, posed)| posed.y / top).fold(1.0, f32::min)
}

#[test]
#[ignore = "needs ../shared"]
fn a_seat_of_few_vertices_rests_on_the_floor() {
    let lowest = lowest_of_trunk("harder/clips/quaternius/Male_Casual.fbx", "Sit_Ups", 1.32, 0.35..0.6);
    assert!(lowest.abs() < VISIBLE, "{lowest}");
}

/// It lies on its side, and so on an arm that is nearly as thick as its trunk.
#[test]
#[ignore = "needs ../shared"]
fn freeing_an_arm_does_not_lever_the_body_off_the_floor() {
    let lowest = lowest_of_trunk("corpus/kenney/blocky/character-a.glb", "Lie_Idle", 1.0, 0.0..1.0);
    assert!(lowest < 0.05, "{lowest}");
}

/// Its upper arms have vertices only at their two ends.
#[test]
#[ignore = "needs ../shared"]
fn the_arms_of_a_very_coarse_figure_hang_as_they_were_keyed() {
    let folder = Folder::new();
    folder.write("library.glb", &*super::LIBRARY);
    let model = shared("corpus/khronos/RiggedFigure/glTF-Draco/RiggedFigure.gltf");
    let [corrected, plain] = [false, true].map(|is_plain| {
        let keys = format!("model = {model:?}\nanimations = ['library.glb']\nas_authored = {is_plain}");
        folder.write("scene.toml", format!("format = 1\n{keys}"));
        let scene = Scene::open(folder.path("scene.toml")).unwrap();
        let frame = scene.evaluate(Moment::of(scene.find_clip("stand").unwrap(), 0.5));
        frame.nodes()[scene.find_node("arm_joint_L_2").unwrap()].translation
    });
    assert!(corrected.distance(plain) < 0.06, "{corrected} {plain}");
}
