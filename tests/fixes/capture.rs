//! A capture of a bare skeleton, 30 frames a second, whose every frame a test writes itself.

use std::fmt::Write;

use rigscope::glam::Vec3;

use crate::support::Folder;

/// Each joint's name, depth and offset in centimetres. Each leg is 86 cm long and straight, with its ankle 8 cm up.
const JOINTS: [(&str, usize, [f32; 3]); 21] = [
    ("Hips", 0, [0.0, 0.0, 0.0]),
    ("Spine", 1, [0.0, 12.0, 0.0]),
    ("Chest", 2, [0.0, 20.0, 0.0]),
    ("Neck", 3, [0.0, 22.0, 0.0]),
    ("Head", 4, [0.0, 10.0, 0.0]),
    ("LeftShoulder", 3, [4.0, 17.0, 0.0]),
    ("LeftArm", 4, [14.0, 0.0, 0.0]),
    ("LeftForeArm", 5, [28.0, 0.0, 0.0]),
    ("LeftHand", 6, [26.0, 0.0, 0.0]),
    ("RightShoulder", 3, [-4.0, 17.0, 0.0]),
    ("RightArm", 4, [-14.0, 0.0, 0.0]),
    ("RightForeArm", 5, [-28.0, 0.0, 0.0]),
    ("RightHand", 6, [-26.0, 0.0, 0.0]),
    ("LeftUpLeg", 1, [10.0, -4.0, 0.0]),
    ("LeftLeg", 2, [0.0, -43.0, 0.0]),
    ("LeftFoot", 3, [0.0, -43.0, 0.0]),
    ("LeftToeBase", 4, [0.0, -8.0, 13.0]),
    ("RightUpLeg", 1, [-10.0, -4.0, 0.0]),
    ("RightLeg", 2, [0.0, -43.0, 0.0]),
    ("RightFoot", 3, [0.0, -43.0, 0.0]),
    ("RightToeBase", 4, [0.0, -8.0, 13.0]),
];
const STANDING_HIPS: f32 = 0.98;

/// One frame. It starts out as a T.
pub struct Pose {
    /// From where they stand, in metres.
    pub hips: Vec3,
    turns: [Vec3; JOINTS.len()],
}

impl Pose {
    /// The degrees of a joint about X, Y and Z.
    pub fn turn(&mut self, joint: &str) -> &mut Vec3 {
        &mut self.turns[JOINTS.iter().position(|(name, ..)| *name == joint).unwrap()]
    }

    pub fn lower_arms(&mut self) {
        self.turn("LeftArm").z = -70.0;
        self.turn("RightArm").z = 70.0;
    }

    /// Lowers the hips by 10 cm, and puts each foot flat on the floor so many metres ahead of them.
    pub fn crouch(&mut self, feet: [f32; 2]) {
        self.hips.y -= 0.1;
        for (side, ahead) in ["Left", "Right"].into_iter().zip(feet) {
            let lean = ahead.atan2(0.76).to_degrees();
            let bend = (ahead.hypot(0.76) / 0.86).acos().to_degrees();
            self.turn(&format!("{side}UpLeg")).x = -lean - bend;
            self.turn(&format!("{side}Leg")).x = 2.0 * bend;
            self.turn(&format!("{side}Foot")).x = lean - bend;
        }
    }
}

/// A folder with `NAME.bvh`, which has the frames from 0 to `last`, and a scene `s.toml` of it with these keys.
pub fn capture(name: &str, keys: &str, last: usize, play: impl Fn(f32, &mut Pose)) -> Folder {
    let mut text = "HIERARCHY\n".to_owned();
    for (place, (joint, depth, [x, y, z])) in JOINTS.into_iter().enumerate() {
        let (kind, channels) = if place == 0 { ("ROOT", "6 Xposition Yposition Zposition") } else { ("JOINT", "3") };
        writeln!(text, "{kind} {joint}\n{{\nOFFSET {x} {y} {z}\nCHANNELS {channels} Zrotation Yrotation Xrotation")
            .unwrap();
        let next = JOINTS.get(place + 1).map_or(0, |(_, depth, _)| *depth);
        if next <= depth {
            let [x, y, z] = if joint.contains("Toe") { [0.0, 0.0, 6.0] } else { [x * 0.6, y * 1.6, 0.0] };
            writeln!(text, "End Site\n{{\nOFFSET {x} {y} {z}\n}}\n{}", "}\n".repeat(depth - next + 1).trim_end())
                .unwrap();
        }
    }
    writeln!(text, "MOTION\nFrames: {}\nFrame Time: 0.03333333", last + 1).unwrap();
    for frame in 0..=last {
        let mut pose = Pose { hips: Vec3::ZERO, turns: [Vec3::ZERO; JOINTS.len()] };
        play(frame as f32, &mut pose);
        let hips = (pose.hips + Vec3::Y * STANDING_HIPS) * 100.0;
        let values = hips.to_array().into_iter().chain(pose.turns.iter().flat_map(|turn| [turn.z, turn.y, turn.x]));
        writeln!(text, "{}", values.map(|value| value.to_string()).collect::<Vec<_>>().join(" ")).unwrap();
    }
    let folder = super::scene(&format!("{name}.bvh"), keys);
    folder.write(&format!("{name}.bvh"), text);
    folder
}

/// The right foot stands, and the left drags 60 cm ahead from frame 10 to frame 40.
pub fn dragging(frame: f32, pose: &mut Pose) {
    pose.lower_arms();
    pose.crouch([-0.3 + 0.6 * ((frame - 10.0) / 30.0).clamp(0.0, 1.0), 0.0]);
}
