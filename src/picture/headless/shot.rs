//! What one `shot` shows: its moments, its camera, and how its pictures are laid out.

use glam::{Quat, Vec2, Vec3};
use image::{GenericImage, Rgba, RgbaImage};

use super::{Headless, Pending, text};
use crate::base::diagnostic::{Error, Result};
use crate::base::limits;
use crate::base::math::Bounds;
use crate::picture::options::{ShotOptions, Size};
use crate::picture::view::following::travel_until;
use crate::picture::view::{Camera, Cast, Label, Look, Overlay, Subject, moment_in};
use crate::scene::{Moment, Scene};

const STILL_SIDE: u32 = 768;
const MOVING_SIDE: u32 = 480;
const CELL_SIDE: u32 = 320;
/// A turntable lasts whole loops of the clip, and at least this many seconds.
const SHORTEST_TURN: f64 = 4.0;
/// The most moments that are posed to frame an animation.
const FRAMED_MOMENTS: usize = 24;

pub(crate) struct Shot<'a> {
    pub scene: &'a Scene,
    pub look: Look,
    /// The size of the whole picture.
    pub size: [u32; 2],
    /// One for a still; otherwise the cells of a sheet or the frames of an animation.
    pub moments: Vec<Moment>,
    /// `None` for the scene's first-person camera.
    pub camera: Option<Camera>,
    /// What the two halves of a comparison are called, if not after their models.
    pub titles: Option<[String; 2]>,
    turntable: bool,
    follows: bool,
    burn_in: bool,
    /// The columns and rows of a contact sheet.
    grid: Option<[u32; 2]>,
}

impl<'a> Shot<'a> {
    /// One picture, or a contact sheet.
    pub fn still(scene: &'a Scene, moment: Moment, options: &ShotOptions) -> Result<Self> {
        let Some(cells) = options.sheet else {
            if options.turntable {
                return Err(
                    Error::new("a turntable needs several pictures").with_hint("add `--sheet 8`, or write a .gif")
                );
            }
            return Self::new(scene, vec![moment], options, options.size.unwrap_or(Size([STILL_SIDE; 2])), None);
        };
        limits::PICTURES.check(cells)?;
        if cells == 0 {
            return Err(Error::new("a sheet of 0 moments shows nothing").with_hint("try `--sheet 8`"));
        }
        let duration = if options.turntable {
            moment.clip_id().map_or(0.0, |clip| scene.clips[clip].duration)
        } else {
            Self::clip(scene, moment)?.duration
        };
        let even = |cell: usize| duration * cell as f64 / (cells - 1).max(1) as f64;
        // On whole frames, unless there are too few of those for each cell to have its own.
        let time = |cell: usize| match moment.clip_id().map(|clip| &scene.clips[clip]) {
            Some(clip) if cell + 1 < cells && cells <= clip.steps() + 1 => {
                clip.time_of(clip.frame_at(even(cell)).round())
            }
            _ => even(cell),
        };
        let moments = (0..cells).map(|cell| moment.at(time(cell))).collect();
        // The number of columns that makes the cells largest; with no size given, a wide sheet.
        let [width, height] = options.size.map_or([2.0, 1.0], |size| size.0.map(|side| side as f32));
        let cell_side = |&columns: &usize| (width / columns as f32).min(height / cells.div_ceil(columns) as f32);
        let columns = (1..=cells).rev().max_by(|a, b| cell_side(a).total_cmp(&cell_side(b))).unwrap_or(1);
        let grid = [columns as u32, cells.div_ceil(columns) as u32];
        let natural = Size(grid.map(|count| count * CELL_SIDE.min(limits::PICTURE_SIDE.most as u32 / grid[0])));
        Self::new(scene, moments, options, options.size.unwrap_or(natural), Some(grid))
    }

    /// Every frame of the clip, at most `fastest` a second. Also gives the rate.
    pub fn animation(scene: &'a Scene, moment: Moment, options: &ShotOptions, fastest: f64) -> Result<(Self, f64)> {
        if options.sheet.is_some() {
            return Err(Error::new("a sheet is one picture, not an animation").with_hint("write it to a .png"));
        }
        let (duration, fps) = match Self::clip(scene, moment) {
            Err(_) if options.turntable => (0.0, 25.0),
            clip => clip.map(|clip| (clip.duration, clip.fps / (clip.fps / fastest).ceil().max(1.0)))?,
        };
        let turn = if duration > 0.0 { (SHORTEST_TURN / duration).ceil() * duration } else { SHORTEST_TURN };
        let count =
            if options.turntable { (turn * fps).round() } else { (duration * fps - 0.02).ceil().max(0.0) + 1.0 };
        limits::PICTURES
            .check(count as u64)
            .map_err(|error| error.with_hint("cut the clip first, or lower `--fps`"))?;
        let time = |frame: f64| {
            if options.turntable && duration > 0.0 { (frame / fps) % duration } else { (frame / fps).min(duration) }
        };
        let moments = (0..count as usize).map(|frame| moment.at(time(frame as f64))).collect();
        Ok((Self::new(scene, moments, options, options.size.unwrap_or(Size([MOVING_SIDE; 2])), None)?, fps))
    }

    /// The clip that several pictures run through.
    fn clip(scene: &Scene, moment: Moment) -> Result<&crate::scene::SceneClip> {
        let hint = "choose one with `--clip`, or add `--turntable` to circle the rest pose";
        moment
            .clip
            .map(|clip| &scene.clips[clip])
            .ok_or_else(|| Error::new("a sheet or an animation needs a clip").with_hint(hint))
    }

    fn new(
        scene: &'a Scene,
        moments: Vec<Moment>,
        options: &ShotOptions,
        size: Size,
        grid: Option<[u32; 2]>,
    ) -> Result<Self> {
        let mut look = options.look.look(scene)?;
        if look.shows(Overlay::Weights) {
            look.subject = look.subject.or(scene.anatomy().trunk.hips.map(Subject::Bone));
        }
        let mut shot = Self {
            scene,
            look,
            size: size.checked()?,
            moments,
            camera: None,
            titles: None,
            turntable: options.turntable,
            follows: options.follow,
            burn_in: options.burn_in,
            grid,
        };
        let [width, height] = shot.main_size();
        if width == 0 || height == 0 {
            return Err(Error::new("the picture is too small for that many moments").with_hint("choose a larger size"));
        }
        if !shot.look.first_person {
            let focus = options.look.focus.as_ref().map(|name| Subject::find(scene, name)).transpose()?;
            let outline = || shot.outline(focus, options.look.view.unwrap_or_default().of(scene));
            shot.camera = Some(options.look.camera(scene, width as f32 / height as f32, outline)?);
        }
        Ok(shot)
    }

    /// The points that have to be in view during the whole shot.
    fn outline(&self, focus: Option<Subject>, towards_eye: Vec3) -> Vec<Vec3> {
        let mut cast = Cast::default();
        let mut points = Vec::new();
        for &moment in self.moments.iter().step_by(self.moments.len().div_ceil(FRAMED_MOMENTS)) {
            cast.pose(self.scene, moment, &self.look);
            let outline = cast.framed(self.scene, &self.look, focus, towards_eye);
            let stride = (outline.len() * self.moments.len().min(FRAMED_MOMENTS) / 2_000_000).max(1);
            let travel = self.travel(moment);
            points.extend(outline.iter().step_by(stride).map(|&point| point - travel));
        }
        if !self.turntable {
            return points;
        }
        let bounds = Bounds::of(points.iter().copied());
        let radius = points.iter().map(|&point| (point - bounds.centre()).with_y(0.0).length()).fold(0.0, f32::max);
        let rim = |step: u8| Quat::from_rotation_y(f32::from(step) * std::f32::consts::TAU / 16.0) * Vec3::X * radius;
        (0..16).flat_map(|step| [bounds.min.y, bounds.max.y].map(|y| bounds.centre().with_y(y) + rim(step))).collect()
    }

    /// How far the camera has gone with the body since the first moment.
    fn travel(&self, moment: Moment) -> Vec3 {
        let is_followed = self.follows && self.moments.len() > 1 && !self.look.first_person;
        if is_followed { travel_until(self.scene, moment) } else { Vec3::ZERO }
    }

    pub(super) fn cell_size(&self) -> [u32; 2] {
        self.grid.map_or(self.size, |[columns, rows]| [self.size[0] / columns, self.size[1] / rows])
    }

    /// The size of a cell, less its right half if that shows something else.
    pub(super) fn main_size(&self) -> [u32; 2] {
        let [width, height] = self.cell_size();
        [if self.look.split || self.look.compare_beside { width / 2 } else { width }, height]
    }

    /// Where the picture of one of the moments begins in the whole.
    pub(super) fn cell_corner(&self, index: usize) -> [u32; 2] {
        let [width, height] = self.cell_size();
        self.grid.map_or([0, 0], |[columns, _]| [index as u32 % columns * width, index as u32 / columns * height])
    }

    /// Starts drawing one of the moments.
    pub fn start(&self, headless: &mut Headless, index: usize) -> Result<Pending> {
        let moment = self.moments[index];
        let [width, height] = self.main_size();
        let main = headless.start(self.scene, moment, &self.look, &self.camera_at(index), [width, height])?;
        let right_half = [self.cell_size()[0] - width, height];
        if let Some(other) = self.look.compare.as_ref().filter(|_| self.look.compare_beside) {
            let look = self.look.of_compared_half(self.scene, other);
            let moment = moment_in(other, self.scene, moment);
            let compared = headless.start(other, moment, &look, &self.camera_at(index), right_half)?;
            let model_name = |scene: &Scene| scene.model().path.file_name().unwrap_or_default().display().to_string();
            let [left, right] = self.titles.clone().unwrap_or_else(|| [self.scene, other].map(model_name));
            return Ok(main.titled(left).beside(compared.titled(right)));
        }
        if !self.look.split {
            return Ok(main);
        }
        let look = self.look.of_players_half();
        let camera = look.view(self.scene, &self.scene.evaluate(moment)).as_ref().map(Camera::from).unwrap_or_default();
        Ok(main.beside(headless.start(self.scene, moment, &look, &camera, right_half)?))
    }

    pub(super) fn camera_at(&self, index: usize) -> Camera {
        let moment = self.moments[index];
        let first_person = || self.look.view(self.scene, &self.scene.evaluate(moment)).as_ref().map(Camera::from);
        let mut camera = self.camera.or_else(first_person).unwrap_or_default();
        if self.turntable && self.camera.is_some() {
            camera.orbit(index as f32 / self.moments.len() as f32 * std::f32::consts::TAU, 0.0);
        }
        camera.shift(self.travel(moment));
        camera
    }

    /// Draws each moment and hands it on, while the next is being drawn.
    pub fn each(&self, headless: &mut Headless, mut take: impl FnMut(usize, RgbaImage) -> Result<()>) -> Result<()> {
        let mut take = |index: usize, mut image: RgbaImage| {
            if self.grid.is_some() || self.burn_in {
                self.caption(index, &mut image);
            }
            take(index, image)
        };
        let mut pending = self.start(headless, 0)?;
        for next in 1..self.moments.len() {
            take(next - 1, std::mem::replace(&mut pending, self.start(headless, next)?).finish(headless)?)?;
        }
        take(self.moments.len() - 1, pending.finish(headless)?)
    }

    /// The picture of a still or a sheet.
    pub fn picture(&self, headless: &mut Headless) -> Result<RgbaImage> {
        if self.grid.is_none() {
            let mut image = self.start(headless, 0)?.finish(headless)?;
            if self.burn_in {
                self.caption(0, &mut image);
            }
            return Ok(image);
        }
        let mut sheet = RgbaImage::from_pixel(self.size[0], self.size[1], Rgba(self.look.background.colour()));
        self.each(headless, |index, cell| {
            let [x, y] = self.cell_corner(index);
            sheet.copy_from(&cell, x, y).map_err(|error| Error::new(error.to_string()))
        })?;
        Ok(sheet)
    }

    /// Writes on the picture of one of the moments which that is. A sheet names its clip only once.
    fn caption(&self, index: usize, image: &mut RgbaImage) {
        let moment = self.moments[index];
        let text = match moment.clip_id().map(|clip| &self.scene.clips[clip]) {
            Some(clip) => {
                let frame = (clip.frame_at(moment.time.min(clip.duration)) * 10.0).round() / 10.0;
                let when = format!("frame {frame}   {:.2} s", moment.time);
                match self.grid {
                    // The number comes first, where a long name cannot push it out of the picture.
                    None => format!("{when}   {}", clip.name),
                    Some(_) => format!("{}   {when}", if index == 0 { &clip.name } else { "" }),
                }
            }
            None if self.turntable => format!("{}°", index * 360 / self.moments.len()),
            None => return,
        };
        let pixels = (image.width().min(image.height()) as f32 / 22.0).clamp(10.0, 28.0);
        let position = Vec2::new(0.6, 1.0) * pixels;
        text::draw(
            image,
            &Label { position, text: text.trim_start().to_owned(), colour: [236, 240, 246, 255] },
            pixels,
        );
    }
}
