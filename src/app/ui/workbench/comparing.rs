//! Loading another version of the scene, and showing it.

use std::path::PathBuf;
use std::sync::Arc;

use super::Workbench;
use crate::app::ui::comparison::Legend;
use crate::base::diagnostic::Result;
use crate::picture::view::{moment_in, open_compared};
use crate::scene::Scene;
use crate::scene::document::Document;

impl Workbench {
    pub(super) fn compare_with_file(&mut self, path: PathBuf) {
        let scene = self.scene();
        let legend = Legend::of_files(&self.session.path, &path);
        self.load_compared(legend, move || open_compared(&path, &scene));
    }

    pub(super) fn compare_with_state(&mut self, title: &str, document: Document) {
        let resolve = self.session.finished_version(document);
        self.load_compared(Legend::of_state(title), || Ok(resolve()?.scene));
    }

    fn load_compared(&mut self, legend: Legend, load: impl FnOnce() -> Result<Arc<Scene>> + Send + 'static) {
        let scene = self.scene();
        let playing = self.player.moment(&scene);
        let work = move |_: crate::app::session::Report| {
            let other = load()?;
            // The first pose of a clip may take long.
            other.evaluate(moment_in(&other, &scene, playing));
            Ok(other)
        };
        self.jobs.spawn("Loading", work, |bench, other| {
            bench.compare(other, legend);
            Ok(())
        });
    }

    pub(super) fn compare(&mut self, other: Arc<Scene>, legend: Legend) {
        let is_first = self.look.compare.replace(other).is_none();
        self.viewport.legend = legend;
        if is_first {
            self.lay_compared(false);
        }
    }

    pub(super) fn stop_comparing(&mut self) {
        self.look.compare = None;
        self.lay_compared(true);
    }

    /// Lays the other version over the scene, or puts it beside it.
    pub(super) fn lay_compared(&mut self, is_overlaid: bool) {
        if self.look.compare_beside == is_overlaid {
            self.look.compare_beside = !is_overlaid;
            self.look.split = false;
            self.viewport.frame(None);
        }
    }
}
