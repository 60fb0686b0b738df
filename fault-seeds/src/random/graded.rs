//! Random scenarios that are fair to grade with.

use std::collections::BTreeMap;

use rand::{SeedableRng, rngs::ChaCha8Rng};
use serde::Serialize;
use sheetlab_grade::Placed;
use sheetlab_model::{CellId, Role, StudyCell, Tolerance, Value};
use sheetlab_workbook::{Calculator, CellRef, Doubt, Unsupported, Workbook};

use crate::Domain;

/// Keeps these draws apart from the others that a study's seed gives.
const STREAM: u64 = u64::from_be_bytes(*b"graded  ");
/// The search ends after this many draws for each scenario that was asked for.
const PATIENCE: usize = 50;

/// The draws that were not kept, by cause.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct LeftOut {
    /// An output was an error value.
    pub errors: usize,
    /// An output could not be calculated.
    pub unsupported: usize,
    /// A difference within the tolerance would change an output.
    pub near_ties: usize,
}

/// The inputs of the scenarios that were kept.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Drawn {
    /// Fewer than were asked for if nearly every draw is left out.
    pub inputs: Vec<BTreeMap<CellId, Value>>,
    /// The others.
    pub left_out: LeftOut,
}

/// Draws `count` scenarios on which each of `variants`, the solution and the accepted workbooks, has clear results.
///
/// It fails if results depend on the clock, on chance or on what cannot be calculated, since the draws that are kept
/// must be the same everywhere.
pub fn draw_graded(
    variants: &[&Workbook],
    cells: &[StudyCell],
    domains: &[Domain],
    count: usize,
    seed: u64,
) -> Result<Drawn, Unsupported> {
    let mut screens = variants.iter().map(|book| Screen::new(book, cells)).collect::<Result<Vec<_>, _>>()?;
    let (mut drawn, mut rng) = (Drawn::default(), ChaCha8Rng::seed_from_u64(seed ^ STREAM));
    for _ in 0..count.saturating_mul(PATIENCE) {
        let inputs = domains.iter().map(|input| (input.id.clone(), input.random(&mut rng))).collect();
        match screens.iter_mut().try_for_each(|screen| screen.admit(&inputs)) {
            Ok(()) => drawn.inputs.push(inputs),
            Err(Objection::Error) => drawn.left_out.errors += 1,
            Err(Objection::Unsupported) => drawn.left_out.unsupported += 1,
            Err(Objection::NearTie) => drawn.left_out.near_ties += 1,
        }
        if drawn.inputs.len() == count {
            break;
        }
    }
    Ok(drawn)
}

pub(crate) enum Objection {
    Error,
    Unsupported,
    NearTie,
}

/// Tells whether one workbook has clear results on given inputs.
pub(crate) struct Screen<'a> {
    calculator: Calculator<'a>,
    placed: Placed<'a>,
    outputs: Vec<(CellRef, Tolerance)>,
    /// The formulas that outputs read, and the outputs themselves.
    formulas: Vec<CellRef>,
}

impl<'a> Screen<'a> {
    pub fn new(book: &'a Workbook, cells: &'a [StudyCell]) -> Result<Self, Unsupported> {
        let placed = Placed::at_addresses(book, book, cells);
        let places: Vec<_> = placed.cells_with(Role::Output).map(|(_, at)| at).collect();
        let mut calculator = Calculator::new(book);
        if let Err(Doubt::Unsupported(cause)) = calculator.audit(&places) {
            return Err(cause);
        }
        let cone = book.cone(places.iter().copied());
        Ok(Self {
            calculator,
            outputs: placed.cells_with(Role::Output).map(|(cell, at)| (at, cell.tolerance)).collect(),
            formulas: book.formulas().map(|(at, _)| at).filter(|at| cone.contains(at)).collect(),
            placed,
        })
    }

    fn results(&mut self) -> Result<Vec<Value>, Unsupported> {
        self.outputs.iter().map(|&(output, _)| self.calculator.value(output)).collect()
    }

    pub fn admit(&mut self, inputs: &BTreeMap<CellId, Value>) -> Result<(), Objection> {
        self.placed.enter(&mut self.calculator, inputs);
        let results = self.results().map_err(|_| Objection::Unsupported)?;
        if results.iter().any(|value| matches!(value, Value::Error(_))) {
            Err(Objection::Error)
        } else if self.is_near_tie(&results) {
            Err(Objection::NearTie)
        } else {
            Ok(())
        }
    }

    /// Whether a text or truth value changes when a formula that holds an output's amount is a little off.
    ///
    /// A change on both sides is no tie: that is how a search for an exact amount behaves on any inputs.
    fn is_near_tie(&mut self, results: &[Value]) -> bool {
        let is_number = |value: &Value| matches!(value, Value::Number(_));
        if results.iter().all(is_number) {
            return false;
        }
        self.formulas.clone().into_iter().any(|cell| {
            let Ok(Value::Number(amount)) = self.calculator.value(cell) else { return false };
            let holds_it = |value| Tolerance::default().accepts(value, &amount.into());
            let holders = self.outputs.iter().zip(results).filter(|(_, value)| holds_it(value));
            let bounds = holders.map(|((_, own), _)| own.absolute.max(own.relative * amount.abs()));
            let Some(bound) = bounds.reduce(f64::max) else { return false };
            // Both amounts of a tie may be off.
            let margin = 2.0 * bound + 1e-9 * amount.abs().max(1.0);
            let [below, above] = [amount - margin, amount + margin].map(|nudged| {
                self.calculator.set_value(cell, nudged.into());
                let differs = |(old, new): (&Value, Value)| {
                    !is_number(old) && !matches!(new, Value::Error(_)) && *old != new
                };
                self.results().is_ok_and(|nudged| results.iter().zip(nudged).any(differs))
            });
            self.calculator.restore(cell);
            below != above
        })
    }
}
