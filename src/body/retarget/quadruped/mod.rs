//! Playing one four-legged animal's clips on another, whatever their bones and proportions.
//!
//! The spine, the neck and the tail bend as the source's do at the same place (`turns`). The trunk is carried as high
//! for its legs as the source's (`trunk`). Each foot moves away from its own stance as the source's does (`feet`), and
//! its leg folds in its own way to get there (`legs`).

mod build;
mod feet;
mod kin;
mod legs;
mod reading;
mod trunk;
mod turns;

use std::sync::Arc;

use glam::{Quat, Vec3};

use self::build::{Build, End};
use self::feet::{Foot, Footing};
use self::kin::Kin;
use self::legs::Bender;
use self::reading::Reading;
use self::trunk::{Ends, Trunk};
use self::turns::Turns;
use super::{Tuning, keys, source, times};
use crate::anim::compose::World;
use crate::anim::rebind::Rebind;
use crate::asset::{Clip, NodeId};
use crate::base::math::inverse;
use crate::body::character::Character;
use crate::body::posture::Posture;
use crate::body::timeline::Timeline;

/// How many frames of how many of its own clips are looked at to see which way an animal's joints fold.
const FRAMES_SEEN: usize = 12;
const CLIPS_SEEN: usize = 8;
/// In seconds on each side: how gradually an end of the body sinks or rises for the floor's sake.
const GIVING_WAY: f32 = 0.1;
/// How far to the character's left the source stands, against the character's height.
const APART: f32 = 1.0;

/// All that is worked out once for a source and a character.
#[derive(Debug)]
pub(crate) struct QuadrupedRetargeter {
    source: Build,
    target: Build,
    /// The character's lengths for one of the source's. It is that of the pair of legs which can stride less far.
    scale: f32,
    kin: Option<Kin>,
    turns: Turns,
    trunk: Trunk,
    benders: [Bender; 4],
}

/// Whether two animals are one rig with one set of bone lengths, so that the keys of one are right for the other.
pub(super) fn is_one_rig(source: &Arc<Character>, target: &Arc<Character>, rebind: &Rebind) -> bool {
    Build::new(source).zip(Build::new(target)).is_some_and(|(source, target)| kin::is_one_rig(&source, &target, rebind))
}

impl QuadrupedRetargeter {
    /// `None` unless both stand on four legs.
    pub fn new(source: &Arc<Character>, target: &Arc<Character>) -> Option<Self> {
        let source = Build::new(source)?;
        let target = Build::new(target)?;
        let [front, hind] = End::BOTH.map(|end| target.leg_length(end) / source.leg_length(end));
        let scale = front.min(hind);
        let kin = Kin::find(&source, &target, scale);
        let mut own_frames = Vec::new();
        for clip in target.body.asset().clips.iter().take(CLIPS_SEEN) {
            let times: Vec<f32> =
                (0..FRAMES_SEEN).map(|frame| clip.duration as f32 * frame as f32 / FRAMES_SEEN as f32).collect();
            own_frames.extend(source::postures(&target.body, clip, &times));
        }
        Some(Self {
            turns: kin
                .as_ref()
                .map_or_else(|| Turns::new(&source, &target), |kin| Turns::of_kin(&kin.partners, &target)),
            trunk: Trunk::new(&target),
            benders: [0, 1, 2, 3].map(|leg| Bender::new(&target, leg, &own_frames)),
            source,
            target,
            scale,
            kin,
        })
    }

    /// One of the source's clips as keys of the character. It lasts exactly as long.
    pub fn clip(&self, clip: &Arc<Clip>, tuning: Tuning) -> Clip {
        let (source, target) = (&self.source.body, &self.target.body);
        let times = times::of_keys(source, target, clip);
        let reading = Reading::new(&self.source, clip, &times);
        let tuning = if tuning.is_as_authored { Tuning { planting: 0.0, ..tuning } } else { tuning };
        let twins = self.kin.as_ref().filter(|kin| kin.are_twins && tuning.stride == 1.0);
        let postures = match twins {
            Some(twins) => reading.postures.iter().map(|posture| self.copied(&twins.partners, posture)).collect(),
            None => self.postures(&reading, tuning),
        };
        let mut tracks = keys::tracks(target, &postures, times.as_slice().into());
        tracks.extend(keys::morph_tracks(source.asset(), target.asset(), clip));
        Clip { name: clip.name.clone(), start: clip.start, duration: clip.duration, tracks }
    }

    /// The pose of the same animal at another size.
    fn copied(&self, partners: &[Option<NodeId>], source: &Posture) -> Posture {
        let target = &self.target;
        let mut posture = Posture { turns: vec![Quat::IDENTITY; partners.len()], places: target.body.places.clone() };
        for &node in &target.order {
            if let Some(twin) = partners[node] {
                posture.turns[node] = source.turns[twin];
                posture.places[node] += (source.places[twin] - self.source.body.places[twin]) * self.scale;
            } else if let Some(leader) = target.leaders[node] {
                posture.turns[node] = posture.turns[leader];
                target.attach(&mut posture, node);
            }
        }
        posture
    }

    fn postures(&self, reading: &Reading, tuning: Tuning) -> Vec<Posture> {
        let Self { source, target, scale, .. } = self;
        let mut postures = Vec::new();
        for (of_source, carriage) in reading.postures.iter().zip(&reading.carriages) {
            let mut posture = self.turns.pose(target, of_source, carriage.bearing);
            self.trunk.place(source, target, carriage, scale * tuning.stride, &mut posture);
            postures.push(posture);
        }
        self.move_root(reading, tuning, &mut postures);
        self.give_way(reading.timeline, &mut postures, 1.0, |_, posture| trunk::sinking(target, posture));

        let footings =
            [0, 1, 2, 3].map(|leg| Foot { source, target, reading, leg, scale: *scale, tuning }.footings(&postures));
        let footings = |frame: usize| footings.each_ref().map(|foot| foot[frame]);
        for (frame, posture) in postures.iter_mut().enumerate() {
            for (bender, footing) in self.benders.iter().zip(footings(frame)).filter(|_| self.kin.is_none()) {
                bender.swing(source, &reading.postures[frame], target, footing.free, posture);
            }
            self.step(footings(frame), posture);
        }
        self.give_way(reading.timeline, &mut postures, -1.0, |frame, posture| {
            feet::shortfall(target, footings(frame), posture)
        });
        // A knee rises by less than the body does, so this takes two rounds, and more in a crouch.
        let crouching: Vec<Ends<f32>> = reading.carriages.iter().map(|carriage| carriage.crouching(source)).collect();
        let crouches = crouching.iter().flatten().any(|&share| share > 0.0);
        for _ in 0..2 + usize::from(crouches) {
            for (frame, posture) in postures.iter_mut().enumerate() {
                self.step(footings(frame), posture);
            }
            self.give_way(reading.timeline, &mut postures, 1.0, |frame, posture| {
                let [lying, kneeling] =
                    [trunk::sinking(target, posture), trunk::kneeling(target, posture, crouching[frame])];
                [0, 1].map(|end| lying[end].max(kneeling[end]))
            });
        }
        for (frame, posture) in postures.iter_mut().enumerate() {
            self.step(footings(frame), posture);
            self.trunk.lift(target, posture, feet::stiff_lifts(target, footings(frame), posture));
        }
        trunk::raise_head(target, reading.timeline, &mut postures);
        trunk::lay_tail(target, &mut postures);
        postures
    }

    fn step(&self, footings: [Footing; 4], posture: &mut Posture) {
        for (leg, bender) in self.benders.iter().enumerate() {
            bender.reach(&self.target, footings[leg].ankle(&self.target, leg, posture), posture);
        }
    }

    /// Moves each end of the body up, or with a `sign` of -1 down, smoothly and by no less than it needs to in any frame.
    fn give_way(
        &self,
        timeline: Timeline,
        postures: &mut [Posture],
        sign: f32,
        need: impl Fn(usize, &Posture) -> Ends<f32>,
    ) {
        let needs: Vec<Ends<f32>> = postures.iter().enumerate().map(|(frame, posture)| need(frame, posture)).collect();
        let [front, hind] =
            [0, 1].map(|end| timeline.envelope(&needs.iter().map(|need| need[end]).collect::<Vec<_>>(), GIVING_WAY));
        for (frame, posture) in postures.iter_mut().enumerate() {
            self.trunk.lift(&self.target, posture, [front[frame] * sign, hind[frame] * sign]);
        }
    }

    /// Takes the travel that is on the source's root to the character's.
    fn move_root(&self, reading: &Reading, tuning: Tuning, postures: &mut [Posture]) {
        let (source, target) = (&self.source.body, &self.target.body);
        let Some((from, to)) = source.roots_with(target) else { return };
        let body = self.target.led_by(target.hips);
        let nodes: Vec<NodeId> = self.target.led_by(to).into_iter().filter(|node| !body.contains(node)).collect();
        let start = (reading.origin - self.source.standing_middle()).with_y(0.0);
        for (posture, of_source) in postures.iter_mut().zip(&reading.postures) {
            let travel = (of_source.places[from] - source.places[from] - start) * self.scale;
            trunk::turn_about(posture, &nodes, target.places[to], of_source.turns[from]);
            for &node in &nodes {
                posture.places[node] += (travel * tuning.stride).with_y(travel.y);
            }
        }
    }

    /// The ends of the source's bones at a time of its clip number `clip`, in the space of `world`, which is the
    /// character's pose at that time. The source has legs as long as the character's, and keeps step beside it.
    pub fn source_beside(&self, clip: usize, time: f32, world: &World, is_mirrored: bool) -> Vec<[Vec3; 2]> {
        let Self { source, target, .. } = self;
        let posture = &source::postures(&source.body, &source.body.asset().clips[clip], &[time])[0];
        let world_from_upright = world.root * inverse(target.body.upright_from_model).unwrap_or_default();
        let middle = target.legs.iter().map(|leg| world.position(leg.bones.top())).sum::<Vec3>() / 4.0;
        let middle = inverse(world_from_upright).unwrap_or_default().transform_point3(middle);
        let beside = middle.with_y(0.0) + Vec3::X * APART * target.body.anatomy().height;
        let scale = Vec3::new(if is_mirrored { -1.0 } else { 1.0 }, 1.0, 1.0) * self.scale;
        let origin = source.middle(posture).with_y(0.0);
        let place =
            |node: NodeId| world_from_upright.transform_point3(beside + (posture.places[node] - origin) * scale);
        let bones = source.led_by(source.body.hips).into_iter().skip(1);
        bones.filter_map(|bone| Some([place(source.leaders[bone]?), place(bone)])).collect()
    }
}
