//! Whether guns and bows point where a clip aims, and shields face the blow.

use super::Finding;
use super::point_cloud::PointCloud;
use super::rules::{found, threshold};
use crate::scene::document::check::Rule;
use crate::scene::{Miss, Moment, Scene};

/// A target is a point, and is to be hit within this share of the angle that a direction may be missed by.
const AT_A_TARGET: f32 = 1.0 / 3.0;

pub(super) fn findings(scene: &Scene, body: &PointCloud, moment: Moment) -> Vec<Finding> {
    let finding = |Miss { prop, is_shield, is_at_target, degrees, moment, span, place, .. }| {
        let name = &scene.props[prop].name;
        let (rule, share, message) = match (is_shield, is_at_target) {
            (true, _) => {
                (Rule::ShieldFacing, 1.0, format!("`{name}` blocks with its face {degrees:.0}° from the front"))
            }
            (false, true) => (Rule::AimError, AT_A_TARGET, format!("`{name}` points {degrees:.1}° from the target")),
            (false, false) => (Rule::AimError, 1.0, format!("`{name}` points {degrees:.1}° from where the clip aims")),
        };
        let span = moment.clip.map(|_| span);
        let finding = Finding { degrees: Some(degrees), span, ..found(rule, name, message) };
        (degrees > share * threshold(scene, body, rule)).then(|| finding.at(scene, moment, place))
    };
    scene.misses(moment).into_iter().filter_map(finding).collect()
}
