//! Judging a shot's picture.

use std::path::Path;

use image::RgbaImage;

use super::{Trial, damaged, options_of};
use crate::asset::Image;
use crate::base::diagnostic::{Error, Result};
use crate::base::{io, limits};
use crate::picture::headless::{self, Headless, Shot};
use crate::picture::options::ShotOptions;
use crate::picture::view::Background;
use crate::tools::regress::cause::{Cause, brief};
use crate::tools::regress::drivers;
use crate::tools::regress::pixels::{Difference, PixelLimits};
use crate::tools::regress::record::Record;
use crate::tools::regress::result::{Pictures, Status};

/// The longer side of the picture that first tells whether anything is in view.
const GLANCE: u32 = 64;

impl Trial<'_> {
    /// Compares the picture that `adapter` drew with the reference's.
    pub fn judge(&mut self, actual: &RgbaImage, adapter: &str) -> Result<()> {
        self.new.adapter = Some(adapter.to_owned());
        if self.result.status == Status::Passed && self.is_the_very_reference(actual) {
            self.result.pixels = Some(0);
            return Ok(());
        }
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
            let png = headless::png(actual)?;
            self.new.picture = Some(fingerprint(&png, actual));
            self.result.pictures = Pictures { actual: Some(png), ..pictures };
        }
        Ok(())
    }

    /// Whether the reference's file is the one that was written for exactly these pixels.
    fn is_the_very_reference(&self, actual: &RgbaImage) -> bool {
        let Some(kept) = self.old.as_ref().and_then(|old| old.picture.as_ref()) else { return false };
        io::read(&self.result.reference, limits::FILE_BYTES).is_ok_and(|png| fingerprint(&png, actual) == *kept)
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
}

fn fingerprint(png: &[u8], pixels: &RgbaImage) -> String {
    format!("{}x{} {:08x}{:08x}", pixels.width(), pixels.height(), crc32fast::hash(png), crc32fast::hash(pixels))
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
