//! Moving, turning and scaling a socket or a prop by hand, and bending a bone.

use egui::{Color32, Key, Mesh, Modifiers, Painter, Response, Ui};
use glam::{Affine3A, DQuat, DVec3, Mat4, Quat, Vec3};
use transform_gizmo::math::Transform as Handle;
use transform_gizmo::{GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals, mint};

use super::panel::{Edits, Request, View};
use super::widgets;
use crate::base::math::{inverse, nearest_rotation};
use crate::picture::view::{AXIS_COLOURS, Projector, Subject};
use crate::scene::document::{Document, Triple, rounded};
use crate::scene::fit::edits::{self, angles};
use crate::scene::fit::in_model;
use crate::scene::{Bend, Frame, PropId, Scene, SocketId};

/// What one press of an arrow key does.
const NUDGE_METRES: f32 = 0.001;
const NUDGE_DEGREES: f32 = 1.0;
const NUDGE_GROWTH: f64 = 1.01;
/// How many presses one with Shift counts as.
const LONG_NUDGE: usize = 10;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Tool {
    #[default]
    Move,
    Rotate,
    Scale,
}

/// What of the selected prop the handles are on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Part {
    #[default]
    Whole,
    OffHand,
    /// By its place among the prop's points.
    Point(usize),
}

/// The socket of a prop that is in no hand. Moving the prop moves that, and leaves the place where a hand takes it.
#[derive(Clone, Copy)]
struct Worn {
    socket: SocketId,
    parent: Affine3A,
    place: Vec3,
}

#[derive(Default)]
pub(super) struct Gizmo {
    pub part: Part,
    pub tool: Tool,
    pub is_global: bool,
    pub snaps: bool,
    handles: transform_gizmo::Gizmo,
    drag: Option<Drag>,
}

/// A drag is worked out in the frame where it began, so the clip can go on playing.
#[derive(Clone, Copy)]
struct Drag {
    grabbed: Grabbed,
    /// How it was seen.
    projector: Projector,
    /// Where the handles have got to.
    handle: Handle,
}

/// A change in world space. Each tool uses its own part.
#[derive(Clone, Copy)]
struct Movement {
    shift: Vec3,
    turn: Quat,
    growth: f64,
}

/// A bone, a socket or a prop as it stood at one moment.
#[derive(Clone, Copy)]
pub(super) struct Grabbed {
    subject: Subject,
    /// The frame in which its offset counts; a reflection in a mirrored pose.
    parent: Affine3A,
    /// Its own frame, with the axis that the mirror reversed.
    world: Affine3A,
    flip: Affine3A,
    part: Part,
    worn_in: Option<Worn>,
    /// The move that has put a prop where it is. If that has an offset of its own, it is what changes.
    move_entry: Option<usize>,
    pivot: Vec3,
    scale: f64,
    /// How far a bone had been bent already.
    bend: Quat,
}

impl Grabbed {
    fn new(scene: &Scene, frame: &Frame, subject: Subject, part: Part, bends: &[Bend]) -> Self {
        let world = subject.world(frame);
        let plain = Self {
            subject,
            parent: world,
            world,
            part: Part::Whole,
            flip: Affine3A::IDENTITY,
            pivot: Vec3::ZERO,
            scale: 1.0,
            worn_in: None,
            move_entry: None,
            bend: Quat::IDENTITY,
        };
        match subject {
            Subject::Bone(bone) => {
                let bent = bends.iter().find(|bend| bend.bone == bone);
                Self { bend: bent.map_or(Quat::IDENTITY, |bend| bend.turn), ..plain }
            }
            Subject::Socket(socket) => {
                let placed = &frame.sockets[socket];
                let flip = if placed.is_reflected { Vec3::new(-1.0, 1.0, 1.0) } else { Vec3::ONE };
                Self { parent: placed.base, flip: Affine3A::from_scale(flip), ..plain }
            }
            Subject::Prop(id) => plain.on_prop(scene, frame, id, part),
        }
    }

    fn on_prop(self, scene: &Scene, frame: &Frame, id: PropId, part: Part) -> Self {
        let prop = &scene.props[id];
        let placed = &frame.props[id];
        let written = scene.written(id);
        let flip = if placed.is_reflected { prop.flip } else { Affine3A::IDENTITY };
        if let Part::Point(place) = part
            && let Some(point) = prop.points.get(place)
        {
            return Self { part, parent: placed.world, world: placed.world * point.prop_from_point, ..self };
        }
        if let Some(off_hand) = prop.off_hand.as_ref().filter(|_| part == Part::OffHand) {
            let pivot = Affine3A::from_translation(placed.pivot);
            let parent = placed.world * pivot * flip * pivot.inverse();
            let flip = Affine3A::from_scale(Vec3::new(if placed.is_reflected { -1.0 } else { 1.0 }, 1.0, 1.0));
            let own = Affine3A::from_rotation_translation(off_hand.rotation.unwrap_or_default(), off_hand.point);
            return Self { part, parent, world: parent * own * flip, flip, ..self };
        }
        let parent = match prop.carrier {
            Some(carrier) => scene.props[carrier.prop].points[carrier.point].as_socket(frame.props[carrier.prop].world),
            None => frame.sockets[placed.socket].base * scene.sockets[placed.socket].bone_from_socket,
        };
        let socket = &scene.sockets[placed.socket].name;
        let is_worn = prop.carrier.is_none() && scene.fitter().side_of(&scene.outfit.document, socket).is_none();
        let worn_in = is_worn.then(|| (placed.socket, frame.sockets[placed.socket]));
        Self {
            worn_in: worn_in.map(|(id, socket)| Worn {
                socket: id,
                parent: socket.base,
                place: socket.world.translation.into(),
            }),
            parent,
            flip,
            pivot: placed.pivot,
            move_entry: prop.moves.entry_at(frame.moment),
            scale: written.scale.unwrap_or(1.0),
            ..self
        }
    }

    fn rotation(&self) -> Quat {
        nearest_rotation(self.world.matrix3).unwrap_or_default()
    }

    fn position(&self) -> Vec3 {
        self.world.translation.into()
    }

    /// Its angles in its parent's frame, after a turn in the world.
    fn turned(&self, turn: Quat) -> Option<Triple> {
        let local = inverse(self.parent)? * Affine3A::from_quat(turn) * self.world * self.flip;
        nearest_rotation(local.matrix3).map(angles)
    }

    /// Writes the offset that results from a movement. Only what the tool changes is written.
    fn apply(&self, scene: &Scene, edits: &mut Edits, tool: Tool, movement: Movement) -> Option<()> {
        let name = self.subject.name(scene);
        let draft = &mut *edits.draft;
        match (self.subject, tool) {
            (Subject::Bone(bone), _) => {
                let own = inverse(self.world)? * Affine3A::from_quat(movement.turn) * self.world;
                edits.ask(Request::Bend(Bend { bone, turn: self.bend * nearest_rotation(own.matrix3)? }));
            }
            (Subject::Socket(_), Tool::Rotate) => {
                edits::keep_socket(scene, draft, name)?.rotation = self.turned(movement.turn)?;
            }
            (Subject::Socket(_), _) => {
                edits::keep_socket(scene, draft, name)?.translation = rounded(self.shifted(movement)?, edits::METRES);
            }
            (Subject::Prop(prop), _) => self.apply_to_prop(scene, draft, prop, tool, movement)?,
        }
        Some(())
    }

    /// Its place in its parent's frame, after a movement.
    fn shifted(&self, movement: Movement) -> Option<Vec3> {
        Some(inverse(self.parent)?.transform_point3(self.position() + movement.shift))
    }

    fn apply_to_prop(
        &self,
        scene: &Scene,
        draft: &mut Document,
        id: PropId,
        tool: Tool,
        movement: Movement,
    ) -> Option<()> {
        let name = &scene.props[id].name;
        let written = scene.written(id);
        let in_model = |point: Vec3| in_model(point, scene.props[id].model.bounds().diagonal());
        if self.part == Part::Whole
            && let Some(change) = self.move_entry.and_then(|entry| draft.props.get_mut(name)?.moves.get_mut(entry))
        {
            match (tool, &mut change.pivot, &mut change.rotation) {
                (Tool::Move, Some(pivot), _) => {
                    *pivot = in_model(self.pivot - inverse(self.world)?.transform_vector3(movement.shift));
                    return Some(());
                }
                (Tool::Rotate, _, Some(rotation)) => {
                    *rotation = self.turned(movement.turn)?;
                    return Some(());
                }
                _ => {}
            }
        }
        match (self.part, tool, self.worn_in) {
            (Part::OffHand, ..) => {
                let mut off_hand = written.off_hand.clone()?;
                match tool {
                    Tool::Rotate => off_hand.rotation = Some(self.turned(movement.turn)?),
                    _ => off_hand.point = in_model(self.shifted(movement)?),
                }
                edits::set_off_hand(scene, draft, id, off_hand);
            }
            (Part::Point(place), ..) => {
                let (point_name, point) = written.points.get_index(place)?;
                let point = draft.props.get_mut(name)?.points.entry(point_name.clone()).or_insert(point.clone());
                match tool {
                    Tool::Rotate => point.rotation = self.turned(movement.turn)?,
                    _ => point.translation = in_model(self.shifted(movement)?),
                }
            }
            (Part::Whole, Tool::Move, Some(worn)) => {
                let translation = inverse(worn.parent)?.transform_point3(worn.place + movement.shift);
                let socket = edits::keep_socket(scene, draft, &scene.sockets[worn.socket].name)?;
                socket.translation = rounded(translation, edits::METRES);
            }
            (Part::Whole, Tool::Move, None) => {
                let pivot = self.pivot - inverse(self.world)?.transform_vector3(movement.shift);
                draft.props.get_mut(name)?.pivot = Some(in_model(pivot));
            }
            (Part::Whole, Tool::Rotate, _) => draft.props.get_mut(name)?.rotation = Some(self.turned(movement.turn)?),
            (Part::Whole, Tool::Scale, _) => {
                draft.props.get_mut(name)?.scale =
                    Some(widgets::significant(self.scale * movement.growth.max(0.01), 4));
            }
        }
        Some(())
    }
}

impl Gizmo {
    pub fn is_dragging(&self) -> bool {
        self.drag.is_some()
    }

    pub fn cancel(&mut self) {
        self.drag = None;
        self.handles = transform_gizmo::Gizmo::default();
    }

    /// What the handles go on. A bone has them only for turning.
    pub fn grab(&self, scene: &Scene, frame: &Frame, subject: Subject, bends: &[Bend]) -> Option<Grabbed> {
        let has_handles = self.tool == Tool::Rotate || !matches!(subject, Subject::Bone(_));
        has_handles.then(|| Grabbed::new(scene, frame, subject, self.part, bends))
    }

    /// A socket, a point or an off hand has no scale, so that tool moves it.
    fn tool_for(&self, subject: Subject) -> Tool {
        if self.tool == Tool::Scale && (self.part != Part::Whole || matches!(subject, Subject::Socket(_))) {
            Tool::Move
        } else {
            self.tool
        }
    }

    fn configure(&mut self, subject: Subject, projector: &Projector, response: &Response) {
        let rows = |matrix: Mat4| mint::RowMatrix4::from(matrix.as_dmat4().transpose().to_cols_array_2d());
        let [x_color, y_color, z_color] = AXIS_COLOURS.map(|[r, g, b, _]| transform_gizmo::Color32::from_rgb(r, g, b));
        let corner = |point: egui::Pos2| transform_gizmo::math::Pos2::new(point.x, point.y);
        self.handles.update_config(GizmoConfig {
            view_matrix: rows(projector.view),
            projection_matrix: rows(projector.projection),
            viewport: transform_gizmo::Rect::from_min_max(corner(response.rect.min), corner(response.rect.max)),
            modes: match self.tool_for(subject) {
                Tool::Move => GizmoMode::all_translate(),
                Tool::Rotate => GizmoMode::all_rotate(),
                Tool::Scale => GizmoMode::ScaleUniform.into(),
            },
            orientation: if self.is_global { GizmoOrientation::Global } else { GizmoOrientation::Local },
            snapping: self.snaps != response.ctx.input(|input| input.modifiers.command),
            snap_angle: 15_f32.to_radians(),
            snap_distance: 0.01,
            snap_scale: 0.1,
            visuals: GizmoVisuals {
                x_color,
                y_color,
                z_color,
                inactive_alpha: 0.9,
                stroke_width: 3.5,
                gizmo_size: 70.0,
                ..Default::default()
            },
            pixels_per_point: response.ctx.pixels_per_point(),
            ..Default::default()
        });
    }

    /// Draws the handles on `selected`, and follows a drag. Says whether the pointer is on them.
    pub fn show(
        &mut self,
        scene: &Scene,
        selected: Option<Grabbed>,
        projector: Projector,
        edits: &mut Edits,
        response: &Response,
        painter: &Painter,
    ) -> bool {
        let Some(selected) = selected else {
            self.cancel();
            return false;
        };
        let at_rest = Handle::from_scale_rotation_translation(
            [1.0; 3],
            selected.rotation().as_dquat().to_array(),
            selected.position().as_dvec3().to_array(),
        );
        let drag = self.drag.unwrap_or(Drag { grabbed: selected, projector, handle: at_rest });
        let grabbed = drag.grabbed;
        self.configure(grabbed.subject, &drag.projector, response);
        let is_down = response.ctx.input(|input| input.pointer.primary_down());
        if let Some((_, moved)) = self.handles.update(self.interaction(response), &[drag.handle]) {
            let [moved] = moved[..] else { return true };
            if moved != drag.handle && self.is_dragging() {
                let movement = Movement {
                    shift: DVec3::from(<[f64; 3]>::from(moved.translation)).as_vec3() - grabbed.position(),
                    turn: DQuat::from_array(moved.rotation.into()).as_quat() * grabbed.rotation().conjugate(),
                    growth: moved.scale.x,
                };
                grabbed.apply(scene, edits, self.tool_for(grabbed.subject), movement);
            }
            self.drag = Some(Drag { handle: moved, ..drag });
        }
        self.paint(painter);
        let is_on_handles = self.is_dragging() || self.handles.is_focused();
        if !is_down && self.is_dragging() {
            self.cancel();
        }
        is_on_handles
    }

    fn interaction(&self, response: &Response) -> GizmoInteraction {
        let pointer = response.ctx.input(|input| input.pointer.clone());
        let is_pressed = pointer.primary_pressed();
        let cursor = pointer.press_origin().filter(|_| is_pressed).or(pointer.latest_pos()).unwrap_or_default();
        let is_hovering = response.hovered() && !pointer.primary_down();
        let is_ours = is_hovering || is_pressed && response.is_pointer_button_down_on();
        GizmoInteraction {
            cursor_pos: cursor.into(),
            hovered: is_ours,
            drag_started: is_pressed && is_ours,
            // On the frame of the release, the pointer's last movement still counts.
            dragging: pointer.primary_down() || self.is_dragging(),
        }
    }

    fn paint(&self, painter: &Painter) {
        let drawing = self.handles.draw();
        let mut mesh = Mesh { indices: drawing.indices, ..Mesh::default() };
        for ([x, y], [r, g, b, a]) in drawing.vertices.into_iter().zip(drawing.colors) {
            mesh.colored_vertex(egui::pos2(x, y), Color32::from(egui::Rgba::from_rgba_premultiplied(r, g, b, a)));
        }
        painter.add(mesh);
    }
}

/// With Alt, the arrow keys and Page Up and Down nudge a socket or a prop along X, Y and Z.
pub(super) fn nudge(view: &View, edits: &mut Edits, ui: &Ui) {
    let Some(subject @ (Subject::Socket(_) | Subject::Prop(_))) = view.selection else { return };
    let grabbed = Grabbed::new(view.scene, view.frame, subject, view.viewport.gizmo.part, &[]);
    let presses = |key: Key| {
        let long = ui.input_mut(|input| input.count_and_consume_key(Modifiers::ALT | Modifiers::SHIFT, key));
        let short = ui.input_mut(|input| input.count_and_consume_key(Modifiers::ALT, key));
        (LONG_NUDGE * long + short) as f32
    };
    let steps = Vec3::new(
        presses(Key::ArrowRight) - presses(Key::ArrowLeft),
        presses(Key::ArrowUp) - presses(Key::ArrowDown),
        presses(Key::PageUp) - presses(Key::PageDown),
    );
    if steps == Vec3::ZERO {
        return;
    }
    let gizmo = &view.viewport.gizmo;
    let along = if gizmo.is_global { steps } else { grabbed.rotation() * steps };
    let movement = Movement {
        shift: along * NUDGE_METRES,
        turn: Quat::from_scaled_axis(along * NUDGE_DEGREES.to_radians()),
        growth: NUDGE_GROWTH.powf(steps.element_sum().into()),
    };
    grabbed.apply(view.scene, edits, gizmo.tool_for(grabbed.subject), movement);
    edits.say(format!("Nudged {}", subject.name(view.scene)));
}
