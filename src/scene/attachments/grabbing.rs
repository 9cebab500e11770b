//! Resolves what the other hand takes hold of.

use std::sync::{Arc, OnceLock};

use super::Context;
use super::grabs::{Grab, Grabs};
use crate::base::diagnostic::{Error, Result, bail};
use crate::body::anatomy::{Side, Spot};
use crate::props::drawing::Archery;
use crate::props::wielding::Named;
use crate::props::{MovingPart, PropGeometry, PropPose};
use crate::scene::problem::{Notes, Section};
use crate::scene::{ClipId, SocketId, clips, document};

/// In frames: how long a part takes to get into the hand.
const USUAL_BLEND: f64 = 3.0;

impl Context<'_> {
    /// Also gives the prop at rest, in a model that has a joint for each of those parts.
    pub(super) fn grabs(
        &self,
        (name, source): (&str, &document::Prop),
        geometry: &PropGeometry,
        socket: SocketId,
        notes: &mut Notes,
    ) -> (Grabs, Arc<PropPose>) {
        let is_bow = source.is_bow();
        let mut rest = geometry.rest.clone();
        let mut usual_part = || {
            let (rigged, part) = geometry.moving_part(is_bow)?;
            rest = rigged;
            Ok(part)
        };
        let mut all = Vec::new();
        for (place, entry) in source.grabs.iter().enumerate() {
            let part = entry
                .part
                .as_deref()
                .map_or_else(&mut usual_part, |part| MovingPart::named(&geometry.model, part, is_bow));
            let grab = part.and_then(|part| self.stated_grab(entry, part, socket));
            all.extend(notes.keep(Section::Props, &[name, "grabs", &place.to_string()], grab));
        }
        if !is_bow || source.draws == Some(false) {
            return (Grabs::new(all, self.clips), rest);
        }
        let mut has_string = vec![false; self.clips.len()];
        for (id, clip) in ClipId::enumerate(self.clips) {
            let inherits = clip.passages(self.clips).iter().any(|passage| has_string[passage.source]);
            has_string[id] = inherits || all.iter().any(|grab| grab.clip == id);
            let mut stated = self.document.actions.iter().filter(|(name, _)| clips::find(self.clips, name) == Ok(id));
            let stated = stated.find_map(|(_, entry)| entry.does);
            let archery = Archery::in_clip(clip.telling_name(), stated);
            let is_unknown =
                stated.is_none() && clip.blend().is_none() && !Named::of(clip.telling_name()).purpose.is_named;
            if !has_string[id]
                && (archery.is_some() || is_unknown)
                && let Ok(grab) = usual_part().and_then(|part| self.grab(id, part, socket))
            {
                has_string[id] = archery.is_some();
                all.push(Grab { archery, ..grab });
            }
        }
        (Grabs::new(all, self.clips), rest)
    }

    fn stated_grab(&self, entry: &document::Grab, part: MovingPart, socket: SocketId) -> Result<Grab> {
        let id = clips::find(self.clips, &entry.clip)?;
        let clip = &self.clips[id];
        let [first, last] = entry.frames.map(|frame| frame.0);
        if first >= last {
            return Err(
                Error::new(format!("the range {first} to {last} has no length")).with_hint("put the first frame first")
            );
        }
        let blend = entry.blend.map_or(USUAL_BLEND, |frames| frames.0);
        if blend < 0.0 {
            bail!("a grab's `blend` cannot be negative");
        }
        let span = [clip.time_within(first)?, clip.time_within(last)?];
        let blend = (blend / clip.fps).min((span[1] - span[0]) / 2.0);
        Ok(Grab { spans: vec![span].into(), blend, ..self.grab(id, part, socket)? })
    }

    /// By the hand that is not the one in which the prop is.
    pub(super) fn grab(&self, clip: ClipId, part: MovingPart, socket: SocketId) -> Result<Grab> {
        let asset = self.character.asset();
        let anatomy = self.character.anatomy();
        // A weapon's own bone may hang beside the arms.
        let usual = if part.string.is_some() { Side::Left } else { Side::Right };
        let holder = anatomy.hand_of(asset, self.sockets[socket].bone).map_or(usual, |hand| hand.side);
        let palm = |side: Side| {
            let fist = anatomy.fist(asset, side).ok_or_else(|| {
                Error::new("the character has no second hand to take a part with")
                    .with_hint("name its hands under `[body]`")
            })?;
            // A string is on the fingers, wherever the clip has their bone for props.
            let bone = anatomy.hand(side).filter(|_| part.string.is_some()).map_or(fist.bone, |hand| hand.bone);
            Ok(Spot::new(&anatomy.world, bone, fist.frame.translation.into()))
        };
        let [free, mirrored]: [Result<Spot>; 2] = [holder.other(), holder].map(palm);
        let blend = USUAL_BLEND / self.clips[clip].fps;
        Ok(Grab {
            part,
            clip,
            blend,
            palms: [free?, mirrored?],
            archery: None,
            spans: OnceLock::new(),
            seats: Default::default(),
        })
    }
}
