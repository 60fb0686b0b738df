//! The HTML page. The templates escape all text; only the figures and the style sheet go in as they are.

use std::collections::BTreeMap;

use minijinja::{Environment, context, value::Serde};
use serde::Serialize;
use sheetlab_model::{Check, Location, Place, Value};

use crate::{Participant, Report, figures::Figure, findings, words};

const TEMPLATES: [(&str, &str); 7] = [
    ("report.html", include_str!("../templates/report.html")),
    ("parts.html", include_str!("../templates/parts.html")),
    ("grades.html", include_str!("../templates/grades.html")),
    ("hypotheses.html", include_str!("../templates/hypotheses.html")),
    ("confidence.html", include_str!("../templates/confidence.html")),
    ("participants.html", include_str!("../templates/participants.html")),
    ("report.css", include_str!("../templates/report.css")),
];

/// Failed checks shown for one participant. More would only make the page too large to open.
const SHOWN_FAILURES: usize = 200;

/// A participant's cells and failed checks, as text.
#[derive(Serialize)]
struct Details<'a> {
    cells: Vec<Cell<'a>>,
    /// For each wrong output.
    failures: Vec<Failures<'a>>,
    failures_not_shown: usize,
}

#[derive(Serialize)]
struct Cell<'a> {
    location: &'a Location,
    place: String,
    uncertain: bool,
}

#[derive(Serialize)]
struct Failures<'a> {
    output: &'a str,
    place: String,
    /// Scenario, kind, expected value, actual value.
    checks: Vec<[String; 4]>,
}

pub(crate) fn render(report: &Report, figures: &[Figure]) -> Result<String, minijinja::Error> {
    let mut templates = Environment::new();
    for (name, source) in TEMPLATES {
        templates.add_template(name, source)?;
    }
    templates.add_filter("number", words::number);
    templates.add_filter("precise", words::precise);
    templates.add_filter("fixed", words::fixed);
    templates.add_filter("p_value", words::p_value);
    templates.add_filter("counted", words::counted);
    templates.add_function("share", words::share);
    let figures: BTreeMap<_, _> = figures.iter().map(|figure| (figure.name.as_str(), figure)).collect();
    let details: Vec<_> = report.participants.iter().map(details).collect();
    templates.get_template("report.html")?.render(context! {
        report => Serde(report),
        findings => Serde(findings::all(report)),
        figures => Serde(figures),
        details => Serde(details),
        version => env!("CARGO_PKG_VERSION"),
    })
}

fn details(participant: &Participant) -> Details<'_> {
    let grade = &participant.grade;
    let cells = grade.locations.iter().map(|location| Cell {
        location,
        place: place(location),
        uncertain: matches!(location.place, Place::Uncertain(_)),
    });
    let failed: Vec<_> = grade.checks.iter().filter(|check| !check.passed).collect();
    let mut room = SHOWN_FAILURES;
    let mut failures = Vec::new();
    for output in grade.tally.iter().flat_map(|tally| &tally.wrong_outputs) {
        let checks = failed.iter().filter(|check| check.output == *output).take(room);
        let checks: Vec<_> = checks.map(|check| row(check)).collect();
        room -= checks.len();
        if !checks.is_empty() {
            let location = grade.locations.iter().find(|location| location.cell == *output);
            failures.push(Failures {
                output: output.as_str(),
                place: location.map(place).unwrap_or_default(),
                checks,
            });
        }
    }
    Details {
        cells: cells.collect(),
        failures,
        failures_not_shown: failed.len().saturating_sub(SHOWN_FAILURES),
    }
}

fn row(check: &Check) -> [String; 4] {
    let actual = check.actual.as_ref().map_or_else(|| "absent".to_owned(), shown);
    [check.scenario.clone(), check.kind.to_string(), shown(&check.expected), actual]
}

/// Quotation marks tell the text “12” from the number 12.
fn shown(value: &Value) -> String {
    match value {
        Value::Empty => "empty".to_owned(),
        Value::Text(text) => format!("“{text}”"),
        other => other.to_string(),
    }
}

fn place(location: &Location) -> String {
    match &location.place {
        Place::Found(address) => address.to_string(),
        Place::Absent => "absent".to_owned(),
        Place::Uncertain(candidates) if candidates.is_empty() => "uncertain".to_owned(),
        Place::Uncertain(candidates) => {
            format!("perhaps {}", candidates.iter().map(ToString::to_string).collect::<Vec<_>>().join(" or "))
        }
    }
}
