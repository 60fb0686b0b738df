//! Which of a person's files counts.

use super::{Handin, Store, is_workbook, systems::Systems};
use crate::{files::hash::sha256, study::FileRules, task::stamp};

/// Narrows the files to the one that counts, if a rule gives one, and says why. It knows no grade.
pub(super) fn settle(
    rules: &FileRules,
    handin: &mut Handin,
    store: &Store,
    systems: &Systems,
) -> Option<String> {
    if handin.files.len() < 2 || !handin.contested.is_empty() {
        return None;
    }
    let contents = || handin.files.iter().map(|file| store.read(file).unwrap_or_default());
    let hashes: Vec<_> = contents().map(|bytes| sha256(&bytes)).collect();
    if hashes.iter().all(|hash| *hash == hashes[0]) {
        return Some(format!("{} files with the same bytes count as one", hashes.len()));
    }
    if !rules.takes_latest() || !is_workbook(&handin.files[0]) {
        return None;
    }
    let exports: Vec<_> = handin.files.iter().map(|file| systems.read(file)).collect();
    let accounts: Vec<_> = exports.iter().flatten().map(|export| export.account).collect();
    if accounts.iter().any(|account| *account != accounts[0]) {
        return Some("none is the latest, as they come from different accounts".into());
    }
    let uploads: Option<Vec<_>> = exports.iter().map(|e| e.as_ref()?.upload.map(i128::from)).collect();
    let how = if uploads.is_some() { "uploaded" } else { "saved" };
    let saves = || contents().map(|bytes| Some(stamp::saved(&bytes)?.timestamp().into())).collect();
    let latest = uploads.or_else(saves).and_then(|times| {
        let last = (0..times.len()).max_by_key(|&at| times[at])?;
        (0..times.len()).all(|at| times[at] < times[last] || hashes[at] == hashes[last]).then_some(last)
    });
    let Some(latest) = latest else { return Some("the files do not tell which is the latest".into()) };
    let chosen = handin.files.remove(latest);
    let others = std::mem::replace(&mut handin.files, vec![chosen]);
    Some(format!("the file that was {how} last counts, and not {}", others.join("; ")))
}
