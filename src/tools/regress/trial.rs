//! One shot on its way to a verdict: against its reference's pose, then its picture, and into the references.

use std::path::Path;

use glam::DVec3;
use image::RgbaImage;

use super::cause::{CAUSES_IN_BRIEF, Cause, PartKind, brief};
use super::keys::Keys;
use super::moves::{PoseLimits, Poses};
use super::pixels::{Difference, PixelLimits};
use super::plan::{Case, Setup};
use super::pose::Pose;
use super::record::{KeptCamera, Record, UNSTATED_VERSION, VERSION};
use super::references::{ReferenceFiles, References};
use super::result::{Pictures, ShotResult, Status};
use super::whole_clip::WholeClip;
use super::{drivers, events};
use crate::asset::Image;
use crate::base::diagnostic::{Error, Result};
use crate::base::io::{self, FileKind, Guard};
use crate::base::{limits, redact};
use crate::picture::headless::{self, Headless, Shot};
use crate::picture::options::{Point, ShotOptions};
use crate::picture::view::{Background, Shading};
use crate::scene::Frame;
use crate::scene::clips::generator::FirstPersonView;

/// The most moments of a sheet whose poses are kept.
const MOST_POSES: usize = 16;
/// An update keeps the camera unless a new framing would move it by this share of its distance, which is about
/// the margin around a framed character.
const REFRAME: f64 = 0.03;
/// The longer side of the picture that first tells whether anything is in view.
const GLANCE: u32 = 64;
/// The keys that a camera is made from. A kept camera serves only while they stay the same.
const FRAMING: [&str; 12] = [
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

/// A picture with no record beside it may be anybody's, unless it is encoded just as references are.
const LONE_PICTURE: FileKind = FileKind {
    noun: "a reference that rigscope wrote",
    fits: |bytes| {
        let pixels = Image::new(String::new(), bytes.to_vec()).and_then(|image| image.decode());
        pixels.and_then(|pixels| headless::png(&pixels)).is_ok_and(|encoded| encoded == bytes)
    },
};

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

    /// Compares the picture that `adapter` drew with the reference's.
    pub fn judge(&mut self, actual: &RgbaImage, adapter: &str) -> Result<()> {
        self.new.adapter = Some(adapter.to_owned());
        let mut pictures = Pictures::default();
        if let Some(expected) = self.reference_picture() {
            pictures.difference = self.compare(&expected.pixels, actual).as_ref().map(headless::png).transpose()?;
            pictures.expected = Some(expected.png);
        }
        let pixels = actual.as_raw().as_chunks::<4>().0;
        if pixels.iter().all(|pixel| *pixel == pixels[0]) {
            self.reject_as_empty();
        }
        if self.result.status != Status::Passed {
            self.result.pictures = Pictures { actual: Some(headless::png(actual)?), ..pictures };
        }
        Ok(())
    }

    /// Ends the comparing, whether or not a picture was judged.
    pub fn conclude(&mut self) {
        match self.result.status {
            Status::Passed if self.update => self.refresh_record(),
            Status::Failed => self.tell_who_made_the_reference(),
            _ => {}
        }
    }

    /// The poses and the picture of a shot that passes stay, but the rest of its record may be out of date.
    fn refresh_record(&mut self) {
        let Some(old) = &self.old else { return };
        let new = &self.new;
        let was_drawn = new.adapter.is_some();
        // Fingerprints that are out of date would be blamed for the next failure.
        let reason = if was_drawn && old.contents != new.contents {
            "the model changed, but not its pose or picture"
        } else if old.events.is_none() && new.events.as_ref().is_some_and(|events| !events.is_empty()) {
            "the reference did not have the clip's events"
        } else if old.version.is_some() && (old.origin != new.origin || old.suite != new.suite) {
            "the suite changed, but not this shot"
        } else {
            return;
        };
        let Record { adapter, camera, options, poses, whole_clip, contents, .. } = old.clone();
        let contents = if was_drawn { new.contents.clone() } else { contents };
        self.new = Record { adapter, camera, options, poses, whole_clip, contents, ..new.clone() };
        self.result.reject(Status::Updated, Cause::new(reason));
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

    /// Fails the shot if there is no picture to compare with.
    fn reference_picture(&mut self) -> Option<ReferencePicture> {
        let has_record = self.files.record.exists();
        match self.result.reference.exists().then(|| ReferencePicture::read(&self.result.reference)) {
            Some(Ok(picture)) if has_record => return Some(picture),
            Some(Ok(_)) if self.lacks_a_texture => {}
            Some(Ok(_)) => self.result.causes = vec![Cause::new("the reference has no pose beside its picture")],
            Some(Err(error)) => self.result.reject(Status::Failed, damaged(&error)),
            None if has_record => self.result.reject(Status::Missing, Cause::new("there is no reference picture")),
            None => {}
        }
        None
    }

    /// Gives the picture of the difference, if the shot fails and there is one.
    fn compare(&mut self, expected: &RgbaImage, actual: &RgbaImage) -> Option<RgbaImage> {
        if expected.dimensions() != actual.dimensions() {
            let [was, is] = [expected, actual].map(|image| format!("{}x{}", image.width(), image.height()));
            let sizes = format!("the picture's size is {is}, and its reference's {was}");
            self.result.reject(Status::Failed, Cause::new(sizes));
            return None;
        }
        let old = self.old.as_ref()?;
        let new = &self.new;
        let is_passing = self.result.status == Status::Passed;
        let is_other_adapter = old.adapter.is_some() && old.adapter != new.adapter;
        let limits = PixelLimits::of(self.setup.entry.limits);
        self.result.pixels = Some(0);
        let mut difference = Difference::between(expected, actual, limits)?;
        // If the model changed too, what is excused as the driver's might be the change's.
        let has_same_inputs = is_passing && old.options == new.options && old.contents.draws_like(&new.contents);
        if is_other_adapter && has_same_inputs && difference.excess(limits).is_some() {
            drivers::excuse(&mut difference, [expected, actual], &self.shot, limits);
        }
        self.result.pixels = Some(difference.count());
        if let Some(excess) = difference.excess(limits).filter(|_| is_passing) {
            self.fails_by_picture_alone = true;
            self.result.reject(Status::Failed, Cause::with_detail(explain(old, new), &format!("; {excess}")));
        }
        (self.result.status != Status::Passed).then(|| difference.picture(actual))
    }

    fn reject_as_empty(&mut self) {
        self.result.status = Status::Failed;
        if !std::mem::replace(&mut self.is_empty, true) {
            let cause = Cause::new("the picture is empty: nothing of the character or its props is in view");
            self.result.causes.insert(0, cause);
        }
    }

    /// Draws the frame at which the whole clip differs most, since the shot's own picture need not show the change.
    pub fn draw_worst_frame(&mut self, headless: &mut Headless) -> Result<()> {
        let Some(time) = self.result.worst_time.filter(|_| !self.update) else { return Ok(()) };
        let options = ShotOptions { sheet: None, turntable: false, ..options_of(self.setup) };
        let shot = Shot::still(&self.setup.loaded.scene, self.setup.moment.at(time), &options)?;
        self.result.pictures.worst_frame = Some(headless::png(&shot.picture(headless)?)?);
        Ok(())
    }

    /// Fails a shot that shows only its backdrop, by drawing it again without one. No such picture becomes a
    /// reference, so a shot that matches its reference does not need this.
    pub fn check_for_emptiness(&mut self, headless: &mut Headless) -> Result<()> {
        let size = self.shot.size;
        let shrink = if self.is_sheet() { 1 } else { size[0].max(size[1]).div_ceil(GLANCE) };
        let shot = &mut self.shot;
        shot.look.background = Background::Transparent;
        for shrink in [shrink, 1] {
            shot.size = size.map(|side| side.div_ceil(shrink));
            for index in 0..shot.moments.len() {
                if shot.start(headless, index)?.finish(headless)?.pixels().any(|pixel| pixel[3] > 0) {
                    return Ok(());
                }
            }
        }
        self.reject_as_empty();
        Ok(())
    }

    /// Makes this shot the reference, if it is fit to be one. A file that would not change is left alone.
    pub fn accept(&mut self, guard: &Guard) -> Result<()> {
        if self.is_empty || self.lacks_a_texture {
            return Ok(());
        }
        if !self.files.record.exists() {
            guard.check(&self.files.picture, LONE_PICTURE)?;
        }
        let Pictures { expected, actual, .. } = &self.result.pictures;
        if let Some(actual) = actual.as_ref().filter(|_| actual != expected) {
            guard.write(&self.files.picture, FileKind::KNOWN, actual)?;
        }
        let text = self.new.to_string();
        if self.old.as_ref().is_none_or(|old| old.to_string() != text) {
            guard.write(&self.files.record, FileKind::KNOWN, text.as_bytes())?;
        }
        self.result.status = Status::Updated;
        Ok(())
    }
}

/// The keys that say how a shot looks, without an absolute path.
fn recorded_options(setup: &Setup) -> Result<Keys> {
    let mut options = setup.entry.shot.clone();
    options.look.compare = options.look.compare.map(|file| redact::name(&file.to_string_lossy()).into());
    Keys::of(&options)
}

/// The shot's options, without `compare`, whose scene the setup has loaded.
fn options_of(setup: &Setup) -> ShotOptions {
    let mut options = setup.entry.shot.clone();
    options.look.compare = None;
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
    Ok(shot)
}

fn damaged(error: &Error) -> Cause {
    let reason = format!(": {}", error.to_string().lines().next().unwrap_or_default());
    Cause::with_detail("the reference cannot be read".to_owned(), &reason)
}

struct ReferencePicture {
    png: Vec<u8>,
    pixels: RgbaImage,
}

impl ReferencePicture {
    fn read(path: &Path) -> Result<Self> {
        let bytes = io::read(path, limits::FILE_BYTES)?;
        if bytes.starts_with(b"version https://git-lfs") {
            return Err(Error::new("is a Git LFS pointer, not a picture; run `git lfs pull`").in_file(path));
        }
        let decode = |image: Image| Ok(Self { pixels: image.decode()?, png: image.bytes });
        Image::new(String::new(), bytes).and_then(decode).map_err(|error| error.in_file(path))
    }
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

/// What kind of thing made another picture of the same pose, and what is known about it.
fn explain(old: &Record, new: &Record) -> String {
    let keys: Vec<String> = old.options.differing(&new.options).map(|key| format!("`{key}` changed")).collect();
    let surfaces = new.contents.surface_changes(&old.contents);
    let shapes = new.contents.shape_changes(&old.contents);
    let (what, reasons) = match &old.adapter {
        None => ("picture", vec!["the reference's pose was updated without it".to_owned()]),
        _ if !keys.is_empty() => ("options", [keys, surfaces, shapes].concat()),
        _ if !surfaces.is_empty() => ("shading", [surfaces, shapes].concat()),
        _ if !shapes.is_empty() => ("geometry", shapes),
        Some(adapter) if old.adapter != new.adapter => ("shading", vec![format!("the reference is from {adapter}")]),
        Some(_) => return "same pose, different shading".to_owned(),
    };
    format!("same pose, different {what}: {}", brief(&reasons))
}
