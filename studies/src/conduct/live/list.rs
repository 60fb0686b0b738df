//! The list of findings beside a sheet, and the markers that go with it.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};
use sheetlab_model::Address;

use super::{
    cards::{self, Card, Entry, Item},
    diagnosis::Diagnosis,
    feedback::Feedback,
    listing::Listing,
    tracking::Mark,
};
use crate::web::Marker;

/// Its macro `cards` draws a [`List`].
pub const TEMPLATE: (&str, &str) = ("findings.html", include_str!("../../../templates/findings.html"));

/// The cards on one page of the list.
const LISTED: usize = 100;
/// The keys of the diagnosis's markers count up from here, beyond any finding's id.
const FIRST_SUSPECT: u32 = 1 << 30;

/// Where a page is in the list. Findings and suspects are named by the keys of their markers.
#[derive(Clone, Copy, Default, Deserialize)]
pub struct Choice {
    /// What was just clicked.
    pub show: Option<u32>,
    /// What was open before.
    pub chosen: Option<u32>,
    /// The place of a card that is to be listed.
    pub from: Option<usize>,
}

#[derive(Default, Serialize)]
pub struct List<'a> {
    #[serde(skip)]
    pub cards: Vec<Card<'a>>,
    /// The cell of what was just clicked.
    #[serde(skip)]
    pub target: Option<&'a Address>,
    pub chosen: Option<u32>,
    inspection: u32,
    diagnosis: Option<&'a Diagnosis>,
    answers: usize,
    /// The cards of this page.
    items: Vec<Item<'a>>,
    /// For each section.
    counts: [usize; 3],
    pub from: usize,
    earlier: Option<usize>,
    later: Option<usize>,
}

impl<'a> List<'a> {
    pub fn new(
        listing: &'a Listing,
        feedback: &Feedback,
        diagnosis: Option<&'a Diagnosis>,
        choice: Choice,
    ) -> Self {
        let chosen = choice.show.or(choice.chosen);
        let cards = cards::all(listing, &feedback.tracker, chosen);
        let shown = cards.iter().position(|card| card.chosen().is_some() && choice.show.is_some());
        let pointed = || diagnosis?.cells().nth(choice.show?.checked_sub(FIRST_SUSPECT)? as usize);
        let from = shown.or(choice.from).unwrap_or(0).min(cards.len().saturating_sub(1)) / LISTED * LISTED;
        Self {
            target: shown
                .and_then(|index| cards[index].chosen())
                .map(|entry| &entry.finding.cell)
                .or_else(pointed),
            chosen,
            inspection: feedback.number,
            diagnosis,
            answers: feedback.answers.len(),
            items: cards.iter().skip(from).take(LISTED).map(Card::item).collect(),
            counts: [0, 1, 2].map(|section| cards.iter().filter(|card| card.section() == section).count()),
            from,
            earlier: from.checked_sub(LISTED),
            later: Some(from + LISTED).filter(|&next| next < cards.len()),
            cards,
        }
    }

    /// A cell's marker stands for its most pressing finding, so it is grey only if none is open.
    /// False alarms have none, unless they are chosen.
    pub fn markers(&self) -> BTreeMap<&'a Address, Marker> {
        let mut by_cell: BTreeMap<&Address, Vec<&Entry>> = BTreeMap::new();
        for entry in self.cards.iter().flat_map(|card| &card.entries) {
            if entry.is_chosen || entry.mark != Some(Mark::False) {
                by_cell.entry(&entry.finding.cell).or_default().push(entry);
            }
        }
        let marker = |entries: Vec<&Entry>| {
            let first =
                entries.iter().min_by_key(|entry| (entry.mark.is_some(), !entry.is_chosen, entry.rank()))?;
            let is_chosen = entries.iter().any(|entry| entry.is_chosen);
            Some(Marker { key: first.id.0, tone: first.tone(), title: first.summary(), is_chosen })
        };
        let mut markers =
            by_cell.into_iter().filter_map(|(cell, entries)| Some((cell, marker(entries)?))).collect();
        if let Some(diagnosis) = self.diagnosis {
            self.mark_suspects(&mut markers, diagnosis);
        }
        markers
    }

    /// A suspect's marker replaces any other but the chosen one.
    fn mark_suspects(&self, markers: &mut BTreeMap<&'a Address, Marker>, diagnosis: &'a Diagnosis) {
        for (place, (cell, key)) in diagnosis.cells().zip(FIRST_SUSPECT..).enumerate() {
            if !markers.get(cell).is_some_and(|marker| marker.is_chosen) {
                let title = if place < diagnosis.suspects().len() {
                    "This cell may cause the failure."
                } else {
                    "The question is about this cell."
                };
                let is_chosen = self.chosen == Some(key);
                markers.insert(cell, Marker { key, tone: "suspect", title: title.into(), is_chosen });
            }
        }
    }
}
