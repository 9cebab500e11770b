//! The text of a BVH file: a tree of joints, then a row of numbers for each frame.

use glam::Vec3;

use crate::asset::NodeId;
use crate::base::diagnostic::{Error, Result, WarningCode, Warnings, bail};
use crate::base::limits;

/// The most that one number of the motion takes in memory: itself, and a quaternion made of it alone.
const BYTES_A_NUMBER: usize = 20;
/// An error quotes no more of a word than this many characters.
const LONGEST_QUOTE: usize = 40;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Quantity {
    Position,
    Rotation,
    Scale,
}

/// One column of the motion.
#[derive(Clone, Copy, Debug)]
pub(super) struct Channel {
    pub quantity: Quantity,
    /// 0, 1 or 2, for X, Y or Z.
    pub axis: usize,
    pub column: usize,
}

#[derive(Debug)]
pub(super) struct Joint {
    pub name: String,
    /// Always earlier in the list.
    pub parent: Option<NodeId>,
    pub offset: Vec3,
    pub channels: Vec<Channel>,
}

#[derive(Debug)]
pub(super) struct Bvh {
    pub joints: Vec<Joint>,
    /// In seconds.
    pub frame_time: f64,
    pub frames: usize,
    columns: usize,
    numbers: Vec<f32>,
}

impl Bvh {
    pub fn parse(text: &str, warnings: &mut Warnings) -> Result<Self> {
        let mut words = Words { lines: text.lines(), rest: "", line: 0 };
        Self::read(&mut words, warnings).map_err(|error| error.at_line(words.line.max(1)))
    }

    pub fn row(&self, frame: usize) -> &[f32] {
        &self.numbers[frame * self.columns..][..self.columns]
    }

    fn read(words: &mut Words, warnings: &mut Warnings) -> Result<Self> {
        words.expect("HIERARCHY")?;
        let joints = hierarchy(words)?;
        words.expect("Frames")?;
        let declared = words.number("the number of frames")?;
        words.expect("Frame")?;
        words.expect("Time")?;
        let frame_time = words.number("the frame time")?;
        if frame_time <= 0.0 && declared > 1.0 {
            return Err(Error::new(format!("a frame time of {frame_time} is not usable"))
                .with_hint("it is the seconds between two frames, such as 0.033333"));
        }
        let columns = joints.iter().map(|joint| joint.channels.len()).sum();
        let mut bvh = Self { joints, frame_time: frame_time.max(0.0), frames: 0, columns, numbers: Vec::new() };
        while let Some(row) = words.rest_or_next_line() {
            bvh.push_row(row)?;
        }
        if bvh.frames as f64 != declared {
            let message = format!("the header says {declared} frames, but the file has {}", bvh.frames);
            warnings.add(WarningCode::RepairedData, message);
        }
        Ok(bvh)
    }

    fn push_row(&mut self, row: &str) -> Result<()> {
        limits::KEYS.check(self.frames + 1)?;
        limits::DECODED_BYTES.check((self.numbers.len() + self.columns) * BYTES_A_NUMBER)?;
        let mut words = row.split_whitespace();
        let before = self.numbers.len();
        for word in words.by_ref().take(self.columns) {
            self.numbers.push(number(word, "a number")? as f32);
        }
        let count = self.numbers.len() - before + words.count();
        if count != self.columns {
            bail!("frame {} has {count} numbers, but the joints have {} channels", self.frames, self.columns);
        }
        self.frames += 1;
        Ok(())
    }
}

/// Reads the joints, up to and including the word `MOTION`.
fn hierarchy(words: &mut Words) -> Result<Vec<Joint>> {
    let mut joints: Vec<Joint> = Vec::new();
    let mut open: Vec<NodeId> = Vec::new();
    let mut columns = 0;
    loop {
        let inside = open.last().copied();
        let wanted = match inside {
            Some(_) => "`OFFSET`, `CHANNELS`, `JOINT`, `End Site` or `}`",
            None if joints.is_empty() => "`ROOT`",
            None => "`ROOT` or `MOTION`",
        };
        let word = words.next(wanted)?;
        let name = match (word.to_ascii_uppercase().as_str(), inside) {
            ("ROOT", None) | ("JOINT", Some(_)) => words.name().to_owned(),
            ("END", Some(parent)) => {
                words.name();
                format!("{}_end", joints[parent].name)
            }
            ("OFFSET", Some(joint)) => {
                for axis in 0..3 {
                    joints[joint].offset[axis] = words.number("a number of the offset")? as f32;
                }
                continue;
            }
            ("CHANNELS", Some(joint)) if joints[joint].channels.is_empty() => {
                joints[joint].channels = channels(words, columns)?;
                columns += joints[joint].channels.len();
                continue;
            }
            ("}", Some(_)) => {
                open.pop();
                continue;
            }
            ("MOTION", None) if !joints.is_empty() => return Ok(joints),
            _ => return Err(unexpected(word, wanted)),
        };
        limits::NAME_BYTES.check(name.len())?;
        limits::NODES.check(joints.len() + 1)?;
        limits::DEPTH.check(open.len() + 1)?;
        words.expect("{")?;
        open.push(NodeId::new(joints.len()));
        joints.push(Joint { name, parent: inside, offset: Vec3::ZERO, channels: Vec::new() });
    }
}

/// Reads what follows the word `CHANNELS`.
fn channels(words: &mut Words, first_column: usize) -> Result<Vec<Channel>> {
    const COUNT: &str = "a number of channels from 0 to 9";
    const CHANNEL: &str = "a channel such as `Xposition` or `Zrotation`";
    let word = words.next(COUNT)?;
    let count = word.parse::<usize>().ok().filter(|&count| count <= 9).ok_or_else(|| unexpected(word, COUNT))?;
    let mut channels = Vec::new();
    for column in first_column..first_column + count {
        let word = words.next(CHANNEL)?;
        let lower = word.to_ascii_lowercase();
        let axis = ['x', 'y', 'z'].iter().position(|&letter| lower.starts_with(letter));
        let (quantity, axis) = match (lower.get(1..), axis) {
            (Some("position"), Some(axis)) => (Quantity::Position, axis),
            (Some("rotation"), Some(axis)) => (Quantity::Rotation, axis),
            (Some("scale"), Some(axis)) => (Quantity::Scale, axis),
            _ => return Err(unexpected(word, CHANNEL)),
        };
        channels.push(Channel { quantity, axis, column });
    }
    Ok(channels)
}

/// Exporters that follow the system's locale write a decimal comma.
fn number(word: &str, wanted: &str) -> Result<f64> {
    let parsed = word.parse::<f64>().or_else(|_| word.replace(',', ".").parse());
    parsed.ok().filter(|&number| (number as f32).is_finite()).ok_or_else(|| unexpected(word, wanted))
}

fn unexpected(word: &str, wanted: &str) -> Error {
    let start: String = word.chars().take(LONGEST_QUOTE).collect();
    Error::new(format!("found `{}` in place of {wanted}", start.escape_debug()))
}

/// The words of the header. A brace is a word of its own, and a colon counts as a space.
struct Words<'a> {
    lines: std::str::Lines<'a>,
    /// What is left of the current line.
    rest: &'a str,
    line: usize,
}

impl<'a> Words<'a> {
    /// Takes what is left of this line or, if that is blank, the next line that is not.
    fn rest_or_next_line(&mut self) -> Option<&'a str> {
        loop {
            let rest = std::mem::take(&mut self.rest).trim_start_matches(is_gap);
            if !rest.is_empty() {
                return Some(rest);
            }
            self.rest = self.lines.next()?;
            self.line += 1;
        }
    }

    fn next(&mut self, wanted: &str) -> Result<&'a str> {
        let Some(rest) = self.rest_or_next_line() else { bail!("the file ends before {wanted}") };
        let end = rest.find(|character| is_gap(character) || "{}".contains(character)).unwrap_or(rest.len());
        let (word, rest) = rest.split_at(end.max(1));
        self.rest = rest;
        Ok(word)
    }

    fn expect(&mut self, keyword: &str) -> Result<()> {
        let wanted = format!("`{keyword}`");
        let word = self.next(&wanted)?;
        if word.eq_ignore_ascii_case(keyword) { Ok(()) } else { Err(unexpected(word, &wanted)) }
    }

    fn number(&mut self, wanted: &str) -> Result<f64> {
        number(self.next(wanted)?, wanted)
    }

    /// A joint's name, which may hold spaces and colons: the rest of the line, up to a brace.
    fn name(&mut self) -> &'a str {
        let (name, rest) = self.rest.split_at(self.rest.find('{').unwrap_or(self.rest.len()));
        self.rest = rest;
        name.trim()
    }
}

fn is_gap(character: char) -> bool {
    character.is_whitespace() || character == ':'
}
