//! Fitting text, by the advances of the built-in font.

use super::{canvas::SIZE, font};
use crate::user_text::{clipped, one_line};

/// The width of a line in pixels, before kerning draws some letters closer.
pub(super) fn width(text: &str, size: f64) -> f64 {
    advance(text, size, false)
}

fn advance(text: &str, size: f64, bold: bool) -> f64 {
    let face = font::face(bold);
    let ems = |c| match face.glyph_index(c).and_then(|glyph| face.glyph_hor_advance(glyph)) {
        Some(units) => f64::from(units) / f64::from(face.units_per_em()),
        // The viewer's font draws it, most likely as a full square.
        None => 1.05,
    };
    text.chars().map(ems).sum::<f64>() * size
}

/// One line that fits `room`. The middle goes first, since ids tend to differ at their ends.
pub(super) fn shortened(text: &str, room: f64) -> String {
    let letters: Vec<_> = one_line(text).chars().collect();
    let ends = |keep: usize| {
        String::from_iter([&letters[..keep], &['…'], &letters[letters.len() - keep..]].concat())
    };
    let shorter = (0..(letters.len() / 2).min(30)).rev().map(ends);
    let mut forms = std::iter::once(String::from_iter(&letters)).chain(shorter);
    forms.find(|form| width(form, SIZE) <= room).unwrap_or_default()
}

/// Lines that fit `room`, broken after a space, hyphen or underscore where there is one.
/// Only a text of more than 500 characters loses any.
pub(super) fn wrap(text: &str, size: f64, room: f64) -> Vec<String> {
    wrap_in(&clipped(text), size, false, room)
}

/// [`wrap`] in either weight, and of any length.
pub(super) fn wrap_in(text: &str, size: f64, bold: bool, room: f64) -> Vec<String> {
    let width = |text: &str| advance(text, size, bold);
    let (mut lines, mut line, mut taken) = (Vec::new(), String::new(), 0.0);
    for word in one_line(text).split_inclusive([' ', '-', '_', '/']) {
        for (at, c) in word.char_indices() {
            let own = width(c.encode_utf8(&mut [0; 4]));
            let needed = if at == 0 { width(word.trim_end()) } else { own };
            if (at == 0 || c != ' ') && !line.is_empty() && taken + needed > room {
                lines.push(std::mem::take(&mut line));
                taken = 0.0;
            }
            line.push(c);
            taken += own;
        }
    }
    lines.push(line);
    lines.iter().map(|line| line.trim().to_owned()).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn wrapping_fits_the_room_and_loses_nothing() {
        let label =
            "Gruppe mit Tabellenkalkulationsqualitätssicherungsmaßnahmen und_ohne_Leerzeichen 試験条件";
        for room in [30.0, 90.0, 200.0] {
            let lines = wrap(label, 13.0, room);
            assert!(lines.iter().all(|line| width(line, 13.0) <= room), "{lines:?}");
            assert_eq!(lines.concat().replace(' ', ""), label.replace(' ', ""));
        }
    }
}
