//! A run as a few lines that a reviewer can read in a diff.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt;
use std::ops::{Bound, RangeBounds};
use tickscope_core::{Label, Note, Source, Tick};

/// One line for each change of a layer's reason or mode, and for each event.
///
/// ```text
/// tick   0  grunt  monster.classic  Idle      nobody in range
/// tick 212  grunt  monster.classic  Tracking  hero is in range
/// ```
///
/// It shows at most 12 lines for each layer of each agent and 80 in all, and counts the rest.
#[derive(Clone)]
#[must_use]
pub struct Transcript<'a> {
    ticks: &'a [Tick],
    range: (Bound<u64>, Bound<u64>),
    names: Vec<&'a str>,
    layers: Vec<&'a str>,
    lines_per_layer: usize,
    lines: usize,
}

struct Line {
    tick: u64,
    name: String,
    layer: Label,
    mode: Label,
    text: String,
}

impl<'a> Transcript<'a> {
    /// The transcript of these ticks.
    pub fn of(ticks: &'a [Tick]) -> Self {
        Self {
            ticks,
            range: (Bound::Unbounded, Bound::Unbounded),
            names: Vec::new(),
            layers: Vec::new(),
            lines_per_layer: 12,
            lines: 80,
        }
    }

    /// Only these ticks. The first of them shows every layer as it then was.
    pub fn ticks(self, range: impl RangeBounds<u64>) -> Self {
        Self { range: (range.start_bound().cloned(), range.end_bound().cloned()), ..self }
    }

    /// Only these agents, teams and rules.
    pub fn only(self, names: &[&'a str]) -> Self {
        Self { names: names.to_vec(), ..self }
    }

    /// Only these layers.
    pub fn layers(self, layers: &[&'a str]) -> Self {
        Self { layers: layers.to_vec(), ..self }
    }

    /// At most so many lines for each layer of each agent.
    pub fn lines_per_layer(self, most: usize) -> Self {
        Self { lines_per_layer: most, ..self }
    }

    /// At most so many lines in all.
    pub fn lines(self, most: usize) -> Self {
        Self { lines: most, ..self }
    }

    fn all_lines(&self) -> Vec<Line> {
        let mut lines = Vec::new();
        let mut last: BTreeMap<(Source, Label), Note> = BTreeMap::new();
        for tick in self.ticks.iter().filter(|tick| self.range.contains(&tick.frame.tick)) {
            let line = |source: Source, layer, mode: Option<Label>, text| Line {
                tick: tick.frame.tick,
                name: source.name(&tick.frame),
                layer,
                mode: mode.unwrap_or_default(),
                text,
            };
            let agents = tick.frame.agents.iter().map(|agent| Source::Agent(agent.id));
            for source in agents.chain(tick.decisions.reports.iter().map(|report| report.source)) {
                for (note, detail) in tick.layers(source) {
                    if last.insert((source, note.layer), *note) != Some(*note) {
                        lines.push(line(source, note.layer, note.mode, note.text(detail).into()));
                    }
                }
            }
            for event in &tick.decisions.events {
                let other = event.other.map(|id| Source::Agent(id).name(&tick.frame));
                let other = other.map(|name| format!(" ({name})")).unwrap_or_default();
                let text = format!("event: {}{other}", event.what);
                lines.push(line(event.source, event.layer, None, text));
            }
        }
        let wanted = |list: &[&str], name: &str| list.is_empty() || list.contains(&name);
        lines.retain(|line| wanted(&self.names, &line.name) && wanted(&self.layers, &line.layer));
        lines
    }
}

impl fmt::Display for Transcript<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let all = self.all_lines();
        let mut counts = BTreeMap::<(&str, Label), usize>::new();
        let (mut shown, mut cut) = (Vec::new(), BTreeSet::new());
        for line in &all {
            let count = counts.entry((&line.name, line.layer)).or_default();
            *count += 1;
            if *count <= self.lines_per_layer && shown.len() < self.lines {
                shown.push(line);
            } else {
                cut.insert(line.layer.as_str());
            }
        }
        write_table(f, &shown)?;
        if cut.is_empty() {
            return Ok(());
        }
        writeln!(f, "and {} more from {}", all.len() - shown.len(), Vec::from_iter(cut).join(", "))
    }
}

fn write_table(f: &mut fmt::Formatter<'_>, lines: &[&Line]) -> fmt::Result {
    let widest = |cell: fn(&Line) -> &str| {
        lines.iter().map(|line| cell(line).chars().count()).max().unwrap_or(0)
    };
    let digits = lines.last().map_or(0, |line| line.tick.to_string().len());
    let (names, layers) = (widest(|line| &line.name), widest(|line| &line.layer));
    let modes = widest(|line| &line.mode);
    let gap = if modes == 0 { "" } else { "  " };
    lines.iter().try_for_each(|Line { tick, name, layer, mode, text }| {
        let row = format!(
            "tick {tick:digits$}  {name:names$}  {layer:layers$}  {mode:modes$}{gap}{text}"
        );
        writeln!(f, "{}", row.trim_end())
    })
}
