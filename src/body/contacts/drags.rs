//! Feet that drag over the floor, and the shifts that hold them still or make a step of the drag.

use std::f32::consts::PI;
use std::ops::Range;

use glam::Vec3;

use super::slips::{Feet, RestingSkin};
use crate::anim::compose::World;
use crate::asset::NodeId;
use crate::base::math::{Bounds, fade};
use crate::body::anatomy::{Spot, rolling_outline};
use crate::body::character::Character;
use crate::body::timeline::Timeline;

/// In heights: a foot that is lower than this is down.
const TOUCHING: f32 = 0.01;
/// A foot's outline is rigid where its skin bends, so it is taken to touch as that of a body this many times as large.
const MARGIN: f32 = 1.5;
/// In heights a second: a foot that is slower than this stands.
const STILL: f32 = 0.03;
/// In heights: a step clears the floor by at least the first, and rises by at most the second more.
const CLEARANCE: f32 = 0.018;
const HIGHEST_ARCH: f32 = 0.03;
/// How high a step rises, against its length.
const ARCH: f32 = 0.08;
/// In lengths of a leg: a foot is held against no longer a drag than this.
const LONGEST_HOLD: f32 = 0.45;
/// In seconds: a held foot gets back to the clip's within the first, and a lift is rounded off over the second.
const RETURNING: f32 = 0.25;
const ROUNDING: f32 = 0.035;
/// A body travels if it gets this many heights far within so many seconds on each side.
const TRAVEL: f32 = 0.15;
const TRAVEL_SECONDS: f32 = 2.0;
/// Hips below this share of their standing height sit or lie, and their feet may drag.
const UPRIGHT: f32 = 0.65;

/// One foot in one frame.
#[derive(Clone, Copy)]
struct Footing {
    /// Of its lowest point, above the floor.
    height: f32,
    /// How its slowest point of contact has moved since the frame before, if it touches in both.
    slip: Option<Vec3>,
}

struct Foot {
    /// The bone that is moved to move it.
    handle: NodeId,
    bone: NodeId,
    leg_length: f32,
    /// Its part of the outlines.
    points: Range<usize>,
    /// How high its lowest point is when it stands. Only bare bones have any.
    thickness: f32,
    frames: Vec<Footing>,
}

/// The frames in which a foot slips without a break.
#[derive(Clone, Debug)]
pub(crate) struct Drag {
    /// Its place among the anatomy's legs.
    pub leg: usize,
    /// From the frame before its first slip to that of its last.
    pub first: usize,
    pub last: usize,
    pub length: f32,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Cure {
    /// A foot that bears the body is held, and any other steps.
    Natural,
    /// Every drag becomes a step, this many times as high as usual.
    Step(f32),
}

/// The feet through a clip, in a world whose up is +Y.
pub(crate) struct Footprints {
    feet: Vec<Foot>,
    /// The points of the feet that may be lowest, and where they were in the last frame.
    outlines: Vec<Spot>,
    last_points: Vec<Vec3>,
    skin: Feet,
    hips: Option<NodeId>,
    path: Vec<Vec3>,
    height: f32,
    floor: f32,
    standing_hips: f32,
}

impl Footprints {
    /// `scale` is the size in that world of a unit of the model.
    pub fn new(character: &Character, scale: f32, floor: f32) -> Self {
        let anatomy = character.anatomy();
        let upright = |point: Vec3| anatomy.upright_from_model().transform_point3(point) * scale;
        let standing =
            |spots: &[Spot]| -> Vec<Vec3> { spots.iter().map(|spot| upright(spot.position(&anatomy.world))).collect() };
        let mut feet = Vec::new();
        let mut outlines = Vec::new();
        for leg in &anatomy.legs {
            let limb = &leg.limb;
            let skin = anatomy.skin_below(character.asset(), &[limb.last(), limb.lower.unwrap_or(limb.upper)]);
            let places = standing(&skin);
            let first = outlines.len();
            outlines.extend(rolling_outline(&skin, &places));
            feet.push(Foot {
                handle: limb.lower.and(limb.end).unwrap_or(limb.upper),
                bone: limb.last(),
                leg_length: leg.length * scale,
                points: first..outlines.len(),
                thickness: if anatomy.has_mesh { 0.0 } else { Bounds::of(places).min.y.max(0.0) },
                frames: Vec::new(),
            });
        }
        let height = anatomy.height * scale;
        let at_rest = RestingSkin {
            bones: &outlines.iter().map(|spot| spot.node).collect::<Vec<_>>(),
            points: &standing(&outlines),
            floor: 0.0,
            size: MARGIN * height,
            is_bare: !anatomy.has_mesh,
        };
        let skin = Feet::new(character, at_rest);
        let hips = anatomy.trunk.hips;
        let standing_hips = hips.map_or(0.0, |hips| upright(anatomy.world.position(hips)).y);
        Self { feet, outlines, last_points: Vec::new(), skin, hips, path: Vec::new(), height, floor, standing_hips }
    }

    /// Adds the next frame. The floor has gone by under it by `scrolled` since the clip began.
    pub fn add(&mut self, world: &World, scrolled: Vec3) {
        self.path.push(self.hips.map_or(Vec3::ZERO, |hips| world.position(hips)) - scrolled);
        let origin = scrolled + Vec3::Y * self.floor;
        let points: Vec<Vec3> = self.outlines.iter().map(|spot| spot.position(world) - origin).collect();
        let slips = self.skin.slips(&self.last_points, &points, Vec3::ZERO);
        for foot in &mut self.feet {
            let slip = self.skin.bones().position(|bone| bone == foot.bone).and_then(|place| slips[place]);
            let height = Bounds::of(points[foot.points.clone()].iter().copied()).min.y - foot.thickness;
            foot.frames.push(Footing { height, slip: slip.map(|slip| slip.by) });
        }
        self.last_points = points;
    }

    /// The bone that is moved to move a leg's foot.
    pub fn handle(&self, leg: usize) -> NodeId {
        self.feet[leg].handle
    }

    /// Those that are longer than `least`.
    pub fn drags(&self, leg: usize, timeline: Timeline, least: f32) -> Vec<Drag> {
        let frames: Vec<usize> = (1..self.path.len()).collect();
        let slip = |frame: usize| self.feet[leg].frames[frame].slip;
        let runs = frames.split(|&frame| slip(frame).is_none_or(|slip| self.is_still(slip, timeline)));
        let drag = |run: &[usize]| {
            let sums = run.iter().scan(Vec3::ZERO, |sum, &frame| {
                *sum += slip(frame)?;
                Some(sum.length())
            });
            Some(Drag { leg, first: run.first()? - 1, last: *run.last()?, length: sums.fold(0.0, f32::max) })
        };
        runs.filter_map(drag).filter(|drag| drag.length > least).collect()
    }

    fn is_still(&self, slip: Vec3, timeline: Timeline) -> bool {
        slip.length() <= STILL * self.height * timeline.step()
    }

    /// The share of a drag's frames in which some other foot touches the floor, and slips in a way that `counts`.
    fn share_on_other_foot(&self, drag: &Drag, counts: impl Fn(usize, Vec3) -> bool) -> f32 {
        let others = || self.feet.iter().enumerate().filter(|&(leg, _)| leg != drag.leg);
        let has_one =
            |&frame: &usize| others().any(|(_, foot)| foot.frames[frame].slip.is_some_and(|slip| counts(frame, slip)));
        (drag.first + 1..=drag.last).filter(has_one).count() as f32 / (drag.last - drag.first) as f32
    }

    /// Whether a drag is over ground that stands still, and so no stride of a walk on the spot, nor a part of a fall.
    pub fn is_fault(&self, drag: &Drag, timeline: Timeline) -> bool {
        let radius = timeline.radius(TRAVEL_SECONDS) as usize;
        let middle = drag.first.midpoint(drag.last);
        let [from, to] = [middle.saturating_sub(radius), (middle + radius).min(self.path.len() - 1)];
        let travels = (self.path[to] - self.path[from]).with_y(0.0).length() > TRAVEL * self.height;
        let has_standing_foot = self.share_on_other_foot(drag, |_, slip| self.is_still(slip, timeline)) > 0.4;
        let is_upright = |hips: &Vec3| hips.y - self.floor >= UPRIGHT * self.standing_hips;
        self.path[drag.first..=drag.last].iter().any(is_upright) && (travels || has_standing_foot)
    }

    /// Those of a leg's drags that are faults.
    pub fn faults(&self, leg: usize, timeline: Timeline, shortest: f32) -> Vec<Drag> {
        self.drags(leg, timeline, shortest).into_iter().filter(|drag| self.is_fault(drag, timeline)).collect()
    }

    /// For each frame, the shift of a leg's foot that cures some of its drags.
    pub fn cure(&self, leg: usize, drags: &[Drag], cure: Cure, timeline: Timeline) -> Vec<Vec3> {
        let foot = &self.feet[leg];
        let mut shifts = vec![Vec3::ZERO; self.path.len()];
        let mut lifts = vec![0.0_f32; self.path.len()];
        for drag in drags {
            let contact = self.contact_around(drag);
            let is_slower = |frame: usize, slip: Vec3| {
                foot.frames[frame].slip.is_some_and(|own| slip.length() < 0.5 * own.length())
            };
            // A loop would not close if a foot ended elsewhere than it began.
            let is_at_seam = timeline.is_loop && (contact.start == 0 || contact.end == self.path.len());
            let bears = self.share_on_other_foot(drag, is_slower) < 0.6;
            match cure {
                Cure::Natural if bears && drag.length < LONGEST_HOLD * foot.leg_length && !is_at_seam => {
                    self.hold(drag, contact, timeline, &mut shifts);
                }
                Cure::Natural => self.step(drag, 1.0, &mut lifts),
                Cure::Step(factor) => self.step(drag, factor, &mut lifts),
            }
        }
        let rounded = timeline.smoothed(&lifts, ROUNDING);
        for ((shift, lift), rounded) in shifts.iter_mut().zip(lifts).zip(rounded) {
            shift.y = lift.max(rounded);
        }
        if timeline.is_loop {
            let last = shifts.len() - 1;
            shifts[last] = shifts[0];
        }
        shifts
    }

    /// The frames around a drag in which its foot stays on the floor.
    fn contact_around(&self, drag: &Drag) -> Range<usize> {
        let frames = &self.feet[drag.leg].frames;
        let is_up = |&frame: &usize| frames[frame].height >= TOUCHING * self.height;
        let start = (0..drag.first).rfind(is_up).map_or(0, |up| up + 1);
        start..(drag.last + 1..frames.len()).find(is_up).unwrap_or(frames.len())
    }

    /// Keeps the foot in the middle of its drag, for as long as it is down.
    fn hold(&self, drag: &Drag, contact: Range<usize>, timeline: Timeline, shifts: &mut [Vec3]) {
        let frames = &self.feet[drag.leg].frames;
        let mut undone = vec![Vec3::ZERO];
        for footing in &frames[drag.first + 1..=drag.last] {
            undone.push(undone[undone.len() - 1] - footing.slip.unwrap_or_default());
        }
        // A clip's first and last poses are what it is blended from and to, so they stay if they can.
        let kept = match () {
            () if contact.start == 0 => Vec3::ZERO,
            () if contact.end == frames.len() => undone[undone.len() - 1],
            () => undone[undone.len() - 1] / 2.0,
        };
        let is_down = |&frame: &usize| frames[frame].height < TOUCHING * self.height;
        let radius = timeline.radius(RETURNING).max(1) as usize;
        let [before, after] = [contact.start.saturating_sub(radius), (contact.end + radius).min(frames.len()) - 1];
        let before = (before..contact.start).rfind(is_down).unwrap_or(before);
        let after = (contact.end..after).find(is_down).unwrap_or(after);
        for (frame, shift) in shifts.iter_mut().enumerate().take(after + 1).skip(before) {
            let share = match frame {
                _ if frame < contact.start => 1.0 - fade(frame as f32, before as f32, contact.start as f32),
                _ if frame >= contact.end => fade(frame as f32, (contact.end - 1) as f32, after as f32),
                _ => 1.0,
            };
            *shift += (undone[frame.clamp(drag.first, drag.last) - drag.first] - kept) * share;
        }
    }

    /// Lifts the foot in an arch from where its drag begins to where it ends.
    fn step(&self, drag: &Drag, factor: f32, lifts: &mut [f32]) {
        let arch = (ARCH * drag.length).min(HIGHEST_ARCH * self.height);
        for (frame, lift) in lifts.iter_mut().enumerate().take(drag.last).skip(drag.first + 1) {
            let share = (frame - drag.first) as f32 / (drag.last - drag.first) as f32;
            let wanted = (CLEARANCE * self.height + arch * (share * PI).sin()) * factor;
            *lift = (wanted - self.feet[drag.leg].frames[frame].height).max(0.0);
        }
    }
}
