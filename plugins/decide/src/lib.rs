//! Layers that choose among stacks: behaviour trees, state machines and utility.
//!
//! `docs/decisions.md` is the guide.

mod every;
mod include;
mod random;
mod select;
mod sequence;
mod states;
mod timing;
mod utility;
mod wrappers;

use tickscope_core::{Declared, Error, Plugin, Registry};
use tickscope_query::Condition;

/// Registers the `decide.*` layers.
#[derive(Clone, Copy, Debug, Default)]
pub struct DecidePlugin;

impl Plugin for DecidePlugin {
    fn name(&self) -> &'static str {
        "decide"
    }

    fn register(&self, registry: &mut Registry) {
        registry.chooser::<select::Select>();
        registry.chooser::<sequence::Sequence>();
        registry.chooser::<states::States>();
        registry.chooser::<utility::Utility>();
        registry.chooser::<random::Random>();
        registry.chooser::<include::Include>();
        registry.chooser::<wrappers::Check>();
        registry.chooser::<wrappers::Succeed>();
        registry.chooser::<wrappers::Fail>();
        registry.chooser::<wrappers::Invert>();
        registry.chooser::<wrappers::Repeat>();
        registry.chooser::<wrappers::TimeLimit>();
        registry.chooser::<every::Every>();
    }
}

/// Checks each item of a list, and places an error within it.
fn check_each<T>(
    list: &str,
    items: &[T],
    check: impl Fn(&T) -> Result<(), Error>,
) -> Result<(), Error> {
    let mut items = items.iter().enumerate();
    items
        .try_for_each(|(index, item)| check(item).map_err(|error| error.within(index).within(list)))
}

fn check_condition(
    field: &str,
    condition: Option<&Condition>,
    declared: &Declared<'_>,
) -> Result<(), Error> {
    condition.map_or(Ok(()), |it| it.check(declared)).map_err(|error| error.within(field))
}

/// A warning on the item at `index` of a list.
fn never_runs(list: &str, index: usize, name: &str, cause: impl std::fmt::Display) -> Error {
    Error::new(format!("`{name}` can never run: {cause}")).within(index).within(list)
}
