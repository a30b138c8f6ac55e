//! The other facts, in the upper right corner.
//!
//! A race has several facts for each car, named like `lap_car-3`. Those become one table with a
//! row for each agent or team; the rest are a short list.

use super::{MARGIN, MOST_LETTERS, TEXT, scoreboard, shortened, width_of, words};
use crate::canvas::Canvas;
use crate::{Align, Area, Scene};
use std::collections::{BTreeMap, BTreeSet};
use tickscope_core::{Fact, Vec2};

/// How much is shown, unless all facts are asked for.
const BRIEF: Room = Room { loose: 5, rows: 8, columns: 3 };
/// A column of one of these names orders the table.
const RANKS: [&str; 3] = ["position", "place", "rank"];
const LINE: f32 = 16.0;
const PADDING: Vec2 = Vec2::new(9.0, 5.0);
const GAP: f32 = 12.0;

#[derive(Clone, Copy)]
struct Room {
    loose: usize,
    rows: usize,
    columns: usize,
}

type FactsByColumn<'a> = BTreeMap<&'a str, &'a Fact>;

/// Rows of cells. The first column is names; the others are values.
#[derive(Default)]
struct Table {
    rows: Vec<Vec<String>>,
    headed: bool,
}

/// Draws the facts that are not on the scoreboard, and returns the room that they take.
pub(super) fn draw(
    canvas: &mut Canvas,
    scene: &Scene<'_>,
    scoreboard: Option<Area>,
    all: bool,
) -> Vec<Area> {
    let frame = &scene.tick.frame;
    let facts = frame.facts.iter().filter(|(name, fact)| {
        let blank = matches!(fact, Fact::Text(text) if text.is_empty());
        !blank && (scoreboard.is_none() || !scoreboard::shows(name))
    });
    let facts: Vec<_> = facts.collect();
    if facts.is_empty() {
        return Vec::new();
    }
    let names = frame.agents.iter().flat_map(|agent| [Some(&*agent.name), agent.team.as_deref()]);
    let owners: BTreeSet<&str> = names.flatten().collect();
    let (mut loose, mut owned) = (Vec::new(), BTreeMap::<&str, FactsByColumn<'_>>::new());
    for (name, fact) in facts {
        match split(name, &owners) {
            Some((owner, column)) => drop(owned.entry(owner).or_default().insert(column, fact)),
            None => loose.push((name, fact)),
        }
    }
    let selected = scene.selected.and_then(|id| frame.agent(id)).map(|agent| &*agent.name);
    let mut top = MARGIN;
    let lines = ((canvas.lens.size.y / LINE) as usize).saturating_sub(8).max(2);
    let room = if all {
        let loose = loose.len().min(if owned.is_empty() { lines } else { lines / 2 });
        Room { loose, rows: (lines - loose).max(1), columns: 8 }
    } else {
        BRIEF
    };
    // Beside a scoreboard the rest are the referee's bookkeeping, which would only hide the game.
    loose.retain(|_| all || scoreboard.is_none());
    let tables = [Table::list(&loose, room), Table::by_owner(owned, selected, room)];
    let areas = tables.iter().filter(|table| !table.rows.is_empty()).map(|table| {
        let area = table.draw(canvas, top, scoreboard);
        top = area.max.y + MARGIN / 2.0;
        area
    });
    areas.collect()
}

/// The owner that a fact's name starts or ends with, and the rest of the name.
fn split<'a>(name: &'a str, owners: &BTreeSet<&str>) -> Option<(&'a str, &'a str)> {
    let cuts = name.match_indices(['_', '.', '/']).map(|(at, _)| (&name[..at], &name[at + 1..]));
    let both_ways = cuts.flat_map(|(before, after)| [(after, before), (before, after)]);
    both_ways.filter(|(owner, _)| owners.contains(owner)).max_by_key(|(owner, _)| owner.len())
}

fn value(fact: &Fact) -> String {
    match fact {
        Fact::Flag(flag) => if *flag { "yes" } else { "no" }.to_owned(),
        _ => shortened(&fact.to_string(), MOST_LETTERS),
    }
}

impl Table {
    fn list(facts: &[(&str, &Fact)], room: Room) -> Self {
        let rows = facts.iter().take(room.loose).map(|(name, fact)| vec![words(name), value(fact)]);
        Self { rows: rows.collect(), headed: false }
            .with_more(facts.len().saturating_sub(room.loose))
    }

    fn by_owner(
        owned: BTreeMap<&str, FactsByColumn<'_>>,
        selected: Option<&str>,
        room: Room,
    ) -> Self {
        let columns: BTreeSet<&str> =
            owned.values().flat_map(FactsByColumn::keys).copied().collect();
        let mut columns: Vec<_> = columns.into_iter().collect();
        // A column that is still all zeros says nothing. Short names tend to be the plain facts.
        let unset = |column: &str| {
            let mut facts = owned.values().filter_map(|row| row.get(column));
            facts.all(|fact| **fact == Fact::Number(0.0))
        };
        columns.retain(|column| !unset(column));
        columns.sort_by_key(|column| (!RANKS.contains(column), column.len()));
        columns.truncate(room.columns);
        let Some(&first) = columns.first() else { return Self::default() };

        let mut owned: Vec<_> = owned.into_iter().collect();
        owned.sort_by_key(|(owner, row)| match row.get(first) {
            Some(Fact::Count(rank)) if RANKS.contains(&first) => (*rank, 0),
            _ => (i64::MAX, owner.len()),
        });
        let hidden = owned.len().saturating_sub(room.rows);
        if let Some(late) = owned.iter().skip(room.rows).position(|row| Some(row.0) == selected) {
            owned.swap(room.rows - 1, room.rows + late);
        }
        let heading = std::iter::once("").chain(columns.iter().copied()).map(words).collect();
        let rows = owned.iter().take(room.rows).map(|(owner, row)| {
            let cells =
                columns.iter().map(|column| row.get(column).map_or_else(String::new, |f| value(f)));
            std::iter::once(shortened(owner, MOST_LETTERS)).chain(cells).collect()
        });
        Self { rows: std::iter::once(heading).chain(rows).collect(), headed: true }
            .with_more(hidden)
    }

    fn with_more(mut self, hidden: usize) -> Self {
        self.rows.extend((hidden > 0).then(|| vec![format!("+{hidden} more")]));
        self
    }

    fn draw(&self, canvas: &mut Canvas, top: f32, avoid: Option<Area>) -> Area {
        let widest = |column: usize| {
            let cells = self.rows.iter().filter_map(|row| row.get(column));
            cells.map(|cell| width_of(cell, TEXT)).fold(0.0, f32::max)
        };
        let widths: Vec<f32> = (0..self.rows[0].len()).map(widest).collect();
        let width = widths.iter().map(|width| width + GAP).sum::<f32>() - GAP;
        let size = Vec2::new(width, LINE * self.rows.len() as f32) + 2.0 * PADDING;
        let mut min = Vec2::new(canvas.lens.size.x - MARGIN - size.x, top);
        if let Some(other) = avoid.filter(|other| other.overlaps(Area { min, max: min + size })) {
            min.y = other.max.y + MARGIN / 2.0;
        }
        let (area, palette) = (Area { min, max: min + size }, canvas.palette);
        canvas.plate(area, 7.0);
        for (line, row) in self.rows.iter().enumerate() {
            let mut at = min + PADDING + Vec2::Y * LINE * (line as f32 + 0.5);
            canvas.text(at, &row[0], TEXT, Align::Left, palette.muted);
            at.x += widths[0];
            let colour = if self.headed && line == 0 { palette.muted } else { palette.ink };
            for (cell, width) in row.iter().zip(&widths).skip(1) {
                at.x += GAP + width;
                canvas.text(at, cell, TEXT, Align::Right, colour);
            }
        }
        area
    }
}
