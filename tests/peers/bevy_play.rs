//! Writes, for each case, the world positions of the vertices as Bevy plays them. `scripts/bevy` builds it.
//!
//! Usage: bevy_play CASES.json OUT.json, with cases as `babylon_play.mjs` takes them. Files are in `assets` of the
//! folder that `BEVY_ASSET_ROOT` names.

mod bevy_game;

use bevy::mesh::VertexAttributeValues;
use bevy::mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes};
use bevy::prelude::*;
use serde_json::Value;

/// As Bevy's vertex shader does it, from the same matrices and attributes.
fn skinned(world: &World, skin: &SkinnedMesh, mesh: &Mesh) -> Vec<Mat4> {
    let binds = world.resource::<Assets<SkinnedMeshInverseBindposes>>().get(&skin.inverse_bindposes).unwrap();
    let palette = |joint: usize| world.get::<GlobalTransform>(skin.joints[joint]).unwrap().to_matrix() * binds[joint];
    let Some(VertexAttributeValues::Uint16x4(joints)) = mesh.attribute(Mesh::ATTRIBUTE_JOINT_INDEX) else { panic!() };
    let Some(VertexAttributeValues::Float32x4(weights)) = mesh.attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT) else {
        panic!()
    };
    let blended = |(joints, weights): (&[u16; 4], &[f32; 4])| {
        joints.iter().zip(weights).map(|(&joint, &weight)| palette(joint.into()) * weight).sum()
    };
    joints.iter().zip(weights).map(blended).collect()
}

fn vertices(world: &mut World) -> Vec<[f32; 3]> {
    let mut points = Vec::new();
    for (mesh, place, skin) in world.query::<(&Mesh3d, &GlobalTransform, Option<&SkinnedMesh>)>().iter(world) {
        let mesh = world.resource::<Assets<Mesh>>().get(mesh).unwrap();
        let positions = mesh.attribute(Mesh::ATTRIBUTE_POSITION).unwrap().as_float3().unwrap();
        let matrices = skin.map_or(vec![place.to_matrix(); positions.len()], |skin| skinned(world, skin, mesh));
        let own: Vec<Vec3> =
            matrices.iter().zip(positions).map(|(matrix, &at)| matrix.transform_point3(at.into())).collect();
        // A prop that is put away is scaled to nothing.
        if own.iter().any(|point| point.distance(own[0]) > 1e-5) {
            points.extend(own.iter().map(Vec3::to_array));
        }
    }
    points
}

fn main() {
    let arguments: Vec<String> = std::env::args().collect();
    let cases: Vec<Value> = serde_json::from_slice(&std::fs::read(&arguments[1]).unwrap()).unwrap();
    let mut app = bevy_game::start();
    let mut results = Vec::new();
    for case in cases {
        let mut clips = Vec::new();
        for layer in [Some(&case), case.get("added")].into_iter().flatten() {
            clips.push(bevy_game::clip(&mut app, layer["file"].as_str().unwrap(), layer["clip"].as_str().unwrap()));
        }
        let character = bevy_game::spawn(&mut app, case["file"].as_str().unwrap());
        bevy_game::show(&mut app, clips, case["time"].as_f64().unwrap() as f32);
        results.push(vertices(app.world_mut()));
        app.world_mut().despawn(character);
    }
    std::fs::write(&arguments[2], serde_json::to_string(&results).unwrap()).unwrap();
}
