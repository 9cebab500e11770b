//! A shot's table as it is written. Only this knows which keys were given, so the rules between keys are here.

use std::sync::LazyLock;

use serde::de::{self, DeserializeSeed, MapAccess};
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::{Map, Value};

use super::entry::{Entry, Limits, Lists};
use crate::base::diagnostic::{Error, Result};

/// Keys that say the same thing in different ways. A table has one of each group at most, and a shot's key replaces
/// the whole group in the defaults.
const ALTERNATIVES: [&[&str]; 7] = [
    &["file", "files"],
    &["clip", "clip_index", "clips", "bind_pose"],
    &["time", "frame", "phase", "times", "frames", "phases"],
    &["mirror", "mirrors"],
    &["stance", "stances"],
    &["eye", "view"],
    &["instances", "side_by_side"],
];
/// Besides the limits, what a shot takes from the defaults even with `inherit = false`.
const ALWAYS_INHERITED: [&str; 4] = ["file", "files", "size", "missing_textures"];
const SHARES: [&str; 4] = ["phase", "phases", "budget", "local_limit"];

static KNOWN: LazyLock<Vec<String>> = LazyLock::new(names_of::<Entry>);
static KNOWN_NAMES: LazyLock<Vec<&str>> = LazyLock::new(|| KNOWN.iter().map(String::as_str).collect());
static LISTS: LazyLock<Vec<String>> = LazyLock::new(names_of::<Lists>);
static LIMITS: LazyLock<Vec<String>> = LazyLock::new(names_of::<Limits>);

fn fields(options: &impl Serialize) -> Result<Map<String, Value>> {
    serde_json::to_value(options).and_then(serde_json::from_value).map_err(|error| Error::new(error.to_string()))
}

fn names_of<T: Default + Serialize>() -> Vec<String> {
    fields(&T::default()).expect("default options hold nothing that cannot be written").keys().cloned().collect()
}

/// Every key is known, and its value has the right type.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub(super) struct Keys(Map<String, Value>);

/// What is wrong with a key.
pub(super) struct Mistake {
    pub key: String,
    pub error: Error,
}

impl Mistake {
    pub fn new(key: &str, what: &str, hint: &str) -> Self {
        Self { key: key.to_owned(), error: Error::new(format!("`{key}` {what}")).with_hint(hint) }
    }
}

impl Keys {
    /// The keys that say these options. Fails for a path that is not Unicode.
    pub fn of<T: Default + Serialize>(options: &T) -> Result<Self> {
        let unsaid = fields(&T::default())?;
        let mut keys = fields(options)?;
        keys.retain(|key, value| unsaid.get(key) != Some(value));
        Ok(Self(keys))
    }

    pub fn entry(&self) -> Result<Entry> {
        Entry::deserialize(&self.0).map_err(|error| Error::new(error.to_string()))
    }

    /// The keys that only one of two tables has, or that have another value in each.
    pub fn differing<'a>(&'a self, other: &'a Self) -> impl Iterator<Item = &'a str> {
        let added = other.0.keys().filter(|key| !self.0.contains_key(*key));
        self.0.keys().chain(added).filter(|key| self.0.get(*key) != other.0.get(*key)).map(String::as_str)
    }

    /// A switch that is off says nothing.
    fn says(&self, key: &str) -> bool {
        self.0.get(key).is_some_and(|value| value != false)
    }

    /// Finds what the types cannot rule out.
    pub fn check(&self) -> Result<(), Mistake> {
        for group in ALTERNATIVES {
            if let [first, second, ..] = group.iter().filter(|key| self.says(key)).collect::<Vec<_>>()[..] {
                return Err(Mistake::new(second, &format!("cannot be used with `{first}`"), "keep one of them"));
            }
        }
        for (key, value) in &self.0 {
            let items = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            let mut numbers = items.iter().filter_map(Value::as_f64);
            if LISTS.contains(key) && items.is_empty() {
                return Err(Mistake::new(key, "is empty, which makes no shot", "list something, or remove the key"));
            }
            if SHARES.contains(&key.as_str()) && numbers.clone().any(|share| !(0.0..=1.0).contains(&share)) {
                return Err(Mistake::new(key, "is a share, from 0 to 1", "for 5%, write 0.05"));
            }
            if LIMITS.contains(key) && numbers.any(|limit| limit < 0.0) {
                return Err(Mistake::new(key, "is negative", "use 0 or more"));
            }
            if key == "name" && value == "" {
                return Err(Mistake::new(key, "is empty", "name the shot, or remove the key"));
            }
        }
        Ok(())
    }

    /// This shot, with the defaults for what it leaves open.
    pub fn over(&self, defaults: &Self) -> Self {
        let mut keys = defaults.0.clone();
        if self.0.get("inherit").is_some_and(|inherit| inherit == false) {
            keys.retain(|key, _| ALWAYS_INHERITED.contains(&key.as_str()) || LIMITS.contains(key));
        }
        for group in ALTERNATIVES.iter().filter(|group| group.iter().any(|key| self.says(key))) {
            keys.retain(|key, _| !group.contains(&key.as_str()));
        }
        // `mirror = false` is a choice, where the other switches that are off say nothing.
        if self.0.contains_key("mirror") {
            keys.remove("mirrors");
        }
        if ["eye", "view", "focus"].iter().any(|key| self.says(key)) {
            keys.remove("cameras");
        }
        keys.extend(self.0.clone());
        Self(keys)
    }
}

/// Reads key by key. Serde would not notice an unknown key among the flattened parts of an [`Entry`], nor keep the
/// line of a wrong value.
impl<'de> Deserialize<'de> for Keys {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> de::Visitor<'de> for Keys {
    type Value = Self;

    fn expecting(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        f.write_str("a table of a shot's keys")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut table: A) -> Result<Self, A::Error> {
        while let Some(KnownKey(key)) = table.next_key()? {
            let value = table.next_value_seed(ValueOf(&key))?;
            self.0.insert(key, value);
        }
        Ok(self)
    }
}

struct KnownKey(String);

impl<'de> Deserialize<'de> for KnownKey {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let key = String::deserialize(deserializer)?;
        if KNOWN.contains(&key) { Ok(Self(key)) } else { Err(de::Error::unknown_field(&key, &KNOWN_NAMES)) }
    }
}

/// Reads a value that suits this key.
struct ValueOf<'a>(&'a str);

impl<'de> DeserializeSeed<'de> for ValueOf<'_> {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, deserializer: D) -> Result<Value, D::Error> {
        let value = Value::deserialize(deserializer)?;
        let alone = Map::from_iter([(self.0.to_owned(), value.clone())]);
        Entry::deserialize(alone).map_err(de::Error::custom)?;
        Ok(value)
    }
}
