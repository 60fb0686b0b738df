//! The different handouts of a task.

use crate::study::{Condition, Task, Version};

/// A handout that several people share.
pub struct Shared<'a> {
    pub condition: Option<&'a Condition>,
    /// `None` if everybody gets all faults.
    pub version: Option<&'a Version>,
    /// Its file's name, without the extension.
    pub name: String,
}

/// One for each condition, in each version that the condition can get.
pub fn shared(task: &Task) -> Vec<Shared<'_>> {
    let finding = task.finding.as_ref().filter(|finding| finding.has_versions());
    let follows_condition = finding.is_some_and(|finding| finding.version_column.is_none());
    let mut handouts = Vec::new();
    for condition in or_none(&task.conditions) {
        for version in or_none(finding.map_or(&[], |finding| &finding.versions)) {
            let name = match (condition, version.and_then(|version| version.name.as_ref())) {
                (None, None) => "handout".to_owned(),
                (None, Some(version)) => version.clone(),
                (Some(condition), None) => condition.name.clone(),
                (Some(condition), Some(version)) if !follows_condition => {
                    format!("{}-{version}", condition.name)
                }
                (Some(condition), _) if version.is_some_and(|own| own.is_called(&condition.name)) => {
                    condition.name.clone()
                }
                _ => continue,
            };
            handouts.push(Shared { condition, version, name });
        }
    }
    handouts
}

/// Each item, or `None` once if there is none.
fn or_none<T>(items: &[T]) -> impl Iterator<Item = Option<&T>> {
    items.iter().map(Some).chain(items.is_empty().then_some(None))
}
