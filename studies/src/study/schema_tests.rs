//! Keeps `study.schema.json` and the keys that are read the same.

use std::collections::BTreeSet;

use serde_json::{Value, json};

use super::file::StudyFile;

/// Compares the table that `nest` puts in its place in a study, and all below it.
fn compare(root: &Value, schema: &Value, nest: &dyn Fn(Value) -> Value, path: &str, wrong: &mut Vec<String>) {
    if let Some(target) = schema["$ref"].as_str() {
        // Requirements contain themselves.
        if path.matches('.').count() < 4 {
            compare(root, root.pointer(&target[1..]).unwrap(), nest, path, wrong);
        }
        return;
    }
    let study = toml::to_string(&nest(json!({ "?": 0 }))).unwrap();
    let error =
        toml::from_str::<StudyFile>(&study).err().map(|error| error.message().to_owned()).unwrap_or_default();
    let listed = error.strip_prefix("unknown field `?`").unwrap_or_default();
    let read: BTreeSet<_> = listed.split('`').skip(1).step_by(2).collect();
    let properties = schema["properties"].as_object().cloned().unwrap_or_default();
    let described: BTreeSet<_> = properties.keys().map(String::as_str).collect();
    // serde also takes a list for a table, so only a list's items are compared.
    if schema.get("items").is_none() && read != described {
        wrong.push(format!("{path}: {:?}", read.symmetric_difference(&described).collect::<Vec<_>>()));
    }
    for (key, inner) in &properties {
        assert!(inner["description"].is_string(), "{path}.{key} has no description");
        compare(root, inner, &|value| nest(json!({ key: value })), &format!("{path}.{key}"), wrong);
    }
    if let Some(inner) = schema.get("items") {
        compare(root, inner, &|value| nest(json!([value])), path, wrong);
    }
    if let Some(inner) = schema.get("additionalProperties").filter(|inner| inner.is_object()) {
        compare(root, inner, &|value| nest(json!({ "any": value })), &format!("{path}.*"), wrong);
    }
}

#[test]
fn the_schema_has_exactly_the_keys_that_are_read() {
    let schema: Value = serde_json::from_str(super::SCHEMA).unwrap();
    let mut wrong = Vec::new();
    compare(&schema, &schema, &|value| value, "study", &mut wrong);
    assert!(wrong.is_empty(), "keys in only one of study.schema.json and the code:\n{}", wrong.join("\n"));
}
