//! OpenDocument names other files in `href` attributes, and keeps macros and objects in parts of their own.

use super::{Part, attribute, filtered, repacked};
use crate::{Limits, ReadError, package::Package};

/// A hyperlink holds its cell's text, and a table's source tells whose values a file keeps of a linked workbook.
/// LibreOffice follows neither while links are forbidden.
const HARMLESS_LINKS: [&str; 2] = ["a", "table-source"];

/// Pictures and objects, forms, macros and database queries, which need no `href`.
const UNWANTED: [&str; 9] = [
    "frame",
    "binary-data",
    "forms",
    "scripts",
    "dde-links",
    "data-pilot-tables",
    "database-source-sql",
    "database-source-table",
    "database-source-query",
];

pub(super) fn stripped(package: &Package, limits: &Limits) -> Result<Vec<u8>, ReadError> {
    repacked(package, |part| match part {
        "mimetype" | "META-INF/manifest.xml" => Ok(Part::Kept),
        "content.xml" | "styles.xml" | "settings.xml" | "meta.xml" => {
            let (mut rows, mut cells) = (1, 0_u64);
            filtered(package, part, |tag| {
                let name = tag.local_name().into_inner();
                let repeated =
                    |key| attribute(tag, key).and_then(|count| count.parse().ok()).unwrap_or(1_u64);
                // A few bytes can fill a whole sheet.
                if name == "table-row" {
                    rows = repeated("number-rows-repeated");
                } else if name.ends_with("table-cell")
                    && attribute(tag, "value-type").or_else(|| attribute(tag, "formula")).is_some()
                {
                    cells = cells.saturating_add(rows.saturating_mul(repeated("number-columns-repeated")));
                    limits.check_cells(cells)?;
                }
                let is_link = attribute(tag, "href").is_some() && !HARMLESS_LINKS.contains(&name);
                Ok(!is_link && !UNWANTED.contains(&name))
            })
        }
        _ => Ok(Part::Dropped),
    })
}
