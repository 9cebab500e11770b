//! The 3D view: its camera, clicks in it, and the text over it.

use std::sync::Arc;

use egui::{
    Align2, Color32, CursorIcon, FontId, Painter, PointerButton, Pos2, Rect, Response, Sense, TextureId, Ui, vec2,
};
use glam::{Affine3A, Vec2, Vec3};

use super::actions::Action;
use super::comparison::{Legend, Posed};
use super::edits::{Edits, Request};
use super::gizmo::Gizmo;
use super::modes::{Follow, Picking};
use super::pane::{Pane, Showing};
use super::{theme, widgets};
use crate::base::diagnostic::Error;
use crate::base::math::{Bounds, nearest_rotation};
use crate::picture::options::LookOptions;
use crate::picture::view::following::{body_shift, standing_at};
use crate::picture::view::picking::{self};
use crate::picture::view::vertex::VertexId;
use crate::picture::view::{Camera, Cast, Look, Projector, Subject, moment_in, scene_size};
use crate::scene::{Frame, Scene};

const RADIANS_PER_POINT: f32 = 0.008;
/// The logarithm of the zoom for each point that is scrolled.
const ZOOM_PER_POINT: f32 = 0.003;

/// Where what the camera follows was when following began.
#[derive(Clone, Copy)]
struct Anchor {
    /// `None` for the body.
    subject: Option<Subject>,
    world: Affine3A,
}

/// Framing waits for the next frame, when the pose and the viewport's shape are known.
enum Framing {
    Start(Box<LookOptions>),
    Around(Option<Subject>),
}

#[derive(Default)]
pub(crate) struct Viewport {
    /// Where the user has put it, before it follows anything.
    pub(super) camera: Camera,
    pub(super) follow: Follow,
    anchor: Option<Anchor>,
    /// How what is followed has moved since following began.
    carried: Affine3A,
    framing: Option<Framing>,
    pub(super) cast: Cast,
    pub(super) projector: Projector,
    pub(super) rect: Option<Rect>,
    pub(super) gizmo: Gizmo,
    pub(super) picking: Option<Picking>,
    pub(super) vertex: Option<VertexId>,
    /// The main picture, and the first-person or the compared one that may be beside it.
    pub panes: [Pane; 2],
    second_cast: Cast,
    pub(super) legend: Legend,
    pub(super) was_drawn: bool,
    pub failure: Option<Error>,
}

impl Viewport {
    pub(super) fn connect(&mut self, textures: [TextureId; 2]) {
        self.panes = textures.map(Some).map(Pane::new);
        self.failure = None;
    }

    pub(super) fn start(&mut self, options: LookOptions) {
        let follow = if options.eye.is_some() { Follow::Nothing } else { Follow::default() };
        let panes = self.panes.each_ref().map(Pane::emptied);
        *self = Self { framing: Some(Framing::Start(Box::new(options))), follow, panes, ..Self::default() };
    }

    /// Frames a subject closely, or everything.
    pub(super) fn frame(&mut self, subject: Option<Subject>) {
        self.framing = Some(Framing::Around(subject));
    }

    pub(super) fn look_from(&mut self, direction: Vec3) {
        self.let_go();
        self.camera = self.camera.seen_from(direction);
    }

    pub(super) fn set_follow(&mut self, follow: Follow, subject: Option<Subject>) {
        if follow == Follow::Selection || self.follow == Follow::Selection {
            self.frame(subject.filter(|_| follow == Follow::Selection));
        }
        self.let_go();
        self.follow = follow;
    }

    /// Leaves the camera where following has taken it, upright.
    fn let_go(&mut self) {
        self.camera = Camera { up: Vec3::Y, ..self.carried_camera() };
        self.anchor = None;
        self.carried = Affine3A::IDENTITY;
    }

    fn carried_camera(&self) -> Camera {
        Camera {
            eye: self.carried.transform_point3(self.camera.eye),
            target: self.carried.transform_point3(self.camera.target),
            up: self.carried.transform_vector3(self.camera.up),
            ..self.camera
        }
    }

    /// The camera that the last picture was drawn with.
    pub(super) fn shown_camera(&self) -> Camera {
        self.panes[0].camera().unwrap_or(self.camera)
    }

    fn aim(&mut self, scene: &Scene, look: &Look, aspect: f32) -> Camera {
        if let Some(framing) = self.framing.take() {
            self.let_go();
            let towards_eye = match &framing {
                Framing::Start(options) => options.view.unwrap_or_default().of(scene),
                Framing::Around(_) => self.camera.axes().z_axis,
            };
            let points = |subject: Option<Subject>| self.cast.framed(scene, look, subject, towards_eye);
            self.camera = match framing {
                Framing::Around(None) => self.camera.framing(&roomy(grounded(scene, points(None))), aspect),
                Framing::Around(subject) => self.camera.framing(&points(subject), aspect),
                Framing::Start(options) => {
                    let focus = options.focus.as_ref().and_then(|name| Subject::find(scene, name).ok());
                    options
                        .camera(scene, aspect, || {
                            roomy(if focus.is_some() { points(focus) } else { grounded(scene, points(None)) })
                        })
                        .unwrap_or_default()
                }
            };
        }
        let subject = look.subject.filter(|_| self.follow == Follow::Selection);
        if self.anchor.is_some_and(|anchor| anchor.subject != subject) {
            self.let_go();
        }
        // Hips that are dragged would run away from the pointer if the camera went with them.
        let is_held =
            subject.is_none() && self.gizmo.is_dragging() && self.panes[0].moment() == Some(self.cast.lead().moment);
        if let Some(now) = followed(scene, self.cast.lead(), self.follow, subject).filter(|_| !is_held) {
            let anchor = self.anchor.get_or_insert(Anchor { subject, world: now });
            self.carried = now * anchor.world.inverse();
        }
        look.view(scene, self.cast.lead()).as_ref().map_or_else(|| self.carried_camera(), Camera::from)
    }
}

/// Leaves some room around the first pose, since the character is about to move.
fn roomy(points: Vec<Vec3>) -> Vec<Vec3> {
    let centre = Bounds::of(points.iter().copied()).centre();
    points.into_iter().map(|point| centre + (point - centre) * 1.15).collect()
}

/// Adds the place where a character in the air will land, and the height to which one that crouches will rise.
fn grounded(scene: &Scene, mut points: Vec<Vec3>) -> Vec<Vec3> {
    let posed = Bounds::of(points.iter().copied());
    let floor = scene.model().bounds().transformed(scene.placement).min.y;
    let is_near = posed.min.y - floor < 2.0 * scene_size(scene);
    if is_near {
        points.push(posed.centre().with_y(floor));
        points.extend(standing_at(scene, posed.centre()));
    }
    points
}

fn followed(scene: &Scene, frame: &Frame, follow: Follow, subject: Option<Subject>) -> Option<Affine3A> {
    if let Some(subject) = subject {
        // The bone rather than the socket, or moving the socket would move the camera with it.
        let world = frame.nodes()[subject.bone(frame)];
        return Some(Affine3A::from_rotation_translation(nearest_rotation(world.matrix3)?, world.translation.into()));
    }
    (follow == Follow::Body).then(|| Affine3A::from_translation(body_shift(scene, frame)))
}

impl Viewport {
    /// Shows the cast as it is posed. `elapsed` is how long the clip has played, loops included.
    pub(super) fn show(
        &mut self,
        scene: &Arc<Scene>,
        look: &Look,
        elapsed: f64,
        banner: Option<String>,
        edits: &mut Edits,
        ui: &mut Ui,
    ) {
        let room = ui.available_size().max(vec2(2.0, 1.0));
        let (whole, response) = ui.allocate_exact_size(room, Sense::CLICK | Sense::DRAG);
        let mut response = widgets::named(response, "Viewport");
        let is_split = look.split && scene.viewpoint().is_some();
        let is_halved = is_split || look.compare.is_some() && look.compare_beside;
        let right_half = is_halved.then(|| whole.with_min_x(whole.left() + (room.x / 2.0).ceil()));
        let rect = right_half.map_or(whole, |half| whole.with_max_x(half.left()));
        // A drag in either half moves the camera, but the handles and the clicks belong to the left one.
        response.rect = rect;
        let painter = ui.painter_at(rect);
        self.rect = Some(rect);
        if !self.gizmo.is_dragging() {
            self.navigate(scene, &response, ui);
        }
        let camera = self.aim(scene, look, rect.aspect_ratio());
        let renewed = self.panes[0].show(&mut self.cast, &Showing { scene, look, camera, elapsed }, rect, &painter);
        self.was_drawn = renewed.is_some();
        self.projector = renewed.unwrap_or(self.projector);
        for label in self.panes[0].labels() {
            let at = rect.min + vec2(label.position.x, label.position.y);
            plate(&painter, at, Align2::LEFT_CENTER, &label.text, theme::colour(label.colour));
        }

        match right_half {
            Some(half) if is_split => self.show_players_half(scene, look, elapsed, half, ui),
            _ => self.show_compared(&Showing { scene, look, camera, elapsed }, rect, right_half, ui),
        }

        let grabbed = look.subject.and_then(|subject| self.gizmo.grab(scene, self.cast.lead(), subject, &look.bends));
        let is_on_gizmo =
            self.picking.is_none() && self.gizmo.show(scene, grabbed, self.projector, edits, &response, &painter);
        if response.clicked()
            && !is_on_gizmo
            && let Some(pointer) = response.interact_pointer_pos().filter(|&pointer| rect.contains(pointer))
        {
            self.click(scene, look, Vec2::new(pointer.x - rect.left(), pointer.y - rect.top()), edits);
            if response.double_clicked() {
                edits.perform(Action::FrameSelection);
            }
        }
        if self.picking.is_some() && response.hovered() {
            ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        }
        super::aim_target::handle(scene, &self.projector, rect, &painter, edits, ui);
        captions(look, banner, whole, &ui.painter_at(whole));
    }

    /// The legend of a comparison, and the other version if it has a half of its own.
    fn show_compared(&mut self, own: &Showing, own_half: Rect, half: Option<Rect>, ui: &Ui) {
        let Some(other) = &own.look.compare else { return };
        let look = &own.look.of_compared_half(own.scene, other);
        self.second_cast.pose(other, moment_in(other, own.scene, self.cast.lead().moment), look);
        if let Some(half) = half {
            let painter = ui.painter_at(half);
            self.panes[1].show(&mut self.second_cast, &Showing { scene: other, look, ..*own }, half, &painter);
            painter.vline(half.left(), half.y_range(), ui.visuals().window_stroke);
        }
        let theirs = Posed { scene: other, frame: self.second_cast.lead() };
        self.legend.show(Posed { scene: own.scene, frame: self.cast.lead() }, theirs, own_half, half, ui);
    }

    /// The first-person half of a split viewport.
    fn show_players_half(&mut self, scene: &Arc<Scene>, look: &Look, elapsed: f64, rect: Rect, ui: &Ui) {
        let look = &look.of_players_half();
        self.second_cast.pose(scene, self.cast.lead().moment, look);
        let camera = look.view(scene, self.second_cast.lead()).as_ref().map(Camera::from).unwrap_or_default();
        let painter = ui.painter_at(rect);
        self.panes[1].show(&mut self.second_cast, &Showing { scene, look, camera, elapsed }, rect, &painter);
        painter.vline(rect.left(), rect.y_range(), ui.visuals().window_stroke);
    }

    fn navigate(&mut self, scene: &Scene, response: &Response, ui: &Ui) {
        let drag = response.drag_delta();
        let is_panning = response.dragged_by(PointerButton::Secondary)
            || response.dragged_by(PointerButton::Middle)
            || ui.input(|input| input.modifiers.shift);
        if is_panning {
            self.camera.pan(Vec2::new(-drag.x, drag.y) / response.rect.height());
        } else if drag != egui::Vec2::ZERO {
            self.camera.orbit(-drag.x * RADIANS_PER_POINT, drag.y * RADIANS_PER_POINT);
        }
        let zoom = ui.input(|input| (-input.smooth_scroll_delta.y * ZOOM_PER_POINT).exp() / input.zoom_delta());
        if response.hovered() && zoom != 1.0 {
            self.camera.zoom(zoom, scene_size(scene));
        }
    }

    fn click(&mut self, scene: &Scene, look: &Look, pixel: Vec2, edits: &mut Edits) {
        if let Some(Picking::OnProp(pick)) = self.picking
            && let Some(Subject::Prop(prop)) = look.subject
        {
            self.picking =
                pick.click(scene, self.cast.lead(), prop, self.projector.ray(pixel), edits).map(Picking::OnProp);
            return;
        }
        edits.ask(match picking::pick(scene, self.cast.lead(), look, &self.projector, pixel) {
            Some((subject, Some(vertex))) => Request::SelectVertex { subject, vertex },
            Some((subject, None)) => Request::Select(Some(subject)),
            None => Request::Select(None),
        });
    }
}

fn plate(painter: &Painter, at: Pos2, anchor: Align2, text: &str, colour: Color32) {
    let galley =
        painter.layout(text.to_owned(), FontId::proportional(12.0), colour, painter.clip_rect().width() - 30.0);
    let rect = anchor.anchor_size(at, galley.size());
    painter.rect_filled(rect.expand2(vec2(4.0, 1.0)), 3.0, Color32::from_black_alpha(165));
    painter.galley(rect.min, galley, colour);
}

fn captions(look: &Look, banner: Option<String>, viewport: Rect, painter: &Painter) {
    let rect = viewport.shrink(12.0);
    if let Some(text) = banner {
        let below_legend = vec2(0.0, if look.compare.is_some() { 66.0 } else { 0.0 });
        plate(painter, rect.center_top() + below_legend, Align2::CENTER_TOP, &text, Color32::from_gray(228));
    }
    let keys = match look.subject {
        Some(Subject::Socket(_) | Subject::Prop(_)) => {
            "Drag a handle  ·  Alt with the arrows and Page Up/Down nudges  ·  F frames it"
        }
        Some(Subject::Bone(_)) => {
            "Drag a hand, a foot or the hips to fix a clip  ·  Rotate (E) turns any bone  ·  H shows its weights"
        }
        None if look.first_person => "First person  ·  0 orbits  ·  6 shows both  ·  8 aims  ·  9 stops aiming",
        None => "Drag to orbit  ·  right-drag to pan  ·  scroll to zoom  ·  click to select  ·  F1 for keys",
    };
    let ink = if look.background.colour()[1] > 128 { Color32::from_gray(110) } else { Color32::from_gray(150) };
    // What does not fit is left out.
    let ends = keys.match_indices("  ·  ").map(|(end, _)| end).chain([keys.len()]);
    let lines = ends.map(|end| painter.layout_no_wrap(keys[..end].to_owned(), FontId::proportional(11.0), ink));
    if let Some(line) = lines.take_while(|line| line.size().x <= rect.width()).last() {
        painter.galley(rect.left_bottom() - vec2(0.0, line.size().y), line, ink);
    }
}
