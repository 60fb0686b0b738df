//! The one door to formualizer's function library.

use std::{
    panic::{AssertUnwindSafe, catch_unwind},
    sync::{Arc, Once},
};

use formualizer_common::{ExcelError, ExcelErrorKind, LiteralValue};
use formualizer_eval::{
    builtins,
    function::Function,
    function_registry,
    interpreter::Interpreter,
    traits::{
        EvaluationContext, FunctionProvider, NamedRangeResolver, Range, RangeResolver, ReferenceResolver,
        Resolver, SourceResolver, Table, TableResolver,
    },
};
use formualizer_parse::{ASTNode, ASTNodeType, parser::TableReference};
use sheetlab_model::ErrorValue;

use super::Call;
use crate::calc::operand::{Operand, Outcome};

pub(super) enum Argument {
    Number(f64),
    List(Vec<f64>),
}

/// Whether the library has a function of this name, verified or not.
pub(super) fn knows(name: &str) -> bool {
    NoWorkbook.get_function("", name).is_some()
}

pub(super) fn with_numbers(call: &Call, numbers: &[f64]) -> Outcome<Operand> {
    calculate(call, numbers.iter().copied().map(Argument::Number).collect())
}

/// Calls the library's function of the same name.
pub(super) fn calculate(call: &Call, arguments: Vec<Argument>) -> Outcome<Operand> {
    let literal = |number| ASTNode::new(ASTNodeType::Literal(LiteralValue::Number(number)), None);
    let node = |argument| match argument {
        Argument::Number(number) => literal(number),
        Argument::List(list) => {
            ASTNode::new(ASTNodeType::Array(vec![list.into_iter().map(literal).collect()]), None)
        }
    };
    let args = arguments.into_iter().map(node).collect();
    let tree = ASTNode::new(ASTNodeType::Function { name: call.name.to_owned(), args }, None);
    let evaluate = || Interpreter::new(&NoWorkbook, "").evaluate_ast(&tree).map(|value| value.into_literal());
    match catch_unwind(AssertUnwindSafe(evaluate)).map(|result| result.unwrap_or_else(LiteralValue::Error)) {
        Ok(LiteralValue::Number(number)) => Ok(number.into()),
        Ok(LiteralValue::Int(number)) => Ok((number as f64).into()),
        // A search that fails here may succeed in Excel.
        Ok(LiteralValue::Error(_)) if matches!(call.name, "IRR" | "RATE") => {
            call.unsupported("these arguments")
        }
        Ok(LiteralValue::Error(error)) if error.kind == ExcelErrorKind::Num => Err(ErrorValue::Num.into()),
        Ok(LiteralValue::Error(error)) if error.kind == ExcelErrorKind::Div => {
            Err(ErrorValue::DivisionByZero.into())
        }
        _ => call.unsupported("these arguments"),
    }
}

/// The library is given no references, so it has nothing to look up.
struct NoWorkbook;

fn no_reference<T>() -> Result<T, ExcelError> {
    Err(ExcelError::new(ExcelErrorKind::NImpl))
}

impl FunctionProvider for NoWorkbook {
    fn get_function(&self, namespace: &str, name: &str) -> Option<Arc<dyn Function>> {
        static LOAD: Once = Once::new();
        LOAD.call_once(builtins::load_builtins);
        function_registry::get(namespace, name)
    }
}

impl ReferenceResolver for NoWorkbook {
    fn resolve_cell_reference(&self, _: Option<&str>, _: u32, _: u32) -> Result<LiteralValue, ExcelError> {
        no_reference()
    }
}

impl RangeResolver for NoWorkbook {
    fn resolve_range_reference(
        &self,
        _: Option<&str>,
        _: Option<u32>,
        _: Option<u32>,
        _: Option<u32>,
        _: Option<u32>,
    ) -> Result<Box<dyn Range>, ExcelError> {
        no_reference()
    }
}

impl NamedRangeResolver for NoWorkbook {
    fn resolve_named_range_reference(&self, _: &str) -> Result<Vec<Vec<LiteralValue>>, ExcelError> {
        no_reference()
    }
}

impl TableResolver for NoWorkbook {
    fn resolve_table_reference(&self, _: &TableReference) -> Result<Box<dyn Table>, ExcelError> {
        no_reference()
    }
}

impl SourceResolver for NoWorkbook {}
impl Resolver for NoWorkbook {}
impl EvaluationContext for NoWorkbook {}
