//! Sockets, props, grips and off hands, with their names resolved.

mod arms;
mod flourish;
mod grabbing;
pub(super) mod grabs;
pub(super) mod handling;
pub(super) mod handover;
mod hanging;
pub(super) mod holster;
mod mounts;
mod moves;
mod off_hand;
mod placing;
pub(super) mod plays;
pub(super) mod points;
mod posing;
mod prop;
mod reaching;
#[cfg(feature = "render")]
pub(super) mod showcase;
pub(super) mod sights;
mod socket;

use std::slice::from_ref;

use glam::{Affine3A, Mat3, Quat, Vec3};

use self::arms::{Shouldering, Sliding};
use self::mounts::Moves;
pub(crate) use self::mounts::{Grip, Mount};
use self::plays::Plays;
use self::points::Point;
pub(crate) use self::prop::{OffHand, Prop};
use self::sights::Sights;
pub(crate) use self::socket::{SOCKET_FLIP, Socket};
use super::clips::patterns::ClipPatterns;
use super::hiding::hidden_meshes;
use super::problem::Notes;
use super::{ClipId, Library, SceneClip, Section, SocketId, position};
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::{Error, Result, WarningCode, bail, unknown_name};
use crate::base::math::{Stretch, Transform};
use crate::body::character::Character;
use crate::scene::document::{self, Document, rotation, usable_scale, vector};

pub(super) fn sockets(document: &Document, asset: &Asset, notes: &mut Notes) -> Vec<Socket> {
    let resolve = |(name, socket): (&String, &document::Socket)| {
        Some(Socket {
            name: name.clone(),
            bone: notes.keep(Section::Sockets, &[name, "bone"], asset.find_node(&socket.bone))?,
            bone_from_socket: Affine3A::from_rotation_translation(
                rotation(socket.rotation),
                vector(socket.translation),
            ),
            inherit_scale: socket.inherit_scale,
        })
    };
    document.sockets.iter().filter_map(resolve).collect()
}

/// What props are resolved against.
pub(super) struct Context<'a> {
    pub document: &'a Document,
    pub character: &'a Character,
    pub clips: &'a [SceneClip],
    pub sockets: &'a [Socket],
}

impl Context<'_> {
    pub fn props(&self, library: &mut Library, notes: &mut Notes) -> Vec<Prop> {
        let asset = self.character.asset();
        let mut grips = Vec::new();
        for (name, grip) in &self.document.grips {
            let bone = |(bone, &angles): (&String, &document::Triple)| {
                let node = notes.keep(Section::Grips, &[name, "bones", bone], asset.find_node(bone))?;
                let rest = asset.nodes[node].rest;
                Some((node, Transform { rotation: rest.rotation * rotation(angles), ..rest }))
            };
            grips.push(grip.bones.iter().filter_map(bone).collect());
        }
        let mut props: Vec<Prop> = Vec::new();
        for (name, source) in self.carriers_first() {
            let Some(mut prop) = self.prop(name, source, &props, library, notes) else { continue };
            let main = self.sockets[prop.socket].bone;
            let grip = source
                .grip
                .as_ref()
                .filter(|grip| !grip.is_empty())
                .and_then(|grip| notes.keep(Section::Props, &[name, "grip"], self.find_grip(grip, &grips)));
            prop.grip = grip.map(|grip| self.for_hand(grip, main)).unwrap_or_default();
            if let Some(off) = &source.off_hand {
                let holds = self.patterns(off.clips.as_deref(), name, notes).map(|patterns| patterns.by_name());
                let off_hand = self.off_hand(off, &prop, &grips).map(|off_hand| OffHand { holds, ..off_hand });
                prop.off_hand =
                    notes.keep(Section::Props, &[name, "off_hand"], off_hand.map_err(|error| error.about("off hand")));
            }
            prop.moves = self.moves(&prop, source, &grips, notes);
            props.push(prop);
        }
        self.free_busy_off_hands(&mut props);
        props
    }

    /// A sliding off hand lets go in the clips in which it holds a prop of its own.
    fn free_busy_off_hands(&self, props: &mut [Prop]) {
        for index in 0..props.len() {
            let Some(off) = props[index].off_hand.as_ref().filter(|off| off.sliding.is_some()) else { continue };
            let is_of_hand = |socket: SocketId| self.character.asset().is_within(self.sockets[socket].bone, off.hand);
            let may_be_in_hand = |prop: &Prop| prop.moves.mounts.iter().any(|mount| is_of_hand(mount.socket));
            let others = props.iter().enumerate().filter(|&(other, _)| other != index).map(|(_, prop)| prop);
            let rivals: Vec<&Prop> = others.filter(|prop| prop.is_equipped && may_be_in_hand(prop)).collect();
            let is_free = |clip| off.holds(Some(clip)) && !rivals.iter().any(|prop| prop.is_ever_in(clip, is_of_hand));
            let holds = (!rivals.is_empty()).then(|| ClipId::all(self.clips).map(is_free).collect());
            if let Some((off, holds)) = props[index].off_hand.as_mut().zip(holds) {
                off.holds = Some(holds);
            }
        }
    }

    pub(super) fn find_socket(&self, name: &str) -> Result<SocketId> {
        if self.document.sockets.contains_key(name) && !self.sockets.iter().any(|socket| socket.name == name) {
            bail!("its socket `{name}` is disabled");
        }
        position("socket", name, self.sockets.iter().map(|socket| socket.name.as_str())).map(SocketId::new)
    }

    pub(super) fn find_grip<'g>(&self, name: &str, grips: &'g [Grip]) -> Result<&'g Grip> {
        let known = &self.document.grips;
        known
            .get_index_of(name)
            .map(|place| &grips[place])
            .ok_or_else(|| unknown_name("grip", name, known.keys().map(String::as_str)))
    }

    fn prop(
        &self,
        name: &str,
        source: &document::Prop,
        earlier: &[Prop],
        library: &mut Library,
        notes: &mut Notes,
    ) -> Option<Prop> {
        for (key, is_missing) in [("model", source.model.as_os_str().is_empty()), ("socket", source.socket.is_empty())]
        {
            let error = Error::new(format!("the key `{key}` is missing"))
                .with_hint("add it, or have the prop fitted with `use`");
            notes.keep(Section::Props, &[name], if is_missing { Err(error) } else { Ok(()) })?;
        }
        let whole = notes.keep(Section::Props, &[name, "model"], library.prop_geometry(&source.model))?;
        let hide = source.hide.as_deref().unwrap_or_default();
        let geometry =
            notes.keep(Section::Props, &[name, "hide"], library.prop_geometry_without(&source.model, hide))?;
        for pattern in hide.iter().filter(|&pattern| hidden_meshes(&whole.model.asset, from_ref(pattern)).is_empty()) {
            let message = format!("prop `{name}`: hide `{pattern}` matches no mesh");
            notes.warnings.add(WarningCode::UnmatchedPattern, message);
        }
        let carrier = notes.keep(Section::Props, &[name, "socket"], self.carrier(&source.socket, earlier))?;
        let socket =
            carrier.map_or_else(|| self.find_socket(&source.socket), |carrier| Ok(earlier[carrier.prop].socket));
        let socket = notes.keep(Section::Props, &[name, "socket"], socket)?;
        let scale = notes.keep(Section::Props, &[name, "scale"], usable_scale(source.scale.unwrap_or(1.0)))?;
        let normal = source.mirror_direction().try_normalize().ok_or_else(|| Error::new("`mirror_normal` is zero"));
        let normal = notes.keep(Section::Props, &[name, "mirror_normal"], normal)?;
        let [x, y, z] = Vec3::AXES.map(|axis| axis.reflect(normal));
        let turn = rotation(source.rotation.unwrap_or_default());
        let is_in_a_hand =
            || self.character.anatomy().hand_of(self.character.asset(), self.sockets[socket].bone).is_some();
        let shouldering = (source.shoulder == Some(true) && is_in_a_hand()).then(|| self.shouldering(source, socket));
        let (grabs, rest) = self.grabs((name, source), &geometry, socket, notes);
        let model = rest.model().clone();
        let points = Point::all(name, source, &model, notes);
        Some(Prop {
            name: name.to_owned(),
            plays: Plays::resolve((name, source), &model, self.document, self.clips, notes),
            socket_from_pivot: Affine3A::from_scale_rotation_translation(Vec3::splat(scale), turn, Vec3::ZERO),
            pivot: vector(source.pivot.unwrap_or_default()),
            flip: Affine3A::from_mat3(Mat3::from_cols(x, y, z)),
            sights: Sights::resolve((name, source), &points, self.clips, notes),
            points,
            wrist_bend: source.wrist_bend.and_then(|degrees| self.wrist_bend(socket, degrees)),
            shouldering: shouldering.and_then(|result| notes.keep(Section::Props, &[name, "shoulder"], result)),
            is_wielded: source.is_wielded() && carrier.is_none() && self.character.anatomy().roles.is_some(),
            is_equipped: source.is_equipped(),
            grip: Grip::default(),
            off_hand: None,
            moves: Moves::default(),
            shown: self.patterns(source.clips.as_deref(), name, notes).map(|patterns| patterns.by_origin()),
            model,
            rest,
            grabs,
            whole,
            geometry,
            socket,
            carrier,
        })
    }

    /// A turn about the socket's X, in the axes of the wrist above it.
    fn wrist_bend(&self, socket: SocketId, degrees: f64) -> Option<(NodeId, Quat)> {
        let asset = self.character.asset();
        let anatomy = self.character.anatomy();
        let Socket { bone, bone_from_socket, .. } = self.sockets[socket];
        let wrist = anatomy.hand_of(asset, bone)?.wrist?;
        let [of_wrist, of_bone] = [wrist, bone].map(|node| anatomy.world.rotation(asset, &anatomy.standing, node));
        let axis = of_wrist.conjugate() * of_bone * Vec3::from(bone_from_socket.x_axis);
        Some((wrist, Quat::from_scaled_axis(axis * (degrees % 360.0).to_radians() as f32)))
    }

    fn shouldering(&self, source: &document::Prop, socket: SocketId) -> Result<Shouldering> {
        let stock = source.points.get("stock").ok_or_else(|| {
            Error::new("it has no point `stock` to bring to the shoulder").with_hint("add one, or do not shoulder it")
        })?;
        Ok(Shouldering { stock: vector(stock.translation), arms: self.arms(self.sockets[socket].bone)? })
    }

    fn patterns<'p>(
        &'p self,
        patterns: Option<&'p [String]>,
        prop: &str,
        notes: &mut Notes,
    ) -> Option<ClipPatterns<'p>> {
        let patterns = ClipPatterns::new(patterns?, self.clips);
        for pattern in patterns.unmatched() {
            notes.warnings.add(WarningCode::UnmatchedPattern, format!("prop `{prop}`: `{pattern}` matches no clip"));
        }
        Some(patterns)
    }

    /// The grip as it is, or its mirror image if all its bones belong to the other hand than `bone` does.
    pub(super) fn for_hand(&self, grip: &Grip, bone: NodeId) -> Grip {
        let asset = self.character.asset();
        let steps_to =
            |other: NodeId| asset.lineage(bone).position(|above| asset.is_within(other, above)).unwrap_or(usize::MAX);
        let hand = self.character.anatomy().hand_of(asset, bone);
        if grip.iter().any(|&(node, _)| hand.map_or(asset.is_within(node, bone), |hand| hand.includes(asset, node))) {
            return grip.clone();
        }
        let flipped = |&(node, local): &(NodeId, Transform)| {
            let mirror = self.character.mirror();
            let partner = mirror.partner(node).filter(|&partner| steps_to(partner) < steps_to(node))?;
            Some((partner, mirror.mirror_local(node, local)?))
        };
        grip.iter().map(flipped).collect::<Option<_>>().unwrap_or_else(|| grip.clone())
    }

    fn off_hand(&self, source: &document::OffHand, prop: &Prop, grips: &[Grip]) -> Result<OffHand> {
        let asset = self.character.asset();
        let rest = &self.character.model.rest;
        let anatomy = self.character.anatomy();
        let socket = self.find_socket(&source.socket)?;
        let bone = self.sockets[socket].bone;
        let main = self.sockets[prop.socket].bone;
        if !(0.0..=1.0).contains(&source.weight) {
            bail!("`weight` lies between 0 and 1");
        }
        let [shoulder, elbow] = match &source.chain {
            Some([shoulder, elbow]) => [asset.find_node(shoulder)?, asset.find_node(elbow)?],
            None => {
                let offset = rest.rotation(asset, &self.character.model.rest_pose, bone)
                    * Vec3::from(self.sockets[socket].bone_from_socket.translation);
                anatomy.bending_joints(asset, rest, bone, rest.position(bone) + offset, main).ok_or_else(|| {
                    Error::new(format!("no arm was found that moves `{}` without moving the prop", asset.label(bone)))
                        .with_hint("put the socket on the other hand, or give `chain = [\"shoulder\", \"elbow\"]`")
                })?
            }
        };
        if shoulder == elbow || !asset.is_within(elbow, shoulder) || !asset.is_within(bone, elbow) {
            return Err(Error::new(format!("`chain` does not lead down to `{}`", asset.label(bone)))
                .with_hint("name the shoulder, then the elbow"));
        }
        if asset.is_within(main, shoulder) {
            return Err(Error::new(format!("bending `{}` would move the prop itself", asset.label(shoulder)))
                .with_hint("use the other arm"));
        }
        let grip = match source.grip.as_deref() {
            Some("") => Grip::default(),
            Some(name) => self.for_hand(self.find_grip(name, grips)?, bone),
            None => self.for_hand(&prop.grip, bone),
        };
        let grip = grip.iter().copied().filter(|&(node, _)| asset.is_within(node, elbow)).collect();
        let sliding = |steps: [document::Triple; 2]| {
            let [low, high] = steps.map(|step| vector(source.point) + vector(step));
            let roll = source.roll.abs().to_radians() as f32;
            self.arms(bone).map(|arms| Sliding { stretch: Stretch { low, high }, roll, lets_go: source.let_go, arms })
        };
        Ok(OffHand {
            point: vector(source.point),
            rotation: source.rotation.map(rotation),
            sliding: source.slide.map(sliding).transpose()?,
            weight: source.weight as f32,
            chain: [shoulder, elbow],
            hand: anatomy
                .hand_of(asset, bone)
                .map(|hand| hand.bone)
                .filter(|&hand| hand != elbow && asset.is_within(hand, elbow) && asset.is_within(bone, hand))
                .unwrap_or(bone),
            is_baked: prop.is_wielded && source.slide.is_some() && source.rotation.is_some() && source.weight == 1.0,
            is_found: source.clips.is_none(),
            holds: None,
            busy: ClipId::all(self.clips).filter(|&clip| prop.grabs.carries_in(clip)).collect(),
            socket,
            grip,
        })
    }
}
