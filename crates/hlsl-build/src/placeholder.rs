use std::collections::BTreeMap;

use crate::{Error, Result};

/// A value that a template asks for, as `$HD_NAME` or `${HD_NAME}`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Placeholder {
    /// `HD_BUILD_TYPE`.
    BuildType,
    /// `HD_BUILD_DIR`.
    BuildDir,
    /// `HD_INSTALL_PREFIX`.
    InstallPrefix,
    /// `HD_LLVM_SRC`, the top of an llvm-project checkout.
    LlvmSrc,
    /// `HD_LLVM_CMAKE_DIR`, a distribution's `lib/cmake/llvm`.
    LlvmCmakeDir,
    /// `HD_DXC_SRC`.
    DxcSrc,
    /// `HD_DXC_BIN_DIR`, the directory that holds `dxc`.
    DxcBinDir,
    /// `HD_OFFLOAD_SRC`.
    OffloadSrc,
    /// `HD_GOLDEN_DIR`.
    GoldenDir,
}

#[derive(Clone, Copy)]
pub(crate) enum Piece<'a> {
    Text(&'a str),
    Value(Placeholder),
}

const NAMES: [(&str, Piece<'static>); 11] = [
    ("HD_BUILD_TYPE", Piece::Value(Placeholder::BuildType)),
    ("HD_BUILD_DIR", Piece::Value(Placeholder::BuildDir)),
    (
        "HD_INSTALL_PREFIX",
        Piece::Value(Placeholder::InstallPrefix),
    ),
    ("HD_LLVM_SRC", Piece::Value(Placeholder::LlvmSrc)),
    ("HD_LLVM_CMAKE_DIR", Piece::Value(Placeholder::LlvmCmakeDir)),
    ("HD_DXC_SRC", Piece::Value(Placeholder::DxcSrc)),
    ("HD_DXC_BIN_DIR", Piece::Value(Placeholder::DxcBinDir)),
    ("HD_OFFLOAD_SRC", Piece::Value(Placeholder::OffloadSrc)),
    ("HD_GOLDEN_DIR", Piece::Value(Placeholder::GoldenDir)),
    ("HD_SEMI", Piece::Text(";")),
    ("HD_DOLLAR", Piece::Text("$")),
];

/// The values of one invocation. A placeholder may have none.
#[derive(Clone, Debug, Default)]
pub struct Placeholders(pub(crate) BTreeMap<Placeholder, String>);

impl Placeholders {
    /// Gives a placeholder its value.
    pub fn with(mut self, placeholder: Placeholder, value: impl AsRef<str>) -> Self {
        // CMake reads a backslash as an escape, on Windows too.
        let value = value.as_ref().replace(std::path::MAIN_SEPARATOR, "/");
        self.0.insert(placeholder, value);
        self
    }

    /// Takes a placeholder's value away.
    #[must_use]
    pub fn without(mut self, placeholder: Placeholder) -> Self {
        self.0.remove(&placeholder);
        self
    }

    /// A placeholder's value.
    pub fn get(&self, placeholder: Placeholder) -> Option<&str> {
        self.0.get(&placeholder).map(String::as_str)
    }

    /// The word filled in, or `None` when a placeholder in it has no value.
    pub(crate) fn fill(&self, word: &str) -> Option<String> {
        let pieces = parse(word, "").ok()?.into_iter();
        pieces
            .map(|piece| match piece {
                Piece::Text(text) => Some(text),
                Piece::Value(placeholder) => self.get(placeholder),
            })
            .collect()
    }
}

/// Splits a word at its placeholders. Any other `$` is text.
pub(crate) fn parse<'a>(word: &'a str, origin: &str) -> Result<Vec<Piece<'a>>> {
    let mut pieces = Vec::new();
    let mut rest = word;
    while let Some((before, after)) = rest.split_once('$') {
        pieces.push(Piece::Text(before));
        let braced = after.strip_prefix('{');
        let from_name = braced.unwrap_or(after);
        if !from_name.starts_with("HD_") {
            pieces.push(Piece::Text("$"));
            rest = after;
            continue;
        }
        let end = from_name.find(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let (name, after_name) = from_name.split_at(end.unwrap_or(from_name.len()));
        let known = NAMES.iter().find(|(known, _)| *known == name);
        pieces.push(
            known
                .map(|&(_, piece)| piece)
                .ok_or_else(|| Error::UnknownPlaceholder {
                    name: name.into(),
                    origin: origin.into(),
                    near: hlsl_fs::near_misses(name, NAMES.map(|(known, _)| known)),
                })?,
        );
        rest = match braced {
            None => after_name,
            Some(_) => after_name
                .strip_prefix('}')
                .ok_or_else(|| Error::UnclosedPlaceholder {
                    argument: word.into(),
                    origin: origin.into(),
                })?,
        };
    }
    pieces.push(Piece::Text(rest));
    Ok(pieces)
}
