//! Turns a document's names into indices.

use glam::Vec3;

use super::fit::Fitter;
use super::hiding::hidden;
use super::problem::Notes;
use super::{ClipId, Library, Scene, SceneClip, Section, attachments, body, clips, exported, morphs, wardrobe};
use crate::anim::Pose;
use crate::anim::mirror::{self, Plane, Reference, bind_pose};
use crate::asset::{Asset, NodeId};
use crate::base::diagnostic::{Error, Result, Warning, WarningCode, bail};
use crate::base::io::{Guard, paths};
use crate::body::character::Corrections;
use crate::scene::document::{ClipExport, Document, MirrorSettings, NamedPose, ReferenceSetting, usable_scale, vector};

impl Scene {
    /// Writes files, but none that this scene was read from.
    pub(crate) fn guard(&self) -> Guard {
        Guard::of(&self.inputs)
    }

    /// Fails only if the character cannot be loaded. Anything else that is wrong is left out, and listed in `problems`.
    pub(crate) fn resolve(document: &Document, library: &mut Library) -> Result<Self> {
        library.look_for_textures_in(&document.textures);
        let body = library.model(&document.model)?;
        let mut notes = Notes::default();
        let dressed = wardrobe::dress(document, &body, library, &mut notes);
        let model = dressed.as_ref().map_or(body, |dressed| dressed.model.clone());
        let asset = &model.asset;
        for warning in &asset.warnings {
            notes.warnings.add(warning.code, &warning.message);
        }
        check_texture_folders(document, &mut notes);
        notes.keep(Section::Placement, &["scale"], usable_scale(document.placement.scale));

        // Clips may need the character, and its mirror may be measured in a frame of a clip.
        let mut corrections = Corrections {
            body: body::corrections(&document.body, asset, Section::Body, &[], &mut notes),
            mirror: mirror_corrections(&document.mirror, asset, &mut notes),
        };
        let character = library.character(&model, corrections.clone());
        let clips::Resolved { document, clips, frame_rate } = clips::resolve(document, &character, library, &mut notes);
        let document = &*document;
        corrections.mirror.reference = mirror_reference(&document.mirror, asset, &clips, &mut notes);
        let character = library.character(&model, corrections);
        let outfit = Fitter::new(document, &character, &clips).outfit(document, library, &mut notes);
        let sockets = attachments::sockets(&outfit.document, asset, &mut notes);
        let context = attachments::Context {
            document: &outfit.document,
            character: &character,
            clips: &clips,
            sockets: &sockets,
        };
        let props = context.props(library, &mut notes);
        for prop in &props {
            for warning in &prop.model.asset.warnings {
                notes.warnings.add(warning.code, format!("{}: {}", paths::stem(&prop.model.path), warning.message));
            }
        }
        let events = super::clips::events::resolve(document, &clips, &mut notes);
        let root_motion = super::clips::path::resolve(document, &clips, &mut notes);
        let fixes = super::fixes::Fixes::resolve(document, &character, &clips, &props, &mut notes);
        let exports = exported::resolve(document, &clips, &mut notes);
        let hidden = hidden(&outfit.document, asset, &mut notes.warnings);
        let morphs = morphs::resolve(document, asset, &mut notes);
        let viewpoint = super::clips::generator::viewpoint(document, &character, &mut notes);
        let wielding = super::wielding::Wielding::resolve(document, &clips, &mut notes);
        let springs = super::springs::SceneSprings::resolve(document, &character, clips.len(), &mut notes);
        let mut scene = Self {
            floor: Default::default(),
            may_wield: !document.as_authored && props.iter().any(|prop| prop.is_wielded || document.aim.is_some()),
            wielding,
            springs,
            model: model.clone(),
            dressed,
            viewpoint: viewpoint.map_or_else(Default::default, |viewpoint| Some(viewpoint).into()),
            inputs: library.sources().cloned().collect(),
            document: document.clone(),
            placement: document.placement.matrix(),
            footfalls: clips.iter().map(|_| Default::default()).collect(),
            warnings: notes.warnings.into_vec(),
            problems: notes.problems,
            unread_clip_files: notes.unread_clip_files,
            outfit,
            character,
            clips,
            events,
            root_motion,
            fixes,
            exports,
            frame_rate,
            hidden,
            sockets,
            props,
            morphs,
        };
        if document.aim.is_some() && !scene.can_aim() {
            let message = "there is nothing to aim: that takes a humanoid with a gun or a bow in its hand";
            scene.warnings.push(Warning::new(WarningCode::NothingToAim, message));
        }
        if document.hide_covered && scene.dressed.is_some() {
            scene.model = scene.without_covered_skin(library)?;
        }
        Ok(scene)
    }
}

impl Scene {
    pub(crate) fn is_exported(&self, clip: ClipId) -> bool {
        self.exports[clip].is_chosen
    }

    pub(crate) fn export_settings(&self, clip: ClipId) -> &ClipExport {
        &self.exports[clip].settings
    }
}

fn check_texture_folders(document: &Document, notes: &mut Notes) {
    for (place, folder) in document.textures.iter().enumerate().filter(|(_, folder)| !folder.is_dir()) {
        let error = Error::new("is not a folder").in_file(folder).with_hint("name the folder that holds the textures");
        notes.keep::<()>(Section::Textures, &[&place.to_string()], Err(error));
    }
}

fn mirror_corrections(settings: &MirrorSettings, asset: &Asset, notes: &mut Notes) -> mirror::Corrections {
    let mut pairs: Vec<[NodeId; 2]> = Vec::new();
    for (place, [first, second]) in settings.pairs.iter().enumerate() {
        let pair = || {
            let a = asset.find_node(first)?;
            let b = asset.find_node(second)?;
            if a != b && (asset.is_within(a, b) || asset.is_within(b, a)) {
                bail!("`{first}` and `{second}` lie on one chain, so they cannot be each other's mirror");
            }
            match pairs
                .iter()
                .find(|other| (other.contains(&a) || other.contains(&b)) && **other != [a, b] && **other != [b, a])
            {
                Some(_) => bail!("`{first}` or `{second}` is in two pairs"),
                None => Ok([a, b]),
            }
        };
        let pair = pair().map_err(|error| error.about("mirror pair"));
        pairs.extend(notes.keep(Section::Mirror, &["pairs", &place.to_string()], pair));
    }
    let plane = settings.plane.as_ref().and_then(|plane| {
        let normal = vector(plane.normal).normalize_or(Vec3::ZERO);
        let plane = Plane::through(normal * plane.offset as f32, normal);
        notes.keep(
            Section::Mirror,
            &["plane"],
            plane.ok_or_else(|| Error::new("the mirror plane's normal is zero").with_hint("try [1, 0, 0]")),
        )
    });
    mirror::Corrections { pairs, plane, reference: None }
}

fn mirror_reference(
    settings: &MirrorSettings,
    asset: &Asset,
    clips: &[SceneClip],
    notes: &mut Notes,
) -> Option<(Reference, Pose)> {
    let pose = match settings.reference.as_ref()? {
        ReferenceSetting::Pose(NamedPose::Rest) => Ok((Reference::Rest, Pose::rest(asset))),
        ReferenceSetting::Pose(NamedPose::Bind) => bind_pose(asset)
            .map(|pose| (Reference::Bind, pose))
            .ok_or_else(|| Error::new("the model has no skin, so no bind pose")),
        ReferenceSetting::Clip { clip, frame } => clips::find(clips, clip).map(|index| {
            let clip = &clips[index];
            let mut pose = Pose::default();
            clip.sample(
                asset,
                clips,
                frame.map_or(0.0, |frame| clip.time_of(frame.0)),
                &mut pose,
                &mut Default::default(),
            );
            (Reference::Clip, pose)
        }),
    };
    notes.keep(Section::Mirror, &["reference"], pose.map_err(|error| error.about("mirror reference")))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::scene::document::FrameNumber;

    #[test]
    fn the_mirror_is_kept_over_edits_until_its_reference_pose_changes() {
        let mut document = Document::of_model("demo:hero.glb".as_ref());
        document.mirror.reference = Some(ReferenceSetting::Clip { clip: "walk".into(), frame: Some(FrameNumber(6.0)) });
        let mut library = Library::default();
        let mut character = |document: &Document| Scene::resolve(document, &mut library).unwrap().character;
        let first = character(&document);
        document.placement.scale = 2.0;
        assert!(std::sync::Arc::ptr_eq(&first, &character(&document)));
        // Frame 6 is now another pose.
        document.fps = Some(60.0);
        assert!(!std::sync::Arc::ptr_eq(&first, &character(&document)));
    }
}
