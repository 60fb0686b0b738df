//! Mistakes in `[pretest]`, `[assignment]` and the stored assignments.

use std::collections::HashSet;

use super::{Triage, fold};
use crate::study::{Condition, Problems, Task, did_you_mean, same_name};

const LARGEST_BLOCK: u32 = 1_000;

pub fn check(triage: &Triage, conditions: &[Condition], tasks: &[Task], problems: &mut Problems) {
    let Triage { pretest, assignment, stored, .. } = triage;
    let declared = || conditions.iter().map(|condition| condition.name.as_str());
    for question in &pretest.question {
        let span = question.column.span();
        let mut seen = HashSet::new();
        if let Some(answer) = question.points.keys().find(|answer| !seen.insert(fold(answer))) {
            problems.error(span.clone(), format!("`points` lists `{answer}` twice"), "keep one");
        }
        if question
            .points
            .values()
            .chain(&question.weight)
            .chain(&question.unanswered)
            .any(|n| !n.is_finite())
        {
            problems.error(span, "points and weights must be finite numbers", "");
        }
    }
    for (at, track) in pretest.track.iter().enumerate() {
        let (span, earlier) = (track.name.span(), &pretest.track[..at]);
        if pretest.question.is_empty() {
            problems.error(span, "a track needs a score", "add a `[[pretest.question]]`");
        } else if track.over.xor(track.at_least).is_none_or(f64::is_nan) {
            problems.error(span, "a track needs one threshold", "give either `over` or `at_least`");
        } else if earlier.iter().any(|other| other.threshold() == track.threshold()) {
            problems.error(span, "another track has the same threshold", "change one of them");
        } else if earlier.iter().any(|other| same_name(other.name.get_ref(), track.name.get_ref())) {
            problems.error(span, "another track has the same name", "rename one of them");
        }
        for name in track.conditions.iter().filter(|name| !declared().any(|c| same_name(c, name.get_ref()))) {
            let help = did_you_mean(name.get_ref(), declared());
            problems.error(name.span(), format!("unknown condition `{name}`"), help);
        }
    }
    if let Some(block) = assignment.block.as_ref().filter(|b| !(1..=LARGEST_BLOCK).contains(b.get_ref())) {
        problems.error(block.span(), format!("a block holds from 1 to {LARGEST_BLOCK} people"), "");
    }
    let tracks = Vec::from_iter(pretest.track.iter().map(|track| track.name.get_ref().as_str()));
    let task_names = Vec::from_iter(tasks.iter().map(|task| task.name.as_deref().unwrap_or_default()));
    let mut reported = HashSet::new();
    for entry in &stored.entries {
        let names = [
            ("condition", entry.conditions(), declared().collect()),
            ("track", Vec::from_iter(entry.track.as_deref()), tracks.clone()),
            ("task", entry.sequence.iter().map(|step| step.task.as_str()).collect(), task_names.clone()),
        ];
        for (what, names, known) in names {
            for name in names {
                if !known.is_empty()
                    && !known.iter().any(|known| same_name(known, name))
                    && reported.insert(name)
                {
                    let message =
                        format!("{} gives {} the unknown {what} `{name}`", stored.file.file, entry.id);
                    problems.error(0..0, message, "spell it the same in both files");
                }
            }
        }
    }
}
