//! The report and the feedback as their readers meet them.

mod in_r;
mod on_paper;

use crate::lab::{GROSS, Lab, NET, STUDY, order, workbook};

fn text(lab: &Lab, file: &str) -> String {
    String::from_utf8(lab.read(file)).unwrap()
}

#[test]
fn people_read_labels_and_programs_read_ids() {
    let book = |gross| {
        workbook(&[
            ("Unit price:", "4"),
            ("Pieces", "3"),
            ("", ""),
            ("Before tax", NET),
            ("To be paid", gross),
        ])
    };
    let lab = Lab::new(STUDY);
    lab.write("order.xlsx", book(GROSS)).write("in/a.xlsx", book("=B4*1.3"));
    lab.run("run .");
    lab.run("feedback . --with-values");
    assert!(text(&lab, "out/report.html").contains("The output that fails most often is “To be paid”."));
    let feedback = text(&lab, "out/feedback-with-values/a.html");
    assert!(
        feedback.contains("<h3>To be paid") && feedback.contains("Unit price: 2.5; Pieces: 100"),
        "{feedback}"
    );
    assert!(!feedback.contains("gross"), "{feedback}");
    assert_eq!(lab.rows("out/tables/failures-by-output.csv", &["output", "wrong"]), ["net|0", "gross|1"]);
}

#[test]
fn a_label_that_is_itself_an_answer_stays_out_of_the_feedback() {
    let book = |gross| {
        workbook(&[
            ("Price", "4"),
            ("Quantity", "3"),
            ("", ""),
            ("Net", NET),
            ("=IF(B2>9,\"bulk\",\"small\")", gross),
        ])
    };
    let lab = Lab::new(&STUDY.replace("[outputs]", "[outputs]\nkind = \"Order!A5\""));
    lab.write("order.xlsx", book(GROSS)).write("in/a.xlsx", book("=B4*1.3"));
    lab.run("run .");
    lab.run("feedback .");
    let feedback = text(&lab, "out/feedback/a.html");
    assert!(feedback.contains("<h3>gross") && !feedback.contains("small"), "{feedback}");
}

#[test]
fn untouched_and_identical_files_need_attention_unless_they_are_excluded() {
    let fault = "[[fault]]\nid = 'sum'\ncell = 'Order!B4'\nformula = '=B1+B2'\n";
    let (lab, copy) = (Lab::new(&format!("{STUDY}{fault}")), order(NET, "=B4*1.3"));
    lab.write("in/a.xlsx", order("=B1+B2", GROSS)).write("in/b.xlsx", &copy).write("in/c.xlsx", &copy);
    lab.run("run .");
    let page = text(&lab, "out/report.html");
    assert!(page.contains("a handed in the untouched handout.") && page.contains("handed in by b and c."));

    let rule = "[[exclude]]\nparticipants = ['a', 'c']\nreason = 'no own work'\n";
    lab.write("study.toml", format!("{STUDY}{fault}{rule}")).run("run .");
    let page = text(&lab, "out/report.html");
    assert!(
        page.contains("Nothing needs attention.")
            && page.contains("We excluded 2 participants (no own work).")
    );
}
