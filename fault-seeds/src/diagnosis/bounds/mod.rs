//! Calculates with a whole set of values in a cell at once, to show that none of them passes a test.
//!
//! The trial's calculator holds one member of the set. Whatever is the same for all members is left to it, so
//! only what varies is worked out here. A construct that is not understood can give anything.
//!
//! The sets leave out numbers within about 1e-11 (relative) of a point where a condition turns, but not the point
//! itself. They also leave out text that spells a number, unless the cell holds such text now.

mod functions;
mod operators;

use std::{
    collections::{BTreeMap, BTreeSet},
    rc::Rc,
};

use rustc_hash::FxHashMap;
use sheetlab_model::Value;
use sheetlab_workbook::{
    CellRef, Region,
    formula::{Expr, ExprKind, Formula, FormulaKind, Reference},
};

use super::{
    flow::{Flow, Reach, formula_in, rows_of},
    line::{Line, Span},
    trial::Trial,
};
use crate::operators::Site;

/// Functions that give one value, even from ranges.
const REDUCING: &str = "SUM AVERAGE MIN MAX COUNT COUNTA PRODUCT MEDIAN AND OR SUMPRODUCT SUMIF SUMIFS COUNTIF \
    COUNTIFS AVERAGEIF AVERAGEIFS MINIFS MAXIFS VLOOKUP HLOOKUP LOOKUP MATCH";

/// What a cell or a part of a formula can be.
#[derive(Debug, Clone, PartialEq)]
pub enum Possible {
    /// One value: the calculator's.
    Fixed,
    /// The same, once it has been looked up.
    Known(Value),
    Number(Line),
    /// TRUE or FALSE.
    Truth,
    /// The unknown: a text that spells no number, and is none of [`Outcome::texts`].
    OtherText,
    Anything,
}

/// Parsed parts of formulas, kept from run to run.
#[derive(Default)]
pub struct Parts<'a> {
    sites: FxHashMap<CellRef, Option<Rc<Site<'a>>>>,
    fragments: FxHashMap<(CellRef, usize), Option<Formula>>,
}

#[derive(Default)]
pub struct Outcome {
    /// The numbers that may still pass; `None` if no member of the set does.
    pub left: Option<Span>,
    /// The checks that the argument rests on.
    pub checks: BTreeSet<CellRef>,
    /// Numbers at which a condition turns.
    pub turns: Vec<f64>,
    /// Texts that the unknown was taken to differ from.
    pub texts: Vec<Value>,
}

pub struct Bounds<'r, 'a> {
    flow: &'r Flow<'a>,
    trial: &'r mut Trial<'a>,
    parts: &'r mut Parts<'a>,
    /// Where the unknown lies, if it is a number.
    unknown: Span,
    /// Every cell that is not fixed.
    varying: BTreeMap<CellRef, Possible>,
    /// Checked cells that were taken to hold what is expected.
    pinned: Vec<CellRef>,
    outcome: Outcome,
}

impl<'r, 'a> Bounds<'r, 'a> {
    pub fn new(
        flow: &'r Flow<'a>,
        trial: &'r mut Trial<'a>,
        parts: &'r mut Parts<'a>,
        unknown: Span,
    ) -> Self {
        let outcome = Outcome { left: Some(unknown), ..Outcome::default() };
        Self { flow, trial, parts, unknown, varying: BTreeMap::new(), pinned: Vec::new(), outcome }
    }

    /// Follows what the `given` cells can be to the checks. Those that can be anything must hold no set value.
    pub fn run(mut self, reach: &Reach, given: &BTreeMap<CellRef, Possible>) -> Outcome {
        self.flow.work.spend(2 * reach.cost);
        // On a cycle, a cell is read before its turn.
        let later = reach.order.iter().map(|&cell| (cell, Possible::Anything));
        self.varying = later.filter(|(cell, _)| !self.trial.is_input(*cell)).collect();
        for &cell in &reach.order {
            let mut possible = match given.get(&cell) {
                _ if self.trial.is_input(cell) => Possible::Fixed,
                Some(possible) => possible.clone(),
                None => self.formula(cell),
            };
            if self.trial.checks.contains_key(&cell) {
                possible = self.check(cell, possible);
            }
            match possible {
                _ if self.outcome.left.is_none() => break,
                Possible::Fixed | Possible::Known(_) => self.varying.remove(&cell),
                other => self.varying.insert(cell, other),
            };
        }
        self.trial.restore(&self.pinned);
        self.outcome
    }

    /// Narrows what is left by one check, and gives what later cells may assume.
    fn check(&mut self, cell: CellRef, possible: Possible) -> Possible {
        let check = &self.trial.checks[&cell];
        let (band, expected) = (check.band().map(|(low, high)| Span { low, high }), check.value().cloned());
        let before = self.outcome.left;
        self.outcome.left = match (&possible, &expected) {
            (Possible::Fixed | Possible::Known(_), _) => {
                before.filter(|_| self.trial.holds(cell) != Some(false))
            }
            (Possible::Number(line), _) => band.zip(before).and_then(|(band, left)| line.solve(band, left)),
            (Possible::OtherText, Some(text @ Value::Text(_))) => {
                self.outcome.texts.push(text.clone());
                None
            }
            (Possible::Truth, Some(Value::Bool(_))) | (Possible::Anything, _) => before,
            (Possible::Truth | Possible::OtherText, _) => None,
        };
        if self.outcome.left != before {
            self.outcome.checks.extend(self.pinned.iter().chain([&cell]));
        }
        let (member, assumed) = match (&possible, band, expected) {
            (Possible::Anything, Some(band), _) if band.width().is_finite() => {
                (band.low.midpoint(band.high).into(), Possible::Number(band.into()))
            }
            (Possible::Anything | Possible::Truth, _, Some(flag @ Value::Bool(_))) => (flag, Possible::Fixed),
            _ => return possible,
        };
        self.trial.set(cell, member);
        self.pinned.push(cell);
        assumed
    }

    fn formula(&mut self, cell: CellRef) -> Possible {
        let (flow, book) = (self.flow, self.flow.book);
        let Some(reads) = flow.reads(cell) else { return Possible::Fixed };
        if reads.roams {
            return Possible::Anything;
        }
        if self.regions(&reads.regions) == Possible::Fixed {
            return Possible::Fixed;
        }
        let is_plain = formula_in(book, cell).is_some_and(|formula| formula.kind() == FormulaKind::Plain);
        let site = self.parts.sites.entry(cell).or_insert_with(|| Site::new(book, cell).map(Rc::new)).clone();
        match site.as_deref().filter(|_| is_plain).and_then(|site| Some((site, site.root()?))) {
            Some((site, root)) => self.part(site, root),
            None => Possible::Anything,
        }
    }

    fn regions(&self, regions: &[Region]) -> Possible {
        let varies = |&region| self.varying.range(rows_of(region)).any(|(&cell, _)| region.contains(cell));
        if regions.iter().any(varies) { Possible::Anything } else { Possible::Fixed }
    }

    fn cell(&self, cell: CellRef) -> Possible {
        self.varying.get(&cell).cloned().unwrap_or(Possible::Fixed)
    }

    /// Never gives `Known`.
    fn part(&mut self, site: &Site, expr: &Expr) -> Possible {
        let possible = match &expr.kind {
            ExprKind::Unary(operator, operand) => self.unary(site, *operator, operand),
            ExprKind::Binary(operator, left, right) => self.binary(site, expr, *operator, [left, right]),
            ExprKind::Call(name, arguments) => self.call(site, expr, name, arguments),
            _ => match region_of(site, expr).and_then(Region::single_cell) {
                Some(cell) => self.cell(cell),
                None => self.opaque(site, expr),
            },
        };
        match possible {
            Possible::Number(line) if !line.span(self.unknown).width().is_finite() => Possible::Anything,
            Possible::Number(line) if line.constant().is_some() => Possible::Fixed,
            Possible::Known(_) => Possible::Fixed,
            other => other,
        }
    }

    /// Judges a part by the cells that it names alone.
    fn opaque(&self, site: &Site, expr: &Expr) -> Possible {
        self.regions(&site.book.regions(expr, site.cell))
    }

    /// Never gives `Fixed`.
    fn look_up(&mut self, site: &Site, expr: &Expr, possible: Possible) -> Possible {
        if possible != Possible::Fixed {
            return possible;
        }
        if let ExprKind::Constant(value) = &expr.kind {
            return Possible::Known(value.clone());
        }
        if let Some(cell) = region_of(site, expr).and_then(Region::single_cell) {
            return self.value_in(cell);
        }
        let fragment = self.parts.fragments.entry((site.cell, expr.token().start)).or_insert_with(|| {
            let span = site.span(expr).filter(|_| is_one_value(site, expr))?;
            Some(Formula::new(&site.text[span], site.cell.position)).filter(|part| part.tree().is_ok())
        });
        let Some(fragment) = fragment.clone() else { return Possible::Anything };
        self.trial.calculator.set_formula(site.cell, fragment);
        let value = self.value_in(site.cell);
        self.trial.calculator.restore(site.cell);
        value
    }

    fn known(&mut self, site: &Site, expr: &Expr) -> Possible {
        let possible = self.part(site, expr);
        self.look_up(site, expr, possible)
    }

    fn value_in(&mut self, cell: CellRef) -> Possible {
        self.trial.calculator.value(cell).map_or(Possible::Anything, Possible::Known)
    }

    /// Whether the line may meet the number. If so, notes where.
    fn crosses(&mut self, line: Line, number: f64) -> bool {
        let crosses = line.span(self.unknown).contains(number);
        if crosses && line.slope != 0.0 {
            let turns = [line.rest.low, line.rest.high].map(|rest| (number - rest) / line.slope);
            self.outcome.turns.extend(turns);
        }
        crosses
    }
}

/// The cells that a part stands for, if it is nothing but a reference.
fn region_of(site: &Site, expr: &Expr) -> Option<Region> {
    let ExprKind::Reference(reference) = &expr.kind else { return None };
    if let Reference::Name { sheet, name } = reference {
        let scope = sheet.as_ref().map_or(Some(site.cell.sheet), |sheet| site.book.sheet_named(sheet))?;
        let tree = site.book.name(name, scope)?.formula.tree().ok()?;
        matches!(tree.kind, ExprKind::Reference(Reference::Cells(_))).then_some(())?;
    }
    match site.book.regions(expr, site.cell)[..] {
        [region] => Some(region),
        _ => None,
    }
}

/// Whether a part means the same on its own, since it is no range or array.
fn is_one_value(site: &Site, expr: &Expr) -> bool {
    match &expr.kind {
        ExprKind::Constant(_) | ExprKind::Omitted => true,
        ExprKind::Reference(_) => {
            site.book.regions(expr, site.cell).iter().all(|at| at.single_cell().is_some())
        }
        ExprKind::Unary(_, operand) => is_one_value(site, operand),
        ExprKind::Binary(operator, left, right) => {
            !operators::joins_references(*operator) && is_one_value(site, left) && is_one_value(site, right)
        }
        ExprKind::Call(name, _) if REDUCING.split_whitespace().any(|other| other == name) => true,
        ExprKind::Call(name, arguments) if name == "INDEX" => {
            let picks = |index: &Expr| {
                ![ExprKind::Omitted, ExprKind::Constant(0.0.into())].contains(&index.kind)
                    && is_one_value(site, index)
            };
            let area = arguments.first().and_then(|table| region_of(site, table)).map(|region| region.area);
            area.is_some_and(|area| arguments.len() > 1 + usize::from(area.height().min(area.width()) > 1))
                && arguments[1..].iter().all(picks)
        }
        ExprKind::Call(_, arguments) => arguments.iter().all(|argument| is_one_value(site, argument)),
        _ => false,
    }
}
