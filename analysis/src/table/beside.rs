//! Two tables with the same rows, side by side.

use std::collections::HashSet;

use super::{Table, TableError, fold};

impl Table {
    /// The first `keys` columns of `right`, then this table's columns but those in `dropped`, then the rest of `right`.
    ///
    /// A column here whose name `right` also uses gains the suffix `_given`. Those old and new names are returned too.
    pub fn beside(
        &self,
        right: &Self,
        keys: usize,
        dropped: &[&str],
    ) -> Result<(Self, Vec<(String, String)>), TableError> {
        if self.height() != right.height() {
            return Err(TableError::new(&self.file, format!("has other rows than {}.", right.file)));
        }
        let dropped: HashSet<_> = dropped.iter().map(|name| fold(name)).collect();
        let reserved: HashSet<_> = right.columns().map(fold).collect();
        let taken: HashSet<_> = self.columns().chain(right.columns()).map(fold).collect();
        let (mut own, mut renamed) = (self.columns.clone(), Vec::new());
        own.retain(|column| !dropped.contains(&fold(&column.name)));
        for name in
            own.iter_mut().map(|column| &mut column.name).filter(|name| reserved.contains(&fold(name)))
        {
            let old = name.clone();
            while taken.contains(&fold(name)) {
                name.push_str("_given");
            }
            renamed.push((old, name.clone()));
        }
        let mut columns = right.columns.clone();
        let after_keys = keys.min(columns.len());
        columns.splice(after_keys..after_keys, own);
        let file = format!("{} joined with {}", self.file, right.file);
        Ok((Self { file, ..self.derived((2..self.height() + 2).collect(), columns) }, renamed))
    }
}
