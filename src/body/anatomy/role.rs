//! The humanoid bones of VRM 1.0.

use std::collections::BTreeMap;
use std::fmt;

use crate::anim::mirror::sides::Side;
use crate::asset::NodeId;
use crate::base::diagnostic::{Result, unknown_name};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Digit {
    Thumb,
    Index,
    Middle,
    Ring,
    Little,
}

impl Digit {
    pub const ALL: [Self; 5] = [Self::Thumb, Self::Index, Self::Middle, Self::Ring, Self::Little];
    /// How many joints of a finger have a role.
    pub const JOINTS: usize = 3;

    pub fn name(self) -> &'static str {
        match self {
            Self::Thumb => "Thumb",
            Self::Index => "Index",
            Self::Middle => "Middle",
            Self::Ring => "Ring",
            Self::Little => "Little",
        }
    }

    fn joint_names(self) -> [&'static str; Self::JOINTS] {
        match self {
            Self::Thumb => ["Metacarpal", "Proximal", "Distal"],
            _ => ["Proximal", "Intermediate", "Distal"],
        }
    }
}

/// What a bone is to a humanoid. It is shown by its name in VRM 1.0, such as `leftUpperArm`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Role {
    Hips,
    Spine,
    Chest,
    UpperChest,
    Neck,
    Head,
    Jaw,
    Eye(Side),
    /// The collar bone.
    Shoulder(Side),
    UpperArm(Side),
    LowerArm(Side),
    /// The joint at the wrist.
    Hand(Side),
    UpperLeg(Side),
    LowerLeg(Side),
    /// The joint at the ankle.
    Foot(Side),
    Toes(Side),
    /// `joint` counts from the palm, and is below [`Digit::JOINTS`].
    Finger {
        side: Side,
        digit: Digit,
        joint: usize,
    },
}

impl Role {
    /// Every role: the trunk, and then each side.
    pub fn all() -> Vec<Self> {
        let mut roles = vec![Self::Hips, Self::Spine, Self::Chest, Self::UpperChest, Self::Neck, Self::Head, Self::Jaw];
        for side in Side::BOTH {
            let arm = [Self::Shoulder, Self::UpperArm, Self::LowerArm, Self::Hand];
            let leg = [Self::UpperLeg, Self::LowerLeg, Self::Foot, Self::Toes];
            roles.push(Self::Eye(side));
            roles.extend(arm.into_iter().chain(leg).map(|role| role(side)));
            for digit in Digit::ALL {
                roles.extend((0..Digit::JOINTS).map(|joint| Self::Finger { side, digit, joint }));
            }
        }
        roles
    }

    pub fn named(name: &str) -> Result<Self> {
        let roles = Self::all();
        let names: Vec<String> = roles.iter().map(Self::to_string).collect();
        match names.iter().position(|known| known == name) {
            Some(place) => Ok(roles[place]),
            None => Err(unknown_name("role", name, names.iter().map(String::as_str))),
        }
    }
}

impl fmt::Display for Role {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let prefix = |side: Side| if side == Side::Left { "left" } else { "right" };
        let (side, part) = match *self {
            Self::Hips => return f.write_str("hips"),
            Self::Spine => return f.write_str("spine"),
            Self::Chest => return f.write_str("chest"),
            Self::UpperChest => return f.write_str("upperChest"),
            Self::Neck => return f.write_str("neck"),
            Self::Head => return f.write_str("head"),
            Self::Jaw => return f.write_str("jaw"),
            Self::Finger { side, digit, joint } => {
                return write!(f, "{}{}{}", prefix(side), digit.name(), digit.joint_names()[joint]);
            }
            Self::Eye(side) => (side, "Eye"),
            Self::Shoulder(side) => (side, "Shoulder"),
            Self::UpperArm(side) => (side, "UpperArm"),
            Self::LowerArm(side) => (side, "LowerArm"),
            Self::Hand(side) => (side, "Hand"),
            Self::UpperLeg(side) => (side, "UpperLeg"),
            Self::LowerLeg(side) => (side, "LowerLeg"),
            Self::Foot(side) => (side, "Foot"),
            Self::Toes(side) => (side, "Toes"),
        };
        write!(f, "{}{part}", prefix(side))
    }
}

/// Which bone has which role. A role that the rig lacks is left out.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Roles(BTreeMap<Role, NodeId>);

impl Roles {
    pub fn get(&self, role: Role) -> Option<NodeId> {
        self.0.get(&role).copied()
    }

    /// The left bone and the right one.
    pub fn pair(&self, role: fn(Side) -> Role) -> Option<[NodeId; 2]> {
        Some([self.get(role(Side::Left))?, self.get(role(Side::Right))?])
    }

    pub fn has_fingers(&self, hand: Side) -> bool {
        self.0.keys().any(|role| matches!(*role, Role::Finger { side, .. } if side == hand))
    }

    pub fn of_bone(&self, bone: NodeId) -> Option<Role> {
        self.iter().find(|&(_, other)| other == bone).map(|(role, _)| role)
    }

    pub fn iter(&self) -> impl Iterator<Item = (Role, NodeId)> + '_ {
        self.0.iter().map(|(&role, &bone)| (role, bone))
    }

    pub(super) fn set(&mut self, role: Role, bone: impl Into<Option<NodeId>>) {
        match bone.into() {
            Some(bone) => self.0.insert(role, bone),
            None => self.0.remove(&role),
        };
    }

    /// Gives a bone a role, in place of any that it had.
    pub(super) fn correct(&mut self, role: Role, bone: Option<NodeId>) {
        self.0.retain(|_, other| Some(*other) != bone);
        self.set(role, bone);
    }
}
