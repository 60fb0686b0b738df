//! Tells the outputs that have a slip of their own from those that only inherit one.
//!
//! Wrong outputs are taken upstream first. One that is right once the earlier slips are repaired follows from
//! them. Any other is charged, and then repaired itself.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashSet;
use sheetlab_model::{CalculatedBy, CellId, Grade};
use sheetlab_workbook::{CellRef, Workbook};

use crate::{Bench, Goal, Placed, Task, Trace};

/// The search for one output's shared slip tries at most this many repairs.
const MAX_TRIALS: usize = 3000;
/// It is not made where the output reads more cells than this.
const MAX_CONE: usize = 2000;

/// For each wrong output that only inherits a slip, the charged outputs that it shares it with.
///
/// `grade` is that of `book`. `None` if the grade is open, or rests on a convention or on another
/// calculation than sheetlab's.
pub fn follow_through(task: &Task, book: &Workbook, grade: &Grade) -> Option<BTreeMap<CellId, Vec<CellId>>> {
    let tally = grade.tally.as_ref().filter(|tally| tally.calculated_by == CalculatedBy::Sheetlab)?;
    if !grade.conventions.is_empty() {
        return None;
    }
    let variant = task.accepted.iter().find(|(name, _)| *name == tally.variant);
    let solution = variant.map_or(&task.solution, |(_, book)| book);
    let (right, own) =
        (Placed::at_addresses(&task.solution, solution, &task.cells), Placed::as_graded(task, book, grade));
    let scenarios = Vec::from_iter(&task.hidden);
    let [mut model, mut bench] = [&right, &own].map(|placed| Bench::new(placed, &right, &scenarios));
    // An input or a right output is no slip, even where a range takes it in by mistake. Nor is a repaired cell.
    let mut settled: FxHashSet<_> = own.cells().map(|(_, at)| at).collect();

    let mut wrong = Vec::new();
    for (cell, at) in own.cells().filter(|(cell, _)| tally.wrong_outputs.contains(&cell.id)) {
        let in_solution = right.place(&cell.id)?;
        let checked = task.hidden.iter().map(|scenario| scenario.check.contains(&cell.id)).collect();
        let goal = Goal { cell: at, expected: model.trace(in_solution)?, tolerance: cell.tolerance, checked };
        wrong.push(Wrong {
            id: &cell.id,
            goal,
            source: source(&mut bench, at),
            in_solution,
            cone: book.cone([at]),
        });
    }
    wrong.sort_by_cached_key(|output| (book.cone([output.source]).len(), output.cone.len()));

    let mut credited = BTreeMap::new();
    let mut repairs: Vec<(CellRef, &CellId)> = Vec::new();
    for (index, output) in wrong.iter().enumerate() {
        let read = repairs.iter().filter(|(cell, _)| output.cone.contains(cell));
        let mut causes: Vec<_> = read.map(|&(_, cause)| cause.clone()).collect();
        causes.dedup();
        if !causes.is_empty() && bench.meets(&output.goal) {
            credited.insert(output.id.clone(), causes);
            continue;
        }
        let later = &wrong[index + 1..];
        let shared = shared_slip(&mut bench, &mut model, output, later, &settled);
        for (cell, trace) in shared.into_iter().chain([(output.goal.cell, output.goal.expected.clone())]) {
            bench.set(cell, &trace);
            settled.insert(cell);
            repairs.push((cell, output.id));
        }
    }
    Some(credited)
}

struct Wrong<'a> {
    id: &'a CellId,
    goal: Goal,
    /// The cell that the output merely shows, or the output itself.
    source: CellRef,
    in_solution: CellRef,
    cone: BTreeSet<CellRef>,
}

/// The one cell, and the values from the solution, that put `output` and the most `later` outputs right.
fn shared_slip(
    bench: &mut Bench,
    model: &mut Bench,
    output: &Wrong,
    later: &[Wrong],
    settled: &FxHashSet<CellRef>,
) -> Option<(CellRef, Trace)> {
    let later: Vec<_> = later.iter().filter(|other| !bench.meets(&other.goal)).collect();
    let is_shared =
        |cell: &CellRef| !settled.contains(cell) && later.iter().any(|other| other.cone.contains(cell));
    let mut shared: Vec<_> = output.cone.iter().copied().filter(is_shared).collect();
    if shared.is_empty() {
        return None;
    }
    let shown = shared.contains(&output.source).then(|| (output.source, output.goal.expected.clone()));
    let known = model.book.cone([output.in_solution]);
    if known.len().max(shared.len()) > MAX_CONE {
        return shown;
    }
    let mut traces: Vec<Trace> = Vec::new();
    for trace in known.into_iter().filter_map(|cell| model.trace(cell)) {
        if !traces.contains(&trace) {
            traces.push(trace);
        }
    }
    // A cell that has the values of one in the solution is taken to be right.
    shared.retain(|&cell| bench.trace(cell).is_some_and(|own| !traces.contains(&own)));
    let shown = shown.filter(|(cell, _)| shared.contains(cell));
    let mut mended = |cell: CellRef, trace: &Trace| {
        let repair = [(cell, trace.clone())];
        let alone = bench.meets_with(&output.goal, &repair);
        alone.then(|| later.iter().filter(|other| bench.meets_with(&other.goal, &repair)).count())
    };
    let mut most = shown.as_ref().and_then(|(cell, trace)| mended(*cell, trace)).unwrap_or(0);
    let mut best = shown;
    let trials = shared.iter().flat_map(|&cell| traces.iter().map(move |trace| (cell, trace)));
    for (cell, trace) in trials.take(MAX_TRIALS) {
        if let Some(count) = mended(cell, trace).filter(|&count| count > most) {
            (most, best) = (count, Some((cell, trace.clone())));
        }
    }
    best
}

/// Follows links such as `=Calculation!K33` to their end.
fn source(bench: &mut Bench, mut cell: CellRef) -> CellRef {
    let mut seen = FxHashSet::default();
    while seen.insert(cell)
        && let [region] = bench.book.precedents(cell)[..]
        && let Some(next) = region.single_cell()
        && bench.trace(next) == bench.trace(cell)
    {
        cell = next;
    }
    cell
}
