//! Swords and knives: a short handle, then something long and flat that ends in a point.

use super::features::{Candidate, Features};
use super::profile::{Profile, Section, Zone};
use super::reading::HANDLE_GIRTH;
use super::{Edges, HAND_WIDTH, Kind, PropShape};

/// A hilt for one hand, without guard or pommel, in metres.
const HILT_LENGTH: f32 = 0.125;

/// A hilt has a knuckle bow if that runs beside this share of it.
const BOWED: f32 = 0.7;

/// The profile as a blade whose handle is `hilt`, with its edge on either side. A knuckle bow leaves only its own.
pub(super) fn read(profile: &Profile, hilt: Zone) -> impl Iterator<Item = Candidate> {
    let candidate = Candidate { shape: shape(profile, hilt), features: features(profile, hilt) };
    let bow = knuckle_bow(profile, hilt);
    let sides = candidate.both_ways(&signs_of_an_edge(profile, hilt)).into_iter().zip([bow, -bow]);
    sides.filter(|&(_, bow)| bow > -BOWED).map(|(candidate, _)| candidate)
}

/// The stretch of a blade that is clear of its guard and its point.
fn body(hilt: Zone) -> Zone {
    Zone::new(hilt.end, 1.0).part(0.25, 0.8)
}

fn features(profile: &Profile, hilt: Zone) -> Features {
    let beyond = Zone::new(hilt.end, 1.0);
    let blade = body(hilt);
    let hilt_width = profile.typical(hilt, |section| section.width);
    let hilt_thickness = profile.typical(hilt, |section| section.thickness);
    let hilt_flatness = profile.typical(hilt, Section::flatness);
    let blade_width = profile.typical(blade, Section::span);
    let blade_girth = profile.typical(blade, Section::girth);
    let flatness = profile.typical(blade, Section::flatness);
    let guard = profile.most(Zone::new(hilt.end - 0.01, hilt.end + 0.14), Section::breadth);
    let point = profile.average(Zone::new(0.975, 1.0), Section::girth);
    let pommel = profile.most(Zone::new(0.0, hilt.start), Section::breadth);

    let mut features = Features::of("blade");
    features.add("hilt_start", hilt.start);
    features.add("hilt_end", hilt.end);
    features.ratio("hilt_slenderness", hilt.length() / hilt_width.max(hilt_thickness));
    features.ratio("hilt_flatness", hilt_flatness);
    features.ratio("hilt_over_broadest", hilt_width / blade_width.max(guard));
    features.ratio("flatness", flatness);
    features.ratio("flatness_over_hilts", flatness / hilt_flatness);
    features.ratio("root_flatness", profile.typical(beyond.part(0.2, 0.5), |it| it.span() / it.thickness));
    features.ratio("thickness_over_hilts", profile.typical(blade, |section| section.thickness) / hilt_thickness);
    features.ratio("guard", guard / blade_width.max(hilt_width));
    features.ratio("point", point / blade_girth);
    features.ratio("butt_over_point", profile.most(Zone::new(0.0, 0.04), Section::girth) / point);
    features.ratio("pommel_over_guard", pommel / guard);
    features.ratio("stubbiness", profile.most(beyond.part(0.3, 1.0), Section::span) / beyond.length());
    features.ratio("swelling", profile.most(beyond.part(0.3, 1.0), Section::breadth) / blade_width);
    features.add("in_pieces", profile.average(blade, |section| f32::from(section.pieces > 1)));
    features
}

fn shape(profile: &Profile, hilt: Zone) -> PropShape {
    let beyond = Zone::new(hilt.end, 1.0);
    let hilt_girth = profile.typical(hilt, Section::girth);
    let blade_width = profile.typical(body(hilt), Section::span);
    let blade_thickness = profile.typical(body(hilt), |section| section.thickness);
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
    PropShape {
        grip: handle.at((place - hilt.start) / hilt.length()),
        girth: hilt_girth * profile.length,
        length: profile.length,
        life_size,
        second_hand: has_room
            .then(|| handle.part((below.end - hilt.start) / hilt.length(), (below.start - hilt.start) / hilt.length())),
        base: Some(profile.at(blade_start(profile, beyond, blade_thickness, blade_width)).centre),
        tip: Some(profile.at(1.0).centre),
        edges: if blade_width < 1.4 * blade_thickness { Edges::None } else { Edges::One },
        ..PropShape::held_by(Kind::Blade, handle, profile.across)
    }
}

/// Where the guard ends.
fn blade_start(profile: &Profile, beyond: Zone, thickness: f32, width: f32) -> f32 {
    let is_blade =
        |&place: &f32| profile.at(place).thickness < 1.8 * thickness && profile.at(place).width < 1.5 * width;
    (2..30).map(|step| beyond.at(step as f32 / 100.0)).find(is_blade).unwrap_or(beyond.start)
}

/// Each is positive if the cutting edge is on the profile's upper side, and near zero if there are two.
fn signs_of_an_edge(profile: &Profile, hilt: Zone) -> [(&'static str, f32); 4] {
    let beyond = Zone::new(hilt.end, 1.0);
    let blade = beyond.part(0.2, 0.85);
    let width = profile.typical(blade, |section| section.width);
    let offset = |zone: Zone| profile.average(zone, |section| section.offset);
    // A blade thins towards its edge.
    let wedge = profile.average(blade, |section| section.wedge);
    // Its edge is the outside of its curve, and sweeps up to a point that lies nearer the spine.
    let root = offset(beyond.part(0.15, 0.25));
    let belly = offset(beyond.part(0.55, 0.65));
    let curve = (belly - root.midpoint(offset(beyond.part(0.97, 1.0)))) / width;
    // A kitchen knife's heel stands out on the side of the edge.
    let heel = (root - offset(hilt.part(0.6, 1.0))) / width;
    [("wedge", wedge), ("curve", curve), ("knuckle_bow", knuckle_bow(profile, hilt)), ("heel", heel)]
}

/// The share of a hilt that has something beside it on the profile's upper side, less that on the lower.
fn knuckle_bow(profile: &Profile, hilt: Zone) -> f32 {
    profile.average(hilt, |section| {
        if section.pieces > 1 { (section.edges[0].midpoint(section.edges[1]) - section.offset).signum() } else { 0.0 }
    })
}
