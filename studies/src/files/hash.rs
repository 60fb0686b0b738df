//! Hashes, which tell whether a file is still the one that a result was made from.

use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

/// A file as it was when it was read.
#[derive(Debug, Clone, PartialEq, Eq, Serialize, Deserialize)]
pub struct FileHash {
    pub file: String,
    /// `None` if it could not be read.
    pub sha256: Option<String>,
}

impl FileHash {
    pub fn new(file: &str, bytes: Option<&[u8]>) -> Self {
        Self { file: file.to_owned(), sha256: bytes.map(sha256) }
    }
}

/// The SHA-256 hash in hexadecimal.
pub fn sha256(bytes: &[u8]) -> String {
    Sha256::digest(bytes).iter().map(|byte| format!("{byte:02x}")).collect()
}
