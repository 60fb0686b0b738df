//! Values as people type them: `12,50 €`, `1.234,5`, `19%`, `10 to 12`, `5 ± 0.1`.

use std::sync::LazyLock;

use regex::Regex;
use sheetlab_model::Value;

use super::Expectation;

const MARKS: [char; 2] = ['.', ','];

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is a constant")
}

/// With a decimal point, and with a decimal comma.
static NUMERALS: LazyLock<[Regex; 2]> = LazyLock::new(|| {
    [(r"\.", ","), (",", r"\.")].map(|(decimal, group)| {
        let whole = format!(r"[0-9]*|[1-9][0-9]{{0,2}}([{group}\s'’][0-9]{{3}})+");
        pattern(&format!("^[-+]?({whole})({decimal}[0-9]+)?(e[-+]?[0-9]+)?$"))
    })
});
static CURRENCY: LazyLock<Regex> = LazyLock::new(|| pattern(r"\p{Sc}|euros?|eur|usd|gbp|chf"));
static RANGE: LazyLock<Regex> =
    LazyLock::new(|| pattern(r"^(?:between|from)?(.*?[0-9].*?)(?:\.{2,3}|…|to|and|bis|–|-)(.*[0-9].*)$"));
static MARGIN: LazyLock<Regex> = LazyLock::new(|| pattern(r"^(.+?)(?:±|\+/?-)(.+)$"));
static BOUND: LazyLock<Regex> = LazyLock::new(|| pattern("^(?:(>=|≥|at least)|<=|≤|at most)(.+)$"));

/// Which decimal marks a person uses. `1,234` has two readings, and their other numbers must settle it.
#[derive(Debug, Clone, Copy)]
pub(super) struct Notation([bool; 2]);

/// The number that the text is with each decimal mark.
fn readings(text: &str) -> [Option<f64>; 2] {
    let bare = CURRENCY.replace_all(text, "").replace('−', "-");
    let (digits, divisor) = bare.trim().strip_suffix('%').map_or((&*bare, 1.0), |digits| (digits, 100.0));
    [0, 1].map(|mark| {
        let plain =
            digits.replace(|c: char| c == MARKS[1 - mark] || c.is_whitespace() || "'’".contains(c), "");
        let number: f64 = plain.replace(',', ".").parse().ok()?;
        (NUMERALS[mark].is_match(digits.trim()) && number.is_finite()).then_some(number / divisor)
    })
}

impl Notation {
    pub fn of<'a>(texts: impl IntoIterator<Item = &'a str>) -> Self {
        let mut used = [false; 2];
        for word in texts.into_iter().flat_map(str::split_whitespace) {
            match readings(word) {
                [Some(_), None] => used[0] = true,
                [None, Some(_)] => used[1] = true,
                _ => {}
            }
        }
        Self(used)
    }

    fn number(self, text: &str) -> Result<Option<f64>, String> {
        match (readings(text), self.0) {
            ([Some(point), Some(comma)], [uses_point, uses_comma]) if point != comma => {
                if uses_point == uses_comma {
                    return Err(format!(
                        "\"{}\" may be {point} or {comma}; type it as a number",
                        text.trim()
                    ));
                }
                Ok(Some(if uses_point { point } else { comma }))
            }
            ([point, comma], _) => Ok(point.or(comma)),
        }
    }

    fn pair(self, pattern: &Regex, text: &str) -> Result<Option<(f64, f64)>, String> {
        let Some(parts) = pattern.captures(text) else { return Ok(None) };
        Ok(self.number(&parts[1])?.zip(self.number(&parts[2])?))
    }

    /// What was written for a cell that now shows `current`; `None` for a gap.
    pub fn read(self, written: &Value, current: &Value) -> Result<Option<Expectation>, String> {
        let text = match written {
            Value::Empty => return Ok(None),
            Value::Error(error) => return Err(format!("it shows {}; type a value", error.code())),
            Value::Text(text) => text.trim(),
            other => return Ok(Some(Expectation::Value(other.clone()))),
        };
        let lower = text.to_lowercase();
        let value = |value: Value| Ok(Some(Expectation::Value(value)));
        match (lower.as_str(), current) {
            ("", _) => return Ok(None),
            (_, Value::Text(shown)) if !shown.is_empty() => return value(text.into()),
            ("-" | "–" | "?", _) => return Ok(None),
            ("true" | "wahr", _) => return value(true.into()),
            ("false" | "falsch", _) => return value(false.into()),
            _ => {}
        }
        if let Some(number) = self.number(&lower)? {
            return value(number.into());
        }
        let range = if let Some((middle, margin)) = self.pair(&MARGIN, &lower)? {
            let is_share = lower.ends_with('%') && lower.matches('%').count() == 1;
            let margin = (if is_share { middle * margin } else { margin }).abs();
            Some((middle - margin, middle + margin))
        } else if let Some(parts) = BOUND.captures(&lower) {
            let open =
                |end| if parts.get(1).is_some() { (end, f64::INFINITY) } else { (f64::NEG_INFINITY, end) };
            self.number(&parts[2])?.map(open)
        } else {
            self.pair(&RANGE, &lower)?.map(|(a, b)| (a.min(b), a.max(b)))
        };
        match range {
            Some((low, high)) => Ok(Some(Expectation::Between(low, high))),
            None if matches!(current, Value::Number(_)) && text.contains(|c: char| c.is_ascii_digit()) => {
                Err(format!("\"{text}\" is no number or range; write it like 12.5 or 12 to 13"))
            }
            None => value(text.into()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(text: &str, others: &[&str]) -> Result<String, String> {
        let read = Notation::of(others.iter().copied()).read(&text.into(), &1.0.into())?;
        Ok(read.map(|expected| expected.to_string()).unwrap_or_default())
    }

    #[test]
    fn numbers_and_ranges_are_read_in_either_notation() {
        for (typed, meant) in [
            (" 12,50 € ", "12.5"),
            ("$1,234.5", "1234.5"),
            ("1.234,5", "1234.5"),
            ("1 234", "1234"),
            ("0,125", "0.125"),
            ("19 %", "0.19"),
            ("10 to 12,5", "10 to 12.5"),
            ("1.5..2.5", "1.5 to 2.5"),
            ("10-12", "10 to 12"),
            ("-5 - -3", "-5 to -3"),
            ("Between 3 and 4", "3 to 4"),
            ("5 +/- 0,5", "4.5 to 5.5"),
            ("200 ± 1%", "198 to 202"),
            (">= 7", "at least 7"),
            ("at most 7", "at most 7"),
            ("?", ""),
            ("many", "many"),
        ] {
            assert_eq!(read(typed, &[]).as_deref(), Ok(meant), "{typed}");
        }
    }

    #[test]
    fn a_number_with_two_readings_is_settled_by_the_others_or_refused() {
        assert_eq!(read("1,234", &["2,5"]).as_deref(), Ok("1.234"));
        assert_eq!(read("1,234", &["2.5"]).as_deref(), Ok("1234"));
        assert!(read("1,234", &["7"]).unwrap_err().contains("may be 1234 or 1.234"));
        assert!(read("1,234", &["2,5", "2.5"]).is_err());
        for unclear in ["01.03.2016", "2016-03-01", "about 12", "> 5"] {
            assert!(read(unclear, &[]).is_err(), "{unclear}");
        }
    }

    #[test]
    fn digits_stay_text_for_a_cell_of_text() {
        let read = Notation::of([]).read(&"01234".into(), &"70569".into());
        assert_eq!(read, Ok(Some(Expectation::Value("01234".into()))));
    }
}
