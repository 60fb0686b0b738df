//! The XML of one changed cell.

use sheetlab_model::{ErrorValue, Position, Value};

use super::{
    Edit,
    element::{Element, element},
};

/// A `c` element, with its `f` element if it has one.
pub(super) struct StoredCell<'a> {
    pub position: Position,
    pub element: Element<'a>,
    pub formula: Option<Element<'a>>,
}

impl StoredCell<'_> {
    /// The number of the shared formula that it takes part in.
    pub fn shared(&self) -> Option<u32> {
        let formula = self.formula.as_ref().filter(|formula| formula.has("t", "shared"))?;
        Some(formula.get("si").unwrap_or_default())
    }

    pub fn edited(&self, edit: &Edit) -> String {
        let prefix = self.element.prefix();
        let array = self.formula.as_ref().filter(|formula| formula.has("t", "array"));
        let (formula, is_same_kind) = match edit {
            Edit::Constant(_) => (String::new(), false),
            Edit::Formula(text, _) => {
                let attributes = array.map(|array| array.attributes_without(&[])).unwrap_or_default();
                (element(prefix, "f", &attributes, &escape(text)), array.is_some())
            }
            Edit::Saved(_) => (self.formula.as_ref().map_or("", Element::xml).to_owned(), true),
        };
        // `cm` marks a dynamic array, and `vm` belongs to the old value.
        let stale: &[&str] = if is_same_kind { &["t", "vm"] } else { &["t", "vm", "cm"] };
        write(prefix, &self.element.attributes_without(stale), &formula, edit)
    }
}

/// A cell that the file did not have.
pub(super) fn created(prefix: &str, at: Position, style: Option<u32>, edit: &Edit) -> String {
    let style = style.map(|style| format!(" s=\"{style}\"")).unwrap_or_default();
    let formula = match edit {
        Edit::Formula(text, _) => element(prefix, "f", "", &escape(text)),
        Edit::Constant(_) | Edit::Saved(_) => String::new(),
    };
    write(prefix, &format!(" r=\"{at}\"{style}"), &formula, edit)
}

/// A cell with a constant, or with the XML of a formula and no saved value.
pub(crate) fn new_cell(attributes: &str, formula: &str, constant: &Value) -> String {
    write("", attributes, formula, &Edit::Constant(constant.clone()))
}

/// Files have no code for these errors, and Excel calls one that spells them out damaged.
pub(super) fn can_be_stored(value: &Value) -> bool {
    !matches!(value, Value::Error(ErrorValue::Circular | ErrorValue::Spill | ErrorValue::Calc))
}

fn write(prefix: &str, attributes: &str, formula: &str, edit: &Edit) -> String {
    let (Edit::Constant(value) | Edit::Formula(_, value) | Edit::Saved(value)) = edit;
    let plain = |text: &str| element(prefix, "v", "", text);
    let spaced = |name, text: &str| element(prefix, name, " xml:space=\"preserve\"", &escape(text));
    let (value_type, content) = match value {
        Value::Empty => ("", String::new()),
        _ if !can_be_stored(value) => ("", String::new()),
        Value::Number(number) if *number == 0.0 || (1e-9..1e15).contains(&number.abs()) => {
            ("", plain(&number.to_string()))
        }
        Value::Number(number) => ("", plain(&format!("{number:E}"))),
        Value::Bool(flag) => (" t=\"b\"", plain(if *flag { "1" } else { "0" })),
        Value::Error(error) => (" t=\"e\"", plain(error.code())),
        Value::Text(text) if matches!(edit, Edit::Constant(_)) => {
            (" t=\"inlineStr\"", element(prefix, "is", "", &spaced("t", text)))
        }
        Value::Text(text) => (" t=\"str\"", spaced("v", text)),
    };
    element(prefix, "c", &format!("{attributes}{value_type}"), &format!("{formula}{content}"))
}

/// Escapes for XML, and writes what XML cannot hold like `_x000D_`.
pub(crate) fn escape(text: &str) -> String {
    let looks_escaped = |rest: &str| {
        let digits = rest.strip_prefix("_x").and_then(|rest| rest.get(..5)?.strip_suffix('_'));
        digits.is_some_and(|digits| digits.bytes().all(|digit| digit.is_ascii_hexdigit()))
    };
    let mut escaped = String::with_capacity(text.len());
    for (index, character) in text.char_indices() {
        match character {
            '&' => escaped += "&amp;",
            '<' => escaped += "&lt;",
            '>' => escaped += "&gt;",
            '_' if looks_escaped(&text[index..]) => escaped += "_x005F_",
            '\0'..='\u{8}' | '\u{b}'..='\u{1f}' | '\u{fffe}' | '\u{ffff}' => {
                escaped += &format!("_x{:04X}_", u32::from(character));
            }
            _ => escaped.push(character),
        }
    }
    escaped
}
