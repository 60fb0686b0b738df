//! A generated order sheet of 100 formulas, with one fault.

use std::time::Instant;

use sheetlab_fault_seeds::diagnosis::{Problem, Test, diagnose};
use sheetlab_inspect::Expected;
use sheetlab_model::Tolerance;
use sheetlab_workbook::Workbook;

use crate::Result;

const ROWS: u32 = 24;
const FAULTY_ROW: u32 = 13;

pub fn report() -> Result<()> {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet().set_name("Order")?;
    let mut sum = 0.0;
    for row in 1..=ROWS {
        let (price, quantity) = (2.25 + f64::from(row), f64::from(row * 7 % 19 + 1));
        sum += price * quantity * if quantity > 10.0 { 0.95 } else { 1.0 } * 1.19;
        let sign = if row == FAULTY_ROW { '-' } else { '+' };
        let formulas = [
            format!("=A{row}*B{row}"),
            format!("=IF(B{row}>10,C{row}*0.95,C{row})"),
            format!("=D{row}*0.19"),
            format!("=D{row}{sign}E{row}"),
        ];
        sheet.write_row(row - 1, 0, [price, quantity])?;
        for (formula, column) in formulas.iter().zip(2..) {
            sheet.write_formula(row - 1, column, formula.as_str())?;
        }
    }
    for (formula, row) in
        ["=SUM(F1:F24)", "=IF(F25>500,0,20)", "=F25+F26", "=ROUND(F27,2)"].into_iter().zip(ROWS..)
    {
        sheet.write_formula(row, 5, formula)?;
    }
    let bytes = file.save_to_buffer()?;

    let start = Instant::now();
    let book = Workbook::from_bytes(bytes)?;
    let total = book.find(&"Order!F28".parse()?).ok_or("no sheet")?;
    let expected =
        Expected::Value { value: sum.into(), tolerance: Tolerance { absolute: 0.005, relative: 0.0 } };
    let test = Test::new([].into(), [(total, expected)].into());
    let explanation = diagnose(&book, &Problem::new(vec![test]));
    let seconds = start.elapsed().as_secs_f64();

    let faulty = book.find(&format!("Order!F{FAULTY_ROW}").parse()?);
    let place = explanation.ranking.iter().position(|suspect| Some(suspect.cell) == faulty);
    println!(
        "{} formulas read and diagnosed in {seconds:.3} s ({} build): {} diagnoses, {} search, the fault in place {}",
        book.formulas().count(),
        if cfg!(debug_assertions) { "debug" } else { "optimised" },
        explanation.diagnoses.len(),
        if explanation.is_complete { "complete" } else { "bounded" },
        place.ok_or("the fault is not in the ranking")? + 1,
    );
    Ok(())
}
