//! Painting and erasing walls.

use super::{Edit, Gesture, Pointer, Shown, Tools};
use egui::CursorIcon;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use tickscope_core::{Grid, IVec2, Level, RegionKind};
use tickscope_scene::Preview;

impl Tools {
    pub(super) fn paint(&mut self, pointer: &Pointer<'_>, cost: u8) -> Option<Edit> {
        let response = pointer.response;
        let grid = paintable(pointer.shown)?;
        // One tile beyond the edge is as good as any, and bounds the length of a stroke.
        let tile_at = |point| grid.tile_at(point).clamp(IVec2::NEG_ONE, grid.size());
        let under = pointer.ground().map(tile_at);
        response.ctx.set_cursor_icon(CursorIcon::Crosshair);

        let down = response.ctx.input(|input| input.pointer.primary_down());
        if self.gesture.is_none()
            && (response.clicked() || down && response.is_pointer_button_down_on())
        {
            let last = tile_at(pointer.camera.to_ground(pointer.press())?);
            self.gesture = Some(Gesture::Stroke { tiles: BTreeSet::new(), last });
        }
        let Some(Gesture::Stroke { tiles, last }) = &mut self.gesture else {
            let tiles = under.filter(|tile| grid.index_of(*tile).is_some()).map(|t| grid.rect(t));
            self.preview = Some(Preview::Tiles { tiles: tiles.into_iter().collect(), cost });
            return None;
        };
        let under = under.unwrap_or(*last);
        let changes = |tile: &IVec2| grid.index_of(*tile).is_some() && grid.cost(*tile) != cost;
        tiles.extend(tiles_between(*last, under).filter(changes).map(|tile| tile.to_array()));
        *last = under;

        let tiles: Vec<IVec2> = tiles.iter().copied().map(IVec2::from).collect();
        let rects = tiles.iter().map(|tile| grid.rect(*tile)).collect();
        self.preview = Some(Preview::Tiles { tiles: rects, cost });
        let first = first_square(&pointer.shown.tick.frame.level);
        let tiles: Vec<_> = tiles.into_iter().map(|tile| first + tile).collect();
        (!down && !tiles.is_empty()).then_some(Edit::Paint { tiles, cost })
    }
}

/// The tiles that can be painted. They are copied once for each level, not on every frame.
pub(super) fn paintable(shown: Shown<'_>) -> Option<Arc<Grid>> {
    struct Paintable(Option<Arc<Grid>>);
    let level = &shown.tick.frame.level;
    level
        .cached([0; 2], || {
            Paintable(level.paintable().ok().or_else(|| squares(level)).map(Arc::new))
        })
        .0
        .clone()
}

/// The metre squares over a level of polygons. Those that have been painted are walls.
fn squares(level: &Level) -> Option<Grid> {
    let first = first_square(level.polygons().and(Some(level))?);
    let size = level.bounds()?.max.ceil().as_ivec2() - first;
    let painted = level.regions().filter_map(|(name, region)| {
        let square = region.polygon[0].as_ivec2();
        let cost = if region.is == RegionKind::Obstacle { Grid::WALL } else { region.cost };
        (name == Level::painted_name(square)).then_some(((square - first).to_array(), cost))
    });
    let painted = BTreeMap::from_iter(painted);
    let cost = |tile: IVec2| painted.get(&tile.to_array()).copied().unwrap_or(Grid::FLOOR);
    Grid::from_fn(size, 1.0, cost).ok()?.with_origin(first.as_vec2()).ok()
}

/// What a command calls the south-west tile.
fn first_square(level: &Level) -> IVec2 {
    level.polygons().and(level.bounds()).unwrap_or_default().min.floor().as_ivec2()
}

/// A line of tiles, each sharing a side with the next, so that a quick stroke leaves no gap.
fn tiles_between(from: IVec2, to: IVec2) -> impl Iterator<Item = IVec2> {
    let (whole, step) = ((to - from).as_i64vec2(), (to - from).signum());
    std::iter::successors(Some(from), move |&tile| {
        let off_line = |tile: &IVec2| (*tile - from).as_i64vec2().perp_dot(whole).abs();
        let across = (tile.x != to.x).then(|| tile + step.with_y(0));
        let along = (tile.y != to.y).then(|| tile + step.with_x(0));
        across.into_iter().chain(along).min_by_key(off_line)
    })
}
