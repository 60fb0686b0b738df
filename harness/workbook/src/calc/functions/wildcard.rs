//! Patterns with `*`, `?` and the escape `~`, matched without case.

use crate::calc::compare::{lower, lowercase};

#[derive(Clone, Copy, PartialEq)]
enum Token {
    Letter(char),
    AnyLetter,
    AnyRun,
}

pub(super) struct Pattern(Vec<Token>);

impl Pattern {
    /// The pattern, unless the text only stands for itself.
    pub fn of(text: &str) -> Option<Self> {
        text.contains(['*', '?', '~']).then(|| Self::new(text))
    }

    /// The pattern that this one followed by anything would be.
    pub fn starting_with(text: &str) -> Self {
        let mut pattern = Self::new(text);
        pattern.0.push(Token::AnyRun);
        pattern
    }

    fn new(text: &str) -> Self {
        let (mut letters, mut tokens) = (lowercase(text), Vec::new());
        while let Some(letter) = letters.next() {
            tokens.extend(match letter {
                '*' => Some(Token::AnyRun),
                '?' => Some(Token::AnyLetter),
                '~' => letters.next().map(Token::Letter),
                _ => Some(Token::Letter(letter)),
            });
        }
        Self(tokens)
    }

    pub fn matches(&self, text: &str) -> bool {
        self.matches_letters(&text.chars().collect::<Vec<_>>())
    }

    pub fn matches_letters(&self, letters: &[char]) -> bool {
        let (mut token, mut letter) = (0, 0);
        // Where to try again if the last `*` has to take one more letter.
        let mut retry = None;
        while letter < letters.len() {
            match (self.0.get(token), retry) {
                (Some(Token::AnyRun), _) if token + 1 == self.0.len() => return true,
                (Some(Token::AnyRun), _) => (token, retry) = (token + 1, Some((token, letter + 1))),
                (Some(&next), _)
                    if next == Token::AnyLetter || next == Token::Letter(lower(letters[letter])) =>
                {
                    (token, letter) = (token + 1, letter + 1);
                }
                (_, Some(place)) => (token, letter) = place,
                (_, None) => return false,
            }
        }
        self.0[token..].iter().all(|&rest| rest == Token::AnyRun)
    }
}
