//! The frames at which a clip is watched and solved.

use super::corrections::Steps;
use crate::base::math::angle_between;
use crate::body::anatomy::Side;
use crate::body::posture::Physique;
use crate::body::timeline::{self, Timeline};
use crate::props::wielding::{Action, Still};
use crate::scene::{ClipId, Frame, Moment, Scene};

/// A clip is solved at its own frames if it has between these many a second, and else at the usual rate.
const OWN_RATES: [f64; 2] = [20.0, 61.0];
const USUAL_RATE: f64 = 30.0;
/// A clip in which a hand turns by more than this from one frame to the next is solved between its frames too.
const FLUNG: f32 = 40.0_f32.to_radians();
/// A longer clip is solved in wider steps.
const MOST_STEPS: usize = 6000;

/// A clip's frames with the main hands closed, before anything else is added.
pub(super) struct Footage {
    pub clip: Option<ClipId>,
    pub steps: Steps,
    pub stills: Vec<Still>,
    times: Vec<f32>,
    is_loop: bool,
}

impl Footage {
    pub fn timeline(&self) -> Timeline<'_> {
        Timeline { times: &self.times, is_loop: self.is_loop }
    }

    pub fn moments(&self) -> impl Iterator<Item = Moment> + use<> {
        let start = Moment::default().with_clip(self.clip);
        self.steps.times().map(move |time| start.at(time))
    }
}

impl Scene {
    /// `closes_hands` says whether grips are added, and with them the bend of a wrist.
    pub(super) fn footage(&self, body: &Physique, clip: Option<ClipId>, closes_hands: bool) -> Footage {
        let (duration, count) = clip.map(|clip| &self.clips[clip]).map_or((0.0, 0), |clip| {
            let has_own_rate = (OWN_RATES[0]..OWN_RATES[1]).contains(&clip.fps);
            (clip.duration, if has_own_rate { clip.steps() } else { (clip.duration * USUAL_RATE).ceil() as usize })
        });
        let film = |count: usize| {
            let steps = Steps::even(duration, count.min(MOST_STEPS));
            (steps, self.stills(body, clip, steps, closes_hands))
        };
        // A point that is swung could dip into the floor between two frames.
        let is_a_blow = closes_hands && clip.is_some_and(|clip| self.purpose(clip).action == Action::Strike);
        let coarse = (!is_a_blow).then(|| film(count));
        let is_enough = |(_, stills): &(Steps, Vec<Still>)| !closes_hands || !flings_a_hand(body, stills);
        let (steps, stills) = coarse.filter(is_enough).unwrap_or_else(|| film(2 * count));
        let from_hips = |still: &Still, bone| still.world.position(bone) - still.world.position(body.hips);
        let times: Vec<f32> = steps.times().map(|time| time as f32).collect();
        let comes_back = |bone| timeline::comes_back(&times, body.leg_length, |frame| from_hips(&stills[frame], bone));
        let mut limbs = self.anatomy().arms.iter().chain(self.anatomy().legs.iter().map(|leg| &leg.limb));
        let is_loop = limbs.all(|limb| comes_back(limb.last()));
        Footage { clip, steps, times, is_loop, stills }
    }

    fn stills(&self, body: &Physique, clip: Option<ClipId>, steps: Steps, closes_hands: bool) -> Vec<Still> {
        let mut frame = Frame::default();
        let mut stills = Vec::new();
        for time in steps.times() {
            frame.moment = Moment::default().with_clip(clip).at(time);
            self.sample_source(&mut frame);
            if closes_hands {
                self.close_main_hands(&mut frame);
            }
            stills.push(Still::new(body, frame.pose.clone()));
        }
        stills
    }
}

/// The first step does not count, since a capture may start with a pose that is no part of it.
fn flings_a_hand(body: &Physique, stills: &[Still]) -> bool {
    let turn = |still: &Still, side: Side| body.turn(&still.world, body.arm(side).last());
    let is_flung = |pair: &[Still], side: Side| angle_between(turn(&pair[0], side), turn(&pair[1], side)) > FLUNG;
    stills.windows(2).skip(1).any(|pair| Side::BOTH.into_iter().any(|side| is_flung(pair, side)))
}
