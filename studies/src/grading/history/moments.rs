//! Grades every moment of one attempt. No workbook is graded twice, and none is even made once its grade is cached.

use std::{cell::Cell, collections::HashSet};

use anyhow::Result;
use sheetlab_model::{CalculatedBy, Fate, Location, Settled};

use super::{
    Assess, History, State, Stretch, Work,
    assess::Assessed,
    faults::Faults,
    findings,
    rated::{self, Placement},
    work::File,
};
use crate::{
    files::hash::sha256,
    grading::{decisions::Decisions, grades::Graded},
    study::Task,
    task::workers::Workers,
};

/// Each may take the whole time limit. After so many, an attempt's further moments are unknown but for the last.
const MOST_PAST_LIMITS: usize = 3;

pub(super) struct Grading<'a> {
    pub task: &'a Task,
    pub workers: &'a Workers<'a, Assess>,
    pub decisions: &'a Decisions,
}

/// The workbooks of one attempt.
struct Moments<'a> {
    workers: &'a Workers<'a, Assess>,
    work: &'a Work,
    /// For each moment; `None` if it has no file.
    hashes: Vec<Option<String>>,
    /// The conventions, which hold for all files.
    common: Settled,
    past_limits: Cell<usize>,
}

impl Moments<'_> {
    fn is_last(&self, moment: usize) -> bool {
        self.hashes.last() == Some(&self.hashes[moment])
    }

    /// Grades these moments, which are in order, each with the cells that are settled in it.
    fn assess(&self, wanted: Vec<(usize, Vec<Location>)>) -> Result<Vec<Assessed>> {
        let jobs =
            Vec::from_iter(wanted.into_iter().map(|(moment, cells)| {
                (moment, Assess { settled: Settled { cells, ..self.common.clone() } })
            }));
        let cached = |(moment, job): &(usize, Assess)| match &self.hashes[*moment] {
            Some(hash) => self.workers.cached(job, hash),
            None => Ok(Some(Assessed::default())),
        };
        let mut answers = jobs.iter().map(cached).collect::<Result<Vec<_>>>()?;
        if answers.iter().any(Option::is_none) {
            let mut failed = HashSet::new();
            self.work.each_file(|moment, file| {
                let Ok(index) = jobs.binary_search_by_key(&moment, |(moment, _)| *moment) else {
                    return Ok(());
                };
                if answers[index].is_none() && !failed.contains(&self.hashes[moment]) {
                    answers[index] = self.ask(moment, &jobs[index].1, file)?;
                    failed.extend(answers[index].is_none().then_some(&self.hashes[moment]));
                }
                Ok(())
            })?;
        }
        Ok(answers.into_iter().map(Option::unwrap_or_default).collect())
    }

    /// `None` if the workbook is past a limit.
    fn ask(&self, moment: usize, job: &Assess, file: File) -> Result<Option<Assessed>> {
        let is_tried = self.past_limits.get() < MOST_PAST_LIMITS || self.is_last(moment);
        let Some((file, hash)) = is_tried.then(file).flatten().zip(self.hashes[moment].as_ref()) else {
            return Ok(None);
        };
        let answer = self.workers.ask(job, &file, hash)?.ok();
        self.past_limits.set(self.past_limits.get() + usize::from(answer.is_none()));
        Ok(answer)
    }

    /// Every moment, with the cells that a rater has placed in the last workbook.
    fn with_places(&self, placed: Vec<Location>) -> Result<Vec<Assessed>> {
        let mut all = self.assess((0..self.hashes.len()).map(|moment| (moment, Vec::new())).collect())?;
        let Some(last) = all.last().filter(|_| !placed.is_empty()) else { return Ok(all) };
        let placements = placed.iter().map(|settled| Placement::new(settled.clone(), last, self.work));
        let (placements, mut wanted) = (placements.collect::<Result<Vec<_>>>()?, Vec::new());
        for (moment, unaided) in all.iter_mut().enumerate() {
            match if self.is_last(moment) {
                Some(placed.clone())
            } else {
                rated::carried(&placements, moment, unaided)
            } {
                None => *unaided = Assessed::default(),
                Some(cells) if cells.is_empty() => {}
                Some(cells) => wanted.push((moment, cells)),
            }
        }
        let moments = Vec::from_iter(wanted.iter().map(|(moment, _)| *moment));
        for (moment, assessed) in moments.into_iter().zip(self.assess(wanted)?) {
            all[moment] = assessed;
        }
        Ok(all)
    }
}

impl Grading<'_> {
    pub fn history(&self, work: &Work, graded: &Graded) -> Result<History> {
        let (mut stretches, mut faults) = (Vec::<Stretch>::new(), Faults::new(self.task));
        for (&from, assessed) in work.times.iter().zip(self.moments(work, graded)?) {
            faults.note(from, &assessed);
            let state = self.state(assessed);
            if stretches.last().is_none_or(|last| last.state != state) {
                stretches.push(Stretch { from, state });
            }
        }
        Ok(History {
            worked: work.worked,
            away: work.away,
            is_handed_in: work.is_handed_in,
            stretches,
            faults_made: faults.made(),
            findings: findings::shown(work)?,
        })
    }

    fn moments(&self, work: &Work, graded: &Graded) -> Result<Vec<Assessed>> {
        let hashes = self.workers.remembered(&work.digest, || {
            let mut hashes = Vec::new();
            work.each_file(|_, file| {
                hashes.push(file().map(|file| sha256(&file)));
                Ok(())
            })?;
            Ok(hashes)
        })?;
        // A file from the folder of submissions may count in place of the hosted one.
        let handed_in = graded.counted().filter(|(file, _)| file.starts_with(&self.task.hosted.name));
        let mut common = self.decisions.settled(self.task, handed_in.map_or("", |(_, hash)| hash), false);
        let placed = std::mem::take(&mut common.cells);
        let moments = Moments { workers: self.workers, work, hashes, common, past_limits: Cell::new(0) };
        let all = moments.with_places(placed)?;

        let verdict = handed_in.and(graded.grade.tally.as_ref());
        let Some(verdict) = verdict.filter(|tally| tally.calculated_by == CalculatedBy::Rater) else {
            return Ok(all);
        };
        let calculated = all.last().and_then(|last| last.tally.clone());
        let rated = all.into_iter().enumerate().map(|(moment, assessed)| {
            if moments.is_last(moment) {
                rated::with_verdict(self.task, assessed, verdict)
            } else if rated::is_overruled(calculated.as_ref(), verdict, &assessed) {
                Assessed::default()
            } else {
                assessed
            }
        });
        Ok(rated.collect())
    }

    fn state(&self, assessed: Assessed) -> Option<State> {
        let tally = assessed.tally?;
        let known = self.task.faults.iter().zip(assessed.fates).filter(|(_, fate)| *fate != Fate::Unknown);
        Some(State {
            wrong_outputs: tally.wrong_outputs,
            is_strictly_correct: tally.strict_wrong_outputs == 0,
            fixed: known.map(|(fault, fate)| (fault.get_ref().id.clone(), fate == Fate::Fixed)).collect(),
        })
    }
}
