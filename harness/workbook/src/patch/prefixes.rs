//! A formula as a file stores it. Without a prefix, Excel shows `#NAME?` for functions newer than Excel 2007.

use sheetlab_model::Position;

use super::element::Replacements;
use crate::formula::{Expr, ExprKind, Formula, Reference, UnaryOp};

const NEWER_FUNCTIONS: &str = "\
    ACOT ACOTH AGGREGATE ANCHORARRAY ARABIC ARRAYTOTEXT BASE BETA.DIST BETA.INV BINOM.DIST BINOM.DIST.RANGE \
    BINOM.INV BITAND BITLSHIFT BITOR BITRSHIFT BITXOR BYCOL BYROW CEILING.MATH CEILING.PRECISE CHISQ.DIST \
    CHISQ.DIST.RT CHISQ.INV CHISQ.INV.RT CHISQ.TEST CHOOSECOLS CHOOSEROWS COMBINA CONCAT CONFIDENCE.NORM \
    CONFIDENCE.T COT COTH COVARIANCE.P COVARIANCE.S CSC CSCH DAYS DECIMAL DROP ENCODEURL ERF.PRECISE \
    ERFC.PRECISE EXPAND EXPON.DIST F.DIST F.DIST.RT F.INV F.INV.RT F.TEST FILTERXML FLOOR.MATH FLOOR.PRECISE \
    FORECAST.ETS FORECAST.ETS.CONFINT FORECAST.ETS.SEASONALITY FORECAST.ETS.STAT FORECAST.LINEAR FORMULATEXT \
    GAMMA GAMMA.DIST GAMMA.INV GAMMALN.PRECISE GAUSS GROUPBY HSTACK HYPGEOM.DIST IFNA IFS IMAGE IMCOSH IMCOT \
    IMCSC IMCSCH IMSEC IMSECH IMSINH IMTAN ISFORMULA ISOMITTED ISOWEEKNUM LAMBDA LET LOGNORM.DIST LOGNORM.INV \
    MAKEARRAY MAP MAXIFS MINIFS MODE.MULT MODE.SNGL MUNIT NEGBINOM.DIST NORM.DIST NORM.INV NORM.S.DIST \
    NORM.S.INV NUMBERVALUE PDURATION PERCENTILE.EXC PERCENTILE.INC PERCENTOF PERCENTRANK.EXC PERCENTRANK.INC \
    PERMUTATIONA PHI PIVOTBY POISSON.DIST QUARTILE.EXC QUARTILE.INC RANDARRAY RANK.AVG RANK.EQ REDUCE \
    REGEXEXTRACT REGEXREPLACE REGEXTEST RRI SCAN SEC SECH SEQUENCE SHEET SHEETS SINGLE SKEW.P SORTBY STDEV.P \
    STDEV.S SWITCH T.DIST T.DIST.2T T.DIST.RT T.INV T.INV.2T T.TEST TAKE TEXTAFTER TEXTBEFORE TEXTJOIN \
    TEXTSPLIT TOCOL TOROW TRIMRANGE UNICHAR UNICODE UNIQUE VALUETOTEXT VAR.P VAR.S VSTACK WEBSERVICE \
    WEIBULL.DIST WRAPCOLS WRAPROWS XLOOKUP XMATCH XOR Z.TEST";

/// The text to store for a formula typed into the cell `at`, or why there is none.
pub(crate) fn as_stored(typed: &str, at: Position) -> Result<String, String> {
    let formula = Formula::new(typed, at);
    let tree = formula.tree().map_err(|error| format!("{error}; use English names and commas"))?;
    let text = formula.text_at(at);
    let variables: Vec<&str> = tree.nodes().flat_map(declared_variables).collect();
    let is_variable = |name: &str| variables.iter().any(|variable| variable.eq_ignore_ascii_case(name));
    let mut prefixes = Replacements::default();
    for node in tree.nodes() {
        let prefix = match &node.kind {
            ExprKind::Call(name, _) if name == "FILTER" || name == "SORT" => "_xlfn._xlws.",
            ExprKind::Call(name, _) if NEWER_FUNCTIONS.split(' ').any(|newer| newer == name) => "_xlfn.",
            ExprKind::Call(name, _) | ExprKind::Reference(Reference::Name { sheet: None, name })
                if is_variable(name) =>
            {
                "_xlpm."
            }
            ExprKind::Unary(UnaryOp::Spill, _) => {
                return Err("write ANCHORARRAY(A1) for A1#, as files do".into());
            }
            ExprKind::Unary(UnaryOp::ImplicitIntersection, _) => {
                return Err("write SINGLE(A1:A9) for @A1:A9, as files do".into());
            }
            ExprKind::Reference(Reference::Table(table))
                if table.table.is_empty() || text[node.token.clone()].contains("[@") =>
            {
                return Err("write Table[[#This Row],[Price]] for [@Price], as files do".into());
            }
            _ => continue,
        };
        if !text[node.token.start..].to_ascii_lowercase().starts_with("_xl") {
            prefixes.insert(node.token.start, prefix.to_owned());
        }
    }
    Ok(prefixes.apply(&text))
}

/// The names that a call of `LET` or `LAMBDA` introduces.
fn declared_variables(node: &Expr) -> Vec<&str> {
    let (arguments, step) = match &node.kind {
        ExprKind::Call(name, arguments) if name == "LET" => (arguments, 2),
        ExprKind::Call(name, arguments) if name == "LAMBDA" => (arguments, 1),
        _ => return Vec::new(),
    };
    let declarations = arguments[..arguments.len().saturating_sub(1)].iter().step_by(step);
    declarations
        .filter_map(|argument| match &argument.kind {
            ExprKind::Reference(Reference::Name { name, .. }) => Some(name.as_str()),
            _ => None,
        })
        .collect()
}
