//! The `-C` scripts of a configure, and the files that they include. CMake runs
//! again for neither, and keeps the values that they once set.

use std::collections::{BTreeMap, BTreeSet};

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_process::Process;
use serde::Deserialize;

use crate::fingerprint::{Statuses, Time, modified};
use crate::stamp::{self, Stamp};
use crate::{Configuration, Error, Result, Staleness};

/// The digest of a file that is not there.
const MISSING: &str = "missing";

/// One line of CMake's trace.
#[derive(Deserialize)]
struct Call {
    file: Utf8PathBuf,
    cmd: String,
    args: Vec<String>,
}

pub(crate) fn script_digests(
    wanted: &Configuration,
    dir: &Utf8Path,
) -> Result<BTreeMap<String, String>> {
    let digest = |script: &str| {
        let path = hlsl_fs::resolve_path(&dir.join(script));
        match digest(&path) {
            digest if digest == MISSING => Err(Error::MissingScript { path }),
            digest => Ok((script.into(), digest)),
        }
    };
    wanted.arguments.scripts().map(digest).collect()
}

/// How the scripts and what they include differ from the stamp.
pub(crate) fn changes(
    stamp: &Stamp,
    wanted: &Configuration,
    dir: &Utf8Path,
) -> Result<Vec<Staleness>> {
    let mut found = Vec::new();
    for (script, digest) in script_digests(wanted, dir)? {
        if stamp.scripts.get(&script).is_some_and(|old| *old != digest) {
            found.push(Staleness::Script(script.into()));
        }
    }
    found.extend(
        stamp
            .included
            .iter()
            .flat_map(edited)
            .map(Staleness::Script),
    );
    Ok(found)
}

/// The scripts of a tree's last configure and what they include, as it read them.
#[derive(Clone, Debug)]
pub(crate) struct ReadScripts(BTreeMap<Utf8PathBuf, String>);

impl ReadScripts {
    pub(crate) fn of(dir: &Utf8Path) -> Result<Self> {
        let stamp = Stamp::read(dir)?.unwrap_or_default();
        let scripts = stamp.scripts.into_iter();
        let scripts = scripts.map(|(it, digest)| (hlsl_fs::resolve_path(&dir.join(it)), digest));
        Ok(Self(
            scripts
                .chain(stamp.included.into_iter().flatten())
                .collect(),
        ))
    }

    pub(crate) fn edited(&self) -> impl Iterator<Item = Utf8PathBuf> {
        edited(&self.0)
    }
}

fn edited(digests: &BTreeMap<Utf8PathBuf, String>) -> impl Iterator<Item = Utf8PathBuf> {
    let edited = digests.iter().filter(|(path, old)| digest(path) != **old);
    edited.map(|(path, _)| path.clone())
}

/// Fills in what an older release's stamp lacks, and tells whether it did. A
/// file that is newer than the stamp counts as edited.
pub(crate) fn complete(stamp: &mut Stamp, env: &Environment) -> Result<bool> {
    let file = stamp.dir.join(stamp::FILE).metadata();
    let (Ok(file), true, None) = (file, stamp.complete, &stamp.included) else {
        return Ok(false);
    };
    // The scripts themselves have their digests.
    let scripts = stamp.scripts.clone();
    stamp.included = Some(included(stamp, env)?);
    distrust_changed(stamp, modified(&file));
    stamp.scripts = scripts;
    Ok(true)
}

/// A digest of each file that the scripts include or read. CMake itself says
/// which: it traces them in a scratch tree, and a last script stops it there.
pub(crate) fn included(stamp: &Stamp, env: &Environment) -> Result<BTreeMap<Utf8PathBuf, String>> {
    let scripts = Vec::from_iter(stamp.scripts.keys().map(|script| stamp.dir.join(script)));
    if !scripts.iter().any(|script| may_include(script)) {
        return Ok(BTreeMap::new());
    }
    let scratch = tempfile::tempdir()?;
    let scratch_dir = hlsl_fs::canonicalize(scratch.path())?;
    let (stop, trace) = (
        scratch_dir.join("stop.cmake"),
        scratch_dir.join("trace.json"),
    );
    fs_err::write(&stop, "message(FATAL_ERROR stop)\n")?;
    fs_err::write(&trace, "")?;
    let mut cmake = env.command("cmake");
    cmake.current_dir(&stamp.dir);
    cmake.args(["-S", stamp.source_dir.as_str(), "-B", scratch_dir.as_str()]);
    cmake.args(&stamp.arguments);
    cmake.args([
        "-C",
        stop.as_str(),
        "--trace-expand",
        "--trace-format=json-v1",
    ]);
    // It always fails. The configure that follows explains any other failure.
    let _ = Process::new(cmake.arg(format!("--trace-redirect={trace}"))).output();

    let mut files = BTreeSet::new();
    for line in fs_err::read(trace)?.split(|&byte| byte == b'\n') {
        let Ok(call) = serde_json::from_slice::<Call>(line) else {
            continue;
        };
        // A file that is empty or optional may run no command of its own.
        let named = match (call.cmd.to_ascii_lowercase().as_str(), &call.args[..]) {
            ("include", [file, ..]) => Some(file),
            ("file", [how, file, ..]) if how == "READ" || how == "STRINGS" => Some(file),
            ("if" | "elseif", args) => args.iter().skip_while(|word| *word != "EXISTS").nth(1),
            _ => None,
        };
        files.extend(named.map(|file| stamp.source_dir.join(file)));
        files.insert(call.file);
    }
    files.retain(|file| !file.starts_with(&scratch_dir) && !scripts.contains(file));
    let with_digest = |file: Utf8PathBuf| (file.clone(), digest(&file));
    Ok(files.into_iter().map(with_digest).collect())
}

/// Spoils the digests of the files that were written to since CMake `began`,
/// as there is no telling what it read.
pub(crate) fn distrust_changed(stamp: &mut Stamp, began: Time) {
    let mut statuses = Statuses::new(&stamp.dir);
    let scripts = stamp
        .scripts
        .iter_mut()
        .map(|(script, digest)| (stamp.dir.join(script), digest));
    let included = stamp
        .included
        .iter_mut()
        .flatten()
        .map(|(path, digest)| (path.clone(), digest));
    for (path, digest) in scripts.chain(included) {
        if statuses.of(&path).changed > began {
            digest.clear();
        }
    }
}

fn may_include(script: &Utf8Path) -> bool {
    let text = String::from_utf8_lossy(&std::fs::read(script).unwrap_or_default()).to_lowercase();
    let mut before_calls = text.split('(').map(str::trim_end);
    before_calls.any(|code| {
        ["include", "file", "cmake_language", "find_package"]
            .iter()
            .any(|it| code.ends_with(it))
    })
}

fn digest(path: &Utf8Path) -> String {
    std::fs::read(path).map_or(MISSING.into(), |bytes| {
        sha1_smol::Sha1::from(bytes).hexdigest()
    })
}
