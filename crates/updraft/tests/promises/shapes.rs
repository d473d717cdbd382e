//! Reduces JSON documents to their field paths and types.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Map, Value};

/// Fields whose strings come from a fixed set.
const ENUMERATIONS: [&str; 12] = [
    "kind",
    "verdict",
    "event",
    "tier",
    "dialect",
    "width",
    "mode",
    "domain_",
    "name_",
    "level_",
    "JIT_TYPE",
    "slots[].place",
];
/// Objects whose keys are data.
const MAPS: [&str; 4] = [".reasons", ".entered", ".hashes", ".successors"];
/// Arrays in which each position has its own meaning.
const TUPLES: [&str; 1] = [".binaries[].counts[]"];
/// Fields that decide which others their object has.
const TAGS: [&str; 2] = ["event", "name_"];
/// Fields that a log's entry has whatever its event.
const ENVELOPE: [&str; 4] = ["event", "time_us", "pid", "tid"];
/// The type of ArkCompiler's dynamic runtime, which occurs in many places and may be null in each.
const ARK_TYPE: &str = "<type>";

#[derive(Default)]
struct Place {
    types: BTreeSet<&'static str>,
    /// The path of the object that it is a field of.
    owner: Option<String>,
    count: usize,
}

#[derive(Default)]
pub(crate) struct Shapes {
    places: BTreeMap<String, Place>,
    /// How many objects each path has had.
    objects: BTreeMap<String, usize>,
    values: BTreeSet<String>,
}

impl Shapes {
    pub(crate) fn add(&mut self, document: &str, value: &Value) {
        self.visit(format!("{document} $"), None, value);
    }

    /// One line for each place, with all its types, so that a further type changes that line.
    pub(crate) fn facts(self) -> impl Iterator<Item = String> {
        let places =
            self.places.into_iter().map(move |(path, Place { mut types, owner, count })| {
                if types.contains(ARK_TYPE) {
                    types.remove("null");
                }
                let is_optional = owner.is_some_and(|owner| count < self.objects[&owner]);
                let types = types.into_iter().chain(is_optional.then_some("absent"));
                format!("{path}: {}", Vec::from_iter(types).join(" | "))
            });
        places.chain(self.values)
    }

    fn visit(&mut self, path: String, owner: Option<&str>, value: &Value) {
        let document = path.split(' ').next().unwrap();
        let name = match value {
            Value::Null => "null",
            Value::Bool(_) => "boolean",
            Value::Number(number) if number.is_f64() => "number",
            Value::Number(_) => "integer",
            Value::String(_) => {
                let is_at = |field: &&&str| path.ends_with(&format!(".{field}"));
                let field = ENUMERATIONS.iter().find(is_at).copied();
                let field = field.or(path.ends_with("counts[][0]").then_some("counts[][0]"));
                self.values.extend(field.map(|field| format!("{document} {field} can be {value}")));
                "string"
            }
            Value::Array(items) => {
                let is_tuple = TUPLES.iter().any(|tuple| path.ends_with(tuple));
                for (index, item) in items.iter().enumerate() {
                    let index = if is_tuple { index.to_string() } else { String::new() };
                    self.visit(format!("{path}[{index}]"), None, item);
                }
                "array"
            }
            Value::Object(entries) if MAPS.iter().any(|map| path.ends_with(map)) => {
                entries.values().for_each(|entry| self.visit(format!("{path}.*"), None, entry));
                "object"
            }
            Value::Object(fields) if fields.contains_key("kind") && fields.contains_key("abc") => {
                self.visit_fields(&format!("{document} {ARK_TYPE}"), fields.iter());
                ARK_TYPE
            }
            Value::Object(fields) => {
                self.visit_object(&path, fields);
                "object"
            }
        };
        let place = self.places.entry(path).or_default();
        place.types.insert(name);
        place.owner = owner.map(Into::into);
        place.count += 1;
    }

    fn visit_object(&mut self, path: &str, fields: &Map<String, Value>) {
        let Some(tag) = TAGS.iter().find_map(|&tag| fields.get(tag)?.as_str()) else {
            return self.visit_fields(path, fields.iter());
        };
        let (shared, own): (Vec<_>, Vec<_>) =
            fields.iter().partition(|(key, _)| ENVELOPE.contains(&key.as_str()));
        self.visit_fields(path, shared);
        self.visit_fields(&format!("{path}({tag})"), own);
    }

    fn visit_fields<'a>(
        &mut self,
        path: &str,
        fields: impl IntoIterator<Item = (&'a String, &'a Value)>,
    ) {
        *self.objects.entry(path.into()).or_default() += 1;
        for (key, value) in fields {
            self.visit(format!("{path}.{key}"), Some(path), value);
        }
    }
}

#[test]
fn types_optional_fields_and_variants_each_have_their_line() {
    let mut shapes = Shapes::default();
    shapes.add("log", &serde_json::json!([{"a": 1, "b": 0.5}, {"a": null}]));
    shapes.add("log", &serde_json::json!({"event": "deopt", "reasons": {"any key": 1}}));
    let expected = [
        "log $: array | object",
        "log $(deopt).reasons: object",
        "log $(deopt).reasons.*: integer",
        "log $.event: string",
        "log $[]: object",
        "log $[].a: integer | null",
        "log $[].b: number | absent",
        "log event can be \"deopt\"",
    ];
    assert_eq!(Vec::from_iter(shapes.facts()), expected);
}
