//! Props that go from one socket to another during a clip: drawn, sheathed or passed to the other hand.

use glam::{Affine3A, Vec3};

use super::Context;
use super::mounts::{Grip, Mount, Move, Moves};
use crate::base::diagnostic::{Result, bail};
use crate::base::limits;
use crate::scene::clips::passages::Passage;
use crate::scene::document::{self, rotation, vector};
use crate::scene::problem::{Notes, Section};
use crate::scene::{ClipId, Prop, Scene, SceneClip, SocketId, clips};

impl Scene {
    /// Whether a socket is there only for moves, and a clip has none that uses it. Overlays and references leave such
    /// a socket out, so that giving one clip a holster changes no picture of the others.
    pub(crate) fn is_idle_holster(&self, socket: SocketId, clip: Option<ClipId>) -> bool {
        let is_target = |prop: &Prop| prop.moves.mounts.iter().any(|mount| mount.socket == socket);
        let is_used = |prop: &Prop| {
            prop.socket == socket
                || prop.off_hand.as_ref().is_some_and(|off_hand| off_hand.socket == socket)
                || prop.moves.of(clip).iter().any(|change| prop.moves.mount(change).socket == socket)
        };
        self.props.iter().any(is_target) && !self.props.iter().any(is_used)
    }
}

impl Context<'_> {
    /// A prop's moves. `grips` are the document's, resolved.
    pub(in crate::scene) fn moves(
        &self,
        prop: &Prop,
        source: &document::Prop,
        grips: &[Grip],
        notes: &mut Notes,
    ) -> Moves {
        let own = Mount {
            socket: prop.socket,
            socket_from_pivot: prop.socket_from_pivot,
            pivot: prop.pivot,
            grip: prop.grip.clone(),
            allows_off_hand: true,
        };
        let mut moves = Moves { mounts: vec![own], by_clip: Vec::new() };
        if source.moves.is_empty() {
            return moves;
        }
        if !self.is_in_hand(prop, prop.socket) {
            moves.mounts[0].grip = Grip::default();
        }
        moves.mounts[0].allows_off_hand = self.allows_off_hand(prop, prop.socket);
        moves.by_clip = vec![Vec::new(); self.clips.len()];
        for (place, entry) in source.moves.iter().enumerate() {
            let resolved = self.timing(entry).and_then(|timing| Ok((timing, self.mount(prop, source, entry, grips)?)));
            let keys = [prop.name.as_str(), "moves", &place.to_string()];
            let Some(((clip, timing), mount)) = notes.keep(Section::Props, &keys, resolved) else { continue };
            moves.by_clip[clip].push(Move { mount: moves.mounts.len(), entry: Some(place), ..timing });
            moves.mounts.push(mount);
        }
        let mut total = 0;
        for (id, clip) in ClipId::enumerate(self.clips) {
            let own = std::mem::take(&mut moves.by_clip[id]);
            let mut list = Vec::new();
            if own.iter().all(|change| change.time.is_finite()) {
                for passage in clip.passages(self.clips) {
                    inherit(&mut list, &moves.by_clip[passage.source], &passage);
                }
            }
            list.extend(own);
            list.sort_by(|a, b| a.time.total_cmp(&b.time));
            total += list.len();
            if notes.keep(Section::Props, &[&prop.name, "moves"], limits::EVENTS.check(total)).is_none() {
                moves.by_clip.clear();
                break;
            }
            moves.by_clip[id] = list;
        }
        moves
    }

    /// The clip of a move, and a move that has its time and its blend.
    fn timing(&self, entry: &document::Move) -> Result<(ClipId, Move)> {
        let id = clips::find(self.clips, &entry.clip)?;
        let clip: &SceneClip = &self.clips[id];
        let blend = entry.blend.map_or(0.0, |frames| frames.0) / clip.fps;
        if blend < 0.0 {
            bail!("a move's `blend` cannot be negative");
        }
        let time = entry.frame.map_or(Ok(f64::NEG_INFINITY), |frame| clip.time_within(frame.0))?;
        Ok((id, Move { time, blend, mount: 0, entry: None }))
    }

    fn mount(&self, prop: &Prop, source: &document::Prop, entry: &document::Move, grips: &[Grip]) -> Result<Mount> {
        let socket = self.find_socket(&entry.socket)?;
        let bone = self.sockets[socket].bone;
        let grip = match entry.grip.as_deref() {
            Some("") => Grip::default(),
            Some(name) => self.for_hand(self.find_grip(name, grips)?, bone),
            None if self.is_in_hand(prop, socket) => self.for_hand(&prop.grip, bone),
            None => Grip::default(),
        };
        let scale = Affine3A::from_scale(Vec3::splat(source.scale.unwrap_or(1.0) as f32));
        let turned = entry.rotation.map(|degrees| Affine3A::from_quat(rotation(degrees)) * scale);
        Ok(Mount {
            socket,
            socket_from_pivot: turned.unwrap_or(prop.socket_from_pivot),
            pivot: entry.pivot.map_or(prop.pivot, vector),
            grip,
            allows_off_hand: self.allows_off_hand(prop, socket),
        })
    }

    /// On a body without hands, the prop's own socket is taken to be where it is held.
    fn is_in_hand(&self, prop: &Prop, socket: SocketId) -> bool {
        let anatomy = self.character.anatomy();
        if anatomy.hands.is_empty() {
            return socket == prop.socket;
        }
        anatomy.hand_of(self.character.asset(), self.sockets[socket].bone).is_some()
    }

    /// An off hand lets go of a prop that is put away, or that it has been handed.
    fn allows_off_hand(&self, prop: &Prop, socket: SocketId) -> bool {
        let bone = self.sockets[socket].bone;
        let is_on_off_arm =
            prop.off_hand.as_ref().is_some_and(|off| self.character.asset().is_within(bone, off.chain[0]));
        self.is_in_hand(prop, socket) && !is_on_off_arm
    }
}

/// Lets a passage, whose source has the moves `theirs`, take over a clip's list.
fn inherit(list: &mut Vec<Move>, theirs: &[Move], passage: &Passage) {
    if passage.is_layer && theirs.is_empty() {
        return;
    }
    let played = theirs.iter().filter(|change| change.time <= passage.to + f64::from(crate::scene::SAME_TIME));
    let mut played = played.map(|change| Move { time: passage.played(change.time), ..*change }).peekable();
    if passage.at <= 0.0 {
        *list = played.collect();
        return;
    }
    list.retain(|change| change.time < passage.at);
    let mut opening = Move { time: passage.at, blend: passage.fade, mount: 0, entry: None };
    while let Some(earlier) = played.next_if(|change| change.time < passage.at) {
        opening = Move { mount: earlier.mount, entry: earlier.entry, ..opening };
    }
    if list.last().map_or(0, |last| last.mount) != opening.mount {
        list.push(opening);
    }
    list.extend(played);
}
