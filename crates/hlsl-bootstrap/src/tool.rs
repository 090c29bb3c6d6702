//! What can be had, in the versions that have built and run the offload suite together.

use std::fmt;

use camino::Utf8PathBuf;
use hlsl_fs::Environment;
use serde::{Serialize, Serializer};

/// The release that [`Tool::Llvm`] is.
pub const LLVM_VERSION: &str = "22.1.0";

/// Something that a build or a test needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[non_exhaustive]
pub enum Tool {
    /// CMake.
    Cmake,
    /// Ninja.
    Ninja,
    /// Python, with the packages that lit and the offload suite import.
    Python,
    /// Clang as the host's C and C++ compiler, with its own C library to link against.
    Compiler,
    /// The linker LLD.
    Lld,
    /// The compiler cache.
    Ccache,
    /// SPIRV-Tools.
    SpirvTools,
    /// zlib's header and library, for the offload suite's libpng.
    Zlib,
    /// Vulkan's headers and loader.
    Vulkan,
    /// Mesa's Vulkan driver for the CPU.
    Lavapipe,
    /// LLVM and Clang, for the offload suite to link against and to test.
    Llvm,
}

impl Tool {
    /// Every tool.
    pub const ALL: &[Self] = &[
        Self::Cmake,
        Self::Ninja,
        Self::Python,
        Self::Compiler,
        Self::Lld,
        Self::Ccache,
        Self::SpirvTools,
        Self::Zlib,
        Self::Vulkan,
        Self::Lavapipe,
        Self::Llvm,
    ];

    /// Such as `spirv-tools`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Cmake => "cmake",
            Self::Ninja => "ninja",
            Self::Python => "python",
            Self::Compiler => "compiler",
            Self::Lld => "lld",
            Self::Ccache => "ccache",
            Self::SpirvTools => "spirv-tools",
            Self::Zlib => "zlib",
            Self::Vulkan => "vulkan",
            Self::Lavapipe => "lavapipe",
            Self::Llvm => "llvm",
        }
    }

    /// The tool with that name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.iter().copied().find(|tool| tool.name() == name)
    }

    /// What conda is asked for. The names are the same on every system.
    pub fn packages(self) -> &'static [&'static str] {
        match self {
            Self::Cmake => &["cmake=4.4"],
            Self::Ninja => &["ninja=1.13"],
            Self::Python => &["python=3.13", "pyyaml=6", "psutil=7"],
            // With one libllvm22 among the three, it is downloaded once.
            Self::Compiler => &["clangxx=22.1.0", "libllvm22=22.1.0"],
            Self::Lld => &["lld=22.1.0", "libllvm22=22.1.0"],
            Self::Llvm => &["llvmdev=22.1.0", "clang=22.1.0", "zlib=1.3", "zstd=1.5"],
            Self::Ccache => &["ccache=4.14"],
            Self::SpirvTools => &["spirv-tools=2026.4"],
            Self::Zlib => &["zlib=1.3"],
            Self::Vulkan => &["libvulkan-headers=1.4.341", "libvulkan-loader=1.4.341"],
            Self::Lavapipe => &["mesa-lavapipe=26.2"],
        }
    }

    /// Whether it can be had on this system. On macOS and Windows the compiler, the
    /// linker and zlib go with Apple's or Microsoft's SDK, which no channel may carry.
    pub fn is_available(self) -> bool {
        cfg!(target_os = "linux") || !matches!(self, Self::Compiler | Self::Lld | Self::Zlib)
    }

    /// What it cannot work without. That compiler does not read the system's headers.
    pub fn companions(self) -> &'static [Self] {
        match self {
            Self::Compiler => &[Self::Zlib, Self::Vulkan],
            _ => &[],
        }
    }

    /// The program on `PATH` that would be taken for it. A library or a driver has none.
    pub fn on_path(self, env: &Environment) -> Option<Utf8PathBuf> {
        self.rivals().iter().find_map(|name| env.which(name))
    }

    /// What `env` would use in its place: that program, or each other lavapipe's manifest.
    pub(crate) fn rivals_in(self, env: &Environment) -> Vec<Utf8PathBuf> {
        if self != Self::Lavapipe {
            return Vec::from_iter(self.on_path(env));
        }
        let drivers = hlsl_vk::Drivers::discover(env);
        let usable = drivers.all().iter().filter(|it| it.problem().is_none());
        let same = usable.filter(|it| it.name() == self.name());
        Vec::from_iter(same.map(|it| it.manifest().into()))
    }

    /// The programs that would be taken for this tool, were one on `PATH`.
    pub(crate) fn rivals(self) -> &'static [&'static str] {
        match self {
            Self::Cmake => &["cmake"],
            Self::Ninja => &["ninja"],
            // Windows' own python3.exe only opens its shop.
            Self::Python if cfg!(windows) => &["python", "python3"],
            Self::Python => &["python3", "python"],
            Self::Compiler => &["c++", "g++", "clang++"],
            Self::Lld => &["ld.lld"],
            Self::Ccache => &["ccache"],
            Self::SpirvTools => &["spirv-val"],
            Self::Zlib | Self::Vulkan | Self::Lavapipe | Self::Llvm => &[],
        }
    }
}

impl fmt::Display for Tool {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl Serialize for Tool {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.name())
    }
}
