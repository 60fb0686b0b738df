//! Cells by workbook, whatever their spelling.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_analysis::Table;
use sheetlab_model::Position;

const EXTENSIONS: [&str; 5] = ["xlsx", "xlsm", "xlsb", "xls", "ods"];

/// A workbook as a list names it. Lists are matched by `key`, since tools run in other folders and on
/// converted copies.
#[derive(Debug, Clone)]
pub struct WorkbookName {
    /// The file's name without its extension and letter case.
    pub key: String,
    /// The file's name as written.
    pub shown: String,
    folder: String,
    extension: String,
}

impl WorkbookName {
    /// From a name or a path, as tools write them.
    pub fn new(text: &str) -> Self {
        let unquoted = [('"', '"'), ('\'', '\''), ('[', ']')]
            .into_iter()
            .find_map(|(open, close)| text.strip_prefix(open)?.strip_suffix(close));
        let path = unquoted.unwrap_or(text).replace('\\', "/");
        let (folder, shown) =
            path.trim_start_matches("./").rsplit_once('/').unwrap_or(("", path.trim_start_matches("./")));
        let name = Table::fold(shown);
        let (key, extension) =
            name.rsplit_once('.').filter(|(_, end)| EXTENSIONS.contains(end)).unwrap_or((&name, ""));
        Self {
            key: key.trim().into(),
            shown: shown.into(),
            folder: Table::fold(folder),
            extension: extension.into(),
        }
    }

    /// Whether it ends like a workbook's name.
    pub fn has_extension(&self) -> bool {
        !self.extension.is_empty()
    }

    /// Whether two names with one key, from one list, cannot be the same file.
    pub(super) fn contradicts(&self, other: &Self) -> bool {
        let differ = |a: &str, b: &str| !a.is_empty() && !b.is_empty() && a != b;
        differ(&self.folder, &other.folder) || differ(&self.extension, &other.extension)
    }
}

/// What sheets are compared by. No name starts or ends with an apostrophe, but a spreadsheet that saves
/// `'My sheet'!A1` as CSV drops the first of the two.
pub fn sheet_key(name: &str) -> String {
    Table::fold(&name.trim_matches(['\'', '"']).replace("''", "'"))
}

/// The cells that labels call faulty, or that a tool reports.
#[derive(Debug, Default)]
pub struct Flagged {
    /// By [`WorkbookName::key`].
    pub workbooks: BTreeMap<String, Cells>,
}

/// Some cells of one workbook.
#[derive(Debug, Clone, Default)]
pub struct Cells {
    /// The first spelling of the workbook's name.
    pub workbook: String,
    /// By [`sheet_key`].
    pub sheets: BTreeMap<String, BTreeSet<Position>>,
}

impl Flagged {
    /// Takes out the cells of a table that names no workbook, such as an answer key.
    pub fn take_unnamed(&mut self) -> Option<Cells> {
        self.workbooks.remove("")
    }

    /// Adds the same cells to each of these workbooks, which are given by key and name.
    pub fn add_to_each(&mut self, cells: &Cells, workbooks: &BTreeMap<String, String>) {
        let copy = |(key, name): (&String, &String)| {
            (key.clone(), Cells { workbook: name.clone(), ..cells.clone() })
        };
        self.merge(Self { workbooks: workbooks.iter().map(copy).collect() });
    }

    /// A workbook's cells. The workbook is on the list from now on, even if it gets none.
    pub fn workbook(&mut self, name: &WorkbookName) -> &mut Cells {
        let new = || Cells { workbook: name.shown.clone(), ..Cells::default() };
        self.workbooks.entry(name.key.clone()).or_insert_with(new)
    }

    /// Adds the cells of another list.
    pub fn merge(&mut self, other: Self) {
        for (key, Cells { workbook, sheets }) in other.workbooks {
            let known = self.workbooks.entry(key).or_insert_with(|| Cells { workbook, ..Cells::default() });
            sheets
                .into_iter()
                .for_each(|(sheet, cells)| known.sheets.entry(sheet).or_default().extend(cells));
        }
    }
}

impl Cells {
    /// Adds cells on one sheet.
    pub fn add(&mut self, sheet: &str, positions: impl IntoIterator<Item = Position>) {
        self.sheets.entry(sheet_key(sheet)).or_default().extend(positions);
    }

    pub(super) fn count(&self) -> usize {
        self.sheets.values().map(BTreeSet::len).sum()
    }

    pub(super) fn shared_with(&self, other: &Self) -> usize {
        let shared = |(sheet, cells): (&String, &BTreeSet<_>)| {
            Some(cells.intersection(other.sheets.get(sheet)?).count())
        };
        self.sheets.iter().filter_map(shared).sum()
    }
}
