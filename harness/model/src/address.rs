//! Where a cell is, in A1 notation.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

/// Text that does not name a cell or a range.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct AddressError {
    text: String,
    example: &'static str,
}

impl AddressError {
    fn new(text: &str, example: &'static str) -> Self {
        Self { text: text.to_owned(), example }
    }
}

impl fmt::Display for AddressError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "`{}` is not an address; write it like {}", self.text, self.example)
    }
}

impl std::error::Error for AddressError {}

/// A cell's place on a sheet, counted from zero. Positions sort in reading order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Position {
    /// The row; 0 is row 1.
    pub row: u32,
    /// The column; 0 is column A.
    pub column: u32,
}

impl Position {
    /// The last cell of a sheet, XFD1048576.
    pub const LAST: Self = Self::new(1_048_575, 16_383);

    /// The position at a row and column, both counted from zero.
    pub const fn new(row: u32, column: u32) -> Self {
        Self { row, column }
    }

    /// The position so many rows down and columns right, if the sheet has it.
    pub fn offset(self, rows: i32, columns: i32) -> Option<Self> {
        let moved = Self::new(self.row.checked_add_signed(rows)?, self.column.checked_add_signed(columns)?);
        (moved.row <= Self::LAST.row && moved.column <= Self::LAST.column).then_some(moved)
    }

    /// The letters of the column, such as `AB`.
    pub fn column_letters(self) -> String {
        let mut letters = Vec::new();
        let mut rest = self.column + 1;
        while rest > 0 {
            letters.push(char::from(b'A' + ((rest - 1) % 26) as u8));
            rest = (rest - 1) / 26;
        }
        letters.iter().rev().collect()
    }

    fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('$').unwrap_or(text);
        let (letters, digits) = text.split_at(text.bytes().take_while(u8::is_ascii_alphabetic).count());
        let digits = digits.strip_prefix('$').unwrap_or(digits);
        if !(1..=3).contains(&letters.len()) || digits.starts_with('+') {
            return None;
        }
        let column = letters.bytes().fold(0, |sum, letter| sum * 26 + u32::from(letter & 0x1f));
        Self::new(digits.parse::<u32>().ok()?.checked_sub(1)?, column - 1).offset(0, 0)
    }
}

impl FromStr for Position {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        Self::parse(text).ok_or_else(|| AddressError::new(text, "B2"))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.column_letters(), self.row + 1)
    }
}

/// A rectangle of cells on a sheet, both corners included.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Area {
    /// The top left cell.
    pub first: Position,
    /// The bottom right cell.
    pub last: Position,
}

impl Area {
    /// The rectangle between any two opposite corners.
    pub fn new(a: Position, b: Position) -> Self {
        Self {
            first: Position::new(a.row.min(b.row), a.column.min(b.column)),
            last: Position::new(a.row.max(b.row), a.column.max(b.column)),
        }
    }

    /// The number of rows.
    pub fn height(self) -> u32 {
        self.last.row - self.first.row + 1
    }

    /// The number of columns.
    pub fn width(self) -> u32 {
        self.last.column - self.first.column + 1
    }

    /// Whether the position lies inside.
    pub fn contains(self, at: Position) -> bool {
        (self.first.row..=self.last.row).contains(&at.row)
            && (self.first.column..=self.last.column).contains(&at.column)
    }

    /// The cells that both rectangles hold.
    pub fn intersection(self, other: Self) -> Option<Self> {
        let first =
            Position::new(self.first.row.max(other.first.row), self.first.column.max(other.first.column));
        let last = Position::new(self.last.row.min(other.last.row), self.last.column.min(other.last.column));
        (first.row <= last.row && first.column <= last.column).then_some(Self { first, last })
    }

    /// The smallest rectangle that holds both.
    pub fn enclosing(self, other: Self) -> Self {
        Self { first: Self::new(self.first, other.first).first, last: Self::new(self.last, other.last).last }
    }

    /// Every position, in reading order.
    pub fn positions(self) -> impl Iterator<Item = Position> {
        (self.first.row..=self.last.row).flat_map(move |row| {
            (self.first.column..=self.last.column).map(move |column| Position::new(row, column))
        })
    }
}

impl From<Position> for Area {
    fn from(at: Position) -> Self {
        Self { first: at, last: at }
    }
}

impl FromStr for Area {
    type Err = AddressError;

    fn from_str(text: &str) -> Result<Self, AddressError> {
        let (first, last) = text.split_once(':').unwrap_or((text, text));
        match (Position::parse(first.trim()), Position::parse(last.trim())) {
            (Some(first), Some(last)) => Ok(Self::new(first, last)),
            _ => Err(AddressError::new(text, "B2:C5")),
        }
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.first == self.last { self.first.fmt(f) } else { write!(f, "{}:{}", self.first, self.last) }
    }
}

/// A cell of a workbook, written `Sheet!B2`. Quotes round the sheet's name and `$` signs are optional.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct Address {
    /// The sheet's name, without quotes.
    pub sheet: String,
    /// The cell on that sheet.
    pub position: Position,
}

/// A cell or a range of a workbook, written `Sheet!B2:C5`.
#[derive(Debug, Clone, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct AreaAddress {
    /// The sheet's name, without quotes.
    pub sheet: String,
    /// The cells on that sheet.
    pub area: Area,
}

fn split_sheet<T: FromStr>(text: &str) -> Option<(String, T)> {
    let trimmed = text.trim();
    let (sheet, cells) = trimmed.strip_prefix('=').unwrap_or(trimmed).rsplit_once('!')?;
    let sheet = match sheet.strip_prefix('\'').and_then(|rest| rest.strip_suffix('\'')) {
        Some(quoted) => quoted.replace("''", "'"),
        None => sheet.to_owned(),
    };
    (!sheet.is_empty()).then_some((sheet, cells.trim().parse().ok()?))
}

macro_rules! on_a_sheet {
    ($type:ident, $cells:ident, $example:literal) => {
        impl FromStr for $type {
            type Err = AddressError;

            fn from_str(text: &str) -> Result<Self, AddressError> {
                let (sheet, $cells) = split_sheet(text).ok_or_else(|| AddressError::new(text, $example))?;
                Ok(Self { sheet, $cells })
            }
        }

        impl fmt::Display for $type {
            fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                // Without quotes, reading the address back would drop these characters.
                if self.sheet.starts_with(['=', '\'']) || self.sheet.starts_with(char::is_whitespace) {
                    write!(f, "'{}'!{}", self.sheet.replace('\'', "''"), self.$cells)
                } else {
                    write!(f, "{}!{}", self.sheet, self.$cells)
                }
            }
        }
    };
}

on_a_sheet!(Address, position, "Sheet!B2");
on_a_sheet!(AreaAddress, area, "Sheet!B2 or Sheet!B2:C5");

/// Serialises types as their text.
macro_rules! stored_as_text {
    ($($type:ident),*) => {$(
        impl TryFrom<String> for $type {
            type Error = AddressError;

            fn try_from(text: String) -> Result<Self, AddressError> {
                text.parse()
            }
        }

        impl From<$type> for String {
            fn from(address: $type) -> String {
                address.to_string()
            }
        }
    )*};
}

stored_as_text!(Position, Area, Address, AreaAddress);

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_address_are_equal() {
        let plain = Address { sheet: "Ada's sheet".into(), position: Position::new(1, 27) };
        for text in ["Ada's sheet!AB2", "'Ada''s sheet'!$AB$2", " =Ada's sheet!ab2 "] {
            assert_eq!(text.parse(), Ok(plain.clone()), "{text}");
        }
        assert_eq!(plain.to_string(), "Ada's sheet!AB2");
    }

    #[test]
    fn odd_sheet_names_survive_being_written_and_read() {
        for sheet in ["=x", " a", "\u{a0}a", "'a'", "a ", "a!b", "4"] {
            let address = Address { sheet: sheet.into(), position: Position::LAST };
            assert_eq!(address.to_string().parse(), Ok(address));
        }
    }

    #[test]
    fn cells_outside_the_grid_are_refused() {
        assert_eq!("XFD1048576".parse(), Ok(Position::LAST));
        for text in ["XFE1", "A1048577", "A0", "A", "1", "A+1", "AAAA1", "Ä1", ""] {
            assert!(text.parse::<Position>().is_err(), "{text}");
        }
        assert!("B2".parse::<Address>().is_err());
    }

    #[test]
    fn an_area_is_the_same_from_either_pair_of_corners() {
        let area: Area = "C2:B4".parse().unwrap();
        assert_eq!((area.to_string().as_str(), area.height(), area.width()), ("B2:C4", 3, 2));
        assert_eq!(area.intersection("C4:D9".parse().unwrap()), "C4".parse().ok());
        assert_eq!(area.intersection("D1:D9".parse().unwrap()), None);
    }
}
