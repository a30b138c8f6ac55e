//! `tickscope list`

use crate::outcome::{Outcome, Verdict};
use crate::streams::{Out, table};
use serde_json::{Value, json};
use std::io::{self, Write};
use tickscope_core::edit::{Schema, SchemaType};
use tickscope_core::{Definition, Registry, Role, unknown_name};
use tickscope_scenario::to_ron;

/// List the plugins, their behaviours and parameters, and the built-in scenarios
#[derive(clap::Args)]
#[command(after_help = "Examples:
  tickscope list
  tickscope list monster.classic
  tickscope list --json")]
pub(crate) struct List {
    /// Show only this plugin, behaviour, coach or rule
    name: Option<String>,
    /// Print one JSON object, with the JSON schema of each behaviour's parameters and state
    #[arg(long)]
    json: bool,
}

impl List {
    pub(crate) fn run(self, registry: &Registry, out: &mut Out) -> Outcome {
        let all = || registry.definitions().map(|definition| &**definition);
        let definitions: Vec<&Definition> =
            all().filter(|it| self.wants(&it.name) || self.wants(&it.plugin)).collect();
        if let Some(name) = self.name.as_ref().filter(|_| definitions.is_empty()) {
            let known = all().flat_map(|it| [it.name.as_str(), it.plugin.as_str()]);
            return Err(unknown_name("plugin or behaviour", name, known).into());
        }
        let plugins = registry.plugins().iter().map(|plugin| plugin.as_str());
        let plugins: Vec<&str> =
            plugins.filter(|name| definitions.iter().any(|it| it.plugin == *name)).collect();
        let fixtures = self.fixtures(registry);

        if self.json {
            out.json_line(&json!({
                "plugins": plugins,
                "behaviours": to_json(&definitions, Role::Behaviour),
                "coaches": to_json(&definitions, Role::Coach),
                "rules": to_json(&definitions, Role::Rule),
                "fixtures": fixtures,
            }))?;
            return Ok(Verdict::Fine);
        }
        for plugin in plugins {
            writeln!(out, "Plugin {plugin}\n")?;
            for definition in definitions.iter().filter(|it| it.plugin == plugin) {
                describe(definition, out)?;
            }
        }
        if !fixtures.is_empty() {
            writeln!(out, "Built-in scenarios\n")?;
            let rows: Vec<_> =
                fixtures.into_iter().map(|it| vec![it.path.into(), it.about]).collect();
            table(out, "  ", &rows)?;
        }
        Ok(Verdict::Fine)
    }

    fn wants(&self, name: &str) -> bool {
        self.name.as_ref().is_none_or(|wanted| wanted == name)
    }

    /// The built-in scenarios that this program's plugins can run.
    fn fixtures(&self, registry: &Registry) -> Vec<Listed> {
        let wanted = tickscope_fixtures::all().iter().filter(|it| self.wants(it.family));
        let listed = wanted.filter_map(|fixture| {
            let setup = crate::input::built_in(fixture).scenario(registry).ok()?.into_setup();
            Some(Listed { path: fixture.path, name: setup.name, about: setup.about })
        });
        listed.collect()
    }
}

#[derive(serde::Serialize)]
struct Listed {
    path: &'static str,
    name: String,
    about: String,
}

fn to_json(definitions: &[&Definition], role: Role) -> Value {
    let entry = |it: &&Definition| {
        json!({
            "name": it.name,
            "plugin": it.plugin,
            "schema": it.schema,
            "state_schema": it.state_schema,
        })
    };
    definitions.iter().filter(|it| it.role == role).map(entry).collect()
}

fn describe(definition: &Definition, out: &mut Out) -> io::Result<()> {
    writeln!(out, "  {} ({})", definition.name, definition.role)?;
    let schema = Schema::new(&definition.schema);
    for line in schema.doc().lines().filter(|line| !line.is_empty()) {
        writeln!(out, "    {line}")?;
    }
    table(out, "      ", &rows(schema, ""))?;
    writeln!(out)
}

/// A row for each field, and under a list of structs one for each of theirs.
fn rows(schema: Schema<'_>, indent: &str) -> Vec<Vec<String>> {
    let mut all = Vec::new();
    for (name, field) in schema.fields() {
        let doc = field.doc().split_whitespace().collect::<Vec<_>>().join(" ");
        let default = to_ron(field.default_value().unwrap_or(&Value::Null));
        all.push(vec![format!("{indent}{name}: {default}"), allowed(field), doc]);
        if let SchemaType::List(item) = field.describes() {
            all.extend(rows(item, &format!("{indent}  ")));
        }
    }
    all
}

/// The range of a number, or the variants of an enum.
fn allowed(schema: Schema<'_>) -> String {
    match schema.bounds().map(|bound| bound.map(|bound| bound.number as f32)) {
        [Some(min), Some(max)] => format!("{min} to {max}"),
        [Some(min), None] => format!("at least {min}"),
        [None, Some(max)] => format!("at most {max}"),
        [None, None] => schema.variants().iter().map(|it| it.name).collect::<Vec<_>>().join(", "),
    }
}
