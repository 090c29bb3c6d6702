//! What the sources on disk would do, read from their text.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Repo, read};
use walkdir::WalkDir;

/// A file that the moves edit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Part {
    /// The C file with the program's label and its regression.
    Source,
    /// An untracked header from which that file takes its label.
    Header,
    /// A tracked test.
    Test,
    /// An untracked test, which multiplies.
    NewTest,
    /// For LLVM the list of what is installed; for DXC a file that the `-C` script includes.
    CMake,
}

pub const DXC_CACHE_SCRIPT: &str = "cmake/caches/PredefinedParams.cmake";

impl Part {
    /// Its path in a worktree.
    pub fn path(self, repo: Repo) -> &'static str {
        match (self, repo) {
            (Self::Source, Repo::Llvm) => "llvm/lib/Target/SPIRV/SPIRVSelector.c",
            (Self::Source, Repo::Dxc) => "lib/HLSL/DxilSelector.c",
            (Self::Source, _) => "lib/API/Device.c",
            (Self::Header, Repo::Llvm) => "llvm/lib/Target/SPIRV/label.h",
            (Self::Header, Repo::Dxc) => "lib/HLSL/label.h",
            (Self::Header, _) => "lib/API/label.h",
            (Self::Test, Repo::Llvm) => "clang/test/CodeGenHLSL/multiply.hlsl",
            (Self::Test, Repo::Dxc) => "tools/clang/test/CodeGenSPIRV/multiply.hlsl",
            (Self::Test, _) => "test/Basic/multiply.test",
            (Self::NewTest, Repo::Llvm) => "clang/test/CodeGenHLSL/mine.hlsl",
            (Self::NewTest, Repo::Dxc) => "tools/clang/test/CodeGenSPIRV/mine.hlsl",
            (Self::NewTest, _) => "test/Basic/mine.test",
            (Self::CMake, Repo::Llvm) => "clang/CMakeLists.txt",
            (Self::CMake, _) => "cmake/caches/Choice.cmake",
        }
    }
}

/// The `clang`, `dxc` or `offloader` that a worktree's sources make.
#[derive(Clone, Debug)]
pub struct Program {
    pub worktree: Utf8PathBuf,
    /// Every edit writes a new one, so it tells which text was compiled.
    pub label: String,
    /// Whether it gets multiplication wrong.
    pub regressed: bool,
    pub builds: bool,
}

impl Program {
    pub fn read(worktree: &Utf8Path, repo: Repo) -> Self {
        let source = read(worktree.join(Part::Source.path(repo)));
        let labelled = if source.starts_with("#include") {
            fs_err::read_to_string(worktree.join(Part::Header.path(repo))).ok()
        } else {
            Some(source.clone())
        };
        let label = labelled.as_deref().map(first_quoted);
        let configures = repo != Repo::Dxc || choice(worktree) != Choice::FileIsMissing;
        Self {
            worktree: worktree.into(),
            builds: configures && label.is_some() && source.contains("BUILDS 1"),
            label: label.unwrap_or_default(),
            regressed: source.contains("REGRESSED 1"),
        }
    }
}

/// What DXC's `-C` script makes of the variable `CHOICE`.
#[derive(Debug, PartialEq, Eq)]
pub enum Choice {
    Unset,
    Set(String),
    FileIsMissing,
}

pub fn choice(dxc: &Utf8Path) -> Choice {
    if !read(dxc.join(DXC_CACHE_SCRIPT)).contains("Choice.cmake") {
        return Choice::Unset;
    }
    let included = fs_err::read_to_string(dxc.join(Part::CMake.path(Repo::Dxc)));
    included.map_or(Choice::FileIsMissing, |it| Choice::Set(first_quoted(&it)))
}

fn first_quoted(text: &str) -> String {
    text.split('"').nth(1).unwrap().into()
}

#[derive(Clone, Copy, Debug)]
pub struct TestFile {
    pub supported: bool,
    broken: bool,
    multiplies: bool,
}

impl TestFile {
    /// Whether it is red when these programs run it. The sample's one expected
    /// failure always fails with Clang, and so is never red.
    pub fn is_red(self, programs: &[Program]) -> bool {
        self.broken || (self.multiplies && programs.iter().any(|it| it.regressed))
    }
}

/// The tests under a directory, by their path in it.
pub fn tests(dir: &Utf8Path) -> BTreeMap<String, TestFile> {
    let describe = |entry: walkdir::Result<walkdir::DirEntry>| {
        let path = Utf8PathBuf::try_from(entry.unwrap().into_path()).unwrap();
        matches!(path.extension()?, "test" | "hlsl").then(|| {
            let text = read(&path);
            let file = TestFile {
                supported: !text.contains("REQUIRES: DirectX"),
                broken: text.contains("= Missing"),
                multiplies: text.contains(" * "),
            };
            (path.strip_prefix(dir).unwrap().to_string(), file)
        })
    };
    WalkDir::new(dir).into_iter().filter_map(describe).collect()
}
