//! The paths that Moodle, Canvas, ILIAS, Blackboard and Brightspace give to submissions.

use std::{
    collections::{BTreeSet, HashMap},
    sync::LazyLock,
};

use chrono::NaiveDateTime;
use regex::Regex;

use super::{ilias, names::name_key};

/// What Blackboard puts before the time. In another language, the receipt beside the file shows the system.
const ATTEMPT: [&str; 7] = ["attempt", "versuch", "tentative", "intento", "tentativa", "tentativo", "poging"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum System {
    Moodle,
    Canvas,
    Ilias,
    Blackboard,
    Brightspace,
}

/// A path as a course system wrote it. Whatever lies above the person's part says nothing of them.
#[derive(Debug, PartialEq)]
pub struct Export<'a> {
    pub system: System,
    /// The part that names the person or the team, without the system's numbers. In ILIAS it ends in a login,
    /// and in Blackboard it is one.
    pub person: &'a str,
    /// Their name, where the system gives it outside the path.
    pub name: Option<&'a str>,
    /// What the system knows them by. Its numbers are never a participant's id.
    pub account: &'a str,
    /// Larger for a later upload.
    pub upload: Option<u64>,
    /// The path as the person named it.
    pub own: &'a str,
}

impl<'a> Export<'a> {
    pub(super) fn new(system: System, person: &'a str, account: &'a str, own: &'a str) -> Self {
        Self { system, person, name: None, account, upload: None, own }
    }
}

/// Reads the paths of one folder or zip.
pub struct Systems {
    /// The files that a system wrote itself, such as an overview.
    pub own_files: Vec<String>,
    has_ilias_folders: bool,
    /// By the start of Blackboard's file names, whose they are.
    attempts: HashMap<String, Student>,
}

struct Student {
    login: String,
    name: Option<String>,
}

pub(super) fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

/// Each step of a path, with the rest of the path from that step on.
pub(super) fn steps(path: &str) -> impl Iterator<Item = (&str, &str)> {
    let starts = [0].into_iter().chain(path.match_indices('/').map(|(at, _)| at + 1));
    path.split('/').zip(starts.map(|start| &path[start..]))
}

pub(super) fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the pattern is fixed, and the tests use it")
}

/// `Ada Muster_4711_assignsubmission_file/budget.xlsx`. The default group has no number.
fn moodle<'a>((step, rest): (&'a str, &'a str)) -> Option<Export<'a>> {
    const MARK: &str = "_assignsubmission_";
    let at = step.find(MARK)?;
    let (person, account) = step[..at].rsplit_once('_').unwrap_or((&step[..at], ""));
    let own = &rest[at + MARK.len()..];
    Some(Export::new(System::Moodle, person, account, own.strip_prefix("file").unwrap_or(own)))
}

/// `musterada_LATE_1234_567890_budget.xlsx`
fn canvas<'a>((step, rest): (&'a str, &'a str)) -> Option<Export<'a>> {
    let on_time = |text: &'a str| text.strip_prefix("LATE_").or(text.strip_prefix("late_")).unwrap_or(text);
    let (person, tail) = on_time(rest).split_once('_')?;
    let (account, tail) = on_time(tail).split_once('_')?;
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
    Some(Export { upload, ..Export::new(System::Canvas, person, account, own) })
}

/// `muster_ada1234_question_88001_567890_budget.xlsx`
fn canvas_quiz<'a>((_, rest): (&'a str, &'a str)) -> Option<Export<'a>> {
    static PATH: LazyLock<Regex> = LazyLock::new(|| pattern(r"^([^/]+?)_?(\d+)_question_\d+_(\d+)_(.*)"));
    let (_, [person, account, upload, own]) = PATH.captures(rest)?.extract();
    Some(Export { upload: upload.parse().ok(), ..Export::new(System::Canvas, person, account, own) })
}

/// `50123-77001 - Ada Muster - Mar 2, 2026 1015 AM/budget.xlsx`, or with ` - ` in place of the slash.
fn brightspace<'a>((_, rest): (&'a str, &'a str)) -> Option<Export<'a>> {
    // The date is in the teacher's language. It has a year, and no dash before a space.
    static PATH: LazyLock<Regex> = LazyLock::new(|| {
        pattern(r"^(\d+)-\d+ - ([^/]+?) ?- ((?:[^/-]|-\S)*?20\d\d(?:[^/-]|-\S)*?)(?:/| ?- )(.*)")
    });
    let (_, [account, person, date, own]) = PATH.captures(rest)?.extract();
    let english = |(day, half): (&str, &str)| {
        let (day, time) = day.rsplit_once(' ')?;
        NaiveDateTime::parse_from_str(&format!("{day} {time:0>4} {half}"), "%b %d, %Y %I%M %p").ok()
    };
    let upload =
        date.rsplit_once(' ').and_then(english).and_then(|time| time.and_utc().timestamp().try_into().ok());
    Some(Export { upload, ..Export::new(System::Brightspace, person, account, own) })
}

/// `Budget 1_amuster_attempt_2026-03-02-10-15-07_budget.xlsx`
struct Attempt<'a> {
    /// The assignment and the login, which may both hold underscores.
    start: &'a str,
    word: &'a str,
    time: &'a str,
    /// `None` for the receipt, a .txt file that says who handed in what.
    own: Option<&'a str>,
}

fn attempt<'a>((_, rest): (&'a str, &'a str)) -> Option<Attempt<'a>> {
    static PATH: LazyLock<Regex> =
        LazyLock::new(|| pattern(r"^([^/]+?_[^/]+?)_([^_/]+)_(\d{4}(?:-\d\d){5})(_.+|\.txt)$"));
    let (_, [start, word, time, end]) = PATH.captures(rest)?.extract();
    Some(Attempt { start, word, time, own: end.strip_prefix('_') })
}

/// The name and the login in a receipt's first line: `Name: Ada Muster (amuster)`.
fn student_of(receipt: &[u8], start: &str) -> Option<Student> {
    let text = String::from_utf8_lossy(receipt);
    let (name, login) = text.lines().next()?.split_once(':')?.1.trim().strip_suffix(')')?.rsplit_once('(')?;
    let student = Student { login: login.to_owned(), name: Some(name.trim().to_owned()) };
    start.ends_with(&format!("_{login}")).then_some(student)
}

/// Whose each of Blackboard's attempts is.
fn students(paths: &[&str], read: &dyn Fn(&str) -> Option<Vec<u8>>) -> HashMap<String, Student> {
    let mut attempts =
        Vec::from_iter(paths.iter().filter_map(|&path| Some((path, steps(path).find_map(attempt)?))));
    let receipts: HashMap<_, _> =
        attempts.iter().filter(|(_, one)| one.own.is_none()).map(|(path, one)| (one.start, *path)).collect();
    attempts.retain(|(_, one)| {
        ATTEMPT.contains(&name_key(one.word).as_str()) || receipts.contains_key(one.start)
    });
    let starts = BTreeSet::from_iter(attempts.iter().map(|(_, one)| one.start));
    let student = |&start: &&str| {
        // Without a receipt, the assignment is what all the names share, or else all but the last part.
        let mut ends = start.rmatch_indices('_').map(|(at, _)| at + 1);
        let last = ends.clone().next().unwrap_or_default();
        let shared = ends.find(|&end| starts.iter().all(|other| other.starts_with(&start[..end])));
        let guessed = Student { login: start[shared.unwrap_or(last)..].to_owned(), name: None };
        let stated = receipts.get(start).and_then(|path| student_of(&read(path)?, start));
        (start.to_owned(), stated.unwrap_or(guessed))
    };
    starts.iter().map(student).collect()
}

impl Systems {
    /// `read` gives a file's bytes.
    pub fn new(paths: &[&str], read: &dyn Fn(&str) -> Option<Vec<u8>>) -> Self {
        let ilias::Contents { has_folders, own_files } = ilias::Contents::of(paths, read);
        let mut systems = Self { own_files, has_ilias_folders: has_folders, attempts: students(paths, read) };
        let has_brightspace = paths.iter().any(|path| steps(path).any(|step| brightspace(step).is_some()));
        let is_index = |path: &&&str| {
            has_brightspace && path.rsplit('/').next() == Some("index.html") && systems.read(path).is_none()
        };
        let indexes = Vec::from_iter(paths.iter().filter(is_index).map(ToString::to_string));
        systems.own_files.extend(indexes);
        systems
    }

    pub fn read<'a>(&'a self, path: &'a str) -> Option<Export<'a>> {
        let marked = |step| moodle(step).or_else(|| self.blackboard(step)).or_else(|| brightspace(step));
        let unmarked = |step| {
            canvas(step)
                .or_else(|| canvas_quiz(step))
                .or_else(|| ilias::folder(step).filter(|_| self.has_ilias_folders))
        };
        let in_ilias = || ilias::among_submissions(path);
        steps(path).find_map(marked).or_else(in_ilias).or_else(|| steps(path).find_map(unmarked))
    }

    fn blackboard<'a>(&'a self, step: (&'a str, &'a str)) -> Option<Export<'a>> {
        let Attempt { start, time, own, .. } = attempt(step)?;
        let Student { login, name } = self.attempts.get(start)?;
        let export = Export::new(System::Blackboard, login, login, own.unwrap_or_default());
        Some(Export { name: name.as_deref(), upload: time.replace('-', "").parse().ok(), ..export })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn systems(paths: &[&str]) -> Systems {
        Systems::new(paths, &|_| None)
    }

    #[test]
    fn each_systems_spelling_is_read_and_other_paths_are_not() {
        let read =
            |path| systems(&[path]).read(path).map(|e| format!("{}|{}|{}", e.person, e.account, e.own));
        for (path, parts) in [
            ("c-a-12.zip/Ada Muster_4711_assignsubmission_file_/b.xlsx", "Ada Muster|4711|_/b.xlsx"),
            ("Ada Muster_4711_assignsubmission_file_b.xlsx", "Ada Muster|4711|_b.xlsx"),
            ("Default group_assignsubmission_file/b.xlsx", "Default group||/b.xlsx"),
            ("musterada_LATE_1234_567890_b_1.xlsx", "musterada|1234|b_1.xlsx"),
            ("LATE_anon_aB3x9_567890_b.xlsx", "anon|aB3x9|b.xlsx"),
            ("muster_ada1234_question_88001_567890_b.xlsx", "muster_ada|1234|b.xlsx"),
            ("Ex_Week_Task_1/Abgaben/Team 3/Muster_Ada_a_m_815/b.xlsx", "Muster_Ada_a_m|815|b.xlsx"),
            ("Budget_1_amuster_attempt_2026-03-02-10-15-07_b_2.zip/c.xlsx", "amuster|amuster|b_2.zip/c.xlsx"),
            ("50123-77001 - Ada Muster - Mar 2, 2026 1015 AM/b.xlsx", "Ada Muster|50123|b.xlsx"),
            (
                "50123-77001 - Lea Schmidt-Ott- 2 mars 2026 10 h 15 - b - c.xlsx",
                "Lea Schmidt-Ott|50123|b - c.xlsx",
            ),
            ("5-7 - Group 1 - Ada Muster - 2026-03-02 1015/b.xlsx", "Group 1 - Ada Muster|5|b.xlsx"),
        ] {
            assert_eq!(read(path).as_deref(), Some(parts));
        }
        for path in [
            "budget_2026_03_12.xlsx",
            "Sheet_Lab_ws_2026/P01.xlsx",
            "submissions/P01/b.xlsx",
            "P01_budget_saved_2026-03-02-10-15-07_b.xlsx",
        ] {
            assert_eq!(read(path), None);
        }
    }

    #[test]
    fn a_login_keeps_its_underscores() {
        let paths = [
            "Ex_1_a_lee_Versuch_2026-03-02-10-15-07_b.xlsx",
            "Ex_1_b_lee_Versuch_2026-03-02-10-16-07_b.xlsx",
        ];
        let systems = systems(&paths);
        assert_eq!(paths.map(|path| systems.read(path).unwrap().person), ["a_lee", "b_lee"]);
    }

    #[test]
    fn brightspaces_uploads_are_in_the_order_of_their_times() {
        let paths = ["Mar 2, 2026 915 AM", "Mar 2, 2026 1015 AM", "Mar 2, 2026 105 PM", "Apr 1, 2026 100 AM"]
            .map(|time| format!("5-7 - Ada Muster - {time}/b.xlsx"));
        let systems = systems(&[]);
        assert!(
            paths.iter().map(|path| systems.read(path).unwrap().upload.unwrap()).is_sorted_by(|a, b| a < b)
        );
    }
}
