//! Axes, hammers, clubs, spears and staffs: a long round shaft, with more at its far end than at its butt.

use super::features::{Candidate, Features, median};
use super::profile::{Profile, Section, Zone};
use super::reading::HANDLE_GIRTH;
use super::{Edges, HAND_WIDTH, Kind, PropShape};

/// From this length in metres, a haft is swung with both hands.
const TWO_HANDED: f32 = 0.72;

/// The profile as a hafted thing and as a pole, each held along `shaft`, with either side in front.
pub(super) fn read(profile: &Profile, shaft: Zone) -> Vec<Candidate> {
    let head = Head::new(profile, shaft);
    let features = features(profile, shaft, &head);
    let sided = head.signs_of_a_front();
    let edges = head.edges();
    let as_kind = |kind: Kind| Candidate {
        shape: PropShape { edges, ..shape(profile, shaft, kind) },
        features: Features { reader: kind.name(), ..features.clone() },
    };
    [Kind::Hafted, Kind::Pole].into_iter().flat_map(|kind| as_kind(kind).both_ways(&sided)).collect()
}

fn features(profile: &Profile, shaft: Zone, head: &Head) -> Features {
    let girth = profile.typical(shaft, Section::girth);
    let width = profile.typical(shaft, |section| section.width.max(section.thickness));
    let flatness = profile.typical(shaft, |section| section.flatness().max(section.flatness().recip()));
    let [far, middle, near] = [Zone::new(0.62, 1.0), Zone::new(0.35, 0.6), Zone::new(0.0, 0.38)];
    let breadth = profile.most(far, Section::breadth);
    let bulk = |zone: Zone| profile.average(zone, |section| section.breadth().powi(2)).sqrt();

    let mut features = Features::of("hafted");
    features.add("shaft_start", shaft.start);
    features.add("shaft_end", shaft.end);
    features.ratio("shaft_slenderness", shaft.length() / width);
    features.ratio("shaft_flatness", flatness);
    features.add("shaft_in_pieces", profile.average(shaft.part(0.0, 0.5), |section| f32::from(section.pieces > 1)));
    features.ratio("girth", girth);
    features.ratio("butt", profile.most(Zone::new(0.0, 0.06), Section::girth) / girth);
    features.ratio("head_breadth", breadth);
    features.ratio("head_over_shaft", breadth / width);
    features.ratio("head_over_butt", breadth / profile.most(near, Section::breadth));
    features.ratio("far_over_near_bulk", bulk(far) / bulk(near));
    features.ratio("middle_flatness", profile.typical(middle, Section::flatness) / flatness);
    features.ratio("middle_thickness", profile.typical(middle, |section| section.thickness) / girth);
    features.ratio("head_over_middle", breadth / profile.typical(middle, Section::span));
    features.ratio("end_thickness", profile.typical(Zone::new(0.85, 1.0), |section| section.thickness) / girth);
    // A staff has its grip halfway up, and a mace at its butt.
    let [low, halfway] = [Zone::new(0.08, 0.26), Zone::new(0.3, 0.56)];
    let bare = profile.typical(Zone::new(0.1, 0.7), Section::girth);
    features.ratio("grip_halfway", profile.most(halfway, Section::girth) / bare);
    features.ratio("grip_low", profile.typical(low, Section::girth) / bare);
    features.ratio("butt_breadth", profile.most(Zone::new(0.0, 0.06), Section::breadth) / width);
    // A shovel's head is a long and even plate, on the line of its shaft.
    features.ratio("head_flatness", breadth / profile.typical(Zone::new(0.8, 0.95), |section| section.thickness));
    features.add("head_length", profile.average(Zone::new(0.0, 1.0), |it| f32::from(it.breadth() > 0.8 * breadth)));
    // A gun, held by its barrel, has a head that is blunt and all on one side.
    let [lower, upper] = head.sides;
    let overhang = if upper.bulk > lower.bulk { upper } else { lower };
    let lopsidedness = (upper.bulk - lower.bulk).abs() / (upper.bulk + lower.bulk);
    features.add("blunt_overhang", lopsidedness * (overhang.thickness / girth).min(1.0));
    features
}

fn shape(profile: &Profile, shaft: Zone, kind: Kind) -> PropShape {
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
        ..PropShape::held_by(kind, handle, profile.across)
    }
}

/// How a head stands out to one side of the shaft's line.
#[derive(Clone, Copy)]
struct Side {
    reach: f32,
    /// The root mean square of its reach.
    bulk: f32,
    /// The share of the head's length along which it nearly has that reach: much for an edge, and little for a spike.
    breadth: f32,
    /// How thick it is there.
    thickness: f32,
}

struct Head {
    /// The profile's lower side, and its upper.
    sides: [Side; 2],
    thickness: f32,
    /// How far its end leans towards the upper side, beyond its middle.
    sweep: f32,
}

impl Head {
    fn new(profile: &Profile, shaft: Zone) -> Self {
        let zone = Zone::new(0.58, 1.0);
        let sections = profile.within(zone);
        // A blade may hang down beside the end of the shaft, so the line is that of the shaft below it.
        let neck = profile.stretch(Zone::new(shaft.at(0.3).min(0.4), shaft.end.clamp(0.45, 0.62)));
        let line = |section: &Section| {
            let ahead = (section.centre - neck.low).dot(profile.along) / neck.direction().dot(profile.along).max(0.5);
            (neck.low + neck.direction() * ahead).dot(profile.across) / profile.length
        };
        let side = |edge: usize, outwards: f32| {
            let reach = |section: &Section| ((section.edges[edge] - line(section)) * outwards).max(0.0);
            let farthest = profile.most(zone, reach);
            let outermost = || sections.iter().filter(|section| reach(section) > 0.7 * farthest);
            Side {
                reach: farthest,
                bulk: profile.average(zone, |section| reach(section).powi(2)).sqrt(),
                breadth: outermost().count() as f32 / sections.len() as f32,
                thickness: median(outermost().map(|section| section.edge_thickness[edge])),
            }
        };
        let middle = |zone: Zone| profile.average(zone, |it| it.edges[0].midpoint(it.edges[1]) - line(it));
        Self {
            sides: [side(0, -1.0), side(1, 1.0)],
            thickness: profile.most(zone, |section| section.thickness),
            sweep: middle(Zone::new(0.98, 1.0)) - middle(Zone::new(0.84, 0.92)),
        }
    }

    /// From −1 if only the lower side has something, to 1 if only the upper.
    fn contrast(&self, measure: impl Fn(Side) -> f32) -> f32 {
        let [lower, upper] = self.sides.map(measure);
        (upper - lower) / (upper + lower).max(1e-6)
    }

    fn span(&self) -> f32 {
        self.sides[0].reach + self.sides[1].reach
    }

    /// Each changes its sign with the side that is in front.
    fn signs_of_a_front(&self) -> [(&'static str, f32); 5] {
        [
            ("front_reach", self.contrast(|side| side.reach)),
            ("front_bulk", self.contrast(|side| side.bulk)),
            ("front_presence", self.contrast(|side| side.reach * side.breadth)),
            ("front_thickness", self.contrast(|side| side.thickness)),
            ("front_sweep", self.sweep / self.span()),
        ]
    }

    fn edges(&self) -> Edges {
        let is_even = self.contrast(|side| side.reach).abs() < 0.15 && self.contrast(|side| side.bulk).abs() < 0.1;
        let is_flat = self.span() > 1.4 * self.thickness;
        let is_small = self.span() < 2.0 * self.thickness && self.contrast(|side| side.thickness).abs() < 0.2;
        match (is_flat, is_even) {
            (true, true) => Edges::Two,
            (true, false) if !is_small || self.span() > 0.12 => Edges::One,
            _ => Edges::None,
        }
    }
}
