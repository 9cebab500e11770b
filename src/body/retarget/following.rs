//! Keys for the bones that a clip which is played by name would leave behind.

use std::sync::Arc;

use glam::Affine3A;

use crate::anim::compose::World;
use crate::anim::{Pose, Sampler};
use crate::asset::{Clip, Interpolation, NodeId, Property, Track};
use crate::base::math::{Transform, inverse};
use crate::body::anatomy::Follower;
use crate::body::character::Character;

/// A bone under the root goes straight from key to key while its leader swings in an arc, so keys are this dense.
const KEYS_A_SECOND: f64 = 60.0;
const MOST_KEYS: f64 = 2e6;

/// For each node, the bone that it must be made to follow in a clip of the character's bones. `None` if none must.
fn leaders(character: &Character, clip: &Clip) -> Option<Vec<Option<NodeId>>> {
    let asset = character.asset();
    let mut is_keyed = vec![false; asset.nodes.len()];
    for track in clip.tracks.iter().filter(|track| !matches!(track.property, Property::Weights { .. })) {
        is_keyed[track.node] = true;
    }
    let moves_against = |bone: NodeId, other: NodeId| {
        asset.lineage(bone).take_while(|&above| !asset.is_within(other, above)).any(|above| is_keyed[above])
    };
    let holds_keys = |bone: NodeId| asset.subtree(bone).iter().any(|&below| is_keyed[below]);
    let mut leaders = vec![None; asset.nodes.len()];
    for &Follower { bone, leader, is_copy, is_weighted } in &character.anatomy().followers {
        match [moves_against(bone, leader), moves_against(leader, bone)] {
            [false, true] if (is_weighted || is_copy && !holds_keys(bone)) => leaders[bone] = Some(leader),
            // Of two skeletons with one set of names, either may have got the keys.
            [true, false] if is_copy && asset.nodes[bone].name == asset.nodes[leader].name => {
                leaders[leader] = Some(bone)
            }
            _ => {}
        }
    }
    let shows =
        |follower: &Follower| follower.is_weighted && leaders[follower.bone].or(leaders[follower.leader]).is_some();
    character.anatomy().followers.iter().any(shows).then_some(leaders)
}

/// Plays a clip of the character's bones, in which each weighted bone without keys goes with the part that it lies in.
pub(crate) fn with_followers(character: &Arc<Character>, clip: Clip) -> Sampler {
    let Some(leaders) = leaders(character, &clip) else { return Sampler::new(Arc::new(clip)) };
    let character = character.clone();
    Sampler::deferred(Arc::new(clip), move |clip| {
        let tracks = [clip.tracks.clone(), follower_tracks(&character, clip, &leaders)].concat();
        Clip { name: clip.name.clone(), tracks, ..**clip }
    })
}

fn key_times(clip: &Clip, followers: usize) -> Arc<[f32]> {
    let steps = (clip.duration * KEYS_A_SECOND).ceil().clamp(1.0, MOST_KEYS / followers as f64) as usize;
    let mut times: Vec<f32> = (0..=steps).map(|step| (clip.duration * step as f64 / steps as f64) as f32).collect();
    if let Some(densest) =
        clip.tracks.iter().max_by_key(|track| track.times.len()).filter(|it| it.times.len() <= 4 * steps)
    {
        times.extend(densest.times.iter());
        if densest.interpolation == Interpolation::Step {
            times.extend(densest.times.iter().filter(|&&time| time > 0.0).map(|time| time.next_down()));
        }
    }
    times.sort_by(f32::total_cmp);
    times.dedup();
    times.into()
}

fn follower_tracks(character: &Character, clip: &Arc<Clip>, leaders: &[Option<NodeId>]) -> Vec<Track> {
    let asset = character.asset();
    let standing = &character.anatomy().world;
    let offset = |(bone, leader): (NodeId, NodeId)| {
        Some((bone, leader, inverse(standing.nodes[leader])? * standing.nodes[bone]))
    };
    let followers: Vec<_> = asset.order.iter().filter_map(|&bone| offset((bone, leaders[bone]?))).collect();
    let times = key_times(clip, asset.nodes.len());
    let sampler = Sampler::new(clip.clone());
    let mut keys = vec![Vec::with_capacity(times.len()); followers.len()];
    let mut pose = Pose::default();
    let mut world = World::default();
    for &time in times.iter() {
        sampler.sample(asset, time, &mut pose);
        world.compose(asset, &pose, Affine3A::IDENTITY);
        for (&(bone, leader, offset), keys) in followers.iter().zip(&mut keys) {
            let local = inverse(world.above(asset, bone))
                .map(|undo| Transform::from_affine(undo * world.nodes[leader] * offset));
            let mut local = local.filter(|local| local.is_finite()).unwrap_or(pose.get(bone));
            if keys.last().is_some_and(|last: &Transform| last.rotation.dot(local.rotation) < 0.0) {
                local.rotation = -local.rotation;
            }
            pose.set(bone, local);
            world.recompose(asset, &pose, bone);
            keys.push(local);
        }
    }

    let mut tracks = Vec::new();
    for (&(node, ..), keys) in followers.iter().zip(&keys) {
        let mut add = |property: Property, values: Arc<[f32]>| {
            tracks.push(Track { node, property, interpolation: Interpolation::Linear, times: times.clone(), values });
        };
        let rest = asset.nodes[node].rest;
        add(Property::Rotation, keys.iter().flat_map(|key| key.rotation.to_array()).collect());
        if keys.iter().any(|key| !key.translation.abs_diff_eq(rest.translation, 1e-5 * rest.translation.length())) {
            add(Property::Translation, keys.iter().flat_map(|key| key.translation.to_array()).collect());
        }
        if keys.iter().any(|key| !key.scale.abs_diff_eq(rest.scale, 1e-4 * rest.scale.length())) {
            add(Property::Scale, keys.iter().flat_map(|key| key.scale.to_array()).collect());
        }
    }
    tracks
}
