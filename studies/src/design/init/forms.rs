//! Values for the entries of a form, from the search behind `sheetlab suggest`.

use std::collections::BTreeMap;

use sheetlab_fault_seeds::{
    Description, Domain, InputType, domains,
    mutation::Alteration,
    suggest::{Candidate, Request},
};
use sheetlab_model::{Role, StudyCell, Value};
use sheetlab_workbook::CellRef;

use super::{
    draft::{Draft, Scenario},
    inputs::distinct,
    layout::{Layout, by_column, is_below},
};
use crate::design::mutation::spread;

pub const AT_A_THRESHOLD: &str = "at a threshold";

/// A number is tried from a third of the solution's value to three times as much.
const PLAUSIBLE_FACTOR: f64 = 3.0;
/// Of the cases that the search chose, and of those that it passed over.
const MOST_CHOSEN: usize = 6;
const MOST_SPARE: usize = 24;
/// Of a column of outputs, so many cells take part in the search.
const SAMPLED_ROWS: usize = 3;
/// A longer one takes no part, since the search would try each of its rows for a near tie.
const LONGEST_SEARCHED: usize = 30;
const OPPOSITES: [[&str; 2]; 6] =
    [["Yes", "No"], ["Y", "N"], ["Ja", "Nein"], ["Oui", "Non"], ["Sim", "Não"], ["Sí", "No"]];

/// The chosen cases, which are wanted, and then spare ones. `formulas` are those whose thresholds count.
pub fn scenarios(draft: &Draft, formulas: &[CellRef], mutants: &[Alteration]) -> Vec<Scenario> {
    let domains = entry_domains(draft);
    if domains.is_empty() {
        return Vec::new();
    }
    let mut cells = Vec::from_iter(domains.iter().map(|domain| draft.study_cell(domain.cell, Role::Input)));
    for output in draft.outputs.iter().filter(|output| output.cells.len() <= LONGEST_SEARCHED) {
        for row in spread(output.cells.len(), SAMPLED_ROWS) {
            let mut cell = draft.study_cell(output.cells[row], Role::Output);
            cell.tolerance = output.tolerance;
            cells.push(cell);
        }
    }
    let mutants = if cells.len() > domains.len() { mutants } else { &[] };
    let mut request = Request::new(draft.layout.book, &cells, &domains);
    (request.formulas, request.mutants, request.most) = (formulas, mutants, MOST_CHOSEN);
    // It only fails on outputs without a repeatable value, and those were left out.
    let Ok(found) = request.suggest() else { return Vec::new() };
    let scenario = |case: &Candidate, is_wanted| {
        let values = domains.iter().zip(&case.values).filter(|(domain, value)| domain.typical != **value);
        let values = values.map(|(domain, value)| (domain.cell, value.clone())).collect();
        Scenario { values, is_wanted, ..Scenario::named(name(&case.purpose)) }
    };
    let chosen = found.scenarios.iter().map(|(case, _)| scenario(case, true));
    let spare = spread(found.spare.len(), MOST_SPARE).map(|place| scenario(&found.spare[place], false));
    chosen.chain(spare).filter(|scenario| !scenario.values.is_empty()).collect()
}

/// The bounds are only guessed, so the name must not call them minimum and maximum.
fn name(purpose: &str) -> &'static str {
    match purpose {
        _ if purpose.contains("threshold") => AT_A_THRESHOLD,
        "all at the minimum" | "all just above the minimum" => "low values",
        "all at the maximum" | "all just below the maximum" => "high values",
        _ => "mixed values",
    }
}

fn entry_domains(draft: &Draft) -> Vec<Domain> {
    let (mut cells, mut described) = (Vec::<StudyCell>::new(), BTreeMap::new());
    for entry in draft.inputs.iter().filter(|input| !input.is_column()) {
        let cell = draft.study_cell(entry.cells[0], Role::Input);
        let mut description = Description::default();
        if !entry.choices.is_empty() {
            description.values =
                distinct([draft.layout.value(entry.cells[0])].into_iter().chain(entry.choices.clone()));
        }
        described.insert(cell.id.clone(), description);
        cells.push(cell);
    }
    let mut domains = domains(draft.layout.book, &cells, &described, &[]);
    for domain in &mut domains {
        // A scenario lists only what differs from the solution.
        domain.typical = draft.layout.value(domain.cell);
        domain.keep_near_typical(PLAUSIBLE_FACTOR);
        if domain.kind == InputType::Text && domain.values.len() < 2 {
            domain.values =
                distinct([domain.typical.clone()].into_iter().chain(other_texts(draft, domain.cell)));
        }
    }
    domains
}

/// For a text that neither a dropdown nor a formula gives alternatives to.
fn other_texts(draft: &Draft, entry: CellRef) -> Vec<Value> {
    let layout = draft.layout;
    let Some(own) = layout.text(entry) else { return Vec::new() };
    if let Some(listed) = draft.outputs.iter().find_map(|output| list_with(layout, &output.sources, entry)) {
        listed
    } else if let Some(pair) =
        OPPOSITES.iter().find(|pair| pair.iter().any(|it| it.eq_ignore_ascii_case(&own)))
    {
        pair.iter().filter(|it| !it.eq_ignore_ascii_case(&own)).map(|&other| other.into()).collect()
    } else if own.contains(|letter: char| letter.is_ascii_digit() || letter == ' ') {
        vec![String::from_iter(own.chars().map(next_of_its_kind)).as_str().into()]
    } else {
        // One word may be a keyword, and right formulas differ on a word that is none.
        Vec::new()
    }
}

/// The texts of the column among `sources` that has the entry's text too, without its heading.
fn list_with(layout: &Layout, sources: &[CellRef], entry: CellRef) -> Option<Vec<Value>> {
    sources.binary_search(&entry).ok()?;
    let texts =
        by_column(sources.iter().copied().filter(|&cell| cell != entry && layout.text(cell).is_some()));
    let mut columns = texts.chunk_by(|a, b| is_below(*a, *b)).map(|column| {
        let is_headed = layout.filled(column[0], -1, 0).is_none();
        layout.values(&column[usize::from(is_headed)..])
    });
    columns.find(|values| values.contains(&layout.value(entry)))
}

/// Keeps the pattern of a code or a name.
fn next_of_its_kind(letter: char) -> char {
    match letter {
        '9' => '1',
        'z' => 'a',
        'Z' => 'A',
        _ if letter.is_ascii_alphanumeric() => char::from(letter as u8 + 1),
        _ => letter,
    }
}
