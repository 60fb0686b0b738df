//! The steps of the study file, as a participant meets them.

use super::*;

const QUESTIONS: &str = r#"
[[step]]
kind = "questions"
question = [
  { column = "tool", kind = "choice", text = "Which <b>tool</b>?", choices = ["Excel", "Calc"] },
  { column = "uses", kind = "several", text = "For what?", choices = ["Lists", "Plans, budgets"], optional = true },
  { column = "ease", kind = "likert", text = "Easy?", choices = ["no", "", "yes"] },
  { column = "age", kind = "number", text = "Age?", minimum = 18 },
  { column = "remark", kind = "text", text = "More?", optional = true },
]
"#;

const PRETEST: &str = r#"
[[pretest.question]]
column = "skill"
points = { None = 0, Some = 1, Much = 2 }

[[pretest.track]]
name = "here"
at_least = 2

[[pretest.track]]
name = "other"
at_least = 1
elsewhere = true

[[step]]
kind = "questions"
question = [{ column = "skill", kind = "choice", text = "Skill?" }]

[[step]]
kind = "assignment"
code = "SCREENED"
elsewhere = { other = "https://example.org/other" }
"#;

#[test]
fn every_kind_of_question_becomes_a_column() {
    let lab = lab(&[CONSENT, QUESTIONS, UPLOAD]);
    let served = serve(&lab);
    let visitor = served.join("");
    visitor.submit(&[]).expect(200, "I know <em>what</em> is stored.");
    visitor.submit(&AGREE).expect(200, "Which &lt;b&gt;tool");
    let mut answers = [
        ("q1", "Calc"),
        ("q2", "Lists"),
        ("q2", "Plans, budgets"),
        ("q3", "3"),
        ("q4", "17"),
        ("q5", "=1+1 </textarea>"),
    ];
    let refused = visitor.submit(&answers);
    refused.expect(422, "at least 18").expect(422, r#"value="Calc" checked"#).expect(422, "=1+1 &lt;");
    answers[4].1 = "30.5";
    visitor.submit(&answers).expect(200, "Download");
    // A second tab still shows the consent. Its button must not hand the task in.
    visitor.upload(&right());
    visitor.agent.post(&visitor.home).send_form([("turn", "0"), ("consent", "yes")]).unwrap();
    let_pass(&lab, 7);
    visitor.submit(&[]).expect(200, "Your completion code");

    run(&lab, "run .");
    let columns = ["tool", "uses", "ease", "age", "completed", "verdict"];
    assert_eq!(lab.rows("out/outcomes.csv", &columns), ["Calc|Lists; Plans, budgets|3|30.5|yes|correct"]);
    assert!(lab.rows("out/outcomes.csv", &["task_minutes"])[0].starts_with("7."));
    assert!(String::from_utf8(lab.read("out/outcomes.csv")).unwrap().contains("'=1+1 </textarea>"));
    let register = get(&format!("{}?download", served.monitor)).text;
    assert_eq!(
        crate::lab::rows(register.as_bytes(), &["status", "wording"]),
        ["finished|I know *what* is stored."]
    );
}

#[test]
fn the_pre_test_turns_people_away_or_sends_them_on() {
    let lab = lab(&[CONDITIONS, PRETEST, UPLOAD]);
    let served = serve(&lab);
    let answer = |skill| served.join("").submit(&[("q1", skill)]);
    answer("None").expect(200, "SCREENED");
    assert!(!answer("Some").expect(200, "example.org").text.contains("SCREENED"));
    answer("Much").expect(200, "Download");
    assert!(
        lab.run("run .")
            .stdout
            .contains("Of 3 who signed up, the pre-test rejected 1 and sent 1 to another study")
    );
    assert_eq!(lab.rows("out/outcomes.csv", &["pretest_score", "track", "verdict"]), ["2|here|missing"]);
}

#[test]
fn each_condition_gets_its_own_steps_and_findings_but_not_its_name() {
    let hint = "[[step]]\nkind = 'page'\nname = 'zebra hint'\nconditions = ['zebra']\nfile = 'zebra.md'\n";
    let lab = lab(&[CONDITIONS, hint, UPLOAD]);
    lab.write("zebra.md", "\u{feff}# A hint\r\n![stripes](zebra.png)").write("zebra.png", "picture");
    let served = serve(&lab);
    let mut visitors = [(); 2].map(|()| served.join(""));
    visitors.sort_by_cached_key(|visitor| !visitor.page().text.contains("<h1>A hint</h1>"));
    let [hinted, plain] = &visitors;
    let hint = hinted.page();
    let image = hint.text.split(r#"<img src="../../"#).nth(1).unwrap().split('"').next().unwrap();
    get(&format!("{}{image}", served.base())).expect(200, "picture");
    let pages = [hint, hinted.submit(&[]), hinted.upload(&right()), plain.page(), plain.upload(&right())];
    pages[2].expect(200, "Order!B5");
    assert!(!pages[4].text.contains("Order!B5") && !pages[4].text.contains("inspect"));
    for visitor in &visitors {
        let bytes = visitor
            .agent
            .get(format!("{}workbook", visitor.home))
            .call()
            .unwrap()
            .body_mut()
            .read_to_vec()
            .unwrap();
        let mut handout = zip::ZipArchive::new(std::io::Cursor::new(bytes)).unwrap();
        let parts = String::from_iter(
            (0..handout.len()).map(|part| std::io::read_to_string(handout.by_index(part).unwrap()).unwrap()),
        );
        for text in pages.iter().map(|page| &page.text).chain([&parts]) {
            assert!(["zebra", "okapi", "bulk"].iter().all(|name| !text.contains(name)), "{text}");
        }
    }
    assert_eq!(served.monitored("balance", 2), ["okapi|1", "zebra|1"]);
}

#[test]
fn an_upload_that_is_no_workbook_or_too_large_is_refused_and_the_last_good_one_counts() {
    let lab = lab(&[UPLOAD]);
    let served = serve(&lab);
    let visitor = served.join("");
    visitor.submit(&[]).expect(200, "Download");
    visitor.upload(&right());
    visitor.upload(&wrong());
    visitor.upload(b"a letter").expect(422, "This file was not accepted");
    visitor.upload(&vec![0; 10_000_001]).expect(413, "the limit is 10000 kB");
    visitor.submit(&[]).expect(200, "Your completion code");
    run(&lab, "grade .");
    assert_eq!(lab.rows("out/grades.csv", &["verdict"]), ["wrong"]);
}

#[test]
fn people_do_several_tasks_in_their_own_order_with_questions_after_each() {
    let lab = Lab::new(&format!(
        r#"
        task = [{{ name = "first", file = "task.toml" }}, {{ name = "second", file = "task.toml" }}]
        {CONDITIONS}
        [[step]]
        kind = "task"
        name = "one"
        tasks = ["first"]
        text = "Do 1."
        upload = true

        [[step]]
        kind = "task"
        name = "two"
        tasks = ["second"]
        text = "Do 2."
        upload = true

        [[step]]
        kind = "questions"
        each_task = true
        question = [{{ column = "said", kind = "text", text = "Say" }}]
        "#
    ));
    lab.write("task.toml", format!("{STUDY}{FAULT}"));
    let served = serve(&lab);
    for _ in 0..4 {
        let visitor = served.join("");
        for period in 1..=2 {
            let page = visitor.page().text;
            let (task, file) = if page.contains("Do 1.") { ("first", right()) } else { ("second", wrong()) };
            let condition = if page.contains("is inspected") { "zebra" } else { "okapi" };
            visitor.hand_in(&file);
            visitor.submit(&[("q1", &format!("{task} {period} {condition}"))]);
        }
        visitor.page().expect(200, "Your completion code");
    }
    run(&lab, "run .");
    let mut rows = lab.rows("out/outcomes.csv", &["task", "period", "condition", "said", "verdict"]);
    rows.sort();
    let mut expected = Vec::new();
    for (task, verdict) in [("first", "correct"), ("second", "wrong")] {
        for (period, condition) in [(1, "okapi"), (1, "zebra"), (2, "okapi"), (2, "zebra")] {
            expected.push(format!("{task}|{period}|{condition}|{task} {period} {condition}|{verdict}"));
        }
    }
    assert_eq!(rows, expected);
    run(&lab, "package .");
}

#[test]
fn mistakes_in_the_steps_are_named() {
    let asks = |keys: &str| format!("[[step]]\nkind = 'questions'\nquestion = [{{ text = 'Q', {keys} }}]\n");
    let scored = "[[pretest.question]]\ncolumn = 'skill'\npoints = { a = 1, b = 2 }\n";
    for (tables, message) in [
        (
            "[[step]]\nkind = 'task'\nconditions = ['zebra']".to_owned(),
            "no step gives the task in the condition `okapi`",
        ),
        (format!("{UPLOAD}{UPLOAD}name = 'again'"), "two steps give the task"),
        (format!("{UPLOAD}[[step]]\nkind = 'assignment'"), "needs the participant's condition"),
        (format!("[[step]]\nkind = 'end'\n{CONSENT}"), "comes after the end"),
        (format!("{CONSENT}{CONSENT}"), "another step is also called `consent`"),
        (format!("{CONSENT}upload = true"), "the kind `consent` has no `upload`"),
        (format!("{CONSENT}conditions = ['zebr']"), "did you mean `zebra`"),
        ("[[step]]\nkind = 'page'\nfile = 'gone.md'".to_owned(), "gone.md cannot be opened"),
        ("[[step]]\nkind = 'end'\nreturn_url = 'javascript:x'".to_owned(), "no address of a web page"),
        (asks("column = 'verdict', kind = 'text'"), "the column `verdict` is taken"),
        (asks("column = 'c', kind = 'choice'"), "too few `choices`"),
        (asks("column = 'skill', kind = 'choice', choices = ['a', 'c']") + scored, "could get no score"),
        (
            format!("{UPLOAD}{}{scored}", asks("column = 'skill', kind = 'choice'")),
            "the assignment needs `skill`",
        ),
    ] {
        let errors = lab(&[CONDITIONS, &tables]).run("check . --json").problems("errors");
        assert!(errors.iter().any(|error| error.contains(message)), "{message}: {errors:?}");
    }
}
