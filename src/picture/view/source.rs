//! Where the skeleton that a clip was retargeted from stands, so that it is beside the character from any side.

use glam::Vec3;

use super::marks::scene_size;
use super::{Look, Overlay};
use crate::scene::{Frame, Scene};

/// The source stays at the character's left while no more than this share of the way there runs along the view.
const MOST_FORESHORTENED: f32 = 0.6;
/// From the side, the two are at least this many times the character's size apart, which clears one that lies down.
const APART_FROM_THE_SIDE: f32 = 1.05;

/// The ends of the bones that the source overlay shows to a camera in this direction.
pub(super) fn bones(scene: &Scene, frame: &Frame, look: &Look, towards_eye: Vec3) -> Vec<[Vec3; 2]> {
    let bones = if look.shows(Overlay::Source) { scene.source_bones(frame) } else { Vec::new() };
    let Some(&[root, _]) = bones.first() else { return bones };
    let shift = sidestep(scene, frame, root, towards_eye).unwrap_or_default();
    bones.into_iter().map(|ends| ends.map(|end| end + shift)).collect()
}

/// How far the source, whose first bone starts at `root`, steps round the character to be out of its line of sight.
fn sidestep(scene: &Scene, frame: &Frame, root: Vec3, towards_eye: Vec3) -> Option<Vec3> {
    let anatomy = scene.anatomy();
    let left = scene.placement.transform_vector3(anatomy.left()).with_y(0.0).try_normalize()?;
    let foreshortened = left.dot(towards_eye.try_normalize()?);
    let share = (foreshortened.abs() - MOST_FORESHORTENED) / (1.0 - MOST_FORESHORTENED);
    if share <= 0.0 {
        return None;
    }
    let own_root = anatomy.trunk.hips.or(anatomy.arms.first().map(|arm| arm.upper))?;
    let apart = (root - frame.world.position(own_root)).dot(left);
    let back = towards_eye.with_y(0.0).try_normalize()?;
    let right = Vec3::Y.cross(back);
    // Exactly from the side, rounding must not choose where it goes.
    let side = if left.dot(right) > -0.01 { right } else { -right };
    let aside = side * apart.max(APART_FROM_THE_SIDE * scene_size(scene));
    // It has arrived well before the view is from the side.
    Some((aside - left * apart) * (2.0 * share).min(1.0))
}
