//! The small pieces that all panels are made of.

use std::collections::BTreeSet;
use std::ops::RangeInclusive;

use egui::{
    Align, Button, Color32, ComboBox, DragValue, Label, Layout, Response, RichText, Sense, Slider, Stroke, TextEdit,
    TextWrapMode, Ui, WidgetText, vec2,
};

use super::theme;
use crate::base::math::Transform;
use crate::picture::view::AXIS_COLOURS;
use crate::scene::document::Triple;

pub(super) const ROW_HEIGHT: f32 = 20.0;
const LABEL_WIDTH: f32 = 76.0;
/// The arrows of something that can be folded away.
pub(super) const FOLDED: &[[f32; 2]] = &[[-0.6, -1.0], [1.0, 0.0], [-0.6, 1.0]];
pub(super) const UNFOLDED: &[[f32; 2]] = &[[-1.0, -0.6], [1.0, -0.6], [0.0, 1.0]];

/// Gives a widget the name by which screen readers and tests find it.
pub(super) fn named(response: Response, name: &str) -> Response {
    let [x0, y0, x1, y1] =
        [response.rect.min.x, response.rect.min.y, response.rect.max.x, response.rect.max.y].map(f64::from);
    response.ctx.accesskit_node_builder(response.id, |node| {
        node.set_label(name);
        node.set_bounds(egui::accesskit::Rect { x0, y0, x1, y1 });
    });
    response
}

/// Makes something that is painted by hand a named button, for screen readers and tests.
pub(super) fn as_button(response: Response, name: &str) -> Response {
    response.widget_info(|| egui::WidgetInfo::labeled(egui::Role::Button, true, name));
    response
}

/// Takes a value out of a set that has it, and puts it into one that has not.
pub(super) fn flip<T: Ord>(set: &mut BTreeSet<T>, value: T) {
    if !set.remove(&value) {
        set.insert(value);
    }
}

/// The button that does what a page is for.
pub(super) fn primary(ui: &mut Ui, text: &str) -> Response {
    let centred = (egui::Atom::grow(), RichText::new(text).color(Color32::WHITE), egui::Atom::grow());
    ui.add(Button::new(centred).fill(theme::ACCENT).min_size(vec2(ui.available_width(), 26.0)))
}

/// Sets the space between the buttons of a row, and that inside each.
pub(super) fn set_gaps(ui: &mut Ui, between: f32, inside: f32) {
    ui.spacing_mut().item_spacing.x = between;
    ui.spacing_mut().button_padding.x = inside;
}

pub(super) fn tabs<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, pages: &[(T, &str)]) {
    ui.horizontal_wrapped(|ui| {
        set_gaps(ui, 0.0, 6.0);
        for &(page, name) in pages {
            let colour =
                if page == *current { ui.visuals().strong_text_color() } else { ui.visuals().weak_text_color() };
            let response = ui.add(
                Button::new(RichText::new(name).color(colour))
                    .frame_when_inactive(false)
                    .wrap_mode(TextWrapMode::Extend),
            );
            if page == *current {
                ui.painter().hline(
                    response.rect.x_range().shrink(4.0),
                    response.rect.bottom() + 1.0,
                    Stroke::new(2.0, theme::ACCENT),
                );
            }
            if response.clicked() {
                *current = page;
            }
        }
    });
    ui.add_space(3.0);
}

/// Buttons of which one is on.
pub(super) fn segmented<T: Copy + PartialEq>(ui: &mut Ui, current: &mut T, options: &[(T, &str)]) {
    ui.spacing_mut().item_spacing.x = 2.0;
    for &(option, name) in options {
        if ui.add(Button::new(name).selected(option == *current)).clicked() {
            *current = option;
        }
    }
}

/// A button that stays down while `is_on`. Says whether it was clicked.
pub(super) fn toggle(ui: &mut Ui, is_on: bool, text: &str, tip: &str) -> bool {
    ui.add(Button::new(text).selected(is_on)).on_hover_text(tip).clicked()
}

/// A dialog's row of buttons, the first being the usual answer. Gives the value of the one that was pressed.
pub(super) fn answers<'a, T>(ui: &mut Ui, answers: impl IntoIterator<Item = (&'a str, T)>) -> Option<T> {
    ui.add_space(10.0);
    let mut pressed = None;
    let buttons = |ui: &mut Ui| {
        for (place, (name, answer)) in answers.into_iter().enumerate() {
            let button = match place {
                0 => Button::new(RichText::new(name).color(Color32::WHITE)).fill(theme::ACCENT),
                _ => Button::new(name),
            };
            if ui.add(button.min_size(vec2(72.0, 24.0))).clicked() {
                pressed = Some(answer);
            }
        }
    };
    ui.horizontal(|ui| ui.with_layout(Layout::right_to_left(Align::Center), buttons));
    pressed
}

/// An entry of a list, after a small button that takes it out. Says whether that was clicked.
pub(super) fn removable(ui: &mut Ui, button: &str, text: impl Into<WidgetText>) -> bool {
    let line = |ui: &mut Ui| {
        let is_clicked = ui.small_button(button).clicked();
        ui.add(Label::new(text).truncate());
        is_clicked
    };
    ui.horizontal(line).inner
}

/// A button in the column of the values. Says whether it was clicked.
pub(super) fn row_button(ui: &mut Ui, text: &str) -> bool {
    row(ui, "", |ui| ui.button(text).clicked())
}

pub(super) fn section(ui: &mut Ui, title: &str) {
    ui.add_space(8.0);
    ui.horizontal(|ui| {
        ui.label(RichText::new(title).strong());
        let line = ui.available_rect_before_wrap();
        ui.painter().hline(line.x_range(), line.center().y + 1.0, ui.visuals().widgets.noninteractive.bg_stroke);
    });
}

/// The name of what a page is about, and its kind.
pub(super) fn title(ui: &mut Ui, name: &str, kind: &str) {
    ui.horizontal(|ui| {
        ui.label(RichText::new(kind).weak());
        ui.add(Label::new(RichText::new(name).heading().strong()).truncate());
    });
}

/// A line of explanation.
pub(super) fn hint(ui: &mut Ui, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).size(12.0).weak()).wrap());
}

pub(super) fn notice(ui: &mut Ui, colour: Color32, text: impl Into<String>) {
    ui.add(Label::new(RichText::new(text).size(12.0).color(colour)).wrap());
}

/// A label in the left column, and contents beside it.
pub(super) fn row<R>(ui: &mut Ui, label: &str, contents: impl FnOnce(&mut Ui) -> R) -> R {
    let line = |ui: &mut Ui| {
        ui.allocate_ui_with_layout(vec2(LABEL_WIDTH, ROW_HEIGHT), Layout::left_to_right(Align::Center), |ui| {
            ui.set_width(LABEL_WIDTH);
            ui.add(Label::new(RichText::new(label).weak()).truncate());
        });
        ui.push_id(label, contents).inner
    };
    ui.horizontal(line).inner
}

/// A row that only shows a value.
pub(super) fn fact(ui: &mut Ui, label: &str, value: impl Into<WidgetText>) {
    row(ui, label, |ui| ui.add(Label::new(value).truncate()));
}

#[derive(Clone, Copy)]
pub(super) struct Unit {
    speed: f64,
    decimals: usize,
    suffix: &'static str,
}

pub(super) const METRES: Unit = Unit { speed: 0.001, decimals: 3, suffix: "" };
pub(super) const DEGREES: Unit = Unit { speed: 0.5, decimals: 1, suffix: "°" };
pub(super) const FACTOR: Unit = Unit { speed: 0.005, decimals: 3, suffix: "" };
pub(super) const LENGTH: Unit = Unit { speed: 0.005, decimals: 2, suffix: " m" };
pub(super) const SECONDS: Unit = Unit { speed: 0.005, decimals: 2, suffix: " s" };
pub(super) const FRAMES: Unit = Unit { speed: 0.2, decimals: 0, suffix: " frames" };
pub(super) const WHOLE: Unit = Unit { speed: 0.2, decimals: 0, suffix: "" };

/// A field to drag or type in. The value keeps all its digits until it is edited.
pub(super) fn field(
    ui: &mut Ui,
    name: &str,
    value: &mut f64,
    unit: Unit,
    range: RangeInclusive<f64>,
    width: f32,
) -> Response {
    let mut edited = *value;
    let drag =
        DragValue::new(&mut edited).speed(unit.speed).range(range).clamp_existing_to_range(false).suffix(unit.suffix);
    // Half a number would be clamped or rounded, and written back over what is being typed.
    let drag = drag.update_while_editing(false);
    let response = ui.add_sized(
        [width, ROW_HEIGHT],
        drag.min_decimals(unit.decimals).max_decimals(unit.decimals + usize::from(unit.decimals > 0)),
    );
    if response.changed() && edited.is_finite() {
        *value = edited;
    }
    named(response, name)
}

pub(super) fn number(ui: &mut Ui, label: &str, value: &mut f64, unit: Unit, range: RangeInclusive<f64>) -> bool {
    row(ui, label, |ui| field(ui, label, value, unit, range, 72.0).changed())
}

/// Three fields, marked with the colours of the axes. They are called "`name` X" and so on.
pub(super) fn triple(ui: &mut Ui, label: &str, name: &str, value: &mut Triple, unit: Unit) -> bool {
    let fields = |ui: &mut Ui| {
        set_gaps(ui, 3.0, 3.0);
        let width = ((ui.available_width() - 8.0) / 3.0).floor();
        let mut changed = false;
        for ((part, axis), colour) in value.iter_mut().zip(["X", "Y", "Z"]).zip(AXIS_COLOURS) {
            let response = field(ui, &format!("{name} {axis}"), part, unit, -1e8..=1e8, width);
            ui.painter().vline(
                response.rect.left() + 1.0,
                response.rect.y_range().shrink(3.0),
                Stroke::new(2.0, theme::colour(colour)),
            );
            changed |= response.changed();
        }
        changed
    };
    ui.push_id(name, |ui| row(ui, label, fields)).inner
}

/// A slider for a share or a factor, which has no unit.
pub(super) fn slider(ui: &mut Ui, label: &str, value: &mut f64, range: RangeInclusive<f64>) -> bool {
    slider_in(ui, label, value, range, "")
}

pub(super) fn slider_in(ui: &mut Ui, label: &str, value: &mut f64, range: RangeInclusive<f64>, unit: &str) -> bool {
    const VALUE_WIDTH: f32 = 78.0;
    let suffix = if unit.starts_with(char::is_alphabetic) { format!(" {unit}") } else { unit.to_owned() };
    row(ui, label, |ui| {
        ui.spacing_mut().slider_width = (ui.available_width() - VALUE_WIDTH).max(40.0);
        let mut edited = *value;
        let response = named(
            ui.add(
                Slider::new(&mut edited, range).fixed_decimals(2).suffix(suffix).clamping(egui::SliderClamping::Edits),
            ),
            label,
        );
        let changed =
            response.changed() && (response.dragged() || response.clicked() || (edited - *value).abs() > 0.005);
        if changed {
            *value = edited;
        }
        changed
    })
}

/// A drop-down list of named values, which shows the text `current`. Gives the value that was just chosen.
pub(super) fn choice_of<'a, T>(
    ui: &mut Ui,
    label: &str,
    current: &str,
    options: impl IntoIterator<Item = (T, &'a str)>,
) -> Option<T> {
    row(ui, label, |ui| {
        let mut chosen = None;
        let list = ComboBox::from_id_salt(label).width(ui.available_width() - 2.0).truncate().selected_text(current);
        let shown = list.show_ui(ui, |ui| {
            for (option, name) in options {
                if ui.selectable_label(name == current, name).clicked() {
                    chosen = Some(option);
                }
            }
        });
        named(shown.response, label);
        chosen
    })
}

/// A drop-down list of names. Gives the one that was just chosen.
pub(super) fn choice<'a>(
    ui: &mut Ui,
    label: &str,
    current: &str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<String> {
    choice_of(ui, label, current, names.into_iter().map(|name| (name, name))).map(str::to_owned)
}

/// A drop-down list of names, after a line called `none` for no name. Gives the line that was just chosen.
pub(super) fn optional_choice<'a>(
    ui: &mut Ui,
    label: &str,
    current: Option<&str>,
    none: &'a str,
    names: impl IntoIterator<Item = &'a str>,
) -> Option<Option<String>> {
    let options = [(None, none)].into_iter().chain(names.into_iter().map(|name| (Some(name), name)));
    choice_of(ui, label, current.unwrap_or(none), options).map(|name| name.map(str::to_owned))
}

/// The label of every node of a character, parents first.
pub(super) fn bone_names(asset: &crate::asset::Asset) -> impl Iterator<Item = &str> {
    asset.order.iter().map(|&bone| asset.label(bone))
}

/// A text field whose value counts once the user leaves it. Gives the new text then, if it differs.
pub(super) fn text(ui: &mut Ui, label: &str, current: &str, placeholder: &str) -> Option<String> {
    row(ui, label, |ui| text_field(ui, label, current, placeholder, f32::INFINITY))
}

/// The field of [`text`] alone.
pub(super) fn text_field(ui: &mut Ui, name: &str, current: &str, placeholder: &str, width: f32) -> Option<String> {
    let id = ui.scope_id().with(current);
    let mut text = ui.data_mut(|data| data.remove_temp::<String>(id)).unwrap_or_else(|| current.to_owned());
    let response = named(ui.add(TextEdit::singleline(&mut text).hint_text(placeholder).desired_width(width)), name);
    if response.has_focus() {
        ui.data_mut(|data| data.insert_temp(id, text.clone()));
    }
    let is_cancelled = ui.input(|input| input.key_pressed(egui::Key::Escape));
    (response.lost_focus() && !is_cancelled && text.trim() != current).then(|| text.trim().to_owned())
}

/// Fills a panel with contents that cannot make it larger, however long a name in them is.
pub(super) fn confined(ui: &mut Ui, contents: impl FnOnce(&mut Ui)) {
    let room = ui.available_rect_before_wrap();
    contents(&mut ui.new_child(egui::UiBuilder::new().max_rect(room)));
    ui.advance_cursor_after_rect(room);
}

/// A search field. Gives a test for the names that match it.
pub(super) fn search(ui: &mut Ui, text: &mut String, placeholder: &str) -> impl Fn(&str) -> bool + use<> {
    named(
        ui.add(TextEdit::singleline(text).hint_text(placeholder).desired_width(f32::INFINITY).margin(vec2(6.0, 3.0))),
        placeholder,
    );
    let words: Vec<String> = text.split_whitespace().map(str::to_lowercase).collect();
    move |name| words.iter().all(|word| name.to_lowercase().contains(word))
}

/// A line of a list, as wide as the panel, with a faint note on its right.
pub(super) fn item(ui: &mut Ui, selected: bool, text: impl Into<WidgetText>, note: &str) -> Response {
    let text = text.into();
    let name = text.text().to_owned();
    let button = Button::selectable(selected, text).right_text(RichText::new(note).small().weak()).truncate();
    ui.spacing_mut().button_padding = vec2(5.0, 1.0);
    named(ui.add(button.min_size(vec2(ui.available_width(), ROW_HEIGHT))), &name)
}

/// A list that lays out only the lines in view.
pub(super) fn list(ui: &mut Ui, id: &str, lines: usize, reveal: Option<usize>, mut line: impl FnMut(&mut Ui, usize)) {
    ui.spacing_mut().item_spacing.y = 0.0;
    ui.spacing_mut().interact_size.y = ROW_HEIGHT;
    egui::ScrollArea::vertical().id_salt(id).auto_shrink(false).animated(false).show_rows(
        ui,
        ROW_HEIGHT,
        lines,
        |ui, shown| {
            if let Some(place) = reveal {
                let top = ui.cursor().min + vec2(0.0, (place as f32 - shown.start as f32) * ROW_HEIGHT);
                ui.scroll_to_rect(
                    egui::Rect::from_min_size(top, vec2(1.0, ROW_HEIGHT)).expand2(vec2(0.0, ROW_HEIGHT)),
                    None,
                );
            }
            for place in shown {
                line(ui, place);
            }
        },
    );
}

/// A small button with a picture made of triangles and bars, given in a square from -1 to 1.
pub(super) fn icon(ui: &mut Ui, name: &str, shapes: &[&[[f32; 2]]], size: egui::Vec2) -> Response {
    let (rect, response) = ui.allocate_exact_size(size, Sense::click());
    let look = ui.style().interact(&response);
    if response.hovered() || size.x > ROW_HEIGHT {
        ui.painter().rect_filled(rect, look.corner_radius, look.weak_bg_fill);
    }
    for shape in shapes {
        let points = shape.iter().map(|&[x, y]| rect.center() + vec2(x, y) * size.min_elem() * 0.25).collect();
        ui.painter().add(egui::Shape::convex_polygon(points, look.fg_stroke.color, Stroke::NONE));
    }
    as_button(response, name)
}

/// A length for reading, in the unit that suits it.
pub(super) fn length(metres: f32) -> String {
    if metres < 1.0 { format!("{:.1} mm", metres * 1000.0) } else { format!("{metres:.2} m") }
}

/// A world matrix's scale, such as `×0.01`, unless it is 1.
pub(super) fn scale_note(world: glam::Affine3A) -> Option<String> {
    let scale = Transform::from_affine(world).scale;
    if scale.abs_diff_eq(glam::Vec3::ONE, 5e-3) {
        return None;
    }
    let is_uniform = scale.max_element() - scale.min_element() < 2e-3 * scale.x.abs();
    let parts = scale.to_array().map(|part| significant(part.into(), 3).to_string());
    Some(format!("×{}", parts[..if is_uniform { 1 } else { 3 }].join(" ")))
}

/// The names in a text that has commas between them.
pub(super) fn comma_separated(text: &str) -> Vec<String> {
    text.split(',').map(str::trim).filter(|name| !name.is_empty()).map(str::to_owned).collect()
}

/// A value rounded to this many significant digits.
pub(super) fn significant(value: f64, digits: usize) -> f64 {
    format!("{value:.*e}", digits - 1).parse().unwrap_or(value)
}

/// For a factor that may be far from 1, as the scale of a prop in other units is.
pub(super) fn factor_near(value: f64) -> Unit {
    let decimals = (2.0 - value.abs().log10().floor()).clamp(3.0, 9.0) as usize;
    Unit { speed: FACTOR.speed * value.abs(), decimals, ..FACTOR }
}
