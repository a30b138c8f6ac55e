//! The fields of an agent and of an intent, as tables that every tool walks: paths, edits,
//! scenarios, recordings, dumps, queries, comparison, plots and the inspector.
//!
//! This is plumbing between our own crates, and may change in any release.

mod agent;
mod edit;
mod intent;
mod value;

pub use agent::{AGENT_FIELDS, agent_columns_set};
pub use edit::editable_schema;
pub(crate) use edit::within_limit;
pub use intent::{INTENT_FIELDS, intent_columns_set};
pub use value::{FieldType, FieldValue};

use crate::AgentSpec;

type Getter<T> = for<'a> fn(&'a T) -> FieldValue<'a>;
type Setter<T> = fn(&mut T, FieldValue<'_>);

/// One named value of a `T`.
pub struct Field<T> {
    /// Its name in paths, scenarios, dumps, queries and recordings.
    pub name: &'static str,
    /// The inspector's tooltip.
    pub doc: &'static str,
    /// What it holds.
    pub ty: FieldType,
    /// Reads it.
    pub get: Getter<T>,
    /// Writes it. A field with [`Use::Edit`] or [`Use::Column`] has one.
    pub set: Option<Setter<T>>,
    /// Reads and writes it in a scenario's entry, where angles are degrees and agents are names.
    pub start: Option<(Getter<AgentSpec>, Setter<AgentSpec>)>,
    uses: u16,
}

/// Where a field shows, and how it is treated there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Use {
    /// It can be without a value.
    Optional,
    /// It says who the agent is. A dump lists it first, and a comparison last.
    Identity,
    /// Every dump has it, if only as null.
    Dump,
    /// A dump has it unless it is empty.
    DumpIfSet,
    /// A query can read it.
    Query,
    /// Two runs are compared by it. For an intent, an explanation also shows its changes.
    Compare,
    /// It has a path, and a line in the inspector.
    Edit,
    /// It follows from the rest, and older recordings lack it. It is never the first difference.
    Derived,
    /// The inspector can plot it.
    Plot,
    /// Recordings keep it in a column of its name. Format 1's own fields have no need of that.
    Column,
}

impl<T> Field<T> {
    const fn new(name: &'static str, ty: FieldType, uses: &[Use], get: Getter<T>) -> Self {
        let (mut bits, mut index) = (0, 0);
        while index < uses.len() {
            bits |= 1 << uses[index] as u16;
            index += 1;
        }
        Self { name, doc: "", ty, get, set: None, start: None, uses: bits }
    }

    const fn doc(self, doc: &'static str) -> Self {
        Self { doc, ..self }
    }

    const fn set(self, set: Setter<T>) -> Self {
        Self { set: Some(set), ..self }
    }

    const fn start(self, get: Getter<AgentSpec>, set: Setter<AgentSpec>) -> Self {
        Self { start: Some((get, set)), ..self }
    }

    /// Whether it has this use.
    #[inline]
    pub const fn has(&self, wanted: Use) -> bool {
        self.uses & 1 << wanted as u16 != 0
    }
}

/// The fields of a table that have this use, in order.
pub fn with<T>(table: &[Field<T>], wanted: Use) -> impl Iterator<Item = &Field<T>> + Clone {
    table.iter().filter(move |field| field.has(wanted))
}

/// Lists each member of a struct with the fields that it gives. A member that is left out does not
/// compile. A line with no member adds one more view of an earlier member.
macro_rules! table {
    ($table:ident, $columns_set:ident: $owner:ident {
        $($($member:ident)? => [$($field:expr),* $(,)?],)*
    }) => {
        const _: fn(&$owner) = |$owner { $($($member: _,)?)* }| ();

        /// Every field, in order.
        pub static $table: &[Field<$owner>] = &[$($($field,)*)*];

        /// A bit for each field with [`super::Use::Column`], from the lowest up, that is set unless
        /// the field is empty. A recorder asks this of every agent, so it is straight-line code.
        pub fn $columns_set(owner: &$owner) -> u64 {
            let (mut bits, mut next) = (0, 0);
            $($({
                const FIELD: Field<$owner> = $field;
                if const { FIELD.has(super::Use::Column) } {
                    bits |= u64::from(!(FIELD.get)(owner).is_empty()) << next;
                    next += 1;
                }
            })*)*
            debug_assert!(next <= u64::BITS);
            bits
        }
    };
}
use table;

#[cfg(test)]
mod tests {
    use super::*;

    fn check<T>(table: &[Field<T>]) {
        for (index, field) in table.iter().enumerate() {
            let name = field.name;
            assert!(table[..index].iter().all(|other| other.name != name), "{name} is there twice");
            assert!(
                field.set.is_some() || !(field.has(Use::Edit) || field.has(Use::Column)),
                "{name} needs a setter"
            );
            assert!(!field.doc.is_empty() || !field.has(Use::Edit), "{name} needs a tooltip");
        }
    }

    #[test]
    fn every_field_has_what_its_uses_need() {
        check(AGENT_FIELDS);
        check(INTENT_FIELDS);
        for ours in with(AGENT_FIELDS, Use::Query) {
            assert!(with(INTENT_FIELDS, Use::Query).all(|theirs| theirs.name != ours.name));
        }
    }
}
