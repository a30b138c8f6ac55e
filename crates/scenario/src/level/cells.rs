//! Cells and numbers as spreadsheets write them.

/// In the order tried. A comma comes late, because it may be a decimal mark.
pub(super) const SEPARATORS: [char; 5] = [';', '\t', '|', ',', ' '];
/// A row is not read past this, so that one endless line takes no memory.
const MOST_CELLS: usize = 256;

/// The cells of a line without their quotes, and without the empty ones at its end.
pub(super) fn split(line: &str, separator: char) -> Vec<&str> {
    let mut in_quotes = false;
    let ends_cell = |letter| {
        in_quotes ^= letter == '"';
        letter == separator && !in_quotes
    };
    let cells = line.split(ends_cell).map(|cell| cell.trim().trim_matches('"').trim());
    let mut cells: Vec<_> =
        cells.filter(|cell| separator != ' ' || !cell.is_empty()).take(MOST_CELLS).collect();
    while cells.pop_if(|cell| cell.is_empty()).is_some() {}
    cells
}

/// The number in a cell, which may end in `m`, and its decimal mark if it has one.
pub(super) fn number(cell: &str) -> Option<(f32, Option<char>)> {
    let cell = cell.strip_suffix('m').unwrap_or(cell).trim_end().replace('\u{2212}', "-");
    let (whole, mark, fraction) = match cell.rfind(['.', ',']) {
        Some(at) => (&cell[..at], cell[at..].chars().next(), &cell[at + 1..]),
        None => (&*cell, None, ""),
    };
    let parts_thousands =
        |letter: char| Some(letter) != mark && (letter.is_whitespace() || ".,'’".contains(letter));
    let groups: Vec<&str> = whole.split(parts_thousands).take(MOST_CELLS).collect();
    if groups[1..].iter().any(|group| group.len() != 3) || cell.ends_with(',') {
        return None;
    }
    let point = if mark.is_some() { "." } else { "" };
    Some((format!("{}{point}{fraction}", groups.concat()).parse().ok()?, mark))
}
