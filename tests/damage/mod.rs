//! Plants damage at seeded random places in whole characters, and runs the command that the manual names for it.

pub mod character;
mod harmless;
mod kinds;

use std::collections::BTreeSet;

use fastrand::Rng;
use rayon::prelude::*;

use self::character::Character;
use self::kinds::{Catcher, KINDS};
use crate::support::*;

/// Each with the names of an idle and of another clip.
const REAL_CHARACTERS: [[&str; 3]; 4] = [
    ["corpus/kaykit/characters/Knight.glb", "Idle", "1H_Melee_Attack_Chop"],
    ["corpus/gdquest/mannequiny-0.3.0.glb", "idle", "fight_punch"],
    ["corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf", "Idle_Loop", "Sword_Attack"],
    ["samples/humanoids/quaternius/KnightCharacter.fbx", "HumanArmature|Idle", "HumanArmature|swordAttackJump"],
];

fn hero() -> Character {
    Character::of("demo:hero.glb", "idle", "bat_swing")
}

fn real_characters() -> impl ParallelIterator<Item = Character> {
    REAL_CHARACTERS.par_iter().map(|[file, idle, action]| Character::of(shared(file).to_str().unwrap(), idle, action))
}

/// A sound character in `old/` and in `new/`, and a suite with references for the one in `new/`.
struct Project {
    folder: Folder,
    findings: BTreeSet<String>,
}

impl Project {
    fn new(character: &Character) -> Self {
        let folder = Folder::new();
        character.write(&folder, "old");
        character.write(&folder, "new");
        folder.run("test --init new/scene.toml").exits(0);
        folder.write("suite.toml", folder.read("suite.toml").replace("[512, 512]", "[96, 96]"));
        folder.run("test --update --poses-only").exits(0);
        folder.run("test suite.toml rest-front --update").exits(0);
        let mut project = Self { folder, findings: BTreeSet::new() };
        project.findings = project.findings_of("check new/scene.toml --clip idle");
        project
    }

    /// Each finding as its code, its clip and its subject.
    fn findings_of(&self, command: &str) -> BTreeSet<String> {
        let run = self.folder.run(&format!("{command} --json"));
        let report: serde_json::Value = serde_json::from_str(&run.stdout).expect(&run.stderr);
        let line = |found: &serde_json::Value| format!("{} {} {}", found["code"], found["clip"], found["subject"]);
        report["findings"].as_array().unwrap().iter().map(line).collect()
    }

    /// What a command has to say about `new/` that it did not say of the sound character.
    fn complaints(&self, catcher: Catcher) -> String {
        let failures = |flags: &str| {
            let run = self.folder.run(&format!("test suite.toml {flags}"));
            if run.code == 0 { String::new() } else { run.stdout + &run.stderr }
        };
        match catcher {
            Catcher::Check => {
                self.findings_of("check new/scene.toml --clip idle").difference(&self.findings).cloned().collect()
            }
            Catcher::Diff => match self.folder.run("diff old/scene.toml new/scene.toml") {
                run if run.code == 0 => String::new(),
                run => run.stdout + &run.stderr,
            },
            Catcher::Poses => failures("--poses-only"),
            Catcher::Pictures => failures("rest-front"),
        }
    }
}

/// The kinds that were missed. `RIGSCOPE_DAMAGE_SEED` chooses other places.
fn missed(character: &Character) -> Vec<String> {
    let seed: u64 = std::env::var("RIGSCOPE_DAMAGE_SEED").map_or(1, |seed| seed.parse().unwrap());
    let project = Project::new(character);
    let mut missed = Vec::new();
    for (number, kind) in (0..).zip(KINDS) {
        let mut damaged = character.clone();
        (kind.plant)(&mut damaged, &mut Rng::with_seed(seed * 1000 + number + character.name.len() as u64 * 50));
        damaged.write(&project.folder, "new");
        let complaints = project.complaints(kind.catcher);
        if !complaints.contains(kind.says) {
            missed.push(format!("{}: {}: `{}` is not in: {complaints}", character.name, kind.name, kind.says));
        }
    }
    missed
}

#[test]
fn every_kind_is_caught_on_the_hero() {
    let missed = missed(&hero());
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
#[ignore = "needs ../shared"]
fn every_kind_is_caught_on_real_characters() {
    let missed: Vec<String> = real_characters().flat_map(|character| missed(&character)).collect();
    assert!(missed.is_empty(), "{}", missed.join("\n"));
}

#[test]
fn the_manual_has_the_table_of_kinds() {
    let manual = include_str!("../../docs/catching-damage.md");
    assert!(KINDS.len() >= 30);
    for kind in KINDS {
        let row = format!("| {} | `{}` | `{}` |", kind.name, kind.catcher.command(), kind.says);
        assert!(manual.contains(&row), "the manual lacks: {row}");
    }
}
