//! Another file's clips, made to play on the character: by their bones' names, or retargeted.

use std::path::PathBuf;
use std::sync::{Arc, OnceLock};

use crate::anim::Sampler;
use crate::anim::rebind::Rebind;
use crate::base::diagnostic::{Error, Warning, WarningCode, listing, unknown_name};
use crate::base::io::text;
use crate::body::anatomy::{Bearer, Role, Side};
use crate::body::character::Character;
use crate::body::retarget;
use crate::body::retarget::{CarriedContact, Method, Transfer, Tuning, WeaponMotion};
use crate::scene::document::{Release, RetargetRule};

/// A file of which fewer than this share of the moving bones is in the character was made for another body.
const LEAST_MATCHED: f32 = 0.5;

/// What a scene says of how a file's clips are played.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Settings {
    pub rule: RetargetRule,
    pub tuning: Tuning,
    pub releases: Vec<Release>,
}

impl Settings {
    fn releases_in(&self, clip: &str) -> Vec<retarget::Release> {
        let resolved = |release: &Release| {
            Some(retarget::Release { bearer: bearer(&release.part).ok()?, time: release.time.map(|time| time as f32) })
        };
        self.releases
            .iter()
            .filter(|release| release.clip == clip || text::matches(&release.clip, clip))
            .filter_map(resolved)
            .collect()
    }
}

/// A file of clips, bound to a character.
#[derive(Debug)]
pub(crate) struct AddedFile {
    pub source: Arc<Character>,
    target: Arc<Character>,
    pub settings: Settings,
    /// `None` where the clips are played by name.
    pub(super) retargeter: Option<Arc<Transfer>>,
    /// One for each of the source's clips.
    pub(in crate::scene) samplers: Vec<Arc<Sampler>>,
    /// For each clip, once it is retargeted.
    contacts: Vec<Arc<OnceLock<Vec<CarriedContact>>>>,
    /// For each clip and each hand, once a prop is in that.
    weapon_motions: Vec<[OnceLock<Option<WeaponMotion>>; 2]>,
    /// About the file as a whole, without its name.
    pub warnings: Vec<Warning>,
}

impl PartialEq for AddedFile {
    fn eq(&self, other: &Self) -> bool {
        self.is_made_from(&other.source, &other.target, &other.settings)
    }
}

impl AddedFile {
    pub(in crate::scene) fn new(source: &Arc<Character>, target: &Arc<Character>, settings: Settings) -> Self {
        let Settings { rule, tuning, .. } = settings;
        let rebind = Rebind::new(source.asset(), target.asset());
        let wants_retargeting = match rule {
            RetargetRule::Auto => !Transfer::is_needless(source, target, &rebind),
            RetargetRule::Always => true,
            RetargetRule::Never => false,
        };
        let retargeter = wants_retargeting.then(|| Transfer::new(source, target)).flatten().map(Arc::new);
        let mut samplers = Vec::new();
        let contacts: Vec<Arc<OnceLock<_>>> = source.asset().clips.iter().map(|_| Arc::default()).collect();
        for (clip, found) in source.asset().clips.iter().zip(contacts.iter().cloned()) {
            let releases = settings.releases_in(&clip.name);
            samplers.push(Arc::new(match retargeter.clone() {
                Some(retargeter) => Sampler::deferred(clip.clone(), move |clip| {
                    let retargeted = retargeter.clip(clip, tuning, &releases);
                    found.get_or_init(|| retargeted.contacts);
                    retargeted.clip
                }),
                None => retarget::with_followers(target, rebind.clip(clip)),
            }));
        }
        let warnings = if retargeter.is_some() { Vec::new() } else { warnings_by_name(source, target, &rebind, rule) };
        let weapon_motions = contacts.iter().map(|_| Default::default()).collect();
        Self {
            source: source.clone(),
            target: target.clone(),
            settings,
            retargeter,
            samplers,
            contacts,
            weapon_motions,
            warnings,
        }
    }

    /// How a clip moves a prop in a hand that has no bone for that.
    pub(in crate::scene) fn weapon_motion(&self, clip: usize, side: Side) -> Option<&WeaponMotion> {
        let find = || WeaponMotion::new(&self.source, &self.target, &self.source.asset().clips[clip], side);
        self.weapon_motions[clip][side as usize].get_or_init(find).as_ref()
    }

    /// Whether [`AddedFile::new`] would make the same from these.
    pub(in crate::scene) fn is_made_from(
        &self,
        source: &Arc<Character>,
        target: &Arc<Character>,
        settings: &Settings,
    ) -> bool {
        Arc::ptr_eq(&self.source, source) && Arc::ptr_eq(&self.target, target) && self.settings == *settings
    }

    pub fn path(&self) -> &PathBuf {
        &self.source.model.path
    }

    pub fn is_retargeted(&self) -> bool {
        self.retargeter.is_some()
    }

    /// Whether a clip's keys are there to be played, without any work.
    pub(in crate::scene) fn is_baked(&self, clip: usize) -> bool {
        !self.is_retargeted() || self.contacts[clip].get().is_some()
    }

    /// Retargets the clip if that has not been done.
    pub(in crate::scene) fn contacts(&self, clip: usize) -> &[CarriedContact] {
        std::sync::LazyLock::force(&self.samplers[clip].clip);
        self.contacts[clip].get().map_or(&[], Vec::as_slice)
    }

    pub fn method(&self) -> Method {
        if self.is_retargeted() { Method::Retargeted } else { Method::ByName }
    }

    /// The character's roles that a retargeted file has no bone for.
    pub fn missing_roles(&self) -> Vec<Role> {
        self.retargeter.as_ref().map_or(Vec::new(), |_| retarget::missing_roles(&self.target, &self.source))
    }

    /// A retargeted file's roles that the character has no bone for.
    pub fn unused_roles(&self) -> Vec<Role> {
        self.retargeter.as_ref().map_or(Vec::new(), |_| retarget::missing_roles(&self.source, &self.target))
    }

    /// How the clips are played and what is lost, in a few words.
    pub fn summary(&self) -> String {
        let mut summary = if self.retargeter.is_some() { "retargeted" } else { "played by bone name" }.to_owned();
        for (roles, lacking) in [(self.missing_roles(), "the file"), (self.unused_roles(), "the character")] {
            if !roles.is_empty() {
                summary += &format!("; {lacking} lacks {}", role_listing(&roles));
            }
        }
        summary
    }
}

/// Roles in words, with the joints of the fingers counted and not named.
fn role_listing(roles: &[Role]) -> String {
    let (fingers, others): (Vec<Role>, Vec<Role>) = roles.iter().partition(|role| matches!(role, Role::Finger { .. }));
    let mut parts: Vec<String> = others.iter().map(Role::to_string).collect();
    if !fingers.is_empty() {
        parts.push(format!("{} finger joints", fingers.len()));
    }
    parts.join(", ")
}

fn warnings_by_name(source: &Character, target: &Character, rebind: &Rebind, rule: RetargetRule) -> Vec<Warning> {
    let mut warnings = Vec::new();
    let unmatched = rebind.unmatched();
    let matched = source.asset().node_ids().filter(|&node| rebind.partner(node).is_some()).count();
    let matched_share = matched as f32 / (matched + unmatched.len()).max(1) as f32;
    let is_humanoid = |character: &Character| character.anatomy().roles.is_some();
    let is_sound = rebind.is_same_rig && matched_share >= LEAST_MATCHED;
    let reason = match rule {
        RetargetRule::Never => (!is_sound && !unmatched.is_empty()).then_some("`retarget` is `never`"),
        _ if is_humanoid(source) == is_humanoid(target) => {
            (!is_sound && !unmatched.is_empty()).then_some("they are neither both humanoids nor both four-legged")
        }
        _ if is_sound && (unmatched.is_empty() || matched_share > 0.9) => None,
        _ if is_humanoid(source) => Some("the character is no humanoid; if it is one, name its bones under `[body]`"),
        _ => Some("it holds no humanoid; if it does, name its bones under `body` in `[[retargeting]]`"),
    };
    if let Some(reason) = reason {
        let message = format!(
            "its clips were made for another body and will look wrong. They are not retargeted, since {reason}"
        );
        warnings.push(Warning::new(WarningCode::DifferentBody, message));
    }
    if !rebind.is_same_rig {
        let message = "its bones have other axes or proportions than the model's, so its clips may look wrong; \
                       export it with the skin, or in the model's rest pose";
        warnings.push(Warning::new(WarningCode::DifferentRig, message));
    }
    if !unmatched.is_empty() {
        let message = format!("{} animated bones are not in the model: {}", unmatched.len(), listing(&unmatched, 200));
        warnings.push(Warning::new(WarningCode::UnmatchedBones, message));
    }
    warnings
}

pub(super) fn bearer(name: &str) -> Result<Bearer, Error> {
    let names: Vec<String> = Bearer::all().map(|bearer| bearer.to_string()).collect();
    Bearer::all()
        .find(|bearer| bearer.to_string() == name)
        .ok_or_else(|| unknown_name("part", name, names.iter().map(String::as_str)))
}
