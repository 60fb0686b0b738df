//! What followed each finding that a participant had on screen.

use std::collections::{BTreeMap, HashMap};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sheetlab_model::{Address, RuleId};
use sheetlab_workbook::grid::{Change, Grid, Spot};

use super::{Time, Work, work::Edits};
use crate::conduct::{
    attempt::{Entry, Event},
    live::{
        log::Event as Feedback,
        tracking::{FindingId, Mark, Trace, Tracker},
    },
};

/// Each time is that of the first such event after the finding was shown.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct ShownFinding {
    pub rule: RuleId,
    /// Where it was when it was shown.
    pub cell: Address,
    pub shown: Time,
    /// Its explanation was opened.
    pub opened: Option<Time>,
    /// Its cell got another constant or formula.
    pub edited: Option<Time>,
    pub later: Option<Time>,
    pub false_alarm: Option<Time>,
    /// The edit after which it went away for good.
    pub gone: Option<Time>,
}

impl ShownFinding {
    /// When something was first done about it. Reading it is not enough.
    pub fn reaction(&self) -> Option<Time> {
        [self.edited, self.later, self.false_alarm, self.gone].into_iter().flatten().min()
    }
}

/// A finding, and the moments that its record must be held against.
struct Followed {
    finding: ShownFinding,
    /// The moment at which its cell had that address, which is older than the screen if the inspection lagged.
    inspected: usize,
    /// The moments at which it was shown and, if so, gone.
    shown: usize,
    gone: Option<usize>,
}

/// In the order in which they were shown. `None` for uploads.
pub(super) fn shown(work: &Work) -> Result<Option<Vec<ShownFinding>>> {
    let Edits::InGrid(log) = &work.edits else { return Ok(None) };
    let mut followed = read(log, &work.times);
    if !followed.is_empty() {
        find_edits(&mut followed, work)?;
    }
    Ok(Some(followed.into_iter().map(|one| one.finding).collect()))
}

/// All that the log itself tells.
fn read(log: &[(Time, Entry)], times: &[Time]) -> Vec<Followed> {
    let (mut followed, mut places) = (Vec::<Followed>::new(), HashMap::<FindingId, usize>::new());
    let (mut tracker, mut moment, mut inspected) = (Tracker::default(), 0, 0);
    // By the number of an inspection: its moment, and its findings that were not shown by then.
    let mut waiting = BTreeMap::<u32, (usize, Vec<Trace>)>::new();
    // When each finding that is gone went. The page may draw an inspection after the next has been made.
    let mut gone_at = HashMap::new();
    for &(time, ref entry) in log {
        let event = match &entry.event {
            Event::Feedback(event) => event,
            Event::Edit { .. } => {
                moment += 1;
                continue;
            }
            Event::Inspected { revision, .. } => {
                inspected = moment.min(*revision as usize);
                continue;
            }
            _ => continue,
        };
        tracker.apply(event);
        match event {
            Feedback::Inspection { number, changed, gone, .. } => {
                gone_at.extend(gone.iter().map(|&id| (id, inspected)));
                gone_at.retain(|id, _| changed.iter().all(|trace| trace.id != *id));
                let unshown = tracker.current().filter(|trace| !places.contains_key(&trace.id));
                waiting.insert(*number, (inspected, unshown.cloned().collect()));
            }
            Feedback::Seen { inspection } => {
                let Some((inspected, traces)) = waiting.remove(inspection) else { continue };
                waiting = waiting.split_off(inspection);
                for Trace { id, rule, cell, .. } in traces {
                    places.entry(id).or_insert_with(|| {
                        let [opened, edited, later, false_alarm, gone] = [None; 5];
                        let finding = ShownFinding {
                            rule,
                            cell,
                            shown: time,
                            opened,
                            edited,
                            later,
                            false_alarm,
                            gone,
                        };
                        followed.push(Followed { finding, inspected, shown: moment, gone: None });
                        followed.len() - 1
                    });
                }
            }
            Feedback::Open { finding } | Feedback::Mark { finding, mark: Some(_) } => {
                let Some(&place) = places.get(finding) else { continue };
                let finding = &mut followed[place].finding;
                let first = match event {
                    Feedback::Mark { mark: Some(Mark::Later), .. } => &mut finding.later,
                    Feedback::Mark { .. } => &mut finding.false_alarm,
                    _ => &mut finding.opened,
                };
                first.get_or_insert(time);
            }
            _ => {}
        }
    }
    for (id, place) in places {
        let one = &mut followed[place];
        one.gone = gone_at.get(&id).copied();
        one.finding.gone = one.gone.map(|moment| times[moment].max(one.finding.shown));
    }
    followed
}

/// Follows each finding's cell through the edits. A formula that only adjusts to moved cells is not edited.
fn find_edits(followed: &mut [Followed], work: &Work) -> Result<()> {
    let (mut spots, mut earlier) = (vec![None::<Spot>; followed.len()], None::<Grid>);
    work.each_grid(|moment, grid, changes| {
        let earlier = earlier.replace(grid.clone()).filter(|_| !changes.iter().any(Change::rearranges));
        for (one, spot) in followed.iter_mut().zip(&mut spots) {
            *spot = if moment == one.inspected {
                grid.spot(&one.finding.cell)
            } else {
                spot.take().and_then(|spot| changes.iter().try_fold(spot, |spot, change| change.follow(spot)))
            };
            let is_on_screen = moment > one.shown && one.gone.is_none_or(|gone| moment <= gone);
            if is_on_screen
                && spot
                    .as_ref()
                    .zip(earlier.as_ref())
                    .is_some_and(|(spot, earlier)| !grid.agrees_at(spot, earlier))
            {
                one.finding.edited.get_or_insert(work.times[moment]);
            }
        }
        Ok(())
    })
}
