//! The one accessor decoder: every component type, strides, sparse storage and zero fill.

use gltf::json::accessor::{ComponentType, sparse};
use gltf::json::validation::Checked;
use gltf::json::{Accessor, Index, Root};

use super::buffers::{Buffers, View};
use super::lists::at;
use crate::base::diagnostic::{Error, Result, bail};

/// Trusts the accessors' counts, which `budget::check` has bounded.
pub(super) struct Reader<'a> {
    pub root: &'a Root,
    pub buffers: &'a Buffers<'a>,
}

/// What an accessor's elements are made of.
#[derive(Clone, Copy)]
pub(super) struct Layout {
    pub count: usize,
    pub width: usize,
    component: ComponentType,
    normalized: bool,
}

impl Layout {
    /// Maps stored integers to the range 0..1 or -1..1, if the accessor says so.
    pub fn normalise(self, values: &mut [f32]) {
        let largest = match self.component {
            _ if !self.normalized => return,
            ComponentType::I8 => 127.0,
            ComponentType::U8 => 255.0,
            ComponentType::I16 => 32_767.0,
            ComponentType::U16 => 65_535.0,
            ComponentType::U32 | ComponentType::F32 => return,
        };
        for value in values.iter_mut() {
            *value = (*value / largest).max(-1.0);
        }
    }
}

/// What an accessor's components are read as.
trait Number: Copy + Default {
    fn from_integer(integer: i64) -> Self;
    fn from_float(float: f32) -> Self;
}

impl Number for f32 {
    fn from_integer(integer: i64) -> Self {
        integer as Self
    }

    fn from_float(float: f32) -> Self {
        float
    }
}

impl Number for u32 {
    fn from_integer(integer: i64) -> Self {
        integer as Self
    }

    fn from_float(float: f32) -> Self {
        float as Self
    }
}

impl Reader<'_> {
    pub fn layout(&self, index: Index<Accessor>) -> Result<Layout> {
        layout(at(&self.root.accessors, index.value(), "accessor")?)
            .map_err(|error| error.about(format!("accessor {index}")))
    }

    /// The accessor's numbers, all finite, where each element must have `width` of them.
    pub fn floats(&self, index: Index<Accessor>, width: usize) -> Result<Vec<f32>> {
        let mut values: Vec<f32> = self.read(index, width)?;
        self.layout(index)?.normalise(&mut values);
        match values.iter().position(|value| !value.is_finite()) {
            Some(place) => bail!("accessor {index}: element {} is NaN or infinite", place / width),
            None => Ok(values),
        }
    }

    pub fn indices(&self, index: Index<Accessor>) -> Result<Vec<u32>> {
        self.read(index, 1)
    }

    fn read<T: Number>(&self, index: Index<Accessor>, width: usize) -> Result<Vec<T>> {
        let layout = self.layout(index)?;
        let accessor = &self.root.accessors[index.value()];
        self.elements(accessor, layout, width).map_err(|error| error.about(format!("accessor {index}")))
    }

    fn elements<T: Number>(&self, accessor: &Accessor, layout: Layout, width: usize) -> Result<Vec<T>> {
        if layout.width != width {
            bail!("its elements have {} numbers where {width} are needed", layout.width);
        }
        let offset = accessor.byte_offset.map_or(0, |offset| offset.0);
        let mut values = match accessor.buffer_view {
            Some(view) => decode(self.buffers.view(view.value())?, offset, layout)?,
            None => vec![T::default(); layout.count * width],
        };
        if let Some(sparse) = &accessor.sparse {
            self.replace_sparse(sparse, layout, &mut values)?;
        }
        Ok(values)
    }

    fn replace_sparse<T: Number>(&self, sparse: &sparse::Sparse, layout: Layout, values: &mut [T]) -> Result<()> {
        let Checked::Valid(component) = sparse.indices.component_type else {
            bail!("its sparse index type is unknown")
        };
        let count = usize::try_from(sparse.count.0).unwrap_or(usize::MAX);
        let packed = |view: usize| self.buffers.view(view).map(|view| View { stride: None, ..view });
        let index_layout = Layout { count, width: 1, component: component.0, normalized: false };
        let index_view = packed(sparse.indices.buffer_view.value())?;
        let places: Vec<u32> = decode(index_view, sparse.indices.byte_offset.0, index_layout)?;
        let value_view = packed(sparse.values.buffer_view.value())?;
        let replacements = decode(value_view, sparse.values.byte_offset.0, Layout { count, ..layout })?;
        for (place, element) in places.into_iter().zip(replacements.chunks_exact(layout.width)) {
            if place as usize >= layout.count {
                bail!("sparse index {place} is past its {} elements", layout.count);
            }
            values[place as usize * layout.width..][..layout.width].copy_from_slice(element);
        }
        Ok(())
    }
}

fn layout(accessor: &Accessor) -> Result<Layout> {
    let (Checked::Valid(component), Checked::Valid(kind)) = (accessor.component_type, accessor.type_) else {
        bail!("its type or component type is unknown");
    };
    let count = usize::try_from(accessor.count.0).unwrap_or(usize::MAX);
    Ok(Layout { count, width: kind.multiplicity(), component: component.0, normalized: accessor.normalized })
}

fn decode<T: Number>(View { bytes, stride }: View, offset: u64, layout: Layout) -> Result<Vec<T>> {
    let Layout { count, width, component, .. } = layout;
    let size = component.size() * width;
    let stride = stride.unwrap_or(size);
    if count == 0 {
        return Ok(Vec::new());
    }
    if stride < size {
        bail!("its stride of {stride} bytes is less than an element's {size}");
    }
    let span =
        || bytes.get(usize::try_from(offset).ok()?..)?.get(..(count - 1).checked_mul(stride)?.checked_add(size)?);
    let bytes = span().ok_or_else(|| {
        Error::new(format!("{count} elements from byte {offset} do not fit in its view of {} bytes", bytes.len()))
    })?;
    Ok(match component {
        ComponentType::I8 => gather(bytes, stride, layout, |b| T::from_integer(i8::from_le_bytes(b).into())),
        ComponentType::U8 => gather(bytes, stride, layout, |b| T::from_integer(u8::from_le_bytes(b).into())),
        ComponentType::I16 => gather(bytes, stride, layout, |b| T::from_integer(i16::from_le_bytes(b).into())),
        ComponentType::U16 => gather(bytes, stride, layout, |b| T::from_integer(u16::from_le_bytes(b).into())),
        ComponentType::U32 => gather(bytes, stride, layout, |b| T::from_integer(u32::from_le_bytes(b).into())),
        ComponentType::F32 => gather(bytes, stride, layout, |b| T::from_float(f32::from_le_bytes(b))),
    })
}

fn gather<T, const SIZE: usize>(
    bytes: &[u8],
    stride: usize,
    layout: Layout,
    convert: impl Fn([u8; SIZE]) -> T,
) -> Vec<T> {
    let mut values = Vec::with_capacity(layout.count * layout.width);
    let size = SIZE * layout.width;
    if stride == size {
        values.extend(bytes.as_chunks().0.iter().map(|&component| convert(component)));
        return values;
    }
    for element in bytes.chunks(stride) {
        values.extend(element[..size].as_chunks().0.iter().map(|&component| convert(component)));
    }
    values
}
