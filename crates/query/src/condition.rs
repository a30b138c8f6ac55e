//! Expressions that a choosing layer works out while an agent decides.

use crate::compile::{self, Compiled, Reader};
use crate::coverage::Coverage;
use crate::eval::{Machine, Node, Tried};
use crate::operators::Operator;
use crate::quick::Quick;
use crate::scope::Scope;
use crate::value::{QueryResult, Val, not_a_score};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;
use tickscope_core::{ChoiceCx, Deciding, Declared, Error, Intent, Label, Trace};

/// A parameter that is a query, such as `"agent.props.health < 30"`. `agent` is the one deciding,
/// with the intent as the earlier layers left it.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Condition(Expression);

/// The same for a number, such as `"1.0 - agent.props.health / 100"`.
#[derive(Clone, Debug, Serialize)]
#[serde(transparent)]
pub struct Score(Expression);

#[derive(Clone, Debug)]
struct Expression {
    text: Arc<str>,
    compiled: Arc<Compiled>,
    quick: Option<Arc<Quick>>,
}

impl Condition {
    /// Whether it holds. With a value missing, it does not. Each comparison is traced with its
    /// numbers, for that stack or else for the layer.
    #[inline]
    pub fn holds(&self, stack: Option<usize>, intent: &Intent, cx: &mut ChoiceCx<'_>) -> bool {
        let quick = self.0.quick.as_ref().filter(|_| !cx.trace.is_on());
        if let Some(answer) = quick.and_then(|quick| quick.holds(cx.me, intent, cx.senses)) {
            return answer;
        }
        self.evaluate(stack, intent, cx)
    }

    #[inline(never)]
    fn evaluate(&self, stack: Option<usize>, intent: &Intent, cx: &mut ChoiceCx<'_>) -> bool {
        cx.ask(stack, intent, |deciding, trace| {
            self.0.run(deciding, trace, |answer| answer.truth()) == Some(true)
        })
    }

    /// Its answer, if it is plain `true` or `false`.
    pub fn constant(&self) -> Option<bool> {
        if let Node::Bool(answer) = self.0.compiled.tree { Some(answer) } else { None }
    }

    /// Refuses a prop, kind, agent, layer, mode or field of a state that is not there.
    pub fn check(&self, declared: &Declared<'_>) -> Result<(), Error> {
        crate::declared::check(&self.0.compiled, declared)
    }
}

impl Score {
    /// Its value, or `None` if something is missing or it is not finite. It is traced as the stack's `score`.
    pub fn value(&self, stack: usize, intent: &Intent, cx: &mut ChoiceCx<'_>) -> Option<f32> {
        cx.ask(Some(stack), intent, |deciding, trace| {
            let score = self.0.run(deciding, trace, |answer| match answer.as_number() {
                None if !answer.is_nothing() => Err(not_a_score(answer.noun())),
                number => Ok(number.map(|it| it as f32).filter(|it| it.is_finite())),
            });
            score.inspect(|&score| trace.value("score", score))
        })
    }

    /// Its value, if it is a plain number.
    pub fn constant(&self) -> Option<f32> {
        match self.0.compiled.tree {
            Node::Int(number) => Some(number as f32),
            Node::Float(number) => Some(number as f32),
            _ => None,
        }
    }

    /// As [`Condition::check`].
    pub fn check(&self, declared: &Declared<'_>) -> Result<(), Error> {
        crate::declared::check(&self.0.compiled, declared)
    }
}

impl Expression {
    fn parse<E: de::Error>(text: &str, reader: Reader) -> Result<Self, E> {
        let compiled = compile::compile(text, reader).map_err(E::custom)?;
        let quick = Quick::of(&compiled.tree).map(Arc::new);
        Ok(Self { text: text.into(), compiled: Arc::new(compiled), quick })
    }

    /// An error makes the layer fail.
    fn run<T>(
        &self,
        deciding: &Deciding<'_>,
        trace: &mut Trace,
        read: impl FnOnce(&Val<'_>) -> QueryResult<Option<T>>,
    ) -> Option<T> {
        let (scope, mut coverage) = (Scope::deciding(deciding), Coverage::new(0));
        let mut machine = Machine::new(&scope, &mut coverage);
        machine.tried = trace.is_on().then(Vec::new);
        let me = Val::Agent(deciding.senses.index_of(deciding.me.id)?, deciding.me);
        let answer = machine.run(&self.compiled.tree, me).and_then(|answer| read(&answer));
        machine.tried.iter().flatten().for_each(|tried| self.trace(tried, trace));
        answer
            .map_err(|cause| trace.refuse(Error::new(format!("in `{}`: {cause}", self.text))))
            .ok()?
    }

    fn trace(&self, Tried { number, sides, answer }: &Tried<'_>, trace: &mut Trace) {
        // Only the expression's own text is interned, so this cannot grow with the run.
        let label = |text: &str| Label::intern(text).as_str();
        let (whole, holds) =
            (&self.compiled.conditions[*number], matches!(answer, Val::Bool(true)));
        if answer.is_nothing() {
            trace.check(label(&format!("{whole} (a value is missing)")), false);
            return;
        }
        let Some(((left, operator, right), names)) =
            sides.as_ref().zip(self.compiled.sides.get(number))
        else {
            trace.check(label(whole), holds);
            return;
        };
        let compare = match operator {
            Operator::Less => Some(Trace::below as fn(&mut _, _, _) -> _),
            Operator::AtMost => Some(Trace::at_most as _),
            Operator::AtLeast => Some(Trace::at_least as _),
            Operator::Greater => Some(Trace::above as _),
            _ => None,
        };
        if let (Some(compare), Some(left), Some(right)) =
            (compare, left.as_number(), right.as_number())
        {
            compare(trace, (label(&names[0]), left as f32), (label(&names[1]), right as f32));
            return;
        }
        trace.check(label(whole), holds);
        for (name, side) in names.iter().zip([left, right]).filter(|(name, _)| !name.is_empty()) {
            match (side.as_number(), side.as_text()) {
                (Some(number), _) => trace.value(label(name), number as f32),
                (_, Some(text)) => trace.remark(format_args!("{name} is '{text}'")),
                _ if side.is_nothing() => trace.remark(format_args!("{name} is null")),
                _ => {}
            }
        }
    }
}

impl Serialize for Expression {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.text.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Condition {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Expression::parse(&String::deserialize(deserializer)?, Reader::Condition).map(Self)
    }
}

impl<'de> Deserialize<'de> for Score {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        let text = match serde_json::Value::deserialize(deserializer)? {
            serde_json::Value::String(text) => text,
            number => number.to_string(),
        };
        Expression::parse(&text, Reader::Score).map(Self)
    }
}

impl JsonSchema for Condition {
    fn schema_name() -> Cow<'static, str> {
        "Condition".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "format": "condition", "default": "true"})
    }
}

impl JsonSchema for Score {
    fn schema_name() -> Cow<'static, str> {
        "Score".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": ["string", "number"], "format": "score", "default": "1.0"})
    }
}

impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.text)
    }
}

impl fmt::Display for Score {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0.text)
    }
}
