//! What is open in each case, as far as one rater may know it.

use std::{cell::RefCell, collections::HashMap};

use anyhow::{Context, Result};
use sheetlab_model::{Address, CellConvention, CellId, Grade, Location, Place, Settled, StudyCell};
use sheetlab_workbook::Workbook;

use super::{
    Cases,
    candidates::{self, Candidate},
    cases::Case,
};
use crate::{
    conduct::submissions::{self, Store},
    files::hash::sha256,
    grading::{
        decisions::{Decisions, Involvement},
        grades::{Examine, Grades},
    },
    study::{Study, Task},
    task::workers::Workers,
};

/// One rater's cases, and the means to grade and open them.
pub struct Desk<'a> {
    pub task: &'a Task,
    pub cases: Vec<Case>,
    pub second_rater: bool,
    workers: Workers<'a, Examine>,
    store: Store,
    /// By a file's hash and the addresses, so that comparing layouts opens each workbook once.
    described: RefCell<HashMap<Question, Vec<Candidate>>>,
}

type Question = (String, Vec<Address>);

/// How one case stands. It holds no expected value and no calculated verdict.
#[derive(Default)]
pub struct Standing {
    /// Empty if the file could not be read.
    pub locations: Vec<Location>,
    /// The conventions to accept or refuse.
    pub asked: Vec<CellConvention>,
    /// The conventions that the grade rests on so far.
    pub rests_on: Vec<CellConvention>,
    /// Why only a verdict can settle the file.
    pub obstacle: Option<String>,
    pub has_verdict: bool,
}

impl Standing {
    pub fn is_asked(&self, location: &Location) -> bool {
        !self.has_verdict && is_uncertain(location)
    }

    pub fn is_open(&self) -> bool {
        let has_question = !self.asked.is_empty() || self.locations.iter().any(is_uncertain);
        !self.has_verdict && (has_question || self.obstacle.is_some())
    }

    /// The cells that the question on this one offers; none if there is no such question.
    pub fn candidates(&self, cell: &CellId) -> &[Address] {
        match self.locations.iter().find(|at| at.cell == *cell && self.is_asked(at)).map(|at| &at.place) {
            Some(Place::Uncertain(candidates)) => candidates,
            _ => &[],
        }
    }
}

fn is_uncertain(location: &Location) -> bool {
    matches!(location.place, Place::Uncertain(_))
}

impl<'a> Desk<'a> {
    pub fn new(study: &Study, task: &'a Task, grades: &Grades, which: &Cases) -> Result<Self> {
        Ok(Self {
            task,
            cases: which.among(study, grades)?,
            second_rater: matches!(which, Cases::Sample(_)),
            workers: Workers::start(task, &grades.out, 1)?.0,
            store: Store::open(task)?,
            described: RefCell::default(),
        })
    }

    fn bytes(&self, case: &Case) -> Result<Vec<u8>> {
        let bytes = self.store.read(&case.file).ok().filter(|bytes| sha256(bytes) == case.hash);
        bytes.context("a file has changed; start `sheetlab review` again")
    }

    fn grade(&self, case: &Case, settled: Settled) -> Result<Grade> {
        let bytes = self.bytes(case)?;
        if let Some(reason) = case.unreadable.as_ref().filter(|_| settled.cells.is_empty()) {
            return Ok(Grade::unreadable(reason.clone()));
        }
        Ok(self.workers.examine(&Examine { settled, ..Examine::default() }, &bytes, &case.hash)?.grade)
    }

    /// Only a file that a worker has survived is opened in this process.
    pub fn workbook(&self, case: &Case, standing: &Standing) -> Result<Option<Workbook>> {
        if standing.locations.is_empty() {
            return Ok(None);
        }
        let limits = &self.task.limits;
        Ok(submissions::workbook(&self.bytes(case)?, limits, limits.office().as_ref()).ok())
    }

    pub fn standing(&self, case: &Case, decisions: &Decisions) -> Result<Standing> {
        let settled = decisions.settled(self.task, &case.hash, self.second_rater);
        let grade = self.grade(case, settled.clone())?;
        let standing = if self.second_rater && !grade.locations.is_empty() {
            self.for_second_rater(&grade, &settled)
        } else {
            let involvement = Involvement::of_conventions(&grade, &settled, |own| self.grade(case, own))?;
            let is_open = grade.tally.is_none();
            let asked = if is_open { grade.conventions } else { Vec::new() };
            let has_question = !asked.is_empty() || grade.locations.iter().any(is_uncertain);
            Standing {
                obstacle: (is_open && !has_question).then_some(grade.reason),
                locations: grade.locations,
                asked,
                rests_on: involvement.conventions,
                has_verdict: false,
            }
        };
        Ok(Standing {
            has_verdict: decisions.verdict_on(&case.hash, self.second_rater).is_some(),
            ..standing
        })
    }

    /// Every cell is open until they place it. Of the grade they learn only what keeps it from following from that.
    fn for_second_rater(&self, grade: &Grade, settled: &Settled) -> Standing {
        let location = |StudyCell { id, role, .. }: &StudyCell| {
            let open = |evidence| Location::new(id.clone(), *role, Place::Uncertain(Vec::new()), evidence);
            let Some(own) = settled.cells.iter().find(|own| own.cell == *id) else { return open(Vec::new()) };
            match grade.locations.iter().find(|at| at.cell == *id && is_uncertain(at)) {
                Some(refused) => open(refused.evidence.clone()),
                None => own.clone(),
            }
        };
        let locations: Vec<_> = self.task.cells.iter().map(|cell| location(cell.get_ref())).collect();
        let is_stuck = grade.tally.is_none() && !locations.iter().any(is_uncertain);
        let obstacle = is_stuck.then(|| match grade.conventions.first() {
            Some(first) => format!("{} {}", first.cell, first.convention.phrase()),
            None => grade.reason.clone(),
        });
        Standing { locations, obstacle, ..Standing::default() }
    }

    /// The number of the first case from this one on in which something is open. After the last come those that were
    /// skipped.
    pub fn next_open(&self, from: usize, decisions: &Decisions) -> Result<Option<usize>> {
        let numbered = || self.cases.iter().enumerate();
        for (number, case) in numbered().skip(from).chain(numbered().take(from)) {
            let has_verdict = decisions.verdict_on(&case.hash, self.second_rater).is_some();
            if !has_verdict && self.standing(case, decisions)?.is_open() {
                return Ok(Some(number));
            }
        }
        Ok(None)
    }

    /// The other cases that ask where `cell` is with the same candidates and labels, in the same order.
    pub fn alike(
        &self,
        case: &Case,
        standing: &Standing,
        cell: &CellId,
        decisions: &Decisions,
    ) -> Result<Vec<&Case>> {
        let (addresses, mut alike) = (standing.candidates(cell), Vec::new());
        if addresses.is_empty() {
            return Ok(alike);
        }
        let own = self.described(case, standing, addresses)?;
        // Equal addresses alone are no sign of an equal layout.
        if own.iter().all(|candidate| candidate.labels.is_empty()) {
            return Ok(alike);
        }
        for other in
            self.cases.iter().filter(|other| other.hash != case.hash && other.uncertain.contains(cell))
        {
            let theirs = self.standing(other, decisions)?;
            if theirs.candidates(cell) == addresses && self.described(other, &theirs, addresses)? == own {
                alike.push(other);
            }
        }
        Ok(alike)
    }

    /// Empty if the workbook does not open.
    fn described(&self, case: &Case, standing: &Standing, addresses: &[Address]) -> Result<Vec<Candidate>> {
        let key = (case.hash.clone(), addresses.to_vec());
        if let Some(known) = self.described.borrow().get(&key) {
            return Ok(known.clone());
        }
        let book = self.workbook(case, standing)?;
        let described = book.map(|book| candidates::described(&book, addresses)).unwrap_or_default();
        self.described.borrow_mut().insert(key, described.clone());
        Ok(described)
    }
}
