//! The values of the selection that can be edited, with their schemas.

use super::{Engine, Fallible, Places, Subject};
use serde_json::{Value, json};
use std::sync::Arc;
use tickscope_core::edit::{self, AgentField, LayerPath, Part, Path};
use tickscope_core::fields::{self, AGENT_FIELDS, Use};
use tickscope_core::outline::Stacks;
use tickscope_core::{Agent, Brain, BrainEdit, Command, Definition, Label, Owner, World};
use tickscope_timeline::Snapshot;

pub(crate) struct Editables {
    pub(crate) subject: Subject,
    pub(crate) layers: Vec<LayerValues>,
    /// These three are left out where a game moves the agents.
    pub(crate) props: Option<Scoped>,
    pub(crate) body: Option<Scoped>,
    pub(crate) pose: Option<Block>,
    /// The kind, and its whole stack as it is written.
    pub(crate) stack: Option<(Label, Value)>,
    /// The places among its own values, and among its kind's.
    pub(crate) places: [Vec<Places>; 2],
}

pub(crate) struct LayerValues {
    pub(crate) name: Label,
    pub(crate) params: Scoped,
    /// Nothing before an agent's first frame.
    pub(crate) state: Option<Block>,
}

/// Values that an agent has by itself, and that its kind has.
pub(crate) struct Scoped {
    pub(crate) own: Block,
    pub(crate) kind: Option<Block>,
}

/// One struct.
pub(crate) struct Block {
    root: Path,
    pub(crate) value: Value,
    /// What the scenario gave it.
    pub(crate) original: Option<Value>,
    pub(crate) schema: Value,
}

impl Block {
    /// The path of one of its fields.
    pub(crate) fn path(&self, fields: &[String]) -> Path {
        let mut path = self.root.clone();
        if let Some(own) = path.fields_mut() {
            *own = fields.to_vec();
        } else if let Path::Agent(_, field) = &mut path {
            *field = fields.first().and_then(|name| pose_field(name)).unwrap_or(AgentField::At);
        }
        path
    }
}

/// The path whose value is a kind's whole stack.
pub(crate) fn stack_path(kind: Label) -> Path {
    Path::KindLayer(
        kind,
        LayerPath { layer: Label::new(Stacks::WHOLE), part: Part::Params, fields: Vec::new() },
    )
}

fn pose_field(name: &str) -> Option<AgentField> {
    match format!("agents/any/{name}").parse() {
        Ok(Path::Agent(_, field)) => Some(field),
        _ => None,
    }
}

impl Engine {
    pub(super) fn editables(
        &mut self,
        now: &Snapshot,
        subject: &Subject,
        tunes_game: bool,
    ) -> Fallible<Editables> {
        let (registry, setup) = (&self.registry, self.timeline.setup());
        let start = match (self.start.take(), now) {
            (Some(start), _) => start,
            (None, Snapshot::World(_)) => {
                Snapshot::World(Box::new(World::new(registry, setup.clone())?))
            }
            (None, Snapshot::Game(_, frame)) => {
                Snapshot::Game(Box::new(Brain::new(registry, setup)?), frame.clone())
            }
        };
        let mut editables = Reader { now, start: self.start.insert(start) }.editables(subject);
        if tunes_game {
            editables.body =
                editables.stack.as_ref().and_then(|(kind, _)| body_in_game(now, *kind));
        }
        let params = || editables.layers.iter().map(|layer| &layer.params);
        // An agent is dragged by its body, and needs no handle for where it is.
        let goal = editables.pose.iter().flat_map(Block::places).filter(|it| it.name != "at");
        let own = params().flat_map(|it| it.own.places()).chain(goal.clone()).collect();
        let shared = params()
            .flat_map(|it| it.kind.as_ref().unwrap_or(&it.own).places())
            .chain(goal)
            .collect();
        editables.places = [own, shared];
        Ok(editables)
    }
}

/// A game's recording has a kind's body only in its agents.
fn body_in_game(now: &Snapshot, kind: Label) -> Option<Scoped> {
    let agent = now.parts().1.agents.iter().find(|agent| agent.kind == kind)?;
    let (value, schema) = edit::body_fields(&agent.body);
    let root = Path::KindBody(kind, Vec::new());
    Some(Scoped { own: Block { root, value, original: None, schema: schema.clone() }, kind: None })
}

/// Tries the commands of a drag, or of text that is being typed, on a copy of the run.
pub(super) fn try_out(
    snapshot: &mut Snapshot,
    commands: &[Command],
) -> Result<(), tickscope_core::Error> {
    commands.iter().try_for_each(|command| match (&mut *snapshot, command) {
        (Snapshot::World(world), _) => world.apply(command.clone()),
        (Snapshot::Game(..), Command::Set { path: Path::KindBody(..), .. }) => Ok(()),
        (Snapshot::Game(brain, frame), Command::Set { path, value }) => {
            brain.edit(BrainEdit::at(path, value, frame)?)
        }
        (Snapshot::Game(..), _) => Ok(()),
    })
}

struct Reader<'a> {
    now: &'a Snapshot,
    start: &'a Snapshot,
}

impl Reader<'_> {
    fn editables(&self, subject: &Subject) -> Editables {
        let mut editables = Editables {
            subject: subject.clone(),
            layers: Vec::new(),
            props: None,
            body: None,
            pose: None,
            stack: None,
            places: Default::default(),
        };
        let (brain, frame) = self.now.parts();
        match (subject, self.now) {
            (Subject::Agent(name), _) => {
                let Some(agent) = frame.named(name) else { return editables };
                let path = |layer| Path::Agent(name.clone(), AgentField::Layer(layer));
                editables.layers =
                    self.layers(brain.layers(Owner::Kind(agent.kind)), path, Some(agent.kind));
                editables.stack = self.stack(agent.kind);
                if let Snapshot::World(_) = self.now {
                    (editables.body, editables.pose) = (self.body(agent), self.pose(agent));
                    editables.props = self.props(agent);
                }
            }
            (&Subject::Kind(kind), _) => {
                let alone = |own| Scoped { own, kind: None };
                let path = |layer| Path::KindLayer(kind, layer);
                (editables.layers, editables.stack) =
                    (self.layers(brain.layers(Owner::Kind(kind)), path, None), self.stack(kind));
                editables.props = self.props_at(Path::KindProps(kind, Vec::new())).map(alone);
                if let Snapshot::World(world) = self.now
                    && let Some(written) = world.setup().kinds.get(&kind)
                {
                    editables.body = self
                        .block(Path::KindBody(kind, Vec::new()), edit::body_fields(&written.body).1)
                        .map(alone);
                }
            }
            (&Subject::Coach(team), _) => {
                let path = |layer| Path::Coach(team, layer);
                editables.layers = self.layers(brain.layers(Owner::Team(team)), path, None);
            }
            (Subject::Rule(rule), Snapshot::World(world)) => {
                let rules = world.rules().filter(|(name, _)| name == rule);
                editables.layers = self.layers(rules, Path::Rule, None);
            }
            (Subject::Rule(_), Snapshot::Game(..)) => {}
        }
        editables
    }

    fn layers<'a>(
        &self,
        layers: impl Iterator<Item = (Label, &'a Arc<Definition>)>,
        path: impl Fn(LayerPath) -> Path,
        kind: Option<Label>,
    ) -> Vec<LayerValues> {
        let editables = |(name, definition): (Label, &Arc<Definition>)| {
            let whole = |part| LayerPath { layer: name, part, fields: Vec::new() };
            let params = |root| self.block(root, &definition.schema);
            let own = params(path(whole(Part::Params)))?;
            let kind = kind.and_then(|kind| params(Path::KindLayer(kind, whole(Part::Params))));
            let state = self.block(path(whole(Part::State)), &definition.state_schema);
            let state = state.map(|state| Block { original: None, ..state });
            Some(LayerValues { name, params: Scoped { own, kind }, state })
        };
        layers.filter_map(editables).collect()
    }

    fn body(&self, agent: &Agent) -> Option<Scoped> {
        let (_, schema) = edit::body_fields(&agent.body);
        let own =
            self.block(Path::Agent(agent.name.clone(), AgentField::Body(Vec::new())), schema)?;
        Some(Scoped { own, kind: self.block(Path::KindBody(agent.kind, Vec::new()), schema) })
    }

    fn stack(&self, kind: Label) -> Option<(Label, Value)> {
        Some((kind, self.now.get(&stack_path(kind)).ok()?))
    }

    fn props(&self, agent: &Agent) -> Option<Scoped> {
        let own = self.props_at(Path::Agent(agent.name.clone(), AgentField::Props(Vec::new())))?;
        Some(Scoped { own, kind: self.props_at(Path::KindProps(agent.kind, Vec::new())) })
    }

    /// Props have no schema of their own, but each keeps the type that it has.
    fn props_at(&self, root: Path) -> Option<Block> {
        let value = self.now.get(&root).ok()?;
        let field = |(key, prop): (&String, &Value)| {
            let ty = match prop {
                Value::Bool(_) => "boolean",
                Value::Number(_) => "number",
                _ => "string",
            };
            (key.clone(), json!({"type": ty}))
        };
        let fields: Value = value.as_object()?.iter().map(field).collect();
        self.block(root, &json!({"type": "object", "properties": fields}))
    }

    fn pose(&self, agent: &Agent) -> Option<Block> {
        let path = |field| Path::Agent(agent.name.clone(), field);
        let read = |name| Some((name, self.now.get(&path(pose_field(name)?)).ok()?));
        let names = fields::with(AGENT_FIELDS, Use::Edit).map(|field| field.name);
        let (value, schema) = (names.map(read).collect::<Option<_>>()?, fields::editable_schema());
        Some(Block { root: path(AgentField::At), value, original: None, schema })
    }

    fn block(&self, root: Path, schema: &Value) -> Option<Block> {
        let (value, original) = (self.now.get(&root).ok()?, self.start.get(&root).ok());
        Some(Block { root, value, original, schema: schema.clone() })
    }
}
