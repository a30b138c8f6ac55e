//! Bytes as one MessagePack `bin`, where serde would write a list of numbers.

use super::Damage;
use serde::{Deserialize, Serialize};

#[derive(Default, Serialize, Deserialize)]
#[serde(transparent)]
pub(crate) struct Bytes(#[serde(with = "serde_bytes")] pub(super) Vec<u8>);

impl Bytes {
    pub(super) fn of_floats(floats: impl IntoIterator<Item = f32>) -> Self {
        Self(floats.into_iter().flat_map(f32::to_le_bytes).collect())
    }

    /// The floats in groups of `N`.
    pub(super) fn floats<const N: usize>(&self) -> Result<impl Iterator<Item = [f32; N]>, Damage> {
        if !self.0.len().is_multiple_of(4 * N) {
            return Err("a list of numbers ends midway".to_owned());
        }
        let words = self.0.as_chunks::<4>().0;
        Ok(words.as_chunks::<N>().0.iter().map(|group| group.map(f32::from_le_bytes)))
    }
}
