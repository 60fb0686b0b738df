//! Finds old ids and names where a package could not replace them, as in a macro or a frozen plan.

use indexmap::{IndexMap, IndexSet};

use crate::results::identities::{Identities, Kind};

/// In markup, a shorter id such as P12 is most likely an address.
const SHORTEST_ID_IN_MARKUP: usize = 6;

/// The texts of a package.
#[derive(Default)]
pub struct Texts(Vec<Text>);

struct Text {
    file: String,
    place: String,
    text: String,
    /// Markup has words of its own, such as Max and Page.
    is_markup: bool,
}

impl Texts {
    pub fn add(&mut self, file: &str, place: &str, text: &str, is_markup: bool) {
        self.0.push(Text { file: file.into(), place: place.into(), text: text.into(), is_markup });
    }

    /// One warning for each id or name in each file.
    pub fn warnings(&self, known: &Identities) -> Vec<String> {
        let mut places: IndexMap<_, IndexSet<&str>> = IndexMap::new();
        for Text { file, place, text, is_markup } in &self.0 {
            for found in known.find(text, &[]) {
                let secret = &text[found.span];
                let is_likely = match found.kind {
                    Kind::Name => true,
                    Kind::Id => !is_markup || secret.len() >= SHORTEST_ID_IN_MARKUP,
                    _ => !is_markup && secret.starts_with(char::is_uppercase),
                };
                if is_likely {
                    places.entry((file, secret)).or_default().insert(place);
                }
            }
        }
        let warnings = places.into_iter().map(|((file, secret), places)| {
            format!("{file} still has \"{secret}\" in {}", Vec::from_iter(places).join(", "))
        });
        let ambiguous = known.ambiguous().map(|word| {
            format!("\"{word}\" is part of a name or id, but the study uses it too, so it stays wherever it stands alone")
        });
        warnings.chain(ambiguous).collect()
    }
}
