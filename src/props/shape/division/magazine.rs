//! The magazine that is in a gun: by name, or as a box that hangs below the bore and is neither grip nor guard.

use glam::{Vec3, Vec3Swizzles};

use super::portion::Portion;
use super::shells::{Clump, Shell, shells};
use crate::base::math::Bounds;
use crate::props::shape::PropShape;
use crate::props::shape::faces::{Faces, Purpose};

/// `faces` are those of the gun itself. `None` also if the magazine is of one piece with the gun.
pub(crate) fn magazine(faces: &Faces, shape: &PropShape) -> Option<Portion> {
    let named = faces.named(Purpose::Magazine);
    if !named.is_empty() {
        return Some(Portion::new(faces, named));
    }
    let muzzle = shape.tip.filter(|_| shape.kind.is_gun() && shape.shoulder_rest.is_none())?;
    // In metres of a lifelike gun, with the bore along Z, and the grip at Z = 0.
    let origin = muzzle + shape.front * (shape.grip - muzzle).dot(shape.front);
    let into_gun = shape.gun_axes().transpose() * (shape.life_size / shape.length);
    let local = |point: Vec3| into_gun * (point - origin);
    let shells = shells(faces);
    let boxed = |shell| (shell, Bounds::of(Shell::corners(shell, faces).map(local)));
    let boxes: Vec<(&Shell, Bounds)> = shells.iter().map(boxed).collect();

    let grip = local(shape.grip);
    let is_within = |inner: Bounds, outer: Bounds, margin: f32| {
        inner.min.cmpge(outer.min - margin).all() && inner.max.cmple(outer.max + margin).all()
    };
    let has = |bounds: Bounds, point: Vec3| is_within(Bounds::of([point]), bounds, 0.0);
    let trigger = shape.trigger.map_or(grip, local);
    let foregrip = shape.foregrip.map(|stretch| local(stretch.at(0.5)));
    let butt = boxes.iter().map(|(_, bounds)| bounds.min.z).fold(0.0, f32::min);
    let at_butt = boxes.iter().filter(|(_, bounds)| bounds.min.z < butt + 0.015);
    let toe = at_butt.map(|(_, bounds)| bounds.min.y).fold(0.0, f32::min);
    let hangs = |&&(shell, bounds): &&(&Shell, Bounds)| {
        let size = bounds.size();
        let is_box = size.x > 0.012 && size.y > 0.045 && (0.028..0.2).contains(&size.z) && size.z < 2.2 * size.y;
        // Behind the grip, it hangs below the stock.
        let is_below_stock = bounds.centre().z > 0.0 || bounds.min.y < toe - 0.02;
        let is_in_place = bounds.min.y < (grip.y + 0.01).min(-0.06) && bounds.max.y < 0.03 && is_below_stock;
        let is_held = [Some(grip), foregrip].into_iter().flatten().any(|point| has(bounds, point.with_x(0.0)));
        // A bipod's leg or a round foregrip is about as thick as it is deep.
        let is_stick = size.z < 0.045 && size.x > 0.8 * size.z;
        // A lever or a strap spans a box without filling it.
        let surface = shell.area as f32 * (shape.life_size / shape.length).powi(2);
        let is_full = surface > 0.9 * size.dot(size.yzx()) && size.x < 2.0 * size.y;
        is_box
            && is_full
            && is_in_place
            && !is_held
            && !is_stick
            && !has(bounds, trigger)
            && bounds.centre().z.abs() < 0.3
    };
    // A pistol's is a slim box within the grip, that reaches its bottom.
    let is_in_grip = |&&(shell, inner): &&(&Shell, Bounds)| {
        let encloses = |&(other, outer): &(&Shell, Bounds)| {
            let is_slimmer = inner.size().x < 1.05 * outer.size().x && shell.area < other.area;
            is_slimmer
                && has(outer, grip)
                && (inner.min.y - outer.min.y).clamp(-0.04, 0.004) == inner.min.y - outer.min.y
        };
        let is_slim = inner.size().z < 0.085 && inner.size().y > 0.06 && inner.max.y < 0.01;
        let is_hidden = inner.size().x * inner.size().z < 1.6 * (shape.girth * shape.life_size / shape.length).powi(2);
        has(inner, grip) && is_slim && is_hidden && boxes.iter().any(encloses)
    };
    let largest = |a: &&(&Shell, Bounds), b: &&(&Shell, Bounds)| a.0.area.total_cmp(&b.0.area);
    let hanging = boxes.iter().filter(hangs).max_by(largest);
    let &(body, around) = hanging.or_else(|| boxes.iter().filter(is_in_grip).max_by(largest))?;
    // Its ribs and its floor plate go with it.
    let goes_with = |&&(shell, bounds): &&(&Shell, Bounds)| {
        let is_low = bounds.max.y < around.min.y + if hanging.is_some() { 0.75 * around.size().y } else { 0.012 };
        let is_fitting = shell.tag.source == body.tag.source && is_low && is_within(bounds, around, 0.02);
        std::ptr::eq(shell, body) || is_fitting
    };
    let clump = Clump { shells: boxes.iter().filter(goes_with).map(|&(shell, _)| shell).collect() };
    Some(Portion::new(faces, clump.places()))
}
