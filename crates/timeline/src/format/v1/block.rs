//! The ticks of a block.

use super::columns::{self, AgentWords, ColumnsFile};
use super::copies::{BodyFile, FactsFile, InputFile};
use super::labels::{LabelId, LabelReader, LabelWriter};
use super::trace::{DetailFile, EventFile, NoteFile, OutlineFile, ReportFile};
use crate::format::block::{MOST_AGENT_TICKS, MOST_NOTES};
use crate::format::bytes::Bytes;
use crate::format::command::{AppliedFile, EditFile};
use crate::format::failure::FailureFile;
use crate::format::{Damage, Written, each};
use serde::{Deserialize, Serialize};
use std::collections::HashMap;
use std::sync::Arc;
use tickscope_core::{
    Agent, AgentId, Chassis, Decisions, Frame, Level, Name, Note, Quat, Tick, Vec2, Vec3, Wheel,
    limits,
};

/// A rotation, an angular velocity, and seven numbers for each wheel.
const CHASSIS_NUMBERS: usize = 7 + 4 * 7;

#[derive(Serialize, Deserialize)]
pub(in crate::format) struct BlockFile<Later> {
    labels: Vec<String>,
    #[serde(rename = "stances")]
    profiles: Vec<ProfileFile>,
    ticks: Vec<TickFile>,
    /// Whatever later formats add.
    #[serde(default)]
    pub(in crate::format) later: Later,
}

/// All that is not a number about an agent on a tick: its intent's outline, its notes, whether it
/// has a starting goal, its starting target, and whether it has a chassis. Many agents share one.
#[derive(Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
struct ProfileFile(OutlineFile, Vec<NoteFile>, bool, Option<AgentId>, bool);

/// Who is in the frame.
#[derive(Serialize, Deserialize)]
struct RosterFile {
    bodies: Vec<BodyFile>,
    /// The step from the id before, the name, the kind, the team and the body.
    agents: Vec<(u64, Name, LabelId, Option<LabelId>, u32)>,
}

/// `roster` and `facts` are left out while they are as on the tick before.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct TickFile {
    time: f64,
    dt: f32,
    hash: u64,
    state_hash: u64,
    level: usize,
    input: InputFile,
    facts: Option<FactsFile>,
    #[serde(rename = "cast")]
    roster: Option<RosterFile>,
    columns: ColumnsFile,
    chassis: Bytes,
    details: Vec<DetailFile>,
    reports: Vec<ReportFile>,
    events: Vec<EventFile>,
    failures: Vec<FailureFile>,
    edits: Vec<EditFile>,
    commands: Vec<AppliedFile>,
}

/// A block, and the levels that it refers to by number.
pub(in crate::format) fn encode<Later>(
    ticks: &[Arc<Tick>],
    later: Later,
) -> Written<(BlockFile<Later>, Vec<Arc<Level>>)> {
    let mut encoder = Encoder::default();
    let befores = std::iter::once(None).chain(ticks.iter().map(|tick| Some(&**tick)));
    let ticks = each(ticks.iter().zip(befores), |(tick, before)| encoder.tick(tick, before))?;
    let block =
        BlockFile { labels: encoder.labels.texts, profiles: encoder.profiles, ticks, later };
    Ok((block, encoder.levels))
}

#[derive(Default)]
struct Encoder {
    labels: LabelWriter,
    profiles: Vec<ProfileFile>,
    profile_numbers: HashMap<ProfileFile, u32>,
    levels: Vec<Arc<Level>>,
    rows: Vec<AgentWords>,
}

impl Encoder {
    fn tick(&mut self, tick: &Tick, before: Option<&Tick>) -> Written<TickFile> {
        let Tick { frame, decisions, .. } = tick;
        let same_roster = before.filter(|before| same_roster(&before.frame.agents, &frame.agents));
        if same_roster.is_none() {
            self.rows.clear();
        }
        let mut rows: Vec<AgentWords> = Vec::with_capacity(frame.agents.len());
        for (index, (agent, intent)) in tick.agents().enumerate() {
            let profile = match (same_roster, rows.last()) {
                (Some(before), _) if same_profile(tick, index, before, index) => {
                    self.rows[index].profile()
                }
                (_, Some(last)) if same_profile(tick, index, tick, index - 1) => last.profile(),
                _ => self.profile(tick, index)?,
            };
            rows.push(AgentWords::new(agent, intent, profile)?);
        }
        let columns =
            columns::write(&rows, &self.rows, before.map_or(0.0, |before| before.frame.dt));
        self.rows = rows;
        if self.levels.last() != Some(&frame.level) {
            self.levels.push(frame.level.clone());
        }
        let labels = &mut self.labels;
        Ok(TickFile {
            time: frame.time,
            dt: frame.dt,
            hash: tick.hash,
            state_hash: decisions.state_hash,
            level: self.levels.len() - 1,
            input: frame.input.into(),
            facts: before
                .is_none_or(|before| before.frame.facts != frame.facts)
                .then(|| FactsFile::write(&frame.facts))
                .transpose()?,
            roster: same_roster
                .is_none()
                .then(|| RosterFile::write(&frame.agents, labels))
                .transpose()?,
            columns,
            chassis: Bytes::of_floats(
                frame
                    .agents
                    .iter()
                    .filter_map(|agent| agent.chassis.as_deref())
                    .flat_map(write_chassis),
            ),
            // Format 2 has them among its later keys.
            details: Vec::new(),
            reports: each(&decisions.reports, |report| ReportFile::write(report, labels))?,
            events: decisions.events.iter().map(EventFile::write).collect(),
            failures: each(&decisions.failures, FailureFile::write)?,
            edits: each(&decisions.edits, EditFile::write)?,
            commands: each(&tick.commands, AppliedFile::write)?,
        })
    }

    fn profile(&mut self, tick: &Tick, index: usize) -> Written<u32> {
        let agent = &tick.frame.agents[index];
        let outline = OutlineFile::write(&tick.decisions.intents()[index], &mut self.labels)?;
        let notes = tick
            .decisions
            .notes(index)
            .iter()
            .map(|note| NoteFile::write(note, &mut self.labels))
            .collect();
        let profile = ProfileFile(
            outline,
            notes,
            agent.goal.is_some(),
            agent.target,
            agent.chassis.is_some(),
        );
        Ok(*self.profile_numbers.entry(profile).or_insert_with_key(|profile| {
            self.profiles.push(profile.clone());
            self.profiles.len() as u32 - 1
        }))
    }
}

fn same_roster(a: &[Agent], b: &[Agent]) -> bool {
    let same = |(a, b): (&Agent, &Agent)| {
        a.id == b.id
            && (Arc::ptr_eq(&a.name, &b.name) || a.name == b.name)
            && a.kind == b.kind
            && a.team == b.team
            && a.body == b.body
    };
    a.len() == b.len() && a.iter().zip(b).all(same)
}

/// A quick test that spares looking the profile up. Kicks are rare, and always looked up.
#[inline]
fn same_profile(a: &Tick, in_a: usize, b: &Tick, in_b: usize) -> bool {
    let (agent, other) = (&a.frame.agents[in_a], &b.frame.agents[in_b]);
    let (intent, theirs) = (&a.decisions.intents()[in_a], &b.decisions.intents()[in_b]);
    agent.goal.is_some() == other.goal.is_some()
        && agent.chassis.is_some() == other.chassis.is_some()
        && agent.target == other.target
        && intent.goal.is_some() == theirs.goal.is_some()
        && (intent.role, intent.target, intent.purpose)
            == (theirs.role, theirs.target, theirs.purpose)
        && std::mem::discriminant(&intent.motion) == std::mem::discriminant(&theirs.motion)
        && intent.action == theirs.action
        && a.decisions.notes(in_a) == b.decisions.notes(in_b)
}

impl RosterFile {
    fn write(agents: &[Agent], labels: &mut LabelWriter) -> Written<Self> {
        let (mut bodies, mut last_id) = (Vec::new(), 0);
        let member = |agent: &Agent| {
            if bodies.last() != Some(&agent.body) {
                bodies.push(agent.body);
            }
            let step = agent.id.0.wrapping_sub(std::mem::replace(&mut last_id, agent.id.0));
            (
                step,
                agent.name.clone(),
                labels.id(agent.kind),
                labels.maybe(agent.team),
                bodies.len() as u32 - 1,
            )
        };
        let agents = agents.iter().map(member).collect();
        Ok(Self { bodies: each(bodies, BodyFile::write)?, agents })
    }

    fn read(self, labels: &LabelReader) -> Result<Vec<Agent>, Damage> {
        let mut id = 0_u64;
        let agents = each(self.agents, |(step, name, kind, team, body)| -> Result<_, Damage> {
            id = id.wrapping_add(step);
            let body = self.bodies.get(body as usize).ok_or("an agent has no body")?.read();
            let mut agent = Agent::new(AgentId(id), name, labels.get(kind)?, body, Vec2::ZERO);
            agent.team = labels.maybe(team)?;
            Ok(agent)
        })?;
        if agents.is_sorted_by(|a, b| a.id < b.id) {
            Ok(agents)
        } else {
            Err("the agents are out of order".to_owned())
        }
    }
}

fn write_chassis(chassis: &Chassis) -> impl Iterator<Item = f32> + use<> {
    let wheel = |Wheel { hub, steer, spin, slip, grounded }| {
        [hub.x, hub.y, hub.z, steer, spin, slip, f32::from(grounded)]
    };
    let body = chassis.rotation.to_array().into_iter().chain(chassis.angular_velocity.to_array());
    body.chain(chassis.wheels.into_iter().flat_map(wheel))
}

fn read_chassis(numbers: [f32; CHASSIS_NUMBERS]) -> Box<Chassis> {
    let wheels = std::array::from_fn(|wheel| {
        let [x, y, z, steer, spin, slip, grounded] = numbers.as_chunks().0[1 + wheel];
        Wheel { hub: Vec3::new(x, y, z), steer, spin, slip, grounded: grounded != 0.0 }
    });
    Box::new(Chassis {
        rotation: Quat::from_slice(&numbers),
        angular_velocity: Vec3::from_slice(&numbers[4..]),
        wheels,
    })
}

/// The ticks of a block, numbered from `first_tick`.
pub(in crate::format) fn decode<Later>(
    block: BlockFile<Later>,
    first_tick: u64,
    levels: &[Arc<Level>],
) -> Result<Vec<Tick>, Damage> {
    let labels = LabelReader::new(&block.labels);
    let notes =
        each(&block.profiles, |profile| each(profile.1.clone(), |note| note.read(&labels)))?;
    let mut decoder = Decoder {
        labels,
        profiles: block.profiles,
        notes,
        levels,
        rows: Vec::new(),
        room: MOST_AGENT_TICKS + limits::AGENTS,
    };
    let mut ticks: Vec<Tick> = Vec::new();
    for (file, number) in block.ticks.into_iter().zip(first_tick..) {
        let tick = decoder.tick(file, number, ticks.last().map(|before| &before.frame))?;
        ticks.push(tick);
    }
    Ok(ticks)
}

struct Decoder<'a> {
    labels: LabelReader,
    profiles: Vec<ProfileFile>,
    /// The notes of each profile.
    notes: Vec<Vec<Note>>,
    levels: &'a [Arc<Level>],
    rows: Vec<AgentWords>,
    /// How many more agent-ticks may come, since an unchanged agent takes no bytes.
    room: usize,
}

impl Decoder<'_> {
    fn tick(
        &mut self,
        file: TickFile,
        number: u64,
        before: Option<&Frame>,
    ) -> Result<Tick, Damage> {
        let labels = &self.labels;
        let mut frame =
            Frame::new(self.levels.get(file.level).ok_or("a tick has no level")?.clone(), file.dt);
        (frame.tick, frame.time, frame.input) = (number, file.time, file.input.into());
        frame.facts = file
            .facts
            .map(FactsFile::read)
            .or_else(|| Some(before?.facts.clone()))
            .unwrap_or_default();
        frame.agents = match file.roster {
            Some(roster) => {
                self.rows.clear();
                roster.read(labels)?
            }
            None => before.ok_or("a block begins with no agents")?.agents.clone(),
        };
        self.room =
            self.room.checked_sub(frame.agents.len()).ok_or("a block holds too many agents")?;
        self.rows = columns::read(
            &file.columns,
            frame.agents.len(),
            &self.rows,
            before.map_or(0.0, |before| before.dt),
        )?;

        let mut decisions = Decisions::default();
        decisions.reserve(
            frame.agents.len(),
            frame.agents.len() * self.notes.first().map_or(0, |notes| notes.len().min(4)),
        );
        let mut chassis = file.chassis.floats()?.map(read_chassis);
        for (agent, row) in frame.agents.iter_mut().zip(&self.rows) {
            let profile = self
                .profiles
                .get(row.profile() as usize)
                .filter(|profile| profile.1.len() <= MOST_NOTES);
            let &ProfileFile(outline, _, has_goal, target, has_chassis) =
                profile.ok_or("an agent has no profile")?;
            row.pose(agent);
            (agent.goal, agent.target) = (has_goal.then(|| row.start_goal()), target);
            agent.chassis = if has_chassis { chassis.next() } else { None };
            decisions.push(
                outline.read(row.intent(), labels)?,
                self.notes[row.profile() as usize].iter().copied(),
            );
        }
        decisions.details = each(file.details, |detail| detail.read(labels))?.into_iter().collect();
        decisions.reports = each(file.reports, |report| report.read(labels))?;
        decisions.events = file.events.into_iter().map(EventFile::read).collect();
        decisions.failures = file.failures.into_iter().map(FailureFile::read).collect();
        decisions.edits = file.edits.into_iter().map(EditFile::read).collect();
        decisions.state_hash = file.state_hash;
        Ok(Tick::restored(frame, decisions, each(file.commands, AppliedFile::read)?, file.hash))
    }
}
