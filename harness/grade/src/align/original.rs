//! What is worked out once about the original and the handout, for every edited workbook to be compared with.

use rustc_hash::{FxHashMap, FxHashSet};
use sheetlab_model::{Role, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

use super::{
    evidence::{Source, choices, flow, labels, neighbours, record, shape},
    outline::Axis,
    search::Search,
    sheets::{OriginalSheet, SheetPairs},
    survey::{Kind, Spot, Survey},
};

/// The most cells that are paired only to give the wanted ones a context.
const MOST_CONTEXT: usize = 300;
/// The formulas that are looked at for those that read an input.
const MOST_FORMULAS: usize = 5_000;
/// The numbers behind the wanted cells that are looked at for parameters.
const MOST_NUMBERS: usize = 1_000;
/// The cells on each side of a wanted one, along its row and its column, that belong to its context.
const CONTEXT_REACH: [usize; 2] = [6, 3];
/// Every cell of a range up to this size belongs to the context of a formula that reads it.
const SHORT_RANGE: usize = 12;

/// The least likeness of a label in the handout to the one that the tasks make of it.
const REWORDED: f32 = 0.6;

/// A cell that a caller wants found.
pub(crate) struct Wanted {
    pub cell: CellRef,
    pub role: Role,
    /// Other labels that it may have.
    pub aliases: Vec<String>,
}

/// A cell of the original, with what each source of evidence needs to know of it.
pub(super) struct Sought {
    pub spot: Spot,
    pub role: Role,
    /// Its constant, or the result of its formula. Of a result, only the type counts.
    pub value: Value,
    /// The cell that it was in the handout; `None` if the tasks add it, or if there is no handout.
    pub handed_out: Option<Spot>,
    pub naming: labels::Naming,
    pub mates: neighbours::Mates,
    pub links: flow::Links,
    pub terms: shape::Terms,
    pub choices: choices::Choices,
}

pub(super) struct Original {
    /// The wanted cells in their order, and then those of their context. These compete for cells, so that a
    /// neighbour is not taken for a wanted cell that is missing, and they tell where the wanted ones have gone.
    pub sought: Vec<Sought>,
    pub asked: usize,
    pub sheets: Vec<OriginalSheet>,
    pub records: record::Records,
    pub handout: Option<Workbook>,
}

impl Original {
    pub fn new(book: &Workbook, wanted: &[Wanted], handout: Option<&Workbook>) -> Self {
        let is_own_handout = handout.is_some_and(|handout| std::ptr::eq(handout, book));
        let book = &*book.without_scenario_sheets();
        let survey = Survey::new(book);
        let cells = with_context(&survey, wanted);
        let indexes = FxHashMap::from_iter(cells.iter().copied().zip(0..));
        let links = flow::Links::of_all(&survey, &cells, &indexes, wanted.len());
        let mut calculator = Calculator::new(book);
        let mut series = labels::Series::default();
        let sought = cells.iter().zip(links).enumerate().map(|(index, (&cell, links))| {
            let spot = Spot::clone(&survey.spot(cell));
            let saved =
                book.cell(cell).map(|content| content.value.clone()).filter(|saved| *saved != Value::Empty);
            let role = if spot.kind == Kind::Formula { Role::Output } else { Role::Input };
            let aliases = wanted.get(index).map_or(&[][..], |wanted| &wanted.aliases);
            Sought {
                role: wanted.get(index).map_or(role, |wanted| wanted.role),
                value: saved.or_else(|| calculator.value(cell).ok()).unwrap_or_default(),
                handed_out: None,
                naming: labels::Naming::new(&survey, &spot, aliases, &mut series),
                mates: neighbours::Mates::new(&survey, cell, &indexes),
                terms: shape::Terms::of(&book.shape(cell)),
                choices: choices::Choices::new(&survey, &spot),
                links,
                spot,
            }
        });
        let sought = Vec::from_iter(sought);
        let mut original = Self {
            records: record::Records::new(&survey, &sought, wanted.len()),
            sheets: book.sheets().map(|(id, _)| OriginalSheet::new(&survey, id)).collect(),
            sought,
            asked: wanted.len(),
            handout: None,
        };
        match handout {
            Some(_) if is_own_handout => original.note_all_handed_out(book),
            Some(handout) => original.learn_from(handout.without_scenario_sheets().into_owned()),
            None => {}
        }
        original
    }

    pub fn asked(&self) -> impl Iterator<Item = &Sought> {
        self.sought[..self.asked].iter()
    }

    /// People started from the original itself, so every cell was given to them where it is.
    fn note_all_handed_out(&mut self, book: &Workbook) {
        self.sought.iter_mut().for_each(|sought| sought.handed_out = Some(sought.spot.clone()));
        self.sheets.iter_mut().for_each(|sheet| sheet.handed_out = Some(sheet.id));
        self.records.note_handed_out(std::iter::repeat(true));
        self.handout = Some(book.clone());
    }

    /// Finds our cells in the handout, to know where they were, what they were called, and which the tasks add.
    fn learn_from(&mut self, handout: Workbook) {
        let theirs = Survey::new(&handout);
        let sheets = SheetPairs::likeliest(self, &theirs);
        let search = Search::run(self, &theirs, &sheets, &[]);
        let handed_out = self.sought.iter().enumerate().map(|(index, sought)| {
            let found = search.chosen(index)?;
            // The researcher made one workbook from the other. A row under an unrelated label is one that the
            // tasks drop, unless it has kept its content.
            let likeness = labels::least_likeness(&search, sought, &found.spot);
            let is_typed_result = sought.spot.kind == Kind::Formula && found.spot.kind == Kind::Number;
            let is_renamed = likeness < if is_typed_result { 1.0 } else { REWORDED };
            let is_kept =
                found.scores[Source::SavedValue] > 0.0 || found.scores[Source::Shape] >= shape::SAME;
            let is_kept =
                is_kept && found.scores[Source::Neighbours].max(found.scores[Source::Address]) > 0.0;
            let is_placed = found.spot.kind == sought.spot.kind
                || found.is_labelled()
                || found.scores[Source::Address] > 0.0;
            (is_placed && (!is_renamed || is_kept)).then(|| Spot::clone(&found.spot))
        });
        let handed_out = Vec::from_iter(handed_out);
        let records_given = search.records.found();
        drop(search);

        self.records.note_handed_out(records_given);
        let mut kept = FxHashSet::default();
        for (sought, spot) in self.sought.iter_mut().zip(handed_out) {
            if let Some(spot) = &spot {
                sought.naming.add_wordings_of(spot);
                kept.extend(spot.labels.iter().flatten().map(|label| label.wording.clone()));
            }
            sought.handed_out = spot;
        }
        for sheet in &mut self.sheets {
            if let Some(given) = sheets.home(sheet.id) {
                sheet.note_handed_out(&theirs, given, &kept);
            }
        }
        drop(theirs);
        self.handout = Some(handout);
    }
}

/// The wanted cells, then the values that they read, those beside them, the parameters behind them, and
/// the formulas that repeat them.
fn with_context(survey: &Survey, wanted: &[Wanted]) -> Vec<CellRef> {
    let mut cells = Vec::from_iter(wanted.iter().map(|wanted| wanted.cell));
    let mut seen = FxHashSet::from_iter(cells.iter().copied());
    let limit = wanted.len() + MOST_CONTEXT;
    let mut add = |cells: &mut Vec<CellRef>, cell: CellRef| {
        let is_entry = || {
            survey
                .outline(cell.sheet)
                .touching(cell.position, Axis::Column, 1)
                .take(SHORT_RANGE)
                .filter(|item| item.label.is_some())
                .count()
                == SHORT_RANGE
        };
        let is_value = survey.kind(cell) != Kind::Empty && (survey.wording(cell).is_none() || is_entry());
        if cells.len() < limit && is_value && !survey.is_covered(cell) && seen.insert(cell) {
            cells.push(cell);
        }
    };
    let read_by = |cell: CellRef| {
        let regions = survey.flow.precedents(cell);
        Vec::from_iter(regions.iter().flat_map(|&region| {
            let inside = survey.book.sheet(region.sheet).cells_in(region.area).take(SHORT_RANGE + 1);
            let inside =
                Vec::from_iter(inside.map(|cell| CellRef { sheet: region.sheet, position: cell.position }));
            // One cell stands for a long range. The first ones may be its header.
            if inside.len() > SHORT_RANGE { vec![inside[2]] } else { inside }
        }))
    };
    for wanted in wanted {
        read_by(wanted.cell).into_iter().for_each(|cell| add(&mut cells, cell));
    }
    for Wanted { cell, .. } in wanted {
        for (axis, direction) in Axis::BOTH.into_iter().flat_map(|axis| [(axis, -1), (axis, 1)]) {
            let beside = survey.outline(cell.sheet).in_table(cell.position, axis, direction);
            for item in beside.take(CONTEXT_REACH[axis as usize]) {
                add(&mut cells, CellRef { position: item.position, ..*cell });
            }
        }
    }
    let cone = survey.book.cone(wanted.iter().map(|wanted| wanted.cell));
    let numbers = cone.into_iter().filter(|&cell| survey.kind(cell) == Kind::Number).take(MOST_NUMBERS);
    for parameter in numbers.filter(|&cell| survey.spot(cell).is_parameter()) {
        add(&mut cells, parameter);
    }
    // A formula that hands an input on has the input's label too, and must not be taken for it.
    let inputs = FxHashSet::from_iter(
        wanted.iter().filter(|wanted| wanted.role == Role::Input).map(|input| input.cell),
    );
    for (cell, _) in survey.book.formulas().take(MOST_FORMULAS) {
        if matches!(&survey.flow.precedents(cell)[..], [only] if only.single_cell().is_some_and(|read| inputs.contains(&read)))
        {
            add(&mut cells, cell);
        }
    }
    cells
}
