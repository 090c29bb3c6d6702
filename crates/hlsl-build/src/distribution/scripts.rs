//! What the install scripts that CMake generates copy from.

use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use crate::Result;

const NAME: &str = "cmake_install.cmake";

#[derive(Default, Serialize, Deserialize)]
pub(super) struct Scripts {
    /// Of the text of them all, or of the rules of the components that were asked for.
    pub digest: String,
    /// The files and directories that they read outside the tree.
    pub sources: Vec<Utf8PathBuf>,
    /// Those inside it.
    #[serde(skip)]
    pub products: Vec<Utf8PathBuf>,
    /// Each component that was asked for, with each script that installs some of it.
    #[serde(skip)]
    pub components: Vec<(String, Utf8PathBuf)>,
}

impl Scripts {
    pub(super) fn read(dir: &Utf8Path, prefix: &Utf8Path) -> Result<Self> {
        let is_installed = |path: &Utf8Path| path.starts_with(prefix) && !dir.starts_with(prefix);
        Self::scan(dir, None, is_installed)
    }

    /// Only what these components read.
    pub(super) fn of_components(dir: &Utf8Path, components: &[String]) -> Result<Self> {
        Self::scan(dir, Some(components), |_| false)
    }

    fn scan(
        dir: &Utf8Path,
        wanted: Option<&[String]>,
        is_left_out: impl Fn(&Utf8Path) -> bool,
    ) -> Result<Self> {
        let (mut found, mut digest) = (Self::default(), sha1_smol::Sha1::new());
        let mut unread = vec![dir.join(NAME)];
        while let Some(script) = unread.pop() {
            let (bytes, mut is_wanted) = (fs_err::read(&script)?, wanted.is_none());
            if is_wanted {
                digest.update(&bytes);
            }
            for line in String::from_utf8_lossy(&bytes).lines() {
                if let Some((wanted, component)) = wanted.zip(component_begun_by(line)) {
                    let pair = (component.to_owned(), script.clone());
                    is_wanted = wanted.contains(&pair.0);
                    (found.components)
                        .extend((is_wanted && !found.components.contains(&pair)).then_some(pair));
                }
                // What follows the last rule is about the subdirectories.
                is_wanted &=
                    wanted.is_none() || !line.starts_with("if(NOT CMAKE_INSTALL_LOCAL_ONLY)");
                if is_wanted && wanted.is_some() {
                    digest.update(line.as_bytes());
                }
                for path in paths_read_by(line).filter(|path| !is_left_out(path)) {
                    let list = match path {
                        _ if path.starts_with(dir) && path.ends_with(NAME) && path.exists() => {
                            &mut unread
                        }
                        _ if !is_wanted => continue,
                        _ if path.starts_with(dir) => &mut found.products,
                        _ => &mut found.sources,
                    };
                    list.push(path.into());
                }
            }
        }
        found.digest = digest.hexdigest();
        Ok(found)
    }
}

fn component_begun_by(line: &str) -> Option<&str> {
    let rest = line.strip_prefix("if(CMAKE_INSTALL_COMPONENT STREQUAL \"")?;
    rest.split('"').next()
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
