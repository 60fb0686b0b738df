//! Where cells are found after particular edits. A submission's tags say where its cells are.

use sheetlab_model::Place;

use crate::layout::{Cell, Layout};

const RENT: &str = "
sheet Rent
| Rent per month | in.rent: 700
| Heating per month | in.heating: 90
|
| Cost per month | out.month: ={in.rent}+{in.heating}
| +Cost per year | +out.year: ={out.month}*12";

const RENT_HANDED_OUT: &str = "
| Rent per month | r: 700
| Heating per month | h: 90
|
| Cost per month | ={r}+{h}";

fn place(solution: &str, submission: &str, tag: &str) -> Place {
    let grade = Layout::parse(solution).grader().grade(&Layout::parse(submission).bytes());
    grade.locations.into_iter().find(|location| location.cell.as_str() == tag).unwrap().place
}

/// Every cell is found where the submission has its tag, and absent if it has none.
#[track_caller]
fn assert_located(solution: &str, submission: &str) {
    let edited = Layout::parse(submission);
    for location in Layout::parse(solution).grader().grade(&edited.bytes()).locations {
        let expected = edited.address(location.cell.as_str()).map_or(Place::Absent, Place::Found);
        assert_eq!(location.place, expected, "{}, by {:?}{edited}", location.cell, location.evidence);
    }
}

#[test]
fn the_labelled_cell_counts_although_another_has_the_right_value() {
    let submission = RENT.replace("*12", "*11\n| Check | ={out.month}*12");
    assert_located(RENT, &submission);
}

#[test]
fn a_label_that_says_something_else_is_not_taken() {
    let submission =
        RENT.replace("+Cost per year | +out.year: ={out.month}*12", "Cost per day | ={out.month}/30");
    assert!(!matches!(place(RENT, &submission, "out.year"), Place::Found(_)));
}

#[test]
fn two_cells_with_the_right_label_are_left_to_a_person() {
    let submission = RENT.replace("*12", "*12\n| Cost per year | ={out.month}*13");
    assert!(matches!(place(RENT, &submission, "out.year"), Place::Uncertain(both) if both.len() == 2));
}

#[test]
fn so_are_two_with_the_label_of_a_cell_that_was_handed_out() {
    let submission =
        RENT.replace("| Cost per month |", "| Cost per month | ={in.rent}*3\n| Cost per month |");
    assert!(matches!(place(RENT, &submission, "out.month"), Place::Uncertain(both) if both.len() == 2));
}

#[test]
fn an_added_cell_is_found_under_a_label_in_another_language() {
    assert_located(RENT, &RENT.replace("Cost per year", "年間費用"));
}

#[test]
fn an_input_that_no_formula_reads_is_still_that_input() {
    assert_located(RENT, &RENT.replace("+{in.heating}", "+90"));
}

#[test]
fn unless_the_formulas_read_another_cell_with_its_label() {
    let submission = RENT.replace("+{in.heating}", "+{twin}") + "\n|\n| Heating per month | twin: 90";
    assert!(matches!(place(RENT, &submission, "in.heating"), Place::Uncertain(both) if both.len() == 2));
}

#[test]
fn the_sheet_that_was_worked_on_counts_whatever_its_name() {
    let worked_on = RENT.replace("sheet Rent", "sheet Rent (2)");
    assert_located(RENT, &format!("sheet Rent{RENT_HANDED_OUT}{worked_on}"));
    assert_located(RENT, &format!("{RENT}\nsheet Backup{RENT_HANDED_OUT}"));
}

#[test]
fn of_identical_sheets_the_one_that_lent_its_name_counts() {
    let copy = RENT.replace("sheet Rent", "sheet Final (2)").replace("in.", "i_").replace("out.", "o_");
    assert_located(RENT, &(copy + &RENT.replace("sheet Rent", "sheet Final")));
}

#[test]
fn a_total_that_never_reached_the_dashboard_is_absent() {
    let solution = "
        sheet Dashboard
        | Guests | in.guests: 40
        | Food | out.food: ={food}
        | +Drinks | +out.drinks: ={drinks}
        sheet Calculation
        | Food per guest | f: 12
        | Food in all | food: ={f}*{in.guests}
        | +Drinks | +drinks: =5*{in.guests}";
    assert_located(solution, &solution.replace("| +Drinks | +out.drinks: ={drinks}", ""));
}

#[test]
fn a_record_of_another_department_is_not_the_input() {
    let table = |rows: &str| {
        format!("sheet Stock\n| Depot | Article | Pieces | | Sum | out.sum: =SUM({{q.*}})\n{rows}")
    };
    let solution =
        table("| Harbour | Rope | in.q.1: 21\n| Airport | Chain | q.2: 4\n| Station | Anchor | q.3: 9");
    let other = table("| Mill | Rope | q.1: 3\n| Quarry | Pick | q.2: 8\n| Farm | Spade | q.3: 5");
    assert!(!matches!(place(&solution, &other, "in.q.1"), Place::Found(_)));
}

#[test]
fn an_added_input_is_found_without_a_label() {
    let solution = RENT.replace("| Heating per month | in.heating", "| +Heating per month | +in.heating");
    let submission = RENT.replace("700\n| Heating per month | in.heating", "700 | euro | | | in.heating");
    assert_located(&solution, &submission);
}

const SALES: &str = "
sheet Sales
| Region | Amount
| r.1: North | in.a.1: 80
| r.2: South | a.2: 1400
| r.3: North | a.3: 450
| r.4: East | a.4: 26";

const TABLE: &str = r#"
| +Region | +Total revenue
| +North | +out.north: =SUMIF({r.*},"North",{a.*})
| +South | +out.south: =SUMIF({r.*},"South",{a.*})
| +East | +out.east: =SUMIF({r.*},"East",{a.*})
|"#;

const FIGURES: &str = "
| +Mean order amount | +out.mean: =AVERAGE({a.*})
| +Standard deviation | +out.sd: =STDEV({a.*})";

fn summary() -> String {
    format!("{SALES}\nsheet +Summary{TABLE}{FIGURES}")
}

#[test]
fn a_synonym_names_an_output_whatever_its_formula() {
    let figures =
        "\n| St. Dev | out.sd: =MAX({a.*})\n| Average | out.mean: =SUM({a.*})/3\n|\n| | | | =AVERAGE({a.*})";
    assert_located(&summary(), &format!("{SALES}\nsheet Task 1{TABLE}{figures}"));
}

#[test]
fn the_outputs_of_an_added_sheet_may_be_spread_over_two() {
    assert_located(&summary(), &format!("{SALES}\nsheet Task 1{TABLE}\nsheet Task 2{FIGURES}"));
}

#[test]
fn a_backup_of_the_data_is_not_the_summary() {
    let backup = "sheet Backup\n| Region | Amount\n| North | 80\n| South | 1400\n| North | 450\n| East | 26";
    assert_located(&summary(), &format!("{SALES}\n|\n|{TABLE}{FIGURES}\n{backup}"));
}

#[test]
fn a_table_may_be_built_the_other_way_round() {
    let table = r#"
        | | East | North | South
        | Sales | out.east: =SUMIFS({a.*},{r.*},"East") | out.north: =SUMIFS({a.*},{r.*},"North") | out.south: =SUMIFS({a.*},{r.*},"South")
        |"#;
    assert_located(&summary(), &format!("{SALES}\nsheet Summary{table}{FIGURES}"));
}

#[test]
fn names_find_cells_whose_labels_order_and_formulas_are_all_new() {
    let solution = RENT.replace("| +Cost per year | +out.year: ={out.month}*12", "");
    let submission = "
        sheet Arkusz1
        | Wynik | out.month: 790
        |
        | Okres | 12
        | Ogrzewanie | in.heating: 5
        | Czynsz | in.rent: 6";
    let mut edited = Layout::parse(submission);
    for (name, at) in [("_sl_1_B1", "B5"), ("_sl_1_B2", "B4"), ("_sl_1_B4", "B1")] {
        edited.sheets[0].cells.push(Cell { tag: name.into(), ..Cell::plain(at.parse().unwrap(), "") });
    }
    for location in Layout::parse(&solution).grader().grade(&edited.bytes()).locations {
        assert_eq!(location.address(), edited.address(location.cell.as_str()).as_ref(), "{location:?}");
        assert!(location.evidence[0].0.contains("hidden name"), "{location:?}");
    }
}
