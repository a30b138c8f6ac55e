//! Any field of core's tables as named columns. A field that is empty for everyone takes no bytes.
//!
//! A value is three words: a tag and two numbers. Each is written as its difference from the tick
//! before, or from zero if the number of rows has changed.

use super::values::{ValueReader, ValueWriter, Words};
use crate::format::bytes::Bytes;
use crate::format::v1::{from_planes, to_planes};
use crate::format::{Damage, Written};
use std::collections::BTreeMap;
use tickscope_core::fields::{self, Field, Use};

/// For each field's name, the planes of its three words.
pub(super) type ColumnsFile = BTreeMap<String, [Bytes; 3]>;

/// Each field with its words on the tick before, which are none if it was left out.
type Columns<T> = Vec<(&'static Field<T>, Vec<Words>)>;

fn columns<T>(table: &'static [Field<T>]) -> Columns<T> {
    fields::with(table, Use::Column).map(|field| (field, Vec::new())).collect()
}

/// With the table's function that tells which columns a row has set.
pub(super) struct ColumnWriter<T: 'static>(Columns<T>, fn(&T) -> u64);

impl<T> ColumnWriter<T> {
    pub(super) fn new(table: &'static [Field<T>], columns_set: fn(&T) -> u64) -> Self {
        Self(columns(table), columns_set)
    }

    pub(super) fn write<'a>(
        &mut self,
        rows: impl Iterator<Item = &'a T> + Clone,
        values: &mut ValueWriter<'a>,
    ) -> Written<ColumnsFile> {
        let mut file = ColumnsFile::new();
        let set = rows.clone().fold(0, |set, row| set | self.1(row));
        for (bit, (field, before)) in self.0.iter_mut().enumerate() {
            let is_needed = |row| ValueWriter::needs((field.get)(row));
            if set >> bit & 1 == 0 || !rows.clone().any(is_needed) {
                before.clear();
                continue;
            }
            let mut now: Vec<Words> = Vec::with_capacity(before.len());
            for (index, row) in rows.clone().enumerate() {
                let likely = [before.get(index), now.last()];
                now.push(values.words((field.get)(row), likely)?);
            }
            start_over_unless(before, now.len());
            let planes = std::array::from_fn(|word| {
                let differences = now.iter().zip(&*before);
                to_planes(differences.map(|(now, before)| now[word].wrapping_sub(before[word])))
                    .unwrap_or_default()
            });
            file.insert(field.name.to_owned(), planes);
            *before = now;
        }
        Ok(file)
    }
}

pub(super) struct ColumnReader<T: 'static>(Columns<T>);

impl<T> ColumnReader<T> {
    pub(super) fn new(table: &'static [Field<T>]) -> Self {
        Self(columns(table))
    }

    pub(super) fn read<'a>(
        &mut self,
        file: &ColumnsFile,
        rows: impl Iterator<Item = &'a mut T>,
        values: &ValueReader,
    ) -> Result<(), Damage> {
        let mut rows: Vec<&mut T> = if file.is_empty() { Vec::new() } else { rows.collect() };
        for (field, words) in &mut self.0 {
            let (Some(planes), Some(set)) = (file.get(field.name), field.set) else {
                words.clear();
                continue;
            };
            start_over_unless(words, rows.len());
            for (word, planes) in planes.iter().enumerate() {
                let differences = from_planes(Some(planes), rows.len()).ok_or_else(|| {
                    format!("the column {} does not match the agents", field.name)
                })?;
                for (words, difference) in words.iter_mut().zip(differences) {
                    words[word] = words[word].wrapping_add(difference);
                }
            }
            for (row, words) in rows.iter_mut().zip(&*words) {
                values.value(*words)?.inspect(|value| set(row, *value));
            }
        }
        Ok(())
    }
}

/// Makes `words` all zeros, unless there are `count` of them already.
fn start_over_unless(words: &mut Vec<Words>, count: usize) {
    if words.len() != count {
        *words = vec![Words::default(); count];
    }
}
