//! Clips for the tests, as BVH files of a skeleton whose arms are posed by directions.

use std::fmt::Write;

use rigscope::glam::{EulerRot, Mat3, Quat, Vec3, vec3};

pub const FPS: f32 = 30.0;

/// Where the parts of an arm point, on the body's axes.
#[derive(Clone, Copy)]
pub struct Arm {
    pub upper: Vec3,
    pub forearm: Vec3,
    pub thumb: Vec3,
}

impl Arm {
    /// `sign` is 1 for the left arm, and -1 for the right.
    pub fn hanging(sign: f32) -> Self {
        Self { upper: vec3(0.2 * sign, -1.0, 0.0), forearm: vec3(0.15 * sign, -1.0, 0.2), thumb: Vec3::Z }
    }

    /// Held out with the thumb up, some degrees to the left and upwards.
    pub fn pointing(left: f32, up: f32) -> Self {
        let turn = Quat::from_rotation_y(left.to_radians()) * Quat::from_rotation_x(-up.to_radians());
        Self { upper: turn * vec3(0.0, -0.3, 1.0), forearm: turn * Vec3::Z, thumb: turn * Vec3::Y }
    }

    pub fn lerp(self, other: Self, amount: f32) -> Self {
        let mix = |from: Vec3, to: Vec3| from.normalize().lerp(to.normalize(), amount);
        Self {
            upper: mix(self.upper, other.upper),
            forearm: mix(self.forearm, other.forearm),
            thumb: mix(self.thumb, other.thumb),
        }
    }

    /// The local rotations of the upper arm and the forearm, from a T with the palms down.
    fn rotations(self, sign: f32) -> [Quat; 2] {
        let laid = |along: Vec3, ahead: Vec3| {
            let x = along.normalize() * sign;
            let z = ahead.reject_from(x).normalize();
            Quat::from_mat3(&Mat3::from_cols(x, z.cross(x), z))
        };
        let upper = laid(self.upper, self.forearm);
        [upper, upper.conjugate() * laid(self.forearm, self.thumb)]
    }
}

/// A joint's name, its depth in the tree and its offset in centimetres. A nameless one is the end of a chain.
fn skeleton() -> Vec<(String, usize, Vec3)> {
    let mut joints = vec![("Hips".to_owned(), 0, vec3(0.0, 96.0, 0.0))];
    let mut chain = |side: &str, depth: usize, sign: f32, links: &[(&str, [f32; 3])]| {
        for (place, &(name, [x, y, z])) in links.iter().enumerate() {
            let name = if name.is_empty() { String::new() } else { format!("{side}{name}") };
            joints.push((name, depth + place, vec3(x * sign, y, z)));
        }
    };
    let sides = [("Left", 1.0), ("Right", -1.0)];
    for (side, sign) in sides {
        let foot = [("Foot", [0.0, -42.0, 0.0]), ("ToeBase", [0.0, -8.0, 13.0]), ("", [0.0, 0.0, 6.0])];
        chain(side, 1, sign, &[&[("UpLeg", [9.0, -4.0, 0.0]), ("Leg", [0.0, -42.0, 0.0])], &foot[..]].concat());
    }
    chain("", 1, 1.0, &[("Spine", [0.0, 12.0, 0.0]), ("Spine1", [0.0, 18.0, 0.0])]);
    chain("", 3, 1.0, &[("Neck", [0.0, 24.0, 0.0]), ("Head", [0.0, 9.0, 0.0]), ("", [0.0, 20.0, 0.0])]);
    for (side, sign) in sides {
        let forearm = [("ForeArm", [28.0, 0.0, 0.0]), ("Hand", [26.0, 0.0, 0.0]), ("", [16.0, 0.0, 0.0])];
        chain(side, 3, sign, &[&[("Shoulder", [3.0, 18.0, 0.0]), ("Arm", [15.0, 0.0, 0.0])], &forearm[..]].concat());
    }
    joints
}

/// A clip of one second. `arms` gives the left and the right one at a time.
pub fn clip(arms: impl Fn(f32) -> [Arm; 2]) -> String {
    turned_clip(0.0, |_| 0.0, arms)
}

/// The same for one who faces some degrees to the left at a time, in a stance that has the hips further round by `blading`.
pub fn turned_clip(blading: f32, heading: impl Fn(f32) -> f32, arms: impl Fn(f32) -> [Arm; 2]) -> String {
    glancing_clip(blading, heading, |_| 0.0, arms)
}

/// The same with the head turned further by `glance`.
pub fn glancing_clip(
    blading: f32,
    heading: impl Fn(f32) -> f32,
    glance: impl Fn(f32) -> f32,
    arms: impl Fn(f32) -> [Arm; 2],
) -> String {
    let blading = Quat::from_rotation_y(blading.to_radians());
    let joints = skeleton();
    let mut text = "HIERARCHY\n".to_owned();
    for (place, (name, depth, offset)) in joints.iter().enumerate() {
        let (title, channels) = match (name.as_str(), depth) {
            ("", _) => ("End Site".to_owned(), ""),
            (_, 0) => {
                (format!("ROOT {name}"), "CHANNELS 6 Xposition Yposition Zposition Zrotation Yrotation Xrotation")
            }
            _ => (format!("JOINT {name}"), "CHANNELS 3 Zrotation Yrotation Xrotation"),
        };
        let offset = if *depth == 0 { Vec3::ZERO } else { *offset };
        writeln!(text, "{title}\n{{\nOFFSET {} {} {}\n{channels}", offset.x, offset.y, offset.z).unwrap();
        text += &"}\n".repeat((depth + 1).saturating_sub(joints.get(place + 1).map_or(0, |next| next.1)));
    }
    writeln!(text, "MOTION\nFrames: {}\nFrame Time: {}", FPS + 1.0, FPS.recip()).unwrap();
    for frame in 0..=FPS as usize {
        let time = frame as f32 / FPS;
        let [left, right] = arms(time);
        let [left, right] = [left.rotations(1.0), right.rotations(-1.0)];
        text += "0 96 0";
        for (name, ..) in joints.iter().filter(|(name, ..)| !name.is_empty()) {
            let rotation = match name.as_str() {
                "Hips" => Quat::from_rotation_y(heading(time).to_radians()) * blading,
                "Head" => blading.conjugate() * Quat::from_rotation_y(glance(time).to_radians()),
                "LeftArm" => blading.conjugate() * left[0],
                "LeftForeArm" => left[1],
                "RightArm" => blading.conjugate() * right[0],
                "RightForeArm" => right[1],
                _ => Quat::IDENTITY,
            };
            let (z, y, x) = rotation.to_euler(EulerRot::ZYX);
            write!(text, " {} {} {}", z.to_degrees(), y.to_degrees(), x.to_degrees()).unwrap();
        }
        text += "\n";
    }
    text
}

/// The same with a bone for a weapon in the right hand, which is turned about the arm by some degrees throughout.
pub fn with_weapon_bone(clip: &str, degrees: f32) -> String {
    let bone = "JOINT weapon_R\n{\nOFFSET -9 -2 0\nCHANNELS 1 Xrotation\nEnd Site\n{\nOFFSET 0 0 5\n}\n}\n";
    let (before, after) = clip.split_at(clip.rfind("End Site").unwrap());
    let line =
        |line: &str| if line.starts_with("0 96 0") { format!("{line} {degrees}\n") } else { format!("{line}\n") };
    before.to_owned() + bone + &after.lines().map(line).collect::<String>()
}

/// The same with the hips at some centimetres above the floor at a time.
pub fn with_hips_at(clip: &str, height: impl Fn(f32) -> f32) -> String {
    let mut parts = clip.split("0 96 0 ");
    let mut text = parts.next().unwrap().to_owned();
    for (frame, rest) in parts.enumerate() {
        write!(text, "0 {} 0 {rest}", height(frame as f32 / FPS)).unwrap();
    }
    text
}

/// The same frames, played at another rate.
pub fn at_rate(clip: &str, fps: f32) -> String {
    clip.replace(&format!("Frame Time: {}", FPS.recip()), &format!("Frame Time: {}", fps.recip()))
}

/// The right arm alone does something.
pub fn right_arm(arm: impl Fn(f32) -> Arm) -> String {
    clip(|time| [Arm::hanging(1.0), arm(time)])
}

/// From 0 up to 1 and back, between two times.
pub fn pulse(time: f32, from: f32, to: f32) -> f32 {
    (std::f32::consts::PI * ((time - from) / (to - from)).clamp(0.0, 1.0)).sin().max(0.0)
}

/// A pistol's pose that is off the line, as a clip is that was made for another hand and another gun.
pub fn aim() -> String {
    right_arm(|_| Arm::pointing(9.0, 7.0))
}

/// The same with a kick of 20°, which is at its height after 0.4 s.
pub fn shot() -> String {
    right_arm(|time| Arm::pointing(9.0, 7.0 + 20.0 * pulse(time, 0.3, 0.5)))
}

/// The left hand leaves the fore-end between 0.2 s and 0.8 s, for the belt.
pub fn reload() -> String {
    let right = Arm { upper: vec3(-0.2, -1.0, 0.2), forearm: vec3(0.15, 0.1, 1.0), thumb: Vec3::Y };
    let left = Arm { upper: vec3(-0.3, -0.7, 0.8), forearm: vec3(-0.6, 0.2, 1.0), thumb: Vec3::Y };
    clip(|time| [left.lerp(Arm::hanging(1.0), pulse(time, 0.2, 0.8)), right])
}

/// The left forearm is across the chest, so that a shield with a boss is edge-on.
pub fn block() -> String {
    clip(|_| blocking())
}

pub fn blocking() -> [Arm; 2] {
    [Arm { upper: vec3(0.1, -0.4, 1.0), forearm: vec3(-1.0, 0.2, 0.2), thumb: Vec3::Y }, Arm::hanging(-1.0)]
}

/// The left forearm is held out, as it is behind a boss.
pub fn punching_block() -> String {
    clip(|_| [Arm::pointing(-5.0, 0.0), Arm::hanging(-1.0)])
}

/// A level cut from right to left between 0.3 s and 0.6 s, with the blade half upright, so that its flat leads.
pub fn cut() -> String {
    right_arm(|time| {
        let turn = Quat::from_rotation_y((-70.0 + 110.0 * ((time - 0.3) / 0.3).clamp(0.0, 1.0)).to_radians());
        Arm { upper: turn * vec3(0.0, -0.3, 1.0), forearm: turn * Vec3::Z, thumb: turn * vec3(-0.6, 1.0, 0.0) }
    })
}

/// A blow from above the head, between 0.6 s and 0.75 s.
pub fn chop() -> String {
    right_arm(|time| Arm::pointing(0.0, 110.0 - 160.0 * ((time - 0.6) / 0.15).clamp(0.0, 1.0)))
}

/// The hand hangs with its thumb down.
pub fn thumb_down() -> String {
    right_arm(|_| Arm { upper: vec3(-0.3, -1.0, -0.3), forearm: vec3(-1.0, -0.5, 0.4), thumb: Vec3::NEG_Y })
}
