//! A table for `\input` in a manuscript, rounded as the page rounds it.

use super::{Cell, ResultTable};
use crate::{
    user_text::{clipped, one_line},
    words,
};

/// More lines would not fit a page.
const MAX_FLOATING_LINES: usize = 40;
/// Longer text gets a column in which it wraps.
const MAX_UNWRAPPED: usize = 36;

pub(super) fn write(table: &ResultTable, simulated: bool) -> String {
    let line = |cells: Vec<String>| format!("{} \\\\\n", cells.join(" & "));
    let header = line(table.columns.iter().map(|name| escaped(&name.replace('_', " "))).collect());
    let body: String = table.rows.iter().map(|row| line(row.iter().map(|cell| escaped(&rounded(cell))).collect())).collect();
    let column = |at| match table.is_text(at) {
        true if table.longest_text(at) > MAX_UNWRAPPED => r"p{0.32\linewidth}",
        true => "l",
        false => "r",
    };
    let columns: String = (0..table.columns.len()).map(column).collect();
    let mark = if simulated { "Simulated data. " } else { "" };
    let caption = format!("\\caption{{{mark}{}}}\\label{{tab:{}}}", escaped(&table.caption), table.name);
    let height =
        |cell: &Cell| if let Cell::Text(text) = cell { text.len().div_ceil(MAX_UNWRAPPED) } else { 1 };
    let lines: usize = table.rows.iter().filter_map(|row| row.iter().map(height).max()).sum();
    if lines > MAX_FLOATING_LINES {
        long(table, &caption)
    } else {
        format!(
            "% Needs \\usepackage{{booktabs,graphicx}}\n\\begin{{table}}\n\\centering\n{caption}\n\
             \\resizebox{{\\ifdim\\width>\\linewidth\\linewidth\\else\\width\\fi}}{{!}}{{%\n\
             \\begin{{tabular}}{{{columns}}}\n\\toprule\n{header}\\midrule\n{body}\\bottomrule\n\
             \\end{{tabular}}}}\n\\end{{table}}\n"
        )
    }
}

/// A table of several pages cannot be scaled, so its text wraps and its type shrinks until it fits the line.
fn long(table: &ResultTable, caption: &str) -> String {
    /// Each size of type, with the characters that it gets into a line of 12 cm.
    const SIZES: [(usize, &str); 3] = [(68, "small"), (84, "scriptsize"), (usize::MAX, "tiny")];
    const WRAPS_AT: usize = 14;
    let header = Vec::from_iter(table.columns.iter().map(|name| name.replace('_', " ")));
    let rows = Vec::from_iter(table.rows.iter().map(|row| Vec::from_iter(row.iter().map(rounded))));
    let length = |text: &str| text.chars().count();
    let need = |at: usize| {
        let cells = || rows.iter().map(|row| row[at].as_str());
        let words = cells().chain([header[at].as_str()]).flat_map(|text| text.split([' ', '-']));
        let whole = cells().map(length).max().unwrap_or(0).min(WRAPS_AT);
        words.map(length).fold(whole, usize::max) + 1
    };
    let needs = Vec::from_iter((0..header.len()).map(need));
    let total: usize = needs.iter().sum();
    let size = SIZES.into_iter().find(|(room, _)| total <= *room).map_or("tiny", |(_, size)| size);
    let column = |need: &usize| format!(r"p{{\dimexpr{:.3}\linewidth-2\tabcolsep}}", *need as f64 / total as f64 - 0.001);
    let columns: String = needs.iter().map(column).collect();
    let kinds = Vec::from_iter((0..header.len()).map(|at| table.is_text(at)));
    let line = |cells: &Vec<String>| {
        let cell = |(text, is_text): (&String, bool)| {
            format!(r"\{} {}", if is_text { "raggedright" } else { "raggedleft" }, escaped(text))
        };
        format!("{} \\tabularnewline\n", Vec::from_iter(cells.iter().zip(kinds.iter().copied()).map(cell)).join(" & "))
    };
    let (header, body) = (line(&header), String::from_iter(rows.iter().map(line)));
    format!(
        "% Needs \\usepackage{{booktabs,longtable}}\n{{\\{size}\\setlength{{\\tabcolsep}}{{2pt}}\n\
         \\begin{{longtable}}{{{columns}}}\n{caption} \\\\\n\
         \\toprule\n{header}\\midrule\n\\endfirsthead\n\\toprule\n{header}\\midrule\n\\endhead\n\
         {body}\\bottomrule\n\\end{{longtable}}}}\n"
    )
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
