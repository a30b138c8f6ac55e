//! One fixed step: from the entities to a frame, and from its decisions back.

use crate::{Acted, Agent, Ai, Intent, Noticed, Refused};
use bevy_ecs::entity_disabling::Disabled;
use bevy_ecs::prelude::*;
use bevy_ecs::system::SystemParam;
use bevy_math::{Affine3A, Quat, Vec3};
use bevy_time::Time;
use bevy_transform::components::Transform;
use bevy_transform::helper::TransformHelper;
use std::sync::Arc;
use tickscope::{Action, AgentId, Body, Error, Notice, Tick, unknown_name};

type Agents<'w, 's> = Query<
    'w,
    's,
    (Entity, &'static mut Agent, &'static Transform, Option<&'static Name>, Has<Disabled>),
    Allow<Disabled>,
>;

#[derive(SystemParam)]
pub(crate) struct Outbox<'w> {
    actions: MessageWriter<'w, Acted>,
    notices: MessageWriter<'w, Noticed>,
    refusals: MessageWriter<'w, Refused>,
}

/// An agent that is in this frame, and where.
struct Present {
    entity: Entity,
    place: Vec3,
    rotation: Quat,
    to_parent: Option<Affine3A>,
}

impl Outbox<'_> {
    fn refuse(&mut self, agent: Option<Entity>, error: Error) {
        log::error!("{error}");
        self.refusals.write(Refused { agent, error });
    }
}

pub(crate) fn think(
    mut ai: ResMut<'_, Ai>,
    time: Res<'_, Time>,
    (mut agents, mut intents): (Agents<'_, '_>, Query<'_, '_, &mut Intent>),
    (parents, transforms): (Query<'_, '_, &ChildOf>, TransformHelper<'_, '_>),
    mut outbox: Outbox<'_>,
) {
    let mut present = Vec::new();
    for entity in call_roll(&mut ai, &agents, &mut outbox) {
        let Ok((_, _, own, ..)) = agents.get(entity) else { continue };
        // A `GlobalTransform` is as old as the last drawn frame.
        let parent = parents.get(entity).ok();
        let parent = parent.and_then(|it| transforms.compute_global_transform(it.parent()).ok());
        let global = parent.map_or(*own, |parent| (parent * *own).compute_transform());
        let to_parent = parent.map(|parent| parent.affine().inverse());
        present.push(Present {
            entity,
            place: global.translation,
            rotation: global.rotation,
            to_parent,
        });
    }
    // Whoever is not in the frame, as when its `Agent` was removed, must not keep walking.
    for mut intent in &mut intents {
        *intent = Intent { rotation: intent.rotation, ..Intent::default() };
    }
    if let Some(tick) = decide(&mut ai, time.delta_secs(), &present, &mut agents, &mut outbox) {
        for &Present { entity, to_parent, .. } in &present {
            let Some(index) = ai.id(entity).and_then(|id| tick.frame.index_of(id)) else {
                continue;
            };
            if let Ok((_, mut agent, ..)) = agents.get_mut(entity) {
                let agent = agent.bypass_change_detection();
                agent.props = tick.frame.agents[index].props.clone();
                agent.new_props.clear();
                agent.new_params.clear();
            }
            if let Ok(mut intent) = intents.get_mut(entity) {
                *intent = Intent { to_parent, ..intent_of(&ai, &tick, index) };
            }
            outbox.actions.write_batch(action_of(&ai, &tick, (entity, index)));
        }
    }
    for notice in ai.notices() {
        match notice {
            Notice::Saved(_) | Notice::Tuned(_) => log::info!("{notice}"),
            _ => log::warn!("{notice}"),
        }
        outbox.notices.write(Noticed(notice));
    }
}

/// Follows spawning, despawning and disabling, and gives the entities that can be in a frame.
fn call_roll(ai: &mut Ai, agents: &Agents<'_, '_>, outbox: &mut Outbox<'_>) -> Vec<Entity> {
    let Ai { game, roster, .. } = ai;
    roster.retain(|entity| agents.contains(entity)).into_iter().for_each(|id| game.forget(id));
    let mut present = Vec::new();
    for (entity, agent, _, name, is_disabled) in agents {
        roster.admit(entity, name.map(Name::as_str), &agent.kind);
        let Some(known) = roster.known.get_mut(&entity) else { continue };
        let kinds = &game.setup().kinds;
        if !kinds.contains_key(&*agent.kind) {
            if known.refused_kind.replace(agent.kind.clone()).as_ref() != Some(&agent.kind) {
                let names = kinds.keys().map(|kind| kind.as_str());
                outbox.refuse(Some(entity), unknown_name("kind", &agent.kind, names));
            }
        } else if !is_disabled {
            present.push(entity);
        } else if game.last_tick().is_some_and(|it| it.frame.agent(AgentId(known.id)).is_some()) {
            // It comes back with its states.
            game.suspend(known.id).unwrap_or_else(|error| outbox.refuse(Some(entity), error));
        }
    }
    present
}

/// A frame that is refused for one agent's new prop or parameter is tried again without that.
fn decide(
    ai: &mut Ai,
    dt: f32,
    present: &[Present],
    agents: &mut Agents<'_, '_>,
    outbox: &mut Outbox<'_>,
) -> Option<Arc<Tick>> {
    let mut count = 0;
    ai.stimuli.retain(|stimulus| {
        let checked =
            stimulus.check(count).map_err(|it| outbox.refuse(None, Error::new(it.message())));
        count += usize::from(checked.is_ok());
        checked.is_ok()
    });
    loop {
        let error = match describe(ai, dt, present, agents) {
            Ok(tick) => {
                (ai.stimuli, ai.facts) = Default::default();
                return Some(tick);
            }
            Err(error) => error,
        };
        let place = error.place().join("/");
        let culprit = ai.roster.known.iter().find_map(|(&entity, known)| {
            Some((entity, place.strip_prefix(&format!("agents/{}/", known.name))?))
        });
        outbox.refuse(culprit.map(|(entity, _)| entity), error);
        let (entity, path) = culprit?;
        let (_, mut agent, ..) = agents.get_mut(entity).ok()?;
        let count = agent.new_props.len() + agent.new_params.len();
        agent.new_params.retain(|(other, _)| other != path);
        // A very long key is cut short in the error.
        let key = path.strip_prefix("props/");
        agent.new_props.retain(|(other, _)| key.is_none_or(|key| format!("{other:.80}") != key));
        (agent.new_props.len() + agent.new_params.len() < count).then_some(())?;
    }
}

fn describe(
    ai: &mut Ai,
    dt: f32,
    present: &[Present],
    agents: &Agents<'_, '_>,
) -> Result<Arc<Tick>, Error> {
    let Ai { game, space, roster, input, stimuli, facts } = ai;
    let is_car = |kind: &str| game.setup().kinds[kind].body.car().is_some();
    let cars: Vec<_> = game.setup().kinds.keys().copied().filter(|kind| is_car(kind)).collect();
    let mut frame = game.frame(dt);
    frame.input(*input);
    stimuli.iter().for_each(|stimulus| frame.emit(stimulus.clone()));
    for (name, fact) in facts {
        match fact {
            Some(fact) => frame.fact(name, fact.clone()),
            None => frame.withdraw_fact(name),
        }
    }
    for Present { entity, place, rotation, .. } in present {
        let (Ok((_, agent, ..)), Some(known)) = (agents.get(*entity), roster.known.get(entity))
        else {
            continue;
        };
        let told = frame.agent(known.id, &agent.kind, space.to_plane(*place));
        told.name(&known.name).z(space.height(*place)).suspended(agent.suspended);
        if told.is_new() || agent.faces_with_transform || cars.iter().any(|it| *it == &*agent.kind)
        {
            told.heading(space.heading(*rotation));
        }
        agent.team.iter().for_each(|team| _ = told.team(team));
        agent.goal.iter().for_each(|&goal| _ = told.goal(space.to_plane(goal)));
        let target = agent.target.and_then(|target| roster.known.get(&target));
        target.iter().for_each(|target| _ = told.target(target.id));
        agent.new_props.iter().for_each(|(key, value)| _ = told.prop(key, value.clone()));
        agent.new_params.iter().for_each(|(path, value)| _ = told.set(path, value));
    }
    frame.think()
}

fn intent_of(ai: &Ai, tick: &Tick, index: usize) -> Intent {
    let (agent, raw, dt) =
        (&tick.frame.agents[index], tick.decisions.intents()[index], tick.frame.dt);
    let (velocity, heading) = match agent.body {
        Body::Disc(disc) => {
            let velocity = disc.next_velocity(agent.velocity(), raw.motion, dt);
            (velocity, disc.next_heading(agent.heading, velocity, raw.face, dt))
        }
        _ => (Default::default(), agent.heading),
    };
    Intent {
        velocity: ai.space.to_world(velocity),
        rotation: ai.space.rotation(heading),
        target: raw.target.and_then(|id| ai.entity(id)),
        move_status: agent.move_status,
        raw,
        to_parent: None,
    }
}

fn action_of(ai: &Ai, tick: &Tick, (agent, index): (Entity, usize)) -> Option<Acted> {
    let (name, target) = match tick.decisions.intents()[index].action? {
        Action::Use { name, target, .. } => (name.as_str(), target),
        Action::Kick { ball, .. } => ("kick", Some(ball)),
        _ => return None,
    };
    Some(Acted { agent, name, target: target.and_then(|id| ai.entity(id)) })
}
