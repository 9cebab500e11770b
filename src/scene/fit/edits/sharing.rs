//! Moving a prop's hold from a scene into a prop file, where every character finds it.
//!
//! A key leaves the scene only if the prop file gives it back. Everything else stays as it was written.

use std::path::{Path, PathBuf};

use glam::Vec3;

use super::current::described;
use super::entries::{forget_what_only_it_used, keep_socket};
use crate::base::diagnostic::Result;
use crate::base::math::{Stretch, angle_between};
use crate::props::holding::Size;
use crate::scene::document::{Description, Document, OffHand, Prop, rotation, vector};
use crate::scene::fit::{Described, FitCache};
use crate::scene::{PropId, Scene};

/// What rounding may change: a share of a prop's size, and an angle.
const SAME_SIZE: f32 = 0.01;
const SAME_PLACE: f32 = 0.002;
const SAME_TURN: f32 = 0.5_f32.to_radians();

/// Makes a prop follow a prop file that says how it is held now. Gives what that file must say.
pub(crate) fn use_prop_file(scene: &Scene, document: &mut Document, prop: PropId, path: &Path) -> Result<Description> {
    let name = &scene.props[prop].name;
    let mut held = described(scene, prop)?;
    let untuned = Untuned::of(scene, prop, &held)?;
    add_what_the_scene_says(&mut held, scene, prop, &untuned);
    let description = held.description();
    let Some(former) = document.props.get(name).cloned() else { return Ok(description) };

    let mut entry = Prop {
        source: Some(path.to_owned()),
        model: PathBuf::new(),
        socket: scene.written(prop).socket.clone(),
        hide: None,
        kind: None,
        sure: None,
        hand: None,
        two_handed: None,
        points: Default::default(),
        ..former.clone()
    };
    keep_offset_unless_given(&mut entry, scene, prop, &Described::new(held.geometry.clone(), &description)?)?;
    // Beside `use`, all that a scene says is the user's own. Otherwise `fit` may have written it.
    if former.source.is_none() {
        untuned.drop_from(&mut entry, document);
    }
    entry.set_wielded(scene.written(prop).is_wielded());
    let socket = entry.socket.clone();
    document.props[name] = entry;
    keep_socket(scene, document, &socket);
    forget_what_only_it_used(document, &former);
    Ok(description)
}

/// The size and the second hand that the user has chosen.
fn add_what_the_scene_says(held: &mut Described, scene: &Scene, prop: PropId, untuned: &Untuned) {
    let entry = &scene.document.props[&scene.props[prop].name];
    let scale = scene.written(prop).scale.unwrap_or(1.0).abs() as f32;
    let suitable = scene.fitter().sizing(held.side()).scale(&held.shape, held.size);
    if (scale / suitable - 1.0).abs() > SAME_SIZE {
        held.size = Size::Length(scale * held.shape.length);
    }
    held.shape.doubt = None;
    let was_let_go = scene.written(prop).off_hand.is_none() && untuned.prop.off_hand.is_some();
    held.two_handed = entry.two_handed.or(held.two_handed).or(was_let_go.then_some(false));
    if let Some((off_hand, stretch)) = entry.off_hand.as_ref().zip(held.shape.second_hand) {
        let point = vector(off_hand.point);
        if stretch.distance(point) > held.shape.girth && !untuned.has_off_hand(off_hand, &scene.outfit.document) {
            held.shape.second_hand = Some(Stretch::around(point, Vec3::ZERO));
        }
    }
}

/// A prop file cannot say how a prop lies on one character's back, or in a socket that is turned oddly.
fn keep_offset_unless_given(entry: &mut Prop, scene: &Scene, prop: PropId, from_file: &Described) -> Result<()> {
    let name = &scene.props[prop].name;
    let written = scene.written(prop);
    let mut trial = scene.outfit.document.clone();
    let open = Prop { socket: entry.socket.clone(), two_handed: Some(false), ..Prop::default() };
    trial.props[name] = open;
    scene.fitter().fit(&mut trial, name, from_file, &mut FitCache::default())?;
    let given = &trial.props[name];

    let was_fitted = scene.outfit.fitted.contains_key(name);
    let stated = |own: Option<[f64; 3]>| if was_fitted { own } else { own.or(Some([0.0; 3])) };
    let [pivot, turn] = [given.pivot, given.rotation].map(Option::unwrap_or_default);
    entry.pivot =
        stated(entry.pivot).filter(|&own| vector(own).distance(vector(pivot)) > SAME_PLACE * from_file.shape.length);
    entry.rotation = stated(entry.rotation).filter(|&own| angle_between(rotation(own), rotation(turn)) > SAME_TURN);
    let scale = written.scale.unwrap_or(1.0);
    entry.scale = Some(scale).filter(|own| (own / given.scale.unwrap_or(1.0) - 1.0).abs() > f64::from(SAME_SIZE));
    Ok(())
}

/// What fitting gives a prop where it lies now, before anyone tunes it.
struct Untuned {
    prop: Prop,
    /// It has the grips that `prop` names.
    document: Document,
}

impl Untuned {
    fn of(scene: &Scene, prop: PropId, held: &Described) -> Result<Self> {
        let name = &scene.props[prop].name;
        let written = scene.written(prop);
        let mut document = scene.outfit.document.clone();
        document.props[name] = Prop {
            socket: written.socket.clone(),
            pivot: written.pivot.or(Some([0.0; 3])),
            rotation: written.rotation.or(Some([0.0; 3])),
            scale: written.scale.or(Some(1.0)),
            wield: written.wield,
            ..Prop::default()
        };
        scene.fitter().fit(&mut document, name, held, &mut FitCache::default())?;
        Ok(Self { prop: document.props[name].clone(), document })
    }

    /// Whether a grip of its own and one of another document turn the same bones alike.
    fn is_same_grip(&self, own: Option<&String>, other: Option<&String>, document: &Document) -> bool {
        own.and_then(|name| self.document.grips.get(name)) == other.and_then(|name| document.grips.get(name))
    }

    fn has_off_hand(&self, other: &OffHand, document: &Document) -> bool {
        self.prop.off_hand.as_ref().is_some_and(|own| {
            self.is_same_grip(own.grip.as_ref(), other.grip.as_ref(), document)
                && *own == OffHand { grip: own.grip.clone(), ..other.clone() }
        })
    }

    /// Drops the keys that are as it has them, and writes out the defaults that it would overrule.
    fn drop_from(&self, entry: &mut Prop, document: &Document) {
        let is_same_grip = self.is_same_grip(self.prop.grip.as_ref(), entry.grip.as_ref(), document);
        entry.grip = Some(entry.grip.take().unwrap_or_default()).filter(|_| !is_same_grip);
        entry.off_hand.take_if(|off_hand| self.has_off_hand(off_hand, document));
        entry.wrist_bend =
            Some(entry.wrist_bend.unwrap_or(0.0)).filter(|&own| own != self.prop.wrist_bend.unwrap_or(0.0));
        if entry.mirror_direction() == self.prop.mirror_direction() {
            (entry.mirror_axis, entry.mirror_normal) = (None, None);
        } else if entry.mirror_normal.is_none() {
            entry.mirror_axis.get_or_insert_default();
        }
    }
}
