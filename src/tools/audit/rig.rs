//! Faults of the rig itself, whatever it plays.

use std::collections::HashSet;

use glam::Vec3;

use super::Finding;
use super::finding::length;
use super::point_cloud::PointCloud;
use super::rules::found;
use crate::anim::mirror::sides;
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::{Warning, WarningCode};
use crate::base::io::paths;
use crate::scene::document::check::{Rule, Severity};
use crate::scene::{Moment, Scene};

/// A character outside these sizes, in metres, was most likely exported in the wrong unit.
const USUAL_SIZES: std::ops::Range<f32> = 0.03..50.0;

pub(super) fn findings(scene: &Scene, body: &PointCloud) -> Vec<Finding> {
    let asset = scene.asset();
    let rest = scene.evaluate(Moment::default());
    let at = |node: NodeId, finding: Finding| finding.at(scene, Moment::default(), rest.world.position(node));
    let mut findings = of_files(scene);

    let is_bone = asset.bones();
    let is_rigged = |node: NodeId| asset.subtree(node).iter().any(|&below| asset.nodes[below].joint);
    // The scale of a bare bone's tip changes nothing.
    let matters = |node: NodeId| body.carries[node] && !(body.parts.is_empty() && asset.children[node].is_empty());
    let scaled = asset.node_ids().filter(|&node| is_bone[node] && matters(node) && is_rigged(node));
    findings
        .extend(scaled.filter_map(|node| Some(at(node, odd_scale(asset.label(node), asset.nodes[node].rest.scale)?))));
    if !USUAL_SIZES.contains(&body.size) {
        let message = format!("the character measures {}; was it exported in metres?", length(body.size));
        let finding = found(Rule::OddScale, &paths::stem(&scene.model().path), message);
        findings.push(Finding { severity: Severity::Note, metres: Some(body.size), ..finding });
    }

    // A rig with no pairs at all is not meant to be symmetric, unless its names say otherwise.
    let mirror = scene.mirror();
    let is_top = |node: NodeId| asset.nodes[node].parent.is_none_or(|parent| mirror.partner(parent).is_some());
    let is_expected = |node: NodeId| !mirror.pairs.is_empty() || sides::side(&asset.nodes[node].name).is_some();
    for &node in mirror.unpaired.iter().filter(|&&node| is_top(node) && is_expected(node)) {
        let below = match asset.subtree(node).iter().filter(|&&below| is_bone[below]).count() - 1 {
            0 => String::new(),
            count => format!(", with {count} more below it,"),
        };
        let message = format!("`{}`{below} has no partner on the other side, so it is not mirrored", asset.label(node));
        findings.push(at(node, found(Rule::UnpairedBone, asset.label(node), message)));
    }
    for (clip, twin) in scene.missing_twins() {
        let name = &scene.clips[clip].name;
        let finding = found(Rule::MissingTwin, name, format!("`{name}` has no twin `{twin}`"));
        findings.push(Finding { clip: Some(name.clone()), moment: Moment::during(clip, 0.0), ..finding });
    }
    findings
}

/// What is wrong in the files of the character and of its props.
fn of_files(scene: &Scene) -> Vec<Finding> {
    let mut findings = of_file(scene.asset(), &|node| !scene.hidden[node]);
    let mut seen = HashSet::new();
    for prop in scene.props.iter().filter(|prop| seen.insert(&prop.model.path)) {
        let of_prop = |finding: Finding| Finding {
            message: format!("prop `{}`: {}", prop.name, finding.message),
            prop: Some(prop.name.clone()),
            ..finding
        };
        findings.extend(of_file(&prop.model.asset, &|_| true).into_iter().map(of_prop));
    }
    findings
}

fn of_file(asset: &Asset, is_shown: &dyn Fn(NodeId) -> bool) -> Vec<Finding> {
    let mut findings = Vec::new();
    // Weights are mended as a model loads, so only its warnings remember them.
    for warning in &asset.warnings {
        if let Some(rule) = weights_rule(warning) {
            findings.push(found(rule, warning.subject.as_deref().unwrap_or_default(), warning.message.clone()));
        }
    }
    for image in asset.images_of(is_shown).into_iter().map(|index| &asset.images[index]) {
        if image.is_missing() {
            findings.push(found(
                Rule::MissingTexture,
                &image.name,
                format!("texture `{}` is missing or broken", image.name),
            ));
        }
    }
    for (node, mesh) in asset.mesh_nodes().filter(|&(node, _)| is_shown(node) && asset.nodes[node].skin.is_none()) {
        if mesh.primitives.iter().any(|part| part.influences.is_some()) {
            let label = asset.label(node);
            let message = format!("`{label}` has skin weights but no skin, so no bone bends it");
            findings.push(found(Rule::MissingSkin, label, message));
        }
    }
    findings
}

/// Whether `check` tells of a warning as a finding, and with all that it says.
pub(crate) fn is_a_finding(warning: &Warning) -> bool {
    weights_rule(warning).is_some()
}

fn weights_rule(warning: &Warning) -> Option<Rule> {
    match warning.code {
        WarningCode::UnweightedVertices => Some(Rule::UnweightedVertices),
        WarningCode::WeightSum => Some(Rule::WeightSum),
        WarningCode::DroppedInfluences => Some(Rule::DroppedInfluences),
        _ => None,
    }
}

fn odd_scale(bone: &str, scale: Vec3) -> Option<Finding> {
    let least = scale.abs().min_element();
    let most = scale.abs().max_element();
    let (severity, effect) = match () {
        () if least == 0.0 => (Severity::Warning, "which flattens all below it"),
        () if scale.min_element() < 0.0 => (Severity::Warning, "and engines differ in how they treat a negative scale"),
        () if least < 0.98 * most => (Severity::Warning, "which shears the bones below it as they turn"),
        () if !(0.5..=2.0).contains(&most) => (Severity::Note, "which an engine passes on to whatever is attached"),
        () => return None,
    };
    let [x, y, z] = scale.to_array().map(|part| (f64::from(part) * 1e4).round() / 1e4);
    let finding = found(Rule::OddScale, bone, format!("`{bone}` is scaled by ({x}, {y}, {z}), {effect}"));
    Some(Finding { severity, ..finding })
}
