//! Bytes as one MessagePack `bin`, where serde would write a list of numbers.

use super::Damage;
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};

#[derive(Default)]
pub(super) struct Bytes(pub(super) Vec<u8>);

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

impl Serialize for Bytes {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_bytes(&self.0)
    }
}

impl<'de> Deserialize<'de> for Bytes {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        struct Visitor;

        impl de::Visitor<'_> for Visitor {
            type Value = Bytes;

            fn expecting(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
                f.write_str("bytes")
            }

            fn visit_bytes<E>(self, bytes: &[u8]) -> Result<Bytes, E> {
                Ok(Bytes(bytes.to_vec()))
            }
        }

        deserializer.deserialize_bytes(Visitor)
    }
}
