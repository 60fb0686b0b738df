//! The graded moments of hosted attempts, under the new ids.

use anyhow::Result;

use super::{Packer, stem_of};
use crate::{
    grading::{grades::StudyGrades, history::stored},
    results::analyze::Outcomes,
};

impl Packer<'_> {
    pub(super) fn histories(&mut self, grades: &StudyGrades, outcomes: &Outcomes) -> Result<()> {
        for task in grades.study.tasks.iter().filter(|task| task.has_history) {
            let mut histories = stored::Histories::new();
            for attempt in grades.attempts().iter().filter(|attempt| attempt.task.id == task.id) {
                let old = attempt.graded.participant.as_str();
                let Some((history, new)) = outcomes.histories.of(attempt).zip(self.key.id(old)) else {
                    continue;
                };
                let (mut history, own) = (history.clone(), self.aliases.known.person(old));
                // The name of a finding's sheet is the only text in it that a participant can have typed.
                for finding in history.findings.iter_mut().flatten() {
                    finding.cell.sheet = self.aliases.text(&finding.cell.sheet, own.as_slice());
                }
                histories.insert(new.into(), history);
            }
            let name = format!("{}.history.json", stem_of(task));
            if !histories.is_empty() {
                self.notes.push(format!(
                    "{name} has the grades of each moment. The edits are left out, so those are not graded again."
                ));
            }
            // Even an empty one gives the package the columns that its hypotheses may name.
            let text = stored::text(histories)?;
            self.texts.add(&name, "its findings", &text, true);
            self.out.write(&name, text.as_bytes())?;
        }
        Ok(())
    }
}
