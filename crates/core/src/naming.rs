//! The names that new agents get.

use crate::{Agent, AgentSpec, Error, Name};
use std::collections::{BTreeMap, BTreeSet};

/// Hands out names such as `walker-3`. No number is used twice in a run, so an automatic name means
/// the same agent on every tick.
#[derive(Clone, Default)]
pub(crate) struct Naming {
    /// For each stem, the highest number that a removed agent had.
    retired: BTreeMap<Name, u32>,
}

impl Naming {
    /// Notes that the agent of this name has left.
    pub(crate) fn retire(&mut self, name: &str) {
        if let Some((stem, number)) = name.rsplit_once('-')
            && let Ok(number) = number.parse::<u32>()
        {
            let highest = self.retired.entry(stem.into()).or_default();
            *highest = number.max(*highest);
        }
    }

    /// A name for each new agent. Numbered names step round those that are given outright.
    /// An error comes with the index of its spec.
    pub(crate) fn name_all(
        &self,
        specs: &[AgentSpec],
        present: &[Agent],
    ) -> Result<Vec<Name>, (usize, Error)> {
        let given = |spec: &AgentSpec| spec.name.clone().filter(|_| spec.count == 1);
        let mut taken: BTreeSet<Name> = present.iter().map(|agent| agent.name.clone()).collect();
        for (index, spec) in specs.iter().enumerate() {
            if let Some(name) = given(spec)
                && !taken.insert(name.clone())
            {
                let message =
                    format!("there is already an agent named `{name}`; give this one another name");
                return Err((index, Error::new(message).within("name")));
            }
        }
        let mut last_number = BTreeMap::<&str, u64>::new();
        let mut names = Vec::new();
        for spec in specs {
            if let Some(name) = given(spec) {
                names.push(name);
                continue;
            }
            let stem = spec.name.as_deref().unwrap_or(spec.kind.as_str());
            let retired = || self.retired.get(stem).map_or(0, |&number| number.into());
            let number = last_number.entry(stem).or_insert_with(retired);
            let numbered = std::iter::repeat_with(|| {
                *number += 1;
                Name::from(format!("{stem}-{number}"))
            });
            names.extend(numbered.filter(|name| !taken.contains(name)).take(spec.count));
        }
        Ok(names)
    }
}
