//! Leaving out hidden triangles must not change the picture.

use fastrand::Rng;
use glam::{Vec3A, Vec3Swizzles, Vec4};

use super::*;
use crate::asset::{AlphaMode, Material};
use crate::picture::render::hidden::depth_map::{DepthMap, Region, Triangle};
use crate::picture::view::Overlay;
use crate::testing::{random_rotation, random_vector};

const SIZE: UVec2 = UVec2::new(301, 170);

/// Draws on one adapter in both ways.
struct Twins {
    spared: Renderer,
    in_full: Renderer,
}

impl Twins {
    fn all() -> impl Iterator<Item = Self> {
        renderers()
            .into_iter()
            .map(|spared| Self { in_full: Renderer::new(spared.gpu.as_if_hardware()).unwrap(), spared })
    }

    #[track_caller]
    fn assert_alike(&mut self, list: DrawList, case: &str) {
        assert_eq!(self.differences(&list), [0_u8; 0], "{case} on {}", self.spared.gpu.name());
    }

    /// The largest step in a channel, for each pixel that differs.
    fn differences(&mut self, list: &DrawList) -> Vec<u8> {
        let [spared, in_full] = [&mut self.spared, &mut self.in_full].map(|renderer| {
            let mut slot = None;
            let target = Target::reuse(&mut slot, &renderer.gpu, SIZE.into(), 4).unwrap();
            renderer.draw(list, target).unwrap();
            target.read(&renderer.gpu).finish().unwrap()
        });
        let pairs = spared.pixels().zip(in_full.pixels()).filter(|(a, b)| a != b);
        pairs.filter_map(|(a, b)| a.0.iter().zip(b.0).map(|(a, b)| a.abs_diff(b)).max()).collect()
    }
}

fn composed(scene: &Scene, moment: Moment, look: &Look, camera: impl Fn(&[Vec3]) -> Camera) -> DrawList {
    let mut cast = Cast::default();
    let mut picture = Picture::default();
    cast.pose(scene, moment, look);
    cast.compose(scene, look, &camera(&cast.outline(scene)), SIZE.as_vec2(), 0.0, &mut picture);
    picture.list
}

/// From any side, near or far, and not always at the character.
fn random_camera(outline: &[Vec3], seed: u64) -> Camera {
    let mut rng = Rng::with_seed(seed);
    let camera = Camera { orthographic: seed % 5 == 4, ..Camera::default() };
    let mut camera = camera.seen_from(random_vector(&mut rng).normalize()).framing(outline, 1.0);
    camera.zoom([0.1, 0.4, 1.0, 1.0, 6.0, 1.0, 30.0][seed as usize % 7], 2.0);
    camera.pan(random_vector(&mut rng).xy() * [0.1, 0.5, 0.1, 2.0][seed as usize % 4]);
    camera
}

#[test]
fn a_character_looks_the_same_from_anywhere() {
    let scene = Scene::open("demo:hero").unwrap();
    let clip = scene.find_clip("bat_swing").unwrap();
    let mut looks = [(); 6].map(|()| Look::default());
    looks[1].overlays.insert(Overlay::Ghosts);
    looks[2].overlays.insert(Overlay::Wireframe);
    looks[3].overlays.insert(Overlay::Skeleton);
    looks[4].background = Background::Transparent;
    looks[5].instances = 3;
    for mut twins in Twins::all() {
        for (seed, look) in (0..48).zip(looks.iter().cycle()) {
            let moment = Moment::of(clip, seed as f64 / 40.0);
            let list = composed(&scene, moment, look, |outline| random_camera(outline, seed));
            twins.assert_alike(list, &format!("view {seed}"));
        }
    }
}

#[test]
fn a_character_far_from_the_origin_looks_the_same() {
    let mut scene = Scene::open("demo:hero").unwrap();
    for mut twins in Twins::all() {
        for distance in [10.0, 100.0, 1e3, 1e4, 1e5] {
            scene.placement.translation = Vec3A::new(distance, 0.0, distance);
            for seed in [1, 2, 4] {
                let camera = |outline: &[Vec3]| random_camera(outline, seed);
                let list = composed(&scene, Moment::default(), &Look::default(), camera);
                twins.assert_alike(DrawList { floor: None, ..list }, &format!("view {seed} at {distance} m"));
            }
        }
    }
}

#[test]
fn a_huge_triangle_hides_nothing_beside_it() {
    let triangle = |corners: [[f32; 3]; 3]| Primitive {
        positions: corners.map(Vec3::from).into(),
        indices: vec![0, 1, 2],
        ..Primitive::default()
    };
    for mut twins in Twins::all() {
        for far in [1e2, 1e4, 1e7, 1e10] {
            let huge = triangle([[-far, -far, 0.0], [far, -far, 0.0], [far, far, 0.0]]);
            let mut parts = parts_of(huge, Transform::IDENTITY);
            parts.meshes[0].primitives.push(triangle([[-0.4, 0.0, -0.2], [0.0, 0.4, -0.2], [-0.4, 0.4, -0.2]]));
            let camera = Camera { eye: Vec3::Z * 2.0, target: Vec3::ZERO, near: Some(0.5), ..Camera::default() };
            let list = composed(&scene_of(parts), Moment::default(), &Look::default(), |_| camera);
            twins.assert_alike(DrawList { floor: None, ..list }, &format!("{far} m across"));
        }
    }
}

#[test]
fn what_is_behind_a_wall_shows_unless_the_wall_is_drawn_solid() {
    let plate = |half: f32, z: f32, material: usize| Primitive {
        positions: [[-half, -half], [half, -half], [half, half], [-half, half]].map(|[x, y]| Vec3::new(x, y, z)).into(),
        indices: vec![0, 1, 2, 0, 2, 3],
        material: Some(material),
        ..Primitive::default()
    };
    let red = Material { base_colour: Vec4::new(1.0, 0.0, 0.0, 1.0), double_sided: true, ..Material::default() };
    let faint = |alpha| Material { base_colour: Vec4::new(1.0, 1.0, 1.0, 0.3), alpha, ..Material::default() };
    let walls = [
        ("solid", Material::default(), Vec3::ONE, 1.0, None),
        ("blended", faint(AlphaMode::Blend), Vec3::ONE, 1.0, None),
        ("cut out", faint(AlphaMode::Mask(0.5)), Vec3::ONE, 1.0, None),
        ("seen from its back", Material::default(), Vec3::ONE, -1.0, None),
        ("reflected", Material::default(), Vec3::new(-1.0, 1.0, 1.0), 1.0, None),
        ("reflected and seen from its back", Material::default(), Vec3::new(-1.0, 1.0, 1.0), -1.0, None),
        ("before the near plane", Material::default(), Vec3::ONE, 1.0, Some(4.9)),
    ];
    for mut twins in Twins::all() {
        for (name, material, scale, side, near) in walls.clone() {
            let mut parts = parts_of(plate(1.0, 0.2 * side, 0), Transform { scale, ..Transform::IDENTITY });
            parts.meshes[0].primitives.push(plate(0.3, -0.2 * side, 1));
            parts.materials = vec![material, red.clone()];
            let camera = Camera { eye: Vec3::Z * 5.0 * side, target: Vec3::ZERO, near, ..Camera::default() };
            let list = composed(&scene_of(parts), Moment::default(), &Look::default(), |_| camera);
            twins.assert_alike(list, &format!("a wall that is {name}"));
        }
    }
}

#[test]
fn of_two_surfaces_in_one_plane_the_same_one_shows() {
    let mut rng = Rng::with_seed(1);
    let mut parts =
        parts_of(Primitive::default(), Transform { rotation: random_rotation(&mut rng), ..Transform::IDENTITY });
    parts.meshes[0].primitives.clear();
    for material in 0..4 {
        let positions = (0..6).map(|_| random_vector(&mut rng).with_z(0.0)).collect();
        let primitive =
            Primitive { positions, indices: (0..6).collect(), material: Some(material), ..Primitive::default() };
        parts.meshes[0].primitives.push(primitive);
        let base_colour = random_vector(&mut rng).abs().extend(1.0);
        parts.materials.push(Material { base_colour, double_sided: true, ..Material::default() });
    }
    let scene = scene_of(parts);
    for mut twins in Twins::all() {
        for seed in 0..42 {
            let list = composed(&scene, Moment::default(), &Look::default(), |outline| random_camera(outline, seed));
            twins.assert_alike(list, &format!("view {seed}"));
        }
    }
}

#[test]
fn a_triangle_is_hidden_only_if_no_sample_near_it_sees_so_far() {
    let region = Region { corner: UVec2::new(16, 32), size: UVec2::new(101, 99) };
    let triangle = |corners: [[f32; 3]; 3]| Triangle::new(corners.map(Vec3A::from), region);
    let wall = |left: f32, right: f32| {
        let [a, b, c, d] = [[left, 40.0, 0.5], [right, 40.0, 0.5], [right, 120.0, 0.5], [left, 120.0, 0.5]];
        [triangle([a, b, c]), triangle([a, d, c])]
    };
    // The first two walls meet on a sample of each pixel. The second ends on one, and leaves it to the crack.
    let walls = [wall(20.0, 50.375), wall(50.375, 80.375), wall(80.4, 110.0)];
    let depths = DepthMap::new(walls.as_flattened().iter(), region);
    let hides = |x: f32, y: f32, [near, far]: [f32; 2]| {
        depths.hides(&triangle([[x, y, near], [x + 20.0, y, far], [x, y + 40.0, far]]))
    };
    assert!(hides(40.0, 50.0, [0.6, 0.6]), "behind a seam");
    assert!(hides(85.0, 75.0, [0.501, 0.9]));
    assert!(!hides(40.0, 50.0, [0.4, 0.4]), "in front");
    assert!(!hides(40.0, 50.0, [0.5, 0.5]), "in the same plane");
    assert!(!hides(40.0, 50.0, [0.49, 0.9]), "poking through");
    assert!(!hides(70.0, 50.0, [0.6, 0.6]), "behind a crack");
    assert!(!hides(40.0, 81.0, [0.6, 0.6]), "with a corner past the edge");
    assert!(!hides(20.1, 50.0, [0.6, 0.6]), "within rounding of the edge");
}
