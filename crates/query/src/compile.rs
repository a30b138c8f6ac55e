//! Turns CEL's syntax tree into ours, checking every name whether or not a run would reach it.

use crate::eval::{Loop, Node};
use crate::fields::{TableField, VARIABLES, is_optional};
use crate::functions::Function;
use crate::literals::Literals;
use crate::operators::Operator;
use crate::print::print;
use crate::shape::{Shape, unknown_variable};
use crate::spelling::{Path, Step, Wanted};
use crate::value::{QueryResult, not_a_condition, not_a_score};
use crate::words::{Word, WordKind};
use cel::IdedExpr;
use cel::common::ast::operators as op;
use cel::common::ast::{CallExpr, ComprehensionExpr, EntryExpr, Expr, LiteralValue, MapExpr};
use std::collections::BTreeMap;

/// Bounds how deep the tree can be.
const MOST_BYTES: usize = 4096;

/// What an expression is for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Reader {
    #[default]
    Query,
    /// These two are worked out while an agent decides.
    Condition,
    Score,
}

#[derive(Debug)]
pub(crate) struct Compiled {
    pub(crate) tree: Node,
    pub(crate) uses_agent: bool,
    pub(crate) needs_detail: bool,
    /// The names that the run must have somewhere.
    pub(crate) wanted: Vec<Wanted>,
    /// The names that the query asks about with `has` or `in`, and so may never turn up.
    pub(crate) optional: Vec<Wanted>,
    /// The text of each [`Node::Condition`].
    pub(crate) conditions: Vec<String>,
    /// For those that are comparisons, the text of each side; empty for a plain value.
    pub(crate) sides: BTreeMap<usize, [String; 2]>,
    pub(crate) literals: Literals,
}

pub(crate) fn compile(text: &str, reader: Reader) -> QueryResult<Compiled> {
    if text.trim().is_empty() {
        return Err("it is empty; write one like `agent.speed > 2`".into());
    }
    if text.len() > MOST_BYTES {
        return Err(format!("it is longer than {MOST_BYTES} bytes; split it up"));
    }
    let program = cel::Program::compile(text).map_err(|errors| syntax_error(text, &errors))?;
    let mut compiler = Compiler { reader, ..Compiler::default() };
    let tree = match reader {
        Reader::Query | Reader::Condition => compiler.condition(program.expression())?,
        Reader::Score => match compiler.expr(program.expression())? {
            (node, Known { shape: Shape::Number | Shape::Any, .. }) => node,
            (_, other) => return Err(not_a_score(other.shape.noun())),
        },
    };
    let Compiler {
        uses_agent,
        detail_reads,
        mut wanted,
        optional,
        conditions,
        sides,
        literals,
        ..
    } = compiler;
    wanted.retain(|name| !optional.contains(name));
    let needs_detail = detail_reads > 0;
    Ok(Compiled { tree, uses_agent, needs_detail, wanted, optional, conditions, sides, literals })
}

fn syntax_error(text: &str, errors: &cel::ParseErrors) -> String {
    let Some(error) = errors.errors.first() else { return "it cannot be read".into() };
    let has_word = |word| text.split_whitespace().any(|other| other == word);
    let hint = if has_word("=") {
        "; compare with `==`"
    } else if has_word("and") || has_word("or") || has_word("not") {
        "; write `&&`, `||` and `!` for and, or and not"
    } else {
        ""
    };
    // The parser goes on to list every token of the language.
    let cause = error.msg.split(" expecting {").next().unwrap_or_default();
    format!("{} (column {}){hint}", cause.replace("'<EOF>'", "at the end"), error.pos.1.max(1))
}

/// What is known of an expression.
#[derive(Clone, Debug, Default)]
pub(crate) struct Known {
    pub(crate) shape: Shape,
    /// Where in a tick it comes from.
    pub(crate) path: Option<Path>,
    /// The name of the variable, function or fixed field that gives it.
    pub(crate) fixed_name: Option<String>,
    pub(crate) is_in_state: bool,
    /// Whether it, or something on the way to it, can be without a value.
    can_be_null: bool,
    /// What is in it, if it is a list that the query made.
    element: Option<Box<Known>>,
}

impl Known {
    fn of(shape: Shape) -> Self {
        Self { shape, ..Self::default() }
    }

    pub(crate) fn is_never_null(&self) -> bool {
        self.path.is_some() && self.shape != Shape::Any && !self.can_be_null
    }

    fn below(&self, shape: Shape, step: Step) -> Self {
        let (fixed_name, can_be_null) = match &step {
            // An action's `name` is not an agent's.
            Step::Field(name) if self.shape == Shape::Use && name == "name" => (None, false),
            Step::Field(name) if self.shape.key_noun().is_none() => {
                (Some(name.clone()), is_optional(name))
            }
            Step::Field(_) | Step::Item(_) => (None, true),
            Step::Each => (None, false),
        };
        Self {
            path: self.path.as_ref().map(|path| path.then(step)),
            fixed_name,
            is_in_state: self.is_in_state || self.shape == Shape::State,
            can_be_null: self.can_be_null || can_be_null,
            ..Self::of(shape)
        }
    }

    fn element(&self, step: Step) -> Self {
        self.element.as_deref().cloned().unwrap_or_else(|| self.below(self.shape.element(), step))
    }
}

#[derive(Default)]
struct Compiler {
    reader: Reader,
    sides: BTreeMap<usize, [String; 2]>,
    locals: Vec<(String, Known)>,
    uses_agent: bool,
    detail_reads: usize,
    wanted: Vec<Wanted>,
    optional: Vec<Wanted>,
    conditions: Vec<String>,
    literals: Literals,
}

type Typed = QueryResult<(Node, Known)>;

impl Compiler {
    fn condition(&mut self, expr: &IdedExpr) -> QueryResult<Node> {
        match self.expr(expr)? {
            // A flag in a state or a fact is a condition as it stands.
            (node @ (Node::Field(..) | Node::Index(_)), Known { shape: Shape::Any, .. }) => {
                Ok(Node::Condition(self.number_condition(expr), node.into()))
            }
            // A layer shows each test that it made, and these are tests too.
            (
                node @ (Node::Has(_) | Node::Loop(_) | Node::Field(..) | Node::TableField(..)),
                Known { shape: Shape::Bool, .. },
            ) if self.reader != Reader::Query => {
                Ok(Node::Condition(self.number_condition(expr), node.into()))
            }
            (node, Known { shape: Shape::Bool | Shape::Any, .. }) => Ok(node),
            (_, other) => Err(not_a_condition(other.shape.noun())),
        }
    }

    fn number_condition(&mut self, expr: &IdedExpr) -> usize {
        if let Expr::Call(CallExpr { args, target: None, .. }) = &expr.expr
            && let [left, right] = &args[..]
        {
            let text = |side: &IdedExpr| {
                if let Expr::Literal(_) = side.expr { String::new() } else { print(side) }
            };
            self.sides.insert(self.conditions.len(), [text(left), text(right)]);
        }
        self.conditions.push(print(expr));
        self.conditions.len() - 1
    }

    fn expr(&mut self, expr: &IdedExpr) -> Typed {
        match &expr.expr {
            Expr::Literal(literal) => literal_node(literal),
            Expr::Ident(name) => self.variable(name),
            Expr::Select(select) if select.test => {
                let (node, of) = self.expr(&select.operand)?;
                self.optional.extend(Self::wanted(&of, &select.field));
                let (node, _) = self.field((node, of), &select.field)?;
                Ok((Node::Has(node.into()), Known::of(Shape::Bool)))
            }
            Expr::Select(select) => {
                let of = self.expr(&select.operand)?;
                self.field(of, &select.field)
            }
            Expr::Call(call) => match self.call(call)? {
                (node @ (Node::Binary(..) | Node::Call(..)), known)
                    if known.shape == Shape::Bool =>
                {
                    Ok((Node::Condition(self.number_condition(expr), node.into()), known))
                }
                other => Ok(other),
            },
            Expr::List(list) => {
                let (items, known) = self.each(&list.elements)?;
                let (shape, count) = (known.first().map(|first| first.shape), known.len());
                let element = match count {
                    1 => known.into_iter().next(),
                    _ => {
                        shape.filter(|&it| known.iter().all(|each| each.shape == it)).map(Known::of)
                    }
                };
                let element = element.map(Box::new);
                Ok((Node::List(items), Known { element, ..Known::default() }))
            }
            Expr::Map(map) => self.map(map),
            Expr::Comprehension(each) => self.comprehension(each),
            Expr::Struct(_) | Expr::Unspecified => Err("a query cannot build a message".into()),
        }
    }

    fn each<'e>(
        &mut self,
        exprs: impl IntoIterator<Item = &'e IdedExpr>,
    ) -> QueryResult<(Vec<Node>, Vec<Known>)> {
        exprs.into_iter().map(|expr| self.expr(expr)).collect()
    }

    fn variable(&mut self, name: &str) -> Typed {
        if let Some(slot) = self.locals.iter().rposition(|local| local.0 == name) {
            return Ok((Node::Local(slot), self.locals[slot].1.clone()));
        }
        if name == "agent" {
            self.uses_agent = true;
            return Ok((Node::Agent, self.variable("agents")?.1.element(Step::Each)));
        }
        let index = VARIABLES.iter().position(|variable| variable.0 == name);
        let index = index.ok_or_else(|| unknown_variable(name))?;
        if self.reader != Reader::Query && ["events", "reports"].contains(&name) {
            return Err(format!(
                "a layer cannot read `{name}`, which are known only after the tick; try `stimuli` or `facts`"
            ));
        }
        let (path, fixed_name) = (Some(Path::new(index)), Some(name.to_owned()));
        let known = Known { path, fixed_name, ..Known::of(VARIABLES[index].1) };
        Ok((Node::Variable(VARIABLES[index].2), known))
    }

    fn wanted(of: &Known, name: &str) -> Option<Wanted> {
        Some(Wanted { within: of.path.clone()?, name: name.into(), noun: of.shape.key_noun()? })
    }

    fn field(&mut self, (node, of): (Node, Known), name: &str) -> Typed {
        let shape = of.shape.field(name)?;
        let in_table = TableField::named(name).filter(|_| of.shape == Shape::Agent);
        if self.reader != Reader::Query {
            let is_anothers = of.shape == Shape::Agent && !matches!(node, Node::Agent);
            if is_anothers && !matches!(in_table, Some(TableField::Agent(_))) {
                return Err(format!(
                    "a layer cannot read another agent's `{name}`, as that agent is deciding too; share it as a prop or a stimulus"
                ));
            }
            if shape == Shape::Values || (of.shape, name) == (Shape::Layer, "why") {
                return Err(format!(
                    "a layer cannot read `{name}`, which is traced only for watched agents; read `state`, `mode` or `label`"
                ));
            }
        }
        self.wanted.extend(Self::wanted(&of, name));
        match (of.shape, name) {
            // The mode is kept for everyone, so take back what reading `state` counted.
            (Shape::State, "mode") if matches!(node, Node::Field(..)) => self.detail_reads -= 1,
            (Shape::Layer, "why") => self.detail_reads += 1,
            _ => self.detail_reads += usize::from(matches!(shape, Shape::State | Shape::Values)),
        }
        let node = match in_table {
            Some(field) => Node::TableField(node.into(), field),
            None => Node::Field(node.into(), name.into()),
        };
        Ok((node, of.below(shape, Step::Field(name.into()))))
    }

    fn index(&mut self, of: &IdedExpr, key: &IdedExpr) -> Typed {
        let (node, of) = self.expr(of)?;
        let (key, step) = match self.expr(key)?.0 {
            Node::Text(name) => return self.field((node, of), &name),
            Node::Int(index) => (Node::Int(index), Step::Item(index)),
            key => (key, Step::Each),
        };
        match (of.shape, &step) {
            (Shape::Bool | Shape::Number | Shape::Text, _) => {
                return Err(format!("{} has no items", of.shape.noun()));
            }
            (Shape::Agents, Step::Item(_)) => {
                return Err("`agents` goes by name, as in `agents['hero']`".into());
            }
            (Shape::Vector, Step::Item(index)) if !(0..3).contains(index) => {
                return Err(format!("a point has no item {index}; x is 0, y is 1 and z is 2"));
            }
            _ => {}
        }
        let item = Known { can_be_null: true, ..of.element(step) };
        Ok((Node::Index([node, key].into()), item))
    }

    fn call(&mut self, call: &CallExpr) -> Typed {
        let truth = |node| Ok((node, Known::of(Shape::Bool)));
        match (call.func_name.as_str(), &call.args[..]) {
            (op::INDEX, [of, key]) => self.index(of, key),
            (op::LOGICAL_NOT, [inner]) => truth(Node::Not(self.condition(inner)?.into())),
            (op::NOT_STRICTLY_FALSE, [inner]) => self.expr(inner),
            (name @ (op::LOGICAL_AND | op::LOGICAL_OR), [left, right]) => {
                let sides = [self.condition(left)?, self.condition(right)?].into();
                truth(Node::Logic { decided_by: name == op::LOGICAL_OR, sides })
            }
            (op::CONDITIONAL, [condition, yes, no]) => {
                let condition = self.condition(condition)?;
                let ((yes, known), (no, other)) = (self.expr(yes)?, self.expr(no)?);
                // It may be either, so what is known of one field alone is dropped.
                let known = match known.shape == other.shape {
                    true => Known { element: known.element, ..Known::of(known.shape) },
                    false => Known::default(),
                };
                Ok((Node::If([condition, yes, no].into()), known))
            }
            (op::NEGATE, [inner]) => {
                let sides = [Node::Int(-1), self.expr(inner)?.0].into();
                Ok((Node::Binary(Operator::Multiply, sides), Known::of(Shape::Number)))
            }
            (name, args) => match (Operator::named(name), args) {
                (Some(operator), [left, right]) => self.binary(operator, left, right),
                _ => self.function(call),
            },
        }
    }

    fn binary(&mut self, operator: Operator, left: &IdedExpr, right: &IdedExpr) -> Typed {
        let texts = (print(left), print(right));
        let ((left, ours), (right, theirs)) = (self.expr(left)?, self.expr(right)?);
        if let (Operator::In, Node::Text(name)) = (operator, &left) {
            self.optional.extend(Self::wanted(&theirs, name));
            match theirs.shape {
                Shape::Motion if name == "hold" => {}
                Shape::Text | Shape::Events | Shape::Stimuli => {}
                Shape::Running => self.literals.words.extend(theirs.path.as_ref().map(|path| {
                    Word { at: path.then(Step::Each), text: name.clone(), kind: WordKind::Stack }
                })),
                shape => drop(shape.field(name)?),
            }
        }
        let shape = operator.shape(ours.shape, theirs.shape)?;
        self.literals.check(&ours, &texts.0, operator, &right)?;
        if let Some(mirrored) = operator.mirrored() {
            self.literals.check(&theirs, &texts.1, mirrored, &left)?;
        }
        let element = theirs.element.or(ours.element).filter(|_| operator == Operator::Add);
        Ok((Node::Binary(operator, [left, right].into()), Known { element, ..Known::of(shape) }))
    }

    fn function(&mut self, call: &CallExpr) -> Typed {
        let (args, _) = self.each(call.target.as_deref().into_iter().chain(&call.args))?;
        let function = Function::named(&call.func_name, args.len())?;
        let (places, regions) = args.split_at(match function.name {
            "distance" => 2,
            "inside" => 1,
            _ => 0,
        });
        for place in places {
            if let Node::Text(name) = place {
                let agents = self.variable("agents")?.1;
                self.wanted.extend(Self::wanted(&agents, name));
            }
        }
        if let ("inside" | "shut", [Node::Text(name)]) = (function.name, regions) {
            let (at, text) = (Path::new(0), name.to_string());
            self.literals.words.push(Word { at, text, kind: WordKind::Region });
        }
        let known = Known { fixed_name: Some(function.name.into()), ..Known::of(function.gives) };
        Ok((Node::Call(function, args), known))
    }

    fn map(&mut self, map: &MapExpr) -> Typed {
        let mut entries = Vec::new();
        for entry in &map.entries {
            let EntryExpr::MapEntry(entry) = &entry.expr else { continue };
            entries.push([self.expr(&entry.key)?.0, self.expr(&entry.value)?.0]);
        }
        Ok((Node::Map(entries), Known::default()))
    }

    /// The parser has spelt out `exists`, `all`, `filter` and `map` as a fold.
    fn comprehension(&mut self, each: &ComprehensionExpr) -> Typed {
        let (over, range) = self.expr(&each.iter_range)?;
        let (start, sum) = self.expr(&each.accu_init)?;
        let item = match range.shape {
            Shape::Facts | Shape::Props | Shape::Values | Shape::Reports => Known::of(Shape::Text),
            _ => range.element(Step::Each),
        };
        let slot = self.locals.len();
        self.locals.extend([(each.accu_var.clone(), sum), (each.iter_var.clone(), item)]);
        let go_on = self.expr(&each.loop_cond)?.0;
        let (step, sum) = self.expr(&each.loop_step)?;
        self.locals[slot].1 = sum;
        let (result, known) = self.expr(&each.result)?;
        self.locals.truncate(slot);
        let all =
            matches!(start, Node::Bool(true)).then(|| self.number_condition(&each.iter_range));
        Ok((Node::Loop(Loop { over, start, go_on, step, result, all }.into()), known))
    }
}

fn literal_node(literal: &LiteralValue) -> Typed {
    let (node, shape) = match literal {
        LiteralValue::Null => (Node::Null, Shape::Any),
        LiteralValue::Boolean(flag) => (Node::Bool(**flag), Shape::Bool),
        LiteralValue::Int(number) => (Node::Int(**number), Shape::Number),
        LiteralValue::UInt(number) => {
            (i64::try_from(**number).map_or(Node::Float(**number as f64), Node::Int), Shape::Number)
        }
        LiteralValue::Double(number) => (Node::Float(**number), Shape::Number),
        LiteralValue::String(text) => (Node::Text(text.inner().into()), Shape::Text),
        LiteralValue::Bytes(_) => return Err("a run holds no bytes; drop the `b`".into()),
    };
    Ok((node, Known::of(shape)))
}
