//! The vertex shader against skinning on the CPU.

use fastrand::Rng;
use glam::{Affine3A, Quat};

use super::*;
use crate::asset::{InfluenceBuilder, Influences, MorphChannel, MorphTarget, Skin, Topology};
use crate::testing::{random_rotation, random_vector};

const POINTS: usize = 400;
const SIDE: u32 = 1024;

#[derive(Clone, Copy, Debug)]
struct Rig {
    joints: u16,
    influences: u16,
    morphs: usize,
    dual: bool,
}

const PLAIN: Rig = Rig { joints: 12, influences: 4, morphs: 0, dual: false };

pub(super) fn influences(vertices: impl Iterator<Item = Vec<(u16, f32)>>) -> Influences {
    let mut builder = InfluenceBuilder::default();
    for mut vertex in vertices {
        builder.push(&mut vertex, 0);
    }
    builder.finish("generated", &mut Default::default())
}

/// Binds the mesh of `parts` to new root nodes.
pub(super) fn bind(parts: &mut Parts, joints: impl Iterator<Item = (Transform, Affine3A)>) {
    let mut skin = Skin::default();
    for (rest, joint_from_mesh) in joints {
        skin.joints.push(crate::asset::NodeId::new(parts.nodes.len()));
        skin.joint_from_mesh.push(joint_from_mesh);
        parts.nodes.push(Node::new("joint", None, rest));
    }
    parts.skins = vec![skin];
    parts.nodes[0].skin = Some(0);
}

/// A cloud of points, so that each vertex is drawn as one pixel. Every joint moves some of them.
fn cloud(rig: Rig) -> Scene {
    let random = &mut Rng::with_seed(7);
    let weights = |vertex: u16| (0..rig.influences).map(|i| ((vertex + i) % rig.joints, 0.2 + random.f32())).collect();
    let mut skin = influences((0..POINTS as u16).map(weights));
    skin.dual_quaternion = (0..POINTS).filter(|_| rig.dual).map(|vertex| [1.0, 0.4, 0.0][vertex % 3]).collect();
    let mut targets = vec![MorphTarget::default(); rig.morphs];
    for (number, target) in targets.iter_mut().enumerate() {
        for vertex in (0..POINTS).step_by(number + 1) {
            target.push(vertex, random_vector(random) * 0.1, Vec3::ZERO);
        }
    }
    let primitive = Primitive {
        positions: (0..POINTS).map(|_| random_vector(random)).collect(),
        topology: Topology::Points,
        indices: (0..POINTS as u32).collect(),
        influences: Some(skin),
        targets,
        ..Primitive::default()
    };
    // A skinned mesh ignores the transform of its own node.
    let mut parts = parts_of(primitive, Transform { translation: Vec3::X, ..Transform::IDENTITY });
    parts.meshes[0].channels =
        (0..rig.morphs).map(|target| MorphChannel { name: String::new(), shapes: vec![(1.0, target)] }).collect();
    parts.nodes[0].morph_weights = (0..rig.morphs).map(|_| random.f32() * 1.5 - 0.5).collect();
    let joint = |_| {
        let translation = random_vector(random);
        let scale = Vec3::ONE + random_vector(random) * 0.3;
        let rest = Transform { translation, rotation: random_rotation(random), scale };
        (rest, Affine3A::from_translation(random_vector(random)))
    };
    bind(&mut parts, (0..rig.joints).map(joint));
    scene_of(parts)
}

/// How many vertices of the CPU have no pixel, and pixels no vertex. A vertex on a pixel's edge may light either side.
fn strays(scene: &Scene, view: &View, renderer: &mut Renderer) -> usize {
    let frame = scene.evaluate(Moment::default());
    let expected: Vec<Vec2> = frame.positions(scene).flat_map(|part| part.2).map(|point| view.pixel(point)).collect();
    let image = view.draw(renderer);
    let lit = image.enumerate_pixels().filter(|pixel| pixel.2[3] > 0);
    let lit: Vec<Vec2> = lit.map(|(x, y, _)| UVec2::new(x, y).as_vec2() + 0.5).collect();
    let alone = |these: &[Vec2], those: &[Vec2]| {
        these.iter().filter(|this| !those.iter().any(|that| this.abs_diff_eq(*that, 0.55))).count()
    };
    assert_eq!(expected.len(), POINTS);
    alone(&expected, &lit) + alone(&lit, &expected)
}

#[test]
fn every_vertex_lands_in_the_pixel_where_the_cpu_puts_it() {
    let rigs = [
        PLAIN,
        Rig { influences: 8, ..PLAIN },
        Rig { joints: 300, ..PLAIN },
        Rig { morphs: 5, ..PLAIN },
        Rig { dual: true, ..PLAIN },
        Rig { joints: 300, influences: 8, morphs: 5, dual: true },
    ];
    for mut renderer in renderers() {
        for (rig, from) in rigs.into_iter().flat_map(|rig| [(rig, Vec3::Z), (rig, Vec3::X)]) {
            let scene = cloud(rig);
            let strays = strays(&scene, &View::new(&scene, Shading::Clay, from, SIDE), &mut renderer);
            assert_eq!(strays, 0, "{rig:?} from {from} on {}", renderer.gpu.name());
        }
    }
}

#[test]
fn one_wrong_matrix_in_the_palette_is_noticed() {
    let scene = cloud(Rig { joints: 300, ..PLAIN });
    let mut view = View::new(&scene, Shading::Clay, Vec3::Z, SIDE);
    let last_joint = view.list.instances[0].matrices as usize + 299;
    view.list.slots[last_joint][0].w += 0.05;
    for mut renderer in renderers() {
        assert!(strays(&scene, &view, &mut renderer) >= 4, "{}", renderer.gpu.name());
    }
}

/// A triangle around the origin whose normal is (1, 1, 1), normalised.
fn slanted() -> Primitive {
    Primitive {
        positions: [Vec3::X, Vec3::Y, Vec3::Z].map(|corner| corner - 1.0 / 3.0).to_vec(),
        normals: vec![Vec3::ONE.normalize(); 3],
        indices: vec![0, 1, 2],
        ..Primitive::default()
    }
}

/// Asserts the normal that is drawn at the origin, looking straight at it.
#[track_caller]
fn assert_normal(scene: &Scene, expected: Vec3, renderer: &mut Renderer, case: impl std::fmt::Debug) {
    let view = View::new(scene, Shading::Normals, expected, 64);
    let [x, y, z, alpha] = view.draw(renderer)[view.pixel(Vec3::ZERO).as_uvec2().into()].0;
    let shown = Vec3::from([x, y, z].map(f32::from)) / 127.5 - 1.0;
    let adapter = renderer.gpu.name();
    assert!(alpha == 255 && shown.abs_diff_eq(expected, 0.015), "{case:?} on {adapter}: {shown} is not {expected}");
}

#[test]
fn normals_stay_square_to_the_surface_under_any_scale() {
    let scales = [[3.0, 1.0, 0.4], [-2.0, 1.0, 0.5], [1.0, 0.0, 1.0], [1e-4; 3]].map(Vec3::from);
    for mut renderer in renderers() {
        for (scale, skinned) in scales.into_iter().flat_map(|scale| [(scale, false), (scale, true)]) {
            let rest = Transform { rotation: Quat::from_rotation_x(0.7), scale, ..Transform::IDENTITY };
            let influences = skinned.then(|| influences((0..3).map(|_| vec![(0, 1.0)])));
            let mut parts = parts_of(Primitive { influences, ..slanted() }, rest);
            if skinned {
                bind(&mut parts, [(rest, Affine3A::IDENTITY)].into_iter());
            }
            // Taken from the moved corners. A reflection reverses their order.
            let [a, b, c] = [0, 1, 2].map(|corner| rest.to_affine().transform_point3(slanted().positions[corner]));
            let expected = (b - a).cross(c - a).normalize() * scale.x.signum();
            assert_normal(&scene_of(parts), expected, &mut renderer, (scale, skinned));
        }
    }
}

#[test]
fn a_joint_scaled_to_nothing_leaves_the_rest_of_its_triangle_lit() {
    let weights = influences([0, 0, 1].into_iter().map(|joint| vec![(joint, 1.0)]));
    let mut parts = parts_of(Primitive { influences: Some(weights), ..slanted() }, Transform::IDENTITY);
    let gone = Transform { translation: slanted().positions[2], scale: Vec3::ZERO, ..Transform::IDENTITY };
    bind(&mut parts, [Transform::IDENTITY, gone].map(|rest| (rest, Affine3A::IDENTITY)).into_iter());
    let scene = scene_of(parts);
    for mut renderer in renderers() {
        assert_normal(&scene, Vec3::ONE.normalize(), &mut renderer, ());
    }
}
