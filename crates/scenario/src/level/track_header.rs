//! What the header of a race track's file says of its columns.

use super::names::words;

const X: &[&str] = &["x", "posx", "xpos", "east"];
const Y: &[&str] = &["y", "posy", "ypos", "north"];
const RIGHT: &[&str] = &["right", "r", "wr"];
const LEFT: &[&str] = &["left", "l", "wl"];
const HEIGHT: &[&str] = &["z", "posz", "zpos", "height", "elevation", "altitude"];
const OTHER_UNITS: &[&str] = &[
    "mm",
    "cm",
    "km",
    "ft",
    "feet",
    "foot",
    "yd",
    "yards",
    "inches",
    "mi",
    "miles",
    "px",
    "pixels",
    "deg",
    "degrees",
    "lat",
    "lon",
    "lng",
    "latitude",
    "longitude",
];

/// Where x, y, right and left are; `None` if the row does not say. An error has the cell at fault.
///
/// `width` is how many cells a row has been taken to have so far.
pub(super) fn columns<'a>(
    row: &[&'a str],
    width: usize,
    is_surely_header: bool,
) -> Result<Option<[usize; 4]>, (&'a str, String)> {
    // The widths go first, so that `x_left` is not taken for x.
    let mut free: Vec<usize> = (0..row.len()).collect();
    let [right, left, x, y] = [RIGHT, LEFT, X, Y].map(|heading| {
        let found = free.iter().position(|&column| says(row[column], heading));
        found.map(|found| free.remove(found))
    });
    let columns = match ([x, y, right, left], &free[..]) {
        ([Some(x), Some(y), Some(right), Some(left)], _) => [x, y, right, left],
        ([_, _, Some(right), Some(left)], _) if is_surely_header && row.len() == 4 => {
            let mut or_next = |named: Option<usize>| named.unwrap_or_else(|| free.remove(0));
            [or_next(x), or_next(y), right, left]
        }
        ([Some(_), Some(_), ..], [first, ..]) if row.len() >= width => {
            return Err(not_a_width(row[*first]));
        }
        _ if is_surely_header => {
            check_units(row)?;
            let height = row.iter().skip(2).find(|cell| says(cell, HEIGHT));
            return height.map_or(Ok(None), |cell| Err(not_a_width(cell)));
        }
        _ => return Ok(None),
    };
    check_units(&columns.map(|column| row[column])).map(|()| Some(columns))
}

fn says(cell: &str, heading: &[&str]) -> bool {
    let is_it =
        |word: &String| heading.iter().any(|it| word == it || (it.len() > 3 && word.contains(it)));
    words(cell).iter().any(is_it)
}

fn not_a_width(cell: &str) -> (&str, String) {
    let message = format!(
        "the column `{cell}` is not a width to one side; a track needs columns named `right` and `left`"
    );
    (cell, message)
}

fn check_units<'a>(cells: &[&'a str]) -> Result<(), (&'a str, String)> {
    match cells.iter().find(|cell| says(cell, OTHER_UNITS)) {
        Some(cell) => Err((cell, format!("a track is in metres; convert the column `{cell}`"))),
        None => Ok(()),
    }
}
