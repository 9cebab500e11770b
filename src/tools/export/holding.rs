//! How a prop is held, as the numbers that the JavaScript in `text` goes by.

use glam::{Affine3A, Quat, Vec3};
use serde_json::{Value, json};

use super::hold::{Hold, Posed};
use super::stances::{PLAIN, RADIUS, Stances};
use crate::asset::NodeId;
use crate::base::math::{inverse, nearest_rotation};
use crate::body::anatomy::limits::{LEAST_BEND, MOST_BEND, MOST_SHRUG};
use crate::body::anatomy::{Spot, Torso};
use crate::body::solver::Arm;
use crate::scene::SocketId;

/// Numbers with seven digits for the largest, or with fewer.
fn rounded(numbers: impl IntoIterator<Item = f32>, digits: f64) -> Value {
    let numbers: Vec<f64> = numbers.into_iter().map(f64::from).collect();
    let largest = numbers.iter().fold(1e-3_f64, |largest, number| largest.max(number.abs()));
    let unit = 10_f64.powf(digits - largest.log10().ceil());
    numbers.iter().map(|number| (number * unit).round() / unit + 0.0).collect()
}

fn point(point: Vec3) -> Value {
    rounded(point.to_array(), 6.0)
}

fn turn(turn: Quat) -> Value {
    rounded(turn.to_array(), 6.0)
}

fn rotation_of(matrix: Affine3A) -> Quat {
    nearest_rotation(matrix.matrix3).unwrap_or_default()
}

pub(super) struct Holding<'a> {
    pub hold: &'a Hold<'a>,
    pub stances: &'a Stances,
    /// A bone's name in the engine.
    pub name: &'a dyn Fn(NodeId) -> String,
}

impl Holding<'_> {
    pub fn as_json(&self) -> Value {
        let Hold { scene, frame, prop: id } = *self.hold;
        let prop = &scene.props[id];
        let placed = &frame.props[id];
        let [fingers, off_fingers] = self.hold.fingers().map(|bones| self.fingers(&bones));
        let mut json = json!({ "palm": self.palm(placed.socket), "fingers": fingers });
        if let Some(Posed { bone, rotation }) = self.hold.wrist() {
            json["wrist"] = json!({ "bone": (self.name)(bone), "turn": turn(rotation) });
        }
        if !self.stances.poses.is_empty() {
            json["stances"] = self.stances();
        }
        let Some(off) = prop.off_hand.as_ref().filter(|off| off.weight > 0.0) else { return json };
        let seen = |place: Vec3| point(prop.as_seen(placed, place));
        let in_prop = |own: Quat| rotation_of(placed.world).conjugate() * rotation_of(prop.off_hand_axes(placed, own));
        let chain = [off.chain[0], off.chain[1], off.hand].map(|bone| (self.name)(self.hold.acting(bone)));
        json["offHand"] = json!({
            "palm": self.palm(off.socket),
            "point": seen(off.point),
            "turn": off.rotation.map(in_prop).map(turn),
            "weight": off.weight,
            "isInStances": off.is_baked,
            "chain": chain,
            "fingers": off_fingers,
        });
        let mut arms = None;
        if let Some(sliding) = &off.sliding {
            let ends = [sliding.stretch.low, sliding.stretch.high].map(seen);
            let arm = self.arm(sliding.arms.arm(frame.moment));
            json["offHand"]["slide"] =
                json!({ "arm": arm, "ends": ends, "roll": sliding.roll, "letsGo": sliding.lets_go });
            arms = Some(sliding.arms);
        }
        if let Some(shouldering) = prop.shouldering.as_ref().filter(|_| !off.is_baked) {
            let arm = self.arm(shouldering.arms.arm(frame.moment));
            json["shoulder"] = json!({ "arm": arm, "stock": point(shouldering.stock) });
            arms = Some(shouldering.arms);
        }
        if let Some(arms) = arms {
            json["limits"] = json!({ "leastBend": LEAST_BEND, "mostBend": MOST_BEND, "mostShrug": MOST_SHRUG });
            json["torso"] = arms.torso.map(|torso| self.torso(&torso)).into();
        }
        json
    }

    fn fingers(&self, bones: &[Posed]) -> Value {
        bones.iter().map(|posed| json!([(self.name)(posed.bone), turn(posed.rotation)])).collect()
    }

    /// A socket in its bone.
    fn palm(&self, socket: SocketId) -> Value {
        let placed = &self.hold.frame.sockets[socket];
        let bone = self.hold.frame.nodes()[placed.bone];
        let place = inverse(bone).unwrap_or_default().transform_point3(placed.world.translation.into());
        let own = rotation_of(bone).conjugate() * rotation_of(placed.world);
        json!({ "bone": (self.name)(placed.bone), "place": point(place), "turn": turn(own) })
    }

    fn arm(&self, arm: &Arm) -> Value {
        let bones = [arm.girdle, Some(arm.shoulder), Some(arm.elbow), Some(arm.wrist)].map(|bone| bone.map(self.name));
        json!({ "side": arm.side.sign(), "bones": bones })
    }

    fn torso(&self, torso: &Torso) -> Value {
        let spot = |spot: Spot| json!({ "bone": (self.name)(spot.node), "place": point(spot.local) });
        json!({ "spots": ([torso.low, torso.high, torso.flank].map(spot)), "radii": rounded(torso.radii.to_array(), 6.0) })
    }

    fn stances(&self) -> Value {
        let numbers = |turns: &[Quat]| rounded(turns.iter().flat_map(|turn| turn.to_array()), 4.0);
        let poses = self.stances.poses.iter().map(|pose| {
            json!({ "from": numbers(&pose.from), "turns": numbers(&pose.turns), "offHand": rounded([pose.off_hand], 3.0)[0] })
        });
        let bones: Vec<String> = self.stances.bones.iter().map(|&bone| (self.name)(bone)).collect();
        json!({ "bones": bones, "radius": rounded([RADIUS], 3.0)[0], "plain": PLAIN, "poses": poses.collect::<Value>() })
    }
}
