//! What a checkout of the offload suite will stop for, found out before LLVM has
//! been built for it.

use camino::Utf8Path;
use hlsl_fs::Environment;

use super::{Program, Trial, required_cmake};
use crate::Configuration;

/// The needs that one checkout states.
#[derive(Clone, Debug)]
pub struct SuiteNeeds {
    cmake: Option<String>,
    gpu_api: bool,
    packages: Vec<&'static str>,
}

/// Something that the suite needs, and this machine lacks.
#[derive(Clone, Debug, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "each message describes its variant")]
pub enum Unmet {
    #[error("CMake {needed}, and {} is {}", found.path, found.version)]
    #[non_exhaustive]
    Cmake { needed: String, found: Program },
    #[error("a GPU API, and CMake finds no Vulkan headers")]
    GpuApi,
    #[error("Metal's shader converter, and CMake does not find libmetalirconverter")]
    MetalConverter,
    #[error("{}, which {} lacks", packages.join(" and "), python.path)]
    #[non_exhaustive]
    Packages {
        packages: Vec<&'static str>,
        python: Program,
    },
}

impl SuiteNeeds {
    /// What it takes to build the `offload` checkout.
    pub fn to_build(offload: &Utf8Path) -> Self {
        // Windows and WSL have Direct3D, which the suite has its own ways to find.
        let has_direct3d = cfg!(windows) || Utf8Path::new("/usr/lib/wsl/lib").exists();
        Self {
            cmake: required_cmake(offload),
            gpu_api: !has_direct3d
                && text(offload, "CMakeLists.txt").contains("No supported runtime API"),
            packages: Vec::new(),
        }
    }

    /// What it takes to run its tests too, with the lit of the `llvm` checkout.
    pub fn to_test(offload: &Utf8Path, llvm: &Utf8Path) -> Self {
        let packages = [
            (
                "PyYAML",
                text(offload, "test/lit.cfg.py").contains("import yaml"),
            ),
            ("psutil", crate::lit::stops_without_psutil(offload, llvm)),
        ];
        Self {
            packages: Vec::from_iter(packages.into_iter().filter(|it| it.1).map(|it| it.0)),
            ..Self::to_build(offload)
        }
    }

    /// The first that is certainly unmet in a tree with this configuration. What
    /// cannot be found out is left for the configure to report.
    pub fn unmet(&self, configuration: &Configuration, env: &Environment) -> Option<Unmet> {
        let found = Program::find("cmake", env).ok()?;
        if let Some(needed) = self.cmake.clone().filter(|it| !found.is_at_least(it)) {
            return Some(Unmet::Cmake { needed, found });
        } else if !self.gpu_api && self.packages.is_empty() {
            return None;
        }
        let arguments = configuration.arguments().words();
        let trial = Trial::run_with(&["-DONLY_SUITE_NEEDS=ON"], &found, &arguments, env).ok()?;
        if self.gpu_api && trial.lacks_metal_converter {
            return Some(Unmet::MetalConverter);
        } else if self.gpu_api && trial.compiler.is_ok() && trial.vulkan_headers.is_none() {
            return Some(Unmet::GpuApi);
        }
        let (mut packages, python) = trial.python.map(|it| (it.missing_packages, it.program))?;
        packages.retain(|it| self.packages.contains(it));
        (!packages.is_empty()).then_some(Unmet::Packages { packages, python })
    }
}

fn text(checkout: &Utf8Path, file: &str) -> String {
    let read = hlsl_fs::read_text(&checkout.join(file));
    read.ok().flatten().unwrap_or_default()
}
