//! A table for `\input` in a manuscript, rounded as the page rounds it.

use super::{Cell, ResultTable};
use crate::{
    user_text::{clipped, one_line},
    words,
};

/// More lines would not fit a page.
const MAX_LINES: usize = 38;
/// Longer text gets a column in which it wraps.
const MAX_UNWRAPPED: usize = 36;
/// The characters in a line of that column.
const WRAPPED_LINE: usize = 22;

pub(super) fn write(table: &ResultTable, simulated: bool) -> String {
    let mark = if simulated { "Simulated data. " } else { "" };
    let caption = format!("\\caption{{{mark}{}}}\\label{{tab:{}}}", escaped(&table.caption), table.name);
    let column = |at| match table.is_text(at) {
        true if table.rows.iter().any(|row| wraps(&row[at])) => r"p{0.32\linewidth}",
        true => "l",
        false => "r",
    };
    let columns: String = (0..table.columns.len()).map(column).collect();
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let header = line(table.columns.iter().map(|name| escaped(&name.replace('_', " "))).collect());
    // It shrinks if it is wider than the line.
    let tabular = |rows: &[Vec<Cell>]| {
        let body: String =
            rows.iter().map(|row| line(row.iter().map(|cell| escaped(&rounded(cell))).collect())).collect();
        format!(
            "\\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\
             \\begin{{tabular}}{{{columns}}}\n\\toprule\n{header}\\midrule\n{body}\\bottomrule\n\\end{{tabular}}}}"
        )
    };
    match &pages(&table.rows)[..] {
        [rows] => format!(
            "% Needs \\usepackage{{booktabs,graphicx}}\n\\begin{{table}}\n\\centering\n{caption}\n{}\n\\end{{table}}\n",
            tabular(rows)
        ),
        // A longtable cannot shrink, so each of its rows holds a part that can.
        pages => format!(
            "% Needs \\usepackage{{booktabs,graphicx,longtable}}\n\\begin{{longtable}}{{@{{}}c@{{}}}}\n{caption} \\\\\n{}\\end{{longtable}}\n",
            String::from_iter(pages.iter().map(|rows| line(vec![tabular(rows)])))
        ),
    }
}

/// Whether it is long text with spaces to break at, which a hash lacks.
fn wraps(cell: &Cell) -> bool {
    matches!(cell, Cell::Text(text) if text.chars().count() > MAX_UNWRAPPED && text.contains(' '))
}

/// The rows in parts that each fit a page.
fn pages(rows: &[Vec<Cell>]) -> Vec<&[Vec<Cell>]> {
    let height = |cell: &Cell| match cell {
        Cell::Text(text) if wraps(cell) => text.len().div_ceil(WRAPPED_LINE),
        _ => 1,
    };
    let (mut pages, mut start, mut lines) = (Vec::new(), 0, 0);
    for (at, row) in rows.iter().enumerate() {
        let own = row.iter().map(height).max().unwrap_or(1);
        if at > start && lines + own > MAX_LINES {
            pages.push(&rows[start..at]);
            (start, lines) = (at, 0);
        }
        lines += own;
    }
    pages.push(&rows[start..]);
    pages
}

fn rounded(cell: &Cell) -> String {
    match *cell {
        Cell::Empty => String::new(),
        Cell::Text(ref text) => clipped(text),
        Cell::Count(count) => count.to_string(),
        Cell::Number(number) => words::precise(number),
        Cell::P { p, alpha } => words::p_value(p, alpha),
        Cell::Share(share) => format!("{:.1}%", 100.0 * share),
        Cell::Infinite(text) => text.replace('-', "−").replace("Inf", "∞"),
        Cell::Flag(flag) => if flag { "yes" } else { "no" }.to_owned(),
    }
}

/// Text that prints as it stands. The signs of statistics are spelt out, since pdfLaTeX does not read them.
pub(crate) fn escaped(text: &str) -> String {
    let escape = |c: char| {
        match c {
            '&' | '%' | '$' | '#' | '_' | '{' | '}' => return format!("\\{c}"),
            // At the start of a row, `\\` would take these for its options.
            '[' | '*' => return format!("{{{c}}}"),
            '\\' => r"\textbackslash{}",
            '~' => r"\textasciitilde{}",
            '^' => r"\textasciicircum{}",
            '<' => r"\textless{}",
            '>' => r"\textgreater{}",
            '|' => r"\textbar{}",
            '"' => "''",
            '`' => r"\textasciigrave{}",
            '\u{a0}' => "~",
            '−' => "$-$",
            '∞' => r"$\infty$",
            '≤' => r"$\leq$",
            '≥' => r"$\geq$",
            '≠' => r"$\neq$",
            'α' => r"$\alpha$",
            'δ' => r"$\delta$",
            'η' => r"$\eta$",
            '²' => r"$^2$",
            'χ' => r"$\chi$",
            _ => return c.to_string(),
        }
        .to_owned()
    };
    let escaped: String = one_line(text).chars().map(escape).collect();
    // Twice, since the pairs of a longer run overlap. Two hyphens would print as a dash.
    escaped.replace("--", "-{}-").replace("--", "-{}-")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_row_prints_commands_as_text_and_rounds_numbers() {
        let mut table = ResultTable::new("t", "50% of δ", &["the_name", "shift", "p"]);
        table.push([r"[a] \b{c} & $".into(), (-1.234).into(), Cell::P { p: 0.0504, alpha: 0.05 }]);
        let latex = write(&table, false);
        assert!(latex.contains(r"{[}a] \textbackslash{}b\{c\} \& \$ & $-$1.23 & 0.0504 \\"), "{latex}");
        assert!(
            latex.contains(r"\caption{50\% of $\delta$}") && latex.contains("{lrr}\n\\toprule\nthe name &")
        );
    }
}
