//! Every command that deletes is given the same precious things.

mod borrowers;
mod commits;
mod scratch;
mod trees;

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Output, Repo, Sample, hd};

const NESTED: &str = "external/SPIRV-Headers";

/// Runs a script of the user's, which must succeed. `save FILE` commits a new file.
#[track_caller]
fn sh(sample: &Sample, dir: &Utf8Path, script: &str) -> String {
    let save = r#"save() { echo "$1" >"$1"; git add -f "$1"; git commit -qm "$1"; }"#;
    let shell = sample.run("sh", dir).env("GIT_EDITOR", "true");
    let output = shell.args(["-ec", &format!("{save}\n{script}")]).ok();
    output.stdout.trim_end().lines().last().unwrap_or("").into()
}

fn new(sample: &Sample, repo: Repo, branch: &str) -> Utf8PathBuf {
    hd!(sample, sample.root(), "new", branch, "--repos", repo.name()).ok();
    sample.checkout(repo).with_extension(branch)
}

fn run(sample: &Sample, dir: &Utf8Path, line: &str) -> Output {
    hd!(sample, dir).args(line.split(' ')).output()
}
