//! Correctness over time, in tasks that were done in a browser.

use serde::Serialize;

use crate::tables::{Cell, ResultTable};

/// How the work on one task went. Participants who are excluded do not count.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct OverTime {
    /// Its name, in a study with several.
    pub task: Option<String>,
    /// The value that a time gets if it is later, or never came.
    pub cap_minutes: f64,
    /// For each condition, or for everyone.
    pub curves: Vec<Curve>,
}

/// The attempts of one group.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Curve {
    /// `None` for everyone.
    pub condition: Option<String>,
    /// Those whose work was recorded. All other counts but the next are parts of it.
    pub attempts: usize,
    /// Those whose work was not.
    pub unrecorded: usize,
    /// Those that were correct at some moment before the cap.
    pub reached: usize,
    /// Those that were wrong at every moment before it.
    pub never: usize,
    /// Those that were left, or are still going on.
    pub not_handed_in: usize,
    /// Those that were done in the participant's own spreadsheet.
    pub uploaded: usize,
    /// From the start to the cap, at the same times for all curves of a task.
    pub points: Vec<CurvePoint>,
}

/// A group's workbooks at one time. One that is no longer worked on stays as it was left.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct CurvePoint {
    /// Of working time.
    pub minutes: f64,
    /// Those that pass every check.
    pub correct: usize,
    /// Those that do with no fault forgiven.
    pub strictly_correct: usize,
    /// Those without a decided grade.
    pub unknown: usize,
    /// Those that are still worked on.
    pub working: usize,
}

impl Curve {
    pub(crate) fn name(&self) -> &str {
        self.condition.as_deref().unwrap_or("everyone")
    }
}

pub(crate) fn table(tasks: &[OverTime]) -> ResultTable {
    let mut table = ResultTable::new(
        "over-time",
        "Workbooks that are correct after each time of work. One that is no longer worked on stays as it was left.",
        &["task", "condition", "minutes", "n", "correct", "strictly_correct", "unknown", "still_working"],
    );
    for task in tasks {
        for curve in &task.curves {
            for point in curve.points.iter().filter(|_| curve.attempts > 0) {
                let key = [task.task.clone().into(), curve.name().into(), Cell::from(point.minutes)];
                let counts =
                    [curve.attempts, point.correct, point.strictly_correct, point.unknown, point.working];
                table.push(key.into_iter().chain(counts.map(Cell::from)));
            }
        }
    }
    table.without_empty("task")
}
