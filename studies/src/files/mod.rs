//! Files of any study: their hashes, names and versions, the output folder and the stored records.

pub mod database;
pub mod file_name;
pub mod format;
pub mod hash;
pub mod keys;
pub mod lock;
pub mod mutex;
pub mod output;
pub mod records;
pub mod replace;
