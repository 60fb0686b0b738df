//! Small workbooks for the tests of each source.

use sheetlab_model::{Address, Role};
use sheetlab_workbook::{CellRef, Workbook};

use super::Scores;
use crate::align::{Wanted, original::Original, search::Search, sheets::SheetPairs, survey::Survey};

/// A line is a row with `|` between its cells, `---` starts a sheet, and `_name=$A$1` defines a name.
fn workbook(grid: &str) -> Workbook {
    let mut file = rust_xlsxwriter::Workbook::new();
    for page in grid.split("\n---\n") {
        let sheet = file.add_worksheet();
        for (line, row) in page.lines().zip(0..).filter(|(line, _)| !line.starts_with('_')) {
            for (text, column) in line.split('|').zip(0..).filter(|(text, _)| !text.is_empty()) {
                match text.parse::<f64>() {
                    Ok(number) => sheet.write(row, column, number),
                    Err(_) if text.starts_with('=') => sheet.write_formula(row, column, text),
                    Err(_) => sheet.write(row, column, text),
                }
                .unwrap();
            }
        }
    }
    for (name, at) in
        grid.lines().filter(|line| line.starts_with('_')).filter_map(|line| line.split_once('='))
    {
        file.define_name(name, &format!("=Sheet1!{at}")).unwrap();
    }
    Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap()
}

fn cell(book: &Workbook, at: &str) -> CellRef {
    let address: Address = at.parse().or_else(|_| format!("Sheet1!{at}").parse()).unwrap();
    book.find(&address).unwrap()
}

pub(super) struct Trial {
    ours: Original,
    theirs: Workbook,
}

impl Trial {
    /// Looks for the cells `wanted`, such as `B1 B2`. The first is the one that is scored.
    pub fn new(original: &str, wanted: &str, edited: &str) -> Self {
        Self::of(original, wanted, edited, false)
    }

    /// The same where the original is also the handout.
    pub fn handed_out(original: &str, wanted: &str, edited: &str) -> Self {
        Self::of(original, wanted, edited, true)
    }

    fn of(original: &str, wanted: &str, edited: &str, is_handed_out: bool) -> Self {
        let book = workbook(original);
        let describe = |at| {
            let cell = cell(&book, at);
            let role = if book.tree(cell).is_some() { Role::Output } else { Role::Input };
            Wanted { cell, role, aliases: Vec::new() }
        };
        let wanted = Vec::from_iter(wanted.split(' ').map(describe));
        Self { ours: Original::new(&book, &wanted, is_handed_out.then_some(&book)), theirs: workbook(edited) }
    }

    /// The scores of one of their cells, once the search has ended.
    pub fn scores(&self, at: &str) -> Scores {
        let theirs = Survey::new(&self.theirs);
        let sheets = SheetPairs::likeliest(&self.ours, &theirs);
        let search = Search::run(&self.ours, &theirs, &sheets, &[]);
        let spot = theirs.spot(cell(&self.theirs, at));
        let mut offer = [super::Offer { scores: super::weigh(&search, 0, &spot), spot }];
        super::weigh_in_context(&search, 0, &mut offer);
        offer[0].scores
    }
}

#[test]
fn the_table_of_weights_is_in_the_order_of_the_sources() {
    assert!(super::WEIGHTS.iter().enumerate().all(|(row, &(source, ..))| source as usize == row));
}
