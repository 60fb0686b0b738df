//! ILIAS's export, whose folders bear no mark of the system and are named in the teacher's language:
//! `Budget/Abgaben/Team 3/Muster_Ada_amuster_815/b.xlsx`, and the overview `Budget/Budget.xlsx`.

use std::collections::{BTreeMap, BTreeSet};

use sheetlab_analysis::Table;

use super::{
    is_workbook,
    names::name_key,
    systems::{Export, System, is_number, steps},
    without_extension,
};

/// Names of the folder of submissions. Under any other name, the overview or several people's folders show it.
const SUBMISSIONS: [&str; 7] =
    ["abgaben", "submissions", "remises", "soumissions", "entregas", "consegne", "inzendingen"];

/// `Muster_Ada_amuster_815/budget.xlsx`
pub(super) fn folder<'a>((step, rest): (&'a str, &'a str)) -> Option<Export<'a>> {
    let (person, account) = step.rsplit_once('_')?;
    let names = person.rsplit_once('_')?.0;
    let is_name = names.contains('_') && names.chars().any(char::is_uppercase);
    let own = rest.get(step.len() + 1..).filter(|_| is_name && is_number(account))?;
    Some(Export::new(System::Ilias, person, account, own))
}

fn is_submissions(step: &str) -> bool {
    SUBMISSIONS.contains(&name_key(step).as_str())
}

/// A person's folder below a folder of submissions with a known name.
pub(super) fn among_submissions(path: &str) -> Option<Export<'_>> {
    steps(path).skip_while(|(step, _)| !is_submissions(step)).find_map(folder)
}

/// What students wrote about each other's work: `Feedback_files/to_…/from_…/`.
fn is_peer_feedback(path: &str) -> bool {
    let folders = Vec::from_iter(path.split('/'));
    let is_feedback = |steps: &[&str]| steps[0].starts_with("to_") && steps[1].starts_with("from_");
    folders.windows(3).any(is_feedback)
}

/// What a folder or zip holds of an ILIAS export.
pub(super) struct Contents {
    /// One folder that looks like ILIAS's may be chance.
    pub has_folders: bool,
    /// Overviews and peer feedback.
    pub own_files: Vec<String>,
}

/// A folder that may be an assignment's.
#[derive(Default)]
struct Assignment<'a> {
    has_known_submissions: bool,
    /// The last names of the people below it.
    people: BTreeSet<&'a str>,
}

impl Contents {
    pub fn of(paths: &[&str], read: &dyn Fn(&str) -> Option<Vec<u8>>) -> Self {
        let (feedback, paths): (Vec<&str>, Vec<&str>) = paths.iter().partition(|path| is_peer_feedback(path));
        let (mut accounts, mut assignments) = (BTreeSet::new(), BTreeMap::<_, Assignment>::new());
        for path in &paths {
            let Some(export) = among_submissions(path).or_else(|| steps(path).find_map(folder)) else {
                continue;
            };
            accounts.insert(export.account);
            // The folder of submissions is the next above the person's, or the one above their team's.
            let above = Vec::from_iter(steps(path).take_while(|(_, rest)| rest.len() > export.own.len()));
            for (step, rest) in above.iter().rev().skip(1).take(2) {
                let assignment = assignments.entry(&path[..path.len() - rest.len()]).or_default();
                assignment.people.extend(export.person.split('_').next());
                if is_submissions(step) {
                    assignment.has_known_submissions = true;
                    break;
                }
            }
        }
        let overviews = assignments.iter().filter_map(|(folder, one)| one.overview(folder, &paths, read));
        let overviews = Vec::from_iter(overviews);
        Self {
            has_folders: accounts.len() > 1 || !overviews.is_empty(),
            own_files: overviews.into_iter().chain(feedback).map(str::to_owned).collect(),
        }
    }
}

impl Assignment<'_> {
    /// The workbook in `folder` that is named after it or lists its people, or else the only one beside `Abgaben`.
    fn overview<'a>(
        &self,
        folder: &str,
        paths: &[&'a str],
        read: &dyn Fn(&str) -> Option<Vec<u8>>,
    ) -> Option<&'a str> {
        let is_beside = |path: &&str| {
            path.strip_prefix(folder).is_some_and(|name| !name.contains('/') && is_workbook(name))
        };
        let beside = Vec::from_iter(paths.iter().copied().filter(is_beside));
        let title = folder.rsplit('/').nth(1).map(|step| name_key(step.strip_suffix(".zip").unwrap_or(step)));
        let named =
            beside.iter().find(|path| title == Some(name_key(without_extension(&path[folder.len()..]))));
        let is_overview = |path: &&&str| {
            beside.len() == 1
                && (self.has_known_submissions || read(path).is_some_and(|file| self.is_listed_in(&file)))
        };
        named.or(beside.first().filter(is_overview)).copied()
    }

    fn is_listed_in(&self, file: &[u8]) -> bool {
        let Ok(table) = Table::from_bytes("", file) else { return false };
        let cells = table.columns().flat_map(|column| table.texts(column)).flatten().flatten();
        let names = BTreeSet::from_iter(cells.map(name_key));
        // ILIAS writes out umlauts in a folder's name, so not every name is found.
        2 * self.people.iter().filter(|person| names.contains(&name_key(person))).count() > self.people.len()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_overview_is_found_in_any_language_and_a_late_file_is_none() {
        let list = b"Nazwisko,Login\nMuster,amuster\n".to_vec();
        for (person, workbook, is_overview) in [
            ("Budget/Rozwiazania", "Budget/Budget.xlsx", true),
            ("Budget/Rozwiazania/Grupa 3", "Budget/Budget.xlsx", true),
            ("Abgaben", "Budget.xlsx", true),
            ("Rozwiazania", "list.xlsx", true),
            ("export.zip", "P07.xlsx", false),
            ("Budget/Abgaben", "P07.xlsx", false),
        ] {
            let paths = [&format!("{person}/Muster_Ada_amuster_815/b.xlsx"), workbook];
            let contents = Contents::of(&paths, &|path| (path == "list.xlsx").then(|| list.clone()));
            assert_eq!(contents.own_files == [workbook], is_overview, "{paths:?}");
        }
    }
}
