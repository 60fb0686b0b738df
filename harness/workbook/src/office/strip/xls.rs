//! An .xls file keeps its cells in one stream of records, each with a type and a length. See [MS-XLS].
//!
//! Here LibreOffice follows references to other workbooks even while links are forbidden, and a formula cannot be
//! taken out without changing results. So a file that can have one is declined.

use std::io::{self, Cursor, Read, Write};

use cfb::{CompoundFile, Version};

use crate::OfficeError;

const STREAM: &str = "/Workbook";

const PASSWORD: u16 = 0x002f;
const SHEET: u16 = 0x0085;
const SUPPORTING_BOOK: u16 = 0x01ae;
const BEGINNING: u16 = 0x0809;
/// Formulas of cells, shared and array formulas, names, conditional formats and validation.
const WITH_FORMULAS: [u16; 8] = [0x0006, 0x0206, 0x0406, 0x04bc, 0x0221, 0x0018, 0x01b0, 0x01be];
/// Drawings, objects and their text, notes, a chart's fill and web queries.
const UNWANTED: [u16; 7] = [0x00eb, 0x00ec, 0x005d, 0x01b6, 0x001c, 0x1066, 0x01ad];
/// Readers pass over a type that they do not know. A record must keep its place, since sheets are found by offset.
const UNKNOWN: u16 = 0x7fff;

pub(super) fn stripped(bytes: &[u8]) -> Result<Vec<u8>, OfficeError> {
    let mut file = CompoundFile::open(Cursor::new(bytes)).map_err(|_| OfficeError::NotOpened)?;
    if !file.is_stream(STREAM) && file.is_stream("/Book") {
        return Err(OfficeError::Declined("it is in the format of Excel 95"));
    }
    let mut stream = Vec::new();
    file.open_stream(STREAM)
        .and_then(|records| records.take(bytes.len() as u64).read_to_end(&mut stream))
        .map_err(|_| OfficeError::NotOpened)?;
    disarm(&mut stream)?;
    Ok(alone(&stream)?)
}

fn word(bytes: &[u8], at: usize) -> Option<u16> {
    Some(u16::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

fn disarm(stream: &mut [u8]) -> Result<(), OfficeError> {
    let (mut at, mut sheets, mut beginnings) = (0, Vec::new(), Vec::new());
    while let Some((kind, length)) = word(stream, at).zip(word(stream, at + 2)) {
        let end = at + 4 + usize::from(length);
        let Some(body) = stream.get(at + 4..end) else { break };
        match kind {
            PASSWORD => return Err(OfficeError::NotOpened),
            BEGINNING => beginnings.push(at),
            SHEET => sheets.extend(body.first_chunk().map(|offset| u32::from_le_bytes(*offset) as usize)),
            // Only the workbook itself and Excel's add-ins are named without a path.
            SUPPORTING_BOOK if length > 4 => return Err(OfficeError::Declined("it links to another file")),
            _ if WITH_FORMULAS.contains(&kind) && body.windows(4).any(calls_indirect) => {
                return Err(OfficeError::Declined("it uses INDIRECT, which can open another file"));
            }
            _ if UNWANTED.contains(&kind) => stream[at..at + 2].copy_from_slice(&UNKNOWN.to_le_bytes()),
            _ => {}
        }
        at = end;
    }
    // LibreOffice would open a file that breaks off, and show the sheets before the break.
    let is_whole = !sheets.is_empty() && sheets.iter().all(|sheet| beginnings.binary_search(sheet).is_ok());
    if is_whole { Ok(()) } else { Err(OfficeError::NotOpened) }
}

/// The token of a call, its number of arguments, and the function's number. The top bits are flags.
fn calls_indirect(bytes: &[u8]) -> bool {
    matches!(
        bytes,
        [0x22 | 0x42 | 0x62, 1 | 2 | 0x81 | 0x82, 148, 0 | 0x80] | [_, 0x21 | 0x41 | 0x61, 148, 0]
    )
}

/// Macros and embedded files are in other streams.
fn alone(stream: &[u8]) -> io::Result<Vec<u8>> {
    let mut file = CompoundFile::create_with_version(Version::V3, Cursor::new(Vec::new()))?;
    let mut records = file.create_stream(STREAM)?;
    records.write_all(stream)?;
    records.flush()?;
    drop(records);
    Ok(file.into_inner().into_inner())
}
