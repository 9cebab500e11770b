//! The binary container of FBX 7.4: a tree of named records, each with a list of typed values.

use glam::{DAffine3, DMat4, DVec3};

use crate::base::diagnostic::{Result, bail};

pub(super) const VERSION: i32 = 7400;
pub(super) const MAGIC: &[u8] = b"Kaydara FBX Binary  \0\x1a\0";
/// Autodesk's SDK reads an empty scene unless these three agree: the two ids are a checksum of the time.
pub(super) const CREATION_TIME: &str = "1970-01-01 10:00:00:000";
pub(super) const FILE_ID: [u8; 16] = 0x28b32aebb624ccc2bfc8b02aa92bfcf1_u128.to_be_bytes();
const FOOTER_ID: [u8; 16] = 0xfabcab09d0c8d466b176fb831cf7267e_u128.to_be_bytes();
const LAST_BYTES: [u8; 16] = 0xf85a8c6adef5d97eece90ce3758f290b_u128.to_be_bytes();
/// Ends a list of records.
const NULL_RECORD: [u8; 13] = [0; 13];
/// A shorter array is not worth the time that compressing takes.
const LEAST_COMPRESSED: usize = 2048;

/// A value of a record. Readers take the types as exact.
pub(super) trait Field {
    fn encode(self, out: &mut Vec<u8>);
}

/// Bytes that are no text.
pub(super) struct Raw<'a>(pub &'a [u8]);

macro_rules! numbers {
    ($($number:ty: $single:literal $array:literal),*) => {$(
        impl Field for $number {
            fn encode(self, out: &mut Vec<u8>) {
                out.push($single);
                out.extend_from_slice(&self.to_le_bytes());
            }
        }

        impl Field for &[$number] {
            fn encode(self, out: &mut Vec<u8>) {
                encode_array($array, self.len(), bytemuck::cast_slice(self), out);
            }
        }
    )*};
}

numbers!(i32: b'I' b'i', i64: b'L' b'l', f32: b'F' b'f', f64: b'D' b'd');

fn encode_array(letter: u8, count: usize, bytes: &[u8], out: &mut Vec<u8>) {
    let packed = (bytes.len() >= LEAST_COMPRESSED).then(|| miniz_oxide::deflate::compress_to_vec_zlib(bytes, 1));
    let stored = packed.as_deref().unwrap_or(bytes);
    out.push(letter);
    for number in [count, usize::from(packed.is_some()), stored.len()] {
        out.extend_from_slice(&(number as u32).to_le_bytes());
    }
    out.extend_from_slice(stored);
}

fn encode_bytes(letter: u8, bytes: &[u8], out: &mut Vec<u8>) {
    out.push(letter);
    out.extend_from_slice(&(bytes.len() as u32).to_le_bytes());
    out.extend_from_slice(bytes);
}

impl Field for bool {
    fn encode(self, out: &mut Vec<u8>) {
        out.extend([b'C', self.into()]);
    }
}

impl Field for &str {
    fn encode(self, out: &mut Vec<u8>) {
        encode_bytes(b'S', self.as_bytes(), out);
    }
}

impl Field for Raw<'_> {
    fn encode(self, out: &mut Vec<u8>) {
        encode_bytes(b'R', self.0, out);
    }
}

impl Field for DAffine3 {
    fn encode(self, out: &mut Vec<u8>) {
        DMat4::from(self).to_cols_array()[..].encode(out);
    }
}

impl Field for &[DVec3] {
    fn encode(self, out: &mut Vec<u8>) {
        bytemuck::cast_slice::<DVec3, f64>(self).encode(out);
    }
}

#[derive(Default)]
pub(super) struct Record {
    pub name: &'static str,
    count: u32,
    values: Vec<u8>,
    children: Vec<Record>,
    /// Whether it ends in a null record even if it has no children, as an object must.
    is_block: bool,
}

impl Record {
    pub fn new(name: &'static str) -> Self {
        Self { name, ..Self::default() }
    }

    pub fn block(name: &'static str) -> Self {
        Self { is_block: true, ..Self::new(name) }
    }

    /// An entry of `Properties70`, without its values.
    pub fn property(name: &str, kind: &str, label: &str, flags: &str) -> Self {
        Self::new("P").value(name).value(kind).value(label).value(flags)
    }

    pub fn value(mut self, value: impl Field) -> Self {
        value.encode(&mut self.values);
        self.count += 1;
        self
    }

    pub fn vector(self, vector: DVec3) -> Self {
        self.value(vector.x).value(vector.y).value(vector.z)
    }

    pub fn child(self, child: Self) -> Self {
        self.children([child])
    }

    pub fn children(mut self, children: impl IntoIterator<Item = Self>) -> Self {
        self.children.extend(children);
        self
    }

    /// Adds a child that has one value.
    pub fn with(self, name: &'static str, value: impl Field) -> Self {
        self.child(Self::new(name).value(value))
    }

    pub fn properties(self, properties: impl IntoIterator<Item = Self>) -> Self {
        self.child(Self::block("Properties70").children(properties))
    }

    fn write(&self, out: &mut Vec<u8>) {
        let start = out.len();
        for number in [0, self.count, self.values.len() as u32] {
            out.extend_from_slice(&number.to_le_bytes());
        }
        out.push(self.name.len() as u8);
        out.extend_from_slice(self.name.as_bytes());
        out.extend_from_slice(&self.values);
        for child in &self.children {
            child.write(out);
        }
        if self.is_block || self.count == 0 || !self.children.is_empty() {
            out.extend_from_slice(&NULL_RECORD);
        }
        let end = out.len() as u32;
        out[start..start + 4].copy_from_slice(&end.to_le_bytes());
    }
}

pub(super) fn integer(name: &str, value: i32) -> Record {
    Record::property(name, "int", "Integer", "").value(value)
}

pub(super) fn choice(name: &str, value: i32) -> Record {
    Record::property(name, "enum", "", "").value(value)
}

pub(super) fn flag(name: &str, value: bool) -> Record {
    Record::property(name, "bool", "", "").value(i32::from(value))
}

pub(super) fn double(name: &str, value: f64) -> Record {
    Record::property(name, "double", "Number", "").value(value)
}

/// A number that can be animated.
pub(super) fn number(name: &str, value: f64) -> Record {
    Record::property(name, "Number", "", "A").value(value)
}

pub(super) fn text(name: &str, value: &str) -> Record {
    Record::property(name, "KString", "", "").value(value)
}

pub(super) fn time(name: &str, ticks: i64) -> Record {
    Record::property(name, "KTime", "Time", "").value(ticks)
}

/// The whole file.
pub(super) fn file(records: &[Record]) -> Result<Vec<u8>> {
    let mut out = MAGIC.to_vec();
    out.extend(VERSION.to_le_bytes());
    for record in records {
        record.write(&mut out);
    }
    if u32::try_from(out.len()).is_err() {
        bail!("the export would be over the 4 GiB that an FBX can hold");
    }
    out.extend(NULL_RECORD);
    out.extend(FOOTER_ID);
    out.resize((out.len() + 1).next_multiple_of(16) + 4, 0);
    out.extend(VERSION.to_le_bytes());
    out.extend([0; 120]);
    out.extend(LAST_BYTES);
    Ok(out)
}
