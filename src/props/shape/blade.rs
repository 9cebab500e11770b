//! Swords and knives: a short handle, then something long and flat that ends in a point.

use super::evidence::{Evidence, Reading, vote, vote_on_ratio};
use super::profile::{Profile, Section, Zone};
use super::reading::HANDLE_GIRTH;
use super::{Edges, HAND_WIDTH, Kind, PropShape};

/// A hilt for one hand, without guard or pommel, in metres.
const HILT_LENGTH: f32 = 0.125;

/// The profile as a blade whose handle is `hilt`.
pub(super) fn read(profile: &Profile, hilt: Zone) -> Reading {
    let beyond = Zone::new(hilt.end, 1.0);
    let blade = beyond.part(0.25, 0.8);
    let hilt_width = profile.typical(hilt, |section| section.width);
    let hilt_thickness = profile.typical(hilt, |section| section.thickness);
    let hilt_girth = profile.typical(hilt, Section::girth);
    let hilt_flatness = profile.typical(hilt, Section::flatness);
    let blade_width = profile.typical(blade, Section::span);
    let blade_thickness = profile.typical(blade, |section| section.thickness);
    let flatness = profile.typical(blade, Section::flatness);
    let guard = profile.most(Zone::new(hilt.end - 0.01, hilt.end + 0.14), Section::breadth);
    let guard_vote = vote_on_ratio(guard / blade_width.max(hilt_width), 0.8, 1.7);
    let point = profile.average(Zone::new(0.975, 1.0), Section::girth);
    let butt = profile.most(Zone::new(0.0, 0.04), Section::girth);

    let mut evidence = Evidence::default();
    // A rapier is round, but much thinner than its hilt, and has a guard.
    let is_needle = vote_on_ratio(profile.typical(blade, Section::girth) / hilt_girth, 1.1, 0.6).min(guard_vote);
    evidence.usually(3.0, vote_on_ratio(flatness, 1.1, 2.4).max(is_needle));
    evidence.usually(1.5, vote_on_ratio(flatness / hilt_flatness, 0.8, 1.7).max(is_needle));
    evidence.usually(1.5, vote_on_ratio(blade_thickness / hilt_thickness, 1.7, 0.8));
    evidence.usually(1.0, guard_vote.max(-0.3));
    evidence.usually(1.5, vote_on_ratio(point / profile.typical(blade, Section::girth), 1.3, 0.6));
    evidence.usually(1.0, vote_on_ratio(butt / point, 0.6, 1.6));
    // Of two stretches that could be the handle, the longer and narrower one is.
    evidence.usually(1.5, vote_on_ratio(hilt.length() / hilt_width.max(hilt_thickness), 0.8, 4.0));
    let is_slim = vote_on_ratio(blade_thickness / hilt_thickness, 1.0, 0.6);
    evidence.tellingly(0.2, guard_vote.min(is_slim).min(vote(hilt.end, 0.5, 0.35)));
    evidence.always(vote(hilt.start, 0.38, 0.19));
    evidence.always(vote_on_ratio(hilt.length() / hilt_width, 0.6, 1.4));
    evidence.always(vote(hilt.end, 0.75, 0.5));
    evidence.always(vote_on_ratio(hilt_flatness, 7.0, 2.8));
    // A handle is not the broadest part, as a gun's stock is.
    evidence.always(vote_on_ratio(hilt_width / blade_width.max(guard), 1.7, 1.15));
    // A blade is all of a piece.
    evidence.always(vote(profile.average(blade, |section| f32::from(section.pieces > 1)), 1.2, 0.25));
    // An axe's head is about as wide as it is long.
    evidence.always(vote_on_ratio(profile.most(beyond.part(0.3, 1.0), Section::span) / beyond.length(), 0.8, 0.4));
    // The blade starts at the hilt, with no haft between them.
    let root_flatness = profile.typical(beyond.part(0.2, 0.5), |section| section.span() / section.thickness);
    evidence.always(vote_on_ratio(root_flatness, 0.7, 1.5).max(is_needle));
    // What lies behind the hand is a pommel and not a head.
    evidence.always(vote_on_ratio(profile.most(Zone::new(0.0, hilt.start), Section::breadth) / guard, 3.0, 1.4));

    let by_girth = HANDLE_GIRTH / hilt_girth;
    let by_hilt = HILT_LENGTH / hilt.length();
    // A long and slender hilt is one for two hands.
    let life_size = (by_girth * by_hilt).sqrt().max(0.88 * by_girth).clamp(0.24, 1.45);
    let hand = HAND_WIDTH / life_size;
    // The hand goes up against the guard.
    let place = (hilt.end - 0.62 * hand).max(hilt.at(0.5));
    let handle = profile.stretch(hilt);
    let has_room = hilt.length() > 1.8 * hand && life_size > 0.75;
    let below = Zone::new(hilt.start + 0.4 * hand, (place - hand).max(hilt.start + 0.45 * hand));
    let edge = edge_side(profile, hilt, beyond);
    let edges = match edge.abs() {
        _ if flatness < 1.4 => Edges::None,
        lead if lead > 0.5 => Edges::One,
        _ => Edges::Two,
    };
    let shape = PropShape {
        grip: handle.at((place - hilt.start) / hilt.length()),
        girth: hilt_girth * profile.length,
        length: profile.length,
        life_size,
        second_hand: has_room
            .then(|| handle.part((below.end - hilt.start) / hilt.length(), (below.start - hilt.start) / hilt.length())),
        base: Some(profile.at(blade_start(profile, beyond, blade_thickness, blade_width)).centre),
        tip: Some(profile.at(1.0).centre),
        edges,
        ..PropShape::held_by(Kind::Blade, handle, profile.across * edge.signum())
    };
    Reading::new(shape, &evidence)
}

/// Where the guard ends.
fn blade_start(profile: &Profile, beyond: Zone, thickness: f32, width: f32) -> f32 {
    let is_blade =
        |&place: &f32| profile.at(place).thickness < 1.8 * thickness && profile.at(place).width < 1.5 * width;
    (2..30).map(|step| beyond.at(step as f32 / 100.0)).find(is_blade).unwrap_or(beyond.start)
}

/// Positive if the cutting edge is on the profile's upper side, and near zero if there are two.
fn edge_side(profile: &Profile, hilt: Zone, beyond: Zone) -> f32 {
    let blade = beyond.part(0.2, 0.85);
    let width = profile.typical(blade, |section| section.width);
    let offset = |zone: Zone| profile.average(zone, |section| section.offset);
    // A blade thins towards its edge.
    let wedge = profile.average(blade, |section| section.wedge) / 0.15;
    // Its edge is the outside of its curve, and sweeps up to a point that lies nearer the spine.
    let root = offset(beyond.part(0.15, 0.25));
    let belly = offset(beyond.part(0.55, 0.65));
    let curve = (belly - root.midpoint(offset(beyond.part(0.97, 1.0)))) / (0.2 * width);
    // A knuckle bow passes in front of the fingers.
    let bow = profile.average(hilt, |section| {
        if section.pieces > 1 { (section.edges[0].midpoint(section.edges[1]) - section.offset).signum() } else { 0.0 }
    });
    // A kitchen knife's heel stands out on the side of the edge.
    let heel = (root - offset(hilt.part(0.6, 1.0))) / (0.25 * width);
    let signs = [(1.5, wedge), (1.0, curve), (2.5, bow), (0.6, heel)];
    signs.into_iter().map(|(weight, sign)| weight * sign.clamp(-1.0, 1.0)).sum()
}
