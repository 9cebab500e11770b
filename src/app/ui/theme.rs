//! Colours, spacing and fonts.

use std::sync::Arc;

use egui::epaint::text::{FallbackRequest, FontData, FontInsert};
use egui::{Color32, CornerRadius, FontId, Margin, Stroke, Style, TextStyle, Theme, Ui, vec2};

use crate::picture::headless::text;
use crate::picture::render::Colour;
use crate::picture::view::Background;

pub(super) const ACCENT: Color32 = Color32::from_rgb(58, 122, 240);

pub(super) fn colour([r, g, b, a]: Colour) -> Color32 {
    Color32::from_rgba_unmultiplied(r, g, b, a)
}

pub(super) fn good(ui: &Ui) -> Color32 {
    if ui.visuals().dark_mode { Color32::from_rgb(104, 204, 140) } else { Color32::from_rgb(24, 128, 68) }
}

pub(super) fn install(context: &egui::Context) {
    context.style_mut_of(Theme::Dark, |style| restyle(style, true));
    context.style_mut_of(Theme::Light, |style| restyle(style, false));
    // The system's fonts are searched only when a name has a letter that the built-in ones lack.
    context.add_font_provider(Arc::new(|request: &FallbackRequest<'_>| {
        let letter = request.cluster.chars().next()?;
        let (bytes, index) = text::system_font(letter)?;
        Some(FontInsert::new(
            &format!("system font with {letter}"),
            FontData::from_blob(Arc::new(bytes), index),
            Vec::new(),
        ))
    }));
}

fn restyle(style: &mut Style, dark: bool) {
    let shade = |on_dark: [u8; 3], on_light: [u8; 3]| {
        let [r, g, b] = if dark { on_dark } else { on_light };
        Color32::from_rgb(r, g, b)
    };
    let text = shade([208, 212, 220], [36, 40, 48]);
    let strong = shade([250, 251, 253], [6, 8, 12]);
    let line = Stroke::new(1.0, shade([44, 47, 54], [214, 217, 223]));
    let visuals = &mut style.visuals;
    visuals.panel_fill = shade([22, 23, 27], [248, 249, 251]);
    visuals.window_fill = shade([31, 33, 38], [255, 255, 255]);
    visuals.extreme_bg_color = shade([13, 14, 17], [233, 235, 240]);
    visuals.faint_bg_color = shade([28, 30, 35], [240, 242, 245]);
    visuals.weak_text_color = Some(shade([140, 146, 158], [100, 106, 118]));
    visuals.warn_fg_color = shade([246, 186, 74], [168, 100, 0]);
    visuals.error_fg_color = shade([255, 116, 110], [196, 36, 36]);
    visuals.selection.bg_fill = shade([42, 82, 158], [196, 216, 255]);
    visuals.selection.stroke = Stroke::new(1.0, strong);
    visuals.window_stroke = Stroke::new(1.0, shade([58, 62, 72], [200, 204, 212]));
    visuals.window_corner_radius = CornerRadius::same(8);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Circle;
    visuals.indent_has_left_vline = false;
    let widgets = &mut visuals.widgets;
    widgets.noninteractive.bg_stroke = line;
    widgets.noninteractive.fg_stroke.color = text;
    for (widget, fill, ink) in [
        (&mut widgets.inactive, shade([42, 45, 53], [226, 229, 235]), text),
        (&mut widgets.hovered, shade([56, 60, 71], [212, 216, 225]), strong),
        (&mut widgets.open, shade([56, 60, 71], [212, 216, 225]), strong),
        (&mut widgets.active, shade([68, 74, 88], [198, 203, 214]), strong),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.fg_stroke = Stroke::new(1.2, ink);
        widget.bg_stroke = Stroke::NONE;
        widget.corner_radius = CornerRadius::same(4);
        widget.expansion = 0.0;
    }
    let spacing = &mut style.spacing;
    spacing.item_spacing = vec2(6.0, 5.0);
    spacing.button_padding = vec2(8.0, 3.0);
    spacing.interact_size = vec2(36.0, 21.0);
    spacing.window_margin = Margin::same(16);
    spacing.slider_rail_height = 4.0;
    spacing.indent = 12.0;
    // A panel that has more below shows so before the pointer comes to it.
    spacing.scroll.dormant_handle_opacity = 0.35;
    spacing.combo_height = 340.0;
    for (kind, size) in
        [(TextStyle::Body, 13.0), (TextStyle::Button, 13.0), (TextStyle::Small, 11.0), (TextStyle::Heading, 17.0)]
    {
        style.text_styles.insert(kind, FontId::proportional(size));
    }
    style.text_styles.insert(TextStyle::Monospace, FontId::monospace(11.5));
    style.interaction.selectable_labels = false;
    style.animation_time = 0.06;
}

/// The viewport's background that goes with a theme.
pub(super) fn background(is_light: bool) -> Background {
    if is_light { Background::Light } else { Background::Dark }
}
