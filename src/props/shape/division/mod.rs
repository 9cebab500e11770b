//! Telling a prop from what else is in its file, and finding the parts of it that move.

mod magazine;
mod portion;
mod scabbard;
mod shells;
mod string;

use glam::Mat3;

pub(crate) use self::magazine::magazine;
pub(crate) use self::portion::Portion;
use self::scabbard::Scabbard;
use self::shells::{Clump, Shell, shells};
pub(crate) use self::string::string;
use super::faces::{Faces, Purpose, bounds};
use super::solid::Solid;
use crate::base::math::Bounds;

// Lengths are shares of the prop's.

/// Shells touch across a gap of the first size. Across the second, an ornament floats.
const TOUCHING: f32 = 1.0 / 110.0;
const FLOATING: f32 = 1.0 / 36.0;
/// An ornament's middle is at most this far outside the prop's box, unless it floats this far beyond an end.
const BESIDE: f32 = 0.02;
const BEYOND: f32 = 0.12;
/// What is smaller than this was scaled to nothing.
const VANISHED: f32 = 0.002;
/// Another thing could be the one that was meant if it has this share of the prop's length and of its surface.
const RIVAL: f32 = 0.3;
/// The longest thing is the prop, of those with this share of the largest surface.
const SUBSTANTIAL: f64 = 0.25;

/// All that is in a prop's file.
#[derive(Clone, Debug, Default)]
pub(crate) struct Division {
    /// The places of the triangles of the prop itself.
    pub own: Vec<usize>,
    pub scabbard: Option<Portion>,
    /// Spare magazines, bullets, a stand and the like.
    pub loose: Vec<Portion>,
    /// Whether one of those could be the thing that was meant.
    pub has_rival: bool,
}

impl Division {
    pub fn of(faces: &Faces) -> Self {
        let shells = shells(faces);
        let mut all = Clump { shells: shells.iter().collect() };
        let mut extras = all.take(|shell| shell.area == 0.0 || shell.tag.purpose == Some(Purpose::Extra));
        extras.shells.extend(backdrop(&mut all).shells);
        let length = all.usual_length();
        if !length.is_normal() {
            return Self { own: (0..faces.triangles.len()).collect(), ..Self::default() };
        }
        let gap = TOUCHING * length;
        let mut clumps = all.split(faces, gap);
        let scabbard = Scabbard::find(faces, &all, &clumps);
        if let Some(scabbard) = &scabbard {
            all.take(|shell| scabbard.clump.has(shell));
            clumps = all.split(faces, gap);
        }
        let mut own = clumps.swap_remove(likeliest(faces, &clumps, scabbard.as_ref()));
        let ornaments = ornaments(faces, &own, &mut clumps);
        own.shells.extend(ornaments);

        let own_length = own.length(faces);
        let is_rival = |other: &Clump| {
            let surface = (other.area() / own.area()) as f32;
            // It does not matter which of two copies is held.
            let is_large = (surface - 1.0).abs() > 0.02 && surface.min(other.length(faces) / own_length) > RIVAL;
            is_large && !is_spare(other) && !is_a_block(faces, other)
        };
        let has_rival = clumps.iter().any(is_rival);
        // Exporters leave slivers without an area on the prop itself.
        let around = own.bounds();
        let is_sliver = |shell: &Shell| shell.area == 0.0 && shell.tag.purpose != Some(Purpose::Extra);
        own.shells.extend(extras.take(|shell| is_sliver(shell) && around.union(shell.bounds) == around).shells);
        clumps.extend(extras.split(faces, gap));
        let is_parked = |clump: &Clump| {
            let bounds = clump.bounds();
            let distance = bounds.centre().distance(bounds.centre().clamp(around.min, around.max));
            distance > own_length || bounds.diagonal() < VANISHED * own_length
        };
        let loose = |clump: &Clump| Portion { is_parked: is_parked(clump), ..Portion::new(faces, clump.places()) };
        Self {
            own: own.places(),
            scabbard: scabbard.map(|found| Portion { is_parked: is_parked(&found.clump), ..found.portion(faces) }),
            loose: clumps.iter().map(loose).collect(),
            has_rival,
        }
    }
}

/// Takes out a floor or a wall that the prop was shown against: a single quad that is larger than all else.
fn backdrop<'a>(all: &mut Clump<'a>) -> Clump<'a> {
    let is_quad = |shell: &Shell| shell.places.len() == 2;
    let rest = Clump { shells: all.shells.iter().copied().filter(|shell| !is_quad(shell)).collect() };
    let [area, size] = [rest.area(), f64::from(rest.bounds().diagonal())];
    all.take(|shell| is_quad(shell) && area > 0.0 && shell.area > area.max(size * size))
}

fn is_spare(clump: &Clump) -> bool {
    clump.shells.iter().all(|shell| shell.tag.purpose == Some(Purpose::Magazine))
}

/// Whether it is a bare, stout box, such as holds a belt of cartridges. That has nothing to hold it by.
fn is_a_block(faces: &Faces, clump: &Clump) -> bool {
    const MOST_TRIANGLES: usize = 24;
    /// Its area over the square of its length. A cube has from 2 to 6, as it lies.
    const STOUT: f32 = 1.5;
    clump.places().len() <= MOST_TRIANGLES && clump.area() as f32 > STOUT * clump.length(faces).powi(2)
}

/// Which clump is the prop. A bare sword goes before one that is sheathed.
fn likeliest(faces: &Faces, clumps: &[Clump], scabbard: Option<&Scabbard>) -> usize {
    let largest = clumps.iter().map(Clump::area).fold(0.0, f64::max);
    let sheathed = scabbard.and_then(|scabbard| scabbard.sheathed);
    let merit = |clump: &Clump| {
        let is_plausible = clump.area() >= SUBSTANTIAL * largest && !is_spare(clump);
        let is_sheathed = sheathed.is_some_and(|blade| clump.has(blade));
        clump.length(faces) * if is_plausible { 1.0 } else { 0.1 } * if is_sheathed { 0.8 } else { 1.0 }
    };
    let merits: Vec<f32> = clumps.iter().map(merit).collect();
    // Of two copies, the first is taken however the numbers round.
    let best = merits.iter().copied().fold(0.0, f32::max);
    merits.iter().position(|&merit| merit >= 0.999 * best).unwrap_or(0)
}

/// Takes out of `others` what floats by the prop and belongs to it, such as the gem over a staff.
fn ornaments<'a>(faces: &Faces, own: &Clump<'a>, others: &mut Vec<Clump<'a>>) -> Vec<&'a Shell> {
    let Some(solid) = (!others.is_empty()).then(|| Solid::new(&faces.triangles_at(&own.places()))).flatten() else {
        return Vec::new();
    };
    let all = Clump { shells: others.iter().chain([own]).flat_map(|clump| clump.shells.clone()).collect() };
    let near = all.split(faces, FLOATING * own.length(faces)).into_iter().find(|clump| clump.has(own.shells[0]));
    let around = bounds(&solid.triangles, Mat3::IDENTITY);
    let solid_from_model = solid.model_from_solid.inverse();
    let is_ornament = |clump: &mut Clump| {
        let corners = clump.shells.iter().flat_map(|shell| shell.corners(faces));
        let place = Bounds::of(corners.map(|corner| solid_from_model.transform_point3(corner)));
        let outside = (place.centre() - around.centre()).abs() - around.size() / 2.0;
        let is_near = near.as_ref().is_some_and(|near| near.has(clump.shells[0]));
        let is_in_line = outside.y.max(outside.z) < BESIDE;
        // A bullet ahead of the muzzle is thinner than this.
        let is_gem = around.size().y < 0.4 && place.size().y.max(place.size().z) > 0.025;
        let is_beyond = outside.x > 0.0 && outside.x - place.size().x / 2.0 < BEYOND;
        is_in_line && !is_spare(clump) && ((is_near && outside.x < BESIDE) || (is_gem && is_beyond))
    };
    others.extract_if(.., is_ornament).flat_map(|clump| clump.shells).collect()
}
