//! The `[[exclude]]` tables, and a hypothesis's `exclude`.

use sheetlab_analysis::{Criterion, Exclusion};
use toml::{Spanned, Value};

use super::{Plan, answer, keys, require_known};
use crate::study::{Problems, columns};

pub(super) fn read(tables: &[keys::Exclusion], plan: &Plan, problems: &mut Problems) -> Vec<Exclusion> {
    tables.iter().filter_map(|table| read_one(table, plan, problems)).collect()
}

fn read_one(table: &keys::Exclusion, plan: &Plan, problems: &mut Problems) -> Option<Exclusion> {
    let reason = table.reason.get_ref().trim();
    if reason.is_empty() {
        problems.error(table.reason.span(), "the exclusion has no reason", "the report prints it");
    }
    let criteria = [
        table.is.as_ref().map(|values| Criterion::Is(listed(values))),
        table.is_not.as_ref().map(|values| Criterion::IsNot(listed(values))),
        table.below.map(Criterion::Below),
        table.above.map(Criterion::Above),
        table.empty.then_some(Criterion::Empty),
    ];
    match (&table.participants, &table.column, &criteria.into_iter().flatten().collect::<Vec<_>>()[..]) {
        (Some(ids), None, []) => {
            if let Some(people) = plan.participants {
                for id in ids {
                    require_known(id, people.ids.iter().map(|id| id.as_str()), "participant", problems);
                }
            }
            let ids = ids.iter().map(ToString::to_string).collect();
            Some(Exclusion::new(columns::PARTICIPANT, Criterion::Participants(ids), reason))
        }
        (None, Some(column), [criterion]) => {
            Some(Exclusion::new(&plan.column(column, "column", problems), criterion.clone(), reason))
        }
        _ => {
            let help =
                "give `participants`, or `column` with one of `is`, `is_not`, `below`, `above` and `empty`";
            problems.error(table.reason.span(), "the exclusion needs exactly one rule", help);
            None
        }
    }
}

fn listed(values: &Spanned<Value>) -> Vec<String> {
    match values.get_ref() {
        Value::Array(several) => several.iter().map(answer).collect(),
        one => vec![answer(one)],
    }
}
