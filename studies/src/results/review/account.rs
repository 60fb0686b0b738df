//! What the report says of the part that people had in the grades.

use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use sheetlab_analysis::cohen_kappa;
use sheetlab_model::Verdict;
use sheetlab_reports::{
    ConventionStatus, Report, Review, ReviewConvention, ReviewDecision, ReviewShares, SecondRating,
};

use crate::{
    grading::{decisions::Decisions, grades::Grades, unused_decisions::warnings},
    study::Task,
};

/// Adds the decisions, the share of reviews and the agreement to a report that has its counts.
pub fn fill(report: &mut Report, task: &Task, grades: &Grades) -> Result<()> {
    let decisions = Decisions::read(task)?;
    report.review = on_files(&decisions, grades);
    report.review.conventions = conventions(task, &decisions, grades);
    let conditions = report.conditions.iter().map(|group| group.condition.as_deref());
    report.review.shares = conditions.chain([None]).map(|name| shares(name, report, grades)).collect();
    report.warnings.extend(warnings(task, &decisions, grades));
    Ok(())
}

/// The decisions on single files, and the agreement of the raters.
fn on_files(decisions: &Decisions, grades: &Grades) -> Review {
    let mut review = Review::default();
    let mut table = [[0; 2]; 2];
    let mut rated = HashSet::new();
    for graded in &grades.participants {
        let Some((_, hash)) = graded.counted() else { continue };
        review.decisions.extend(decisions.on(hash, false).into_iter().map(|one| {
            let taken_over = one.like.as_ref().map(|_| "settled in a file with the same layout".to_owned());
            let reason = one.reason.clone().or(taken_over).unwrap_or_default();
            ReviewDecision::new(graded.participant.clone(), one.words(), reason)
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

/// Each convention that a rater decided or that a grade rests on, with the participants whom it concerns.
fn conventions(task: &Task, decisions: &Decisions, grades: &Grades) -> Vec<ReviewConvention> {
    let mut listed = BTreeMap::new();
    for one in decisions.conventions.iter().map(|entry| entry.get_ref()).filter(|one| !one.is_overruled(task))
    {
        let status = if one.accepted { ConventionStatus::Accepted } else { ConventionStatus::Refused };
        let reason = one.reason.clone().unwrap_or_default();
        listed.insert(one.subject(), ReviewConvention::new(one.subject(), status, reason));
    }
    for graded in &grades.participants {
        for own in &graded.review.conventions {
            let recognised =
                || ReviewConvention::new(own.clone(), ConventionStatus::Recognised, String::new());
            listed
                .entry(own.clone())
                .or_insert_with(recognised)
                .participants
                .push(graded.participant.clone());
        }
    }
    listed.into_values().collect()
}

/// The files of one condition, or of everyone, that needed a person. Those who are excluded do not count.
fn shares(condition: Option<&str>, report: &Report, grades: &Grades) -> ReviewShares {
    let mut shares = ReviewShares::default();
    shares.condition = condition.map(str::to_owned);
    for (who, graded) in report.participants.iter().zip(&grades.participants) {
        let is_member = condition.is_none() || who.condition.as_deref() == condition;
        if !is_member || who.excluded.is_some() || who.verdict() == Verdict::Missing {
            continue;
        }
        let of_verdict = match who.verdict() {
            Verdict::Correct => Some(&mut shares.correct),
            Verdict::Wrong => Some(&mut shares.wrong),
            Verdict::Review => Some(&mut shares.open),
            Verdict::Scored | Verdict::Unreadable | Verdict::Missing => None,
        };
        for share in of_verdict.into_iter().chain([&mut shares.all]) {
            share.files += 1;
            share.reviewed += usize::from(graded.review.was_needed || who.verdict() == Verdict::Review);
        }
    }
    shares
}
