use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use semver::Version;

use super::config::Config;
use super::error::{Error, Rejection, Result};
use super::search::{self, program_in};

/// The programs that the offload tests run, besides Clang.
const TOOLS: [&str; 4] = ["FileCheck", "not", "obj2yaml", "split-file"];

/// An installed release of LLVM and Clang that has all the parts a
/// [`Toolchain`](super::Toolchain) takes from it.
#[derive(Clone, Debug)]
pub struct Installation {
    root: Utf8PathBuf,
    pub(super) version: Version,
    pub(super) config: Config,
    pub(super) clang: Utf8PathBuf,
    pub(super) tools: Vec<Utf8PathBuf>,
}

/// Something that an installed LLVM cannot do, and a distribution built for
/// HLSL work can.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Limit {
    /// It cannot generate DXIL.
    NoDirectX,
    /// It cannot generate SPIR-V.
    NoSpirv,
    /// It was built without assertions.
    NoAssertions,
}

impl fmt::Display for Limit {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        formatter.write_str(match self {
            Self::NoDirectX => "no DirectX back end: Clang cannot compile for D3D12 or Metal",
            Self::NoSpirv => "no SPIR-V back end: Clang cannot compile for Vulkan",
            Self::NoAssertions => "no assertions: a compiler bug may give wrong code, not a crash",
        })
    }
}

impl Installation {
    /// Finds an installation, starting no process and writing nothing.
    ///
    /// `request` is the absolute path of one, or a version (`22`, `22.1`,
    /// `22.1.8`), or `None` for any version. The newest usable match that
    /// `PATH` leads to wins, and of equals the first.
    pub fn find(request: Option<&str>, env: &Environment) -> Result<Self> {
        let is_number = |part: &str| !part.is_empty() && part.bytes().all(|b| b.is_ascii_digit());
        match request {
            Some(path) if Utf8Path::new(path).is_absolute() => {
                let root = hlsl_fs::resolve_path(path.into());
                Self::inspect(&root, None, env).map_err(|why| Error::Unusable { root, why })
            }
            Some(other) if !other.split('.').all(is_number) => Err(Error::BadRequest {
                request: other.into(),
            }),
            version => Self::newest(version, env),
        }
    }

    /// The directory that it is installed in.
    pub fn root(&self) -> &Utf8Path {
        &self.root
    }

    /// Its version, such as `22.1.8`.
    pub fn version(&self) -> String {
        self.version.to_string()
    }

    /// The tag of its release in llvm-project.
    pub fn tag(&self) -> String {
        format!("llvmorg-{}", self.version)
    }

    /// What it cannot do.
    pub fn limits(&self) -> Vec<Limit> {
        let config = &self.config;
        let abilities = [
            (config.has_back_end("DirectX"), Limit::NoDirectX),
            (config.has_back_end("SPIRV"), Limit::NoSpirv),
            (config.is_on("LLVM_ENABLE_ASSERTIONS"), Limit::NoAssertions),
        ];
        let missing = abilities.into_iter().filter(|(present, _)| !present);
        missing.map(|(_, limit)| limit).collect()
    }

    fn newest(wanted: Option<&str>, env: &Environment) -> Result<Self> {
        let mut usable = Vec::new();
        let mut rejected = Vec::new();
        for root in search::roots(env) {
            match Self::inspect(&root, wanted, env) {
                Ok(installation) => usable.push(installation),
                Err(why) => rejected.push((root, why)),
            }
        }
        let usable = usable.into_iter();
        let newest = usable.min_by(|a, b| b.version.cmp(&a.version));
        newest.ok_or(Error::NotFound {
            version: wanted.map(Into::into),
            rejected,
        })
    }

    fn inspect(
        root: &Utf8Path,
        wanted: Option<&str>,
        env: &Environment,
    ) -> Result<Self, Rejection> {
        let config = Config::read(root)?;
        let version = release(&config, wanted)?;
        let bin = config.path("LLVM_TOOLS_BINARY_DIR");
        // conda-forge keeps the test tools out of bin/.
        let libexec = bin.with_file_name("libexec/llvm");

        let mut missing = Vec::new();
        let mut require = |name: &str, found: Option<Utf8PathBuf>| {
            missing.extend(found.is_none().then(|| name.to_owned()));
            found
        };
        let clang = program_in(&bin, "clang").or_else(|| search::nix_clang(env));
        let clang = require("clang", clang);
        let tool = |name| program_in(&bin, name).or_else(|| program_in(&libexec, name));
        let tools = TOOLS.map(|name| require(name, tool(name)));
        let headers = config.path("LLVM_MAIN_INCLUDE_DIR").join("llvm");
        require("LLVM headers", Some(headers).filter(|dir| dir.is_dir()));
        let archives = ["libLLVMSupport.a", "LLVMSupport.lib"];
        let archives = archives.map(|name| config.path("LLVM_LIBRARY_DIR").join(name));
        require(
            "static libraries",
            archives.into_iter().find(|a| a.is_file()),
        );

        match clang {
            Some(clang) if missing.is_empty() => Ok(Self {
                root: root.into(),
                version,
                config,
                clang: hlsl_fs::resolve_path(&clang),
                tools: tools.into_iter().flatten().collect(),
            }),
            _ => Err(Rejection::Lacks { names: missing }),
        }
    }
}

/// The version, if it is a wanted one, was released and can compile shaders.
fn release(config: &Config, wanted: Option<&str>) -> Result<Version, Rejection> {
    let version = config.get("LLVM_PACKAGE_VERSION").to_owned();
    if version.is_empty() {
        let cause = format!("the LLVMConfig.cmake in {} names no version", config.dir);
        return Err(Rejection::Unreadable { cause });
    }
    let parts: Vec<_> = version.split(['.', '-']).collect();
    if wanted.is_some_and(|wanted| !parts.starts_with(&Vec::from_iter(wanted.split('.')))) {
        return Err(Rejection::OtherVersion { version });
    }
    if !config.has_back_end("SPIRV") && !config.has_back_end("DirectX") {
        return Err(Rejection::NoBackEnd { version });
    }
    // Since LLVM 18, releases are numbered from N.1.0 and `main` is N.0.0.
    let is_release = |parsed: &Version| parsed.major < 18 || parsed.minor > 0;
    let parsed = Version::parse(&version).ok().filter(is_release);
    parsed.ok_or(Rejection::NotARelease { version })
}
