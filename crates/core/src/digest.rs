//! A hash of any serialisable value that is the same on every machine and allocates nothing.

use crate::Label;
use serde::{Serialize, ser};
use std::fmt;

/// The finaliser of SplitMix64.
#[inline]
pub(crate) fn mix(mut bits: u64) -> u64 {
    bits = (bits ^ (bits >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
    bits = (bits ^ (bits >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
    bits ^ (bits >> 31)
}

#[derive(Default)]
pub(crate) struct Digest {
    hash: u64,
    /// How much was hashed, as a guess at the memory that the value takes.
    pub(crate) words: usize,
    /// The variant of the value itself or of its `mode` field, if that is an enum.
    pub(crate) mode: Option<Label>,
    depth: u32,
    in_mode_field: bool,
}

impl Digest {
    #[inline]
    pub(crate) fn word(&mut self, word: u64) {
        self.hash =
            (self.hash.rotate_left(23) ^ word).wrapping_add(1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        self.words += 1;
    }

    #[inline]
    pub(crate) fn pair(&mut self, a: f32, b: f32) {
        self.word(u64::from(a.to_bits()) << 32 | u64::from(b.to_bits()));
    }

    pub(crate) fn bytes(&mut self, bytes: &[u8]) {
        self.word(bytes.len() as u64);
        let (whole, rest) = bytes.as_chunks();
        whole.iter().for_each(|&word| self.word(u64::from_le_bytes(word)));
        if !rest.is_empty() {
            let mut word = [0; 8];
            word[..rest.len()].copy_from_slice(rest);
            self.word(u64::from_le_bytes(word));
        }
    }

    #[inline]
    pub(crate) fn data(&mut self, value: &(impl Serialize + ?Sized)) {
        // Only a hand-written `Serialize` can fail, and what it wrote until then is hashed.
        let _ = value.serialize(self);
    }

    #[inline]
    pub(crate) fn finish(&self) -> u64 {
        mix(self.hash)
    }

    #[inline]
    fn variant(&mut self, index: u32, name: &'static str) {
        if self.depth == 0 || (self.depth == 1 && self.in_mode_field) {
            self.mode = Some(Label::new(name));
        }
        self.word(index.into());
    }

    #[inline]
    fn open(&mut self) -> Result<&mut Self, fmt::Error> {
        self.depth += 1;
        Ok(self)
    }

    #[inline]
    fn close(&mut self) -> Done {
        self.depth -= 1;
        self.word(u64::MAX);
        Ok(())
    }
}

type Done = Result<(), fmt::Error>;
type Text = &'static str;

macro_rules! scalars {
    ($($method:ident($value:ident: $type:ty) => $word:expr;)*) => {$(
        #[inline]
        fn $method(self, $value: $type) -> Done {
            self.word($word);
            Ok(())
        }
    )*};
}

impl ser::Serializer for &mut Digest {
    type Ok = ();
    type Error = fmt::Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeTupleStruct = Self;
    type SerializeTupleVariant = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeStructVariant = Self;

    scalars! {
        serialize_bool(v: bool) => v.into();
        serialize_char(v: char) => v.into();
        serialize_i8(v: i8) => v as u64;
        serialize_i16(v: i16) => v as u64;
        serialize_i32(v: i32) => v as u64;
        serialize_i64(v: i64) => v as u64;
        serialize_u8(v: u8) => v.into();
        serialize_u16(v: u16) => v.into();
        serialize_u32(v: u32) => v.into();
        serialize_u64(v: u64) => v;
        serialize_f32(v: f32) => v.to_bits().into();
        serialize_f64(v: f64) => v.to_bits();
        serialize_unit_struct(_name: Text) => 0;
    }

    fn serialize_str(self, text: &str) -> Done {
        self.serialize_bytes(text.as_bytes())
    }

    fn serialize_bytes(self, bytes: &[u8]) -> Done {
        self.bytes(bytes);
        Ok(())
    }

    #[inline]
    fn serialize_none(self) -> Done {
        self.serialize_u8(0)
    }

    #[inline]
    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        self.word(1);
        value.serialize(self)
    }

    #[inline]
    fn serialize_unit(self) -> Done {
        Ok(())
    }

    #[inline]
    fn serialize_unit_variant(self, _: Text, index: u32, name: Text) -> Done {
        self.variant(index, name);
        Ok(())
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: Text, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_newtype_variant<T: Serialize + ?Sized>(
        self,
        _: Text,
        index: u32,
        name: Text,
        value: &T,
    ) -> Done {
        self.variant(index, name);
        value.serialize(self.open()?)?;
        self.close()
    }

    #[inline]
    fn serialize_seq(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.open()
    }

    #[inline]
    fn serialize_tuple(self, _: usize) -> Result<Self, fmt::Error> {
        self.open()
    }

    #[inline]
    fn serialize_tuple_struct(self, _: Text, _: usize) -> Result<Self, fmt::Error> {
        self.open()
    }

    fn serialize_tuple_variant(
        self,
        _: Text,
        index: u32,
        name: Text,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.variant(index, name);
        self.open()
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, fmt::Error> {
        self.open()
    }

    #[inline]
    fn serialize_struct(self, _: Text, _: usize) -> Result<Self, fmt::Error> {
        self.open()
    }

    fn serialize_struct_variant(
        self,
        _: Text,
        index: u32,
        name: Text,
        _: usize,
    ) -> Result<Self, fmt::Error> {
        self.variant(index, name);
        self.open()
    }
}

macro_rules! compound {
    ($($trait:ident: $($method:ident($($key:ident)?)),*;)*) => {$(
        impl ser::$trait for &mut Digest {
            type Ok = ();
            type Error = fmt::Error;

            $(#[inline]
            fn $method<T: Serialize + ?Sized>(&mut self, $($key: Text,)? value: &T) -> Done {
                $(self.in_mode_field = $key == "mode";)?
                value.serialize(&mut **self)
            })*

            #[inline]
            fn end(self) -> Done {
                self.close()
            }
        }
    )*};
}

compound! {
    SerializeSeq: serialize_element();
    SerializeTuple: serialize_element();
    SerializeTupleStruct: serialize_field();
    SerializeTupleVariant: serialize_field();
    SerializeMap: serialize_key(), serialize_value();
    SerializeStruct: serialize_field(key);
    SerializeStructVariant: serialize_field(key);
}
