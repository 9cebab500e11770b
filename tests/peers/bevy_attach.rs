//! Runs the text of `export --engine bevy` in headless Bevy, and compares the prop and the bones with rigscope's.
//! `scripts/bevy` builds it, with the files that it names beside it.

mod bevy_game;

use bevy::prelude::*;
use serde_json::Value;

#[allow(dead_code)]
mod snippet {
    use bevy::prelude::*;

    include!("../snippet.rs");

    pub fn attach(mut commands: Commands, nodes: Query<(Entity, &Name)>, prop: Single<Entity, With<super::Prop>>) {
        attach_bat(&mut commands, nodes, *prop);
    }

    pub fn hold(mut nodes: Query<(&Name, &mut Transform)>, mut bent: Local<Quat>) {
        let mut bone = |wanted: &str, rotation: Option<Quat>| {
            let (_, mut local) = nodes.iter_mut().find(|(name, _)| name.as_str() == wanted).unwrap();
            local.rotation = rotation.unwrap_or(local.rotation);
            *local
        };
        hold_bat(&mut bone, &mut bent, true);
    }
}

/// Of each number of the prop's matrix, and in parts of the height for the bones.
const TOLERANCE: f32 = 1e-4;

#[derive(Component)]
struct Prop;

fn matrix(placed: &Value) -> Mat4 {
    Mat4::from_cols_array(&serde_json::from_value(placed["world"].clone()).unwrap())
}

fn main() {
    let pose: Value = serde_json::from_str(include_str!("../pose.json")).unwrap();
    let mut app = bevy_game::start();
    app.add_systems(
        PostUpdate,
        snippet::hold
            .after(bevy::app::AnimationSystems)
            .before(TransformSystems::Propagate)
            .run_if(any_with_component::<Prop>),
    );
    let clip = bevy_game::clip(&mut app, "character.glb", pose["clip"].as_str().unwrap());
    bevy_game::spawn(&mut app, "character.glb");
    let prop = bevy_game::spawn(&mut app, "bat.glb");
    app.world_mut().entity_mut(prop).insert(Prop);
    app.world_mut().run_system_cached(snippet::attach).unwrap();
    bevy_game::show(&mut app, vec![clip], pose["time"].as_f64().unwrap() as f32);

    let world = app.world_mut();
    let difference = world.get::<GlobalTransform>(prop).unwrap().to_matrix() - matrix(&pose["props"]["bat"]);
    let of_prop = difference.to_cols_array().map(f32::abs).into_iter().fold(0.0, f32::max);
    let nodes = pose["nodes"].as_array().unwrap();
    let height = nodes.iter().map(|node| matrix(node).w_axis.y).fold(0.0, f32::max);
    let mut misses = Vec::new();
    for (name, place) in world.query::<(&Name, &GlobalTransform)>().iter(world) {
        if let Some(node) = nodes.iter().find(|node| node["name"] == name.as_str()) {
            misses.push(place.translation().distance(matrix(node).w_axis.truncate()) / height);
        }
    }
    let of_bones = misses.iter().copied().reduce(f32::max).unwrap();
    println!(
        "In Bevy the prop's matrix differs from rigscope's by {of_prop:e}, and {} bones by {of_bones:e}.",
        misses.len()
    );
    assert!(of_prop <= TOLERANCE && of_bones <= TOLERANCE);
}
