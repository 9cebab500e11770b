//! The search for candidates: every way to hold a prop that any reader proposes.

use glam::{Mat3, Vec3};

use super::faces::bounds;
use super::features::Candidate;
use super::profile::Profile;
use super::relief::Relief;
use super::solid::Solid;
use super::{blade, bow, gun, hafted, shield, vessel};

/// Cells along a side view. A long rifle's trigger guard needs this many to stay open.
const SIDE_CELLS: usize = 220;
const COARSE_CELLS: usize = 96;
/// The cosine between axes that are one and the same for a side view.
const SAME_AXIS: f32 = 0.9986;

/// Their shapes are in the model's space.
pub(super) fn candidates(solid: &Solid) -> Vec<Candidate> {
    let side_view = |frame: Mat3| Relief::square(&solid.triangles, frame, COARSE_CELLS).along_straight_edges();
    let [broadside, crosswise] = side_view(Mat3::IDENTITY);
    let profile = Profile::new(solid, broadside);
    let mut found = vec![vessel::without_handle(solid)];
    // A bow's straightest edges may be those of one limb, so its principal axis is tried too.
    found.extend([&profile, &Profile::new(solid, Mat3::IDENTITY)].map(bow::read));
    for profile in [profile.reversed(), profile] {
        for zone in profile.even_zones() {
            found.extend(blade::read(&profile, zone));
            found.extend(hafted::read(&profile, zone));
            found.push(vessel::by_its_body(&profile, zone));
        }
    }
    found.extend(shield::read(solid, &Relief::square(&solid.triangles, shield::upright(solid), COARSE_CELLS)));

    // A crossbow is broadest from above, and a mug may be from any side.
    let [edge_on, _] = side_view(Mat3::from_cols(Vec3::X, Vec3::Z, Vec3::NEG_Y));
    let [end_on, _] = side_view(Mat3::from_cols(Vec3::Y, Vec3::Z, Vec3::X));
    let mut frames = vec![broadside, edge_on, end_on];
    frames.extend(as_modelled(solid, &frames));
    for frame in frames {
        let relief = Relief::square(&solid.triangles, frame, SIDE_CELLS);
        let holes = relief.holes();
        found.extend(vessel::read(solid, &relief, &holes));
        if gun::may_show(&relief) {
            found.extend(gun::read(&relief, &holes));
        }
    }
    // A stubby pistol's straightest edges may be those of its grip.
    let size = bounds(&solid.triangles, crosswise).size();
    if size.x > 0.7 * size.y && size.z < 0.5 * size.x {
        let relief = Relief::square(&solid.triangles, crosswise, COARSE_CELLS * 3 / 2);
        found.extend(gun::read(&relief, &relief.holes()));
    }
    for candidate in &mut found {
        candidate.shape = candidate.shape.transformed(solid.model_from_solid);
        candidate.shape.settle_ties();
    }
    found.retain(|candidate| candidate.shape.is_finite());
    found
}

/// The side views of a prop that stands upright along one of its model's axes, if they are nearly among `known` and not
/// quite. A grip on one side, or a crossbow's curves, pull the others askew.
fn as_modelled(solid: &Solid, known: &[Mat3]) -> Vec<Mat3> {
    let axes = Mat3::from(solid.model_from_solid.matrix3).transpose();
    let [x, y, z] = [axes.x_axis, axes.y_axis, axes.z_axis].map(|axis| axis.as_dvec3().normalize().as_vec3());
    let likeness = |a: Mat3, b: Mat3| a.x_axis.dot(b.x_axis).abs().min(a.z_axis.dot(b.z_axis).abs());
    let is_new = |&view: &Mat3| {
        let nearest = known.iter().map(|&frame| likeness(frame, view)).fold(0.0, f32::max);
        (0.85..SAME_AXIS).contains(&nearest)
    };
    [x, z].map(|along| Mat3::from_cols(along, y, along.cross(y))).into_iter().filter(is_new).collect()
}
