//! Types the value of a cell in place of the reference to it.

use sheetlab_model::Value;

use super::Site;
use crate::{Content, mutant::literal};

pub const DESCRIPTION: &str = "Types the value of a cell in place of the reference to it";

/// The longest text that a formula may hold.
const LONGEST_TEXT: usize = 255;

pub fn mutate(site: &Site) -> Vec<Content> {
    let pointers = site.cell_pointers().into_iter().filter(|(pointer, _)| pointer.part.takes_value());
    let typed = pointers.filter_map(|(pointer, cell)| {
        let value = match site.value(cell) {
            Value::Empty => Value::Number(0.0),
            Value::Error(_) => return None,
            Value::Text(text) if text.len() > LONGEST_TEXT => return None,
            value => value,
        };
        Some(site.replace(pointer.token(), &literal(&value)))
    });
    typed.collect()
}

#[cfg(test)]
mod tests {
    use crate::{
        Operator,
        operators::tests::{NONE, mutated},
    };

    #[test]
    fn the_present_value_is_typed_in() {
        let texts = |formula| mutated(Operator::Rcr, formula);
        assert_eq!(
            texts("B2*'My rates'!A1+Rate"),
            ["22*'My rates'!A1+Rate", "B2*0.5+Rate", "B2*'My rates'!A1+0.25"]
        );
        assert_eq!(texts("OFFSET(A1,1,1)"), NONE);
    }
}
