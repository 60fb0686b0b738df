//! Tells from its content what kind of file was handed in.

use std::sync::Arc;

use crate::{Limits, ReadError, package::Package};

/// The container of .xls files, and of encrypted .xlsx files.
const COMPOUND_FILE: &[u8] = &[0xd0, 0xcf, 0x11, 0xe0];

pub(super) fn open_package(bytes: Arc<[u8]>, limits: &Limits) -> Result<Package, ReadError> {
    if bytes.is_empty() {
        return Err(ReadError::Empty);
    }
    if bytes.starts_with(COMPOUND_FILE) {
        return Err(if has_stream(&bytes, "EncryptedPackage") {
            ReadError::Encrypted
        } else if has_stream(&bytes, "Workbook") || has_stream(&bytes, "Book") {
            ReadError::OtherFormat("xls")
        } else {
            ReadError::NotAWorkbook
        });
    }
    if !bytes.starts_with(b"PK") {
        return Err(ReadError::NotAWorkbook);
    }
    let package = Package::new(bytes, limits)?;
    if package.has("xl/workbook.bin") {
        return Err(ReadError::OtherFormat("xlsb"));
    }
    if package.has("mimetype") {
        return Err(if !package.text("mimetype")?.contains("opendocument.spreadsheet") {
            ReadError::NotAWorkbook
        } else if package.text("META-INF/manifest.xml")?.contains("encryption-data") {
            ReadError::Encrypted
        } else {
            ReadError::OtherFormat("ods")
        });
    }
    Ok(package)
}

/// A compound file's directory has an entry every 128 bytes, which starts with the stream's name in UTF-16.
fn has_stream(bytes: &[u8], name: &str) -> bool {
    let name: Vec<u8> = name.encode_utf16().chain([0]).flat_map(u16::to_le_bytes).collect();
    bytes.chunks(128).any(|entry| entry.starts_with(&name))
}
