//! The HTML page. The templates escape all text; only the figures and the style sheet go in as they are.

use std::collections::BTreeMap;

use minijinja::{Environment, Value, context, value::Serde};

use crate::{
    InputRole, Participant, Report, details,
    figures::{self, Figure},
    findings, in_words, labels, user_text, words,
};

/// Participants who have a row. With more, the page would be slow to open and no easier to read.
const MOST_PARTICIPANTS: usize = 1_000;
/// Rows of any other table that grows with the participants.
const MOST_ROWS: usize = 200;

const TEMPLATES: &[(&str, &str)] = &[
    ("report.html", include_str!("../templates/report.html")),
    ("parts.html", include_str!("../templates/parts.html")),
    ("findings.html", include_str!("../templates/findings.html")),
    ("appendix.html", include_str!("../templates/appendix.html")),
    ("outcomes.html", include_str!("../templates/outcomes.html")),
    ("patterns.html", include_str!("../templates/patterns.html")),
    ("scenarios.html", include_str!("../templates/scenarios.html")),
    ("seeded-faults.html", include_str!("../templates/seeded-faults.html")),
    ("grades.html", include_str!("../templates/grades.html")),
    ("tasks.html", include_str!("../templates/tasks.html")),
    ("hypotheses.html", include_str!("../templates/hypotheses.html")),
    ("confidence.html", include_str!("../templates/confidence.html")),
    ("comparison.html", include_str!("../templates/comparison.html")),
    ("plan.html", include_str!("../templates/plan.html")),
    ("protection.html", include_str!("../templates/protection.html")),
    ("over-time.html", include_str!("../templates/over-time.html")),
    ("review.html", include_str!("../templates/review.html")),
    ("flow.html", include_str!("../templates/flow.html")),
    ("failures.html", include_str!("../templates/failures.html")),
    ("causes.html", include_str!("../templates/causes.html")),
    ("measures.html", include_str!("../templates/measures.html")),
    ("provenance.html", include_str!("../templates/provenance.html")),
    ("participants.html", include_str!("../templates/participants.html")),
    ("writing.html", include_str!("../templates/writing.html")),
    ("detection.html", include_str!("../templates/detection.html")),
    ("report.js", include_str!("../templates/report.js")),
    ("report.css", include_str!("../templates/report.css")),
];

pub(crate) fn render(report: &Report, figures: &[Figure]) -> Result<String, minijinja::Error> {
    let mut templates = Environment::new();
    for (name, source) in TEMPLATES.iter().copied() {
        templates.add_template(name, source)?;
    }
    templates.add_filter("number", words::number);
    templates.add_filter("precise", words::precise);
    templates.add_filter("fixed", words::fixed);
    templates.add_filter("p_value", words::p_value);
    templates.add_filter("counted", words::counted);
    templates.add_filter("interval", words::bounds);
    templates.add_filter("measure", words::measure_of_key);
    templates.add_filter("clipped", user_text::clipped);
    templates.add_filter("in_words", in_words);
    templates.add_filter("backticks", |text: &str| {
        Value::from(Serde(Vec::from_iter(labels::between_backticks(text))))
    });
    let labels = report.labels.clone();
    templates.add_filter("label", move |id: &str| user_text::clipped(labels.of(&id.into())));
    templates.add_function("share", words::share);
    templates.add_global("most_rows", MOST_ROWS);
    templates.add_global("most_strata", figures::MOST_STRATA);
    let glyphs = figures::definitions(&figures.iter().flat_map(|figure| &figure.glyphs).copied().collect());
    let leading = figures::leading(figures).map(|figure| figure.name.as_str());
    let figures: BTreeMap<_, _> = figures.iter().map(|figure| (figure.name.as_str(), figure)).collect();
    // Each task's own page lists its attempts.
    let listed = if report.tasks.is_empty() { listed(&report.participants) } else { Vec::new() };
    let rows: BTreeMap<_, _> = listed.iter().map(|&(row, who)| (&who.id, row)).collect();
    let (submissions, other_inputs): (Vec<_>, Vec<_>) =
        report.provenance.inputs.iter().partition(|input| input.role == InputRole::Submission);
    let page = templates.get_template("report.html")?.render(context! {
        report => results(report),
        participants => Serde(listed),
        leading => leading,
        submissions => Serde(&submissions[..submissions.len().min(MOST_ROWS)]),
        submitted => submissions.len(),
        other_inputs => Serde(other_inputs),
        findings => Serde(findings::all(report)),
        methods => findings::methods::paragraph(report),
        figures => Serde(figures),
        glyphs => glyphs,
        details => Serde(report.evidence.by_participant()),
        row_of => Serde(rows),
        flow => Serde(&report.flow),
        losses => Serde(&report.losses),
        patterns => Serde(&report.patterns),
        causes => Serde(&report.causes),
        version => env!("CARGO_PKG_VERSION"),
    })?;
    Ok(user_text::in_page(&page))
}

/// The participants who have a row, in the study's order, each with their place in it from 1.
fn listed(participants: &[Participant]) -> Vec<(usize, &Participant)> {
    let mut listed = Vec::from_iter((1..).zip(participants));
    listed.sort_by_key(|(_, who)| details::urgency(who.verdict()));
    listed.truncate(MOST_PARTICIPANTS);
    listed.sort_by_key(|&(row, _)| row);
    listed
}

/// The report without its lists of all participants and all files, which the templates would copy.
fn results(report: &Report) -> Value {
    let writing = report.scenario_writing.as_ref().map(|writing| {
        context! {
            everyone => Serde(&writing.everyone),
            conditions => Serde(&writing.conditions),
            faults => Serde(&writing.faults),
            authors => Serde(&writing.authors[..writing.authors.len().min(MOST_ROWS)]),
            author_count => writing.authors.len(),
        }
    });
    context! {
        title => report.title.as_str(),
        simulated => report.simulated,
        forgives => report.forgives,
        participant_count => report.participants.len(),
        people => report.people(),
        unit => report.unit(),
        tasks => Serde(&report.tasks),
        task => report.task.as_deref(),
        outputs => Serde(&report.outputs),
        everyone => Serde(&report.everyone),
        conditions => Serde(&report.conditions),
        strata => Serde(&report.strata),
        shows_strata => figures::shows_strata(report),
        hypotheses => Serde(&report.hypotheses),
        confidence => Serde(&report.confidence),
        published => Serde(&report.published),
        plan => Serde(&report.plan),
        protection => Serde(&report.protection),
        over_time => Serde(&report.over_time),
        review => Serde(&report.review),
        descriptions => Serde(&report.descriptions),
        scenario_writing => writing,
        fault_finding => Serde(&report.fault_finding),
        has_graded_task => report.has_graded_task(),
        seed => report.provenance.seed,
        warnings => Serde(&report.warnings),
        notes => Serde(&report.notes),
    }
}
