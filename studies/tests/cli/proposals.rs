//! How the study that `sheetlab init` proposes grades without an edit.

use rust_xlsxwriter::{DataValidation, Format, Workbook};
use sheetlab_model::Position;

use crate::lab::Lab;

type Cells = Vec<(String, String)>;

/// Cells from rows like `Price|4|=B1*2`. A `#` stands for the row's number.
fn grid(rows: impl IntoIterator<Item = impl AsRef<str>>) -> Cells {
    let mut cells = Vec::new();
    for (row, number) in rows.into_iter().zip(1..) {
        let filled = row.as_ref().split('|').zip('A'..).filter(|(content, _)| !content.is_empty());
        cells.extend(
            filled.map(|(it, column)| (format!("{column}{number}"), it.replace('#', &number.to_string()))),
        );
    }
    cells
}

/// The cells with some replaced or, by an empty text, deleted.
fn edited(cells: &Cells, edits: &[(&str, &str)]) -> Cells {
    let kept = cells.iter().filter(|(at, _)| edits.iter().all(|(other, _)| other != at)).cloned();
    let added = edits.iter().filter(|(_, content)| !content.is_empty());
    kept.chain(added.map(|&(at, content)| (at.to_owned(), content.to_owned()))).collect()
}

/// A sheet `S`. `@` starts a cell in a date format, and `Low,High` is a dropdown with its first entry chosen.
fn book(cells: &Cells) -> Vec<u8> {
    let mut file = Workbook::new();
    let sheet = file.add_worksheet().set_name("S").unwrap();
    for (at, content) in cells {
        let at: Position = at.parse().unwrap();
        let (row, column) = (at.row, at.column as u16);
        let format =
            Format::new().set_num_format(if content.starts_with('@') { "yyyy-mm-dd" } else { "General" });
        let content = content.trim_start_matches('@');
        if let Ok(number) = content.parse::<f64>() {
            sheet.write_with_format(row, column, number, &format).unwrap();
        } else if content.starts_with('=') {
            sheet.write_formula_with_format(row, column, content, &format).unwrap();
        } else {
            let entries = Vec::from_iter(content.split(','));
            sheet.write(row, column, entries[0]).unwrap();
            if entries.len() > 1 {
                let list = DataValidation::new().allow_list_strings(&entries).unwrap();
                sheet.add_data_validation(row, column, row, column, &list).unwrap();
            }
        }
    }
    file.save_to_buffer().unwrap()
}

struct Proposed {
    lab: Lab,
    solution: Cells,
    printed: String,
    study: toml::Table,
}

fn propose(solution: Cells, handout: Option<Cells>) -> Proposed {
    let lab = Lab::empty();
    lab.write("solution.xlsx", book(&solution));
    if let Some(handout) = handout {
        lab.write("reference.xlsx", book(&handout));
    }
    let run = lab.run("init");
    assert_eq!(run.status, 0, "{run:?}");
    let study = String::from_utf8(lab.read("study.toml")).unwrap().parse().unwrap();
    Proposed { lab, solution, printed: run.stdout, study }
}

impl Proposed {
    fn addresses(&self, table: &str) -> Vec<&str> {
        let entries = self.study[table].as_table().unwrap().values();
        let mut found = Vec::from_iter(entries.map(|it| it.get("cell").unwrap_or(it).as_str().unwrap()));
        found.sort();
        found
    }

    /// Grades a copy of the solution for each list of edits.
    fn assert_verdicts(&self, cases: &[(&str, &[(&str, &str)])]) {
        for ((_, edits), number) in cases.iter().zip(10..) {
            self.lab.write(&format!("submissions/p{number}.xlsx"), book(&edited(&self.solution, edits)));
        }
        let run = self.lab.run("grade .");
        assert!(run.status < 2, "{run:?}");
        let expected = Vec::from_iter(cases.iter().map(|(verdict, _)| *verdict));
        assert_eq!(self.lab.rows("out/grades.csv", &["verdict"]), expected, "{run:?}\n{}", self.study);
    }
}

/// Orders from row 2 on, whose first has 8 pieces at 3, and four answers in G2:G5.
fn orders(rows: usize) -> Cells {
    let last = rows + 1;
    let answers = [
        format!("||Total|=SUM(D2:D{last})"),
        format!("||Orders|=COUNT(B2:B{last})"),
        format!("||Bulk orders|=COUNTIF(B2:B{last},\">=20\")"),
        format!("||Most pieces|=MAX(B2:B{last})"),
    ];
    let order = |row: usize| {
        let answer = answers.get(row).map_or("", String::as_str);
        format!("Order {row}|{}|{}|=B#*C#{answer}", 8 + row * 7 % 30, 3 + row % 4)
    };
    grid(["Name|Pieces|Price|Amount".to_owned()].into_iter().chain((0..rows).map(order)))
}

#[test]
fn a_typed_value_shows_in_any_row_and_in_a_count() {
    let proposed = propose(orders(40), None);
    assert_eq!(proposed.addresses("outputs"), ["S!D2:D41", "S!G2", "S!G3", "S!G4", "S!G5"]);
    assert!(!proposed.printed.contains("No scenario changes"), "{}", proposed.printed);
    proposed.assert_verdicts(&[
        ("correct", &[]),
        ("correct", &[("G3", "=COUNTA(A2:A41)"), ("G2", "=SUMPRODUCT(B2:B41,C2:C41)")]),
        // The order in row 32 is the 31st: 8 pieces at 5.
        ("wrong", &[("D32", "40")]),
        ("wrong", &[("G3", "40")]),
        ("wrong", &[("G4", "=COUNTIF(B2:B41,\">20\")")]),
        ("wrong", &[("G2", "=SUM(D2:D40)")]),
    ]);
}

#[test]
fn no_trip_ends_before_it_begins() {
    let form = [
        ("A1", "Departure"),
        ("B1", "@46441"),
        ("A2", "Return"),
        ("B2", "@46455"),
        ("A3", "Rate"),
        ("B3", "80"),
        ("A5", "Allowance"),
        ("B5", "=(B2-B1)*B3"),
    ];
    let proposed = propose(edited(&Cells::new(), &form), None);
    let study: toml::Table = toml::from_slice(&proposed.lab.read("study.toml")).unwrap();
    let inputs = Vec::from_iter(study["hidden"].as_array().unwrap().iter().filter_map(|it| it.get("inputs")));
    assert!(inputs.iter().any(|inputs| inputs.get("return").is_some()), "{study}");
    for inputs in inputs {
        let date =
            |id, own: &str| inputs.get(id).map_or(own.to_owned(), |it| it.as_datetime().unwrap().to_string());
        assert!(date("departure", "2027-02-23") <= date("return", "2027-03-09"), "{inputs}");
    }
}

#[test]
fn a_thousand_rows_make_a_short_study() {
    let proposed = propose(orders(1000), None);
    assert!(proposed.addresses("inputs").starts_with(&["S!A1001", "S!B2:B1001", "S!C2:C1001"]));
    assert!(proposed.lab.read("study.toml").len() < 5000);
    assert!(proposed.printed.contains("Graded, 1004 cells") && proposed.printed.contains("Mutation score"));
}

#[test]
fn the_handouts_formulas_are_graded_through_the_answers_or_as_regressions() {
    let solution = edited(&orders(10), &[("F7", "Mean price"), ("G7", "=AVERAGE(C2:C11)")]);
    let handout = edited(&solution, &[("G2", ""), ("G3", ""), ("G4", ""), ("G5", "")]);
    let proposed = propose(solution, Some(handout));
    assert_eq!(proposed.addresses("outputs"), ["S!G2", "S!G3", "S!G4", "S!G5", "S!G7"]);
    proposed.assert_verdicts(&[("wrong", &[("D2", "24")]), ("wrong", &[("G7", "=MAX(C2:C11)")])]);
    assert_eq!(proposed.lab.rows("out/grades.csv", &["regression_failures"]), ["0", "1"]);
}

#[test]
fn a_dropdown_and_a_code_are_inputs_and_a_lookup_table_and_helpers_are_not() {
    let proposed = propose(
        grid([
            "|Deposit|200",
            "|Plan|Safe,Bold",
            "|Account|DE-4711",
            "|Country|=LEFT(C3,2)",
            "|Rate|=VLOOKUP(C2,F10:G11,2,FALSE)",
            "",
            "2|After two years|=$C$1*(1+$C$5)^A#",
            "5|After five years|=$C$1*(1+$C$5)^A#",
            "|||||Name|Interest",
            "|||||Safe|0.02",
            "|||||Bold|0.07",
        ]),
        None,
    );
    assert_eq!(proposed.addresses("inputs"), ["S!C1", "S!C2", "S!C3"]);
    proposed.assert_verdicts(&[
        ("correct", &[("A7", ""), ("C7", "=C1*(1+C5)*(1+C5)")]),
        ("wrong", &[("C5", "=G10")]),
        ("wrong", &[("C4", "=\"DE\"")]),
    ]);
}

#[test]
fn a_sum_of_empty_cells_cannot_be_typed() {
    let rows = ["Kind|May|June|Sum", "Taxi|30|45|=SUM(B#:C#)", "Hotel|||=SUM(B#:C#)"];
    propose(grid(rows), None).assert_verdicts(&[("correct", &[]), ("wrong", &[("D3", "0")])]);
}

#[test]
fn words_that_a_formula_spells_out_are_pointed_at() {
    let printed = propose(grid(["Miles|900", "Warranty|=IF(B1<1000,\"Covered\",\"Expired\")"]), None).printed;
    assert!(printed.contains("unless the tasks prescribe those: S!B2."), "{printed}");
}

#[test]
fn dates_in_a_header_are_neither_inputs_nor_outputs() {
    let week = |hours: usize| format!("Person {hours}|{hours}|{}|{}|=SUM(B#:D#)", hours + 3, 80 - hours);
    let header = "Name|@45000|@=B1+7|@=C1+7|Hours".to_owned();
    let proposed = propose(grid([header].into_iter().chain([31, 40, 35, 44, 38].map(week))), None);
    assert_eq!(proposed.addresses("inputs"), ["S!B2:B6", "S!C2:C6", "S!D2:D6"]);
    assert_eq!(proposed.addresses("outputs"), ["S!E2:E6"]);

    let pay = |hours: usize| format!("Person {hours}|{hours}|=$B#*12|=$B#*13|=$B#*14");
    let header = ["||Pay", "Name|Hours|@45000|@=C2+7|@=D2+7"].map(str::to_owned);
    let proposed = propose(grid(header.into_iter().chain([31, 40, 35, 44, 38].map(pay))), None);
    assert_eq!(proposed.addresses("outputs"), ["S!C3:C7", "S!D3:D7", "S!E3:E7"]);
}

#[test]
fn the_text_that_stands_in_for_an_error_is_not_graded_and_the_clock_neither() {
    let share = |(name, plan)| format!("{name}|{plan}|{}|=IFERROR(C#/B#,\"none\")", plan + 7);
    let rows = [("Parks", 40), ("Roads", 0), ("Schools", 90), ("Police", 65), ("Arts", 20)].map(share);
    let header = "Office|Plan|Spent|Share||Printed|=TODAY()+B2".to_owned();
    let proposed = propose(grid([header].into_iter().chain(rows)), None);
    assert!(proposed.printed.contains("no repeatable value: S!G1."), "{}", proposed.printed);
    proposed
        .assert_verdicts(&[("correct", &[("D3", "=IF(B3=0,0,C3/B3)")]), ("wrong", &[("D3", "=\"none\"")])]);
}

#[test]
fn a_mistake_in_a_rule_points_at_its_line() {
    let lab = Lab::empty();
    lab.write("solution.xlsx", book(&orders(5)));
    let head =
        "[workbooks]\nsolution = 'solution.xlsx'\n[inputs]\npieces = 'S!B2:B6'\n[outputs]\nmost = 'S!G5'\n";
    let study = |rule: &str| format!("{head}[[hidden]]\nname = 'a'\ninputs = {{ pieces = {rule} }}\n");
    for (rule, message) in [
        ("{ repeat = [] }", "needs a list"),
        ("{ repeat = [1], shift = 1 }", "no other key"),
        ("{ shift = -1 }", "whole number"),
        ("{ between = [1, 'b'] }", "two numbers"),
        ("{ times = 2 }", "unknown key `times`"),
        ("{}", "empty"),
    ] {
        let run = lab.write("study.toml", study(rule)).run("check .");
        assert!(run.status == 2 && run.stderr.contains(message) && run.stderr.contains(":9:"), "{run:?}");
    }
    lab.write("submissions/same.xlsx", lab.read("solution.xlsx"));
    lab.write("study.toml", study("{ repeat = [1, 2] }, 'pieces[3]' = 77")).run("grade .");
    assert_eq!(lab.rows("out/checks.csv", &["expected"]), ["77"]);
}
