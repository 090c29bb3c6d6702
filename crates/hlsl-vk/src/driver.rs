use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use serde::Deserialize;

use crate::{DRIVER_FILES, ICD_FILENAMES, architecture};

pub(crate) const LAVAPIPE: &str = "lavapipe";

/// The loader applies these to `VK_DRIVER_FILES` too, and would be left with
/// no driver at all.
pub(crate) const FILTERS: [&str; 2] = ["VK_LOADER_DRIVERS_SELECT", "VK_LOADER_DRIVERS_DISABLE"];

/// One driver manifest, usable or not.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Driver {
    name: String,
    manifest: Utf8PathBuf,
    library: Option<Utf8PathBuf>,
    problem: Option<Problem>,
}

/// Why the loader could not use a manifest.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Problem {
    #[error("there is no such file")]
    Missing,
    #[error("it is unreadable: {0}")]
    Unreadable(String),
    #[error("it is malformed: {0}")]
    Malformed(String),
    #[error("its library {0} is missing")]
    MissingLibrary(Utf8PathBuf),
    #[error("it is for another architecture ({0})")]
    OtherArchitecture(String),
    #[error("the loader reads only manifests whose names end in .json")]
    NotJson,
    #[error("its path holds the character that separates the loader's list of manifests")]
    SeparatorInPath,
    #[error("the loader cannot load its library: {0}")]
    Refused(String),
}

#[derive(Deserialize)]
struct Manifest {
    #[serde(rename = "ICD")]
    icd: Icd,
}

#[derive(Deserialize)]
struct Icd {
    library_path: Utf8PathBuf,
    library_arch: Option<String>,
}

impl Driver {
    /// Reads the manifest at an absolute path.
    pub(crate) fn read(manifest: Utf8PathBuf) -> Self {
        let mut driver = Self {
            name: short_name(&manifest),
            manifest,
            library: None,
            problem: None,
        };
        driver.problem = driver.inspect().err();
        driver
    }

    /// The short name, from the manifest's file name: `lavapipe`, `radeon`,
    /// `intel_hasvk`. Several manifests may share one.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// The manifest's path.
    pub fn manifest(&self) -> &Utf8Path {
        &self.manifest
    }

    /// The driver's library: a path, or a bare name for the system's library
    /// search, which only a probe can check.
    pub fn library(&self) -> Option<&Utf8Path> {
        self.library.as_deref()
    }

    /// What stops it from being chosen.
    pub fn problem(&self) -> Option<&Problem> {
        self.problem.as_ref()
    }

    /// Whether the system searches for its library, so that no file shows if it is there.
    pub(crate) fn is_searched_for(&self) -> bool {
        self.library().is_some_and(|library| {
            // The dynamic linker expands these, which multilib packages use.
            let text = library.as_str().replace('{', "");
            let has_token = ["$LIB", "$PLATFORM", "$ORIGIN"].map(|token| text.contains(token));
            !text.contains(std::path::is_separator) || has_token.contains(&true)
        })
    }

    pub(crate) fn refuse(&mut self, why: &str) {
        self.problem = Some(Problem::Refused(why.into()));
    }

    /// Makes this the only driver that the loader sees.
    pub(crate) fn pin(&self, env: &mut Environment) {
        env.set(DRIVER_FILES, &self.manifest);
        env.set(ICD_FILENAMES, &self.manifest);
        FILTERS.into_iter().for_each(|filter| env.remove(filter));
    }

    fn inspect(&mut self) -> Result<(), Problem> {
        let other_architecture = |found: Option<String>| {
            found.map_or(Ok(()), |name| Err(Problem::OtherArchitecture(name)))
        };
        let Manifest { icd } = read_json(&self.manifest)?;
        if icd.library_path.as_str().is_empty() {
            return Err(Problem::Malformed("`library_path` is empty".into()));
        }
        let is_bare = !icd.library_path.as_str().contains(std::path::is_separator);
        self.library = Some(if is_bare {
            icd.library_path
        } else {
            // The loader does not follow a symlinked manifest to its directory.
            self.manifest.with_file_name(icd.library_path)
        });
        other_architecture(architecture::foreign_by_name(&self.manifest))?;
        other_architecture((icd.library_arch.as_deref()).and_then(architecture::foreign_by_bits))?;
        if let Some(library) = self.library().filter(|_| !self.is_searched_for()) {
            if !library.is_file() {
                return Err(Problem::MissingLibrary(library.into()));
            }
            other_architecture(architecture::foreign_by_library(library))?;
        }
        if self.manifest.extension() != Some("json") {
            return Err(Problem::NotJson);
        }
        if std::env::split_paths(&self.manifest).count() > 1 {
            return Err(Problem::SeparatorInPath);
        }
        Ok(())
    }
}

/// Reads a driver's or a layer's manifest.
pub(crate) fn read_json<T: serde::de::DeserializeOwned>(path: &Utf8Path) -> Result<T, Problem> {
    if path.exists() && !path.is_file() {
        return Err(Problem::Unreadable("not a regular file".into()));
    }
    let text = hlsl_fs::read_text(path)
        .map_err(|cause| Problem::Unreadable(cause.to_string()))?
        .ok_or(Problem::Missing)?;
    hlsl_fs::check_nesting(text.as_bytes(), path)
        .map_err(|cause| Problem::Unreadable(cause.to_string()))?;
    serde_json::from_str(&text).map_err(|cause| Problem::Malformed(cause.to_string()))
}

fn short_name(manifest: &Utf8Path) -> String {
    let stem = manifest.file_stem().unwrap_or_default();
    let before = |mark| stem.split_once(mark).map(|(name, _)| name);
    let name = before("_icd").or_else(|| before("."));
    usual_name(name.filter(|name| !name.is_empty()).unwrap_or(stem))
}

/// The name that people use for a driver, given that or its file's.
pub(crate) fn usual_name(name: &str) -> String {
    match name.to_lowercase().as_str() {
        "lvp" => LAVAPIPE,
        // The vendors' Windows manifests.
        "nv-vk64" => "nvidia",
        "igvk64" => "intel",
        "amd-vulkan64" => "amd",
        other => other,
    }
    .into()
}
