//! The commonest conditions, in a form that takes a few nanoseconds. A crowd tests several for each agent on each tick.

use crate::equality::equal_numbers;
use crate::eval::Node;
use crate::operators::Operator;
use crate::value::Val;
use tickscope_core::{Agent, Frame, Intent, Prop};

#[derive(Debug)]
pub(crate) enum Quick {
    /// One of the agent's own props against a number.
    Compare(String, Operator, f64),
    /// The same against text, for equality.
    IsText(String, String),
    Flag(String),
    HasGoal,
    HasTarget,
    Not(Box<Quick>),
    Logic {
        decided_by: bool,
        sides: Box<[Quick; 2]>,
    },
}

impl Quick {
    /// `None` unless the whole of it has such a form.
    pub(crate) fn of(node: &Node) -> Option<Self> {
        Some(match node {
            Node::Condition(_, inner) => return Self::of(inner),
            Node::Not(inner) => Self::Not(Self::of(inner)?.into()),
            &Node::Logic { decided_by, ref sides } => Self::Logic {
                decided_by,
                sides: [Self::of(&sides[0])?, Self::of(&sides[1])?].into(),
            },
            Node::Has(field) => match own_field(field)? {
                "goal" => Self::HasGoal,
                "target" => Self::HasTarget,
                _ => return None,
            },
            Node::Binary(operator, sides) => match (own_prop(&sides[0])?, operator, &sides[1]) {
                (key, _, &Node::Int(number)) => Self::Compare(key, *operator, number as f64),
                (key, _, &Node::Float(number)) => Self::Compare(key, *operator, number),
                (key, Operator::Equal, Node::Text(text)) => Self::IsText(key, text.clone()),
                _ => return None,
            },
            flag => Self::Flag(own_prop(flag)?),
        })
    }

    /// The answer that the full evaluator would give, or `None` if it takes that to tell.
    pub(crate) fn holds(&self, me: &Agent, intent: &Intent, frame: &Frame) -> Option<bool> {
        match self {
            Self::Compare(key, operator, right) => {
                let &Prop::Number(left) = me.props.get(key)? else { return None };
                let is_equal = || equal_numbers(&Val::Float(left), &Val::Float(*right))?.ok();
                match operator {
                    Operator::Less => Some(left < *right),
                    Operator::AtMost => Some(left <= *right),
                    Operator::AtLeast => Some(left >= *right),
                    Operator::Greater => Some(left > *right),
                    Operator::Equal => is_equal(),
                    Operator::Unequal => is_equal().map(|it| !it),
                    _ => None,
                }
            }
            Self::IsText(key, wanted) => match me.props.get(key)? {
                Prop::Text(text) => Some(**text == **wanted),
                _ => None,
            },
            Self::Flag(key) => match me.props.get(key)? {
                &Prop::Flag(flag) => Some(flag),
                _ => None,
            },
            Self::HasGoal => Some(intent.goal.is_some()),
            Self::HasTarget => Some(intent.target.is_some_and(|id| frame.index_of(id).is_some())),
            Self::Not(inner) => inner.holds(me, intent, frame).map(|it| !it),
            Self::Logic { decided_by, sides } => match sides[0].holds(me, intent, frame)? {
                first if first == *decided_by => Some(first),
                _ => sides[1].holds(me, intent, frame),
            },
        }
    }
}

fn own_field(node: &Node) -> Option<&'static str> {
    match node {
        Node::TableField(of, field) if matches!(**of, Node::Agent) => Some(field.name()),
        _ => None,
    }
}

fn own_prop(node: &Node) -> Option<String> {
    match node {
        Node::Field(of, key) if own_field(of) == Some("props") => Some(key.clone()),
        _ => None,
    }
}
