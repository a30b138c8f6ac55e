//! Notes, events and the traces of watched agents in a file.

use super::labels::{LabelId, LabelReader, LabelWriter};
use crate::format::bytes::Bytes;
use crate::format::{Damage, Written, each, not_in_format, shapes};
use serde::{Deserialize, Serialize};
use tickscope_core::{
    Action, AgentId, Check, Choice, Detail, Event, Gizmo, Intent, Label, LayerDetail, Meaning,
    Motion, Note, Pedals, Pen, Purpose, Relation, Report, Source, StateJson, Vec2,
};

// A variant is written as its place in its list, so these lists only ever grow at the end.
const PURPOSES: [Purpose; 3] = [Purpose::Travel, Purpose::Wait, Purpose::Circle];
pub(in crate::format) const RELATIONS: [Relation; 4] =
    [Relation::Below, Relation::AtMost, Relation::AtLeast, Relation::Above];
pub(in crate::format) const MEANINGS: [Meaning; 8] = {
    use Meaning::*;
    [Sense, Target, Route, Threat, Safe, Rejected, Steering, Guide]
};

pub(in crate::format) fn code<T: PartialEq + std::fmt::Debug>(
    list: &[T],
    variant: T,
) -> Written<u8> {
    let place = list.iter().position(|other| *other == variant);
    place.map_or_else(|| not_in_format(variant), |place| Ok(place as u8))
}

pub(in crate::format) fn variant<T: Copy>(list: &[T], code: u8) -> Result<T, Damage> {
    list.get(usize::from(code)).copied().ok_or_else(|| format!("there is no variant {code}"))
}

/// Layer, reason and mode.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(super) struct NoteFile(LabelId, LabelId, Option<LabelId>);

impl NoteFile {
    pub(super) fn write(note: &Note, labels: &mut LabelWriter) -> Self {
        Self(labels.id(note.layer), labels.id(note.why), labels.maybe(note.mode))
    }

    pub(super) fn read(self, labels: &LabelReader) -> Result<Note, Damage> {
        Ok(Note {
            layer: labels.get(self.0)?,
            why: labels.get(self.1)?,
            mode: labels.maybe(self.2)?,
        })
    }
}

/// An intent without its numbers: role, target, whether it has a goal, motion, kicked ball, purpose.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::format) struct OutlineFile(
    Option<LabelId>,
    Option<AgentId>,
    bool,
    u8,
    Option<AgentId>,
    u8,
);

/// The numbers of an intent: goal (2), motion (3) and kick (2). Those that it lacks are zero.
pub(in crate::format) type IntentNumbers = [f32; 7];

/// The ball that is kicked, and how. Any other action is left to the later columns.
fn kick(intent: &Intent) -> Option<(AgentId, Vec2)> {
    let Action::Kick { ball, velocity } = intent.action? else { return None };
    Some((ball, velocity))
}

pub(in crate::format) fn intent_numbers(intent: &Intent) -> Written<IntentNumbers> {
    let goal = intent.goal.unwrap_or_default();
    let kick = kick(intent).map_or(Vec2::ZERO, |(_, velocity)| velocity);
    let [a, b, c] = match intent.motion {
        Motion::Hold => [0.0; 3],
        Motion::Velocity(velocity) => [velocity.x, velocity.y, 0.0],
        Motion::Drive(pedals) => [pedals.throttle, pedals.steer_deg, pedals.brake],
        other => not_in_format(other)?,
    };
    Ok([goal.x, goal.y, a, b, c, kick.x, kick.y])
}

impl OutlineFile {
    pub(in crate::format) fn write(intent: &Intent, labels: &mut LabelWriter) -> Written<Self> {
        let motion = match intent.motion {
            Motion::Hold => 0,
            Motion::Velocity(_) => 1,
            Motion::Drive(_) => 2,
            other => not_in_format(other)?,
        };
        let ball = kick(intent).map(|(ball, _)| ball);
        let (role, purpose) = (labels.maybe(intent.role), code(&PURPOSES, intent.purpose)?);
        Ok(Self(role, intent.target, intent.goal.is_some(), motion, ball, purpose))
    }

    pub(in crate::format) fn read(
        self,
        numbers: IntentNumbers,
        labels: &LabelReader,
    ) -> Result<Intent, Damage> {
        let Self(role, target, has_goal, motion, ball, purpose) = self;
        let [goal_x, goal_y, a, b, c, kick_x, kick_y] = numbers;
        let drive = Motion::Drive(Pedals { throttle: a, steer_deg: b, brake: c });
        let mut intent = Intent::default();
        intent.role = labels.maybe(role)?;
        intent.target = target;
        intent.goal = has_goal.then_some(Vec2::new(goal_x, goal_y));
        intent.motion = variant(&[Motion::Hold, Motion::Velocity(Vec2::new(a, b)), drive], motion)?;
        intent.action = ball.map(|ball| Action::Kick { ball, velocity: Vec2::new(kick_x, kick_y) });
        intent.purpose = variant(&PURPOSES, purpose)?;
        Ok(intent)
    }
}

/// An outline, and its numbers without the zeros at the end.
#[derive(Serialize, Deserialize)]
struct IntentFile(OutlineFile, Bytes);

impl IntentFile {
    fn write(intent: &Intent, labels: &mut LabelWriter) -> Written<Self> {
        let numbers = intent_numbers(intent)?;
        let used =
            numbers.iter().rposition(|number| number.to_bits() != 0).map_or(0, |last| last + 1);
        let numbers = Bytes::of_floats(numbers[..used].iter().copied());
        Ok(Self(OutlineFile::write(intent, labels)?, numbers))
    }

    fn read(self, labels: &LabelReader) -> Result<Intent, Damage> {
        let mut numbers = IntentNumbers::default();
        numbers.iter_mut().zip(self.1.floats()?).for_each(|(number, [read])| *number = read);
        self.0.read(numbers, labels)
    }
}

/// Group, meaning, shape, the shape's own numbers, its points, and its words.
#[derive(Serialize, Deserialize)]
struct GizmoFile(LabelId, u8, u8, Bytes, Bytes, String);

impl GizmoFile {
    fn write(gizmo: &Gizmo, labels: &mut LabelWriter) -> Written<Self> {
        let mut numbers = Vec::new();
        let (shape, words) = shapes::write(&gizmo.shape, &mut numbers)?;
        let (own, points) = numbers.split_at(shapes::own_numbers(shape));
        let [own, points] = [own, points].map(|it| Bytes::of_floats(it.iter().copied()));
        let (group, meaning) = (labels.id(gizmo.pen.group), code(&MEANINGS, gizmo.pen.meaning)?);
        Ok(Self(group, meaning, shape, own, points, words.to_owned()))
    }

    fn read(self, labels: &LabelReader) -> Result<Gizmo, Damage> {
        let Self(group, meaning, shape, own, points, words) = self;
        let numbers = Vec::from_iter(own.floats()?.chain(points.floats()?).map(|[number]| number));
        let shape = shapes::read(shape, &numbers, words)?;
        Ok(Gizmo {
            pen: Pen { group: labels.get(group)?, meaning: variant(&MEANINGS, meaning)? },
            shape,
        })
    }
}

/// Subject, answer, and the comparison if there is one.
#[derive(Serialize, Deserialize)]
struct CheckFile(LabelId, bool, Option<(f32, u8, LabelId, f32)>);

/// Reason, checks, values, choices, gizmos, state as JSON text, and the intent.
#[derive(Serialize, Deserialize)]
struct LayerFile(
    Option<String>,
    Vec<CheckFile>,
    Vec<(LabelId, f32)>,
    Vec<(String, f32, bool)>,
    Vec<GizmoFile>,
    String,
    IntentFile,
);

impl LayerFile {
    fn write(detail: &LayerDetail, labels: &mut LabelWriter) -> Written<Self> {
        let check = |check: &Check| -> Written<_> {
            let numbers = match check.numbers {
                Some((left, relation, name, right)) => {
                    Some((left, code(&RELATIONS, relation)?, labels.id(name), right))
                }
                None => None,
            };
            Ok(CheckFile(labels.id(check.subject), check.holds, numbers))
        };
        Ok(Self(
            detail.text.clone(),
            each(&detail.checks, check)?,
            detail.values.iter().map(|&(name, value)| (labels.id(name), value)).collect(),
            detail
                .choices
                .iter()
                .map(|choice| (choice.text.clone(), choice.score, choice.chosen))
                .collect(),
            each(&detail.gizmos, |gizmo| GizmoFile::write(gizmo, labels))?,
            detail.state.0.clone(),
            IntentFile::write(&detail.intent, labels)?,
        ))
    }

    fn read(self, labels: &LabelReader) -> Result<LayerDetail, Damage> {
        let Self(text, checks, values, choices, gizmos, state, intent) = self;
        let mut detail = LayerDetail::default();
        detail.text = text;
        detail.checks = each(checks, |CheckFile(subject, holds, numbers)| -> Result<_, Damage> {
            let numbers = match numbers {
                Some((left, relation, name, right)) => {
                    Some((left, variant(&RELATIONS, relation)?, labels.get(name)?, right))
                }
                None => None,
            };
            Ok(Check { subject: labels.get(subject)?, numbers, holds })
        })?;
        detail.values = each(values, |(name, value)| labels.get(name).map(|name| (name, value)))?;
        detail.choices = choices
            .into_iter()
            .map(|(text, score, chosen)| Choice { text, score, chosen })
            .collect();
        detail.gizmos = each(gizmos, |gizmo| gizmo.read(labels))?;
        detail.state = StateJson(state);
        detail.intent = intent.read(labels)?;
        Ok(detail)
    }
}

/// A watched agent, its starting intent and its layers.
#[derive(Serialize, Deserialize)]
pub(super) struct DetailFile(AgentId, IntentFile, Vec<LayerFile>);

impl DetailFile {
    pub(super) fn read(self, labels: &LabelReader) -> Result<(AgentId, Detail), Damage> {
        Ok((
            self.0,
            Detail {
                start: self.1.read(labels)?,
                layers: each(self.2, |layer| layer.read(labels))?,
            },
        ))
    }
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "Source")]
#[non_exhaustive]
pub(in crate::format) enum SourceFile {
    Agent(AgentId),
    Coach(Label),
    Rule(Label),
}

#[derive(Serialize, Deserialize)]
pub(super) struct ReportFile(#[serde(with = "SourceFile")] Source, NoteFile, Option<LayerFile>);

impl ReportFile {
    pub(super) fn write(report: &Report, labels: &mut LabelWriter) -> Written<Self> {
        let note = NoteFile::write(&report.note, labels);
        let detail = report.detail.as_ref().map(|detail| LayerFile::write(detail, labels));
        Ok(Self(report.source, note, detail.transpose()?))
    }

    pub(super) fn read(self, labels: &LabelReader) -> Result<Report, Damage> {
        let detail = self.2.map(|detail| detail.read(labels)).transpose()?;
        Ok(Report { source: self.0, note: self.1.read(labels)?, detail })
    }
}

#[derive(Serialize, Deserialize)]
pub(super) struct EventFile {
    #[serde(with = "SourceFile")]
    source: Source,
    layer: Label,
    what: Label,
    other: Option<AgentId>,
}

impl EventFile {
    pub(super) fn write(&Event { source, layer, what, other }: &Event) -> Self {
        Self { source, layer, what, other }
    }

    pub(super) fn read(self) -> Event {
        Event { source: self.source, layer: self.layer, what: self.what, other: self.other }
    }
}
