//! Leaving out the back faces of closed parts must not change the picture.

use glam::Affine3A;

use super::deforming::{bind, influences};
use super::*;
use crate::asset::Material;
use crate::picture::render::solids::partition;

const OUTWARDS: [[u32; 3]; 4] = [[0, 2, 1], [0, 1, 3], [0, 3, 2], [1, 2, 3]];

/// Tetrahedra in a row, with no shared vertices: a closed one, one that lacks a face, and one inside out.
fn tetrahedra() -> Primitive {
    let shapes = [&OUTWARDS[..], &OUTWARDS[..3], &OUTWARDS.map(|[a, b, c]| [a, c, b])];
    let corners = [Vec3::ZERO, Vec3::X, Vec3::Y, Vec3::Z];
    let mut positions = Vec::new();
    for (place, faces) in shapes.into_iter().enumerate() {
        positions.extend(faces.iter().flatten().map(|&corner| corners[corner as usize] + Vec3::X * 2.0 * place as f32));
    }
    Primitive { indices: (0..positions.len() as u32).collect(), positions, material: Some(0), ..Primitive::default() }
}

fn double_sided(primitive: Primitive) -> Parts {
    let materials = vec![Material { double_sided: true, ..Material::default() }];
    Parts { materials, ..parts_of(primitive, Transform::IDENTITY) }
}

#[test]
fn only_a_closed_part_that_faces_outwards_and_cannot_tear_is_solid() {
    let (solid, open) = partition(&tetrahedra());
    assert_eq!((solid.as_flattened(), open.len()), (&tetrahedra().indices[..12], 7));
    let torn = influences(tetrahedra().indices.iter().map(|&vertex| vec![(u16::from(vertex == 0), 1.0)]));
    assert!(partition(&Primitive { influences: Some(torn), ..tetrahedra() }).0.is_empty());
}

#[test]
fn the_picture_is_that_of_drawing_both_sides() {
    let normals = tetrahedra().positions.iter().map(|&position| position - Vec3::splat(0.3)).collect();
    let mut large = tetrahedra();
    large.positions.resize(5000, Vec3::ZERO);
    let scenes = [tetrahedra(), Primitive { normals, ..tetrahedra() }, large].map(double_sided).map(scene_of);
    let views = [Vec3::new(0.5, 0.8, 1.0), Vec3::new(-0.3, -0.6, -1.0)];
    for mut renderer in renderers() {
        for (scene, from) in scenes.iter().flat_map(|scene| views.map(|from| (scene, from))) {
            let mut view = View::new(scene, Shading::Material, from, 96);
            assert!(view.list.batches[0].seen_from_outside);
            let culled = view.draw(&mut renderer);
            view.list.batches[0].seen_from_outside = false;
            assert!(culled == view.draw(&mut renderer), "from {from} on {}", renderer.gpu.name());
        }
    }
}

#[test]
fn both_sides_are_drawn_from_within_and_when_a_joint_reflects() {
    let scene = scene_of(double_sided(tetrahedra()));
    let look = Look::default();
    let mut cast = Cast::default();
    let mut picture = Picture::default();
    cast.pose(&scene, Moment::default(), &look);
    cast.compose(&scene, &look, &Camera { eye: Vec3::splat(0.2), ..Camera::default() }, Vec2::ONE, 0.0, &mut picture);
    assert!(!picture.list.batches[0].seen_from_outside);

    let weights = influences(tetrahedra().indices.iter().map(|&vertex| vec![(u16::from(vertex >= 12), 1.0)]));
    let mut parts = double_sided(Primitive { influences: Some(weights), ..tetrahedra() });
    let reflected = Transform { scale: Vec3::new(1.0, -1.0, 1.0), ..Transform::IDENTITY };
    bind(&mut parts, [Transform::IDENTITY, reflected].map(|rest| (rest, Affine3A::IDENTITY)).into_iter());
    assert!(!View::new(&scene_of(parts), Shading::Material, Vec3::Z, 8).list.batches[0].seen_from_outside);
}
