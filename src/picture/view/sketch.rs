//! Lines, dots and text over the picture, made of flat triangles so that they have the same width on every adapter.

use glam::{Affine3A, Vec2, Vec3};

use super::Projector;
use crate::picture::render::{Colour, OverlayVertex};

pub(crate) const AXIS_COLOURS: [Colour; 3] = [[240, 84, 84, 255], [112, 204, 88, 255], [80, 148, 255, 255]];
pub(super) const OUTLINE: Colour = [14, 16, 20, 200];
const CAPTION: Colour = [255, 236, 200, 255];
/// From the left and from the bottom, where it leaves room for the window's hint.
const CAPTION_MARGIN: Vec2 = Vec2::new(16.0, 42.0);
/// About how many pixels text takes.
const LETTER_WIDTH: f32 = 6.5;
const LINE_HEIGHT: f32 = 16.0;

#[derive(Clone, Debug)]
pub(crate) struct Label {
    /// Where the text's left edge and middle are.
    pub position: Vec2,
    pub text: String,
    pub colour: Colour,
}

pub(super) struct Sketch<'a> {
    vertices: &'a mut Vec<OverlayVertex>,
    labels: &'a mut Vec<Label>,
    pub projector: &'a Projector,
}

impl<'a> Sketch<'a> {
    /// Starts with nothing drawn.
    pub fn new(vertices: &'a mut Vec<OverlayVertex>, labels: &'a mut Vec<Label>, projector: &'a Projector) -> Self {
        vertices.clear();
        labels.clear();
        Self { vertices, labels, projector }
    }

    fn fan(&mut self, corners: &[Vec2], colour: Colour) {
        let vertex = |pixel: Vec2| OverlayVertex {
            position: (pixel / self.projector.size * 2.0 - 1.0) * Vec2::new(1.0, -1.0),
            colour,
        };
        self.vertices.extend(corners[1..].windows(2).flat_map(|pair| [corners[0], pair[0], pair[1]].map(vertex)));
    }

    fn project<const N: usize>(&self, points: [Vec3; N]) -> Option<[Vec2; N]> {
        let pixels = points.map(|point| self.projector.project(point));
        pixels.iter().all(Option::is_some).then(|| pixels.map(Option::unwrap_or_default))
    }

    pub fn polygon<const N: usize>(&mut self, corners: [Vec3; N], colour: Colour) {
        if let Some(corners) = self.project(corners) {
            self.fan(&corners, colour);
        }
    }

    /// A line between two pixels.
    pub fn stroke(&mut self, [from, to]: [Vec2; 2], width: f32, colour: Colour) {
        let side = (to - from).normalize_or_zero().perp() * width / 2.0;
        self.fan(&[from + side, to + side, to - side, from - side], colour);
    }

    pub fn line(&mut self, from: Vec3, to: Vec3, width: f32, colour: Colour) {
        if let Some(ends) = self.project([from, to]) {
            self.stroke(ends, width, colour);
        }
    }

    /// A disc with a dark rim.
    pub fn dot(&mut self, at: Vec3, radius: f32, colour: Colour) {
        let Some(centre) = self.projector.project(at) else { return };
        for (radius, colour) in [(radius + 1.0, OUTLINE), (radius, colour)] {
            self.fan(&circle::<12>(centre, radius), colour);
        }
    }

    pub fn ring(&mut self, at: Vec3, radius: f32, colour: Colour) {
        let Some(points) = self.projector.project(at).map(|centre| circle::<32>(centre, radius)) else { return };
        for i in 0..points.len() {
            self.stroke([points[i], points[(i + 1) % points.len()]], 2.0, colour);
        }
    }

    /// A matrix's three axes, `length` pixels long.
    pub fn axes(&mut self, matrix: Affine3A, length: f32, width: f32) {
        let origin = Vec3::from(matrix.translation);
        let length = length * self.projector.metres_per_pixel(origin);
        for (axis, colour) in Vec3::AXES.into_iter().zip(AXIS_COLOURS) {
            self.line(origin, origin + matrix.transform_vector3(axis).normalize_or_zero() * length, width, colour);
        }
    }

    /// Text at the foot of the picture, in as many lines as it needs.
    pub fn caption(&mut self, text: &str) {
        let size = self.projector.size;
        let longest = ((size.x - 2.0 * CAPTION_MARGIN.x) / LETTER_WIDTH).clamp(8.0, 110.0) as usize;
        let mut lines: Vec<String> = Vec::new();
        for word in text.split_whitespace() {
            match lines.last_mut().filter(|line| line.chars().count() + word.chars().count() < longest) {
                Some(line) => *line += &format!(" {word}"),
                None => lines.push(word.to_owned()),
            }
        }
        for (above, text) in lines.into_iter().rev().enumerate() {
            let position = Vec2::new(CAPTION_MARGIN.x, size.y - CAPTION_MARGIN.y - above as f32 * LINE_HEIGHT);
            self.labels.push(Label { position, text, colour: CAPTION });
        }
    }

    /// Text beside a point, unless it would cover earlier text.
    pub fn label(&mut self, at: Vec3, text: &str, colour: Colour) {
        let Some(position) = self.projector.project(at).map(|pixel| pixel + Vec2::new(8.0, -2.0)) else { return };
        let width = |text: &str| LETTER_WIDTH * text.chars().count() as f32 + 4.0;
        let collides = |other: &Label| {
            let apart = other.position - position;
            apart.y.abs() < 13.0 && (-width(&other.text)..width(text)).contains(&apart.x)
        };
        if position.cmpge(Vec2::ZERO).all()
            && position.cmple(self.projector.size).all()
            && !self.labels.iter().any(collides)
        {
            self.labels.push(Label { position, text: text.to_owned(), colour });
        }
    }
}

fn circle<const N: usize>(centre: Vec2, radius: f32) -> [Vec2; N] {
    std::array::from_fn(|i| centre + Vec2::from_angle(i as f32 * std::f32::consts::TAU / N as f32) * radius)
}
