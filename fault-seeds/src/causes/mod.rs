//! The likely causes of a wrong grade.
//!
//! A submission's cells are paired with the solution's ([`pairing`]) and compared along the data flow ([`search`]).
//! Where a cell differs although all that it reads is right, the kind of slip is named ([`slip`]).
//!
//! An edit can put a cell right by chance, above all with few scenarios. An output counts as depending on every cell
//! of a range that it reads, so a wrong value in a lookup table can rank too high. A number typed into a formula in
//! place of a reference is mostly named a missing term.

pub(crate) mod formulas;
mod index;
mod kind;
pub(crate) mod pairing;
mod search;
mod slip;
mod unpaired;

use std::{
    cmp::Reverse,
    collections::{BTreeMap, BTreeSet},
};

use sheetlab_grade::{Alignment, Task};
use sheetlab_model::{Address, CellId, Fate, Grade, Role, StudyCell, Verdict};
use sheetlab_workbook::{CellRef, Workbook};

pub use self::kind::CauseKind;
use self::{
    pairing::Pairer,
    search::{Case, Search},
};
use crate::Fault;

/// The wrong outputs that are traced back.
const MOST_OUTPUTS: usize = 200;

/// One likely reason why a submission is wrong.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Cause {
    /// What went wrong.
    pub kind: CauseKind,
    /// The likely faulty cells of the submission.
    pub cells: Vec<Address>,
    /// The inputs or outputs that were not found, if that is the cause.
    pub absent: Vec<CellId>,
    /// The ids of the seeded faults that were left, if that is the cause.
    pub faults: Vec<String>,
    /// The wrong outputs that depend on it, in the study's order.
    pub outputs: Vec<CellId>,
}

/// Finds the likely causes in any number of one study's submissions, from any number of threads.
pub struct CauseFinder {
    task: Task,
    pairer: Pairer,
    in_handout: Alignment,
    fault_ids: Vec<String>,
    /// The handout's cells that have a seeded fault, with its number.
    seeded: BTreeMap<CellRef, usize>,
}

impl CauseFinder {
    /// `faults` were seeded into `reference` to make the task's handout.
    pub fn new(task: Task, reference: &Workbook, faults: &[Fault]) -> Self {
        let pairer = Pairer::new(&task);
        let in_handout = task.handout.as_ref().map(|handout| pairer.pair(handout, None));
        let mut seeded = BTreeMap::new();
        for (number, fault) in faults.iter().enumerate() {
            let changes = fault.changes(reference);
            seeded.extend(changes.iter().flat_map(|changes| changes.cells()).map(|cell| (cell, number)));
        }
        let fault_ids = faults.iter().map(|fault| fault.id.clone()).collect();
        Self { task, pairer, in_handout: in_handout.unwrap_or_default(), fault_ids, seeded }
    }

    /// One cause of each kind, likeliest first: that on which the most wrong outputs depend.
    ///
    /// `grade` and `fates` are those of `book`. Empty if the grade is not `wrong`, or if nothing is known.
    pub fn causes(&self, book: &Workbook, grade: &Grade, fates: &[Fate]) -> Vec<Cause> {
        let Some(tally) = grade.tally.as_ref().filter(|_| grade.verdict == Verdict::Wrong) else {
            return Vec::new();
        };
        let solution = &self.task.solution;
        let pairs = self.pairer.pair(book, Some(&grade.locations));
        let listed = self.task.cells.iter().filter_map(|cell| Some((cell, solution.find(&cell.address)?)));
        let listed: Vec<_> = listed.collect();
        let wrong = listed.iter().copied().filter(|(cell, _)| tally.wrong_outputs.contains(&cell.id));
        let wrong: Vec<_> = wrong.take(MOST_OUTPUTS).collect();
        let case = Case { finder: self, book, grade, fates, pairs: &pairs, listed: &listed, wrong: &wrong };

        // A forgiven fault is no slip against the variant that has it, even where the grade's variant is another.
        let variants = std::iter::once(solution).chain(self.task.accepted.iter().map(|(_, variant)| variant));
        let slips = variants.map(|variant| Search::new(&case, variant).slips()).min_by_key(Vec::len);

        let mut causes = absences(&case);
        let cones = Vec::from_iter(wrong.iter().map(|(cell, at)| (&cell.id, book.cone(pairs.image(*at)))));
        let mut slips = slips.unwrap_or_default();
        while let Some(kind) = slips.first().map(|slip| slip.kind) {
            let alike: Vec<_> = slips.extract_if(.., |slip| slip.kind == kind).collect();
            let cells = BTreeSet::from_iter(alike.iter().flat_map(|slip| &slip.cells));
            let faults = BTreeSet::from_iter(alike.iter().filter_map(|slip| slip.fault));
            // An empty cell is in no cone, so the formula that reads it stands in.
            let is_read =
                |cell: CellRef, by: CellRef| book.precedents(by).iter().any(|read| read.contains(cell));
            let reached = cones.iter().filter(|(_, cone)| {
                cells.iter().any(|&&cell| match book.cell(cell) {
                    Some(_) => cone.contains(&cell),
                    None => cone.iter().any(|&by| by == cell || is_read(cell, by)),
                })
            });
            causes.push(Cause {
                kind,
                cells: cells.iter().map(|&&cell| book.address(cell)).collect(),
                absent: Vec::new(),
                faults: faults.into_iter().map(|number| self.fault_ids[number].clone()).collect(),
                outputs: reached.map(|(id, _)| (*id).clone()).collect(),
            });
        }
        causes.sort_by_key(|cause| Reverse(cause.outputs.len()));
        causes
    }
}

/// The inputs and the outputs that were not found, where a wrong output needs them.
fn absences(case: &Case) -> Vec<Cause> {
    let solution = &case.finder.task.solution;
    let of_role = |(role, kind): (Role, CauseKind)| {
        let is_absent =
            |(cell, at): &&(&StudyCell, CellRef)| cell.role == role && case.pairs.image(*at).is_none();
        let absent: Vec<_> = case.listed.iter().filter(is_absent).collect();
        absent.first()?;
        let (mut needed, mut outputs) = (BTreeSet::new(), Vec::new());
        for (output, at) in case.wrong {
            let cone = solution.cone([*at]);
            let lacking = Vec::from_iter((0..absent.len()).filter(|&nth| cone.contains(&absent[nth].1)));
            outputs.extend((!lacking.is_empty()).then(|| output.id.clone()));
            needed.extend(lacking);
        }
        let absent = Vec::from_iter(needed.into_iter().map(|nth| absent[nth].0.id.clone()));
        (!absent.is_empty()).then(|| Cause { kind, cells: Vec::new(), absent, faults: Vec::new(), outputs })
    };
    let roles = [(Role::Input, CauseKind::AbsentInput), (Role::Output, CauseKind::AbsentOutput)];
    roles.into_iter().filter_map(of_role).collect()
}
