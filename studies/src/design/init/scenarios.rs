//! Chooses the hidden scenarios as `suggest` does: the few that kill the most mutants and reach the thresholds.
//!
//! Before those comes one more goal, to change every output.

use std::collections::{BTreeSet, HashMap};

use sheetlab_fault_seeds::{
    mutants,
    mutation::{Alteration, Outcome, Suite, Until},
    suggest,
};
use sheetlab_workbook::CellRef;

use super::{
    candidates, counts,
    draft::{Draft, Scenario},
    handout::Handout,
    omissions::Omission,
    outputs::{Output, Standing},
};
use crate::design::mutation::{Ratio, Targets, spread};

/// More are only added to change an output.
const MOST_SCENARIOS: usize = 10;
/// In mutants: the worth of changing an output's cell, and of a wanted scenario.
const CHANGE: f64 = 100.0;
const WANTED: f64 = 1000.0;
/// Of a column of formulas, so many are mutated or typed over.
const SAMPLED_ROWS: usize = 5;
const MOST_MUTATED_CELLS: usize = 200;
/// The number of mutants times the cells that each may have to read again is kept near this.
const WORK: usize = 250_000;
const FEWEST_MUTANTS: usize = 100;
const MOST_MUTANTS: usize = 2000;

/// The scenarios, and how many of a sample of mutants they kill.
pub fn choose(draft: &mut Draft, handout: Option<&Handout>) -> (Vec<Scenario>, Ratio) {
    let mutants = sample_of_mutants(draft);
    let mut candidates = candidates::all(draft, &mutants);
    let own = handout.map(|handout| handout.own_outputs(draft, &candidates)).unwrap_or_default();
    let typed = drop_indirect_outputs(draft, &candidates, &own);
    let graded = BTreeSet::from_iter(draft.outputs.iter().map(|output| output.cells[0]));
    for candidate in &mut candidates {
        candidate.expected.retain(|first, _| graded.contains(first));
    }
    candidates.retain(|candidate| !candidate.expected.is_empty());

    let mut chosen = cover(draft, &candidates, &[mutants.clone(), typed].concat());
    counts::without_a_record(draft, &mut chosen);
    if let Some(handout) = handout {
        handout.add_regressions(draft, &mut chosen);
    }
    for output in &draft.outputs {
        let unchanged = output.cells.iter().zip(output.changes(&chosen)).filter(|(_, changes)| !changes);
        draft.omissions.add(Omission::Unchanged, unchanged.map(|(&cell, _)| cell));
    }
    number_namesakes(&mut chosen);

    let outcomes = suite(draft, &chosen, |_| true).run(&mutants, Until::FirstKill);
    let killed = outcomes.iter().filter(|outcome| !outcome.kills().is_empty()).count();
    let survived = outcomes.iter().filter(|outcome| **outcome == Outcome::Survived).count();
    (chosen, Ratio { count: killed, of: killed + survived })
}

fn suite<'a>(draft: &Draft<'a>, scenarios: &[Scenario], counts: impl Fn(&Output) -> bool) -> Suite<'a> {
    Suite::new(draft.layout.book, scenarios.iter().map(|scenario| draft.case(scenario, &counts)).collect())
}

fn sample_of_mutants(draft: &Draft) -> Vec<Alteration> {
    let book = draft.layout.book;
    let sampled = |output: &Output| Vec::from_iter(sampled_rows(output));
    let outputs = Vec::from_iter(draft.outputs.iter().flat_map(sampled));
    let mut targets = Targets::new(book, &draft.input_cells().collect(), &outputs, SAMPLED_ROWS);
    targets.cells.extend(&outputs);
    let cells = Vec::from_iter(targets.cells);
    let all = spread(cells.len(), MOST_MUTATED_CELLS).flat_map(|place| mutants(book, cells[place]));
    let all = Vec::from_iter(all);
    let size = book.cone(draft.output_cells()).len().max(1);
    let most = (WORK / size).clamp(FEWEST_MUTANTS, MOST_MUTANTS);
    spread(all.len(), most).map(|place| Alteration::from(&all[place])).collect()
}

fn sampled_rows(output: &Output) -> impl Iterator<Item = CellRef> {
    spread(output.cells.len(), SAMPLED_ROWS).map(|row| output.cells[row])
}

/// Drops workings and the handout's `own` formulas, where a value typed over them shows in the other outputs.
///
/// It gives those typed values, which the chosen scenarios must still notice.
fn drop_indirect_outputs(
    draft: &mut Draft,
    candidates: &[Scenario],
    own: &BTreeSet<CellRef>,
) -> Vec<Alteration> {
    let is_indirect =
        |output: &Output| output.standing == Standing::Working || own.contains(&output.cells[0]);
    if !draft.outputs.iter().any(is_indirect) {
        return Vec::new();
    }
    let (layout, suite) = (draft.layout, suite(draft, candidates, |output| !is_indirect(output)));
    let mut noticed = Vec::new();
    draft.outputs.retain(|output| {
        if !is_indirect(output) {
            return true;
        }
        let typed =
            Vec::from_iter(sampled_rows(output).map(|cell| Alteration::value(cell, layout.value(cell))));
        let shows = suite.run(&typed, Until::FirstKill).iter().all(|outcome| !outcome.kills().is_empty());
        if shows {
            let omission =
                if own.contains(&output.cells[0]) { Omission::HandedOut } else { Omission::Working };
            draft.omissions.add(omission, output.cells.iter().copied());
            noticed.extend(typed);
        }
        !shows
    });
    noticed
}

/// The best candidates, in their own order.
fn cover(draft: &Draft, candidates: &[Scenario], mutants: &[Alteration]) -> Vec<Scenario> {
    let (mut reached, mut weights) = (vec![Vec::new(); candidates.len()], Vec::new());
    let mut add_goal = |weight: f64, reaching: &[usize]| {
        reaching.iter().for_each(|&place| reached[place].push(weights.len()));
        weights.push(weight);
    };
    for outcome in suite(draft, candidates, |_| true).run(mutants, Until::LastCase) {
        add_goal(1.0, outcome.kills());
    }
    for place in (0..candidates.len()).filter(|&place| candidates[place].is_wanted) {
        add_goal(WANTED, &[place]);
    }
    // Each output needs the first candidate that checks it, and for each cell one that expects something else.
    let mut needs = BTreeSet::new();
    for output in &draft.outputs {
        let results = candidates.iter().enumerate();
        let results = Vec::from_iter(
            results.filter_map(|(place, it)| Some((place, it.expected.get(&output.cells[0])?))),
        );
        let Some(&(first, usual)) = results.first() else { continue };
        needs.insert(vec![first]);
        for (row, usual) in usual.iter().enumerate() {
            let others = results.iter().filter(|(_, other)| !output.tolerance.accepts(usual, &other[row]));
            needs.insert(others.map(|(place, _)| *place).collect());
        }
    }
    needs.iter().for_each(|reaching| add_goal(CHANGE, reaching));

    let mut places = BTreeSet::from_iter(suggest::choose(&reached, &weights, MOST_SCENARIOS));
    for reaching in needs {
        if !reaching.iter().any(|place| places.contains(place)) {
            places.extend(reaching.first());
        }
    }
    places.into_iter().map(|place| candidates[place].clone()).collect()
}

/// Names must differ.
fn number_namesakes(scenarios: &mut [Scenario]) {
    let mut seen = HashMap::new();
    for scenario in scenarios {
        let count = seen.entry(scenario.name.clone()).or_insert(0);
        *count += 1;
        if *count > 1 {
            scenario.name = format!("{} {count}", scenario.name);
        }
    }
}
