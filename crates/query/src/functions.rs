//! The functions that a query can call.

use crate::scope::Scope;
use crate::shape::Shape;
use crate::value::{QueryResult, Val};
use cel::IdedExpr;
use cel::common::ast::{CallExpr, Expr, LiteralValue};
use std::cmp::Ordering;
use tickscope_core::{Vec2, unknown_name};

type Run = for<'a> fn(&Function, &Scope<'a>, Vec<Val<'a>>) -> QueryResult<Val<'a>>;

#[derive(Debug)]
pub(crate) struct Function {
    pub(crate) name: &'static str,
    pub(crate) gives: Shape,
    /// `a.f(b)` counts as two.
    takes: usize,
    run: Run,
}

const fn function(name: &'static str, takes: usize, gives: Shape, run: Run) -> Function {
    Function { name, gives, takes, run }
}

static FUNCTIONS: [Function; 15] = [
    function("distance", 2, Shape::Number, distance),
    function("inside", 2, Shape::Bool, inside),
    function("shut", 1, Shape::Bool, shut),
    function("abs", 1, Shape::Number, abs),
    function("min", 2, Shape::Number, |function, _, args| pick(function, args, Ordering::Less)),
    function("max", 2, Shape::Number, |function, _, args| pick(function, args, Ordering::Greater)),
    function("size", 1, Shape::Number, size),
    function("contains", 2, Shape::Bool, standard),
    function("startsWith", 2, Shape::Bool, standard),
    function("endsWith", 2, Shape::Bool, standard),
    function("matches", 2, Shape::Bool, standard),
    function("int", 1, Shape::Number, standard),
    function("double", 1, Shape::Number, standard),
    function("string", 1, Shape::Text, standard),
    function("bool", 1, Shape::Bool, standard),
];

/// The parser deals with these, unless they are misspelt or misused.
const MACROS: [&str; 6] = ["has", "exists", "exists_one", "all", "filter", "map"];

/// The name of everything that can be called.
pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    FUNCTIONS.iter().map(|function| function.name).chain(MACROS)
}

impl Function {
    pub(crate) fn named(name: &str, given: usize) -> QueryResult<&'static Self> {
        match FUNCTIONS.iter().find(|function| function.name == name) {
            Some(function) if function.takes == given => Ok(function),
            Some(Self { takes, .. }) => Err(format!("`{name}` takes {takes} values, not {given}")),
            None if name == "has" => Err("write `has` as in `has(agent.state.mode)`".into()),
            None if MACROS.contains(&name) => {
                Err(format!("write `{name}` as in `agents.{name}(a, a.speed > 1)`"))
            }
            None => {
                let known = FUNCTIONS.iter().map(|function| function.name).chain(MACROS);
                Err(unknown_name("function", name, known).to_string())
            }
        }
    }

    pub(crate) fn call<'a>(&self, scope: &Scope<'a>, args: Vec<Val<'a>>) -> QueryResult<Val<'a>> {
        (self.run)(self, scope, args)
    }

    fn refusal(&self, value: &Val<'_>) -> String {
        format!("`{}` cannot take {}", self.name, value.noun())
    }
}

/// Between centres, on the ground plane and through wrapped edges.
fn distance<'a>(
    function: &Function,
    scope: &Scope<'a>,
    args: Vec<Val<'a>>,
) -> QueryResult<Val<'a>> {
    let ends = point(function, scope, &args[0])?.zip(point(function, scope, &args[1])?);
    let level = &scope.frame.level;
    Ok(ends.map_or(Val::NO_VALUE, |(from, to)| Val::Single(level.offset(from, to).length())))
}

/// Whether a point, or an agent's centre, is in a region.
fn inside<'a>(function: &Function, scope: &Scope<'a>, args: Vec<Val<'a>>) -> QueryResult<Val<'a>> {
    let (level, name) = (&scope.frame.level, region_name(function, &args[1])?);
    let place = point(function, scope, &args[0])?.filter(|_| level.region(name).is_some());
    Ok(place.map_or(Val::NO_VALUE, |place| Val::Bool(level.is_in_region(name, place))))
}

fn shut<'a>(function: &Function, scope: &Scope<'a>, args: Vec<Val<'a>>) -> QueryResult<Val<'a>> {
    let door = scope.frame.level.region(region_name(function, &args[0])?);
    Ok(door.map_or(Val::NO_VALUE, |door| Val::Bool(door.shut)))
}

fn region_name<'a>(function: &Function, name: &'a Val<'_>) -> QueryResult<&'a str> {
    name.as_text().ok_or_else(|| format!("{}; end with a region's name", function.refusal(name)))
}

/// `None` for the name of an agent that is not there on this tick.
fn point<'a>(function: &Function, scope: &Scope<'a>, place: &Val<'a>) -> QueryResult<Option<Vec2>> {
    let found = match place {
        Val::Missing(_) => return Ok(None),
        Val::Text(name) => return point(function, scope, &scope.field(Val::Agents, name)),
        Val::Agent(_, agent) => Some(agent.at()),
        Val::Vector(vector, _) => Some(vector.truncate()),
        Val::List(parts) => match &parts[..] {
            [x, y] | [x, y, _] => {
                x.as_number().zip(y.as_number()).map(|(x, y)| Vec2::new(x as f32, y as f32))
            }
            _ => None,
        },
        _ => None,
    };
    found.map(Some).ok_or_else(|| {
        let name = function.name;
        format!("`{name}` takes agents, names and points such as [1, 2], not {}", place.noun())
    })
}

fn abs<'a>(function: &Function, _: &Scope<'a>, args: Vec<Val<'a>>) -> QueryResult<Val<'a>> {
    match &args[0] {
        Val::Int(number) => Ok(Val::Int(number.saturating_abs())),
        Val::Float(number) => Ok(Val::Float(number.abs())),
        Val::Single(number) => Ok(Val::Single(number.abs())),
        other => Err(function.refusal(other)),
    }
}

fn pick<'a>(function: &Function, mut args: Vec<Val<'a>>, wanted: Ordering) -> QueryResult<Val<'a>> {
    if let Some(other) = args.iter().find(|arg| arg.as_number().is_none()) {
        return Err(function.refusal(other));
    }
    // NaN must reach the comparison, where it is noticed.
    let second = args[1].as_number().is_some_and(f64::is_nan)
        || args[1].order(&args[0]) == Some(Some(wanted));
    Ok(args.swap_remove(usize::from(second)))
}

fn size<'a>(
    function: &Function,
    scope: &Scope<'a>,
    mut args: Vec<Val<'a>>,
) -> QueryResult<Val<'a>> {
    let count = match args.swap_remove(0) {
        Val::Agents => scope.frame.agents.len(),
        other => match scope.opened(other) {
            Val::Missing(lack) => return Ok(Val::Missing(lack)),
            Val::Null => return Ok(Val::NO_VALUE),
            Val::List(items) => items.len(),
            Val::Map(entries) => entries.len(),
            other => other.as_text().ok_or_else(|| function.refusal(&other))?.chars().count(),
        },
    };
    Ok(Val::Int(count as i64))
}

/// Hands the call to CEL's own library. Those that take two values are methods of the first.
fn standard<'a>(function: &Function, _: &Scope<'a>, args: Vec<Val<'a>>) -> QueryResult<Val<'a>> {
    thread_local!(static LIBRARY: cel::Context<'static, 'static> = cel::Context::default());
    let literal = |value: &Val<'_>| {
        let literal = match (value, value.as_text(), value.as_decimal()) {
            (Val::Bool(flag), ..) => LiteralValue::Boolean((*flag).into()),
            (Val::Int(number), ..) => LiteralValue::Int((*number).into()),
            (_, Some(text), _) => LiteralValue::String(text.to_owned().into()),
            (.., Some(number)) => LiteralValue::Double(number.into()),
            _ => return Err(function.refusal(value)),
        };
        Ok(IdedExpr { id: 0, expr: Expr::Literal(literal) })
    };
    let mut args = args.iter().map(literal).collect::<QueryResult<Vec<_>>>()?;
    let target = (args.len() == 2).then(|| Box::new(args.remove(0)));
    let expr = Expr::Call(CallExpr { func_name: function.name.into(), target, args });
    match LIBRARY.with(|library| cel::Value::resolve(&IdedExpr { id: 0, expr }, library)) {
        Ok(cel::Value::Bool(flag)) => Ok(Val::Bool(flag)),
        Ok(cel::Value::Int(number)) => Ok(Val::Int(number)),
        Ok(cel::Value::Float(number)) => Ok(Val::Float(number)),
        Ok(cel::Value::String(text)) => Ok(Val::Text(text.to_string().into())),
        Ok(_) => Ok(Val::NO_VALUE),
        Err(error) => Err(error.to_string()),
    }
}
