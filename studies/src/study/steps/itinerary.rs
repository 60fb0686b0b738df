//! The steps that one person takes, in their order.

use super::{Kind, Step, Way};
use crate::{
    files::database::Stop,
    study::{Condition, Task, same_name, task_called, triage::Entry},
};

/// One of a person's tasks.
#[derive(Clone, Copy)]
pub struct Period<'a> {
    pub task: &'a Task,
    pub condition: Option<&'a str>,
}

impl<'a> Period<'a> {
    /// Every task under every condition.
    pub fn possible(conditions: &'a [Condition], tasks: &'a [Task]) -> Vec<Self> {
        let mut names = Vec::from_iter(conditions.iter().map(|condition| Some(condition.name.as_str())));
        names.extend(conditions.is_empty().then_some(None));
        tasks.iter().flat_map(|task| names.iter().map(move |&condition| Self { task, condition })).collect()
    }

    /// Someone without a sequence does every task under their one condition.
    pub fn all(entry: &'a Entry, tasks: &'a [Task]) -> Vec<Self> {
        if entry.sequence.is_empty() {
            return tasks.iter().map(|task| Self { task, condition: entry.condition.as_deref() }).collect();
        }
        let steps = entry.sequence.iter();
        steps
            .filter_map(|step| {
                Some(Self { task: task_called(tasks, &step.task)?, condition: step.condition.as_deref() })
            })
            .collect()
    }
}

/// A step as one person takes it.
#[derive(Clone, Copy)]
pub struct Leg<'a> {
    /// Its place in [`Way::steps`].
    pub index: usize,
    pub step: &'a Step,
    /// The one that it is repeated for, or else the first that it applies to. `None` until the person has a place.
    pub period: Option<Period<'a>>,
}

impl Leg<'_> {
    pub fn stop(&self) -> Stop {
        let task = self.period.filter(|_| self.step.each_task).and_then(|period| period.task.name.clone());
        Stop { step: self.step.name.clone(), task: task.unwrap_or_default() }
    }
}

impl Step {
    pub fn applies_to(&self, period: &Period) -> bool {
        let is_own = |name: &String| period.condition.is_some_and(|own| same_name(own, name));
        (self.conditions.is_empty() || self.conditions.iter().any(is_own))
            && (self.tasks.is_empty() || self.tasks.contains(&period.task.id))
    }
}

impl Way {
    /// Up to the first end that applies. Without periods, it ends with the assignment.
    pub fn itinerary<'a>(&'a self, periods: &[Period<'a>]) -> Vec<Leg<'a>> {
        let (steps, mut legs) = (Vec::from_iter(self.steps.iter().enumerate()), Vec::new());
        for block in steps.chunk_by(|(_, a), (_, b)| a.each_task && b.each_task) {
            let (index, step) = block[0];
            if step.each_task {
                for &period in periods {
                    let own = block.iter().filter(|(_, step)| step.applies_to(&period));
                    legs.extend(own.map(|&(index, step)| Leg { index, step, period: Some(period) }));
                }
                continue;
            }
            let period = periods.iter().copied().find(|period| step.applies_to(period));
            if period.is_some() || periods.is_empty() {
                legs.push(Leg { index, step, period });
                match step.kind {
                    Kind::End(_) => break,
                    Kind::Assignment { .. } if periods.is_empty() => break,
                    _ => {}
                }
            }
        }
        legs
    }
}
