//! Random sequences of what the users of two windows and other programs do to one scene. Nothing may be lost.
//!
//! Each change adds a line that no other does, so whatever is lost can be named.

use std::collections::BTreeSet;
use std::fs;

use super::*;

const SCENE: &str = "# Shared.\nformat = 1\nmodel = 'bat.glb'\n\n[morphs]\n";

#[derive(Clone, Copy, Debug)]
enum Step {
    Edit,
    /// An edit whose drag or typing does not end.
    EditWithoutEnd,
    /// An edit of the one key that the others change too.
    EditScale,
    UndoAndRedo,
    /// If that raises a question, the answer is to save a copy and go back to the scene.
    Save,
    /// Another program adds to the scene file.
    Pull,
    PullScale,
    /// The window hears that its files have changed.
    Notice,
    /// The same, but it is edited again while they load.
    NoticeWhileEditing,
    /// "Don't save", after which the other file does not open.
    FailToLeave,
    /// The window is killed and opened again, and its question is left open.
    Crash,
    /// The window is killed and opened again, and all that it offers is restored.
    CrashAndRestore,
}

const STEPS: [Step; 14] = {
    use Step::*;
    [
        Edit,
        Edit,
        EditWithoutEnd,
        EditScale,
        UndoAndRedo,
        Save,
        Save,
        Pull,
        PullScale,
        Notice,
        NoticeWhileEditing,
        FailToLeave,
        Crash,
        CrashAndRestore,
    ]
};

/// A folder with a scene, its model, and the windows' home.
struct Project {
    folder: PathBuf,
    scene: PathBuf,
    _temporary: tempfile::TempDir,
}

impl Project {
    fn new() -> Self {
        let temporary = tempfile::tempdir().unwrap();
        let folder = paths::settled(temporary.path());
        let scene = folder.join("shared.rig.toml");
        fs::write(folder.join("bat.glb"), demo::file("bat.glb").unwrap()).unwrap();
        fs::write(&scene, SCENE).unwrap();
        Self { folder, scene, _temporary: temporary }
    }

    fn window(&self) -> Session {
        self.window_with(SceneOptions::default())
    }

    fn window_with(&self, options: SceneOptions) -> Session {
        let mut session = Session::empty(&self.folder, || {}).unwrap();
        let loaded = Loaded::open(&self.scene, &options, Pace::AtOnce, &|_, _| {}).unwrap();
        session.open(self.scene.clone(), options, loaded);
        session
    }

    fn on_disk(&self) -> Document {
        SceneFile::open(&self.scene).unwrap().document
    }

    fn pull(&self, change: impl FnOnce(&mut Document)) {
        let file = SceneFile::open(&self.scene).unwrap();
        let mut document = file.document.clone();
        change(&mut document);
        fs::write(&self.scene, SceneFile::render(&document, &self.scene, Some(&file)).unwrap()).unwrap();
    }

    fn copies(&self) -> usize {
        fs::read_dir(self.folder.join("recovery")).map_or(0, Iterator::count)
    }
}

fn run(session: &mut Session, reload: Option<Reload>) {
    if let Some(reload) = reload {
        session.take_over(reload.run(&|_, _| {}).unwrap()).unwrap();
    }
}

fn edit(session: &mut Session, change: impl FnOnce(&mut Document)) {
    let mut document = session.document().clone();
    change(&mut document);
    session.edit(&document, None).unwrap();
    session.end_gesture().unwrap();
}

fn restore_all(session: &mut Session) {
    while let reload @ Some(_) = session.plan_to_restore() {
        run(session, reload);
    }
}

fn marks(document: &Document) -> BTreeSet<String> {
    document.morphs.keys().chain(&document.hide).cloned().collect()
}

/// Two windows on one scene, and a record of all that was done.
struct Team {
    project: Project,
    windows: [Session; 2],
    /// Those that anyone has made, and that were not saved into a copy of the scene.
    marks: BTreeSet<String>,
    /// For each scale that was ever set, the scales that whoever set it had seen by then.
    seen_before: Vec<BTreeSet<usize>>,
    taken: Vec<(usize, Step)>,
}

impl Team {
    fn new() -> Self {
        let project = Project::new();
        let windows = [project.window(), project.window()];
        Self { project, windows, marks: BTreeSet::new(), seen_before: vec![BTreeSet::new(); 2], taken: Vec::new() }
    }

    /// Adds to a table or to a list, by turns.
    fn mark(&mut self, document: &mut Document) {
        let name = format!("step {}", self.taken.len());
        self.marks.insert(name.clone());
        if self.taken.len().is_multiple_of(2) {
            document.hide.push(name)
        } else {
            _ = document.morphs.insert(name, 0.5)
        }
    }

    fn rescale(&mut self, document: &mut Document) {
        let replaced = document.placement.scale as usize;
        document.placement.scale = self.seen_before.len() as f64;
        self.seen_before.push(self.seen_before[replaced].iter().copied().chain([replaced]).collect());
    }

    fn take(&mut self, window: usize, step: Step) {
        self.taken.push((window, step));
        let mut document = match step {
            Step::Pull | Step::PullScale => self.project.on_disk(),
            _ => self.windows[window].document().clone(),
        };
        match step {
            Step::Edit | Step::EditWithoutEnd | Step::Pull | Step::NoticeWhileEditing => self.mark(&mut document),
            Step::EditScale | Step::PullScale => self.rescale(&mut document),
            _ => {}
        }
        let session = &mut self.windows[window];
        let files = vec![self.project.scene.clone(), self.project.folder.join("bat.glb")];
        match step {
            Step::Edit | Step::EditScale => session.edit(&document, None).unwrap(),
            Step::EditWithoutEnd => {
                session.edit(&document, Some(Gesture::Holding)).unwrap();
                return session.keep_recovery().unwrap();
            }
            Step::UndoAndRedo if session.can_undo() => {
                session.undo().unwrap();
                session.end_gesture().unwrap();
                session.redo().unwrap();
            }
            Step::UndoAndRedo => {}
            Step::Save => self.save(window),
            Step::Pull | Step::PullScale => self.project.pull(|on_disk| *on_disk = document),
            Step::Notice => run(session, session.respond_to(files).reload),
            Step::NoticeWhileEditing => {
                let reload = session.respond_to(files).reload;
                session.edit(&document, None).unwrap();
                run(session, reload);
            }
            Step::FailToLeave => {
                session.discard_recovery();
                session.renew_recovery();
            }
            Step::Crash => self.crash(window),
            Step::CrashAndRestore => {
                self.crash(window);
                restore_all(&mut self.windows[window]);
            }
        }
        self.windows[window].end_gesture().unwrap();
    }

    fn crash(&mut self, window: usize) {
        self.windows[window] = Session::empty(&self.project.folder, || {}).unwrap();
        self.windows[window] = self.project.window();
    }

    fn save(&mut self, window: usize) {
        let before = self.project.on_disk();
        let session = &mut self.windows[window];
        if let SaveTarget::File(path) = session.save_target() {
            session.save_as(&path).unwrap();
            let after = self.project.on_disk();
            assert!(marks(&after).is_superset(&marks(&before)), "saving took something out: {:?}", self.taken);
            let [old, new] = [before, after].map(|document| document.placement.scale as usize);
            assert!(old == new || self.seen_before[new].contains(&old), "saving overruled unasked: {:?}", self.taken);
        } else {
            let copy = self.project.folder.join("copy.rig.toml");
            session.save_as(&copy).unwrap();
            self.marks = &self.marks - &(&marks(&SceneFile::open(&copy).unwrap().document) - &marks(&before));
            self.crash(window);
        }
    }
}

#[test]
fn random_edits_saves_outside_changes_and_crashes_in_two_windows_lose_nothing() {
    for seed in 0..60 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut team = Team::new();
        for _ in 0..random.usize(1..30) {
            team.take(random.usize(..2), random.choice(STEPS).unwrap());
            let offers = team.windows.iter().any(Session::has_recovered_edits);
            let has_crashed = team.taken.iter().any(|(_, step)| matches!(step, Step::Crash | Step::CrashAndRestore));
            assert!(has_crashed || !offers && !team.project.window().has_recovered_edits(), "{:?}", team.taken);
        }
        let Team { project, windows, marks: made, taken, .. } = team;
        drop(windows);
        let mut last = project.window();
        restore_all(&mut last);
        assert_eq!(marks(last.document()), made, "seed {seed}: {taken:?}");
        last.save_as(&project.scene).unwrap();
        assert!(fs::read_to_string(&project.scene).unwrap().starts_with("# Shared."));
        assert_eq!(project.copies(), 0, "seed {seed}: {taken:?}");
    }
}

#[test]
fn edits_that_overrule_a_later_change_are_not_saved_unasked_even_after_another_crash() {
    let project = Project::new();
    edit(&mut project.window(), |document| document.placement.scale = 2.0);
    project.pull(|document| document.placement.scale = 3.0);
    for clashes in [&["placement.scale"][..], &[]] {
        let mut session = project.window();
        assert_eq!(session.recovered_clashes(), clashes);
        restore_all(&mut session);
        assert_eq!(session.document().placement.scale, 2.0);
        assert!(matches!(session.save_target(), SaveTarget::Contested));
    }
}

#[test]
fn a_copy_that_does_not_say_what_it_was_edited_from_is_offered_and_saving_it_asks() {
    let project = Project::new();
    edit(&mut project.window(), |document| document.placement.scale = 2.0);
    let files = fs::read_dir(project.folder.join("recovery")).unwrap().map(|entry| entry.unwrap().path());
    for file in files.collect::<Vec<_>>() {
        fs::remove_file(&file).unwrap();
        let (key, _) = file.file_name().unwrap().to_str().unwrap().split_once('-').unwrap();
        fs::write(file.with_file_name(format!("{key}.rig.toml")), "format = 1\nmodel = '../bat.glb'\nfps = 12")
            .unwrap();
    }
    let mut session = project.window();
    restore_all(&mut session);
    assert_eq!(session.document().fps, Some(12.0));
    assert!(matches!(session.save_target(), SaveTarget::Contested));
}

#[test]
fn what_flags_added_comes_back_with_the_edits_and_only_once() {
    let options = SceneOptions { hide: vec!["cape".to_owned()], ..SceneOptions::default() };
    for reopened_with in [options.clone(), SceneOptions::default()] {
        let project = Project::new();
        edit(&mut project.window_with(options.clone()), |document| document.placement.scale = 2.0);
        let mut session = project.window_with(reopened_with);
        restore_all(&mut session);
        assert_eq!(session.document().hide, ["cape"]);
        assert_eq!(session.document().placement.scale, 2.0);
    }
}

#[test]
fn edits_come_back_although_a_file_that_they_name_has_gone() {
    let project = Project::new();
    edit(&mut project.window(), |document| document.animations.push(project.folder.join("gone.glb")));
    let mut session = project.window();
    restore_all(&mut session);
    assert_eq!(session.document().animations, [project.folder.join("gone.glb")]);
}

#[test]
fn edits_stay_on_offer_until_they_are_restored_or_discarded() {
    let project = Project::new();
    edit(&mut project.window(), |document| document.placement.scale = 2.0);
    drop(project.window().plan_to_restore());
    let mut session = project.window();
    assert!(session.has_recovered_edits() && !project.window().has_recovered_edits());
    session.discard_recovered_edits();
    assert_eq!(project.copies(), 0);
}

#[test]
fn an_edit_that_waits_for_a_file_keeps_what_was_changed_meanwhile() {
    let project = Project::new();
    let mut session = project.window();
    let mut with_clips = session.document().clone();
    with_clips.animations.push("demo:take.glb".into());
    let waiting = session.plan_edit(&with_clips);
    edit(&mut session, |document| document.placement.scale = 2.0);
    run(&mut session, waiting);
    assert_eq!(session.document().animations, with_clips.animations);
    assert_eq!(session.document().placement.scale, 2.0);
}
