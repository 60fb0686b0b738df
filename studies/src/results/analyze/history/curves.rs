//! How many workbooks of each condition are correct as time goes on.

use sheetlab_reports::{Curve, CurvePoint, OverTime, Report};

use crate::{
    grading::{
        grades::{GradedAttempt, StudyGrades},
        history::{History, Time},
    },
    results::analyze::Outcomes,
    study::Task,
};

/// The curves have at most so many steps.
const MOST_STEPS: f64 = 125.0;

/// From 0 to the cap, in round steps.
fn times(cap: Time) -> Vec<Time> {
    let rounds = (-2..9).flat_map(|power| [1.0, 2.0, 5.0].map(|factor| factor * 10f64.powi(power)));
    let step = rounds.into_iter().find(|step| step * MOST_STEPS >= cap.minutes()).unwrap_or(cap.minutes());
    let times = (0..).map(|steps| Time::of_minutes(f64::from(steps) * step));
    times.take_while(|&time| time < cap).chain([cap]).collect()
}

/// Everyone stays in it to the end, with the workbook that they left. Else it would be a curve of the slow.
fn point(histories: &[&History], time: Time) -> CurvePoint {
    let mut point = CurvePoint::default();
    point.minutes = time.minutes();
    for history in histories {
        point.working += usize::from(time < history.worked);
        match history.at(time) {
            Some(state) => {
                point.correct += usize::from(state.is_correct());
                point.strictly_correct += usize::from(state.is_strictly_correct);
            }
            None => point.unknown += 1,
        }
    }
    point
}

/// `attempts` are those that the report lists, in its order.
pub fn fill(report: &mut Report, grades: &StudyGrades, outcomes: &Outcomes, attempts: &[GradedAttempt]) {
    let mut conditions = Vec::from_iter(report.conditions.iter().map(|group| group.condition.clone()));
    conditions.extend(conditions.is_empty().then_some(None));
    let of_task = |task: &Task| {
        let (mut over_time, cap) = (OverTime::default(), outcomes.histories.cap(task));
        (over_time.task, over_time.cap_minutes) = (task.name.clone(), cap.minutes());
        for condition in &conditions {
            let members =
                Vec::from_iter(attempts.iter().zip(&report.participants).filter(|(attempt, who)| {
                    attempt.task.id == task.id && who.excluded.is_none() && who.condition == *condition
                }));
            let histories =
                Vec::from_iter(members.iter().filter_map(|(attempt, _)| outcomes.histories.of(attempt)));
            let mut curve = Curve::default();
            (curve.condition, curve.attempts) = (condition.clone(), histories.len());
            curve.unrecorded = members.len() - histories.len();
            for history in &histories {
                let first = history.first(|state| Some(state.is_correct()));
                let [possibly, surely] =
                    [first.earliest, first.latest].map(|time| time.is_some_and(|time| time < cap));
                curve.reached += usize::from(surely);
                curve.never += usize::from(!possibly);
                curve.not_handed_in += usize::from(!history.is_handed_in);
                curve.uploaded += usize::from(history.away.is_none());
            }
            curve.points = times(cap).into_iter().map(|time| point(&histories, time)).collect();
            over_time.curves.extend((!members.is_empty()).then_some(curve));
        }
        over_time.curves.iter().any(|curve| curve.attempts > 0).then_some(over_time)
    };
    report.over_time = grades.study.tasks.iter().filter_map(of_task).collect();
}
