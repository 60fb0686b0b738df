//! Writes a study file's keys as TOML, in their order.

use toml::{Table, Value};

/// The order of a study's inputs and outputs shows in its results. The library would move each one that has keys of
/// its own, such as a tolerance, to a section after the others. Here only the outermost tables become sections.
pub fn to_text(keys: &Table) -> String {
    let (mut plain, mut sections) = (String::new(), String::new());
    for (key, value) in keys {
        let tables = value.as_array().filter(|items| !items.is_empty() && items.iter().all(Value::is_table));
        if let Some(table) = value.as_table() {
            sections += &format!("\n[{key}]\n{}", lines(table));
        } else if let Some(tables) = tables {
            let tables = tables.iter().filter_map(Value::as_table);
            sections.extend(tables.map(|table| format!("\n[[{key}]]\n{}", lines(table))));
        } else {
            plain += &line(key, value);
        }
    }
    plain + &sections
}

fn lines(table: &Table) -> String {
    table.iter().map(|(key, value)| line(key, value)).collect()
}

/// An inline table without its braces, so that the library quotes the key.
fn line(key: &str, value: &Value) -> String {
    let inline = Value::Table(Table::from_iter([(key.to_owned(), value.clone())])).to_string();
    format!("{}\n", inline[1..inline.len() - 1].trim())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_key_keeps_its_place_and_its_value() {
        let text = "format = 1\nexclude = []\n\
            \n[outputs]\nshare = { cell = \"A1\", tolerance = 0.5 }\n\"net total\" = \"A2\"\n\
            \n[[hidden]]\ninputs = { rows = { repeat = [1, 2] }, \"rows[2]\" = 2027-05-01 }\nname = \"a\"\n";
        assert_eq!(to_text(&text.parse().unwrap()), text);
    }
}
