//! Animations.

use std::sync::Arc;

use gltf::json::animation::{self as source, Channel};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Animation, Index, Root};

use super::accessor::Reader;
use super::lists::{at, each};
use crate::asset::{Clip, Interpolation, Mesh, NodeId, Property, Track};
use crate::base::diagnostic::{Result, WarningCode, Warnings, bail};

pub(super) fn read(root: &Root, reader: &Reader, meshes: &[Mesh], warnings: &mut Warnings) -> Result<Vec<Arc<Clip>>> {
    let mut importer = Importer { root, reader, meshes, warnings, decoded: vec![None; root.accessors.len()] };
    let mut clips = Vec::new();
    for (index, animation) in root.animations.iter().enumerate() {
        let name = animation.name.clone().filter(|name| !name.is_empty()).unwrap_or(format!("animation_{index}"));
        let tracks = each(&animation.channels, "channel", |channel| importer.track(animation, channel, &name))
            .map_err(|error| error.about(format!("animation {index}")))?;
        let tracks: Vec<Track> = tracks.into_iter().flatten().collect();
        let end = tracks.iter().filter_map(|track| track.times.last().copied()).fold(0.0, f32::max);
        clips.push(Arc::new(Clip { name, start: 0.0, duration: end.into(), tracks }));
    }
    Ok(clips)
}

struct Importer<'a> {
    root: &'a Root,
    reader: &'a Reader<'a>,
    meshes: &'a [Mesh],
    warnings: &'a mut Warnings,
    /// By accessor, so that tracks share what the file shares.
    decoded: Vec<Option<Arc<[f32]>>>,
}

impl Importer<'_> {
    fn numbers(&mut self, accessor: Index<Accessor>, width: usize) -> Result<Arc<[f32]>> {
        let fits = self.reader.layout(accessor)?.width == width;
        let slot = &mut self.decoded[accessor.value()];
        match slot {
            Some(numbers) if fits => Ok(numbers.clone()),
            _ => Ok(slot.insert(self.reader.floats(accessor, width)?.into()).clone()),
        }
    }

    fn track(&mut self, animation: &Animation, channel: &Channel, clip: &str) -> Result<Option<Track>> {
        let node = channel.target.node.value();
        let mesh = at(&self.root.nodes, node, "node")?.mesh;
        let morphs = mesh.map_or(0, |mesh| self.meshes[mesh.value()].channels.len());
        let property = match channel.target.path {
            Checked::Valid(source::Property::Translation) => Property::Translation,
            Checked::Valid(source::Property::Rotation) => Property::Rotation,
            Checked::Valid(source::Property::Scale) => Property::Scale,
            Checked::Valid(source::Property::MorphTargetWeights) if morphs > 0 => {
                Property::Weights { first: 0, count: morphs }
            }
            path => {
                let reason =
                    if path == Checked::Invalid { "its `path` is unknown" } else { "the node has no morph targets" };
                let message = format!("clip `{clip}`: a channel of node {node} is ignored, because {reason}");
                self.warnings.add(WarningCode::UnsupportedFeature, message);
                return Ok(None);
            }
        };
        let sampler = at(&animation.samplers, channel.sampler.value(), "sampler")?;
        let interpolation = match sampler.interpolation {
            Checked::Valid(source::Interpolation::Step) => Interpolation::Step,
            Checked::Valid(source::Interpolation::Linear) => Interpolation::Linear,
            Checked::Valid(source::Interpolation::CubicSpline) => Interpolation::Cubic,
            Checked::Invalid => bail!("its interpolation is unknown"),
        };
        let width = if matches!(property, Property::Weights { .. }) { 1 } else { property.width() };
        let per_key = property.width() * if interpolation == Interpolation::Cubic { 3 } else { 1 };
        let keys = self.reader.layout(sampler.input)?.count;
        let output = self.reader.layout(sampler.output)?;
        if output.count * output.width != keys * per_key {
            bail!("its {keys} keys need {} numbers, but it has {}", keys * per_key, output.count * output.width);
        }
        let times = self.numbers(sampler.input, 1)?;
        let values = self.numbers(sampler.output, width)?;
        if times.is_empty() {
            self.warnings.add(WarningCode::RepairedData, format!("clip `{clip}`: a channel without keys is ignored"));
            return Ok(None);
        }
        let mut track = Track { node: NodeId::new(node), property, interpolation, times, values };
        if track.times[0] < 0.0 || !track.times.is_sorted_by(|a, b| a < b) {
            let message =
                format!("clip `{clip}` has negative, repeated or unsorted key times; the later of equal keys counts");
            self.warnings.add(WarningCode::KeyTimes, message);
            sort_keys(&mut track, per_key);
        }
        Ok(Some(track))
    }
}

fn sort_keys(track: &mut Track, per_key: usize) {
    if track.times.is_sorted() {
        return;
    }
    let mut order: Vec<usize> = (0..track.times.len()).collect();
    order.sort_by(|&a, &b| track.times[a].total_cmp(&track.times[b]));
    track.values = order.iter().flat_map(|&key| &track.values[key * per_key..][..per_key]).copied().collect();
    track.times = order.iter().map(|&key| track.times[key]).collect();
}
