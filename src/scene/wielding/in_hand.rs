//! A scene's props as weapons on its standing body.

use glam::{Affine3A, Mat3, Quat, Vec3};

use super::state::InHand;
use crate::anim::compose::World;
use crate::base::math::{inverse, nearest_rotation};
use crate::body::posture::Physique;
use crate::props::shape::{Armament, Edges, Kind, PropShape};
use crate::props::wielding::{Outline, Rider, Rigid, SecondHold, Weapon};
use crate::scene::attachments::Mount;
use crate::scene::frame::PlacedSocket;
use crate::scene::{Prop, PropId, Scene, SocketId};

/// A shield's own top is kept up if it is within this cosine of the thumb's side, or of the back of the hand.
const NEARLY_UPRIGHT: f32 = 0.5;

/// The standing body, in the world.
struct Standing<'a> {
    scene: &'a Scene,
    body: &'a Physique,
    world: World,
    upright_from_world: Affine3A,
}

impl Scene {
    /// `None` for what is no humanoid.
    pub(super) fn physique(&self) -> Option<&Physique> {
        self.wielding.body.get_or_init(|| Physique::of_humanoid(&self.character)).as_ref()
    }

    pub(super) fn in_hands(&self) -> &[InHand] {
        self.wielding.in_hands.get_or_init(|| {
            let Some((body, unplaced)) = self.physique().zip(inverse(self.placement)) else { return Vec::new() };
            let mut world = World::default();
            world.compose(self.asset(), &self.anatomy().standing, self.placement);
            let standing =
                Standing { scene: self, body, world, upright_from_world: body.upright_from_model * unplaced };
            let mut all = Vec::new();
            for (id, prop) in PropId::enumerate(&self.props).filter(|(_, prop)| prop.can_be_in_a_hand()) {
                let mounts = &prop.moves.mounts;
                let is_first = |&place: &usize| !mounts[..place].iter().any(|other| other.is_like(&mounts[place]));
                all.extend((0..mounts.len()).filter(is_first).filter_map(|mount| standing.in_hand(id, mount)));
            }
            all
        })
    }

    /// What a prop is. One with a muzzle is a gun, whatever its shape.
    fn shape_of(&self, id: PropId) -> Option<PropShape> {
        let prop = &self.props[id];
        let mut shape = match self.outfit.fitted.get(&prop.name) {
            Some(described) => described.shape.clone(),
            None => prop.geometry.readings().ok()?.best(self.written(id).kind),
        };
        if point(prop, &["muzzle"]).is_some() && !shape.kind.traits().shoots {
            shape.set_kind(Kind::SMALLEST_GUN);
        }
        Some(shape)
    }
}

/// The first of these points that a prop has.
fn point(prop: &Prop, names: &[&str]) -> Option<Affine3A> {
    let named = |name: &&str| prop.points.iter().find(|point| point.name == *name);
    names.iter().find_map(named).map(|point| point.prop_from_point)
}

/// A weapon's axes in its model. `thumb` and `back` are where the hand's thumb and its back point there.
fn axes(prop: &Prop, shape: &PropShape, [thumb, back]: [Vec3; 2]) -> Quat {
    let (ahead, top) = match shape.kind.traits().armament {
        Some(Armament::Shield) => {
            let is_kept_up = [thumb, back].iter().any(|&side| shape.upright.dot(side) > NEARLY_UPRIGHT);
            (shape.front, if is_kept_up { shape.upright } else { thumb })
        }
        _ if let Some(tip) = tip(prop, shape) => (tip.z_axis.into(), tip.y_axis.into()),
        Some(Armament::Gun | Armament::Bow) => (shape.front, shape.top()),
        Some(Armament::Melee) | None => (shape.thumb, shape.front),
    };
    let top = top.reject_from_normalized(ahead).normalize_or(ahead.any_orthonormal_vector());
    Quat::from_mat3(&Mat3::from_cols(top.cross(ahead), top, ahead)).normalize()
}

fn tip(prop: &Prop, shape: &PropShape) -> Option<Affine3A> {
    point(prop, &["muzzle"]).or_else(|| point(prop, &[shape.kind.traits().tip_point()?]))
}

impl Standing<'_> {
    fn socket(&self, socket: SocketId) -> PlacedSocket {
        self.scene.place_socket(&self.scene.sockets[socket], &self.scene.anatomy().standing, &self.world, false)
    }

    fn in_hand(&self, id: PropId, place: usize) -> Option<InHand> {
        let Self { scene, body, .. } = *self;
        let prop = &scene.props[id];
        let mount = &prop.moves.mounts[place];
        let socket = self.socket(mount.socket);
        let side = scene.anatomy().hand_of(scene.asset(), socket.bone)?.side;
        let shape = scene.shape_of(id)?;
        let upright_from_prop = self.upright_from_world * scene.place_mounted(prop, mount, &socket);
        let closed = scene.anatomy().fist(scene.asset(), side)?;
        let fist = body.upright_from_model * closed.frame;
        let prop_from_fist = inverse(upright_from_prop)? * fist;
        let sides = [Vec3::Y, -closed.facing()].map(|side| prop_from_fist.transform_vector3(side).normalize_or(side));
        // A prop that was hung on a bone by its origin is held elsewhere.
        let grip = if prop.is_wielded {
            mount.pivot
        } else {
            inverse(upright_from_prop)?.transform_point3(fist.translation.into())
        };
        let standing =
            Rigid::of(upright_from_prop * Affine3A::from_rotation_translation(axes(prop, &shape, sides), grip));
        let weapon_from_prop = standing.inverse().matrix() * upright_from_prop;
        let own = |point: Vec3| weapon_from_prop.transform_point3(point);
        let place_of = |point: Affine3A| Vec3::from(point.translation);
        let outline = Outline {
            kind: shape.kind,
            triangles: prop.geometry.parts().own.triangles().iter().map(|triangle| triangle.map(own)).collect(),
            tip: tip(prop, &shape).map(place_of).or(shape.tip).map_or(Vec3::ZERO, own),
            stock: point(prop, &["stock"]).map(place_of).or(shape.stock).map(own),
            shoulder_rest: shape.shoulder_rest.map(own),
            has_edge: shape.edges != Edges::None,
            may_be_shouldered: scene.written(id).shoulder != Some(false),
        };
        let second = self.second_hold(prop, weapon_from_prop).filter(|_| mount.allows_off_hand);
        let prop_from_weapon = inverse(weapon_from_prop)?;
        let holster = |mount: &Mount| {
            let socket = self.socket(mount.socket);
            let lying = self.upright_from_world * scene.place_mounted(prop, mount, &socket) * prop_from_weapon;
            let is_holster = prop.is_wielded && !scene.anatomy().is_on_an_arm(scene.asset(), socket.bone);
            is_holster.then(|| Rider { bone: socket.bone, standing: Rigid::of(lying) })
        };
        Some(InHand {
            prop: id,
            mount: place,
            weapon: Weapon::new(body, side, Rider { bone: socket.bone, standing }, &outline, second),
            prop_from_weapon,
            holsters: prop.moves.mounts.iter().map(holster).collect(),
        })
    }

    fn second_hold(&self, prop: &Prop, weapon_from_prop: Affine3A) -> Option<SecondHold> {
        let off = prop.off_hand.as_ref().filter(|off| off.is_baked)?;
        let sliding = off.sliding?;
        let socket = self.socket(off.socket);
        Some(SecondHold {
            arm: sliding.arms.own,
            palm: Rider { bone: socket.bone, standing: Rigid::of(self.upright_from_world * socket.world) },
            place: Rigid {
                place: weapon_from_prop.transform_point3(off.point),
                turn: nearest_rotation(weapon_from_prop.matrix3)? * off.rotation?,
            },
            stretch: sliding.stretch.transformed(weapon_from_prop),
            roll: sliding.roll,
        })
    }
}
