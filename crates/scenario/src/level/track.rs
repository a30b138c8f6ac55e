//! Race tracks as rows of x, y and the widths to the right and to the left.

use super::{cells, track_header};
use crate::text::Text;
use crate::{ScenarioError, limits};
use tickscope_core::{Track, TrackPoint, Vec2};

const COLUMNS: &str = "x, y, width to the right, width to the left";
/// The separator is chosen by this many lines from the top.
const SAMPLE_LINES: usize = 100;

pub(crate) fn track_point([x, y, right, left]: [f32; 4]) -> TrackPoint {
    TrackPoint { centre: Vec2::new(x, y), right, left }
}

pub(super) fn read(text: &Text) -> Result<Track, ScenarioError> {
    // Not trimmed, since a tab at the start of a line marks an empty cell.
    let lines = text.body.lines().filter(|line| !line.trim().is_empty());
    if let Some(line) = lines.clone().nth(limits::TRACK_ROWS) {
        let most = limits::TRACK_ROWS;
        let message = format!("this is past the limit of {most} rows; space the points wider");
        return Err(text.error_in(line, message));
    }
    let mut table = Table::new(text, separator(lines.clone()));
    let (mut points, mut sources) = (Vec::new(), Vec::new());
    for line in lines {
        let Some(point) = table.read_line(line)? else { continue };
        if points.last() != Some(&point) {
            points.push(point);
            sources.push(line);
        }
    }
    // The loop closes by itself, but many files repeat the first point.
    if matches!(points[..], [first, .., last] if first.centre == last.centre) {
        points.pop();
    }
    Track::new(points).map_err(|error| {
        match error.place().first().and_then(|index| sources.get(index.parse::<usize>().ok()?)) {
            Some(line) => text.error_in(line, error.message()),
            None => text.error_at_end(format!("{error}, each a row of {COLUMNS}")),
        }
    })
}

/// The first separator that makes some line a row of four numbers; failing that, of two.
fn separator<'a>(lines: impl Iterator<Item = &'a str> + Clone) -> char {
    let gives = |fewest| {
        cells::SEPARATORS.into_iter().find(|&separator| {
            let mut sample = lines.clone().take(SAMPLE_LINES).filter(|line| !is_comment(line));
            sample.any(|line| count_numbers(&cells::split(line, separator)) >= fewest)
        })
    };
    gives(4).or_else(|| gives(2)).unwrap_or(',')
}

fn is_comment(line: &str) -> bool {
    // `#N/A` and its like are a spreadsheet's errors in a row of data.
    let line = line.trim_start_matches([' ', '\t', '"']);
    line.starts_with('#')
        && !["#N/A", "#REF!", "#VALUE!", "#DIV/0!"].iter().any(|it| line.starts_with(it))
}

fn count_numbers(row: &[&str]) -> usize {
    row.iter().filter(|cell| cells::number(cell).is_some()).count()
}

/// What has been learnt of the file so far.
struct Table<'a> {
    text: &'a Text,
    separator: char,
    /// Where x, y, right and left are in a row.
    columns: [usize; 4],
    width: usize,
    decimal_mark: Option<char>,
    has_data: bool,
}

impl<'a> Table<'a> {
    fn new(text: &'a Text, separator: char) -> Self {
        let columns = [0, 1, 2, 3];
        Self { text, separator, columns, width: 4, decimal_mark: None, has_data: false }
    }

    /// The point on a line, unless it is a title, a header, a comment or an empty row.
    fn read_line(&mut self, line: &str) -> Result<Option<TrackPoint>, ScenarioError> {
        let row = cells::split(line, self.separator);
        if row.is_empty() || (self.has_data && is_comment(line)) {
            return Ok(None);
        }
        // A first row with one bad cell must not pass for a title.
        if !self.has_data && (is_comment(line) || count_numbers(&row) < (row.len() / 2).max(2)) {
            return self.read_header(&row).map(|()| None);
        }
        self.has_data = true;
        if row.len() > self.width || self.columns.iter().any(|&column| column >= row.len()) {
            let remedy = match row.len() > self.width {
                true => "name the columns in a header, and use semicolons if commas are decimal",
                false => "add what is missing",
            };
            let (found, width) = (row.len(), self.width);
            let message = format!("this row has {found} values, not {width} ({COLUMNS}); {remedy}");
            return Err(self.text.error_in(line, message));
        }
        let [x, y, right, left] = self.columns.map(|column| self.number(row[column]));
        Ok(Some(track_point([x?, y?, right?, left?])))
    }

    /// Takes the order of the columns from a row that names them. Any other row is a title.
    fn read_header(&mut self, row: &[&str]) -> Result<(), ScenarioError> {
        let row = row.strip_prefix(&["#"]).filter(|_| self.separator == ' ').unwrap_or(row);
        // With spaces for separators, any title of four words looks like a header.
        let is_surely_header = self.separator != ' ' && row.len() >= self.width;
        let columns = track_header::columns(row, self.width, is_surely_header);
        if let Some(columns) =
            columns.map_err(|(cell, message)| self.text.error_in(cell, message))?
        {
            (self.columns, self.width) = (columns, row.len());
        }
        Ok(())
    }

    fn number(&mut self, cell: &str) -> Result<f32, ScenarioError> {
        let refuse = |message: String| Err(self.text.error_in(cell, message));
        let Some((number, mark)) = cells::number(cell).filter(|(it, _)| it.is_finite()) else {
            return refuse(format!("expected a finite number of metres, found `{cell}`"));
        };
        if let (Some(mark), Some(earlier)) = (mark, self.decimal_mark)
            && mark != earlier
        {
            return refuse(format!(
                "`{cell}` is ambiguous, as earlier numbers have `{earlier}` as their decimal mark; use one mark throughout"
            ));
        }
        self.decimal_mark = self.decimal_mark.or(mark);
        Ok(number)
    }
}
