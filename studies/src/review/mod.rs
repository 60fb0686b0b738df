//! Decisions of people: how they are made, kept, applied to grades and reported.

mod decisions;
mod page;
mod raters;

use anyhow::Result;
use sheetlab_analysis::cohen_kappa;
use sheetlab_model::Verdict;
use sheetlab_reports::{Review, ReviewDecision, SecondRating};

pub use decisions::Decisions;
pub use page::{Cases, Page};
pub use raters::Raters;

use crate::{grades::Grades, study::Study};

/// Decisions that have no effect.
pub fn warnings(decisions: &Decisions, grades: &Grades) -> Vec<String> {
    let unused = decisions.entries.iter().filter_map(|entry| {
        let decision = entry.get_ref();
        let mut owners = grades.participants.iter().filter(|graded| {
            graded.counted().is_some_and(|(_, hash)| decision.submission.eq_ignore_ascii_case(hash))
        });
        let cause = match owners.next() {
            None => "matches no graded file; the file was changed or removed, so review it again",
            Some(one)
                if decision.second_rater && (one.second_verdict.is_none() || one.grade.tally.is_none()) =>
            {
                "is left out of the agreement until both raters have reached a verdict on that file"
            }
            Some(one) => {
                decision.address().filter(|_| !decision.second_rater)?;
                let locations = grades.whole(one).ok()?.locations;
                let own = locations.iter().find(|at| Some(&at.cell) == decision.cell.as_ref());
                let refused = own.filter(|at| at.address().is_none())?;
                &format!(
                    "cannot be used: `{}` is {}. Correct the address, or write \"{}\" if the workbook has no such cell",
                    refused.cell,
                    refused.evidence.first()?.0,
                    decisions::ABSENT
                )
            }
        };
        Some(format!("The decision at {} {cause}.", decisions.line(entry)))
    });
    unused.collect()
}

pub fn account(decisions: &Decisions, grades: &Grades) -> Review {
    let mut review = Review::default();
    let mut table = [[0; 2]; 2];
    let mut rated = std::collections::HashSet::new();
    for graded in &grades.participants {
        let Some((_, hash)) = graded.counted() else { continue };
        review.decisions.extend(decisions.on(hash, false).into_iter().map(|one| {
            ReviewDecision::new(
                graded.participant.clone(),
                one.words(),
                one.reason.clone().unwrap_or_default(),
            )
        }));
        // Copies of one file were rated once.
        if let Some(second) =
            graded.second_verdict.filter(|_| graded.grade.tally.is_some() && rated.insert(hash))
        {
            let verdict = graded.grade.verdict;
            table[usize::from(verdict == Verdict::Wrong)][usize::from(second == Verdict::Wrong)] += 1;
            review.ratings.push(SecondRating::new(graded.participant.clone(), verdict, second));
        }
    }
    review.agreed = table[0][0] + table[1][1];
    review.kappa = cohen_kappa(table);
    review
}

/// Adds the decisions, the agreement and their source to a report.
pub fn fill(report: &mut sheetlab_reports::Report, study: &Study, grades: &Grades) -> Result<()> {
    let decisions = Decisions::read(study)?;
    report.review = account(&decisions, grades);
    report.warnings.extend(warnings(&decisions, grades));
    report.provenance.inputs.extend(decisions.file.map(|hash| {
        sheetlab_reports::Input::new(sheetlab_reports::InputRole::Decisions, hash.file, hash.sha256)
    }));
    Ok(())
}
