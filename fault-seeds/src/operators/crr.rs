//! Reads a nearby cell in place of a number.

use sheetlab_workbook::CellRef;

use super::{Site, pointer::STEPS};
use crate::Content;

pub const DESCRIPTION: &str = "Reads a nearby cell in place of a number";

pub fn mutate(site: &Site) -> Vec<Content> {
    let beside = STEPS.into_iter().filter_map(|(rows, columns)| site.cell.position.offset(rows, columns));
    let beside = beside.filter(|&position| site.holds_number(CellRef { position, ..site.cell }));
    let read = site.cell_pointers().into_iter().filter(|(_, cell)| site.holds_number(*cell));
    let read = read.map(|(pointer, _)| site.text[pointer.token()].to_owned());
    let cells: Vec<_> = read.take(2).chain(beside.take(2).map(|position| position.to_string())).collect();
    let numbers = site.parts().into_iter().filter(|part| part.number().is_some());
    numbers.flat_map(|part| cells.iter().map(move |cell| site.replace(part.expr.token(), cell))).collect()
}

#[cfg(test)]
mod tests {
    use crate::{
        Operator,
        operators::tests::{NONE, mutated},
    };

    #[test]
    fn a_number_gives_way_to_a_cell() {
        let texts = |formula| mutated(Operator::Crr, formula);
        assert_eq!(texts("$A$1*2"), ["$A$1*$A$1"]);
        assert_eq!(texts("A1&\"2\""), NONE);
    }
}
