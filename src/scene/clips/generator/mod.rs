//! Procedural clips, bound to a rig.

mod body;
mod eye;
mod hand;
mod planted;
mod range;
mod reader;
mod rig;
mod viewpoint;

use glam::{Affine3A, Vec3};

pub(crate) use self::body::BodyClip;
pub(in crate::scene) use self::body::BodyScratch;
pub(crate) use self::eye::FirstPersonView;
use self::hand::HandClip;
use self::range::RangeClip;
use self::reader::Reader;
pub(crate) use self::viewpoint::Viewpoint;
use super::clip::{Computed, Motion, depth_above, ensure_free, find};
use super::scratch::Scratch;
use crate::anim::Pose;
use crate::anim::ik::Posing;
use crate::asset::Asset;
use crate::base::math::inverse;
use crate::body::anatomy::{Anatomy, Survey};
use crate::body::character::Character;
use crate::scene::document::Document;
use crate::scene::document::procedural_keys::{Facing, Kind, Knob};
use crate::scene::problem::Notes;
use crate::scene::{ClipId, ClipOrigin, SceneClip, Section};

#[derive(Debug)]
pub(crate) enum Driver {
    Body(Box<BodyClip>),
    Hand(HandClip),
    Range(RangeClip),
}

/// What a procedural clip plays.
#[derive(Debug)]
pub(crate) struct Generator {
    pub driver: Driver,
    /// The numbers that this kind of clip has, with the values in effect.
    pub values: Vec<(Knob, f64)>,
    /// The clip that it is layered over. Without one it starts from `standing`.
    pub(in crate::scene) base: Option<ClipId>,
    depth: usize,
    standing: Pose,
    figure_from_model: Affine3A,
    /// How fast the character would go if it did not walk on the spot, in the model's space.
    pub(in crate::scene) velocity: Vec3,
}

impl Generator {
    /// Also gives the clip's duration.
    fn new(
        document: &Document,
        anatomy: &Anatomy,
        survey: &Survey,
        earlier: &[SceneClip],
        mut reader: Reader,
    ) -> Option<(Self, f64)> {
        reader.keep(&[], ensure_free(earlier, reader.name))?;
        let base = reader.source.base.as_deref().map(|base| find(earlier, base)).transpose();
        let base = reader.keep(&["base"], base)?;
        let depth = reader.keep(&["base"], depth_above(earlier, base))?;
        let (duration, speed, driver) = if reader.source.kind == Kind::Hand {
            // What is wrong with the view is reported once, by `viewpoint`.
            let viewpoint =
                Viewpoint::new(document, anatomy, survey, (Section::FirstPerson, "arm"), &mut Notes::default())?;
            let clip = HandClip::new(viewpoint, anatomy, survey, &mut reader)?;
            (clip.duration, clip.speed, Driver::Hand(clip))
        } else if reader.source.kind == Kind::Range {
            let clip = RangeClip::new(anatomy, survey, &mut reader)?;
            (clip.duration, 0.0, Driver::Range(clip))
        } else {
            let clip = BodyClip::new(document, anatomy, survey, &mut reader)?;
            (clip.duration, clip.speed, Driver::Body(Box::new(clip)))
        };
        let figure_from_model = survey.world.root;
        let velocity = inverse(figure_from_model).unwrap_or_default().transform_vector3(Vec3::Z * speed as f32);
        let values = reader.finish()?;
        let standing = survey.standing.clone();
        Some((Self { driver, values, base, depth, standing, figure_from_model, velocity }, duration))
    }
}

impl Computed for Generator {
    fn depth(&self) -> usize {
        self.depth
    }

    fn sample(&self, asset: &Asset, clips: &[SceneClip], time: f64, pose: &mut Pose, scratch: &mut Scratch) {
        match self.base {
            Some(base) => clips[base].sample(asset, clips, clips[base].repeated(time), pose, scratch),
            None => pose.copy_from(&self.standing),
        }
        scratch.world.compose(asset, pose, self.figure_from_model);
        let posing = &mut Posing { asset, pose, world: &mut scratch.world };
        match &self.driver {
            Driver::Body(clip) => clip.apply(posing, time, &mut scratch.body),
            Driver::Hand(clip) => clip.apply(posing, time),
            Driver::Range(clip) => clip.apply(posing, time),
        }
    }
}

pub(in crate::scene) fn add_clips(
    document: &Document,
    character: &Character,
    fps: f64,
    clips: &mut Vec<SceneClip>,
    notes: &mut Notes,
) {
    // Measuring reads every vertex, so clips in a row that face the same way share it.
    let mut measured = None;
    for (name, source) in &document.procedural {
        let facing = if source.kind == Kind::Hand { view_facing(document) } else { source.facing };
        measured.take_if(|(other, _)| *other != facing);
        let (_, survey) = measured.get_or_insert_with(|| (facing, survey(character, document, facing)));
        let reader = Reader { name, source, notes, values: Vec::new() };
        let Some((generator, duration)) = Generator::new(document, character.anatomy(), survey, clips, reader) else {
            continue;
        };
        let name = name.clone();
        let motion = Motion::computed(generator);
        clips.push(SceneClip::computed(name, duration, fps, ClipOrigin::Procedural, motion));
    }
}

/// The first-person camera of a scene that has a `[first_person]` table or a `hand` clip.
pub(in crate::scene) fn viewpoint(document: &Document, character: &Character, notes: &mut Notes) -> Option<Viewpoint> {
    let owner = match document.first_person {
        Some(_) => (Section::FirstPerson, "arm"),
        None => (Section::Procedural, document.procedural.iter().find(|(_, clip)| clip.kind == Kind::Hand)?.0.as_str()),
    };
    Viewpoint::new(document, character.anatomy(), &survey(character, document, view_facing(document)), owner, notes)
}

impl Viewpoint {
    /// The camera of a document that does not ask for one, so that nothing is wrong if there can be none.
    fn unasked(document: &Document, character: &Character) -> Option<Self> {
        let survey = survey(character, document, view_facing(document));
        Self::new(document, character.anatomy(), &survey, (Section::FirstPerson, "arm"), &mut Notes::default())
    }
}

/// The character measured in the scene's metres, facing as the scene says or else as it was found to.
fn survey<'a>(character: &'a Character, document: &Document, facing: Option<Facing>) -> Survey<'a> {
    let anatomy = character.anatomy();
    let facing = match facing {
        Some(Facing::PlusZ) => Vec3::Z,
        Some(Facing::PlusX) => Vec3::X,
        Some(Facing::MinusZ) => Vec3::NEG_Z,
        Some(Facing::MinusX) => Vec3::NEG_X,
        None => anatomy.facing,
    };
    let scale = document.placement.scale.abs().max(1e-9) as f32;
    Survey::new(character.asset(), &anatomy.vertex_bones, anatomy.level_pose(character.asset()), facing, scale)
}

fn view_facing(document: &Document) -> Option<Facing> {
    document.first_person.as_ref()?.facing
}

impl SceneClip {
    /// What computes the clip, if it is a procedural one.
    pub fn generator(&self) -> Option<&Generator> {
        self.computed_by()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::Library;
    use crate::scene::document::SceneFile;
    use crate::scene::{Moment, Scene};

    #[test]
    fn the_floor_slides_back_at_the_speed_of_a_walk_and_of_what_is_layered_on_it() {
        let text = "format = 1\nmodel = 'demo:figure.glb'\nplacement = { rotation = [0, 90, 0], scale = 3 }
            procedural.walk = { kind = 'walk', speed = 1.5 }
            procedural.hit = { kind = 'swing' }
            procedural.both = { kind = 'swing', base = 'walk' }
            blends.mix = { kind = 'layer', base = 'walk', clip = 'hit', bones = ['upper_arm.R'] }";
        let file = SceneFile::parse("s.toml".as_ref(), text.to_owned()).unwrap();
        let scene = Scene::resolve(&file.document, &mut Library::default()).unwrap();
        for (clip, distance) in [("walk", 15.0), ("hit", 0.0), ("both", 15.0), ("mix", 15.0)] {
            let scroll = scene.floor_scroll(Moment::during(scene.clip_named(clip).unwrap(), 0.1), 10.0);
            assert!(scroll.abs_diff_eq(Vec3::NEG_X * distance, 1e-4), "{clip}: {scroll}");
        }
    }
}
