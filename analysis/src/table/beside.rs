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
        let (mut own, mut renamed) = (Vec::new(), Vec::new());
        for (at, old) in
            self.fields.iter().enumerate().filter(|(_, field)| !dropped.contains(&fold(&field.name)))
        {
            let mut field = old.clone();
            if reserved.contains(&fold(&old.name)) {
                while taken.contains(&fold(&field.name)) {
                    field.name.push_str("_given");
                }
                renamed.push((old.name.clone(), field.name.clone()));
            }
            own.push((field, self.cells(at)));
        }
        let mut all = Vec::from_iter(
            right.fields.iter().enumerate().map(|(at, field)| (field.clone(), right.cells(at))),
        );
        let after_keys = keys.min(all.len());
        all.splice(after_keys..after_keys, own);
        let (fields, columns): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let file = format!("{} joined with {}", self.file, right.file);
        Ok((Self::assemble(file, (2..self.height() + 2).collect(), fields, &columns)?, renamed))
    }
}
