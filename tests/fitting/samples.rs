//! Real props by other authors, fitted to a real character. `real-fits.tsv` pins what becomes of each.

use std::fmt;
use std::path::{Path, PathBuf};

use fastrand::Rng;
use rayon::prelude::*;
use rigscope::glam::{Affine3A, Quat, Vec3};
use rigscope::{Moment, Scene};

use super::{Hand, Label, prop};
use crate::support::{Folder, extent, origin, shared, world};

const HEADING: &str = "prop\tcopy\tkind\thand\tsure\tverdict\tmetres\tgrip\tthumb\tknuckles";
/// How far a fit may stray from its pin: as a share of the prop's length, and in degrees.
const PINNED_SHARE: f32 = 0.01;
const PINNED_DEGREES: f32 = 2.0;

/// The lengths in metres that are believable for a person.
fn believable(kind: &str) -> std::ops::Range<f64> {
    match kind {
        "blade" => 0.18..1.6,
        "hafted" => 0.3..1.4,
        "pole" => 1.0..2.7,
        "bow" => 0.9..1.9,
        "pistol" => 0.14..0.5,
        "rifle" => 0.55..1.5,
        "shield" => 0.35..1.3,
        _ => 0.06..0.6,
    }
}

#[derive(Clone)]
struct Sample {
    name: String,
    /// `shipped`, or which of its scrambled copies this is.
    copy: String,
    model: PathBuf,
    kind: String,
    /// `None` if the labels are not sure of it.
    label: Option<Label>,
}

fn triple(text: &str) -> Vec3 {
    Vec3::from_slice(&text.split(',').map(|part| part.parse().unwrap()).collect::<Vec<_>>())
}

fn samples(folder: &str) -> Vec<Sample> {
    let table = std::fs::read_to_string(shared(folder).join("grips.tsv")).unwrap();
    let sample = |row: Vec<&str>| Sample {
        name: format!("{folder}/{}", row[0]),
        copy: "shipped".to_owned(),
        model: shared(folder).join(row[0]),
        kind: row[1].to_owned(),
        label: (row[5] == "yes").then(|| Label {
            handle: [row[2], row[3]].map(triple),
            front: Some(row[4]).filter(|text| !text.is_empty()).map(triple).map(|face| {
                // With the forearm through a strap, the knuckles run along the plate, away from its middle.
                if row[6].contains("arm strap") { triple(row[2]).reject_from(face).with_y(0.0) } else { face }
            }),
            is_two_edged: row[6].contains("either"),
            is_reversible: row[6].contains("reversible"),
        }),
    };
    table.lines().skip(1).map(|line| sample(line.split('\t').collect())).collect()
}

/// What became of a prop: a row of the table.
struct Outcome {
    /// The prop, the copy, the kind, the hand, whether `fit` was sure, and whether the labels call it right.
    words: [String; 6],
    metres: f32,
    /// Where its socket is in its model, in lengths of the prop, and the socket's +Y and +Z there.
    grip: Vec3,
    thumb: Vec3,
    knuckles: Vec3,
}

impl Outcome {
    fn parse(line: &str) -> Self {
        let row: Vec<&str> = line.split('\t').collect();
        Self {
            words: std::array::from_fn(|column| row[column].to_owned()),
            metres: row[6].parse().unwrap(),
            grip: triple(row[7]),
            thumb: triple(row[8]),
            knuckles: triple(row[9]),
        }
    }

    fn is_like(&self, other: &Self) -> bool {
        self.words == other.words
            && (self.metres / other.metres - 1.0).abs() < PINNED_SHARE
            && self.grip.distance(other.grip) < PINNED_SHARE
            && self.thumb.angle_between(other.thumb).to_degrees() < PINNED_DEGREES
            && self.knuckles.angle_between(other.knuckles).to_degrees() < PINNED_DEGREES
    }
}

impl fmt::Display for Outcome {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\t{}", self.words.join("\t"), self.metres)?;
        for Vec3 { x, y, z } in [self.grip, self.thumb, self.knuckles] {
            write!(f, "\t{x:.3},{y:.3},{z:.3}")?;
        }
        Ok(())
    }
}

impl Sample {
    /// The same triangles as an OBJ with no names, turned, moved and scaled at random.
    fn scrambled(&self, copy: &str, folder: &Folder, random: &mut Rng) -> Self {
        let mut any = || 2.0 * random.f32() - 1.0;
        let turn = Quat::from_array([(); 4].map(|()| any())).normalize();
        let scale = 10_f32.powf(2.0 * any());
        let scene = Scene::open(&self.model).unwrap();
        let frame = scene.evaluate(Moment::default());
        let mut corners = Vec::new();
        for mesh in scene.meshes() {
            let matrices: Vec<Affine3A> = mesh.matrices(&frame).collect();
            for vertex in mesh.triangles().as_flattened().iter().map(|&vertex| vertex as usize) {
                let pull =
                    |(joint, weight): (usize, f32)| matrices[joint].transform_point3(mesh.positions()[vertex]) * weight;
                corners.push(mesh.influences(vertex).map(pull).sum::<Vec3>());
            }
        }
        let shift = Vec3::from([(); 3].map(|()| any())) * extent(&corners) * scale;
        let matrix = Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, shift);
        let mut text = String::new();
        for triangle in corners.chunks(3) {
            for corner in triangle.iter().map(|&corner| matrix.transform_point3(corner)) {
                text += &format!("v {} {} {}\n", corner.x, corner.y, corner.z);
            }
            text += "f -3 -2 -1\n";
        }
        let name = format!("m{}.obj", random.u64(..));
        let label = self.label.map(|label| Label {
            handle: label.handle.map(|end| matrix.transform_point3(end)),
            front: label.front.map(|front| turn * front),
            ..label
        });
        Self { copy: copy.to_owned(), model: folder.write(&name, text).path(&name), label, ..self.clone() }
    }

    /// Fits it to a realistic adult.
    fn outcome(&self) -> Outcome {
        let folder = Folder::new();
        let character = shared("corpus/quaternius/ual/AnimationLibrary_Godot_Standard.gltf");
        let files = [&character, &self.model].map(|path| path.to_str().unwrap());
        let report = folder.run_with(["fit", files[0], files[1], "-o", "fitted.rig.toml", "--json"]).json();
        let (name, fit) = report["props"].as_object().unwrap().iter().next().unwrap();
        let pose = folder.run("pose fitted.rig.toml --json").json();
        let side = if fit["hand"] == "left" { "L" } else { "R" };
        let hand =
            Hand::new(&pose, &format!("DEF-hand.{side}"), |finger, joint| format!("DEF-f_{finger}.0{joint}.{side}"));
        let metres = fit["length"].as_f64().unwrap();
        let placed = prop(&pose, name);
        let verdict = match &self.label {
            None => "unlabelled",
            Some(label) if hand.fault(placed, label).is_none() && believable(&self.kind).contains(&metres) => "right",
            Some(_) => "wrong",
        };
        let sure = if fit["sure"] == true { "sure" } else { "unsure" };
        let [kind, hand] = ["kind", "hand"].map(|key| fit[key].as_str().unwrap());
        let socket = placed.inverse() * world(&pose["sockets"][pose["props"][name]["socket"].as_str().unwrap()]);
        Outcome {
            words: [&self.name, &self.copy, kind, hand, sure, verdict].map(str::to_owned),
            metres: metres as f32,
            grip: origin(socket) * placed.x_axis.length() / metres as f32,
            thumb: socket.y_axis.truncate().normalize(),
            knuckles: socket.z_axis.truncate().normalize(),
        }
    }
}

/// Prints the manual's figures for one group of props.
fn print_score(group: &str, outcomes: &[Outcome]) {
    let count = |ending: &[&str]| {
        let ends_so = |outcome: &&Outcome| outcome.words.each_ref().map(String::as_str).ends_with(ending);
        outcomes.iter().filter(ends_so).count()
    };
    let right = count(&["right"]);
    println!("{group}: {right} of {} right, {} wrong and sure", right + count(&["wrong"]), count(&["sure", "wrong"]));
}

#[test]
#[ignore = "needs ../shared"]
fn the_score_on_real_props_is_made_of_the_pinned_fits() {
    let folder = Folder::new();
    let mut random = Rng::with_seed(16);
    let shipped = samples("samples/props");
    let mut scrambled = Vec::new();
    for sample in shipped.iter().filter(|sample| sample.label.is_some()) {
        scrambled.extend(["scrambled-1", "scrambled-2"].map(|copy| sample.scrambled(copy, &folder, &mut random)));
    }
    let mut outcomes = Vec::new();
    for (group, samples) in [("as shipped", shipped), ("harder", samples("harder/props")), ("scrambled", scrambled)] {
        let of_group: Vec<Outcome> = samples.par_iter().map(Sample::outcome).collect();
        print_score(group, &of_group);
        outcomes.extend(of_group);
    }

    let rows: Vec<String> = outcomes.iter().map(Outcome::to_string).collect();
    let written = Path::new(env!("CARGO_TARGET_TMPDIR")).join("real-fits.tsv");
    std::fs::write(&written, format!("{HEADING}\n{}\n", rows.join("\n"))).unwrap();
    let pinned = std::fs::read_to_string(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fitting/real-fits.tsv")).unwrap();
    let pins: Vec<Outcome> = pinned.lines().skip(1).map(Outcome::parse).collect();
    assert_eq!(outcomes.len(), pins.len(), "today's table is {}", written.display());
    let strayed = outcomes.iter().zip(&pins).filter(|(outcome, pin)| !outcome.is_like(pin));
    let changes: Vec<String> = strayed.map(|(outcome, pin)| format!("- {pin}\n+ {outcome}")).collect();
    assert!(changes.is_empty(), "{}\nIf each is a gain, pin {}", changes.join("\n"), written.display());
}
