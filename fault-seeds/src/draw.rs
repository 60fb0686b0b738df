//! Draws faults at random, such that each changes an output, alone and among the others.

use rand::{SeedableRng, rngs::ChaCha8Rng, seq::SliceRandom};
use sheetlab_grade::Placed;
use sheetlab_model::{ErrorValue, HiddenScenario, Role, Tolerance, Value};
use sheetlab_workbook::{Calculator, CellRef, Workbook};

use crate::{Changes, Fault, Operator, mutants_by, operators::filled_down};

/// An early fault can leave no room for later ones, so a failed draw starts over.
const ATTEMPTS: usize = 8;
/// The candidates to try for one fault, shared among its operators.
const CANDIDATES: usize = 600;

/// A fault that is yet to be chosen.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Wish {
    /// The id that it will have.
    pub id: String,
    /// The operators to choose from, each with the same chance.
    pub operators: Vec<Operator>,
    /// Its cell, unless any will do.
    pub cell: Option<CellRef>,
}

impl Wish {
    /// A wish for a fault by one of the operators.
    pub fn new(id: String, operators: Vec<Operator>, cell: Option<CellRef>) -> Self {
        Self { id, operators, cell }
    }
}

/// A wish that could not be met.
#[derive(Debug, thiserror::Error)]
#[error("no fault was found for `{id}`: {cause}")]
pub struct DrawError {
    /// The wish's id.
    pub id: String,
    cause: String,
}

/// A fault for each wish, to be seeded together with the `given` ones. The same arguments give the same faults.
pub fn draw(
    reference: &Placed,
    scenarios: &[HiddenScenario],
    given: &[Fault],
    wishes: &[Wish],
    seed: u64,
) -> Result<Vec<Fault>, DrawError> {
    let lab = Lab { reference, scenarios, right: results(reference, scenarios, &[]) };
    let given: Vec<_> = given.iter().filter_map(|fault| fault.changes(reference.book).ok()).collect();
    let mut random = ChaCha8Rng::seed_from_u64(seed);
    let mut outcome = lab.attempt(&given, wishes, &mut random);
    for _ in 1..ATTEMPTS {
        outcome = outcome.or_else(|_| lab.attempt(&given, wishes, &mut random));
    }
    outcome
}

/// Each checked output of each scenario; `None` where it cannot be calculated.
type Results = Vec<(Option<Value>, Tolerance)>;

fn results(reference: &Placed, scenarios: &[HiddenScenario], faults: &[&Changes]) -> Results {
    let (mut calculator, mut found) = (Calculator::new(reference.book), Vec::new());
    faults.iter().for_each(|fault| fault.apply(&mut calculator));
    for scenario in scenarios {
        reference.enter(&mut calculator, &scenario.inputs);
        let checked = reference.checked(scenario).into_iter();
        found.extend(checked.map(|(output, at)| (calculator.value(at).ok(), output.tolerance)));
    }
    found
}

fn differ(a: &Results, b: &Results) -> bool {
    a.iter()
        .zip(b)
        .any(|pair| matches!(pair, ((Some(a), tolerance), (Some(b), _)) if !tolerance.agrees(a, b)))
}

struct Lab<'a> {
    reference: &'a Placed<'a>,
    scenarios: &'a [HiddenScenario],
    right: Results,
}

impl Lab<'_> {
    fn attempt(
        &self,
        given: &[Changes],
        wishes: &[Wish],
        random: &mut ChaCha8Rng,
    ) -> Result<Vec<Fault>, DrawError> {
        let (mut placed, mut drawn) = (given.to_vec(), Vec::new());
        // Those with a cell go first, so that no other takes it.
        let mut order: Vec<_> = wishes.iter().enumerate().collect();
        order.sort_by_key(|(_, wish)| wish.cell.is_none());
        for (index, wish) in order {
            let (fault, changes) = self.choose(wish, &placed, random)?;
            placed.push(changes);
            drawn.push((index, fault));
        }
        drawn.sort_by_key(|(index, _)| *index);
        Ok(drawn.into_iter().map(|(_, fault)| fault).collect())
    }

    fn choose(
        &self,
        wish: &Wish,
        placed: &[Changes],
        random: &mut ChaCha8Rng,
    ) -> Result<(Fault, Changes), DrawError> {
        let book = self.reference.book;
        let mut cells = Vec::from_iter(wish.cell);
        if cells.is_empty() {
            let checked = self.scenarios.iter().flat_map(|scenario| self.reference.checked(scenario));
            cells.extend(book.cone(checked.map(|(_, at)| at)));
            cells.retain(|&cell| self.reference.cells_with(Role::Input).all(|(_, input)| input != cell));
            cells.sort();
        }
        let (mut operators, mut tried) = (wish.operators.clone(), 0);
        operators.shuffle(random);
        let showing = self.showing(&placed.iter().collect::<Vec<_>>());
        for &operator in &operators {
            cells.shuffle(random);
            // Nobody could tell that a typed number is the wrong one.
            let suits = |cell: &&CellRef| {
                wish.cell.is_some()
                    || operator == Operator::NumberAsText
                    || book.cell(**cell).is_some_and(|cell| cell.formula.is_some())
            };
            let candidates = cells.iter().filter(suits).flat_map(|&cell| {
                let mut formulas = formulas(book, cell, operator);
                formulas.shuffle(random);
                formulas.into_iter().map(move |formula| Fault {
                    operator: Some(operator),
                    ..Fault::formula(wish.id.clone(), book.address(cell), formula)
                })
            });
            for fault in candidates.take(CANDIDATES / operators.len()) {
                tried += 1;
                if let Ok(changes) = fault.changes(book)
                    && self.fits(&changes, placed, &showing, wish.cell.is_some())
                {
                    return Ok((fault, changes));
                }
            }
        }
        let place = wish
            .cell
            .map_or("the cells that outputs depend on".into(), |cell| book.address(cell).to_string());
        let cause = match (tried, placed.len()) {
            (0, _) => format!("its operator does not apply to {place}"),
            (_, 0) => format!("no change tried in {place} gives a wrong output in a hidden scenario"),
            _ => format!(
                "each change tried in {place} gives no wrong output in a hidden scenario, or masks or meets another fault"
            ),
        };
        Err(DrawError { id: wish.id.clone(), cause })
    }

    fn fits(&self, new: &Changes, placed: &[Changes], showing: &[bool], may_give_errors: bool) -> bool {
        if placed.iter().flat_map(Changes::cells).any(|taken| new.cells().any(|cell| cell == taken)) {
            return false;
        }
        let alone = results(self.reference, self.scenarios, &[new]);
        // An error value gives a fault away at a glance.
        let is_spoilt = |results: &Results| {
            results.iter().zip(&self.right).any(|((value, _), (right, _))| match value {
                _ if value == right => false,
                None | Some(Value::Error(ErrorValue::Circular)) => true,
                Some(value) => matches!(value, Value::Error(_)) && !may_give_errors,
            })
        };
        if !differ(&self.right, &alone) || is_spoilt(&alone) {
            return false;
        }
        let all: Vec<_> = placed.iter().chain([new]).collect();
        let must_show = showing.iter().chain([&true]);
        differ(&self.right, &results(self.reference, self.scenarios, &all))
            && self.showing(&all).into_iter().zip(must_show).all(|(shows, must)| shows || !must)
    }

    /// For each fault, whether mending it alone changes an output.
    fn showing(&self, faults: &[&Changes]) -> Vec<bool> {
        let together = results(self.reference, self.scenarios, faults);
        let without = |index: usize| [&faults[..index], &faults[index + 1..]].concat();
        (0..faults.len())
            .map(|index| differ(&results(self.reference, self.scenarios, &without(index)), &together))
            .collect()
    }
}

/// The `formula` of each fault that an operator can put into a cell.
fn formulas(book: &Workbook, cell: CellRef, operator: Operator) -> Vec<String> {
    let of = |operator| {
        mutants_by(book, cell, operator).iter().map(|mutant| mutant.content.formula_text()).collect()
    };
    let texts: Vec<String> = match operator {
        Operator::FilledDown => filled_down::formulas(book, cell),
        Operator::WhiteIndex => of(Operator::StaleIndex),
        other => of(other),
    };
    texts.into_iter().map(|text| if text.is_empty() { text } else { format!("={text}") }).collect()
}

#[cfg(test)]
mod tests {
    use sheetlab_model::{ScenarioKind, StudyCell};

    use super::*;
    use crate::operators::tests::{book, cell};

    fn drawn(
        formulas: &[(&str, &str)],
        outputs: &[&str],
        operators: &[Operator],
        seed: u64,
    ) -> Result<Vec<String>, DrawError> {
        let book = book(formulas);
        let output = |at: &&str| StudyCell::unlisted(book.address(cell(&book, at)), Role::Output);
        let outputs = Vec::from_iter(outputs.iter().map(output));
        let checked = outputs.iter().map(|output| output.id.clone()).collect();
        let scenario = HiddenScenario::new(String::new(), ScenarioKind::New, [].into(), checked);
        let wishes = Vec::from_iter(operators.iter().map(|&operator| Wish {
            id: operator.to_string(),
            operators: vec![operator],
            cell: None,
        }));
        let faults = draw(&Placed::at_addresses(&book, &book, &outputs), &[scenario], &[], &wishes, seed)?;
        Ok(faults.iter().map(|fault| fault.cell.position.to_string()).collect())
    }

    #[test]
    fn a_fault_without_effect_is_never_drawn() {
        let formulas = [("E1", "A1+A2"), ("E2", "A1+A3"), ("E4", "MAX(E1,10000)"), ("E5", "SUM(E2,E4)")];
        for seed in 0..8 {
            assert_eq!(drawn(&formulas, &["E5"], &[Operator::Aor], seed).unwrap(), ["E2"]);
        }
    }

    #[test]
    fn faults_that_would_mask_each_other_are_refused() {
        // With E2 typed over, a fault in E1 shows only if E1 is an output too.
        let (formulas, operators) = ([("E1", "A1+A2"), ("E2", "SUM(E1)")], [Operator::Aor, Operator::Frc]);
        let message = drawn(&formulas, &["E2"], &operators, 1).unwrap_err().to_string();
        assert!(message.contains("masks"), "{message}");
        assert_eq!(drawn(&formulas, &["E1", "E2"], &operators, 1).unwrap(), ["E1", "E2"]);
    }
}
