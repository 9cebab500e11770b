//! The work that a scene still needs once it is shown, which is started unasked.

use std::sync::Arc;

use super::Workbench;
use crate::app::session::Report;

impl Workbench {
    pub(in crate::app::ui) fn is_idle(&self) -> bool {
        self.jobs.is_idle()
    }

    /// Takes in the results of the jobs that are done. Their errors are shown.
    pub(in crate::app::ui) fn finish_jobs(&mut self) {
        for finish in self.jobs.take_done() {
            let outcome = finish(self);
            self.report(outcome);
            self.commit_draft();
        }
    }

    pub(super) fn start_chores(&mut self) {
        self.retarget_awaited_clip();
        if self.session.is_filling() {
            self.read_more_clips();
        } else {
            self.hide_covered_skin();
        }
    }

    /// Retargets the clip that the player waits for. One at a time, so that a dragged slider does not pile them up.
    fn retarget_awaited_clip(&mut self) {
        let scene = self.session.scene.clone();
        let Some(clip) = self.player.awaited(&scene).filter(|_| !self.chores.is_retargeting) else { return };
        self.chores.is_retargeting = true;
        let label = format!("Retargeting {}", scene.clips[clip].name);
        self.jobs.spawn(
            &label,
            move |_| Ok(scene.carried_contacts(clip)),
            |bench, _| {
                bench.chores.is_retargeting = false;
                Ok(())
            },
        );
    }

    fn read_more_clips(&mut self) {
        if std::mem::replace(&mut self.chores.is_reading_clips, true) {
            return;
        }
        let scene = &self.session.scene;
        let label = format!("Reading clips, {} files to go", scene.unread_clip_files);
        let share = scene.clips.len() as f32 / (scene.clips.len() + scene.unread_clip_files) as f32;
        let fill = self.session.plan_to_fill(self.player.moment(scene));
        let doing = label.clone();
        let work = move |report: Report| {
            report(&doing, share);
            fill()
        };
        self.jobs.spawn(&label, work, |bench, filled| {
            bench.chores.is_reading_clips = false;
            // What is wanted is of an edit that may still be loading.
            let wanted = bench.wanted.take();
            bench.change(|session| session.take_filled(filled));
            bench.wanted = wanted;
            Ok(())
        });
    }

    /// Finds the skin that is always covered, which plays every clip. Until then it is drawn.
    fn hide_covered_skin(&mut self) {
        let scene = Arc::downgrade(&self.session.scene);
        if self.chores.is_hiding_skin || !self.session.scene.has_skin_to_hide() || scene.ptr_eq(&self.chores.searched) {
            return;
        }
        self.chores.is_hiding_skin = true;
        self.chores.searched = scene;
        let finished = self.session.finished_scene();
        self.jobs.spawn(
            "Finding covered skin",
            move |_| Ok(finished()),
            |bench, finished| {
                bench.chores.is_hiding_skin = false;
                bench.session.hide_skin_as(&finished?.scene)
            },
        );
    }
}
