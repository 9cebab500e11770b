//! Reading generated props, whose handles are known because the generators put them there.

pub mod arsenal;
mod guns;
mod parts;
pub mod training;
pub mod workshop;

use glam::{Affine3A, Quat, Vec3};
use rayon::prelude::*;

use self::workshop::Workshop;
use super::*;

use crate::base::math::Stretch;

/// How a prop is really held.
#[derive(Clone, Copy)]
pub struct Label {
    pub kind: Kind,
    pub handle: Stretch,
    pub front: Option<Vec3>,
    pub is_two_edged: bool,
    pub is_reversible: bool,
    /// If it has none, the right thing is to be unsure.
    pub has_handle: bool,
    /// The width of a hand that suits it.
    pub palm: f32,
}

impl Label {
    /// What is wrong with a reading, if anything.
    pub fn fault_of(&self, shape: &PropShape) -> Option<&'static str> {
        let agrees =
            |cosine: f32, either: bool| (if either { cosine.abs() } else { cosine }) > 40_f32.to_radians().cos();
        let has_direction = self.handle.length() > 1e-3 * self.palm;
        if !self.has_handle {
            shape.doubt.is_none().then_some("sure")
        } else if self.handle.distance(shape.grip) > self.palm / 2.0 {
            Some("handle")
        } else if has_direction && !agrees(shape.thumb.dot(self.handle.direction()), self.is_reversible) {
            Some("thumb")
        } else if self.front.is_some_and(|wanted| !agrees(shape.front.dot(wanted.normalize()), self.is_two_edged)) {
            Some("front")
        } else {
            None
        }
    }

    pub fn transformed(self, matrix: Affine3A) -> Self {
        let [low, high] = [self.handle.low, self.handle.high].map(|end| matrix.transform_point3(end));
        let front = self.front.map(|front| matrix.transform_vector3(front));
        Self { handle: Stretch { low, high }, front, palm: self.palm * matrix.matrix3.determinant().cbrt(), ..self }
    }
}

/// Turns, moves and scales a prop at random.
pub fn scramble(shop: &mut Workshop, label: Label) -> Label {
    let turn = Quat::from_array([(); 4].map(|()| shop.any(-1.0, 1.0))).normalize();
    let shift = Vec3::from([(); 3].map(|()| shop.any(-2.0, 2.0)));
    let scale = 10_f32.powf(shop.any(-2.0, 3.0));
    let matrix = Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, shift * scale);
    transform(shop, label, matrix)
}

/// Makes half of all props stubbier, slimmer or flatter, as an artist's style would.
pub fn restyle(shop: &mut Workshop, label: Label) -> Label {
    if shop.chance(0.5) {
        return label;
    }
    let [length, thickness] = [shop.any(0.62, 1.1), shop.any(0.8, 1.5)];
    let scale =
        if label.kind.is_gun() { Vec3::new(length, 0.9, thickness) } else { Vec3::new(1.0, length, thickness.sqrt()) };
    transform(shop, label, Affine3A::from_scale(scale))
}

fn transform(shop: &mut Workshop, label: Label, matrix: Affine3A) -> Label {
    for (_, place) in &mut shop.places {
        *place = matrix.transform_point3(*place);
    }
    for corner in shop.triangles.as_flattened_mut() {
        *corner = matrix.transform_point3(*corner);
    }
    label.transformed(matrix)
}

/// Triangles of which their file says nothing.
pub fn nameless(triangles: &[[Vec3; 3]]) -> Faces {
    Faces { triangles: triangles.to_vec(), tags: vec![Tag::default(); triangles.len()] }
}

pub fn read(triangles: &[[Vec3; 3]], hints: Hints) -> Option<Readings> {
    let faces = nameless(triangles);
    let division = Division::of(&faces);
    Readings::of(faces.among(&division.own), Hints { has_rival: division.has_rival, ..hints })
}

#[derive(Debug, Default)]
struct Tally {
    unsure: usize,
    total: usize,
    right: usize,
    right_kind: usize,
    wrong_and_sure: usize,
}

fn tally(sort: &arsenal::Sort, seeds: std::ops::Range<u64>) -> Tally {
    let mut tally = Tally::default();
    for seed in seeds {
        let mut shop = Workshop::new(seed);
        let label = (sort.make)(&mut shop);
        let label = restyle(&mut shop, label);
        let label = scramble(&mut shop, label);
        let shape = read(&shop.triangles, Hints::default()).unwrap().best(None);
        let is_right = label.fault_of(&shape).is_none();
        tally.total += 1;
        tally.unsure += usize::from(shape.doubt.is_some());
        tally.right += usize::from(is_right);
        tally.right_kind += usize::from(shape.kind.is_akin_to(label.kind));
        tally.wrong_and_sure += usize::from(!is_right && shape.doubt.is_none());
    }
    tally
}

#[test]
fn nameless_props_of_every_kind_are_understood_however_they_are_turned_moved_and_scaled() {
    let tallies: Vec<Tally> = arsenal::SORTS.par_iter().map(|sort| tally(sort, 0..10)).collect();
    for (sort, tally) in arsenal::SORTS.iter().zip(tallies) {
        assert!(tally.right >= 7 && tally.right_kind >= 7 && tally.wrong_and_sure <= 1, "{}: {tally:?}", sort.name);
    }
}

/// The manual's figures for generated props.
#[test]
#[ignore = "takes a minute"]
fn the_score_on_generated_props() {
    let tallies: Vec<_> = arsenal::SORTS.par_iter().map(|sort| (sort.name, tally(sort, 10_000..10_020))).collect();
    let sum = |count: fn(&Tally) -> usize| tallies.iter().map(|(_, tally)| count(tally)).sum::<usize>();
    let [total, right, wrong_and_sure] =
        [sum(|tally| tally.total), sum(|tally| tally.right), sum(|tally| tally.wrong_and_sure)];
    println!(
        "{tallies:?}\n{right} of {total} right, {wrong_and_sure} wrong and sure, {} unsure",
        sum(|tally| tally.unsure)
    );
    assert!(right * 100 >= total * 90 && wrong_and_sure * 100 <= total * 3);
}

pub fn made(name: &str, seed: u64) -> (Workshop, Label) {
    let mut shop = Workshop::new(seed);
    let label = (arsenal::SORTS.iter().find(|sort| sort.name == name).unwrap().make)(&mut shop);
    (shop, label)
}

fn named(name: &str) -> Hints {
    Hints { names: vec![name.to_owned()], ..Hints::default() }
}

#[test]
fn a_misleading_name_does_not_outweigh_a_clear_shape() {
    let (shop, label) = made("sword", 1);
    let shape = read(&shop.triangles, named("SM_Pistol_01")).unwrap().best(None);
    assert_eq!((shape.kind, label.fault_of(&shape)), (Kind::Blade, None));
}

#[test]
fn a_name_tells_a_dagger_from_a_claymore_of_the_same_shape() {
    let (shop, _) = made("sword", 2);
    let size = |name| read(&shop.triangles, named(name)).unwrap().best(None).life_size;
    assert!(size("RustyDagger02") < 0.5 && size("claymore") > 1.2);
}

#[test]
fn a_name_suggests_a_kind_by_its_own_words_and_not_by_letters_inside_others() {
    for (name, kind) in [
        ("SM_BattleAxe01", Some(Kind::Hafted)),
        ("warhammer", Some(Kind::Hafted)),
        ("longsword", Some(Kind::Blade)),
        ("Cross_Bow", Some(Kind::Rifle)),
        ("AK-47", Some(Kind::Rifle)),
        ("balanced_sword", Some(Kind::Blade)),
        ("combat_knife", Some(Kind::Blade)),
        ("spearmint_mug", Some(Kind::Other)),
        ("elbow_pad", None),
        ("cross_word", None),
        ("windshield", None),
    ] {
        assert_eq!(named(name).named_kind(), kind, "{name}");
    }
}

#[test]
fn a_ball_is_held_by_its_middle_and_called_unsure() {
    let mut shop = Workshop::new(0);
    shop.ball(3.0, 4.0, 0.1);
    let shape = read(&shop.triangles, Hints::default()).unwrap().best(None);
    assert_eq!((shape.kind, shape.doubt), (Kind::Other, Some(Doubt::Unfamiliar)));
    assert!(shape.grip.distance(Vec3::new(3.0, 4.0, 0.0)) < 0.01);
}

#[test]
fn of_two_things_in_one_file_the_larger_is_read_and_called_unsure() {
    let (mut shop, label) = made("sword", 3);
    shop.rod(workshop::Outline::Square, [0.5, 0.0], [0.5, 0.4], 0.1, 0.06);
    let shape = read(&shop.triangles, Hints::default()).unwrap().best(None);
    assert_eq!((label.fault_of(&shape), shape.doubt), (None, Some(Doubt::SeveralThings)));
}

#[test]
fn degenerate_meshes_are_refused_or_read_without_a_panic() {
    let flat = [Vec3::ZERO, Vec3::X, Vec3::Y];
    assert!(read(&[], Hints::default()).is_none());
    assert!(read(&[[Vec3::ONE; 3], [Vec3::NAN, Vec3::X, Vec3::Y]], Hints::default()).is_none());
    for triangles in [
        vec![flat],
        vec![flat.map(|corner| corner * 1e-15)],
        vec![flat.map(|corner| corner * 1e15)],
        vec![[Vec3::ZERO, Vec3::X, Vec3::Y * 1e-7]],
        vec![flat, flat.map(|corner| corner + 1e6)],
    ] {
        let Some(readings) = read(&triangles, Hints::default()) else { continue };
        for kind in Kind::ALL {
            let shape = readings.best(Some(kind));
            assert!(shape.is_finite() && shape.kind == kind && shape.doubt.is_some(), "{triangles:?}: {shape:?}");
        }
    }
}

#[test]
fn a_knuckle_bow_is_before_the_fingers_even_if_the_blade_thins_the_other_way() {
    use self::workshop::Outline::{Round, Wedge};
    for side in [1.0, -1.0] {
        let mut shop = Workshop::new(0);
        shop.rod(Round, [0.0, 0.0], [0.0, 0.13], 0.028, 0.028);
        shop.rod(Round, [-0.1, 0.135], [0.1, 0.135], 0.012, 0.012);
        shop.rod(Wedge, [0.0, 0.14], [0.0, 1.05], 0.025, 0.006);
        shop.rod(Round, [0.0, 0.0], [0.06 * side, 0.01], 0.008, 0.008);
        shop.rod(Round, [0.06 * side, 0.01], [0.06 * side, 0.135], 0.008, 0.008);
        let shape = read(&shop.triangles, named("rapier")).unwrap().best(None);
        assert!(shape.front.x * side > 0.9, "{side}: {}", shape.front);
    }
}
