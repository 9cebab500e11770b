use super::*;
use crate::testing::random_vector;

/// A closed box, with its faces outwards.
fn cuboid(centre: Vec3, half: Vec3) -> Vec<Triangle> {
    let mut triangles = Vec::new();
    for axis in 0..3 {
        for sign in [1.0, -1.0] {
            let middle = centre + Vec3::AXES[axis] * half * sign;
            let u = Vec3::AXES[(axis + 1) % 3] * half * sign;
            let v = Vec3::AXES[(axis + 2) % 3] * half;
            triangles.push([middle - u - v, middle + u - v, middle + u + v]);
            triangles.push([middle - u - v, middle + u + v, middle - u + v]);
        }
    }
    triangles
}

#[test]
fn a_surface_agrees_with_trying_every_triangle() {
    let random = &mut fastrand::Rng::with_seed(3);
    let mut triangle = || {
        let centre = random_vector(random);
        [(); 3].map(|()| centre + random_vector(random) * 0.2)
    };
    let surface = Surface::new((0..200).map(|_| triangle()).collect());
    let mut crossings = 0;
    for other in (0..500).map(|_| triangle()) {
        let crosses = surface.triangles.iter().any(|&own| crossing(own, other).is_some());
        assert_eq!(surface.crossing(other).is_some(), crosses);
        crossings += usize::from(crosses);

        let ray = Ray { origin: other[0], direction: other[1] - other[0] };
        let first = cast_once(ray, surface.triangles.iter().copied()).map(|hit| hit.triangle);
        assert_eq!(surface.cast(ray, 0.0).map(|hit| hit.triangle), first);
        assert_eq!(surface.hits(ray).first().map(|hit| hit.triangle), first);
    }
    assert!((50..450).contains(&crossings), "{crossings}");
}

#[test]
fn rays_and_distances_are_right_at_any_scale() {
    for scale in [1e-3, 1.0, 1e3] {
        let surface = Surface::new(cuboid(Vec3::ZERO, Vec3::new(1.0, 2.0, 3.0) * scale));
        let ray = Ray { origin: Vec3::new(-5.0, 0.0, 0.0) * scale, direction: Vec3::X * scale };
        let entry = surface.cast(ray, 0.0).unwrap().distance;
        assert!((entry - 4.0).abs() < 1e-4);
        assert!((surface.cast(ray, entry + 0.1).unwrap().distance - 6.0).abs() < 1e-4);
        assert!(
            (surface.nearest(Vec3::new(4.0, 6.0, 0.0) * scale, f32::INFINITY).unwrap().distance / scale - 5.0).abs()
                < 1e-4
        );
        let nearest = surface.nearest(Vec3::new(0.5, 0.3, 0.1) * scale, scale).unwrap();
        assert!((nearest.point / scale).abs_diff_eq(Vec3::new(1.0, 0.3, 0.1), 1e-4));
        assert!(surface.nearest(Vec3::ZERO, 0.9 * scale).is_none());
    }
}

#[test]
fn overlapping_and_open_pieces_still_enclose() {
    let mut triangles = cuboid(Vec3::ZERO, Vec3::ONE);
    triangles.drain(..2);
    triangles.extend(cuboid(Vec3::Y, Vec3::splat(0.5)));
    let surface = Surface::new(triangles);
    assert!(surface.encloses(Vec3::ZERO));
    assert!(surface.encloses(Vec3::Y * 0.8));
    assert!(!surface.encloses(Vec3::X * 1.5));
    assert!(!surface.encloses(Vec3::Y * 2.0));
}

#[test]
fn depth_is_the_shortest_move_that_clears() {
    let wall = Surface::new(cuboid(Vec3::ZERO, Vec3::ONE));
    let rod = cuboid(Vec3::X * 2.0, Vec3::new(1.3, 0.05, 0.05));
    let depth = Penetration::new(&wall, rod).depth_beyond(0.0);
    assert!((0.3..0.306).contains(&depth), "{depth}");
}

#[test]
fn empty_and_broken_surfaces_meet_nothing() {
    let ray = Ray { origin: Vec3::NEG_X, direction: Vec3::X };
    for triangles in [vec![], vec![[Vec3::NAN; 3]; 5], vec![[Vec3::INFINITY, Vec3::Y, Vec3::Z]; 5]] {
        let surface = Surface::new(triangles);
        assert!(surface.cast(ray, 0.0).is_none());
        assert!(!surface.encloses(Vec3::ZERO));
    }
    assert!(Surface::new(Vec::new()).nearest(Vec3::ZERO, f32::INFINITY).is_none());
}
