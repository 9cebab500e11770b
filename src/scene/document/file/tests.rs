use fastrand::Rng;

use super::*;
use crate::scene::document::{Cut, NamedPose, PlaneSetting, Prop, ReferenceSetting, Socket, Split, StanceRule, Triple};

const TEXT: &str = r#"# The knight, by hand.
format = 1
model  = 'knight.glb'   # version 3
hide = [
    "*Shield*",  # too heavy
]
placement.scale = 2

[props.sword]
model = "./props/sword.glb"
socket = "right"
pivot = [0, 1.2e-1, +0.50]  # the grip
off_hand = { socket = "left", point = [0, 0.030, 0] }

# The palm, not the wrist.
[sockets.right]
rotation = [ 0, 0, 90 ]   # blade forward
bone = "hand.R"

[[splits]]
definitions = "cuts.txt"

[sockets.left]
bone = "hand.L"

[morphs]
scale = 0.5  # a fish's

[mirror]  # see the notes
reference = { clip = "idle", frame = 3 }
"#;

fn opened(text: &str) -> SceneFile {
    SceneFile::parse(Path::new("rigs/knight.rig.toml"), text.to_owned())
        .unwrap_or_else(|error| panic!("{error}\n{text}"))
}

fn edited(text: &str, edit: impl FnOnce(&mut Document)) -> String {
    let file = opened(text);
    let mut document = file.document.clone();
    edit(&mut document);
    SceneFile::render(&document, &file.path, Some(&file)).unwrap()
}

#[test]
fn an_unchanged_scene_is_saved_byte_for_byte() {
    for text in [TEXT.to_owned(), TEXT.replace('\n', "\r\n")] {
        assert_eq!(edited(&text, |_| {}), text);
    }
}

#[test]
fn an_edit_changes_only_its_own_text() {
    type Edit = fn(&mut Document);
    let edits: [(Edit, &str, &str); 8] = [
        (|scene| scene.props["sword"].pivot.as_mut().unwrap()[0] = 0.25, "[0, 1.2e-1,", "[0.25, 1.2e-1,"),
        (|scene| scene.sockets["right"].rotation = [0.0; 3], "[ 0, 0, 90 ]", "[ 0, 0, 0.0 ]"),
        (|scene| scene.sockets["left"].inherit_scale = true, "\"hand.L\"\n", "\"hand.L\"\ninherit_scale = true\n"),
        (|scene| scene.props["sword"].off_hand.as_mut().unwrap().point[2] = -1.0, "0.030, 0]", "0.030, -1.0]"),
        (|scene| scene.placement.scale = 0.1, "scale = 2", "scale = 0.1"),
        (|scene| scene.model = "rigs/new/k.glb".into(), "'knight.glb'", "\"new/k.glb\""),
        (|scene| scene.mirror.reference = None, "reference = { clip = \"idle\", frame = 3 }\n", ""),
        (|scene| rename(scene, "right", "palm"), "[sockets.right]", "[sockets.palm]"),
    ];
    for (edit, before, after) in edits {
        assert_eq!(edited(TEXT, edit), TEXT.replace(before, after));
        assert_eq!(edited(&TEXT.replace('\n', "\r\n"), edit), TEXT.replace(before, after).replace('\n', "\r\n"));
    }
}

fn rename(scene: &mut Document, from: &str, to: &str) {
    if let Some(place) = scene.sockets.get_index_of(from) {
        let _ = scene.sockets.replace_index(place, to.to_owned());
    }
}

#[test]
fn a_new_file_has_sections_and_no_defaults() {
    let mut scene = Document::of_model(Path::new("models/knight.glb"));
    let socket = scene.socket_like(Socket::on("hand.R"));
    scene.add_prop(Prop::new(Path::new("rigs/sword.glb"), socket));
    scene.clips.insert("left punch".into(), Cut::new(None, [41.0, 45.5]));
    let wanted = "format = 1\nmodel = \"../models/knight.glb\"\n\n[clips.\"left punch\"]\nframes = [41, 45.5]\n\n\
                  [sockets.\"hand.R\"]\nbone = \"hand.R\"\n\n[props.sword]\nmodel = \"sword.glb\"\nsocket = \"hand.R\"\n";
    assert_eq!(SceneFile::render(&scene, Path::new("rigs/a.rig.toml"), None).unwrap(), wanted);
}

#[test]
fn a_scene_saved_elsewhere_still_finds_its_files() {
    let file = opened(TEXT);
    let text = SceneFile::render(&file.document, Path::new("copy.toml"), Some(&file)).unwrap();
    assert!(text.contains("\"rigs/knight.glb\"   # version 3") && text.contains("\"rigs/props/sword.glb\""), "{text}");

    let demo = SceneFile::open(Path::new("demo:take")).unwrap();
    let text = SceneFile::render(&demo.document, Path::new("copy.toml"), Some(&demo)).unwrap();
    assert_eq!(SceneFile::parse(Path::new("copy.toml"), text).unwrap().document, demo.document);
}

#[test]
fn a_number_that_cannot_be_read_back_is_not_saved() {
    let file = opened(TEXT);
    let document = Document { fps: Some(f64::NAN), ..file.document.clone() };
    assert!(SceneFile::render(&document, &file.path, Some(&file)).unwrap_err().message().contains("cannot be saved"));
}

fn random_edit(scene: &mut Document, random: &mut Rng) {
    let name = ["left", "right", "a.b", "mirror", "scale", "é \"x\""][random.usize(..6)].to_owned();
    let triple: Triple = if random.bool() { [0.0; 3] } else { [(); 3].map(|()| f64::from(random.i8(..)) / 8.0) };
    let number = [1.0, 0.5][random.usize(..2)];
    let flag = random.bool();
    let prop = scene.props.values_mut().last();
    match random.u8(..17) {
        0 => drop(scene.sockets.insert(name, Socket { rotation: triple, inherit_scale: flag, ..Socket::on("hips") })),
        1 => drop(scene.sockets.shift_remove(&name)),
        2 => rename(scene, "right", &name),
        3 => drop(scene.add_prop(Prop::new(Path::new("rigs/axe.glb"), name))),
        4 => drop(scene.props.pop()),
        5 => {
            if let Some(prop) = prop {
                (prop.pivot, prop.scale) = (Some(triple), Some(number));
            }
        }
        6 => {
            if let Some(off) = prop.and_then(|prop| prop.off_hand.as_mut()) {
                off.rotation = flag.then_some(triple);
            }
        }
        7 => scene.hide = vec![name; random.usize(..3)],
        8 => (scene.placement.translation, scene.placement.scale) = (triple, number),
        9 => scene.splits.insert(0, Split { take: flag.then_some(name), definitions: "rigs/b.txt".into() }),
        10 => drop(scene.splits.pop()),
        11 if flag => drop(scene.morphs.shift_remove(&name)),
        11 => drop(scene.morphs.insert(name, number)),
        12 if flag => drop(scene.grips.entry(name).or_default().bones.pop()),
        12 => drop(scene.grips.entry(name.clone()).or_default().bones.insert(name, triple)),
        13 => scene.mirror.reference = flag.then_some(ReferenceSetting::Pose(NamedPose::Bind)),
        14 => scene.mirror.plane = flag.then_some(PlaneSetting { normal: triple, offset: number }),
        15 => scene.mirror.pairs = vec![[name.clone(), name]; random.usize(..3)],
        _ => (scene.fps, scene.mirror.stance) = if flag { (Some(24.0), StanceRule::Pose) } else { Default::default() },
    }
}

#[test]
fn any_run_of_edits_and_saves_reads_back_the_same() {
    let inline = "format = 1\nmodel = 'a.glb'\nsockets = { right = { bone = 'a' } }\nsplits = [{ definitions = 'a' }]\n\
                  grips.left.bones.a = [1, 2, 3]\n[mirror.reference]\nclip = 'idle'\n[mirror.plane]\nnormal = [1, 0, 0]";
    for seed in 0..150 {
        let mut random = Rng::with_seed(seed);
        let mut file = opened([TEXT, inline][seed as usize % 2]);
        for _ in 0..8 {
            let mut document = file.document.clone();
            for _ in 0..random.usize(1..4) {
                random_edit(&mut document, &mut random);
            }
            file = opened(&SceneFile::render(&document, &file.path, Some(&file)).unwrap());
            assert_eq!(file.document, document, "seed {seed}:\n{}", file.text);
        }
        assert!(seed % 2 == 1 || file.text.starts_with("# The knight, by hand.\n"), "seed {seed}");
    }
}

/// The test runs itself under a limit on the size of files, and the system kills it as it writes past that.
#[test]
#[cfg(unix)]
fn being_killed_in_the_middle_of_a_save_leaves_the_old_file() {
    if let Some(path) = std::env::var_os("SAVE_TO") {
        let file = SceneFile::open(path.as_ref()).unwrap();
        let document = Document { hide: vec!["mesh".to_owned(); 1_000], ..file.document.clone() };
        SceneFile::save(&document, &file.path, Some(&file)).unwrap();
        return;
    }
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("knight.rig.toml");
    std::fs::write(&path, TEXT).unwrap();
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -c 0; ulimit -f 1; exec \"$0\" killed_in_the_middle_of_a_save"]);
    let status = limited.arg(std::env::current_exe().unwrap()).env("SAVE_TO", &path).output().unwrap().status;
    assert_eq!((status.code(), std::fs::read_dir(folder.path()).unwrap().count()), (None, 2));
    assert_eq!(std::fs::read_to_string(&path).unwrap(), TEXT);
}

#[test]
fn a_scene_is_saved_over_a_scene_and_over_no_other_toml() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.toml");
    let document = Document::of_model("demo:hero.glb".as_ref());
    for other in ["[package]\nname = 'game'", "format = 1\nshots = []", "format = 1\nmodel = 'a.glb'\nkind = 'blade'"] {
        std::fs::write(&path, other).unwrap();
        assert!(SceneFile::save(&document, &path, None).unwrap_err().message().contains("is not a scene file"));
        assert_eq!(std::fs::read_to_string(&path).unwrap(), other);
    }
    std::fs::write(&path, TEXT).unwrap();
    let saved = SceneFile::save(&document, &path, None).unwrap();
    std::fs::write(&path, "<<<<<<< HEAD").unwrap();
    SceneFile::save(&document, &path, Some(&saved)).unwrap();
}
