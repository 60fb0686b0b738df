//! LaTeX for a paper: the results in a table that fits a page, and a document that shows how to use it.

use sheetlab_analysis::{Alternative, Comparison, EffectSize};

use crate::{
    HypothesisResult, Report, ReportFile,
    figures::Figure,
    findings::{self, Rank},
    tables::latex::escaped,
    user_text::clipped,
    words,
};

/// More would not fit a page, so the table goes on in another.
const MOST_ROWS: usize = 16;

pub(crate) fn files(report: &Report, figures: &[Figure]) -> Vec<ReportFile> {
    let table = results(report).map(|table| ReportFile::new("tables/results.tex", table.into_bytes()));
    let document = document(report, figures, table.is_some());
    [ReportFile::new("manuscript.tex", document.into_bytes())].into_iter().chain(table).collect()
}

fn mark(report: &Report) -> &'static str {
    if report.simulated { "Simulated data. " } else { "" }
}

fn document(report: &Report, figures: &[Figure], has_table: bool) -> String {
    let main = findings::all(report).into_iter().filter(|finding| finding.rank == Rank::Main);
    let results =
        Vec::from_iter(main.map(|finding| escaped(&format!("{} {}", finding.lead, finding.detail))));
    let figure = crate::figures::leading(figures).map(|figure| {
        format!(
            "\\begin{{figure}}\n\\includegraphics[width=\\linewidth,height=0.85\\textheight,keepaspectratio]\
             {{figures/one-column/{}.pdf}}\n\\caption{{{}{}.}}\n\\end{{figure}}\n",
            figure.name,
            mark(report),
            escaped(&figure.title)
        )
    });
    format!(
        "% Parts for a paper. `sheetlab analyze` writes this file anew, so edit a copy.\n\
         \\documentclass[twocolumn]{{article}}\n\\usepackage[a4paper,textwidth=176mm,textheight=245mm,columnsep=6mm]{{geometry}}\n\
         \\usepackage{{booktabs,graphicx}}\n\\title{{{}}}\n\\author{{}}\n\\date{{{}}}\n\\sloppy\n\
         \\begin{{document}}\n\\maketitle\n\n\\section{{Method}}\n{}\n\n\\section{{Results}}\n{}\n\n{}{}\\end{{document}}\n",
        escaped(&clipped(&report.title)),
        mark(report).trim_end(),
        escaped(&findings::methods::paragraph(report)),
        results.join("\n\n"),
        figure.unwrap_or_default(),
        if has_table { "\\input{tables/results.tex}\n" } else { "" },
    )
}

/// A row for each hypothesis and way of grading, with the names of the tests in a note. `None` without hypotheses.
fn results(report: &Report) -> Option<String> {
    report.hypotheses.first()?;
    let (mut rows, mut tests) = (Vec::new(), Vec::new());
    for (heading, exploratory) in [("Primary", false), ("Exploratory", true)] {
        let own = report.hypotheses.iter().filter(|tested| tested.hypothesis.exploratory == exploratory);
        let mut own = Vec::from_iter(own.flat_map(|tested| hypothesis_rows(tested, &mut tests)));
        if let Some(first) = own.first_mut() {
            first.insert_str(
                0,
                &format!("\\midrule\n\\multicolumn{{6}}{{@{{}}l}}{{\\emph{{{heading}}}}} \\\\\n"),
            );
        }
        rows.extend(own);
    }
    let notes = tests.iter().enumerate().map(|(at, test)| format!("{}\\,{}.", note_mark(at), escaped(test)));
    let notes = Vec::from_iter(notes).join(" ");
    let table = |(page, rows): (usize, &[String])| {
        let (more, label) = if page == 0 { ("", r"\label{tab:results}") } else { (", continued", "") };
        format!(
            "\\begin{{table*}}\n\\centering\\footnotesize\\setlength{{\\tabcolsep}}{{4pt}}\n\
             \\caption{{{}Tests of the hypotheses{more}. Effects are the first group against the second, or against the \
             fixed value.}}{label}\\medskip\n\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\
             \\begin{{tabular}}{{@{{}}llllrr@{{}}}}\n\\toprule\n\
             Hypothesis & Groups & $n$ & Effect (95\\% CI) & $p$ & Holm’s $p$ \\\\\n{}\\bottomrule\n\
             \\end{{tabular}}}}\n\\par\\smallskip\\raggedright {notes}\n\\end{{table*}}\n",
            mark(report),
            rows.concat(),
        )
    };
    let tables: String = rows.chunks(MOST_ROWS).enumerate().map(table).collect();
    Some(format!("% Needs \\usepackage{{booktabs,graphicx}}\n{tables}"))
}

/// `tests` gains the name of any test that it lacks.
fn hypothesis_rows(tested: &HypothesisResult, tests: &mut Vec<String>) -> Vec<String> {
    let Ok(ways) = &tested.result else { return vec![untested(&tested.name)] };
    let name = format!("{}{}", tested.name, if tested.forgives { " (fault forgiven)" } else { "" });
    let strict = ways.strict.iter().map(|strict| ("The same, no fault forgiven", strict));
    let all = [(name.as_str(), &ways.accepted)].into_iter().chain(strict);
    all.map(|(name, way)| row(name, tested, &way.pooled, tests).unwrap_or_else(|| untested(name))).collect()
}

/// Letters, since a number above a p-value would read as a power.
fn note_mark(place: usize) -> String {
    let letter = ('a'..='z').cycle().nth(place).unwrap_or('a');
    format!(r"\textsuperscript{{{}}}", letter.to_string().repeat(place / 26 + 1))
}

fn untested(name: &str) -> String {
    format!("{} & \\multicolumn{{5}}{{l}}{{not tested}} \\\\\n", lines(45, [name.to_owned()]))
}

fn row(
    name: &str,
    tested: &HypothesisResult,
    result: &Comparison,
    tests: &mut Vec<String>,
) -> Option<String> {
    let (test, hypothesis) = (result.test.as_ref()?, &tested.hypothesis);
    let sided = if hypothesis.direction == Alternative::TwoSided { "two-sided" } else { "one-sided" };
    let test_name = words::capitalised(&format!("{}, {sided}", words::test_name(test)));
    if !tests.contains(&test_name) {
        tests.push(test_name.clone());
    }
    let note = tests.iter().position(|known| *known == test_name).map(note_mark)?;

    let (centre, values) = words::centres(result);
    let groups =
        result.groups.iter().zip(values).map(|(group, value)| format!("{}: {centre} {value}", group.name));
    let fixed = (!hypothesis.is_between_groups())
        .then(|| format!("against {}", words::fixed_value(hypothesis, result)));
    let sizes = match &result.repeated {
        Some(_) => vec![format!("{} people", words::sizes(result, None))],
        None => result.groups.iter().map(|group| group.n.to_string()).collect(),
    };
    let effect =
        |size: &EffectSize| [words::capitalised(&words::measure(size)), words::interval(size.effect)];
    let p = |p: f64| escaped(&words::p_value(p, hypothesis.alpha));
    Some(format!(
        "\\addlinespace[3pt]\n{} & {} & {} & {} & {}{note} & {} \\\\\n",
        lines(45, [name.to_owned()]),
        lines(42, groups.chain(fixed)),
        lines(if result.repeated.is_some() { 14 } else { 8 }, sizes),
        lines(35, words::main_effects(result).flat_map(effect)),
        p(test.p),
        test.p_holm.map(p).unwrap_or_default(),
    ))
}

/// A cell of so many millimetres, in which each text starts a line.
fn lines(width: u32, texts: impl IntoIterator<Item = String>) -> String {
    let texts = Vec::from_iter(texts.into_iter().map(|text| escaped(&clipped(&text))));
    format!(r"\parbox[t]{{{width}mm}}{{\raggedright {}\strut}}", texts.join(r"\par "))
}
