//! The names and ids that a study knows, and where they stand in a text. The package and the review page hide them.

mod columns;
mod words;

use std::{
    collections::{BTreeSet, HashMap},
    ops::Range,
};

use anyhow::Result;
use sheetlab_analysis::Table;
use sheetlab_model::Position;
use sheetlab_workbook::Workbook;
use unicode_normalization::char::is_combining_mark;

use self::{
    columns::Holds,
    words::{Word, key, words},
};
use crate::{
    conduct::submissions::written_out,
    study::{Study, same_name},
};

/// Shorter ids and numbers would be found everywhere.
const SHORTEST_ID: usize = 3;
const SHORTEST_NUMBER: usize = 5;
/// A shorter part of a name counts only in its bearer's own file, or beside another part.
const SHORTEST_PART: usize = 3;
/// The most characters between two words that belong together, as in `Muster,  Ada`.
const WIDEST_GAP: usize = 3;

/// Parts of names that tell nothing alone.
const PARTICLES: &str =
    "al da das de del della den der des di do dos dr du el la le prof ten ter the van von zu";
/// An author whose name has one of these words is a program, or nobody in particular.
const NOBODY: &str = "admin administrator apache author autor benutzer excel guest libreoffice microsoft office \
    openpyxl owner pc sheetlab student unknown user usuario utilisateur windows";

/// Someone whom the study knows, or the author of a file.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Person(usize);

/// What a known spelling is. The later ones are surer.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Kind {
    /// A part that counts only in the file of its bearer.
    OwnPart,
    /// One part of a name.
    Part,
    /// A part with the initial of another, as in `A. Muster`.
    Initialled,
    /// Two parts of a name.
    Name,
    Id,
}

/// A name or id in a text.
pub struct Found {
    pub span: Range<usize>,
    pub kind: Kind,
}

#[derive(Default)]
pub struct Identities {
    spellings: HashMap<String, (Kind, BTreeSet<Person>)>,
    most_words: usize,
    /// By folded id, and the authors by their name.
    people: HashMap<String, Person>,
    /// The words of the study itself. They are no name alone, since Ann Price must not cost everyone the label `Price`.
    vocabulary: BTreeSet<String>,
}

impl Identities {
    /// `ids` are those of the grades. The columns that are `published` identify nobody.
    pub fn of<'a>(
        study: &'a Study,
        ids: impl Iterator<Item = &'a str>,
        published: &[String],
    ) -> Result<Self> {
        let mut known = Self::default();
        for id in ids.chain(study.triage.outsiders().map(|id| id.as_str())) {
            let person = known.enrol(id);
            known.add_id(id, person);
        }
        if let Some(people) = &study.participants {
            for table in study.triage.table.iter().chain([&people.table]) {
                known.add_table(study, table, &people.id_column, published)?;
            }
        }
        for file in study.tasks.iter().flat_map(|task| task.workbooks.all()) {
            Workbook::from_bytes(file.bytes.clone())?.reworded(&mut |text| {
                known.add_vocabulary(text);
                text.to_owned()
            })?;
        }
        Ok(known)
    }

    fn add_table(
        &mut self,
        study: &Study,
        table: &Table,
        id_column: &str,
        published: &[String],
    ) -> Result<()> {
        let people =
            Vec::from_iter(table.texts(id_column)?.into_iter().map(|id| self.enrol(id.unwrap_or_default())));
        let mut names = vec![String::new(); people.len()];
        let is_wanted =
            |column: &str| !same_name(column, id_column) && !published.iter().any(|name| name == column);
        for (column, distinct) in
            table.columns().zip(table.distinct_columns()).filter(|(name, _)| is_wanted(name))
        {
            let cells = table.texts(&distinct)?;
            let is_named = study
                .tasks
                .iter()
                .flat_map(|task| &task.file_rules.names)
                .any(|name| same_name(name.get_ref(), column));
            let Some(holds) = is_named.then_some(Holds::Names).or_else(|| columns::holds(column, &cells))
            else {
                continue;
            };
            for (row, text) in cells.into_iter().enumerate().filter_map(|(row, text)| Some((row, text?))) {
                if holds == Holds::Ids || text.contains(char::is_numeric) {
                    self.add_id(text, people[row]);
                } else {
                    names[row] += &format!(" {text}");
                }
            }
        }
        names.iter().zip(people).for_each(|(name, person)| self.add_name(name, person, Kind::Part));
        Ok(())
    }

    fn enrol(&mut self, id: &str) -> Person {
        let next = Person(self.people.len());
        *self.people.entry(Table::fold(id)).or_insert(next)
    }

    pub fn person(&self, id: &str) -> Option<Person> {
        self.people.get(&Table::fold(id)).copied()
    }

    /// A name from a file's properties or notes. It may be a firm's, so its parts count only in that file.
    pub fn add_author(&mut self, name: &str) -> Option<Person> {
        if words(name).iter().any(|word| NOBODY.split_whitespace().any(|nobody| nobody == word.plain)) {
            return None;
        }
        let person = self.enrol(&format!("author {name}"));
        if name.contains(|letter: char| letter == '@' || letter.is_numeric()) {
            self.add_id(name, person);
        }
        self.add_name(name.split('@').next().unwrap_or(name), person, Kind::OwnPart);
        Some(person)
    }

    /// Makes the words of a text the study's own, but for whole names: the researcher's files may name people too.
    pub fn add_vocabulary(&mut self, text: &str) {
        let mut names = self.matches(text, &[]);
        names.retain(|found| {
            matches!(found.kind, Kind::Name | Kind::Initialled) || text[found.span.clone()].contains('@')
        });
        let mut words = words(text);
        words.retain(|word| !names.iter().any(|name| name.span.contains(&word.span.start)));
        // An id such as P12 is two words, and may also be one of the study's product codes.
        let pairs = words.windows(2).filter(|pair| pair[0].span.end == pair[1].span.start).map(key);
        self.vocabulary.extend(pairs.chain(words.iter().map(|word| word.plain.clone())));
    }

    fn add(&mut self, spelling: String, kind: Kind, person: Person) {
        self.most_words = self.most_words.max(spelling.split(' ').count());
        let (known, bearers) = self.spellings.entry(spelling).or_insert((kind, BTreeSet::new()));
        *known = kind.max(*known);
        bearers.insert(person);
    }

    fn add_id(&mut self, id: &str, person: Person) {
        let login = id.split('@').next().unwrap_or(id);
        for id in [id, login] {
            let words = words(id);
            let joined = key(&words).replace(' ', "");
            let is_number = words.iter().all(Word::is_number);
            // Dates and measurements stand in such columns too.
            let is_other = is_number && (id.contains(':') || (id.contains('.') && id.parse::<f64>().is_ok()));
            if joined.len() >= if is_number { SHORTEST_NUMBER } else { SHORTEST_ID } && !is_other {
                self.add(key(&words), Kind::Id, person);
                self.add(joined, Kind::Id, person);
            }
            // A cell drops the zeros of 0345670, and people drop the letter of s3456703.
            for number in words.iter().filter(|word| word.is_number() && !is_other) {
                for digits in [&number.plain, number.plain.trim_start_matches('0')] {
                    if digits.len() >= SHORTEST_NUMBER {
                        self.add(digits.to_owned(), Kind::Id, person);
                    }
                }
            }
        }
        // `ada.muster` and `Ada Muster` are names too.
        let parts =
            Vec::from_iter(login.split(|letter: char| letter.is_numeric() || " ._,/".contains(letter)));
        let is_word = |part: &&&str| {
            part.chars().count() > 1
                && part.chars().all(|letter| {
                    letter.is_alphabetic() || is_combining_mark(letter) || "-'’".contains(letter)
                })
        };
        let parts = Vec::from_iter(parts.iter().filter(is_word).copied());
        if parts.len() > 1 || (!parts.is_empty() && login != id && login.contains('.')) {
            self.add_name(&parts.join(" "), person, Kind::Part);
        }
    }

    /// `alone` is what one part is by itself.
    fn add_name(&mut self, name: &str, person: Person, alone: Kind) {
        for spelling in [name.to_owned(), written_out(name)] {
            let parts = spelling.split([' ', ',', '-', '.', '_', '\u{a0}']).map(|part| key(&words(part)));
            let parts = Vec::from_iter(parts.filter(|part| part.contains(char::is_alphabetic)));
            let is_particle = |part: &str| part.len() == 1 || PARTICLES.split(' ').any(|known| known == part);
            for (index, part) in parts.iter().enumerate() {
                let joined = part.replace(' ', "");
                if !is_particle(part) {
                    let kind = if joined.len() < SHORTEST_PART { Kind::OwnPart } else { alone };
                    self.add(part.clone(), kind, person);
                    self.add(joined.clone(), kind, person);
                    if joined.len() > SHORTEST_PART {
                        self.add(format!("{joined}s"), Kind::OwnPart, person);
                    }
                }
                for other in
                    parts.iter().take(index).chain(&parts[index + 1..]).filter(|other| *other != part)
                {
                    if part.len() > 1 && other.len() > 1 && !(is_particle(part) && is_particle(other)) {
                        self.add(format!("{part} {other}"), Kind::Name, person);
                        self.add(format!("{part}{other}").replace(' ', ""), alone, person);
                    }
                    if !is_particle(part) {
                        let initial = &other[..1];
                        self.add(format!("{initial} {part}"), Kind::Initialled, person);
                        self.add(format!("{part} {initial}"), Kind::Initialled, person);
                        self.add(format!("{initial}{joined}"), Kind::OwnPart, person);
                    }
                }
            }
        }
    }

    /// The names and ids in a text from a file of these people, in order. Those that touch or overlap are one.
    pub fn find(&self, text: &str, own: &[Person]) -> Vec<Found> {
        let mut found: Vec<Found> = Vec::new();
        for next in self.matches(text, own) {
            match found.last_mut() {
                Some(last) if next.span.start <= last.span.end => {
                    (last.span.end, last.kind) = (next.span.end.max(last.span.end), next.kind.max(last.kind));
                }
                _ => found.push(next),
            }
        }
        found
    }

    /// Every known spelling in a text, by where it starts.
    fn matches(&self, text: &str, own: &[Person]) -> Vec<Found> {
        let (words, mut found) = (words(text), Vec::new());
        for start in 0..words.len() {
            // A number may be written in groups, such as 3.456.703.
            for run in
                (start..words.len()).take(self.most_words.max(SHORTEST_NUMBER)).map(|end| &words[start..=end])
            {
                if let [.., before, last] = run
                    && last.span.start - before.span.end > WIDEST_GAP
                {
                    break;
                }
                let spelling =
                    if run.iter().all(Word::is_number) { key(run).replace(' ', "") } else { key(run) };
                let Some((kind, bearers)) = self.spellings.get(&spelling) else { continue };
                let span = run[0].span.start..run[run.len() - 1].span.end;
                let counts = match kind {
                    Kind::OwnPart => own.iter().any(|person| bearers.contains(person)),
                    // Unlike the article in `a price`, an initial has a point.
                    Kind::Initialled => {
                        run.iter().any(|word| word.plain.len() == 1 && text[word.span.end..].starts_with('.'))
                    }
                    Kind::Id => !is_address(text, &span),
                    Kind::Part | Kind::Name => true,
                };
                if counts && !self.vocabulary.contains(&spelling) {
                    found.push(Found { span, kind: *kind });
                }
            }
        }
        found
    }

    /// The text with something else in place of each name and id.
    pub fn replace(&self, text: &str, own: &[Person], with: impl Fn(&str, Kind) -> String) -> String {
        let mut result = text.to_owned();
        for Found { span, kind } in self.find(text, own).into_iter().rev() {
            result.replace_range(span.clone(), &with(&text[span], kind));
        }
        result
    }

    /// The words of the study that are also somebody's id or part of their name, and so are not found.
    pub fn ambiguous(&self) -> impl Iterator<Item = &String> {
        self.vocabulary
            .iter()
            .filter(|word| self.spellings.get(*word).is_some_and(|(kind, _)| *kind > Kind::OwnPart))
    }
}

/// Whether an id such as P12 stands where it can only be a cell's address.
fn is_address(text: &str, span: &Range<usize>) -> bool {
    text[..span.start].ends_with('!') && text[span.clone()].parse::<Position>().is_ok()
}

/// The text with each of its words replaced. `with` gets a word without accents and letter case.
pub fn replace_words(text: &str, with: impl Fn(&str) -> String) -> String {
    let (words, mut result) = (words(text), text.to_owned());
    for touching in words.chunk_by(|before, after| before.span.end == after.span.start).rev() {
        let span = touching[0].span.start..touching[touching.len() - 1].span.end;
        result.replace_range(span, &with(&key(touching).replace(' ', "")));
    }
    result
}

#[cfg(test)]
mod tests {
    use super::*;

    fn class() -> Identities {
        let mut known = Identities::default();
        for (id, name) in [("P12", "Jörg von Probst-O'Neil"), ("s0345670", "Ann Price"), ("7", "Li Wu")] {
            let person = known.enrol(id);
            known.add_id(id, person);
            known.add_name(name, person, Kind::Part);
        }
        known.add_vocabulary("Unit price");
        known
    }

    #[test]
    fn every_part_of_a_name_or_id_is_found_however_it_is_written() {
        let known = class();
        for (text, expected) in [
            ("PROBST, Joerg", "*"),
            ("Jo\u{308}rg's sheet", "*'s sheet"),
            ("JorgProbst_final2", "*_final2"),
            ("by J. O'Neil", "by *"),
            ("von Probst kam von hier", "* kam von hier"),
            ("p12 and Order!P12, P123", "* and Order!P12, P123"),
            ("345670, 0345670, 345.670, 3456701", "*, *, *, 3456701"),
            ("Price, Ann or A. Price enter a price", "* or * enter a price"),
            ("Wu Li, 7, Annual", "*, 7, Annual"),
        ] {
            assert_eq!(known.replace(text, &[], |_, _| "*".into()), expected, "{text}");
        }
    }

    #[test]
    fn a_short_part_counts_only_in_its_bearers_file() {
        let known = class();
        let found = ["7", "P12"].map(|id| known.find("Wu", &Vec::from_iter(known.person(id))).len());
        assert_eq!(found, [1, 0]);
    }
}
