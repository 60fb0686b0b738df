//! Scoring people by their typed answers and by the marks in their workbooks.

use std::io::{Cursor, Read, Write};

use rust_xlsxwriter::{Color, ConditionalFormatFormula, Format, Note, Worksheet};
use sheetlab_analysis::Table;
use sheetlab_fault_seeds::{
    Fault, Operator,
    scoring::{Answer, Answers, Handout, Hue, Questions, Scored},
    seed,
};
use sheetlab_workbook::{Colour, LibreOffice, Limits, Workbook};

const ITEMS: [&str; 4] = ["Soup", "Bread", "Cheese", "Fruit"];

/// `Costs` has a label, a number and a formula in each of four rows, and their total; `Q1` has two cells.
/// The numbers are in a tint of the theme, and one has a note.
fn book(top: u32, edit: impl FnOnce(&mut Worksheet)) -> Workbook {
    let mut file = rust_xlsxwriter::Workbook::new();
    let costs = file.add_worksheet().set_name("Costs").unwrap();
    let input = Format::new().set_background_color(Color::Theme(4, 1));
    costs.write_row(top, 0, ["Item", "Portions", "Price"]).unwrap();
    for (row, item) in (top + 1..).zip(ITEMS) {
        costs.write(row, 0, item).unwrap().write_with_format(row, 1, row - top + 10, &input).unwrap();
        costs.write_formula(row, 2, &*format!("=B{}*2", row + 1)).unwrap();
    }
    costs.write(top + 5, 0, "Total").unwrap();
    costs.write_formula(top + 5, 2, &*format!("=SUM(C{}:C{})", top + 2, top + 5)).unwrap();
    costs.insert_note(top + 1, 1, &Note::new("Ask the kitchen")).unwrap();
    edit(costs);
    file.add_worksheet().set_name("Q1").unwrap().write(1, 1, 5).unwrap().write(2, 2, 7).unwrap();
    Workbook::from_bytes(file.save_to_buffer().unwrap()).unwrap()
}

fn faults() -> [Fault; 2] {
    let fault = |id: &str, cell: &str, formula: &str| {
        Fault::formula(id.into(), cell.parse().unwrap(), formula.into())
    };
    [fault("plus", "Costs!C3", "=B3+2"), fault("short", "Costs!C6", "=SUM(C2:C4)")]
}

fn handout_with(faults: &[Fault]) -> Handout {
    let reference = book(0, |_| {});
    Handout::new(Workbook::from_bytes(seed(&reference, faults).unwrap()).unwrap(), &reference, faults)
        .unwrap()
}

/// The handout as it comes back, `top` rows lower, with these formats on its two faulty cells.
fn returned(top: u32, [plus, short]: [Format; 2], edit: impl FnOnce(&mut Worksheet)) -> Workbook {
    book(top, |costs| {
        costs.write_formula_with_format(top + 2, 2, &*format!("=B{}+2", top + 3), &plus).unwrap();
        let sum = format!("=SUM(C{}:C{})", top + 2, top + 4);
        costs.write_formula_with_format(top + 5, 2, &*sum, &short).unwrap();
        edit(costs);
    })
}

fn fill(colour: u32) -> Format {
    Format::new().set_background_color(colour)
}

fn plain() -> [Format; 2] {
    [Format::new(), Format::new()]
}

/// The faults that were found and the false alarms, or the questions.
fn told(result: Result<Scored, Questions>) -> String {
    let found = match result {
        Ok(scored) => scored.detection,
        Err(questions) => return format!("? {questions}"),
    };
    let faults = found.faults.iter().filter(|(_, is_found)| *is_found).map(|(id, _)| id.clone());
    Vec::from_iter(faults.chain(found.false_alarms.iter().map(ToString::to_string))).join(" ")
}

fn marks(book: &Workbook, hues: &[Hue]) -> String {
    told(handout_with(&faults()).score_marks(book, hues).unwrap())
}

#[test]
fn addresses_are_understood_as_people_type_them() {
    let handout = handout_with(&faults());
    for (typed, expected) in [
        ("Costs!C6", "short"),
        ("='costs'!$c$6", "short"),
        ("$Costs.$C$6", "short"),
        ("C6", "short"),
        ("cell C6 on sheet Costs", "short"),
        ("Costs C6, C3 and C4", "plus short Costs!C4"),
        ("Costs!C6\nQ1!C3", "short Q1!C3"),
        ("C3 (Q1) C6 (Costs)", "short Q1!C3"),
        ("Costs!C5-C9", "short Costs!C5"),
        ("Costs!C6; costs!c6", "short"),
        ("Costs!H20", "Costs!H20"),
        ("B2", "Costs!B2"),
        ("None.", ""),
        ("C3", "? `C3` names no sheet, and may be on Costs or Q1"),
        ("H20", "? `H20` names no sheet, and is empty on all of them"),
        ("Cots!C6", "? `Cots!C6` is not understood (is the sheet `Costs` meant?)"),
        ("Q2!C6", "? `Q2!C6` is not understood"),
        ("not C6", "? `not C6` is not understood"),
        ("-", "? `-` is not understood"),
    ] {
        assert_eq!(told(handout.score_answers(&[Answer::new(typed)])), expected, "{typed}");
    }
}

#[test]
fn a_fault_of_several_cells_counts_once_and_undefined_shares_are_unknown() {
    let mut filled = Fault::formula("filled".into(), "Costs!C2".parse().unwrap(), "=B2*3".into());
    filled.operator = Some(Operator::FilledDown);
    let shares = |faults: &[Fault], typed| {
        let found = handout_with(faults).score_answers(&[Answer::new(typed)]).unwrap().detection;
        (found.precision(), found.recall())
    };
    let both = [filled, faults()[1].clone()];
    assert_eq!(shares(&both, "Costs!C2:C4, A1"), (Some(0.75), Some(0.5)));
    assert_eq!(shares(&both, "none"), (None, Some(0.0)));
    assert_eq!(shares(&[], "Costs!A1"), (Some(0.0), None));
}

#[test]
fn a_table_has_sheets_numbered_fields_and_corrections() {
    let text =
        "Code;Sheet;Cell 1;Cell 2;read_as\nA;Costs;C3;C6;\nB;Cots;C3;;\nC;Cots;C3;;Costs!C3\nD;Costs;;;\n";
    let table = Table::from_bytes("answers.csv", text.as_bytes()).unwrap();
    let (rows, handout) =
        (Answers::read("answers.csv", &table, Some("code")).unwrap().rows, handout_with(&faults()));
    assert_eq!(
        Vec::from_iter(rows.iter().map(|row| told(handout.score_answers(&row.answers)))),
        ["plus short", "? the handout has no sheet `Cots` (is the sheet `Costs` meant?)", "plus"]
    );
}

#[test]
fn only_new_colours_and_notes_count_wherever_the_cells_are() {
    for top in [0, 3] {
        assert_eq!(marks(&returned(top, plain(), |_| {}), &[]), "");
        let red_font = Format::new().set_font_color(0xFF0000);
        assert_eq!(marks(&returned(top, [fill(0xFFC7CE), red_font], |_| {}), &[]), "plus short");
        let commented = returned(top, plain(), |costs| {
            costs.insert_note(top + 5, 2, &Note::new("one row short")).unwrap();
            costs
                .write_with_format(top + 3, 1, 99, &Format::new().set_background_color(Color::Theme(9, 0)))
                .unwrap();
        });
        assert_eq!(marks(&commented, &[]), "short Costs!B4");
    }
}

#[test]
fn two_colours_are_asked_about_unless_the_task_names_one() {
    let book = returned(0, [fill(0xFFFF00), fill(0x92D050)], |_| {});
    assert_eq!(marks(&book, &[]), "? cells are marked in yellow and green, which may not all mean a fault");
    assert_eq!(marks(&book, &[Hue::Yellow]), "plus");
    assert!(marks(&book, &[Hue::Red]).contains("did not ask for"));
}

#[test]
fn the_standard_colours_have_their_everyday_names() {
    let colours =
        [0xC00000, 0xFFC7CE, 0xED7D31, 0xFFFF00, 0xFFEB9C, 0xC6EFCE, 0x00B0F0, 0x7030A0, 0xD9D9D9_u32];
    let names =
        colours.map(|code| Hue::of(Colour([16, 8, 0].map(|shift| (code >> shift) as u8))).to_string());
    assert_eq!(names.join(" "), "red red orange yellow yellow green blue purple grey");
}

#[test]
fn answers_in_another_way_are_asked_about() {
    type Edit = fn(&mut Worksheet);
    let edits: [(Edit, &str); 6] = [
        (|costs| _ = costs.write(2, 3, "wrong!").unwrap(), "Costs!D3 is new text"),
        (|costs| _ = costs.write_formula(2, 2, "=B3*2").unwrap(), "Costs!C3 was changed, but not marked"),
        (
            |costs| _ = costs.write_formula(5, 2, "=SUM(C2:C5)").unwrap(),
            "Costs!C6 was changed, but not marked",
        ),
        (|costs| _ = costs.insert_note(2, 2, &Note::new("OK")).unwrap(), "seemingly as sound"),
        (|costs| _ = costs.insert_note(2, 3, &Note::new("left of this")).unwrap(), "commented but empty"),
        (
            |costs| {
                let always = ConditionalFormatFormula::new().set_rule("=TRUE").set_format(fill(0xFF0000));
                costs.add_conditional_format(2, 2, 2, 2, &always).unwrap();
            },
            "new conditional format",
        ),
    ];
    for (edit, question) in edits {
        let told = marks(&returned(0, plain(), edit), &[]);
        assert!(told.starts_with('?') && told.contains(question), "{told}");
    }
}

#[test]
fn somebody_elses_handout_is_noticed() {
    let sound = handout_with(&[]).lacking(&book(0, |_| {}), &faults()).unwrap();
    let told = told(sound.score_marks(&returned(0, [fill(0xFFFF00), fill(0xFFFF00)], |_| {}), &[]).unwrap());
    assert_eq!(told, "? Costs!C3 was changed, so this may be another handout");
}

#[test]
fn a_reply_in_a_thread_is_a_mark() {
    let mut old = zip::ZipArchive::new(Cursor::new(returned(0, plain(), |_| {}).bytes())).unwrap();
    let mut new = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let link = r#"<Relationship Id="t" Type="http://schemas.microsoft.com/office/2017/10/relationships/threadedComment" Target="../thread.xml"/></Relationships>"#;
    let thread = r#"<ThreadedComments><threadedComment ref="C6" id="1"><text>Fruit is left out</text></threadedComment></ThreadedComments>"#;
    let mut add = |name: &str, text: &str| {
        new.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        new.write_all(text.as_bytes()).unwrap();
    };
    for index in 0..old.len() {
        let (mut part, mut text) = (old.by_index(index).unwrap(), String::new());
        part.read_to_string(&mut text).unwrap();
        let name = part.name().unwrap();
        add(
            &name,
            &if name.ends_with("sheet1.xml.rels") { text.replace("</Relationships>", link) } else { text },
        );
    }
    add("xl/thread.xml", thread);
    assert_eq!(marks(&Workbook::from_bytes(new.finish().unwrap().into_inner()).unwrap(), &[]), "short");
}

#[test]
#[ignore = "needs LibreOffice"]
fn saving_in_libreoffice_adds_and_loses_no_mark() {
    let book = returned(0, [fill(0xFFFF00), Format::new()], |costs| {
        costs.insert_note(3, 2, &Note::new("too low")).unwrap();
    });
    let (office, folder) = (LibreOffice::find().unwrap(), tempfile::tempdir().unwrap());
    std::fs::write(folder.path().join("marked.xlsx"), book.bytes()).unwrap();
    let profile = format!("-env:UserInstallation=file:///{}/profile", folder.path().display());
    let mut save = std::process::Command::new("soffice");
    save.current_dir(&folder)
        .args([&profile, "--headless", "--convert-to", "ods", "--outdir", ".", "marked.xlsx"])
        .output()
        .unwrap();
    let saved = std::fs::read(folder.path().join("marked.ods")).unwrap();
    assert_eq!(marks(&office.convert(&saved, "ods", Limits::default()).unwrap(), &[]), "plus Costs!C4");
}
