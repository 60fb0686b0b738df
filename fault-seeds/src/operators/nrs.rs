//! Leaves out an item of a list, or a term of a sum.

use sheetlab_workbook::formula::ExprKind;

use super::{Site, site::Part};
use crate::Content;

pub const DESCRIPTION: &str = "Leaves out an item of a list, or a term of a sum";

pub fn mutate(site: &Site) -> Vec<Content> {
    site.parts().iter().filter_map(|part| without(site, part)).collect()
}

fn without(site: &Site, part: &Part) -> Option<Content> {
    let siblings = match &part.parent?.kind {
        ExprKind::Call(_, arguments) if part.is_listed() && arguments.len() > 1 => arguments.iter().collect(),
        ExprKind::Binary(_, left, right) if part.is_term() => vec![&**left, &**right],
        _ => return None,
    };
    let own = site.operand_span(part.expr)?;
    let gone = if part.place > 0 {
        site.operand_span(siblings[part.place - 1])?.end..own.end
    } else if part.is_term() && site.text[part.parent?.token()] == *"-" {
        // `-B1^2` would square the sign too.
        let rest = site.operand_span(siblings[1])?;
        return Some(site.replace(own.start..rest.end, &format!("0-{}", &site.text[rest])));
    } else {
        own.start..site.operand_span(siblings[1])?.start
    };
    Some(site.replace(gone, ""))
}

#[cfg(test)]
mod tests {
    use crate::{
        Operator,
        operators::tests::{NONE, mutated},
    };

    #[test]
    fn each_item_is_left_out_once() {
        let texts = |formula| mutated(Operator::Nrs, formula);
        assert_eq!(texts("SUM(A1, B1:B3,(C1))"), ["SUM(B1:B3,(C1))", "SUM(A1,(C1))", "SUM(A1, B1:B3)"]);
        assert_eq!(texts("A1-B1+(C1*2)"), ["0-B1+(C1*2)", "A1+(C1*2)", "A1-B1"]);
        assert_eq!(texts("SUM(A1:A3)"), NONE);
    }
}
