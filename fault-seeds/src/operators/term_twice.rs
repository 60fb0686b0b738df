//! Counts a term of a sum twice.

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Counts a term of a sum twice";

pub fn mutate(site: &Site) -> Vec<Content> {
    let terms = site.parts().into_iter().filter(|part| part.is_term()).filter_map(|part| {
        let span = site.operand_span(part.expr)?;
        Some(site.replace(span.end..span.end, &format!("{}{}", part.sign(), &site.text[span])))
    });
    let summed = site.pointers().into_iter().filter(|pointer| pointer.part.function() == Some("SUM"));
    let items = summed.filter_map(|pointer| {
        let mut last = pointer.cells.clone();
        (last.rows, last.columns) = (Some([last.rows?[1]; 2]), Some([last.columns?[1]; 2]));
        last.is_range = false;
        site.wrap(pointer.part.expr, "", &format!(",{}", pointer.spell(&last)))
    });
    terms.chain(items).collect()
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn a_term_keeps_its_sign_and_its_brackets() {
        let texts = |formula| mutated(Operator::TermTwice, formula);
        assert_eq!(
            texts("A1-(B1&C1)+A2*2"),
            ["A1+A1-(B1&C1)+A2*2", "A1-(B1&C1)-(B1&C1)+A2*2", "A1-(B1&C1)+A2*2+A2*2"]
        );
        assert_eq!(texts("SUM(A1:A4)"), ["SUM(A1:A4,A4)"]);
    }
}
