//! Bows: two like limbs that bend back from a handle in the middle.

use super::features::{Candidate, Features, mean};
use super::profile::{Profile, Section, Zone};
use super::reading::HANDLE_GIRTH;
use super::{Kind, PropShape};

pub(super) fn read(profile: &Profile) -> Candidate {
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

    let mut features = Features::of("bow");
    features.ratio("depth", depth);
    features.ratio("uneven_bend", (uneven_bend + 0.002) / depth);
    features.add("uneven_girth", uneven_girth);
    features.add("strung", strung);
    features.ratio("tips_over_handle", mean(ends.map(|end| profile.typical(end, Section::girth))) / girth);
    features.ratio("limb_width", profile.typical(limbs, |section| section.width));
    features.ratio("thickness", profile.most(Zone::new(0.0, 1.0), |section| section.thickness));
    features.ratio("handle_width", profile.most(Zone::new(0.4, 0.6), |section| section.width));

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
    Candidate { shape, features }
}
