//! Asks Ninja whether there is work to do, in spite of DXC's commands that always
//! run. Those only keep its version and commit up to date, but with them Ninja
//! never says that it has nothing to do.

use std::collections::HashSet;

use camino::Utf8Path;
use hlsl_fs::Environment;
use hlsl_process::Process;

use crate::inputs::{self, MANIFEST};
use crate::{Result, Tree};

/// What Ninja prints when all is up to date.
const NO_WORK: &str = "ninja: no work to do";

const COMMIT_FILE: &str = "tools/clang/lib/Basic/GitCommitInfo.inc";

/// How the first output of each such command ends.
const OUTPUTS: [&str; 4] = [
    "CMakeFiles/hlsl_dxcversion_autogen",
    "CMakeFiles/hlsl_version_autogen",
    "CMakeFiles/GIT_COMMIT_INFO_ALWAYS_REBUILD",
    COMMIT_FILE,
];

/// Whether every build gives this source a new time, and leaves its content alone.
pub(crate) fn touches(source: &Utf8Path) -> bool {
    source.ends_with("utils/GetCommitInfo.py")
}

/// Ninja has looked at the script's time before it is touched, so the commit is
/// collected only by every second build. This makes it the next.
pub(crate) fn collect_commit_again(dir: &Utf8Path) -> Result<()> {
    match dir.join(COMMIT_FILE).exists() {
        true => inputs::forget(dir, &HashSet::from([COMMIT_FILE.into()])),
        false => Ok(()),
    }
}

impl Tree {
    /// The start of the commit id that a DXC tree has compiled into its programs.
    pub fn compiled_commit(&self) -> Option<String> {
        let text = std::fs::read_to_string(self.dir().join(COMMIT_FILE)).ok()?;
        let id = text.split('"').nth(1)?;
        (id.chars().all(|it| it.is_ascii_hexdigit())).then(|| id.into())
    }
}

pub(crate) fn has_work(dir: &Utf8Path, targets: &[String], env: &Environment) -> Result<bool> {
    let mut ninja = env.command("ninja");
    ninja.current_dir(dir).arg("-n");
    // Closed, or on Windows Ninja could not open it.
    let copy = tempfile::NamedTempFile::new()?.into_temp_path();
    let mut targets = targets.to_vec();
    if dir.join(COMMIT_FILE).exists() || dir.join("utils/version/dxcversion.inc").exists() {
        let manifest = fs_err::read(dir.join(MANIFEST))?;
        fs_err::write(&copy, without_them(&String::from_utf8_lossy(&manifest)))?;
        ninja.arg("-f").arg(&copy);
        // Under another name, Ninja does not ask by itself whether CMake must run.
        targets.extend(targets.is_empty().then(|| "all".into()));
        targets.push(MANIFEST.into());
    }
    let answer = Process::new(ninja.arg("--").args(targets)).output();
    Ok(!answer.is_ok_and(|it| it.status.success() && it.stdout.starts_with(NO_WORK.as_bytes())))
}

/// The manifest, with the outputs of those commands as plain files.
fn without_them(manifest: &str) -> String {
    let rewrite = |line: &str| {
        let (outputs, _) = line
            .strip_prefix("build ")?
            .split_once(": CUSTOM_COMMAND")?;
        let first = outputs.split(' ').next()?.replace('\\', "/");
        // One each, since an output that never exists would make the others dirty.
        let each = outputs.split(' ').filter(|it| *it != "|");
        let statements = each.map(|output| format!("build {output}: phony\n"));
        (OUTPUTS.iter().any(|it| first.ends_with(it))).then(|| String::from_iter(statements))
    };
    let lines = manifest.split_inclusive('\n');
    lines.map(|it| rewrite(it).unwrap_or(it.into())).collect()
}
