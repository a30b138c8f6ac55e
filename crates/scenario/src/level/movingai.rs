//! The maps and query files of the Moving AI benchmarks.

use crate::files::Reader;
use crate::text::Text;
use crate::{Folder, ScenarioError};
use std::path::Path;
use tickscope_core::{Grid, IVec2, Vec2, limits};

/// Ground and swamp.
const FLOOR: &str = ".GS";
/// Out of bounds, trees and water.
const WALL: &str = "@OTW";

/// One line of a Moving AI `.scen` file.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PathQuery {
    /// The tile to start from, counted from the south-west corner as in a [`Grid`].
    pub start: IVec2,
    /// The tile to reach.
    pub goal: IVec2,
    /// The published length of the shortest route, in tiles.
    pub length: f64,
}

pub(super) fn read_map(text: &Text, cell: f32) -> Result<Grid, ScenarioError> {
    let mut lines = text.lines();
    let size = read_header(text, &mut lines)?;
    let (width, height) = (size.x as usize, size.y as usize);
    let mut rows = Vec::new();
    for row in lines {
        if rows.len() == height {
            let message = format!("this row is past the height of {height}; mend one or the other");
            return Err(text.error_in(row, message));
        }
        if let Some(at) = row.bytes().position(|tile| cost(tile).is_none()) {
            let tile = row[at..].chars().next().unwrap_or_default();
            let message =
                format!("{tile:?} is not a tile; floor is one of `{FLOOR}`, and wall of `{WALL}`");
            return Err(text.error_in(&row[at..], message));
        }
        if row.len() != width {
            let message = format!(
                "this row has {} tiles but the width is {width}; make them equal",
                row.len()
            );
            return Err(text.error_in(row, message));
        }
        rows.push(row.as_bytes());
    }
    if rows.len() < height {
        let found = rows.len();
        let message = format!("the map ends after {found} of its {height} rows; add the rest");
        return Err(text.error_at_end(message));
    }
    let cost = |tile: IVec2| cost(rows[height - 1 - tile.y as usize][tile.x as usize]);
    Grid::from_fn(size, cell, |tile| cost(tile).unwrap_or(Grid::WALL))
        .map_err(|why| text.error(why))
}

fn cost(tile: u8) -> Option<u8> {
    match tile {
        b'.' | b'G' | b'S' => Some(Grid::FLOOR),
        b'@' | b'O' | b'T' | b'W' => Some(Grid::WALL),
        _ => None,
    }
}

/// Reads up to the line `map`, and gives the width and height.
fn read_header<'a>(
    text: &Text,
    lines: &mut impl Iterator<Item = &'a str>,
) -> Result<IVec2, ScenarioError> {
    const EXPECTED: &str =
        "a Moving AI map starts with the lines `type octile`, `height N`, `width N` and `map`";
    let (mut width, mut height) = (None, None);
    for line in lines {
        let (key, value) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
        let side = || {
            let side = value.trim().parse().ok().filter(|&side: &u64| side > 0);
            side.ok_or_else(|| {
                text.error_in(line, format!("the {key} must be a whole number above 0"))
            })
        };
        match (&*key.to_lowercase(), width, height) {
            ("type", ..) => {}
            ("width", None, _) => width = Some(side()?),
            ("height", _, None) => height = Some(side()?),
            ("map", Some(width), Some(height)) => {
                return super::checked_size(width, height).map_err(|why| text.error_in(line, why));
            }
            _ => return Err(text.error_in(line, EXPECTED)),
        }
    }
    Err(text.error_at_end(EXPECTED))
}

/// Reads the queries of a Moving AI `.scen` file, and refuses those of a map of another size.
/// A start or goal may be on a wall or off the map; such a query has no route.
pub fn load_queries(path: impl AsRef<Path>, map: &Grid) -> Result<Vec<PathQuery>, ScenarioError> {
    each_query(path.as_ref(), |text, columns| read_query(text, columns, map.size()))
}

/// One line of a query file for a level of polygons, in the level's own coordinates.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineQuery {
    /// In metres.
    pub start: Vec2,
    /// In metres.
    pub goal: Vec2,
    /// As published.
    pub length: f64,
}

/// Reads such a file. The columns for the map's name and size are ignored.
pub fn load_line_queries(path: impl AsRef<Path>) -> Result<Vec<LineQuery>, ScenarioError> {
    each_query(path.as_ref(), |text, [_, _, start_x, start_y, goal_x, goal_y, length]| {
        let coordinate = |word| number(text, word, "a coordinate").map(|it| it as f32);
        let place = |x, y| Ok(Vec2::new(coordinate(x)?, coordinate(y)?));
        let (start, goal) = (place(start_x, start_y)?, place(goal_x, goal_y)?);
        Ok(LineQuery { start, goal, length: number(text, length, "a length")? })
    })
}

fn number(text: &Text, word: &str, what: &str) -> Result<f64, ScenarioError> {
    let number = word.replace(',', ".").parse().ok().filter(|it: &f64| it.is_finite());
    number.ok_or_else(|| text.error_in(word, format!("expected {what}, found `{word}`")))
}

/// `read` is given the last seven columns of each query.
fn each_query<T>(
    path: &Path,
    read: impl Fn(&Text, [&str; 7]) -> Result<T, ScenarioError>,
) -> Result<Vec<T>, ScenarioError> {
    let text = Reader::new(&Folder::default()).text(path)?;
    let mut lines = text.lines().peekable();
    let Some(&first) = lines.peek() else {
        return Err(text.error("this is empty; a query file starts with the line `version 1`"));
    };
    if let Some(version) = first.to_lowercase().strip_prefix("version") {
        if version.trim().parse() != Ok(1.0) {
            return Err(text.error_in(first, "only `version 1` of a query file can be read"));
        }
        lines.next();
    }
    let query = |line: &str| {
        // From the right, because the map's name may hold spaces.
        let words: Vec<&str> = line.split_whitespace().collect();
        let message = "a query has nine columns: bucket, map, width, height, start x and y, goal x and y, length";
        let columns = words.last_chunk().filter(|_| words.len() >= 9);
        read(&text, *columns.ok_or_else(|| text.error_in(line, message))?)
    };
    lines.map(query).collect()
}

fn read_query(
    text: &Text,
    columns: [&str; 7],
    map_size: IVec2,
) -> Result<PathQuery, ScenarioError> {
    let [width, height, start_x, start_y, goal_x, goal_y, length] = columns;
    let whole = |word: &str| {
        let number =
            word.parse().ok().filter(|n: &i32| n.unsigned_abs() as usize <= limits::GRID_CELLS);
        number.ok_or_else(|| {
            text.error_in(word, format!("expected a count of tiles, found `{word}`"))
        })
    };
    let size = IVec2::new(whole(width)?, whole(height)?);
    if size != map_size {
        let message = format!(
            "this query is for a {} by {} map, but the map is {} by {}; give the map that it names",
            size.x, size.y, map_size.x, map_size.y
        );
        return Err(text.error_in(width, message));
    }
    let tile = |x, y| Ok(IVec2::new(whole(x)?, size.y - 1 - whole(y)?));
    let (start, goal) = (tile(start_x, start_y)?, tile(goal_x, goal_y)?);
    Ok(PathQuery { start, goal, length: number(text, length, "a length")? })
}
