//! Other stacks for a kind: one layer swapped for another with its job, or a missing job filled.

use super::knobs::{Knob, Scope, Suspicion};
use crate::layers::{jobs, stack_path, written_at};
use serde_json::{Value, json};
use tickscope_core::edit::{self, Schema};
use tickscope_core::outline::LayerOutline;
use tickscope_core::{Definition, Job, Label, Role};

/// A new layer is so much larger a change, unless it replaces one of its own family.
const OTHER_PLUGIN: f32 = 0.3;

/// A knob for each behaviour that could stand in for this layer. It keeps the parameters that both have.
pub(super) fn of_layer(
    scope: &Scope<'_>,
    layer: &LayerOutline,
    own: &Definition,
    suspicion: Suspicion,
) -> Vec<Knob> {
    let Some(job) = own.job.filter(|job| !matches!(job, Job::Script | Job::Player)) else {
        return Vec::new();
    };
    let (kind, place) = written_at(layer);
    let swap = |other: &Definition| {
        let words = format!("{} → {}", own.name, other.name);
        let mut knob = restacked(scope, kind, words, suspicion, |stack| {
            let written = edit::field(stack, place).ok()?;
            let params = written[1].as_object()?.clone().into_iter();
            let kept = params.filter(|(name, _)| Schema::new(&other.schema).field(name).is_some());
            *written = json!([other.name, Value::from_iter(kept)]);
            Some(())
        })?;
        knob.choice_size -= if other.plugin == own.plugin { OTHER_PLUGIN } else { 0.0 };
        Some(knob)
    };
    with_job(scope, job).filter(|other| other.name != own.name).filter_map(swap).collect()
}

/// For a kind that has no mover or no avoidance, a knob for each that it could be given.
pub(super) fn additions(scope: &Scope<'_>, kind: Label) -> Vec<Knob> {
    let is_missing = |job: &Job| jobs(scope.world, kind).all(|other| other != Some(*job));
    let add = |new: &Definition| {
        restacked(scope, kind, format!("add {}", new.name), Suspicion::Likely, |stack| {
            let layers = stack.as_array_mut().filter(|layers| !layers.is_empty())?;
            // Avoidance bends what a mover asks for, and a person overrules both.
            let goes_after = |layer: &Value| {
                let found = scope
                    .registry
                    .definition(Role::Behaviour, layer[0].as_str().unwrap_or_default());
                found.is_ok_and(|it| matches!(it.job, Some(Job::Avoid | Job::Player)))
            };
            let place = layers.iter().position(goes_after).unwrap_or(layers.len());
            layers.insert(place, json!([new.name, {}]));
            Some(())
        })
    };
    let missing = [Job::Move, Job::Avoid].into_iter().filter(is_missing);
    missing.flat_map(|job| with_job(scope, job)).filter_map(add).collect()
}

fn with_job<'a>(scope: &Scope<'a>, job: Job) -> impl Iterator<Item = &'a Definition> {
    let plugins = scope.world.brain().plugins();
    let all = scope.registry.definitions().map(|it| &**it);
    all.filter(move |it| it.job == Some(job) && plugins.contains(&(it.plugin, true)))
}

fn restacked(
    scope: &Scope<'_>,
    kind: Label,
    words: String,
    suspicion: Suspicion,
    change: impl FnOnce(&mut Value) -> Option<()>,
) -> Option<Knob> {
    let path = stack_path(kind);
    let mut stack = scope.world.get(&path).ok()?;
    let mut knob = Knob::new(path, stack.clone(), suspicion);
    change(&mut stack)?;
    knob.choices.push((stack, words));
    knob.choice_size += OTHER_PLUGIN;
    Some(knob)
}
