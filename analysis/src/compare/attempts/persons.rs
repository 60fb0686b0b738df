//! Turning each participant's attempts into one value, where nothing is compared within a participant.

use std::collections::BTreeMap;

use crate::{
    compare::Row,
    stats::{difference, moments},
};

/// Each participant's mean in place of their attempts, and a sentence that says so.
///
/// One group is always tested so. Groups are compared so if the outcome belongs to the person, as a pre-test
/// does: each participant has one group and one value. Otherwise `None`.
pub(in crate::compare) fn one_row_each(
    rows: &[Row],
    between_groups: bool,
) -> Option<(Vec<Row>, &'static str)> {
    let (counted, mut kept): (Vec<_>, Vec<_>) = rows.iter().cloned().partition(|row| row.group.is_ok());
    kept.iter_mut().for_each(|row| row.other = None);
    let mut by_participant = BTreeMap::<_, Vec<_>>::new();
    counted.into_iter().for_each(|row| by_participant.entry(row.participant).or_default().push(row));
    let mut varies = false;
    for mut own in by_participant.into_values() {
        if own.iter().any(|row| row.value.is_some()) {
            own.retain(|row| row.value.is_some());
        }
        let mut values = Vec::from_iter(own.iter().filter_map(|row| row.value));
        values.sort_by(f64::total_cmp);
        varies |= values.first() != values.last();
        let moves = own.iter().any(|row| row.group != own[0].group || row.stratum != own[0].stratum);
        if between_groups && (varies || (moves && !values.is_empty())) {
            return None;
        }
        // Rounded, so that equal means tie.
        let value = own[0].value.map(|_| difference(moments(&values).0, 0.0));
        kept.push(Row { value, ..own.swap_remove(0) });
    }
    let how = if varies {
        "Each participant counts once, with the mean of their attempts."
    } else {
        "Each participant counts once, since all their attempts have one value."
    };
    Some((kept, how))
}
