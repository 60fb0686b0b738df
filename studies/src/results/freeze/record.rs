//! Everything that decides a grade or a test, in words. A frozen plan is compared with a study by these words,
//! so changing them needs a new format.

use std::collections::BTreeMap;

use serde::Serialize;
use sheetlab_analysis::{Exclusion, Hypothesis};
use sheetlab_model::{CellId, Role};
use sheetlab_reports::Deviation;

use crate::{
    files::hash::sha256,
    study::{Study, Task},
};

pub const SUBMISSIONS: &str = "Submissions";
/// Its properties are ids, with a path each.
pub const CHOSEN: &str = "Chosen files";
pub const TASKS: &str = "Tasks";
const STEP: &str = "Step";
pub const ASSIGNMENT: &str = "Assignment";

/// For each subject, such as a hypothesis, its properties.
pub type Record = BTreeMap<String, BTreeMap<String, String>>;

pub fn of(study: &Study) -> Record {
    let mut record = Record::new();
    let mut add = |subject, properties: Vec<(&str, String)>| note(&mut record, subject, properties);
    for (name, own) in &study.hypotheses {
        add(format!("Hypothesis “{name}”"), hypothesis(own));
    }
    for rule in &study.exclusions {
        add(format!("Exclusion: {rule}"), Vec::new());
    }
    if let Some(scale) = &study.confidence {
        let properties = vec![
            ("column", scale.column.clone()),
            ("confident", scale.confident.join(", ")),
            ("unconfident", scale.unconfident.join(", ")),
            ("conditions", scale.compare.as_ref().map(|pair| pair.join(" against ")).unwrap_or_default()),
        ];
        add("Confidence".into(), properties);
    }
    if let Some(design) = study.participants.as_ref().map(|people| people.design.clone()) {
        let [condition, stratum] = [design.condition, design.stratum].map(Option::unwrap_or_default);
        add("Participants".into(), vec![("column of conditions", condition), ("column of strata", stratum)]);
    }
    for (subject, rules) in study.participants.iter().flat_map(|people| &people.rules) {
        add(subject.clone(), rules.iter().map(|(name, value)| (name.as_str(), value.clone())).collect());
    }
    for question in &study.triage.pretest.question {
        add(format!("Pre-test question “{}”", question.column), vec![("scoring", compact(&question))]);
    }
    for track in &study.triage.pretest.track {
        add(format!("Track “{}”", track.name), vec![("rule", compact(&track))]);
    }
    if study.conditions.len() > 1 {
        add(ASSIGNMENT.into(), vec![("randomisation", study.triage.assignment.words())]);
    }
    for condition in &study.conditions {
        let set = Some(condition.rules.to_string()).filter(|name| !name.starts_with('{'));
        let rules = set.unwrap_or_else(|| compact(&condition.rules));
        let mut properties = vec![("rules", rules), ("scenarios", word(&condition.scenarios))];
        properties.extend(condition.diagnosis.then(|| ("diagnosis", word(&condition.diagnosis))));
        add(format!("Condition “{}”", condition.name), properties);
    }
    for (step, number) in study.way.steps.iter().filter(|step| step.is_written()).zip(1_u32..) {
        let mut properties =
            vec![("number", number.to_string()), ("SHA-256 of its text", sha256(step.text.as_bytes()))];
        properties.extend(step.words(&study.tasks));
        add(format!("{STEP} “{}”", step.name), properties);
    }
    add("Study".into(), vec![("seed", study.seed.to_string())]);
    if study.has_tasks() {
        let names = Vec::from_iter(study.tasks.iter().filter_map(|task| task.name.as_deref()));
        add(TASKS.into(), vec![("names", names.join(", "))]);
    }
    study.tasks.iter().for_each(|task| add_task(&mut record, task));
    record
}

fn note(record: &mut Record, subject: String, properties: Vec<(&str, String)>) {
    let stated = properties.into_iter().filter(|(_, value)| !value.is_empty());
    record.entry(subject).or_default().extend(stated.map(|(name, value)| (name.to_owned(), value)));
}

fn add_task(record: &mut Record, task: &Task) {
    let mut add =
        |subject: String, properties: Vec<(&str, String)>| note(record, task.labelled(subject), properties);
    let rules = &task.file_rules;
    let names = Vec::from_iter(rules.names.iter().map(ToString::to_string)).join(", ");
    let mut matching = vec![("columns of names", names), ("several files", rules.several().into())];
    matching.extend(rules.team.as_ref().map(|team| ("column of teams", team.to_string())));
    add(SUBMISSIONS.into(), matching);
    if !rules.choose.is_empty() {
        add(CHOSEN.into(), rules.choose.iter().map(|(id, file)| (id.as_str(), file.clone())).collect());
    }
    for rule in task.validations.iter().map(|spanned| spanned.get_ref()) {
        let given = task.conditions.iter().filter(|condition| condition.validations);
        let conditions = given.map(|condition| condition.name.as_str()).collect::<Vec<_>>().join(", ");
        let properties = vec![("conditions", conditions), ("rule", compact(&rule))];
        add(format!("Validation rule “{}”", rule.name), properties);
    }
    for hidden in task.hidden.iter().map(|spanned| spanned.get_ref()) {
        let properties = vec![
            ("kind", word(&hidden.kind)),
            ("inputs", values(&hidden.inputs)),
            ("checks", ids(&hidden.check)),
        ];
        add(format!("Hidden scenario “{}”", hidden.name), properties);
    }
    for visible in task.visible.iter().map(|spanned| spanned.get_ref()) {
        let mut properties = vec![
            ("inputs", values(&visible.inputs)),
            ("checks", ids(&visible.check)),
            ("expected", values(&visible.expected)),
        ];
        if !visible.intermediates.is_empty() {
            properties.push(("intermediates", values(&visible.intermediates)));
        }
        add(format!("Visible scenario “{}”", visible.name), properties);
    }
    for cell in task.cells.iter().map(|spanned| spanned.get_ref()) {
        let mut properties = vec![("cell", cell.address.to_string()), ("labels", cell.aliases.join(", "))];
        properties.extend(cell.prescribed.then(|| ("prescribed", word(&cell.prescribed))));
        if cell.role == Role::Output {
            let tolerance = cell.tolerance;
            properties.push((
                "tolerance",
                format!("absolute {}, relative {}", tolerance.absolute, tolerance.relative),
            ));
        }
        add(
            format!("{} “{}”", if cell.role == Role::Output { "Output" } else { "Input" }, cell.id),
            properties,
        );
    }
    if let Some(writing) = &task.writing {
        let ranges = writing.plausible.iter().map(|(id, [low, high])| format!("{id} = {low} to {high}"));
        let properties = vec![
            ("conditions", writing.conditions.as_ref().map_or("all".into(), |names| names.join(", "))),
            ("tested", ids(&writing.tested)),
            ("plausible", ranges.collect::<Vec<_>>().join(", ")),
        ];
        add("Scenario writing".into(), properties);
    }
    if let Some(cap) = task.cap_minutes {
        add("Times".into(), vec![("cap in minutes", cap.to_string())]);
    }
    if let Some(finding) = &task.finding {
        let colours = Vec::from_iter(finding.colours.iter().map(ToString::to_string)).join(", ");
        let column = finding.version_column.as_ref().map(ToString::to_string).unwrap_or_default();
        add("Fault finding".into(), vec![("colours", colours), ("column of versions", column)]);
        for (name, faults) in
            finding.versions.iter().filter_map(|own| Some((own.name.as_ref()?, &own.faults)))
        {
            add(format!("Version “{name}”"), vec![("faults", faults.join(", "))]);
        }
    }
    if task.points.is_stated {
        let credit = word(&task.points.follow_through);
        add("Points".into(), vec![("outputs", values(&task.points.worth)), ("follow-through", credit)]);
    }
    for fault in task.faults.iter().map(|spanned| spanned.get_ref()) {
        let mut properties = vec![("cell", fault.cell.to_string()), ("formula", fault.formula.clone())];
        properties.extend(fault.operator.map(|operator| ("operator", operator.to_string())));
        properties.extend(fault.severity.map(|severity| ("severity", severity.to_string())));
        add(format!("Fault “{}”", fault.id), properties);
    }
    let books = &task.workbooks;
    let reference = books.reference.iter().map(|book| ("Reference workbook".to_owned(), book));
    let accepted = books.accepted.iter().map(|book| (format!("Accepted workbook “{}”", book.name), book));
    for (subject, book) in
        reference.chain([("Solution workbook".to_owned(), &books.solution)]).chain(accepted)
    {
        add(subject, vec![("SHA-256", sha256(&book.bytes))]);
    }
    if books.keep_notes || !books.keep_hidden.is_empty() {
        let properties = vec![
            ("hidden parts kept", books.keep_hidden.join(", ")),
            ("notes kept", word(&books.keep_notes)),
        ];
        add("Handout".into(), properties);
    }
}

/// The rules that a replication package has applied to its table and files, and so no longer states.
pub fn applied(study: &Study) -> Record {
    let tables =
        Vec::from_iter(study.participants.iter().flat_map(|people| &people.rules).map(|rules| &rules.0));
    let mut record = of(study);
    record.retain(|subject, _| {
        tables.contains(&subject)
            || subject.starts_with(&format!("{STEP} “"))
            || [SUBMISSIONS, CHOSEN].iter().any(|end| subject.ends_with(end))
    });
    record.values_mut().for_each(|rules| rules.retain(|name, _| !name.starts_with("column of ")));
    record
}

fn hypothesis(hypothesis: &Hypothesis) -> Vec<(&'static str, String)> {
    let mut exclusions: Vec<_> = hypothesis.exclude.iter().map(Exclusion::to_string).collect();
    exclusions.sort();
    vec![
        ("outcome", hypothesis.quantity()),
        ("conditions", hypothesis.compare.join(" against ")),
        ("column of groups", hypothesis.by.clone().unwrap_or_default()),
        ("fixed value", hypothesis.against.map(|value| value.to_string()).unwrap_or_default()),
        ("test", hypothesis.test.map_or("the default for the outcome".to_owned(), |test| test.to_string())),
        ("covariates", hypothesis.covariates.join(", ")),
        ("direction", word(&hypothesis.direction)),
        ("alpha", hypothesis.alpha.to_string()),
        ("role", if hypothesis.exploratory { "exploratory" } else { "primary" }.to_owned()),
        ("exclusions", exclusions.join("; ")),
    ]
}

/// The keys are sorted here, since any dependency could turn on serde_json's `preserve_order`.
fn compact(value: &impl Serialize) -> String {
    let mut json = serde_json::json!(value);
    json.sort_all_objects();
    json.to_string()
}

fn word(value: &impl Serialize) -> String {
    match serde_json::json!(value) {
        serde_json::Value::String(text) => text,
        other => other.to_string(),
    }
}

fn values(values: &BTreeMap<impl std::fmt::Display, impl serde::Serialize>) -> String {
    values.iter().map(|(id, value)| format!("{id} = {}", compact(value))).collect::<Vec<_>>().join(", ")
}

fn ids(ids: &[CellId]) -> String {
    let mut ids: Vec<_> = ids.iter().map(CellId::as_str).collect();
    ids.sort_unstable();
    ids.join(", ")
}

/// Every difference, by subject.
pub fn deviations(frozen: &Record, now: &Record) -> Vec<Deviation> {
    let whole = |properties: &BTreeMap<String, String>| {
        let stated: Vec<_> = properties.iter().map(|(name, value)| format!("{name}: {value}")).collect();
        if stated.is_empty() { "in the plan".to_owned() } else { stated.join("; ") }
    };
    let mut deviations = Vec::new();
    for (subject, before, after) in differences(&with_line_feeds(frozen), &with_line_feeds(now)) {
        let deviation = |property, frozen, now| Deviation::new(subject.clone(), property, frozen, now);
        match before.zip(after) {
            None => deviations.push(deviation(None, before.map(whole), after.map(whole))),
            Some((before, after)) => deviations.extend(
                differences(before, after)
                    .map(|(name, a, b)| deviation(Some(name.clone()), a.cloned(), b.cloned())),
            ),
        }
    }
    deviations
}

/// A plan may hold the ends of lines that its study file had on Windows, as they are or in JSON.
fn with_line_feeds(record: &Record) -> Record {
    let mut record = record.clone();
    for value in record.values_mut().flat_map(BTreeMap::values_mut) {
        *value = value.replace("\r\n", "\n").replace(r"\r\n", r"\n");
    }
    record
}

fn differences<'a, T: PartialEq>(
    before: &'a BTreeMap<String, T>,
    after: &'a BTreeMap<String, T>,
) -> impl Iterator<Item = (&'a String, Option<&'a T>, Option<&'a T>)> {
    let keys = before.keys().chain(after.keys().filter(|key| !before.contains_key(*key)));
    keys.map(|key| (key, before.get(key), after.get(key))).filter(|(_, before, after)| before != after)
}
