use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::{Error, Result, Tree};

/// The target that builds what the offload suites run.
pub const OFFLOAD_TOOLS_TARGET: &str = "hlsl-test-depends";

/// The variable by which every suite of a run chooses its device.
pub const GPU_NAME: &str = "OFFLOADTEST_GPU_NAME";

const USUAL_NAMES: [&str; 11] = [
    "vk",
    "clang-vk",
    "d3d12",
    "clang-d3d12",
    "mtl",
    "clang-mtl",
    "warp-d3d12",
    "clang-warp-d3d12",
    "vk-lavapipe",
    "clang-vk-lavapipe",
    "unit",
];

/// One suite of the offload tests: a compiler and a graphics API.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Suite {
    name: String,
    dir: Utf8PathBuf,
}

impl Suite {
    /// The names that upstream has on one platform or another. What a tree
    /// really has is [`Tree::suites`].
    pub fn usual_names() -> &'static [&'static str] {
        &USUAL_NAMES
    }

    /// The suite as it would be in a tree that is not configured yet.
    pub fn expected(tree: &Tree, name: &str) -> Self {
        Self::under(&tree.suites_dir(), name)
    }

    fn under(test_dir: &Utf8Path, name: &str) -> Self {
        let dir = test_dir.join(if name == "unit" { "Unit" } else { name });
        Self {
            name: name.into(),
            // CMake writes slashes on Windows too.
            dir: dir.components().collect(),
        }
    }

    /// The name, such as `clang-vk`.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its directory in the build tree.
    pub fn dir(&self) -> &Utf8Path {
        &self.dir
    }

    /// What `%t` is in the test of this name.
    pub fn temporary(&self, test: &str) -> Utf8PathBuf {
        let (dir, file) = test.rsplit_once('/').unwrap_or(("", test));
        self.dir.join(dir).join(format!("Output/{file}.tmp"))
    }

    /// Whether it compiles its shaders with DXC.
    pub fn needs_dxc(&self) -> bool {
        !self.name.starts_with("clang-") && !self.is_unit()
    }

    /// Whether `check-hlsl` runs it.
    pub(crate) fn is_in_umbrella(&self) -> bool {
        self.gpu_name().is_none()
    }

    pub(crate) fn is_unit(&self) -> bool {
        self.name == "unit"
    }

    /// The device that the suite's own target asks for.
    pub(crate) fn gpu_name(&self) -> Option<&'static str> {
        self.name.ends_with("-lavapipe").then_some("llvmpipe")
    }

    /// The `OFFLOADTEST_GPU_NAME` for one run of `suites`, in which all read the same.
    /// The user's own is for suites that have no device of their own. Refuses suites
    /// that need different ones.
    pub fn gpu_name_for<'a>(suites: &[Self], env: &'a Environment) -> Result<Option<&'a str>> {
        let wanted = |suite: &Self| match suite.name.split('-').any(|it| it == "warp") {
            true => None,
            false => suite.gpu_name().or(env.get(GPU_NAME)),
        };
        let mut on_devices = suites.iter().filter(|it| !it.is_unit());
        let Some(first) = on_devices.next() else {
            return Ok(env.get(GPU_NAME));
        };
        let Some(other) = on_devices.find(|it| wanted(it) != wanted(first)) else {
            return Ok(wanted(first));
        };
        let [narrowed, reached] = match wanted(first) {
            Some(_) if other.gpu_name().is_none() => [first, other],
            _ => [other, first],
        };
        Err(Error::TwoDevices {
            gpu_name: wanted(narrowed).unwrap_or_default().into(),
            suite: narrowed.name.clone(),
            other: reached.name.clone(),
        })
    }

    /// What lit calls it.
    pub(crate) fn lit_name(&self) -> String {
        format!("OffloadTest-{}", self.dir.file_name().unwrap_or_default())
    }
}

impl Tree {
    pub(super) fn is_of_llvm(&self) -> bool {
        self.checkout().join("llvm/CMakeLists.txt").exists()
    }

    /// Where upstream puts the suites' directories.
    pub(crate) fn suites_dir(&self) -> Utf8PathBuf {
        self.dir().join(if self.is_of_llvm() {
            "tools/OffloadTest/test"
        } else {
            "test"
        })
    }

    /// The offload suites that the tree has now: each `check-hlsl-*` target
    /// that has a suite directory. Neither alone will do, since subdirectories
    /// have targets too, and the directory of a dropped suite stays behind.
    pub fn suites(&self) -> Result<Vec<Suite>> {
        let targets = self.targets()?.into_iter();
        let mut suites: Vec<_> = targets
            .filter_map(|(target, dir)| {
                Some(Suite::under(&dir, target.strip_prefix("check-hlsl-")?))
            })
            .filter(|suite| {
                ["lit.site.cfg.py", "lit.site.cfg"]
                    .iter()
                    .any(|file| suite.dir.join(file).exists())
            })
            .collect();
        suites.sort_by(|a, b| a.name.cmp(&b.name));
        Ok(suites)
    }

    /// The target that builds the tools of the lit suite in which a source
    /// `path` lies, such as `clang-test-depends`. For a tree that is not
    /// configured yet, this is the usual name.
    pub fn tools_target(&self, path: &Utf8Path) -> Result<String> {
        let outside = || Error::NotInLitSuite { path: path.into() };
        let relative = path.strip_prefix(self.checkout()).map_err(|_| outside())?;
        let project: Vec<_> = relative.iter().take_while(|name| *name != "test").collect();
        if project.len() == relative.iter().count() {
            return Err(outside());
        }
        // DXC keeps LLVM's own tests at its top.
        let project = project.last().unwrap_or(&"llvm");
        let stem = project.strip_suffix("-extra").unwrap_or(project);
        let wanted = format!("{stem}-test-depends");
        let targets = match self.targets() {
            Err(Error::NotConfigured { .. }) => return Ok(wanted),
            targets => targets?,
        };
        let has = |wanted: &str| targets.iter().any(|(name, _)| name == wanted);
        match has(&wanted) {
            true => Ok(wanted),
            false if has(&format!("check-{stem}")) => Ok("all".into()),
            false => Err(outside()),
        }
    }
}
