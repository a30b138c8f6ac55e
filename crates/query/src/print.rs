//! A part of a query as text, for messages.

use crate::operators::Operator;
use cel::IdedExpr;
use cel::common::ast::operators as op;
use cel::common::ast::{Expr, LiteralValue};

/// Parts that nest deeper are left out, which also bounds the work for a long query.
const MOST_DEPTH: usize = 8;

pub(crate) fn print(expr: &IdedExpr) -> String {
    print_at(expr, 0)
}

fn print_at(expr: &IdedExpr, depth: usize) -> String {
    let print = |inner: &IdedExpr| print_at(inner, depth + 1);
    let list = |items: &[IdedExpr]| items.iter().map(print).collect::<Vec<_>>().join(", ");
    match &expr.expr {
        _ if depth > MOST_DEPTH => "..".into(),
        Expr::Ident(name) => name.clone(),
        Expr::Select(select) if select.test => {
            format!("has({}.{})", print(&select.operand), select.field)
        }
        Expr::Select(select) => format!("{}.{}", print(&select.operand), select.field),
        Expr::List(items) => format!("[{}]", list(&items.elements)),
        Expr::Literal(LiteralValue::Null) => "null".into(),
        Expr::Literal(LiteralValue::Boolean(flag)) => (**flag).to_string(),
        Expr::Literal(LiteralValue::Int(number)) => (**number).to_string(),
        Expr::Literal(LiteralValue::Double(number)) => (**number).to_string(),
        Expr::Literal(LiteralValue::String(text)) => format!("'{}'", text.inner()),
        Expr::Call(call) => {
            let name = call.func_name.as_str();
            match (name, Operator::named(name), &call.target, &call.args[..]) {
                (op::INDEX, .., [of, key]) => format!("{}[{}]", print(of), print(key)),
                (op::NEGATE, .., [inner]) => format!("-{}", print(inner)),
                (_, Some(operator), _, [left, right]) => {
                    let (left, right) = (print(left), print(right));
                    let text = format!("{left} {} {right}", operator.symbol());
                    if depth > 1 { format!("({text})") } else { text }
                }
                _ if !name.starts_with(char::is_alphabetic) => "..".into(),
                (_, _, Some(target), args) => format!("{}.{name}({})", print(target), list(args)),
                (_, _, None, args) => format!("{name}({})", list(args)),
            }
        }
        Expr::Comprehension(each) => format!("{}..", print(&each.iter_range)),
        _ => "..".into(),
    }
}
