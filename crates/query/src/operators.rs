//! Comparison and arithmetic. Unlike plain CEL, whole numbers and fractions mix freely.

use crate::coverage::Gap;
use crate::equality::equal;
use crate::scope::Scope;
use crate::shape::Shape;
use crate::value::{Lack, QueryResult, Val, lack_in};
use cel::common::ast::operators as op;
use std::cmp::Ordering;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Operator {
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
    pub(crate) fn named(name: &str) -> Option<Self> {
        NAMES.iter().find(|entry| entry.0 == name).map(|entry| entry.1)
    }

    /// The operator that says the same with its two sides swapped; `None` if there is none.
    pub(crate) fn mirrored(self) -> Option<Self> {
        match self {
            Self::Equal | Self::Unequal => Some(self),
            Self::Less => Some(Self::Greater),
            Self::AtMost => Some(Self::AtLeast),
            Self::AtLeast => Some(Self::AtMost),
            Self::Greater => Some(Self::Less),
            _ => None,
        }
    }

    /// The shape of the result, or an error if the two sides can never go together.
    pub(crate) fn shape(self, left: Shape, right: Shape) -> QueryResult<Shape> {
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

    /// The result, and why it says nothing of the run, if it does not.
    pub(crate) fn apply<'a>(
        self,
        scope: &Scope<'a>,
        left: Val<'a>,
        right: Val<'a>,
    ) -> QueryResult<(Val<'a>, Option<Gap>)> {
        let plain = |side| if matches!(side, Val::State(_)) { scope.opened(side) } else { side };
        let (left, right) = (plain(left), plain(right));
        let answer = |holds: Result<bool, Gap>, wanted: bool| {
            (Val::Bool(holds.unwrap_or(false) == wanted), holds.err())
        };
        let order = |holds: fn(Ordering) -> bool| match left.order(&right) {
            Some(order) => Ok(answer(order.map(holds).ok_or(Gap::NotANumber), true)),
            None => Err(self.refusal(left.noun(), right.noun())),
        };
        let is_equality = matches!(self, Self::Equal | Self::Unequal);
        match (&left, &right, lack_in([&left, &right])) {
            (.., None) => {}
            (Val::Null, _, Some(Lack::Value)) | (_, Val::Null, Some(Lack::Value))
                if is_equality =>
            {
                let both = left.is_nothing() && right.is_nothing();
                return Ok(answer(Ok(both), self == Self::Equal));
            }
            (_, Val::Null, Some(Lack::Value)) if self == Self::In => {
                return Ok(answer(Ok(false), true));
            }
            (Val::Null, whole, _) if self == Self::In && !whole.is_nothing() => {}
            (.., Some(lack)) => return Ok((Val::Missing(lack), None)),
        }
        match self {
            Self::Equal => Ok(answer(equal(scope, &left, &right), true)),
            Self::Unequal => Ok(answer(equal(scope, &left, &right), false)),
            Self::In => Ok(answer(self.contains(scope, right, &left)?, true)),
            Self::Less => order(Ordering::is_lt),
            Self::AtMost => order(Ordering::is_le),
            Self::AtLeast => order(Ordering::is_ge),
            Self::Greater => order(Ordering::is_gt),
            _ => Ok((self.arithmetic(left, right)?, None)),
        }
    }

    fn contains<'a>(
        self,
        scope: &Scope<'a>,
        whole: Val<'a>,
        part: &Val<'a>,
    ) -> QueryResult<Result<bool, Gap>> {
        Ok(match (whole, part.as_text()) {
            (Val::List(items), _) => {
                let answers = items.iter().map(|item| equal(scope, part, item));
                // One item that can be compared is enough for an answer.
                let best = answers.max_by_key(|answer| answer.ok());
                best.unwrap_or(Ok(false))
            }
            // `motion` is the text 'hold' or a map, and either may be asked what it holds.
            (Val::Text(text), Some(name)) => Ok(text.contains(name)),
            (Val::Bool(_) | Val::Int(_) | Val::Float(_) | Val::Single(_), _) => {
                return Err("`in` needs a list, a map or text on its right".into());
            }
            (whole, Some(name)) => Ok(!scope.field(whole, name).is_nothing()),
            _ if part.is_nothing() => Ok(false),
            (whole, None) => return Err(self.refusal(part.noun(), whole.noun())),
        })
    }

    fn arithmetic<'a>(self, left: Val<'a>, right: Val<'a>) -> QueryResult<Val<'a>> {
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
        if let Some((first, second)) = left.as_decimal().zip(right.as_decimal()) {
            let result = match self {
                Self::Add => first + second,
                Self::Subtract => first - second,
                Self::Multiply => first * second,
                Self::Divide => first / second,
                _ => first % second,
            };
            // A result is no more exact than the least exact number that went into it.
            let is_single = matches!(left, Val::Single(_)) || matches!(right, Val::Single(_));
            return Ok(if is_single { Val::Single(result as f32) } else { Val::Float(result) });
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

    pub(crate) fn symbol(self) -> &'static str {
        let name = NAMES.iter().find(|entry| entry.1 == self).map_or("", |entry| entry.0);
        name.trim_matches(['_', '@'])
    }

    fn refusal(self, left: &str, right: &str) -> String {
        format!("`{}` cannot take {left} and {right}", self.symbol())
    }
}
