//! What `info` says of the body.

use serde_json::{Map, Value, json};

use crate::app::cli::output::fixed;
use crate::asset::{Asset, NodeId};
use crate::body::anatomy::{Anatomy, Digit, Hand, Limb, Role, Side};

/// `null` for what is no humanoid.
pub(super) fn as_json(anatomy: &Anatomy) -> Value {
    let Some(roles) = &anatomy.roles else { return Value::Null };
    let bones: Map<String, Value> = roles.iter().map(|(role, bone)| (role.to_string(), json!(bone))).collect();
    json!({ "facing": anatomy.facing.to_array(), "height": anatomy.height, "bones": bones })
}

/// The parts that an animal has too.
pub(super) fn limbs_as_json(anatomy: &Anatomy) -> Value {
    let limb = |limb: &Limb| {
        let twists: Vec<NodeId> = limb.twists.iter().map(|twist| twist.bone).collect();
        json!({ "side": side_name(limb.side), "bones": bones(limb).collect::<Vec<_>>(), "twist_bones": twists })
    };
    json!({
        "legs": anatomy.legs.iter().map(|leg| limb(&leg.limb)).collect::<Value>(),
        "arms": anatomy.arms.iter().map(limb).collect::<Value>(),
        "hands": anatomy.hands.iter().map(hand_as_json).collect::<Value>(),
        "eye": anatomy.arms_alone.as_ref().map(|arms| arms.eye.to_array()),
        "head": anatomy.trunk.head,
        "tail": anatomy.trunk.tail.map(|tail| tail.bone),
        "prop_bones": anatomy.hands.iter().flat_map(|hand| &hand.prop_bones).collect::<Vec<_>>(),
    })
}

fn hand_as_json(hand: &Hand) -> Value {
    let fingers = hand.fingers.iter().map(|finger| (finger.digit.name().to_lowercase(), json!(finger.joints)));
    json!({ "side": side_name(hand.side), "bone": hand.bone, "fingers": fingers.collect::<Map<_, _>>() })
}

fn side_name(side: Side) -> &'static str {
    if side == Side::Left { "left" } else { "right" }
}

fn bones(limb: &Limb) -> impl Iterator<Item = NodeId> {
    [Some(limb.upper), limb.lower, limb.end].into_iter().flatten()
}

pub(super) fn summary(anatomy: &Anatomy) -> String {
    let kind = match (&anatomy.roles, &anatomy.arms_alone) {
        (Some(_), _) => "a humanoid;",
        (None, Some(_)) => "arms alone, with the hands of a person",
        (None, None) => "no humanoid;",
    };
    let facing = anatomy.facing.to_array().map(|part| fixed(part, 2)).join(", ");
    format!("{kind} {} m tall; faces ({facing})", fixed(anatomy.height, 3))
}

/// A humanoid's roles, with each finger on one line; or else a creature's limbs.
pub(super) fn rows(asset: &Asset, anatomy: &Anatomy) -> Vec<Vec<String>> {
    let mut rows = Vec::new();
    let mut row = |part: String, bones: Vec<NodeId>| {
        if !bones.is_empty() {
            rows.push(vec![part, bones.into_iter().map(|bone| asset.label(bone)).collect::<Vec<_>>().join(", ")]);
        }
    };
    match &anatomy.roles {
        Some(roles) => {
            for role in Role::all() {
                match role {
                    Role::Finger { side, digit, joint: 0 } => {
                        let joints =
                            (0..Digit::JOINTS).filter_map(|joint| roles.get(Role::Finger { side, digit, joint }));
                        row(format!("{}{}…", side_name(side), digit.name()), joints.collect());
                    }
                    Role::Finger { .. } => {}
                    _ => row(role.to_string(), roles.get(role).into_iter().collect()),
                }
            }
        }
        None => {
            row("head".to_owned(), anatomy.trunk.head.into_iter().collect());
            for arm in &anatomy.arms {
                row(format!("{} arm", side_name(arm.side)), bones(arm).collect());
            }
            for hand in &anatomy.hands {
                for finger in &hand.fingers {
                    row(
                        format!("{} {}", side_name(hand.side), finger.digit.name().to_lowercase()),
                        finger.joints.clone(),
                    );
                }
            }
            for leg in &anatomy.legs {
                row(format!("{} leg", side_name(leg.limb.side)), bones(&leg.limb).collect());
            }
        }
    }
    row("tail".to_owned(), anatomy.trunk.tail.iter().map(|tail| tail.bone).collect());
    let limbs = anatomy.arms.iter().chain(anatomy.legs.iter().map(|leg| &leg.limb));
    row("twist bones".to_owned(), limbs.flat_map(|limb| &limb.twists).map(|twist| twist.bone).collect());
    row("prop bones".to_owned(), anatomy.hands.iter().flat_map(|hand| &hand.prop_bones).copied().collect());
    rows
}
