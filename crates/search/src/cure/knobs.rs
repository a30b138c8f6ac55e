//! All that a cure may change, with the likeliest first.

use super::clues::Clues;
use super::numbers::{Scale, TOWARDS_USUAL, nearest_round, numbers_in};
use super::swaps;
use crate::layers::{is_scripted, kinds_in_use, outline, walks_by_script, written_at};
use serde_json::{Value, json};
use std::collections::BTreeSet;
use tickscope_core::edit::{self, AgentField, Found, LayerPath, Part, Path, Schema, SchemaType};
use tickscope_core::{Body, Label, Name, Owner, Registry, World};
use tickscope_scenario::to_ron;

/// The size of a change that is not of a number, such as a flag or a swapped layer. It is that of doubling one.
const CHOICE_SIZE: f32 = 0.7;
/// So many agents, and those at fault, are looked at for values of their own.
const MOST_AGENTS: usize = 64;

/// One thing that can be changed.
#[derive(Clone, Debug)]
pub(super) struct Knob {
    pub(super) path: Path,
    pub(super) old: Value,
    /// It has none unless it is a number.
    pub(super) scale: Option<Scale>,
    /// Numbers to try first: the default, the kind's, and what a check nearly measured.
    pub(super) hints: Vec<f64>,
    /// Other values that are no numbers, each with the change in words.
    pub(super) choices: Vec<(Value, String)>,
    /// How large a change each of those is.
    pub(super) choice_size: f32,
    pub(super) suspicion: Suspicion,
    /// How near a check of it came to the other answer.
    gap: f32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Suspicion {
    /// Of an agent at fault: its body, its stack, the blamed layer, or a limit that it checked.
    Likely,
    /// Anything else of such an agent.
    Possible,
    /// Of another agent.
    Bystander,
}

/// A knob at another value.
#[derive(Clone, Debug)]
pub(super) struct Setting {
    pub(super) knob: Knob,
    pub(super) value: Value,
    pub(super) number: Option<f64>,
    /// The numbers between which it has been seen to work. An open end has none.
    pub(super) works: (Option<f64>, Option<f64>),
}

impl Knob {
    pub(super) fn new(path: Path, old: Value, suspicion: Suspicion) -> Self {
        Self {
            path,
            old,
            scale: None,
            hints: Vec::new(),
            choices: Vec::new(),
            choice_size: CHOICE_SIZE,
            suspicion,
            gap: 1.0,
        }
    }

    pub(super) fn at(&self, number: f64) -> Setting {
        let value = self.scale.as_ref().map_or(number.into(), |scale| scale.value(number));
        Setting { number: Some(number), ..self.with(value) }
    }

    pub(super) fn with(&self, value: Value) -> Setting {
        Setting { knob: self.clone(), value, number: None, works: (None, None) }
    }

    /// Its last field, with the one before if that is only an index.
    pub(super) fn name(&self) -> String {
        let path = self.path.to_string();
        let words = path.rsplit('/').position(|part| part.parse::<usize>().is_err());
        let parts: Vec<_> = path.split('/').collect();
        parts[parts.len() - 1 - words.unwrap_or(0)..].join("/")
    }
}

impl Setting {
    pub(super) fn size(&self) -> f32 {
        let both = self.knob.scale.as_ref().zip(self.number);
        both.map_or(self.knob.choice_size, |(scale, number)| scale.size(number))
    }
}

/// What decides which knobs there are.
pub(super) struct Scope<'a> {
    pub(super) registry: &'a Registry,
    pub(super) world: &'a World,
    pub(super) clues: &'a Clues,
    /// The agents that the faults concern.
    pub(super) patients: &'a BTreeSet<Name>,
    pub(super) only: &'a [String],
    pub(super) has_stall: bool,
}

impl Scope<'_> {
    pub(super) fn knobs(&self) -> Vec<Knob> {
        let (mut knobs, setup) = (Vec::new(), self.world.setup());
        let mut kinds_done = BTreeSet::new();
        let mut kinds = Vec::from_iter(kinds_in_use(setup));
        kinds.sort_by_key(|&kind| self.suspicion(kind));
        for kind in kinds.into_iter().filter(|&kind| self.may_change(kind)) {
            self.of_kind(kind, &mut kinds_done, &mut knobs);
        }
        self.of_agents(&mut knobs);
        for &team in setup.teams.keys() {
            for (layer, definition) in self.world.brain().layers(Owner::Team(team)) {
                let path = Path::Coach(team, params_of(layer));
                knobs.extend(self.within(path, &definition.schema, Suspicion::Possible, None));
            }
        }
        // Rules are the game's, as the level is, so they are changed only when asked for.
        for (layer, definition) in self.world.rules().filter(|_| !self.only.is_empty()) {
            let path = Path::Rule(params_of(layer));
            knobs.extend(self.within(path, &definition.schema, Suspicion::Possible, None));
        }
        let is_asked_for =
            |knob: &Knob| self.only.iter().any(|it| covers(it, &knob.path.to_string()));
        knobs.retain(|knob| self.only.is_empty() || is_asked_for(knob));
        knobs.sort_by(|a, b| a.suspicion.cmp(&b.suspicion).then(a.gap.total_cmp(&b.gap)));
        knobs
    }

    fn suspicion(&self, kind: Label) -> Suspicion {
        match self.clues.kinds.is_empty() || self.clues.kinds.contains(&kind) {
            true => Suspicion::Likely,
            false => Suspicion::Bystander,
        }
    }

    /// A change to the player or to a script only spares the others the situation. That is a cure
    /// only if an expectation says what the scene is for.
    fn may_change(&self, kind: Label) -> bool {
        !(is_scripted(self.world, kind) || walks_by_script(self.world, kind))
            || self.clues.kinds.contains(&kind)
            || !self.world.setup().expect.is_empty()
            || !self.only.is_empty()
    }

    /// `shared` has the layers of shared stacks that have been seen to.
    fn of_kind(&self, kind: Label, shared: &mut BTreeSet<Vec<String>>, knobs: &mut Vec<Knob>) {
        let (suspicion, spec) = (self.suspicion(kind), &self.world.setup().kinds[&kind]);
        let lesser = suspicion.max(Suspicion::Possible);
        knobs.extend(self.of_body(Path::KindBody(kind, Vec::new()), &spec.body, suspicion));
        let props = self.world.get(&Path::KindProps(kind, Vec::new())).unwrap_or_default();
        knobs.extend(of_props(&props, |key| Path::KindProps(kind, key), lesser));

        let outline = outline(self.world, self.registry, kind);
        for (layer, (name, definition)) in
            outline.layers.iter().zip(self.world.brain().layers(Owner::Kind(kind)))
        {
            let is_blamed = self.clues.layers.contains(&name);
            let suspicion = if is_blamed { suspicion } else { lesser };
            let path = Path::KindLayer(kind, params_of(name));
            knobs.extend(self.within(path, &definition.schema, suspicion, Some((kind, name))));
            if shared.insert(layer.place.clone()) {
                knobs.extend(swaps::of_layer(self, layer, definition, suspicion));
                let (home, _) = written_at(layer);
                // The part of its name after the shared kind's is its name in that kind.
                if let Some((_, own)) =
                    name.rsplit_once(&format!("{home}:")).filter(|_| home != kind)
                {
                    let path = Path::KindLayer(home, params_of(Label::intern(own)));
                    knobs.extend(self.within(path, &definition.schema, lesser, Some((kind, name))));
                }
            }
        }
        if self.has_stall && self.clues.kinds.contains(&kind) {
            knobs.extend(swaps::additions(self, kind));
        }
    }

    /// What an agent has of its own, which a change to its kind would not reach.
    fn of_agents(&self, knobs: &mut Vec<Knob>) {
        for (index, agent) in self.world.frame().agents.iter().enumerate() {
            let is_patient = self.patients.contains(&agent.name);
            let prefix = format!("agents/{}", agent.name);
            let is_asked_for = self.only.iter().any(|it| covers(&prefix, it));
            if !(is_asked_for || is_patient || index < MOST_AGENTS) || !self.may_change(agent.kind)
            {
                continue;
            }
            let suspicion = if is_patient {
                Suspicion::Likely
            } else {
                self.suspicion(agent.kind).max(Suspicion::Possible)
            };
            let own = |field| Path::Agent(agent.name.clone(), field);
            let mut all = self.of_body(own(AgentField::Body(Vec::new())), &agent.body, suspicion);
            all.extend(of_props(
                &edit::to_json(&agent.props),
                |key| own(AgentField::Props(key)),
                suspicion,
            ));
            for (name, definition) in self.world.brain().layers(Owner::Kind(agent.kind)) {
                let path = own(AgentField::Layer(params_of(name)));
                all.extend(self.within(
                    path,
                    &definition.schema,
                    suspicion,
                    Some((agent.kind, name)),
                ));
            }
            for mut knob in all {
                let path =
                    knob.path.to_string().replacen(&prefix, &format!("kinds/{}", agent.kind), 1);
                let kinds = path.parse().and_then(|path| self.world.get(&path)).unwrap_or_default();
                let is_same =
                    kinds == knob.old || (kinds.is_number() && kinds.as_f64() == knob.old.as_f64());
                if is_asked_for || !is_same {
                    knob.hints.extend(kinds.as_f64());
                    knobs.push(knob);
                }
            }
        }
    }

    fn of_body(&self, path: Path, body: &Body, suspicion: Suspicion) -> Vec<Knob> {
        let mut knobs = self.within(path, edit::body_fields(body).1, suspicion, None);
        // Walking through the others is no cure for being held up by them.
        knobs.retain(|knob| knob.old != true);
        knobs
    }

    /// The knobs in the struct at `path`. `layer` is the kind and name under which it traces.
    fn within(
        &self,
        path: Path,
        schema: &Value,
        suspicion: Suspicion,
        layer: Option<(Label, Label)>,
    ) -> Vec<Knob> {
        let (mut value, mut knobs) = (self.world.get(&path).unwrap_or_default(), Vec::new());
        edit::walk(&mut value, Schema::new(schema), &mut |found| {
            let mut path = path.clone();
            path.fields_mut().into_iter().for_each(|it| *it = found.fields.to_vec());
            let top_speed = layer.map(|(kind, _)| self.world.setup().kinds[&kind].body.max_speed());
            knobs.extend(self.of_field(
                Knob::new(path, found.value.clone(), suspicion),
                &found,
                top_speed,
            ));
        });
        for knob in &mut knobs {
            let old = knob.scale.as_ref().and_then(|scale| scale.old);
            let miss = layer.zip(old).and_then(|((kind, layer), old)| {
                self.clues.near_miss(kind, layer, &knob.name(), old)
            });
            if let Some((miss, old)) = miss.zip(old) {
                let measured = f64::from(miss.measured);
                knob.hints.push(nearest_round(measured * if measured > old { 1.2 } else { 0.8 }));
                knob.gap = miss.gap;
                if knob.suspicion == Suspicion::Possible {
                    knob.suspicion = Suspicion::Likely;
                }
            }
        }
        knobs
    }

    /// Points are left alone: they are the scene's starts, goals and routes.
    fn of_field(&self, mut knob: Knob, found: &Found<'_>, top_speed: Option<f32>) -> Vec<Knob> {
        let (name, old) = (knob.name(), knob.old.clone());
        let choice =
            |new: Value| (new.clone(), format!("{name} {} → {}", to_ron(&old), to_ron(&new)));
        let mut schema = found.schema;
        if let SchemaType::Optional(inner) = schema.describes() {
            schema = inner;
            if old.is_number() {
                knob.choices.push(choice(Value::Null));
                knob.choice_size = TOWARDS_USUAL + CHOICE_SIZE / 10.0;
            }
        }
        match (schema.describes(), &old) {
            (_, Value::String(text)) if ["condition", "score"].contains(&schema.format()) => {
                let threshold = |at: std::ops::Range<usize>| {
                    let mut scale = Scale::new(text[at.clone()].parse().ok(), Schema::ANY, None);
                    scale.within = Some((text[..at.start].to_owned(), text[at.end..].to_owned()));
                    Knob { scale: Some(scale), ..knob.clone() }
                };
                return numbers_in(text).into_iter().map(threshold).collect();
            }
            (SchemaType::Number, _) => {
                let default = found.schema.default_value().and_then(Value::as_f64);
                let is_speed = name.ends_with("speed") || name.ends_with("pace");
                let typical = default.or(top_speed.filter(|_| is_speed).map(f64::from));
                knob.scale = Some(Scale::new(old.as_f64(), schema, typical));
                knob.hints.extend(default);
            }
            (SchemaType::Flag, Value::Bool(flag)) => knob.choices.push(choice((!flag).into())),
            (SchemaType::Enum(variants), Value::String(_)) => {
                let others = variants.iter().filter(|it| it.data.is_none() && old != it.name);
                knob.choices.extend(others.map(|it| choice(it.name.into())));
            }
            (SchemaType::List(item), Value::Array(listed))
                if item.describes() == SchemaType::Kind =>
            {
                let kinds = kinds_in_use(self.world.setup()).into_iter().map(|kind| json!(kind));
                let with = |kind| choice(listed.iter().cloned().chain([kind]).collect());
                knob.choices.extend(kinds.filter(|kind| !listed.contains(kind)).map(with));
            }
            _ => {}
        }
        Vec::from_iter((knob.scale.is_some() || !knob.choices.is_empty()).then_some(knob))
    }
}

fn of_props(props: &Value, path: impl Fn(Vec<String>) -> Path, suspicion: Suspicion) -> Vec<Knob> {
    let knob = |(key, old): (&String, &Value)| {
        let mut knob =
            Knob::new(path(key.split('/').map(str::to_owned).collect()), old.clone(), suspicion);
        match old {
            Value::Bool(flag) => {
                knob.choices.push(((!flag).into(), format!("{key} {flag} → {}", !flag)))
            }
            _ => knob.scale = Some(Scale::new(Some(old.as_f64()?), Schema::ANY, None)),
        }
        Some(knob)
    };
    props.as_object().into_iter().flatten().filter_map(knob).collect()
}

fn params_of(layer: Label) -> LayerPath {
    LayerPath { layer, part: Part::Params, fields: Vec::new() }
}

/// Whether `path` is `start`, or goes on from it. A `*` in `start` is any one part.
pub(super) fn covers(start: &str, path: &str) -> bool {
    let mut parts = path.split('/');
    let mut wanted = start.trim().trim_end_matches('/').split('/');
    wanted.all(|wanted| parts.next().is_some_and(|part| wanted == "*" || wanted == part))
}
