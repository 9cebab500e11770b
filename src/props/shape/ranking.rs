//! Ranking what the readers make of a prop.

use glam::{Mat3, Vec3};

use super::evidence::Reading;
use super::profile::Profile;
use super::relief::Relief;
use super::solid::Solid;
use super::{Doubt, Faces, Hints, Kind, PropShape, blade, bow, gun, hafted, shield, vessel};

/// Cells along a side view. A long rifle's trigger guard needs this many to stay open.
const SIDE_CELLS: usize = 220;
const COARSE_CELLS: usize = 96;
/// A sure reading has at least this score, and this lead over any that disagrees with it.
const SURE_SCORE: f32 = 0.55;
const SURE_LEAD: f32 = 0.15;
/// And this lead over any that makes the prop this many times as large or as small.
const SURE_LEAD_IN_SIZE: f32 = 0.08;
const OTHER_SIZE: f32 = 1.5;

/// Below the first, a reading is not offered. Below the second, it is not used even if the user names its kind.
const FAR_FETCHED_SCORE: f32 = 0.1;
const IMPOSSIBLE_SCORE: f32 = -1.5;

/// All the ways in which a model might be held, in its own space, the likeliest first.
#[derive(Debug)]
pub(crate) struct Readings {
    ranked: Vec<Reading>,
    hints: Hints,
    faces: Faces,
    /// The corners that lie furthest out in some direction.
    outermost: Vec<Vec3>,
}

impl Readings {
    /// `faces` are those of the prop itself. `None` if no triangle has an area.
    pub fn of(faces: Faces, hints: Hints) -> Option<Self> {
        let solid = Solid::new(&faces.triangles)?;
        let named_kind = hints.named_kind();
        let mut ranked = read(&solid);
        for reading in &mut ranked {
            reading.shape = reading.shape.transformed(solid.model_from_solid);
            reading.shape.settle_ties();
            reading.score += hints.favour(named_kind, &reading.shape);
        }
        ranked.retain(|reading| reading.score.is_finite() && reading.shape.is_finite());
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        (!ranked.is_empty()).then_some(Self { ranked, hints, faces, outermost: solid.outermost() })
    }

    /// The triangles that were read.
    pub fn faces(&self) -> &Faces {
        &self.faces
    }

    /// The likeliest way to hold it, as `kind` if that is given.
    pub fn best(&self, kind: Option<Kind>) -> PropShape {
        // If no reader sees such a thing in it, the best of the rest is held as that kind.
        let of_kind = self.ranked.iter().find(|reading| reading.suits(kind) && reading.score > IMPOSSIBLE_SCORE);
        let best = of_kind.unwrap_or(&self.ranked[0]);
        let mut rivals = self.ranked.iter().filter(|other| other.suits(kind) && !best.shape.is_held_like(&other.shape));
        let rival = rivals.next().filter(|rival| best.score - rival.score < SURE_LEAD);
        let doubt = match rival {
            _ if self.hints.has_rival => Some(Doubt::SeveralThings),
            _ if best.score < SURE_SCORE || best.shape.doubt.is_some() || !best.suits(kind) => Some(Doubt::Unfamiliar),
            Some(rival) if rival.shape.kind.is_akin_to(best.shape.kind) => Some(Doubt::WhichWay),
            Some(rival) => Some(Doubt::OrKind(rival.shape.kind)),
            None if best.shape.lacks_an_up() => Some(Doubt::WhichWay),
            None => self.rival_in_size(best, kind).map(Doubt::OrKind),
        };
        PropShape { doubt, ..self.finished(best, kind) }
    }

    /// A kind that is held alike and scores nearly as well, but is of quite another size, as a staff is to a mace.
    fn rival_in_size(&self, best: &Reading, kind: Option<Kind>) -> Option<Kind> {
        let is_close = |other: &&Reading| other.suits(kind) && best.score - other.score < SURE_LEAD_IN_SIZE;
        let differs = |other: &&Reading| {
            let ratio = other.shape.life_size / best.shape.life_size;
            other.shape.kind != best.shape.kind && ratio.max(ratio.recip()) > OTHER_SIZE
        };
        self.ranked.iter().filter(is_close).find(differs).map(|other| other.shape.kind)
    }

    /// The ways to hold it that differ from one another and are not far-fetched, the likeliest first.
    pub fn alternatives(&self) -> Vec<PropShape> {
        let mut distinct: Vec<PropShape> = Vec::new();
        for reading in self.ranked.iter().take_while(|reading| reading.score > FAR_FETCHED_SCORE) {
            if !distinct.iter().any(|shape| shape.is_held_like(&reading.shape)) {
                distinct.push(self.finished(reading, None));
            }
        }
        distinct
    }

    /// The likeliest way to hold it as `kind` of those that `accept` takes, unless all of them are far-fetched.
    pub fn best_where(&self, kind: Kind, accept: impl Fn(&PropShape) -> bool) -> Option<PropShape> {
        let mut likely = self.ranked.iter().take_while(|reading| reading.score > FAR_FETCHED_SCORE);
        let reading = likely.find(|reading| reading.suits(Some(kind)) && accept(&reading.shape))?;
        Some(self.finished(reading, Some(kind)))
    }

    /// The prop as `kind`, held just so. Its trigger, its tip and the like come from a reading that agrees, if any does.
    pub fn held_at(&self, kind: Kind, grip: Vec3, thumb: Vec3, front: Vec3) -> PropShape {
        let likeliest = self.best(Some(kind));
        let front = if thumb.cross(front).length() > 0.01 { front } else { thumb.any_orthonormal_vector() };
        let agrees = |shape: &PropShape| {
            let is_same_way = shape.thumb.dot(thumb) > 0.7 || (shape.is_reversible && shape.thumb.dot(thumb) < -0.7);
            let is_near = shape.handle.distance(grip) < 0.15 * shape.length;
            is_same_way && is_near && (!kind.has_front() || shape.front.dot(front) > 0.7)
        };
        match Some(likeliest.clone()).filter(agrees).or_else(|| self.best_where(kind, agrees)) {
            Some(shape) => {
                let upright = if shape.thumb.dot(thumb) < 0.0 { -shape.upright } else { shape.upright };
                PropShape { grip, thumb, front, upright, doubt: None, ..shape }
            }
            None => likeliest.reheld(grip, thumb, front, &self.outermost),
        }
    }

    fn finished(&self, reading: &Reading, kind: Option<Kind>) -> PropShape {
        let exact = reading.exact.get_or_init(|| {
            let mut shape = PropShape { doubt: None, ..reading.shape.clone() };
            if shape.kind.is_gun() {
                gun::finish(&mut shape, &self.faces)
            } else {
                shape.snap_to_axes()
            }
            shape
        });
        let mut shape = exact.clone();
        let named_gun = self.hints.named_kind().filter(|kind| kind.is_gun() && shape.kind.is_gun());
        shape.set_kind(kind.or(named_gun).unwrap_or(shape.kind));
        shape.life_size = self.hints.life_size(&shape);
        shape
    }
}

/// What every reader makes of a solid.
fn read(solid: &Solid) -> Vec<Reading> {
    let side_view = |frame: Mat3| Relief::square(&solid.triangles, frame, COARSE_CELLS).along_straight_edges();
    let broadside = side_view(Mat3::IDENTITY);
    let profile = Profile::new(solid, broadside);
    let mut readings = vec![vessel::without_handle(solid), bow::read(&profile)];
    // A bow's straightest edges may be those of one limb, so its principal axis is tried too.
    readings.push(bow::read(&Profile::new(solid, Mat3::IDENTITY)));
    for profile in [profile.reversed(), profile] {
        for zone in profile.even_zones() {
            readings.push(blade::read(&profile, zone));
            readings.extend(hafted::read(&profile, zone));
        }
    }
    readings.extend(shield::read(solid, &Relief::square(&solid.triangles, shield::upright(solid), COARSE_CELLS)));

    // A crossbow is broadest from above, and a mug may be from any side.
    let edge_on = side_view(Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y));
    let end_on = side_view(Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::X));
    for frame in [broadside, edge_on, end_on] {
        let relief = Relief::square(&solid.triangles, frame, SIDE_CELLS);
        let holes = relief.holes();
        readings.extend(vessel::read(solid, &relief, &holes));
        if gun::may_show(&relief) {
            readings.extend(gun::read(&relief, &holes));
        }
    }
    readings
}
