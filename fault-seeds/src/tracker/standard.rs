//! A fault-free workbook, and how the cells of its faults compare with a submission's under the hidden scenarios.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Mutex, OnceLock, PoisonError},
};

use sheetlab_grade::{Alignment, Bench, Placed, Task, Trace};
use sheetlab_model::{CellId, ErrorValue, Fate, Grade, Role, StudyCell, Tolerance, Value};
use sheetlab_workbook::{CellRef, Workbook, formula::ExprKind};

use super::{Likeness, fate_of, written::is_written_alike};
use crate::{
    Changes,
    causes::{
        formulas::{indexes, is_formula, reads, typed},
        pairing::{Pairer, values_read_by},
    },
};

/// The cells that are paired, nearest to the faults first.
const MOST_SOUGHT: usize = 150;
/// Of a fault that was filled down, this many cells are compared, evenly spread.
const MOST_CELLS: usize = 100;
/// The scenarios that are run for each fault.
const MOST_SCENARIOS: usize = 8;
/// How far a step may be off that the participant has rounded: half a cent.
const ROUNDED: Tolerance = Tolerance { absolute: 0.005, relative: 0.0 };

/// How many of the cells before a fault are paired. Pairing takes time, and the nearest mostly decide.
#[derive(Clone, Copy)]
pub(super) enum Depth {
    Direct,
    Far,
}

/// The outputs of each scenario, by its name.
pub(super) type Checks = BTreeMap<String, BTreeSet<CellId>>;

/// By cell, and by the place of the fault that is put into it.
type Traces = BTreeMap<(CellRef, Option<usize>), Option<Trace>>;

pub(super) struct Standard {
    book: Workbook,
    /// The same workbook with all faults in it, if there is one.
    handout: Option<Workbook>,
    /// Where it has each of the task's cells.
    listed: Vec<Option<CellRef>>,
    faults: Vec<Seeded>,
    /// The places in the task of the scenarios that are run.
    scenarios: BTreeSet<usize>,
    /// The faults' cells, and those that they read.
    roots: Vec<CellRef>,
    /// For each depth.
    pairers: [OnceLock<Pairer>; 2],
    /// What its cells calculate with all inputs set, as they are or with a fault. That is the same for most files.
    traces: Mutex<Traces>,
}

/// A fault in the layout of one standard. It has no cells if the standard lacks them.
#[derive(Default)]
struct Seeded {
    /// Each cell, with what makes it alone faulty.
    cells: Vec<(CellRef, Changes)>,
    spoilt: Checks,
}

impl Standard {
    pub fn new(
        task: &Task,
        book: &Workbook,
        handout: Option<&Workbook>,
        listed: Vec<Option<CellRef>>,
        faults: Vec<Option<Changes>>,
    ) -> Self {
        let (mut seeded, mut scenarios) = (Vec::new(), BTreeSet::new());
        let placed = Placed::new(&task.solution, book, task.cells.iter().zip(listed.iter().copied()));
        for changes in faults {
            let Some(changes) = changes else {
                seeded.push(Seeded::default());
                continue;
            };
            let mut spoilt = Checks::new();
            for (scenario, output) in changes.spoilt_checks(&placed, &task.hidden).flatten() {
                spoilt.entry(scenario.name.clone()).or_default().insert(output.clone());
            }
            let mut telling_first = Vec::from_iter(0..task.hidden.len());
            telling_first.sort_by_key(|&nth| !spoilt.contains_key(&task.hidden[nth].name));
            scenarios.extend(telling_first.into_iter().take(MOST_SCENARIOS));
            let step = changes.cells().count().div_ceil(MOST_CELLS).max(1);
            let cells =
                changes.cells().step_by(step).map(|cell| (cell, changes.without(|other| other != cell)));
            seeded.push(Seeded { cells: cells.collect(), spoilt });
        }
        let cells = Vec::from_iter(seeded.iter().flat_map(|fault| &fault.cells).map(|(cell, _)| *cell));
        // A faulty formula may read a cell that the right one does not.
        let named =
            seeded.iter().flat_map(|fault| &fault.cells).flat_map(|(_, changes)| changes.named_cells(book));
        let read = cells.iter().flat_map(|&cell| values_read_by(book, cell));
        let roots = Vec::from_iter(cells.iter().copied().chain(named).chain(read));
        let (book, handout, pairers) = (book.clone(), handout.cloned(), Default::default());
        Self { book, handout, listed, faults: seeded, scenarios, roots, pairers, traces: Mutex::default() }
    }

    /// The checks that the fault makes this workbook fail.
    pub fn spoilt_checks(&self, fault: usize) -> &Checks {
        &self.faults[fault].spoilt
    }

    pub fn compare<'a>(
        &'a self,
        task: &'a Task,
        book: &'a Workbook,
        grade: &Grade,
        depth: Depth,
    ) -> Comparison<'a> {
        let pairer = self.pairers[depth as usize].get_or_init(|| {
            let most = match depth {
                Depth::Direct => 0,
                Depth::Far => self.roots.len() + MOST_SOUGHT,
            };
            let model = self.handout.as_ref().unwrap_or(&self.book);
            Pairer::from_roots(model, task, self.listed.clone(), self.roots.clone(), most)
        });
        let pairs = pairer.pair(book, Some(&grade.locations));
        let scenarios = Vec::from_iter(self.scenarios.iter().map(|&nth| &task.hidden[nth]));
        let model =
            Placed::new(&task.solution, &self.book, task.cells.iter().zip(self.listed.iter().copied()));
        let own = Placed::as_graded(task, book, grade);
        Comparison {
            standard: self,
            task,
            sought: pairer.sought(),
            pairs,
            has_all_inputs: model.cells_with(Role::Input).all(|(input, _)| own.place(&input.id).is_some()),
            own: Bench::new(&own, &model, &scenarios),
            model: Bench::new(&model, &own, &scenarios),
        }
    }
}

/// A submission beside a standard, both under the same scenarios.
pub(super) struct Comparison<'a> {
    standard: &'a Standard,
    task: &'a Task,
    sought: &'a [CellRef],
    pairs: Alignment,
    /// The standard's other inputs are emptied.
    has_all_inputs: bool,
    own: Bench<'a>,
    model: Bench<'a>,
}

impl Comparison<'_> {
    pub fn by_calculation(&mut self, fault: usize) -> Fate {
        let cells = &self.standard.faults[fault].cells;
        fate_of(
            cells
                .iter()
                .map(|(cell, changes)| self.likeness(*cell, (fault, changes)).unwrap_or(Likeness::Unclear)),
        )
    }

    /// For a cell that cannot be calculated, or whose fault no scenario reaches. It is never `Rewritten`, as a
    /// formula that looks otherwise may calculate the same.
    pub fn by_formula(&self, fault: usize) -> Fate {
        let Standard { book, handout, faults, .. } = self.standard;
        fate_of(faults[fault].cells.iter().map(|&(cell, _)| {
            let is_as_in = |model| is_written_alike(model, cell, self.own.book, &self.pairs);
            match Likeness::of(is_as_in(book), handout.as_ref().is_some_and(is_as_in)) {
                Likeness::Neither => Likeness::Unclear,
                likeness => likeness,
            }
        }))
    }

    fn listed_at(&self, cell: CellRef) -> Option<&StudyCell> {
        Some(&self.task.cells[self.standard.listed.iter().position(|&at| at == Some(cell))?])
    }

    fn is_input(&self, cell: CellRef) -> bool {
        self.listed_at(cell).is_some_and(|listed| listed.role == Role::Input)
    }

    /// What a cell of the standard calculates, perhaps with a fault's changes to it.
    fn model_trace(&mut self, cell: CellRef, fault: Option<(usize, &Changes)>) -> Option<Trace> {
        let (model, changes) = (&mut self.model, fault.map(|(_, changes)| changes));
        let mut calculate = || {
            changes.iter().for_each(|changes| model.runs.iter_mut().for_each(|run| changes.apply(run)));
            let trace = model.trace(cell);
            changes.iter().for_each(|changes| model.runs.iter_mut().for_each(|run| changes.undo(run)));
            trace
        };
        if !self.has_all_inputs {
            return calculate();
        }
        let mut known = self.standard.traces.lock().unwrap_or_else(PoisonError::into_inner);
        known.entry((cell, fault.map(|(fault, _)| fault))).or_insert_with(calculate).clone()
    }

    /// `None` if that cannot be told.
    fn likeness(&mut self, cell: CellRef, fault: (usize, &Changes)) -> Option<Likeness> {
        // Scenarios overwrite an input, and any fault in it.
        if self.is_input(cell) {
            return None;
        }
        let (right, faulty) = (self.model_trace(cell, None)?, self.model_trace(cell, Some(fault))?);
        let image = self.pairs.image(cell);
        let leeway = match self.listed_at(cell) {
            Some(output) => output.tolerance,
            None if rounds(self.own.book, image?) => ROUNDED,
            None => Tolerance::NOISE,
        };
        let likeness = |own: &Trace| {
            let within = |tolerance: Tolerance| {
                let is_as =
                    |model: &Trace| model.iter().zip(own).all(|(model, own)| tolerance.agrees(model, own));
                Likeness::of(is_as(&right), is_as(&faulty))
            };
            Some(within(Tolerance::NOISE))
                .filter(|&closely| closely != Likeness::Neither)
                .unwrap_or_else(|| within(leeway))
        };
        // Grading has found the output to be absent.
        let Some(image) = image else { return Some(likeness(&vec![Value::Empty; right.len()])) };
        let as_it_is = self.own.trace(image).map(|own| likeness(&own));
        if let Some(Likeness::Right | Likeness::Both) = as_it_is {
            return as_it_is;
        }
        // A slip before the cell can hide that it is right, and can even have the fault's very effect.
        let mended = self.trace_when_mended(cell, image);
        // A cell that reads itself calculates nothing to judge it by.
        let mended = mended.filter(|own| !own.contains(&ErrorValue::Circular.into()) || *own == faulty);
        match mended.map(|own| likeness(&own)) {
            Some(Likeness::Right) => Some(Likeness::Right),
            _ if as_it_is == Some(Likeness::Faulty) => as_it_is,
            Some(Likeness::Neither) if self.may_inherit(cell, image) => None,
            mended => mended,
        }
    }

    /// What the cell calculates once the cells before it have the standard's values, so that no other slip shows.
    fn trace_when_mended(&mut self, cell: CellRef, image: CellRef) -> Option<Trace> {
        // An index rightly differs where the columns are in another order, and a label in other words.
        let own_indexes =
            Vec::from_iter(indexes(self.own.book, image).into_iter().filter_map(|index| index.cell));
        let mut mended = Vec::new();
        for &other in self.sought.iter().filter(|&&other| other != cell) {
            if let Some(own) = self.pairs.image(other).filter(|own| !own_indexes.contains(own))
                && matches!(typed(self.model.book, other), None | Some(Value::Number(_)))
                && !self.is_input(other)
                && let Some(trace) = self.model_trace(other, None)
            {
                self.own.set(own, &trace);
                mended.push(own);
            }
        }
        let trace = self.own.trace(image);
        mended.into_iter().for_each(|own| self.own.restore(own));
        trace
    }

    /// Whether both formulas read a step that could not be paired, and so was not mended.
    fn may_inherit(&self, cell: CellRef, image: CellRef) -> bool {
        let (model, own) = (self.model.book, self.own.book);
        reads(model, cell).into_iter().any(|read| is_formula(model, read) && self.pairs.image(read).is_none())
            && reads(own, image)
                .into_iter()
                .any(|read| is_formula(own, read) && self.pairs.source(read).is_none())
    }
}

fn rounds(book: &Workbook, cell: CellRef) -> bool {
    book.tree(cell).is_some_and(|tree| matches!(&tree.kind, ExprKind::Call(name, _) if name == "ROUND"))
}
