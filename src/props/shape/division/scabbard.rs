//! Scabbards: by name, or as a plain sleeve that a blade of the same file would fit into.

use glam::{Mat3, Vec3};

use super::portion::Portion;
use super::shells::{Clump, Shell};
use crate::base::math::Stretch;
use crate::props::shape::faces::{Faces, Purpose};
use crate::props::shape::profile::{Profile, Section, Zone};
use crate::props::shape::solid::Solid;

/// How many of the longest shells are tried as the blade and as the scabbard.
const MOST_TRIED: usize = 8;

const MIDDLE: Zone = Zone { start: 0.25, end: 0.75 };
const ENDS: [Zone; 2] = [Zone { start: 0.02, end: 0.2 }, Zone { start: 0.8, end: 0.98 }];

pub(super) struct Scabbard<'a> {
    pub clump: Clump<'a>,
    /// The blade that is in it.
    pub sheathed: Option<&'a Shell>,
    /// A point that is nearer to its mouth than to its other end.
    towards_mouth: Option<Vec3>,
}

/// Something long, measured in the model.
struct Rod {
    profile: Profile,
    axis: Stretch,
    /// The direction in which it is thinnest.
    normal: Vec3,
    /// Of its middle half.
    width: f32,
    thickness: f32,
}

impl Rod {
    fn new(faces: &Faces, places: &[usize]) -> Option<Self> {
        let solid = Solid::new(&faces.triangles_at(places))?;
        let profile = Profile::new(&solid, Mat3::IDENTITY);
        let axis = solid.axis();
        let extents = [Section::span, |section: &Section| section.thickness];
        let [across, through] = extents.map(|extent| profile.typical(MIDDLE, extent) * axis.length());
        let normal = Vec3::from(solid.model_from_solid.matrix3.z_axis) / axis.length();
        Some(Self { profile, axis, normal, width: across.max(through), thickness: across.min(through) })
    }

    fn length(&self) -> f32 {
        self.axis.length()
    }

    /// From 0 at its low end to 1 at its high end.
    fn place(&self, point: Vec3) -> f32 {
        (point - self.axis.low).dot(self.axis.direction()) / self.length()
    }

    /// The lesser extent of its sections in a zone.
    fn stoutness(&self, zone: Zone) -> f32 {
        self.profile.average(zone, |section| section.span().min(section.thickness)) * self.length()
    }

    fn is_blade(&self) -> bool {
        let is_needle = self.width < 0.025 * self.length();
        self.length() > 3.5 * self.width && (self.width > 1.7 * self.thickness || is_needle)
    }

    fn would_take(&self, blade: &Self) -> bool {
        (0.55..1.4).contains(&(self.length() / blade.length()))
            && (0.98 * blade.width..(2.4 * blade.width).max(0.07 * self.length())).contains(&self.width)
            && self.thickness > 1.2 * blade.thickness
    }

    /// Whether a blade lies in it. The blade's shell may take in the hilt.
    fn holds(&self, blade: &Self) -> bool {
        let [first, second] = [blade.axis.low, blade.axis.high].map(|end| self.place(end));
        let covered = first.max(second).min(1.0) - first.min(second).max(0.0);
        covered > 0.7
            && self.axis.direction().dot(blade.axis.direction()).abs() > 0.99
            && self.axis.distance(blade.axis.at(0.5)) < 0.5 * self.width + 0.02 * self.length()
    }

    /// If it is a sword with this blade, the middle of its hilt.
    fn hilt(&self, blade: &Self) -> Option<Vec3> {
        let [low, high] = ENDS.map(|end| self.stoutness(end));
        let share = if low > high { ENDS[0] } else { ENDS[1] }.at(0.5);
        let is_bare = self.width < 1.5 * blade.width && self.thickness < 2.0 * blade.thickness;
        let has_hilt =
            low.max(high) > 1.25 * blade.thickness.max(low.min(high)) && blade.length() > 0.45 * self.length();
        // A crossbow's prod or a gun's grip stands out further than a guard.
        let is_slim = self.profile.most(Zone::new(0.0, 1.0), Section::breadth) < 0.55;
        (is_bare && has_hilt && is_slim).then(|| self.axis.at(share))
    }
}

impl<'a> Scabbard<'a> {
    /// `clumps` are the shells of `all` that touch. Something else is always left.
    pub fn find(faces: &Faces, all: &Clump<'a>, clumps: &[Clump<'a>]) -> Option<Self> {
        let mut rest = all.clone();
        let named = rest.take(|shell| shell.tag.purpose == Some(Purpose::Scabbard));
        let by_shape = Self::by_shape(faces, all, clumps);
        if named.shells.is_empty() {
            return by_shape;
        }
        // A sword that is never drawn may have no blade, and its scabbard has to stand for that.
        let length = named.length(faces);
        let is_sword = |clump: &Clump<'a>| clump.clone().take(|shell| !named.has(shell)).length(faces) > 0.7 * length;
        if !clumps.iter().any(is_sword) {
            return None;
        }
        let agreeing = by_shape.filter(|found| found.clump.shells.iter().any(|shell| named.has(shell)));
        let mut scabbard = agreeing.unwrap_or(Self { clump: Clump::default(), sheathed: None, towards_mouth: None });
        scabbard.clump.take(|shell| named.has(shell));
        scabbard.clump.shells.extend(named.shells);
        Some(scabbard)
    }

    fn by_shape(faces: &Faces, all: &Clump<'a>, clumps: &[Clump<'a>]) -> Option<Self> {
        let mut longest = all.shells.clone();
        longest.sort_by(|a, b| b.bounds.diagonal().total_cmp(&a.bounds.diagonal()));
        let least = 0.4 * longest.get(1)?.bounds.diagonal();
        longest.retain(|shell| shell.bounds.diagonal() > least);
        let measured = |&shell: &&'a Shell| Some((shell, Rod::new(faces, &shell.places)?));
        let rods: Vec<(&Shell, Rod)> = longest.iter().take(MOST_TRIED).filter_map(measured).collect();
        let clump_of = |shell: &Shell| clumps.iter().find(|clump| clump.has(shell));
        let mut found = Vec::new();
        for blade in rods.iter().filter(|(_, rod)| rod.is_blade()) {
            for sleeve in rods.iter().filter(|(_, rod)| rod.would_take(&blade.1)) {
                found.extend(Self::of_pair(faces, [clump_of(blade.0)?, clump_of(sleeve.0)?], blade, sleeve));
            }
        }
        // The scabbard of a second, sheathed sword would also take the bare one.
        found.into_iter().min_by_key(|scabbard| scabbard.sheathed.is_none())
    }

    /// The sleeve with its fittings, if a sword is left without them.
    fn of_pair(
        faces: &Faces,
        [with_blade, with_sleeve]: [&Clump<'a>; 2],
        (blade_shell, blade): &(&'a Shell, Rod),
        (sleeve_shell, sleeve): &(&'a Shell, Rod),
    ) -> Option<Self> {
        let is_sheathed = sleeve.holds(blade);
        let is_plain =
            sleeve.profile.most(Zone::new(0.0, 1.0), Section::breadth) * sleeve.length() < 2.2 * sleeve.width;
        // A knife's handle is as long as its blade, and goes on where that ends.
        let middle = sleeve.axis.at(0.5);
        let is_handle = blade.place(middle).clamp(0.2, 0.8) != blade.place(middle)
            && (middle - blade.axis.low).cross(blade.axis.direction()).length() < sleeve.width;
        if !is_sheathed && (is_handle || !is_plain) {
            return None;
        }
        // A blade may be in several pieces, which are all thinner than its scabbard.
        let is_of_blade = |shell: &Shell| {
            shell
                .corners(faces)
                .all(|corner| (corner - blade.axis.low).dot(blade.normal).abs() < 0.4 * sleeve.thickness)
        };
        let is_fitting = |shell: &Shell| {
            let is_of_sword = shell.tag.source == blade_shell.tag.source && shell.tag.source != sleeve_shell.tag.source;
            let centre = shell.bounds.centre();
            let is_along = (-0.06..1.06).contains(&sleeve.place(centre));
            let off_blade = (centre - blade.axis.low).cross(blade.axis.direction()).length();
            let is_beside_blade = (0.01..0.99).contains(&blade.place(centre));
            // A guard may curve over the mouth.
            let is_guard = shell.corners(faces).any(|corner| (sleeve.place(corner) - 0.5).abs() > 0.512);
            let is_sleeves = match is_sheathed {
                true => {
                    is_beside_blade && !is_guard && !is_of_blade(shell) && (0.0..1.0).contains(&sleeve.place(centre))
                }
                false => is_along && sleeve.axis.distance(centre) < off_blade,
            };
            !std::ptr::eq(shell, *blade_shell) && (std::ptr::eq(shell, *sleeve_shell) || (is_sleeves && !is_of_sword))
        };
        let mut sword = with_blade.clone();
        let mut clump = if sword.has(sleeve_shell) { sword.take(is_fitting) } else { with_sleeve.clone() };
        if is_sheathed {
            // The chape lies beyond the blade's point, at the end that has less beyond it.
            let places = sword.shells.iter().flat_map(|shell| shell.corners(faces)).map(|corner| sleeve.place(corner));
            let [least, most] = places.fold([0.0, 1.0], |[least, most], place| [place.min(least), place.max(most)]);
            let far_end = if -least > most - 1.0 { 1.0 } else { 0.0 };
            let is_chape = |shell: &Shell| (sleeve.place(shell.bounds.centre()) - far_end).abs() < 0.25;
            clump.shells.extend(
                sword.take(|shell| is_chape(shell) && !is_of_blade(shell) && !std::ptr::eq(shell, *blade_shell)).shells,
            );
        }
        let hilt = Rod::new(faces, &sword.places())?.hilt(blade)?;
        let is_drawable = !is_sheathed || !(0.0..1.0).contains(&sleeve.place(hilt));
        is_drawable.then_some(Self {
            clump,
            sheathed: is_sheathed.then_some(blade_shell),
            towards_mouth: is_sheathed.then_some(hilt),
        })
    }

    pub fn portion(&self, faces: &Faces) -> Portion {
        let portion = Portion::new(faces, self.clump.places());
        let sleeve = self.clump.shells.iter().max_by(|a, b| a.area.total_cmp(&b.area));
        let Some(rod) = sleeve.and_then(|shell| Rod::new(faces, &shell.places)) else { return portion };
        let [low, high] = ENDS.map(|end| rod.profile.average(end, Section::girth));
        let is_reversed = self.towards_mouth.map_or(low > high, |point| rod.place(point) < 0.5);
        Portion { line: if is_reversed { rod.axis.reversed() } else { rod.axis }, ..portion }
    }
}
