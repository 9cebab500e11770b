//! The objects of an FBX and the connections between them, as they are gathered.

use serde_json::Value;

use super::records::Record;

/// Unique in a file. The scene's root is 0.
pub(super) type Id = i64;

pub(super) struct Objects {
    pub records: Vec<Record>,
    pub connections: Vec<Record>,
    last_id: Id,
}

impl Objects {
    /// Objects that are gathered apart, on several threads, each have a section of the ids.
    pub fn section(number: usize) -> Self {
        Self { records: Vec::new(), connections: Vec::new(), last_id: (number as Id + 1) << 32 }
    }

    /// Adds an object. `kind` has the names of its record, its class and its subtype.
    pub fn add(&mut self, kind: [&'static str; 3], name: &str, fill: impl FnOnce(Record) -> Record) -> Id {
        let [record, class, subtype] = kind;
        self.last_id += 1;
        let label = format!("{}\0\x01{class}", plain(name));
        self.records.push(fill(Record::block(record).value(self.last_id).value(&*label).value(subtype)));
        self.last_id
    }

    pub fn connect(&mut self, child: Id, parent: Id) {
        self.connections.push(Record::new("C").value("OO").value(child).value(parent));
    }

    pub fn connect_to_property(&mut self, child: Id, parent: Id, property: &str) {
        self.connections.push(Record::new("C").value("OP").value(child).value(parent).value(property));
    }

    pub fn append(&mut self, other: Self) {
        self.records.extend(other.records);
        self.connections.extend(other.connections);
    }
}

/// A name without the characters that part a name from its class.
pub(super) fn plain(name: &str) -> String {
    name.replace(char::is_control, "_").replace("::", ":")
}

/// Extras as user properties. What FBX has no type for becomes JSON text.
pub(super) fn user_properties(extras: Option<&Value>) -> impl Iterator<Item = Record> {
    extras.and_then(Value::as_object).into_iter().flatten().map(|(name, value)| {
        let property = |kind, label| Record::property(&plain(name), kind, label, "U");
        match (value, value.as_i64().and_then(|whole| i32::try_from(whole).ok())) {
            (_, Some(whole)) => property("int", "Integer").value(whole),
            (&Value::Bool(is_on), _) => property("bool", "").value(i32::from(is_on)),
            (Value::Number(number), _) => property("double", "Number").value(number.as_f64().unwrap_or_default()),
            (Value::String(text), _) => property("KString", "").value(&**text),
            (other, _) => property("KString", "").value(&*other.to_string()),
        }
    })
}
