//! Which animations an export has, and what they are called.

use std::sync::Arc;

use indexmap::IndexSet;

use super::Options;
use crate::anim::mirror::sides;
use crate::base::diagnostic::{Error, Result, unknown_name};
use crate::base::io::text;
use crate::scene::document::unique_name;
use crate::scene::{ClipId, Moment, Scene};

/// One animation of an export: its name, and what plays in it.
#[derive(Clone, Debug)]
pub(crate) struct Take {
    pub name: String,
    pub moment: Moment,
    /// Whether the game is told to play it in a loop.
    pub loops: bool,
    /// Whether keys that are too far apart for some players give way to a key on each frame.
    pub resample: bool,
    /// The scene with another prop in its hand, if it plays in that.
    pub holding: Option<Arc<Scene>>,
    pub aim: Option<Aim>,
    /// The time of the one pose that it is, if it is not the whole clip.
    pub still: Option<f64>,
}

/// The scene with its gun pointed in a direction, in degrees to the character's left and up.
#[derive(Clone, Debug)]
pub(crate) struct Aim {
    pub scene: Arc<Scene>,
    pub yaw: f64,
    pub pitch: f64,
}

impl Take {
    /// The scene that it plays in. That has the nodes, the sockets, the props and the clips of the exported one.
    pub fn scene<'a>(&'a self, exported: &'a Scene) -> &'a Scene {
        self.aim.as_ref().map(|aim| &*aim.scene).or(self.holding.as_deref()).unwrap_or(exported)
    }
}

/// What is asked for besides the scene's own `[export]` table.
#[derive(Clone, Debug, Default)]
pub(crate) struct Request {
    /// Patterns for the clips, in place of the scene's own choice.
    pub only: Vec<String>,
    /// The way round in which every clip is played. If it has a clip, that is the only one.
    pub moment: Moment,
    pub stances: usize,
    pub options: Options,
}

impl Request {
    /// The chosen clips, and after them the mirror images that are wanted.
    pub fn takes(&self, scene: &Scene) -> Result<Vec<Take>> {
        let mut takes: Vec<Take> = Vec::new();
        let mut to_mirror = Vec::new();
        for clip in self.clips(scene)? {
            let settings = scene.export_settings(clip);
            let in_place = self.moment.in_place || settings.in_place;
            let moment = Moment { time: 0.0, bind_pose: false, in_place, ..self.moment.with_clip(Some(clip)) };
            if self.options.with_mirrored || settings.mirror {
                to_mirror.push(takes.len());
            }
            takes.push(Take {
                name: exported_name(scene, clip).to_owned(),
                moment: scene.with_stances(moment, self.stances),
                loops: is_exported_as_loop(scene, clip),
                resample: self.options.resample,
                holding: None,
                aim: None,
                still: None,
            });
        }
        refuse_shared_names(scene, &takes)?;
        for place in to_mirror {
            let taken = |name: &str| {
                let mut names = scene.clips.iter().map(|clip| &clip.name).chain(takes.iter().map(|take| &take.name));
                names.any(|other| other.eq_ignore_ascii_case(name))
            };
            let take = &takes[place];
            let swapped = sides::swapped(&take.name).filter(|swapped| !taken(swapped));
            let name = swapped.unwrap_or_else(|| unique_name(&format!("{}_mirrored", take.name), taken));
            takes.push(Take { name, moment: take.moment.mirrored(!take.moment.mirror), ..take.clone() });
        }
        Ok(takes)
    }

    fn clips(&self, scene: &Scene) -> Result<Vec<ClipId>> {
        let names = |clip: ClipId| [scene.clips[clip].name.as_str(), exported_name(scene, clip)];
        let fits = |pattern: &str, clip: ClipId| {
            names(clip).iter().any(|name| text::matches(pattern, name)) || scene.clip_named(pattern) == Ok(clip)
        };
        let is_used = |pattern: &str| scene.clip_ids().any(|clip| fits(pattern, clip));
        let mut wanted = Vec::new();
        let mut unwanted = Vec::new();
        for pattern in &self.only {
            match pattern.strip_prefix('!') {
                _ if is_used(pattern) => wanted.push(pattern.as_str()),
                Some(rest) if is_used(rest) => unwanted.push(rest),
                _ => {
                    let known: IndexSet<&str> = scene.clip_ids().flat_map(names).collect();
                    return Err(unknown_name("clip", pattern.trim_start_matches('!'), known).about("--only"));
                }
            }
        }
        let is_wanted = |clip: ClipId| match self.moment.clip_id() {
            None if wanted.is_empty() => scene.is_exported(clip),
            one => one == Some(clip) || wanted.iter().any(|pattern| fits(pattern, clip)),
        };
        let is_chosen = |&clip: &ClipId| is_wanted(clip) && !unwanted.iter().any(|pattern| fits(pattern, clip));
        Ok(scene.clip_ids().filter(is_chosen).collect())
    }
}

pub(crate) fn is_exported_as_loop(scene: &Scene, clip: ClipId) -> bool {
    scene.export_settings(clip).loops || scene.clips[clip].is_closed()
}

pub(crate) fn exported_name(scene: &Scene, clip: ClipId) -> &str {
    scene.export_settings(clip).name.as_deref().filter(|name| !name.is_empty()).unwrap_or(&scene.clips[clip].name)
}

/// A model may have two clips of one name, but a new name must not make that so.
fn refuse_shared_names(scene: &Scene, takes: &[Take]) -> Result<()> {
    for name in scene.document.export.clips.values().filter_map(|settings| settings.name.as_ref()) {
        if takes.iter().filter(|take| take.name == *name).count() > 1 {
            return Err(Error::new(format!("two exported clips would be named `{name}`"))
                .with_hint("give one of them another `name` under [export.clips], or leave it out"));
        }
    }
    Ok(())
}
