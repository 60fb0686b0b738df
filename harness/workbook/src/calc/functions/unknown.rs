//! Tells a misspelt function, which is `#NAME?`, from one that sheetlab lacks.

use super::library;
use crate::{
    calc::{Calculator, evaluate::Scope},
    formula::Expr,
    workbook::same_name,
};

/// Functions that files write without a prefix, and that formualizer does not know. Every function added since
/// Excel 2007 has a prefix.
const OLD_FUNCTIONS: &str = "AMORDEGRC AMORLINC AREAS BAHTTEXT CALL CHITEST COUPDAYBS COUPDAYS COUPDAYSNC COUPNCD \
    COUPNUM COUPPCD CRITBINOM CUBEKPIMEMBER CUBEMEMBER CUBEMEMBERPROPERTY CUBERANKEDMEMBER CUBESET CUBESETCOUNT \
    CUBEVALUE DATESTRING DBCS DISC DURATION EUROCONVERT EVALUATE FTEST FVSCHEDULE GAMMADIST GAMMAINV GETPIVOTDATA \
    INTRATE ISTHAIDIGIT JIS LOGINV MDETERM MDURATION MINVERSE NUMBERSTRING ODDFPRICE ODDFYIELD ODDLPRICE ODDLYIELD \
    PERCENTRANK PHONETIC PRICEDISC PRICEMAT RECEIVED ROUNDBAHTDOWN ROUNDBAHTUP RTD TTEST USDOLLAR VDB WEIBULL \
    YIELDDISC YIELDMAT ZTEST";

impl Calculator<'_> {
    /// Whether Excel itself is sure not to know the function that `call` names.
    pub(super) fn is_misspelt(&self, call: &Expr, name: &str, scope: &Scope) -> bool {
        let written_as_is = call.token.len() <= name.len() + "(".len();
        written_as_is
            && name.chars().all(char::is_alphanumeric)
            && !name.starts_with("THAI")
            && !OLD_FUNCTIONS.split(' ').any(|old| old == name)
            && !self.book.settings.has_macros
            && self.book.name(name, scope.at.sheet).is_none()
            && !scope.variables.iter().any(|(variable, _)| same_name(variable, name))
            && !library::knows(name)
    }
}
