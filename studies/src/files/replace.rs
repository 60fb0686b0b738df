//! Gives a finished file its name. Windows refuses that while Excel, or a virus scanner, has the old file open.

use std::{
    fs,
    io::{self, IsTerminal},
    path::Path,
    thread,
    time::Duration,
};

use tempfile::NamedTempFile;

use crate::terminal::tell;

/// Windows' codes of errors.
const ACCESS_DENIED: i32 = 5;
pub(super) const SHARING_VIOLATION: i32 = 32;

const PAUSE: Duration = Duration::from_millis(100);
/// Two seconds, in which a scanner lets go.
const PAUSES_FOR_A_PROGRAM: u32 = 20;
/// Five minutes, in which someone who reads the terminal closes the file.
const PAUSES_FOR_A_PERSON: u32 = 3000;

/// Puts `new` in the place of `path` at once. After an error, `path` is as it was and `new` is removed.
pub fn replace(new: NamedTempFile, path: &Path) -> io::Result<()> {
    // Unlike tempfile's `persist`, `rename` takes paths of more than 260 characters on Windows.
    let new = new.into_temp_path();
    let most_pauses = if io::stderr().is_terminal() { PAUSES_FOR_A_PERSON } else { PAUSES_FOR_A_PROGRAM };
    let rename = || match fs::rename(&new, path) {
        Err(error) if is_open_elsewhere(&error, path) => {
            move_aside_for(&new, path).map_err(|_| io::Error::new(io::ErrorKind::ResourceBusy, error))
        }
        other => other,
    };
    patiently(rename, &new, path, most_pauses)
}

/// A file that sheetlab itself is reading, as `review` does the grades, can be moved where it cannot be replaced.
fn move_aside_for(new: &Path, path: &Path) -> io::Result<()> {
    let aside = new.with_added_extension("old");
    fs::rename(path, &aside)?;
    fs::rename(new, path).inspect_err(|_| drop(fs::rename(&aside, path)))?;
    fs::remove_file(aside).ok();
    Ok(())
}

fn is_open_elsewhere(error: &io::Error, path: &Path) -> bool {
    cfg!(windows)
        && match error.raw_os_error() {
            Some(SHARING_VIOLATION) => true,
            // A folder and a protected file give this code too.
            Some(ACCESS_DENIED) => {
                fs::metadata(path).is_ok_and(|old| old.is_file() && !old.permissions().readonly())
            }
            _ => false,
        }
}

/// Tries again while the file is busy, unless it has the new content already, as after most repeated commands.
fn patiently(
    mut rename: impl FnMut() -> io::Result<()>,
    new: &Path,
    path: &Path,
    most_pauses: u32,
) -> io::Result<()> {
    let is_busy = |result: &io::Result<()>| {
        result.as_ref().is_err_and(|error| error.kind() == io::ErrorKind::ResourceBusy)
    };
    let mut result = rename();
    if is_busy(&result) && fs::read(path).is_ok_and(|old| fs::read(new).is_ok_and(|new| new == old)) {
        return Ok(());
    }
    for pause in 0..most_pauses {
        if !is_busy(&result) {
            break;
        }
        if pause == PAUSES_FOR_A_PROGRAM {
            tell(format_args!("{} is open in another program. Close it, and this goes on.", path.display()));
        }
        thread::sleep(PAUSE);
        result = rename();
    }
    result
}

#[cfg(test)]
mod tests {
    use io::ErrorKind::{ResourceBusy, StorageFull};

    use super::*;

    #[test]
    fn only_a_busy_file_with_another_content_is_waited_for() {
        let folder = tempfile::tempdir().unwrap();
        let [new, path] = ["new", "old"].map(|name| folder.path().join(name));
        fs::write(&new, "new").unwrap();
        for (old, refusals, expected) in [
            ("new", vec![ResourceBusy; 9], (None, 1)),
            ("old", vec![ResourceBusy; 2], (None, 3)),
            ("old", vec![ResourceBusy; 9], (Some(ResourceBusy), 4)),
            ("new", vec![StorageFull], (Some(StorageFull), 1)),
        ] {
            fs::write(&path, old).unwrap();
            let mut tries = 0;
            let rename = || {
                tries += 1;
                refusals.get(tries - 1).map_or(Ok(()), |&kind| Err(kind.into()))
            };
            let error = patiently(rename, &new, &path, 3).err().map(|error| error.kind());
            assert_eq!((error, tries), expected);
        }
    }
}
