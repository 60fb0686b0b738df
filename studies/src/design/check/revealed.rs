//! Which seeded faults each condition's inspection reveals.

use std::{
    collections::{BTreeSet, HashSet},
    fmt, slice,
};

use anyhow::Result;
use indexmap::IndexMap;
use serde::Serialize;
use sheetlab_fault_seeds::{Fault, seed};
use sheetlab_inspect::{Configuration, inspect};
use sheetlab_model::{Address, RuleId};
use sheetlab_workbook::Workbook;

use crate::{study::Task, task::inspection::Inspections, terminal::counted};

/// What one condition shows of the seeded faults.
#[derive(Serialize)]
pub struct Revealed {
    condition: String,
    /// For each fault, the rules whose findings it adds to those of the reference when it is seeded alone.
    faults: IndexMap<String, BTreeSet<RuleId>>,
    /// What participants see even if they mend everything.
    findings_without_faults: usize,
}

impl fmt::Display for Revealed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let revealed = self.faults.values().filter(|rules| !rules.is_empty()).count();
        write!(
            f,
            "The condition \"{}\" reveals {revealed} of {}:",
            self.condition,
            counted(self.faults.len(), "fault")
        )?;
        for (fault, rules) in &self.faults {
            let rules = Vec::from_iter(rules.iter().map(|rule| rule.as_str())).join(", ");
            write!(f, "\n    {fault}: {}", if rules.is_empty() { "not revealed" } else { &rules })?;
        }
        if self.findings_without_faults > 0 {
            write!(
                f,
                "\n    Even with no fault, it shows {}.",
                counted(self.findings_without_faults, "finding")
            )?;
        }
        Ok(())
    }
}

pub fn by_each_condition(task: &Task, inspections: &Inspections) -> Result<Vec<Revealed>> {
    let is_unaided = task.finding.is_some() && !task.conditions.iter().any(|own| own.has_inspection());
    if task.conditions.is_empty() || is_unaided {
        return Ok(Vec::new());
    }
    let with = |faults: &[Fault]| -> Result<Workbook> {
        let seeded = Workbook::from_bytes(seed(inspections.reference, faults)?)?;
        Ok(Workbook::from_bytes(seeded.plant(&inspections.named_cells(), &[])?)?)
    };
    let (reference, mut conditions) = (with(&[])?, Vec::new());
    for condition in &task.conditions {
        let configuration = inspections.configuration(condition);
        let revealed = Revealed {
            condition: condition.name.clone(),
            faults: IndexMap::new(),
            findings_without_faults: inspect(&reference, &configuration).len(),
        };
        conditions.push((alarms(&reference, &configuration), configuration, revealed));
    }
    for fault in task.faults.iter().map(|table| table.get_ref()) {
        let faulty = with(slice::from_ref(fault))?;
        for (before, configuration, revealed) in &mut conditions {
            let added = alarms(&faulty, configuration).difference(before).map(|(rule, ..)| *rule).collect();
            revealed.faults.insert(fault.id.clone(), added);
        }
    }
    Ok(conditions.into_iter().map(|(.., revealed)| revealed).collect())
}

/// The findings that point to a fault, without their wording, which changes with every value.
///
/// A static rule that also flags the fault-free cell reveals nothing, whatever it names there.
fn alarms(book: &Workbook, configuration: &Configuration) -> HashSet<(RuleId, Address, String)> {
    let findings = inspect(book, configuration).into_iter();
    findings
        .filter(|finding| finding.rule.is_alarm())
        .map(|finding| {
            let subject = if finding.rule.is_static() { String::new() } else { finding.subject };
            (finding.rule, finding.cell, subject)
        })
        .collect()
}
