//! `docs/keys.md`, from the schema that editors show.

use indexmap::IndexMap;
use serde::Deserialize;
use serde_json::Value;

use super::{assert_current, read, table};

/// The parts of a JSON Schema that the page tells of.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Schema {
    description: String,
    /// A sentence with a link, which only the page shows, since it would lead nowhere in an editor.
    #[serde(rename = "x-manual")]
    further_reading: String,
    default: Option<Value>,
    #[serde(rename = "enum")]
    choices: Vec<Value>,
    required: Vec<String>,
    properties: IndexMap<String, Schema>,
    items: Option<Box<Schema>>,
    additional_properties: Option<OtherKeys>,
    #[serde(rename = "$ref")]
    reference: Option<String>,
    definitions: IndexMap<String, Schema>,
}

#[derive(Deserialize)]
#[serde(untagged)]
enum OtherKeys {
    Take(Box<Schema>),
    Refused(serde::de::IgnoredAny),
}

impl Schema {
    /// The table that this key holds, alone, in a list or under names of the user's choice.
    fn inner_table<'a>(&'a self, root: &'a Self) -> Option<&'a Self> {
        if let Some(reference) = &self.reference {
            return Some(&root.definitions[reference.trim_start_matches("#/definitions/")]);
        }
        match (&self.items, &self.additional_properties) {
            (Some(inner), _) | (_, Some(OtherKeys::Take(inner))) => inner.inner_table(root),
            _ => (!self.properties.is_empty()).then_some(self),
        }
    }

    /// The description, with the choices unless it names them all, and the default.
    fn meaning(&self) -> String {
        let mut sentences = vec![self.description.clone()];
        let choices =
            Vec::from_iter(self.choices.iter().filter_map(Value::as_str).map(|word| format!("`{word}`")));
        if !choices.iter().all(|choice| self.description.contains(choice)) {
            sentences.push(format!("One of {}.", choices.join(", ")));
        }
        sentences.extend(self.default.as_ref().map(|value| format!("Default: `{value}`.")));
        sentences.push(self.further_reading.clone());
        sentences.join(" ").trim_end().to_owned()
    }
}

/// Writes each table once, where it is first met, and links to it from its other places.
struct Page<'a> {
    root: &'a Schema,
    written: Vec<(&'a Schema, String)>,
}

impl<'a> Page<'a> {
    fn link_to(&self, keys: &Schema) -> Option<&str> {
        self.written.iter().find(|(known, _)| std::ptr::eq(*known, keys)).map(|(_, link)| link.as_str())
    }

    /// A row for each plain key of the table at `path`, and then a section for each table inside it.
    fn keys(&mut self, path: &[&str], keys: &'a Schema, parent: Option<&Schema>) -> String {
        let (mut rows, mut inherited, mut sections) = (Vec::new(), Vec::new(), String::new());
        for (name, key) in &keys.properties {
            let label = format!("`{name}`{}", if keys.required.contains(name) { " (required)" } else { "" });
            let in_parent = parent.and_then(|parent| parent.properties.get(name));
            if in_parent.is_some_and(|other| other.meaning() == key.meaning()) {
                inherited.push(label);
                continue;
            }
            let Some(inner) = key.inner_table(self.root) else {
                rows.push([label, key.meaning()]);
                continue;
            };
            match self.link_to(inner) {
                Some(link) if !path.is_empty() => {
                    rows.push([label, format!("{} Keys as in {link}.", key.meaning())]);
                }
                _ => sections += &self.section(&[path, &[name.as_str()]].concat(), key, inner, keys),
            }
        }
        let mut text = table(["Key", "Meaning"], rows);
        if !inherited.is_empty() {
            text += &format!("It also takes these keys of `[{}]`: {}.\n\n", path[0], inherited.join(", "));
        }
        text + &sections
    }

    fn section(&mut self, path: &[&str], key: &Schema, keys: &'a Schema, parent: &Schema) -> String {
        let name = path.join(".");
        let header = if key.items.is_some() { format!("`[[{name}]]`") } else { format!("`[{name}]`") };
        let body = match self.link_to(keys) {
            Some(link) => format!("Its keys are those of {link}.\n\n"),
            None => {
                self.written.push((keys, format!("[{header}](#{})", path.concat())));
                self.keys(path, keys, (path.len() > 1).then_some(parent))
            }
        };
        format!("#{} {header}\n\n{}\n\n{body}", "#".repeat(path.len()), key.meaning())
    }
}

#[test]
fn the_page_of_keys_is_current() {
    let root: Schema = serde_json::from_str(&read("studies/study.schema.json")).unwrap();
    assert_current("keys.md", &Page { root: &root, written: Vec::new() }.keys(&[], &root, None));
}
