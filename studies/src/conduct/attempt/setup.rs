//! What all attempts at one task under one condition start from.

use anyhow::{Context, Result};
use minijinja::Environment;
use serde::Serialize;
use sheetlab_inspect::Configuration;
use sheetlab_workbook::{
    Workbook,
    grid::{Grid, SheetKey},
};

use crate::{conduct::live::list, web};

/// What a participant does in the grid.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Activity {
    #[default]
    Edit,
    /// Edits, marks cells and gives their values. The handout must have the worksheet for scenarios.
    #[serde(rename = "write")]
    WriteScenarios,
    /// Flags cells, and changes none.
    Flag,
}

#[derive(Debug, Clone, Copy, Default, Serialize)]
pub struct Options {
    pub activity: Activity,
    pub decimal_comma: bool,
}

pub struct Setup {
    pub(super) grid: Grid,
    pub(super) configuration: Configuration,
    pub(super) options: Options,
    /// The sheet that holds the participant's own scenarios. The page shows a form in its place.
    pub(super) worksheet: Option<Worksheet>,
    pub(super) templates: Environment<'static>,
}

#[derive(Serialize)]
pub(super) struct Worksheet {
    sheet: SheetKey,
    /// The row of the headings, and the columns of the roles and the marked cells. All are counted from zero.
    headings: u32,
    roles: u32,
    cells: u32,
}

impl Setup {
    pub fn new(handout: &[u8], configuration: Configuration, options: Options) -> Result<Self> {
        let book = Workbook::from_bytes(handout)?;
        let grid = Grid::of(&book)?;
        let worksheet = || {
            let found = book.scenario_sheets().next()?;
            let (sheet, role) = (grid.key_of(&book.sheet(found.id).name)?.clone(), found.role?);
            Some(Worksheet { sheet, headings: role.row, roles: role.column, cells: found.cell?.column })
        };
        let worksheet = (options.activity == Activity::WriteScenarios)
            .then(|| {
                worksheet().context("the handout has no worksheet for scenarios; add `[scenario_writing]`")
            })
            .transpose()?;
        let whole = ("list.html", r#"{% from "findings.html" import cards %}{{ cards(list, true) }}"#);
        Ok(Self {
            grid,
            configuration,
            options,
            worksheet,
            templates: web::templates(&[list::TEMPLATE, whole])?,
        })
    }

    /// Whether there can be findings. A participant's own scenarios run under any condition.
    pub fn is_inspected(&self) -> bool {
        self.configuration != Configuration::default() || self.worksheet.is_some()
    }
}
