//! `flicker`: a mode, target or role that keeps going back to what it just was.

use super::burst::{Burst, Limit};
use super::{FaultKind, Log, Moment, culprit};
use tickscope_core::{AgentId, Label, Source};

const RETURNS: Limit = Limit { per_second: 3.0, per_tick: 0.25, excess: 6.0, seconds: 0.5 };
/// How many values are remembered, the present one included.
const REMEMBERED: usize = 4;

#[derive(Clone, Debug, Default)]
pub(super) struct Flicker {
    /// One for each layer that has a mode.
    modes: Vec<(Label, Swaps<Label>)>,
    target: Swaps<AgentId>,
    role: Swaps<Label>,
}

impl Flicker {
    pub(super) fn push(&mut self, now: &Moment<'_>, log: &mut Log) {
        for note in now.notes.iter().filter(|note| note.mode.is_some()) {
            let index = self.modes.iter().position(|it| it.0 == note.layer).unwrap_or_else(|| {
                self.modes.reserve_exact(1);
                self.modes.push((note.layer, Swaps::default()));
                self.modes.len() - 1
            });
            let what = || (format!("the mode of {}", note.layer), Some(note.layer));
            self.modes[index].1.push(note.mode, now, log, what, |mode| mode.to_string());
        }
        let name = |id| Source::Agent(id).name(now.frame);
        let what = || ("its target".into(), culprit::of_choice(now, |intent| intent.target));
        self.target.push(now.intent.target, now, log, what, name);
        let what = || ("its role".into(), culprit::of_choice(now, |intent| intent.role));
        self.role.push(now.intent.role, now, log, what, |role| role.to_string());
    }
}

/// The recent values of one choice. Moving on to a new value, as when passing through a crowd with
/// the nearest as the target, does not count.
#[derive(Clone, Debug, Default)]
struct Swaps<T> {
    present: Option<T>,
    /// Most agents never change most choices, so this is made at the first change.
    past: Option<Box<Past<T>>>,
}

#[derive(Clone, Debug, Default)]
struct Past<T> {
    /// Latest first.
    values: [Option<T>; REMEMBERED - 1],
    returns: Burst,
}

impl<T: Copy + Default + PartialEq> Swaps<T> {
    fn push(
        &mut self,
        value: Option<T>,
        now: &Moment<'_>,
        log: &mut Log,
        what: impl FnOnce() -> (String, Option<Label>),
        name: impl Fn(T) -> String,
    ) {
        let before = std::mem::replace(&mut self.present, value);
        if value == before {
            return;
        }
        let Past { values, returns } = &mut **self.past.get_or_insert_default();
        let came_back = values.contains(&value);
        values.rotate_right(1);
        values[0] = before;
        if came_back && returns.add(now, &RETURNS) {
            let (what, layer) = what();
            now.blame(
                log,
                FaultKind::Flicker,
                returns.since,
                || layer,
                || {
                    let [from, to] =
                        [before, value].map(|it| it.map_or_else(|| "none".into(), &name));
                    let (count, seconds) = (returns.count, returns.seconds());
                    format!(
                        "{what} changed back {count} times in {seconds:.1} s, last {from} to {to}"
                    )
                },
            );
        }
    }
}
