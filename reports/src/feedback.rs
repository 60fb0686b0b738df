//! One participant's page of feedback.

use std::collections::BTreeMap;

use minijinja::{Environment, context, value::Serde};
use serde::Serialize;
use sheetlab_model::{CellId, Check, Grade, HiddenScenario, Location, ParticipantId, Role, Value, Verdict};

/// What one participant is told. It knows no condition and nobody else.
#[derive(Debug)]
#[non_exhaustive]
pub struct Feedback<'a> {
    title: &'a str,
    participant: &'a ParticipantId,
    grade: &'a Grade,
    /// Whether the participant is simulated.
    pub simulated: bool,
    /// The scenarios, if their names, inputs and expected values may be shown.
    pub hidden: Option<&'a [HiddenScenario]>,
    /// The points earned, and the most that can be.
    pub points: Option<[f64; 2]>,
    /// Wrong outputs that only inherit a slip, each with the outputs that are charged for it.
    pub follows: BTreeMap<CellId, Vec<CellId>>,
}

/// All that the template learns of an output.
#[derive(Serialize)]
struct Output<'a> {
    id: &'a CellId,
    address: Option<String>,
    wrong: bool,
    follows: Option<&'a Vec<CellId>>,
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
    /// Feedback without points or hidden values.
    pub fn new(title: &'a str, participant: &'a ParticipantId, grade: &'a Grade) -> Self {
        Self {
            title,
            participant,
            grade,
            simulated: false,
            hidden: None,
            points: None,
            follows: BTreeMap::new(),
        }
    }

    /// A self-contained HTML page. The grade's reason is left out, since it can name others.
    pub fn render(&self) -> std::io::Result<String> {
        let with = |role| self.grade.locations.iter().filter(move |location| location.role == role);
        let outputs: Vec<_> = with(Role::Output).filter_map(|location| self.output(location)).collect();
        let absent = with(Role::Input).filter(|location| location.address().is_none());
        let page = context! {
            title => self.title,
            participant => self.participant.as_str(),
            verdict => self.grade.verdict.to_string(),
            simulated => self.simulated,
            points => self.points.map(|[earned, most]| format!("{earned} of {most}")),
            outputs => Serde(outputs),
            absent_inputs => Serde(Vec::from_iter(absent.map(|location| &location.cell))),
        };
        let source = include_str!("../templates/feedback.html");
        Environment::new().render_named_str("feedback.html", source, page).map_err(std::io::Error::other)
    }

    fn output(&self, location: &'a Location) -> Option<Output<'_>> {
        let id = &location.cell;
        let checks: Vec<_> = self.grade.checks.iter().filter(|check| check.output == *id).collect();
        let wrong =
            self.grade.verdict == Verdict::Wrong && self.grade.tally.as_ref()?.wrong_outputs.contains(id);
        let failed = checks.iter().filter(|check| !check.passed);
        (!checks.is_empty()).then(|| Output {
            id,
            address: location.address().map(ToString::to_string),
            wrong,
            follows: self.follows.get(id),
            failures: failed.filter_map(|check| self.failure(check)).collect(),
        })
    }

    fn failure(&self, check: &'a Check) -> Option<Failure<'a>> {
        let scenario = self.hidden?.iter().find(|scenario| scenario.name == check.scenario)?;
        let inputs = scenario.inputs.iter().map(|(id, value)| format!("{id} = {}", shown(value)));
        Some(Failure {
            scenario: &check.scenario,
            inputs: Vec::from_iter(inputs).join(", "),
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
        other => other.to_string(),
    }
}
