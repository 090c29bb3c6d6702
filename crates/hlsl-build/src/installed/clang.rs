//! Gives a copy of Clang the HLSL headers that its package left out.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use super::error::{Error, Result};
use super::installation::Installation;

/// The copy of Clang in a prefix.
pub(super) struct Clang<'a> {
    pub installation: &'a Installation,
    pub prefix: &'a Utf8Path,
    pub env: &'a Environment,
}

impl Clang<'_> {
    /// Puts the HLSL headers where this Clang looks, and has it read them.
    pub(super) fn install_headers(&self, headers: &Utf8Path) -> Result<()> {
        self.check_version()?;
        let below_prefix = self.resource_dir()?.join("include");
        let include = self.prefix.join(&below_prefix);
        let hlsl = include.join("hlsl");
        fs_err::create_dir_all(&hlsl)?;
        fs_err::copy(headers.join("hlsl.h"), include.join("hlsl.h"))?;
        copy_files(&headers.join("hlsl"), "", &hlsl)?;
        // From LLVM 23 on some are generated, so only the package has them.
        let packaged = self
            .installation
            .clang
            .with_file_name("..")
            .join(below_prefix);
        copy_files(&packaged, "hlsl_", &hlsl)?;
        copy_files(&packaged.join("hlsl"), "", &hlsl)?;
        // Every HLSL file includes hlsl.h, an empty one too.
        let target = "--target=spirv-unknown-vulkan1.3-library";
        self.run(&[target, "-fsyntax-only", "-xhlsl", "-"])?;
        Ok(())
    }

    fn check_version(&self) -> Result<()> {
        let found = self.run(&["-dumpversion"])?;
        let expected = self.installation.version();
        if found == expected {
            return Ok(());
        }
        Err(Error::OtherClang {
            clang: self.installation.clang.clone(),
            found,
            root: self.installation.root().into(),
            expected,
        })
    }

    /// Relative to the prefix. Packagers choose this directory, and one outside
    /// the prefix is not ours to write to.
    fn resource_dir(&self) -> Result<Utf8PathBuf> {
        let printed = self.run(&["-print-resource-dir"])?;
        let dir = hlsl_fs::resolve_path(printed.as_str().into());
        if let Ok(relative) = dir.strip_prefix(self.prefix) {
            return Ok(relative.into());
        }
        let clang = self.installation.clang.clone();
        Err(Error::FixedResourceDir { clang, dir })
    }

    fn run(&self, arguments: &[&str]) -> Result<String> {
        let failed = |output: String| Error::ClangFailed {
            clang: self.installation.clang.clone(),
            arguments: arguments.join(" "),
            output,
        };
        let mut command = self.env.command(self.prefix.join("bin/clang"));
        let ran = hlsl_process::Process::new(command.args(arguments)).output();
        let ran = ran.map_err(|cause| failed(cause.to_string()))?;
        if !ran.status.success() {
            let stderr = String::from_utf8_lossy(&ran.stderr);
            return Err(failed(format!("{}\n{}", ran.status, stderr.trim_end())));
        }
        Ok(String::from_utf8_lossy(&ran.stdout).trim().into())
    }
}

/// Adds to `to` the files of `from`, if it exists, whose names begin `start`.
fn copy_files(from: &Utf8Path, start: &str, to: &Utf8Path) -> Result<()> {
    for entry in from.read_dir_utf8().into_iter().flatten().flatten() {
        let copy = to.join(entry.file_name());
        if entry.file_name().starts_with(start) && !copy.exists() {
            fs_err::copy(entry.path(), copy)?;
        }
    }
    Ok(())
}
