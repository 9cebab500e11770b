//! Which clips came, went, were renamed or changed.

use rayon::prelude::*;

use super::movement::{Digest, SAME_LENGTH, duration};
use super::{Comparison, Fate, Kind, Versions, matching};
use crate::base::io::text;
use crate::scene::{ClipId, Event, Moment};
use crate::tools::audit::Finding;
use crate::tools::event_changes::{EventChanges, when};
use crate::tools::export::{exported_name, is_exported_as_loop};

/// A clip of one export, and what plays for it after stances.
#[derive(Clone, Copy)]
struct Played<'a> {
    id: ClipId,
    name: &'a str,
    moment: Moment,
}

impl Played<'_> {
    fn finding(self, finding: Finding) -> Finding {
        Finding { clip: Some(self.name.to_owned()), ..finding }
    }
}

impl Comparison<'_> {
    pub(super) fn clips(&self, clips: Versions<&[(ClipId, Moment)]>) -> Vec<Finding> {
        let clips: Versions<Vec<Played>> = self.scenes.with(clips, |scene, clips| {
            clips.iter().map(|&(clip, moment)| Played { id: clip, name: &scene.clips[clip].name, moment }).collect()
        });
        let partners = matching::by_name(clips.as_ref().map(|clips| clips.iter().map(|clip| clip.name)));
        let mut kept = Vec::new();
        let mut removed = Vec::new();
        for (&old, partner) in clips.old.iter().zip(&partners) {
            match *partner {
                Some(place) => kept.push(Versions { old, new: clips.new[place] }),
                None => removed.push(old),
            }
        }
        let added = matching::left_over(&partners, clips.new.len()).into_iter().map(|place| clips.new[place]).collect();
        let mut findings = self.unpaired_clips(Versions { old: removed, new: added });
        findings.par_extend(kept.par_iter().filter_map(|&clip| self.clip_change(clip)));
        findings.extend(kept.iter().filter_map(|&clip| self.export_change(clip)));
        findings
    }

    /// Of the clips whose name is in one export only, those that play alike were renamed.
    fn unpaired_clips(&self, clips: Versions<Vec<Played>>) -> Vec<Finding> {
        let digests = match clips.old.is_empty() || clips.new.is_empty() {
            true => Versions { old: Vec::new(), new: Vec::new() },
            false => self.digests(clips.as_ref().map(|clips| clips.iter().map(|clip| clip.moment).collect())),
        };
        let mut added: Vec<usize> = (0..clips.new.len()).collect();
        let mut findings = Vec::new();
        // Where one pair of clips differed, the next is likely to.
        let mut suspect = 0.0;
        for (place, old) in clips.old.iter().enumerate() {
            let plays_alike = |&other: &usize| {
                Digest::may_be_alike(&digests.old[place], &digests.new[other], self.tolerance)
                    && self.plays_alike(Versions { old: old.moment, new: clips.new[other].moment }, &mut suspect)
            };
            findings.push(old.finding(match added.iter().position(plays_alike) {
                Some(found) => {
                    let what = format!("is now called `{}`", clips.new[added.remove(found)].name);
                    Kind::Clip.finding(Fate::Renamed, old.name, &what)
                }
                None => Kind::Clip.came_or_went(Fate::Removed, old.name),
            }));
        }
        for new in added.into_iter().map(|place| clips.new[place]) {
            findings.push(new.finding(Kind::Clip.came_or_went(Fate::Added, new.name)));
        }
        findings
    }

    /// The first event that only one version of a clip has at its time.
    fn event_change(&self, clip: Versions<Played>) -> Option<Finding> {
        let Versions { old, new } = self.scenes.with(clip, |scene, clip| scene.events(clip.moment));
        let EventChanges { lost, gained } = EventChanges::between(&old, &new);
        let described = |event: &&Event| format!("the event `{}` at {}", event.name, when(event));
        let what = match (lost.first().map(described), gained.first().map(described)) {
            (None, None) => return None,
            (Some(lost), None) => format!("lost {lost}"),
            (None, Some(gained)) => format!("gained {gained}"),
            (Some(lost), Some(gained)) => format!("has {gained} in place of {lost}"),
        };
        Some(clip.old.finding(Kind::Clip.finding(Fate::Changed, clip.old.name, &what)))
    }

    /// What a game would get otherwise because of the `[export]` table.
    fn export_change(&self, clip: Versions<Played>) -> Option<Finding> {
        let is_exported = self.scenes.with(clip, |scene, clip| scene.is_exported(clip.id));
        let names = self.scenes.with(clip, |scene, clip| exported_name(scene, clip.id));
        let settings = self.scenes.with(clip, |scene, clip| scene.export_settings(clip.id));
        let loops = self.scenes.with(clip, |scene, clip| is_exported_as_loop(scene, clip.id));
        let mut changes = Vec::new();
        for (is_on, what) in [
            (is_exported, "exported"),
            (settings.map(|settings| settings.mirror), "exported with its mirror image"),
            (settings.map(|settings| settings.in_place), "exported in place"),
            (loops, "exported as a loop"),
        ] {
            if is_on.old != is_on.new {
                changes.push(format!("is {} {what}", if is_on.new { "now" } else { "no longer" }));
            }
        }
        if !text::same(names.old, names.new) {
            changes.push(format!("is exported as `{}` instead of `{}`", names.new, names.old));
        }
        let finding = Kind::Clip.finding(Fate::Changed, clip.old.name, &changes.join("; "));
        (!changes.is_empty()).then(|| clip.old.finding(Finding { code: "export-changed".to_owned(), ..finding }))
    }

    fn clip_change(&self, clip: Versions<Played>) -> Option<Finding> {
        let moments = clip.map(|clip| clip.moment);
        let moved = self.movement(moments);
        let seconds = self.scenes.with(moments, duration);
        if (seconds.old - seconds.new).abs() <= SAME_LENGTH {
            return moved.or_else(|| self.event_change(clip));
        }
        let what = format!("lasts {:.3} s, and lasted {:.3} s", seconds.new, seconds.old);
        Some(match moved {
            Some(moved) => Finding { message: format!("{}; the clip {what}", moved.message), ..moved },
            None => clip.old.finding(Kind::Clip.finding(Fate::Changed, clip.old.name, &what)),
        })
    }
}
