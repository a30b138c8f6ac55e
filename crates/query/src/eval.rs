//! Runs a compiled query on one tick.

use crate::coverage::{Coverage, Gap};
use crate::fields::{ReadTick, TableField};
use crate::functions::Function;
use crate::operators::Operator;
use crate::scope::Scope;
use crate::value::{Lack, QueryResult, Val, lack_in};

#[derive(Debug)]
pub(crate) enum Node {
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
    TableField(Box<Node>, TableField),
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
    /// A comparison or other condition, with its number in [`Coverage`].
    Condition(usize, Box<Node>),
}

/// A fold. Its sum and then its item are pushed as locals.
#[derive(Debug)]
pub(crate) struct Loop {
    pub(crate) over: Node,
    pub(crate) start: Node,
    pub(crate) go_on: Node,
    pub(crate) step: Node,
    pub(crate) result: Node,
    /// For `all`, the number in [`Coverage`] of the condition that its list is not empty.
    pub(crate) all: Option<usize>,
}

pub(crate) struct Machine<'s, 'a> {
    scope: &'s Scope<'a>,
    agent: Val<'a>,
    locals: Vec<Val<'a>>,
    pub(crate) coverage: &'s mut Coverage,
    /// Each comparison as it is made, if those are wanted.
    pub(crate) tried: Option<Vec<Tried<'a>>>,
}

/// One comparison or other condition, and how it came out.
pub(crate) struct Tried<'a> {
    pub(crate) number: usize,
    pub(crate) sides: Option<(Val<'a>, Operator, Val<'a>)>,
    pub(crate) answer: Val<'a>,
}

impl<'s, 'a> Machine<'s, 'a> {
    pub(crate) fn new(scope: &'s Scope<'a>, coverage: &'s mut Coverage) -> Self {
        Self { scope, agent: Val::NO_FIELD, locals: Vec::new(), coverage, tried: None }
    }

    pub(crate) fn run(&mut self, tree: &'a Node, agent: Val<'a>) -> QueryResult<Val<'a>> {
        self.agent = agent;
        self.eval(tree)
    }

    fn eval(&mut self, node: &'a Node) -> QueryResult<Val<'a>> {
        let scope = self.scope;
        Ok(match node {
            Node::Null => Val::Null,
            Node::Bool(flag) => Val::Bool(*flag),
            Node::Int(number) => Val::Int(*number),
            Node::Float(number) => Val::Float(*number),
            Node::Text(text) => Val::text(text),
            Node::List(items) => {
                let items = self.each(items)?;
                let missing = items.iter().filter(|item| matches!(item, Val::Missing(_)));
                lack_in(missing).map_or(Val::List(items), Val::Missing)
            }
            Node::Map(entries) => self.map(entries)?,
            Node::Agent => self.agent.clone(),
            Node::Variable(read) => read(scope),
            Node::Local(slot) => self.locals[*slot].clone(),
            Node::Field(of, name) => scope.field(self.eval(of)?, name),
            Node::TableField(of, field) => scope.table_field(self.eval(of)?, *field),
            Node::Index(parts) => self.index(parts)?,
            Node::Has(field) => Val::Bool(!self.eval(field)?.is_nothing()),
            Node::Not(inner) => self.truth(inner)?.map_or_else(Val::Missing, |it| Val::Bool(!it)),
            Node::Logic { decided_by, sides } => self.logic(*decided_by, sides)?,
            Node::If(parts) => match self.truth(&parts[0])? {
                Ok(yes) => self.eval(&parts[if yes { 1 } else { 2 }])?,
                Err(lack) => Val::Missing(lack),
            },
            Node::Binary(operator, sides) => self.binary(*operator, sides)?.0,
            Node::Call(function, args) => {
                let args = self.each(args)?;
                match lack_in(&args) {
                    Some(lack) => Val::Missing(lack),
                    None => function.call(scope, args)?,
                }
            }
            Node::Loop(fold) => self.fold(fold)?,
            Node::Condition(number, inner) => self.condition(*number, inner)?,
        })
    }

    fn each(&mut self, nodes: &'a [Node]) -> QueryResult<Vec<Val<'a>>> {
        nodes.iter().map(|node| self.eval(node)).collect()
    }

    /// Yes, no, or what is lacking to tell.
    fn truth(&mut self, node: &'a Node) -> QueryResult<Result<bool, Lack>> {
        let value = self.eval(node)?;
        Ok(value.truth()?.ok_or(value.lack().unwrap_or(Lack::Value)))
    }

    fn binary(
        &mut self,
        operator: Operator,
        [left, right]: &'a [Node; 2],
    ) -> QueryResult<(Val<'a>, Option<Gap>)> {
        operator.apply(self.scope, self.eval(left)?, self.eval(right)?)
    }

    fn condition(&mut self, number: usize, inner: &'a Node) -> QueryResult<Val<'a>> {
        let mut sides = None;
        let (value, gap) = match inner {
            Node::Binary(operator, both) => {
                let (left, right) = (self.eval(&both[0])?, self.eval(&both[1])?);
                sides = self.tried.is_some().then(|| (left.clone(), *operator, right.clone()));
                operator.apply(self.scope, left, right)?
            }
            other => (self.eval(other)?, None),
        };
        // Those within a loop would be one for each item.
        if let Some(tried) = self.tried.as_mut().filter(|_| self.locals.is_empty()) {
            tried.push(Tried { number, sides, answer: value.clone() });
        }
        self.coverage.note(number, gap.or(value.is_nothing().then_some(Gap::Missing)));
        Ok(value)
    }

    fn map(&mut self, entries: &'a [[Node; 2]]) -> QueryResult<Val<'a>> {
        let entry = |[key, value]: &'a [Node; 2]| {
            let key = self.eval(key)?;
            let name = key.as_text().ok_or("the keys of a map must be text")?.to_owned();
            Ok((name.into(), self.eval(value)?))
        };
        entries.iter().map(entry).collect::<QueryResult<_>>().map(Val::Map)
    }

    fn index(&mut self, [of, key]: &'a [Node; 2]) -> QueryResult<Val<'a>> {
        match (self.eval(of)?, self.eval(key)?) {
            (_, Val::Missing(lack)) => Ok(Val::Missing(lack)),
            (_, Val::Null) => Ok(Val::NO_VALUE),
            (Val::Agents, agent @ Val::Agent(..)) => Ok(agent),
            (of, Val::Int(index)) => Ok(self.scope.item(of, index)),
            (of, key) => match key.as_text() {
                Some(name) => Ok(self.scope.field(of, name)),
                None => Err("only a name or a whole number can go between `[` and `]`".into()),
            },
        }
    }

    /// As in CEL, a side that decides the answer does so even if the other is missing or wrong.
    fn logic(&mut self, decided_by: bool, sides: &'a [Node; 2]) -> QueryResult<Val<'a>> {
        let start = self.coverage.mark();
        let left = self.truth(&sides[0]);
        if left == Ok(Ok(decided_by)) {
            return Ok(Val::Bool(decided_by));
        }
        let middle = self.coverage.mark();
        let right = self.truth(&sides[1]);
        if right == Ok(Ok(decided_by)) {
            self.coverage.forget(start, middle);
            return Ok(Val::Bool(decided_by));
        }
        let (left, right) = (left?, right?);
        // `agent.mode == 'Alert' && ..` is not about a ball, so nor is what follows the `&&`.
        if !decided_by && left == Err(Lack::Field) {
            self.coverage.forget(middle, self.coverage.mark());
        } else if !decided_by && right == Err(Lack::Field) {
            self.coverage.forget(start, middle);
        }
        let lacks = left.err().into_iter().chain(right.err());
        let lack = if decided_by { lacks.max() } else { lacks.min() };
        Ok(lack.map_or(Val::Bool(!decided_by), Val::Missing))
    }

    fn fold(&mut self, fold: &'a Loop) -> QueryResult<Val<'a>> {
        let over = self.eval(&fold.over)?;
        let by_agent = matches!(over, Val::Agents);
        let items = match self.scope.opened(over) {
            Val::List(items) => items,
            Val::Map(entries) => (entries.into_iter())
                .map(|(name, value)| if by_agent { value } else { Val::Text(name) })
                .collect(),
            Val::Missing(lack) => return Ok(Val::Missing(lack)),
            Val::Null => return Ok(Val::NO_VALUE),
            other => return Err(format!("cannot go through {}", other.noun())),
        };
        if let Some(not_empty) = fold.all {
            self.coverage.note(not_empty, items.is_empty().then_some(Gap::Empty));
        }
        let (slot, start) = (self.locals.len(), self.eval(&fold.start)?);
        self.locals.extend([start, Val::NO_FIELD]);
        let result = self.fold_items(fold, slot, items);
        self.locals.truncate(slot);
        result
    }

    fn fold_items(
        &mut self,
        fold: &'a Loop,
        slot: usize,
        items: Vec<Val<'a>>,
    ) -> QueryResult<Val<'a>> {
        let (start, mut worst_lack, mut any_judged) = (self.coverage.mark(), None, false);
        for item in items {
            self.locals[slot + 1] = item;
            let before_item = self.coverage.mark();
            match self.eval(&fold.step)? {
                Val::Missing(lack) => worst_lack = worst_lack.max(Some(lack)),
                sum => (self.locals[slot], any_judged) = (sum, true),
            }
            if self.truth(&fold.go_on)? == Ok(false) {
                self.coverage.forget(start, before_item);
                return self.eval(&fold.result);
            }
        }
        // Items that lack something are skipped, as agents are. But `all` speaks for every item
        // that its condition applies to, so it has no answer while one of those is unknown.
        match worst_lack {
            Some(lack) if fold.all.is_some() && (lack == Lack::Value || !any_judged) => {
                Ok(Val::Missing(lack))
            }
            _ => self.eval(&fold.result),
        }
    }
}
