//! How severe each rule is, and how much it lets pass.

use super::finding::Finding;
use super::point_cloud::PointCloud;
use crate::scene::document::check::{Rule, Severity, Threshold};
use crate::scene::{PropId, Scene};

/// A finding with its rule's usual severity.
pub(super) fn found(rule: Rule, subject: &str, message: String) -> Finding {
    let severity = match rule {
        Rule::OffHandGap => Severity::Error,
        Rule::MissedContact | Rule::UnpairedBone | Rule::MissingTwin => Severity::Note,
        _ => Severity::Warning,
    };
    Finding { rule: Some(rule), ..Finding::new(rule, severity, subject, message) }
}

/// The most that a rule lets pass, in metres or degrees. Infinite if the rule is off.
pub(crate) fn threshold(scene: &Scene, body: &PointCloud, rule: Rule) -> f32 {
    let settings = &scene.document.check;
    let thresholds = &settings.thresholds;
    let size = body.size;
    let (chosen, default) = match rule {
        _ if settings.severities.get(&rule) == Some(&Severity::Off) => (None, f32::INFINITY),
        Rule::OffHandGap => (thresholds.off_hand_gap, 0.002 * size),
        Rule::AimError => (thresholds.aim_error, 3.0),
        Rule::ShieldFacing => (thresholds.shield_facing, 45.0),
        Rule::PropClipping => (thresholds.prop_clipping, 0.02 * size),
        Rule::SelfClipping => {
            (thresholds.self_clipping, 0.025 * scene.anatomy().height * scene.placement.matrix3.x_axis.length())
        }
        Rule::PokeThrough => (thresholds.poke_through, 0.001 * size),
        Rule::SightOffCentre => (thresholds.sight_off_centre, 0.2),
        Rule::LoopPop => (thresholds.loop_pop, 0.015 * size),
        Rule::FootSlide => (thresholds.foot_slide, 0.06 * size),
        Rule::BoneFlip => (thresholds.bone_flip, 30.0),
        Rule::BoneJump => (thresholds.bone_jump, 0.05 * size),
        Rule::ThroughFloor => (thresholds.through_floor, 0.05 * size),
        Rule::BoneLeftBehind => (thresholds.bone_left_behind, 0.03 * size),
        Rule::StrayWeights => (thresholds.stray_weights, 0.01 * size),
        Rule::BleedingWeights => (thresholds.bleeding_weights, 0.03 * size),
        Rule::UnevenWeights => (thresholds.uneven_weights, 0.035 * size),
        Rule::StretchedTriangles => (thresholds.stretched_triangles, 0.15 * size),
        _ => (None, 0.0),
    };
    chosen.map_or(default, |Threshold(chosen)| chosen as f32)
}

/// How far a prop may go below the floor. One that is wielded is meant to be kept out of it.
pub(crate) fn floor_threshold(scene: &Scene, body: &PointCloud, prop: PropId) -> f32 {
    let usual = threshold(scene, body, Rule::ThroughFloor);
    let is_default = scene.document.check.thresholds.through_floor.is_none() && usual.is_finite();
    if is_default && scene.props[prop].is_wielded { 0.02 * body.size } else { usual }
}
