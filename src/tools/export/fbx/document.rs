//! What an FBX says around its objects: who wrote it, its axes and its rate, and the lists that importers go by.

use indexmap::IndexMap;

use super::objects::Objects;
use super::records::{self, CREATION_TIME, FILE_ID, MAGIC, Raw, Record, VERSION, choice, double, integer, text, time};
use super::takes::Take;
use crate::asset::FbxSpace;
use crate::asset::import::{CREATOR, NOTICE_PROPERTY};
use crate::base::diagnostic::Result;
use crate::base::io::FileKind;
use crate::tools::export::assembly::Assembly;

/// Any other FBX is somebody's model.
pub(in crate::tools::export) const EXPORT: FileKind =
    FileKind { noun: "an FBX that rigscope exported", fits: is_export };

/// The rates that FBX has a number for.
const TIME_MODES: [(f64, i32); 13] = [
    (120.0, 1),
    (100.0, 2),
    (60.0, 3),
    (50.0, 4),
    (48.0, 5),
    (30.0, 6),
    (30_000.0 / 1001.0, 9),
    (25.0, 10),
    (24.0, 11),
    (24_000.0 / 1001.0, 13),
    (96.0, 15),
    (72.0, 16),
    (60_000.0 / 1001.0, 17),
];
const CUSTOM_TIME_MODE: i32 = 14;

fn is_export(bytes: &[u8]) -> bool {
    /// The header's `Creator` lies within this many bytes.
    const HEADER: usize = 512;
    let header = &bytes[..bytes.len().min(HEADER)];
    bytes.starts_with(MAGIC) && header.windows(CREATOR.len()).any(|window| window == CREATOR.as_bytes())
}

pub(super) fn file(
    assembly: &Assembly,
    space: &FbxSpace,
    fps: f64,
    takes: &[Take],
    objects: Objects,
) -> Result<Vec<u8>> {
    let creator = format!("{CREATOR}{}", env!("CARGO_PKG_VERSION"));
    let first = takes.first().map_or("", |take| &take.name);
    let document = Record::new("Document").value(1_i64).value("Scene").value("Scene");
    let document = document.properties([text("ActiveAnimStackName", first)]).with("RootNode", 0_i64);
    records::file(&[
        header(&creator, &assembly.provenance.notices.join("\n")),
        Record::new("FileId").value(Raw(&FILE_ID)),
        Record::new("CreationTime").value(CREATION_TIME),
        Record::new("Creator").value(&*creator),
        settings(space, fps, takes.first().map_or(0, Take::end)),
        Record::new("Documents").with("Count", 1).child(document),
        Record::new("References"),
        definitions(&objects.records),
        Record::new("Objects").children(objects.records),
        Record::new("Connections").children(objects.connections),
        Record::new("Takes").with("Current", first).children(takes.iter().map(take_entry)),
    ])
}

fn header(creator: &str, notice: &str) -> Record {
    let mut stamp = Record::new("CreationTimeStamp").with("Version", 1000);
    let fields = ["Year", "Month", "Day", "Hour", "Minute", "Second", "Millisecond"];
    for (field, value) in fields.into_iter().zip([1970, 1, 1, 10, 0, 0, 0]) {
        stamp = stamp.with(field, value);
    }
    let mut about = Record::new("MetaData").with("Version", 100);
    for field in ["Title", "Subject", "Author", "Keywords", "Revision"] {
        about = about.with(field, "");
    }
    let information = Record::new("SceneInfo")
        .value("GlobalInfo\0\x01SceneInfo")
        .value("UserData")
        .with("Type", "UserData")
        .with("Version", 100)
        .child(about.with("Comment", notice))
        .properties((!notice.is_empty()).then(|| text(NOTICE_PROPERTY, notice)));
    Record::new("FBXHeaderExtension")
        .with("FBXHeaderVersion", 1003)
        .with("FBXVersion", VERSION)
        .with("EncryptionType", 0)
        .child(stamp)
        .with("Creator", creator)
        .child(information)
}

fn settings(space: &FbxSpace, fps: f64, end: i64) -> Record {
    let mut properties = Vec::new();
    let [up, front, right] = space.axes;
    for (name, (axis, sign)) in [("UpAxis", up), ("FrontAxis", front), ("CoordAxis", right), ("OriginalUpAxis", up)] {
        properties.extend([integer(name, axis.into()), integer(&format!("{name}Sign"), sign.into())]);
    }
    let mode =
        TIME_MODES.iter().find(|(rate, _)| (rate - fps).abs() < 1e-3).map_or(CUSTOM_TIME_MODE, |&(_, mode)| mode);
    properties.extend([
        double("UnitScaleFactor", space.centimetres),
        double("OriginalUnitScaleFactor", space.centimetres),
        choice("TimeMode", mode),
        time("TimeSpanStart", 0),
        time("TimeSpanStop", end),
        double("CustomFrameRate", fps),
    ]);
    Record::new("GlobalSettings").with("Version", 1000).properties(properties)
}

/// Autodesk's SDK drops all objects of a kind that is not listed here.
fn definitions(objects: &[Record]) -> Record {
    let mut counts = IndexMap::from([("GlobalSettings", 1)]);
    for object in objects {
        *counts.entry(object.name).or_default() += 1;
    }
    let kinds = counts.iter().map(|(&kind, &count)| Record::new("ObjectType").value(kind).with("Count", count));
    Record::new("Definitions").with("Version", 100).with("Count", counts.values().sum::<i32>()).children(kinds)
}

fn take_entry(take: &Take) -> Record {
    let span = |name| Record::new(name).value(0_i64).value(take.end());
    let entry = Record::new("Take").value(&*take.name).with("FileName", &*format!("{}.tak", take.name));
    entry.child(span("LocalTime")).child(span("ReferenceTime"))
}
