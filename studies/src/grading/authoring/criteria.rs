//! The four criteria of a correct scenario, and the faults that it reveals.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_inspect::authored::{Draft, Expectation, Purpose};
use sheetlab_model::{Criterion, JudgedScenario, Plantable, Role, Tolerance, Value, Verdict};
use sheetlab_workbook::{Calculator, CellRef};

use super::{
    standard::{Reach, Selection, Standard},
    submission::View,
};
use crate::study::{Ruling, Writing};

fn met(reason: impl Into<String>) -> Criterion {
    Criterion { met: Some(true), reason: reason.into() }
}

fn missed(reason: impl Into<String>) -> Criterion {
    Criterion { met: Some(false), reason: reason.into() }
}

fn open(reason: impl Into<String>) -> Criterion {
    Criterion { met: None, reason: reason.into() }
}

/// A scenario may have been written before the tasks or after them, so it is correct if it is so for either workbook.
pub fn judge(draft: &Draft, views: &[View], writing: &Writing, ruling: Option<&Ruling>) -> JudgedScenario {
    let (mut judged, mut doubt) = (Vec::new(), String::new());
    let fitting = views.iter().position(|view| !view.submission.goes_beyond(view.standard));
    let mut is_doubted = false;
    for (at, view) in views.iter().enumerate() {
        match Case::new(draft, view, writing) {
            Ok(case) => judged.push(case.judge(ruling)),
            Err(_) if is_doubted => {}
            Err(cause) => (doubt, is_doubted) = (cause, fitting == Some(at)),
        }
    }
    // That it is wrong for the other workbook says nothing about the one that it was written for.
    judged.retain(|scenario| !is_doubted || scenario.verdict != Verdict::Wrong);
    let rank =
        |verdict| [Verdict::Correct, Verdict::Review].iter().position(|&own| own == verdict).unwrap_or(2);
    judged.into_iter().min_by_key(|scenario| rank(scenario.verdict)).unwrap_or_else(|| {
        JudgedScenario::new(draft.name.clone(), Verdict::Review, std::array::from_fn(|_| open(&doubt)))
    })
}

/// One scenario, with its cells in one standard.
struct Case<'a> {
    draft: &'a Draft,
    view: &'a View<'a>,
    standard: &'a Standard<'a>,
    writing: &'a Writing,
    inputs: BTreeMap<CellRef, &'a Value>,
    checks: BTreeMap<CellRef, &'a Expectation>,
    needed: Selection,
    dependent: Selection,
    reach: Reach,
}

impl<'a> Case<'a> {
    /// The error says what is not certain.
    fn new(draft: &'a Draft, view: &'a View<'a>, writing: &'a Writing) -> Result<Self, String> {
        let (standard, book) = (view.standard, view.submission.book);
        if let Some(doubt) =
            draft.unclear.first().map(|unclear| unclear.describe(book)).or(view.doubt.clone())
        {
            return Err(doubt);
        }
        let counterpart = |cell: CellRef| {
            let lost = || format!("{} was not found with certainty in {}", book.address(cell), standard.name);
            view.counterparts.get(&cell).copied().ok_or_else(lost)
        };
        let checks = draft.checks.iter().map(|(cell, expected)| Ok((counterpart(*cell)?, expected)));
        let checks = checks.collect::<Result<BTreeMap<_, _>, String>>()?;
        let own_reach = Reach::of(book, draft.checks.iter().map(|(cell, _)| *cell));
        let mut inputs = BTreeMap::new();
        for (cell, value) in &draft.inputs {
            match counterpart(*cell) {
                Ok(at) => drop(inputs.insert(at, value)),
                // A value that nothing reads changes no result.
                Err(_) if own_reach.reads(*cell) == Some(false) => {}
                Err(cause) => return Err(cause),
            }
        }
        let asked = standard
            .select(Role::Output, |at| Some(writing.tested.contains(&standard.cells[&at].id)))
            .certain;
        if asked.len() < writing.tested.iter().collect::<BTreeSet<_>>().len() {
            return Err(format!("{} lacks an output that is to be tested", standard.name));
        }
        let is_formula = |at: &CellRef| standard.book.cell(*at).is_some_and(|cell| cell.formula.is_some());
        let mut own: Vec<_> = checks.keys().copied().filter(is_formula).collect();
        if checks.is_empty() {
            own = marked(draft, view, Role::Output).into_iter().filter(is_formula).collect();
        }
        let dependent = standard.dependent_outputs(if asked.is_empty() { &own } else { &asked });
        let needed = standard.needed_inputs(&[asked, own].concat());
        let reach = Reach::of(standard.book, checks.keys().copied());
        Ok(Self { draft, view, standard, writing, inputs, checks, needed, dependent, reach })
    }

    fn judge(&self, ruling: Option<&Ruling>) -> JudgedScenario {
        let mut calculator = Calculator::new(self.standard.book);
        let checked: Vec<_> = self.checks.keys().copied().collect();
        let results = calculator.audit(&checked).map_err(|doubt| doubt.to_string()).and_then(|()| {
            self.settings().into_iter().for_each(|(at, value)| calculator.set_value(at, value));
            let result = |&at| Ok((at, calculator.value(at).map_err(|cause| cause.to_string())?));
            checked.iter().map(result).collect::<Result<BTreeMap<_, _>, String>>()
        });
        let criteria = [
            self.all_marked(&self.needed, Role::Input),
            if self.dependent.certain.is_empty() && self.dependent.possible.is_empty() {
                missed("it checks no formula that an output depends on")
            } else {
                self.all_marked(&self.dependent, Role::Output)
            },
            match ruling {
                Some(ruling) => Criterion {
                    met: Some(ruling.reasonable),
                    reason: format!("by ruling: {}", ruling.reason),
                },
                None => self.reasonable_values(results.as_ref().ok()),
            },
            results.as_ref().map_or_else(open, |results| self.right_expectations(results)),
        ];
        let has = |state| criteria.iter().any(|criterion| criterion.met == state);
        let verdict = match (has(Some(false)), has(None)) {
            (true, _) => Verdict::Wrong,
            (_, true) => Verdict::Review,
            _ => Verdict::Correct,
        };
        let mut judged = JudgedScenario::new(self.draft.name.clone(), verdict, criteria);
        judged.against = self.standard.name.to_owned();
        judged.reveals = results.ok().and_then(|results| self.reveals(&mut calculator, &results));
        judged.plantable = self.plantable().filter(|_| verdict == Verdict::Correct);
        judged
    }

    /// An input without a value keeps what the participant's workbook holds, as it did when they ran the scenario.
    fn settings(&self) -> BTreeMap<CellRef, Value> {
        let inputs = self.standard.select(Role::Input, |_| Some(true)).certain;
        let present = inputs.into_iter().filter_map(|at| Some((at, self.view.present_value(at)?)));
        present.chain(self.inputs.iter().map(|(&at, &value)| (at, value.clone()))).collect()
    }

    fn all_marked(&self, wanted: &Selection, role: Role) -> Criterion {
        let marked = marked(self.draft, self.view, role);
        let lacking = |cells: &[CellRef]| {
            self.standard.labels(&Vec::from_iter(cells.iter().copied().filter(|cell| !marked.contains(cell))))
        };
        let (certain, possible) = (lacking(&wanted.certain), lacking(&wanted.possible));
        let submission = self.view.submission;
        match submission.authored.unclear_marks.first() {
            Some(unclear) if !certain.is_empty() => open(unclear.describe(submission.book)),
            None if !certain.is_empty() => missed(format!("not marked: {certain}")),
            _ if !possible.is_empty() => {
                open(format!("not marked, and OFFSET or INDIRECT may involve it: {possible}"))
            }
            _ if wanted.certain.is_empty() => met("none is needed"),
            _ => met(format!("marked: {}", self.standard.labels(&wanted.certain))),
        }
    }

    fn reasonable_values(&self, results: Option<&BTreeMap<CellRef, Value>>) -> Criterion {
        let standard = self.standard;
        let marked = marked(self.draft, self.view, Role::Input);
        let mut gaps = self.needed.certain.clone();
        gaps.retain(|at| marked.contains(at) && !self.inputs.contains_key(at));
        if !gaps.is_empty() {
            return missed(format!("no value for {}", standard.labels(&gaps)));
        }
        let is_read = |at: &CellRef| self.needed.certain.contains(at) || self.reach.reads(*at) != Some(false);
        let used: Vec<_> = self.inputs.iter().filter(|(at, _)| is_read(at)).collect();
        if used.is_empty() {
            return missed("it sets no input of the calculation");
        }
        let mut doubt = None;
        for &(&at, &value) in &used {
            let (label, usual) = (standard.label(at), standard.book.cell(at).map(|cell| &cell.value));
            let range = standard.cells.get(&at).and_then(|cell| self.writing.plausible.get(&cell.id));
            match (value, usual, range) {
                (Value::Number(number), _, Some(&[low, high])) if !(low..=high).contains(number) => {
                    return missed(format!("{label} is {value}, outside {low} to {high}"));
                }
                (Value::Text(_), Some(Value::Number(_)), _) | (Value::Text(_), _, Some(_)) => {
                    return missed(format!("{label} needs a number, and gets \"{value}\""));
                }
                (Value::Number(number), usual, None)
                    if *number < 0.0 && !matches!(usual, Some(Value::Number(usual)) if *usual < 0.0) =>
                {
                    doubt = Some(format!("{label} is negative"));
                }
                _ => {}
            }
        }
        if let Some((&at, error)) =
            results.into_iter().flatten().find(|(_, value)| matches!(value, Value::Error(_)))
        {
            return missed(format!(
                "with these inputs, {} is {error} even without a fault",
                standard.label(at)
            ));
        }
        if used.iter().all(|(_, value)| ***value == Value::Number(0.0)) {
            doubt = Some("every input is 0".into());
        }
        doubt.map_or_else(
            || met("no value is missing, of the wrong type or out of range"),
            |doubt| open(doubt + "; add a ruling"),
        )
    }

    /// A cell that the study does not name has the widest tolerance of the outputs.
    fn tolerance(&self, at: CellRef) -> Tolerance {
        let all =
            || self.standard.cells.values().map(|cell| cell.tolerance).fold(Tolerance::default(), wider);
        self.standard.cells.get(&at).map_or_else(all, |cell| cell.tolerance)
    }

    fn right_expectations(&self, results: &BTreeMap<CellRef, Value>) -> Criterion {
        let wrong =
            self.checks.iter().filter(|&(&at, expected)| !expected.holds(&results[&at], self.tolerance(at)));
        let mut flaws: Vec<_> = wrong
            .map(|(&at, expected)| format!("{} is {}, not {expected}", self.standard.label(at), results[&at]))
            .collect();
        let marked = marked(self.draft, self.view, Role::Output);
        let mut gaps = self.dependent.certain.clone();
        gaps.retain(|at| marked.contains(at) && !self.checks.contains_key(at));
        if self.checks.is_empty() {
            flaws.push("it expects nothing".into());
        } else if !gaps.is_empty() {
            flaws.push(format!("no expected value for {}", self.standard.labels(&gaps)));
        }
        if flaws.is_empty() {
            met(format!("all agree with {}", self.standard.name))
        } else {
            missed(flaws.join("; "))
        }
    }

    /// The faults that, each on its own, make a check fail that passes without them.
    fn reveals(
        &self,
        calculator: &mut Calculator,
        results: &BTreeMap<CellRef, Value>,
    ) -> Option<Vec<String>> {
        let holds = |at, value: &Value| {
            self.checks[&at].holds(value, wider(self.tolerance(at), self.draft.tolerance))
        };
        let passing: Vec<_> =
            results.iter().filter(|&(&at, value)| holds(at, value)).map(|(&at, _)| at).collect();
        let mut revealed = Vec::new();
        // A value that is typed over a faulty formula hides it.
        for (id, changes) in self
            .standard
            .faults
            .as_ref()?
            .iter()
            .filter(|(_, changes)| changes.cells().any(|cell| !self.inputs.contains_key(&cell)))
        {
            let changes = changes.without(|cell| self.inputs.contains_key(&cell));
            changes.apply(calculator);
            let outcomes = passing.iter().map(|&at| calculator.value(at).ok().map(|value| holds(at, &value)));
            if outcomes.collect::<Option<Vec<_>>>()?.contains(&false) {
                revealed.push((*id).to_owned());
            }
            changes.undo(calculator);
        }
        Some(revealed)
    }

    /// A handout is made from the reference, and its scenarios can only set the study's inputs.
    fn plantable(&self) -> Option<Plantable> {
        let id = |at: &CellRef, role| {
            self.standard.cells.get(at).filter(|cell| cell.role == role).map(|cell| cell.id.clone())
        };
        let mut inputs = BTreeMap::new();
        for (at, value) in self.settings().into_iter().filter(|(at, _)| self.reach.reads(*at) != Some(false))
        {
            match id(&at, Role::Input) {
                Some(id) => drop(inputs.insert(id, value)),
                None if self
                    .standard
                    .book
                    .cell(at)
                    .is_some_and(|cell| cell.formula.is_none() && cell.value == value) => {}
                None => return None,
            }
        }
        let check: Vec<_> = self.checks.keys().filter_map(|at| id(at, Role::Output)).collect();
        (self.standard.is_first && !check.is_empty()).then_some(Plantable { inputs, check })
    }
}

/// The standard's cells that the scenario marks as inputs, or as results of either kind.
fn marked(draft: &Draft, view: &View, role: Role) -> Vec<CellRef> {
    let marks = draft.marks.iter().filter(|mark| (mark.purpose == Purpose::Input) == (role == Role::Input));
    marks.filter_map(|mark| view.counterparts.get(&mark.cell).copied()).collect()
}

fn wider(a: Tolerance, b: Tolerance) -> Tolerance {
    Tolerance { absolute: a.absolute.max(b.absolute), relative: a.relative.max(b.relative) }
}
