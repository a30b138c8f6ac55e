//! The traces of watched agents. Each is written as its change from the same agent's on the tick before.

mod numbers;
mod read;
mod stream;
mod text;
mod write;

pub(super) use read::read;
pub(crate) use write::TraceWriter;

use crate::format::bytes::Bytes;
use crate::format::v1::{LabelId, OutlineFile};
use numbers::Slot;
use serde::{Deserialize, Serialize};
use text::Text;

/// A few bytes can stand for a long trace, so this bounds what a block's traces may unpack to.
const MOST_BYTES: usize = 1 << 30;

#[derive(Serialize, Deserialize)]
pub(in crate::format) struct TracesFile {
    labels: Vec<String>,
    forms: Vec<Form>,
    /// Who is watched on each tick, and the form of each layer's trace.
    layout: Bytes,
    /// The edits to reasons, states and other text.
    edits: Bytes,
    /// A code for each number, and the bytes that those call for.
    codes: Bytes,
    numbers: Bytes,
}

/// All of a layer's trace but its numbers and text.
#[derive(Clone, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct Form {
    has_reason: bool,
    checks: Vec<CheckForm>,
    values: Vec<LabelId>,
    /// Whether each was taken.
    choices: Vec<bool>,
    /// The group, meaning and shape.
    gizmos: Vec<(LabelId, u8, u8)>,
    intent: OutlineFile,
}

/// The subject, the answer, and the relation and name of a comparison.
type CheckForm = (LabelId, bool, Option<(u8, LabelId)>);

impl Form {
    /// As `==`, but without `memcmp`, which some processors take very long over when a list is empty.
    #[inline]
    fn is_same(&self, other: &Self) -> bool {
        fn same<T: PartialEq>(one: &[T], other: &[T]) -> bool {
            one.len() == other.len() && one.iter().zip(other).all(|(a, b)| a == b)
        }
        let Self { has_reason, checks, values, choices, gizmos, intent } = self;
        (*has_reason, *intent) == (other.has_reason, other.intent)
            && same(checks, &other.checks)
            && same(values, &other.values)
            && same(choices, &other.choices)
            && same(gizmos, &other.gizmos)
    }

    /// Roughly what a trace of this form takes, besides its lists of numbers and its text.
    fn bytes(&self) -> usize {
        256 + 64 * (self.checks.len() + self.values.len() + self.choices.len() + self.gizmos.len())
    }
}

/// What is remembered of one layer of one agent from tick to tick. An agent's starting intent counts as a layer.
#[derive(Default)]
struct Past {
    form: usize,
    reason: Text,
    state: Text,
    /// Those of choices, and then of gizmos.
    words: Vec<Text>,
    lists: Vec<(List, Vec<Slot>)>,
    /// How many of `lists` have been used on this tick.
    used: usize,
}

/// What a list of numbers belongs to.
#[derive(Clone, Copy, PartialEq)]
enum List {
    Intent,
    Check(LabelId),
    Value(LabelId),
    Scores,
    Gizmo(LabelId, u8),
}

impl Past {
    /// The first of its kind that has not been used on this tick, among the next few. So a check
    /// that comes or goes does not upset the guesses for the others.
    #[inline]
    fn list(&mut self, list: List) -> &mut Vec<Slot> {
        const LOOK_AHEAD: usize = 16;
        let first = self.used;
        if self.lists.get(first).is_none_or(|it| it.0 != list) {
            let found = self.lists[first..].iter().take(LOOK_AHEAD).position(|it| it.0 == list);
            let place = found.map_or(self.lists.len(), |found| first + found);
            self.lists.extend(found.is_none().then(|| (list, Vec::new())));
            self.lists.swap(first, place);
        }
        self.used += 1;
        &mut self.lists[first].1
    }

    fn words(&mut self, index: usize) -> &mut Text {
        self.words.resize_with(self.words.len().max(index + 1), Text::default);
        &mut self.words[index]
    }
}
