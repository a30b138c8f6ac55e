//! Giving a kind or an agent another name, wherever the scenario says it.

use super::kinds::walk_layer;
use super::{Draft, Edit, tree};
use serde_json::{Value, json};
use tickscope_core::edit::{AgentField, Found, Path, SchemaType, walk_stack};
use tickscope_core::outline::Stacks;
use tickscope_core::{Command, Error, Label, Name, Registry};

#[derive(Clone, Copy, PartialEq)]
enum Noun {
    Kind,
    Agent,
}

struct Renaming<'a> {
    noun: Noun,
    old: &'a str,
    new: &'a str,
}

impl Edit {
    /// A command as it must be given after this edit, which differs if it names what was renamed.
    pub fn follow(&self, command: &Command, registry: &Registry) -> Command {
        let renaming = match self {
            Self::RenameKind(old, new) => Renaming { noun: Noun::Kind, old, new },
            Self::RenameAgent(old, new) => Renaming { noun: Noun::Agent, old, new },
            _ => return command.clone(),
        };
        let due = tickscope_core::Scheduled { tick: 0, command: command.clone() };
        let Ok(mut written) = crate::write::command(&due) else { return due.command };
        renaming.command(&mut written, registry);
        super::commands::from_json(written).map_or(due.command, |due| due.command)
    }
}

impl Draft<'_> {
    pub(super) fn rename_kind(&mut self, old: Label, new: Label) -> Result<(), Error> {
        self.check_free(new)?;
        self.pin_names(old);
        let kinds = self.tree["kinds"].as_object().into_iter().flatten();
        let renamed =
            kinds.map(|(name, kind)| (if old == &**name { &*new } else { name }, kind.clone()));
        self.tree["kinds"] = renamed.collect();
        self.rename_kind_in_level(old, Some(new));
        self.rename(&Renaming { noun: Noun::Kind, old: &old, new: &new });
        Ok(())
    }

    /// In the regions, and the rules for the map's objects. With no new name, it is taken out of them.
    pub(super) fn rename_kind_in_level(&mut self, old: Label, new: Option<Label>) {
        let in_region = |region: &mut Value| {
            if let Some(Value::Array(barred)) = region.get_mut("barred") {
                barred.retain(|kind| new.is_some() || *kind != *old);
                barred.iter_mut().filter(|kind| **kind == *old).for_each(|kind| *kind = json!(new));
            }
            if let Some(Value::Object(costs)) = region.get_mut("costs") {
                let cost = costs.shift_remove(&*old);
                costs.extend(new.map(|new| new.to_string()).zip(cost));
            }
        };
        tree::parts(self.tree.get_mut("regions")).into_iter().for_each(in_region);
        if let Some(Value::Object(rules)) = self.tree.pointer_mut("/level/File/objects") {
            rules.retain(|_, rule| new.is_some() || rule["Agent"]["kind"] != *old);
            for rule in rules.values_mut() {
                rule.get_mut("Region").map(in_region);
                if rule["Agent"]["kind"] == *old {
                    rule["Agent"]["kind"] = json!(new);
                }
            }
        }
    }

    pub(super) fn rename_agent(&mut self, old: &Name, new: &Name) -> Result<(), Error> {
        self.check_name(new)?;
        let index = self.own_entry(old)?;
        self.freed.insert(old.clone());
        self.tree["agents"][index]["name"] = json!(new);
        self.rename(&Renaming { noun: Noun::Agent, old, new });
        Ok(())
    }

    fn rename(&mut self, renaming: &Renaming<'_>) {
        self.each_parameter(&mut |found| renaming.parameter(found));
        tree::parts(self.tree.get_mut("agents"))
            .into_iter()
            .for_each(|entry| renaming.entry(entry));
        tree::parts(self.tree.get_mut("commands"))
            .into_iter()
            .for_each(|command| renaming.command(command, &self.base.registry));
        let expectations = tree::parts(self.tree.get_mut("expect")).into_iter();
        expectations.flat_map(|it| tree::parts(Some(it))).for_each(|query| renaming.query(query));
        self.tree.get_mut("restaged").into_iter().for_each(|it| renaming.restaged(it));
    }
}

impl Renaming<'_> {
    fn name(&self, value: Option<&mut Value>) {
        if let Some(value) = value.filter(|value| **value == self.old) {
            *value = json!(self.new);
        }
    }

    fn parameter(&self, found: Found<'_>) {
        match (found.schema.describes(), self.noun) {
            (SchemaType::Kind, Noun::Kind) | (SchemaType::AgentName, Noun::Agent) => {
                self.name(Some(found.value))
            }
            _ if ["condition", "score"].contains(&found.schema.format()) => self.query(found.value),
            _ => {}
        }
    }

    fn entry(&self, entry: &mut Value) {
        self.name(entry.get_mut(if self.noun == Noun::Kind { "kind" } else { "target" }));
    }

    fn restaged(&self, restaged: &mut Value) {
        if self.noun == Noun::Kind {
            let agents = tree::parts(restaged.get_mut("agents"));
            return agents.into_iter().for_each(|agent| self.name(agent.get_mut("kind")));
        }
        tree::parts(restaged.get_mut("follow")).into_iter().for_each(|name| self.name(Some(name)));
        if let Some(Value::Object(agents)) = restaged.get_mut("agents")
            && let Some(index) = agents.keys().position(|name| name == self.old)
        {
            let agent = agents.shift_remove(self.old).unwrap_or_default();
            agents.shift_remove(self.new);
            agents.shift_insert(index.min(agents.len()), self.new.to_owned(), agent);
        }
    }

    fn command(&self, command: &mut Value, registry: &Registry) {
        command.get_mut("spawn").into_iter().for_each(|entry| self.entry(entry));
        let root = if self.noun == Noun::Kind { "kinds" } else { "agents" };
        let path = command["set"].as_str().unwrap_or_default().to_owned();
        if let Some(rest) = path.strip_prefix(&format!("{root}/{}/", self.old)) {
            command["set"] = json!(format!("{root}/{}/{rest}", self.new));
        }
        match path.parse() {
            Ok(Path::KindLayer(_, whole)) if whole.layer == Stacks::WHOLE => {
                walk_stack(&mut command["to"], registry, &mut |found| self.parameter(found))
            }
            Ok(Path::KindLayer(_, layer) | Path::Agent(_, AgentField::Layer(layer))) => {
                // The value is put where it lies among the layer's parameters. Any index will do.
                let within = |inner, name: &String| {
                    if name.parse::<usize>().is_ok() {
                        json!([inner])
                    } else {
                        json!({ name: inner })
                    }
                };
                let mut params = layer.fields.iter().rfold(command["to"].take(), within);
                walk_layer(&layer.layer, &mut params, registry, &mut |found| self.parameter(found));
                let first_part = |mut outer: Value, _| {
                    tree::parts(Some(&mut outer)).pop().map(Value::take).unwrap_or_default()
                };
                command["to"] = layer.fields.iter().fold(params, first_part);
            }
            _ => {}
        }
        if self.noun == Noun::Agent {
            let is_target = matches!(path.parse(), Ok(Path::Agent(_, AgentField::Target)));
            let places = ["/remove", "/emit/source"].into_iter().chain(is_target.then_some("/to"));
            places.for_each(|place| self.name(command.pointer_mut(place)));
        }
    }

    /// Text in quotes is a kind's name if it is compared with `kind`, and an agent's if with no other word.
    fn query(&self, value: &mut Value) {
        let Some(text) = value.as_str() else { return };
        let is_letter = |letter: char| letter.is_alphanumeric() || letter == '_';
        let (mut renamed, mut rest) = (String::new(), text);
        while let Some((before, after)) = rest.split_once(self.old) {
            renamed += before;
            let is_quoted = renamed.ends_with('\'') && after.starts_with('\'');
            let field = renamed
                .trim_end_matches(|letter| !is_letter(letter))
                .rsplit(|letter| !is_letter(letter))
                .next();
            let noun = match field {
                Some("kind") => Some(Noun::Kind),
                Some("team" | "mode" | "what") => None,
                _ => Some(Noun::Agent),
            };
            let is_key = self.noun == Noun::Agent
                && renamed.ends_with("agents.")
                && !after.starts_with(is_letter);
            if is_key && !self.new.chars().all(is_letter) {
                renamed.pop();
                renamed += &format!("['{}']", self.new);
            } else {
                renamed += if is_key || (is_quoted && noun == Some(self.noun)) {
                    self.new
                } else {
                    self.old
                };
            }
            rest = after;
        }
        *value = json!(renamed + rest);
    }
}
