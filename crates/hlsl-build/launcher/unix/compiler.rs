//! Which options a compiler understands.

use std::path::Path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Family {
    /// Clang 12 or later, which has `-ffile-compilation-dir`.
    Clang,
    Gcc,
    Unknown,
}

impl Family {
    /// Reads what CMake found out about `compiler`, which is quicker than asking it.
    pub(crate) fn of(compiler: &Path, build: &Path) -> Self {
        let entries = build.join("CMakeFiles").read_dir().into_iter().flatten();
        // The directory is named after CMake's version.
        let versions = entries.flatten().filter(|entry| {
            let name = entry.file_name();
            name.as_encoded_bytes()[0].is_ascii_digit()
        });
        let files = versions.flat_map(|dir| {
            ["CXX", "C"].map(|language| dir.path().join(format!("CMake{language}Compiler.cmake")))
        });
        let mut texts = files.filter_map(|file| std::fs::read_to_string(file).ok());
        let text = texts.find(|text| compiler.as_os_str() == value(text, "COMPILER"));
        text.map_or(Self::Unknown, |text| Self::described_by(&text))
    }

    fn described_by(text: &str) -> Self {
        let major = value(text, "COMPILER_VERSION").split('.').next();
        let is_new = major.and_then(|it| it.parse::<u32>().ok()) >= Some(12);
        match value(text, "COMPILER_ID") {
            _ if value(text, "SIMULATE_ID") == "MSVC" => Self::Unknown,
            "GNU" => Self::Gcc,
            id if id.ends_with("Clang") && is_new => Self::Clang,
            _ => Self::Unknown,
        }
    }
}

/// The value in the first `set(CMAKE_<language>_<name> "value")`.
fn value<'a>(text: &'a str, name: &str) -> &'a str {
    let rest = text
        .split_once(&format!("_{name} \""))
        .unwrap_or_default()
        .1;
    rest.split_once("\")").unwrap_or_default().0
}

#[test]
fn an_old_clang_and_one_that_acts_as_msvc_get_no_options() {
    let family = |id, version, simulated| {
        Family::described_by(&format!(
            "set(CMAKE_C_COMPILER_ID \"{id}\")\nset(CMAKE_C_COMPILER_VERSION \"{version}\")\n\
             set(CMAKE_C_SIMULATE_ID \"{simulated}\")\n"
        ))
    };
    assert_eq!(family("AppleClang", "15.0.0", ""), Family::Clang);
    assert_eq!(family("GNU", "9.4.0", ""), Family::Gcc);
    assert_eq!(family("Clang", "11.0.1", ""), Family::Unknown);
    assert_eq!(family("Clang", "22.1.0", "MSVC"), Family::Unknown);
}
