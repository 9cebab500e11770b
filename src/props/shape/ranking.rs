//! Ranking what the readers make of a prop.

use std::sync::OnceLock;

use glam::{Mat3, Vec3};

use super::faces::bounds;
use super::ranker::Ranker;
use super::search::candidates;
use super::solid::Solid;
use super::{Doubt, Edges, Faces, Hints, Hold, Kind, PropShape, gun};

/// A reading is sure if it and those that agree with it are this probable.
const SURE: f32 = 0.8;
/// Kinds that are held alike still disagree if one makes the prop this many times as large.
const OTHER_SIZE: f32 = 1.5;
/// A blade has one edge if its score is this much higher with that side in front.
const ONE_EDGE: f32 = 1.0;
/// Readings nearly tie if their scores are this close.
const TIE: f32 = 3.0;
/// In lengths: how far a stated grip may be from the reading that it came from, and how far rounding moves one.
const SAME_GRIP: f32 = 0.04;
const ROUNDING: f32 = 0.002;
/// A prop that is thinner than this share of its length has no thickness.
const FLAT: f32 = 1e-3;

/// By how much a score may trail the best: to be offered as another guess, and to be used when it is asked for.
const FAR_FETCHED: f32 = 12.0;
const IMPOSSIBLE: f32 = 24.0;
/// One who asks for another guess knows better than the ranker, so this many are offered however far-fetched.
const FEWEST_GUESSES: usize = 3;

/// One way to hold a prop.
#[derive(Debug)]
struct Reading {
    shape: PropShape,
    /// The logarithm of its odds.
    score: f32,
    /// The shape with its directions made exact, once it is offered.
    exact: OnceLock<PropShape>,
}

impl Reading {
    /// Whether it reads the prop as this kind. One reader serves both kinds of gun.
    fn suits(&self, kind: Option<Kind>) -> bool {
        kind.is_none_or(|kind| kind == self.shape.kind || (kind.is_gun() && self.shape.kind.is_gun()))
    }

    /// Whether both hold a shaft, the same way round.
    fn is_twin_of(&self, other: &PropShape) -> bool {
        let own = &self.shape;
        [own, other].iter().all(|shape| shape.kind.hold() == Hold::Shaft) && own.thumb.dot(other.thumb) > 0.75
    }

    /// Whether the prop would look the same in the hand by either. `is_kind_known` if a name or the user settles that.
    fn agrees_with(&self, other: &Self, is_kind_known: bool) -> bool {
        let [own, other] = [&self.shape, &other.shape];
        let ratio = other.life_size / own.life_size;
        let is_settled = is_kind_known && own.kind.is_akin_to(other.kind);
        let is_same_size = own.kind == other.kind || is_settled || ratio.max(ratio.recip()) < OTHER_SIZE;
        let is_same_edge = own.edges != Edges::One || own.front.dot(other.front) > 0.0;
        // A pole is held higher up than a haft.
        let is_same_shaft = is_settled && own.kind != other.kind && self.is_twin_of(other);
        (own.is_held_like(other) || is_same_shaft) && is_same_size && is_same_edge
    }
}

/// All the ways in which a model might be held, in its own space, the likeliest first.
#[derive(Debug)]
pub(crate) struct Readings {
    ranked: Vec<Reading>,
    hints: Hints,
    faces: Faces,
    /// Whether it has no thickness, as a picture on a card has none. Its shape then says little.
    is_flat: bool,
    /// The corners that lie furthest out in some direction.
    outermost: Vec<Vec3>,
}

impl Readings {
    /// `faces` are those of the prop itself. `None` if no triangle has an area.
    pub fn of(faces: Faces, hints: Hints) -> Option<Self> {
        let solid = Solid::new(&faces.triangles)?;
        let candidates = candidates(&solid);
        let shapes: Vec<&PropShape> = candidates.iter().map(|candidate| &candidate.shape).collect();
        let favours = hints.favours(&shapes, bounds(&faces.triangles, Mat3::IDENTITY));
        let mut ranked = Vec::new();
        for (candidate, favour) in candidates.into_iter().zip(favours) {
            let score = Ranker::fitted().score(&candidate.features) + favour;
            ranked.push(Reading { shape: candidate.shape, score, exact: OnceLock::new() });
        }
        ranked.sort_by(|a, b| b.score.total_cmp(&a.score));
        count_edges(&mut ranked);
        let is_flat = bounds(&solid.triangles, Mat3::IDENTITY).size().z < FLAT;
        (!ranked.is_empty()).then_some(Self { ranked, hints, faces, is_flat, outermost: solid.outermost() })
    }

    /// The triangles that were read.
    pub fn faces(&self) -> &Faces {
        &self.faces
    }

    /// Those whose score trails the best by less than `lag`.
    fn within(&self, lag: f32) -> impl Iterator<Item = &Reading> {
        self.ranked.iter().take_while(move |reading| reading.score > self.ranked[0].score - lag)
    }

    /// The likeliest way to hold it, as `kind` if that is given.
    pub fn best(&self, kind: Option<Kind>) -> PropShape {
        // If no reader sees such a thing in it, the best of the rest is held as that kind.
        let best = self.within(IMPOSSIBLE).find(|reading| reading.suits(kind)).unwrap_or(&self.ranked[0]);
        // A stubby staff has the shape of a mace, so a name says which it is.
        let named = self.hints.named_kind().filter(|&named| kind.is_none() && named != best.shape.kind);
        let as_named = self.ranked.iter().find(|other| {
            Some(other.shape.kind) == named
                && best.is_twin_of(&other.shape)
                && best.shape.front.dot(other.shape.front) > 0.0
        });
        PropShape { doubt: self.doubt(best, kind), ..self.finished(as_named.unwrap_or(best), kind) }
    }

    fn doubt(&self, best: &Reading, kind: Option<Kind>) -> Option<Doubt> {
        if self.hints.has_rival {
            return Some(Doubt::SeveralThings);
        }
        if self.is_flat || best.shape.doubt.is_some() || !best.suits(kind) {
            return Some(Doubt::Unfamiliar);
        }
        let is_kind_known = kind.or(self.hints.named_kind()).is_some_and(|kind| kind.is_akin_to(best.shape.kind));
        let (allies, rivals): (Vec<&Reading>, Vec<&Reading>) = self
            .ranked
            .iter()
            .filter(|other| other.suits(kind))
            .partition(|other| best.agrees_with(other, is_kind_known));
        let odds = |readings: &[&Reading]| readings.iter().map(|other| (other.score - best.score).exp()).sum::<f32>();
        let none_is_right = (-best.score).exp();
        let probability = odds(&allies) / (odds(&allies) + odds(&rivals) + none_is_right);
        if probability >= SURE {
            return best.shape.lacks_an_up().then_some(Doubt::WhichWay);
        }
        Some(match rivals.first().filter(|rival| odds(&rivals) > none_is_right && rival.shape.doubt.is_none()) {
            None => Doubt::Unfamiliar,
            Some(rival) if rival.shape.kind == best.shape.kind => Doubt::WhichWay,
            Some(rival) if rival.shape.kind.is_akin_to(best.shape.kind) && !best.shape.is_held_like(&rival.shape) => {
                Doubt::WhichWay
            }
            Some(rival) => Doubt::OrKind(rival.shape.kind),
        })
    }

    /// The ways to hold it that differ from one another, the likeliest first.
    pub fn alternatives(&self) -> Vec<PropShape> {
        let mut distinct: Vec<&Reading> = Vec::new();
        for reading in &self.ranked {
            if distinct.len() >= FEWEST_GUESSES && reading.score <= self.ranked[0].score - FAR_FETCHED {
                break;
            }
            if !distinct.iter().any(|other| other.shape.is_held_like(&reading.shape)) {
                distinct.push(reading);
            }
        }
        distinct.into_iter().map(|reading| self.finished(reading, None)).collect()
    }

    /// The likeliest way to hold it as `kind` of those that `accept` takes, unless all of them are far-fetched.
    pub fn best_where(&self, kind: Kind, accept: impl Fn(&PropShape) -> bool) -> Option<PropShape> {
        let reading = self.within(FAR_FETCHED).find(|reading| reading.suits(Some(kind)) && accept(&reading.shape))?;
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
        // Of readings that nearly tie, a prop file keeps the one that it was written from.
        let miss = |shape: &PropShape| shape.grip.distance(grip) / shape.length;
        let tied = self.within(TIE).filter(|reading| reading.shape.kind == likeliest.kind && agrees(&reading.shape));
        let nearest = tied.min_by(|a, b| miss(&a.shape).total_cmp(&miss(&b.shape)));
        let recorded = nearest.filter(|reading| miss(&reading.shape) < SAME_GRIP && miss(&likeliest) > ROUNDING);
        let recorded = recorded.map(|reading| self.finished(reading, Some(kind)));
        let usual = [recorded, Some(likeliest.clone()), likeliest.by_other_strap()];
        match usual.into_iter().flatten().find(agrees).or_else(|| self.best_where(kind, agrees)) {
            Some(shape) => {
                let upright = if shape.thumb.dot(thumb) < 0.0 { -shape.upright } else { shape.upright };
                PropShape { grip, thumb, front, upright, doubt: None, ..shape }
            }
            None => likeliest.reheld(grip, thumb, front, &self.outermost),
        }
    }

    fn finished(&self, reading: &Reading, kind: Option<Kind>) -> PropShape {
        let named_gun = self.hints.named_kind().filter(|kind| kind.is_gun() && reading.shape.kind.is_gun());
        let exact = reading.exact.get_or_init(|| {
            let mut shape = PropShape { doubt: None, ..reading.shape.clone() };
            if shape.kind.is_gun() {
                gun::finish(&mut shape, &self.faces);
            } else {
                shape.snap_to_axes();
            }
            shape
        });
        let mut shape = exact.clone();
        shape.set_kind(kind.or(named_gun).unwrap_or(shape.kind));
        shape.life_size = self.hints.life_size(&shape);
        shape
    }
}

/// A blade is proposed with either side in front. If the two score alike, it has two edges.
fn count_edges(ranked: &mut [Reading]) {
    for first in 0..ranked.len() {
        let (before, after) = ranked.split_at_mut(first + 1);
        let reading = &mut before[first];
        if reading.shape.kind.hold() != Hold::Hilt || reading.shape.edges != Edges::One {
            continue;
        }
        let mut close = after.iter_mut().take_while(|other| other.score > reading.score - ONE_EDGE);
        if let Some(twin) =
            close.find(|other| other.shape.handle == reading.shape.handle && other.suits(Some(reading.shape.kind)))
        {
            twin.shape.edges = Edges::Two;
            reading.shape.edges = Edges::Two;
        }
    }
}
