//! Slow work, done on other threads so that the window stays alive.

use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Mutex, PoisonError};

use crate::app::session::Report;
use crate::base::diagnostic::{Error, Result};

/// What is left to do, on the window's thread, when the work is done.
pub(super) type Finish<Owner> = Box<dyn FnOnce(&mut Owner) -> Result<()> + Send>;

/// What work in the background is doing, and what share of it is done.
#[derive(Clone)]
pub(super) struct Progress {
    pub doing: String,
    pub share: f32,
}

struct Job<Owner> {
    progress: Arc<Mutex<Progress>>,
    finish: Receiver<Finish<Owner>>,
    is_export: bool,
}

/// The running jobs of an owner, who is lent to each when it is done.
pub(super) struct Jobs<Owner> {
    context: egui::Context,
    running: Vec<Job<Owner>>,
}

impl<Owner: 'static> Jobs<Owner> {
    /// The context is asked for a frame whenever a job starts or ends.
    pub fn new(context: &egui::Context) -> Self {
        Self { context: context.clone(), running: Vec::new() }
    }

    pub fn is_idle(&self) -> bool {
        self.running.is_empty()
    }

    /// The progress of the oldest job that is running.
    pub fn progress(&self) -> Option<Progress> {
        let oldest = self.running.first()?;
        Some(oldest.progress.lock().unwrap_or_else(PoisonError::into_inner).clone())
    }

    pub fn is_exporting(&self) -> bool {
        self.running.iter().any(|job| job.is_export)
    }

    /// Runs `work` on another thread, where it may report what it is doing and how far it has come. Its result is
    /// for `finish`.
    pub fn spawn<T: Send + 'static>(
        &mut self,
        label: &str,
        work: impl FnOnce(Report) -> Result<T> + Send + 'static,
        finish: impl FnOnce(&mut Owner, T) -> Result<()> + Send + 'static,
    ) {
        let progress = Arc::new(Mutex::new(Progress { doing: label.to_owned(), share: 0.0 }));
        let (sender, receiver) = channel::<Finish<Owner>>();
        let shared = progress.clone();
        let context = self.context.clone();
        std::thread::spawn(move || {
            let result = work(&|doing, share| {
                *shared.lock().unwrap_or_else(PoisonError::into_inner) = Progress { doing: doing.to_owned(), share };
            });
            // The window may have closed in the meantime.
            _ = sender.send(Box::new(move |owner| finish(owner, result?)));
            context.request_repaint();
        });
        self.context.request_repaint();
        self.running.push(Job { progress, finish: receiver, is_export: false });
    }

    /// Makes quitting wait for the job that was spawned last.
    pub fn mark_as_export(&mut self) {
        if let Some(job) = self.running.last_mut() {
            job.is_export = true;
        }
    }

    /// Takes out the jobs that are done, and gives what finishes each.
    pub fn take_done(&mut self) -> Vec<Finish<Owner>> {
        let mut done: Vec<Finish<Owner>> = Vec::new();
        self.running.retain(|job| {
            match job.finish.try_recv() {
                Ok(finish) => done.push(finish),
                Err(TryRecvError::Empty) => return true,
                Err(TryRecvError::Disconnected) => {
                    done.push(Box::new(|_| Err(Error::new("a task in the background failed"))));
                }
            }
            false
        });
        done
    }
}
