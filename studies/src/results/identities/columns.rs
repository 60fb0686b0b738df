//! Tells which columns of the participants' tables hold names, and which further ids.

use std::collections::HashSet;

use super::words::words;

/// A word of the header that ends like this, as `Surname` and `Nachname` do.
const NAME_ENDINGS: &str = "name names naam namn navn nimi";
const NAME_WORDS: &str = "nom prenom nombre nombres apellido apellidos nome cognome sobrenome imie nazwisko jmeno \
    prijmeni ad soyad imia familiia first last given family";
/// These are names only as the whole header, unlike in `Student feedback`.
const PEOPLE: &str =
    "student studentin person participant teilnehmer teilnehmerin etudiant estudiante aluno who";
const ID_WORDS: &str = "id uid userid login user account kennung mail email number no nr numero sis phone ip";

/// More words than any name has.
const MOST_WORDS: usize = 8;
/// A column of different numbers with equally many digits, and at least these, holds student numbers.
const LEAST_DIGITS: usize = 6;

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Holds {
    Names,
    Ids,
}

pub fn holds(header: &str, cells: &[Option<&str>]) -> Option<Holds> {
    let values = Vec::from_iter(cells.iter().flatten().map(|value| value.trim()));
    // Groups and answers repeat, and sentences are long.
    let is_varied = 2 * HashSet::<&&str>::from_iter(&values).len() > values.len();
    if !is_varied || values.iter().any(|value| value.split_whitespace().count() > MOST_WORDS) {
        return None;
    }
    let header = Vec::from_iter(words(header).into_iter().map(|word| word.plain));
    let has = |list: &str| header.iter().any(|word| list.split_whitespace().any(|known| known == word));
    let ends = |list: &str| header.iter().any(|word| list.split(' ').any(|end| word.ends_with(end)));
    let is_address = |value: &&str| value.contains('@') && !value.contains(' ');
    let is_serial = |value: &&str| {
        let digits = value.trim_start_matches(char::is_alphabetic);
        digits.len() >= LEAST_DIGITS
            && digits.bytes().all(|byte| byte.is_ascii_digit())
            && value.len().abs_diff(values[0].len()) <= 1
    };
    if values.iter().any(is_address) || values.iter().all(is_serial) {
        Some(Holds::Ids)
    } else if (ends(NAME_ENDINGS) || has(NAME_WORDS) || (header.len() == 1 && has(PEOPLE)))
        && !has("file date time access saved page")
    {
        Some(Holds::Names)
    } else {
        let is_id = has(ID_WORDS) || ends("nummer") || header.iter().any(|word| word.starts_with("matr"));
        is_id.then_some(Holds::Ids)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_column_is_known_by_its_header_or_its_values() {
        for (header, values, expected) in [
            ("Prénom", ["Ada", "Bo"], Some(Holds::Names)),
            ("NACHNAME", ["Muster", "Probe"], Some(Holds::Names)),
            ("Student", ["Muster, Ada", "Probe, Bo"], Some(Holds::Names)),
            ("Matr.-Nr.", ["12345", "23-456"], Some(Holds::Ids)),
            ("Q7", ["3456701", "3456702"], Some(Holds::Ids)),
            ("Q8", ["ada@example.org", "none"], Some(Holds::Ids)),
            ("Course name", ["Cost accounting", "Cost accounting"], None),
            ("Student feedback", ["Too long", "Fine"], None),
            ("minutes", ["30", "33"], None),
        ] {
            assert_eq!(holds(header, &values.map(Some)), expected, "{header}");
        }
    }
}
