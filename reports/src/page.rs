//! The HTML page. The templates escape all text; only the figures and the style sheet go in as they are.

use std::collections::BTreeMap;

use minijinja::{Environment, context, value::Serde};

use crate::{
    Report,
    figures::{self, Figure},
    findings, flow, patterns, words,
};

const TEMPLATES: &[(&str, &str)] = &[
    ("report.html", include_str!("../templates/report.html")),
    ("parts.html", include_str!("../templates/parts.html")),
    ("grades.html", include_str!("../templates/grades.html")),
    ("hypotheses.html", include_str!("../templates/hypotheses.html")),
    ("confidence.html", include_str!("../templates/confidence.html")),
    ("comparison.html", include_str!("../templates/comparison.html")),
    ("plan.html", include_str!("../templates/plan.html")),
    ("protection.html", include_str!("../templates/protection.html")),
    ("review.html", include_str!("../templates/review.html")),
    ("flow.html", include_str!("../templates/flow.html")),
    ("failures.html", include_str!("../templates/failures.html")),
    ("causes.html", include_str!("../templates/causes.html")),
    ("measures.html", include_str!("../templates/measures.html")),
    ("provenance.html", include_str!("../templates/provenance.html")),
    ("participants.html", include_str!("../templates/participants.html")),
    ("writing.html", include_str!("../templates/writing.html")),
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
    templates.add_function("share", words::share);
    let glyphs = figures::definitions(&figures.iter().flat_map(|figure| &figure.glyphs).copied().collect());
    let figures: BTreeMap<_, _> = figures.iter().map(|figure| (figure.name.as_str(), figure)).collect();
    let rows: BTreeMap<_, _> = report.participants.iter().map(|p| p.id.as_str()).zip(1_usize..).collect();
    templates.get_template("report.html")?.render(context! {
        report => Serde(report),
        findings => Serde(findings::all(report)),
        methods => findings::methods::paragraph(report),
        figures => Serde(figures),
        glyphs => glyphs,
        details => Serde(report.evidence.by_participant()),
        row_of => Serde(rows),
        flow => Serde(flow::steps(report)),
        losses => Serde(flow::losses(report)),
        patterns => Serde(patterns::of(report)),
        causes => Serde(crate::causes::Causes::of(report)),
        version => env!("CARGO_PKG_VERSION"),
    })
}
