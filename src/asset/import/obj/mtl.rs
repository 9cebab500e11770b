//! What an MTL file says. ufbx would drop the options of its textures, and knows keywords in one letter case only.

use std::collections::HashMap;

use glam::{Vec2, Vec3};

use super::spelling::number;
use crate::asset::import::fbx::BRIGHTEST_SHARE;
use crate::asset::import::fbx::values::linear_from_srgb;
use crate::base::diagnostic::{WarningCode, Warnings};
use crate::base::io::paths;

/// The options of a texture, and the most values that each takes. Any after the first must be numbers.
const OPTIONS: [(&str, usize); 14] = [
    ("-s", 3),
    ("-o", 3),
    ("-t", 3),
    ("-mm", 2),
    ("-bm", 1),
    ("-clamp", 1),
    ("-imfchan", 1),
    ("-blendu", 1),
    ("-blendv", 1),
    ("-boost", 1),
    ("-cc", 1),
    ("-texres", 1),
    ("-type", 1),
    ("-colorspace", 1),
];

/// A picture, and how it is laid on. V counts from its bottom.
#[derive(Clone)]
pub(super) struct Map {
    pub file: String,
    pub scale: Vec2,
    pub offset: Vec2,
    pub is_clamped: bool,
    /// Of a normal map.
    pub strength: f32,
    /// The place in RGBA of the channel that `-imfchan` names.
    pub channel: Option<usize>,
}

/// One material. Colours are linear.
#[derive(Clone, Default)]
pub(super) struct Described {
    pub colour: Option<Vec3>,
    pub emission: Option<Vec3>,
    pub opacity: Option<f32>,
    pub transparency: Option<f32>,
    pub shininess: Option<f32>,
    pub roughness: Option<f32>,
    pub metalness: Option<f32>,
    pub colour_map: Option<Map>,
    pub emission_map: Option<Map>,
    pub opacity_map: Option<Map>,
    pub normal_map: Option<Map>,
}

/// The materials of any number of files.
#[derive(Default)]
pub(super) struct Library {
    materials: Vec<Described>,
    by_name: HashMap<String, usize>,
    by_folded_name: HashMap<String, usize>,
}

impl Library {
    pub fn find(&self, name: &str) -> Option<&Described> {
        let place = self.by_name.get(name).or_else(|| self.by_folded_name.get(&paths::folded(name)))?;
        Some(&self.materials[*place])
    }

    pub fn read(&mut self, text: &str, warnings: &mut Warnings) {
        let is_from_blender = text.starts_with("# Blender");
        let first = self.materials.len();
        for (line_number, line) in (1..).zip(text.lines()) {
            let (keyword, rest) = first_word(line);
            let keyword = keyword.to_lowercase();
            if keyword == "newmtl" {
                self.begin(without_comment(rest), line_number, warnings);
            } else if let Some(material) = self.materials[first..].last_mut()
                && material.take(&keyword, rest, is_from_blender).is_none()
            {
                let message = format!("line {line_number} of its material library is left out: `{:.60}`", line.trim());
                warnings.add(WarningCode::RepairedData, message);
            }
        }
        for material in &mut self.materials[first..] {
            material.make_linear(is_from_blender);
        }
    }

    fn begin(&mut self, name: &str, line_number: usize, warnings: &mut Warnings) {
        if name.is_empty() {
            let message = format!("its material library is damaged: the material on line {line_number} has no name");
            warnings.add(WarningCode::MissingTexture, message);
        } else {
            self.by_name.insert(name.to_owned(), self.materials.len());
            self.by_folded_name.insert(paths::folded(name), self.materials.len());
        }
        self.materials.push(Described::default());
    }
}

impl Described {
    /// `None` if the statement is a known one, and cannot be read.
    fn take(&mut self, keyword: &str, rest: &str, is_from_blender: bool) -> Option<()> {
        let numbers: Vec<f32> = rest.split_whitespace().filter(|&word| word != "-halo").map_while(number).collect();
        let colour = match numbers[..] {
            [grey] => Some(Vec3::splat(grey)),
            [red, green, blue, ..] => Some(Vec3::new(red, green, blue)),
            _ => None,
        };
        let amount = numbers.first().copied();
        match keyword {
            "kd" => self.colour = Some(colour?),
            "ke" => self.emission = Some(colour?),
            "d" => self.opacity = Some(amount?),
            "tr" => self.transparency = Some(amount?),
            "ns" => self.shininess = Some(amount?),
            "pr" => self.roughness = Some(amount?),
            "pm" => self.metalness = Some(amount?),
            "map_kd" => self.colour_map = Map::read(rest),
            "map_ke" => self.emission_map = Map::read(rest),
            "map_d" | "map_opacity" => self.opacity_map = Map::read(rest),
            "norm" | "map_norm" => self.normal_map = Map::read(rest),
            // From any other tool, a bump map holds heights.
            "bump" | "map_bump" if is_from_blender && self.normal_map.is_none() => self.normal_map = Map::read(rest),
            _ => {}
        }
        Some(())
    }

    /// Blender writes linear colours, and other tools sRGB, which some count up to 255.
    fn make_linear(&mut self, is_from_blender: bool) {
        let is_in_bytes = self.colour.is_some_and(|colour| colour.max_element() > BRIGHTEST_SHARE);
        for colour in [&mut self.colour, &mut self.emission].into_iter().flatten() {
            *colour = colour.max(Vec3::ZERO);
            if is_in_bytes {
                *colour = linear_from_srgb(*colour / 255.0);
            } else if !is_from_blender {
                *colour = linear_from_srgb(*colour);
            }
        }
    }
}

impl Map {
    /// A file's name, which may have spaces, with options before it or after it. `None` if there is no name.
    fn read(statement: &str) -> Option<Self> {
        let mut map = Self {
            file: String::new(),
            scale: Vec2::ONE,
            offset: Vec2::ZERO,
            is_clamped: false,
            strength: 1.0,
            channel: None,
        };
        let start = map.take_options(without_comment(statement));
        let mut rest = start;
        while !rest.is_empty() && option(first_word(rest).0).is_none() {
            rest = first_word(rest).1;
        }
        map.file = start[..start.len() - rest.len()].trim_end().trim_matches('"').to_owned();
        map.take_options(rest);
        (!map.file.is_empty()).then_some(map)
    }

    /// Gives what follows the options that `text` starts with.
    fn take_options<'a>(&mut self, mut text: &'a str) -> &'a str {
        while let Some((name, most)) = option(first_word(text).0) {
            let (first, mut rest) = first_word(first_word(text).1);
            let mut numbers = Vec::from_iter(number(first));
            while let Some(more) = number(first_word(rest).0).filter(|_| numbers.len() < most) {
                numbers.push(more);
                rest = first_word(rest).1;
            }
            let pair = |default: f32| Vec2::from([0, 1].map(|place| numbers.get(place).copied().unwrap_or(default)));
            match name {
                "-s" => self.scale = pair(1.0),
                "-o" => self.offset = pair(0.0),
                "-bm" => self.strength = pair(1.0).x,
                "-clamp" => self.is_clamped = first.eq_ignore_ascii_case("on"),
                "-imfchan" => self.channel = ["r", "g", "b", "m"].iter().position(|it| it.eq_ignore_ascii_case(first)),
                _ => {}
            }
            text = rest;
        }
        text
    }
}

fn option(word: &str) -> Option<(&'static str, usize)> {
    OPTIONS.into_iter().find(|(name, _)| name.eq_ignore_ascii_case(word))
}

/// A text's first word, and the rest from its second word on.
fn first_word(text: &str) -> (&str, &str) {
    let text = text.trim_start();
    text.split_once(char::is_whitespace).map_or((text, ""), |(word, rest)| (word, rest.trim_start()))
}

/// 3ds Max calls its materials `Material #25`, so a comment needs a space after its mark.
fn without_comment(text: &str) -> &str {
    text.split(" # ").next().unwrap_or(text).trim_end()
}
