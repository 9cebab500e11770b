//! Which bone has which role, and what roles are called.

use egui::{Color32, Ui};

use crate::app::ui::theme;
use crate::asset::{Asset, NodeId};
use crate::body::anatomy::{Anatomy, Digit, Role, Side};
use crate::scene::document::BodyTable;

/// Where a role's bone comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Origin {
    Found,
    NotFound,
    Corrected,
    /// The table says that the rig has no such bone.
    Denied,
    /// The table names a bone that cannot be used.
    Broken,
}

impl Origin {
    pub fn words(self) -> &'static str {
        match self {
            Self::Found => "found",
            Self::NotFound => "not found",
            Self::Corrected => "corrected",
            Self::Denied => "set to none",
            Self::Broken => "no such bone",
        }
    }

    pub fn colour(self, ui: &Ui) -> Color32 {
        match self {
            Self::Found => theme::good(ui),
            Self::NotFound => ui.visuals().weak_text_color(),
            Self::Corrected | Self::Denied => ui.visuals().warn_fg_color,
            Self::Broken => ui.visuals().error_fg_color,
        }
    }
}

/// A rig with what is known of its body.
#[derive(Clone, Copy)]
pub(in crate::app::ui) struct Rig<'a> {
    pub asset: &'a Asset,
    pub anatomy: &'a Anatomy,
}

impl Rig<'_> {
    pub(super) fn casting(self, table: &BodyTable, role: Role) -> Casting {
        let (bone, origin) = match table.get(&role.to_string()).map(String::as_str) {
            None => match self.anatomy.bone(role) {
                Some(bone) => (Some(bone), Origin::Found),
                None => (None, Origin::NotFound),
            },
            Some("") => (None, Origin::Denied),
            Some(name) => match self.asset.find_node(name) {
                Ok(bone) => (Some(bone), Origin::Corrected),
                Err(_) => (None, Origin::Broken),
            },
        };
        Casting { bone, origin }
    }
}

/// What one role has.
#[derive(Clone, Copy)]
pub(super) struct Casting {
    pub bone: Option<NodeId>,
    pub origin: Origin,
}

/// A role in an animator's words, such as "Left forearm".
pub(super) fn title(role: Role) -> String {
    let (side, part) = match role {
        Role::Hips => return "Hips".to_owned(),
        Role::Spine => return "Spine".to_owned(),
        Role::Chest => return "Chest".to_owned(),
        Role::UpperChest => return "Upper chest".to_owned(),
        Role::Neck => return "Neck".to_owned(),
        Role::Head => return "Head".to_owned(),
        Role::Jaw => return "Jaw".to_owned(),
        Role::Finger { side, digit, joint } => {
            let finger = if digit == Digit::Thumb { "" } else { " finger" };
            return format!("{} {}{finger} {}", side_name(side), digit.name().to_lowercase(), joint + 1);
        }
        Role::Eye(side) => (side, "eye"),
        Role::Shoulder(side) => (side, "collar bone"),
        Role::UpperArm(side) => (side, "upper arm"),
        Role::LowerArm(side) => (side, "forearm"),
        Role::Hand(side) => (side, "hand"),
        Role::UpperLeg(side) => (side, "thigh"),
        Role::LowerLeg(side) => (side, "shin"),
        Role::Foot(side) => (side, "foot"),
        Role::Toes(side) => (side, "toes"),
    };
    format!("{} {part}", side_name(side))
}

pub(super) fn side_name(side: Side) -> &'static str {
    match side {
        Side::Left => "Left",
        Side::Right => "Right",
    }
}
