use super::*;

fn office() -> LibreOffice {
    LibreOffice::find().expect("LibreOffice is installed")
}

/// A1 holds 2, and B1 the formula with the false saved value 99.
fn book(formula: &str) -> (Workbook, CellRef, CellRef) {
    let mut file = rust_xlsxwriter::Workbook::new();
    let sheet = file.add_worksheet();
    sheet.write(0, 0, 2).unwrap();
    sheet.write_formula(0, 1, rust_xlsxwriter::Formula::new(formula).set_result("99")).unwrap();
    let book = Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap();
    let [input, output] = ["Sheet1!A1", "Sheet1!B1"].map(|cell| book.find(&cell.parse().unwrap()).unwrap());
    (book, input, output)
}

#[test]
#[ignore = "needs LibreOffice"]
fn each_run_is_calculated_afresh_on_any_thread() {
    let (office, (book, input, output)) = (office(), book("_xlfn.CONCAT(A1*3,\"!\")"));
    let runs = [vec![(input, 5.0.into())], vec![]];
    let calculate = || {
        let values = office.calculate(&book, &runs, &[output]).unwrap();
        assert_eq!(values, [[Value::from("15!")], [Value::from("6!")]]);
    };
    std::thread::scope(|scope| {
        scope.spawn(calculate);
        scope.spawn(calculate);
    });
}

#[test]
#[ignore = "needs LibreOffice"]
fn a_function_that_only_excel_has_is_reported_even_inside_iferror() {
    let (book, _, output) = book("IFERROR(_xlfn.STOCKHISTORY(A1,1),0)");
    let error = office().calculate(&book, &[vec![]], &[output]).unwrap_err();
    assert_eq!(error.to_string(), "this version of LibreOffice lacks the function STOCKHISTORY");
}

#[test]
#[ignore = "needs LibreOffice"]
fn a_broken_file_is_an_error() {
    let bytes = [&[0xd0, 0xcf, 0x11, 0xe0, 0xa1, 0xb1, 0x1a, 0xe1][..], &[0; 600]].concat();
    assert!(matches!(office().convert(&bytes, "xls", crate::Limits::default()), Err(OfficeError::NotOpened)));
}

#[test]
#[ignore = "needs LibreOffice"]
fn the_time_limit_ends_the_program() {
    let (book, _, output) = book("A1");
    let hasty = office().with_time_limit(Duration::from_millis(20));
    assert!(matches!(hasty.calculate(&book, &[vec![]], &[output]), Err(OfficeError::TimedOut(_))));
}
