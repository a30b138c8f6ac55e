//! Each block writes a label once, and refers to it by number.

use crate::format::Damage;
use std::collections::BTreeMap;
use tickscope_core::Label;

pub(super) type LabelId = u32;

#[derive(Default)]
pub(super) struct LabelWriter {
    /// Keyed by address and length, which is quicker than by text.
    seen: BTreeMap<(usize, usize), LabelId>,
    pub(super) texts: Vec<String>,
}

impl LabelWriter {
    pub(super) fn id(&mut self, label: Label) -> LabelId {
        *self.seen.entry((label.as_ptr() as usize, label.len())).or_insert_with(|| {
            let known = self.texts.iter().position(|text| text == label.as_str());
            known.unwrap_or_else(|| {
                self.texts.push(label.to_string());
                self.texts.len() - 1
            }) as LabelId
        })
    }

    pub(super) fn maybe(&mut self, label: Option<Label>) -> Option<LabelId> {
        label.map(|label| self.id(label))
    }
}

pub(super) struct LabelReader(Vec<Label>);

impl LabelReader {
    pub(super) fn new(texts: &[String]) -> Self {
        Self(texts.iter().map(|text| Label::intern(text)).collect())
    }

    pub(super) fn get(&self, id: LabelId) -> Result<Label, Damage> {
        self.0.get(id as usize).copied().ok_or_else(|| format!("there is no label {id}"))
    }

    pub(super) fn maybe(&self, id: Option<LabelId>) -> Result<Option<Label>, Damage> {
        id.map(|id| self.get(id)).transpose()
    }
}
