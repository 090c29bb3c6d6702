//! The record of which of the sample's programs lit really ran.

use camino::Utf8PathBuf;

use crate::{Sample, read, write};

/// One run of the sample's `clang`, `dxc` or `offloader` by a lit test.
#[derive(Clone, Debug)]
pub struct Ran {
    /// `clang`, `dxc` or `offloader`.
    pub tool: String,
    /// The real path of the program, which tells its worktree and build tree. It has no `.exe`.
    pub program: Utf8PathBuf,
    /// `original`, or what [`Sample::set_label`] wrote into its sources.
    pub label: String,
    /// The build type that it was compiled with.
    pub build_type: String,
    /// The directory that holds the sources of the test's suite.
    pub suite_source: Utf8PathBuf,
    /// The test's `VK_DRIVER_FILES`; empty when unset.
    pub driver_files: String,
}

impl Sample {
    /// What tests have run since the last call, in order.
    pub fn take_journal(&self) -> Vec<Ran> {
        let file = self.dir().join("journal");
        let journal = read(&file);
        write(&file, "");
        let parse = |line: &str| {
            let mut fields = line.split('\t');
            let mut next = || fields.next().unwrap().to_owned();
            Ran {
                tool: next(),
                program: real_program(&next()),
                label: next(),
                build_type: next(),
                suite_source: next().into(),
                driver_files: next(),
            }
        };
        journal.lines().map(parse).collect()
    }

    /// Takes the journal and returns its last compiler. Panics if none ran.
    #[track_caller]
    pub fn last_compiler(&self) -> Ran {
        let mut journal = self.take_journal().into_iter();
        let compiler = journal.rfind(|ran| ran.tool != "offloader");
        compiler.expect("no test ran a compiler")
    }
}

/// On Windows lit starts it by its path in lower case, and `clang-dxc` is a copy.
fn real_program(path: &str) -> Utf8PathBuf {
    let real = hlsl_fs::resolve_path(path.into()).into_string();
    (real
        .replace("clang-dxc.exe", "clang")
        .trim_end_matches(".exe"))
    .into()
}
