//! Applies every condition's inspection to every graded workbook, and follows the seeded faults into it.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sheetlab_fault_seeds::Tracker;
use sheetlab_inspect::{Anchors, Configuration, inspect_at};
use sheetlab_model::{Fate, Grade, Location, RuleId};
use sheetlab_workbook::Workbook;

use crate::{
    study::{Task, without_spans},
    task::inspection::Inspections,
};

/// The number of findings of each rule that has any.
pub type FindingCounts = BTreeMap<RuleId, usize>;

/// One of the distinct inspections that a study compares.
#[derive(Debug, Serialize, Deserialize)]
pub struct Inspection {
    /// What it consists of, such as "static rules and scenarios".
    pub name: String,
    /// The conditions that have it; none for the static rules of a condition that has more.
    pub conditions: Vec<String>,
    pub in_solution: FindingCounts,
}

/// What was found in one workbook, besides its grade.
#[derive(Debug, Serialize, Deserialize)]
pub struct Inspected {
    /// For each of the study's inspections.
    pub findings: Vec<FindingCounts>,
    /// For each seeded fault.
    pub fates: Vec<Fate>,
}

/// It is never told a participant's condition.
pub struct Inspector<'a> {
    pub(super) inspections: Option<Inspections<'a>>,
    tracker: Option<Tracker>,
    /// Static rules and the other checks apart, so that what inspections share runs once.
    parts: Vec<Configuration>,
    /// The parts of each inspection.
    recipes: Vec<Vec<usize>>,
}

impl<'a> Inspector<'a> {
    pub fn new(task: &'a Task) -> Result<(Self, Vec<Inspection>)> {
        let mut inspector = Self { inspections: None, tracker: None, parts: Vec::new(), recipes: Vec::new() };
        if task.conditions.is_empty() && task.faults.is_empty() {
            return Ok((inspector, Vec::new()));
        }
        let inspections = Inspections::of(task, &mut task.problems())?;
        let mut owners: Vec<Vec<String>> = Vec::new();
        for condition in &task.conditions {
            let rules = Configuration::of_rules(condition.rules.clone());
            let given = inspections.as_ref().map(|inspections| inspections.configuration(condition));
            let mut rest = given.unwrap_or_default();
            rest.rules = Default::default();
            let parts = [rules, rest].into_iter().filter(|part| *part != Configuration::default());
            let parts: Vec<_> = parts.map(|part| place_in(&mut inspector.parts, part)).collect();
            for length in 1..=parts.len() {
                let index = place_in(&mut inspector.recipes, parts[..length].to_vec());
                owners.resize(inspector.recipes.len(), Vec::new());
                owners[index].extend((length == parts.len()).then(|| condition.name.clone()));
            }
        }
        if let Some(given) = inspections.as_ref().filter(|_| !task.faults.is_empty()) {
            let (graded, faults) =
                (task.for_grading(Some(given.seeded.clone())), without_spans(&task.faults));
            inspector.tracker = Some(Tracker::new(graded, given.reference, &given.cells, &faults));
        }
        inspector.inspections = inspections;

        let solution = &task.workbooks.solution.book;
        let cells = task.cells.iter().map(|cell| (&cell.get_ref().id, &cell.get_ref().address));
        let anchors = inspector.inspections.as_ref().map(|given| given.anchors(solution, cells));
        let counts = inspector.count(solution, &anchors.unwrap_or_default());
        let described = inspector.names().into_iter().zip(owners).zip(counts);
        let described =
            described.map(|((name, conditions), in_solution)| Inspection { name, conditions, in_solution });
        Ok((inspector, described.collect()))
    }

    /// `None` until the grade is decided, since the scenarios need its cells.
    pub fn inspect(&self, book: &Workbook, grade: &Grade) -> Option<Inspected> {
        grade.tally.as_ref()?;
        let found = grade.locations.iter().filter_map(|at: &Location| Some((&at.cell, at.address()?)));
        let anchors = self.inspections.as_ref().map(|given| given.anchors(book, found));
        Some(Inspected {
            findings: self.count(book, &anchors.unwrap_or_default()),
            fates: self.fates(book, grade),
        })
    }

    pub fn fates(&self, book: &Workbook, grade: &Grade) -> Vec<Fate> {
        self.tracker.as_ref().map(|tracker| tracker.fates(book, grade)).unwrap_or_default()
    }

    fn count(&self, book: &Workbook, anchors: &Anchors) -> Vec<FindingCounts> {
        // An inspection also runs the scenarios that the participant wrote, which are no part of static rules.
        let run = |part: &Configuration| {
            if part.rules.is_empty() {
                inspect_at(book, part, anchors)
            } else {
                part.rules.check(&book.without_scenario_sheets())
            }
        };
        let findings: Vec<_> = self.parts.iter().map(run).collect();
        let count = |parts: &Vec<usize>| {
            let mut counts = FindingCounts::new();
            for finding in parts.iter().flat_map(|&part| &findings[part]) {
                *counts.entry(finding.rule).or_default() += 1;
            }
            counts
        };
        self.recipes.iter().map(count).collect()
    }

    /// Inspections of the same kind, such as two sets of rules, are numbered.
    fn names(&self) -> Vec<String> {
        let kind = |parts: &Vec<usize>| {
            let checks = parts.iter().map(|&part| &self.parts[part]).flat_map(|part| {
                [
                    (!part.rules.is_empty()).then_some("static rules"),
                    (!part.scenarios.is_empty()).then_some("scenarios"),
                    (!part.validations.is_empty()).then_some("validation rules"),
                ]
            });
            Vec::from_iter(checks.flatten()).join(" with ")
        };
        let kinds: Vec<_> = self.recipes.iter().map(kind).collect();
        let name = |(index, own): (usize, &String)| {
            let count = |among: &[String]| among.iter().filter(|other| *other == own).count();
            if count(&kinds) == 1 { own.clone() } else { format!("{own} ({})", count(&kinds[..=index])) }
        };
        kinds.iter().enumerate().map(name).collect()
    }
}

fn place_in<T: PartialEq>(list: &mut Vec<T>, item: T) -> usize {
    list.iter().position(|known| *known == item).unwrap_or_else(|| {
        list.push(item);
        list.len() - 1
    })
}
