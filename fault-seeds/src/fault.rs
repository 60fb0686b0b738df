//! One fault, and whether it fits a workbook.

use serde::{Deserialize, Serialize};
use sheetlab_grade::Placed;
use sheetlab_model::{Address, CellId, HiddenScenario, StudyCell, Value};
use sheetlab_workbook::{
    Calculator, CellRef, Unsupported, Workbook,
    formula::{ExprKind, Formula, Reference},
};

use crate::{Content, Operator, SeedError, causes::formulas::corners, operators::filled_down};

/// How much a fault matters, as the researcher judges it.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FaultSeverity {
    /// Little.
    #[serde(alias = "Low")]
    Low,
    /// Somewhat.
    #[serde(alias = "Medium")]
    Medium,
    /// Much.
    #[serde(alias = "High")]
    High,
}

impl std::fmt::Display for FaultSeverity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(["low", "medium", "high"][*self as usize])
    }
}

/// What a fault does to the cells of the reference.
#[derive(Debug, Clone)]
pub struct Changes(pub(crate) Vec<(CellRef, Content, Option<Formula>)>);

impl Changes {
    /// The cells that change.
    pub fn cells(&self) -> impl Iterator<Item = CellRef> {
        self.0.iter().map(|(cell, ..)| *cell)
    }

    /// The changes but those to some cells.
    pub fn without(&self, is_spared: impl Fn(CellRef) -> bool) -> Self {
        Self(self.0.iter().filter(|(cell, ..)| !is_spared(*cell)).cloned().collect())
    }

    /// The filled cells of `book` that the new formulas name alone, or as the corner of a range.
    pub(crate) fn named_cells(&self, book: &Workbook) -> Vec<CellRef> {
        let regions = self.0.iter().filter_map(|(cell, _, formula)| {
            let formula = formula.as_ref()?;
            let at = CellRef { position: formula.anchor(cell.position), ..*cell };
            Some(book.regions(formula.tree().ok()?, at))
        });
        let is_filled =
            |cell: &CellRef| cell.sheet.index() < book.sheets().len() && book.cell(*cell).is_some();
        regions.flatten().flat_map(corners).filter(is_filled).collect()
    }

    /// Makes the changes in a calculator of the reference.
    pub fn apply(&self, calculator: &mut Calculator) {
        for (cell, content, formula) in &self.0 {
            match (formula, content) {
                (Some(formula), _) => calculator.set_formula(*cell, formula.clone()),
                (None, Content::Constant(value)) => calculator.set_value(*cell, value.clone()),
                (None, _) => calculator.set_value(*cell, Value::Empty),
            }
        }
    }

    /// Each scenario and output whose value the changes alter, and an error for each that cannot be calculated.
    pub fn spoilt_checks<'a>(
        &self,
        placed: &'a Placed,
        scenarios: impl IntoIterator<Item = &'a HiddenScenario>,
    ) -> impl Iterator<Item = Result<(&'a HiddenScenario, &'a CellId), Unsupported>> {
        let [mut right, mut faulty] = [placed.book; 2].map(Calculator::new);
        self.apply(&mut faulty);
        scenarios.into_iter().flat_map(move |scenario| {
            placed.enter(&mut right, &scenario.inputs);
            placed.enter(&mut faulty, &scenario.inputs);
            let spoilt = |(output, at): (&'a StudyCell, CellRef)| {
                let agrees = output.tolerance.agrees(&right.value(at)?, &faulty.value(at)?);
                Ok((!agrees).then_some((scenario, &output.id)))
            };
            Vec::from_iter(placed.checked(scenario).into_iter().map(spoilt).filter_map(Result::transpose))
        })
    }

    /// Gives the cells back what the reference has in them.
    pub fn undo(&self, calculator: &mut Calculator) {
        self.cells().for_each(|cell| calculator.restore(cell));
    }
}

/// A wrong formula for one cell of the reference.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct Fault {
    /// The researcher's name for it. It never appears in a handout.
    pub id: String,
    /// The cell in the reference.
    pub cell: Address,
    /// The wrong formula, in English syntax. The leading `=` is optional.
    pub formula: String,
    /// Its kind. Some kinds delete the cell, type a constant or fill the formula down: see [`Self::changes`].
    pub operator: Option<Operator>,
    /// How much it matters.
    pub severity: Option<FaultSeverity>,
}

impl Fault {
    /// The fault that puts `formula` into `cell`.
    pub fn formula(id: String, cell: Address, formula: String) -> Self {
        Self { id, cell, formula, operator: None, severity: None }
    }

    /// What it does to the reference, for calculating. An index that is to be hidden is still in its formula.
    pub fn changes(&self, reference: &Workbook) -> Result<Changes, SeedError> {
        let cell = self.target(reference)?;
        let original = reference.cell(cell).and_then(|cell| cell.formula.as_ref());
        let (at, text) = (cell.position, self.formula.as_str());
        let formula = original.map_or_else(|| Formula::new(text, at), |original| original.retyped(text, at));
        let typed = || {
            let constant =
                constant(&formula).ok_or_else(|| self.refused(format!("`{text}` is no constant")))?;
            Ok::<_, SeedError>(Changes(vec![(cell, Content::Constant(constant), None)]))
        };
        let positions = match self.operator {
            Some(Operator::Fdl) => return Ok(Changes(vec![(cell, Content::Deleted, None)])),
            Some(Operator::Frc) => return typed(),
            Some(Operator::Crp | Operator::NumberAsText) if original.is_none() => return typed(),
            Some(Operator::FilledDown) => filled_down::block(reference, cell),
            _ => formula.area().unwrap_or(at.into()).positions().collect(),
        };
        if let Some(objection) = reference.objection_to(&formula, cell) {
            return Err(self.refused(format!("Excel would not accept its formula, as {objection}")));
        }
        let change = |position| {
            (CellRef { position, ..cell }, Content::Formula(formula.text_at(position)), Some(formula.clone()))
        };
        Ok(Changes(positions.into_iter().map(change).collect()))
    }

    /// The cell that it changes. What looks like a slip in the fault itself is refused.
    pub(crate) fn target(&self, reference: &Workbook) -> Result<CellRef, SeedError> {
        let no_sheet = |name: &str| self.refused(format!("the reference has no sheet `{name}`"));
        let cell = reference.find(&self.cell).ok_or_else(|| no_sheet(&self.cell.sheet))?;
        let content = reference
            .cell(cell)
            .ok_or_else(|| self.refused(format!("{} is empty in the reference", self.cell)))?;
        if self.operator == Some(Operator::Fdl) {
            let is_empty = self.formula.trim().is_empty();
            return is_empty.then_some(cell).ok_or_else(|| self.refused("FDL leaves no formula".into()));
        }
        let formula = Formula::new(&self.formula, cell.position);
        let tree = formula.tree().map_err(|error| self.refused(error.to_string()))?;
        if content.formula.as_ref().is_some_and(|right| right.tree() == Ok(tree)) {
            return Err(self.refused(format!("the reference has this very formula in {}", self.cell)));
        }
        for node in tree.nodes() {
            if let ExprKind::Reference(Reference::Cells(cells)) = &node.kind
                && let Some(name) = cells
                    .sheet
                    .iter()
                    .chain(&cells.last_sheet)
                    .find(|name| reference.sheet_named(name).is_none())
            {
                return Err(no_sheet(name));
            }
        }
        Ok(cell)
    }

    pub(crate) fn refused(&self, cause: String) -> SeedError {
        SeedError::Refused { fault: self.id.clone(), cause }
    }
}

fn constant(formula: &Formula) -> Option<Value> {
    match &formula.tree().ok()?.kind {
        ExprKind::Constant(value) => Some(value.clone()),
        _ => formula.text_at(Default::default()).parse::<f64>().ok().map(Value::from),
    }
}
