//! Which tiles can be walked to from which, so that a hopeless search never starts.

use std::ops::Range;
use tickscope_core::{Grid, IVec2};

/// The connected parts of a grid's floor, kept as runs of tiles along each row.
///
/// Tiles join by their sides. A diagonal step that cuts no corner joins nothing more.
#[derive(Debug)]
pub(crate) struct Regions {
    /// The columns of every run, row by row.
    runs: Vec<Range<i32>>,
    /// Where each row starts in `runs`, and where the last one ends.
    rows: Vec<usize>,
    /// For each run, an earlier run of its region; once built, the first.
    leaders: Vec<usize>,
}

impl Regions {
    /// `links` are pairs of floor tiles that join as well.
    pub(crate) fn new(grid: &Grid, links: impl IntoIterator<Item = (IVec2, IVec2)>) -> Self {
        let mut regions = Self { runs: Vec::new(), rows: vec![0], leaders: Vec::new() };
        let mut below = 0..0;
        for row in grid.costs().chunks(grid.size().x as usize) {
            let first = regions.runs.len();
            let mut x = 0;
            for tiles in row.split(|&cost| cost == Grid::WALL) {
                let end = x + tiles.len() as i32;
                if end > x {
                    regions.add_run(x..end, &mut below);
                }
                x = end + 1;
            }
            below = first..regions.runs.len();
            regions.rows.push(below.end);
        }
        for (one, other) in links {
            if let (Some(one), Some(other)) = (regions.run_of(one), regions.run_of(other)) {
                regions.join(one, other);
            }
        }
        for run in 0..regions.runs.len() {
            regions.leaders[run] = regions.leaders[regions.leaders[run]];
        }
        regions
    }

    /// Whether both tiles are floor, and one can be walked to from the other.
    pub(crate) fn connect(&self, one: IVec2, other: IVec2) -> bool {
        let region = |tile| self.run_of(tile).map(|run| self.leaders[run]);
        region(one).is_some_and(|one| region(other) == Some(one))
    }

    /// The floor tile that can be walked to from `start` and has the least `distance`, which must
    /// grow along a row to either side of `column`.
    pub(crate) fn nearest(
        &self,
        start: IVec2,
        column: i32,
        distance: impl Fn(IVec2) -> f64,
    ) -> Option<IVec2> {
        let region = self.leaders[self.run_of(start)?];
        let candidates = self.rows.windows(2).zip(0..).flat_map(|(row, y)| {
            (row[0]..row[1]).filter(move |&run| self.leaders[run] == region).map(move |run| {
                IVec2::new(column.clamp(self.runs[run].start, self.runs[run].end - 1), y)
            })
        });
        candidates
            .map(|tile| (distance(tile), tile))
            .min_by(|a, b| a.0.total_cmp(&b.0))
            .map(|b| b.1)
    }

    /// `below` is the runs of the row before that may still touch this run or a later one.
    fn add_run(&mut self, columns: Range<i32>, below: &mut Range<usize>) {
        let run = self.runs.len();
        self.leaders.push(run);
        while below.start < below.end && self.runs[below.start].end <= columns.start {
            below.start += 1;
        }
        for other in below.clone() {
            if self.runs[other].start >= columns.end {
                break;
            }
            self.join(run, other);
        }
        self.runs.push(columns);
    }

    fn run_of(&self, tile: IVec2) -> Option<usize> {
        let y = usize::try_from(tile.y).ok()?;
        let (first, end) = (*self.rows.get(y)?, *self.rows.get(y + 1)?);
        let run = first + self.runs[first..end].partition_point(|run| run.end <= tile.x);
        (run < end && self.runs[run].start <= tile.x).then_some(run)
    }

    fn join(&mut self, one: usize, other: usize) {
        let (one, other) = (self.first_of(one), self.first_of(other));
        self.leaders[one.max(other)] = one.min(other);
    }

    fn first_of(&mut self, mut run: usize) -> usize {
        while self.leaders[run] != run {
            self.leaders[run] = self.leaders[self.leaders[run]];
            run = self.leaders[run];
        }
        run
    }
}
