//! Which sheet of a submission corresponds to each sheet of the solution.

use rustc_hash::FxHashSet;
use sheetlab_workbook::Workbook;

use super::{
    backup::Copies,
    flow::Reads,
    outline::{Axis, Kind, Outline},
    planted::Planted,
    resemblance::{Resemblance, Resemblances, Vocabulary, has_alike},
    shape::Shape,
    solution::{Solution, SolutionSheet},
    wording::Wording,
};

/// The least score of a sheet that corresponds.
const ENOUGH: f64 = 0.3;
/// A sheet with this share of the best sheet's content may be a copy of it.
const COPY: f64 = 0.8;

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
    Resemblances { vocabularies, pairs }: &Resemblances,
    reads: Option<&Reads>,
    planted: &Planted,
) -> Vec<Correspondence> {
    let score = |pair @ &Resemblance { ours, theirs, content, .. }: &Resemblance| {
        let sheet = &solution.sheets[ours];
        let named =
            planted.on(sheet, outlines[theirs].sheet).len() as f64 / sheet.study_cells.len().max(1) as f64;
        // Names find a sheet that is no longer recognised. Between a sheet and its copy they say nothing.
        let total = pair.total(outlines).max(if named > 0.25 { 2.0 * ENOUGH } else { 0.0 });
        Score { ours, theirs, content, total }
    };
    let mut scores = Vec::from_iter(pairs.iter().map(score));
    scores.sort_by(|a, b| b.total.total_cmp(&a.total));
    let (mut of_ours, mut of_theirs) =
        (vec![Vec::new(); solution.sheets.len()], vec![Vec::new(); outlines.len()]);
    for score in &scores {
        of_ours[score.ours].push(score);
        of_theirs[score.theirs].push(score);
    }

    let mut found = vec![Correspondence::default(); solution.sheets.len()];
    let mut owners = vec![None; outlines.len()];
    // A backup of the data has the labels of a table that sums it up, and is not that table.
    let copied =
        Vec::from_iter(of_theirs.iter().map(|scores| scores.iter().find(|score| score.content >= COPY)));
    let copies_another = |score: &Score| {
        score.content < COPY && copied[score.theirs].is_some_and(|other| other.total > score.total)
    };
    for score in scores.iter().filter(|score| score.total >= ENOUGH && !copies_another(score)) {
        if found[score.ours].sheets.is_empty() && owners[score.theirs].is_none() {
            found[score.ours].sheets.push(score.theirs);
            owners[score.theirs] = Some(score.ours);
        }
    }
    for (ours, sheet) in solution.sheets.iter().enumerate() {
        let of_sheet = || of_ours[ours].iter().copied();
        let Some(best) = of_sheet().find(|score| found[ours].sheets == [score.theirs]) else { continue };
        let is_copy = |score: &&Score| {
            let fits_best = || {
                of_theirs[score.theirs].iter().all(|other| other.ours == ours || other.total < score.total)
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
            of_ours[ours].iter().filter(|score| {
                sheet.handed_out.is_none() && found.iter().all(|other| !other.backups.contains(&score.theirs))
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

/// Whether most of our labels on one sheet are on the other too. If not, it holds another part of the work.
fn has_same_labels(sheet: &SolutionSheet, one: &Vocabulary, other: &Vocabulary) -> bool {
    let exact = Vec::from_iter(one.iter().filter(|wording| sheet.labels.contains_key(*wording)));
    let labels = if exact.is_empty() { Vec::from_iter(one) } else { exact };
    2 * labels.iter().filter(|wording| other.contains(**wording)).count() >= labels.len()
}

/// How many labels of our inputs and outputs they have. Another table over the same rows lacks some.
fn headings_on(sheet: &SolutionSheet, theirs: &Vocabulary) -> usize {
    let headings =
        sheet.study_cells.iter().flat_map(|&id| Axis::BOTH.map(|axis| sheet.outline.near_heading(id, axis)));
    let wordings: FxHashSet<_> = headings.filter_map(|label| sheet.outline[label?].wording()).collect();
    let theirs = Vec::from_iter(theirs.iter().map(Wording::parts));
    wordings.into_iter().filter(|wording| has_alike(&theirs, wording)).count()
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
