//! Carrying a clip's contacts over: finding them on the source, meeting them on the character, and telling how that went.

use super::Retargeter;
use super::arms::{Handwork, Misses};
use super::carried::{CarriedContact, Release};
use super::floor::{self, Ground};
use super::source::Reading;
use super::{hanging, straining};
use crate::base::math::percentile;
use crate::body::anatomy::{Bearer, Part};
use crate::body::contacts::{self, Contact, Touched};
use crate::body::posture::Posture;
use crate::body::solver::{Rigging, remove_spikes};

/// A contact is as far from met as it is in all but this share of its frames, in which the limb arrives and leaves.
const PASSING_SHARE: f32 = 0.2;

/// `plain` are the postures as the source's angles alone give them.
pub(super) fn carry_over(
    retargeter: &Retargeter,
    reading: &Reading,
    floor: f32,
    stride: f32,
    releases: &[Release],
    plain: &[Posture],
    postures: &mut [Posture],
) -> Vec<CarriedContact> {
    let Retargeter { source, target, .. } = retargeter;
    let timeline = reading.timeline();
    let is_released = |contact: &Contact| releases.iter().any(|release| release.covers(contact, reading.times));

    let levels = floor::levels(source, &reading.postures, timeline, floor, 2.0 * target.height());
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

    let rigging = Rigging {
        body: target,
        leaders: retargeter.plan.leaders().collect(),
        knee_directions: retargeter.knee_directions,
        elbow_directions: retargeter.elbow_directions,
    };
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
    };
    handwork.carry_over(postures);
    straining::try_harder(&handwork, postures);
    remove_spikes(&rigging.whole_body(), timeline, plain, postures);
    for (frame, lift) in ground.lifts(target, postures).into_iter().enumerate() {
        retargeter.plan.lift(&mut postures[frame], lift);
    }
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
