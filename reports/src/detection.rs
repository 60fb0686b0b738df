//! What people found who were asked to report faulty cells.

use serde::Serialize;
use sheetlab_analysis::Effect;
use sheetlab_model::Address;

use crate::{
    Report, TaskSummary,
    findings::Finding,
    in_words,
    tables::{Cell, ResultTable},
    words::{by_condition, counted, effect, fixed, share},
};

/// The results of a fault-finding task. Only those count with a score and are not excluded.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct FaultFinding {
    /// The id, cell and kind of each fault that any handout has.
    pub faults: Vec<(String, Address, String)>,
    /// The kinds of these faults.
    pub kinds: Vec<String>,
    /// Each condition, if there are several.
    pub conditions: Vec<Finders>,
    /// All participants.
    pub everyone: Finders,
    /// The confident and the unconfident, if the study asks for confidence.
    pub by_confidence: Vec<DetectionRates>,
    /// The chance that somebody who found every fault is surer than somebody who did not.
    pub auc: Option<Effect>,
    /// Why confidence could not be counted.
    pub confidence_problem: Option<String>,
    /// Sound cells with the number of people who reported them, most frequent first.
    pub false_alarms: Vec<(Address, usize)>,
}

/// How one group did. Each person counts once in a mean.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct Finders {
    /// Those with a score.
    pub scored: usize,
    /// The mean recall of those whose handout had a fault.
    pub recall: Option<f64>,
    /// The mean precision of those who reported a cell.
    pub precision: Option<f64>,
    /// Those who reported no cell.
    pub silent: usize,
    /// The mean number of false alarms.
    pub false_alarms: Option<f64>,
    /// Which faults they found.
    pub rates: DetectionRates,
}

/// One group's finds. Each pair is how often something was found, and how often it was there to find.
#[derive(Debug, Clone, Default, Serialize)]
#[non_exhaustive]
pub struct DetectionRates {
    /// The group.
    pub name: String,
    /// For each of [`FaultFinding::faults`], with Wilson's interval.
    pub by_fault: Vec<([usize; 2], Option<Effect>)>,
    /// For each of [`FaultFinding::kinds`]. One person's finds are not independent, so there is no interval.
    pub by_kind: Vec<[usize; 2]>,
    /// All faults together.
    pub overall: [usize; 2],
    /// People who found every fault of their handout.
    pub found_all: [usize; 2],
}

fn percent(share: f64) -> String {
    format!("{}%", fixed(100.0 * share, 0))
}

impl Report {
    /// Whether workbooks are graded in any task, and not only reported cells scored.
    pub fn has_graded_task(&self) -> bool {
        self.fault_finding.is_none()
            && (self.tasks.is_empty() || self.tasks.iter().any(|task| task.fault_finding.is_none()))
    }

    /// What the fault-finding tasks found.
    pub(crate) fn detection_findings(&self) -> Vec<Finding> {
        let of_task = |task: &TaskSummary| {
            let Finding { lead, detail, .. } = task.fault_finding.as_ref()?.findings().into_iter().next()?;
            Some(Finding::new("tasks", format!("{}: {lead}", task.name), detail))
        };
        self.fault_finding
            .iter()
            .flat_map(FaultFinding::findings)
            .chain(self.tasks.iter().filter_map(of_task))
            .collect()
    }
}

impl FaultFinding {
    fn groups(&self) -> impl Iterator<Item = &Finders> {
        self.conditions.iter().chain([&self.everyone])
    }

    pub(crate) fn findings(&self) -> Vec<Finding> {
        let finding = |lead, detail| Finding::new("detection", lead, detail);
        let all = &self.everyone;
        let scored = counted(all.scored, "participant");
        let lead = match all.recall {
            _ if all.scored == 0 => return vec![finding("Nobody has a score.".into(), String::new())],
            Some(recall) => {
                format!("On average, the {scored} with a score found {} of the faults.", percent(recall))
            }
            None => format!("The {scored} with a score had no fault to find."),
        };
        let parts = Vec::from_iter(
            self.conditions.iter().filter_map(|group| Some((percent(group.recall?), &*group.rates.name))),
        );
        let mut detail =
            Vec::from_iter((!parts.is_empty()).then(|| format!("That is {}.", by_condition(parts))));
        detail.extend(all.precision.map(|mean| {
            format!("Of the cells that a participant reported, {} were faulty on average.", percent(mean))
        }));
        let mut findings = vec![finding(lead, detail.join(" "))];

        let rated = self.faults.iter().zip(&all.rates.by_fault);
        let rated =
            rated.filter_map(|((id, ..), (counts, rate))| Some((id, counts, rate.as_ref()?.estimate)));
        let hardest = rated.min_by(|a, b| a.2.total_cmp(&b.2)).filter(|(.., rate)| *rate < 1.0);
        findings.extend(hardest.filter(|_| self.faults.len() > 1).map(|(id, &[found, of], _)| {
            finding(
                format!("No fault was harder to find than “{}”.", in_words(id)),
                format!("It was found by {}.", share(found, of)),
            )
        }));
        if let [sure, unsure] = &self.by_confidence[..] {
            let [sure, unsure] = [sure, unsure].map(|group| share(group.overall[0], group.overall[1]));
            let auc = self.auc.map(|auc| {
                format!(
                    "Confidence tells who found every fault with an AUC of {}, where 0.5 is chance.",
                    effect(auc)
                )
            });
            let lead = format!("The confident found {sure} of their faults, and the unconfident {unsure}.");
            findings.push(finding(lead, auc.unwrap_or_default()));
        }
        findings
    }

    pub(crate) fn tables(&self) -> [ResultTable; 4] {
        let mut scores = ResultTable::new(
            "detection",
            "Means over the participants with a score. Those who reported nothing have no precision.",
            &["condition", "scored", "recall", "precision", "false_alarms", "reported_nothing", "found_all"],
        );
        for Finders { scored, recall, precision, silent, false_alarms, rates } in self.groups() {
            let means = [*recall, *precision, *false_alarms].map(Cell::from);
            let first = [rates.name.as_str().into(), (*scored).into()];
            scores.push(first.into_iter().chain(means).chain([*silent, rates.found_all[0]].map(Cell::from)));
        }
        let mut by_fault = ResultTable::new(
            "detection-by-fault",
            "Who found each fault, of those whose handout had it, with Wilson's 95% interval.",
            &["fault", "cell", "kind", "grouped_by", "group", "found", "of", "rate", "low", "high"],
        );
        let mut by_kind = ResultTable::new(
            "detection-by-kind",
            "How often the faults of each kind were found.",
            &["kind", "grouped_by", "group", "found", "of", "rate"],
        );
        let groups = self.groups().map(|group| ("condition", &group.rates));
        for (by, rates) in groups.chain(self.by_confidence.iter().map(|rates| ("confidence", rates))) {
            let counts = |[found, of]: [usize; 2]| {
                [by.into(), rates.name.as_str().into(), found.into(), of.into(), Cell::share(found, of)]
            };
            for ((id, cell, kind), (found, rate)) in self.faults.iter().zip(&rates.by_fault) {
                let names = [id.clone(), cell.to_string(), kind.clone()].map(Cell::from);
                let bounds = [rate.map(|rate| rate.low), rate.map(|rate| rate.high)].map(Cell::from);
                by_fault.push(names.into_iter().chain(counts(*found)).chain(bounds));
            }
            for (kind, found) in self.kinds.iter().zip(&rates.by_kind) {
                by_kind.push([kind.as_str().into()].into_iter().chain(counts(*found)));
            }
        }
        let mut alarms =
            ResultTable::new("false-alarms", "Sound cells that were reported.", &["cell", "participants"]);
        for (cell, count) in &self.false_alarms {
            alarms.push([cell.to_string().into(), (*count).into()]);
        }
        [scores, by_fault, by_kind, alarms]
    }
}
