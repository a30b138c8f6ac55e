//! Comparison and arithmetic. Unlike plain CEL, whole numbers and fractions mix freely.

use super::fields::Scope;
use super::shape::Shape;
use super::value::{Outcome, Val};
use cel::common::ast::operators as op;
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Operator {
    Equal,
    Unequal,
    Less,
    AtMost,
    AtLeast,
    Greater,
    In,
    Add,
    Subtract,
    Multiply,
    Divide,
    Remainder,
}

const NAMES: [(&str, Operator); 12] = [
    (op::EQUALS, Operator::Equal),
    (op::NOT_EQUALS, Operator::Unequal),
    (op::LESS, Operator::Less),
    (op::LESS_EQUALS, Operator::AtMost),
    (op::GREATER_EQUALS, Operator::AtLeast),
    (op::GREATER, Operator::Greater),
    (op::IN, Operator::In),
    (op::ADD, Operator::Add),
    (op::SUBSTRACT, Operator::Subtract),
    (op::MULTIPLY, Operator::Multiply),
    (op::DIVIDE, Operator::Divide),
    (op::MODULO, Operator::Remainder),
];

impl Operator {
    pub(super) fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// The shape of the result, or an error if the two sides can never go together.
    pub(super) fn shape(self, left: Shape, right: Shape) -> Outcome<Shape> {
        let plain = |shape| match shape {
            Shape::Agent => Some(Shape::Text),
            Shape::Bool | Shape::Number | Shape::Text | Shape::Vector => Some(shape),
            _ => None,
        };
        if self != Self::In && plain(left).zip(plain(right)).is_some_and(|(a, b)| a != b) {
            return Err(self.refusal(left.noun(), right.noun()));
        }
        Ok(match self {
            Self::Add => plain(left).or(plain(right)).unwrap_or_default(),
            Self::Subtract | Self::Multiply | Self::Divide | Self::Remainder => Shape::Number,
            _ => Shape::Bool,
        })
    }

    pub(super) fn apply<'a>(
        self,
        scope: &Scope<'a>,
        left: Val<'a>,
        right: Val<'a>,
    ) -> Outcome<Val<'a>> {
        let plain = |side| if matches!(side, Val::State(_)) { scope.opened(side) } else { side };
        let (left, right) = (plain(left), plain(right));
        if matches!(left, Val::Missing) || matches!(right, Val::Missing) {
            return Ok(Val::Missing);
        }
        let order = |holds: fn(Ordering) -> bool| match left.order(&right) {
            Some(order) => Ok(Val::Bool(order.is_some_and(holds))),
            None => Err(self.refusal(left.noun(), right.noun())),
        };
        match self {
            Self::Equal => Ok(Val::Bool(equal(scope, &left, &right))),
            Self::Unequal => Ok(Val::Bool(!equal(scope, &left, &right))),
            Self::In if !right.is_nothing() => self.contains(scope, right, &left),
            _ if left.is_nothing() || right.is_nothing() => Ok(Val::Missing),
            Self::Less => order(Ordering::is_lt),
            Self::AtMost => order(Ordering::is_le),
            Self::AtLeast => order(Ordering::is_ge),
            Self::Greater => order(Ordering::is_gt),
            _ => self.arithmetic(left, right),
        }
    }

    fn contains<'a>(self, scope: &Scope<'a>, whole: Val<'a>, part: &Val<'a>) -> Outcome<Val<'a>> {
        Ok(Val::Bool(match (whole, part.as_text()) {
            (Val::List(items), _) => items.iter().any(|item| equal(scope, item, part)),
            // `motion` is the text 'hold' or a map, and either may be asked what it holds.
            (Val::Text(text), Some(name)) => text.contains(name),
            (whole, Some(name)) => !matches!(scope.field(whole, name), Val::Missing),
            _ if part.is_nothing() => false,
            (whole, None) => return Err(self.refusal(part.noun(), whole.noun())),
        }))
    }

    fn arithmetic<'a>(self, left: Val<'a>, right: Val<'a>) -> Outcome<Val<'a>> {
        if let (&Val::Int(left), &Val::Int(right)) = (&left, &right) {
            let result = match self {
                Self::Add => left.checked_add(right),
                Self::Subtract => left.checked_sub(right),
                Self::Multiply => left.checked_mul(right),
                Self::Divide => left.checked_div(right),
                _ => left.checked_rem(right),
            };
            let symbol = self.symbol();
            return result.map(Val::Int).ok_or_else(|| {
                format!("{left} {symbol} {right} has no answer among the whole numbers")
            });
        }
        if let Some((left, right)) = left.as_number().zip(right.as_number()) {
            return Ok(Val::Float(match self {
                Self::Add => left + right,
                Self::Subtract => left - right,
                Self::Multiply => left * right,
                Self::Divide => left / right,
                _ => left % right,
            }));
        }
        match (self, left, right) {
            (Self::Add, Val::List(mut left), Val::List(right)) => {
                left.extend(right);
                Ok(Val::List(left))
            }
            (_, left, right) => match (self, left.as_text(), right.as_text()) {
                (Self::Add, Some(left), Some(right)) => {
                    Ok(Val::Text([left, right].concat().into()))
                }
                _ => Err(self.refusal(left.noun(), right.noun())),
            },
        }
    }

    fn symbol(self) -> &'static str {
        let name = NAMES.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.0);
        name.trim_matches(['_', '@'])
    }

    fn refusal(self, left: &str, right: &str) -> String {
        format!("`{}` cannot take {left} and {right}", self.symbol())
    }
}

fn equal<'a>(scope: &Scope<'a>, left: &Val<'a>, right: &Val<'a>) -> bool {
    if let Some(order) = left.order(right) {
        return order == Some(Ordering::Equal);
    }
    match (scope.opened(left.clone()), scope.opened(right.clone())) {
        (Val::Null, Val::Null) => true,
        (Val::Bool(left), Val::Bool(right)) => left == right,
        (Val::Layer(left), Val::Layer(right)) => left == right,
        (Val::Event(left), Val::Event(right)) => left == right,
        (Val::List(left), Val::List(right)) => {
            left.len() == right.len() && left.iter().zip(&right).all(|(a, b)| equal(scope, a, b))
        }
        (Val::Map(left), Val::Map(right)) => {
            let is_shared = |(name, ours): &(_, _)| {
                right.iter().any(|(other, theirs)| name == other && equal(scope, ours, theirs))
            };
            left.len() == right.len() && left.iter().all(is_shared)
        }
        _ => false,
    }
}
