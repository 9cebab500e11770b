//! What is measured of each way to hold a prop, for the ranker to weigh.

use super::PropShape;

/// The reader or the sort that has a curve, and the feature that it weighs.
pub(super) type CurveName<'a> = (&'a str, &'a str);

/// Named measures of one candidate. None of them depends on the prop's size, or on how it lies in its model.
#[derive(Clone, Debug)]
pub(super) struct Features {
    /// The name of the reader. Each has weights of its own.
    pub reader: &'static str,
    /// One of the sorts that the reader tells apart. Its weights are added to those that they share.
    pub sort: Option<&'static str>,
    pub values: Vec<(&'static str, f32)>,
}

impl Features {
    pub fn of(reader: &'static str) -> Self {
        Self { reader, sort: None, values: Vec::new() }
    }

    /// Each value with the name of a curve that weighs it.
    pub fn terms(&self) -> impl Iterator<Item = (CurveName<'static>, f32)> {
        let owners = [self.reader].into_iter().chain(self.sort);
        owners.flat_map(|owner| self.values.iter().map(move |&(feature, value)| ((owner, feature), value)))
    }

    pub fn add(&mut self, name: &'static str, value: f32) {
        self.values.push((name, if value.is_nan() { 0.0 } else { value.clamp(-1e3, 1e3) }));
    }

    /// A ratio counts by its logarithm, so that half and double are equally far from one.
    pub fn ratio(&mut self, name: &'static str, ratio: f32) {
        self.add(name, ratio.clamp(1e-3, 1e3).ln());
    }

    pub fn flag(&mut self, name: &'static str, is_so: bool) {
        self.add(name, f32::from(is_so));
    }
}

/// One way to hold a prop, as a reader proposes it.
#[derive(Clone, Debug)]
pub(super) struct Candidate {
    pub shape: PropShape,
    pub features: Features,
}

impl Candidate {
    /// It with either side in front. The features of `sided` change their signs with the side.
    pub fn both_ways(self, sided: &[(&'static str, f32)]) -> [Self; 2] {
        [1.0, -1.0].map(|side| {
            let mut turned = self.clone();
            turned.shape.front *= side;
            for &(name, value) in sided {
                turned.features.add(name, side * value);
            }
            turned
        })
    }
}

/// 0 if there are no values.
pub(super) fn median(values: impl IntoIterator<Item = f32>) -> f32 {
    let mut values: Vec<f32> = values.into_iter().collect();
    let middle = values.len() / 2;
    if values.is_empty() { 0.0 } else { *values.select_nth_unstable_by(middle, f32::total_cmp).1 }
}

/// 0 if there are no values.
pub(super) fn mean(values: impl IntoIterator<Item = f32>) -> f32 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / f32::max(count, 1.0)
}

/// The largest of some sizes, or 0.
pub(super) fn largest(values: impl IntoIterator<Item = f32>) -> f32 {
    values.into_iter().fold(0.0, f32::max)
}
