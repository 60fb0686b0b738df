//! What inspection would have flagged, in sentences.

use super::Finding;
use crate::{
    Flagged, GroupAlarms, Protection,
    words::{listed, share},
};

pub(super) fn finding(protection: &Protection) -> Option<Finding> {
    let everyone =
        || protection.inspections.iter().filter_map(|alarms| Some((&alarms.name, alarms.groups.first()?)));
    everyone().next().filter(|(_, group)| group.wrong.of > 0)?;
    let flagged =
        everyone().map(|(name, g)| format!("{name} flag {}", share(g.wrong.beyond_solution, g.wrong.of)));
    let each = |kind: fn(&GroupAlarms) -> Flagged, count: fn(Flagged) -> usize| {
        listed(&Vec::from_iter(everyone().map(|(_, group)| share(count(kind(group)), kind(group).of))))
    };
    let lead = format!("Of the wrong workbooks, {}.", listed(&Vec::from_iter(flagged)));
    let detail = format!(
        "They raise a false alarm in {} of the strictly correct ones. A workbook counts as flagged if a rule finds more \
         in it than in the solution. There is some finding in {} of the wrong workbooks, and in {} of the strictly \
         correct ones.",
        each(|g| g.strictly_correct, |f| f.beyond_solution),
        each(|g| g.wrong, |f| f.any),
        each(|g| g.strictly_correct, |f| f.any),
    );
    Some(Finding { section: "protection".to_owned(), lead, detail })
}
