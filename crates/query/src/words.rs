//! Checks the text that an expectation compares fields with, as in `agent.mode == 'Traking'`.

use crate::scope::Scope;
use crate::spelling::{MOST_NAMES, Path, near_miss};
use crate::value::Val;
use std::collections::BTreeSet;
use tickscope_core::edit::Schema;
use tickscope_core::outline::{Outline, Stacks};
use tickscope_core::{Command, Owner, Tick, World, unknown_name};

pub(crate) const STACK_NOUN: &str = "option, state or step";

/// Text that is compared with the values at a path.
#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub(crate) at: Path,
    pub(crate) text: String,
    pub(crate) kind: WordKind,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum WordKind {
    Agent,
    Kind,
    Team,
    /// A mode, or text in a state, which is often an enum's variant.
    Variant,
    /// The whole name of a nested stack.
    Stack,
    Region,
    Other,
}

/// The words that a world declares, whether or not its run comes to use them.
#[derive(Clone, Debug, Default)]
#[doc(hidden)]
pub struct Vocabulary {
    agents: BTreeSet<String>,
    kinds: BTreeSet<String>,
    teams: BTreeSet<String>,
    variants: BTreeSet<String>,
    stacks: BTreeSet<String>,
    /// A rule can put an agent in a team that the scenario never names.
    has_rules: bool,
}

impl Vocabulary {
    pub fn of(world: &World) -> Self {
        let setup = world.setup();
        let spawned = setup.commands.iter().filter_map(|due| match &due.command {
            Command::Spawn(spec) => Some(&**spec),
            _ => None,
        });
        let specs = || setup.agents.iter().chain(spawned.clone());
        let teams = specs().filter_map(|spec| spec.team).chain(setup.teams.keys().copied());
        let owners = (setup.kinds.keys().map(|&kind| Owner::Kind(kind)))
            .chain(setup.teams.keys().map(|&team| Owner::Team(team)));
        let layers = owners.flat_map(|owner| world.brain().layers(owner)).chain(world.rules());
        let mut variants = BTreeSet::new();
        layers.for_each(|(_, layer)| add_variants(Schema::new(&layer.state_schema), &mut variants));
        let stacks = Stacks::new(setup);
        let outlines =
            setup.kinds.keys().filter_map(|&kind| Outline::new(&stacks, kind, None).ok());
        let stacks: Vec<_> = outlines.flat_map(|outline| outline.stacks).collect();
        variants.extend(stacks.iter().filter_map(|stack| Some(stack.mode?.to_string())));
        Self {
            agents: specs().filter_map(|spec| Some(spec.name.as_ref()?.to_string())).collect(),
            kinds: setup.kinds.keys().map(ToString::to_string).collect(),
            teams: teams.map(|team| team.to_string()).collect(),
            variants,
            stacks: stacks.iter().map(|it| it.name.trim_end_matches(':').to_owned()).collect(),
            has_rules: !setup.rules.is_empty(),
        }
    }

    fn declared(&self, kind: WordKind) -> Option<&BTreeSet<String>> {
        match kind {
            WordKind::Agent => Some(&self.agents),
            WordKind::Kind => Some(&self.kinds),
            WordKind::Team => Some(&self.teams),
            WordKind::Variant => Some(&self.variants),
            WordKind::Stack => Some(&self.stacks),
            WordKind::Region | WordKind::Other => None,
        }
    }
}

/// Collects the name of every variant of every enum in a schema.
pub(crate) fn add_variants(schema: Schema<'_>, names: &mut BTreeSet<String>) {
    names.extend(schema.variants().iter().map(|variant| variant.name.to_owned()));
    schema.parts().for_each(|part| add_variants(part, names));
}

/// The words of a query that no tick has had yet, each with the texts that were in its place.
#[derive(Clone, Debug)]
pub(crate) struct UnseenWords(Vec<(Word, BTreeSet<String>)>);

impl UnseenWords {
    pub(crate) fn new(words: &[Word], vocabulary: Option<&Vocabulary>) -> Self {
        let is_declared = |word: &Word| {
            let declared = vocabulary.and_then(|all| all.declared(word.kind));
            declared.is_some_and(|declared| declared.contains(&word.text))
        };
        let undeclared = words.iter().filter(|word| !is_declared(word));
        Self(undeclared.map(|word| (word.clone(), BTreeSet::new())).collect())
    }

    pub(crate) fn push(&mut self, tick: &Tick) {
        let scope = Scope::new(tick);
        self.0.retain_mut(|(word, seen)| {
            let mut is_it = |text: &str| {
                if seen.len() < MOST_NAMES && !seen.contains(text) {
                    seen.insert(text.to_owned());
                }
                text == word.text
            };
            let found = match word.kind {
                WordKind::Agent => tick.frame.agents.iter().any(|agent| is_it(&agent.name)),
                WordKind::Region => tick.frame.level.regions().any(|(name, _)| is_it(name)),
                _ => word.at.any(&scope, |value| match scope.opened(value) {
                    Val::Map(variant) if variant.len() == 1 => is_it(&variant[0].0),
                    other => other.as_text().is_some_and(&mut is_it),
                }),
            };
            !found
        });
    }

    /// An error for a word that the field cannot hold, and else a warning if one looks misspelt.
    pub(crate) fn check(&self, vocabulary: Option<&Vocabulary>) -> Result<Option<String>, String> {
        let mut warning = None;
        for (Word { text, kind, .. }, seen) in &self.0 {
            let declared = vocabulary.and_then(|all| all.declared(*kind));
            let known = || seen.iter().chain(declared.into_iter().flatten());
            let noun = match (kind, vocabulary) {
                (WordKind::Agent, _) => Some("agent"),
                (WordKind::Region, _) => Some("region"),
                (WordKind::Kind, Some(_)) => Some("kind"),
                (WordKind::Stack, Some(_)) => Some(STACK_NOUN),
                (WordKind::Team, Some(all)) if !all.has_rules => Some("team"),
                // Other text in a state may be anything, so the field must have shown itself an enum.
                (WordKind::Variant, Some(all)) if !seen.is_empty() => {
                    seen.is_subset(&all.variants).then_some("mode or variant")
                }
                _ => None,
            };
            if let Some(noun) = noun {
                return Err(unknown_name(noun, text, known()).to_string());
            }
            let hint = |near| format!("'{text}' never turned up; did you mean '{near}'?");
            warning = warning.or_else(|| near_miss(text, known()).map(hint));
        }
        Ok(warning)
    }
}
