//! The `[springs]` table.

use serde::{Deserialize, Serialize};

/// How a bone and all below it swing. What is left out stays as the model has it, or else suits the chain.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub(crate) struct Spring {
    /// `false` takes springs away that the model, or an earlier table, gives.
    pub enabled: Option<bool>,
    /// In metres a second, as in VRM.
    pub stiffness: Option<f64>,
    /// From 0 to 1.
    pub drag: Option<f64>,
    /// In metres a second, as in VRM.
    pub gravity: Option<f64>,
    /// How far the bones stay from what they meet, in metres.
    pub radius: Option<f64>,
}
