//! Small moving pictures of clips, posed and drawn as the viewport's is. Only a few are drawn again in each frame.

use std::sync::Arc;

use egui::{Rect, TextureId, Ui};
use glam::{Vec2, Vec3};

use super::survey::{Fact, Survey};
use crate::app::session::background::SHORT_WORK;
use crate::app::ui::pane::{Pane, Showing};
use crate::app::ui::panel::View;
use crate::app::ui::status::triangles;
use crate::picture::view::following::{body_shift, standing_at};
use crate::picture::view::{Camera, Cast, Look, NamedView, Quality};
use crate::scene::{ClipId, Moment, Scene, TELLING_PHASE};

/// The pictures are drawn this many times as wide as they are shown on a plain screen, which smooths their edges.
const PIXELS_PER_POINT: f32 = 2.0;
const PICTURES_PER_SECOND: f64 = 30.0;
const MOST_IN_A_FRAME: usize = 16;
/// How many triangles the thumbnails may have in one frame, on a GPU and on a software adapter.
const TRIANGLES_ON_A_GPU: usize = 2_000_000;
const TRIANGLES_IN_SOFTWARE: usize = 30_000;
/// Its floor and its passes cost a picture about as much as this many triangles.
const OVERHEAD: usize = 6_000;
/// So many moments of a clip are kept in view.
const FRAMED_MOMENTS: u8 = 8;
/// A clip's farthest reach is brief, so the camera goes nearer than would hold that with a margin.
const CLOSER: f32 = 0.92;

/// A clip that has been played once, so that it is quick to pose, and a camera that holds it.
struct Portrait {
    scene: Arc<Scene>,
    clip: ClipId,
    camera: Camera,
}

impl Fact for Portrait {
    const BATCH: usize = 1;

    fn of(scene: &Arc<Scene>, clips: &[ClipId]) -> Vec<Self> {
        let portrait = |&clip: &ClipId| Self { scene: scene.clone(), clip, camera: camera_for(scene, clip) };
        SHORT_WORK.run(|| clips.iter().map(portrait).collect())
    }
}

/// Holds the whole clip as it follows the body, and the height of the standing body, so that all are to one scale.
fn camera_for(scene: &Scene, clip: ClipId) -> Camera {
    let mut points: Vec<Vec3> = standing_at(scene, scene.placement.translation.into()).collect();
    let mut cast = Cast::default();
    for step in 0..FRAMED_MOMENTS {
        let time = scene.clips[clip].duration * f64::from(step) / f64::from(FRAMED_MOMENTS - 1);
        cast.pose(scene, Moment::during(clip, time), &Look::default());
        let shift = body_shift(scene, cast.lead());
        points.extend(cast.outline(scene).into_iter().step_by(7).map(|point| point - shift));
    }
    let mut camera = Camera::default().seen_from(NamedView::default().of(scene)).framing(&points, 1.0);
    camera.eye = camera.target.lerp(camera.eye, CLOSER);
    camera
}

/// Where a thumbnail is wanted.
pub(super) struct Spot {
    pub clip: ClipId,
    pub rect: Rect,
    pub is_hovered: bool,
}

/// A texture, and the clip that has it for now.
struct Tile {
    pane: Pane,
    name: String,
    /// How long it has played.
    elapsed: f64,
    /// The frames in which it was last in view, and last drawn. 0 is never.
    seen: u64,
    drawn: u64,
}

#[derive(Default)]
pub(super) struct Thumbnails {
    tiles: Vec<Tile>,
    portraits: Survey<Portrait>,
    cast: Cast,
    is_in_software: bool,
    frame: u64,
}

impl Thumbnails {
    pub fn new(textures: impl IntoIterator<Item = TextureId>, is_in_software: bool) -> Self {
        let tile =
            |texture| Tile { pane: Pane::new(Some(texture)), name: String::new(), elapsed: 0.0, seen: 0, drawn: 0 };
        Self { tiles: textures.into_iter().map(tile).collect(), is_in_software, ..Self::default() }
    }

    pub fn emptied(&self) -> Self {
        Self::new(self.tiles.iter().filter_map(|tile| tile.pane.texture()), self.is_in_software)
    }

    pub fn panes(&mut self) -> impl Iterator<Item = &mut Pane> {
        self.tiles.iter_mut().map(|tile| &mut tile.pane)
    }

    /// Paints those that are ready. They move while the player does, and under the pointer.
    pub fn show(&mut self, view: &View, spots: &[Spot], corner: u8, ui: &Ui) {
        self.frame += 1;
        let spots = &spots[..spots.len().min(self.tiles.len())];
        let clips: Vec<ClipId> = spots.iter().map(|spot| spot.clip).collect();
        self.portraits.forget_outdated(view.scene, &clips);
        let mut quick_ones_first = clips.clone();
        quick_ones_first.sort_by_key(|&clip| view.scene.is_slow_to_start(clip));
        self.portraits.pursue(view.scene, &quick_ones_first, ui.ctx());
        let places = self.assign_tiles(view.scene, &clips);
        let mut shown: Vec<(&Spot, usize)> = spots.iter().zip(places).collect();
        for &(spot, place) in &shown {
            if (view.player.is_playing || spot.is_hovered) && view.scene.clips[spot.clip].duration > 0.0 {
                self.tiles[place].elapsed += f64::from(ui.input(|input| input.stable_dt));
                ui.ctx().request_repaint();
            }
        }

        let look = Look { quality: Quality::Low, background: view.look.background, ..Look::default() };
        let budget = if self.is_in_software { TRIANGLES_IN_SOFTWARE } else { TRIANGLES_ON_A_GPU };
        let mut allowance = (budget / (triangles(view.scene) + OVERHEAD)).clamp(1, MOST_IN_A_FRAME);
        shown.sort_by_key(|&(spot, place)| (!spot.is_hovered, self.tiles[place].drawn));
        for &(spot, place) in &shown {
            if allowance == 0 {
                ui.ctx().request_repaint();
            } else if self.renew(place, &look, spot.rect) && !spot.is_hovered {
                allowance -= 1;
            }
            if self.tiles[place].drawn > 0 {
                self.tiles[place].pane.paint(spot.rect, corner, ui.painter());
            }
        }
    }

    /// The place of each clip's tile. One that has none takes that which has been out of view longest.
    fn assign_tiles(&mut self, scene: &Scene, clips: &[ClipId]) -> Vec<usize> {
        let frame = self.frame;
        let own_tile = |tiles: &[Tile], clip: ClipId| tiles.iter().position(|tile| tile.name == scene.clips[clip].name);
        for &clip in clips {
            if let Some(place) = own_tile(&self.tiles, clip) {
                self.tiles[place].seen = frame;
            }
        }
        let mut places = Vec::new();
        for &clip in clips {
            let oldest = || (0..self.tiles.len()).min_by_key(|&place| self.tiles[place].seen).unwrap_or_default();
            let place = own_tile(&self.tiles, clip).unwrap_or_else(oldest);
            let tile = &mut self.tiles[place];
            if tile.seen != frame {
                let name = scene.clips[clip].name.clone();
                *tile = Tile { pane: tile.pane.emptied(), name, elapsed: 0.0, seen: frame, drawn: 0 };
            }
            places.push(place);
        }
        places
    }

    /// Lists what to draw for a tile, if its clip is ready and it shows something else. Says whether it did.
    fn renew(&mut self, place: usize, look: &Look, rect: Rect) -> bool {
        let tile = &mut self.tiles[place];
        let Some(Portrait { scene, clip, camera }) = self.portraits.get(&tile.name) else { return false };
        let duration = scene.clips[*clip].duration;
        let elapsed = TELLING_PHASE * duration + (tile.elapsed * PICTURES_PER_SECOND).floor() / PICTURES_PER_SECOND;
        let moment = Moment::during(*clip, if duration > 0.0 { elapsed % duration } else { 0.0 });
        let size = Vec2::new(rect.width(), rect.height()).round();
        if tile.pane.shows(scene, moment, look, (size * PIXELS_PER_POINT).as_uvec2().to_array()) {
            return false;
        }
        self.cast.pose(scene, moment, look);
        let mut camera = *camera;
        camera.shift(body_shift(scene, self.cast.lead()));
        tile.pane.renew(&mut self.cast, &Showing { scene, look, camera, elapsed }, size, PIXELS_PER_POINT);
        tile.drawn = self.frame;
        true
    }
}
