//! Numbers as people write them.
//!
//! Most spellings have one meaning: `2,5`, `1.234,5`, `1 234`. Only a lone mark before three digits, as in
//! `1,234`, has two. The other cells of its column, or else of the file, must then settle it.

use super::Format;

const NO_ANSWER: [&str; 14] =
    ["na", "n/a", "n.a.", "#n/a", "#nv", "<na>", "nan", "null", "none", "k.a.", "-", "–", "—", "."];
const MARKS: [char; 2] = ['.', ','];

/// How a column's doubtful numbers are read.
#[derive(Debug, Clone, Copy)]
pub(super) struct Notation {
    /// For the point and the comma: whether a lone one before three digits separates thousands.
    groups: [bool; 2],
}

/// What a spelling shows about each of [`MARKS`].
#[derive(Debug, Clone, Copy, Default)]
struct Usage {
    decimal: [bool; 2],
    groups: [bool; 2],
}

enum Spelling {
    NoAnswer,
    Flag(bool),
    Clear(f64, Usage),
    Doubtful { mark: usize, as_decimal: f64, as_thousands: f64 },
    Text,
}

impl Notation {
    pub(super) const PLAIN: Self = Self { groups: [false; 2] };

    pub(super) fn value(self, cell: &str) -> Option<f64> {
        match spelling(cell) {
            Spelling::NoAnswer | Spelling::Text => None,
            Spelling::Flag(flag) => Some(f64::from(u8::from(flag))),
            Spelling::Clear(value, _) => Some(value),
            Spelling::Doubtful { mark, as_thousands, .. } if self.groups[mark] => Some(as_thousands),
            Spelling::Doubtful { as_decimal, .. } => Some(as_decimal),
        }
    }

    /// A number as any program reads it. One that is already plain keeps its digits, leading zeros too.
    /// Words stay, since `none` and `yes` may name conditions.
    pub(super) fn plain(self, cell: &str) -> String {
        let unusual = self.value(cell).filter(|&value| is_number(cell) && cell.parse() != Ok(value));
        unusual.map_or_else(|| cell.to_owned(), |value| value.to_string())
    }
}

pub(super) fn is_number(cell: &str) -> bool {
    matches!(spelling(cell), Spelling::Clear(..) | Spelling::Doubtful { .. })
}

/// For each column, its notation, or the first row that keeps it from being numbers and why.
pub(super) fn notations(
    columns: &[Vec<Option<&str>>],
    format: Format,
) -> Vec<Result<Notation, (usize, String)>> {
    let usages: Vec<_> = columns.iter().map(|cells| usage(cells)).collect();
    let mut in_file = usages.iter().flatten().fold(Usage::default(), |all, usage| all.and(*usage));
    // Semicolons are the sign of a locale that may group thousands with a point.
    if !in_file.decimal[1] && format != Format::Delimited(b';') {
        in_file.decimal[0] = true;
    }
    let settle = |(cells, usage): (&Vec<Option<&str>>, Result<Usage, _>)| {
        let usage: Usage = usage?;
        let mut context =
            if usage.decimal.contains(&true) || usage.groups.contains(&true) { usage } else { in_file };
        if format == Format::Cells && !usage.decimal[1] {
            context = Usage { decimal: [true, false], groups: [false, usage.groups[1]] };
        }
        for (row, cell) in cells.iter().enumerate() {
            let Some(cell) = cell else { continue };
            let Spelling::Doubtful { mark, as_decimal, as_thousands } = spelling(cell) else { continue };
            let is_decimal = context.decimal[mark] && !context.decimal[1 - mark] && !context.groups[mark];
            let is_grouping = usage.groups[mark] && !usage.decimal[mark];
            if !is_decimal && !is_grouping {
                let problem = format!(
                    "\"{cell}\" may be the whole number {as_thousands} or the fraction {as_decimal}. \
                     Write {as_thousands} for the first or {cell}0 for the second."
                );
                return Err((row, problem));
            }
        }
        Ok(Notation { groups: usage.groups })
    };
    columns.iter().zip(usages).map(settle).collect()
}

impl Usage {
    fn and(self, other: Self) -> Self {
        let either = |a: [bool; 2], b: [bool; 2]| [a[0] || b[0], a[1] || b[1]];
        Self { decimal: either(self.decimal, other.decimal), groups: either(self.groups, other.groups) }
    }
}

fn usage(cells: &[Option<&str>]) -> Result<Usage, (usize, String)> {
    let mut all = Usage::default();
    for (row, cell) in cells.iter().enumerate() {
        let Some(cell) = cell else { continue };
        match spelling(cell) {
            Spelling::Clear(_, usage) => all = all.and(usage),
            Spelling::Text => {
                let problem =
                    format!("\"{cell}\" is not a number. Write a plain number, or leave the cell empty.");
                return Err((row, problem));
            }
            _ => {}
        }
    }
    Ok(all)
}

fn spelling(cell: &str) -> Spelling {
    match cell.to_lowercase().as_str() {
        "yes" | "true" => Spelling::Flag(true),
        "no" | "false" => Spelling::Flag(false),
        word if NO_ANSWER.contains(&word) => Spelling::NoAnswer,
        text => numeral(&text.replace('−', "-")).unwrap_or(Spelling::Text),
    }
}

fn numeral(text: &str) -> Option<Spelling> {
    let (mantissa, exponent) = text.split_at(text.find('e').unwrap_or(text.len()));
    let (sign, digits) = mantissa.split_at(usize::from(mantissa.starts_with(['-', '+'])));
    let value = |whole: &str, fraction: &str| {
        let whole: String = whole.chars().filter(char::is_ascii_digit).collect();
        format!("{sign}{whole}.{fraction}{exponent}").parse().ok().filter(|number: &f64| number.is_finite())
    };
    // The last mark is the decimal one, unless it occurs more than once.
    let last = digits.rfind(MARKS).filter(|&at| digits.matches(&digits[at..=at]).count() == 1);
    let (whole, fraction) = last.map_or((digits, ""), |at| (&digits[..at], &digits[at + 1..]));
    let decimal = last.map(|at| usize::from(&digits[at..=at] == ","));
    let all_digits = |text: &str| text.chars().all(|c| c.is_ascii_digit());
    let leads = |group: &str| (1..=3).contains(&group.len()) && all_digits(group) && !group.starts_with('0');
    if !all_digits(fraction) {
        return None;
    }

    let mut usage = Usage { decimal: [decimal == Some(0), decimal == Some(1)], ..Usage::default() };
    if let Some(separator) = whole.chars().find(|c| !c.is_ascii_digit()) {
        let mut groups = whole.split(separator);
        let is_separator =
            MARKS.contains(&separator) || separator.is_whitespace() || "'’".contains(separator);
        if !is_separator || !leads(groups.next()?) || !groups.all(|g| g.len() == 3 && all_digits(g)) {
            return None;
        }
        usage.groups = MARKS.map(|mark| mark == separator);
    } else if let Some(mark) = decimal.filter(|_| leads(whole) && fraction.len() == 3 && exponent.is_empty())
    {
        return Some(Spelling::Doubtful {
            mark,
            as_decimal: value(whole, fraction)?,
            as_thousands: value(digits, "")?,
        });
    }
    Some(Spelling::Clear(value(whole, fraction)?, usage))
}
