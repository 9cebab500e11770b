//! Bows: two like limbs that bend back from a handle in the middle.

use super::evidence::{Evidence, Reading, mean, vote, vote_on_ratio};
use super::profile::{Profile, Section, Zone};
use super::reading::HANDLE_GIRTH;
use super::{Kind, PropShape};

pub(super) fn read(profile: &Profile) -> Reading {
    let middle = Zone::new(0.45, 0.55);
    let offset = |zone: Zone| profile.typical(zone, |section| section.offset);
    let ends = [Zone::new(0.0, 0.1), Zone::new(0.9, 1.0)];
    let brace = offset(middle) - mean(ends.map(offset));
    let girth = profile.typical(middle, Section::girth);
    let pairs = || (1..20).map(|step| [step as f32 / 40.0, 1.0 - step as f32 / 40.0].map(|place| profile.at(place)));
    let uneven_bend = mean(pairs().map(|[a, b]| (a.offset - b.offset).abs()));
    let uneven_girth = mean(pairs().map(|[a, b]| (a.girth() / b.girth()).ln().abs()));
    let limbs = Zone::new(0.15, 0.85);
    let strung = profile.average(limbs, |section| f32::from(section.pieces > 1));
    let depth = profile.most(limbs, |section| (section.offset - mean(ends.map(offset))).abs());

    let mut evidence = Evidence::default();
    evidence.usually(2.0, vote(uneven_bend, 0.05, 0.015));
    evidence.usually(2.0, vote(uneven_girth, 0.5, 0.15));
    evidence.usually(2.0, vote(depth, 0.02, 0.08));
    evidence.usually(1.0, vote(strung, 0.2, 0.7).max(0.2));
    evidence.usually(1.0, vote_on_ratio(mean(ends.map(|end| profile.typical(end, Section::girth))) / girth, 2.0, 1.0));
    evidence.tellingly(0.25, vote(uneven_bend / depth, 0.2, 0.08).min(vote(uneven_girth, 0.25, 0.1)));
    evidence.always(vote(depth, 0.015, 0.045));
    evidence.always(vote(uneven_girth, 0.8, 0.35));
    evidence.always(vote(profile.typical(limbs, |section| section.width), 0.22, 0.11));
    evidence.always(vote(profile.most(Zone::new(0.0, 1.0), |section| section.thickness), 0.3, 0.14));

    // The string is on the archer's side. Without one, so are the tips.
    let to_string = profile.average(limbs, |section| {
        if section.pieces > 1 { section.edges[0].midpoint(section.edges[1]) - section.offset } else { 0.0 }
    });
    let front = profile.across * if strung > 0.6 { -to_string.signum() } else { brace.signum() };
    let centre = profile.stretch(Zone::new(0.48, 0.52)).at(0.5);
    let handle = crate::base::math::Stretch::around(centre, profile.along * 0.05 * profile.length);
    let shape = PropShape {
        girth: girth * profile.length,
        length: profile.length,
        life_size: (1.3 * HANDLE_GIRTH / girth).clamp(1.1, 1.6),
        is_reversible: true,
        tip: Some(centre + profile.along * 0.05 * profile.length),
        ..PropShape::held_by(Kind::Bow, handle, front)
    };
    Reading::new(shape, &evidence)
}
