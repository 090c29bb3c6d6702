//! What the reader of an imported command should know about its options.

use std::env::consts::{ARCH, OS};
use std::fmt;

use camino::Utf8Path;
use serde::Serialize;

use super::stand_in;

/// How the names of variables that hold a program end.
const PROGRAM_SUFFIXES: &[&str] = &[
    "_COMPILER",
    "_LAUNCHER",
    "_EXECUTABLE",
    "_PROGRAM",
    "_COMMAND",
    "_EMULATOR",
    "_TABLEGEN",
    "_LINKER",
    "_AR",
    "_RANLIB",
    "_NM",
    "_STRIP",
    "_OBJCOPY",
    "_OBJDUMP",
    "_EXTERNAL_LIT",
    "CLANG_TIDY",
    "_CPPCHECK",
    "_CPPLINT",
    "_INCLUDE_WHAT_YOU_USE",
    "_EXE",
    "_TOOL_DIR",
    "LLVM_CONFIG",
    "LLVM_CONFIG_PATH",
];
/// Compiler options that load or run something.
const PROGRAM_OPTIONS: [&str; 5] = [
    "-fplugin=",
    "-fpass-plugin=",
    "-wrapper",
    "--ld-path=",
    "-fuse-ld=/",
];

/// Something to know about one option.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Note {
    /// What there is to know.
    pub kind: NoteKind,
    /// The option, as it was pasted.
    pub argument: String,
}

/// Why an option is pointed out. It displays as a heading.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
#[allow(missing_docs, reason = "each heading describes its variant")]
pub enum NoteKind {
    MissingFile,
    OtherGenerator,
    Stray,
    Variable,
    Program,
    ForeignTriple,
    MissingPath,
    Unexpanded,
    Rejoined,
    UnknownSource,
    NoValue,
    Comment,
    AfterEnd,
    FilledIn,
    GuessedSource,
}

impl NoteKind {
    pub(super) fn is_left_out(self) -> bool {
        self <= Self::Variable || matches!(self, Self::NoValue | Self::Comment | Self::AfterEnd)
    }
}

impl fmt::Display for NoteKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::MissingFile => "Left out, because the file is not here",
            Self::OtherGenerator => "Left out, because the build uses Ninja",
            Self::Stray => "Left out, because it is neither a whole option nor the source",
            Self::Variable => "Left out, because a profile sets no environment variable",
            Self::NoValue => "Left out, because the text does not say what it stands for",
            Self::Comment => "Left out, because it is in a comment",
            Self::AfterEnd => "Left out, because the command ends before it",
            Self::FilledIn => "Filled in with the one value that the text gives",
            Self::GuessedSource => "Taken for the source directory",
            Self::Program => "Kept, and names a program or script that will run",
            Self::ForeignTriple => "Kept, and names a system other than this one",
            Self::MissingPath => "Kept, and names a path that is not here",
            Self::Unexpanded => "Kept as text, where their shell may have expanded it",
            Self::Rejoined => "Read as one value, although it had no quotes",
            Self::UnknownSource => "Taken for the llvm directory, since it names no subproject",
        })
    }
}

/// What stands out in a variable that is kept, given its value in the profile.
pub(super) fn about(name: &str, value: &str) -> impl Iterator<Item = NoteKind> {
    let is_missing = |path: &str| {
        let is_absolute = path.starts_with('/') || matches!(path.get(1..3), Some(":\\" | ":/"));
        is_absolute && !name.contains("FLAGS") && !Utf8Path::new(path).exists()
    };
    let text = theirs(value);
    let found = [
        (NoteKind::Program, names_program(name, value)),
        (NoteKind::ForeignTriple, is_foreign(name, value, ARCH, OS)),
        (NoteKind::MissingPath, value.split(';').any(is_missing)),
        (
            NoteKind::Unexpanded,
            text.contains(['$', '`'])
                || text.starts_with('~')
                || stand_in::all(&text).next().is_some(),
        ),
    ];
    found
        .into_iter()
        .filter_map(|(kind, holds)| holds.then_some(kind))
}

/// Whether a variable cannot work with this value in the profile, which stood for another.
pub(super) fn lacks_value(name: &str, value: &str) -> bool {
    let text = theirs(value);
    let must_be_real = name == "CMAKE_BUILD_TYPE" || is_for_program(name) || is_for_triple(name);
    stand_in::is_in(name)
        || stand_in::is_unfilled(&text)
        || (must_be_real && stand_in::is_in(&text))
}

/// A value in which our placeholders, and the linker's, no longer look like variables.
fn theirs(value: &str) -> String {
    value.replace("${HD_", "").replace("$ORIGIN", "")
}

/// CMake's spellings of true and false.
pub(super) fn boolean(value: &str) -> Option<bool> {
    match value.to_ascii_uppercase().as_str() {
        "ON" | "YES" | "TRUE" | "Y" | "1" => Some(true),
        "OFF" | "NO" | "FALSE" | "N" | "0" => Some(false),
        _ => None,
    }
}

fn is_for_program(name: &str) -> bool {
    PROGRAM_SUFFIXES.iter().any(|end| name.ends_with(end))
}

fn is_for_triple(name: &str) -> bool {
    matches!(name, "LLVM_HOST_TRIPLE" | "LLVM_DEFAULT_TARGET_TRIPLE")
        || name.ends_with("_COMPILER_TARGET")
}

fn names_program(name: &str, value: &str) -> bool {
    (is_for_program(name) && !value.is_empty() && boolean(value).is_none())
        || PROGRAM_OPTIONS.iter().any(|option| value.contains(option))
}

fn is_foreign(name: &str, value: &str, arch: &str, os: &str) -> bool {
    let value = value.to_ascii_lowercase();
    let same_os = match os {
        "macos" => value.contains("darwin") || value.contains("macos"),
        "windows" => value.contains("win32") || value.contains("mingw") || value.contains(os),
        _ => value.contains(os) && !value.contains("android"),
    };
    let same_arch = arch
        == match value.split('-').next().unwrap_or("") {
            "amd64" => "x86_64",
            "arm64" => "aarch64",
            "i386" | "i486" | "i586" | "i686" => "x86",
            "powerpc64le" => "powerpc64",
            other => other,
        };
    let differs = (is_for_triple(name) && !(same_arch && same_os))
        || (name == "CMAKE_SYSTEM_NAME" && !same_os)
        || (name == "CMAKE_SYSTEM_PROCESSOR" && !same_arch);
    differs && !value.is_empty()
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_triple_is_foreign_by_its_processor_or_system_but_not_its_vendor() {
        let foreign = |triple, arch, os| super::is_foreign("LLVM_HOST_TRIPLE", triple, arch, os);
        assert!(!foreign("x86_64-pc-linux-gnu", "x86_64", "linux"));
        assert!(!foreign("x86_64-redhat-linux", "x86_64", "linux"));
        assert!(!foreign("arm64-apple-darwin24", "aarch64", "macos"));
        assert!(foreign("i686-pc-linux-gnu", "x86_64", "linux"));
        assert!(foreign("x86_64-pc-windows-msvc", "x86_64", "linux"));
        assert!(foreign("aarch64-linux-android", "aarch64", "linux"));
    }
}
