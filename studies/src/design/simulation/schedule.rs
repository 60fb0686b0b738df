//! Which tasks a simulated participant does, in which order and under which conditions.

use std::collections::HashMap;

use crate::study::{
    Study, TaskId, same_name,
    triage::{Design, sequences},
};

/// One attempt, before anything is drawn.
#[derive(Clone, Copy)]
pub struct Step {
    pub task: TaskId,
    /// From 1.
    pub period: usize,
    /// Its place among the simulation's conditions.
    pub condition: usize,
    /// How often the participant's group went through all orders of tasks before them.
    pub round: usize,
}

/// Equally large groups, each of which goes through the orders of tasks in turn.
pub struct Schedule {
    /// Whether a person's condition changes. A group is then an order of conditions.
    pub is_crossover: bool,
    /// Each group's condition in each period.
    groups: Vec<Vec<usize>>,
    task_orders: Vec<Vec<usize>>,
}

impl Schedule {
    /// The orders that `assign` draws from.
    pub fn of(study: &Study, conditions: usize) -> Self {
        let is_planned = study.triage.assignment.design == Some(Design::Crossover);
        let is_crossover = conditions > 1 && conditions_change(study).unwrap_or(is_planned);
        let design = if is_crossover { Design::Crossover } else { Design::Parallel };
        let groups = sequences::of_conditions(design, conditions, study.tasks.len());
        Self { is_crossover, groups, task_orders: sequences::williams(study.tasks.len()) }
    }

    /// Each person does one of the tasks.
    pub fn independent(study: &Study, conditions: usize) -> Self {
        let groups = sequences::of_conditions(Design::Parallel, conditions, 1);
        Self {
            is_crossover: false,
            groups,
            task_orders: (0..study.tasks.len()).map(|task| vec![task]).collect(),
        }
    }

    pub fn groups(&self) -> usize {
        self.groups.len()
    }

    pub fn periods(&self) -> usize {
        self.task_orders[0].len()
    }

    /// The attempts of a group's nth participant.
    pub fn steps(&self, group: usize, nth: usize) -> Vec<Step> {
        let (round, tasks) = (nth / self.task_orders.len(), &self.task_orders[nth % self.task_orders.len()]);
        let step = |((&task, &condition), period)| Step { task: TaskId(task), period, condition, round };
        tasks.iter().zip(&self.groups[group]).zip(1..).map(step).collect()
    }
}

/// What the participants' table shows. `None` until somebody has two attempts with a condition.
fn conditions_change(study: &Study) -> Option<bool> {
    let mut latest = HashMap::new();
    let changes = study.participants.as_ref()?.attempts.iter().filter_map(|attempt| {
        let condition = attempt.condition.as_ref()?;
        Some(!same_name(latest.insert(&attempt.participant, condition)?, condition))
    });
    changes.max()
}
