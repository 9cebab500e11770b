//! One shot on its way to a verdict: against its reference's pose, then its picture, and into the references.

mod picture;
mod updating;

use glam::DVec3;

use super::cause::{CAUSES_IN_BRIEF, Cause, PartKind};
use super::events;
use super::keys::Keys;
use super::moves::{PoseLimits, Poses};
use super::plan::{Case, Setup};
use super::pose::Pose;
use super::record::{KeptCamera, Record, UNSTATED_VERSION, VERSION};
use super::references::{ReferenceFiles, References};
use super::result::{ShotResult, Status};
use super::whole_clip::WholeClip;
use crate::base::diagnostic::{Error, Result};
use crate::base::redact;
use crate::picture::headless::Shot;
use crate::picture::options::{Point, ShotOptions};
use crate::picture::view::Shading;
use crate::scene::Frame;
use crate::scene::clips::generator::FirstPersonView;

/// The most moments of a sheet whose poses are kept.
const MOST_POSES: usize = 16;
/// An update keeps the camera unless a new framing would move it by this share of its distance, which is about
/// the margin around a framed character.
const REFRAME: f64 = 0.03;
/// The keys that a camera is made from. A kept camera serves only while they stay the same.
const FRAMING: [&str; 13] = [
    "compare_beside",
    "split_view",
    "size",
    "sheet",
    "turntable",
    "eye",
    "target",
    "fov",
    "view",
    "orthographic",
    "focus",
    "instances",
    "side_by_side",
];

pub(super) struct Trial<'a> {
    setup: &'a Setup,
    pub shot: Shot<'a>,
    references: &'a References,
    files: ReferenceFiles,
    update: bool,
    old: Option<Record>,
    new: Record,
    /// Whether it shows only the backdrop. Such a shot never becomes a reference.
    is_empty: bool,
    /// Nor does one that shows a placeholder, unless the suite allows that.
    lacks_a_texture: bool,
    fails_by_picture_alone: bool,
    /// The verdict so far.
    pub result: ShotResult,
}

impl<'a> Trial<'a> {
    /// Frames the shot and compares its poses.
    pub fn begin(case: &'a Case, references: &'a References, update: bool) -> Result<Self> {
        let setup = case.setup.as_ref().map_err(Error::clone)?;
        let scene = &setup.loaded.scene;
        let files = if update { references.to_write(&case.name) } else { references.to_read(&case.name) };
        let mut result = ShotResult::new(&case.name, files.picture.clone(), Some(setup));
        let old = files.record.exists().then(|| Record::read(&files.record));
        match &old {
            None => result.reject(Status::Missing, Cause::new("there is no reference")),
            Some(Err(error)) => result.reject(Status::Failed, damaged(error)),
            Some(Ok(old)) if old.given_up => {
                result.reject(Status::Missing, Cause::new("the reference was given up while its shot was gone"));
            }
            Some(Ok(_)) => {}
        }
        let old = old.and_then(Result::ok);

        let options = recorded_options(setup)?;
        let is_framed_alike = |old: &&Record| old.options.differing(&options).all(|key| !FRAMING.contains(&key));
        let kept = old.as_ref().filter(is_framed_alike).and_then(|old| old.camera);
        let shot = framed(setup, kept).or_else(|_| framed(setup, None))?;
        let moments = shot.moments.iter().step_by(shot.moments.len().div_ceil(MOST_POSES));
        let frames: Vec<Frame> = moments.map(|&moment| scene.evaluate(moment)).collect();
        let new = Record {
            version: Some(VERSION.to_owned()),
            suite: Some(references.suite_name()),
            origin: case.origin.clone(),
            given_up: false,
            inputs: update.then(|| setup.inputs()),
            adapter: None,
            picture: None,
            camera: camera_of(&shot),
            options,
            contents: setup.loaded.contents().clone(),
            events: events::of(scene, setup.moment),
            poses: frames.iter().map(|frame| Pose::of(scene, frame, seen_by_the_player(&shot, frame))).collect(),
            whole_clip: (update && setup.is_of_whole_clip()).then(|| WholeClip::of(scene, setup.moment)).flatten(),
        };
        let mut trial = Self {
            setup,
            shot,
            references,
            files,
            update,
            old,
            new,
            is_empty: false,
            lacks_a_texture: false,
            fails_by_picture_alone: false,
            result,
        };
        trial.compare_poses(&frames);
        trial.compare_whole_clip();
        trial.compare_events();
        trial.look_for_missing_textures();
        if let Some(kept) = kept.filter(|_| update) {
            trial.frame_again_if_strayed(kept)?;
        }
        Ok(trial)
    }

    fn compare_poses(&mut self, frames: &[Frame]) {
        let Some(old) = &self.old else { return };
        let new = &self.new;
        let mut causes: Vec<Cause> = new.contents.roll_call(&old.contents).into_iter().map(Cause::new).collect();
        if old.poses.len() == new.poses.len() {
            let scene = &self.setup.loaded.scene;
            let limits = PoseLimits::of(self.setup.entry.limits);
            let is_mesh = |name: &str| old.contents.meshes.contains_key(name) != new.contents.meshes.contains_key(name);
            let pairs = frames.iter().zip(old.poses.iter().zip(&new.poses));
            let mut each = pairs.map(|(frame, (old, new))| Poses { scene, frame, old, new, limits }.causes(&is_mesh));
            causes.extend(each.find(|causes| !causes.is_empty()).unwrap_or_default());
        } else {
            let counts = format!("the shot has {} poses, and its reference {}", new.poses.len(), old.poses.len());
            causes.push(Cause::new(counts));
        }
        for cause in causes {
            self.result.reject(Status::Failed, cause);
        }
    }

    fn compare_whole_clip(&mut self) {
        let Some(old) = self.old.as_ref().filter(|_| self.setup.is_of_whole_clip()) else { return };
        let Some(whole_clip) = &old.whole_clip else {
            let status = if self.result.status == Status::Passed { Status::Missing } else { self.result.status };
            return self.result.reject(status, Cause::new("the reference has no poses of the whole clip"));
        };
        let scene = &self.setup.loaded.scene;
        let has_moved_a_prop = self.result.causes.iter().any(|cause| cause.moved.is_some_and(PartKind::is_attachment));
        match whole_clip.compare(scene, self.setup.moment, PoseLimits::of(self.setup.entry.limits)) {
            Ok(Some(worst)) if !(worst.follows_a_prop && has_moved_a_prop) => {
                self.result.worst_time = Some(worst.time);
                // The worst frame says more than the shot's own moment does about the same part.
                match self.result.causes.iter_mut().find(|cause| cause.gist == worst.cause.gist) {
                    Some(same) => *same = worst.cause,
                    None => {
                        self.result.reject(Status::Failed, worst.cause);
                        self.result.causes.rotate_right(usize::from(worst.has_other_length));
                    }
                }
            }
            Ok(_) => {}
            Err(part) => {
                let error = Error::new(format!("the numbers of `{part}` are damaged")).in_file(&self.files.record);
                self.result.reject(Status::Failed, damaged(&error));
            }
        }
    }

    fn compare_events(&mut self) {
        let kept = self.old.as_ref().and_then(|old| old.events.as_ref());
        let Some((old, new)) = kept.zip(self.new.events.as_ref()) else { return };
        for cause in events::causes(old, new) {
            self.result.reject(Status::Failed, cause);
        }
    }

    fn look_for_missing_textures(&mut self) {
        if self.setup.entry.missing_textures || self.shot.look.shading != Shading::Material {
            return;
        }
        let was_accepted = |name: &str| self.old.as_ref().is_some_and(|old| old.contents.lacks_texture(name));
        let missing = self.setup.loaded.missing_textures(self.update).iter().filter(|name| !was_accepted(name));
        let causes: Vec<Cause> = missing.map(|name| Cause::new(format!("texture `{name}` is missing"))).collect();
        if !causes.is_empty() {
            self.lacks_a_texture = true;
            self.result.status = Status::Failed;
            let hint = self.update.then(|| Cause::new("`missing_textures = true` lets such a shot become a reference"));
            self.result.causes.splice(..0, causes.into_iter().chain(hint));
        }
    }

    /// For an update, gives up the kept camera if the character no longer fits it well.
    fn frame_again_if_strayed(&mut self, kept: KeptCamera) -> Result<()> {
        let has_new_shape = |old: &Record| !self.new.contents.shape_changes(&old.contents).is_empty();
        if self.result.status == Status::Passed && !self.old.as_ref().is_some_and(has_new_shape) {
            return Ok(());
        }
        let fresh = framed(self.setup, None)?;
        if camera_of(&fresh).is_none_or(|fresh| has_strayed(kept, fresh)) {
            self.new.camera = camera_of(&fresh);
            self.shot = fresh;
        }
        Ok(())
    }

    pub fn is_sheet(&self) -> bool {
        self.setup.entry.shot.sheet.is_some()
    }

    /// Ends the comparing, whether or not a picture was judged.
    pub fn conclude(&mut self) {
        match self.result.status {
            Status::Passed if self.update => self.refresh_record(),
            Status::Failed => self.tell_who_made_the_reference(),
            _ => {}
        }
    }

    /// Says so if a reference that fails is from another suite, or from another version of rigscope.
    fn tell_who_made_the_reference(&mut self) {
        let Some(old) = &self.old else { return };
        let causes = &mut self.result.causes;
        if let Some(suite) = self.references.other_suite(old) {
            let text = format!("the reference was made for `{suite}`, and `--update` gives this suite its own");
            return causes.insert(0, Cause::new(text));
        }
        let version = old.version.as_deref().unwrap_or(UNSTATED_VERSION);
        if version == VERSION {
            return;
        }
        let versions = format!("the reference is from rigscope {version}, and this is version {VERSION}");
        let may_be_the_adapter = self.fails_by_picture_alone && old.adapter != self.new.adapter;
        if !may_be_the_adapter && old.inputs.as_ref().is_some_and(|inputs| *inputs == self.setup.inputs()) {
            causes.insert(0, Cause::new(format!("only rigscope has changed: {versions}")));
        } else {
            causes.insert(
                causes.len().min(CAUSES_IN_BRIEF - 1),
                Cause::new(format!("{versions}, which may be the cause")),
            );
        }
    }
}

/// The keys that say how a shot looks, without an absolute path.
fn recorded_options(setup: &Setup) -> Result<Keys> {
    let mut options = setup.entry.shot.clone();
    let redacted = |file: &std::path::Path| redact::name(&file.to_string_lossy()).into();
    options.look.compare = options.look.compare.as_deref().map(redacted);
    options.look.light = options.look.light.map(|light| light.with_path(redacted));
    Keys::of(&options)
}

/// The shot's options, without `compare` and `light`, which the setup has loaded.
fn options_of(setup: &Setup) -> ShotOptions {
    let mut options = setup.entry.shot.clone();
    options.look.compare = None;
    options.look.light = None;
    options
}

/// The shot, seen through a kept camera or else framed anew.
fn framed(setup: &Setup, kept: Option<KeptCamera>) -> Result<Shot<'_>> {
    let mut options = options_of(setup);
    if let Some(kept) = kept {
        options.look.eye = Some(kept.eye);
        options.look.target = Some(kept.target);
    }
    let mut shot = Shot::still(&setup.loaded.scene, setup.moment, &options)?;
    shot.look.compare = setup.compared.clone();
    shot.look.light = setup.light.clone();
    Ok(shot)
}

fn damaged(error: &Error) -> Cause {
    let reason = format!(": {}", error.to_string().lines().next().unwrap_or_default());
    Cause::with_detail("the reference cannot be read".to_owned(), &reason)
}

fn seen_by_the_player(shot: &Shot, frame: &Frame) -> Option<FirstPersonView> {
    (shot.look.first_person || shot.look.split).then(|| shot.look.players_view(shot.scene, frame)).flatten()
}

fn camera_of(shot: &Shot) -> Option<KeptCamera> {
    let point = |point: glam::Vec3| Point(point.as_dvec3().to_array());
    shot.camera.map(|camera| KeptCamera { eye: point(camera.eye), target: point(camera.target) })
}

fn has_strayed(kept: KeptCamera, fresh: KeptCamera) -> bool {
    let distance = |a: Point, b: Point| DVec3::from(a.0).distance(b.0.into());
    distance(kept.eye, fresh.eye) > REFRAME * distance(kept.eye, kept.target)
}
