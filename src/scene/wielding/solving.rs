//! Solving a clip for the weapons that are in its hands.

use glam::{Affine3A, Vec3};

use super::corrections::{Corrections, changes};
use super::state::{InHand, Solved};
use crate::asset::NodeId;
use crate::base::math::inverse;
use crate::body::posture::Physique;
use crate::props::wielding::{self, Wielded};
use crate::scene::document::vector;
use crate::scene::{ClipId, Frame, Moment, Scene};

impl Scene {
    /// Where guns and bows are aimed, in the world.
    pub(crate) fn target(&self) -> Option<Vec3> {
        self.document.aim.map(vector)
    }

    /// Whether a clip is corrected for a prop in a hand. One that was placed by hand is only aimed, if that is asked for.
    pub(super) fn corrects_for(&self, held: &InHand, clip: Option<ClipId>) -> bool {
        let prop = &self.props[held.prop];
        let is_aimed = self.document.aim.is_some() && held.weapon.shoots();
        prop.is_shown(clip) && (is_aimed || prop.is_wielded && clip.is_some())
    }

    /// `None` if no weapon is in a hand. The moment's mirror and travel only say where the scene's target is.
    pub(super) fn solve(&self, moment: Moment) -> Option<Solved> {
        let clip = moment.clip_id();
        let body = self.physique()?;
        let held: Vec<(usize, &InHand)> =
            self.in_hands().iter().enumerate().filter(|(_, held)| self.corrects_for(held, clip)).collect();
        held.first()?;
        let footage = self.footage(body, clip, true);
        let wielded = |&(_, held): &(usize, &'_ InHand)| {
            let off = self.props[held.prop].off_hand.as_ref();
            let lets_go = off.is_some_and(|off| off.is_found || off.sliding.is_some_and(|sliding| sliding.lets_go));
            let may_let_go = lets_go && self.wielding.of(clip).stated.off_hand.is_none();
            (self.cues(body, held, &footage, self.document.aim.is_some()), may_let_go)
        };
        let mut wielded: Vec<Wielded> = (held.iter().map(wielded).zip(&held))
            .map(|((cues, may_let_go), (_, held))| Wielded { weapon: &held.weapon, cues, may_let_go })
            .collect();
        let unmirrored = |target: Vec3| if moment.mirror { self.mirror().plane.reflect(target) } else { target };
        let target_at = |time: f64| Some(body.point(unmirrored(self.target_in_model(body, moment.at(time))?)));
        let targets: Vec<Vec3> = footage.steps.times().map(target_at).collect::<Option<_>>().unwrap_or_default();

        let mut stills = footage.stills.clone();
        wielding::wield(body, footage.timeline(), &mut stills, &mut wielded, &targets, &self.gear(body, clip));
        let bones: Vec<NodeId> = self.asset().node_ids().collect();
        let changes: Vec<_> = footage
            .stills
            .iter()
            .zip(&stills)
            .map(|(before, after)| changes(&bones, &before.pose, &after.pose))
            .collect();
        let corrections = Corrections::new(footage.steps, &bones, &changes);
        let rotations =
            |still: &wielding::Still| corrections.turned.iter().map(|&bone| still.pose.rotation(bone)).collect();
        Some(Solved {
            rotations: stills.iter().map(rotations).collect(),
            cues: held.iter().zip(wielded).map(|(&(place, _), wielded)| (place, wielded.cues)).collect(),
            corrections,
        })
    }

    /// The scene's target in the model as a moment poses it, before it is placed and its travel is taken out.
    pub(super) fn target_in_model(&self, body: &Physique, moment: Moment) -> Option<Vec3> {
        let target = self.target()?;
        let mut frame = Frame { moment, ..Frame::default() };
        self.sample_source(&mut frame);
        self.apply_mirror(&mut frame);
        frame.world.compose(self.asset(), &frame.pose, Affine3A::IDENTITY);
        let in_model = frame.world.nodes[body.hips];
        self.compose(&mut frame, Vec3::ZERO);
        self.apply_root_motion(&mut frame);
        Some((in_model * inverse(frame.world.nodes[body.hips])?).transform_point3(target))
    }
}
