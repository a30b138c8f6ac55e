//! The navigation meshes of the Polyanya benchmarks, in their format 2.

use super::LevelOptions;
use crate::ScenarioError;
use crate::text::Text;
use std::str::{FromStr, SplitWhitespace};
use tickscope_core::{Polygons, Vec2};

struct Words<'a> {
    text: &'a Text,
    rest: SplitWhitespace<'a>,
}

impl Words<'_> {
    fn read<T: FromStr>(
        &mut self,
        what: &str,
        is_valid: impl Fn(&T) -> bool,
    ) -> Result<T, ScenarioError> {
        let cut_short =
            || self.text.error_at_end(format!("expected {what}; the file is cut short"));
        let word = self.rest.next().ok_or_else(cut_short)?;
        let refusal = || self.text.error_in(word, format!("expected {what}, found `{word:.20}`"));
        word.parse().ok().filter(is_valid).ok_or_else(refusal)
    }

    fn count(&mut self) -> Result<usize, ScenarioError> {
        self.read("a count", |_| true)
    }

    fn skip_neighbours(&mut self, count: usize) -> Result<(), ScenarioError> {
        (0..count).try_for_each(|_| self.read::<i64>("a neighbour", |_| true).map(drop))
    }
}

pub(super) fn read(text: &Text, options: &LevelOptions) -> Result<Polygons, ScenarioError> {
    let mut words = Words { text, rest: text.body.split_whitespace() };
    words.read("the word `mesh`", |word: &String| word.eq_ignore_ascii_case("mesh"))?;
    words.read("version 2", |&version: &u32| version == 2)?;
    let (vertex_count, polygon_count) = (words.count()?, words.count()?);
    let (mut vertices, mut floors) = (Vec::new(), Vec::new());
    for _ in 0..vertex_count {
        let mut number = || words.read("a coordinate", |it: &f32| it.is_finite());
        vertices.push(options.origin + Vec2::new(number()?, number()?) * options.cell());
        words.count().and_then(|count| words.skip_neighbours(count))?;
    }
    for _ in 0..polygon_count {
        let count = words.count()?;
        let corner =
            |_| Ok(vertices[words.read("a vertex's number", |&it: &usize| it < vertices.len())?]);
        floors.push((0..count).map(corner).collect::<Result<_, ScenarioError>>()?);
        words.skip_neighbours(count)?;
    }
    Polygons::new(floors, Vec::new()).map_err(|error| text.error(error))
}
