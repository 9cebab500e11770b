//! Finding something out about clips on another thread, a few at a time, for as long as the browser wants it.

use std::collections::HashMap;
use std::sync::mpsc::{Receiver, TryRecvError, channel};
use std::sync::{Arc, Weak};

use crate::scene::{ClipId, Scene};

/// What can be found out about a clip.
pub(super) trait Fact: Sized + Send + 'static {
    /// So many clips are looked at together.
    const BATCH: usize;

    /// One for each of the clips.
    fn of(scene: &Arc<Scene>, clips: &[ClipId]) -> Vec<Self>;
}

struct Known<F> {
    scene: Weak<Scene>,
    /// `None` if looking failed.
    fact: Option<F>,
}

struct Batch<F> {
    scene: Weak<Scene>,
    names: Vec<String>,
    facts: Receiver<Vec<F>>,
}

/// Facts by the names of their clips. One of an earlier scene serves until it has been found again.
pub(super) struct Survey<F> {
    known: HashMap<String, Known<F>>,
    running: Option<Batch<F>>,
}

impl<F> Default for Survey<F> {
    fn default() -> Self {
        Self { known: HashMap::new(), running: None }
    }
}

impl<F: Fact> Survey<F> {
    pub fn get(&self, name: &str) -> Option<&F> {
        self.known.get(name)?.fact.as_ref()
    }

    /// Takes in what has been found, and goes on with those of `wanted` that are left. Gives their number.
    pub fn pursue(&mut self, scene: &Arc<Scene>, wanted: &[ClipId], context: &egui::Context) -> usize {
        self.take_in();
        let known = |clip: ClipId| self.known.get(&scene.clips[clip].name);
        let mut left: Vec<ClipId> = wanted.iter().copied().filter(|&clip| known(clip).is_none()).collect();
        // A scene that is still being read is soon replaced.
        if scene.unread_clip_files == 0 {
            let is_outdated = |known: &Known<F>| known.scene.as_ptr() != Arc::as_ptr(scene);
            left.extend(wanted.iter().filter(|&&clip| known(clip).is_some_and(is_outdated)));
        }
        if self.running.is_none() && !left.is_empty() {
            self.start(scene.clone(), left[..left.len().min(F::BATCH)].to_vec(), context.clone());
        }
        left.len()
    }

    /// Forgets the facts of earlier scenes, but for those of some clips.
    pub fn forget_outdated(&mut self, scene: &Arc<Scene>, kept: &[ClipId]) {
        let is_kept = |name: &String| kept.iter().any(|&clip| scene.clips[clip].name == *name);
        self.known.retain(|name, known| known.scene.as_ptr() == Arc::as_ptr(scene) || is_kept(name));
    }

    fn start(&mut self, scene: Arc<Scene>, clips: Vec<ClipId>, context: egui::Context) {
        let (sender, facts) = channel();
        let names = clips.iter().map(|&clip| scene.clips[clip].name.clone()).collect();
        self.running = Some(Batch { scene: Arc::downgrade(&scene), names, facts });
        std::thread::spawn(move || {
            // The browser may have been given another file in the meantime.
            _ = sender.send(F::of(&scene, &clips));
            context.request_repaint();
        });
    }

    fn take_in(&mut self) {
        let Some(batch) = self.running.take() else { return };
        let mut facts = match batch.facts.try_recv() {
            Ok(facts) => facts.into_iter(),
            Err(TryRecvError::Disconnected) => Vec::new().into_iter(),
            Err(TryRecvError::Empty) => return self.running = Some(batch),
        };
        for name in batch.names {
            self.known.insert(name, Known { scene: batch.scene.clone(), fact: facts.next() });
        }
    }
}
