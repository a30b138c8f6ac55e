//! Reading the JSON schema of a layer or a body. Checks, forms and listings all go through here.

use serde_json::Value;

/// A JSON schema as `schemars` writes it, or one part of it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Schema<'a> {
    json: &'a Value,
    /// Whether it stands for the `T` of an `Option<T>`, which `schemars` writes as one schema.
    without_null: bool,
}

/// What a schema describes.
#[derive(Debug, PartialEq)]
pub enum SchemaType<'a> {
    /// This, or nothing.
    Optional(Schema<'a>),
    /// True or false.
    Flag,
    /// A number within its [`Schema::bounds`].
    Number,
    /// An agent's id.
    Agent,
    /// An agent's name.
    AgentName,
    /// A kind's name.
    Kind,
    /// Any text.
    Text,
    /// One of these.
    Enum(Vec<Variant<'a>>),
    /// Two or three numbers.
    Point(Vec<Schema<'a>>),
    /// Any other fixed number of values.
    Tuple(Vec<Schema<'a>>),
    /// Any number of these.
    List(Schema<'a>),
    /// The layers of a nested stack.
    Stack,
    /// Its [`Schema::fields`].
    Struct,
    /// Any keys, with values of this schema.
    Map(Schema<'a>),
    /// Nothing that can be edited, such as `()`.
    Opaque,
}

/// One variant of an enum.
#[derive(Debug, PartialEq)]
pub struct Variant<'a> {
    /// Its name.
    pub name: &'a str,
    /// Its doc comment.
    pub doc: &'a str,
    /// What it holds.
    pub data: Option<Schema<'a>>,
}

/// One end of a number's range.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bound {
    /// Where the range ends.
    pub number: f64,
    /// Whether that number is itself outside the range.
    pub is_exclusive: bool,
}

impl<'a> Schema<'a> {
    /// Allows any value.
    pub const ANY: Self = Self::new(&Value::Null);

    /// A view of this schema.
    pub const fn new(json: &'a Value) -> Self {
        Self { json, without_null: false }
    }

    /// Its doc comment, or nothing.
    pub fn doc(self) -> &'a str {
        self.json["description"].as_str().unwrap_or_default()
    }

    /// The value that it has when it is left out.
    pub fn default_value(self) -> Option<&'a Value> {
        self.json.get("default")
    }

    /// The lower and upper ends of a number's range.
    pub fn bounds(self) -> [Option<Bound>; 2] {
        let bound = |key: &str, is_exclusive| {
            self.json[key].as_f64().map(|number| Bound { number, is_exclusive })
        };
        [("exclusiveMinimum", "minimum"), ("exclusiveMaximum", "maximum")]
            .map(|(exclusive, inclusive)| bound(exclusive, true).or(bound(inclusive, false)))
    }

    /// Whether its numbers are whole.
    pub fn is_whole(self) -> bool {
        self.json_types().any(|name| name == "integer")
    }

    /// The fewest and the most items of a list.
    pub fn lengths(self) -> (u64, u64) {
        let length = |key: &str| self.json[key].as_u64();
        (length("minItems").unwrap_or(0), length("maxItems").unwrap_or(u64::MAX))
    }

    /// The fields of a struct, in order.
    pub fn fields(self) -> impl Iterator<Item = (&'a str, Self)> {
        let fields = self.json["properties"].as_object().into_iter().flatten();
        fields.map(|(name, field)| (name.as_str(), Self::new(field)))
    }

    /// One field of a struct.
    pub fn field(self, name: &str) -> Option<Self> {
        self.json["properties"].get(name).map(Self::new)
    }

    /// The variants of an enum, or of an optional one.
    pub fn variants(self) -> Vec<Variant<'a>> {
        let Some(options) = self.options() else { return self.own_variants("") };
        let of_option = |option: Self| match option.options() {
            Some(_) => option.variants(),
            None => option.own_variants(option.doc()),
        };
        options.flat_map(of_option).collect()
    }

    /// The schemas directly within it: of options, fields, items and a map's values.
    pub fn parts(self) -> impl Iterator<Item = Self> {
        let in_order = self.json["prefixItems"].as_array().into_iter().flatten();
        let items = in_order.chain(self.json.get("items")).map(Self::new);
        let options = self.options().into_iter().flatten();
        options.chain(self.fields().map(|(_, field)| field)).chain(items).chain(self.map_values())
    }

    /// What it describes.
    pub fn describes(self) -> SchemaType<'a> {
        if let Some(inner) = self.inside_option() {
            return SchemaType::Optional(inner);
        }
        let variants = self.variants();
        if !variants.is_empty() {
            return SchemaType::Enum(variants);
        }
        match (self.json_types().next(), self.format()) {
            (Some("integer"), "agent") => SchemaType::Agent,
            (Some("string"), "agent") => SchemaType::AgentName,
            (Some("string"), "kind") => SchemaType::Kind,
            (Some("string"), _) => SchemaType::Text,
            (Some("boolean"), _) => SchemaType::Flag,
            (Some("integer" | "number"), _) => SchemaType::Number,
            (Some("array"), "stack") => SchemaType::Stack,
            (Some("array"), _) => self.array_type(),
            (Some("object"), _) if self.json.get("properties").is_some() => SchemaType::Struct,
            (Some("object"), _) => self.map_values().map_or(SchemaType::Opaque, SchemaType::Map),
            _ => SchemaType::Opaque,
        }
    }

    /// JSON's names for the types that it allows. With none, it allows any.
    pub(super) fn json_types(self) -> impl Iterator<Item = &'a str> {
        let names = &self.json["type"];
        let names = names.as_array().map_or(std::slice::from_ref(names), Vec::as_slice);
        let names = names.iter().filter_map(Value::as_str);
        names.filter(move |name| !(self.without_null && *name == "null"))
    }

    /// Says more than the type does, such as `float` or `kind`.
    pub fn format(self) -> &'a str {
        self.json["format"].as_str().unwrap_or_default()
    }

    /// The schemas of which a value must fit one.
    pub(super) fn options(self) -> Option<impl Iterator<Item = Self>> {
        let options = self.json.get("oneOf").or(self.json.get("anyOf"))?.as_array()?;
        Some(options.iter().map(Self::new))
    }

    /// The item at this place of a list or tuple.
    pub(super) fn item(self, index: usize) -> Self {
        Self::new(self.json["prefixItems"].get(index).unwrap_or(&self.json["items"]))
    }

    /// The values of a map, if it takes keys that it does not name.
    pub(super) fn map_values(self) -> Option<Self> {
        let patterns = self.json["patternProperties"].as_object();
        let rest = self.json.get("additionalProperties").filter(|rest| **rest != false);
        patterns.and_then(|all| all.values().next()).or(rest).map(Self::new)
    }

    /// The variants that it names itself, and not through its options.
    pub(super) fn own_variants(self, doc: &'a str) -> Vec<Variant<'a>> {
        let plain = self.json["enum"].as_array().into_iter().flatten();
        let plain = plain.chain(self.json.get("const")).filter_map(Value::as_str);
        // A variant that holds something is an object with one required field: its name.
        let with_data = match self.json["required"].as_array().map(Vec::as_slice) {
            Some([name]) if self.json["additionalProperties"] == false => name.as_str(),
            _ => None,
        };
        let with_data = with_data.filter(|_| self.fields().count() == 1);
        let with_data = with_data.map(|name| Variant { name, doc, data: self.field(name) });
        plain.map(|name| Variant { name, doc, data: None }).chain(with_data).collect()
    }

    fn inside_option(self) -> Option<Self> {
        if let Some([some, none]) = self.json["anyOf"].as_array().map(Vec::as_slice)
            && none["type"] == "null"
        {
            return Some(Self::new(some));
        }
        let is_optional = self.json["type"].is_array() && self.json_types().any(|it| it == "null");
        is_optional.then_some(Self { without_null: true, ..self })
    }

    fn array_type(self) -> SchemaType<'a> {
        let (fewest, most) = self.lengths();
        let length = match self.json["prefixItems"].as_array() {
            Some(items) => items.len(),
            None if fewest == most => most as usize,
            None => return SchemaType::List(self.item(0)),
        };
        let items: Vec<Self> = (0..length).map(|index| self.item(index)).collect();
        let are_numbers = items.iter().all(|item| item.describes() == SchemaType::Number);
        match length {
            2 | 3 if are_numbers => SchemaType::Point(items),
            _ => SchemaType::Tuple(items),
        }
    }
}
