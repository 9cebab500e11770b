//! Writing suites: a first one for a model, and one more shot for an existing one.

use std::path::Path;

use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, Value};

use super::entry::{Entry, Lists};
use super::keys::Keys;
use super::names;
use super::schema::{FORMAT, SuiteFile};
use crate::base::diagnostic::{Error, Result};
use crate::base::io::{FileKind, Guard, paths, text};
use crate::picture::options::{MomentOptions, ShotOptions};
use crate::scene::document::unique_name;
use crate::scene::{Library, Moment, Scene, Source, TELLING_PHASE};

/// The start of a new suite for a model or a scene.
fn preamble(suite: &Path, file: &Path) -> Result<String> {
    let written = paths::relative_to(suite, file);
    let written = Value::from(written.to_str().ok_or_else(|| unwritable(file))?);
    Ok(format!(
        "# `rigscope test` compares these shots with references/, and `rigscope test --update` writes that folder.\n\
         format = {FORMAT}\n\n[defaults]\nfile = {written}\nsize = [512, 512]\n"
    ))
}

fn unwritable(file: &Path) -> Error {
    Error::new("has a path that a suite cannot hold").in_file(file).with_hint("rename that file or folder")
}

fn table(entry: &Entry, file: &Path) -> Result<Table> {
    let keys = Keys::of(entry).map_err(|_| unwritable(file))?;
    toml_edit::ser::to_document(&keys).map(DocumentMut::into_table).map_err(|_| unwritable(file))
}

/// Writes a first suite for a model or a scene. It never replaces a file.
pub(crate) fn init(suite: &Path, file: &Path) -> Result<()> {
    if paths::is_taken(suite) {
        return Err(Error::new("exists already").in_file(suite).with_hint("name a suite that does not exist yet"));
    }
    let source = Source::open(file)?;
    let mut library = Library::default();
    let scene = source.resolve(&mut library)?;
    let mut text = preamble(suite, file)?;
    let mut add = |comment: &str, name: &str, entry: Entry| {
        let keys = table(&Entry { name: Some(name.to_owned()), ..entry }, file)?;
        text += &format!("\n# {comment}\n[[shots]]\n{keys}");
        Ok::<_, Error>(())
    };
    let list = |items: &[&str]| items.iter().map(|&item| item.to_owned()).collect();
    add(
        "The rest pose.",
        "rest",
        Entry { lists: Lists { cameras: list(&["three-quarter", "front"]), ..Lists::default() }, ..Entry::default() },
    )?;
    if !scene.clips.is_empty() {
        let comment = "Every clip: a picture 40% of the way through, and the poses of all its frames.";
        add(
            comment,
            "clip",
            Entry {
                lists: Lists { clips: list(&["*"]), ..Lists::default() },
                phase: Some(TELLING_PHASE),
                whole_clip: true,
                ..Entry::default()
            },
        )?;
    }
    for prop in &scene.props {
        if let Some(entry) = grip_shot(&source, &mut library, &scene, &prop.name)? {
            let shares_socket = scene.props.iter().filter(|other| other.socket == prop.socket).count() > 1;
            let name = if shares_socket { format!("grip-{}", prop.name) } else { "grip".to_owned() };
            add("A close-up of one prop, in a clip in which it is held, on both sides.", &name, entry)?;
        }
    }
    scene.guard().write(suite, FileKind::KNOWN, text.as_bytes())
}

/// A shot of one prop alone. `None` for one that nothing shows.
fn grip_shot(source: &Source, library: &mut Library, whole: &Scene, prop: &str) -> Result<Option<Entry>> {
    let mut entry = Entry::default();
    let clips: Vec<Moment> = whole.clip_ids().map(|clip| Moment::during(clip, 0.0)).collect();
    let mut alone = source.clone();
    alone.document.choose_loadout(&[], &[], Some(prop))?;
    if alone.document != source.document {
        entry.scene.solo = Some(prop.to_owned());
    }
    let scene = alone.resolve(library)?;
    let moment = scene.showcase(prop, &clips);
    let placed = scene.evaluate(moment).props[scene.prop_named(prop)?];
    if let Some(clip) = moment.clip_id() {
        entry.moment = MomentOptions::of_clip(&scene, clip);
        entry.phase = Some(TELLING_PHASE);
    }
    entry.lists.cameras = vec![scene.sockets[placed.socket].name.clone()];
    entry.lists.mirrors = vec![false, true];
    Ok(placed.shown.then_some(entry))
}

/// Adds a shot of a model or a scene to a suite, which is made if it is missing, and gives the shot's name.
/// The rest of the suite stays as it was typed.
pub(crate) fn add_shot(suite: &Path, file: &Path, moment: &MomentOptions, shot: &ShotOptions) -> Result<String> {
    let old =
        SuiteFile::parse(suite, if paths::is_taken(suite) { text::read(suite)? } else { preamble(suite, file)? })?;
    let mut entry = Entry {
        file: Some(paths::relative_to(suite, file)),
        moment: moment.clone(),
        shot: shot.clone(),
        ..Entry::default()
    };
    let look = &mut entry.shot.look;
    look.compare = look.compare.take().map(|compared| paths::relative_to(suite, &compared));
    look.light = look.light.take().map(|light| light.with_path(|file| paths::relative_to(suite, file)));
    // A camera has single precision, and more digits would only clutter the file.
    let points = look.eye.iter_mut().chain(&mut look.target).flat_map(|point| &mut point.0);
    for number in points.chain(&mut look.fov).chain(&mut entry.moment.time) {
        *number = (*number as f32).to_string().parse().unwrap_or(*number);
    }

    let name_of = |entry: &Entry| names::safe(&entry.base_name());
    let taken: Vec<String> = old.entries.iter().map(|entry| name_of(entry).to_lowercase()).collect();
    let name = unique_name(&name_of(&entry).replace(' ', "_"), |name| taken.contains(&name.to_lowercase()));
    entry.name = Some(name.clone());
    let leads_to_file = |written: &Path| paths::settled(&old.find(written)) == paths::settled(file);
    let usual_file = old.defaults.entry()?.file;
    if usual_file == entry.file || usual_file.as_deref().is_some_and(leads_to_file) {
        entry.file = None;
    }
    let filled_in = |entry: &Entry| Keys::of(entry).map_err(|_| unwritable(file))?.over(&old.defaults).entry();
    let alone = Entry { inherit: Some(false), ..entry.clone() };
    if (Entry { inherit: None, ..filled_in(&alone)? }) != filled_in(&entry)? {
        entry = alone;
    }

    let mut keys = table(&entry, file)?;
    let mut document: DocumentMut = old.text.parse().map_err(|error| Error::new(format!("{error}")).in_file(suite))?;
    // Comments at the end of the file belong to what is above them.
    let closing = document.trailing().as_str().unwrap_or_default().trim_end().to_owned();
    match document.entry("shots").or_insert(ArrayOfTables::new().into()) {
        Item::Value(Value::Array(shots)) => shots.push(keys.into_inline_table()),
        shots => {
            keys.decor_mut().set_prefix(if closing.is_empty() { "\n".to_owned() } else { closing + "\n\n" });
            keys.set_position(Some(isize::MAX));
            if let Some(shots) = shots.as_array_of_tables_mut() {
                shots.push(keys.clone());
            }
            document.set_trailing("");
        }
    }
    let new = document.to_string().replace("\r\n", "\n");
    let new = if old.text.contains("\r\n") { new.replace('\n', "\r\n") } else { new };
    Guard::of([file]).write(suite, FileKind::KNOWN, SuiteFile::parse(suite, new)?.text.as_bytes())?;
    Ok(name)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::picture::options::{LookOptions, Point};

    fn view() -> (MomentOptions, ShotOptions) {
        let look = LookOptions { eye: Some(Point([f64::from(0.1_f32), 1.0, 3.0])), ..Default::default() };
        let moment = MomentOptions { clip: Some("bat swing".to_owned()), time: Some(0.4), ..Default::default() };
        (moment, ShotOptions { look, ..Default::default() })
    }

    #[test]
    fn added_shots_get_free_names_in_a_new_suite() {
        let folder = tempfile::tempdir().unwrap();
        let (moment, shot) = view();
        let suite = folder.path().join("tests/suite.toml");
        let model = folder.path().join("hero.glb");
        assert_eq!(add_shot(&suite, &model, &moment, &shot).unwrap(), "bat_swing");
        assert_eq!(add_shot(&suite, Path::new("demo:hero"), &moment, &shot).unwrap(), "bat_swing_2");
        let keys = "clip = \"bat swing\"\ntime = 0.4\neye = [0.1, 1.0, 3.0]\n";
        let expected = format!(
            "file = \"../hero.glb\"\nsize = [512, 512]\n\n[[shots]]\nname = \"bat_swing\"\n{keys}\n\
             [[shots]]\nname = \"bat_swing_2\"\nfile = \"demo:hero\"\n{keys}"
        );
        let text = text::read(&suite).unwrap();
        assert!(text.ends_with(&expected), "{text}");
    }

    #[test]
    fn an_added_shot_keeps_the_text_and_escapes_defaults_that_would_change_it() {
        let folder = tempfile::tempdir().unwrap();
        let (moment, shot) = view();
        let suite = folder.path().join("suite.toml");
        let old = "# Ours\r\nformat = 1\r\n[[shots]]\r\nname = 'a'  # first\r\n\r\n\
                   [defaults]\r\nfile = 'demo:hero'\r\nsize = [ 64,64 ]\r\nmirror = true\r\n# fov = 20\r\n";
        std::fs::write(&suite, old).unwrap();
        add_shot(&suite, Path::new("demo:hero"), &moment, &shot).unwrap();
        let new = SuiteFile::parse(&suite, text::read(&suite).unwrap()).unwrap();
        assert!(new.text.starts_with(old), "{}", new.text);
        assert_eq!(
            (&new.entries[1].moment, new.entries[1].shot.size),
            (&moment, new.defaults.entry().unwrap().shot.size)
        );
    }
}
