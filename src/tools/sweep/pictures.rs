//! Drawing a pair.

use glam::{Quat, Vec3};

use super::results::{Detail, Pictures, Trial};
use crate::base::diagnostic::Result;
use crate::base::math::Bounds;
use crate::picture::headless::{Headless, Shot};
use crate::picture::options::{LookOptions, ShotOptions, Size};
use crate::picture::view::{Background, Cast, Highlight, NamedView, Subject};
use crate::scene::{Moment, PropId, Scene};

const SIDE: u32 = 320;
/// The most findings of a pair that are drawn, each of another kind.
const MOST_FINDINGS: usize = 2;
/// The turns of the camera from the usual view that are tried, in degrees. They all still show the face or a profile.
const TURNS: [f32; 5] = [0.0, 60.0, -30.0, 90.0, -60.0];
/// Another view has to show the prop this many times as well to be preferred to one that comes before it.
const CLEARLY_BETTER: f32 = 1.15;

pub(super) fn draw(scene: &Scene, trial: &Trial, headless: &mut Headless) -> Result<Pictures> {
    let prop = scene.prop_named(&trial.fit.name)?;
    let mut picture = |moment: Moment, focus: Option<Subject>, ring: Option<[f32; 3]>| {
        // Most weapons are dark.
        let background = Some(Background::Light);
        let look = LookOptions { view: Some(NamedView::ThreeQuarter), background, ..Default::default() };
        let mut shot =
            Shot::still(scene, moment, &ShotOptions { size: Some(Size([SIDE; 2])), look, ..Default::default() })?;
        let mut cast = Cast::default();
        cast.pose(scene, moment, &shot.look);
        let direction = best_direction(scene, &cast, prop);
        let framed = cast.framed(scene, &shot.look, focus, direction);
        shot.camera = shot.camera.map(|camera| camera.seen_from(direction).framing(&framed, 1.0));
        shot.look.highlight = ring.map(|place| Highlight::at(place.into()));
        shot.picture(headless)
    };
    let whole = picture(trial.in_use, None, None)?;
    let grip = picture(trial.in_use, Some(Subject::Socket(scene.props[prop].socket)), None)?;
    let mut details = vec![Detail { image: grip, caption: "The grip".to_owned() }];
    let mut findings: Vec<_> = trial.prop_findings().filter(|finding| finding.place.is_some()).collect();
    findings.dedup_by_key(|finding| &finding.code);
    for finding in findings.into_iter().take(MOST_FINDINGS) {
        let caption = format!("{} in {}", finding.code, finding.clip.as_deref().unwrap_or("the rest pose"));
        details.push(Detail { image: picture(finding.moment, None, finding.place)?, caption });
    }
    Ok(Pictures { whole, details })
}

/// The direction from which the prop looks largest, and is least hidden by the body.
fn best_direction(scene: &Scene, cast: &Cast, prop: PropId) -> Vec3 {
    let world = cast.lead().props[prop].world;
    let bounds = scene.props[prop].geometry.parts().own.bounds();
    let [x, y, z] = Vec3::AXES.map(|axis| world.transform_vector3(axis * bounds.size()));
    let body = Bounds::of(cast.outline(scene)).centre();
    let outwards = (world.transform_point3(bounds.centre()) - body).with_y(0.0).normalize_or_zero();
    let merit = |direction: Vec3| {
        let area: f32 = [x.cross(y), y.cross(z), z.cross(x)].map(|face| face.dot(direction).abs()).iter().sum();
        let length = [x, y, z].map(|edge| edge.reject_from(direction).length()).into_iter().fold(0.0, f32::max);
        // From 1 in front of the body or beside it, to 0 straight behind it.
        let clearness = 1.0 + outwards.dot(direction).min(0.0);
        (length + area.sqrt()) * clearness
    };
    let usual = NamedView::ThreeQuarter.of(scene);
    let mut best = usual;
    for direction in TURNS.map(|degrees| Quat::from_rotation_y(degrees.to_radians()) * usual) {
        if merit(direction) > CLEARLY_BETTER * merit(best) {
            best = direction;
        }
    }
    best
}
