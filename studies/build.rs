//! Bundles `pages/` for `src/web/bundle.rs`. Without Node.js the program is built without them, and says so.
//!
//! It writes to `OUT_DIR` only.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
    process::{Command, Stdio},
};

const PACKAGE_FILES: [&str; 2] = ["package.json", "package-lock.json"];
const SOURCES: [&str; 3] = ["pages/build.mjs", "pages/src", "templates/findings.css"];

fn main() -> io::Result<()> {
    for source in
        SOURCES.map(String::from).into_iter().chain(PACKAGE_FILES.map(|file| format!("pages/{file}")))
    {
        println!("cargo::rerun-if-changed={source}");
    }
    println!("cargo::rerun-if-env-changed=SHEETLAB_NODE");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("cargo names the folder"));
    let (pages, bundle) = (env::current_dir()?.join("pages"), out.join("bundle"));
    fs::remove_dir_all(&bundle).ok();
    fs::create_dir_all(&bundle)?;
    let node = env::var_os("SHEETLAB_NODE").unwrap_or("node".into());
    let found = run(Command::new(&node).arg("--version")).map_err(|_| "Node.js was not found".to_owned());
    let missing = match found.and_then(|()| packages(&pages, &out)) {
        Ok(packages) => {
            let mut build = Command::new(node);
            run(build.arg(pages.join("build.mjs")).args([&packages, &bundle])).err()
        }
        Err(cause) => Some(cause),
    };
    if let Some(cause) = &missing {
        println!("cargo::warning=`sheetlab serve` will not work, because {cause}");
    }
    fs::write(out.join("bundle.rs"), constants(&bundle, &missing.unwrap_or_default())?)
}

/// The folder that has `node_modules`: `pages/` if someone has installed them there, or else one of our own.
fn packages(pages: &Path, out: &Path) -> Result<PathBuf, String> {
    if pages.join("node_modules").is_dir() {
        return Ok(pages.to_owned());
    }
    let failed = |error: io::Error| format!("the packages cannot be installed: {error}");
    let (folder, lock) = (out.join("packages"), fs::read(pages.join(PACKAGE_FILES[1])).map_err(failed)?);
    let installed = folder.join("installed-lock.json");
    if fs::read(&installed).ok().as_ref() != Some(&lock) {
        fs::create_dir_all(&folder).map_err(failed)?;
        for file in PACKAGE_FILES {
            fs::read(pages.join(file))
                .and_then(|bytes| fs::write(folder.join(file), bytes))
                .map_err(failed)?;
        }
        let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
        run(npm.args(["ci", "--ignore-scripts", "--no-audit", "--no-fund"]).current_dir(&folder))?;
        fs::write(installed, lock).map_err(failed)?;
    }
    Ok(folder)
}

/// The error is one line.
fn run(command: &mut Command) -> Result<(), String> {
    let program = command.get_program().display().to_string();
    let output =
        command.stdin(Stdio::null()).output().map_err(|error| format!("{program} did not start: {error}"))?;
    let errors = String::from_utf8_lossy(&output.stderr);
    let first_words = Vec::from_iter(errors.split_whitespace().take(40)).join(" ");
    output.status.success().then_some(()).ok_or(format!("{program} failed ({first_words})"))
}

fn constants(bundle: &Path, missing: &str) -> io::Result<String> {
    let mut files = Vec::new();
    for entry in fs::read_dir(bundle)? {
        let path = entry?.path();
        if let Some(name) = path.file_name().and_then(|name| name.to_str()?.strip_suffix(".gz")) {
            files.push(format!("({name:?}, include_bytes!({path:?}))"));
        }
    }
    files.sort();
    let text = |name| fs::read_to_string(bundle.join(name)).unwrap_or_default();
    Ok(format!(
        "/// A hash of all files.\npub const VERSION: &str = {:?};\nconst FUNCTIONS: &str = {:?};\n\
         const MISSING: &str = {missing:?};\nstatic FILES: &[(&str, &[u8])] = &[{}];\n",
        text("version"),
        text("functions"),
        files.join(", "),
    ))
}
