//! The part of an address that only its owner knows.

use std::fmt;

use anyhow::{Result, anyhow};

use crate::files::hash::sha256;

/// 128 bits.
const DIGITS: usize = 32;

#[derive(Clone)]
pub struct Secret(String);

impl Secret {
    pub fn draw() -> Result<Self> {
        let mut random = [0; 32];
        getrandom::fill(&mut random)
            .map_err(|error| anyhow!("the system gives no random numbers: {error}"))?;
        Ok(Self::digest(&random))
    }

    fn digest(bytes: &[u8]) -> Self {
        Self(sha256(bytes)[..DIGITS].to_owned())
    }

    /// Another secret, which is always the same for this purpose and tells nothing of this one.
    pub fn derive(&self, purpose: &str) -> Self {
        Self::digest(format!("{self} {purpose}").as_bytes())
    }

    /// Comparing hashes takes a time that says nothing of the secret.
    pub fn is(&self, guess: &str) -> bool {
        sha256(guess.as_bytes()) == sha256(self.0.as_bytes())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl From<String> for Secret {
    fn from(stored: String) -> Self {
        Self(stored)
    }
}

impl fmt::Display for Secret {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0)
    }
}
