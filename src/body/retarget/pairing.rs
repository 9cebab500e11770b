//! What two humanoids or pairs of arms have in common: names, twins and a pose.

use super::alignment::Alignment;
use super::twins::Twins;
use crate::anim::rebind::Rebind;
use crate::body::posture::Physique;

pub(super) struct Pairing<'a> {
    pub source: &'a Physique,
    pub target: &'a Physique,
    /// The bones that have one name in both.
    pub rebind: Rebind<'a>,
    /// `None` unless they are one rig.
    pub twins: Option<Twins>,
    /// The source's, and then the character's.
    pub alignments: [Alignment; 2],
}

impl<'a> Pairing<'a> {
    pub fn new(source: &'a Physique, target: &'a Physique) -> Self {
        let rebind = Rebind::new(source.asset(), target.asset());
        let twins = (source.has_legs() && target.has_legs()).then(|| Twins::find(source, target)).flatten();
        let [of_source, mut of_target] = Alignment::of_pair(source, target, &rebind);
        if let Some(twins) = &twins {
            of_target = twins.align(source, target, &of_source, of_target);
        }
        Self { source, target, rebind, twins, alignments: [of_source, of_target] }
    }
}
