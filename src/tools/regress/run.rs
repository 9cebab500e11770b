//! Running a suite. One thread draws while others decode and compare, so a run takes about as long as its drawing.

use std::collections::HashSet;
use std::sync::{Arc, Mutex, PoisonError, mpsc};
use std::thread;

use image::RgbaImage;
use rayon::prelude::*;

use super::plan::{Case, Plan};
use super::references::References;
use super::report::Report;
use super::result::{ShotResult, Status};
use super::stale::{self, LostShot};
use super::suite::Suite;
use super::trial::Trial;
use crate::base::diagnostic::{Error, ErrorKind, Result, unknown_name};
use crate::base::io::text;
use crate::picture::headless::{Headless, Pending};
use crate::picture::render::DecodedTextures;

/// Each of these threads may hold several pictures in memory.
const MOST_JUDGES: usize = 6;
/// The most shots whose worst frame is drawn. A report has no room for more.
const MOST_WORST_FRAMES: usize = 16;

/// A shot, as far as it has come.
enum Progress<'a> {
    Settled(Box<ShotResult>),
    /// It is not like its reference.
    Rejected(Box<Trial<'a>>),
}

impl<'a> From<Trial<'a>> for Progress<'a> {
    fn from(mut trial: Trial<'a>) -> Self {
        trial.conclude();
        match trial.result.status {
            Status::Passed => Self::Settled(trial.result.into()),
            _ => Self::Rejected(trial.into()),
        }
    }
}

/// What is made ready while the adapter starts.
struct Prepared {
    /// With only the shots that the filters choose.
    plan: Plan,
    lost_shots: Vec<LostShot>,
    textures: Vec<DecodedTextures>,
    /// It has no results yet.
    report: Report,
}

impl Suite {
    /// Takes every shot, on one adapter and with each model loaded once.
    ///
    /// Shots that fail, or cannot be taken at all, are in the report. It is an error only if there is no working
    /// adapter, if a filter fits no shot, or if there are more shots than the limit.
    pub fn run(&self) -> Result<Report> {
        self.run_with_progress(&|_, _| {})
    }

    /// As [`Suite::run`]. `progress` hears how many shots of how many are done.
    pub(crate) fn run_with_progress(&self, progress: &dyn Fn(usize, usize)) -> Result<Report> {
        run(self, progress)
    }
}

fn run(suite: &Suite, progress: &dyn Fn(usize, usize)) -> Result<Report> {
    let references = References::of(&suite.file.path);
    let draws = !suite.poses_only && !suite.file.entries.is_empty();
    let (headless, prepared) = thread::scope(|scope| {
        let loading = scope.spawn(|| prepare(suite, &references, draws));
        (draws.then(Headless::new), joined(loading))
    });
    let Prepared { plan, lost_shots, textures, mut report } = prepared?;
    let headless = headless.transpose().map_err(|error| {
        let hint = format!("{}; `--poses-only` needs no adapter", error.hint().unwrap_or_default());
        error.with_hint(hint)
    })?;

    let run = Run { cases: &plan.cases, references: &references, update: suite.update };
    let tell = |&index: &usize| progress(index, plan.cases.len());
    let shots = match headless {
        Some(mut headless) => {
            let mut shots = run.compare_pictures(&mut headless, textures, tell)?;
            run.look_again(&mut shots, &mut headless)?;
            report.adapter = Some(adapter(&headless));
            shots
        }
        None => {
            let compare_poses = |index| run.begin(index).map_or_else(|broken| broken, Into::into);
            (0..plan.cases.len()).inspect(tell).map(compare_poses).collect()
        }
    };
    let update = suite.update.then_some(&plan.guard);
    let settle = |shot| match shot {
        Progress::Settled(result) => *result,
        Progress::Rejected(mut trial) => {
            if let Some(Err(error)) = update.map(|guard| trial.accept(guard)) {
                trial.result.break_down(&error);
            }
            trial.result
        }
    };
    report.shots = shots.into_par_iter().map(settle).collect();
    report.shots.extend(lost_shots.into_iter().map(|lost| lost.settle(update)));
    report.guard.add(references.files());
    Ok(report)
}

fn prepare(suite: &Suite, references: &References, draws: bool) -> Result<Prepared> {
    let mut plan = Plan::new(&suite.file)?;
    let stale = stale::unused(&plan.cases, references);
    let mut lost_shots = LostShot::among(&stale, &plan);
    let total = plan.cases.len();
    let fits_name = |filter: &str, name: &str| {
        if filter.contains('*') { text::matches(filter, name) } else { name.contains(filter) }
    };
    let fits = |filter: &str, case: &Case| {
        // A broken entry is not expanded, so it stands for all the names that it might have had.
        fits_name(filter, &case.name) || case.setup.is_err() && filter.starts_with(&format!("{}-", case.name))
    };
    let is_idle = |filter: &&String| {
        !plan.cases.iter().any(|case| fits(filter, case))
            && !lost_shots.iter().any(|lost| fits_name(filter, &lost.name))
    };
    if let Some(idle) = suite.filters.iter().find(is_idle) {
        return Err(unknown_name("shot", idle, plan.cases.iter().map(|case| &*case.name)).in_file(&suite.file.path));
    }
    if !suite.filters.is_empty() {
        plan.cases.retain(|case| suite.filters.iter().any(|filter| fits(filter, case)));
        lost_shots.retain(|lost| suite.filters.iter().any(|filter| fits_name(filter, &lost.name)));
    }
    suite.shard.keep(&mut plan.cases);
    suite.shard.keep(&mut lost_shots);

    let mut seen = HashSet::new();
    let setups = plan.cases.iter().flat_map(|case| &case.setup);
    let models = setups.flat_map(|setup| setup.loaded.scene.models());
    let models = models.filter(|model| draws && seen.insert(Arc::as_ptr(model)));
    let textures = DecodedTextures::of_each(models);
    plan.warn(textures.iter().flat_map(|decoded| decoded.warnings.clone()));
    let report = Report {
        suite: suite.file.path.clone(),
        shots: Vec::new(),
        stale,
        warnings: plan.warnings.clone(),
        adapter: None,
        filtered_out: total - plan.cases.len(),
        guard: plan.guard.clone(),
    };
    Ok(Prepared { plan, lost_shots, textures, report })
}

/// The adapter with its driver's version, since a new driver may draw edges another way.
fn adapter(headless: &Headless) -> String {
    let gpu = &headless.renderer.gpu;
    format!("{} {}", gpu.name(), gpu.adapter.get_info().driver_info).trim_end().to_owned()
}

/// A failed device ends the run; any other error ends only its shot.
fn fatal_if_graphics(error: Error) -> Result<Error> {
    if error.kind() == ErrorKind::Graphics { Err(error) } else { Ok(error) }
}

fn joined<T>(thread: thread::ScopedJoinHandle<T>) -> T {
    thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
}

struct Run<'a> {
    cases: &'a [Case],
    references: &'a References,
    update: bool,
}

/// A picture that is on the device still, or a sheet that is done.
enum Drawing {
    Pending(Pending),
    Done(RgbaImage),
}

/// A shot on its way to a judge.
struct Drawn<'a> {
    index: usize,
    trial: Trial<'a>,
    image: RgbaImage,
    /// It changes during a run if one fails.
    adapter: String,
}

impl<'a> Run<'a> {
    fn begin(&self, index: usize) -> Result<Trial<'a>, Progress<'a>> {
        let trial = Trial::begin(&self.cases[index], self.references, self.update);
        trial.map_err(|error| self.broken(index, &error))
    }

    fn broken(&self, index: usize, error: &Error) -> Progress<'a> {
        let case = &self.cases[index];
        let mut result =
            ShotResult::new(&case.name, self.references.to_read(&case.name).picture, case.setup.as_ref().ok());
        result.break_down(error);
        Progress::Settled(result.into())
    }

    /// Draws what only the shots that failed need.
    fn look_again(&self, shots: &mut [Progress<'a>], headless: &mut Headless) -> Result<()> {
        let mut worst_frames = 0;
        for (index, shot) in shots.iter_mut().enumerate() {
            let Progress::Rejected(trial) = shot else { continue };
            worst_frames += usize::from(trial.result.worst_time.is_some());
            let drawn = if worst_frames <= MOST_WORST_FRAMES { trial.draw_worst_frame(headless) } else { Ok(()) };
            if let Err(error) = drawn.and_then(|()| trial.check_for_emptiness(headless)) {
                *shot = self.broken(index, &fatal_if_graphics(error)?);
            }
        }
        Ok(())
    }

    /// `tell` is given the number of each shot that `headless` starts, which is about how many are done.
    fn compare_pictures(
        &self,
        headless: &mut Headless,
        textures: Vec<DecodedTextures>,
        tell: impl Fn(&usize),
    ) -> Result<Vec<Progress<'a>>> {
        let (sender, receiver) = mpsc::sync_channel::<Drawn<'a>>(2);
        let judge = |Drawn { index, mut trial, image, adapter }: Drawn<'a>| match trial.judge(&image, &adapter) {
            Ok(()) => (index, trial.into()),
            Err(error) => {
                trial.result.break_down(&error);
                (index, Progress::Settled(trial.result.into()))
            }
        };
        let count = thread::available_parallelism().map_or(1, usize::from).min(MOST_JUDGES);
        let mut shots = thread::scope(|scope| {
            // The judges own the queue, so that drawing does not wait for ever on judges that have panicked.
            let spawn = |queue: Arc<Mutex<mpsc::Receiver<_>>>| {
                let next = move || queue.lock().unwrap_or_else(PoisonError::into_inner).recv().ok();
                scope.spawn(|| std::iter::from_fn(next).map(&judge).collect::<Vec<_>>())
            };
            let judges: Vec<_> = std::iter::repeat_n(Arc::new(Mutex::new(receiver)), count).map(spawn).collect();
            let mut shots = self.draw_all(headless, textures, sender, tell)?;
            for judge in judges {
                shots.extend(joined(judge));
            }
            Ok::<_, Error>(shots)
        })?;
        shots.sort_by_key(|&(index, _)| index);
        Ok(shots.into_iter().map(|(_, shot)| shot).collect())
    }

    /// Sends each picture on once the next is under way, and gives the shots that could not be drawn.
    /// Pictures are read back on this thread, because GL has one context that other threads would wait for.
    fn draw_all(
        &self,
        headless: &mut Headless,
        textures: Vec<DecodedTextures>,
        judges: mpsc::SyncSender<Drawn<'a>>,
        tell: impl Fn(&usize),
    ) -> Result<Vec<(usize, Progress<'a>)>> {
        // What cannot be uploaded is tried again by the shots that show it, and fails only those.
        for decoded in textures {
            drop(headless.renderer.adopt(&decoded));
        }

        let finish = |(index, trial, drawing), headless: &mut Headless| {
            let image = match drawing {
                Drawing::Pending(pending) => pending.finish(headless),
                Drawing::Done(image) => Ok(image),
            };
            image.map(|image| drop(judges.send(Drawn { index, trial, image, adapter: adapter(headless) })))
        };
        let mut broken = Vec::new();
        let mut previous = None;
        for index in (0..self.cases.len()).inspect(tell) {
            let trial = match self.begin(index) {
                Ok(trial) => trial,
                Err(shot) => {
                    broken.push((index, shot));
                    continue;
                }
            };
            let drawing = match trial.is_sheet() {
                true => trial.shot.picture(headless).map(Drawing::Done),
                false => trial.shot.start(headless, 0).map(Drawing::Pending),
            };
            match drawing {
                Ok(drawing) => {
                    previous.replace((index, trial, drawing)).map_or(Ok(()), |shot| finish(shot, headless))?
                }
                Err(error) => broken.push((index, self.broken(index, &fatal_if_graphics(error)?))),
            }
        }
        previous.map_or(Ok(()), |shot| finish(shot, headless)).map(|()| broken)
    }
}
