//! The playhead: the only place where a clock moves the pose.

use std::collections::BTreeSet;

use crate::picture::options::MomentOptions;
use crate::scene::{ClipId, ClipOrigin, Moment, Scene, SceneClip};

/// A stall longer than this, such as a hidden window, does not move the playhead further.
const LONGEST_STEP: f32 = 0.25;

/// One end of a clip or of a range.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum End {
    First,
    Last,
}

impl End {
    pub fn of(self, range: [f64; 2]) -> f64 {
        range[self as usize]
    }
}

/// What a panel can ask of the player. Times are seconds from the clip's start.
pub(super) enum Cue {
    /// Changes clip, from its start. `None` is the rest pose.
    Play(Option<ClipId>),
    BindPose,
    /// Pauses at a time.
    Seek(f64),
    /// Pauses on exactly this moment, with no stance on.
    Show(Moment),
    Resume,
    /// Plays only this part of the clip, or else all of it.
    Range(Option<[f64; 2]>),
    /// Plays this part of a clip, from its start.
    Excerpt {
        clip: ClipId,
        range: [f64; 2],
    },
    RangeEnd {
        end: End,
        time: f64,
    },
    Loop(bool),
    Speed(f64),
    InPlace(bool),
    ToggleStance(String),
}

#[derive(Clone, Debug)]
pub(super) struct Player {
    /// As the user chose it, before stances.
    pub chosen: Moment,
    pub stances: BTreeSet<String>,
    pub has_used_stances: bool,
    pub is_playing: bool,
    pub loops: bool,
    pub speed: f64,
    /// The part of the clip that plays, in seconds; by default all.
    pub range: Option<[f64; 2]>,
    /// The time of the loops that have been completed.
    pub laps: f64,
    /// Whether the last frame was played too, so that the time since counts.
    was_playing: bool,
}

impl Default for Player {
    fn default() -> Self {
        Self {
            chosen: Moment::default(),
            stances: BTreeSet::new(),
            has_used_stances: false,
            is_playing: true,
            loops: true,
            speed: 1.0,
            range: None,
            laps: 0.0,
            was_playing: false,
        }
    }
}

impl Player {
    /// Starts on a newly opened scene. With no clip asked for, an idle plays, or else the first that moves.
    pub fn start(&mut self, scene: &Scene, moment: Moment, options: &MomentOptions) {
        let rank = |&clip: &ClipId| {
            let name = scene.clips[clip].name.to_lowercase();
            let is_take = super::takes::cuts_of(scene, clip).next().is_some();
            let name = name.rsplit('|').next().unwrap_or_default();
            (
                scene.clips[clip].duration == 0.0 || !scene.clips[clip].moves() || is_take,
                // Whoever adds a file of clips wants to see those.
                scene.clips[clip].added_file(&scene.clips).is_none(),
                name != "idle",
                !name.starts_with("idle"),
                !name.contains("idle"),
            )
        };
        let clip = moment.clip_id().or_else(|| scene.clip_ids().min_by_key(rank).filter(|_| !moment.bind_pose));
        let time = options.frame.zip(clip).map_or(moment.time, |(frame, clip)| scene.clips[clip].time_of(frame));
        let is_playing = options.time.is_none() && options.frame.is_none();
        let stances = options.stances();
        let has_used_stances = !stances.is_empty();
        *self =
            Self { chosen: moment.with_clip(clip).at(time), stances, has_used_stances, is_playing, ..Self::default() };
    }

    /// What is shown, after stances. While a clip is awaited, that is the rest pose.
    pub fn moment(&self, scene: &Scene) -> Moment {
        let moment = scene.with_stances(self.chosen, self.stances.len());
        if self.awaited(scene).is_some() { moment.with_clip(None) } else { moment }
    }

    /// The chosen clip, if the window would stall were it played now.
    pub fn awaited(&self, scene: &Scene) -> Option<ClipId> {
        scene.with_stances(self.chosen, self.stances.len()).clip_id().filter(|&clip| scene.is_slow_to_start(clip))
    }

    /// The clip that is shown, after stances.
    pub fn clip<'a>(&self, scene: &'a Scene) -> Option<&'a SceneClip> {
        self.moment(scene).clip.map(|clip| &scene.clips[clip])
    }

    /// The take that is playing, or that the playing clip was cut from.
    pub fn take(&self, scene: &Scene) -> Option<ClipId> {
        let clip = self.moment(scene).clip_id()?;
        match scene.clips[clip].origin {
            ClipOrigin::Model | ClipOrigin::Added { .. } => Some(clip),
            ClipOrigin::Cut { take, .. } => Some(take),
            ClipOrigin::Procedural | ClipOrigin::Blend => None,
        }
    }

    /// The flags that give what is shown.
    pub fn options(&self, scene: &Scene) -> MomentOptions {
        let Moment { time, mirror, in_place, bind_pose, .. } = self.chosen;
        let clip = self.chosen.clip_id();
        let of_clip = clip.map(|clip| MomentOptions::of_clip(scene, clip)).unwrap_or_default();
        MomentOptions {
            time: clip.map(|_| (time * 1e4).round() / 1e4),
            stance: self.stances.iter().cloned().collect(),
            mirror,
            in_place,
            bind_pose,
            ..of_clip
        }
    }

    pub fn follow(&mut self, scene: &Scene, cue: Cue) {
        match cue {
            Cue::Play(clip) => self.play(clip),
            Cue::BindPose => {
                self.play(None);
                self.chosen.bind_pose = true;
            }
            Cue::Seek(time) => self.seek(scene, time),
            Cue::Show(moment) => {
                self.play(moment.clip_id());
                self.stances.clear();
                self.chosen = moment;
                self.seek(scene, moment.time);
            }
            Cue::Resume => self.is_playing = true,
            Cue::Range(range) => self.range = range,
            Cue::Excerpt { clip, range } => {
                self.play(Some(clip));
                self.range = Some(range);
                self.chosen.time = range[0];
            }
            Cue::RangeEnd { end, time } => self.set_range_end(scene, end, time),
            Cue::Loop(loops) => self.loops = loops,
            Cue::Speed(speed) => self.speed = speed,
            Cue::InPlace(in_place) => self.chosen.in_place = in_place,
            Cue::ToggleStance(name) => {
                self.has_used_stances = true;
                super::widgets::flip(&mut self.stances, name);
            }
        }
    }

    /// Changes clip, from its start. `None` is the rest pose.
    pub fn play(&mut self, clip: Option<ClipId>) {
        self.chosen = Moment { time: 0.0, bind_pose: false, ..self.chosen.with_clip(clip) };
        self.range = None;
        self.laps = 0.0;
    }

    /// Pauses at a time.
    pub fn seek(&mut self, scene: &Scene, time: f64) {
        self.chosen.time = time.clamp(0.0, self.clip(scene).map_or(0.0, |clip| clip.duration));
        self.is_playing = false;
    }

    pub fn span(&self, scene: &Scene) -> [f64; 2] {
        let duration = self.clip(scene).map_or(0.0, |clip| clip.duration);
        self.range.map_or([0.0, duration], |range| range.map(|time| time.min(duration)))
    }

    /// Plays, or pauses on the frame whose number is shown.
    pub fn toggle(&mut self, scene: &Scene) {
        let [start, end] = self.span(scene);
        self.is_playing = !self.is_playing;
        if self.is_playing && self.chosen.time >= end {
            self.chosen.time = start;
        } else if let Some(clip) = self.clip(scene).filter(|_| !self.is_playing) {
            let shown = (clip.frame_at(self.chosen.time.min(end)) + 0.01).floor();
            let first = (clip.frame_at(start) - 0.01).ceil();
            self.chosen.time = clip.time_of(shown.max(first)).min(end);
        }
    }

    /// Moves to the next or the previous whole frame, round the ends if it loops.
    pub fn step(&mut self, scene: &Scene, forwards: bool) {
        let Some(clip) = self.clip(scene) else { return };
        let [start, end] = self.span(scene);
        let frame = clip.frame_at(self.chosen.time.min(clip.duration));
        let time = match forwards {
            true if self.loops && self.chosen.time >= end - 1e-4 => start,
            false if self.loops && self.chosen.time <= start + 1e-4 => end,
            true => clip.time_of((frame + 0.01).floor() + 1.0),
            false => clip.time_of((frame - 0.01).ceil() - 1.0),
        };
        self.seek(scene, time);
    }

    /// Moves an end of the range that plays to the frame nearest to the playhead.
    pub fn end_range_here(&mut self, scene: &Scene, end: End) {
        let time = self.clip(scene).map_or(0.0, |clip| clip.time_of(clip.frame_at(self.chosen.time).round()));
        self.set_range_end(scene, end, time);
    }

    fn set_range_end(&mut self, scene: &Scene, end: End, time: f64) {
        let mut range = self.span(scene);
        range[end as usize] = time;
        self.range = Some([range[0].min(time), range[1].max(time)]);
    }

    pub fn advance(&mut self, scene: &Scene, ui: &egui::Ui) {
        let [start, end] = self.span(scene);
        let is_moving = self.is_playing && end > start;
        let was_moving = std::mem::replace(&mut self.was_playing, is_moving);
        if was_moving && is_moving {
            let step = ui.input(|input| input.unstable_dt).min(LONGEST_STEP);
            let time = self.chosen.time.max(start) + f64::from(step) * self.speed;
            self.chosen.time = if self.loops { start + (time - start) % (end - start) } else { time.min(end) };
            self.laps += time - self.chosen.time;
            self.is_playing = self.loops || time < end;
        }
        if is_moving {
            ui.ctx().request_repaint();
        }
    }

    /// Finds the chosen clip again in a scene that has changed.
    pub fn carry_over(&mut self, old: &Scene, new: &Scene) {
        let Some(clip) = self.chosen.clip else { return };
        let name = &old.clips[clip].name;
        if new.clips.get(clip).is_none_or(|same| same.name != *name) {
            self.chosen.clip = new.find_clip(name).ok();
        }
    }
}
