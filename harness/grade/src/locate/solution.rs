//! What is worked out once about the solution and the handout, for every submission to be compared with.

use rustc_hash::{FxHashMap, FxHashSet};
use sheetlab_model::{Position, StudyCell, Value};
use sheetlab_workbook::{Calculator, CellRef, PlantedName, Workbook};

use super::{
    flow::{Readers, Reads},
    outline::{Axis, Id, Known, Outline},
    resemblance::{Lexicon, Resemblances},
    search::Search,
    survey::{KeyNumbers, Survey, key_numbers},
    wording::Wording,
};

pub(super) struct SolutionSheet {
    pub outline: Outline,
    pub known: Vec<Known>,
    pub study_cells: Vec<Id>,
    pub labels: FxHashMap<Wording, Vec<Id>>,
    /// Whether formulas on other sheets read it.
    pub is_read: bool,
    /// The sheet as it was handed out; `None` if a task adds it.
    pub handed_out: Option<Outline>,
    /// Labels of the handout that the solution no longer has.
    pub retired: FxHashSet<Wording>,
    /// The layout of this sheet and of the handout's, without empty lines, with our item for each place.
    pub layouts: Vec<Vec<(Position, Option<Id>)>>,
}

pub(super) struct Solution {
    pub book: Workbook,
    pub handout: Option<Workbook>,
    pub sheets: Vec<SolutionSheet>,
    pub keys: KeyNumbers,
    pub lexicon: Lexicon,
    pub readers: Readers,
}

impl Solution {
    pub fn new(handout: Option<Workbook>, book: Workbook, cells: &[(CellRef, &StudyCell)]) -> Self {
        let study_cells: FxHashSet<_> = cells.iter().map(|&(at, _)| at).collect();
        let keys = key_numbers(&book, &study_cells);
        let reads = Reads::new(&book);
        let values = reads.slots(&book).union(&study_cells).copied().collect();
        let outlines = Survey { book: &book, values: &values, keys: &keys }.outlines();
        let mut sheets: Vec<_> =
            outlines.into_iter().map(|outline| SolutionSheet::new(outline, &reads)).collect();
        let mut calculator = Calculator::new(&book);
        for &(at, cell) in cells {
            let holds_text = matches!(calculator.value(at), Ok(Value::Text(_)));
            sheets[at.sheet.index()].add_study_cell(at.position, cell, holds_text);
        }
        drop(calculator);
        let (lexicon, readers) = (Lexicon::new(&sheets), Readers::default());
        let mut solution = Self { book, handout: None, sheets, keys, lexicon, readers };
        if let Some(handout) = handout {
            solution.learn_from(handout);
        }
        solution
    }

    /// Finds the solution's cells in the handout, to know which of them the tasks add.
    fn learn_from(&mut self, handout: Workbook) {
        let reads = Reads::new(&handout);
        let outlines = Survey { book: &handout, values: &reads.slots(&handout), keys: &self.keys }.outlines();
        let resemblances = Resemblances::new(self, &outlines);
        let mut search = Search::new(self, &handout, &outlines, &resemblances, Some(&reads), &[]);
        search.pair_everything();
        let found: Vec<_> = search
            .pairings
            .iter()
            .map(|pairing| {
                let sources: Vec<_> = (0..pairing.theirs.len()).map(|id| pairing.source(id)).collect();
                (pairing.ours.sheet, pairing.theirs.clone(), sources)
            })
            .collect();
        for (id, outline, sources) in found {
            let sheet = &mut self.sheets[id.index()];
            if sources.iter().all(Option::is_none) && outline.name != sheet.outline.name {
                continue;
            }
            for (theirs, source) in sources.iter().enumerate() {
                let wording = outline[theirs].wording();
                match *source {
                    Some(ours) => {
                        sheet.known[ours].old = true;
                        sheet.known[ours].planted = Some(PlantedName::of(outline.cell(theirs)));
                        let reworded = wording.filter(|&wording| {
                            sheet.outline[ours].wording().is_some_and(|own| own != wording)
                        });
                        sheet.known[ours].aliases.extend(reworded.cloned());
                    }
                    None => sheet.retired.extend(wording.cloned()),
                }
            }
            sheet.layouts.push(outline.packed().into_iter().zip(sources).collect());
            sheet.handed_out = Some(outline);
        }
        self.lexicon = Lexicon::new(&self.sheets);
        self.handout = Some(handout);
    }
}

impl SolutionSheet {
    fn new(outline: Outline, reads: &Reads) -> Self {
        let mut labels: FxHashMap<_, Vec<_>> = FxHashMap::default();
        for (id, wording) in outline.labels() {
            labels.entry(wording.clone()).or_default().push(id);
        }
        let index = outline.sheet.index();
        Self {
            known: vec![Known::default(); outline.len()],
            study_cells: Vec::new(),
            labels,
            is_read: reads.sheets.iter().any(|&(reader, read)| read == index && reader != index),
            handed_out: None,
            retired: FxHashSet::default(),
            layouts: vec![outline.packed().into_iter().zip((0..).map(Some)).collect()],
            outline,
        }
    }

    fn add_study_cell(&mut self, at: Position, cell: &StudyCell, holds_text: bool) {
        let Some(id) = self.outline.at(at) else { return };
        self.study_cells.push(id);
        self.known[id].role = Some(cell.role);
        self.known[id].holds_text = holds_text;
        let own = Axis::BOTH.into_iter().find_map(|axis| self.outline.own_label(id, axis));
        let headings: Vec<_> =
            Axis::BOTH.into_iter().filter_map(|axis| self.outline.near_heading(id, axis)).collect();
        let named = own.map_or(if headings.is_empty() { vec![id] } else { headings }, |label| vec![label]);
        for item in named {
            self.known[item].aliases.extend(cell.aliases.iter().filter_map(|alias| Wording::new(alias)));
        }
    }
}
