//! Lookups. They calculate the row or column that they search and the cell that they find, and no others.

use std::cmp::Ordering;

use sheetlab_model::{ErrorValue, Value};

use super::{Call, Function, eager, search};
use crate::calc::{
    array::Size,
    compare::order_alike,
    operand::{Operand, Outcome, require},
};

pub(super) const FUNCTIONS: &[Function] = &[
    eager("VLOOKUP", "wrw|v", |call| in_table(call, |size| size)),
    eager("HLOOKUP", "wrw|v", |call| in_table(call, |(a, b)| (b, a))),
    eager("LOOKUP", "va|a", lookup),
    eager("MATCH", "vr|v", position),
    eager("XMATCH", "va|vv", |call| Ok((extended(call, 2)?.ok_or(ErrorValue::NotAvailable)? + 1).into())),
    eager("XLOOKUP", "vaa|rvv", extended_lookup),
];

/// `order` is MATCH's third argument.
fn find(call: &mut Call, line: &Operand, order: Ordering) -> Outcome<usize> {
    let line = call.values_of(line)?;
    let wanted = match call.value(0)? {
        Value::Empty => &Value::Number(0.0),
        value => value,
    };
    let (found, searched) = match order {
        Ordering::Equal => search::first(&line, wanted, true),
        Ordering::Greater => (search::binary(&line, wanted, order)?, 64),
        Ordering::Less if search::descends(&line, wanted)? => {
            (search::binary(&line, wanted, order)?, line.stored_count())
        }
        Ordering::Less => return call.unsupported("values that are not in descending order"),
    };
    if order.is_eq() && found.is_some() && *call.raw(0) == Value::Empty {
        return call.unsupported("an empty cell that may or may not match a 0");
    }
    call.calculator.spend(searched)?;
    Ok(found.ok_or(ErrorValue::NotAvailable)?)
}

/// The value itself: unlike INDEX, these functions give no reference.
fn found_value(call: &mut Call, index: usize, place: Size) -> Outcome<Operand> {
    let part = call.part(index, place, (1, 1))?;
    call.calculator.read(part, call.scope)
}

/// `turn` makes rows and columns of VLOOKUP into those of the function.
fn in_table(call: &mut Call, turn: fn(Size) -> Size) -> Outcome<Operand> {
    call.value(0)?;
    let (length, depth) = turn(call.size(1)?);
    let (index, sorted) = (call.integer(2)?, call.flag_or(3, true)?);
    let keys = call.part(1, (0, 0), turn((length, 1)))?;
    let place = find(call, &keys, if sorted { Ordering::Greater } else { Ordering::Equal })?;
    require(index >= 1, ErrorValue::Value)?;
    require(index as usize <= depth, ErrorValue::Reference)?;
    found_value(call, 1, turn((place, index as usize - 1)))
}

fn lookup(call: &mut Call) -> Outcome<Operand> {
    let (rows, columns) = call.size(1)?;
    let across = columns > rows;
    let keys = call.part(1, (0, 0), if across { (1, columns) } else { (rows, 1) })?;
    let place = find(call, &keys, Ordering::Greater)?;
    if !call.given(2) {
        return found_value(call, 1, if across { (rows - 1, place) } else { (place, columns - 1) });
    }
    match call.size(2)? {
        (rows, 1) if place < rows => found_value(call, 2, (place, 0)),
        (1, columns) if place < columns => found_value(call, 2, (0, place)),
        _ => call.unsupported("results that do not match the searched range"),
    }
}

fn position(call: &mut Call) -> Outcome<Operand> {
    call.value(0)?;
    let (rows, columns) = call.size(1)?;
    if call.number(2)?.fract() != 0.0 {
        return call.unsupported("a match type that is no whole number");
    }
    let order = call.integer_or(2, 1)?.cmp(&0);
    require(rows == 1 || columns == 1, ErrorValue::NotAvailable)?;
    Ok((find(call, &call.arguments[1], order)? + 1).into())
}

/// The search of XMATCH and XLOOKUP, whose two modes start at the argument `modes`.
fn extended(call: &mut Call, modes: usize) -> Outcome<Option<usize>> {
    let line = call.values_of(&call.arguments[1])?;
    let (wanted, matching, direction) = (call.value(0)?, call.option(modes, 0)?, call.option(modes + 1, 1)?);
    require(line.is_vector() && matches!(direction, -2 | -1 | 1 | 2), ErrorValue::Value)?;
    if direction == 1 && matches!(matching, 0 | 2) {
        let (found, searched) = search::first(&line, wanted, matching == 2);
        call.calculator.spend(searched)?;
        return Ok(found);
    }
    call.calculator.spend(2 * line.stored_count())?;
    let mut places: Vec<_> = search::places(&line).collect();
    if direction < 0 {
        places.reverse();
    }
    if direction.abs() == 2 {
        for pair in places.windows(2) {
            if order_alike(line.nth(pair[0]), line.nth(pair[1]))? != Some(Ordering::Less) {
                return call.unsupported("a binary search among values that are not strictly sorted");
            }
        }
    }
    match matching {
        0 | 2 => Ok(search::exact(&line, places.into_iter(), wanted, matching == 2)),
        -1 | 1 => {
            let found = search::nearest(&line, places.iter().copied(), wanted, matching.cmp(&0))?;
            // With nothing of its own type on that side, Excel goes on to other types and to empty cells.
            let is_other =
                |&place: &usize| std::mem::discriminant(line.nth(place)) != std::mem::discriminant(wanted);
            if found.is_none() && places.iter().any(is_other) {
                return call.unsupported("a nearest match among values of other types");
            }
            Ok(found)
        }
        3 => call.unsupported("a regular expression"),
        _ => Err(ErrorValue::Value.into()),
    }
}

fn extended_lookup(call: &mut Call) -> Outcome<Operand> {
    let (keys, results) = (call.size(1)?, call.size(2)?);
    let down = keys.1 == 1 && keys.0 == results.0;
    require(down || (keys.0 == 1 && keys.1 == results.1), ErrorValue::Value)?;
    match extended(call, 4)? {
        Some(place) if down => call.part(2, (place, 0), (1, results.1)),
        Some(place) => call.part(2, (0, place), (results.0, 1)),
        None if call.given(3) => Ok(call.arguments[3].clone()),
        None => Err(ErrorValue::NotAvailable.into()),
    }
}
