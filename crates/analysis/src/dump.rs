//! A tick as one line of JSON.

use serde::{Serialize, Serializer};
use serde_json::value::RawValue;
use std::fmt;
use tickscope_core::{
    Action, Agent, Facts, Frame, Intent, Label, LayerDetail, Motion, Note, Pedals, Purpose, Source,
    Tick, Vec2, Vec3,
};

/// Frame N and the decisions made on it. `Display` gives the line, without its newline.
#[derive(Clone, Copy, Debug)]
pub struct DumpLine<'a>(&'a Tick);

impl<'a> DumpLine<'a> {
    /// The line for this tick.
    pub fn new(tick: &'a Tick) -> Self {
        Self(tick)
    }
}

/// A hash as dumps show it: sixteen hexadecimal digits.
pub fn hash_text(hash: u64) -> String {
    format!("{hash:016x}")
}

impl fmt::Display for DumpLine<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&serde_json::to_string(self).map_err(|_| fmt::Error)?)
    }
}

impl Serialize for DumpLine<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let tick = self.0;
        let Tick { frame, decisions, .. } = tick;
        let events = decisions.events.iter().map(|event| EventView {
            source: event.source.name(frame),
            layer: event.layer,
            what: event.what,
            other: event.other.and_then(|id| name_of(frame, id)),
        });
        let reports = decisions.reports.iter().map(|report| ReportView {
            name: report.source.name(frame),
            layer: LayerView::new(&report.note, report.detail.as_ref()),
        });
        LineView {
            tick: frame.tick,
            hash: hash_text(tick.hash),
            facts: &frame.facts,
            events: events.collect(),
            agents: tick.agents().map(|(agent, to)| AgentView::new(tick, agent, to)).collect(),
            reports: reports.collect(),
        }
        .serialize(serializer)
    }
}

#[derive(Serialize)]
struct LineView<'a> {
    tick: u64,
    hash: String,
    facts: &'a Facts,
    events: Vec<EventView<'a>>,
    agents: Vec<AgentView<'a>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    reports: Vec<ReportView<'a>>,
}

#[derive(Serialize)]
struct EventView<'a> {
    source: String,
    layer: Label,
    what: Label,
    other: Option<&'a str>,
}

#[derive(Serialize)]
struct ReportView<'a> {
    name: String,
    layer: LayerView<'a>,
}

#[derive(Serialize)]
struct AgentView<'a> {
    name: &'a str,
    kind: Label,
    team: Option<Label>,
    pos: Vec3,
    vel: Vec3,
    heading_deg: f32,
    target: Option<&'a str>,
    goal: Option<Vec2>,
    motion: MotionView,
    role: Option<Label>,
    purpose: &'static str,
    #[serde(skip_serializing_if = "Option::is_none")]
    action: Option<ActionView<'a>>,
    layers: Vec<LayerView<'a>>,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum MotionView {
    Hold,
    Velocity(Vec2),
    Drive { throttle: f32, steer_deg: f32, brake: f32 },
    Unknown,
}

#[derive(Serialize)]
#[serde(rename_all = "snake_case")]
enum ActionView<'a> {
    Kick { ball: Option<&'a str>, velocity: Vec2 },
    Unknown,
}

#[derive(Serialize)]
struct LayerView<'a> {
    behaviour: Label,
    why: &'a str,
    #[serde(skip_serializing_if = "Option::is_none")]
    mode: Option<Label>,
    #[serde(skip_serializing_if = "Option::is_none")]
    state: Option<&'a RawValue>,
    #[serde(skip_serializing_if = "<[_]>::is_empty", serialize_with = "as_map")]
    values: &'a [(Label, f32)],
}

impl<'a> AgentView<'a> {
    fn new(tick: &'a Tick, agent: &'a Agent, intent: &Intent) -> Self {
        let layers = tick.layers(Source::Agent(agent.id));
        Self {
            name: &agent.name,
            kind: agent.kind,
            team: agent.team,
            pos: agent.pos,
            vel: agent.vel,
            heading_deg: agent.heading.to_degrees(),
            target: intent.target.and_then(|id| name_of(&tick.frame, id)),
            goal: intent.goal,
            motion: match intent.motion {
                Motion::Hold => MotionView::Hold,
                Motion::Velocity(velocity) => MotionView::Velocity(velocity),
                Motion::Drive(Pedals { throttle, steer_deg, brake }) => {
                    MotionView::Drive { throttle, steer_deg, brake }
                }
                _ => MotionView::Unknown,
            },
            role: intent.role,
            purpose: purpose_name(intent.purpose),
            action: intent.action.map(|action| match action {
                Action::Kick { ball, velocity } => {
                    ActionView::Kick { ball: name_of(&tick.frame, ball), velocity }
                }
                _ => ActionView::Unknown,
            }),
            layers: layers.map(|(note, detail)| LayerView::new(note, detail)).collect(),
        }
    }
}

impl<'a> LayerView<'a> {
    fn new(note: &Note, detail: Option<&'a LayerDetail>) -> Self {
        Self {
            behaviour: note.layer,
            why: note.text(detail),
            mode: note.mode,
            state: detail
                .map(|detail| serde_json::from_str(&detail.state.0).unwrap_or(RawValue::NULL)),
            values: detail.map_or(&[], |detail| &detail.values),
        }
    }
}

/// Of two values with one name the last is kept, since a JSON object holds each key once.
fn as_map<S: Serializer>(values: &[(Label, f32)], serializer: S) -> Result<S::Ok, S::Error> {
    let is_last = |index: usize| values[index + 1..].iter().all(|later| later.0 != values[index].0);
    serializer.collect_map((0..values.len()).filter(|&index| is_last(index)).map(|i| values[i]))
}

pub(crate) fn name_of(frame: &Frame, id: tickscope_core::AgentId) -> Option<&str> {
    frame.agent(id).map(|agent| &*agent.name)
}

pub(crate) fn purpose_name(purpose: Purpose) -> &'static str {
    match purpose {
        Purpose::Travel => "travel",
        Purpose::Wait => "wait",
        Purpose::Circle => "circle",
        _ => "unknown",
    }
}
