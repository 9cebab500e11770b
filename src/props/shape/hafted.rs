//! Axes, hammers, clubs, spears and staffs: a long round shaft, with more at its far end than at its butt.

use super::evidence::{Evidence, Reading, median, vote, vote_on_ratio};
use super::profile::{Profile, Section, Zone};
use super::reading::HANDLE_GIRTH;
use super::{Edges, HAND_WIDTH, Kind, PropShape};

/// From this length in metres, a haft is swung with both hands.
const TWO_HANDED: f32 = 0.72;

/// The profile as a hafted thing and as a pole, each held along `shaft`.
pub(super) fn read(profile: &Profile, shaft: Zone) -> [Reading; 2] {
    let girth = profile.typical(shaft, Section::girth);
    let width = profile.typical(shaft, |section| section.width.max(section.thickness));
    let head_zone = Zone::new(0.62, 1.0);
    let butt_zone = Zone::new(0.0, 0.38);
    let head = profile.most(head_zone, Section::breadth);
    let butt = profile.most(butt_zone, Section::breadth);
    let bulk = |zone: Zone| profile.average(zone, |section| section.breadth().powi(2)).sqrt();
    let flatness = profile.typical(shaft, |section| section.flatness().max(section.flatness().recip()));

    let mut evidence = Evidence::default();
    evidence.usually(2.0, vote_on_ratio(head / width, 0.8, 1.7));
    evidence.usually(3.0, vote_on_ratio(bulk(head_zone) / bulk(butt_zone), 0.75, 1.35));
    evidence.usually(1.0, vote_on_ratio(head / butt, 0.7, 1.4));
    evidence.usually(2.0, vote(shaft.length(), 0.05, 0.45));
    evidence.usually(1.0, vote_on_ratio(flatness, 3.0, 1.4));
    evidence.usually(1.0, vote_on_ratio(shaft.length() / width, 1.5, 5.0));
    evidence.always(vote(shaft.start, 0.45, 0.18));
    evidence.always(vote_on_ratio(flatness, 7.0, 2.8));
    evidence.always(vote_on_ratio(shaft.length() / width, 0.8, 2.2));
    // A shaft that tapers to a needle's point is a blade, and its "head" is the hilt.
    evidence.always(vote_on_ratio(profile.most(Zone::new(0.0, 0.06), Section::girth) / girth, 0.35, 0.75));
    // If the middle is flat and thin already, it is a blade.
    let middle = Zone::new(0.35, 0.6);
    let is_blade = vote_on_ratio(profile.typical(middle, Section::flatness) / flatness, 1.3, 2.6)
        .min(vote_on_ratio(head / profile.typical(middle, Section::span), 2.2, 1.4))
        .min(vote_on_ratio(profile.typical(middle, |section| section.thickness) / girth, 1.6, 1.0));
    evidence.always(-is_blade * 0.5 + 0.5);

    // A shaft is solid and alone, unlike the struts of a stock.
    evidence.always(vote(profile.average(shaft.part(0.0, 0.5), |section| f32::from(section.pieces > 1)), 1.6, 0.4));
    // A gun, held by its barrel, has a head that is blunt and all on one side.
    evidence.usually(1.5, -blunt_overhang(profile, shaft));

    // A pole is slender, and its head is small for its length.
    let slenderness = vote_on_ratio(girth.recip(), 14.0, 44.0);
    let is_pole =
        (slenderness + 0.6 * vote(head, 0.4, 0.12) + 0.3 * vote(shaft.end, 0.55, 0.8) - 0.45).clamp(-1.0, 1.0);
    let side = head_side(profile, shaft);
    [(Kind::Hafted, -is_pole), (Kind::Pole, is_pole)].map(|(kind, vote)| {
        let mut reading = Reading::new(shape(profile, shaft, kind, side), &evidence);
        reading.score -= 0.15 * (-vote).max(0.0);
        reading
    })
}

fn shape(profile: &Profile, shaft: Zone, kind: Kind, side: f32) -> PropShape {
    let girth = profile.typical(shaft, Section::girth);
    let by_girth = 1.1 * HANDLE_GIRTH / girth;
    let life_size = if kind == Kind::Pole { (1.3 * by_girth).clamp(1.35, 2.1) } else { by_girth.clamp(0.38, 1.1) };
    let hand = HAND_WIDTH / life_size;
    let has_room = shaft.length() > 2.6 * hand && life_size > TWO_HANDED;
    let wanted = match kind {
        Kind::Pole => 0.35,
        _ if has_room => shaft.start + 1.9 * hand,
        _ => (shaft.start + 0.9 * hand).max(0.19),
    };
    let margin = (0.55 * hand).min(shaft.length() / 2.0);
    let place = wanted.min(shaft.end - margin).max(shaft.start + margin);
    let near = |reach: f32| Zone::new((place - reach).max(shaft.start), (place + reach).min(shaft.end));
    let held = profile.stretch(near(hand.max(0.1)));
    let handle = profile.stretch(near(0.2));
    let second = match kind {
        Kind::Pole => Some(Zone::new(place + 1.5 * hand, shaft.end.min(0.75) - margin))
            .filter(|zone| zone.length() > 0.0)
            .map(|zone| profile.stretch(zone)),
        _ => has_room.then(|| profile.stretch(Zone::new(shaft.start + margin, place - 1.05 * hand)).reversed()),
    };
    PropShape {
        grip: held.nearest(profile.at(place).centre),
        thumb: held.direction(),
        girth: profile.typical(near(hand), Section::girth) * profile.length,
        length: profile.length,
        life_size,
        second_hand: second,
        base: Some(profile.at(shaft.end.min(0.9)).centre),
        tip: Some(profile.at(1.0).centre),
        edges: edges(profile, side),
        ..PropShape::held_by(kind, handle, profile.across * side.signum())
    }
}

/// `side` is what [`head_side`] gives.
fn edges(profile: &Profile, side: f32) -> Edges {
    let head = Zone::new(0.6, 1.0);
    let span = profile.most(head, Section::span);
    if span < 1.3 * profile.most(head, |section| section.thickness) {
        Edges::None
    } else if side.abs() > 0.015 * span {
        Edges::One
    } else {
        Edges::Two
    }
}

/// A vote on whether the far end hangs to one side without thinning to an edge or a point.
fn blunt_overhang(profile: &Profile, shaft: Zone) -> f32 {
    let head = Zone::new(0.5, 1.0);
    let neck = profile.average(shaft, |section| section.offset);
    let reach = |section: &Section, edge: usize| (section.edges[edge] - neck).abs();
    let [lower, upper] = [0, 1].map(|edge| profile.average(head, |section| reach(section, edge).powi(2)).sqrt());
    let edge = usize::from(upper > lower);
    let farthest = profile.most(head, |section| reach(section, edge));
    let outermost = profile.within(head).iter().filter(|section| reach(section, edge) > 0.75 * farthest);
    let bluntness = median(outermost.map(|section| section.edge_thickness[edge]))
        / profile.typical(shaft, |section| section.thickness);
    vote_on_ratio(lower.max(upper) / lower.min(upper), 1.15, 1.8).min(vote(bluntness, 0.35, 0.65))
}

/// Positive if the side that strikes is the profile's upper one: the side that stands out more, or that ends in
/// a broad edge or face while the other ends in a spike.
fn head_side(profile: &Profile, shaft: Zone) -> f32 {
    let head = Zone::new(shaft.end.clamp(0.45, 0.7), 1.0);
    let neck = profile.average(shaft.part(0.85, 1.0), |section| section.offset);
    let presence = |edge: usize| {
        let reach = |section: &Section| ((section.edges[edge] - neck) * if edge == 0 { -1.0 } else { 1.0 }).max(0.0);
        let farthest = profile.most(head, reach);
        farthest * profile.average(head, |section| f32::from(reach(section) > 0.7 * farthest)).powf(0.7)
    };
    presence(1) - presence(0)
}
