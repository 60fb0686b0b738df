//! One participant's page of feedback.

use std::collections::BTreeMap;

use minijinja::{Environment, context, value::Serde};
use serde::Serialize;
use sheetlab_model::{
    CalculatedBy, CellId, Check, Grade, HiddenScenario, Location, ParticipantId, Place, Role, Value,
};

use crate::{Labels, user_text};

/// What one participant is told. It knows no condition and nobody else.
#[derive(Debug)]
#[non_exhaustive]
pub struct Feedback<'a> {
    title: &'a str,
    participant: &'a ParticipantId,
    grade: &'a Grade,
    outputs: &'a [CellId],
    labels: &'a Labels,
    /// Whether the participant is simulated.
    pub simulated: bool,
    /// The scenarios, if their names, inputs and expected values may be shown.
    pub hidden: Option<&'a [HiddenScenario]>,
    /// The points earned, and the most that can be.
    pub points: Option<[f64; 2]>,
    /// Wrong outputs that only inherit a slip, each with the outputs that are charged for it.
    pub follows: BTreeMap<CellId, Vec<CellId>>,
    /// Why the workbook is likely wrong: empty if nothing is known, `None` if it was not asked.
    pub causes: Option<Vec<crate::LikelyCause>>,
    /// In a fault-finding task, the cells of the faults that were missed. They are shown only with [`Self::hidden`].
    pub missed: Vec<&'a sheetlab_model::Address>,
}

/// All that the template learns of a cause. The id of a seeded fault can give its repair away.
#[derive(Serialize)]
struct Hint<'a> {
    text: &'a str,
    places: Vec<String>,
    outputs: Vec<&'a str>,
}

/// All that the template learns of an output.
#[derive(Serialize)]
struct Output<'a> {
    label: &'a str,
    address: Option<String>,
    absent: bool,
    wrong: bool,
    follows: Option<Vec<&'a str>>,
    failures: Vec<Failure<'a>>,
}

#[derive(Serialize)]
struct Failure<'a> {
    scenario: &'a str,
    inputs: String,
    expected: String,
    actual: String,
}

impl<'a> Feedback<'a> {
    /// Feedback on the `outputs` that are graded, without points or hidden values.
    pub fn new(
        title: &'a str,
        participant: &'a ParticipantId,
        grade: &'a Grade,
        outputs: &'a [CellId],
        labels: &'a Labels,
    ) -> Self {
        Self {
            title,
            participant,
            grade,
            outputs,
            labels,
            simulated: false,
            hidden: None,
            points: None,
            follows: BTreeMap::new(),
            causes: None,
            missed: Vec::new(),
        }
    }

    /// A self-contained HTML page. The grade's reason is left out, since it can name others.
    pub fn render(&self) -> std::io::Result<String> {
        let outputs: Vec<_> = self.outputs.iter().map(|id| self.output(id)).collect();
        let absent =
            self.grade.locations.iter().filter(|at| at.role == Role::Input && at.place == Place::Absent);
        let hints = self.causes.iter().flatten();
        let hints = hints.map(|cause| Hint {
            text: &cause.hint,
            places: cause.places(self.labels),
            outputs: self.labelled(&cause.outputs),
        });
        let page = context! {
            hints => Serde(Vec::from_iter(hints)),
            has_causes => self.causes.is_some(),
            title => self.title,
            found => self.grade.detection.as_ref().map(|own| context! {
                count => own.found(),
                of => own.faults.len(),
                false_alarms => Serde(&own.false_alarms),
                missed => Serde(self.hidden.map(|_| &self.missed)),
            }),
            participant => self.participant.as_str(),
            verdict => self.grade.verdict.to_string(),
            rated => self.grade.tally.as_ref().is_some_and(|tally| tally.calculated_by == CalculatedBy::Rater),
            simulated => self.simulated,
            points => self.points.map(|[earned, most]| format!("{earned} of {most}")),
            outputs => Serde(outputs),
            absent_inputs => Serde(Vec::from_iter(absent.map(|location| self.labels.of(&location.cell)))),
        };
        let source = include_str!("../templates/feedback.html");
        let page = Environment::new()
            .render_named_str("feedback.html", source, page)
            .map_err(std::io::Error::other)?;
        Ok(user_text::in_page(&page))
    }

    fn labelled<'b>(&'b self, cells: &'b [CellId]) -> Vec<&'b str> {
        cells.iter().map(|id| self.labels.of(id)).collect()
    }

    fn output(&self, id: &'a CellId) -> Output<'_> {
        let location = self.grade.locations.iter().find(|location| location.cell == *id);
        let failed = self.grade.checks.iter().filter(|check| check.output == *id && !check.passed);
        Output {
            label: self.labels.of(id),
            address: location.and_then(Location::address).map(ToString::to_string),
            absent: location.is_some_and(|location| location.place == Place::Absent),
            wrong: self.grade.tally.as_ref().is_some_and(|tally| tally.wrong_outputs.contains(id)),
            follows: self.follows.get(id).map(|charged| self.labelled(charged)),
            failures: failed.filter_map(|check| self.failure(check)).collect(),
        }
    }

    fn failure(&self, check: &'a Check) -> Option<Failure<'a>> {
        let scenario = self.hidden?.iter().find(|scenario| scenario.name == check.scenario)?;
        let inputs =
            scenario.inputs.iter().map(|(id, value)| format!("{}: {}", self.labels.of(id), shown(value)));
        Some(Failure {
            scenario: &check.scenario,
            inputs: Vec::from_iter(inputs).join("; "),
            expected: shown(&check.expected),
            actual: shown(check.actual.as_ref()?),
        })
    }
}

/// Without the noise of binary fractions.
fn shown(value: &Value) -> String {
    match value {
        Value::Number(number) => format!("{number:.12e}").parse().unwrap_or(*number).to_string(),
        Value::Empty => "(empty)".to_owned(),
        other => user_text::clipped(&other.to_string()),
    }
}
