//! Techniques side by side: static rules, and visible, hidden, suggested and random scenarios.

use std::{
    collections::{BTreeSet, HashSet},
    slice,
    time::Instant,
};

use anyhow::Result;
use rayon::prelude::*;
use serde::Serialize;
use sheetlab_fault_seeds::{
    mutation::{Alteration, Case, Outcome, Suite, Until},
    seed,
};
use sheetlab_grade::Placed;
use sheetlab_inspect::Rules;
use sheetlab_model::{Address, RuleId};
use sheetlab_workbook::Workbook;

use super::{Analysis, cases, score::Ratio, targets::spread};

/// Static rules need each mutant as a file, so they get a sample.
const INSPECTED_MUTANTS: usize = 100;

/// How one technique did.
#[derive(Serialize)]
pub struct Technique {
    technique: &'static str,
    scenarios: Option<usize>,
    faults_found: Vec<Named>,
    faults_missed: Vec<Named>,
    faults_uncalculated: Vec<Named>,
    mutants_killed: Ratio,
    formula_coverage: Option<Ratio>,
    branch_coverage: Option<Ratio>,
    /// Of the first failure on each found fault.
    failures_replayed: Ratio,
    seconds: f64,
}

#[derive(Clone, Serialize)]
struct Named {
    id: String,
    severity: Option<String>,
}

/// The reference with one fault, read from its file.
struct Seeded {
    name: Named,
    file: Vec<u8>,
    book: Workbook,
}

struct Contest<'a> {
    analysis: &'a Analysis<'a>,
    mutants: Vec<Alteration>,
    reference: Option<Placed<'a>>,
    faults: Vec<Seeded>,
}

pub fn compare<'a>(analysis: &'a Analysis<'a>) -> Result<Vec<Technique>> {
    let (task, mut faults) = (analysis.task, Vec::new());
    let reference = task.in_reference();
    if let Some(reference) = &reference {
        for fault in task.faults.iter().map(|table| table.get_ref()) {
            let file = seed(reference.book, slice::from_ref(fault))?;
            let name = Named { id: fault.id.clone(), severity: fault.severity.map(|it| it.to_string()) };
            faults.push(Seeded { name, book: Workbook::from_bytes(file.as_slice())?, file });
        }
    }
    let contest = Contest { analysis, mutants: analysis.counted(), reference, faults };
    let mut techniques = vec![
        contest.static_rules()?,
        contest.scenarios("visible", Instant::now(), |placed| {
            cases::visible(analysis.inspections.as_ref(), placed)
        }),
        contest.scenarios("hidden", Instant::now(), |placed| cases::hidden(task, placed)),
    ];
    let start = Instant::now();
    let [suggested, _] = analysis.suggested_inputs(&analysis.counted())?;
    techniques.push(
        contest.scenarios("suggested", start, |placed| cases::checking_every_output(placed, &suggested)),
    );
    let (start, random) = (Instant::now(), analysis.random_inputs());
    techniques
        .push(contest.scenarios("random", start, |placed| cases::checking_every_output(placed, &random)));
    Ok(techniques)
}

impl Contest<'_> {
    fn scenarios(
        &self,
        technique: &'static str,
        start: Instant,
        cases: impl Fn(&Placed) -> Vec<Case>,
    ) -> Technique {
        let suite = Suite::new(self.analysis.solution.book, cases(&self.analysis.solution));
        let outcomes = suite.run(&self.mutants, Until::FirstKill);
        let coverage = suite.coverage(self.analysis.targets.formulas.iter().copied());
        let mutants_killed = Ratio {
            count: outcomes.iter().filter(|outcome| matches!(outcome, Outcome::Killed(_))).count(),
            of: outcomes.iter().filter(|outcome| !matches!(outcome, Outcome::Uncalculated(_))).count(),
        };
        let mut result = Technique {
            scenarios: Some(suite.cases().len()),
            formula_coverage: Some(coverage.formulas.into()),
            branch_coverage: Some(coverage.branches.into()),
            ..Technique::new(technique, mutants_killed)
        };
        if let Some(reference) = &self.reference {
            let suite = Suite::new(reference.book, cases(reference));
            let faults = self.faults.iter().map(|fault| Alteration::between(reference.book, &fault.book));
            for (fault, outcome) in
                self.faults.iter().zip(suite.run(&Vec::from_iter(faults), Until::FirstKill))
            {
                match outcome {
                    Outcome::Killed(cases) => {
                        result.found(fault, suite.replay(cases[0], &fault.book) == Ok(true))
                    }
                    Outcome::Survived => result.faults_missed.push(fault.name.clone()),
                    Outcome::Uncalculated(_) => result.faults_uncalculated.push(fault.name.clone()),
                }
            }
        }
        Technique { seconds: start.elapsed().as_secs_f64(), ..result }
    }

    /// A fault is found if it brings a finding that the fault-free workbook does not have.
    fn static_rules(&self) -> Result<Technique> {
        let (start, rules) = (Instant::now(), "all".parse::<Rules>()?);
        let alarms = |book: &Workbook| -> HashSet<(RuleId, Address)> {
            rules
                .check(&book.without_scenario_sheets())
                .into_iter()
                .map(|found| (found.rule, found.cell))
                .collect()
        };
        let solution = self.analysis.solution.book;
        let before = alarms(solution);
        let sample = Vec::from_iter(spread(self.mutants.len(), INSPECTED_MUTANTS));
        let noticed = sample.into_par_iter().filter_map(|index| {
            let mutant = Workbook::from_bytes(self.mutants[index].write(solution).ok()?).ok()?;
            Some(!alarms(&mutant).is_subset(&before))
        });
        let noticed: Vec<_> = noticed.collect();
        let killed =
            Ratio { count: noticed.iter().filter(|&&is_noticed| is_noticed).count(), of: noticed.len() };
        let mut result = Technique::new("static rules", killed);
        let before = self.reference.as_ref().map(|reference| alarms(reference.book)).unwrap_or_default();
        for fault in &self.faults {
            let found = alarms(&fault.book);
            if found.is_subset(&before) {
                result.faults_missed.push(fault.name.clone());
            } else {
                result.found(fault, alarms(&Workbook::from_bytes(fault.file.as_slice())?) == found);
            }
        }
        Ok(Technique { seconds: start.elapsed().as_secs_f64(), ..result })
    }
}

impl Technique {
    fn new(technique: &'static str, mutants_killed: Ratio) -> Self {
        Self {
            technique,
            scenarios: None,
            faults_found: Vec::new(),
            faults_missed: Vec::new(),
            faults_uncalculated: Vec::new(),
            mutants_killed,
            formula_coverage: None,
            branch_coverage: None,
            failures_replayed: Ratio { count: 0, of: 0 },
            seconds: 0.0,
        }
    }

    fn found(&mut self, fault: &Seeded, replays: bool) {
        self.faults_found.push(fault.name.clone());
        self.failures_replayed.count += usize::from(replays);
        self.failures_replayed.of += 1;
    }

    fn faults(&self) -> impl Iterator<Item = (&Named, &'static str)> {
        [
            (&self.faults_found, "found"),
            (&self.faults_missed, "missed"),
            (&self.faults_uncalculated, "unknown"),
        ]
        .into_iter()
        .flat_map(|(faults, word)| faults.iter().map(move |fault| (fault, word)))
    }
}

/// A column for each technique, under a header.
pub fn table(techniques: &[Technique]) -> Vec<Vec<String>> {
    let row = |label: &str, cell: &dyn Fn(&Technique) -> Option<String>| {
        let cells = techniques.iter().map(|technique| cell(technique).unwrap_or_else(|| "–".to_owned()));
        Vec::from_iter([label.to_owned()].into_iter().chain(cells))
    };
    let mut rows = vec![
        row("Technique", &|it| Some(it.technique.to_owned())),
        row("Scenarios", &|it| Some(it.scenarios?.to_string())),
        row("Faults found", &|it| Some(format!("{} of {}", it.faults_found.len(), it.faults().count()))),
    ];
    let faults = techniques.iter().flat_map(Technique::faults).map(|(fault, _)| (&fault.id, &fault.severity));
    for (id, severity) in BTreeSet::from_iter(faults) {
        let label =
            severity.as_ref().map_or_else(|| format!("  {id}"), |severity| format!("  {id} ({severity})"));
        rows.push(row(&label, &|it| Some(it.faults().find(|(fault, _)| fault.id == *id)?.1.to_owned())));
    }
    rows.extend([
        row("Failures that replay", &|it| Some(it.failures_replayed.to_string())),
        row("Mutants killed", &|it| Some(it.mutants_killed.to_string())),
        row("Formula coverage", &|it| Some(it.formula_coverage?.to_string())),
        row("Branch coverage", &|it| Some(it.branch_coverage?.to_string())),
        row("Seconds", &|it| Some(format!("{:.2}", it.seconds))),
    ]);
    rows
}
