//! Each block writes a label once, and refers to it by number.

use crate::format::Damage;
use std::collections::BTreeMap;
use tickscope_core::Label;

pub(in crate::format) type LabelId = u32;

const RECENT: usize = 256;

pub(in crate::format) struct LabelWriter {
    /// Some of `seen`, each in the place that its address gives.
    recent: Box<[((usize, usize), LabelId); RECENT]>,
    /// Keyed by address and length, which is quicker than by text.
    seen: BTreeMap<(usize, usize), LabelId>,
    pub(in crate::format) texts: Vec<String>,
}

impl Default for LabelWriter {
    fn default() -> Self {
        Self {
            recent: Box::new([Default::default(); RECENT]),
            seen: BTreeMap::new(),
            texts: Vec::new(),
        }
    }
}

impl LabelWriter {
    #[inline]
    pub(in crate::format) fn id(&mut self, label: Label) -> LabelId {
        let key = (label.as_ptr() as usize, label.len());
        let place = (key.0 ^ (key.0 >> 8)) % RECENT;
        if self.recent[place].0 != key {
            self.recent[place] = (key, self.look_up(key, label));
        }
        self.recent[place].1
    }

    fn look_up(&mut self, key: (usize, usize), label: Label) -> LabelId {
        *self.seen.entry(key).or_insert_with(|| {
            let known = self.texts.iter().position(|text| text == label.as_str());
            known.unwrap_or_else(|| {
                self.texts.push(label.to_string());
                self.texts.len() - 1
            }) as LabelId
        })
    }

    pub(in crate::format) fn maybe(&mut self, label: Option<Label>) -> Option<LabelId> {
        label.map(|label| self.id(label))
    }
}

pub(in crate::format) struct LabelReader(Vec<Label>);

impl LabelReader {
    pub(in crate::format) fn new(texts: &[String]) -> Self {
        Self(texts.iter().map(|text| Label::intern(text)).collect())
    }

    pub(in crate::format) fn get(&self, id: LabelId) -> Result<Label, Damage> {
        self.0.get(id as usize).copied().ok_or_else(|| format!("there is no label {id}"))
    }

    pub(in crate::format) fn maybe(&self, id: Option<LabelId>) -> Result<Option<Label>, Damage> {
        id.map(|id| self.get(id)).transpose()
    }
}
