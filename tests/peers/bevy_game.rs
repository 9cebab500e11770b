//! A headless Bevy app that shows one moment of a GLB.

use std::time::{Duration, Instant};

use bevy::prelude::*;

/// The graph takes a frame to arrive, and another to be threaded.
const SETTLING_FRAMES: usize = 5;

pub fn start() -> App {
    let mut app = App::new();
    app.add_plugins(DefaultPlugins);
    app.finish();
    app.cleanup();
    app
}

/// Runs frames until `find` gives something.
fn wait_for<T>(app: &mut App, mut find: impl FnMut(&mut World) -> Option<T>) -> T {
    let deadline = Instant::now() + Duration::from_secs(120);
    loop {
        app.update();
        if let Some(found) = find(app.world_mut()) {
            return found;
        }
        assert!(Instant::now() < deadline, "a file did not load");
    }
}

pub fn clip(app: &mut App, file: &str, name: &str) -> Handle<AnimationClip> {
    let gltf: Handle<Gltf> = app.world().resource::<AssetServer>().load(file.to_owned());
    wait_for(app, |world| Some(world.resource::<Assets<Gltf>>().get(&gltf)?.named_animations[name].clone()))
}

pub fn spawn(app: &mut App, file: &str) -> Entity {
    let scene = app.world().resource::<AssetServer>().load(GltfAssetLabel::Scene(0).from_asset(file.to_owned()));
    let root = app.world_mut().spawn(WorldAssetRoot(scene)).id();
    wait_for(app, |world| world.get::<Children>(root).map(|_| root))
}

/// Holds a time of the first clip, with any others added to it.
pub fn show(app: &mut App, clips: Vec<Handle<AnimationClip>>, time: f32) {
    let mut graph = AnimationGraph::new();
    let sum = graph.add_additive_blend(1.0, graph.root);
    let nodes: Vec<AnimationNodeIndex> = graph.add_clips(clips, 1.0, sum).collect();
    let world = app.world_mut();
    let graph = world.resource::<AssetServer>().add(graph);
    // A file gets a player for each of its roots that a clip moves.
    let players: Vec<Entity> = world.query_filtered::<Entity, With<AnimationPlayer>>().iter(world).collect();
    for entity in players {
        let mut player = AnimationPlayer::default();
        for &node in &nodes {
            player.play(node).seek_to(time).pause();
        }
        world.entity_mut(entity).insert((player, AnimationGraphHandle(graph.clone())));
    }
    for _ in 0..SETTLING_FRAMES {
        app.update();
    }
}
