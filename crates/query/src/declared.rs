//! Checks the names in a layer's condition against what the scenario declares.

use crate::compile::Compiled;
use crate::shape::Shape;
use crate::spelling::Wanted;
use crate::words::{STACK_NOUN, Word, WordKind, add_variants};
use std::collections::BTreeSet;
use tickscope_core::edit::Schema;
use tickscope_core::outline::is_called;
use tickscope_core::{Declared, Error, unknown_name};

pub(crate) fn check(compiled: &Compiled, declared: &Declared<'_>) -> Result<(), Error> {
    compiled.wanted.iter().try_for_each(|wanted| check_name(wanted, declared))?;
    // Asking whether an agent is there is how to allow for one that turns up later.
    let optional = compiled.optional.iter().filter(|it| Some(it.noun) != Shape::Agents.key_noun());
    optional.into_iter().try_for_each(|wanted| check_name(wanted, declared))?;
    compiled.literals.words.iter().try_for_each(|word| check_word(word, declared))
}

fn check_name(
    Wanted { within, name, noun }: &Wanted,
    declared: &Declared<'_>,
) -> Result<(), Error> {
    let is = |shape: Shape| shape.key_noun() == Some(noun);
    if is(Shape::Props) {
        return declared.prop(name);
    } else if is(Shape::Agents) {
        return declared.agent(name);
    }
    let Some(mut earlier) = declared.earlier_layers() else { return Ok(()) };
    if is(Shape::Layers) && !earlier.iter().any(|(layer, _)| is_called(layer, name)) {
        return Err(unknown_name("earlier layer", name, earlier.iter().map(|it| it.0.as_str())));
    }
    if !is(Shape::State) || name == "mode" {
        return Ok(());
    }
    if let Some(only) =
        within.fields().skip_while(|&field| field != "layers").nth(1).filter(|&it| it != "state")
    {
        earlier.retain(|(layer, _)| is_called(layer, only));
    }
    let mut fields = BTreeSet::new();
    earlier.iter().for_each(|(_, schema)| add_fields(Schema::new(schema), &mut fields));
    match fields.contains(&**name) {
        true => Ok(()),
        false => Err(unknown_name("field of an earlier layer's state", name, fields)),
    }
}

/// The keys that a state can have: a struct's fields, or an enum's variants.
fn add_fields<'a>(schema: Schema<'a>, fields: &mut BTreeSet<&'a str>) {
    fields.extend(schema.fields().map(|(name, _)| name));
    fields.extend(schema.variants().iter().map(|variant| variant.name));
    if schema.fields().next().is_none() {
        schema.parts().for_each(|part| add_fields(part, fields));
    }
}

fn check_word(Word { at, text, kind }: &Word, declared: &Declared<'_>) -> Result<(), Error> {
    match kind {
        WordKind::Kind => declared.kind(text),
        WordKind::Agent => declared.agent(text),
        WordKind::Region => declared.region(text),
        WordKind::Stack => {
            let Some(stacks) = declared.stacks() else { return Ok(()) };
            let names = || stacks.iter().map(|stack| stack.name.trim_end_matches(':'));
            names()
                .any(|name| name == text)
                .then_some(())
                .ok_or_else(|| unknown_name(STACK_NOUN, text, names()))
        }
        WordKind::Variant if at.fields().next_back() == Some("mode") => {
            let Some(earlier) = declared.earlier_layers() else { return Ok(()) };
            let stacks = declared.stacks().into_iter().flatten();
            let mut modes = stacks.filter_map(|stack| Some(stack.mode?.to_string())).collect();
            earlier.iter().for_each(|(_, schema)| add_variants(Schema::new(schema), &mut modes));
            modes.contains(text).then_some(()).ok_or_else(|| unknown_name("mode", text, &modes))
        }
        _ => Ok(()),
    }
}
