//! Which tiles can be walked to from which, so that a hopeless search never starts.

use std::ops::Range;
use tickscope_core::{Grid, IVec2};

/// The connected parts of a grid's floor, kept as runs of tiles along each row.
///
/// Tiles join by their sides. A diagonal step that cuts no corner joins nothing more.
#[derive(Debug)]
pub(super) struct Regions {
    /// The columns of every run, row by row.
    runs: Vec<Range<i32>>,
    /// Where each row starts in `runs`, and where the last one ends.
    rows: Vec<usize>,
    /// For each run, an earlier run of its region; once built, the first.
    leaders: Vec<usize>,
}

impl Regions {
    pub(super) fn new(grid: &Grid) -> Self {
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
        for run in 0..regions.runs.len() {
            regions.leaders[run] = regions.leaders[regions.leaders[run]];
        }
        regions
    }

    /// Whether both tiles are floor, and one can be walked to from the other.
    pub(super) fn connect(&self, one: IVec2, other: IVec2) -> bool {
        let region = |tile| self.run_of(tile).map(|run| self.leaders[run]);
        region(one).is_some_and(|one| region(other) == Some(one))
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
