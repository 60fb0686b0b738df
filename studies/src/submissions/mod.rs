//! The files that were handed in, and whose they are.

mod matching;
mod store;

use anyhow::Result;

pub use matching::{Handin, Roll, Stray, is_workbook};
pub use store::Store;

use crate::study::Study;

pub struct Submissions {
    pub store: Store,
    pub roll: Roll,
}

impl Submissions {
    /// Lists the study's folder or zip, and matches its files to the participants.
    pub fn open(study: &Study) -> Result<Self> {
        let store = Store::open(study.submissions.get_ref(), &study.folder)?;
        let mut names = store.names();
        names.retain(|name| !crate::live::is_own_file(name));
        let roll = match &study.participants {
            Some(participants) => Roll::by_id(&participants.ids, names),
            None => Roll::by_stem(names),
        };
        Ok(Self { store, roll })
    }
}
