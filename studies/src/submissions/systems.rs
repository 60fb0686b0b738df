//! The paths that Moodle, Canvas and ILIAS give to submissions.

use std::collections::BTreeSet;

use super::{is_workbook, names::name_key, without_extension};

/// A path as a course system wrote it. Whatever lies above the person's part says nothing of them.
#[derive(Debug, PartialEq)]
pub struct Export<'a> {
    /// The part that names the person, without the system's numbers.
    pub person: &'a str,
    /// Whether `person` ends in a login, as in ILIAS.
    pub has_login: bool,
    /// The system's number for them, which is never a participant's id.
    pub account: &'a str,
    /// Canvas counts its uploads.
    pub upload: Option<u64>,
    /// The path as the person named it.
    pub own: &'a str,
}

/// Reads the paths of one folder or zip.
pub struct Systems {
    /// One folder that looks like ILIAS's may be chance.
    has_many_ilias_folders: bool,
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Each step of a path, with the rest of the path from that step on.
fn steps(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    path.split('/').zip(starts.map(|start| &path[start..]))
}

/// What lies above and below ILIAS's folder of submissions.
fn around_ilias_folder(path: &str) -> Option<(&str, &str)> {
    let is_folder = |step: &str| ["abgaben", "submissions"].contains(&step.to_lowercase().as_str());
    let mut folders = steps(path).filter(|(step, _)| is_folder(step));
    let (_, rest) = folders.find(|(_, rest)| steps(rest).any(|step| ilias(step).is_some()))?;
    Some((&path[..path.len() - rest.len()], rest))
}

/// `Ada Muster_4711_assignsubmission_file/budget.xlsx`
fn moodle<'a>((step, rest): (&'a str, &'a str)) -> Option<Export<'a>> {
    const MARK: &str = "_assignsubmission_";
    let at = step.find(MARK)?;
    let (person, account) = step[..at].rsplit_once('_')?;
    let own = &rest[at + MARK.len()..];
    Some(Export {
        person,
        has_login: false,
        account,
        upload: None,
        own: own.strip_prefix("file").unwrap_or(own),
    })
}

/// `musterada_LATE_1234_567890_budget.xlsx`
fn canvas<'a>((step, rest): (&'a str, &'a str)) -> Option<Export<'a>> {
    let (person, tail) = rest.strip_prefix("LATE_").unwrap_or(rest).split_once('_')?;
    let (account, tail) = tail.strip_prefix("LATE_").unwrap_or(tail).split_once('_')?;
    let is_person = !person.chars().any(char::is_uppercase) && (is_number(account) || person == "anon");
    if !is_person || rest.len() - tail.len() > step.len() {
        return None;
    }
    let (upload, own) = match tail {
        "text.html" | "link.html" => (None, tail),
        // Two digits are rather a month.
        _ => tail
            .split_once('_')
            .filter(|(n, _)| n.len() > 2 && is_number(n))
            .map(|(n, own)| (n.parse().ok(), own))?,
    };
    Some(Export { person, has_login: false, account, upload, own })
}

/// `Muster_Ada_amuster_815/budget.xlsx`
fn ilias<'a>((step, rest): (&'a str, &'a str)) -> Option<Export<'a>> {
    let (person, account) = step.rsplit_once('_')?;
    let names = person.rsplit_once('_')?.0;
    let is_name = names.contains('_') && names.chars().any(char::is_uppercase);
    let own = rest.get(step.len() + 1..).filter(|_| is_name && is_number(account))?;
    Some(Export { person, has_login: true, account, upload: None, own })
}

impl Systems {
    pub fn new(paths: &[&str]) -> Self {
        let folders = paths.iter().filter_map(|path| steps(path).find_map(ilias));
        Self { has_many_ilias_folders: BTreeSet::from_iter(folders.map(|export| export.account)).len() > 1 }
    }

    pub fn read<'a>(&self, path: &'a str) -> Option<Export<'a>> {
        let in_ilias = || steps(around_ilias_folder(path)?.1).find_map(ilias);
        let other = |step| canvas(step).or_else(|| ilias(step).filter(|_| self.has_many_ilias_folders));
        steps(path).find_map(moodle).or_else(in_ilias).or_else(|| steps(path).find_map(other))
    }
}

/// ILIAS's overviews: beside its folder of submissions, the workbook named after the assignment or else the only one.
pub fn overviews<'a>(paths: &[&'a str]) -> Vec<&'a str> {
    let folders: BTreeSet<_> = paths.iter().filter_map(|path| Some(around_ilias_folder(path)?.0)).collect();
    let overview = |folder: &str| {
        let is_beside =
            |path: &&str| path.strip_prefix(folder).is_some_and(|n| !n.contains('/') && is_workbook(n));
        let beside: Vec<_> = paths.iter().copied().filter(is_beside).collect();
        let assignment = name_key(folder.rsplit('/').nth(1).unwrap_or_default());
        let named =
            beside.iter().find(|path| name_key(without_extension(&path[folder.len()..])) == assignment);
        named.or(beside.first().filter(|_| beside.len() == 1)).copied()
    };
    folders.into_iter().filter_map(overview).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_systems_spelling_is_read_and_other_paths_are_not() {
        let read =
            |path| Systems::new(&[]).read(path).map(|e| format!("{}|{}|{}", e.person, e.account, e.own));
        for (path, parts) in [
            ("c-a-12.zip/Ada Muster_4711_assignsubmission_file_/b.xlsx", "Ada Muster|4711|_/b.xlsx"),
            ("Ada Muster_4711_assignsubmission_file_b.xlsx", "Ada Muster|4711|_b.xlsx"),
            ("musterada_LATE_1234_567890_b_1.xlsx", "musterada|1234|b_1.xlsx"),
            ("LATE_anon_aB3x9_567890_b.xlsx", "anon|aB3x9|b.xlsx"),
            ("Ex_Week_Task_1/Abgaben/Team 3/Muster_Ada_a_m_815/b.xlsx", "Muster_Ada_a_m|815|b.xlsx"),
        ] {
            assert_eq!(read(path).as_deref(), Some(parts));
        }
        for path in ["budget_2026_03_12.xlsx", "Sheet_Lab_ws_2026/P01.xlsx", "submissions/P01/b.xlsx"] {
            assert_eq!(read(path), None);
        }
    }
}
