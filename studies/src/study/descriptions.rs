//! What `[inputs]` and `[outputs]` say of a cell's values.

use std::collections::BTreeMap;

use sheetlab_fault_seeds::{Description, Domain, InputType};
use sheetlab_model::{CellId, Role, Value};
use sheetlab_workbook::Workbook;
use toml::Spanned;

use super::{
    Problems, Task,
    cells::Cells,
    file::{CellTable, ShortOr, StudyFile},
    scenarios::cell_value,
    without_spans,
};

impl Task {
    /// The values that each input can take, as described or else inferred.
    pub fn domains(&self) -> Vec<Domain> {
        let visible = self.visible.iter().map(|scenario| &scenario.get_ref().inputs);
        let examples: Vec<_> = visible.collect();
        let solution = &self.workbooks.solution.book;
        sheetlab_fault_seeds::domains(solution, &without_spans(&self.cells), &self.descriptions, &examples)
    }
}

pub(super) fn read(
    file: &StudyFile,
    cells: &Cells,
    solution: &Workbook,
    problems: &mut Problems,
) -> BTreeMap<CellId, Description> {
    let mut described = BTreeMap::new();
    for (role, entries) in [(Role::Input, &file.inputs), (Role::Output, &file.outputs)] {
        for (name, entry) in entries {
            let ShortOr::Table(table) = entry else { continue };
            let description = read_one(table, solution, problems);
            if let Some((message, help)) = objection(&description, role) {
                problems.error(name.span(), format!("`{name}` {message}"), help);
            } else if description != Description::default() {
                let ids = cells.named(name, role, problems);
                described.extend(ids.iter().map(|id| (id.clone(), description.clone())));
            }
        }
    }
    described
}

fn read_one(table: &CellTable, book: &Workbook, problems: &mut Problems) -> Description {
    let mut read = |written: &Spanned<toml::Value>, is_bound: bool| {
        let value = cell_value(written.get_ref(), book).and_then(|value| match value {
            Value::Number(_) => Ok(value),
            _ if is_bound => {
                Err(("a bound must be a number or a date".to_owned(), "write it without quotes"))
            }
            _ => Ok(value),
        });
        value.map_err(|(message, help)| problems.error(written.span(), message, help)).ok()
    };
    let [minimum, maximum] =
        [&table.minimum, &table.maximum].map(|bound| match read(bound.as_ref()?, true)? {
            Value::Number(number) => Some(number),
            _ => None,
        });
    let mut description = Description::default();
    description.kind = table.kind;
    description.minimum = minimum;
    description.maximum = maximum;
    description.typical = table.typical.as_ref().and_then(|written| read(written, false));
    description.values = table.values.iter().filter_map(|written| read(written, false)).collect();
    description
}

fn objection(said: &Description, role: Role) -> Option<(&'static str, &'static str)> {
    let (low, high) = (said.minimum.unwrap_or(f64::MIN), said.maximum.unwrap_or(f64::MAX));
    let has_range = said.minimum.is_some() || said.maximum.is_some();
    let is_list = !said.values.is_empty();
    let is_whole = matches!(said.kind, Some(InputType::Whole | InputType::Date));
    let fits = |value: &Value| match value {
        _ if is_list => said.values.contains(value),
        Value::Number(number) => (low..=high).contains(number) && !(is_whole && number.fract() != 0.0),
        _ => !has_range && !said.kind.is_some_and(InputType::is_numeric),
    };
    Some(if role == Role::Output && (said.kind.is_some() || said.typical.is_some() || is_list) {
        (
            "is an output, and has no `type`, `typical` or `values`",
            "give it a `minimum` and `maximum` at most",
        )
    } else if low > high {
        ("has a minimum above its maximum", "swap them")
    } else if has_range && (is_list || said.kind.is_some_and(|kind| !kind.is_numeric())) {
        ("has a minimum or maximum, and is no number or date", "remove the bounds, or change the type")
    } else if is_list && said.kind.is_some_and(|kind| kind != InputType::List) {
        ("has `values`, and is no list", "remove `type`")
    } else if is_whole && (low.fract() != 0.0 || high.fract() != 0.0) {
        ("has a bound that is not whole", "round it, or write `type = \"number\"`")
    } else if said.typical.as_ref().is_some_and(|typical| !fits(typical)) {
        ("has a typical value that it does not allow", "choose one of its type, within its bounds or values")
    } else {
        return None;
    })
}
