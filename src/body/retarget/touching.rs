//! Carrying a clip's contacts over: finding them on the source, meeting them on the character, and telling how that went.

use super::Retargeter;
use super::arms::{Handwork, Misses};
use super::carried::{CarriedContact, Release};
use super::floor::{self, Ground};
use super::source::Reading;
use super::sparse::Sparse;
use super::{hanging, straining};
use crate::base::math::percentile;
use crate::body::anatomy::{Bearer, Part, Side};
use crate::body::contacts::{self, Contact, Touched};
use crate::body::posture::Posture;
use crate::body::solver::{Rigging, free_arms, remove_spikes};

/// A contact is as far from met as it is in all but this share of its frames, in which the limb arrives and leaves.
const PASSING_SHARE: f32 = 0.2;

/// A clip that is carried over.
#[derive(Clone, Copy)]
pub(super) struct Carrying<'a> {
    pub retargeter: &'a Retargeter,
    pub reading: &'a Reading<'a>,
    /// The source's.
    pub floor: f32,
    pub stride: f32,
    pub releases: &'a [Release],
    /// The postures as the source's angles alone give them.
    pub plain: &'a [Posture],
}

impl<'a> Carrying<'a> {
    fn rigging(self) -> Rigging<'a> {
        Rigging {
            body: &self.retargeter.target,
            leaders: self.retargeter.plan.leaders().collect(),
            knee_directions: self.retargeter.knee_directions,
            elbow_directions: self.retargeter.elbow_directions,
        }
    }

    fn levels(self) -> Vec<f32> {
        let Self { retargeter: Retargeter { source, target, .. }, reading, floor, .. } = self;
        floor::levels(source, &reading.postures, reading.timeline(), floor, 2.0 * target.height())
    }

    fn lift(self, levels: &[f32], postures: &mut [Posture]) {
        let lifts = floor::lifts(&self.retargeter.target, self.reading.timeline(), levels, postures);
        for (posture, lift) in postures.iter_mut().zip(lifts) {
            self.retargeter.plan.lift(posture, lift);
        }
    }
}

pub(super) fn carry_over(carrying: Carrying, postures: &mut [Posture]) -> Vec<CarriedContact> {
    let Carrying { reading, plain, .. } = carrying;
    let Some(sparse) = Sparse::of(reading.timeline()) else { return in_every_frame(carrying, postures) };
    let times = sparse.pick(reading.times);
    let thinned = Carrying { reading: &reading.thinned(&sparse, &times), plain: &sparse.pick(plain), ..carrying };
    let mut corrected = sparse.pick(postures);
    let contacts = in_every_frame(thinned, &mut corrected);
    let rigging = carrying.rigging();
    sparse.blend(&rigging.leaders, &corrected, postures);
    // A fast limb may dip into something between two of those frames.
    let levels = carrying.levels();
    free_arms(&rigging.arms(&Side::BOTH), reading.timeline(), &levels, &sparse.left_out(), postures);
    carrying.lift(&levels, postures);
    contacts
}

fn in_every_frame(carrying: Carrying, postures: &mut [Posture]) -> Vec<CarriedContact> {
    let Carrying { retargeter, reading, floor, stride, releases, plain } = carrying;
    let source = &retargeter.source;
    let timeline = reading.timeline();
    let is_released = |contact: &Contact| releases.iter().any(|release| release.covers(contact, reading.times));

    let levels = carrying.levels();
    let lower_sole = |frame: usize| {
        contacts::lowest(&reading.soles[0][frame]).min(contacts::lowest(&reading.soles[1][frame])) - floor
    };
    let soles: Vec<f32> = (0..postures.len()).map(lower_sole).collect();
    let mut resting = contacts::on_floor(source, &reading.postures, timeline, floor, &soles);
    resting.retain(|contact| levels[contact.frames.clone()].iter().all(|&level| level == 0.0));
    let mut togetherness = contacts::togetherness(source, &reading.postures, timeline);
    let mut touches = contacts::touches(source, &reading.postures, timeline, &togetherness);
    let gaps = contacts::gaps(source, &reading.postures, &togetherness);
    let mut clasps = contacts::clasps(source, &gaps);
    let found: Vec<Contact> =
        resting.iter().chain(touches.iter().map(|touch| &touch.contact)).chain(&clasps).cloned().collect();

    resting.retain(|contact| !is_released(contact));
    touches.retain(|touch| !is_released(&touch.contact));
    for clasp in clasps.extract_if(.., |clasp| is_released(clasp)) {
        // With the frames in which the hands come together and part.
        let is_free = |frame: &usize| togetherness[*frame] == 0.0;
        let start = (0..clasp.frames.start).rfind(is_free).unwrap_or(0);
        let end = (clasp.frames.end..postures.len()).find(is_free).unwrap_or(postures.len());
        togetherness[start..end].fill(0.0);
    }

    let rigging = carrying.rigging();
    let ground = Ground {
        timeline,
        source,
        source_postures: &reading.postures,
        scale: retargeter.scale() * stride,
        levels: &levels,
        contacts: &resting,
        soles: &retargeter.target_soles,
    };
    let supports = ground.bear(&rigging, postures);
    let handwork = Handwork {
        rigging: &rigging,
        ground: &ground,
        supports: &supports,
        touches: &touches,
        clasps: &clasps,
        togetherness: &togetherness,
        gaps: &gaps,
        pressing: 0.0,
    };
    handwork.carry_over(postures);
    straining::try_harder(&handwork, postures);
    remove_spikes(&rigging.whole_body(), timeline, plain, postures);
    carrying.lift(&levels, postures);
    for strand in &retargeter.strands {
        hanging::lay_on_floor(&rigging, strand, timeline, &levels, postures);
    }

    let misses = handwork.misses(postures);
    let carried = |contact: Contact| {
        CarriedContact::new(&contact, reading.times, releases, miss(retargeter, &contact, postures, &misses))
    };
    found.into_iter().map(carried).collect()
}

fn miss(retargeter: &Retargeter, contact: &Contact, postures: &[Posture], misses: &Misses) -> f32 {
    let body = &retargeter.target;
    let Some(patch) = body.solids().patch(contact.bearer) else { return 0.0 };
    let scale = body.solids().stature / retargeter.source.solids().stature;
    let in_frame = |(frame, gap): (usize, &f32)| match (contact.on, contact.bearer) {
        (Touched::Floor, _) => body.lowest(&postures[frame], patch, f32::INFINITY) - gap * scale,
        (Touched::Body(Part::Hand(_)), _) => contacts::gap(body, &postures[frame]) - gap * scale,
        (Touched::Body(_), Bearer::Hand(side)) => misses[side as usize][frame],
        (Touched::Body(_), _) => 0.0,
    };
    percentile(contact.frames.clone().zip(&contact.gaps).map(in_frame), 1.0 - PASSING_SHARE).unwrap_or(0.0).max(0.0)
}
