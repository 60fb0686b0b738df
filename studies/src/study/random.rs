//! The `[random]` table.

use indexmap::IndexMap;
use serde::Deserialize;
use sheetlab_fault_seeds::random::{Invariant, InvariantError, LeftOut, Oracles, draw_graded};
use sheetlab_model::{HiddenScenario, Role, ScenarioKind};
use toml::Spanned;

use super::{Problems, Task, did_you_mean, file::Text, same_name, without_spans};

/// Every one of them is calculated for every submission, and stored with its grade.
const MOST_GRADED: u32 = 1000;

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub struct RandomTable {
    graded: Option<Spanned<u32>>,
    errors: Option<bool>,
    #[serde(default)]
    patterns: Vec<Text>,
    #[serde(default)]
    invariants: IndexMap<String, Text>,
}

/// What the study says of random testing.
#[derive(Default)]
pub struct Random {
    pub oracles: Oracles,
    /// How many of the hidden scenarios, the last ones, were drawn.
    pub graded: usize,
    pub left_out: LeftOut,
}

impl Random {
    /// A sentence on the scenarios that were drawn, if any were.
    pub fn account(&self) -> Option<String> {
        let LeftOut { errors, unsupported, near_ties, .. } = self.left_out;
        (self.graded > 0).then(|| {
            format!(
                "Hidden scenarios drawn at random: {}. Draws left out: {errors} for an error value, \
                 {unsupported} as unsupported, {near_ties} for a near-tie.",
                self.graded
            )
        })
    }
}

/// Gives the study its oracles, and adds the drawn scenarios to its hidden ones.
pub(super) fn read(table: Option<&RandomTable>, task: &mut Task, problems: &mut Problems) {
    task.random.oracles.errors = table.and_then(|table| table.errors).unwrap_or(true);
    let Some(table) = table else { return };
    for pattern in &table.patterns {
        if let Err(error) = task.random.oracles.forbid(pattern.get_ref()) {
            problems.error(pattern.span(), "the pattern is no regular expression", error);
        }
    }
    let cells = without_spans(&task.cells);
    for (name, formula) in &table.invariants {
        match Invariant::new(name, formula.get_ref(), &cells, &task.workbooks.solution.book) {
            Ok(invariant) => task.random.oracles.invariants.push(invariant),
            Err(error) => {
                let help = match &error {
                    InvariantError::UnknownId(id) => {
                        did_you_mean(id, cells.iter().map(|cell| cell.id.as_str()))
                    }
                    _ => "write a comparison of ids such as `gross >= net`, with English names and commas"
                        .into(),
                };
                problems.error(formula.span(), error, help);
            }
        }
    }
    if let Some(graded) = table.graded.as_ref().filter(|graded| *graded.get_ref() > 0)
        && let Err((message, help)) = add_graded(graded, task)
    {
        problems.error(graded.span(), message, help);
    }
}

fn add_graded(graded: &Spanned<u32>, task: &mut Task) -> Result<(), super::scenarios::Refusal> {
    if *graded.get_ref() > MOST_GRADED {
        return Err((format!("at most {MOST_GRADED} random scenarios can be graded"), "20 are often enough"));
    }
    let (count, domains) = (*graded.get_ref() as usize, task.domains());
    if domains.is_empty() {
        return Err(("the study has no input to draw values for".into(), "add `[inputs]`"));
    }
    let variants: Vec<_> = task.workbooks.variants().map(|file| &file.book).collect();
    let drawn =
        draw_graded(&variants, &without_spans(&task.cells), &domains, count, task.seed).map_err(|cause| {
            (format!("no scenarios can be drawn: {cause}"), "write `[[hidden]]` ones instead")
        })?;
    if drawn.inputs.len() < count {
        let (kept, LeftOut { errors, unsupported, near_ties, .. }) = (drawn.inputs.len(), drawn.left_out);
        let message = format!(
            "only {kept} draws are fit for grading: {errors} give an error value, {unsupported} cannot be \
             calculated and {near_ties} are near-ties"
        );
        return Err((message, "give the inputs a `minimum` and a `maximum`, or `values`"));
    }
    let check: Vec<_> = task.cells_with(Role::Output).map(|cell| cell.get_ref().id.clone()).collect();
    let names = Vec::from_iter((1..=count).map(|number| format!("random {number}")));
    let is_taken = |name: &&String| task.hidden.iter().any(|own| same_name(&own.get_ref().name, name));
    if let Some(name) = names.iter().find(is_taken) {
        return Err((format!("`{name}` is the name of a drawn scenario"), "rename the `[[hidden]]` one"));
    }
    task.hidden.extend(names.into_iter().zip(drawn.inputs).map(|(name, inputs)| {
        Spanned::new(graded.span(), HiddenScenario::new(name, ScenarioKind::New, inputs, check.clone()))
    }));
    (task.random.graded, task.random.left_out) = (count, drawn.left_out);
    Ok(())
}
