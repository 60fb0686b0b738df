//! A hash index for a row or column that is searched again and again, as by a column of VLOOKUPs.

use std::sync::{
    OnceLock,
    atomic::{AtomicU32, Ordering},
};

use rustc_hash::FxHashMap;
use sheetlab_model::Value;

use super::compare::lowercase;

/// Building the index costs about as much as this many searches.
const SEARCHES_BEFORE_INDEXING: u32 = 32;

#[derive(Debug, PartialEq, Eq, Hash)]
enum Key {
    Number(u64),
    Text(String),
    Bool(bool),
}

impl Key {
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::Number(number) => Some(Self::Number((number + 0.0).to_bits())),
            Value::Text(text) => Some(Self::Text(lowercase(text).collect())),
            Value::Bool(flag) => Some(Self::Bool(*flag)),
            Value::Empty | Value::Error(_) => None,
        }
    }
}

#[derive(Debug, Default)]
pub(super) struct Index {
    searches: AtomicU32,
    first_places: OnceLock<FxHashMap<Key, usize>>,
}

impl Clone for Index {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Index {
    /// Where among `values` the first that equals `wanted` is, if any. `None` while searching is cheaper.
    pub fn find(&self, values: &[Value], wanted: &Value) -> Option<Option<usize>> {
        if values.len() < 64 || self.searches.fetch_add(1, Ordering::Relaxed) < SEARCHES_BEFORE_INDEXING {
            return None;
        }
        let first_places = self.first_places.get_or_init(|| {
            values
                .iter()
                .enumerate()
                .rev()
                .filter_map(|(place, value)| Some((Key::of(value)?, place)))
                .collect()
        });
        Some(first_places.get(&Key::of(wanted)?).copied())
    }
}
