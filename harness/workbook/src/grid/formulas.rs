//! Formulas as today's Excel shows them, and as files store them.
//!
//! A grid takes a range whole wherever it stands. A file does so only in an array formula, and otherwise takes the
//! one cell in the formula's row or column. Mixing the two up would grade something else than what was seen.

use sheetlab_model::{Position, Value};

use crate::{
    calc::{Takes, takes},
    formula::{
        BinaryOp, CellsReference, Expr, ExprKind, Formula, FormulaKind, Reference, TableRows, UnaryOp,
    },
    patch::{Replacements, as_stored},
};

const PREFIXES: [&str; 3] = ["_xlfn.", "_xlws.", "_xlpm."];

const GIVE_ARRAYS: &str = "\
    ANCHORARRAY BYCOL BYROW CHOOSECOLS CHOOSEROWS DROP EXPAND FILTER FREQUENCY GROWTH HSTACK LINEST LOGEST \
    MAKEARRAY MAP MINVERSE MMULT MODE.MULT MUNIT RANDARRAY SCAN SEQUENCE SORT SORTBY TAKE TEXTSPLIT TOCOL TOROW \
    TRANSPOSE TREND UNIQUE VSTACK WRAPCOLS WRAPROWS";

/// Whether a defined name or a table's name stands for several cells.
pub(super) type IsRange<'a> = &'a dyn Fn(&str) -> bool;

pub(super) fn without_prefixes(text: &str) -> String {
    let bare = |code: &str| PREFIXES.iter().fold(code.to_owned(), |code, prefix| code.replace(prefix, ""));
    // Every second piece is text in quotes.
    let pieces = text.split('"').enumerate();
    Vec::from_iter(pieces.map(|(place, piece)| if place % 2 == 0 { bare(piece) } else { piece.to_owned() }))
        .join("\"")
}

/// The text for the grid. An `@` says where a plain formula takes one cell of a range.
pub(super) fn shown(formula: &Formula, at: Position, is_range: IsRange) -> String {
    let text = formula.text_at(at);
    let mut marks = Replacements::default();
    let is_plain = formula.kind() == FormulaKind::Plain;
    let needs_marks = formula.mentions("ANCHORARRAY")
        || (is_plain && formula.tree().is_ok_and(|tree| !ranges_for_one_value(tree, is_range).is_empty()));
    // A copy shares the tree of its original, whose tokens lie elsewhere.
    if needs_marks && let Ok(tree) = Formula::new(&text, at).tree() {
        for node in ranges_for_one_value(tree, is_range) {
            match node.kind {
                // The page reads a name right after `@` as another name.
                ExprKind::Reference(Reference::Name { .. }) if is_plain => {
                    marks.replace(node.token(), format!("@({})", &text[node.token()]));
                }
                ExprKind::Reference(_) if is_plain => marks.insert(node.token.start, "@".into()),
                _ => {}
            }
        }
        for node in tree.nodes() {
            if let ExprKind::Call(name, arguments) = &node.kind
                && let ("ANCHORARRAY", [cell]) = (name.as_str(), &arguments[..])
                && text[cell.token.end..].starts_with(')')
            {
                marks.replace(node.token.start..cell.token.end + 1, format!("{}#", &text[cell.token()]));
            }
        }
    }
    without_prefixes(&marks.apply(&text))
}

/// The text for a file, and whether it must be an array formula there. What cannot be parsed stays as it is.
pub(super) fn stored(shown: &str, at: Position, is_range: IsRange) -> (String, bool) {
    let formula = Formula::new(shown, at);
    let (Ok(tree), text) = (formula.tree(), formula.text_at(at)) else { return (shown.to_owned(), false) };
    let is_array = !ranges_for_one_value(tree, is_range).is_empty();
    let mut changes = Replacements::default();
    for node in tree.nodes() {
        let (function, operand) = match &node.kind {
            ExprKind::Unary(UnaryOp::ImplicitIntersection, _) if !is_array => {
                changes.replace(node.token(), String::new());
                continue;
            }
            ExprKind::Unary(UnaryOp::ImplicitIntersection, operand) => ("SINGLE", operand),
            ExprKind::Unary(UnaryOp::Spill, operand) => ("ANCHORARRAY", operand),
            _ => continue,
        };
        if matches!(operand.kind, ExprKind::Reference(_)) {
            changes.replace(node.token(), String::new());
            changes.replace(operand.token(), format!("{function}({})", &text[operand.token()]));
        }
    }
    let text = changes.apply(&text);
    (with_prefixes(&text), is_array)
}

pub(super) fn with_prefixes(text: &str) -> String {
    as_stored(text, Position::default()).unwrap_or_else(|_| text.to_owned())
}

/// Whether the node itself may stand for several values.
pub(super) fn is_several(node: &Expr, is_range: IsRange) -> bool {
    match &node.kind {
        ExprKind::Reference(Reference::Cells(cells)) => long_sides(cells) > 0,
        ExprKind::Reference(Reference::Name { name, .. }) => is_range(name),
        ExprKind::Reference(Reference::Table(table)) => {
            table.rows != TableRows::ThisRow
                || table.columns.as_ref().is_none_or(|[first, last]| first != last)
        }
        ExprKind::Array(_) | ExprKind::Unary(UnaryOp::Spill, _) | ExprKind::Binary(BinaryOp::Range, ..) => {
            true
        }
        ExprKind::Call(name, arguments) => match (name.as_str(), &arguments[..]) {
            ("ROW" | "COLUMN", [cells]) | ("OFFSET", [cells, _, _]) => is_several(cells, is_range),
            ("OFFSET", _) => true,
            ("INDEX", [_, places @ ..]) => places.iter().any(|place| {
                matches!(place.kind, ExprKind::Omitted | ExprKind::Constant(Value::Number(0.0)))
            }),
            ("XLOOKUP", [_, _, results, ..]) => {
                matches!(&results.kind, ExprKind::Reference(Reference::Cells(cells)) if long_sides(cells) == 2)
            }
            _ => GIVE_ARRAYS.split(' ').any(|function| function == name),
        },
        _ => false,
    }
}

/// In how many directions a reference spans more than one cell.
fn long_sides(cells: &CellsReference) -> usize {
    [cells.rows, cells.columns].iter().filter(|ends| ends.is_none_or(|[first, last]| first != last)).count()
}

/// The nodes that give several values where a plain formula takes one.
fn ranges_for_one_value<'a>(tree: &'a Expr, is_range: IsRange) -> Vec<&'a Expr> {
    let (mut found, mut waiting) = (Vec::new(), vec![(tree, Takes::OneValue)]);
    while let Some((node, taken)) = waiting.pop() {
        if taken == Takes::OneValue && is_several(node, is_range) {
            found.push(node);
        }
        let one_value = if taken == Takes::Array { Takes::Array } else { Takes::OneValue };
        match &node.kind {
            ExprKind::Unary(UnaryOp::ImplicitIntersection | UnaryOp::Spill, _)
            | ExprKind::Binary(BinaryOp::Range | BinaryOp::Union | BinaryOp::Intersection, ..) => {}
            ExprKind::Unary(_, operand) => waiting.push((operand, one_value)),
            ExprKind::Binary(_, left, right) => waiting.extend([(&**left, one_value), (&**right, one_value)]),
            ExprKind::Call(name, arguments) => {
                let taken_in = |place| match (name.as_str(), takes(name, arguments.len(), place)) {
                    // Even inside SUMPRODUCT, these choose by one value.
                    ("IF" | "IFERROR" | "IFNA" | "CHOOSE" | "SWITCH", _) if place == 0 => Takes::OneValue,
                    ("IF" | "IFERROR" | "IFNA" | "CHOOSE" | "SWITCH" | "IFS", _) => taken,
                    (_, Some(Takes::OneValue)) => one_value,
                    (_, Some(Takes::Array)) => Takes::Array,
                    _ if taken == Takes::Array => Takes::Array,
                    _ => Takes::Range,
                };
                waiting.extend(
                    arguments.iter().enumerate().map(|(place, argument)| (argument, taken_in(place))),
                );
                // A variable may hold a range.
                if name == "LET" && node.nodes().any(|inner| is_several(inner, is_range)) {
                    found.push(node);
                }
            }
            _ => {}
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use super::*;

    const AT: Position = Position::new(1, 5);

    #[test]
    fn a_typed_formula_is_an_array_formula_only_where_that_matters() {
        for (typed, text, is_array) in [
            ("SUM(A1:A3)*B1", "SUM(A1:A3)*B1", false),
            ("VLOOKUP(A1,prices,2,FALSE)", "VLOOKUP(A1,prices,2,FALSE)", false),
            ("SUMPRODUCT(A1:A3*B1:B3)", "SUMPRODUCT(A1:A3*B1:B3)", false),
            ("SUM(IF(A1,B1:B3,C1:C3))", "SUM(IF(A1,B1:B3,C1:C3))", false),
            ("@prices*rate", "prices*rate", false),
            ("@(prices)*rate", "(prices)*rate", false),
            ("IFNA(A1,\"_xlfn.\")", "_xlfn.IFNA(A1,\"_xlfn.\")", false),
            ("1+*2", "1+*2", false),
            ("SUM(A1:A3*B1:B3)", "SUM(A1:A3*B1:B3)", true),
            ("MAX(IF(A1:A3>0,B1:B3))", "MAX(IF(A1:A3>0,B1:B3))", true),
            ("prices*rate", "prices*rate", true),
            ("UNIQUE(A1:A3)", "_xlfn.UNIQUE(A1:A3)", true),
            ("A1#+@B1:B3", "_xlfn.ANCHORARRAY(A1)+_xlfn.SINGLE(B1:B3)", true),
        ] {
            assert_eq!(stored(typed, AT, &|name| name == "prices"), (text.into(), is_array), "{typed}");
        }
    }

    #[test]
    fn a_plain_formula_shows_where_it_takes_one_cell() {
        let formula = Formula::new("_xlfn.IFNA(A1:A9*prices,\"_xlfn.\")+SUM(prices)", AT);
        assert_eq!(shown(&formula, AT, &|_| true), "IFNA(@A1:A9*@(prices),\"_xlfn.\")+SUM(prices)");
        assert_eq!(
            shown(&Formula::new("SUM(_xlfn.ANCHORARRAY(A1))+B1:B1", AT), AT, &|_| true),
            "SUM(A1#)+B1:B1"
        );
    }
}
