//! Compares our labels with theirs, each pair once, and within a budget.

use std::{
    cell::{Cell, RefCell},
    rc::Rc,
};

use rustc_hash::FxHashMap;
use sheetlab_workbook::SheetId;

use super::naming::Name;
use crate::align::{
    search::Search,
    wording::{Likeness, Wording},
};

/// After this many comparisons in searches through a workbook, labels are only looked up word for word.
const BUDGET: usize = 300_000;
/// The reworded labels that are kept for each of ours.
const MOST_LIKES: usize = 6;
/// Labels that disagree, and have less than this in common, share words by chance.
const CHANCE: f32 = 0.35;
/// The likeness of a label that names the function which the cell calls.
const NAMES_FUNCTION: f32 = 0.55;
/// The likeness of labels that say different things in the same way.
const CONFLICT: f32 = -0.6;

/// The comparisons that a thread remembers.
const MOST_REMEMBERED: usize = 200_000;

thread_local! {
    /// The files of one cohort share most of their labels, so comparisons outlive a search.
    static COMPARED: RefCell<FxHashMap<(u64, u64), Likeness>> = RefCell::default();
}

/// Labels of theirs with their likeness to one of ours, the most alike first.
type Likes = Rc<[(Wording, f32)]>;

#[derive(Default)]
pub(in crate::align) struct Matcher {
    likes: RefCell<FxHashMap<(u64, usize), Likes>>,
    on_our_sheet: RefCell<FxHashMap<(u64, SheetId), f32>>,
    spent: Cell<usize>,
}

impl Matcher {
    fn compare(ours: &Wording, theirs: &Wording) -> Likeness {
        COMPARED.with_borrow_mut(|compared| {
            if compared.len() >= MOST_REMEMBERED {
                compared.clear();
            }
            *compared.entry((ours.key(), theirs.key())).or_insert_with(|| ours.compare(theirs))
        })
    }

    /// `name` is the one that has our wording, if it is known.
    fn score(&self, ours: &Wording, theirs: &Wording, name: Option<&Name>) -> f32 {
        if ours == theirs {
            return 1.0;
        }
        let Likeness { score, agrees, numbers_differ, calculations_differ, periods_differ } =
            Self::compare(ours, theirs);
        match () {
            () if calculations_differ || (periods_differ && name.is_none_or(|name| !name.is_of_input)) => {
                CONFLICT
            }
            () if numbers_differ && name.is_none_or(|name| !name.series.is_empty()) => 0.0,
            // "Total" says all that a whole question about the total does.
            () if agrees => 0.45 + 0.5 * score,
            () if score < CHANCE => 0.0,
            () => 0.85 * score,
        }
    }

    /// Whether their label is another of our label's series, such as "Week 4" for "Week 3". It is not if they have
    /// numbered the whole series in their own way.
    pub(super) fn is_other_of_series(
        &self,
        search: &Search,
        ours: &Name,
        theirs: &Wording,
        sheet: SheetId,
    ) -> bool {
        let is_there = |wording: &Wording| !search.theirs.places_on(wording, sheet).is_empty();
        !ours.series.is_empty()
            && (ours.series.contains(theirs) || {
                let likeness = Self::compare(&ours.wordings[0], theirs);
                likeness.numbers_differ && likeness.score >= 0.5 && ours.series.iter().any(is_there)
            })
    }

    /// From -1 for labels that conflict to 1 for the same words.
    pub(super) fn likeness(&self, ours: &Name, theirs: &Wording) -> f32 {
        let scores = ours.wordings.iter().map(|wording| self.score(wording, theirs, Some(ours)));
        let score = scores.reduce(f32::max).unwrap_or(0.0);
        let names_function = || ours.function.as_ref().is_some_and(|function| theirs.mentions(function));
        if (0.0..NAMES_FUNCTION).contains(&score) && names_function() { NAMES_FUNCTION } else { score }
    }

    fn can_afford(&self, comparisons: usize) -> bool {
        self.spent.set(self.spent.get() + comparisons);
        self.spent.get() <= BUDGET
    }

    /// Their labels that are like one of ours, on any sheet.
    pub(super) fn likes(&self, search: &Search, ours: &Name) -> Likes {
        let key = (ours.wordings[0].key(), ours.wordings.len() + usize::from(ours.function.is_some()));
        if let Some(known) = self.likes.borrow().get(&key) {
            return known.clone();
        }
        let mut likes = Vec::new();
        if self.can_afford(search.theirs.vocabulary.iter().map(Vec::len).sum()) {
            let others =
                search.theirs.vocabulary.iter().flatten().filter(|theirs| !ours.wordings.contains(theirs));
            likes.extend(
                others.map(|theirs| (theirs, self.likeness(ours, theirs))).filter(|&(_, score)| score > 0.0),
            );
            likes.sort_by(|a, b| b.1.total_cmp(&a.1).then(a.0.key().cmp(&b.0.key())));
            likes.dedup();
            likes.truncate(MOST_LIKES);
        }
        let exact = ours.wordings.iter().map(|wording| (wording, 1.0));
        let likes: Likes = exact.chain(likes).map(|(wording, score)| (wording.clone(), score)).collect();
        self.likes.borrow_mut().insert(key, likes.clone());
        likes
    }

    /// The likeness of the label on their sheet that is most like ours.
    pub(super) fn best_on_their_sheet(&self, search: &Search, ours: &Name, sheet: SheetId) -> f32 {
        let is_there = |wording: &Wording| !search.theirs.places_on(wording, sheet).is_empty();
        if ours.wordings.iter().any(is_there) {
            return 1.0;
        }
        self.likes(search, ours)
            .iter()
            .find(|(wording, _)| is_there(wording))
            .map_or(0.0, |&(_, score)| score)
    }

    /// The likeness of the label on our sheet that is most like theirs.
    pub(super) fn best_on_our_sheet(&self, search: &Search, theirs: &Wording, sheet: SheetId) -> f32 {
        let ours = &search.ours.sheets[sheet.index()];
        if ours.labels.contains(theirs) {
            // A category in a column of data names no cell in particular.
            return (!ours.categories.contains(theirs)).into();
        }
        *self.on_our_sheet.borrow_mut().entry((theirs.key(), sheet)).or_insert_with(|| {
            let labels = if self.can_afford(ours.vocabulary.len()) { &ours.vocabulary[..] } else { &[] };
            labels.iter().map(|own| self.score(own, theirs, None)).fold(0.0, f32::max)
        })
    }
}
