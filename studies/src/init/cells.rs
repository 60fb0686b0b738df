//! Chooses a solution's inputs and outputs.

use std::collections::BTreeSet;

use sheetlab_grade::{Captioned, captions};
use sheetlab_model::Value;
use sheetlab_workbook::{Calculator, CellRef, Workbook};

/// A column with more values than this holds data, of which a sample is enough.
const LONGEST_LIST: usize = 30;
const MOST_INPUTS: usize = 40;
const MOST_OUTPUTS: usize = 200;

pub struct Input {
    pub at: Captioned,
    pub value: f64,
    /// The lowest and highest number of its column, if that holds data.
    pub extremes: Option<(f64, f64)>,
}

pub struct Choice {
    pub inputs: Vec<Input>,
    pub outputs: Vec<Captioned>,
    /// Results that are errors, cannot be calculated, read no number, or are past the limit.
    pub left_out: usize,
}

pub fn is_below(upper: &Captioned, lower: &Captioned) -> bool {
    upper.cell.sheet == lower.cell.sheet && upper.cell.position.offset(1, 0) == Some(lower.cell.position)
}

pub fn by_column(value: &Captioned) -> impl Ord + use<> {
    (value.cell.sheet, value.cell.position.column, value.cell.position.row)
}

pub fn gives_value(calculator: &mut Calculator, cell: CellRef) -> bool {
    calculator.value(cell).is_ok_and(|value| !matches!(value, Value::Error(_)))
}

pub fn choose(book: &Workbook) -> Choice {
    let mut values = captions(book);
    values.sort_by_key(by_column);
    let (formulas, constants): (Vec<_>, Vec<_>) = values
        .into_iter()
        .partition(|value| book.cell(value.cell).is_some_and(|cell| cell.formula.is_some()));
    let mut outputs = results(book, &formulas);
    let found = outputs.len();
    let mut calculator = Calculator::new(book);
    outputs.retain(|output| gives_value(&mut calculator, output.cell));
    outputs.truncate(MOST_OUTPUTS);

    let cone = book.cone(outputs.iter().map(|output| output.cell));
    let mut spare = numbers(book, constants.into_iter().filter(|value| cone.contains(&value.cell)).collect());
    // Numbers beside the results are what users fill in. Those on other sheets are mostly rates and prices.
    let is_beside = |input: &mut Input| outputs.iter().any(|output| output.cell.sheet == input.at.cell.sheet);
    let mut inputs: Vec<_> =
        spare.extract_if(.., |input| input.extremes.is_some() || is_beside(input)).collect();
    if inputs.is_empty() {
        inputs.append(&mut spare);
    }
    spare.extend(inputs.split_off(inputs.len().min(MOST_INPUTS)));
    outputs.retain(|output| {
        let cone = book.cone([output.cell]);
        let is_read = |input: &Input| cone.contains(&input.at.cell);
        inputs.iter().any(is_read)
            || spare.iter().position(is_read).map(|index| inputs.push(spare.remove(index))).is_some()
    });
    Choice { left_out: found - outputs.len(), inputs, outputs }
}

/// The formulas of sheets whose formulas no other sheet reads. Columns of data count only if there is nothing else.
fn results(book: &Workbook, formulas: &[Captioned]) -> Vec<Captioned> {
    let (lists, data): (Vec<_>, Vec<_>) =
        formulas.chunk_by(is_below).partition(|run| run.len() <= LONGEST_LIST);
    if lists.is_empty() {
        return data.into_iter().flat_map(sample).cloned().collect();
    }
    let listed = lists.concat();
    let foreign: BTreeSet<_> = listed
        .iter()
        .flat_map(|value| {
            book.precedents(value.cell).into_iter().filter(|region| region.sheet != value.cell.sheet)
        })
        .collect();
    let workings: BTreeSet<_> = foreign
        .into_iter()
        .filter(|region| listed.iter().any(|value| region.contains(value.cell)))
        .map(|region| region.sheet)
        .collect();
    let last: Vec<_> = listed.iter().filter(|value| !workings.contains(&value.cell.sheet)).cloned().collect();
    if last.is_empty() { listed } else { last }
}

fn numbers(book: &Workbook, constants: Vec<Captioned>) -> Vec<Input> {
    let number = |at: &Captioned| match book.cell(at.cell)?.value {
        Value::Number(number) => Some(number),
        _ => None,
    };
    let mut inputs = Vec::new();
    for run in constants.chunk_by(is_below) {
        let ends = run.iter().filter_map(number).map(|number| (number, number));
        let extremes = ends.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1))).filter(|_| run.len() > LONGEST_LIST);
        let chosen = if extremes.is_some() { sample(run).to_vec() } else { run.iter().collect() };
        inputs.extend(
            chosen.into_iter().filter_map(|at| Some(Input { at: at.clone(), value: number(at)?, extremes })),
        );
    }
    inputs
}

/// The ends show a range that stops short, and the others reach further kinds of record.
fn sample(run: &[Captioned]) -> [&Captioned; 5] {
    [0, 1, run.len() / 3, run.len() / 2, run.len() - 1].map(|index| &run[index])
}
