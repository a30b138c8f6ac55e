//! Paints a scene's marks with egui.

use egui::{
    Align2, Color32, ColorImage, Context, FontId, Mesh, Painter, Pos2, Rect, Shape, TextureFilter,
    TextureHandle, TextureId, TextureOptions, pos2,
};
use std::collections::BTreeMap;
use std::sync::Arc;
use tickscope_core::Vec2;
use tickscope_scene::{Align, Area, Bitmap, Mark, Picture, Rgba, Stroke};

/// How far a polygon's edge fades, in physical pixels.
const FEATHER: f32 = 0.9;

/// A scene's colour as egui's.
pub(crate) fn colour(Rgba(red, green, blue, alpha): Rgba) -> Color32 {
    Color32::from_rgba_unmultiplied(red, green, blue, alpha)
}

/// Sprite frames and map bitmaps, by the address of their file and whether they are smooth.
#[derive(Default)]
pub(super) struct Textures(BTreeMap<(usize, bool), Texture>);

struct Texture {
    /// Held so that no other file can take its address.
    png: Arc<[u8]>,
    /// `None` if the file is damaged.
    handle: Option<TextureHandle>,
}

impl Textures {
    fn get(&mut self, ctx: &Context, png: Arc<[u8]>, smooth: bool) -> Option<TextureId> {
        let texture = self.0.entry((png.as_ptr().addr(), smooth)).or_insert_with(|| {
            let magnification = if smooth { TextureFilter::Linear } else { TextureFilter::Nearest };
            let mipmap_mode = Some(TextureFilter::Linear);
            let options = TextureOptions { magnification, mipmap_mode, ..TextureOptions::LINEAR };
            let handle = Bitmap::decode(&png).map(|Bitmap { size, rgba }| {
                ctx.load_texture("scene", ColorImage::from_rgba_unmultiplied(size, &rgba), options)
            });
            Texture { png, handle }
        });
        texture.handle.as_ref().map(TextureHandle::id)
    }

    /// Frees the textures whose scenario or level has gone.
    fn sweep(&mut self) {
        let keys: Vec<_> = self.0.keys().copied().collect();
        self.0.retain(|&(address, smooth), texture| {
            let own = 1 + usize::from(keys.contains(&(address, !smooth)));
            Arc::strong_count(&texture.png) > own
        });
    }
}

pub(super) fn picture(painter: &Painter, rect: Rect, picture: Picture, textures: &mut Textures) {
    textures.sweep();
    painter.rect_filled(rect, 0, colour(picture.background));
    let mut batch = Batch { painter, origin: rect.min, shapes: Vec::new(), mesh: Mesh::default() };
    for mark in picture.marks {
        batch.mark(mark, textures);
    }
    batch.close_mesh();
    painter.extend(batch.shapes);
}

/// Gathers neighbouring polygons into one mesh, and hands everything to the painter at once.
struct Batch<'a> {
    painter: &'a Painter,
    origin: Pos2,
    shapes: Vec<Shape>,
    mesh: Mesh,
}

impl Batch<'_> {
    fn place(&self, pixel: Vec2) -> Pos2 {
        pos2(self.origin.x + pixel.x, self.origin.y + pixel.y)
    }

    fn rect(&self, area: Area) -> Rect {
        Rect::from_min_max(self.place(area.min), self.place(area.max))
    }

    fn mark(&mut self, mark: Mark, textures: &mut Textures) {
        match mark {
            Mark::Polygon { points, fill } => self.smooth_polygon(&points, colour(fill)),
            Mark::Patch { pieces, fill } => {
                let fill = colour(fill);
                pieces.iter().for_each(|piece| self.polygon(piece, fill));
            }
            Mark::Line { points, closed, stroke } => self.line(&points, closed, stroke),
            Mark::Circle { centre, radius, fill, stroke } => {
                // egui puts a circle's outline outside its radius.
                let (center, radius) = (self.place(centre), radius - stroke.width / 2.0);
                let (fill, stroke) = (colour(fill), pen(stroke));
                self.shape(egui::epaint::CircleShape { center, radius, fill, stroke }.into());
            }
            Mark::Plate { area, rounding, fill } => {
                self.shape(Shape::rect_filled(self.rect(area), rounding, colour(fill)));
            }
            Mark::Text { at, text, size, align, colour: ink } => {
                let ink = colour(ink);
                let galley = self.painter.layout_no_wrap(text, FontId::proportional(size), ink);
                let anchor = match align {
                    Align::Left => Align2::LEFT_CENTER,
                    Align::Centre => Align2::CENTER_CENTER,
                    Align::Right => Align2::RIGHT_CENTER,
                };
                let corner = anchor.anchor_size(self.place(at), galley.size()).min;
                self.shape(Shape::galley(corner, galley, ink));
            }
            Mark::Image { png, area, smooth } => {
                if let Some(texture) = textures.get(self.painter.ctx(), png, smooth) {
                    let whole = Rect::from_min_max(Pos2::ZERO, pos2(1.0, 1.0));
                    self.shape(Shape::image(texture, self.rect(area), whole, Color32::WHITE));
                }
            }
            // A mark that is newer than this painter is not drawn.
            _ => {}
        }
    }

    fn line(&mut self, points: &[Vec2], closed: bool, stroke: Stroke) {
        let mut points: Vec<Pos2> = points.iter().map(|point| self.place(*point)).collect();
        let shape = if stroke.dashed {
            points.extend(points.first().copied().filter(|_| closed));
            let [dash, gap] = Stroke::DASH;
            Shape::Vec(Shape::dashed_line(&points, pen(stroke), dash, gap))
        } else if doubles_back(&points, closed) {
            points.extend(points.first().copied().filter(|_| closed));
            Shape::Vec(
                points
                    .windows(2)
                    .map(|it| Shape::line_segment([it[0], it[1]], pen(stroke)))
                    .collect(),
            )
        } else if closed {
            Shape::closed_line(points, pen(stroke))
        } else {
            Shape::line(points, pen(stroke))
        };
        self.shape(shape);
    }

    /// Hard edges, so that pieces which meet leave no seam.
    fn polygon(&mut self, corners: &[Vec2], fill: Color32) {
        let first = self.mesh.vertices.len() as u32;
        for &corner in corners {
            self.mesh.colored_vertex(self.place(corner), fill);
        }
        for corner in first + 2..first + corners.len() as u32 {
            self.mesh.add_triangle(first, corner - 1, corner);
        }
    }

    /// egui's own smoothing grows spikes on a face that is seen edge-on, so each edge fades alone.
    fn smooth_polygon(&mut self, corners: &[Vec2], fill: Color32) {
        let first = self.mesh.vertices.len() as u32;
        self.polygon(corners, fill);
        let edges = (0..corners.len()).map(|from| (from, (from + 1) % corners.len()));
        let area = |(from, to): (usize, usize)| corners[from].perp_dot(corners[to]);
        let winding = edges.clone().map(area).sum::<f32>().signum();
        let reach = -winding * FEATHER / self.painter.pixels_per_point();
        for (from, to) in edges {
            let outwards = (corners[to] - corners[from]).perp().normalize_or_zero() * reach;
            let outer = self.mesh.vertices.len() as u32;
            for corner in [from, to] {
                self.mesh
                    .colored_vertex(self.place(corners[corner] + outwards), Color32::TRANSPARENT);
            }
            self.mesh.add_triangle(first + from as u32, first + to as u32, outer);
            self.mesh.add_triangle(first + to as u32, outer + 1, outer);
        }
    }

    fn shape(&mut self, shape: Shape) {
        self.close_mesh();
        self.shapes.push(shape);
    }

    fn close_mesh(&mut self) {
        if !self.mesh.is_empty() {
            self.shapes.push(Shape::mesh(std::mem::take(&mut self.mesh)));
        }
    }
}

fn pen(stroke: Stroke) -> egui::Stroke {
    egui::Stroke::new(stroke.width, colour(stroke.colour))
}

/// Whether a line turns all but right round, as at the end of a fence. egui would draw a long spike there.
fn doubles_back(points: &[Pos2], closed: bool) -> bool {
    let way = |index: usize| {
        (points[(index + 1) % points.len()] - points[index % points.len()]).normalized()
    };
    let bends = if closed { points.len() } else { points.len().saturating_sub(2) };
    (0..bends).any(|index| way(index).dot(way(index + 1)) < -0.99)
}
