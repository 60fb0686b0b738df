//! The `[inputs]` and `[outputs]` tables.

use std::collections::HashMap;

use indexmap::IndexMap;
use sheetlab_model::{Address, AreaAddress, CellId, Role, StudyCell, Tolerance};
use toml::Spanned;

use super::{
    Problems, Span, Workbooks, did_you_mean,
    file::{self, CellTable, ShortOr, StudyFile, Text},
};

/// The most cells in one range.
const MAX_RANGE_CELLS: u64 = 10_000;

/// The study's cells, and the names by which scenarios refer to them.
#[derive(Default)]
pub(super) struct Cells {
    list: Vec<Spanned<StudyCell>>,
    /// A range's name stands for all its cells; a name whose address was refused, for none.
    names: IndexMap<String, (Role, Vec<CellId>)>,
    taken: HashMap<Address, CellId>,
    /// That of a cell without its own.
    pub tolerance: Tolerance,
}

fn noun(role: Role) -> &'static str {
    match role {
        Role::Input => "input",
        Role::Output => "output",
    }
}

impl Cells {
    pub fn read(file: &StudyFile, workbooks: &Workbooks, problems: &mut Problems) -> Self {
        let tolerance =
            file.tolerance.as_ref().map(|keys| read_tolerance(keys, problems)).unwrap_or_default();
        let mut cells = Self { tolerance, ..Self::default() };
        for (role, table) in [(Role::Input, &file.inputs), (Role::Output, &file.outputs)] {
            for (name, entry) in table {
                let members = read_entry(name, entry, role, tolerance, workbooks, problems);
                cells.add(name, role, members.unwrap_or_default(), workbooks, problems);
            }
        }
        if file.outputs.is_empty() && file.fault_finding.is_none() {
            problems.error(
                0..0,
                "the study has no outputs",
                "add `[outputs]` with a line like `total = \"Sheet1!B9\"`",
            );
        }
        cells
    }

    fn add(
        &mut self,
        name: &Text,
        role: Role,
        members: Vec<StudyCell>,
        workbooks: &Workbooks,
        problems: &mut Problems,
    ) {
        let mut names = vec![(name.get_ref().clone(), members.iter().map(|cell| cell.id.clone()).collect())];
        if members.len() > 1 {
            names.extend(members.iter().map(|cell| (cell.id.to_string(), vec![cell.id.clone()])));
        }
        for (id, stands_for) in names {
            if self.names.insert(id.clone(), (role, stands_for)).is_some() {
                problems.error(name.span(), format!("the id `{id}` is used twice"), "rename one of them");
            }
        }
        // One complaint is enough for a whole range.
        if let Some((message, help)) = members.iter().find_map(|cell| self.objection(cell, workbooks)) {
            problems.error(name.span(), message, help);
        }
        self.taken.extend(members.iter().map(|cell| (cell.address.clone(), cell.id.clone())));
        self.list.extend(members.into_iter().map(|cell| Spanned::new(name.span(), cell)));
    }

    fn objection(&self, cell: &StudyCell, workbooks: &Workbooks) -> Option<(String, &'static str)> {
        let StudyCell { id, address, role, .. } = cell;
        if let Some(other) = self.taken.get(address) {
            return Some((format!("`{id}` and `{other}` are both at {address}"), "give each cell one id"));
        }
        workbooks.variants().find_map(|file| match (role, file.book.cell(file.book.find(address)?)) {
            (Role::Input, Some(content)) if content.formula.is_some() => Some((
                format!("the input `{id}` is a formula: see {address} in {}", file.name),
                "name a cell that people type into; addresses are those of the solution",
            )),
            (Role::Output, None) => Some((
                format!("the output `{id}` is an empty cell: see {address} in {}", file.name),
                "addresses are those of the solution, and accepted variants need its layout",
            )),
            _ => None,
        })
    }

    /// The cells that a name in a scenario stands for; none if it is wrong.
    pub fn named(&self, name: &Text, role: Role, problems: &mut Problems) -> &[CellId] {
        let loosely = || {
            let mut alike = self.names.iter().filter(|(id, _)| super::same_name(id, name.get_ref()));
            alike.next().filter(|_| alike.next().is_none()).map(|(_, entry)| entry)
        };
        match self.names.get(name.get_ref()).or_else(loosely) {
            Some((found, ids)) if *found == role => return ids,
            Some((other, _)) => {
                let message =
                    format!("`{name}` is an {}, and an {} is needed here", noun(*other), noun(role));
                problems.error(name.span(), message, "scenarios set inputs and check outputs");
            }
            None => {
                let known =
                    self.names.iter().filter(|(_, (found, _))| *found == role).map(|(id, _)| id.as_str());
                problems.error(
                    name.span(),
                    format!("unknown {} `{name}`", noun(role)),
                    did_you_mean(name.get_ref(), known),
                );
            }
        }
        &[]
    }

    pub fn address(&self, id: &CellId) -> Option<&Address> {
        self.list.iter().map(Spanned::get_ref).find(|cell| cell.id == *id).map(|cell| &cell.address)
    }

    pub fn outputs(&self) -> Vec<CellId> {
        let cells = self.list.iter().map(Spanned::get_ref);
        cells.filter(|cell| cell.role == Role::Output).map(|cell| cell.id.clone()).collect()
    }

    pub fn into_list(self) -> Vec<Spanned<StudyCell>> {
        self.list
    }
}

/// The cell of one key, or the cells of its range in reading order.
fn read_entry(
    name: &Text,
    entry: &ShortOr<String, CellTable>,
    role: Role,
    mut tolerance: Tolerance,
    workbooks: &Workbooks,
    problems: &mut Problems,
) -> Option<Vec<StudyCell>> {
    let (text, span, aliases, prescribed) = match entry {
        ShortOr::Short(text) => (text, name.span(), Vec::new(), false),
        ShortOr::Table(table) => {
            match &table.tolerance {
                Some(own) if role == Role::Output => tolerance = read_tolerance(own, problems),
                Some(own) => problems.error(own.span(), "an input has no tolerance", "remove it"),
                None => {}
            }
            (table.cell.get_ref(), table.cell.span(), table.labels.clone(), table.prescribed)
        }
    };
    let AreaAddress { sheet, area } = read_address(text, span, workbooks, problems)?;
    let cells = area.positions().zip(1..).map(|(position, number)| {
        let id = if area.first == area.last { name.to_string() } else { format!("{name}[{number}]") };
        let mut cell = StudyCell::new(id.into(), role, Address { sheet: sheet.clone(), position }, tolerance);
        cell.aliases.clone_from(&aliases);
        cell.prescribed = prescribed;
        cell
    });
    Some(cells.collect())
}

/// The address, with the sheet spelt as in the solution.
fn read_address(
    text: &str,
    span: Span,
    workbooks: &Workbooks,
    problems: &mut Problems,
) -> Option<AreaAddress> {
    let AreaAddress { sheet, area } =
        text.parse().map_err(|error| problems.error(span.clone(), error, "")).ok()?;
    if u64::from(area.height()) * u64::from(area.width()) > MAX_RANGE_CELLS {
        problems.error(span, format!("{area} has more than {MAX_RANGE_CELLS} cells"), "name a smaller range");
        return None;
    }
    let id = workbooks.solution.sheet(&sheet, span, problems)?;
    let sheet = workbooks.solution.book.sheet(id).name.clone();
    for variant in &workbooks.accepted {
        variant.sheet(&sheet, variant.span.clone(), problems);
    }
    Some(AreaAddress { sheet, area })
}

fn read_tolerance(keys: &file::Tolerance, problems: &mut Problems) -> Tolerance {
    let (absolute, relative) = match keys.get_ref() {
        ShortOr::Short(absolute) => (*absolute, 0.0),
        ShortOr::Table(table) => (table.absolute, table.relative),
    };
    if !(0.0..f64::INFINITY).contains(&absolute) {
        problems.error(keys.span(), "a tolerance must be a number from 0 up", "0.005 allows half a cent");
    } else if !(0.0..1.0).contains(&relative) {
        problems.error(keys.span(), "a relative tolerance must be from 0 to below 1", "0.01 allows 1%");
    }
    Tolerance { absolute, relative }
}
