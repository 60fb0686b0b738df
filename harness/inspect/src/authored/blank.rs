//! The worksheet for scenarios, as participants get it.

use sheetlab_model::Value;
use sheetlab_workbook::{Form, Look, PatchError, ScenarioSheet, Workbook};

use super::worksheet::TOLERANCE;

const NAME: &str = "My scenarios";
const SCENARIOS: usize = 5;

const INSTRUCTIONS: [&str; 7] = [
    "A scenario is an example that you have worked out yourself: with these inputs, the workbook must give these results.",
    "1. Mark the cells, one in each row. In a yellow field, type = and click on the cell in its sheet, then press Enter.",
    "    The field then shows that cell's present value. You can also type an address, such as Sheet1!B2.",
    "2. Fill in one blue column for each scenario: a value for every input, and what you expect for every result.",
    "    Work the results out yourself. Write a number, a text, or a range such as 10 to 12.",
    "3. Save the workbook.",
    "You may name a scenario in its heading, leave rows empty, and insert more rows or columns.",
];

/// The bytes of the workbook with an empty worksheet for scenarios as its last tab.
///
/// It has room for more than `inputs` and `outputs` cells, in round numbers that do not give them away.
/// `tolerance` is how far an expected number may be off.
pub fn add_worksheet(
    book: &Workbook,
    inputs: usize,
    outputs: usize,
    tolerance: f64,
) -> Result<Vec<u8>, PatchError> {
    let text = |text: &str, look| (Value::from(text), look);
    let mut rows = vec![vec![text(ScenarioSheet::TITLE, Look::Title)]];
    rows.extend(INSTRUCTIONS.map(|line| vec![text(line, Look::Plain)]));
    rows.extend([vec![], vec![text(TOLERANCE, Look::Plain), (tolerance.into(), Look::Label)], vec![]]);
    let headings = [ScenarioSheet::ROLE, "What it is (optional)", ScenarioSheet::CELL].map(str::to_owned);
    let names = (1..=SCENARIOS).map(|number| format!("Scenario {number}"));
    rows.push(headings.into_iter().chain(names).map(|heading| text(&heading, Look::Heading)).collect());
    let room = |cells: usize| (cells + 3).next_multiple_of(5).clamp(10, 100);
    for (role, count) in [("Input", room(inputs)), ("Intermediate", 5), ("Output", room(outputs))] {
        let mut row =
            vec![text(role, Look::Label), (Value::Empty, Look::Label), (Value::Empty, Look::YellowField)];
        row.extend(vec![(Value::Empty, Look::BlueField); SCENARIOS]);
        rows.extend(vec![row; count]);
        rows.push(Vec::new());
    }
    let numbered = |number| if number == 1 { NAME.to_owned() } else { format!("{NAME} {number}") };
    let name = (1..).map(numbered).find(|name| book.sheet_named(name).is_none()).unwrap_or_default();
    let widths = [19, 26, 18].into_iter().chain([15; SCENARIOS]).collect();
    Form { name, widths, rows }.add_to(book)
}
