//! What the window remembers between runs.

use std::path::{Path, PathBuf};

use serde::{Deserialize, Serialize};

use crate::base::io::{FileKind, Guard, demo, paths, text};
use crate::picture::view::Quality;

const FILE: &str = "settings.json";
const MOST_RECENT: usize = 10;

/// The folder for settings and unsaved edits: `RIGSCOPE_HOME`, or the platform's place for such data.
pub(crate) fn home() -> PathBuf {
    let usual = || dirs::data_local_dir().unwrap_or_else(std::env::temp_dir).join("rigscope");
    std::env::var_os("RIGSCOPE_HOME").map_or_else(usual, PathBuf::from)
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct Settings {
    pub light_theme: bool,
    pub quality: Quality,
    /// In points.
    pub window: [f32; 2],
    pub left_panel: f32,
    pub right_panel: f32,
    pub clip_list: f32,
    pub recent: Vec<PathBuf>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            light_theme: false,
            quality: Quality::High,
            window: [1280.0, 720.0],
            left_panel: 240.0,
            right_panel: 330.0,
            clip_list: 250.0,
            recent: Vec::new(),
        }
    }
}

impl Settings {
    /// Settings that cannot be read are no reason not to start.
    pub fn load(home: &Path) -> Self {
        text::read(&home.join(FILE)).ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    /// Nor are settings that cannot be written a reason to trouble the user.
    pub fn store(&self, home: &Path) {
        if let Ok(bytes) = serde_json::to_vec_pretty(self) {
            let _ = Guard::default().write(&home.join(FILE), FileKind::KNOWN, &bytes);
        }
    }

    pub fn remember(&mut self, opened: &Path) {
        let path = paths::settled(opened);
        if demo::name(opened).is_none() && path.to_str().is_some() {
            self.recent.retain(|other| *other != path);
            self.recent.insert(0, path);
            self.recent.truncate(MOST_RECENT);
        }
    }
}
