//! The number formats that TEXT understands: digits, percentages, dates and times, in English.

use super::{calendar::Calendar, math::round};
use crate::calc::coerce::{self, decimal_digits};

const MONTHS: [&str; 12] = [
    "January",
    "February",
    "March",
    "April",
    "May",
    "June",
    "July",
    "August",
    "September",
    "October",
    "November",
    "December",
];
const DAYS: [&str; 7] = ["Sunday", "Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday"];

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Literal(char),
    /// `0`, `#`, `.`, `,` or `%`.
    Symbol(char),
    /// A run of `y`, `m`, `d`, `h` or `s`, with its length.
    Field(char, usize),
    HalfOfDay,
}

/// The formatted number; `None` for a format that is not understood.
pub(crate) fn format(number: f64, format: &str, dates_from_1904: bool) -> Option<String> {
    if format == "@" {
        return Some(coerce::text(&number.into()).ok()?.into_owned());
    }
    let sections = sections(format)?;
    let (section, signed) = match sections.len() {
        2.. if number < 0.0 => (&sections[1], false),
        3.. if number == 0.0 => (&sections[2], false),
        _ => (&sections[0], number < 0.0),
    };
    if section.iter().any(|token| matches!(token, Token::Field(..) | Token::HalfOfDay)) {
        date(number, section, Calendar::new(dates_from_1904))
    } else {
        digits(number.abs(), section, signed)
    }
}

fn sections(mut rest: &str) -> Option<Vec<Vec<Token>>> {
    let (mut sections, mut tokens) = (Vec::new(), Vec::new());
    while let Some(letter) = rest.chars().next() {
        let mut length = letter.len_utf8();
        match letter.to_ascii_lowercase() {
            ';' => sections.push(std::mem::take(&mut tokens)),
            '"' => {
                let (quoted, _) = rest[1..].split_once('"')?;
                tokens.extend(quoted.chars().map(Token::Literal));
                length = quoted.len() + 2;
            }
            escape @ ('\\' | '_') => {
                let next = rest[1..].chars().next()?;
                tokens.push(Token::Literal(if escape == '_' { ' ' } else { next }));
                length += next.len_utf8();
            }
            'a' if rest.starts_with("AM/PM") => {
                tokens.push(Token::HalfOfDay);
                length = 5;
            }
            field @ ('y' | 'm' | 'd' | 'h' | 's') => {
                length = rest.chars().take_while(|next| next.eq_ignore_ascii_case(&field)).count();
                tokens.push(Token::Field(field, length));
            }
            '0' | '#' | '.' | ',' | '%' => tokens.push(Token::Symbol(letter)),
            '$' | '€' | '£' | '¥' | '-' | '+' | '/' | '(' | ')' | ':' | ' ' | '\'' => {
                tokens.push(Token::Literal(letter))
            }
            _ => return None,
        }
        rest = &rest[length..];
    }
    sections.push(tokens);
    Some(sections)
}

fn date(serial: f64, tokens: &[Token], calendar: Calendar) -> Option<String> {
    let (day_number, seconds) = calendar.day_and_seconds(serial).ok()?;
    let (year, month, day) = calendar.date(day_number);
    let (month_name, day_name) = (MONTHS[month as usize - 1], DAYS[calendar.weekday(day_number) as usize]);
    let hour = seconds / 3600;
    let field = |token: &Token| if let Token::Field(letter, _) = token { Some(*letter) } else { None };
    let mut text = String::new();
    for (index, token) in tokens.iter().enumerate() {
        let means_minutes = tokens[..index].iter().rev().find_map(field) == Some('h')
            || tokens[index + 1..].iter().find_map(field) == Some('s');
        text += &match *token {
            Token::Literal(letter) | Token::Symbol(letter @ ('.' | ',')) => letter.to_string(),
            Token::HalfOfDay => if hour < 12 { "AM" } else { "PM" }.to_owned(),
            Token::Field('y', ..=2) => format!("{:02}", year % 100),
            Token::Field('y', _) => year.to_string(),
            Token::Field('m', width @ ..=2) => {
                format!("{:0width$}", if means_minutes { seconds / 60 % 60 } else { month })
            }
            Token::Field('m', 3) => month_name[..3].to_owned(),
            Token::Field('m', 5) => month_name[..1].to_owned(),
            Token::Field('m', _) => month_name.to_owned(),
            Token::Field('d', width @ ..=2) => format!("{day:0width$}"),
            Token::Field('d', 3) => day_name[..3].to_owned(),
            Token::Field('d', _) => day_name.to_owned(),
            Token::Field('h', width @ ..=2) if tokens.contains(&Token::HalfOfDay) => {
                format!("{:0width$}", (hour + 11) % 12 + 1)
            }
            Token::Field('h', width @ ..=2) => format!("{hour:0width$}"),
            Token::Field('s', width @ ..=2) => format!("{:0width$}", seconds % 60),
            _ => return None,
        };
    }
    Some(text)
}

/// Handles one run of placeholders, such as `#,##0.0#`, with literals on either side.
fn digits(magnitude: f64, tokens: &[Token], signed: bool) -> Option<String> {
    let in_run = |token: &Token| matches!(token, Token::Symbol(symbol) if *symbol != '%');
    let spell = |tokens: &[Token]| -> String {
        let letter = |token: &Token| {
            if let Token::Literal(letter) | Token::Symbol(letter) = token { *letter } else { ' ' }
        };
        tokens.iter().map(letter).collect()
    };
    let Some((start, end)) = tokens.iter().position(in_run).zip(tokens.iter().rposition(in_run)) else {
        return (!signed).then(|| spell(tokens));
    };
    let run = spell(&tokens[start..=end]);
    let (whole, fraction) = run.split_once('.').unwrap_or((&run, ""));
    let is_understood = tokens[start..=end].iter().all(in_run)
        && !whole.starts_with(',')
        && !whole.ends_with(',')
        && !whole.replace(',', "").contains("0#")
        && fraction.trim_start_matches('0').chars().all(|symbol| symbol == '#');
    let percents = tokens.iter().filter(|token| **token == Token::Symbol('%')).count();
    let rounded = round(magnitude * 100_f64.powi(percents as i32), fraction.len() as i64, f64::round);
    if !is_understood || !rounded.is_finite() {
        return None;
    }

    let (significant, exponent) = decimal_digits(rounded);
    let digit = |power: i32| {
        usize::try_from(exponent - power).ok().and_then(|place| significant.chars().nth(place)).unwrap_or('0')
    };
    let whole_digits = (if rounded < 1.0 { 0 } else { exponent + 1 }).max(whole.matches('0').count() as i32);
    let mut text = String::new();
    for power in (0..whole_digits).rev() {
        text.push(digit(power));
        text.extend((whole.contains(',') && power > 0 && power % 3 == 0).then_some(','));
    }
    text.extend(run.contains('.').then_some('.'));
    let decimals: String = (1..=fraction.len() as i32).map(|place| digit(-place)).collect();
    text += &decimals[..decimals.trim_end_matches('0').len().max(fraction.matches('0').count())];
    let sign = if signed && rounded != 0.0 { "-" } else { "" };
    Some([sign, &spell(&tokens[..start]), &text, &spell(&tokens[end + 1..])].concat())
}
