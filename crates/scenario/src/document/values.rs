//! Writing the value at a path into the field that holds it.

use super::{Draft, tree};
use crate::syntax::{identities, variant};
use serde_json::{Value, json};
use tickscope_core::edit::{AgentField, LayerPath, Part, Path};
use tickscope_core::outline::{Outline, Stacks, is_called};
use tickscope_core::{AgentSpec, Command, Error, Setup};

impl Draft<'_> {
    /// [`Draft::set`], but going further to avoid a command and to leave nothing needless.
    pub(super) fn set_start(&mut self, path: &Path, value: &Value) -> Result<(), Error> {
        let has_no_command = last_starting_command(self.base.setup(), path).is_none();
        match path {
            Path::Agent(name, AgentField::Body(fields)) => {
                let agents = &self.world.frame().agents;
                let kind = self.world.frame().find(name)?.kind;
                let is_the_only_one = agents.iter().filter(|agent| agent.kind == kind).count() == 1;
                let of_kind = Path::KindBody(kind, fields.clone());
                self.set(if is_the_only_one && has_no_command { &of_kind } else { path }, value)
            }
            Path::Agent(_, AgentField::Layer(LayerPath { part: Part::State, .. })) => {
                self.set(path, value)
            }
            Path::Agent(name, _) if self.base.is_from_map(name) => self.set(path, value),
            Path::Region(..) | Path::Level(_) => {
                self.set(path, value).and_then(|()| self.dig_out())
            }
            Path::Agent(name, field) => {
                let index = self.own_entry(name)?;
                self.set(path, value)?;
                self.drop_needless(index, (name, field));
                Ok(())
            }
            Path::Plugin(_) if has_no_command => {
                self.world.apply(Command::Set { path: path.clone(), value: value.clone() })?;
                let plugins = self.world.brain().plugins();
                self.tree["plugins"] =
                    plugins.iter().filter(|it| it.1).map(|it| it.0.as_str()).collect();
                if plugins.iter().all(|it| it.1) {
                    tree::remove(&mut self.tree, &["plugins"]);
                }
                Ok(())
            }
            _ => self.set(path, value),
        }
    }

    /// Makes it start with `value` at `path`: by a field if it has one for that, and else by a command at tick 0.
    pub(crate) fn set(&mut self, path: &Path, value: &Value) -> Result<(), Error> {
        if matches!(path, Path::Region(..) | Path::Level(_)) {
            self.world.apply(Command::Set { path: path.clone(), value: value.clone() })?;
            if !self.write_part_of_level(path)? {
                self.write_command(path, value);
            }
            return Ok(());
        }
        // An object given to a whole layer or body changes only the fields that it names.
        let is_whole = path.clone().fields_mut().is_some_and(|fields| fields.is_empty());
        if let Some(fields) = value.as_object().filter(|_| is_whole) {
            let inner = variant(value).filter(|_| {
                matches!(path, Path::KindBody(..) | Path::Agent(_, AgentField::Body(_)))
            });
            self.world.clone().apply(Command::Set { path: path.clone(), value: value.clone() })?;
            let mut fields =
                inner.and_then(|(_, inner)| inner.as_object()).unwrap_or(fields).iter();
            return fields.try_for_each(|(name, value)| {
                self.set(&with_fields(path, std::slice::from_ref(name)), value)
            });
        }
        self.world.apply(Command::Set { path: path.clone(), value: value.clone() })?;
        // A command at tick 0 would land on top of whatever the field says.
        match self.home(path).filter(|_| last_starting_command(self.base.setup(), path).is_none()) {
            Some(home) => self.write_field(&home, path, value)?,
            None => self.write_command(path, value),
        }
        Ok(())
    }

    fn write_command(&mut self, path: &Path, value: &Value) {
        match last_starting_command(self.base.setup(), path) {
            Some((index, other)) if other == path => {
                self.tree["commands"][index]["to"] = value.clone()
            }
            _ => tree::list(&mut self.tree, "commands")
                .push(json!({"tick": 0, "set": path.to_string(), "to": value})),
        }
    }

    fn write_field(&mut self, home: &[String], path: &Path, value: &Value) -> Result<(), Error> {
        let fields = path.clone().fields_mut().cloned().unwrap_or_default();
        let place = [home, &fields].concat();
        // The first missing parameter is written whole, since a list cannot have gaps.
        let depth =
            (tree::depth(&mut self.tree, &place).saturating_sub(home.len()) + 1).min(fields.len());
        let mut value = match depth < fields.len() {
            true => self.world.get(&with_fields(path, &fields[..depth]))?,
            false => value.clone(),
        };
        let place = &place[..home.len() + depth];
        if let (Path::KindLayer(kind, _), [_, _, _]) = (path, place) {
            self.trim_stack(*kind, &mut value);
        }
        *tree::entry(&mut self.tree, place) = value;
        if let Path::KindLayer(..) = path {
            self.drop_lost_overrides();
        }
        Ok(())
    }

    /// Where in the tree the value belongs; for a layer or body, where its fields do.
    fn home(&self, path: &Path) -> Option<Vec<String>> {
        let is_parameter = |layer: &&LayerPath| layer.part == Part::Params;
        let (setup, registry) = (self.base.setup(), Some(&self.base.registry));
        Some(match path {
            Path::Agent(name, field) => {
                let index = self
                    .base
                    .entry_of(name)
                    .filter(|&index| setup.agents[index].count == 1)?
                    .to_string();
                match field {
                    AgentField::Body(_) => return None,
                    AgentField::Props(_) => place(["agents", &index, "props"]),
                    AgentField::Layer(layer) => {
                        let key = override_key(
                            &setup.agents[index.parse::<usize>().ok()?],
                            Some(layer).filter(is_parameter)?,
                        );
                        place(["agents", &index, "overrides", key])
                    }
                    _ => place(["agents", &index, path.to_string().rsplit('/').next()?]),
                }
            }
            Path::KindBody(kind, _) => {
                place(["kinds", kind, "body", setup.kinds.get(kind)?.body.name()])
            }
            Path::KindProps(kind, _) => place(["kinds", kind, "props"]),
            Path::KindLayer(kind, layer) => {
                let outline = Outline::new(&Stacks::new(setup), *kind, registry).ok()?;
                match outline.layer(&layer.layer) {
                    Ok(index) => outline.layers[index].params_place(),
                    Err(_) => place(["kinds", kind, Stacks::WHOLE]),
                }
            }
            Path::Coach(team, layer) if is_parameter(&layer) => {
                place(["teams", team, "coach", "1"])
            }
            Path::Rule(layer) if is_parameter(&layer) => {
                let index = identities(&self.tree["rules"])?
                    .iter()
                    .position(|name| layer.layer == &**name)?;
                place(["rules", &index.to_string(), "1"])
            }
            _ => return None,
        })
    }
}

/// The key under which an entry has its own values for a layer. A nested layer may be there by the end of its name.
pub(super) fn override_key<'a>(spec: &'a AgentSpec, layer: &LayerPath) -> &'a str {
    let keys = spec
        .overrides
        .iter()
        .filter(|(key, _)| is_called(&layer.layer, key) || is_called(key, &layer.layer));
    // Of several that set the field, the last lands last.
    let has_field =
        |params: &Value| layer.fields.first().is_some_and(|name| params.get(name).is_some());
    keys.max_by_key(|(_, params)| has_field(params)).map_or(layer.layer.as_str(), |(key, _)| key)
}

fn place<const N: usize>(parts: [&str; N]) -> Vec<String> {
    parts.map(str::to_owned).to_vec()
}

/// The last command at tick 0 that sets this value, a part of it, or something that holds it.
pub(super) fn last_starting_command<'a>(
    setup: &'a Setup,
    path: &Path,
) -> Option<(usize, &'a Path)> {
    let own = format!("{path}/");
    setup.commands.iter().enumerate().rev().find_map(|(index, due)| {
        let Command::Set { path: other, .. } = &due.command else { return None };
        let text = format!("{other}/");
        (due.tick == 0 && (text.starts_with(&own) || own.starts_with(&text)))
            .then_some((index, other))
    })
}

fn with_fields(path: &Path, fields: &[String]) -> Path {
    let mut path = path.clone();
    if let Some(own) = path.fields_mut() {
        *own = fields.to_vec();
    }
    path
}
