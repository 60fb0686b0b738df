//! Workbooks whose cells carry tags, so that the tests know where each has gone. See `layouts/README.md`.

use std::collections::BTreeMap;

use sheetlab_grade::{Grader, Task};
use sheetlab_model::{
    Address, Area, HiddenScenario, Position, Role, ScenarioKind, StudyCell, Tolerance, Value,
};
use sheetlab_workbook::Workbook;

#[derive(Debug, Clone)]
pub struct Cell {
    pub at: Position,
    pub tag: String,
    pub content: String,
    pub added: bool,
}

#[derive(Debug, Clone, Default)]
pub struct Sheet {
    pub name: String,
    pub added: bool,
    pub cells: Vec<Cell>,
    pub blocks: Vec<Area>,
    pub rows: Vec<Area>,
    pub columns: Vec<Area>,
}

#[derive(Debug, Clone, Default)]
pub struct Layout {
    pub sheets: Vec<Sheet>,
    pub optional: Vec<Vec<String>>,
}

impl Cell {
    pub fn plain(at: Position, content: &str) -> Self {
        Self { at, tag: String::new(), content: content.into(), added: true }
    }

    pub fn role(&self) -> Option<Role> {
        [("in.", Role::Input), ("out.", Role::Output)]
            .into_iter()
            .find(|(start, _)| self.tag.starts_with(start))
            .map(|(_, role)| role)
    }

    /// An empty stand-in for a planted name, which is its tag.
    pub fn is_name(&self) -> bool {
        self.tag.starts_with("_sl_")
    }

    pub fn is_text(&self) -> bool {
        !self.content.is_empty() && !self.content.starts_with('=') && self.content.parse::<f64>().is_err()
    }
}

/// Every layout in the folder, with its name.
pub fn all() -> Vec<(String, Layout)> {
    let folder = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/grading/layouts")).unwrap();
    let files = folder
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.extension().is_some_and(|end| end == "txt"));
    let mut layouts: Vec<_> = files
        .map(|path| {
            (
                path.file_stem().unwrap().to_string_lossy().into_owned(),
                Layout::parse(&std::fs::read_to_string(path).unwrap()),
            )
        })
        .collect();
    layouts.sort_by(|a, b| a.0.cmp(&b.0));
    layouts
}

impl Layout {
    pub fn parse(text: &str) -> Self {
        let (mut layout, mut row) = (Self::default(), 0);
        for line in text.lines().map(str::trim).filter(|line| !line.is_empty()) {
            let (word, rest) = line.split_once(' ').unwrap_or((line, ""));
            if word == "sheet" {
                let name = rest.trim_start_matches('+').into();
                layout.sheets.push(Sheet { name, added: rest.starts_with('+'), ..Sheet::default() });
                row = 0;
                continue;
            }
            let sheet = layout.sheets.last_mut().unwrap();
            match word {
                "block" => sheet.blocks.push(rest.parse().unwrap()),
                "rows" => sheet.rows.push(rest.parse().unwrap()),
                "columns" => sheet.columns.push(rest.parse().unwrap()),
                "optional" => layout.optional.push(rest.split(' ').map(String::from).collect()),
                _ => {
                    for (text, column) in
                        line[1..].split('|').map(str::trim).zip(0..).filter(|(text, _)| !text.is_empty())
                    {
                        let (added, text) = text.strip_prefix('+').map_or((false, text), |rest| (true, rest));
                        let (tag, content) = text.split_once(": ").unwrap_or(("", text));
                        sheet.cells.push(Cell {
                            at: Position::new(row, column),
                            tag: tag.into(),
                            content: content.into(),
                            added,
                        });
                    }
                    row += 1;
                }
            }
        }
        layout
    }

    pub fn cells(&self) -> impl Iterator<Item = (&Sheet, &Cell)> {
        self.sheets.iter().flat_map(|sheet| sheet.cells.iter().map(move |cell| (sheet, cell)))
    }

    pub fn cells_mut(&mut self) -> impl Iterator<Item = &mut Cell> {
        self.sheets.iter_mut().flat_map(|sheet| &mut sheet.cells)
    }

    pub fn address(&self, tag: &str) -> Option<Address> {
        self.cells()
            .find(|(_, cell)| cell.tag == tag)
            .map(|(sheet, cell)| Address { sheet: sheet.name.clone(), position: cell.at })
    }

    /// The workbook before the tasks: without what they add, and without the lines that this leaves empty.
    pub fn handout(&self) -> Self {
        let mut handout = self.clone();
        handout.sheets.retain(|sheet| !sheet.added);
        for sheet in &mut handout.sheets {
            let all = sheet.cells.clone();
            sheet.cells.retain(|cell| !cell.added);
            let kept = sheet.cells.clone();
            let emptied = |line: fn(&Cell) -> u32, before: u32| {
                (0..before)
                    .filter(|&index| {
                        all.iter().any(|cell| line(cell) == index)
                            && kept.iter().all(|cell| line(cell) != index)
                    })
                    .count() as u32
            };
            for cell in &mut sheet.cells {
                let Position { row, column } = cell.at;
                cell.at = Position::new(
                    row - emptied(|cell| cell.at.row, row),
                    column - emptied(|cell| cell.at.column, column),
                );
            }
        }
        handout
    }

    /// This solution with the names that a prepared handout has for its inputs and outputs.
    pub fn with_names(&self) -> Self {
        let mut named = self.clone();
        for (index, handed_out) in self.handout().sheets.iter().enumerate() {
            let sheet = named.sheets.iter_mut().find(|sheet| sheet.name == handed_out.name).unwrap();
            for old in handed_out.cells.iter().filter(|cell| cell.role().is_some()) {
                let tag = format!("_sl_{}_{}", index + 1, old.at);
                sheet.cells.push(Cell { tag, ..Cell::plain(self.address(&old.tag).unwrap().position, "") });
            }
        }
        named
    }

    /// A formula with its tags replaced by references; a cell that is not there counts as 0.
    pub fn formula(&self, own: &Sheet, content: &str) -> String {
        let mut parts = content.split(['{', '}']);
        let mut formula = parts.next().unwrap_or_default().to_owned();
        while let (Some(tag), Some(rest)) = (parts.next(), parts.next()) {
            let in_range = |cell: &Cell, part: &str| {
                cell.tag.starts_with(part) || cell.tag.contains(&format!(".{part}"))
            };
            let meant =
                |cell: &Cell| tag.strip_suffix('*').map_or(cell.tag == tag, |part| in_range(cell, part));
            let sheet = [own].into_iter().chain(&self.sheets).find(|sheet| sheet.cells.iter().any(meant));
            let area = sheet.and_then(|sheet| {
                sheet
                    .cells
                    .iter()
                    .filter(|cell| meant(cell))
                    .map(|cell| Area::from(cell.at))
                    .reduce(Area::enclosing)
            });
            formula += &match (sheet, area) {
                (Some(sheet), Some(area)) if sheet.name == own.name => area.to_string(),
                (Some(sheet), Some(area)) => format!("'{}'!{area}", sheet.name),
                _ => "0".into(),
            };
            formula += rest;
        }
        formula
    }

    /// An .xlsx file without saved values.
    pub fn bytes(&self) -> Vec<u8> {
        let mut book = rust_xlsxwriter::Workbook::new();
        for sheet in &self.sheets {
            let written = book.add_worksheet().set_name(&sheet.name).unwrap();
            for cell in sheet.cells.iter().filter(|cell| !cell.content.is_empty()) {
                let (row, column) = (cell.at.row, cell.at.column as u16);
                match cell.content.parse::<f64>() {
                    Ok(number) => written.write_number(row, column, number),
                    Err(_) if cell.is_text() => written.write_string(row, column, &cell.content),
                    Err(_) => written.write_formula(row, column, self.formula(sheet, &cell.content).as_str()),
                }
                .unwrap();
            }
        }
        for (sheet, name) in self.cells().filter(|(_, cell)| cell.is_name()) {
            let cell = format!("='{}'!${}${}", sheet.name, name.at.column_letters(), name.at.row + 1);
            book.define_name(&name.tag, &cell).unwrap();
        }
        book.save_to_buffer().unwrap()
    }

    pub fn workbook(&self) -> Workbook {
        Workbook::from_bytes(self.bytes()).unwrap()
    }

    /// A study of this solution, with two scenarios that set every input and check every output.
    pub fn task(&self) -> Task {
        let tagged = || self.cells().filter_map(|(_, cell)| Some((cell, cell.role()?)));
        let study_cell = |(cell, role): (&Cell, Role)| {
            StudyCell::new(
                cell.tag.as_str().into(),
                role,
                self.address(&cell.tag).unwrap(),
                Tolerance { absolute: 0.005, relative: 0.0 },
            )
        };
        let scenario = |(name, kind, factor): (&str, ScenarioKind, f64)| {
            let numbers = tagged()
                .filter(|(_, role)| *role == Role::Input)
                .filter_map(|(cell, _)| Some((cell, cell.content.parse::<f64>().ok()?)));
            let inputs: BTreeMap<_, _> = numbers
                .zip(1..)
                .map(|((cell, own), place)| {
                    (cell.tag.as_str().into(), Value::from(own * factor * f64::from(place)))
                })
                .collect();
            let check = tagged()
                .filter(|(_, role)| *role == Role::Output)
                .map(|(cell, _)| cell.tag.as_str().into())
                .collect();
            HiddenScenario::new(name.into(), kind, inputs, check)
        };
        let hidden =
            [("small", ScenarioKind::Regression, 0.3), ("large", ScenarioKind::New, 7.0)].map(scenario);
        let mut task = Task::new(self.workbook(), tagged().map(study_cell).collect(), hidden.into());
        task.handout = Some(self.handout().workbook());
        task
    }

    pub fn grader(&self) -> Grader {
        Grader::new(self.task(), None).unwrap()
    }
}

impl std::fmt::Display for Layout {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        for sheet in &self.sheets {
            write!(f, "\n{}:", sheet.name)?;
            let mut cells = sheet.cells.clone();
            cells.sort_by_key(|cell| cell.at);
            for row in cells.chunk_by(|a, b| a.at.row == b.at.row) {
                let texts: Vec<_> = row
                    .iter()
                    .map(|cell| format!("{} {:.32}", cell.at, self.formula(sheet, &cell.content)))
                    .collect();
                write!(f, "\n  {}", texts.join(" | "))?;
            }
        }
        Ok(())
    }
}
