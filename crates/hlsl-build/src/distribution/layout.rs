//! What some components of a tree would install, found out with nothing copied:
//! their install scripts run in a scratch prefix, and leave only symlinks there.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_process::Process;
use serde::{Deserialize, Serialize};

use super::scripts::Scripts;
use crate::fingerprint::Fingerprint;
use crate::inputs::MANIFEST;
use crate::watch::files_at;
use crate::{Error, Result, Tree, orphans};

/// In the tree.
const STAGE: &str = "hd-stage";

const EXPORTS: &str = "lib/cmake/llvm/LLVMExports";

#[derive(Clone, Default, Serialize, Deserialize)]
pub(super) struct Layout {
    /// Each file by its path from the prefix.
    pub entries: BTreeMap<Utf8PathBuf, Entry>,
    components: Vec<String>,
    manifest: Fingerprint,
    /// Of the rules, which most configures leave as they are.
    rules: String,
    /// The files and directories that the scripts install from.
    read: Vec<Utf8PathBuf>,
    /// Whether a script wrote a file itself, which may then hold any of those.
    has_copies: bool,
    /// Of their names, and with copies of their contents too.
    digest: String,
}

#[derive(Clone, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Entry {
    File(Utf8PathBuf),
    Symlink(Utf8PathBuf),
}

impl Layout {
    pub(super) fn find(
        tree: &Tree,
        components: &[String],
        env: &Environment,
        cancelled: &dyn Fn() -> bool,
    ) -> Result<Self> {
        let (dir, stage) = (tree.dir(), tree.dir().join(STAGE));
        let scripts = Scripts::of_components(dir, components)?;
        let mut layout = Self {
            components: components.into(),
            manifest: Fingerprint::of(&dir.join(MANIFEST)),
            rules: rules(dir, &scripts),
            read: [&scripts.sources[..], &scripts.products].concat(),
            ..Self::default()
        };
        let digests = [false, true].map(|with_contents| layout.survey(with_contents));
        hlsl_fs::remove_tree(&stage)?;
        run_scripts(tree, &scripts, &stage, env, cancelled)?;
        for found in walkdir::WalkDir::new(&stage).into_iter().flatten() {
            let path = Utf8Path::from_path(found.path()).filter(|_| !found.file_type().is_dir());
            let Some(path) = path else { continue };
            let is_read = |file: &Utf8Path| layout.read.iter().any(|it| file.starts_with(it));
            let entry = match path.read_link_utf8() {
                Ok(target) if is_read(&target) => Entry::File(target),
                Ok(target) => Entry::Symlink(target),
                Err(_) => {
                    layout.has_copies = true;
                    Entry::File(path.into())
                }
            };
            let name = path.strip_prefix(&stage).unwrap_or(path);
            layout.entries.insert(name.into(), entry);
        }
        layout.digest = digests[usize::from(layout.has_copies)].clone();
        layout.export_every_library(dir, &stage)?;
        Ok(layout)
    }

    /// The package that a tree installs has only the targets that the tree's own
    /// list of components names. That of the tree itself has them all.
    fn export_every_library(&mut self, dir: &Utf8Path, stage: &Utf8Path) -> Result<()> {
        let name = Utf8PathBuf::from(format!("{EXPORTS}.cmake"));
        if self.entries.contains_key(&name) && dir.join(&name).exists() {
            let own = fs_err::read_to_string(dir.join(&name))?;
            let moved = own.replace(&format!("\"{dir}/"), "\"${LLVM_INSTALL_PREFIX}/");
            let file = stage.join("exports.cmake");
            fs_err::write(&file, moved)?;
            (self.entries).retain(|name, _| !name.as_str().starts_with(EXPORTS));
            self.entries.insert(name, Entry::File(file));
        }
        Ok(())
    }

    /// Whether it was found with the tree's present configuration.
    pub(super) fn is_of(&self, tree: &Tree, components: &[String]) -> bool {
        self.components == components
            && self.manifest == Fingerprint::of(&tree.dir().join(MANIFEST))
    }

    /// Whether the scripts would install these same files now.
    pub(super) fn holds(&self, tree: &Tree, components: &[String]) -> bool {
        let stage = tree.dir().join(STAGE);
        let is_lost = |entry: &Entry| matches!(entry, Entry::File(it) if it.starts_with(&stage) && !it.exists());
        if self.entries.values().any(is_lost) {
            return false;
        }
        let has_same_rules = || {
            let scripts = Scripts::of_components(tree.dir(), components);
            scripts.is_ok_and(|it| {
                self.components == components && self.rules == rules(tree.dir(), &it)
            })
        };
        (self.is_of(tree, components) || has_same_rules())
            && self.digest == self.survey(self.has_copies)
    }

    fn survey(&self, with_contents: bool) -> String {
        let (mut files, mut digest) = (files_at(&self.read), sha1_smol::Sha1::new());
        files.sort_unstable_by(|one, other| one.as_str().cmp(other.as_str()));
        for file in files {
            let fingerprint = with_contents.then(|| Fingerprint::of(&file));
            digest.update(
                format!("{file}\0{}\0", fingerprint.unwrap_or_default().as_str()).as_bytes(),
            );
        }
        digest.hexdigest()
    }
}

fn rules(dir: &Utf8Path, scripts: &Scripts) -> String {
    let exports = std::fs::read(dir.join(format!("{EXPORTS}.cmake"))).unwrap_or_default();
    scripts.digest.clone() + &sha1_smol::Sha1::from(exports).hexdigest()
}

/// Runs only the scripts that have these components, of LLVM's thousand.
fn run_scripts(
    tree: &Tree,
    scripts: &Scripts,
    stage: &Utf8Path,
    env: &Environment,
    cancelled: &dyn Fn() -> bool,
) -> Result<()> {
    let mut driver = format!("set(CMAKE_INSTALL_PREFIX [==[{stage}]==])\n");
    driver += "set(CMAKE_INSTALL_LOCAL_ONLY ON)\n";
    for (component, script) in &scripts.components {
        driver += &format!("set(CMAKE_INSTALL_COMPONENT {component})\ninclude([==[{script}]==])\n");
    }
    let file = stage.with_extension("cmake");
    fs_err::write(&file, driver)?;
    let mut cmake = env.command("cmake");
    cmake.arg("-P").arg(file).current_dir(tree.dir());
    cmake.env("CMAKE_INSTALL_MODE", "ABS_SYMLINK");
    cmake.env(orphans::MARKER, tree.dir());
    match Process::new(&mut cmake).cancel_when(cancelled).output() {
        _ if cancelled() => Err(Error::Interrupted),
        Ok(ran) if ran.status.success() => Ok(()),
        Ok(ran) => Err(Error::NotStaged {
            dir: tree.dir().into(),
            stderr: String::from_utf8_lossy(&ran.stderr).trim_end().into(),
        }),
        Err(error) => Err(std::io::Error::from(error).into()),
    }
}
