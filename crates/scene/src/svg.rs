//! A picture as an SVG document.

use crate::{Align, Mark, Picture, Rgba, Stroke};
use base64::Engine;
use std::collections::BTreeSet;
use std::fmt::{self, Display, Formatter};
use std::sync::Arc;
use tickscope_core::Vec2;

/// From the middle of a line of text down to its baseline, as a share of the font's size.
const BASELINE: f32 = 0.35;

impl Picture {
    /// The picture as a self-contained SVG document. Text stays text, and an agent that has no
    /// label still has its name there, unseen, for a search to find.
    pub fn to_svg(&self) -> String {
        let labels: BTreeSet<&str> = self.marks.iter().filter_map(words).collect();
        let unlabelled = self.names.iter().filter(|(name, _)| !labels.contains(&**name));
        self.svg_with(&unlabelled.collect::<Vec<_>>())
    }

    /// The document, with these names as unseen text.
    pub(crate) fn svg_with(&self, unseen: &[&(Arc<str>, Vec2)]) -> String {
        fmt::from_fn(|f| self.write_svg(f, unseen)).to_string()
    }

    fn write_svg(&self, f: &mut Formatter<'_>, unseen: &[&(Arc<str>, Vec2)]) -> fmt::Result {
        let Vec2 { x: width, y: height } = self.size;
        writeln!(
            f,
            r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="Ubuntu, 'Segoe UI', Helvetica, Arial, sans-serif" stroke-linejoin="round">"#
        )?;
        writeln!(f, r#"<rect width="{width}" height="{height}"{}/>"#, filled(self.background))?;
        for mark in &self.marks {
            write_mark(f, mark)?;
        }
        for (name, Vec2 { x, y }) in unseen {
            let style = r#"font-size="12" text-anchor="middle" fill-opacity="0""#;
            writeln!(f, r#"<text x="{x:.2}" y="{y:.2}" {style}>{}</text>"#, escaped(name))?;
        }
        writeln!(f, "</svg>")
    }
}

fn words(mark: &Mark) -> Option<&str> {
    match mark {
        Mark::Text { text, .. } => Some(text),
        _ => None,
    }
}

fn write_mark(f: &mut Formatter<'_>, mark: &Mark) -> fmt::Result {
    match mark {
        Mark::Polygon { points, fill } => {
            // A thin outline closes the seams between the faces of a solid.
            let edge = if fill.3 == u8::MAX { Stroke::new(0.6, *fill) } else { Stroke::NONE };
            writeln!(f, r#"<path d="{}Z"{}{}/>"#, path(points), filled(*fill), stroked(edge))
        }
        // One path is covered as a whole, so its pieces leave no seams.
        Mark::Patch { pieces, fill } => {
            f.write_str(r#"<path d=""#)?;
            pieces.iter().try_for_each(|piece| write!(f, "{}Z", path(piece)))?;
            writeln!(f, r#""{}/>"#, filled(*fill))
        }
        Mark::Line { points, closed, stroke } => {
            let end = if *closed { "Z" } else { "" };
            writeln!(f, r#"<path d="{}{end}" fill="none"{}/>"#, path(points), stroked(*stroke))
        }
        Mark::Circle { centre: Vec2 { x, y }, radius, fill, stroke } => {
            let (fill, stroke) = (filled(*fill), stroked(*stroke));
            writeln!(f, r#"<circle cx="{x:.2}" cy="{y:.2}" r="{radius:.2}"{fill}{stroke}/>"#)
        }
        Mark::Plate { area, rounding, fill } => {
            writeln!(f, r#"<rect{} rx="{rounding}"{}/>"#, placed(*area), filled(*fill))
        }
        Mark::Text { at, text, size, align, colour } => {
            let anchor = match align {
                Align::Left => "start",
                Align::Centre => "middle",
                Align::Right => "end",
            };
            let (x, y, fill, text) = (at.x, at.y + size * BASELINE, filled(*colour), escaped(text));
            writeln!(
                f,
                r#"<text x="{x:.2}" y="{y:.2}" font-size="{size}" text-anchor="{anchor}"{fill}>{text}</text>"#
            )
        }
        Mark::Image { png, area, smooth } => {
            let data = base64::engine::general_purpose::STANDARD.encode(png);
            let rendering = if *smooth { "optimizeQuality" } else { "optimizeSpeed" };
            writeln!(
                f,
                r#"<image{} preserveAspectRatio="none" image-rendering="{rendering}" href="data:image/png;base64,{data}"/>"#,
                placed(*area)
            )
        }
    }
}

fn path(points: &[Vec2]) -> impl Display {
    fmt::from_fn(move |f| {
        points.iter().enumerate().try_for_each(|(index, Vec2 { x, y })| {
            write!(f, "{}{x:.2} {y:.2}", if index == 0 { 'M' } else { 'L' })
        })
    })
}

fn placed(area: crate::Area) -> String {
    let (Vec2 { x, y }, Vec2 { x: width, y: height }) = (area.min, area.size());
    format!(r#" x="{x:.2}" y="{y:.2}" width="{width:.2}" height="{height:.2}""#)
}

fn paint(attribute: &str, Rgba(red, green, blue, alpha): Rgba) -> String {
    let colour = format!(r##" {attribute}="#{red:02x}{green:02x}{blue:02x}""##);
    match alpha {
        0 => format!(r#" {attribute}="none""#),
        255 => colour,
        _ => format!(r#"{colour} {attribute}-opacity="{:.3}""#, f32::from(alpha) / 255.0),
    }
}

fn filled(colour: Rgba) -> String {
    paint("fill", colour)
}

fn stroked(Stroke { width, colour, dashed }: Stroke) -> String {
    if width == 0.0 {
        return String::new();
    }
    let [dash, gap] = Stroke::DASH;
    let pattern =
        if dashed { format!(r#" stroke-dasharray="{dash} {gap}""#) } else { String::new() };
    format!(r#"{} stroke-width="{width:.2}"{pattern}"#, paint("stroke", colour))
}

fn escaped(text: &str) -> impl Display {
    fmt::from_fn(move |f| {
        text.chars().try_for_each(|letter| match letter {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            // XML has no way to write these.
            '\0'..='\x1f' | '\u{fffe}' | '\u{ffff}' => f.write_str(" "),
            _ => letter.fmt(f),
        })
    })
}
