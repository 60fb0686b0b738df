//! In .xlsx, .xlsm and .xlsb, every part and every other file is reached through a relationship.

use super::{Part, attribute, filtered, repacked};
use crate::{ReadError, package::Package};

/// The last words of the types that cells need. The path of a linked workbook tells whose values the file keeps;
/// LibreOffice does not follow it while links are forbidden.
const WANTED: [&str; 15] = [
    "officeDocument",
    "worksheet",
    "chartsheet",
    "dialogsheet",
    "sharedStrings",
    "sheetMetadata",
    "styles",
    "theme",
    "table",
    "pivotTable",
    "pivotCacheDefinition",
    "pivotCacheRecords",
    "externalLink",
    "externalLinkPath",
    "xlPathMissing",
];

pub(super) fn stripped(package: &Package) -> Result<Vec<u8>, ReadError> {
    repacked(package, |part| {
        if !part.to_ascii_lowercase().ends_with(".rels") {
            return Ok(Part::Kept);
        }
        filtered(package, part, |tag| {
            let Some(kind) = attribute(tag, "Type") else { return Ok(true) };
            let kind = kind.rsplit('/').next().unwrap_or_default();
            let is_inside = attribute(tag, "TargetMode").is_none_or(|mode| mode == "Internal");
            Ok(WANTED.contains(&kind) && (is_inside || kind.contains("Path")))
        })
    })
}
