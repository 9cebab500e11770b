//! Moving, turning and scaling a socket or a prop by hand, and fixing or bending a bone.

use egui::{Color32, Mesh, Painter, Response};
use glam::{Affine3A, DQuat, DVec3, Mat4, Quat, Vec3};
use transform_gizmo::math::Transform as Handle;
use transform_gizmo::{GizmoConfig, GizmoInteraction, GizmoMode, GizmoOrientation, GizmoVisuals, mint};

use super::edits::{Edits, Request};
use super::keying::Keying;
use super::modes::Tool;
use super::player::Cue;
use crate::asset::NodeId;
use crate::base::math::{inverse, nearest_rotation, short_way};
use crate::body::solver::Control;
use crate::picture::view::{AXIS_COLOURS, Projector, Subject};
use crate::scene::document::Fix;
use crate::scene::fit::edits::{Dragged, Movement, Part};
use crate::scene::fixes::Change;
use crate::scene::{Bend, Frame, Moment, Scene};

#[derive(Default)]
pub(super) struct Gizmo {
    pub part: Part,
    pub tool: Tool,
    pub is_global: bool,
    pub snaps: bool,
    pub keying: Keying,
    /// The scene's fixes when the drag began.
    fixes: Vec<Fix>,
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

/// A bone, a socket or a prop as it stood at one moment.
#[derive(Clone, Copy)]
pub(super) struct Grabbed {
    pub subject: Subject,
    world: Affine3A,
    moment: Moment,
    /// `None` for a bone.
    dragged: Option<Dragged>,
    /// How far a bone had been bent already.
    bend: Quat,
}

impl Grabbed {
    pub fn new(scene: &Scene, frame: &Frame, subject: Subject, part: Part, bends: &[Bend]) -> Self {
        let dragged = match subject {
            Subject::Bone(_) => None,
            Subject::Socket(socket) => Some(Dragged::socket(frame, socket)),
            Subject::Prop(prop) => Some(Dragged::prop(scene, frame, prop, part)),
        };
        let world = dragged.map_or(subject.world(frame), |dragged| dragged.world);
        let bent = bends.iter().find(|bend| subject == Subject::Bone(bend.bone));
        Self { subject, world, moment: frame.moment, dragged, bend: bent.map_or(Quat::IDENTITY, |bend| bend.turn) }
    }

    pub fn rotation(&self) -> Quat {
        nearest_rotation(self.world.matrix3).unwrap_or_default()
    }

    fn position(&self) -> Vec3 {
        self.world.translation.into()
    }

    /// The bone, if dragging it writes a fix. Without a clip it is only bent.
    fn fixed_bone(&self, scene: &Scene) -> Option<NodeId> {
        let Subject::Bone(bone) = self.subject else { return None };
        (self.moment.clip.is_some() && !scene.document.as_authored).then_some(bone)
    }

    pub fn apply(&self, scene: &Scene, edits: &mut Edits, movement: Movement, keying: &Keying) -> Option<()> {
        if let Some((bone, clip)) = self.fixed_bone(scene).zip(self.moment.clip_id()) {
            let change = match movement {
                Movement::Shift(shift) => Change::moving(shift),
                Movement::Turn(turn) => Change::turning(short_way(turn)),
                Movement::Growth(_) => return None,
            };
            scene.key_change(&mut edits.draft.fixes, self.moment, bone, change, &keying.scope(scene, clip));
            let clip = &scene.clips[clip];
            edits.cue(Cue::Seek(clip.time_of(clip.nearest_frame(self.moment.time))));
            return Some(());
        }
        if let (Subject::Bone(bone), Movement::Turn(turn)) = (self.subject, movement) {
            let own = inverse(self.world)? * Affine3A::from_quat(turn) * self.world;
            edits.ask(Request::Bend(Bend { bone, turn: self.bend * nearest_rotation(own.matrix3)? }));
        }
        self.dragged?.apply(scene, edits.draft, movement)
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

    /// What the handles go on. Any bone has them for turning, and a control of a clip's pose for moving.
    pub fn grab(&self, scene: &Scene, frame: &Frame, subject: Subject, bends: &[Bend]) -> Option<Grabbed> {
        let grabbed = Grabbed::new(scene, frame, subject, self.part, bends);
        let is_control = || grabbed.fixed_bone(scene).is_some_and(|bone| scene.control(bone) != Control::Bone);
        let is_bone = matches!(subject, Subject::Bone(_));
        (!is_bone || self.tool == Tool::Rotate || self.tool == Tool::Move && is_control()).then_some(grabbed)
    }

    /// A socket, a point or an off hand has no scale, so that tool moves it.
    pub fn tool_for(&self, subject: Subject) -> Tool {
        if self.tool == Tool::Scale && (self.part != Part::Whole || matches!(subject, Subject::Socket(_))) {
            Tool::Move
        } else {
            self.tool
        }
    }

    /// A bone's own axes say nothing about where it should go.
    pub fn has_world_axes(&self, subject: Subject) -> bool {
        self.is_global || self.tool == Tool::Move && matches!(subject, Subject::Bone(_))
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
            orientation: if self.has_world_axes(subject) { GizmoOrientation::Global } else { GizmoOrientation::Local },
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
                let place = DVec3::from(<[f64; 3]>::from(moved.translation)).as_vec3();
                let rotation = DQuat::from_array(moved.rotation.into()).as_quat();
                let movement = match self.tool_for(grabbed.subject) {
                    Tool::Move => Movement::Shift(place - grabbed.position()),
                    Tool::Rotate => Movement::Turn(rotation * grabbed.rotation().conjugate()),
                    Tool::Scale => Movement::Growth(moved.scale.x),
                };
                if grabbed.fixed_bone(scene).is_some() {
                    edits.draft.fixes.clone_from(&self.fixes);
                }
                grabbed.apply(scene, edits, movement, &self.keying);
            } else if !self.is_dragging() {
                self.fixes.clone_from(&edits.draft.fixes);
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
