//! Files that may show no work of the person who handed them in. They are graded like any other.

use anyhow::Result;
use indexmap::IndexMap;
use sheetlab_model::ParticipantId;
use sheetlab_workbook::{Cell, Sheet, Workbook};

use super::Grades;
use crate::{
    grading::history,
    study::{Task, triage::fold},
    task::inspection::Inspections,
};

/// What participants were given: the handout and, for those who write scenarios, the same with its worksheet.
pub struct Handouts(Vec<Workbook>);

impl Handouts {
    /// `known` has the study's inspections, if they have been worked out.
    pub fn of(task: &Task, known: Option<&Inspections>) -> Result<Self> {
        let Some(seeded) = task.seeded()? else { return Ok(Self(Vec::new())) };
        let own =
            if known.is_some() { None } else { Inspections::of(task, &mut task.problems()).ok().flatten() };
        let mut files = match known.or(own.as_ref()) {
            // What participants get lacks the hidden cells that nothing reads.
            Some(given) => vec![given.handout(None)?, given.seeded.bytes().to_vec()],
            None => vec![seeded.bytes().to_vec()],
        };
        for condition in task.conditions.iter().map(|condition| condition.name.as_str()).chain(["handout"]) {
            let file = crate::task::worksheet::with_worksheet(task, condition, &files[0])?;
            if !files.contains(&file) {
                files.push(file);
            }
        }
        Ok(Self(files.into_iter().map(Workbook::from_bytes).collect::<Result<_, _>>()?))
    }

    /// Whether no cell of a handout was changed. Saving it again, with any program, changes none.
    pub fn include(&self, book: &Workbook) -> bool {
        self.0.iter().any(|handout| has_all_of(handout, book) && has_all_of(book, handout))
    }
}

/// A hidden sheet may be lacking, as handouts carry one of their own.
fn has_all_of(book: &Workbook, other: &Workbook) -> bool {
    other.sheets().all(|(_, sheet)| match book.sheet_named(&sheet.name) {
        Some(id) => has_same_cells(book.sheet(id), sheet),
        None => sheet.hidden || sheet.cells().is_empty(),
    })
}

fn has_same_cells(a: &Sheet, b: &Sheet) -> bool {
    let is_same = |(a, b): (&Cell, &Cell)| {
        a.position == b.position
            && match (&a.formula, &b.formula) {
                (None, None) => a.value == b.value,
                (Some(ours), Some(theirs)) => {
                    ours.tree().is_ok_and(|tree| theirs.tree() == Ok(tree))
                        || plainly(&ours.text_at(a.position)) == plainly(&theirs.text_at(b.position))
                }
                _ => false,
            }
    };
    a.cells().len() == b.cells().len() && a.cells().iter().zip(b.cells()).all(is_same)
}

/// A formula without what programs write differently.
fn plainly(formula: &str) -> String {
    formula.to_uppercase().replace([' ', '\''], "").replace("TRUE()", "TRUE").replace("FALSE()", "FALSE")
}

/// Who handed in such files.
pub struct Unworked<'a> {
    /// Those whose file is the handout.
    pub untouched: Vec<&'a ParticipantId>,
    /// Each group of others whose files have the same bytes.
    pub identical: Vec<Vec<&'a ParticipantId>>,
}

impl<'a> Unworked<'a> {
    pub fn among(task: &Task, grades: &'a Grades) -> Result<Self> {
        // There, the same repairs give the same bytes, and no file can be passed on.
        let in_grid = history::in_grid(task)?;
        let (mut untouched, mut by_hash) = (Vec::new(), IndexMap::<_, Vec<_>>::new());
        for graded in &grades.participants {
            if graded.is_untouched {
                untouched.push(&graded.participant);
            } else if let Some((file, hash)) = graded.counted()
                && graded.grade.detection.is_none()
                && !in_grid.contains(&fold(graded.participant.as_str()))
            {
                by_hash.entry(hash).or_default().push((&graded.participant, file));
            }
        }
        // The members of a team share one file.
        let copies = by_hash.into_values().filter(|group| group.iter().any(|(_, file)| *file != group[0].1));
        let identical = copies.map(|group| group.into_iter().map(|(participant, _)| participant).collect());
        Ok(Self { untouched, identical: identical.collect() })
    }

    pub fn warnings(&self) -> Vec<String> {
        let names = |ids: &[&ParticipantId]| Vec::from_iter(ids.iter().map(ToString::to_string)).join(", ");
        let untouched = (!self.untouched.is_empty()).then(|| {
            let names = names(&self.untouched);
            format!(
                "the untouched handout was handed in by {names}; it counts as their work, unless you replace it"
            )
        });
        let identical = self.identical.iter().map(|group| {
            format!("identical files were handed in by {}; find out whose work it is", names(group))
        });
        untouched.into_iter().chain(identical).collect()
    }
}
