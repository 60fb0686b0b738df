//! The one result structure that feeds the page and every figure.

use serde::{Serialize, Serializer, ser::SerializeMap};
use sheetlab_analysis::{
    Calibration, Comparison, ConfidenceScale, Family, Hypothesis, SelfAssessment, Stratified,
};
use sheetlab_model::{CellId, Grade, ParticipantId};

use crate::{AppliedExclusion, FrozenPlan, Participant, Published, Unassigned, details::Evidence};

/// Everything that a study found.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Report {
    /// The study's title.
    pub title: String,
    /// Whether the participants are simulated. The page and every figure then say so.
    pub simulated: bool,
    /// Whether the study accepts variants of its solution, so that grades also have a strict form.
    pub forgives: bool,
    /// The outputs, in the study's order.
    pub outputs: Vec<CellId>,
    /// What the inputs and outputs are called.
    pub labels: crate::Labels,
    /// The tasks, if this is the report of a study with several. Each of [`Self::participants`] is then one attempt.
    pub tasks: Vec<crate::TaskSummary>,
    /// The task's name, if this is the report of one task of such a study.
    pub task: Option<String>,
    /// The grades of all participants.
    pub everyone: Counts,
    /// The grades of each condition; empty in a study without conditions.
    pub conditions: Vec<Counts>,
    /// The grades of each condition within each stratum; empty without strata.
    pub strata: Vec<Counts>,
    /// The hypotheses, in the study's order.
    pub hypotheses: Vec<HypothesisResult>,
    /// Confidence against correctness, if the study asks for it.
    pub confidence: Option<ConfidenceResult>,
    /// Results of other studies to compare with.
    pub published: Vec<Published>,
    /// The rules that leave participants out of every result.
    pub exclusions: Vec<AppliedExclusion>,
    /// Those whose condition is empty or unknown.
    pub unassigned: Vec<Unassigned>,
    /// How conditions were drawn, in words for the methods paragraph.
    pub randomisation: Option<String>,
    /// What participants were given, in sentences for the methods paragraph.
    pub procedure: Vec<String>,
    /// What was changed by hand after the draw.
    pub reassignments: Vec<crate::Deviation>,
    /// The frozen plan, if there is one.
    pub plan: Option<FrozenPlan>,
    /// What inspection finds, and what became of the seeded faults.
    pub protection: crate::Protection,
    /// Correctness over time, for each task whose work was recorded.
    pub over_time: Vec<crate::OverTime>,
    /// What raters decided.
    pub review: crate::Review,
    /// Every participant.
    pub participants: Vec<Participant>,
    /// Each condition from assignment to analysis, and last everyone.
    pub flow: Vec<crate::Steps>,
    /// Who is left out. Somebody who has no grade and is also excluded appears twice.
    pub losses: Vec<crate::Loss>,
    /// The [labels](Participant::label) of those who handed in the handout as it was.
    pub untouched: Vec<String>,
    /// The labels of each group of others whose files have the same bytes.
    pub identical: Vec<Vec<String>>,
    /// The patterns of failure of those who are not excluded, the most common first.
    pub patterns: Vec<crate::Pattern>,
    /// The likely causes, if any were sought.
    pub causes: Option<crate::Causes>,
    /// The columns that the study asks to see as figures.
    pub descriptions: Vec<crate::Description>,
    /// The scenarios that participants wrote, if the study asks for any.
    pub scenario_writing: Option<crate::ScenarioWriting>,
    /// What people found, if this is the report of a fault-finding task.
    pub fault_finding: Option<crate::FaultFinding>,
    /// What the report was made from.
    pub provenance: crate::Provenance,
    /// Sentences on problems with the data that a reader must know.
    pub warnings: Vec<String>,
    /// Sentences on people who take no part, as the study planned it. They need no attention.
    pub notes: Vec<String>,
    pub(crate) evidence: Evidence,
}

impl Report {
    /// A report without participants.
    pub fn new(title: &str) -> Self {
        Self {
            title: title.to_owned(),
            simulated: false,
            forgives: false,
            outputs: Vec::new(),
            labels: crate::Labels::default(),
            tasks: Vec::new(),
            task: None,
            everyone: Counts::default(),
            conditions: Vec::new(),
            strata: Vec::new(),
            hypotheses: Vec::new(),
            confidence: None,
            published: Vec::new(),
            exclusions: Vec::new(),
            unassigned: Vec::new(),
            randomisation: None,
            procedure: Vec::new(),
            reassignments: Vec::new(),
            plan: None,
            over_time: Vec::new(),
            review: crate::Review::default(),
            protection: crate::Protection::default(),
            participants: Vec::new(),
            flow: Vec::new(),
            losses: Vec::new(),
            untouched: Vec::new(),
            identical: Vec::new(),
            patterns: Vec::new(),
            causes: None,
            descriptions: Vec::new(),
            scenario_writing: None,
            fault_finding: None,
            provenance: crate::Provenance::default(),
            warnings: Vec::new(),
            notes: Vec::new(),
            evidence: Evidence::default(),
        }
    }

    /// What each of [`Self::participants`] is.
    pub(crate) fn unit(&self) -> &'static str {
        if self.tasks.is_empty() { "participant" } else { "attempt" }
    }

    /// The conditions, or everyone as one group.
    pub fn groups(&self) -> &[Counts] {
        if self.conditions.is_empty() { std::slice::from_ref(&self.everyone) } else { &self.conditions }
    }

    pub(crate) fn primary_hypotheses(&self) -> impl Iterator<Item = &HypothesisResult> {
        self.hypotheses.iter().filter(|tested| !tested.hypothesis.exploratory)
    }

    /// The number of different people.
    pub(crate) fn people(&self) -> usize {
        std::collections::HashSet::<_>::from_iter(self.participants.iter().map(|one| &one.id)).len()
    }

    /// Offers a participant's checks and cells to the page. Call it once for each, in order.
    ///
    /// The report keeps a fixed amount, however many grades it is given: open reviews first, then wrong workbooks.
    pub fn keep_evidence(&mut self, id: &ParticipantId, grade: &Grade) {
        self.evidence.offer(id, grade);
    }
}

/// The grades of a group of participants, counted.
#[derive(Debug, Clone, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Counts {
    /// The group's condition, if it is limited to one.
    pub condition: Option<String>,
    /// The group's stratum, if it is limited to one.
    pub stratum: Option<String>,
    /// Its size, which is the sum of the verdicts.
    pub participants: usize,
    /// Workbooks that passed every check.
    pub correct: usize,
    /// Workbooks with a wrong output.
    pub wrong: usize,
    /// Answers to a fault-finding task that have a score.
    pub scored: usize,
    /// Workbooks that a person must look at.
    pub review: usize,
    /// Files that cannot be read.
    pub unreadable: usize,
    /// Participants without a file.
    pub missing: usize,
    /// Workbooks that are correct against the solution alone.
    pub strictly_correct: usize,
    /// How many workbooks have 0, 1, 2 … wrong outputs.
    pub by_wrong_outputs: Vec<usize>,
    /// For each of [`Report::outputs`], the workbooks in which it is wrong.
    pub by_output: Vec<usize>,
}

impl Counts {
    /// Workbooks that are correct or wrong.
    pub fn graded(&self) -> usize {
        self.correct + self.wrong
    }

    pub(crate) fn ungraded(&self) -> usize {
        self.review + self.unreadable + self.missing
    }

    /// Its condition, or `everyone`.
    pub fn name(&self) -> &str {
        self.condition.as_deref().unwrap_or("everyone")
    }
}

/// A result under the study's grading, and under strict grading where that can differ.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct BothWays<T> {
    /// With the accepted variants.
    pub accepted: T,
    /// Against the solution alone; `None` if nothing is forgiven or the result does not rest on grades.
    pub strict: Option<T>,
}

/// A hypothesis and its tests.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct HypothesisResult {
    /// The researcher's name for it.
    pub name: String,
    /// What was compared.
    pub hypothesis: Hypothesis,
    /// The comparisons, or why there are none.
    #[serde(flatten, serialize_with = "result_or_problem")]
    pub result: Result<BothWays<Stratified<Comparison>>, String>,
    /// Whether its columns count a forgiven fault as correct.
    pub forgives: bool,
    /// Its effect pooled with published ones, for each measure that those have.
    pub families: Vec<BothWays<Family>>,
}

impl HypothesisResult {
    /// A named hypothesis, with what testing it gave.
    pub fn new(
        name: String,
        hypothesis: Hypothesis,
        result: Result<BothWays<Stratified<Comparison>>, String>,
    ) -> Self {
        Self { name, hypothesis, result, forgives: false, families: Vec::new() }
    }
}

/// Confidence against correctness.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct ConfidenceResult {
    /// What counted as confident.
    pub scale: ConfidenceScale,
    /// The counts of each condition, or why there are none.
    #[serde(flatten, serialize_with = "result_or_problem")]
    pub result: Result<BothWays<Stratified<Vec<SelfAssessment>>>, String>,
    /// The tests of the counts, and the AUC.
    pub calibration: Option<BothWays<Calibration>>,
}

impl ConfidenceResult {
    /// The counts on a scale, with their tests.
    pub fn new(
        scale: ConfidenceScale,
        result: Result<BothWays<Stratified<Vec<SelfAssessment>>>, String>,
        calibration: Option<BothWays<Calibration>>,
    ) -> Self {
        Self { scale, result, calibration }
    }
}

/// The keys `result` and `problem`, one of them null.
fn result_or_problem<T: Serialize, S: Serializer>(
    result: &Result<T, String>,
    to: S,
) -> Result<S::Ok, S::Error> {
    let mut map = to.serialize_map(Some(2))?;
    map.serialize_entry("result", &result.as_ref().ok())?;
    map.serialize_entry("problem", &result.as_ref().err())?;
    map.end()
}
