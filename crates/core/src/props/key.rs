//! Reading a prop as the type that the code expects.

use super::{Prop, Props};
use crate::{Agent, Error, Label};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer};
use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

/// The key of a prop, with the type that it is read as: `f32`, `f64`, `bool` or `str`.
/// It can be a constant, or a layer's parameter.
///
/// ```
/// use tickscope_core::{Agent, AgentId, Body, PropKey, Vec2};
///
/// const HEALTH: PropKey<f32> = PropKey::new("health");
///
/// let mut guard = Agent::new(AgentId(1), "bob", "guard", Body::default(), Vec2::ZERO);
/// guard.props.set("health", 80)?;
/// assert_eq!(guard.prop(HEALTH)?, Some(80.0));
/// # Ok::<(), tickscope_core::Error>(())
/// ```
pub struct PropKey<T: ?Sized>(Label, PhantomData<fn(&T)>);

/// A type that a prop can be read as.
pub trait PropType: sealed::Sealed {
    /// What reading gives: the type itself, or `&str` for `str`.
    type Value<'a>;

    #[doc(hidden)]
    const NOUN: &'static str;

    #[doc(hidden)]
    fn read(prop: &Prop) -> Option<Self::Value<'_>>;
}

mod sealed {
    pub trait Sealed {}
}

macro_rules! prop_types {
    ($($type:ty as $value:ty, $noun:literal: $pattern:pat => $read:expr;)*) => {$(
        impl sealed::Sealed for $type {}

        impl PropType for $type {
            type Value<'a> = $value;
            const NOUN: &'static str = $noun;

            #[inline]
            fn read(prop: &Prop) -> Option<Self::Value<'_>> {
                if let $pattern = prop { Some($read) } else { None }
            }
        }
    )*};
}
prop_types! {
    f32 as f32, "a number": Prop::Number(number) => *number as f32;
    f64 as f64, "a number": Prop::Number(number) => *number;
    bool as bool, "true or false": Prop::Flag(flag) => *flag;
    str as &'a str, "text": Prop::Text(text) => &**text;
}

impl Agent {
    /// Its own props over these of its kind. An error names the agent.
    #[doc(hidden)]
    pub fn props_over(&self, kind: &Props) -> Result<Props, Error> {
        self.props.over(kind).map_err(|error| error.of(&self.name))
    }

    /// Its prop of this key, if it has one. One of another type is an error.
    #[inline]
    pub fn prop<T: PropType + ?Sized>(
        &self,
        key: PropKey<T>,
    ) -> Result<Option<T::Value<'_>>, Error> {
        let Some(prop) = self.props.get(&key.0) else { return Ok(None) };
        T::read(prop).map(Some).ok_or_else(|| {
            let (name, is, wanted) = (&self.name, prop.noun(), T::NOUN);
            Error::new(format!("the prop `{}` of {name} is {is}, but is read as {wanted}", key.0))
        })
    }
}

impl<T: ?Sized> PropKey<T> {
    /// The key of this name.
    pub const fn new(name: &'static str) -> Self {
        Self(Label::new(name), PhantomData)
    }
}

impl<T: ?Sized> AsRef<str> for PropKey<T> {
    fn as_ref(&self) -> &str {
        &self.0
    }
}

impl<T: ?Sized> Clone for PropKey<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: ?Sized> Copy for PropKey<T> {}

impl<T: ?Sized> fmt::Debug for PropKey<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl<T: ?Sized> Serialize for PropKey<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.serialize(serializer)
    }
}

impl<'de, T: ?Sized> Deserialize<'de> for PropKey<T> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Ok(Self(Label::deserialize(deserializer)?, PhantomData))
    }
}

impl<T: ?Sized> JsonSchema for PropKey<T> {
    fn schema_name() -> Cow<'static, str> {
        "PropKey".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({"type": "string", "format": "prop"})
    }
}
