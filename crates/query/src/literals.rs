//! Checks a value that is written in a query against the field that it is compared with.

use crate::compile::Known;
use crate::eval::Node;
use crate::fields::table_fields;
use crate::operators::Operator;
use crate::shape::Shape;
use crate::value::QueryResult;
use crate::words::{Word, WordKind};
use tickscope_core::fields::FieldType;
use tickscope_core::{MoveStatus, unknown_name};

const MOTIONS: [&str; 3] = ["hold", "velocity", "drive"];
const ACTIONS: [&str; 2] = ["kick", "use"];

/// What the comparisons of a query leave for an expectation to check or to mention.
#[derive(Debug, Default)]
pub(crate) struct Literals {
    pub(crate) words: Vec<Word>,
    /// Comparisons that are past a field's range, which is a slip of units.
    pub(crate) impossible: Vec<String>,
    /// Comparisons that can never hold, but are a known way to write "false".
    pub(crate) doubtful: Vec<String>,
}

impl Known {
    /// Its name and type, if it is a field of core's tables.
    fn in_table(&self) -> Option<(&'static str, FieldType)> {
        let name = self.fixed_name.as_deref()?;
        table_fields().find(|field| field.0 == name).map(|(name, ty, _)| (name, ty))
    }
}

impl Literals {
    /// Checks `field OPERATOR literal`. `text` is how the field is written.
    pub(crate) fn check(
        &mut self,
        field: &Known,
        text: &str,
        operator: Operator,
        literal: &Node,
    ) -> QueryResult<()> {
        match (operator, literal) {
            (Operator::In, Node::List(items)) => (items.iter())
                .filter(|item| !matches!(item, Node::Null))
                .try_for_each(|item| self.check(field, text, Operator::Equal, item)),
            (Operator::Equal, Node::Null) if field.is_never_null() => {
                Err(format!("`{text}` is never null; ask whether it is there with `has({text})`"))
            }
            (Operator::Equal | Operator::Unequal, Node::Text(word)) => self.word(field, word),
            (Operator::Equal | Operator::Unequal, Node::List(parts))
                if field.shape == Shape::Vector && !matches!(parts.len(), 2 | 3) =>
            {
                Err(format!("`{text}` is a point; compare it with [x, y] or [x, y, z]"))
            }
            (_, &Node::Int(number)) => self.number(field, text, operator, number as f64),
            (_, &Node::Float(number)) => self.number(field, text, operator, number),
            _ => Ok(()),
        }
    }

    fn word(&mut self, field: &Known, text: &str) -> QueryResult<()> {
        let one_of = |noun: &str, words: &[&str]| match words.contains(&text) {
            true => Ok(()),
            false => Err(unknown_name(noun, text, words).to_string()),
        };
        match field.in_table() {
            Some((name, FieldType::Word(words))) => return one_of(name, words),
            Some((name, FieldType::MoveStatus)) => return one_of(name, MoveStatus::WORDS),
            _ => {}
        }
        let kind = match (field.shape, field.fixed_name.as_deref()) {
            (Shape::Motion, _) => return one_of("motion", &MOTIONS),
            (Shape::Action, _) => return one_of("action", &ACTIONS),
            // An event's source may be a team or a rule.
            (_, Some("source")) => WordKind::Other,
            (Shape::Agent, _) | (_, Some("name")) => WordKind::Agent,
            (_, Some("kind")) => WordKind::Kind,
            (_, Some("team")) => WordKind::Team,
            (_, Some("mode")) => WordKind::Variant,
            _ if field.is_in_state => WordKind::Variant,
            _ => WordKind::Other,
        };
        self.words.extend(field.path.clone().map(|at| Word { at, text: text.into(), kind }));
        Ok(())
    }

    fn number(
        &mut self,
        field: &Known,
        text: &str,
        operator: Operator,
        number: f64,
    ) -> QueryResult<()> {
        let never_holds = |low: f64, high: f64| match operator {
            Operator::Equal => number < low || number > high,
            Operator::Less => number <= low,
            Operator::AtMost => number < low,
            Operator::AtLeast => number > high,
            Operator::Greater => number >= high,
            _ => false,
        };
        let comparison = format!("`{text} {} {number}` can never hold", operator.symbol());
        let is_angle = matches!(field.in_table(), Some((_, FieldType::Angle)));
        match field.fixed_name.as_deref() {
            _ if is_angle && number.abs() > 180.0 && never_holds(-180.0, 180.0) => {
                self.impossible.push(format!("{comparison}, as a heading is from -180 to 180"));
            }
            Some("tick" | "size") if operator == Operator::Equal && number.fract() != 0.0 => {
                self.impossible.push(format!("{comparison}, as that is a whole number"));
            }
            Some("speed" | "radius" | "distance" | "abs" | "size" | "tick" | "time")
                if never_holds(0.0, f64::INFINITY) =>
            {
                self.doubtful.push(format!("{comparison}, as that is never negative"));
            }
            _ => {}
        }
        Ok(())
    }
}
