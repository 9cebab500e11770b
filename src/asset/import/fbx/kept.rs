//! What an FBX says that only an export needs, and what an export by rigscope says in properties of its own.

use std::sync::Arc;

use glam::DVec3;
use serde_json::{Map, Value};

use super::values::quat;
use crate::asset::{ClipMarks, FbxSpace, KeptOfNode, Levels, Provenance, RotationSpace};

/// The user property of a take that holds its events as JSON.
pub(crate) const TAKE_PROPERTY: &str = "rigscope";
/// The property of the scene's information that holds copyright notices, one to a line.
pub(crate) const NOTICE_PROPERTY: &str = "Copyright";
/// The start of what an export says that it was made by.
pub(crate) const CREATOR: &str = "rigscope ";

/// `None` for axes that are left-handed or not stated.
pub(super) fn space(scene: &ufbx::Scene) -> Option<FbxSpace> {
    let ufbx::CoordinateAxes { right, up, front } = scene.settings.axes;
    let axes = [up, front, right].map(|axis| (axis as u8 / 2, 1 - 2 * (axis as i8 % 2)));
    let metadata = &scene.metadata;
    let is_usable = axes.iter().all(|&(axis, _)| axis < 3)
        && [scene.settings.unit_meters, metadata.root_scale, metadata.geometry_scale].iter().all(|&it| it > 0.0);
    is_usable.then(|| FbxSpace {
        axes,
        centimetres: scene.settings.unit_meters * 100.0,
        turn: quat(metadata.root_rotation),
        top_scale: metadata.root_scale as f32,
        length_scale: metadata.geometry_scale,
    })
}

pub(super) fn of_node(source: &ufbx::Node) -> Option<Arc<KeptOfNode>> {
    let props = &source.element.props;
    let angles = |name: &str| {
        let stated = props.find_prop(name).map(|prop| prop.value_vec4);
        stated.map(|angles| DVec3::new(angles.x, angles.y, angles.z)).filter(|it| it.is_finite()).unwrap_or_default()
    };
    let mut rotation_space = RotationSpace::default();
    if source.use_rotation_space {
        // The seventh order, which is spherical, is read as the first.
        let order = source.rotation_order as u8 % 6;
        rotation_space = RotationSpace { before: angles("PreRotation"), after: angles("PostRotation"), order };
    }
    let holders = [Some(source), source.scale_helper.as_deref(), source.geometry_transform_helper.as_deref()];
    let mut attributes = holders.into_iter().flatten().flat_map(|holder| holder.all_attribs.iter());
    let group = attributes.find_map(|attribute| ufbx::as_lod_group(attribute));
    let levels =
        group.filter(|_| !source.is_scale_helper && !source.is_geometry_transform_helper).map(|group| Levels {
            thresholds: group.lod_levels.iter().skip(1).map(|level| level.distance).collect(),
            are_percentages: group.relative_distances,
        });
    let extras = user_properties(props);
    let is_plain = extras.is_none() && levels.is_none() && rotation_space == RotationSpace::default();
    (!is_plain).then(|| Arc::new(KeptOfNode { extras, rotation_space, levels }))
}

fn user_properties(props: &ufbx::Props) -> Option<Value> {
    let mut extras = Map::new();
    for prop in props.props.iter().filter(|prop| prop.flags.has_any(ufbx::PropFlags::USER_DEFINED)) {
        let value: Value = match prop.type_ {
            ufbx::PropType::Boolean => (prop.value_int != 0).into(),
            ufbx::PropType::Integer => prop.value_int.into(),
            ufbx::PropType::Number => prop.value_vec4.x.into(),
            ufbx::PropType::String => (*prop.value_str).into(),
            _ => continue,
        };
        extras.insert(prop.name.to_string(), value);
    }
    (!extras.is_empty()).then(|| extras.into())
}

pub(super) fn provenance(scene: &ufbx::Scene) -> Provenance {
    let notice = scene.metadata.scene_props.find_prop(NOTICE_PROPERTY);
    // Every tool's own views of the scene are cameras with no node.
    let has_camera = scene.nodes.iter().any(|node| node.camera.is_some() && !node.element.name.starts_with("Producer"));
    let unread =
        [(has_camera, "cameras"), (!scene.lights.is_empty(), "lights"), (!scene.constraints.is_empty(), "constraints")];
    Provenance {
        notices: notice.iter().flat_map(|notice| notice.value_str.lines()).map(Into::into).collect(),
        unread: unread.into_iter().filter(|&(has, _)| has).map(|(_, what)| what.into()).collect(),
        ..Provenance::default()
    }
}

pub(super) fn marks(stack: &ufbx::AnimStack, duration: f64) -> ClipMarks {
    let text = stack.element.props.find_prop(TAKE_PROPERTY);
    text.map(|text| ClipMarks::from_json(&text.value_str, duration)).unwrap_or_default()
}
