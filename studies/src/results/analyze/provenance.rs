//! The files that a report rests on.

use anyhow::Result;
use sheetlab_reports::{Input, InputRole, Provenance};

use crate::{files::hash::FileHash, grading::grades::StudyGrades, results::freeze, study::Task};

/// Those of one task, or of all.
pub fn of(grades: &StudyGrades, only: Option<&Task>) -> Result<Provenance> {
    let study = grades.study;
    let tasks = || grades.tasks().filter(|(task, _)| only.is_none_or(|only| only.id == task.id));
    let input =
        |role, hash: &FileHash| Input::new(role, portable(&hash.file).to_owned(), hash.sha256.clone());
    let mut provenance = Provenance::default();
    provenance.seed = study.seed;
    let inputs = &mut provenance.inputs;
    let of_task = |task: &Task, role, hash: &FileHash| {
        Input::new(role, task.labelled(portable(&hash.file)), hash.sha256.clone())
    };
    inputs.push(input(InputRole::Study, &study.file.hash));
    for (task, grades) in tasks() {
        inputs.push(of_task(task, InputRole::Study, &task.file.hash));
        inputs.extend(grades.basis.workbooks.iter().map(|hash| of_task(task, InputRole::Workbook, hash)));
    }
    // The study file may be the task's, and the reference may be the solution.
    inputs.dedup();
    let tables = study.participants.iter().flat_map(|people| &people.files);
    inputs.extend(tables.map(|hash| input(InputRole::Participants, hash)));
    let assignments = Some(&study.triage.stored.file).filter(|file| file.sha256.is_some());
    inputs.extend(assignments.map(|file| input(InputRole::Participants, file)));
    for number in 1..=freeze::history(study)?.len() {
        let path = freeze::path(study, number, "json");
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        inputs.push(input(InputRole::Plan, &FileHash::new(&name, std::fs::read(&path).ok().as_deref())));
    }
    for (task, grades) in tasks() {
        let submitted =
            grades.participants.iter().flat_map(|graded| &graded.files).chain(&grades.basis.logs.files);
        inputs.extend(submitted.map(|hash| of_task(task, InputRole::Submission, hash)));
        let answers = grades.basis.finding.iter().flat_map(|sources| &sources.answers);
        inputs.extend(answers.map(|hash| of_task(task, InputRole::Participants, hash)));
        inputs.extend(grades.basis.decisions.iter().map(|hash| of_task(task, InputRole::Decisions, hash)));
    }
    Ok(provenance)
}

/// A path that leaves the study's folder tells of the machine, so only its last part is kept.
fn portable(path: &str) -> &str {
    let leaves = path.starts_with(['/', '\\'])
        || path.split(['/', '\\']).any(|part| part == ".." || part.ends_with(':'));
    path.rsplit(['/', '\\']).next().filter(|_| leaves).unwrap_or(path)
}

#[cfg(test)]
mod tests {
    #[test]
    fn only_paths_within_the_study_keep_their_folders() {
        let paths = ["/data/lab/a.csv", r"C:\lab\a.csv", "../lab/a.csv", "tables/a.csv"];
        assert_eq!(paths.map(super::portable), ["a.csv", "a.csv", "a.csv", "tables/a.csv"]);
    }
}
