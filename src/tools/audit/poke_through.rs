//! Skin, or an inner garment, that shows through what is worn over it.

use std::collections::BTreeMap;

use rayon::prelude::*;

use super::Finding;
use super::finding::length;
use super::rules::found;
use crate::body::garments::{Cover, Poke, PokeFinder};
use crate::scene::document::check::Rule;
use crate::scene::{Frame, Moment, Scene};

/// A patch smaller than a square with this share of the character's height as its side is too small to see.
const SMALLEST_PATCH: f32 = 0.004;
/// A clip with more frames than this is played in wider steps.
const MOST_FRAMES: usize = 20_000;

/// For each clip and garment, the frame in which most shows through it by more than `least` metres.
pub(super) fn findings(scene: &Scene, clips: &[Moment], least: f32) -> Vec<Finding> {
    let Some(cover) = least.is_finite().then(|| scene.cover()).flatten() else { return Vec::new() };
    clips.par_iter().flat_map_iter(|&clip| in_clip(scene, &cover, clip, least)).collect()
}

fn in_clip(scene: &Scene, cover: &Cover, start: Moment, least: f32) -> Vec<Finding> {
    let times: Vec<f64> = start.clip_id().map(|clip| &scene.clips[clip]).map_or(vec![0.0], |clip| {
        let steps = (0..clip.steps()).step_by(clip.steps() / MOST_FRAMES + 1);
        steps.map(|step| clip.time_at_step(step)).chain([clip.duration]).collect()
    });
    let least_area = (SMALLEST_PATCH * scene.anatomy().height * scene.fitter().metres).powi(2);
    let mut by_garment = BTreeMap::<usize, BTreeMap<usize, Poke>>::new();
    let mut finder = PokeFinder::new(cover);
    let mut frame = Frame::default();
    for (step, &time) in times.iter().enumerate() {
        scene.evaluate_into(start.at(time), &mut frame);
        for poke in finder.pokes(&frame.pose, &frame.world, least).into_iter().filter(|poke| poke.area > least_area) {
            by_garment.entry(poke.garment).or_default().insert(step, poke);
        }
    }
    let at_its_worst = |by_step: BTreeMap<usize, Poke>| {
        let (&worst, poke) = by_step.iter().max_by(|a, b| a.1.area.total_cmp(&b.1.area))?;
        let first = (0..=worst).rev().take_while(|step| by_step.contains_key(step)).last()?;
        let last = (worst..).take_while(|step| by_step.contains_key(step)).last()?;
        let span = start.clip.map(|_| [times[first], times[last]]);
        Some(Finding { span, ..finding(scene, poke).at(scene, start.at(times[worst]), poke.place) })
    };
    by_garment.into_values().filter_map(at_its_worst).collect()
}

fn finding(scene: &Scene, poke: &Poke) -> Finding {
    let garment = scene.garment_name(poke.garment);
    let mut message = format!(
        "`{}` shows through `{garment}` over {:.1} cm², by up to {}",
        scene.asset().label(poke.mesh_node),
        poke.area * 1e4,
        length(poke.depth)
    );
    if !scene.document.hide_covered {
        message += "; `--hide-covered` leaves out what is always covered";
    }
    Finding { metres: Some(poke.depth), square_metres: Some(poke.area), ..found(Rule::PokeThrough, garment, message) }
}
