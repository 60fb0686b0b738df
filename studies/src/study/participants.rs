//! The `[participants]` table.

use std::{fs, path::Path};

use sheetlab_analysis::{Design, Table};
use sheetlab_model::ParticipantId;

use super::{Problems, Span, file, resolve};

/// The participants' file, whose named columns exist.
pub struct Participants {
    /// Its path, as the study file gives it.
    pub name: String,
    pub sha256: String,
    pub span: Span,
    pub table: Table,
    pub id_column: String,
    /// One for each row.
    pub ids: Vec<ParticipantId>,
    /// The columns of conditions and strata.
    pub design: Design,
}

impl Participants {
    pub(super) fn read(keys: &file::Participants, folder: &Path, problems: &mut Problems) -> Option<Self> {
        let (name, span) = (keys.file.to_string(), keys.file.span());
        let bytes = fs::read(resolve(folder, &keys.file))
            .map_err(|error| {
                problems.error(
                    span.clone(),
                    format!("{name} cannot be opened: {error}"),
                    "paths are relative to the study file",
                );
            })
            .ok()?;
        let table =
            Table::from_bytes(&name, &bytes).map_err(|error| problems.error(span.clone(), error, "")).ok()?;
        let ids = table.ids(keys.id.get_ref()).map_err(|error| problems.error(keys.id.span(), error, ""));
        let mut column = |key: &Option<file::Text>| {
            let key = key.as_ref()?;
            table.texts(key.get_ref()).map_err(|error| problems.error(key.span(), error, "")).ok()?;
            Some(key.to_string())
        };
        let mut design = Design::default();
        design.condition = column(&keys.condition);
        design.stratum = column(&keys.stratum);
        let ids = ids.ok()?.into_iter().map(ParticipantId::from).collect();
        let sha256 = crate::grades::sha256(&bytes);
        Some(Self { name, sha256, span, id_column: keys.id.to_string(), ids, design, table })
    }

    /// The conditions that people are in, each in its first spelling.
    pub fn conditions(&self) -> Vec<String> {
        let levels = self.design.condition.iter().flat_map(|column| self.table.levels(column)).flatten();
        levels.filter_map(|level| level.name).collect()
    }
}
