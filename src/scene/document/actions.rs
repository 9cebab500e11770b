//! The `[actions]` table, which overrules what was found of a clip's use of weapons.

use serde::{Deserialize, Serialize};

use super::FrameNumber;
use crate::props::wielding::Action;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct ClipAction {
    pub does: Option<Action>,
    /// Where it aims: degrees from the character's front to its left, and upwards.
    pub direction: Option<[f64; 2]>,
    /// The first and last frames of each range in which an off hand holds on.
    pub off_hand: Option<Vec<[FrameNumber; 2]>>,
    /// False plays the clip as it is, with only the main hand's fingers closed.
    pub wield: Option<bool>,
}
