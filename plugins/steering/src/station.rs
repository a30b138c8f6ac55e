//! `steering.interpose` and `steering.formation`: keeping a place that others define.
//!
//! Each sets the goal and walks straight to it. A pathing layer after it finds a way round walls.

use crate::moves::{arrival, target, top_speed};
use std::f32::consts::TAU;
use tickscope_core::prelude::*;
use tickscope_nav::{no_wall_between, sweep_circle};

const STATION: Pen = Pen::new("station", Meaning::Guide);

/// Stands between the target and someone that it protects.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Interpose {
    /// It protects the agent of these kinds that is nearest to the target; by default, any but its own kind.
    protects: Vec<KindName>,
    /// Where it stands, from 0 (on the one protected) to 1 (on the target).
    #[schemars(range(min = 0.0, max = 1.0))]
    share: f32,
}

impl Default for Interpose {
    fn default() -> Self {
        Self { protects: Vec::new(), share: 0.5 }
    }
}

impl Behaviour for Interpose {
    const NAME: &'static str = "steering.interpose";
    type State = ();

    fn decide(&self, (): &mut (), intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(threat) = target(intent, cx).map(|threat| threat.agent) else { return };
        let is_protected = |agent: &Agent| match self.protects[..] {
            [] => agent.kind != cx.me.kind,
            _ => agent.id != cx.me.id && self.protects.contains(&KindName(agent.kind)),
        };
        let Some(ward) = cx.senses.nearest(threat, is_protected) else {
            cx.trace.why("nobody to protect");
            return;
        };
        let place = threat.at() + ward.offset * (1.0 - self.share);
        let off = keep_station(
            place,
            ward.agent.velocity().lerp(threat.velocity(), self.share),
            intent,
            cx,
        );
        cx.trace.line(STATION, threat.at(), threat.at() + ward.offset);
        cx.trace.why("getting between them").detail(format_args!(
            "getting between {} and {}, {off:.1} m from the spot",
            threat.name, ward.agent.name
        ));
    }
}

/// Keeps a slot in a formation that the target leads.
#[derive(Clone, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Formation {
    /// How the slots are laid out.
    shape: Layout,
    /// The distance between neighbouring slots, in metres.
    #[schemars(range(min = 0.01, max = 1000.0))]
    spacing: f32,
    /// Its slot, from 0. By default the agents of its kind and starting target take them in order,
    /// and close ranks when one goes.
    #[schemars(range(max = 10_000))]
    slot: Option<u32>,
}

#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
enum Layout {
    /// A V behind the leader.
    Wedge,
    /// Abreast of the leader.
    Line,
    /// In file behind the leader.
    Column,
    /// Evenly round the leader.
    Ring,
}

impl Default for Formation {
    fn default() -> Self {
        Self { shape: Layout::Wedge, spacing: 2.0, slot: None }
    }
}

#[derive(Clone, Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct Facing {
    /// The way that the formation faces, in radians. It trails the leader's turns.
    heading: Option<f32>,
}

impl Formation {
    /// Where a slot is in spacings, with x ahead of the leader and y to its left.
    fn place(&self, slot: u32, count: u32) -> Vec2 {
        let (rank, side) = ((slot / 2 + 1) as f32, if slot.is_multiple_of(2) { 1.0 } else { -1.0 });
        match self.shape {
            Layout::Wedge => Vec2::new(-1.0, side).normalize() * rank,
            Layout::Line => Vec2::new(0.0, side * rank),
            Layout::Column => Vec2::new(-(slot as f32) - 1.0, 0.0),
            Layout::Ring => {
                math::direction(TAU * (slot as f32 + 0.5) / count as f32)
                    * (count as f32 / TAU).max(1.0)
            }
        }
    }
}

impl Behaviour for Formation {
    const NAME: &'static str = "steering.formation";
    type State = Facing;

    fn decide(&self, facing: &mut Facing, intent: &mut Intent, cx: &mut Cx<'_>) {
        let Some(leader) = target(intent, cx).map(|leader| leader.agent) else { return };
        let (me, dt) = (cx.me, cx.senses.dt);
        let squad = cx.senses.agents.iter().filter(|agent| {
            agent.kind == me.kind && agent.target == me.target && agent.id != leader.id
        });
        let (before, count) = squad.fold((0, 0), |(before, count), agent| {
            (before + u32::from(agent.id < me.id), count + 1)
        });
        let slot = self.slot.unwrap_or(before);

        // The formation wheels no faster than its outermost member can follow.
        let reach = self.place(count.max(1) - 1, count.max(1)).length() * self.spacing;
        let speed = top_speed(None, intent, me);
        let most = (speed - leader.speed()).max(0.1 * speed) / reach * dt;
        let was = facing.heading.unwrap_or(leader.course());
        let turn = math::wrap_angle(leader.course() - was).clamp(-most, most);
        facing.heading = Some(math::wrap_angle(was + turn));

        let offset = math::rotate(self.place(slot, count.max(slot + 1)) * self.spacing, was);
        let off = keep_station(
            tuck_in(leader.at(), offset, cx),
            leader.velocity() + offset.perp() * turn / dt,
            intent,
            cx,
        );
        cx.trace
            .why("keeping its slot")
            .detail(format_args!("keeping slot {slot} by {}, {off:.1} m from it", leader.name));
    }
}

/// The slot at `offset` from the leader, slid along any wall that would part the two.
fn tuck_in(leader: Vec2, offset: Vec2, cx: &mut Cx<'_>) -> Vec2 {
    /// The room that a slot keeps from a wall, as a share of the body's radius.
    const BERTH: f32 = 1.25;
    let (level, radius) = (cx.senses.level(), BERTH * cx.me.radius());
    let Some(wall) = sweep_circle(level, leader, offset, radius) else { return leader + offset };
    cx.trace.check("no wall parts the slot from the leader", false);
    let touch = leader + offset.clamp_length_max(wall.distance);
    let along = (leader + offset - touch).reject_from_normalized(wall.normal);
    let slid = sweep_circle(level, touch, along, radius)
        .map_or(along, |it| along.clamp_length_max(it.distance));
    if no_wall_between(level, leader, touch + slid) { touch + slid } else { touch }
}

/// Makes for a place that moves at `drift`, and returns how far off it is.
fn keep_station(place: Vec2, drift: Vec2, intent: &mut Intent, cx: &mut Cx<'_>) -> f32 {
    let offset = cx.offset_to(place);
    intent.goal = Some(cx.senses.level().wrap(place));
    intent.motion = Motion::Velocity(arrival(offset, drift, top_speed(None, intent, cx.me), cx));
    if cx.trace.at_most(("off by", offset.length()), ("its radius", cx.me.radius())) {
        intent.purpose = Purpose::Wait;
    }
    cx.trace.cross(STATION, cx.me.at() + offset);
    offset.length()
}
