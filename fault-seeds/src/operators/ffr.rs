//! Calls a related function that takes the same arguments.

use sheetlab_workbook::formula::ExprKind;

use super::Site;
use crate::Content;

pub const DESCRIPTION: &str = "Calls a related function that takes the same arguments";

/// Spelt as files store them.
const FAMILIES: &[&str] = &[
    "SUM AVERAGE MIN MAX COUNT",
    "COUNT COUNTA",
    "AVERAGE MEDIAN",
    "SUM PRODUCT",
    "ROUND ROUNDUP ROUNDDOWN",
    "SUMIF AVERAGEIF",
    "SUMIFS AVERAGEIFS",
    "SUMIFS _xlfn.MAXIFS _xlfn.MINIFS",
    "VLOOKUP HLOOKUP",
    "LARGE SMALL",
    "CEILING FLOOR",
    "MOD QUOTIENT",
    "LN LOG10",
    "STDEV STDEVP",
    "VAR VARP",
    "_xlfn.STDEV.S _xlfn.STDEV.P",
    "_xlfn.VAR.S _xlfn.VAR.P",
    "LEFT RIGHT",
    "UPPER LOWER",
    "FIND SEARCH",
    "YEAR MONTH DAY",
    "HOUR MINUTE SECOND",
    "EDATE EOMONTH",
    "PMT PV FV",
    "IPMT PPMT",
    "ISNUMBER ISTEXT ISBLANK",
    "ISERROR ISNA",
    "IFERROR _xlfn.IFNA",
    "ROW COLUMN",
    "ROWS COLUMNS",
];

pub fn mutate(site: &Site) -> Vec<Content> {
    let mut found = Vec::new();
    for part in site.parts() {
        if let ExprKind::Call(name, _) = &part.expr.kind
            && let Some(written) = site.function_name(part.expr)
        {
            let is_it = |member: &str| member.trim_start_matches("_xlfn.") == name;
            let related = FAMILIES.iter().filter(|family| family.split(' ').any(is_it));
            let others = related.flat_map(|family| family.split(' ')).filter(|member| !is_it(member));
            found.extend(others.map(|other| site.replace(written.clone(), other)));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use crate::{Operator, operators::tests::mutated};

    #[test]
    fn prefixes_come_and_go_with_the_function() {
        let texts = |formula| mutated(Operator::Ffr, formula);
        assert_eq!(texts("round(A1,2)"), ["ROUNDUP(A1,2)", "ROUNDDOWN(A1,2)"]);
        assert_eq!(texts("_xlfn.IFNA(A1,0)"), ["IFERROR(A1,0)"]);
        assert_eq!(texts("IFERROR(A1,0)"), ["_xlfn.IFNA(A1,0)"]);
    }
}
