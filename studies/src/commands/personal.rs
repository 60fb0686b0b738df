//! `sheetlab prepare --each`: a handout and a kit for each participant, named after their id alone.

use std::{
    collections::{HashMap, HashSet},
    iter,
    path::Path,
};

use anyhow::{Context, Result, ensure};
use serde_json::json;
use sheetlab_analysis::to_csv;
use sheetlab_model::ParticipantId;

use super::for_each_task;
use crate::{
    conduct::live::kit,
    files::{file_name, output::Output},
    study::{Attempt, Participants, Study, Task, TaskId, same_name},
    task::inspection::Inspections,
    terminal::{Summary, counted},
};

pub fn run(study: &Study, out: &Output, program: Option<&Path>) -> Result<Summary> {
    let people = study.participants.as_ref().context("--each needs `[participants]` in the study")?;
    let mut schedule = HashMap::new();
    let mut summary = for_each_task(study, |task| {
        of_task((study, people), task, &task.output(out), program, &mut schedule)
    })?;
    if study.has_tasks() {
        let rows = people.attempts.iter().filter_map(|Attempt { participant, task, period, condition }| {
            let handout = schedule.get(&(participant, *task))?;
            let known =
                [period, &study.tasks[task.0].name, condition].map(|text| text.clone().unwrap_or_default());
            Some([&[participant.to_string()][..], &known, std::slice::from_ref(handout)].concat())
        });
        let header = ["participant", "period", "task", "condition", "handout"].map(String::from).into();
        let path = out.write("schedule.csv", &to_csv(iter::once(header).chain(rows)))?;
        summary.text += &format!("\n{} says who gets which handout in each period.", path.display());
    }
    Ok(summary)
}

/// Notes the path of each handout, below the study's output, in `schedule`.
fn of_task<'a>(
    (study, people): (&'a Study, &Participants),
    task: &Task,
    out: &Output,
    program: Option<&Path>,
    schedule: &mut HashMap<(&'a ParticipantId, TaskId), String>,
) -> Result<Summary> {
    let mut left_out = task.problems();
    let mut inspections =
        Inspections::of(task, &mut left_out)?.context("a handout needs `workbooks.reference`")?;
    let (extension, account) = (inspections.extension(), inspections.left_out.account(inspections.reference));
    let mut warnings = study.triage.warnings.clone();
    if left_out.len() > 0 && study.conditions.iter().any(|condition| condition.scenarios) {
        warnings.push("Parts of the visible scenarios were left out: `sheetlab check` says which.".into());
    }
    let key = crate::task::answer_key::write(task, out, &inspections.seeded)?;
    let (mut handouts, mut kits, mut names, mut unassigned) =
        (Vec::new(), Vec::new(), HashSet::new(), Vec::new());
    let finding = task.finding.as_ref().filter(|finding| finding.has_versions());
    let versions = finding.map(|finding| (finding, finding.versions_given(study, task)));
    for (place, attempt) in study.attempts_at(task.id).enumerate() {
        let (id, own) = (&attempt.participant, attempt.condition.as_deref().unwrap_or_default());
        let condition = study.conditions.iter().find(|condition| same_name(&condition.name, own));
        if condition.is_none() && !study.conditions.is_empty() {
            unassigned.push(id.as_str());
            continue;
        }
        if let Some((finding, given)) = &versions {
            let Some(version) = given[place] else {
                warnings.push(format!(
                    "Without a known version there is no handout for {id}. Fill it in, in {}.",
                    people.name
                ));
                continue;
            };
            inspections.seed_version(&finding.versions[version])?;
        }
        let name = file_name::of(id.as_str(), " -@");
        ensure!(names.insert(name.to_lowercase()), "two ids give the file name {name}; change {id}");
        let handout = inspections
            .stamped_handout(condition, id.as_str())
            .context("the reference cannot be made a handout")?;
        let handout =
            crate::task::worksheet::with_worksheet(task, condition.map_or("handout", |c| &c.name), &handout)?;
        let path =
            out.write(Path::new("personal").join("handouts").join(format!("{name}.{extension}")), &handout)?;
        schedule
            .insert((id, task.id), format!("{}personal/handouts/{name}.{extension}", task.output_prefix()));
        handouts.push(path.display().to_string());
        if let Some(condition) = condition {
            let contents = kit::Contents { condition, handout: &handout, extension, program };
            let folder =
                kit::write_to(task, out.folder().join("personal").join("kits").join(&name), &contents)?;
            kits.extend(folder.map(|folder| folder.display().to_string()));
        }
    }
    if !unassigned.is_empty() {
        warnings.push(format!(
            "Without a known condition there is no handout for {}. Run `sheetlab assign`, or correct the condition in {}.",
            unassigned.join(", "),
            people.name
        ));
    }
    let waiting = study.triage.waiting();
    if !waiting.is_empty() {
        warnings.push(format!(
            "Without a pre-test score there is no handout for {}. Correct the answers in {} or add them to `points`, then run `sheetlab assign`.",
            waiting.join(", "),
            people.name
        ));
    }
    let removed = crate::conduct::withdrawn::remove(out, &Vec::from_iter(&people.ids))?;
    warnings.iter().for_each(crate::terminal::warn);
    let folder = out.folder().join("personal");
    Ok(Summary {
        text: format!(
            "Wrote {} and {} to {}.{account}{key}{removed}",
            counted(handouts.len(), "handout"),
            counted(kits.len(), "kit"),
            folder.display()
        ),
        needs_attention: !warnings.is_empty()
            || (!study.conditions.is_empty() && kits.len() < handouts.len()),
        json: json!({ "faults": task.faults.len(), "handouts": handouts, "kits": kits }),
    })
}
