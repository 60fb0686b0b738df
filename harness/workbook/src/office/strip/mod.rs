//! Takes out of a file whatever could make LibreOffice run a macro or open something else.
//!
//! No setting does this: with links and macros forbidden, LibreOffice still fetches linked pictures, objects and
//! data sources. A grade needs only cells, so it is given little else.

mod ods;
mod xls;
mod xlsx;

use std::io::{Cursor, Write};

use quick_xml::{
    Reader,
    escape::unescape,
    events::{BytesStart, Event},
};
use zip::{CompressionMethod, ZipWriter, result::ZipResult, write::SimpleFileOptions};

use super::OfficeError;
use crate::{Limits, ReadError, package::Package};

/// The file with its cells, names and formats alone.
pub(super) fn stripped(bytes: &[u8], extension: &str, limits: &Limits) -> Result<Vec<u8>, OfficeError> {
    let package = || Package::new(bytes.into(), limits);
    match extension {
        "xls" => xls::stripped(bytes),
        "ods" => Ok(ods::stripped(&package()?, limits)?),
        _ => Ok(xlsx::stripped(&package()?)?),
    }
}

enum Part {
    Kept,
    Replaced(String),
    Dropped,
}

fn repacked(
    package: &Package,
    mut treat: impl FnMut(&str) -> Result<Part, ReadError>,
) -> Result<Vec<u8>, ReadError> {
    let damaged = |error: zip::result::ZipError| ReadError::Damaged(error.to_string());
    let (mut archive, mut writer) = (package.archive(), ZipWriter::new(Cursor::new(Vec::new())));
    for index in 0..archive.len() {
        let entry = archive.by_index_raw(index).map_err(damaged)?;
        let name = entry.name().map_err(damaged)?.into_owned();
        match treat(&name)? {
            Part::Kept => writer.raw_copy_file(entry).map_err(damaged)?,
            Part::Replaced(xml) => add(&mut writer, &name, &xml).map_err(damaged)?,
            Part::Dropped => {}
        }
    }
    Ok(writer.finish().map_err(damaged)?.into_inner())
}

fn add(writer: &mut ZipWriter<Cursor<Vec<u8>>>, name: &str, xml: &str) -> ZipResult<()> {
    writer.start_file(name, SimpleFileOptions::default().compression_method(CompressionMethod::Stored))?;
    Ok(writer.write_all(xml.as_bytes())?)
}

/// The part's XML with only those elements that `keeps` wants, and without a document type, which could define more.
fn filtered(
    package: &Package,
    part: &str,
    mut keeps: impl FnMut(&BytesStart) -> Result<bool, ReadError>,
) -> Result<Part, ReadError> {
    let damaged = |error| ReadError::Damaged(format!("{part}: {error}"));
    let text = package.text(part)?;
    let text = text.trim_start_matches('\u{feff}');
    let (mut reader, mut kept) = (Reader::from_str(text), String::with_capacity(text.len()));
    loop {
        let start = reader.buffer_position() as usize;
        match reader.read_event().map_err(damaged)? {
            Event::Eof => return Ok(Part::Replaced(kept)),
            // Without its declaration, the part is UTF-8 to LibreOffice too.
            Event::Decl(_) | Event::DocType(_) => {}
            Event::Start(tag) if !keeps(&tag)? => _ = reader.read_to_end(tag.name()).map_err(damaged)?,
            Event::Empty(tag) if !keeps(&tag)? => {}
            _ => kept += text.get(start..reader.buffer_position() as usize).unwrap_or_default(),
        }
    }
}

fn attribute(tag: &BytesStart, name: &str) -> Option<String> {
    let found =
        tag.attributes().flatten().find(|attribute| attribute.key.local_name().into_inner() == name)?;
    Some(unescape(&found.value).unwrap_or_default().into_owned())
}
