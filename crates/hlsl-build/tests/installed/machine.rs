//! A directory in which a test installs LLVM.

use std::process::Command;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::installed::{Error, Installation, Toolchain};
use hlsl_fs::Environment;

pub const DEBIAN: &str = hd_testkit::LLVM_PREFIX;
pub const TOOLS: [&str; 4] = ["FileCheck", "not", "obj2yaml", "split-file"];
pub const CONFIG: &str = "lib/cmake/llvm/LLVMConfig.cmake";

pub struct Machine {
    pub root: Utf8PathBuf,
    pub env: Environment,
    _dir: tempfile::TempDir,
}

impl Machine {
    /// With an empty `PATH`.
    pub fn new() -> Self {
        let dir = tempfile::Builder::new().prefix("a b").tempdir().unwrap();
        Self {
            root: hlsl_fs::canonicalize(&dir).unwrap(),
            env: Environment::default(),
            _dir: dir,
        }
    }

    pub fn set_path(&mut self, dirs: &[&str]) {
        let dirs = dirs.iter().map(|dir| self.root.join(dir));
        self.env.set("PATH", std::env::join_paths(dirs).unwrap());
    }

    /// Installs Debian's LLVM again, mostly as links.
    pub fn install(&self, dir: &str) -> Utf8PathBuf {
        let (debian, root) = (Utf8Path::new(DEBIAN), self.root.join(dir));
        let config = fs_err::read(debian.join(CONFIG)).unwrap();
        write(&root.join(CONFIG), config);
        write(&root.join("bin/llvm-config"), "");
        fs_err::copy(debian.join("bin/clang"), root.join("bin/clang")).unwrap();
        let others = ["include/llvm", "lib/libLLVMSupport.a"];
        let libraries = debian.join("lib").read_dir_utf8().unwrap().flatten();
        let libraries = libraries.map(|it| format!("lib/{}", it.file_name()));
        let mut paths = Vec::from_iter(libraries.filter(|it| it.contains(".so.")));
        paths.extend(TOOLS.map(|tool| format!("bin/{tool}")));
        for path in paths.iter().map(String::as_str).chain(others) {
            link(&debian.join(path), &root.join(path));
        }
        root
    }

    /// Installs an LLVM that claims to be `version`.
    pub fn install_as(&self, dir: &str, version: &str) -> Utf8PathBuf {
        let root = self.install(dir);
        set(&root, "LLVM_PACKAGE_VERSION", version);
        root
    }

    pub fn find(&self, request: Option<&str>) -> Result<Installation, Error> {
        Installation::find(request, &self.env)
    }

    pub fn toolchain(&self, root: impl AsRef<str>) -> Toolchain {
        let installation = self.find(Some(root.as_ref())).unwrap();
        Toolchain::new(installation, &self.root.join("store"))
    }

    pub fn complete(&self, toolchain: &Toolchain) -> Result<(), Error> {
        toolchain.complete(
            &self.env,
            "test",
            |_| {},
            |dir| {
                write_sources(dir, "");
                Ok(())
            },
        )
    }

    /// The names in the store, less its lock.
    pub fn stored(&self) -> Vec<String> {
        let entries = self.root.join("store").read_dir_utf8().unwrap();
        let names = entries.map(|entry| entry.unwrap().file_name().to_owned());
        let mut names: Vec<_> = names.filter(|name| !name.starts_with("lock")).collect();
        names.sort();
        names
    }
}

/// Stands in for a release's sources. `more` ends its HLSL header.
pub fn write_sources(dir: &Utf8Path, more: &str) {
    let headers = dir.join("clang/lib/Headers");
    write(&headers.join("hlsl.h"), "#include \"hlsl/hlsl_twice.h\"\n");
    let twice = format!("int twice(int x) {{ return 2 * x; }}\n{more}\n");
    write(&headers.join("hlsl/hlsl_twice.h"), twice);
    for file in [
        "llvm/utils/lit/lit.py",
        "llvm/utils/llvm-lit/CMakeLists.txt",
        "third-party/unittest/CMakeLists.txt",
    ] {
        write(&dir.join(file), "");
    }
}

/// Sets a variable in an installation's `LLVMConfig.cmake`.
pub fn set(root: &Utf8Path, name: &str, value: &str) {
    let start = format!("set({name} ");
    let text = fs_err::read_to_string(root.join(CONFIG)).unwrap();
    let others: Vec<_> = text.lines().filter(|l| !l.starts_with(&start)).collect();
    let text = format!("{start}{value})\n{}\n", others.join("\n"));
    write(&root.join(CONFIG), text);
}

pub fn write(file: &Utf8Path, contents: impl AsRef<[u8]>) {
    fs_err::create_dir_all(file.parent().unwrap()).unwrap();
    fs_err::write(file, contents).unwrap();
}

pub fn link(target: &Utf8Path, link: &Utf8Path) {
    fs_err::create_dir_all(link.parent().unwrap()).unwrap();
    hlsl_fs::symlink(target, link).unwrap();
}

pub fn relocate(from: &Utf8Path, to: &Utf8Path) {
    fs_err::create_dir_all(to.parent().unwrap()).unwrap();
    fs_err::rename(from, to).unwrap();
}

/// The standard output of a command that must succeed.
pub fn succeed(command: &mut Command) -> String {
    let output = command.output().unwrap();
    let stdout = String::from_utf8_lossy(&output.stdout);
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{command:?}\n{stdout}{stderr}");
    stdout.into()
}

/// Compiles a shader that needs the header from [`write_sources`].
pub fn assert_compiles_shaders(prefix: &Utf8Path) {
    let dir = tempfile::tempdir().unwrap();
    let shader = "RWBuffer<int> Out;\n[numthreads(1,1,1)] void main() { Out[0] = twice(21); }";
    fs_err::write(dir.path().join("a.hlsl"), shader).unwrap();
    let mut clang = Command::new(prefix.join("bin/clang-dxc"));
    let arguments = ["-spirv", "-T", "cs_6_0", "a.hlsl"];
    let assembly = succeed(clang.args(arguments).current_dir(&dir));
    let is_answer = |line: &str| line.contains("OpConstant") && line.ends_with(" 42");
    assert!(assembly.lines().any(is_answer), "{assembly}");
}
