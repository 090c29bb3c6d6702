//! What the install scripts that CMake generates copy from.

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use crate::Result;

const NAME: &str = "cmake_install.cmake";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Scripts {
    /// Of the text of them all.
    pub digest: String,
    /// The files and directories that they read outside the tree.
    pub sources: Vec<Utf8PathBuf>,
    /// Those inside it.
    #[serde(skip)]
    pub products: Vec<Utf8PathBuf>,
}

impl Scripts {
    pub(super) fn read(dir: &Utf8Path, prefix: &Utf8Path) -> Result<Self> {
        let (mut found, mut digest) = (Self::default(), sha1_smol::Sha1::new());
        let mut unread = vec![dir.join(NAME)];
        while let Some(script) = unread.pop() {
            let bytes = fs_err::read(script)?;
            digest.update(&bytes);
            for path in String::from_utf8_lossy(&bytes)
                .lines()
                .flat_map(paths_read_by)
            {
                let list = match path {
                    _ if path.starts_with(prefix) && !dir.starts_with(prefix) => continue,
                    _ if !path.starts_with(dir) => &mut found.sources,
                    _ if path.ends_with(NAME) && path.exists() => &mut unread,
                    _ => &mut found.products,
                };
                list.push(path.into());
            }
        }
        found.digest = digest.hexdigest();
        Ok(found)
    }
}

/// CMake quotes every path, and gives each of a long list its own line.
fn paths_read_by(line: &str) -> impl Iterator<Item = &Utf8Path> {
    let line = line.trim_start();
    let list = match line.split_once(" FILES ") {
        Some((_, files)) if line.starts_with("file(INSTALL ") => files,
        _ if line.starts_with('"') || line.starts_with("include(\"") => line,
        _ => "",
    };
    let quoted = list.split('"').nth(1).map(Utf8Path::new);
    quoted.into_iter().filter(|path| path.is_absolute())
}
