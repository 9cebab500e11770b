//! What no picture shows: files and clips that a `*` no longer finds, and events.

use super::*;

/// Two characters with two weapons each, in two clips.
fn armoury() -> Folder {
    let folder = project(&[]);
    let sword = std::fs::read(folder.path("sword.glb")).unwrap();
    for name in ["knight", "knight-red"] {
        folder.write(&format!("cast/{name}.glb"), arm(&["wave", "hail"], 0.0).glb());
    }
    folder.write("cast/skin.png", skin(|_, _| ORANGE)).write("arms/axe.glb", &sword).write("arms/club.glb", &sword);
    write_suite(
        &folder,
        &["name = 'held'\nfiles = 'cast/*.glb'\nprops = 'arms/*.glb'\nclips = '*'\nmirrors = [false, true]"],
    );
    results(&folder, "--update --poses-only", 0);
    folder
}

/// Takes out of every record what version 0.1.1 did not write.
pub(super) fn as_released(folder: &Folder) {
    for file in snapshot(folder).into_keys().filter(|file| file.ends_with(".toml")) {
        let file = format!("references/{file}");
        let mut record: toml_edit::DocumentMut = folder.read(&file).parse().unwrap();
        record.retain(|key, _| !["version", "suite", "inputs", "origin", "events"].contains(&key));
        folder.write(&file, record.to_string());
    }
}

fn failures(folder: &Folder) -> Vec<String> {
    let results = results(folder, "--poses-only", 1);
    column(&results, "cause").into_iter().filter(|cause| !cause.is_empty()).map(str::to_owned).collect()
}

#[test]
fn a_file_or_a_clip_that_a_star_no_longer_finds_fails_until_an_update() {
    for (file, cause) in [("arms/axe.glb", "prop `axe.glb`"), ("cast/knight-red.glb", "file `knight-red.glb`")] {
        let folder = armoury();
        std::fs::rename(folder.path(file), folder.path("away")).unwrap();
        assert_eq!(failures(&folder), vec![format!("{cause} is missing"); 8]);
        results(&folder, "--poses-only --update", 0);
        assert_eq!(results(&folder, "--poses-only", 0)["stale"].as_array().unwrap().len(), 8);
        // Otherwise its next loss would pass.
        std::fs::rename(folder.path("away"), folder.path(file)).unwrap();
        assert_eq!(failures(&folder).len(), 8);
    }
    let folder = armoury();
    folder.write("cast/knight.glb", arm(&["wave"], 0.0).glb());
    assert_eq!(failures(&folder), ["clip `hail` is missing"; 4]);
}

#[test]
fn references_that_state_no_origin_notice_a_loss_too() {
    let folder = armoury();
    as_released(&folder);
    results(&folder, "--poses-only", 0);
    folder.write("cast/knight.glb", arm(&["wave"], 0.0).glb());
    assert_eq!(failures(&folder), ["clip `hail` is missing"; 4]);
    std::fs::remove_file(folder.path("arms/axe.glb")).unwrap();
    assert_eq!(failures(&folder).len(), 8 + 2);
}

#[test]
fn shots_that_the_suite_no_longer_asks_for_are_only_stale() {
    for is_released in [false, true] {
        let folder = armoury();
        if is_released {
            as_released(&folder);
        }
        for (from, to) in [("[false, true]", "[false]"), ("'*'", "['*', '!hail']"), ("arms/*", "arms/c*")] {
            edit(&folder, "suite.toml", from, to);
            results(&folder, "--poses-only", 0);
        }
    }
}

#[test]
fn an_event_that_moves_goes_or_comes_fails() {
    let folder = project(&[&format!("{WAVE}\nfps = 30")]);
    let hit = |frames: &str| format!("[[events]]\nclip = 'wave'\nname = 'hit'\n{frames}\n");
    let with = |events: &str| folder.write("arm.rig.toml", format!("{SCENE}{events}"));
    results(with(&hit("frame = 3")), "--update --poses-only", 0);
    for (events, expected) in [
        (hit("frame = 6"), "event `hit` is at 0.200 s, and was at 0.100 s"),
        (hit("frames = [3, 6]"), "event `hit` is at 0.100 to 0.200 s, and was at 0.100 s"),
        (String::new(), "event `hit` at 0.100 s is missing"),
        (hit("frame = 3").repeat(2), "event `hit` at 0.100 s is new"),
    ] {
        assert_eq!(cause(with(&events), "--poses-only"), expected);
    }

    // A reference that says nothing of events passes, and an update adds them.
    as_released(with(&hit("frame = 3")));
    results(&folder, "--poses-only", 0);
    assert_eq!(column(&results(&folder, "--update --poses-only", 0), "status"), ["updated"]);
    results(with(""), "--poses-only", 1);
}
