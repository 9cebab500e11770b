//! Clips in which the adult mannequin touches itself and the floor. Each eases in from standing, and then holds.

use std::f32::consts::FRAC_PI_2;

use rigscope::glam::{Quat, Vec3, vec3};

use super::mannequin::{Build, Mannequin};
use crate::support::fixture::Gltf;

/// A time at which each clip holds its pose, and its length.
pub const HELD: f64 = 1.2;
pub const DURATION: f64 = 1.6;
pub const EASING_IN: f32 = 0.7;
/// In seconds: the hand that only pats the chest leaves it again after this.
const PAT: f32 = 0.04;

/// The turn of each bone in the world, and where the hips are.
#[derive(Clone)]
struct Stance<'a> {
    figure: &'a Mannequin,
    turns: Vec<Quat>,
    hips: Vec3,
}

impl Stance<'_> {
    fn place(&self, bone: usize) -> Vec3 {
        self.figure.bones[bone].parent.map_or(self.hips, |parent| self.carried(parent, self.figure.bones[bone].place))
    }

    fn carried(&self, bone: usize, point: Vec3) -> Vec3 {
        self.place(bone) + self.turns[bone] * (point - self.figure.bones[bone].place)
    }

    /// Turns a bone and all below it.
    fn turn(&mut self, name: &str, turn: Quat) {
        let top = self.figure.index(name);
        for bone in 0..self.turns.len() {
            if std::iter::successors(Some(bone), |&bone| self.figure.bones[bone].parent).any(|above| above == top) {
                self.turns[bone] = turn * self.turns[bone];
            }
        }
    }

    /// Puts a hand's tip on the skin at a point whose normal is `normal`. It points along `along`, and the elbow
    /// towards `elbow`.
    fn touch(&mut self, side: &str, point: Vec3, normal: Vec3, along: Vec3, elbow: Vec3) {
        let [upper, lower, hand] =
            ["upper_arm", "forearm", "hand"].map(|bone| self.figure.index(&format!("{bone}.{side}")));
        let bones = &self.figure.bones;
        let outwards = (bones[lower].place - bones[upper].place).normalize();
        let shape = bones[hand].shape;
        let along = along.normalize();
        let wrist = point + normal * shape.radii.y - along * shape.line[1].distance(bones[hand].place);

        let shoulder = self.place(upper);
        let [a, b] = [[upper, lower], [lower, hand]].map(|[from, to]| bones[from].place.distance(bones[to].place));
        let span = shoulder.distance(wrist);
        assert!(span < a + b, "{span} is out of reach");
        let line = (wrist - shoulder) / span;
        let ahead = (a * a - b * b + span * span) / (2.0 * span);
        let joint = shoulder + line * ahead + elbow.reject_from(line).normalize() * (a * a - ahead * ahead).sqrt();
        // In the T the elbow's point is at the back, and the palm faces down.
        let laid = |direction: Vec3, from: Vec3, onto: Vec3| {
            let swing = Quat::from_rotation_arc(outwards, direction.normalize());
            let [from, onto] = [swing * from, onto.reject_from(direction)];
            Quat::from_axis_angle(
                direction.normalize(),
                from.cross(onto).dot(direction.normalize()).atan2(from.dot(onto)),
            ) * swing
        };
        self.turns[upper] = laid(joint - shoulder, Vec3::NEG_Z, joint - wrist);
        self.turns[lower] =
            Quat::from_rotation_arc((joint - shoulder).normalize(), (wrist - joint).normalize()) * self.turns[upper];
        self.turns[hand] = laid(along, Vec3::Y, normal);
    }

    /// The point of a bone's skin that lies in a direction from a share of its line, and that direction as posed.
    fn skin(&self, name: &str, share: f32, direction: Vec3) -> (Vec3, Vec3) {
        let bone = self.figure.index(name);
        let shape = self.figure.bones[bone].shape;
        let direction = direction.normalize();
        let point = shape.line[0].lerp(shape.line[1], share) + direction * shape.radii;
        (self.carried(bone, point), self.turns[bone] * (direction / shape.radii).normalize())
    }

    fn lowest(&self) -> f32 {
        let skin = |bone: usize| {
            self.figure.bones[bone].shape.triangles().into_iter().map(move |point| self.carried(bone, point).y)
        };
        (0..self.turns.len()).flat_map(skin).fold(f32::INFINITY, f32::min)
    }

    fn local(&self, bone: usize) -> Quat {
        self.figure.bones[bone].parent.map_or(Quat::IDENTITY, |parent| self.turns[parent]).inverse() * self.turns[bone]
    }
}

fn poses<'a>(standing: &Stance<'a>) -> Vec<(&'static str, Stance<'a>)> {
    let sides = [("L", 1.0), ("R", -1.0)];
    let bend_legs = |stance: &mut Stance, thigh: f32, knee: f32, ankle: f32| {
        for (side, _) in sides {
            for (bone, angle) in [("thigh", -thigh), ("shin", knee), ("foot", ankle)] {
                stance.turn(&format!("{bone}.{side}"), Quat::from_rotation_x(angle));
            }
        }
        stance.hips.y -= stance.lowest();
    };
    let mut poses = vec![("stand", standing.clone()), ("capture", standing.clone())];

    let mut salute = standing.clone();
    let (brow, normal) = salute.skin("head", 0.0, vec3(-0.6, 0.35, 0.7));
    salute.touch("R", brow, normal, vec3(0.7, 0.6, 0.1), vec3(-1.0, -0.3, 0.2));
    poses.push(("salute", salute));

    let mut chin = standing.clone();
    let (point, normal) = chin.skin("head", 0.0, vec3(0.0, -0.7, 0.7));
    chin.touch("L", point, normal, vec3(-0.3, 1.0, -0.2), vec3(0.2, -1.0, 0.4));
    poses.push(("chin", chin));

    let mut heart = standing.clone();
    let (point, normal) = heart.skin("chest", 0.5, vec3(0.2, 0.0, 1.0));
    heart.touch("R", point, normal, vec3(1.0, 0.3, -0.1), vec3(-0.6, -1.0, 0.6));
    poses.push(("heart", heart.clone()));
    poses.push(("pat", heart));

    let mut back = standing.clone();
    let (point, normal) = back.skin("hips", 0.8, vec3(0.1, 0.0, -1.0));
    back.touch("R", point, normal, vec3(1.0, -0.3, 0.0), vec3(-1.0, 0.0, -0.6));
    poses.push(("back", back));

    let mut akimbo = standing.clone();
    let mut clap = standing.clone();
    let mut knees = standing.clone();
    knees.turn("hips", Quat::from_rotation_x(0.95));
    bend_legs(&mut knees, 1.7, 1.0, -0.25);
    let mut crawl = standing.clone();
    crawl.turn("hips", Quat::from_rotation_x(FRAC_PI_2 - 0.1));
    for (side, _) in sides {
        crawl.turn(&format!("upper_arm.{side}"), Quat::from_rotation_x(-0.5));
    }
    bend_legs(&mut crawl, FRAC_PI_2 - 0.1, FRAC_PI_2 + 0.03, 1.45);
    let mut sit = standing.clone();
    sit.turn("hips", Quat::from_rotation_x(-0.45));
    for (side, sign) in sides {
        sit.turn(&format!("upper_arm.{side}"), Quat::from_rotation_z(sign));
    }
    bend_legs(&mut sit, 1.06, 0.0, 0.3);
    for (side, sign) in sides {
        let (point, normal) = akimbo.skin("hips", 0.6, vec3(sign, 0.0, 0.35));
        akimbo.touch(side, point, normal, vec3(-0.35 * sign, -0.6, 0.6), vec3(sign, 0.0, -0.4));
        clap.touch(side, vec3(0.0, 1.3, 0.45), Vec3::X * sign, vec3(0.0, 0.5, 1.0), vec3(sign, -1.0, 0.0));
        let (point, normal) = knees.skin(&format!("thigh.{side}"), 0.9, Vec3::Z);
        knees.touch(side, point, normal, vec3(0.0, -0.8, 0.6), vec3(sign, 0.3, -0.5));
        let shoulder = crawl.place(crawl.figure.index(&format!("upper_arm.{side}")));
        crawl.touch(side, shoulder.with_y(0.0) + Vec3::Z * 0.15, Vec3::Y, Vec3::Z, vec3(0.3 * sign, 0.0, -1.0));
        let shoulder = sit.place(sit.figure.index(&format!("upper_arm.{side}")));
        sit.touch(side, shoulder.with_y(0.0) + Vec3::X * sign * 0.17, Vec3::Y, Vec3::X * sign, Vec3::NEG_Z);
    }
    poses.extend([("akimbo", akimbo), ("clap", clap), ("knees", knees), ("crawl", crawl), ("sit", sit)]);

    let mut lie = standing.clone();
    lie.turn("hips", Quat::from_rotation_x(-FRAC_PI_2));
    bend_legs(&mut lie, -0.05, 0.0, 0.0);
    poses.push(("lie", lie));
    poses
}

/// The noise of a capture: straight knees are bent a little every way, backwards too, and the soles leave the floor.
fn shake(stance: &mut Stance, time: f32) {
    let mut random = fastrand::Rng::with_seed(time.to_bits().into());
    let mut noise = || Vec3::from([(); 3].map(|()| random.f32() - 0.5));
    for bone in ["thigh.L", "thigh.R", "shin.L", "shin.R"] {
        stance.turn(bone, Quat::from_scaled_axis(noise() * 0.1));
    }
    stance.hips += noise() * 0.01;
}

/// The adult with all the clips, at so many frames a second.
pub fn library(rate: f32) -> Gltf {
    let figure = Mannequin::new(Build::ADULT);
    let mut gltf = figure.gltf();
    let mut standing =
        Stance { figure: &figure, turns: vec![Quat::IDENTITY; figure.bones.len()], hips: figure.bones[0].place };
    standing.turn("upper_arm.L", Quat::from_rotation_z(-1.5));
    standing.turn("upper_arm.R", Quat::from_rotation_z(1.5));
    let times: Vec<f32> = (0..=(DURATION as f32 * rate).round() as usize).map(|frame| frame as f32 / rate).collect();
    for (name, pose) in poses(&standing) {
        let stance = |&time: &f32| {
            let eased_out = if name == "pat" { (EASING_IN + PAT - time) / EASING_IN + 1.0 } else { 1.0 };
            let share = (time / EASING_IN).min(eased_out).clamp(0.0, 1.0);
            let share = share * share * (3.0 - 2.0 * share);
            let mut stance = Stance { hips: standing.hips.lerp(pose.hips, share), ..pose.clone() };
            for (bone, data) in figure.bones.iter().enumerate() {
                let above = data.parent.map_or(Quat::IDENTITY, |parent| stance.turns[parent]);
                stance.turns[bone] = above * standing.local(bone).slerp(pose.local(bone), share);
            }
            stance.hips.y -= stance.lowest();
            if name == "capture" {
                shake(&mut stance, time);
            }
            stance
        };
        let stances: Vec<Stance> = times.iter().map(stance).collect();
        gltf.keys(
            name,
            0,
            "translation",
            &times,
            &stances.iter().map(|stance| stance.hips.to_array()).collect::<Vec<_>>(),
        );
        for bone in 0..figure.bones.len() {
            gltf.keys(
                name,
                bone,
                "rotation",
                &times,
                &stances.iter().map(|stance| stance.local(bone).to_array()).collect::<Vec<_>>(),
            );
        }
    }
    gltf
}
