//! What a cell holds.

use std::{fmt, sync::Arc};

use serde::{
    Deserialize, Deserializer, Serialize, Serializer,
    de::{MapAccess, Visitor, value::MapAccessDeserializer},
};

/// The value of a cell. A date is the serial number that Excel stores for it.
///
/// In JSON it is `null`, a number, a string, a boolean or `{"error": "#N/A"}`.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Value {
    /// Nothing.
    #[default]
    Empty,
    /// A finite number.
    Number(f64),
    /// Text.
    Text(Arc<str>),
    /// TRUE or FALSE.
    Bool(bool),
    /// An error value.
    #[serde(serialize_with = "tag")]
    Error(ErrorValue),
}

/// Keeps an error apart from text that spells one.
#[derive(Serialize, Deserialize)]
struct Tagged {
    error: String,
}

fn tag<S: Serializer>(error: &ErrorValue, serializer: S) -> Result<S::Ok, S::Error> {
    Tagged { error: error.code().to_owned() }.serialize(serializer)
}

// The derived form would try each variant in turn, and write a message for each that fails. Grades hold many values.
impl<'de> Deserialize<'de> for Value {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_any(ValueVisitor)
    }
}

struct ValueVisitor;

impl<'de> Visitor<'de> for ValueVisitor {
    type Value = Value;

    fn expecting(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("a number, a text, true or false, or an error value")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Empty)
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(Value::Number(number as f64))
    }

    fn visit_f64<E>(self, number: f64) -> Result<Value, E> {
        Ok(Value::Number(number))
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_map<A: MapAccess<'de>>(self, map: A) -> Result<Value, A::Error> {
        Ok(ErrorValue::from_code(&Tagged::deserialize(MapAccessDeserializer::new(map))?.error).into())
    }
}

impl From<f64> for Value {
    /// Infinity and NaN become `#NUM!`, as in Excel.
    fn from(number: f64) -> Self {
        if number.is_finite() { Self::Number(number) } else { Self::Error(ErrorValue::Num) }
    }
}

impl From<&str> for Value {
    fn from(text: &str) -> Self {
        Self::Text(text.into())
    }
}

impl From<bool> for Value {
    fn from(flag: bool) -> Self {
        Self::Bool(flag)
    }
}

impl From<ErrorValue> for Value {
    fn from(error: ErrorValue) -> Self {
        Self::Error(error)
    }
}

impl fmt::Display for Value {
    /// Numbers show the 15 significant digits that a spreadsheet shows.
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Empty => Ok(()),
            Self::Number(number) => {
                let shown = format!("{number:.14e}").parse().unwrap_or(*number) + 0.0;
                if shown == 0.0 || (1e-9..1e15).contains(&shown.abs()) {
                    write!(f, "{shown}")
                } else {
                    write!(f, "{shown:E}")
                }
            }
            Self::Text(text) => f.write_str(text),
            Self::Bool(flag) => f.write_str(if *flag { "TRUE" } else { "FALSE" }),
            Self::Error(error) => f.write_str(error.code()),
        }
    }
}

/// One of a spreadsheet's error values.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorValue {
    /// `#NULL!`
    Null,
    /// `#DIV/0!`
    DivisionByZero,
    /// `#VALUE!`
    Value,
    /// `#REF!`
    Reference,
    /// `#NAME?`
    Name,
    /// `#NUM!`
    Num,
    /// `#N/A`
    NotAvailable,
    /// `#SPILL!`
    Spill,
    /// `#CALC!`
    Calc,
    /// A circular reference without iteration. Excel has no code for it; we write `#CIRCULAR!`.
    Circular,
}

impl ErrorValue {
    const ALL: [Self; 10] = [
        Self::Null,
        Self::DivisionByZero,
        Self::Value,
        Self::Reference,
        Self::Name,
        Self::Num,
        Self::NotAvailable,
        Self::Spill,
        Self::Calc,
        Self::Circular,
    ];

    /// The code that a cell shows, such as `#N/A`.
    pub fn code(self) -> &'static str {
        match self {
            Self::Null => "#NULL!",
            Self::DivisionByZero => "#DIV/0!",
            Self::Value => "#VALUE!",
            Self::Reference => "#REF!",
            Self::Name => "#NAME?",
            Self::Num => "#NUM!",
            Self::NotAvailable => "#N/A",
            Self::Spill => "#SPILL!",
            Self::Calc => "#CALC!",
            Self::Circular => "#CIRCULAR!",
        }
    }

    /// The error with this code. Codes that only some programs write, such as `Err:502`, give `#VALUE!`.
    pub fn from_code(code: &str) -> Self {
        Self::ALL.into_iter().find(|error| error.code().eq_ignore_ascii_case(code)).unwrap_or(Self::Value)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn json_keeps_an_error_apart_from_text_that_spells_it() {
        let values =
            vec![Value::Empty, 1.5.into(), "#N/A".into(), true.into(), ErrorValue::NotAvailable.into()];
        let json = serde_json::to_string(&values).unwrap();
        assert_eq!(json, r##"[null,1.5,"#N/A",true,{"error":"#N/A"}]"##);
        assert_eq!(serde_json::from_str::<Vec<Value>>(&json).unwrap(), values);
    }

    #[test]
    fn numbers_show_without_binary_noise() {
        assert_eq!(Value::from(0.1 + 0.2).to_string(), "0.3");
        assert_eq!(Value::from(-0.0).to_string(), "0");
        assert_eq!(Value::from(1e300).to_string(), "1E300");
    }
}
