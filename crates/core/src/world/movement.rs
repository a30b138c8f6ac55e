//! The part of a tick in which bodies move.

use super::World;
use crate::kinematic::{Kinematic, keep_from_barred};
use crate::{Agent, Contact, Frame, Intent, Movement, Physics, PhysicsKind};

impl World {
    /// `before` is a copy of the frame as it is now.
    pub(super) fn move_bodies(&mut self, before: &Frame, intents: &[Intent]) -> Vec<Contact> {
        let (mut contacts, on_trails) = (Vec::new(), self.on_trails());
        let Frame { agents, level, dt, .. } = &mut self.frame;
        let mut step = |physics: &mut dyn Physics, agents: &mut [Agent], intents: &[Intent]| {
            let (dt, contacts, threads) = (*dt, &mut contacts, &self.brain.threads);
            physics.step(Movement { agents, intents, level, dt, contacts, threads });
        };
        let is_solid = |agent: &Agent| agent.body.is_solid();
        if self.setup.physics == PhysicsKind::Kinematic || agents.iter().all(is_solid) {
            step(&mut *self.physics.0, agents, intents);
        } else {
            // A backend never learns of a body that is not solid, so nothing can bump into one.
            let mut parts: [(Vec<Agent>, Vec<Intent>); 2] = Default::default();
            for (agent, intent) in agents.drain(..).zip(intents) {
                parts[usize::from(is_solid(&agent))].extend([(agent, *intent)]);
            }
            let [(mut loose, loose_intents), (mut solid, solid_intents)] = parts;
            step(&mut Kinematic, &mut loose, &loose_intents);
            step(&mut *self.physics.0, &mut solid, &solid_intents);
            let mut parts = [loose.into_iter(), solid.into_iter()];
            let in_order = before.agents.iter().map(|agent| usize::from(is_solid(agent)));
            agents.extend(in_order.filter_map(|part| parts[part].next()));
        }

        if level.bars_any() {
            for (agent, was) in agents.iter_mut().zip(&before.agents) {
                keep_from_barred(level, agent, was.at(), before.dt);
            }
        }
        for (index, point) in &on_trails {
            let agent = &mut agents[*index];
            (agent.pos, agent.vel) = (point.at.extend(agent.pos.z), point.velocity.extend(0.0));
        }
        let wraps = level.wrap_size().is_some();
        for (index, (agent, intent)) in agents.iter_mut().zip(intents).enumerate() {
            if wraps {
                agent.pos = level.wrap(agent.at()).extend(agent.pos.z);
            }
            self.brain.finish_move(agent, before, index, intent);
        }
        for (index, point) in on_trails {
            (agents[index].heading, agents[index].chassis) = (point.heading, None);
        }
        contacts
    }
}
