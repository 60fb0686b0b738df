//! Reading, joining and writing tables.

use sheetlab_analysis::{Codes, Table, Variable, to_csv};

use crate::table;

#[track_caller]
fn assert_is_the_sample(table: &Table) {
    assert_eq!(table.ids("id").unwrap(), ["007", "Jörg Müller", "P3"]);
    assert_eq!(table.numbers("minutes").unwrap(), [Some(12.5), None, Some(-3.0)]);
}

fn refusal(text: &str) -> String {
    let table = Table::from_bytes("people.csv", text.as_bytes());
    table.and_then(|table| table.ids("id").and(table.numbers("n"))).unwrap_err().to_string()
}

#[test]
fn every_way_of_saving_gives_the_same_table() {
    for text in [
        "id,minutes\n007,12.5\nJörg Müller,NA\nP3,-3\n",
        "\u{feff}ID;Minutes\r\n007;12,5\r\nJörg Müller;\r\nP3;−3\r\n",
        "id\tminutes\r007\t12,50\rJörg Müller\tn/a\rP3\t-3,0",
        "Results, spring 2026\n\nid;minutes\n007;12,5\n;\nJörg Müller;-\nP3;-3\n\n",
        "Results,,\n,,\n, id , minutes \n, 007 ,\"12,5\"\n,Jörg Müller,#N/A\n,P3, -3\n",
        "sep=;\nid;minutes\n007;1,25E+01;\nid;minutes\nJörg Müller;;\nP3;-3;\n",
        ",id,minutes\n1,007,12.5\n2,Jörg Müller,NA\n3,P3,-3\n",
    ] {
        assert_is_the_sample(&table(text));
    }
}

#[test]
fn utf_16_and_windows_encodings_are_read() {
    let text = "id;minutes\n007;12,5\nJörg Müller;\nP3;-3\n";
    let utf_16: Vec<_> = format!("\u{feff}{text}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    let windows: Vec<_> = text.chars().map(|c| c as u8).collect();
    for bytes in [utf_16, windows] {
        assert_is_the_sample(&Table::from_bytes("people.csv", &bytes).unwrap());
    }
}

#[test]
fn a_workbook_with_a_cover_sheet_a_title_and_a_margin_is_read() -> Result<(), rust_xlsxwriter::XlsxError> {
    let mut workbook = rust_xlsxwriter::Workbook::new();
    workbook.add_worksheet().write_column(0, 0, ["Read me", "Exported in spring"])?;
    let sheet = workbook.add_worksheet();
    sheet.write(0, 0, "Participants")?.write_row(2, 1, ["id", "minutes"])?;
    sheet.write_column(3, 1, ["007", "Jörg Müller", "P3"])?.write(3, 2, 12.5)?.write(5, 2, "-3")?;
    let table = Table::from_bytes("people.xlsx", &workbook.save_to_buffer()?).unwrap();
    assert_is_the_sample(&table);
    assert_eq!(table.line(0), Some(4));
    Ok(())
}

#[test]
fn a_mark_before_three_digits_is_settled_by_the_rest_of_the_file() {
    for (text, first) in [
        ("id,n\na,1.234\n", 1.234),
        ("id;n\na;1,234\nb;2,5\n", 1.234),
        ("id;n;m\na;1,234;2,5\n", 1.234),
        ("id;n\na;1.234\nb;2.000,5\n", 1234.0),
        ("id,n\na,\"1,234\"\nb,\"1,234,567\"\n", 1234.0),
        ("id;n\na;1 234,5\n", 1234.5),
    ] {
        assert_eq!(table(text).numbers("n").unwrap()[0], Some(first), "{text}");
    }
}

#[test]
fn what_cannot_be_known_is_refused_with_its_line() {
    for (text, start) in [
        (
            "id,n\na,2\n\nb,\"1,234\"\n",
            ", line 4: in the column \"n\", \"1,234\" may be the whole number 1234",
        ),
        ("id;n\na;1.234\nb;2,5\n", ", line 2: in the column \"n\", \"1.234\" may be"),
        ("id;n\na;1.234\n", ", line 2: in the column \"n\", \"1.234\" may be"),
        ("id;n\r\na;2,5\r\nb;ca. 3\r\n", ", line 3: in the column \"n\", \"ca. 3\" is not a number"),
        ("id,n\na,inf\n", ", line 2: in the column \"n\", \"inf\" is not a number"),
        ("id,n\na,1\nb,2,5\nc,3\n", ", line 3: the header on line 1 has 2 cells and this row has 3"),
        ("id,n\na,2,5\nb,3,5\n", ", line 2: the header on line 1 has 2 cells and this row has 3"),
        ("id,m,n\na,1,2\nb,2\n", ", line 3: the header on line 1 has 3 cells and this row has 2"),
        ("id,n,note\na,1,\"oops\nb,2,x\n", ", line 2: a quotation mark opens a cell"),
        ("id,n\np1,1\nP1 ,2\n", ", line 3: the id \"P1\" is also on line 2"),
        ("id,n\na,1\n,2\n", ", line 3: the column \"id\" is empty"),
        ("id,n,n\na,1,2\n", ": 2 columns are called \"n\""),
        ("id,m\na,1\n", ": there is no column \"n\". Name one of \"id\", \"m\"."),
        ("\n \n", ": is empty"),
    ] {
        let message = refusal(text);
        assert!(message.starts_with(&format!("people.csv{start}")), "{text}: {message}");
    }
}

#[test]
fn tables_side_by_side_keep_every_column() {
    let people = table("Verdict;code;minutes\ngood;p1;2,5\nbad;P2;1.000,5\n");
    let grades = table("participant,verdict\nP1,correct\nP2,wrong\n");
    let (both, renamed) = people.beside(&grades, 1, &["code"]).unwrap();
    assert_eq!(renamed, [("Verdict".to_owned(), "Verdict_given".to_owned())]);
    assert_eq!(
        String::from_utf8(both.to_csv()).unwrap(),
        "participant,Verdict_given,minutes,verdict\nP1,good,2.5,correct\nP2,bad,1000.5,wrong\n"
    );
}

#[test]
fn rows_that_are_matched_keep_their_cells_and_their_way_of_writing_numbers() {
    let mut grades = table("participant,verdict\nP3,wrong\nP1,correct\nP1,wrong\n");
    let people = table("Verdict;code;minutes\ngood;p1;1.000,5\nbad;P2;2,5\n");
    let renamed = grades.append(&people, "code", &[None, Some(0), Some(0)], "own").unwrap();
    assert_eq!(renamed, [("Verdict".to_owned(), "own_Verdict".to_owned())]);
    assert_eq!(
        String::from_utf8(grades.to_csv()).unwrap(),
        "participant,verdict,own_Verdict,minutes\nP3,wrong,,\nP1,correct,good,1000.5\nP1,wrong,good,1000.5\n"
    );
}

#[test]
fn text_stays_text_in_a_spreadsheet_and_comes_back_unchanged() {
    let cells = ["=SUM(A1)", "@home", "-1+1", "+49 711", "-2.5", "-1e-3", "a,\"b\""];
    let csv = to_csv([["id", "note"]].into_iter().chain(cells.map(|cell| ["x", cell])));
    assert_eq!(
        String::from_utf8_lossy(&csv),
        "id,note\nx,'=SUM(A1)\nx,'@home\nx,'-1+1\nx,'+49 711\nx,-2.5\nx,-1e-3\nx,\"a,\"\"b\"\"\"\n"
    );
    assert_eq!(Table::from_bytes("notes.csv", &csv).unwrap().texts("note").unwrap(), cells.map(Some));
}

#[test]
fn a_category_is_one_however_it_is_typed() {
    let levels = table("id,group\na,Geschützt\nb,\nc, GESCHU\u{308}TZT\n").levels("group").unwrap();
    let levels: Vec<_> = levels.iter().map(|level| (level.name.as_deref(), level.rows.as_slice())).collect();
    assert_eq!(levels, [(Some("Geschützt"), &[0, 2][..]), (None, &[1][..])]);
}

#[test]
fn writing_keeps_categories_that_look_like_numbers_or_gaps() {
    let text = "id,help,room\n1.10,none,007\n1.1,yes,NA\n";
    assert_eq!(table(text).to_csv(), text.as_bytes());
}

#[test]
fn a_written_table_reads_back_whatever_separators_and_formulas_its_texts_hold() {
    let texts = ["=a;b|c", "'=a;b;c|d", "\u{1}=a;b|c|d", "'-5;|"];
    let rows = texts.iter().zip(["P1", "P2", "P3", "P4"]).map(|(text, id)| [id, text]);
    let csv = to_csv([["id", "how; why|when"]].into_iter().chain(rows));
    let table = Table::from_bytes("answers.csv", &csv).unwrap();
    assert_eq!(table.texts("how; why|when").unwrap(), texts.map(Some));
}

#[test]
fn what_is_quoted_separates_nothing_whichever_separator_a_file_has() {
    let answers = ["Useful;Fast", "a,b,c", "one\nline|two", "say \"no\";\tthen", "x;y;z"];
    for separator in [",", ";", "\t", "|"] {
        for answer in answers {
            let quoted = |cells: [&str; 4]| {
                cells.map(|cell| format!("\"{}\"", cell.replace('"', "\"\""))).join(separator)
            };
            let rows = answers.map(|other| quoted(["P1", answer, other, answer]));
            let text = format!("{}\n{}", quoted(["id", "before", "why", "after"]), rows.join("\n"));
            assert_eq!(table(&text).texts("why").unwrap(), answers.map(Some), "{text}");
        }
    }
    assert_eq!(table("id,ticked,n\n1,1;2,5\n2,2;3,4\n").texts("ticked").unwrap(), [Some("1;2"), Some("2;3")]);
}

#[test]
fn ticked_choices_are_no_fraction_in_a_file_with_decimal_points() {
    for text in [
        "id,n,secs\na,\"1,10\",12.345\nb,2,8.117\n",
        "id\tn\tsecs\na\t1,10\t12.5\nb\t3,1\t8\n",
        "id,n,ResponseId\na,\"1,10\",R_a\n",
    ] {
        assert!(refusal(text).contains("line 2: in the column \"n\", \"1,10\" may be two choices"), "{text}");
        assert!(String::from_utf8(table(text).to_csv()).unwrap().contains("\"1,10\""), "{text}");
    }
    assert_eq!(table("id,n,secs\na,\"1,10\",12.345\n").numbers("secs").unwrap(), [Some(12.345)]);
    for text in ["id;n\na;1,10\n", "id,n\na,\"1,10\"\nb,2.5\n", "id,n,m\na,\"1,10\",2.5\nb,\"0,5\",1\n"] {
        assert_eq!(table(text).numbers("n").unwrap()[0], Some(1.1), "{text}");
    }
}

#[test]
fn an_unfinished_response_is_known_in_any_language() {
    let lime = "1,2026-03-02 10:15:00,3,pl\n2,,1,pl\n";
    for text in [
        "CASE\tQUESTNNR\tMODE\tFINISHED\n1\tbase\tinterview\tT\n2\tbase\tinterview\tF\n3\tbase\torgtest\tT\n"
            .to_owned(),
        "ResponseId,Finished\nR_a,Vero\nR_b,Falso\n".to_owned(),
        "code,submitdate. Date submitted\nA,2026-03-02\nB,NA\n".to_owned(),
        "Datum Abgeschickt,Letzte Seite\n02.03.2026,3\n,1\n".to_owned(),
        format!("ID odpowiedzi,Data wysłania,Ostatnia strona,Język\n{lime}"),
    ] {
        let table = table(&text);
        assert_eq!(
            Vec::from_iter((0..table.height()).map(|row| table.is_unfinished(row))),
            [false, true],
            "{text}"
        );
    }
    assert!(!table("id,met,age,town\n1,2026-03-02 10:15,30,Ulm\n2,,31,Ulm\n").is_unfinished(1));
}

/// A table whose column `n` has these cells.
fn column(cells: &str) -> Table {
    table(&format!("id;n\n{}", String::from_iter(cells.split('|').map(|cell| format!("x;{cell}\n")))))
}

#[test]
fn a_usual_code_is_no_answer_unless_it_may_be_a_number() {
    let sum = |table: Table, codes: Codes| {
        let answers = table.answers(&Vec::from_iter(0..table.height()), |_| codes.clone()).unwrap();
        answers.numbers("n").ok().map(|numbers| numbers.into_iter().flatten().sum::<f64>())
    };
    for (cells, expected) in [
        ("20|220|-99", Some(240.0)),
        ("1|7|-9|-77,0", Some(8.0)),
        ("-3|2|-99", Some(-1.0)),
        ("-4|12|-9", Some(-1.0)),
        ("-120|300|-99", Some(81.0)),
        ("2|15|-9", None),
        ("1|7|-1|-9", None),
    ] {
        assert_eq!(sum(column(cells), Codes::default()), expected, "{cells}");
    }
    assert_eq!(sum(column("2|15|-9"), Codes { keeps_negative: true, ..Codes::default() }), Some(8.0));
    assert_eq!(sum(column("2|15|-9,0"), Codes { stated: vec!["-9".into()], ..Codes::default() }), Some(17.0));
    assert_eq!(sum(table("CASE,QUESTNNR,n\n1,a,30\n2,a,-9\n3,a,-1\n"), Codes::default()), Some(30.0));
}

#[test]
fn a_slip_among_numbers_makes_no_categories() {
    let kind = |cells| match column(cells).variable("n") {
        Ok(Variable::Numbers(numbers)) => format!("{numbers:?}"),
        Ok(Variable::Categories(levels)) => {
            format!("{} categories", levels.iter().filter(|level| level.name.is_some()).count())
        }
        Err(_) => "refused".to_owned(),
    };
    for (cells, expected) in [
        ("23|34 years|41", "refused"),
        ("23|34 years|41 years|ca. 50", "refused"),
        ("1|2|F", "refused"),
        ("23|NA", "[Some(23.0), None]"),
        ("Ja|nein", "[Some(1.0), Some(0.0)]"),
        ("yes|no|none", "3 categories"),
        ("m|f|k.A.", "2 categories"),
        ("0|0|0|1-2|3 to 5", "3 categories"),
    ] {
        assert_eq!(kind(cells), expected, "{cells}");
    }
}
