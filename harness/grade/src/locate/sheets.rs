//! Which sheet of a submission corresponds to each sheet of the solution.

use rustc_hash::FxHashSet;
use sheetlab_workbook::Workbook;

use super::{
    backup::Copies,
    flow::Reads,
    outline::{Axis, Kind, Outline},
    planted::Planted,
    shape::Shape,
    solution::{Solution, SolutionSheet},
    wording::Wording,
};

/// The least score of a sheet that corresponds.
const ENOUGH: f64 = 0.3;
/// A sheet with this share of the best sheet's content may be a copy of it.
const COPY: f64 = 0.8;
/// Larger sheets are told apart by their exact labels alone.
const MOST_COMPARISONS: usize = 5_000;

#[derive(Debug, Clone, Default)]
pub(super) struct Correspondence {
    /// The sheet that counts; several if that is not clear, and none if there is no such sheet.
    pub sheets: Vec<usize>,
    /// Copies of it that do not count.
    pub backups: Vec<usize>,
}

struct Score {
    ours: usize,
    theirs: usize,
    /// The share of our labels that their sheet has.
    content: f64,
    total: f64,
}

/// One correspondence for each sheet of the solution. Without `reads`, no choice is made among copies.
pub(super) fn correspond(
    solution: &Solution,
    book: &Workbook,
    outlines: &[Outline],
    reads: Option<&Reads>,
    planted: &Planted,
) -> Vec<Correspondence> {
    let vocabularies: Vec<FxHashSet<&Wording>> =
        outlines.iter().map(|outline| outline.labels().map(|(_, wording)| wording).collect()).collect();
    let mut scores = Vec::new();
    for (ours, sheet) in solution.sheets.iter().enumerate() {
        for (theirs, outline) in outlines.iter().enumerate() {
            let (content, precision) = shared_labels(sheet, &vocabularies[theirs]);
            let name = Wording::new(&sheet.outline.name)
                .zip(Wording::new(&outline.name))
                .map_or(0.0, |(a, b)| a.compare(&b).score);
            let name = if outline.len() == 0 { 0.0 } else { name * name };
            let named = planted.on(sheet, outline.sheet).len() as f64 / sheet.study_cells.len().max(1) as f64;
            // Names find a sheet that is no longer recognised. Between a sheet and its copy they say nothing.
            let total = (0.7 * content + 0.3 * precision + 0.3 * name).max(if named > 0.25 {
                2.0 * ENOUGH
            } else {
                0.0
            });
            scores.push(Score { ours, theirs, content, total });
        }
    }
    scores.sort_by(|a, b| b.total.total_cmp(&a.total));

    let mut found = vec![Correspondence::default(); solution.sheets.len()];
    let mut owners = vec![None; outlines.len()];
    // A backup of the data has the labels of a table that sums it up, and is not that table.
    let copies_another = |score: &Score| {
        scores.iter().any(|other| {
            other.theirs == score.theirs
                && other.content >= COPY
                && other.total > score.total
                && score.content < COPY
        })
    };
    for score in scores.iter().filter(|score| score.total >= ENOUGH && !copies_another(score)) {
        if found[score.ours].sheets.is_empty() && owners[score.theirs].is_none() {
            found[score.ours].sheets.push(score.theirs);
            owners[score.theirs] = Some(score.ours);
        }
    }
    for (ours, sheet) in solution.sheets.iter().enumerate() {
        let of_sheet = || scores.iter().filter(move |score| score.ours == ours);
        let Some(best) = of_sheet().find(|score| found[ours].sheets == [score.theirs]) else { continue };
        let is_copy = |score: &&Score| {
            let fits_best = || {
                scores
                    .iter()
                    .filter(|other| other.theirs == score.theirs)
                    .all(|other| other.ours == ours || other.total < score.total)
            };
            owners[score.theirs].is_none()
                && score.content >= ENOUGH
                && score.content >= COPY * best.content
                && fits_best()
                && has_same_labels(sheet, &vocabularies[score.theirs], &vocabularies[best.theirs])
                && (sheet.handed_out.is_some()
                    || headings_on(sheet, &vocabularies[score.theirs])
                        >= headings_on(sheet, &vocabularies[best.theirs]))
        };
        let sheets: Vec<_> =
            [best].into_iter().chain(of_sheet().filter(is_copy)).map(|score| score.theirs).collect();
        let worked_on = reads
            .filter(|_| sheets.len() > 1)
            .and_then(|reads| Copies { solution, sheet, book, outlines, reads, sheets: &sheets }.worked_on());
        found[ours] = match worked_on {
            Some(chosen) => Correspondence {
                sheets: vec![chosen],
                backups: sheets.into_iter().filter(|&other| other != chosen).collect(),
            },
            None => Correspondence { sheets, backups: Vec::new() },
        };
    }

    for (ours, sheet) in solution.sheets.iter().enumerate() {
        if !found[ours].sheets.is_empty() || sheet.study_cells.is_empty() || reads.is_none() {
            continue;
        }
        let is_spare = |theirs: &usize| {
            found.iter().all(|other| !other.sheets.contains(theirs) && !other.backups.contains(theirs))
        };
        let spare: Vec<_> = (0..outlines.len())
            .filter(is_spare)
            .filter(|&theirs| outlines[theirs].values().next().is_some())
            .collect();
        // A table that the solution has on a sheet of its own may have been put beside the data.
        let in_use = || {
            scores.iter().filter(|score| {
                score.ours == ours
                    && sheet.handed_out.is_none()
                    && found.iter().all(|other| !other.backups.contains(&score.theirs))
            })
        };
        let shared = in_use()
            .find(|score| calculates_alike(solution, sheet, book, &outlines[score.theirs]))
            .or(in_use().find(|score| score.content >= 0.5));
        let alike: Vec<_> = spare
            .iter()
            .copied()
            .filter(|&theirs| calculates_alike(solution, sheet, book, &outlines[theirs]))
            .collect();
        found[ours].sheets = match shared {
            _ if !alike.is_empty() => alike,
            Some(score) => vec![score.theirs],
            None if sheet.handed_out.is_some() => spare,
            None => Vec::new(),
        };
    }
    found
}

/// The share of our labels that they have, and the share of theirs that we have.
fn shared_labels(sheet: &SolutionSheet, theirs: &FxHashSet<&Wording>) -> (f64, f64) {
    // A backup lacks what the tasks add, and must still be seen as a copy.
    let is_old = |ids: &Vec<usize>| sheet.handed_out.is_none() || ids.iter().any(|&id| sheet.known[id].old);
    let old = sheet.labels.values().filter(|ids| is_old(ids)).count();
    let loosely = sheet.labels.len() * theirs.len() <= MOST_COMPARISONS;
    let (mut found, mut found_old) = (0.0, 0.0);
    for (wording, ids) in &sheet.labels {
        let credit = if theirs.contains(wording) {
            1.0
        } else {
            0.75 * f64::from(loosely && has_alike(theirs, wording))
        };
        found += credit;
        found_old += credit * f64::from(old == 0 || is_old(ids));
    }
    let ours = if old == 0 { sheet.labels.len() } else { old };
    (found_old / ours.max(1) as f64, (found / theirs.len().max(1) as f64).min(1.0))
}

fn has_alike(labels: &FxHashSet<&Wording>, wording: &Wording) -> bool {
    labels.iter().map(|other| wording.compare(other)).any(|likeness| likeness.agrees && likeness.score >= 0.6)
}

/// Whether most of our labels on one sheet are on the other too. If not, it holds another part of the work.
fn has_same_labels(sheet: &SolutionSheet, one: &FxHashSet<&Wording>, other: &FxHashSet<&Wording>) -> bool {
    let exact = Vec::from_iter(one.iter().filter(|wording| sheet.labels.contains_key(**wording)));
    let labels = if exact.is_empty() { Vec::from_iter(one) } else { exact };
    2 * labels.iter().filter(|wording| other.contains(**wording)).count() >= labels.len()
}

/// How many labels of our inputs and outputs they have. Another table over the same rows lacks some.
fn headings_on(sheet: &SolutionSheet, theirs: &FxHashSet<&Wording>) -> usize {
    let headings =
        sheet.study_cells.iter().flat_map(|&id| Axis::BOTH.map(|axis| sheet.outline.near_heading(id, axis)));
    let wordings: FxHashSet<_> = headings.filter_map(|label| sheet.outline[label?].wording()).collect();
    wordings.into_iter().filter(|wording| has_alike(theirs, wording)).count()
}

/// For a sheet whose name and labels are all different: whether it has a formula built like one of our outputs.
fn calculates_alike(solution: &Solution, sheet: &SolutionSheet, book: &Workbook, theirs: &Outline) -> bool {
    let ours: FxHashSet<_> = sheet
        .study_cells
        .iter()
        .map(|&id| Shape::of(&solution.book, sheet.outline.cell(id)))
        .filter(Shape::calculates)
        .collect();
    let mut formulas = theirs.values().filter(|&id| theirs[id].kind == Kind::Formula);
    formulas.any(|id| {
        let other = Shape::of(book, theirs.cell(id));
        ours.iter().any(|shape| shape.is_kept_in(&other))
    })
}
