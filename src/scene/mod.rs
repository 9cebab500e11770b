//! A document with its files loaded and its names resolved, and the pure evaluation of it.

mod attachments;
mod body;
pub(crate) mod clips;
pub(crate) mod document;
mod evaluate;
mod exported;
pub(crate) mod fit;
pub(crate) mod fixes;
mod floor;
mod frame;
pub(crate) mod game;
mod gripping;
mod hiding;
mod ids;
mod library;
mod moment;
mod morphs;
mod problem;
mod resolve;
mod sighting;
mod source;
mod springs;
mod wardrobe;
mod wielding;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use glam::Affine3A;

pub(crate) use self::attachments::handover::Jump;
pub(crate) use self::attachments::holster::Holster;
pub(crate) use self::attachments::points::Point;
#[cfg(feature = "render")]
pub(crate) use self::attachments::showcase::TELLING_PHASE;
pub(crate) use self::attachments::{Prop, Socket};
pub(crate) use self::clips::added::{ARM_SPACINGS, PLANTINGS, STRIDES};
pub(crate) use self::clips::added_file::AddedFile;
pub(crate) use self::clips::carried::ClipContact;
pub use self::clips::events::Event;
pub(crate) use self::clips::loops::{LoopEnd, LoopFinder};
pub(crate) use self::clips::patterns::ClipPatterns;
pub(crate) use self::clips::stance::Flip;
pub(crate) use self::clips::times::SAME_TIME;
pub(crate) use self::clips::treated::SMOOTHINGS;
pub(crate) use self::clips::{ClipOrigin, SPEEDS, SceneClip};
pub(crate) use self::evaluate::{Bend, Stage, Staging};
pub use self::frame::Frame;
pub(crate) use self::frame::{IN_REACH, Reach};
pub(crate) use self::hiding::hides;
use self::ids::position;
pub(crate) use self::ids::{ClipId, PropId, SocketId};
pub(crate) use self::library::Library;
pub use self::moment::Moment;
pub(crate) use self::problem::{Problem, Section};
pub(crate) use self::sighting::LineUp;
pub(crate) use self::source::Source;
pub(crate) use self::wielding::Miss;
use crate::anim::frame_rate::FrameRate;
use crate::anim::mirror::Mirror;
use crate::anim::model::Model;
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::{Error, Result, Warning, unknown_name};
use crate::base::id::Ids;
use crate::body::anatomy::Anatomy;
use crate::body::character::Character;
use crate::body::garments::Dressed;
use crate::scene::document::Document;

/// A character with its clips, sockets and props, ready to be posed. It never changes.
///
/// ```
/// use rigscope::{Moment, Scene};
///
/// let scene = Scene::open("demo:hero")?;
/// let swing = Moment::of(scene.find_clip("bat_swing")?, 0.4);
/// let frame = scene.evaluate(swing.mirrored(true));
///
/// // Mirrored, the bat's socket has moved to the left hand.
/// let socket = frame.socket(scene.find_socket("right_hand")?).translation;
/// let hand = frame.nodes()[scene.find_node("hand.L")?].translation;
/// assert!(socket.distance(hand) < 0.1);
/// # Ok::<(), rigscope::Error>(())
/// ```
#[derive(Debug)]
pub struct Scene {
    pub(crate) document: Document,
    /// The document with all that it leaves to be fitted written out.
    pub(crate) outfit: fit::Outfit,
    pub(crate) character: Arc<Character>,
    /// What is drawn: the character's model, less any skin that `hide_covered` leaves out.
    model: Arc<Model>,
    /// What it wears, which its model has already.
    dressed: Option<Arc<Dressed>>,
    pub(crate) clips: Vec<SceneClip>,
    /// For each clip.
    events: Vec<Vec<Event>>,
    root_motion: Vec<clips::path::RootMotion>,
    fixes: fixes::Fixes,
    footfalls: Vec<std::sync::OnceLock<clips::steps::Footfalls>>,
    exports: Vec<exported::Exported>,
    pub(crate) frame_rate: FrameRate,
    pub(crate) placement: Affine3A,
    /// For each node, whether `hide` leaves its mesh out.
    pub(crate) hidden: Vec<bool>,
    pub(crate) sockets: Vec<Socket>,
    pub(crate) props: Vec<Prop>,
    /// Whether any clip may be corrected for a weapon, and what is known of that.
    may_wield: bool,
    floor: std::sync::OnceLock<f32>,
    wielding: wielding::Wielding,
    /// `None` if nothing swings.
    springs: Option<springs::SceneSprings>,
    morphs: Vec<morphs::FixedMorph>,
    /// Empty until it is needed, unless the document asks for one.
    viewpoint: std::sync::OnceLock<Option<clips::generator::Viewpoint>>,
    /// Every file that it was read from.
    inputs: Vec<PathBuf>,
    pub(crate) warnings: Vec<Warning>,
    /// Why parts of the document were left out. Commands treat these as errors; the window shows them.
    pub(crate) problems: Vec<Problem>,
    /// How many files of clips were left out for now, by the library's `clip_allowance`.
    #[cfg_attr(not(feature = "app"), expect(dead_code))]
    pub(crate) unread_clip_files: usize,
}

impl Scene {
    /// Loads a model (glTF, VRM, VRMA, FBX, BVH or OBJ), a scene file (`.toml`) or `demo:NAME`.
    pub fn open(path: impl AsRef<Path>) -> Result<Self> {
        Source::open(path.as_ref())?.resolve(&mut Library::default())
    }

    /// What was repaired, left out or assumed while loading.
    pub fn warnings(&self) -> &[Warning] {
        &self.warnings
    }

    /// Each clip's name and duration in seconds. A clip's index is its place here.
    pub fn clips(&self) -> impl ExactSizeIterator<Item = (&str, f64)> {
        self.clips.iter().map(|clip| (clip.name.as_str(), clip.duration))
    }

    /// Each node's name and parent. For glTF, node `i` is the file's node `i`.
    pub fn nodes(&self) -> impl ExactSizeIterator<Item = (&str, Option<usize>)> {
        self.asset().nodes.iter().map(|node| (node.name.as_str(), node.parent.map(NodeId::index)))
    }

    /// The index of the first clip with this name.
    pub fn find_clip(&self, name: &str) -> Result<usize> {
        self.clip_named(name).map(ClipId::index)
    }

    /// The index of the node with this name or `parent/child` path. A name that several nodes share is an error.
    pub fn find_node(&self, name: &str) -> Result<usize> {
        self.asset().find_node(name).map(NodeId::index)
    }

    /// The index of a socket, for [`Frame::socket`].
    pub fn find_socket(&self, name: &str) -> Result<usize> {
        self.socket_named(name).map(SocketId::index)
    }

    /// The index of a prop, for [`Frame::prop`].
    pub fn find_prop(&self, name: &str) -> Result<usize> {
        self.prop_named(name).map(PropId::index)
    }

    pub(crate) fn clip_named(&self, name: &str) -> Result<ClipId> {
        clips::find(&self.clips, name)
    }

    /// The clip of this name, or else those that it matches as a pattern.
    pub(crate) fn clips_called(&self, name: &str) -> Vec<ClipId> {
        self.clip_named(name)
            .map(|clip| vec![clip])
            .or_else(|_| self.clips_matching(&[name.into()]))
            .unwrap_or_default()
    }

    /// The clips that some patterns choose. A pattern that fits none is an error, as it would quietly
    /// choose nothing.
    pub(crate) fn clips_matching(&self, patterns: &[String]) -> Result<Vec<ClipId>> {
        let patterns = ClipPatterns::new(patterns, &self.clips);
        if let Some(idle) = patterns.unmatched().next() {
            let names = self.clips().map(|(name, _)| name);
            let hint = unknown_name("clip", idle.trim_matches('*'), names).hint().unwrap_or_default().to_owned();
            return Err(Error::new(format!("no clip matches `{idle}`")).with_hint(hint));
        }
        let is_chosen = patterns.by_name();
        Ok(self.clip_ids().filter(|&clip| is_chosen[clip]).collect())
    }

    pub(crate) fn socket_named(&self, name: &str) -> Result<SocketId> {
        position("socket", name, self.sockets.iter().map(|socket| socket.name.as_str())).map(SocketId::new)
    }

    pub(crate) fn prop_named(&self, name: &str) -> Result<PropId> {
        position("prop", name, self.props.iter().map(|prop| prop.name.as_str())).map(PropId::new)
    }

    pub(crate) fn clip_ids(&self) -> Ids<ClipId> {
        ClipId::all(&self.clips)
    }

    pub(crate) fn socket_ids(&self) -> Ids<SocketId> {
        SocketId::all(&self.sockets)
    }

    pub(crate) fn prop_ids(&self) -> Ids<PropId> {
        PropId::all(&self.props)
    }

    pub(crate) fn asset(&self) -> &Asset {
        &self.model.asset
    }

    pub(crate) fn model(&self) -> &Arc<Model> {
        &self.model
    }

    pub(crate) fn anatomy(&self) -> &Anatomy {
        self.character.anatomy()
    }

    /// A prop's keys, whether the document has them or they were fitted.
    pub(crate) fn written(&self, prop: PropId) -> &crate::scene::document::Prop {
        &self.outfit.document.props[&self.props[prop].name]
    }

    pub(crate) fn fitter(&self) -> fit::Fitter<'_> {
        fit::Fitter::new(&self.document, &self.character, &self.clips)
    }

    pub(crate) fn mirror(&self) -> &Mirror {
        self.character.mirror()
    }

    /// The character's model, then each prop's.
    pub(crate) fn models(&self) -> impl Iterator<Item = &Arc<Model>> {
        [self.model()].into_iter().chain(self.props.iter().map(|prop| &prop.model))
    }
}
