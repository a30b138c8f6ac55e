//! Where two runs part.

use crate::dump::hash_text;
use crate::field_view::{FieldView, name_of};
use crate::leaves::each_leaf;
use serde::Serialize;
use serde_json::Value;
use std::borrow::Borrow;
use std::cmp::Ordering;
use std::collections::BTreeMap;
use std::fmt;
use tickscope_core::{Fact, Source, Stimulus, Tick};

/// Stands for a value that only the other run has.
const ABSENT: &str = "absent";

/// The first thing that differs between two runs.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// When.
    pub tick: u64,
    /// The agent, team or rule; `None` for a fact, a stimulus, the hash or the end of a run.
    pub agent: Option<String>,
    /// A field of the dump such as `pos` or `motion`; or `exists`, `LAYER/state/FIELD`,
    /// `props/KEY`, `stimuli/N`, `facts/NAME`, `hash` or `end`.
    pub field: String,
    /// Its value in the first run.
    pub left: String,
    /// Its value in the second.
    pub right: String,
}

/// One value in two runs.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SideBySide {
    /// Named as in [`Difference::field`].
    pub field: String,
    /// Its value in the first run.
    pub left: String,
    /// Its value in the second.
    pub right: String,
    /// Whether they differ.
    pub differs: bool,
}

/// The first difference within one tick of two runs.
///
/// Stimuli come first, then poses and props, intents, layer states, facts and the hash. Agents are matched by name and
/// taken in the order of `left`. How a reason is worded, and who is watched, make no difference.
pub fn first_difference(left: &Tick, right: &Tick) -> Option<Difference> {
    // A stimulus is the cause of what agents decide on its tick, so it comes before them.
    let (agent, row) = differing_stimulus(left, right)
        .map(|row| (None, row))
        .or_else(|| differing_agent(left, right).map(|(name, row)| (Some(name), row)))
        .or_else(|| Some((None, differing_fact(left, right).or_else(|| hashes(left, right))?)))?;
    let SideBySide { field, left: ours, right: theirs, .. } = row;
    Some(Difference { tick: left.frame.tick, agent, field, left: ours, right: theirs })
}

/// The first difference between two runs, reading one tick of each at a time.
///
/// Ticks before the later of the two starts are passed over. A run that ends early differs in the
/// field `end`, on the first tick that it lacks.
pub fn first_difference_of_runs(
    left: impl IntoIterator<Item: Borrow<Tick>>,
    right: impl IntoIterator<Item: Borrow<Tick>>,
) -> Option<Difference> {
    let (mut lefts, mut rights) = (left.into_iter(), right.into_iter());
    let (mut left, mut right) = (lefts.next(), rights.next());
    loop {
        match (left.as_ref().map(Borrow::borrow), right.as_ref().map(Borrow::borrow)) {
            (None, None) => return None,
            (Some(tick), None) => return Some(early_end(tick, "goes on", "has ended")),
            (None, Some(tick)) => return Some(early_end(tick, "has ended", "goes on")),
            (Some(ours), Some(theirs)) => match ours.frame.tick.cmp(&theirs.frame.tick) {
                Ordering::Less => left = lefts.next(),
                Ordering::Greater => right = rights.next(),
                Ordering::Equal => match first_difference(ours, theirs) {
                    None => (left, right) = (lefts.next(), rights.next()),
                    found => return found,
                },
            },
        }
    }
}

/// Every value of one agent in two runs: its pose, its intent, and its layers' modes and states.
/// States are listed only if both runs watch it.
pub fn side_by_side(left: &Tick, right: &Tick, agent: &str) -> Vec<SideBySide> {
    let (ours, theirs) = match (left.named(agent), right.named(agent)) {
        (Some(ours), Some(theirs)) => (ours, theirs),
        (None, None) => return Vec::new(),
        (ours, _) => return vec![existence(ours.is_some())],
    };
    let (our_frame, their_frame) = (&left.frame, &right.frame);
    let poses =
        FieldView::of_agent(ours.0, our_frame).zip(FieldView::of_agent(theirs.0, their_frame));
    let poses = poses.filter(|(ours, theirs)| !ours.value.is_empty() || !theirs.value.is_empty());
    let intents =
        FieldView::of_intent(ours.1, our_frame).zip(FieldView::of_intent(theirs.1, their_frame));
    let mut rows: Vec<_> = poses.chain(intents).flat_map(field_rows).collect();
    rows.extend(layer_rows((left, Source::Agent(ours.0.id)), (right, Source::Agent(theirs.0.id))));
    rows
}

fn early_end(tick: &Tick, left: &str, right: &str) -> Difference {
    let (field, left, right) = ("end".into(), left.into(), right.into());
    Difference { tick: tick.frame.tick, agent: None, field, left, right }
}

fn differing_agent(left: &Tick, right: &Tick) -> Option<(String, SideBySide)> {
    let (ours, theirs) = (&left.frame.agents, &right.frame.agents);
    let partners = partners(left, right);
    for (agent, partner) in ours.iter().zip(&partners) {
        let row = partner.map_or_else(
            || Some(existence(true)),
            |partner| {
                first_row(
                    FieldView::of_agent(agent, &left.frame),
                    FieldView::of_agent(&theirs[partner], &right.frame),
                )
            },
        );
        if let Some(row) = row {
            return Some((agent.name.to_string(), row));
        }
    }
    if theirs.len() > ours.len()
        && let Some(extra) = theirs.iter().find(|agent| left.frame.named(&agent.name).is_none())
    {
        return Some((extra.name.to_string(), existence(false)));
    }
    let pairs = || partners.iter().flatten().copied().enumerate();
    let intents = pairs().find_map(|(index, partner)| {
        let row = first_row(
            FieldView::of_intent(left.decisions.intents().get(index)?, &left.frame),
            FieldView::of_intent(right.decisions.intents().get(partner)?, &right.frame),
        );
        Some((ours[index].name.to_string(), row?))
    });
    if intents.is_some() || left.decisions.state_hash == right.decisions.state_hash {
        return intents;
    }
    let agents = pairs().map(|(a, b)| (Source::Agent(ours[a].id), Source::Agent(theirs[b].id)));
    let others = left.decisions.reports.iter().map(|report| (report.source, report.source));
    agents.chain(others).find_map(|(ours, theirs)| {
        let row = layer_rows((left, ours), (right, theirs)).into_iter().find(|row| row.differs)?;
        Some((ours.name(&left.frame), row))
    })
}

/// For each agent on the left, where the agent of the same name is on the right.
fn partners(left: &Tick, right: &Tick) -> Vec<Option<usize>> {
    let (ours, theirs) = (&left.frame.agents, &right.frame.agents);
    if ours.iter().map(|agent| &agent.name).eq(theirs.iter().map(|agent| &agent.name)) {
        return (0..ours.len()).map(Some).collect();
    }
    let by_name: BTreeMap<_, _> = theirs.iter().map(|agent| &agent.name).zip(0..).collect();
    ours.iter().map(|agent| by_name.get(&agent.name).copied()).collect()
}

fn first_row<'a>(
    left: impl Iterator<Item = FieldView<'a>>,
    right: impl Iterator<Item = FieldView<'a>>,
) -> Option<SideBySide> {
    let parted = left.zip(right).find(|(ours, theirs)| ours.parts_from(theirs))?;
    field_rows(parted).into_iter().find(|row| row.differs)
}

fn field_rows((left, right): (FieldView<'_>, FieldView<'_>)) -> Vec<SideBySide> {
    match left.parts().zip(right.parts()) {
        Some((ours, theirs)) => merged(ours, theirs),
        None => vec![SideBySide { differs: left != right, ..row(left.name, left, right) }],
    }
}

fn row(field: impl Into<String>, left: impl ToString, right: impl ToString) -> SideBySide {
    let (left, right) = (left.to_string(), right.to_string());
    SideBySide { field: field.into(), differs: left != right, left, right }
}

fn existence(on_the_left: bool) -> SideBySide {
    let word = |exists| if exists { "yes" } else { "no" };
    row("exists", word(on_the_left), word(!on_the_left))
}

fn layer_rows(left: (&Tick, Source), right: (&Tick, Source)) -> Vec<SideBySide> {
    let stack = |(tick, source): (&Tick, Source)| {
        tick.layers(source).map(|(note, _)| note.layer.as_str()).collect::<Vec<_>>().join(", ")
    };
    let mut rows = Vec::from_iter(Some(row("layers", stack(left), stack(right))));
    rows.retain(|row| row.differs);
    for (note, detail) in left.0.layers(left.1) {
        let mut theirs = right.0.layers(right.1);
        let Some((their_note, their_detail)) = theirs.find(|(other, _)| other.layer == note.layer)
        else {
            continue;
        };
        let path = format!("{}/state", note.layer);
        if let (Some(ours), Some(theirs)) = (detail, their_detail) {
            let (ours, theirs) = (ours.state.value(), theirs.state.value());
            if !(ours.is_null() && theirs.is_null()) {
                rows.extend(merged(leaves(&ours, &path), leaves(&theirs, &path)));
            }
        } else if let (Some(ours), Some(theirs)) = (note.mode, their_note.mode) {
            rows.push(row(format!("{path}/mode"), ours, theirs));
        }
    }
    rows
}

fn leaves(state: &Value, path: &str) -> Vec<(String, String)> {
    let mut leaves = Vec::new();
    each_leaf(state, path, &mut |path, leaf| {
        leaves.push((path.into(), leaf.as_str().map_or_else(|| leaf.to_string(), Into::into)));
    });
    leaves
}

/// A row for each name on the left, and then for each that is only on the right.
fn merged(left: Vec<(String, String)>, right: Vec<(String, String)>) -> Vec<SideBySide> {
    let mut right: BTreeMap<_, _> = right.into_iter().collect();
    let mut rows = Vec::new();
    for (name, ours) in left {
        let theirs = right.remove(&name);
        rows.push(row(name, ours, theirs.as_deref().unwrap_or(ABSENT)));
    }
    rows.extend(right.into_iter().map(|(name, theirs)| row(name, ABSENT, theirs)));
    rows
}

fn differing_fact(left: &Tick, right: &Tick) -> Option<SideBySide> {
    if left.frame.facts == right.frame.facts {
        return None;
    }
    let in_full = |(name, fact): (&str, &Fact)| match fact {
        Fact::Number(number) => (format!("facts/{name}"), number.to_string()),
        _ => (format!("facts/{name}"), fact.to_string()),
    };
    let facts = |tick: &Tick| tick.frame.facts.iter().map(in_full).collect();
    merged(facts(left), facts(right)).into_iter().find(|row| row.differs)
}

fn differing_stimulus(left: &Tick, right: &Tick) -> Option<SideBySide> {
    let stimuli = |Tick { frame, .. }: &Tick| {
        let in_words = |(index, it): (usize, &Stimulus)| {
            let source = it.source.and_then(|id| name_of(frame, id));
            let by = source.map(|name| format!(" by {name}")).unwrap_or_default();
            let text = format!("{}{by} at ({}, {}), range {}", it.what, it.at.x, it.at.y, it.range);
            (format!("stimuli/{index}"), text)
        };
        frame.stimuli.iter().enumerate().map(in_words).collect()
    };
    merged(stimuli(left), stimuli(right)).into_iter().find(|row| row.differs)
}

fn hashes(left: &Tick, right: &Tick) -> Option<SideBySide> {
    (left.hash != right.hash).then(|| row("hash", hash_text(left.hash), hash_text(right.hash)))
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "tick {}, ", self.tick)?;
        if let Some(agent) = &self.agent {
            write!(f, "{agent}, ")?;
        }
        write!(f, "{}: {} against {}", self.field, self.left, self.right)
    }
}
