//! The fields of an agent, in the order that dumps and scenarios give them.

use super::FieldType::{
    Angle, Body, Flag, MoveStatus, Number, Pair, Props, Rotation, Size, Text, Triple,
};
use super::Use::*;
use super::{Field, FieldType, FieldValue, table};
use crate::{Agent, AgentSpec, Label};

type F = Field<Agent>;

table!(AGENT_FIELDS, agent_columns_set: Agent {
    id => [],
    name => [F::new("name", Text, &[Identity, Dump, Query], |a| (&a.name).into())],
    kind => [F::new("kind", Text, &[Identity, Dump, Query, Compare], |a| a.kind.into())],
    team => [
        F::new("team", Text, &[Optional, Identity, Dump, Query, Compare, Edit], |a| a.team.into())
            .doc("Its team, which chooses its coach.")
            .set(|a, v| a.team = v.text().map(Label::intern))
            .start(|s| s.team.into(), |s, v| s.team = v.text().map(Label::intern)),
    ],
    pos => [
        F::new("pos", Triple, &[Dump, Query, Compare], |a| a.pos.into()),
        F::new("at", Pair, &[Edit], |a| a.at().into())
            .doc("Metres east and north.")
            .set(|a, v| a.pos = v.pair().unwrap_or_default().extend(a.pos.z))
            .start(|s| s.at.into(), |s, v| s.at = v.pair().unwrap_or_default()),
        F::new("z", Number, &[Edit], |a| a.pos.z.into())
            .doc("The height of its centre, in metres.")
            .set(|a, v| a.pos.z = v.number().unwrap_or_default())
            .start(|s| s.z.into(), |s, v| s.z = v.number()),
    ],
    vel => [
        F::new("vel", Triple, &[Dump, Query, Compare], |a| a.vel.into()),
        F::new("speed", Number, &[Query], |a| a.speed().into()),
    ],
    heading => [
        F::new("heading_deg", Angle, &[Dump, Query, Compare, Edit], |a| FieldValue::Angle(a.heading))
            .doc("Anticlockwise from east.")
            .set(|a, v| (a.heading, a.chassis) = (v.number().unwrap_or_default(), None))
            .start(|s| s.heading_deg.into(), |s, v| s.heading_deg = v.number()),
    ],
    => [
        F::new("velocity", Pair, &[Edit], |a| a.velocity().into())
            .doc("In m/s.")
            .set(|a, v| a.vel = v.pair().unwrap_or_default().extend(a.vel.z))
            .start(|s| s.velocity.into(), |s, v| s.velocity = v.pair().unwrap_or_default()),
    ],
    chassis => [
        F::new("rotation", Rotation, &[Optional, Compare], |a| {
            a.chassis.as_ref().map(|chassis| chassis.rotation).into()
        }),
        F::new("angular_velocity", Triple, &[Optional, Compare], |a| {
            a.chassis.as_ref().map(|chassis| chassis.angular_velocity).into()
        }),
    ],
    body => [
        F::new("body", Body, &[Column], |a| FieldValue::Body(&a.body))
            .set(|a, v| a.body = v.body().unwrap_or(a.body)),
        F::new("radius", Number, &[Query], |a| a.radius().into()),
        F::new("solid", Flag, &[Query], |a| a.body.is_solid().into()),
    ],
    goal => [
        F::new("goal", Pair, &[Optional, Edit], |a| a.goal.into())
            .doc("The goal with which its intent starts on every tick.")
            .set(|a, v| a.goal = v.pair())
            .start(|s| s.goal.into(), |s, v| s.goal = v.pair()),
    ],
    target => [
        F::new("target", FieldType::Agent, &[Optional, Edit], |a| a.target.into())
            .doc("The target with which its intent starts on every tick.")
            .set(|a, v| a.target = v.agent())
            .start(|s| s.target.as_ref().into(), |s, v| s.target = v.text().map(Into::into)),
    ],
    face => [
        F::new("face_deg", Angle, &[Optional, Edit, Column], |a| a.face.map(FieldValue::Angle).into())
            .doc("The facing with which its intent starts on every tick, anticlockwise from east.")
            .set(|a, v| a.face = v.number())
            .start(|s| s.face_deg.into(), |s, v| s.face_deg = v.number()),
    ],
    pace => [
        F::new("pace", Size, &[Optional, Edit, Column], |a| a.pace.into())
            .doc("The pace with which its intent starts on every tick, in m/s.")
            .set(|a, v| a.pace = v.number())
            .start(|s| s.pace.into(), |s, v| s.pace = v.number()),
    ],
    props => [
        F::new("props", Props, &[DumpIfSet, Query, Compare, Plot, Column], |a| (&a.props).into())
            .set(|a, v| a.props = v.props())
            .start(|s| (&s.props).into(), |s, v| s.props = v.props()),
    ],
    move_status => [
        F::new("move_status", MoveStatus, &[Optional, DumpIfSet, Query, Compare, Derived, Column], |a| {
            a.move_status.into()
        })
        .set(|a, v| a.move_status = v.move_status()),
        F::new("to_go", Number, &[Optional, DumpIfSet, Query, Compare, Derived, Plot], |a| {
            a.move_status.and_then(crate::MoveStatus::to_go).into()
        }),
    ],
    suspended => [
        F::new("suspended", Flag, &[DumpIfSet, Query, Compare, Edit, Column], |a| a.suspended.into())
            .doc("While this is set its layers do not run, and keep their states.")
            .set(|a, v| a.suspended = !v.is_empty())
            .start(|s| s.suspended.into(), |s, v| s.suspended = !v.is_empty()),
    ],
    course => [
        F::new("course_deg", Angle, &[Optional, Column], |a| a.course.map(FieldValue::Angle).into())
            .set(|a, v| a.course = v.number()),
    ],
});

/// A new member of a scenario's entry needs a `start` above. Those on the last line are not fields:
/// they say which agents to make.
#[rustfmt::skip]
const _: fn(&AgentSpec) = |AgentSpec {
    team: _, at: _, z: _, heading_deg: _, velocity: _, goal: _, target: _,
    face_deg: _, pace: _, props: _, suspended: _,
    name: _, kind: _, count: _, scatter: _, overrides: _,
}| ();
