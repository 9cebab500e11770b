//! Props that go from one socket to another during a clip: drawn, sheathed or passed to the other hand.

use glam::{Affine3A, Vec3};

use super::{Context, Grip};
use crate::base::diagnostic::{Result, bail};
use crate::base::limits;
use crate::scene::clips::passages::Passage;
use crate::scene::document::{self, rotation, vector};
use crate::scene::problem::{Notes, Section};
use crate::scene::{ClipId, Moment, Prop, Scene, SceneClip, SocketId, clips};

/// One way in which a prop is carried.
#[derive(Clone, Debug)]
pub(crate) struct Mount {
    pub socket: SocketId,
    /// The prop's rotation and scale, about its pivot.
    pub socket_from_pivot: Affine3A,
    pub pivot: Vec3,
    pub grip: Grip,
    /// Whether the prop's off hand may take hold of it there.
    pub allows_off_hand: bool,
}

impl Mount {
    pub(in crate::scene) fn has_grip_of(&self, other: &Self) -> bool {
        std::ptr::eq(self, other) || self.grip == other.grip
    }
}

/// A change to another mount. Times are seconds from the clip's start.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Move {
    /// Below zero if it began before the clip.
    pub time: f64,
    pub blend: f64,
    mount: usize,
    /// Its place among the prop's moves in the document. `None` for a return to the prop's own socket.
    pub entry: Option<usize>,
}

impl Move {
    /// How far it has come by a time, from 0 to 1.
    fn progress(&self, time: f64) -> f32 {
        // An export asks for times in single precision.
        let rounding = 1e-6 + time.abs() * f64::from(f32::EPSILON);
        if time + rounding >= self.time + self.blend {
            return 1.0;
        }
        let share = if time > self.time { ((time - self.time) / self.blend) as f32 } else { 0.0 };
        share * share * (3.0 - 2.0 * share)
    }
}

/// Where a prop is in each clip.
#[derive(Clone, Debug, Default)]
pub(crate) struct Moves {
    /// The prop's own, and then one for each move of the document.
    mounts: Vec<Mount>,
    /// For each clip, in the order of their times. Empty if the prop never moves.
    by_clip: Vec<Vec<Move>>,
}

impl Moves {
    pub fn of(&self, clip: Option<ClipId>) -> &[Move] {
        clip.and_then(|clip| self.by_clip.get(clip.index())).map_or(&[], Vec::as_slice)
    }

    pub fn mount(&self, change: &Move) -> &Mount {
        &self.mounts[change.mount]
    }

    /// The mount that the prop is in before the move at this place of a clip's list.
    pub fn mount_before(&self, clip: ClipId, place: usize) -> &Mount {
        &self.mounts[self.of(Some(clip))[..place].last().map_or(0, |earlier| earlier.mount)]
    }

    /// The mount that the prop has last arrived in, and each that it is on its way to, with how far it has come.
    pub fn at(&self, moment: Moment) -> (&Mount, impl Iterator<Item = (&Mount, f32)>) {
        let moves = self.of(moment.clip_id());
        let time = moment.time.max(0.0);
        let arrived = moves.iter().rposition(|change| change.progress(time) == 1.0);
        let later = moves[arrived.map_or(0, |place| place + 1)..].iter();
        let under_way = later.map(move |change| (self.mount(change), change.progress(time)));
        let settled = arrived.map_or(&self.mounts[0], |place| self.mount(&moves[place]));
        (settled, under_way.take_while(|&(_, progress)| progress > 0.0))
    }

    /// The place among the document's moves of the last one that has begun by a moment.
    pub fn entry_at(&self, moment: Moment) -> Option<usize> {
        self.of(moment.clip_id()).iter().rfind(|change| change.progress(moment.time) >= 0.5)?.entry
    }

    /// How much of the prop is in the mounts that `counts` accepts, from 0 to 1.
    pub fn share(&self, moment: Moment, counts: impl Fn(&Mount) -> bool) -> f32 {
        let (settled, under_way) = self.at(moment);
        let mut share = f32::from(counts(settled));
        for (mount, progress) in under_way {
            share += (f32::from(counts(mount)) - share) * progress;
        }
        share
    }
}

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
            moves.mounts[0].grip.clear();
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
            Some("") => Grip::new(),
            Some(name) => self.for_hand(self.find_grip(name, grips)?, bone),
            None if self.is_in_hand(prop, socket) => self.for_hand(&prop.grip, bone),
            None => Grip::new(),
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
