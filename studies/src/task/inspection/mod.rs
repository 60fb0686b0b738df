//! Turns a study's conditions into configurations for the inspector, and into handouts that carry them.

mod left_out;
mod scenarios;

use std::collections::{BTreeSet, HashMap};

use anyhow::Result;
use sheetlab_fault_seeds::seed;
use sheetlab_grade::{Aligner, Locator, Placed};
use sheetlab_inspect::{Anchors, Baseline, Configuration, Scenario};
use sheetlab_model::{Address, CellId};
use sheetlab_workbook::{CellRef, PlantedName, Workbook};
use toml::Spanned;

use self::left_out::LeftOut;
use crate::{
    study::{Condition, Problems, Task, Version, without_spans},
    task::stamp::Stamp,
};

/// What the conditions of one study can be given.
pub struct Inspections<'a> {
    task: &'a Task,
    /// The fault-free workbook. Names are those of its cells.
    pub reference: &'a Workbook,
    /// The reference with its faults.
    pub seeded: Workbook,
    /// The inputs and outputs that the reference has.
    pub cells: HashMap<CellId, CellRef>,
    /// The other cells that scenarios check, and what finds them where no name does.
    intermediates: BTreeSet<CellRef>,
    aligner: Option<Aligner>,
    pub scenarios: Vec<Spanned<Scenario>>,
    baseline: Baseline,
    pub left_out: LeftOut,
}

impl<'a> Inspections<'a> {
    /// `None` for a study without a reference. `warnings` is told what the visible scenarios had to leave out.
    pub fn of(task: &'a Task, warnings: &mut Problems) -> Result<Option<Self>, Problems> {
        task.in_reference().map(|reference| Self::new(task, &reference, warnings)).transpose()
    }

    pub fn new(task: &'a Task, reference: &Placed<'a>, warnings: &mut Problems) -> Result<Self, Problems> {
        let (file, book) =
            (task.workbooks.reference.as_ref().unwrap_or(&task.workbooks.solution), reference.book);
        let unreadable = |error| {
            let mut errors = task.problems();
            errors.error(file.span.clone(), error, "");
            errors
        };
        let seeded = task.seeded()?.unwrap_or_else(|| book.clone());
        let scenarios = scenarios::resolve(task, reference, warnings);

        let addresses = task.visible.iter().flat_map(|table| table.get_ref().intermediates.keys());
        let intermediates = BTreeSet::from_iter(addresses.filter_map(|address| book.find(address)));
        let aligner = (!intermediates.is_empty())
            .then(|| Aligner::new(book, intermediates.iter().copied(), Some(&seeded)));

        let cells = HashMap::from_iter(reference.cells().map(|(cell, at)| (cell.id.clone(), at)));
        let named = BTreeSet::from_iter(cells.values().chain(&intermediates).copied());
        let left_out =
            LeftOut::of(task, book, &seeded, &(&named | &headers(task, book))).map_err(unreadable)?;
        let anchors = named.into_iter().map(|cell| (PlantedName::of(cell), cell)).collect();
        let baseline = Baseline::of(&seeded, &anchors, &without_spans(&scenarios));
        Ok(Self {
            task,
            reference: book,
            seeded,
            cells,
            intermediates,
            aligner,
            scenarios,
            baseline,
            left_out,
        })
    }

    /// From now on, handouts have only the faults of this version.
    pub fn seed_version(&mut self, version: &Version) -> Result<()> {
        self.seeded = Workbook::from_bytes(seed(self.reference, &version.split(self.task).0)?)?;
        let named = self.cells.values().chain(&self.intermediates);
        let anchors = named.map(|&cell| (PlantedName::of(cell), cell)).collect();
        self.baseline = Baseline::of(&self.seeded, &anchors, &without_spans(&self.scenarios));
        Ok(())
    }

    /// The visible scenarios alone.
    pub fn scenarios_only(&self) -> Configuration {
        let scenarios = without_spans(&self.scenarios);
        let baseline = (!scenarios.is_empty()).then(|| self.baseline.clone());
        Configuration::of_scenarios(scenarios, baseline)
    }

    /// What the condition's participants get.
    pub fn configuration(&self, condition: &Condition) -> Configuration {
        let mut given = if condition.scenarios { self.scenarios_only() } else { Configuration::default() };
        given.validations =
            if condition.validations { without_spans(&self.task.validations) } else { Vec::new() };
        (given.rules, given.diagnosis) = (condition.rules.clone(), condition.diagnosis);
        given
    }

    /// The bytes of a condition's handout. With no condition or task to tell, it carries the hidden names alone.
    pub fn handout(&self, condition: Option<&Condition>) -> Result<Vec<u8>> {
        if condition.is_none() && self.task.name.is_none() {
            return self.handout_with(&[]);
        }
        self.stamped_handout(condition, "")
    }

    /// A handout by which a submission tells its condition and, unless `id` is empty, its participant.
    pub fn stamped_handout(&self, condition: Option<&Condition>, id: &str) -> Result<Vec<u8>> {
        let mut rows =
            condition.map(|condition| self.configuration(condition)).unwrap_or_default().to_rows()?;
        let stamp = Stamp::new(id, condition.map_or("", |condition| &condition.name));
        rows.push(stamp.at(self.task.name.as_deref()).row());
        self.handout_with(&rows)
    }

    /// Sheets are left out last, since the hidden names count the sheets of the reference.
    fn handout_with(&self, rows: &[String]) -> Result<Vec<u8>> {
        let planted = self.seeded.reopened(self.seeded.plant(&self.named_cells(), rows)?)?;
        Ok(self.left_out.remove_from(&planted)?.as_document()?.bytes().to_vec())
    }

    /// That of the handouts. Excel does not open a workbook with macros under the name .xlsx.
    pub fn extension(&self) -> &'static str {
        if self.reference.extension().ends_with('m') { "xlsm" } else { "xlsx" }
    }

    /// The cells that have a hidden name, in every condition alike.
    pub fn named_cells(&self) -> BTreeSet<CellRef> {
        let headers = headers(self.task, self.reference);
        self.cells.values().chain(&self.intermediates).copied().chain(headers).collect()
    }

    /// Where the scenarios' cells are in a workbook that has not been graded.
    pub fn locate(&self, book: &Workbook) -> Result<Anchors> {
        let (solution, cells) = (&self.task.workbooks.solution.book, without_spans(&self.task.cells));
        let locations = Locator::new(Some(&self.seeded), solution, &cells)?.locate(book);
        Ok(self.anchors(book, locations.iter().filter_map(|found| Some((&found.cell, found.address()?)))))
    }

    /// Where the scenarios' cells are in a workbook, given the addresses of the study's cells in it.
    ///
    /// It needs no hidden names. An intermediate cell that cannot be found counts as deleted.
    pub fn anchors<'b>(
        &self,
        book: &Workbook,
        found: impl IntoIterator<Item = (&'b CellId, &'b Address)>,
    ) -> Anchors {
        let anchor = |cell: Option<&CellRef>, address| Some((PlantedName::of(*cell?), book.find(address)?));
        let others = self.aligner.as_ref().map(|aligner| aligner.align(book)).unwrap_or_default();
        let intermediate = |&cell: &CellRef| Some((PlantedName::of(cell), others.image(cell)?));
        let mut anchors = Vec::from_iter(self.intermediates.iter().filter_map(intermediate));
        for (id, address) in found {
            anchors.extend(anchor(self.cells.get(id), address));
        }
        anchors.into_iter().collect()
    }
}

/// The cells by which validation rules find their columns.
fn headers(task: &Task, reference: &Workbook) -> BTreeSet<CellRef> {
    task.validations.iter().flat_map(|rule| rule.get_ref().cells(reference)).collect()
}
