//! Random sequences of what a user and other programs do to a scene. After each step, a crash must lose nothing.

use std::fs;

use super::*;

#[derive(Clone, Copy, Debug)]
enum Step {
    Edit,
    /// An edit whose drag or typing does not end.
    EditWithoutEnd,
    Undo,
    Redo,
    Save,
    SaveAs,
    SceneChangesOnDisk,
    ModelChangesOnDisk,
    TakeTheirs,
    /// "Don't save", after which the other file does not open.
    FailToLeave,
    /// The window is killed, and the edits are restored in the next.
    Crash,
}

const STEPS: [Step; 12] = {
    use Step::*;
    [
        Edit,
        Edit,
        EditWithoutEnd,
        Undo,
        Redo,
        Save,
        SaveAs,
        SceneChangesOnDisk,
        ModelChangesOnDisk,
        TakeTheirs,
        FailToLeave,
        Crash,
    ]
};

fn opened(home: &Path, path: &Path) -> Session {
    let mut session = Session::empty(home, || {}).unwrap();
    let options = SceneOptions::default();
    let loaded = Loaded::open(path, &options, &|_, _| {}).unwrap();
    session.open(path.to_owned(), options, loaded);
    session
}

fn run(session: &mut Session, reload: Option<Reload>) {
    if let Some(reload) = reload {
        session.take_over(reload.run(&|_, _| {}).unwrap()).unwrap();
    }
}

fn take(step: Step, session: &mut Session, folder: &Path, random: &mut fastrand::Rng) {
    let mut edited = session.document().clone();
    edited.placement.scale = f64::from(random.u8(1..5));
    match step {
        Step::Edit => session.edit(&edited, None).unwrap(),
        Step::EditWithoutEnd => {
            session.edit(&edited, Some(Gesture::Holding)).unwrap();
            return session.keep_recovery().unwrap();
        }
        Step::Undo => session.undo().unwrap(),
        Step::Redo => session.redo().unwrap(),
        Step::Save => {
            if let SaveTarget::File(path) = session.save_target() {
                session.save_as(&path).unwrap();
            }
        }
        Step::SaveAs => session.save_as(&folder.join(format!("{}.rig.toml", random.u8(..3)))).unwrap(),
        Step::SceneChangesOnDisk => {
            let Some(path) = session.own_file().map(|file| file.path.clone()) else { return };
            fs::write(&path, format!("format = 1\nmodel = 'bat.glb'\nplacement.scale = {}", edited.placement.scale))
                .unwrap();
            run(session, session.respond_to(vec![path]).reload);
        }
        Step::ModelChangesOnDisk => run(session, session.respond_to(vec![folder.join("bat.glb")]).reload),
        Step::TakeTheirs => run(session, session.own_file().map(|_| session.plan_to_take_theirs())),
        Step::FailToLeave => {
            session.discard_recovery();
            session.renew_recovery();
        }
        Step::Crash => {
            *session = opened(folder, &session.path.clone());
            if let Some(document) = session.take_recovered_edits() {
                session.edit(&document, None).unwrap();
            }
        }
    }
    session.end_gesture().unwrap();
}

#[test]
fn after_any_steps_a_crash_gives_back_what_was_on_the_screen() {
    for seed in 0..30 {
        let random = &mut fastrand::Rng::with_seed(seed);
        let temporary = tempfile::tempdir().unwrap();
        let folder = &paths::settled(temporary.path());
        let model = folder.join("bat.glb");
        fs::write(&model, demo::file("bat.glb").unwrap()).unwrap();
        let mut session = opened(folder, &model);
        let mut taken = Vec::new();
        for _ in 0..25 {
            take(*taken.push_mut(random.choice(STEPS).unwrap()), &mut session, folder, random);
            let mut next = opened(folder, &session.path);
            let offered = next.take_recovered_edits();
            assert_ne!(offered.as_ref(), Some(next.document()), "nothing is lost, yet it asks: {taken:?}");
            if session.is_modified() {
                assert_eq!(offered.as_ref().unwrap_or(next.document()), session.document(), "{taken:?}");
            } else {
                assert_eq!(offered, None, "{taken:?}");
            }
        }
    }
}
