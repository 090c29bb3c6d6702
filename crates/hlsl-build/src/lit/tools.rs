//! What to build for some tests of LLVM or DXC. A test must never run a stale
//! program, so any doubt means the whole `*-test-depends`.

use std::collections::BTreeSet;

use camino::{Utf8Path, Utf8PathBuf};

use super::run_lines;
use crate::watch::files_at;
use crate::{Error, Result, Tree};

/// What the configurations of LLVM's and Clang's suites look for as they start.
const TO_START: [&str; 4] = ["FileCheck", "count", "not", "llvm-config"];
const TO_START_IN_DXC: [&str; 7] = ["dxc", "dxv", "dxa", "dxl", "dxr", "dxopt", "dxildll"];

const LOCAL_CONFIG: &str = "lit.local.cfg";

/// With one of these, a directory's configuration looks at programs for itself.
const ACTIVE_CONFIG: [&str; 4] = ["test_format", "which(", "subprocess", "tools_dir"];

/// The targets that some tests need.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Tools {
    /// For Ninja, in order.
    pub targets: Vec<String>,
    /// Why more is built, or run, than the tests seem to need.
    pub notes: Vec<String>,
}

impl Tree {
    /// Refuses a source path that is in none of the tree's suites.
    pub fn check_test_path(&self, path: &Utf8Path) -> Result<()> {
        match self.unit_tests(path)? {
            Some(_) => Ok(()),
            None => self.tools_target(path).map(drop),
        }
    }

    /// What the tests at these source paths need. For a tree that is not
    /// configured yet, these are the usual names.
    pub fn tools_for(&self, paths: &[Utf8PathBuf]) -> Result<Tools> {
        let known = match self.targets() {
            Err(Error::NotConfigured { .. }) => None,
            targets => Some(BTreeSet::from_iter(targets?.into_iter().map(|it| it.0))),
        };
        let (mut targets, mut notes) = (BTreeSet::new(), Vec::new());
        for path in paths {
            if let Some(unit) = self.unit_tests(path)? {
                targets.extend(unit.targets);
                notes.extend(unit.note);
                continue;
            }
            let whole = self.tools_target(path)?;
            let exists = |name: &String| known.as_ref().is_none_or(|it| it.contains(name));
            match self.programs_of(path, &whole) {
                Ok(programs) => targets.extend(programs.into_iter().filter(exists)),
                Err(doubt) if targets.insert(whole.clone()) => {
                    notes.push(format!("all of {whole} is built, since {doubt}"));
                }
                Err(_) => {}
            }
        }
        let targets = targets.into_iter().collect();
        Ok(Tools { targets, notes })
    }

    /// The error says what is in doubt.
    fn programs_of(&self, path: &Utf8Path, whole: &str) -> Result<BTreeSet<String>, String> {
        let is_dxc = !self.is_of_llvm();
        let own: &[&str] = match whole {
            "clang-test-depends" if is_dxc => &TO_START_IN_DXC,
            "clang-test-depends" => &["clang"],
            "llvm-test-depends" => &[],
            _ => return Err("it is not known what this suite runs".into()),
        };
        let mut programs = BTreeSet::from_iter(TO_START.iter().chain(own).map(|&it| it.to_owned()));
        let above = path
            .ancestors()
            .skip(1)
            .take_while(|it| *it != self.checkout());
        let configs = above.map(|dir| dir.join(LOCAL_CONFIG));
        let is_data = |file: &Utf8PathBuf| {
            file.strip_prefix(path)
                .is_ok_and(|it| it.iter().any(|it| it == "Inputs"))
        };
        let files = files_at(&[path.into()])
            .into_iter()
            .filter(|it| !is_data(it));
        for file in configs.filter(|it| it.exists()).chain(files) {
            let shown = file.strip_prefix(self.checkout()).unwrap_or(&file);
            let bytes = std::fs::read(&file).map_err(|_| format!("{shown} cannot be read"))?;
            let text = String::from_utf8_lossy(&bytes);
            let found = match file.file_name() {
                Some("lit.cfg" | "lit.cfg.py") => {
                    return Err(format!("{shown} is a whole suite's"));
                }
                Some(LOCAL_CONFIG) => self.programs_of_config(&text),
                _ => run_lines::programs(&text, &file)
                    .map(|found| found.into_iter().map(Into::into).collect()),
            };
            programs.extend(found.map_err(|word| format!("{shown} has `{word}`"))?);
        }
        Ok(programs)
    }

    /// A substitution may stand for any program that its file names.
    fn programs_of_config(&self, config: &str) -> Result<Vec<String>, String> {
        if let Some(word) = ACTIVE_CONFIG.into_iter().find(|it| config.contains(it)) {
            return Err(word.into());
        }
        let is_program = |word: &&str| {
            run_lines::self_contained(word).is_some() || self.dir().join("bin").join(word).is_file()
        };
        let words = config.split(|it: char| !it.is_alphanumeric() && !"-_".contains(it));
        let programs = words
            .filter(|_| config.contains("substitutions"))
            .filter(is_program);
        Ok(programs.map(Into::into).collect())
    }
}
