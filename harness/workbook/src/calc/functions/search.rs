//! Finding a value in a row or column.

use std::{cmp::Ordering, mem::discriminant};

use sheetlab_model::Value;

use super::wildcard::Pattern;
use crate::calc::{
    array::Array,
    compare::{identical, order_alike},
    operand::Outcome,
};

/// The places worth a look: the stored ones, and the first and last of the rest, which is all alike.
pub(super) fn places(line: &Array) -> impl DoubleEndedIterator<Item = usize> {
    let (stored, count) = (line.stored_count(), line.count());
    (0..count.min(stored + 1)).chain((stored + 1 < count).then(|| count - 1))
}

/// The first place that holds the value, and how many values were looked at.
pub(super) fn first(line: &Array, wanted: &Value, wildcards: bool) -> (Option<usize>, usize) {
    let is_pattern = wildcards && matches!(wanted, Value::Text(text) if Pattern::of(text).is_some());
    if !is_pattern && let Some(places) = line.places().and_then(|places| places.of(wanted)) {
        return (places.first().copied(), 1);
    }
    let found = exact(line, places(line), wanted, wildcards);
    (found, found.unwrap_or(line.stored_count()))
}

/// Whether no value is greater than the one of its type before it.
pub(super) fn descends(line: &Array, like: &Value) -> Outcome<bool> {
    let mut previous = None;
    for value in
        places(line).map(|place| line.nth(place)).filter(|&value| discriminant(value) == discriminant(like))
    {
        if let Some(previous) = previous.replace(value)
            && order_alike(value, previous)? == Some(Ordering::Greater)
        {
            return Ok(false);
        }
    }
    Ok(true)
}

/// The first of these places that holds the value.
pub(super) fn exact(
    line: &Array,
    mut places: impl Iterator<Item = usize>,
    wanted: &Value,
    wildcards: bool,
) -> Option<usize> {
    match wanted {
        Value::Text(text) if wildcards && let Some(pattern) = Pattern::of(text) => {
            places.find(|&place| matches!(line.nth(place), Value::Text(text) if pattern.matches(text)))
        }
        _ => places.find(|&place| identical(line.nth(place), wanted)),
    }
}

/// The last place that is not `beyond` the value.
///
/// These are the steps of Excel's binary search, so that an unsorted table gives the same wrong answer.
pub(super) fn binary(line: &Array, wanted: &Value, beyond: Ordering) -> Outcome<Option<usize>> {
    let order = |place| order_alike(line.nth(place), wanted);
    let ends_empty = *line.nth(line.count() - 1) == Value::Empty;
    let filled = if ends_empty { line.stored_count() } else { line.count() };
    let (mut low, mut end, mut found) = (0, line.count(), None);
    while low < end {
        let middle = (low + end - 1) / 2;
        // A value of another type is passed over, towards the end.
        let mut probe = None;
        for place in middle..end.min(filled) {
            if let Some(ordering) = order(place)? {
                probe = Some((place, ordering));
                break;
            }
        }
        match probe {
            Some((mut place, Ordering::Equal)) => {
                while beyond.is_gt() && place + 1 < line.count() && identical(line.nth(place + 1), wanted) {
                    place += 1;
                }
                while beyond.is_lt() && place > 0 && identical(line.nth(place - 1), wanted) {
                    place -= 1;
                }
                return Ok(Some(place));
            }
            Some((place, ordering)) if ordering != beyond => (low, found) = (place + 1, Some(place)),
            _ => end = middle,
        }
    }
    Ok(found)
}

/// The first of these places that holds the value, or else the nearest value on the given side of it.
pub(super) fn nearest(
    line: &Array,
    places: impl Iterator<Item = usize>,
    wanted: &Value,
    side: Ordering,
) -> Outcome<Option<usize>> {
    let mut best: Option<usize> = None;
    for place in places {
        match order_alike(line.nth(place), wanted)? {
            Some(Ordering::Equal) => return Ok(Some(place)),
            Some(ordering) if ordering == side => match best {
                Some(best) if order_alike(line.nth(best), line.nth(place))? != Some(side) => {}
                _ => best = Some(place),
            },
            _ => {}
        }
    }
    Ok(best)
}
