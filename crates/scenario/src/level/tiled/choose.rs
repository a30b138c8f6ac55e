//! Which parts of a Tiled map are walls: by the user's rule, or else by a guess.

use super::layers::FlatLayer;
use super::library::Library;
use super::paint::Solid;
use super::properties::{Mark, Properties};
use super::shapes::ID_BITS;
use crate::ScenarioError;
use crate::level::Walls;
use crate::level::names::{Sign, sign};
use crate::level::walls::{guess_note, layers_named, listed, not_found};
use crate::text::Text;
use std::collections::BTreeSet;

const RULES: &str = "Layer(\"name\"), Tiles([id, ..]), Shapes or Property(\"name\")";

/// Each layer that has walls, with what on it is solid.
pub(super) type Choice<'a> = Vec<(&'a FlatLayer, Solid<'a>)>;

pub(super) fn by_rule<'a>(
    rule: &'a Walls,
    flat_layers: &'a [FlatLayer],
    library: &mut Library<'_>,
    text: &Text,
) -> Result<Choice<'a>, ScenarioError> {
    let everywhere = |solid: Solid<'a>| flat_layers.iter().map(|it| (it, solid.clone())).collect();
    let cause = match rule {
        Walls::Layer(name) => {
            let named =
                flat_layers.iter().filter(|flat| flat.names.iter().any(|it| **it == **name));
            let chosen: Choice<'_> = named.map(|flat| (flat, Solid::Everything)).collect();
            if chosen.is_empty() {
                return Err(text.error(not_found("layer", name, &names(flat_layers))));
            }
            return Ok(chosen);
        }
        Walls::Tiles(ids) => {
            return Ok(everywhere(Solid::Tiles(ids.iter().map(|id| id & ID_BITS).collect())));
        }
        Walls::Shapes => {
            library.check_tilesets()?;
            if library.has_shapes() {
                return Ok(everywhere(Solid::Shapes));
            }
            "no tile has a collision shape".to_owned()
        }
        Walls::Property(name) => {
            library.check_tilesets()?;
            let mark = Mark::Named(name);
            if !InUse::of(flat_layers, library, mark, text).marks.is_empty() {
                return Ok(marked(flat_layers, mark, |_| false));
            }
            format!("no tile, object or layer in use has the property {name:?} set to true")
        }
        Walls::IntGrid(_) => "a Tiled map has no IntGrid".to_owned(),
    };
    Err(refusal(&cause, flat_layers, text))
}

/// What the map says of collision comes before what a name suggests. Gives a note for the user.
pub(super) fn guess<'a>(
    flat_layers: &'a [FlatLayer],
    library: &mut Library<'_>,
    text: &Text,
) -> Result<(Choice<'a>, String), ScenarioError> {
    let in_use = InUse::of(flat_layers, library, Mark::Usual, text);
    let with_sign = |wanted| flat_layers.iter().filter(move |flat| sign_of(flat) == wanted);
    let whole = |flat| (flat, Solid::Marked { mark: Mark::Usual, by_default: true });
    let by_name =
        [Sign::Wall, Sign::Scenery].into_iter().find(|&it| with_sign(it).next().is_some());

    let mut taken = Vec::new();
    let chosen: Choice<'_> = if with_sign(Sign::Collision).next().is_some()
        || !in_use.marks.is_empty()
    {
        if !in_use.marks.is_empty() {
            taken.push(format!(
                "what the property {} marks",
                listed(in_use.marks.iter().map(|it| &**it))
            ));
        }
        marked(flat_layers, Mark::Usual, |flat| sign_of(flat) == Sign::Collision)
    } else if in_use.has_shapes || (by_name.is_none() && library.has_shapes()) {
        taken.push("the collision shapes of tiles".to_owned());
        // Shapes that are drawn on a layer of walls have no other use than collision.
        let is_drawn = |it: &FlatLayer| {
            sign_of(it) == Sign::Wall && it.objects.iter().any(|it| it.gid.is_none())
        };
        let can_collide = flat_layers.iter().filter(|flat| sign_of(flat) != Sign::Denied);
        can_collide.map(|it| if is_drawn(it) { whole(it) } else { (it, Solid::Shapes) }).collect()
    } else if let Some(sign) = by_name {
        with_sign(sign).map(whole).collect()
    } else {
        library.check_tilesets()?;
        let cause = "no layer is named for walls or collision, and no tile has a collision shape or property";
        return Err(refusal(cause, flat_layers, text));
    };

    let whole = chosen.iter().filter(|it| matches!(it.1, Solid::Marked { by_default: true, .. }));
    let whole = names(whole.map(|(flat, _)| *flat));
    if !whole.is_empty() {
        taken.push(layers_named(&whole));
    }
    let is_taken = BTreeSet::from_iter(&whole);
    let mut left_out = names(flat_layers.iter().filter(|flat| sign_of(flat) > Sign::Nothing));
    left_out.retain(|name| !is_taken.contains(name));
    let mut note = guess_note(&taken.join(" and "), &left_out, RULES);
    if let Err(error) = library.check_tilesets() {
        note += &format!(". A tileset could not be read: {}", error.message());
    }
    Ok((chosen, note))
}

/// Every layer, solid by default if its property says so, or else if `is_named` does.
fn marked<'a>(
    flat_layers: &'a [FlatLayer],
    mark: Mark<'a>,
    is_named: impl Fn(&FlatLayer) -> bool,
) -> Choice<'a> {
    let can_collide = |flat: &&FlatLayer| match mark {
        Mark::Usual => sign_of(flat) != Sign::Denied,
        Mark::Named(_) => flat.properties.is_solid(mark) != Some(false),
    };
    let solid = |flat: &'a FlatLayer| {
        let by_default = flat.properties.is_solid(mark).unwrap_or_else(|| is_named(flat));
        (flat, Solid::Marked { mark, by_default })
    };
    flat_layers.iter().filter(can_collide).map(solid).collect()
}

/// What its properties say, or else the innermost name that says anything.
fn sign_of(flat: &FlatLayer) -> Sign {
    let mut signs = flat.names.iter().rev().map(|name| sign(name));
    let innermost = signs.clone().find(|&sign| sign != Sign::Nothing).unwrap_or(Sign::Nothing);
    match flat.properties.is_solid(Mark::Usual) {
        Some(true) => Sign::Collision,
        Some(false) => Sign::Denied,
        // Such as the layer `walls` in the group `collision`.
        None if innermost > Sign::Nothing && signs.any(|it| it == Sign::Collision) => {
            Sign::Collision
        }
        None => innermost,
    }
}

/// What the tiles and objects that a map uses say of collision.
#[derive(Default)]
struct InUse {
    /// The names of the properties that make something solid.
    marks: BTreeSet<String>,
    has_shapes: bool,
}

impl InUse {
    fn of(
        flat_layers: &[FlatLayer],
        library: &mut Library<'_>,
        mark: Mark<'_>,
        text: &Text,
    ) -> Self {
        let (mut in_use, mut ids) = (Self::default(), BTreeSet::new());
        let is_denied = |flat| matches!(mark, Mark::Usual) && sign_of(flat) == Sign::Denied;
        for flat in flat_layers.iter().filter(|flat| !is_denied(flat)) {
            in_use.note(&flat.properties, mark);
            let mut last = 0;
            ids.extend(flat.ids().filter(|&id| std::mem::replace(&mut last, id) != id));
            for object in flat.objects.iter().flat_map(|it| library.complete(it, &text.file)) {
                in_use.note(&object.properties, mark);
                ids.extend(object.gid);
            }
        }
        for tile in ids.into_iter().filter_map(|id| library.tile(id)) {
            in_use.note(&tile.properties, mark);
            in_use.has_shapes |= !tile.shapes.is_empty();
        }
        in_use
    }

    fn note(&mut self, properties: &Properties, mark: Mark<'_>) {
        if let Some((name, true)) = properties.say(mark) {
            self.marks.insert(name.to_owned());
        }
    }
}

fn names<'a>(flat_layers: impl IntoIterator<Item = &'a FlatLayer>) -> Vec<&'a str> {
    flat_layers.into_iter().map(FlatLayer::name).collect()
}

fn refusal(cause: &str, flat_layers: &[FlatLayer], text: &Text) -> ScenarioError {
    text.error(format!(
        "{cause}; give `walls` as {RULES}. The layers are {}",
        listed(names(flat_layers))
    ))
}
