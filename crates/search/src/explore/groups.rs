//! Telling one fault that came in many runs from many faults.

use crate::budget::Meter;
use crate::shrink::shrink;
use crate::trial::Runner;
use crate::{Budget, Cause, Fault};
use tickscope_analysis::FaultKind::{Deadlock, InWall, Stuck};
use tickscope_core::{Setup, Vec2};

/// Faults within so many widths of a group's first are at its place.
const SAME_PLACE: f32 = 3.0;
/// Past so many groups, a new place joins the first group with its cause.
const MOST_GROUPS: usize = 256;
/// A group keeps so many places for the map.
const MOST_PLACES: usize = 200;

/// The faults with one cause, kind of agent and layer and, for those that hold an agent up among walls, one place.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct FaultGroup {
    /// The fault as it is in `setup`.
    pub fault: Fault,
    /// A scenario that has it.
    pub setup: Setup,
    /// Whether that has been shrunk. It has not if the search was stopped, or past the 32nd group.
    pub is_shrunk: bool,
    /// How many runs had it.
    pub runs: u64,
    /// The number of the first of them.
    pub first_run: u64,
    /// Where it happened, up to 200 times.
    pub places: Vec<Vec2>,
    last_run: u64,
    /// Whether its faults belong to a place, as a snag does. A flicker, or a jam on open ground, does not.
    pub(super) is_local: bool,
}

pub(super) fn add(groups: &mut Vec<FaultGroup>, number: u64, setup: &Setup, faults: Vec<Fault>) {
    for fault in faults {
        let is_full = groups.len() >= MOST_GROUPS;
        match groups
            .iter_mut()
            .find(|it| it.has_cause_of(&fault) && (is_full || it.has_place_of(&fault)))
        {
            Some(group) => {
                group.runs += u64::from(std::mem::replace(&mut group.last_run, number) != number);
                group.places.extend(fault.at.filter(|_| group.places.len() < MOST_PLACES));
            }
            None => groups.push(FaultGroup {
                places: Vec::from_iter(fault.at),
                setup: setup.clone(),
                is_shrunk: false,
                runs: 1,
                first_run: number,
                last_run: number,
                is_local: setup.level.has_inner_walls()
                    && matches!(fault.cause, Cause::Detector(Stuck | Deadlock | InWall)),
                fault,
            }),
        }
    }
}

impl FaultGroup {
    /// A name for its file, which no other group or shard has, such as `stuck-grunt-17`.
    pub fn file_stem(&self, earlier: &[Self]) -> String {
        let stem = |group: &Self| {
            let agent = group.fault.agent.as_deref().unwrap_or_default().chars().take(40);
            let agent = String::from_iter(
                agent.map(|it| if it.is_alphanumeric() { it.to_ascii_lowercase() } else { '-' }),
            );
            format!(
                "{}-{agent}{}{}",
                group.fault.cause.name(),
                if agent.is_empty() { "" } else { "-" },
                group.first_run
            )
        };
        match earlier.iter().filter(|other| stem(other) == stem(self)).count() {
            0 => stem(self),
            alike => format!("{}.{}", stem(self), alike + 1),
        }
    }

    pub(super) fn shrink(&mut self, runner: Runner<'_>, budget: &Budget) {
        if let Ok(shrunk) =
            shrink(runner, Meter::new(budget, self.setup.ticks), &self.setup, &self.fault)
        {
            (self.setup, self.fault, self.is_shrunk) = (shrunk.setup, shrunk.fault, true);
        }
    }

    fn has_cause_of(&self, fault: &Fault) -> bool {
        let kind = |it: &Fault| it.body.filter(|_| it.is_detected()).map(|body| body.0);
        (&self.fault.cause, self.fault.layer, kind(&self.fault))
            == (&fault.cause, fault.layer, kind(fault))
    }

    fn has_place_of(&self, fault: &Fault) -> bool {
        let both = self.fault.at.zip(fault.at).zip(fault.body).filter(|_| self.is_local);
        both.is_none_or(|((one, other), (_, width))| one.distance(other) <= SAME_PLACE * width)
    }
}
