//! The fields of an intent, in the order that explanations give them.

use super::FieldType::{Action, Agent, Angle, Motion, Pair, Size, Text, Word};
use super::Use::*;
use super::{Field, FieldValue, table};
use crate::{Intent, Purpose};

type F = Field<Intent>;

const PURPOSES: &[&str] = &["travel", "wait", "circle"];

table!(INTENT_FIELDS, intent_columns_set: Intent {
    target => [F::new("target", Agent, &[Optional, Dump, Query, Compare], |i| i.target.into())],
    goal => [F::new("goal", Pair, &[Optional, Dump, Query, Compare], |i| i.goal.into())],
    motion => [F::new("motion", Motion, &[Dump, Query, Compare], |i| i.motion.into())],
    action => [
        F::new("action", Action, &[Optional, DumpIfSet, Query, Compare, Column], |i| i.action.into())
            .set(|i, v| i.action = v.action()),
    ],
    role => [F::new("role", Text, &[Optional, Dump, Query, Compare], |i| i.role.into())],
    purpose => [
        F::new("purpose", Word(PURPOSES), &[Dump, Query, Compare], |i| {
            FieldValue::Text(match i.purpose {
                Purpose::Travel => PURPOSES[0],
                Purpose::Wait => PURPOSES[1],
                Purpose::Circle => PURPOSES[2],
            })
        }),
    ],
    face => [
        F::new("face_deg", Angle, &[Optional, DumpIfSet, Query, Compare, Plot, Column], |i| {
            i.face.map(FieldValue::Angle).into()
        })
        .set(|i, v| i.face = v.number()),
    ],
    pace => [
        F::new("pace", Size, &[Optional, DumpIfSet, Query, Compare, Plot, Column], |i| i.pace.into())
            .set(|i, v| i.pace = v.number()),
    ],
    // These live only while the stack runs.
    progress => [],
    via => [],
});
