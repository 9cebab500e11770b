//! Slow work, done on other threads so that the window stays alive.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError, Weak};

use super::Workbench;
use crate::app::session::Report;
use crate::app::ui::status::Progress;
use crate::base::diagnostic::{Error, Result};
use crate::scene::Scene;

type Finish = Box<dyn FnOnce(&mut Workbench) -> Result<()> + Send>;

pub(super) struct Job {
    progress: Arc<Mutex<Progress>>,
    finish: Receiver<Finish>,
    /// Quitting waits for an export.
    pub is_export: bool,
}

#[derive(Default)]
pub(super) struct Jobs {
    running: Vec<Job>,
    is_retargeting: bool,
    is_hiding_skin: bool,
    /// The scene whose covered skin was last looked for. If that failed, it is not tried again.
    searched: Weak<Scene>,
}

impl Jobs {
    /// The progress of the oldest job that is running.
    pub fn progress(&self) -> Option<Progress> {
        let oldest = self.running.first()?;
        Some(oldest.progress.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }

    pub fn is_exporting(&self) -> bool {
        self.running.iter().any(|job| job.is_export)
    }
}

impl Workbench {
    pub(in crate::app::ui) fn is_idle(&self) -> bool {
        self.jobs.running.is_empty()
    }

    /// Runs `work` on another thread, where it may report what it is doing and how far it has come. Its
    /// result is given to `finish` at the start of a frame. An error from either is shown.
    pub(super) fn spawn<T: Send + 'static>(
        &mut self,
        label: &str,
        work: impl FnOnce(Report) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Self, T) -> Result<()> + Send + 'static,
    ) -> &mut Job {
        let progress = Arc::new(Mutex::new(Progress { doing: label.to_owned(), share: 0.0 }));
        let (sender, receiver) = channel::<Finish>();
        let shared = progress.clone();
        let context = self.context.clone();
        std::thread::spawn(move || {
            let result = work(&|doing, share| {
                *shared.lock().unwrap_or_else(PoisonError::into_inner) = Progress { doing: doing.to_owned(), share };
            });
            // The window may have closed in the meantime.
            _ = sender.send(Box::new(move |bench| finish(bench, result?)));
            context.request_repaint();
        });
        self.context.request_repaint();
        self.jobs.running.push_mut(Job { progress, finish: receiver, is_export: false })
    }

    /// Retargets the clip that the player waits for. One at a time, so that a dragged slider does not pile them up.
    pub(super) fn retarget_awaited_clip(&mut self) {
        let scene = self.session.scene.clone();
        let Some(clip) = self.player.awaited(&scene).filter(|_| !self.jobs.is_retargeting) else { return };
        self.jobs.is_retargeting = true;
        let label = format!("Retargeting {}", scene.clips[clip].name);
        self.spawn(
            &label,
            move |_| Ok(scene.carried_contacts(clip)),
            |bench, _| {
                bench.jobs.is_retargeting = false;
                Ok(())
            },
        );
    }

    /// Finds the skin that is always covered, which plays every clip. Until then it is drawn.
    pub(super) fn hide_covered_skin(&mut self) {
        let scene = Arc::downgrade(&self.session.scene);
        if self.jobs.is_hiding_skin || !self.session.scene.has_skin_to_hide() || scene.ptr_eq(&self.jobs.searched) {
            return;
        }
        self.jobs.is_hiding_skin = true;
        self.jobs.searched = scene;
        let finished = self.session.finished_scene();
        self.spawn(
            "Finding covered skin",
            move |_| Ok(finished()),
            |bench, finished| {
                bench.jobs.is_hiding_skin = false;
                bench.session.hide_skin_as(&*finished?)
            },
        );
    }

    pub(in crate::app::ui) fn finish_jobs(&mut self) {
        for job in std::mem::take(&mut self.jobs.running) {
            match job.finish.try_recv() {
                Ok(finish) => {
                    let outcome = finish(self);
                    self.report(outcome);
                }
                Err(TryRecvError::Empty) => self.jobs.running.push(job),
                Err(TryRecvError::Disconnected) => self.report(Err(Error::new("a task in the background failed"))),
            }
            self.commit_draft();
        }
    }
}
