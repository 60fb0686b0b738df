//! The judgements as a table of their own, as outcomes, and as counts for the report.

use std::{collections::BTreeSet, iter};

use anyhow::Result;
use sheetlab_model::{Authorship, JudgedScenario, Marking, Verdict};
use sheetlab_reports::{Participant, Report, ScenarioWriting, Writers};

use super::planting;
use crate::{
    files::output::Output,
    grading::grades::{Graded, Grades},
    study::{Task, columns::WRITING},
    terminal::counted,
};

const COLUMNS: [&str; 15] = [
    "participant",
    "scenario",
    "verdict",
    "inputs_marked",
    "outputs_marked",
    "values_reasonable",
    "expected_right",
    "inputs_reason",
    "outputs_reason",
    "values_reason",
    "expected_reason",
    "reveals_fault",
    "which_faults",
    "judged_against",
    "sha256",
];

pub(super) fn scenarios(grades: &Grades) -> impl Iterator<Item = (&Graded, &JudgedScenario)> {
    grades
        .participants
        .iter()
        .flat_map(|graded| graded.authorship.iter().flat_map(written).map(move |scenario| (graded, scenario)))
}

fn written(authorship: &Authorship) -> &[JudgedScenario] {
    authorship.scenarios.as_deref().unwrap_or_default()
}

fn flag(flag: Option<bool>) -> String {
    flag.map(|flag| u8::from(flag).to_string()).unwrap_or_default()
}

/// Writes `scenarios.csv` and `correct-scenarios.toml`, and says so. Without scenario writing, it does nothing.
pub fn write(task: &Task, grades: &Grades, out: &Output) -> Result<String> {
    if task.writing.is_none() {
        return Ok(String::new());
    }
    let rows = scenarios(grades).map(|(graded, scenario)| {
        let mut row =
            vec![graded.participant.to_string(), scenario.name.clone(), scenario.verdict.to_string()];
        row.extend(scenario.criteria.iter().map(|criterion| flag(criterion.met)));
        row.extend(scenario.criteria.iter().map(|criterion| criterion.reason.clone()));
        row.extend([
            flag(scenario.reveals.as_ref().map(|faults| !faults.is_empty())),
            scenario.reveals.as_deref().unwrap_or_default().join("; "),
            scenario.against.clone(),
            graded.files.first().and_then(|file| file.sha256.clone()).unwrap_or_default(),
        ]);
        row
    });
    let header = COLUMNS.map(str::to_owned).to_vec();
    let path = out.write("scenarios.csv", &sheetlab_analysis::to_csv(iter::once(header).chain(rows)))?;
    out.write("correct-scenarios.toml", planting::as_toml(grades).as_bytes())?;
    let counts = [Verdict::Correct, Verdict::Wrong, Verdict::Review].map(|verdict| {
        format!("{} {verdict}", scenarios(grades).filter(|(_, scenario)| scenario.verdict == verdict).count())
    });
    Ok(format!(
        "\nJudged {}: {}.\nWrote {}, with correct-scenarios.toml.",
        counted(scenarios(grades).count(), "scenario"),
        counts.join(", "),
        path.display()
    ))
}

/// A value for each of [`WRITING`]. What an open scenario could change stays empty.
pub fn outcome_row(authorship: &Authorship) -> [String; WRITING.len()] {
    let number = |number: Option<f64>| number.map(|number| number.to_string()).unwrap_or_default();
    let count = |count: Option<usize>| count.map(|count| count.to_string()).unwrap_or_default();
    let all = authorship.scenarios.as_deref();
    let decided = all.filter(|all| all.iter().all(|scenario| scenario.is_correct().is_some()));
    let correct = decided.map(|all| all.iter().filter(|scenario| scenario.verdict == Verdict::Correct));
    let revealed =
        correct.clone().and_then(|all| all.map(|one| one.reveals.as_ref()).collect::<Option<Vec<_>>>());
    [
        count(all.map(<[_]>::len)),
        count(correct.map(Iterator::count)),
        count(revealed.map(|lists| lists.into_iter().flatten().collect::<BTreeSet<_>>().len())),
        flag(authorship.any(JudgedScenario::is_correct)),
        flag(authorship.any(JudgedScenario::is_effective)),
        number(authorship.inputs.and_then(Marking::completeness)),
        number(authorship.inputs.and_then(Marking::correctness)),
        number(authorship.outputs.and_then(Marking::completeness)),
        number(authorship.outputs.and_then(Marking::correctness)),
    ]
}

/// The lowest and highest value of the outcomes that have them.
pub fn ranges(task: &Task) -> Vec<(String, [f64; 2])> {
    let most = iter::once(task.faults.len() as f64).chain(iter::repeat(1.0));
    let columns = WRITING[2..].iter().filter(|_| task.writing.is_some());
    columns.zip(most).map(|(column, most)| ((*column).to_owned(), [0.0, most])).collect()
}

/// The report's section. It needs the participants, with their exclusions.
pub fn summarise(task: &Task, grades: &Grades, report: &Report) -> Option<ScenarioWriting> {
    task.writing.as_ref()?;
    let pairs =
        report.participants.iter().zip(&grades.participants).filter(|(one, _)| one.excluded.is_none());
    let authors: Vec<(&Participant, &Authorship)> =
        pairs.filter_map(|(one, graded)| Some((one, graded.authorship.as_ref()?))).collect();
    let faults: Vec<_> = task.faults.iter().map(|fault| fault.get_ref().id.clone()).collect();
    let group = |condition: Option<&String>| {
        let members =
            authors.iter().filter(|(one, _)| condition.is_none() || one.condition.as_ref() == condition);
        count(condition.cloned(), &Vec::from_iter(members.map(|(_, authorship)| *authorship)), &faults)
    };
    let conditions = report.conditions.iter().filter_map(|counts| counts.condition.as_ref());
    Some(ScenarioWriting::new(
        group(None),
        conditions.map(|name| group(Some(name))).filter(|writers| writers.read > 0).collect(),
        faults,
        authors.iter().map(|&(one, authorship)| (one.id.clone(), authorship.clone())).collect(),
    ))
}

fn count(condition: Option<String>, members: &[&Authorship], faults: &[String]) -> Writers {
    fn share(answers: impl Iterator<Item = Option<bool>>) -> [usize; 2] {
        answers.flatten().fold([0, 0], |[yes, all], answer| [yes + usize::from(answer), all + 1])
    }
    let scenarios = || members.iter().flat_map(|authorship| written(authorship));
    let people =
        |test: &dyn Fn(&Authorship) -> Option<bool>| share(members.iter().map(|authorship| test(authorship)));
    let perfect = |marking: fn(&Authorship) -> Option<Marking>| {
        [Marking::completeness, Marking::correctness]
            .map(|measure| people(&|one| Some(measure(marking(one)?)? == 1.0)))
    };
    let correct = || scenarios().filter(|scenario| scenario.verdict == Verdict::Correct);
    let mut writers = Writers::default();
    writers.condition = condition;
    writers.read = members.iter().filter(|authorship| authorship.scenarios.is_some()).count();
    writers.with_correct = people(&|one| one.any(JudgedScenario::is_correct));
    writers.with_effective = people(&|one| one.any(JudgedScenario::is_effective));
    writers.input_marking = perfect(|one| one.inputs);
    writers.output_marking = perfect(|one| one.outputs);
    writers.scenarios = scenarios().count();
    writers.correct = share(scenarios().map(JudgedScenario::is_correct));
    writers.criteria = std::array::from_fn(|at| share(scenarios().map(|scenario| scenario.criteria[at].met)));
    writers.revealing = faults
        .iter()
        .map(|id| share(correct().map(|one| Some(one.reveals.as_ref()?.contains(id)))))
        .collect();
    writers
}
