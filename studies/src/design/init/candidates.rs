//! The scenarios to choose from, each fair to any right formula.

use std::collections::BTreeSet;

use sheetlab_fault_seeds::mutation::Alteration;
use sheetlab_model::Value;
use sheetlab_workbook::CellRef;

use super::{
    draft::{Draft, Scenario},
    forms,
    layout::{by_column, is_below},
    omissions::Omission,
    reads::LOOKUPS,
    tables,
};

/// Of more copies of a formula than these, the first stands for the thresholds of all.
const MOST_COPIES: usize = 30;
const RANKINGS: [&str; 9] = ["MAX", "MIN", "LARGE", "SMALL", "RANK", "RANK.EQ", "MAXIFS", "MINIFS", "SORT"];

/// The first is the solution's own values, unless those are unfair.
pub fn all(draft: &mut Draft, mutants: &[Alteration]) -> Vec<Scenario> {
    let formulas = deciding_formulas(draft);
    let data = tables::rearranged(draft);
    // A search over hundreds of cases takes too long with a table behind each.
    let forms = forms::scenarios(draft, &formulas, if data.is_empty() { mutants } else { &[] });

    let mut candidates = vec![Scenario { is_wanted: true, ..Scenario::named("the solution's values") }];
    for turn in 0..data.len().max(forms.len()) {
        let mut scenario = turn.checked_rem(forms.len()).map(|it| forms[it].clone()).unwrap_or_default();
        scenario.is_wanted &= turn < forms.len();
        // Other data would move the threshold that the form is at.
        let keeps_data = scenario.is_wanted && scenario.name == forms::AT_A_THRESHOLD;
        if let Some(data) = turn.checked_rem(data.len()).map(|it| &data[it]) {
            if keeps_data {
                candidates.push(scenario);
                scenario = Scenario::default();
            }
            scenario = Scenario { values: scenario.values, is_wanted: scenario.is_wanted, ..data.clone() };
        }
        candidates.push(scenario);
    }
    candidates.extend(tables::at_thresholds(draft, &formulas));

    let mut candidates = Vec::from_iter(candidates.into_iter().map(|it| draft.calculated(it)));
    keep_periods_forward(draft, &mut candidates);
    spare_ties(draft, &mut candidates);
    drop_placeholders(draft, &mut candidates);
    candidates.retain(|candidate| !candidate.expected.is_empty());
    candidates
}

fn deciding_formulas(draft: &Draft) -> Vec<CellRef> {
    let layout = draft.layout;
    let cone = layout.book.cone(draft.output_cells());
    let formulas = by_column(cone.into_iter().filter(|&cell| layout.is_formula(cell)));
    let runs = formulas.chunk_by(|&a, &b| is_below(a, b) && layout.are_copies(a, b));
    runs.flat_map(|run| if run.len() > MOST_COPIES { &run[..1] } else { run }).copied().collect()
}

/// Puts a form's dates back into the solution's order where another one makes a result negative, as a return before
/// the departure does. Any other order may be a case of its own, such as a payment after it was due.
fn keep_periods_forward(draft: &Draft, candidates: &mut [Scenario]) {
    let entries = draft.inputs.iter().filter(|input| !input.is_column()).map(|input| input.cells[0]);
    let mut dates = Vec::from_iter(entries.filter(|&cell| draft.layout.is_date(cell)));
    let day = |value: &Value| if let Value::Number(day) = value { *day } else { 0.0 };
    dates.sort_by(|&a, &b| day(&draft.layout.value(a)).total_cmp(&day(&draft.layout.value(b))));
    let negatives = |scenario: &Scenario| {
        let results = scenario.expected.values().flatten();
        results.filter(|result| matches!(result, Value::Number(number) if *number < 0.0)).count()
    };
    for candidate in candidates.iter_mut().filter(|candidate| dates.len() > 1 && negatives(candidate) > 0) {
        let setting = draft.setting(candidate);
        let mut days = Vec::from_iter(dates.iter().map(|cell| setting[cell].clone()));
        days.sort_by(|a, b| day(a).total_cmp(&day(b)));
        let mut ordered = candidate.clone();
        ordered.values.extend(dates.iter().copied().zip(days));
        let ordered = draft.calculated(ordered);
        if negatives(&ordered) < negatives(candidate) {
            *candidate = ordered;
        }
    }
}

/// Rows at the same threshold tie, and right formulas may name any of the tied records as the best.
fn spare_ties(draft: &Draft, candidates: &mut [Scenario]) {
    let layout = draft.layout;
    let names_a_winner = |&first: &CellRef| {
        layout.calls(first, &LOOKUPS)
            && layout.book.cone([first]).into_iter().any(|it| layout.calls(it, &RANKINGS))
    };
    let winners =
        BTreeSet::from_iter(draft.outputs.iter().map(|output| output.cells[0]).filter(names_a_winner));
    for candidate in candidates.iter_mut().filter(|it| it.name == tables::AT_THRESHOLDS) {
        candidate.expected.retain(|first, _| !winners.contains(first));
    }
}

/// Drops the candidates in which `IFERROR` puts a text in place of a number, if enough others remain.
///
/// One person writes "n/a" there and the next 0, and a rank or an average of the column differs with it.
fn drop_placeholders(draft: &mut Draft, candidates: &mut Vec<Scenario>) {
    let mut placeholders = BTreeSet::<CellRef>::new();
    let mut is_fair = vec![true; candidates.len()];
    for output in &draft.outputs {
        let guarded =
            (0..output.cells.len()).filter(|&row| draft.layout.calls(output.cells[row], &["IFERROR"]));
        for row in guarded {
            let results =
                || candidates.iter().map(|it| it.expected.get(&output.cells[0]).map(|all| &all[row]));
            if results().any(|result| matches!(result, Some(Value::Number(_)))) {
                for (result, is_fair) in results().zip(&mut is_fair) {
                    if matches!(result, Some(Value::Text(_))) {
                        *is_fair = false;
                        placeholders.extend(&output.cells);
                    }
                }
            }
        }
    }
    // It takes two scenarios to tell a formula from a typed value.
    if is_fair.iter().filter(|&&is_fair| is_fair).count() >= 2 {
        let mut is_fair = is_fair.into_iter();
        candidates.retain(|_| is_fair.next().unwrap_or(true));
        draft.omissions.add(Omission::Placeholder, placeholders);
    }
}
