//! Makes a lookup's index one too low or too high, as after a column was inserted or deleted.

use sheetlab_workbook::formula::ExprKind;

use super::{Site, site::Part};
use crate::Content;

pub const DESCRIPTION: &str =
    "Makes a lookup's index one too low or too high, as after a column was inserted or deleted";

pub fn mutate(site: &Site) -> Vec<Content> {
    let stale = indices(site).into_iter();
    stale.map(|(part, index)| site.replace(part.expr.token(), &index.to_string())).collect()
}

/// Each typed index, with each neighbouring one that is still inside the table.
pub fn indices<'a>(site: &'a Site) -> Vec<(Part<'a>, f64)> {
    let mut found = Vec::new();
    for part in site.parts() {
        let (Some(index), Some(ExprKind::Call(name, arguments))) =
            (part.number(), part.parent.map(|call| &call.kind))
        else {
            continue;
        };
        let table =
            |place: usize| site.book.regions(&arguments[place], site.cell).first().map(|region| region.area);
        let size = match (name.as_str(), part.place) {
            ("VLOOKUP", 2) => table(1).map(|area| area.width()),
            ("HLOOKUP", 2) => table(1).map(|area| area.height()),
            ("INDEX", 1) if arguments.len() == 2 => table(0).map(|area| area.height().max(area.width())),
            ("INDEX", 1) => table(0).map(|area| area.height()),
            ("INDEX", 2) => table(0).map(|area| area.width()),
            _ => continue,
        };
        let inside = 1.0..=f64::from(size.unwrap_or(u32::MAX));
        found.extend(
            [index - 1.0, index + 1.0]
                .into_iter()
                .filter(|other| inside.contains(other))
                .map(|other| (part, other)),
        );
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn the_index_stays_inside_the_table() {
        let texts = |formula| mutated(Operator::StaleIndex, formula);
        assert_eq!(texts("VLOOKUP(11,A1:C6,3,0)"), ["VLOOKUP(11,A1:C6,2,0)"]);
        assert_eq!(texts("INDEX(A1:C6,A1,2)"), ["INDEX(A1:C6,A1,1)", "INDEX(A1:C6,A1,3)"]);
    }
}
