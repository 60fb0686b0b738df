//! A claim that one server holds for hours, on a file in a folder that people copy or zip meanwhile.

use std::{
    fs::File,
    io::{self, ErrorKind},
    path::Path,
};

/// The system lifts it when the process ends, however it ends. Other programs can still read the file.
pub struct Lock {
    _file: File,
}

impl Lock {
    /// `None` if someone else holds it. The file is made if it does not exist, and stays empty.
    pub fn take(path: &Path) -> io::Result<Option<Self>> {
        if let Err(error) = File::create_new(path)
            && error.kind() != ErrorKind::AlreadyExists
        {
            return Err(error);
        }
        Ok(hold(path)?.map(|file| Self { _file: file }))
    }
}

#[cfg(not(windows))]
fn hold(path: &Path) -> io::Result<Option<File>> {
    let file = File::options().write(true).open(path)?;
    // Some network drives have no locks, which is no reason to keep anyone from working.
    let is_held = matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock));
    Ok((!is_held).then_some(file))
}

/// Windows lets no other program read a locked file. So the holder only keeps the file open and forbids writing,
/// and whoever can open it for writing knows that it is free.
#[cfg(windows)]
fn hold(path: &Path) -> io::Result<Option<File>> {
    use std::os::windows::fs::OpenOptionsExt;

    const FILE_SHARE_READ: u32 = 1;
    let look_and_take = || {
        // Locked for this moment only, so that two cannot both find it free.
        let turn = File::open(path)?;
        turn.lock().ok();
        drop(File::options().write(true).open(path)?);
        File::options().read(true).share_mode(FILE_SHARE_READ).open(path)
    };
    match look_and_take() {
        Err(error) if error.raw_os_error() == Some(super::replace::SHARING_VIOLATION) => Ok(None),
        other => other.map(Some),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn one_holds_it_at_a_time_and_its_file_can_be_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("lock");
        let first = Lock::take(&path).unwrap();
        assert!(first.is_some() && Lock::take(&path).unwrap().is_none());
        assert_eq!(std::fs::read(&path).unwrap(), b"");
        drop(first);
        assert!(Lock::take(&path).unwrap().is_some());
    }
}
