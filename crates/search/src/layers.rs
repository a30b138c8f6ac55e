//! Questions about a kind's layers, and editing its stack as data.

use serde_json::Value;
use std::collections::BTreeSet;
use tickscope_core::outline::{LayerOutline, Outline, Stacks};
use tickscope_core::{AgentSpec, Command, Job, Label, Owner, Registry, Setup, World, edit};

/// The entries of `agents`, and then those that commands spawn.
pub(crate) fn all_specs(setup: &Setup) -> impl Iterator<Item = &AgentSpec> {
    let spawned = setup.commands.iter().filter_map(|due| match &due.command {
        Command::Spawn(spec) => Some(&**spec),
        _ => None,
    });
    setup.agents.iter().chain(spawned)
}

/// The kinds that have agents.
pub(crate) fn kinds_in_use(setup: &Setup) -> BTreeSet<Label> {
    all_specs(setup).filter(|spec| spec.count > 0).map(|spec| spec.kind).collect()
}

pub(crate) fn jobs(world: &World, kind: Label) -> impl Iterator<Item = Option<Job>> {
    world.brain().layers(Owner::Kind(kind)).map(|(_, definition)| definition.job)
}

/// Whether it has layers, and each only follows a script or a person.
pub(crate) fn is_scripted(world: &World, kind: Label) -> bool {
    let mut jobs = jobs(world, kind).peekable();
    jobs.peek().is_some() && jobs.all(|job| matches!(job, Some(Job::Script | Job::Player)))
}

/// Whether it has a script, and no mover to find the way.
pub(crate) fn walks_by_script(world: &World, kind: Label) -> bool {
    jobs(world, kind).any(|job| job == Some(Job::Script))
        && jobs(world, kind).all(|job| job != Some(Job::Move))
}

pub(crate) fn stack_path(kind: Label) -> edit::Path {
    let layer = Label::new(Stacks::WHOLE);
    edit::Path::KindLayer(
        kind,
        edit::LayerPath { layer, part: edit::Part::Params, fields: Vec::new() },
    )
}

/// The shape of a kind's stack on the world's present tick.
pub(crate) fn outline(world: &World, registry: &Registry, kind: Label) -> Outline {
    let mut now = Setup::default();
    for &name in world.setup().kinds.keys() {
        now.kinds.insert(name, Default::default());
        set_stack(&mut now, name, &world.get(&stack_path(name)).unwrap_or_default());
    }
    Outline::new(&Stacks::new(&now), kind, Some(registry)).unwrap_or_default()
}

pub(crate) fn set_stack(setup: &mut Setup, kind: Label, stack: &Value) {
    let spec = |layer: &Value| tickscope_core::LayerSpec {
        name: layer[0].as_str().unwrap_or_default().to_owned(),
        params: layer[1].clone(),
    };
    if let Some(kind) = setup.kinds.get_mut(&kind) {
        kind.stack = stack.as_array().into_iter().flatten().map(spec).collect();
    }
}

/// The kind in whose stack a layer is written, and the way to it within that stack.
pub(crate) fn written_at(layer: &LayerOutline) -> (Label, &[String]) {
    (Label::intern(&layer.place[1]), &layer.place[3..])
}
