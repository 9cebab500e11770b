//! Turning a pole round in the fist, for the clips that thrust or throw it with the little finger leading.

use std::f32::consts::PI;

use glam::{Quat, Vec3, Vec3A};

use super::Fitter;
use super::habits::{InHand, MOST_TRIALS, MOSTLY, SAMPLES};
use super::numbers::angles;
use crate::anim::ik::Posing;
use crate::body::anatomy::Torso;
use crate::props::holding::Seat;
use crate::props::wielding::{Action, Named};
use crate::scene::clips::provenance::Provenance;
use crate::scene::document::{Document, Move, Prop};
use crate::scene::{ClipId, clips};

/// A thumb points back or ahead if it does so within this cosine.
const THUMB_BACK: f32 = 0.5;
/// In seconds: how long a blow goes on once the hand is foremost.
const FOLLOWING_THROUGH: f64 = 0.25;

impl Fitter<'_> {
    /// The clips in which a pole would go butt first, since the hand strikes or is up with its thumb to the rear.
    pub(super) fn overhand_clips(&self, main: &InHand) -> Vec<ClipId> {
        let anatomy = self.anatomy();
        let Some(torso) = Torso::new(anatomy) else { return Vec::new() };
        let socket = self.carried(main.bone, main.frame);
        let purpose = |clip: ClipId| Named::of(self.clips[clip].telling_name()).purpose;
        let is_overhand = |posing: &Posing, action: Action| {
            let torso = torso.posed(posing.world);
            let hand = socket(posing);
            let thumb = Vec3::from(hand.y_axis);
            let is_up = (Vec3::from(hand.translation) - torso.high).dot(anatomy.up) > 0.0;
            let is_back = thumb.dot(anatomy.facing) < -THUMB_BACK && thumb.dot(torso.facing) < THUMB_BACK;
            is_back && (is_up || action == Action::Strike)
        };
        let is_mostly_so = |&clip: &ClipId| {
            let action = purpose(clip).action;
            let mut moments = Vec::new();
            self.watch(&self.clips[clip], SAMPLES, |posing| moments.push(is_overhand(posing, action)));
            moments.iter().filter(|&&is_so| is_so).count() as f32 >= MOSTLY * moments.len() as f32
        };
        // A chop has it there too while it winds up, but brings it round as the hand comes foremost.
        let arrives_so = |&clip: &ClipId| {
            let mut hands = Vec::new();
            self.watch(&self.clips[clip], MOST_TRIALS, |posing| hands.push(socket(posing)));
            let ahead = |vector: Vec3A| vector.dot(anatomy.facing.into());
            let reach = |&moment: &usize| ahead(hands[moment].translation);
            let foremost = (0..hands.len()).max_by(|a, b| reach(a).total_cmp(&reach(b))).unwrap_or(0);
            let moments = (FOLLOWING_THROUGH / self.clips[clip].duration * hands.len() as f64).ceil() as usize;
            hands[foremost..].iter().take(moments).all(|hand| ahead(hand.y_axis) < THUMB_BACK)
        };
        let may_be_so = |&clip: &ClipId| {
            let purpose = purpose(clip);
            let is_armed = !purpose.is_named || purpose.is_melee() || purpose.action == Action::Strike;
            is_armed && purpose.is_two_handed != Some(true)
        };
        // A clip that turns its own weapon round does the same to this one.
        let is_twirled = |&clip: &ClipId| {
            let motion =
                Provenance::of(self.clips, clip).and_then(|it| it.file.weapon_motion(it.place, main.fist.side));
            motion.is_some_and(|motion| motion.is_twirl)
        };
        let overhand = ClipId::all(self.clips).filter(may_be_so).filter(is_mostly_so).filter(arrives_so);
        overhand.filter(|clip| !is_twirled(clip)).collect()
    }

    /// Turns a pole round in the fist in these clips, unless the scene says where it is or leaves them alone.
    pub(super) fn hold_overhand(&self, document: &Document, prop: &mut Prop, seat: Seat, clips: &[ClipId]) {
        let rotation = Some(angles(Quat::from_rotation_z(PI) * seat.rotation));
        for &clip in clips {
            let is_meant = |name: &str| clips::find(self.clips, name) == Ok(clip);
            let is_left_alone = document.actions.iter().any(|(name, it)| is_meant(name) && it.wield == Some(false));
            if !is_left_alone && !prop.moves.iter().any(|change| is_meant(&change.clip)) {
                let clip = self.clips[clip].name.clone();
                prop.moves.push(Move { clip, socket: prop.socket.clone(), rotation, ..Move::default() });
            }
        }
    }
}
