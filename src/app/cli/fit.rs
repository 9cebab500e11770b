//! `rigscope fit`

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use indexmap::IndexMap;
use serde::Serialize;

use super::command::Outcome;
use super::output::{self, DOUBTFUL, fixed, plain, styled};
use crate::base::diagnostic::{Error, Result, WarningCode, counted, listing};
use crate::base::io::{FileKind, Guard, paths};
use crate::picture::options::SceneOptions;
use crate::props::shape::{Kind, SightKind};
use crate::scene::document::{PropFile, SceneFile, WhichHand};
use crate::scene::fit::edits::{self, Fit, Request};
use crate::scene::{Library, Scene, Source};

#[derive(clap::Args)]
pub(super) struct Arguments {
    /// The character: a model, a scene or demo:NAME. Or, to write a prop file, the prop alone
    file: PathBuf,
    /// Models or prop files
    #[arg(value_name = "PROP")]
    props: Vec<PathBuf>,
    /// The scene (NAME.rig.toml) or the prop file (NAME.prop.toml) to write; it must be new, or be FILE itself
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The hand that holds it; by default the left for a bow or a shield, and else the right
    #[arg(long, value_parser = PossibleValuesParser::new(["left", "right"]).map(hand), ignore_case = true)]
    hand: Option<WhichHand>,
    /// A socket of the scene, or back, left_hip or right_hip, instead of a hand
    #[arg(long, value_name = "NAME", conflicts_with = "hand", requires = "props")]
    socket: Option<String>,
    /// What it is, if its shape misleads
    #[arg(long, value_parser = PossibleValuesParser::new(Kind::ALL.map(Kind::name)).map(kind), ignore_case = true)]
    kind: Option<Kind>,
    /// Its length; by default one that suits the character
    #[arg(long, value_name = "METRES", allow_negative_numbers = true)]
    length: Option<f64>,
    /// Bring a long gun's stock to the shoulder on a rig that is no humanoid too
    #[arg(long, requires = "props")]
    shoulder: bool,
    /// Print one JSON document
    #[arg(long)]
    json: bool,
    #[command(flatten)]
    scene: SceneOptions,
}

fn hand(name: String) -> WhichHand {
    if name.eq_ignore_ascii_case("left") { WhichHand::Left } else { WhichHand::Right }
}

fn kind(name: String) -> Kind {
    Kind::ALL.into_iter().find(|kind| kind.name().eq_ignore_ascii_case(&name)).unwrap_or(Kind::Other)
}

#[derive(Serialize)]
struct Report<'a> {
    props: IndexMap<&'a str, Entry<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    kind: Kind,
    hand: Option<WhichHand>,
    sure: bool,
    length: f64,
    scale: f32,
    equipped: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    doubt: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sights: Option<SightKind>,
    #[serde(skip_serializing_if = "Option::is_none")]
    sights_sure: Option<bool>,
    parts: &'a IndexMap<&'static str, Vec<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    two_handed_clips: Option<&'a [String]>,
}

/// A prop's fit, and if it has an off hand the clips in which that holds on.
type Fitted = (Fit, Option<Vec<String>>);

pub(super) fn run(arguments: &Arguments) -> Result<Outcome> {
    let path = &arguments.output;
    ensure_replaceable(path, &arguments.file)?;
    let fits = if arguments.props.is_empty() { write_prop_file(arguments)? } else { write_scene(arguments)? };
    if arguments.json {
        output::json(&Report { props: fits.iter().map(|fitted| (fitted.0.name.as_str(), entry(fitted))).collect() })?;
    } else {
        output::text(&fits.iter().map(as_text).collect::<String>())?;
    }
    for (fit, doubt) in fits.iter().filter_map(|(fit, _)| Some((fit, fit.doubt?))) {
        output::note(format_args!("{}: unsure of `{}`: {doubt}", styled(DOUBTFUL, "warning"), plain(&fit.name)));
        output::note(
            "  hint: say what it is with --kind, or open the result in the window, where a correction is one click",
        );
    }
    output::note(format_args!("wrote {}", path.display()));
    Ok(Outcome::Done)
}

/// An output must be new, or be the file that was opened.
pub(super) fn ensure_replaceable(path: &Path, file: &Path) -> Result<()> {
    let replaces_file = paths::settled(path) == paths::settled(file);
    if !PropFile::is_prop_file(path) {
        return Err(Error::new("is not a TOML file")
            .in_file(path)
            .with_hint("name it NAME.rig.toml or NAME.prop.toml"));
    }
    if paths::is_taken(path) && !replaces_file {
        let hint = "choose another name or delete it; to add to a scene, give it both as FILE and as OUT";
        return Err(Error::new("exists already, and is left as it is").in_file(path).with_hint(hint));
    }
    Ok(())
}

/// Writes a scene that was opened from `file` and then edited.
pub(super) fn save_scene(source: &Source, scene: &Scene, file: &Path, path: &Path) -> Result<()> {
    let before = source.file.as_ref().map(|file| file.document.clone()).unwrap_or_default();
    let text = SceneFile::render(&scene.pinned_since(&before), path, source.file.as_ref())?;
    scene.guard().except(file).write(path, FileKind::KNOWN, text.as_bytes())
}

impl Arguments {
    fn request(&self, file: &Path) -> Request {
        let Self { hand, kind, length, shoulder, .. } = *self;
        Request { hand, kind, length, shoulder, socket: self.socket.clone(), ..Request::new(file) }
    }
}

fn write_scene(arguments: &Arguments) -> Result<Vec<Fitted>> {
    let path = &arguments.output;
    if PropFile::is_named_as_one(path) {
        let error = Error::new("a prop file describes one prop, and no character").in_file(path);
        return Err(error.with_hint("write a scene, NAME.rig.toml, or give the prop alone"));
    }
    let library = &mut Library::default();
    let mut source = arguments.scene.open(&arguments.file)?;
    source.resolve(library)?;
    let requests: Vec<Request> = paths::expanded(&arguments.props).iter().map(|file| arguments.request(file)).collect();
    let fits = edits::fit(&mut source.document, &requests, library)?;
    let scene = source.resolve(library)?;
    for warning in scene.warnings.iter().filter(|warning| warning.code != WarningCode::UnsureFit) {
        output::warning(warning);
    }
    save_scene(&source, &scene, &arguments.file, path)?;
    let two_handed_clips = |fit: &Fit| {
        // One that is put away holds on nowhere, so it is tried with the prop in the hand.
        let mut document = source.document.clone();
        edits::equip(&scene, &mut document, &fit.name);
        let scene = Scene::resolve(&document, library).ok()?;
        let prop = scene.prop_named(&fit.name).ok().filter(|&prop| scene.props[prop].off_hand.is_some())?;
        Some(scene.two_handed_clips(prop).into_iter().map(|clip| scene.clips[clip].name.clone()).collect())
    };
    let clips: Vec<_> = fits.iter().map(two_handed_clips).collect();
    Ok(fits.into_iter().zip(clips).collect())
}

fn write_prop_file(arguments: &Arguments) -> Result<Vec<Fitted>> {
    let path = &arguments.output;
    if paths::extension(&path.with_extension("")) == "rig" {
        let error = Error::new("a scene needs a character and a prop").in_file(path);
        return Err(
            error.with_hint("rigscope fit CHARACTER PROP -o NAME.rig.toml, or rigscope fit PROP -o NAME.prop.toml")
        );
    }
    let (description, fit) = edits::describe(&arguments.request(&arguments.file), &mut Library::default())?;
    let original = PropFile::is_prop_file(&arguments.file).then(|| PropFile::open(&arguments.file)).transpose()?;
    let text = PropFile::render(&description, path, original.as_ref())?;
    Guard::of([&description.model]).write(path, FileKind::KNOWN, text.as_bytes())?;
    Ok(vec![(fit, None)])
}

fn entry((fit, two_handed_clips): &Fitted) -> Entry<'_> {
    Entry {
        kind: fit.kind,
        hand: fit.hand,
        sure: fit.doubt.is_none(),
        length: crate::scene::fit::significant(fit.length, 4),
        scale: fit.scale,
        equipped: fit.is_equipped,
        doubt: fit.doubt.map(|doubt| doubt.to_string()),
        two_handed_clips: two_handed_clips.as_deref(),
        sights: fit.sights,
        sights_sure: fit.sights.map(SightKind::is_sure),
        parts: &fit.parts,
    }
}

fn as_text((fit, two_handed_clips): &Fitted) -> String {
    let place = match fit.hand {
        Some(WhichHand::Left) => ", in the left hand",
        Some(WhichHand::Right) => ", in the right hand",
        None => "",
    };
    let mut text = format!("{}: {}{place}, {} m long", plain(&fit.name), fit.kind.noun(), fixed(fit.length, 2));
    if fit.scale != 1.0 {
        text += &format!(" (modelled at {} m)", crate::scene::fit::significant(fit.length / fit.scale, 3));
    }
    text += if fit.doubt.is_some() { "; unsure\n" } else { "\n" };
    match two_handed_clips.as_deref() {
        Some([]) => text += "  it has an off hand, but no clip has that hand free and near it\n",
        Some(clips) => {
            text += &format!("  both hands in {}: {}\n", counted(clips.len(), "clip"), plain(&listing(clips, 4)))
        }
        None => {}
    }
    if fit.could_be_shouldered {
        text += "  --shoulder would bring its stock to the shoulder\n";
    }
    text += match fit.sights {
        Some(SightKind::Scope) => "  sights: a scope\n",
        Some(SightKind::Ring) => "  sights: a ring\n",
        Some(SightKind::Notch) => "  sights: a notch and a post\n",
        Some(SightKind::TopEdge) => "  sights: none found, so they are put on its top edge; unsure\n",
        None => "",
    };
    for (role, names) in &fit.parts {
        let place = if names.is_empty() { "part of a mesh".to_owned() } else { listing(names, 4) };
        text += &format!("  {role}: {}\n", plain(&place));
    }
    if !fit.is_equipped {
        text += &format!("  not equipped, as that hand is full; --equip {} shows it\n", plain(&fit.name));
    }
    text
}
