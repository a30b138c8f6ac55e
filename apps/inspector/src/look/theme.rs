//! The light and dark themes.

use egui::{Color32, Context, CornerRadius, FontId, Stroke, Style, TextStyle, Theme, Ui, vec2};

/// Colours by what they are for.
pub(crate) struct Palette {
    pub(crate) panel: Color32,
    /// Stands out from a panel: cards, menus and dialogs.
    pub(crate) raised: Color32,
    /// Lies below a panel: text fields, the timeline and plots.
    pub(crate) sunken: Color32,
    pub(crate) control: Color32,
    pub(crate) hovered: Color32,
    pub(crate) line: Color32,
    pub(crate) strong: Color32,
    pub(crate) text: Color32,
    pub(crate) weak: Color32,
    pub(crate) accent: Color32,
    pub(crate) selected: Color32,
    pub(crate) good: Color32,
    /// Also the colour of a person's edits.
    pub(crate) warning: Color32,
    pub(crate) bad: Color32,
    /// The run that is compared with, and what-ifs.
    pub(crate) other: Color32,
    /// For lanes and plots. No red, which is kept for faults.
    series: [Color32; 8],
}

const fn rgb(hex: u32) -> Color32 {
    let [_, red, green, blue] = hex.to_be_bytes();
    Color32::from_rgb(red, green, blue)
}

const DARK: Palette = Palette {
    panel: rgb(0x1c1f26),
    raised: rgb(0x252932),
    sunken: rgb(0x13151a),
    control: rgb(0x333845),
    hovered: rgb(0x414859),
    line: rgb(0x353a47),
    strong: rgb(0xffffff),
    text: rgb(0xdadee6),
    weak: rgb(0x9ba3b4),
    accent: rgb(0x6cb2ff),
    selected: rgb(0x27476e),
    good: rgb(0x6fd39a),
    warning: rgb(0xf2bd5c),
    bad: rgb(0xff8078),
    other: rgb(0xc9a2ff),
    series: [
        rgb(0x62a6f0),
        rgb(0xe8a657),
        rgb(0x5fc79a),
        rgb(0xb794f0),
        rgb(0x55c3d6),
        rgb(0xe08fc0),
        rgb(0xb9c45c),
        rgb(0x98a4bd),
    ],
};

const LIGHT: Palette = Palette {
    panel: rgb(0xf1f3f6),
    raised: rgb(0xffffff),
    sunken: rgb(0xfbfcfd),
    control: rgb(0xdfe3ea),
    hovered: rgb(0xccd3df),
    line: rgb(0xd0d5de),
    strong: rgb(0x000000),
    text: rgb(0x161a22),
    weak: rgb(0x505869),
    accent: rgb(0x0f5fc4),
    selected: rgb(0xc6defc),
    good: rgb(0x0d6e3a),
    warning: rgb(0x935700),
    bad: rgb(0xbd251d),
    other: rgb(0x7236c7),
    series: [
        rgb(0x2473d1),
        rgb(0xc9730e),
        rgb(0x178f5d),
        rgb(0x8453d6),
        rgb(0x0d8aa1),
        rgb(0xbd4590),
        rgb(0x7d8a10),
        rgb(0x5f6c88),
    ],
};

impl Palette {
    /// The palette of the theme in use.
    pub(crate) fn of(ui: &Ui) -> &'static Self {
        if ui.visuals().dark_mode { &DARK } else { &LIGHT }
    }

    /// The colour of the Nth line or state.
    pub(crate) fn series(&self, index: usize) -> Color32 {
        self.series[index % self.series.len()]
    }

    /// A background in this colour, on which ordinary text stays readable.
    pub(crate) fn tint(&self, colour: Color32, strength: f32) -> Color32 {
        self.sunken.lerp_to_gamma(colour, strength)
    }
}

/// Gives a context both themes.
pub(crate) fn install(ctx: &Context) {
    for (theme, palette) in [(Theme::Dark, &DARK), (Theme::Light, &LIGHT)] {
        ctx.style_mut_of(theme, |style| {
            set_sizes(style);
            set_colours(style, palette);
        });
    }
}

fn set_sizes(style: &mut Style) {
    style.text_styles.extend([
        (TextStyle::Small, FontId::proportional(11.5)),
        (TextStyle::Body, FontId::proportional(13.5)),
        (TextStyle::Button, FontId::proportional(13.5)),
        (TextStyle::Heading, FontId::proportional(18.0)),
        (TextStyle::Monospace, FontId::monospace(12.0)),
    ]);
    style.spacing.item_spacing = vec2(6.0, 4.0);
    style.spacing.button_padding = vec2(7.0, 2.0);
    style.spacing.interact_size = vec2(36.0, 20.0);
    style.spacing.slider_rail_height = 4.0;
    style.spacing.indent = 12.0;
    style.spacing.tooltip_width = 360.0;
    style.interaction.selectable_labels = false;
    style.interaction.tooltip_delay = 0.35;
}

fn set_colours(style: &mut Style, palette: &Palette) {
    let visuals = &mut style.visuals;
    visuals.panel_fill = palette.panel;
    visuals.window_fill = palette.raised;
    visuals.window_stroke = Stroke::new(1.0, palette.hovered.lerp_to_gamma(palette.weak, 0.25));
    visuals.extreme_bg_color = palette.sunken;
    visuals.faint_bg_color = palette.panel.lerp_to_gamma(palette.control, 0.3);
    visuals.weak_text_color = Some(palette.weak);
    visuals.hyperlink_color = palette.accent;
    visuals.warn_fg_color = palette.warning;
    visuals.error_fg_color = palette.bad;
    visuals.selection.bg_fill = palette.selected;
    visuals.selection.stroke = Stroke::new(1.0, palette.strong);
    visuals.slider_trailing_fill = true;
    visuals.handle_shape = egui::style::HandleShape::Rect { aspect_ratio: 0.5 };
    // A blinking cursor would keep a paused window repainting.
    visuals.text_cursor.blink = false;
    let widgets = &mut visuals.widgets;
    for (widget, fill, text) in [
        (&mut widgets.noninteractive, palette.panel, palette.text),
        (&mut widgets.inactive, palette.control, palette.text),
        (&mut widgets.hovered, palette.hovered, palette.strong),
        (&mut widgets.active, palette.selected, palette.strong),
        (&mut widgets.open, palette.hovered, palette.strong),
    ] {
        widget.bg_fill = fill;
        widget.weak_bg_fill = fill;
        widget.fg_stroke.color = text;
        widget.corner_radius = CornerRadius::same(4);
        widget.expansion = 0.0;
    }
    // Empty checkboxes and the rails of sliders would be lost on a card.
    widgets.inactive.bg_fill = palette.hovered;
    widgets.inactive.bg_stroke = Stroke::new(1.0, palette.line);
    widgets.noninteractive.bg_stroke.color = palette.line;
    widgets.hovered.bg_stroke.color = palette.hovered;
    widgets.active.bg_stroke.color = palette.accent;
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ratio that the Web Content Accessibility Guidelines define.
    fn contrast(a: Color32, b: Color32) -> f32 {
        let light = |colour| {
            let linear = egui::Rgba::from(colour);
            0.2126 * linear.r() + 0.7152 * linear.g() + 0.0722 * linear.b() + 0.05
        };
        light(a).max(light(b)) / light(a).min(light(b))
    }

    #[test]
    fn every_text_colour_is_readable_on_every_background() {
        for p in [&DARK, &LIGHT] {
            for text in [p.text, p.weak, p.accent, p.good, p.warning, p.bad, p.other] {
                for back in [p.panel, p.raised, p.sunken] {
                    assert!(contrast(text, back) >= 4.5, "{text:?} on {back:?}");
                }
            }
        }
    }
}
