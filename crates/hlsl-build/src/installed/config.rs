//! What an installation's `LLVMConfig.cmake` says of it. The file is
//! generated, with one `set(NAME VALUE)` a line, so reading it needs no CMake.

use camino::{Utf8Path, Utf8PathBuf};

use super::Rejection;

pub(super) const FILE_NAME: &str = "LLVMConfig.cmake";

/// Where the file is below an installation's root: nearly everywhere, and on
/// Fedora.
const DIRECTORIES: [&str; 2] = ["lib/cmake/llvm", "lib64/cmake/llvm"];

#[derive(Clone, Debug)]
pub(super) struct Config {
    /// The real directory of the file.
    pub dir: Utf8PathBuf,
    text: String,
}

impl Config {
    pub(super) fn read(root: &Utf8Path) -> Result<Self, Rejection> {
        let unreadable = |cause: hlsl_fs::Error| Rejection::Unreadable {
            cause: cause.to_string(),
        };
        let mut files = DIRECTORIES.iter().map(|dir| root.join(dir).join(FILE_NAME));
        let file = files.find(|file| file.is_file()).ok_or(Rejection::Lacks {
            names: vec![format!("{}/{FILE_NAME}", DIRECTORIES[0])],
        })?;
        let mut dir = hlsl_fs::canonicalize(&file).map_err(unreadable)?;
        dir.pop();
        let text = hlsl_fs::read_text(&file).map_err(unreadable)?;
        let text = text.unwrap_or_default();
        Ok(Self { dir, text })
    }

    /// A variable's text, which is empty when it is not set.
    pub(super) fn get(&self, name: &str) -> &str {
        let start = format!("set({name} ");
        let mut lines = self.text.lines();
        let value = lines.find_map(|line| line.trim().strip_prefix(&start)?.strip_suffix(')'));
        value.unwrap_or("").trim_matches('"')
    }

    pub(super) fn is_on(&self, name: &str) -> bool {
        let value = self.get(name);
        let spellings = ["1", "ON", "YES", "TRUE", "Y"];
        spellings.iter().any(|on| on.eq_ignore_ascii_case(value))
    }

    pub(super) fn has_back_end(&self, name: &str) -> bool {
        let mut targets = self.get("LLVM_TARGETS_TO_BUILD").split(';');
        targets.any(|target| target == name)
    }

    /// A variable that holds a directory.
    pub(super) fn path(&self, name: &str) -> Utf8PathBuf {
        // Nix spreads LLVM over several store paths and spells the prefix out.
        // Elsewhere the file works it out from its own place.
        let prefix = match self.get("LLVM_INSTALL_PREFIX") {
            "" => self.dir.ancestors().nth(3).map_or("", Utf8Path::as_str),
            spelt_out => spelt_out,
        };
        let suffix = self.get("LLVM_LIBDIR_SUFFIX");
        let value = self.get(name).replace("${LLVM_LIBDIR_SUFFIX}", suffix);
        self.dir
            .join(value.replace("${LLVM_INSTALL_PREFIX}", prefix))
    }
}
