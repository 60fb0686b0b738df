//! Hashes, which tell whether a file is still the one that a result was made from.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A file as it was when it was read.
#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct FileHash {
    pub file: String,
    /// `None` if it could not be read.
    pub sha256: Option<String>,
    /// The hashes that a text would have with the line ends of Unix and of Windows.
    #[serde(skip)]
    converted: Option<[String; 2]>,
}

impl FileHash {
    pub fn new(file: &str, bytes: Option<&[u8]>) -> Self {
        Self { file: file.to_owned(), sha256: bytes.map(sha256), converted: None }
    }

    /// For a text file, which is still the same after Git has changed the ends of its lines.
    pub fn of_text(file: &str, bytes: Option<&[u8]>) -> Self {
        let converted = bytes.map(|bytes| {
            let lines = bytes.split(|&byte| byte == b'\n');
            let lines = Vec::from_iter(lines.map(|line| line.strip_suffix(b"\r").unwrap_or(line)));
            ["\n", "\r\n"].map(|end| sha256(&lines.join(end.as_bytes())))
        });
        Self { converted, ..Self::new(file, bytes) }
    }

    fn converts_to(&self, other: &Self) -> bool {
        self.converted.iter().flatten().any(|hash| other.sha256.as_ref() == Some(hash))
    }
}

impl PartialEq for FileHash {
    fn eq(&self, other: &Self) -> bool {
        self.file == other.file
            && (self.sha256 == other.sha256 || self.converts_to(other) || other.converts_to(self))
    }
}

/// The SHA-256 hash in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
