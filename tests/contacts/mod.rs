//! Retargeted clips touch what their source touches, and pass through nothing. The judge is the formula of each
//! mannequin's skin, which knows nothing of rigscope's solids.

mod gestures;
pub mod mannequin;
mod real;

use std::sync::LazyLock;

use rigscope::glam::{Affine3A, Quat, Vec3};
use rigscope::{Moment, Scene};

use self::gestures::{DURATION, HELD};
use self::mannequin::{Build, Mannequin};
use crate::support::{Folder, shared};

static LIBRARY: LazyLock<Vec<u8>> = LazyLock::new(|| gestures::library(30.0).glb());

const BUILDS: [Build; 4] = [
    Build { head: 1.5, belly: 1.5, arms: 0.9, legs: 1.0 },
    Build { head: 0.8, belly: 0.8, arms: 1.2, legs: 0.8 },
    Build { head: 1.0, belly: 1.0, arms: 0.85, legs: 1.15 },
    Build { head: 2.0, belly: 1.7, arms: 1.0, legs: 0.7 },
];
const BODY: [&str; 8] = ["head", "chest", "spine", "hips", "thigh.L", "thigh.R", "shin.L", "shin.R"];
const ARMS: [&str; 4] = ["forearm.L", "forearm.R", "hand.L", "hand.R"];
/// In parts of the height.
const VISIBLE: f32 = 0.015;

/// A mannequin that plays the library.
struct Player {
    figure: Mannequin,
    scene: Scene,
    folder: Folder,
}

/// For each bone, the matrix from the T to a pose.
struct Posed<'a> {
    figure: &'a Mannequin,
    matrices: Vec<Affine3A>,
}

impl Player {
    fn new(build: Build, keys: &str) -> Self {
        Self::of(Mannequin::new(build), keys)
    }

    fn of(figure: Mannequin, keys: &str) -> Self {
        let folder = Folder::new();
        folder.write("figure.glb", figure.gltf().glb()).write("library.glb", &*LIBRARY);
        folder.write(
            "scene.toml",
            format!("format = 1\nmodel = 'figure.glb'\nanimations = ['library.glb']\nretarget = 'always'\n{keys}"),
        );
        Self { figure, scene: Scene::open(folder.path("scene.toml")).unwrap(), folder }
    }

    fn at(&self, clip: &str, time: f64) -> Posed<'_> {
        let frame = self.scene.evaluate(Moment::of(self.scene.find_clip(clip).unwrap(), time));
        let matrices = self
            .figure
            .bones
            .iter()
            .zip(frame.nodes())
            .map(|(bone, &node)| node * Affine3A::from_translation(-bone.place));
        Posed { figure: &self.figure, matrices: matrices.collect() }
    }

    fn frames<'a>(&'a self, clip: &'a str) -> impl Iterator<Item = Posed<'a>> {
        (0..=(DURATION * 30.0) as usize).map(move |frame| self.at(clip, frame as f64 / 30.0))
    }

    fn clips(&self) -> impl Iterator<Item = &str> {
        self.scene.clips().map(|(name, _)| name)
    }
}

/// All lengths are parts of the height.
impl Posed<'_> {
    fn skin(&self, name: &str) -> Vec<Vec3> {
        let bone = self.figure.index(name);
        self.figure.bones[bone]
            .shape
            .triangles()
            .into_iter()
            .step_by(6)
            .map(|point| self.matrices[bone].transform_point3(point))
            .collect()
    }

    fn lowest(&self, names: &[&str]) -> f32 {
        names.iter().flat_map(|name| self.skin(name)).map(|point| point.y).fold(f32::INFINITY, f32::min)
            / self.figure.height
    }

    /// How far each vertex of a bone is from the skin of others.
    fn distances(&self, name: &str, others: &[&str]) -> Vec<f32> {
        let others: Vec<_> = others
            .iter()
            .map(|other| self.figure.index(other))
            .map(|bone| (self.figure.bones[bone].shape, self.matrices[bone].inverse()))
            .collect();
        let distance = |point: Vec3| {
            others
                .iter()
                .map(|(shape, unpose)| shape.distance(unpose.transform_point3(point)))
                .fold(f32::INFINITY, f32::min)
        };
        self.skin(name).into_iter().map(|point| distance(point) / self.figure.height).collect()
    }

    fn gap(&self, name: &str, others: &[&str]) -> f32 {
        self.distances(name, others).into_iter().fold(f32::INFINITY, f32::min)
    }

    fn buried_share(&self) -> f32 {
        let distances: Vec<f32> = ARMS.iter().flat_map(|arm| self.distances(arm, &BODY)).collect();
        distances.iter().filter(|&&distance| distance < -0.01).count() as f32 / distances.len() as f32
    }

    fn turn(&self, bone: usize) -> Quat {
        Quat::from_affine3a(&self.matrices[bone])
    }
}

#[track_caller]
fn assert_none(faults: Vec<String>) {
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn the_floor_bears_what_rests_on_it_and_nothing_goes_under() {
    let seat = ["hips", "thigh.L"];
    let resting: [(&str, &[&[&str]]); 3] = [
        ("crawl", &[&["hand.L"], &["hand.R"], &["thigh.L", "shin.L"], &["thigh.R", "shin.R"]]),
        ("sit", &[&["hand.L"], &["hand.R"], &seat]),
        ("lie", &[&["head"], &["chest", "spine"], &seat]),
    ];
    let mut faults = Vec::new();
    for build in BUILDS {
        let player = Player::new(build, "");
        let all: Vec<&str> = player.figure.bones.iter().map(|bone| bone.name.as_str()).collect();
        for (clip, parts) in resting {
            let lowest = player.frames(clip).map(|posed| posed.lowest(&all)).fold(0.0, f32::min);
            faults.extend((lowest < -VISIBLE).then(|| format!("{build:?} sinks {lowest} in {clip}")));
            let [held, last] = [HELD, DURATION].map(|time| player.at(clip, time));
            for part in parts {
                let height = held.lowest(part);
                let slip = held.skin(part[0])[0].distance(last.skin(part[0])[0]) / player.figure.height;
                faults.extend(
                    (height > VISIBLE || slip > 0.005)
                        .then(|| format!("{build:?}, {clip}: {part:?} is at {height}, slips {slip}")),
                );
            }
        }
    }
    assert_none(faults);
}

#[test]
fn a_cape_and_a_tail_lie_on_the_floor_and_are_left_alone_above_it() {
    let hanging = ["cape", "cape_hem", "tail"];
    let [mended, plain] =
        ["", "as_authored = true"].map(|keys| Player::of(Mannequin::new(BUILDS[0]).with_cape_and_tail(), keys));
    for clip in ["lie", "sit"] {
        assert!(plain.at(clip, HELD).lowest(&hanging) < -0.1, "{clip}");
        let lowest = mended.frames(clip).map(|posed| posed.lowest(&hanging)).fold(0.0, f32::min);
        assert!(lowest > -VISIBLE, "{clip}: {lowest}");
    }

    let standing = mended.at("salute", HELD);
    let [chest, hem] = ["chest", "cape_hem"].map(|name| standing.turn(mended.figure.index(name)));
    assert!(chest.abs_diff_eq(hem, 1e-4), "{chest} {hem}");
}

const TOUCHES: [(&str, &str, &[&str]); 7] = [
    ("salute", "hand.R", &["head"]),
    ("chin", "hand.L", &["head"]),
    ("heart", "hand.R", &["chest"]),
    ("akimbo", "hand.L", &["hips", "spine", "thigh.L"]),
    ("clap", "hand.L", &["hand.R"]),
    ("knees", "hand.L", &["thigh.L", "shin.L"]),
    ("knees", "hand.R", &["thigh.R", "shin.R"]),
];

#[test]
fn touches_carry_over_to_any_build() {
    let mut faults = Vec::new();
    for build in BUILDS {
        let player = Player::new(build, "");
        for (clip, hand, touched) in TOUCHES {
            let gap = player.at(clip, HELD).gap(hand, touched);
            faults.extend((gap.abs() > VISIBLE).then(|| format!("{build:?}, {clip}: {gap}")));
        }
        // The like place: the brow's right half, and not the cheek or the ear.
        let posed = player.at("salute", HELD);
        let distances = posed.distances("hand.R", &["head"]);
        let (tip, _) = posed.skin("hand.R").into_iter().zip(distances).min_by(|a, b| a.1.total_cmp(&b.1)).unwrap();
        let head = player.figure.index("head");
        let shape = player.figure.bones[head].shape;
        let place = (posed.matrices[head].inverse().transform_point3(tip) - shape.line[0]) / shape.radii;
        faults.extend(
            (place.angle_between(Vec3::new(-0.6, 0.35, 0.7)) > 0.35).then(|| format!("{build:?} salutes at {place}")),
        );
    }
    assert_none(faults);
}

#[test]
fn a_capture_with_many_frames_keeps_its_contacts_and_its_bones_in_every_one() {
    let Player { figure, folder, .. } = Player::new(BUILDS[0], "");
    folder.write("library.glb", gestures::library(120.0).glb());
    let player = Player { figure, scene: Scene::open(folder.path("scene.toml")).unwrap(), folder };
    let bones = &player.figure.bones;
    let all: Vec<&str> = bones.iter().map(|bone| bone.name.as_str()).collect();
    for time in [0.0, 1.0, 2.0, 3.0].map(|frame| HELD + frame / 120.0) {
        for (clip, hand, touched) in TOUCHES {
            let gap = player.at(clip, time).gap(hand, touched);
            assert!(gap.abs() < VISIBLE, "{clip} at {time} s: {gap}");
        }
    }
    for clip in ["crawl", "heart"] {
        for frame in 30..90 {
            let posed = player.at(clip, f64::from(frame) / 120.0);
            assert!(posed.lowest(&all) > -VISIBLE && posed.buried_share() < 0.03, "{clip}, frame {frame}");
            for (place, bone) in bones.iter().enumerate().skip(1) {
                let [own, on_parent] =
                    [place, bone.parent.unwrap()].map(|on| posed.matrices[on].transform_point3(bone.place));
                assert!(own.distance(on_parent) < 1e-4, "{clip}, frame {frame}: {}", bone.name);
            }
        }
    }
}

#[test]
fn a_brief_pat_is_a_touch() {
    let gap = Player::new(BUILDS[1], "").at("pat", f64::from(gestures::EASING_IN) + 0.03).gap("hand.R", &["chest"]);
    assert!(gap.abs() < VISIBLE, "{gap}");
}

#[test]
fn a_hand_behind_the_back_stays_behind_however_thick_the_body_is() {
    for belly in [1.5, 2.2, 2.8] {
        let player = Player::new(Build { belly, ..Build::ADULT }, "");
        let posed = player.at("back", HELD);
        let foremost = posed.skin("hand.R").into_iter().map(|point| point.z).fold(f32::MIN, f32::max);
        let gap = posed.gap("hand.R", &["hips", "spine"]);
        assert!(foremost < 0.0 && gap.abs() < VISIBLE, "{belly}: reaches {foremost} ahead, {gap} from the back");
    }
}

#[test]
fn touches_carry_over_from_a_file_without_a_mesh() {
    let player = Player::new(BUILDS[1], "");
    for (clip, hand, touched) in
        [("heart", "hand.R", "chest"), ("clap", "hand.L", "hand.R"), ("chin", "hand.L", "head")]
    {
        player.folder.run(&format!("export library.glb --clip {clip} -o bare.bvh")).exits(0);
        let scene = Scene::builder(player.folder.path("figure.glb")).animations(player.folder.path("bare.bvh"));
        let bare = Player { figure: Mannequin::new(BUILDS[1]), scene: scene.open().unwrap(), folder: Folder::new() };
        let gap = bare.at("bare", HELD).gap(hand, &[touched]);
        assert!(gap.abs() < VISIBLE, "{clip}: {gap}");
    }
}

#[test]
fn short_arms_find_their_way_around_a_huge_belly() {
    let cases = [
        (Build { head: 2.4, belly: 2.3, arms: 0.6, legs: 0.7 }, "knees", "hand.L", ["thigh.L", "shin.L"]),
        (Build { head: 2.4, belly: 2.3, arms: 0.6, legs: 0.7 }, "knees", "hand.R", ["thigh.R", "shin.R"]),
        (Build { head: 2.4, belly: 2.8, arms: 0.6, legs: 1.1 }, "clap", "hand.L", ["hand.R"; 2]),
    ];
    for (build, clip, hand, touched) in cases {
        let player = Player::new(build, "");
        let gap = player.at(clip, HELD).gap(hand, &touched);
        let buried = player.frames(clip).step_by(2).map(|posed| posed.buried_share()).fold(0.0, f32::max);
        assert!(gap.abs() < VISIBLE && buried < 0.03, "{clip}, {hand}: {gap} apart, {buried} buried");
    }
}

#[test]
fn arms_stay_out_of_the_body_and_gain_no_jumps() {
    let mut faults = Vec::new();
    for build in BUILDS {
        let [player, plain] = ["", "as_authored = true"].map(|keys| Player::new(build, keys));
        for clip in player.clips() {
            let buried = player.frames(clip).map(|posed| posed.buried_share()).fold(0.0, f32::max);
            let [step, usual] = [&player, &plain].map(|player| {
                let frames: Vec<Posed> = player.frames(clip).collect();
                let steps = |pair: &[Posed]| {
                    (0..player.figure.bones.len())
                        .map(|bone| pair[0].turn(bone).angle_between(pair[1].turn(bone)))
                        .fold(0.0, f32::max)
                };
                frames.windows(2).map(steps).fold(0.0, f32::max).to_degrees()
            });
            faults.extend(
                (buried > 0.03 || step > usual + 12.0)
                    .then(|| format!("{build:?}, {clip}: {buried} buried, steps of {step}° for {usual}°")),
            );
        }
    }
    assert_none(faults);
}

#[test]
fn arms_stay_out_of_a_huge_head_and_belly() {
    let mut faults = Vec::new();
    for (head, belly, arms) in [(3.2, 2.6, 1.0), (2.6, 3.2, 0.7), (3.6, 1.6, 0.6)] {
        let player = Player::new(Build { head, belly, arms, legs: 0.6 }, "");
        for clip in ["salute", "chin", "heart", "clap", "crawl"] {
            let buried = player.frames(clip).step_by(2).map(|posed| posed.buried_share()).fold(0.0, f32::max);
            faults.extend((buried > 0.03).then(|| format!("head {head}, belly {belly}, {clip}: {buried}")));
        }
    }
    assert_none(faults);
}

#[test]
fn as_authored_shows_the_faults_that_are_otherwise_mended_and_check_finds_them() {
    let [mended, plain] = ["", "as_authored = true"].map(|keys| Player::new(BUILDS[3], keys));
    assert!(plain.at("salute", HELD).buried_share() > 0.1 && plain.at("crawl", HELD).lowest(&["hand.L"]) < -0.03);
    let findings = |options: &str| {
        let report = mended.folder.run(&format!("check scene.toml --clip salute --json {options}")).json();
        report["findings"]
            .as_array()
            .unwrap()
            .iter()
            .filter(|finding| finding["code"] == "self-clipping")
            .cloned()
            .collect::<Vec<_>>()
    };
    assert_eq!(findings(""), [] as [serde_json::Value; 0]);
    assert!(findings("--as-authored").iter().any(|finding| finding["subject"] == "hand.R"));
}

#[test]
fn an_equal_body_plays_exactly_the_source() {
    let player = Player::new(Build::ADULT, "");
    let source = Scene::open(player.folder.path("library.glb")).unwrap();
    for clip in 0..source.clips().len() {
        let [own, played] = [&source, &player.scene].map(|scene| scene.evaluate(Moment::of(clip, HELD)));
        assert!(own.palette().iter().zip(played.palette()).all(|(a, b)| a.abs_diff_eq(*b, 1e-4)), "clip {clip}");
    }
}

#[test]
fn the_same_skeleton_under_a_larger_head_keeps_out_of_it() {
    let player = Player::new(Build { head: 1.6, ..Build::ADULT }, "");
    assert!(player.at("salute", HELD).gap("hand.R", &["head"]).abs() < VISIBLE);
}

#[test]
fn a_contact_is_listed_and_can_be_switched_off() {
    let build = Build { head: 0.5, arms: 0.8, ..Build::ADULT };
    let release =
        "[[retargeting]]\nfile = 'library.glb'\nrelease = [{ clip = 'salute', part = 'rightHand', time = 1.2 }]";
    let [held, released] = ["", release].map(|keys| Player::new(build, keys));
    let [near, far] = [&held, &released].map(|player| player.at("salute", HELD).gap("hand.R", &["head"]));
    assert!(near < VISIBLE && far > 1.5 * VISIBLE, "{near} {far}");
    assert!(released.at("chin", HELD).gap("hand.L", &["head"]) < VISIBLE);

    let info = released.folder.run("info scene.toml --contacts --json").json();
    let salute = info["clips"].as_array().unwrap().iter().find(|clip| clip["name"] == "salute").unwrap();
    let touch = salute["carried"].as_array().unwrap().iter().find(|contact| contact["part"] == "rightHand").unwrap();
    assert!(touch["on"] == "head" && touch["released"] == true && touch["until"].as_f64().unwrap() > HELD, "{touch}");

    released.folder.write("bad.toml", released.folder.read("scene.toml").replace("rightHand", "rihgtHand"));
    released.folder.run("info bad.toml").refuses(&["rihgtHand", "rightHand"]);
}

#[test]
fn what_is_out_of_reach_is_approached_and_reported() {
    let short = Player::new(Build { arms: 0.25, ..Build::ADULT }, "");
    let report = short.folder.run("check scene.toml --clip akimbo --json").json();
    let missed =
        report["findings"].as_array().unwrap().iter().find(|finding| finding["code"] == "missed-contact").unwrap();
    let hips = short.figure.bones[short.figure.index("hips")].shape;
    let place = hips.line[0].lerp(hips.line[1], 0.6) + Vec3::new(1.0, 0.0, 0.35).normalize() * hips.radii;
    let hand = short.at("akimbo", HELD).skin("hand.L");
    let measured = hand.iter().map(|point| point.distance(place)).fold(f32::INFINITY, f32::min) / short.figure.height;
    let reported = missed["metres"].as_f64().unwrap() as f32 / short.figure.height;
    assert!(measured > 3.0 * VISIBLE && (reported - measured).abs() < 2.0 * VISIBLE, "{missed} {measured}");
}

#[test]
#[ignore = "needs ../shared"]
fn a_toys_walk_on_an_adult_is_no_lunge() {
    let figure = Mannequin::new(Build::ADULT);
    let folder = Folder::new();
    folder.write("figure.glb", figure.gltf().glb());
    let knight = shared("corpus/kaykit/characters/Knight.glb");
    let scene = Scene::builder(folder.path("figure.glb")).animations(knight).open().unwrap();
    let clip = scene.find_clip("Walking_A").unwrap();
    let [hip, left, right] = ["thigh.L", "foot.L", "foot.R"].map(|name| figure.index(name));
    let leg = figure.bones[hip].place.distance(figure.bones[left].place);
    for frame in 0..32 {
        let pose = scene.evaluate(Moment::of(clip, f64::from(frame) / 30.0));
        let [hip, left, right] =
            [hip, left, right].map(|bone| (Vec3::from(pose.nodes()[bone].translation) - Vec3::Y * 0.08) / leg);
        // People walk with their hips above 0.85 legs, their ankles below 0.3, and steps of under 0.9.
        assert!(hip.y > 0.85 && left.y < 0.3 && (left.z - right.z).abs() < 0.9, "frame {frame}: {hip} {left} {right}");
    }
}
