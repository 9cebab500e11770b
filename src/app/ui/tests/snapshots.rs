//! Pictures of the panels, drawn as the window draws them. `RIGSCOPE_UPDATE_SNAPSHOTS=1` writes them again.

use image::RgbaImage;

use super::*;
use crate::app::ui::pages::{BodyPage, Cut, Inspect, Symmetry};
use crate::app::ui::workspace::Workspace;
use crate::app::window::Graphics;
use crate::picture::render::{Adapters, Target};
use crate::picture::view::Subject;

/// Text and edges are smoothed a little differently by each adapter; a changed word is hundreds of pixels.
const TOLERANCE: u8 = 48;
const BUDGET: usize = 12;

const RIGHT_PANEL: [u32; 4] = [961, 34, 319, 538];
const LEFT_PANEL: [u32; 4] = [0, 34, 239, 662];
const TIMELINE: [u32; 4] = [241, 575, 1039, 122];

struct Window {
    context: egui::Context,
    bench: Workbench,
    graphics: Graphics,
    _home: tempfile::TempDir,
}

fn graphics() -> Graphics {
    Graphics::new(Adapters::default().open_headless().unwrap(), wgpu::TextureFormat::Rgba8Unorm).unwrap()
}

impl Window {
    fn open(file: &str, clip: &str, time: f64) -> Self {
        let context = egui::Context::default();
        let home = tempfile::tempdir().unwrap();
        let mut start = Start { file: file.into(), ..Start::default() };
        (start.moment.clip, start.moment.time) = (Some(clip.into()), Some(time));
        let mut bench = Workbench::new(&context, home.path().to_owned()).unwrap();
        bench.start(start).recv().unwrap().unwrap();
        while !bench.is_idle() {
            bench.finish_jobs();
        }
        Self { context, bench, graphics: graphics(), _home: home }
    }

    fn picture(&mut self) -> RgbaImage {
        let gpu = self.graphics.renderer.gpu.clone();
        let mut slot = None;
        let target = Target::reuse(&mut slot, &gpu, [1280, 720], 1).unwrap();
        for _ in 0..3 {
            let screen_rect = Some(egui::Rect::from_min_size(Pos2::ZERO, egui::vec2(1280.0, 720.0)));
            self.graphics.introduce(&mut self.bench);
            let mut output =
                self.context.run_ui(egui::RawInput { screen_rect, predicted_dt: 0.9, ..Default::default() }, |ui| {
                    self.bench.show(ui)
                });
            self.graphics.paint(target.colour.texture(), &self.context, &mut output, &mut self.bench).unwrap();
        }
        target.read(&gpu).finish().unwrap()
    }

    #[track_caller]
    fn matches(&mut self, name: &str, [x, y, width, height]: [u32; 4]) {
        let actual = image::imageops::crop_imm(&self.picture(), x, y, width, height).to_image();
        let path = Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/snapshots/{name}.png"));
        if std::env::var_os("RIGSCOPE_UPDATE_SNAPSHOTS").is_some() {
            actual.save(&path).unwrap();
        }
        let expected = image::open(&path).unwrap().into_rgba8();
        assert_eq!(actual.dimensions(), expected.dimensions());
        let differs = |(a, b): &(&image::Rgba<u8>, &image::Rgba<u8>)| {
            (0..3).any(|channel| a[channel].abs_diff(b[channel]) > TOLERANCE)
        };
        let count = actual.pixels().zip(expected.pixels()).filter(differs).count();
        if count > BUDGET {
            let kept = std::env::temp_dir().join(format!("rigscope-{name}.png"));
            actual.save(&kept).unwrap();
            panic!("{count} pixels of {name} differ; see {}", kept.display());
        }
    }
}

#[test]
fn the_panels_look_as_they_did() {
    let mut window = Window::open("demo:hero", "bat_swing", 0.6);
    let elbow = window.bench.scene().asset().find_node("forearm.L").unwrap();
    window.bench.panels.pages.enter(Workspace::Rig);
    window.bench.select(Some(Subject::Bone(elbow)));
    window.matches("bone", RIGHT_PANEL);
    window.matches("browse", LEFT_PANEL);
    window.matches("keys", TIMELINE);
    window.bench.panels.pages.turn_to::<BodyPage>();
    window.matches("body", RIGHT_PANEL);
    window.bench.panels.pages.turn_to::<Symmetry>();
    window.matches("symmetry", RIGHT_PANEL);
    window.bench.panels.pages.turn_to::<Inspect>();
    window.bench.select(Some(Subject::Prop(PropId::new(0))));
    window.bench.set_light_theme(true);
    window.matches("prop-light", RIGHT_PANEL);

    let mut window = Window::open("demo:take", "Take 001", 3.5);
    window.bench.panels.pages.turn_to::<Cut>();
    window.bench.player.range = Some([92.0 / 30.0, 122.0 / 30.0]);
    window.matches("cut", RIGHT_PANEL);
    window.matches("cuts", TIMELINE);
}

#[test]
fn a_new_device_shows_the_same_window_with_the_same_edits() {
    let mut window = Window::open("demo:hero", "idle", 0.0);
    window.bench.draft.props[0].scale = Some(2.0);
    window.bench.panels.pages.enter(Workspace::Rig);
    let before = window.picture();
    let gpu = window.graphics.renderer.gpu.clone();
    gpu.device.destroy();
    assert!(gpu.wait(None).is_err(), "the loss is noticed");
    let mut lost = std::mem::replace(&mut window.graphics, graphics());
    window.graphics.inherit(lost.take_uploads());
    assert!(window.picture() == before);
    assert_eq!(window.bench.draft.props[0].scale, Some(2.0));
}

#[test]
fn thumbnails_show_their_own_clips_and_move_only_while_the_player_does() {
    let mut window = Window::open("demo:hero", "idle", 0.0);
    // The second and the third tile, which are `walk` and `run`.
    let tiles = |window: &mut Window| {
        let picture = window.picture();
        [160, 290].map(|left| image::imageops::crop_imm(&picture, left, 140, 80, 80).to_image())
    };
    let has_red_jacket = |tile: &RgbaImage| tile.pixels().any(|pixel| pixel[0] > 150 && pixel[1] < 70);
    let still = (0..500).map(|_| tiles(&mut window)).find(|tiles| tiles.iter().all(has_red_jacket)).unwrap();
    assert!(still[0] != still[1] && tiles(&mut window) == still);
    window.bench.player.is_playing = true;
    assert!((0..10).map(|_| tiles(&mut window)).any(|now| now[0] != still[0] && now[1] != still[1]));
}
