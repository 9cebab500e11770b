//! What the window remembers between runs.

use std::collections::BTreeSet;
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
    /// `None` until the user picks one.
    pub chosen_quality: Option<Quality>,
    /// In points.
    pub window: [f32; 2],
    pub left_panel: f32,
    pub right_panel: f32,
    pub clip_list: f32,
    /// The share of the window's width that the clips have in the Preview workspace, and whether they are a list there.
    pub grid_share: f32,
    pub lists_clips: bool,
    /// The share of the window's height that the curves have.
    pub curves_share: f32,
    pub recent: Vec<PathBuf>,
    /// Clips, each as its file, a `#` and its name there.
    pub favourites: BTreeSet<String>,
}

impl Default for Settings {
    fn default() -> Self {
        Self {
            light_theme: false,
            chosen_quality: None,
            window: [1280.0, 720.0],
            left_panel: 240.0,
            right_panel: 320.0,
            clip_list: 250.0,
            grid_share: 0.32,
            lists_clips: false,
            curves_share: 0.24,
            recent: Vec::new(),
            favourites: BTreeSet::new(),
        }
    }
}

impl Settings {
    /// Settings that cannot be read are no reason not to start.
    pub fn load(home: &Path) -> Self {
        text::read(&home.join(FILE)).ok().and_then(|text| serde_json::from_str(&text).ok()).unwrap_or_default()
    }

    /// Nor are settings that cannot be written a reason to trouble the user.
    /// The favourites stay as they are stored, since another window may have changed them.
    pub fn store(&mut self, home: &Path) {
        self.store_with(home, |_| {});
    }

    /// Stars a clip or takes its star away, and stores that.
    pub fn toggle_favourite(&mut self, key: String, home: &Path) {
        let was_favourite = self.favourites.contains(&key);
        self.store_with(home, |favourites| {
            _ = if was_favourite { favourites.remove(&key) } else { favourites.insert(key) }
        });
    }

    fn store_with(&mut self, home: &Path, change: impl FnOnce(&mut BTreeSet<String>)) {
        if home.join(FILE).exists() {
            self.favourites = Self::load(home).favourites;
        }
        change(&mut self.favourites);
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
