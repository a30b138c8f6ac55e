//! What a world does for a scenario that was made from a recording.

use super::World;
use crate::{Agent, AgentSpec, Chassis, Label, LayerSpec, RestagedAgent, TrailPoint, math};
use glam::Vec3;
use serde_json::Value;
use std::collections::BTreeMap;
use std::sync::Arc;

impl World {
    pub(super) fn restaged_agent(&self, name: &str) -> Option<&RestagedAgent> {
        self.setup.restaged.as_ref()?.agents.get(name)
    }

    /// Gives a new agent what its entry cannot say.
    pub(super) fn restage_agent(&self, agent: &mut Agent, spec: &AgentSpec) {
        let Some(kept) = self.restaged_agent(&agent.name) else { return };
        // Unless someone has given it another heading since.
        let exact = kept.heading_rad.filter(|it| spec.heading_deg == Some(it.to_degrees()));
        agent.heading = exact.unwrap_or(agent.heading);
        if self.frame.tick > 0 {
            return;
        }
        (agent.course, agent.move_status) = (kept.course_rad, kept.move_status);
        if let Some((rotation, angular_velocity, rise)) = kept.chassis
            && math::wrap_angle(math::angle_of((rotation * Vec3::X).truncate()) - agent.heading)
                .abs()
                < 1e-4
        {
            agent.chassis =
                Some(Box::new(Chassis { rotation, angular_velocity, ..Chassis::default() }));
            agent.vel.z = rise;
        }
    }

    pub(super) fn restage_rules(&mut self) {
        let Some(restaged) = &self.setup.restaged else { return };
        for rule in &mut self.rules {
            let refused =
                restaged.rules.get(&rule.name).and_then(|state| rule.restage(state).err());
            let refused = refused.map(|it| it.within(rule.name).within("rules").within("restaged"));
            Arc::make_mut(&mut self.brain.left_out).extend(refused);
        }
        self.frame.facts = restaged.facts.clone();
    }

    /// Each rule as a scenario would write it now, and the states that are not fresh.
    #[doc(hidden)]
    pub fn written_rules(&self) -> (Vec<LayerSpec>, BTreeMap<Label, Value>) {
        let specs = self.rules.iter().map(|rule| LayerSpec {
            name: rule.definition.name.to_string(),
            params: rule.written_params(),
        });
        let states = self.rules.iter().filter_map(|it| Some((it.name, it.written_state(0)?)));
        (specs.collect(), states.collect())
    }

    /// The index of each agent that follows its trail, and where that has it after this tick.
    pub(super) fn on_trails(&self) -> Vec<(usize, TrailPoint)> {
        let next = self.frame.tick + 1;
        let Some(restaged) = self.setup.restaged.as_ref().filter(|it| next < it.ticks) else {
            return Vec::new();
        };
        let places = restaged.follow.iter().filter_map(|name| {
            let kept = restaged.agents.get(name)?;
            let index = self.frame.index_of(kept.id_at(self.frame.tick))?;
            (self.frame.agents[index].name == *name).then_some((index, kept.on_trail(next)?))
        });
        places.collect()
    }
}
