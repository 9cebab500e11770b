//! A prop's own clips, played in step with the character's.
//!
//! A cut, a blend or a procedural clip treats the prop's clips as it treats the character's.

use crate::anim::model::Model;
use crate::anim::{Pose, blend};
use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result, unknown_name};
use crate::base::io::text;
use crate::base::math::smoothstep;
use crate::props::wielding::{Action, Named};
use crate::props::{ClipNames, Likeness};
use crate::scene::clips::blend::Blend;
use crate::scene::document::{self, BlendKind, Document};
use crate::scene::problem::{Notes, Section};
use crate::scene::{ClipId, ClipOrigin, Scene, SceneClip, clips};

/// One of the prop's clips, as it plays during one of the character's.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Pairing {
    /// Its place among the clips of the prop's model.
    pub own: usize,
    /// When it starts, in the time of the character's clip.
    pub start: f64,
    pub speed: f64,
    /// Its place among the prop's `plays`. `None` if the names pair the two.
    pub entry: Option<usize>,
    /// Whether it fires, and was not made for this clip. It then starts at each of the character's shots.
    pub follows_shots: bool,
}

impl Pairing {
    /// Each time at which it starts during a clip of the character, in rising order.
    pub fn starts<'a>(&'a self, scene: &'a Scene, clip: ClipId) -> &'a [f64] {
        let shots = if self.follows_shots { scene.shots(clip) } else { &[] };
        if shots.is_empty() { std::slice::from_ref(&self.start) } else { shots }
    }
}

#[derive(Clone, Debug)]
enum Cue {
    Rest,
    Own(Pairing),
    /// `eased` is the seconds over which a loop is closed.
    Cut {
        take: ClipId,
        eased: f64,
    },
    /// The clip under a procedural one, which repeats.
    Base(ClipId),
    Blend(Blend),
}

/// What a prop plays in each clip.
#[derive(Clone, Debug, Default)]
pub(crate) struct Plays {
    /// For each clip. Empty if the prop has no clips.
    cues: Vec<Cue>,
    nodes: Vec<NodeId>,
}

impl Plays {
    pub(super) fn resolve(
        (name, source): (&str, &document::Prop),
        model: &Model,
        document: &Document,
        clips: &[SceneClip],
        notes: &mut Notes,
    ) -> Self {
        let mut plays = Self { cues: Vec::new(), nodes: model.asset.node_ids().collect() };
        let mut stated = vec![None; clips.len()];
        for (place, entry) in source.plays.iter().enumerate() {
            let keys = [name, "plays", &place.to_string()];
            if let Some((clip, cue)) = notes.keep(Section::Props, &keys, stated_cue(entry, place, model, clips)) {
                stated[clip] = Some(cue);
            }
        }
        if model.asset.clips.is_empty() {
            return plays;
        }
        let names = ClipNames::of(model, source.kind.is_some_and(|kind| kind.is_gun()));
        for (clip, stated) in clips.iter().zip(stated) {
            let cue = stated.unwrap_or_else(|| plays.found_cue(clip, &names, document));
            plays.cues.push(cue);
        }
        plays
    }

    /// A clip follows those that it is made of, unless it is a cut that is named after another of the prop's clips.
    fn found_cue(&self, clip: &SceneClip, names: &ClipNames, document: &Document) -> Cue {
        let partner = names.partner(clip.telling_name(), clip.duration);
        let is_named_otherwise = |take: ClipId| {
            let of_take = self.pairing(take).map(|pairing| pairing.own);
            partner.is_some_and(|(own, likeness)| likeness <= Likeness::Same && Some(own) != of_take)
        };
        match (&clip.origin, clip.blend()) {
            (&ClipOrigin::Cut { take, .. }, _) if self.moves_in(take) && !is_named_otherwise(take) => {
                let closing = document.clips.get(&clip.name).and_then(|cut| cut.close_loop);
                let eased = closing.filter(|_| clip.is_closed()).map_or(0.0, |frames| frames.0 / clip.fps);
                Cue::Cut { take, eased }
            }
            (_, Some(blend)) if self.moves_in(blend.base) || self.moves_in(blend.clip) => Cue::Blend(blend.clone()),
            _ => match clip.generator().and_then(|generator| generator.base).filter(|&base| self.moves_in(base)) {
                Some(base) => Cue::Base(base),
                None => {
                    let Some((own, likeness)) = partner else { return Cue::Rest };
                    let fires = Named::of(clip.telling_name()).purpose.action == Action::Fire;
                    let follows_shots = fires && likeness == Likeness::Action;
                    Cue::Own(Pairing { own, start: 0.0, speed: 1.0, entry: None, follows_shots })
                }
            },
        }
    }

    /// Whether the prop plays anything during a clip.
    pub fn moves_in(&self, clip: ClipId) -> bool {
        !matches!(self.cues.get(clip.index()), None | Some(Cue::Rest))
    }

    /// `None` also for a clip that only follows those that it is made of.
    pub fn pairing(&self, clip: ClipId) -> Option<Pairing> {
        if let Some(Cue::Own(pairing)) = self.cues.get(clip.index()) { Some(*pairing) } else { None }
    }

    /// The times of a clip at which the prop has a key.
    pub fn key_times(&self, model: &Model, scene: &Scene, clip: ClipId) -> Vec<f64> {
        let clips = &scene.clips;
        let shifted =
            |source: ClipId, by: f64| self.key_times(model, scene, source).into_iter().map(move |time| time + by);
        match self.cues.get(clip.index()) {
            None | Some(Cue::Rest) => Vec::new(),
            Some(Cue::Own(pairing)) => {
                let moving = model.asset.clips[pairing.own].tracks.iter().filter(|track| !track.is_constant());
                let mut keys: Vec<f32> = moving.flat_map(|track| track.times.iter().copied()).collect();
                keys.sort_unstable_by(f32::total_cmp);
                keys.dedup();
                let from = |&start: &f64| keys.iter().map(move |&key| start + f64::from(key) / pairing.speed);
                pairing.starts(scene, clip).iter().flat_map(from).collect()
            }
            Some(&Cue::Cut { take, .. }) => {
                shifted(take, 0.0).map(|time| clips[clip].time_of(clips[take].frame_at(time))).collect()
            }
            Some(&Cue::Base(base)) => shifted(base, 0.0).collect(),
            Some(Cue::Blend(blend)) => shifted(blend.base, 0.0).chain(shifted(blend.clip, blend.start)).collect(),
        }
    }
}

/// Samples one prop. `spare` is working memory.
pub(super) struct Player<'a> {
    pub plays: &'a Plays,
    pub model: &'a Model,
    pub scene: &'a Scene,
    pub spare: &'a mut Vec<Pose>,
}

impl Player<'_> {
    /// Writes the prop's pose at a time of one of the character's clips. A clip of its own that has ended holds.
    pub fn sample(&mut self, clip: ClipId, time: f64, pose: &mut Pose) {
        let Self { plays, model, scene, .. } = *self;
        let clips = &scene.clips;
        let duration = clips[clip].duration;
        let time = time.max(0.0).min(duration);
        match plays.cues.get(clip.index()) {
            None | Some(Cue::Rest) => pose.copy_from(&model.rest_pose),
            Some(Cue::Own(pairing)) => {
                let sampler = &model.samplers[pairing.own];
                let starts = pairing.starts(scene, clip);
                let start = starts[starts.partition_point(|&start| start <= time).saturating_sub(1)];
                let own_time = ((time - start) * pairing.speed).max(0.0).min(sampler.original.duration);
                sampler.sample(&model.asset, own_time as f32, pose);
            }
            Some(&Cue::Cut { take, eased }) => {
                let in_take = |time: f64| clips[take].time_of(clips[clip].frame_at(time));
                self.sample(take, in_take(time), pose);
                if duration - time < eased {
                    let closed = smoothstep((1.0 - (duration - time) / eased) as f32);
                    self.add(take, [duration, 0.0].map(in_take), closed, pose);
                }
            }
            Some(&Cue::Base(base)) => self.sample(base, clips[base].repeated(time), pose),
            Some(Cue::Blend(blend)) => self.blend(blend, time, pose),
        }
    }

    fn blend(&mut self, blend: &Blend, time: f64, pose: &mut Pose) {
        self.sample(blend.base, blend.base_time(&self.scene.clips, time), pose);
        let amount = blend.amount(&self.scene.clips, time);
        let since = time - blend.start;
        // A layer that the prop has no clip for leaves it to the base.
        if amount == 0.0 || blend.kind != BlendKind::Crossfade && !self.plays.moves_in(blend.clip) {
            return;
        }
        if blend.kind == BlendKind::Additive {
            return self.add(blend.clip, [0.0, since], amount, pose);
        }
        let other = self.sampled(blend.clip, since);
        blend::mix(&self.model.asset, pose, &other, &self.plays.nodes, amount);
        self.spare.push(other);
    }

    /// Adds what the prop does from one time of a clip to another.
    fn add(&mut self, clip: ClipId, times: [f64; 2], amount: f32, pose: &mut Pose) {
        let [from, to] = times.map(|time| self.sampled(clip, time));
        blend::add(&self.model.asset, pose, &to, &from, &self.plays.nodes, amount);
        self.spare.extend([to, from]);
    }

    fn sampled(&mut self, clip: ClipId, time: f64) -> Pose {
        let mut pose = self.spare.pop().unwrap_or_default();
        self.sample(clip, time, &mut pose);
        pose
    }
}

fn stated_cue(entry: &document::Play, place: usize, model: &Model, clips: &[SceneClip]) -> Result<(ClipId, Cue)> {
    let id = clips::find(clips, &entry.clip)?;
    if entry.own.is_empty() {
        return Ok((id, Cue::Rest));
    }
    let own = find_own(model, &entry.own)?;
    let (start, speed) = match (entry.frame, entry.frames) {
        (frame, None) => (frame.map_or(Ok(0.0), |frame| clips[id].time_within(frame.0))?, 1.0),
        (None, Some([first, last])) => {
            let start = clips[id].time_within(first.0)?;
            let end = clips[id].time_within(last.0)?;
            if end <= start {
                return Err(Error::new(format!("the range {} to {} has no length", first.0, last.0))
                    .with_hint("put the first frame first"));
            }
            (start, model.asset.clips[own].duration.max(f64::EPSILON) / (end - start))
        }
        (Some(_), Some(_)) => {
            return Err(Error::new("it has both `frame` and `frames`")
                .with_hint("`frame` says when the prop's clip starts, and `frames` stretches it; keep one"));
        }
    };
    Ok((id, Cue::Own(Pairing { own, start, speed, entry: Some(place), follows_shots: false })))
}

/// The place of the prop's clip that has this name, with or without its armature's.
fn find_own(model: &Model, name: &str) -> Result<usize> {
    let names = model.asset.clips.iter().map(|clip| clip.name.as_str());
    let by_ending = || names.clone().position(|own| own.rsplit('|').next().is_some_and(|end| text::same(end, name)));
    let found = names.clone().position(|own| text::same(own, name)).or_else(by_ending);
    found.ok_or_else(|| unknown_name("clip of the prop", name, names))
}
