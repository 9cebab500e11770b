//! Watching a clip: what it does, and what each weapon is to do in it.

use glam::Quat;

use super::footage::Footage;
use super::state::InHand;
use crate::body::posture::Physique;
use crate::body::timeline::Timeline;
use crate::props::drawing::Draw;
use crate::props::wielding::{self, Action, Brief, Cue, Holding, Named, Original, Purpose, Rigid, Still};
use crate::scene::attachments::Mount;
use crate::scene::attachments::handling::kept;
use crate::scene::clips::blend::Blend;
use crate::scene::{ClipId, Frame, Moment, PropId, Scene};

/// A hand has a bow's string from this weight on.
const ON_THE_STRING: f32 = 0.9;
/// In seconds on each side: how gradually a stance comes and goes with its weapon.
const TAKING_UP: f32 = 0.14;
/// In heights: a hand that has a weapon's point further than this from where its holster does has not met that.
const AT_THE_HOLSTER: f32 = 0.08;

impl Scene {
    /// What a clip does: as the scene says, or else as it was found.
    pub(crate) fn purpose(&self, clip: ClipId) -> Purpose {
        let mut purpose = self.found_purpose(clip).clone();
        if let Some(action) = self.wielding.of(Some(clip)).stated.action.filter(|&action| action != purpose.action) {
            // The user knows best, and so the weapon in the hand is the one that is meant.
            purpose = Purpose { action, is_named: true, made_for: Vec::new(), ..purpose };
        }
        purpose
    }

    pub(crate) fn found_purpose(&self, clip: ClipId) -> &Purpose {
        self.wielding.of(Some(clip)).purpose.get_or_init(|| {
            let named = Named::of(self.clips[clip].telling_name());
            if let Some(blend) = self.clips[clip].blend() {
                let moves_an_arm = self.anatomy().arms.iter().any(|arm| blend.replaces(arm.upper));
                return self.purpose(if moves_an_arm { blend.clip } else { blend.base });
            }
            let Some(body) = self.physique().filter(|_| !named.is_certain) else { return named.purpose };
            self.watch(body, clip, |body, timeline, stills| wielding::purpose_by_motion(body, timeline, stills, named))
        })
    }

    /// The times at which a clip's hand is kicked by a gun. Empty if that does not show.
    pub(crate) fn shots(&self, clip: ClipId) -> &[f64] {
        kept(&self.wielding.of(Some(clip)).shots, || {
            let Some(body) = self.physique() else { return Vec::new() };
            self.watch(body, clip, wielding::shots).into_iter().map(f64::from).collect()
        })
        .as_slice()
    }

    /// What is seen in a clip, on the body that it was made for.
    fn watch<T>(&self, body: &Physique, clip: ClipId, see: impl FnOnce(&Physique, Timeline, &[Still]) -> T) -> T {
        let footage = self.footage(body, Some(clip), false);
        match self.original(body, &footage) {
            Some(Original { body, stills }) => see(&body, footage.timeline(), &stills),
            None => see(body, footage.timeline(), &footage.stills),
        }
    }

    /// What a weapon is to do in each frame. With `has_target` it aims at the scene's.
    pub(super) fn cues(&self, body: &Physique, held: &InHand, footage: &Footage, has_target: bool) -> Vec<Cue> {
        let prop = &self.props[held.prop];
        let mount = &prop.moves.mounts[held.mount];
        let share = |moment: Moment| prop.moves.share(moment, |other| other.is_like(mount));
        // A prop that has to fly to the hand anyway is kept clear from the moment that it sets off.
        let is_flying = |moment: Moment| share(moment) > 0.0 && !self.meets_its_holster(body, held, moment);
        let in_hand: Vec<bool> = footage.moments().map(|moment| share(moment) == 1.0 || is_flying(moment)).collect();
        let timeline = Timeline { is_loop: false, ..footage.timeline() };
        let away: Vec<f32> = in_hand.iter().map(|&is_in_hand| f32::from(!is_in_hand)).collect();
        let away = timeline.envelope(&away, TAKING_UP);
        let mut cues = self.cues_in_hand(body, held, footage, has_target);
        for (frame, cue) in cues.iter_mut().enumerate() {
            if away[frame] > 0.0 {
                *cue = cue.blended(&Cue::default(), away[frame].min(1.0));
            }
            cue.is_in_hand = in_hand[frame];
        }
        self.cue_handovers(body, held, footage.clip, footage.steps, &footage.stills, &mut cues);
        cues
    }

    /// Whether the hand has a prop about where its other place does, while it is on its way between the two.
    fn meets_its_holster(&self, body: &Physique, held: &InHand, moment: Moment) -> bool {
        let mut frame = Frame { moment, ..Frame::default() };
        self.sample_source(&mut frame);
        self.close_main_hands(&mut frame);
        frame.world.compose(self.asset(), &frame.pose, self.placement);
        let prop = &self.props[held.prop];
        let tip = |mount: &Mount| {
            let socket = self.place_socket(&self.sockets[mount.socket], &frame.pose, &frame.world, false);
            (self.place_mounted(prop, mount, &socket) * held.prop_from_weapon).transform_point3(held.weapon.tip)
        };
        let (from, mut under_way) = prop.moves.at(moment);
        under_way.all(|(to, _)| tip(from).distance(tip(to)) < AT_THE_HOLSTER * body.height() * self.scale())
    }

    fn cues_in_hand(&self, body: &Physique, held: &InHand, footage: &Footage, has_target: bool) -> Vec<Cue> {
        let stated = &self.wielding.of(footage.clip).stated;
        let holding = self.holding(held, footage.clip);
        if let Some(blend) = footage.clip.and_then(|clip| self.clips[clip].blend())
            && stated.action.is_none()
        {
            let mut cues = self.cues_of_blend(body, held, blend, footage, has_target);
            wielding::overrule(&mut cues, footage.timeline(), stated.bearing, &holding);
            return cues;
        }
        let purpose = footage.clip.map_or_else(|| Named::of("").purpose, |clip| self.purpose(clip));
        let flourishes = self.flourishes_of(body, held, footage);
        let is_telling = !matches!(purpose.action, Action::Move | Action::Other)
            || purpose.is_melee()
            || purpose.is_two_handed == Some(true);
        let original = is_telling.then(|| self.original(body, footage)).flatten();
        let brief = Brief { purpose: &purpose, bearing: stated.bearing, holding, has_target, flourishes, original };
        wielding::cues(body, &held.weapon, footage.timeline(), &footage.stills, &brief)
    }

    /// Those that the arm is to make, since the weapon stays in the fist.
    fn flourishes_of(&self, body: &Physique, held: &InHand, footage: &Footage) -> Vec<Quat> {
        let flourish = footage.clip.and_then(|clip| self.flourish_of(clip, held.weapon.side));
        let Some(flourish) = flourish.filter(|flourish| !flourish.is_twirl()) else { return Vec::new() };
        let model_from_weapon = Rigid::of(body.upright_from_model).turn.conjugate() * held.weapon.frame.standing.turn;
        let turn = |time: f64| model_from_weapon.conjugate() * Rigid::of(flourish.at(time)).turn * model_from_weapon;
        footage.steps.times().map(turn).collect()
    }

    /// A blend has the cues of its two clips, as far as each of them moves the weapon's arm.
    fn cues_of_blend(
        &self,
        body: &Physique,
        held: &InHand,
        blend: &Blend,
        footage: &Footage,
        has_target: bool,
    ) -> Vec<Cue> {
        let [base, other] = [blend.base, blend.clip].map(|clip| {
            let footage = self.footage(body, Some(clip), true);
            let cues = self.cues_in_hand(body, held, &footage, has_target);
            move |time: f64| {
                let (before, after, amount) = footage.steps.around(time);
                cues[before].blended(&cues[after], amount)
            }
        });
        let takes_the_arm = blend.replaces(body.arm(held.weapon.side).upper);
        let cue = |time: f64| {
            let under = base(blend.base_time(&self.clips, time));
            let amount = if takes_the_arm { blend.amount(&self.clips, time) } else { 0.0 };
            under.blended(&other(time - blend.start), amount)
        };
        footage.steps.times().map(cue).collect()
    }

    /// Whether a prop's off hand is ever meant to hold on in a clip, which is known without solving it.
    pub(super) fn may_hold(&self, prop: PropId, clip: ClipId) -> bool {
        let Some(body) = self.physique().filter(|_| self.props[prop].off_hand.as_ref().is_some_and(|off| off.is_baked))
        else {
            return true;
        };
        let footage = self.footage(body, Some(clip), true);
        let mut own = self.in_hands().iter().filter(|held| held.prop == prop);
        own.any(|held| {
            self.cues(body, held, &footage, self.document.aim.is_some()).iter().any(|cue| cue.off_hand > 0.0)
        })
    }

    /// When a clip's own hand has the string of a wielded bow, for its first shot or else at first. The corrected one
    /// may hesitate, or not reach it.
    pub(in crate::scene) fn first_draw(&self, prop: PropId, clip: ClipId) -> Option<Draw> {
        let body = self.physique().filter(|_| self.is_wielded_in(prop, clip))?;
        let held = self.in_hands().iter().find(|held| held.prop == prop)?;
        let footage = self.footage(body, Some(clip), true);
        let cues: Vec<(f64, Cue)> = footage.steps.times().zip(self.cues(body, held, &footage, false)).collect();
        let is_drawn = |(_, cue): &(f64, Cue)| cue.drawing * cue.raised > ON_THE_STRING || cue.is_release;
        let draw = |run: &[(f64, Cue)]| {
            let release = run.iter().find(|(_, cue)| cue.is_release);
            Some(Draw { span: [run.first()?.0, release.or(run.last())?.0], is_loosed: release.is_some() })
        };
        let mut draws = cues.split(|it| !is_drawn(it)).filter_map(draw);
        draws.clone().find(|draw| draw.is_loosed).or_else(|| draws.next())
    }

    fn holding(&self, held: &InHand, clip: Option<ClipId>) -> Holding {
        let off = self.props[held.prop].off_hand.as_ref();
        let may_hold = match off {
            Some(off) => !held.weapon.is_for_a_supporting_hand() && (clip.is_none() && off.is_found || off.holds(clip)),
            None => clip.is_some_and(|clip| self.may_support(held, clip)),
        };
        match &self.wielding.of(clip).stated.off_hand {
            _ if !may_hold => Holding::Never,
            Some(ranges) if ranges.is_empty() => Holding::Never,
            Some(ranges) => Holding::During(ranges.clone()),
            None if off.is_none_or(|off| off.is_found) => Holding::Found,
            None => Holding::During(vec![[0.0, f32::INFINITY]]),
        }
    }
}
