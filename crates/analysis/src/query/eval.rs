//! Runs a compiled query on one tick.

use super::fields::{ReadTick, Scope};
use super::functions::Function;
use super::operators::Operator;
use super::value::{Outcome, Val};

#[derive(Debug)]
pub(super) enum Node {
    Null,
    Bool(bool),
    Int(i64),
    Float(f64),
    Text(String),
    List(Vec<Node>),
    Map(Vec<[Node; 2]>),
    Agent,
    Variable(ReadTick),
    /// A loop's variable, by its place on the stack.
    Local(usize),
    Field(Box<Node>, String),
    Index(Box<[Node; 2]>),
    Has(Box<Node>),
    Not(Box<Node>),
    /// `||` is decided by a true side, and `&&` by a false one.
    Logic {
        decided_by: bool,
        sides: Box<[Node; 2]>,
    },
    If(Box<[Node; 3]>),
    Binary(Operator, Box<[Node; 2]>),
    Call(&'static Function, Vec<Node>),
    Loop(Box<Loop>),
}

/// A fold. Its sum and then its item are pushed as locals.
#[derive(Debug)]
pub(super) struct Loop {
    pub(super) over: Node,
    pub(super) start: Node,
    pub(super) go_on: Node,
    pub(super) step: Node,
    pub(super) result: Node,
}

pub(super) struct Machine<'s, 'a> {
    scope: &'s Scope<'a>,
    agent: Val<'a>,
    locals: Vec<Val<'a>>,
}

impl<'s, 'a> Machine<'s, 'a> {
    pub(super) fn new(scope: &'s Scope<'a>) -> Self {
        Self { scope, agent: Val::Missing, locals: Vec::new() }
    }

    pub(super) fn run(&mut self, tree: &'a Node, agent: Val<'a>) -> Outcome<Val<'a>> {
        self.agent = agent;
        self.eval(tree)
    }

    fn eval(&mut self, node: &'a Node) -> Outcome<Val<'a>> {
        let scope = self.scope;
        Ok(match node {
            Node::Null => Val::Null,
            Node::Bool(flag) => Val::Bool(*flag),
            Node::Int(number) => Val::Int(*number),
            Node::Float(number) => Val::Float(*number),
            Node::Text(text) => Val::text(text),
            Node::List(items) => self.each(items)?.map_or(Val::Missing, Val::List),
            Node::Map(entries) => self.map(entries)?,
            Node::Agent => self.agent.clone(),
            Node::Variable(read) => read(scope.tick),
            Node::Local(slot) => self.locals[*slot].clone(),
            Node::Field(of, name) => scope.field(self.eval(of)?, name),
            Node::Index(parts) => self.index(parts)?,
            Node::Has(field) => Val::Bool(!matches!(self.eval(field)?, Val::Missing)),
            Node::Not(inner) => {
                self.eval(inner)?.truth()?.map_or(Val::Missing, |it| Val::Bool(!it))
            }
            Node::Logic { decided_by, sides } => self.logic(*decided_by, sides)?,
            Node::If(parts) => match self.eval(&parts[0])?.truth()? {
                Some(yes) => self.eval(&parts[if yes { 1 } else { 2 }])?,
                None => Val::Missing,
            },
            Node::Binary(operator, sides) => {
                operator.apply(scope, self.eval(&sides[0])?, self.eval(&sides[1])?)?
            }
            Node::Call(function, args) => match self.each(args)? {
                Some(args) if !args.iter().any(Val::is_nothing) => function.call(scope, args)?,
                _ => Val::Missing,
            },
            Node::Loop(fold) => self.fold(fold)?,
        })
    }

    /// `None` if any is missing.
    fn each(&mut self, nodes: &'a [Node]) -> Outcome<Option<Vec<Val<'a>>>> {
        let values = nodes.iter().map(|node| self.eval(node)).collect::<Outcome<Vec<_>>>()?;
        Ok((!values.iter().any(|value| matches!(value, Val::Missing))).then_some(values))
    }

    fn map(&mut self, entries: &'a [[Node; 2]]) -> Outcome<Val<'a>> {
        let entry = |[key, value]: &'a [Node; 2]| {
            let key = self.eval(key)?;
            let name = key.as_text().ok_or("the keys of a map must be text")?.to_owned();
            Ok((name.into(), self.eval(value)?))
        };
        entries.iter().map(entry).collect::<Outcome<_>>().map(Val::Map)
    }

    fn index(&mut self, [of, key]: &'a [Node; 2]) -> Outcome<Val<'a>> {
        match (self.eval(of)?, self.eval(key)?) {
            (_, Val::Missing | Val::Null) => Ok(Val::Missing),
            (Val::Agents, agent @ Val::Agent(..)) => Ok(agent),
            (of, Val::Int(index)) => Ok(self.scope.item(of, index)),
            (of, key) => match key.as_text() {
                Some(name) => Ok(self.scope.field(of, name)),
                None => Err("only a name or a whole number can go between `[` and `]`".into()),
            },
        }
    }

    /// As in CEL, a side that decides the answer does so even if the other is missing or wrong.
    fn logic(&mut self, decided_by: bool, sides: &'a [Node; 2]) -> Outcome<Val<'a>> {
        let mut undecided = Ok(Val::Bool(!decided_by));
        for side in sides {
            match self.eval(side).and_then(|side| side.truth()) {
                Ok(Some(answer)) if answer == decided_by => return Ok(Val::Bool(answer)),
                Ok(Some(_)) => {}
                Ok(None) => undecided = undecided.and(Ok(Val::Missing)),
                Err(error) => undecided = undecided.and(Err(error)),
            }
        }
        undecided
    }

    fn fold(&mut self, fold: &'a Loop) -> Outcome<Val<'a>> {
        let over = self.eval(&fold.over)?;
        let by_agent = matches!(over, Val::Agents);
        let items = match self.scope.opened(over) {
            Val::List(items) => items,
            Val::Map(entries) => (entries.into_iter())
                .map(|(name, value)| if by_agent { value } else { Val::Text(name) })
                .collect(),
            Val::Missing | Val::Null => return Ok(Val::Missing),
            other => return Err(format!("cannot go through {}", other.noun())),
        };
        let (slot, start) = (self.locals.len(), self.eval(&fold.start)?);
        self.locals.extend([start, Val::Missing]);
        let result = self.fold_items(fold, slot, items);
        self.locals.truncate(slot);
        result
    }

    fn fold_items(&mut self, fold: &'a Loop, slot: usize, items: Vec<Val<'a>>) -> Outcome<Val<'a>> {
        for item in items {
            if self.eval(&fold.go_on)?.truth()? == Some(false) {
                break;
            }
            self.locals[slot + 1] = item;
            match self.eval(&fold.step)? {
                // An item that lacks a field is skipped, as an agent is.
                Val::Missing => {}
                sum => self.locals[slot] = sum,
            }
        }
        self.eval(&fold.result)
    }
}
