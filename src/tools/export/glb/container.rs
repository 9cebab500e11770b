//! A GLB as it is put together: its JSON, and the binary chunk that accessors point into.

use std::collections::HashMap;
use std::hash::{BuildHasher, RandomState};
use std::ops::Range;

use glam::Vec3;
use gltf::json::accessor::{ComponentType, GenericComponentType, IndexComponentType, Type, sparse};
use gltf::json::buffer::{Target, View};
use gltf::json::validation::Checked::Valid;
use gltf::json::{Accessor, Buffer, Extras, Index, Root, Value};

use crate::asset::NodeId;
use crate::asset::import::CREATOR;
use crate::base::diagnostic::{Error, Result, bail};
use crate::base::io::FileKind;

/// What an accessor holds, which decides its view's target and whether it states its range.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Usage {
    Positions,
    Attribute,
    Indices,
    Times,
    Data,
}

/// What two accessors must share to be written once.
#[derive(PartialEq, Eq, Hash)]
struct Contents {
    hash: u64,
    component_bytes: usize,
    width: usize,
    usage: Usage,
}

struct Written {
    accessor: Index<Accessor>,
    bytes: Range<usize>,
}

#[derive(Default)]
pub(super) struct Glb {
    pub root: Root,
    binary: Vec<u8>,
    written: HashMap<Contents, Written>,
    hasher: RandomState,
}

pub(super) fn node_index(node: NodeId) -> Index<gltf::json::Node> {
    Index::new(node.index() as u32)
}

pub(super) fn extras(value: &Value) -> Extras {
    serde_json::value::to_raw_value(value).ok()
}

impl Glb {
    /// Lists an extension as used, and gives the entry that an object's `extensions` has for it.
    pub fn extension(&mut self, name: &str, body: Value) -> (String, Value) {
        if !self.root.extensions_used.iter().any(|used| used == name) {
            self.root.extensions_used.push(name.to_owned());
        }
        (name.to_owned(), body)
    }

    pub fn view(&mut self, bytes: &[u8], usage: Usage) -> Index<View> {
        let target = match usage {
            Usage::Positions | Usage::Attribute => Some(Valid(Target::ArrayBuffer)),
            Usage::Indices => Some(Valid(Target::ElementArrayBuffer)),
            Usage::Times | Usage::Data => None,
        };
        let view = View {
            buffer: Index::new(0),
            byte_offset: Some(self.binary.len().into()),
            byte_length: bytes.len().into(),
            byte_stride: None,
            target,
            name: None,
            extensions: None,
            extras: None,
        };
        self.binary.extend(bytes);
        self.binary.resize(self.binary.len().next_multiple_of(4), 0);
        self.root.push(view)
    }

    pub fn floats(&mut self, numbers: &[f32], element: Type, usage: Usage) -> Result<Index<Accessor>> {
        if !numbers.iter().all(|number| number.is_finite()) {
            bail!("a value is beyond what numbers can hold");
        }
        let index = self.accessor(bytemuck::cast_slice(numbers), ComponentType::F32, element, usage);
        if matches!(usage, Usage::Positions | Usage::Times) {
            state_range(&mut self.root.accessors[index.value()], numbers, element);
        }
        Ok(index)
    }

    pub fn joints(&mut self, joints: &[u16]) -> Index<Accessor> {
        self.accessor(bytemuck::cast_slice(joints), ComponentType::U16, Type::Vec4, Usage::Attribute)
    }

    pub fn indices(&mut self, indices: &[u32]) -> Index<Accessor> {
        // The largest number of a type would restart the strip.
        let short = |&index: &u32| u16::try_from(index).ok().filter(|&index| index < u16::MAX);
        match indices.iter().map(short).collect::<Option<Vec<u16>>>() {
            Some(short) => {
                self.accessor(bytemuck::cast_slice(&short), ComponentType::U16, Type::Scalar, Usage::Indices)
            }
            None => self.accessor(bytemuck::cast_slice(indices), ComponentType::U32, Type::Scalar, Usage::Indices),
        }
    }

    /// A morph target's offsets for `count` vertices, of which those not listed stay.
    pub fn offsets(&mut self, count: usize, vertices: &[u32], offsets: &[Vec3]) -> Result<Index<Accessor>> {
        if vertices.is_empty() || vertices.len() * 2 > count || !offsets.iter().all(|offset| offset.is_finite()) {
            let mut dense = vec![Vec3::ZERO; count];
            for (&vertex, &offset) in vertices.iter().zip(offsets) {
                dense[vertex as usize] = offset;
            }
            return self.floats(bytemuck::cast_slice(&dense), Type::Vec3, Usage::Positions);
        }
        let indices = sparse::Indices {
            buffer_view: self.view(bytemuck::cast_slice(vertices), Usage::Data),
            byte_offset: Default::default(),
            component_type: Valid(IndexComponentType(ComponentType::U32)),
            extensions: None,
            extras: None,
        };
        let values = sparse::Values {
            buffer_view: self.view(bytemuck::cast_slice(offsets), Usage::Data),
            byte_offset: Default::default(),
            extensions: None,
            extras: None,
        };
        let mut accessor = zeros(count, ComponentType::F32, Type::Vec3);
        accessor.sparse =
            Some(sparse::Sparse { count: vertices.len().into(), indices, values, extensions: None, extras: None });
        state_range(&mut accessor, bytemuck::cast_slice(&[offsets, &[Vec3::ZERO]].concat()), Type::Vec3);
        Ok(self.root.push(accessor))
    }

    fn accessor(&mut self, bytes: &[u8], component: ComponentType, element: Type, usage: Usage) -> Index<Accessor> {
        let width = element.multiplicity();
        let contents = Contents { hash: self.hasher.hash_one(bytes), component_bytes: component.size(), width, usage };
        if let Some(written) = self.written.get(&contents)
            && self.binary[written.bytes.clone()] == *bytes
        {
            return written.accessor;
        }
        let place = self.binary.len()..self.binary.len() + bytes.len();
        let mut accessor = zeros(bytes.len() / component.size() / width, component, element);
        accessor.buffer_view = Some(self.view(bytes, usage));
        let accessor = self.root.push(accessor);
        self.written.insert(contents, Written { accessor, bytes: place });
        accessor
    }

    pub fn finish(mut self) -> Result<Vec<u8>> {
        let has_binary = !self.binary.is_empty();
        if has_binary {
            let byte_length = self.binary.len().into();
            self.root.push(Buffer { byte_length, name: None, uri: None, extensions: None, extras: None });
        }
        self.root.asset.generator = Some(format!("{CREATOR}{}", env!("CARGO_PKG_VERSION")));
        let json = self.root.to_vec().map_err(|error| Error::new(error.to_string()))?;
        /// The file's header, and those of its two chunks.
        const HEADERS: usize = 12 + 2 * 8;
        let Ok(length) = u32::try_from(HEADERS + json.len().next_multiple_of(4) + self.binary.len()) else {
            bail!("the export would be over the 4 GiB that a GLB can hold");
        };
        let header = gltf::binary::Header { magic: *b"glTF", version: 2, length };
        let glb = gltf::Glb { header, json: json.into(), bin: has_binary.then_some(self.binary.into()) };
        glb.to_vec().map_err(|error| Error::new(error.to_string()))
    }
}

/// Any other GLB is somebody's model.
pub(in crate::tools::export) const EXPORT: FileKind =
    FileKind { noun: "a GLB that rigscope exported", fits: is_export };

fn is_export(bytes: &[u8]) -> bool {
    #[derive(serde::Deserialize)]
    struct Header {
        asset: gltf::json::Asset,
    }
    /// The file's header is followed by the length and the type of its first chunk, which is the JSON.
    const JSON_START: usize = 20;
    let json = bytes.get(JSON_START..).filter(|_| bytes.starts_with(b"glTF")).unwrap_or_default();
    let header = serde_json::Deserializer::from_slice(json).into_iter::<Header>().next().and_then(Result::ok);
    header.and_then(|header| header.asset.generator).is_some_and(|generator| generator.starts_with(CREATOR))
}

/// An accessor without a view, which glTF reads as all zeros.
fn zeros(count: usize, component: ComponentType, element: Type) -> Accessor {
    Accessor {
        buffer_view: None,
        byte_offset: None,
        count: count.into(),
        component_type: Valid(GenericComponentType(component)),
        type_: Valid(element),
        min: None,
        max: None,
        normalized: false,
        sparse: None,
        name: None,
        extensions: None,
        extras: None,
    }
}

fn state_range(accessor: &mut Accessor, numbers: &[f32], element: Type) {
    let width = element.multiplicity();
    let extreme = |pick: fn(f32, f32) -> f32| -> Value {
        (0..width).filter_map(|column| numbers[column..].iter().step_by(width).copied().reduce(pick)).collect()
    };
    accessor.min = Some(extreme(f32::min));
    accessor.max = Some(extreme(f32::max));
}
