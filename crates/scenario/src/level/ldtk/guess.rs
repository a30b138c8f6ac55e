//! Which parts of an LDtk level are walls, when the user has not said.

use super::Solid;
use super::model::{Definitions, IntGridValue, Layer};
use crate::level::names::{Sign, is_scenery, sign};
use crate::level::walls::{guess_note, layers_named};
use std::collections::BTreeSet;

/// Each layer that has walls, with what on it is solid, and a note for the user.
pub(super) fn guess<'a>(
    layers: &'a [Layer],
    definitions: &Definitions,
) -> Option<(Vec<(&'a Layer, Solid)>, String)> {
    let all = layers.iter().filter_map(|layer| Some((layer, best_of(layer, definitions)?)));
    let all: Vec<_> = all.collect();
    let best = all.iter().map(|(_, (rank, _))| *rank).max()?;
    let (chosen, rest): (Vec<_>, Vec<_>) =
        all.into_iter().partition(|(_, (rank, _))| *rank == best);
    let chosen: Vec<_> = chosen.into_iter().map(|(layer, (_, solid))| (layer, solid)).collect();

    let describe = |(layer, solid): &(&Layer, Solid)| match solid {
        Solid::Values(values) => {
            format!("the values {:?} of {}", Vec::from_iter(values), layers_named(&[&layer.name]))
        }
        _ => layers_named(&[&layer.name]),
    };
    let taken = chosen.iter().map(describe).collect::<Vec<_>>().join(" and ");
    let left_out: Vec<&str> = rest.iter().map(|(layer, _)| layer.name.as_str()).collect();
    let note = guess_note(&taken, &left_out, "Layer(\"name\") or IntGrid([value, ..])");
    Some((chosen, note))
}

/// Whose name gave a sign, from the least sure to the surest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum NameOf {
    /// A layer of tiles named `Walls` is often only a picture.
    Picture,
    IntGrid,
    Value,
}

/// How surely a layer has walls, and which.
fn best_of(layer: &Layer, definitions: &Definitions) -> Option<((Sign, NameOf), Solid)> {
    let own = sign(&layer.name);
    let values = definitions.value_signs(layer);
    let those = |wanted: &dyn Fn(Sign) -> bool| -> BTreeSet<u32> {
        values.iter().filter(|(_, sign)| wanted(*sign)).map(|(value, _)| *value).collect()
    };
    let best_value = values.iter().map(|(_, sign)| *sign).max().unwrap_or(Sign::Nothing);
    let (rank, solid) = match own {
        Sign::Denied => return None,
        _ if !layer.is_int_grid() => ((own, NameOf::Picture), Solid::Everything),
        _ if best_value > Sign::Scenery
            || (best_value == Sign::Scenery && own <= Sign::Scenery) =>
        {
            let walls = Solid::Values(those(&|sign| sign >= best_value.min(Sign::Wall)));
            match own.max(best_value) {
                Sign::Collision => ((Sign::Collision, NameOf::IntGrid), walls),
                _ if is_scenery(&layer.name) => ((Sign::Scenery, NameOf::Value), walls),
                _ => ((best_value, NameOf::Value), walls),
            }
        }
        _ if values.iter().all(|(_, sign)| *sign == Sign::Nothing) => {
            ((own, NameOf::IntGrid), Solid::Everything)
        }
        _ => ((own, NameOf::IntGrid), Solid::Values(those(&|sign| sign == Sign::Nothing))),
    };
    (rank.0 > Sign::Nothing).then_some((rank, solid))
}

impl Definitions {
    /// Each IntGrid value of the layer, with what its name says, or else that of its group.
    fn value_signs(&self, layer: &Layer) -> Vec<(u32, Sign)> {
        let Some(definition) = self.layers.iter().find(|it| it.uid == layer.layer_def_uid) else {
            return Vec::new();
        };
        let sign_of = |name: &Option<String>| name.as_deref().map_or(Sign::Nothing, sign);
        let with_sign = |value: &IntGridValue| {
            let mut groups = definition.int_grid_values_groups.iter();
            match (sign_of(&value.identifier), groups.find(|it| Some(it.uid) == value.group)) {
                (Sign::Nothing, Some(group)) => (value.value, sign_of(&group.identifier)),
                (own, _) => (value.value, own),
            }
        };
        definition.int_grid_values.iter().map(with_sign).collect()
    }
}
