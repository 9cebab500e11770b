//! One job's part of a run that several jobs share.

use std::str::FromStr;

/// `K/N` as a flag: the K-th of N parts, counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Shard {
    /// From 0.
    place: usize,
    count: usize,
}

impl Default for Shard {
    /// The whole run.
    fn default() -> Self {
        Self { place: 0, count: 1 }
    }
}

impl Shard {
    /// Whether the item at this place of the whole run is in this part. Items are dealt out in turn, so that slow
    /// neighbours go to different jobs.
    pub fn has(self, item: usize) -> bool {
        item % self.count == self.place
    }

    pub fn keep<T>(self, items: &mut Vec<T>) {
        let mut places = 0..;
        items.retain(|_| places.next().is_some_and(|place| self.has(place)));
    }
}

impl FromStr for Shard {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let numbers = text.split_once('/').map(|(number, count)| (number.trim().parse(), count.trim().parse()));
        match numbers {
            Some((Ok(number), Ok(count))) if (1..=count).contains(&number) => Ok(Self { place: number - 1, count }),
            _ => Err("write K/N with K from 1 to N, such as 2/4"),
        }
    }
}
