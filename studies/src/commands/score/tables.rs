//! Scores as text, CSV and a figure.

use anyhow::Result;
use sheetlab_analysis::to_csv;
use sheetlab_fault_seeds::scoring::{Scores, Tally};
use sheetlab_reports::ToolScore;

use crate::files::output::Output;

const COLUMNS: [&str; 6] = ["faults", "findings", "hits", "precision", "recall", "f"];
const HEADINGS: [&str; 6] = ["Faults", "Findings", "Hits", "Precision", "Recall", "F"];

type Spelling = fn(Option<f64>) -> String;

fn percent(share: Option<f64>) -> String {
    share.map_or("–".to_owned(), |share| format!("{:.1}%", 100.0 * share))
}

fn plain(share: Option<f64>) -> String {
    share.map_or(String::new(), |share| share.to_string())
}

fn header(parts: [&[&str]; 3]) -> Vec<String> {
    parts.concat().into_iter().map(str::to_owned).collect()
}

fn fields(tally: Tally, spell: Spelling) -> impl Iterator<Item = String> {
    let counts = [tally.faults, tally.findings, tally.hits].map(|count| count.to_string());
    counts.into_iter().chain(tally.measures().map(spell))
}

fn pooled(scores: &[Scores], spell: Spelling) -> impl Iterator<Item = Vec<String>> {
    scores.iter().map(move |it| {
        let spread = [it.mean_f, it.lowest_f].map(spell);
        [it.tool.clone()].into_iter().chain(fields(it.pooled, spell)).chain(spread).collect()
    })
}

fn by_workbook(scores: &[Scores], spell: Spelling) -> impl Iterator<Item = Vec<String>> {
    scores.iter().flat_map(move |scores| {
        scores.workbooks.iter().map(move |it| {
            [scores.tool.clone(), it.file.clone()].into_iter().chain(fields(it.tally, spell)).collect()
        })
    })
}

/// The first `names` columns go to the left, and the figures to the right.
fn aligned(header: Vec<String>, rows: impl Iterator<Item = Vec<String>>, names: usize) -> String {
    let rows: Vec<_> = [header].into_iter().chain(rows).collect();
    let widest = |at: usize| rows.iter().map(|row| row[at].chars().count()).max().unwrap_or(0);
    let widths: Vec<_> = (0..rows[0].len()).map(widest).collect();
    let line = |row: &Vec<String>| {
        let cells = row.iter().zip(&widths).enumerate();
        let cells = cells.map(
            |(at, (cell, &width))| {
                if at < names { format!("{cell:<width$}") } else { format!("{cell:>width$}") }
            },
        );
        cells.collect::<Vec<_>>().join("  ").replace(char::is_control, " ") + "\n"
    };
    rows.iter().map(line).collect()
}

pub fn text(scores: &[Scores], with_workbooks: bool) -> String {
    let mut text = String::new();
    if with_workbooks {
        text += &aligned(header([&["Tool", "Workbook"], &HEADINGS, &[]]), by_workbook(scores, percent), 2);
        text += "\n";
    }
    text += &aligned(header([&["Tool"], &HEADINGS, &["Mean F", "Lowest F"]]), pooled(scores, percent), 1);
    text + "\nMean F counts each workbook once. Lowest F is the worst that leaving out one workbook gives."
}

/// Gives the names of the files.
pub fn write(scores: &[Scores], out: &Output) -> Result<Vec<String>> {
    let all =
        [header([&["tool"], &COLUMNS, &["mean_f", "lowest_f"]])].into_iter().chain(pooled(scores, plain));
    let each = [header([&["tool", "file"], &COLUMNS, &[]])].into_iter().chain(by_workbook(scores, plain));
    let mut files =
        vec![("scores.csv".to_owned(), to_csv(all)), ("scores-by-workbook.csv".to_owned(), to_csv(each))];
    let drawn = |it: &Scores| {
        ToolScore::new(
            it.tool.clone(),
            it.pooled.measures(),
            it.workbooks.iter().filter_map(|workbook| workbook.tally.f).collect(),
            it.mean_f,
        )
    };
    for file in ToolScore::figure(&scores.iter().map(drawn).collect::<Vec<_>>())? {
        file.warning.iter().for_each(crate::terminal::warn);
        files.push((file.name, file.bytes));
    }
    files.into_iter().map(|(name, bytes)| out.write(&name, &bytes).map(|_| name)).collect()
}
