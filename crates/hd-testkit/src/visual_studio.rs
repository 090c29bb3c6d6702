//! A `vswhere` and a `VsDevCmd.bat` for Windows' tests. They bring no compiler.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use serde_json::json;

use crate::{read, write};

const SCRIPT: &str = r#"@echo off
echo ran>>runs.txt
cd ..\..
set "VSCMD_VER=17"
set "VCINSTALLDIR=%CD%\VC\"
set "WindowsSdkDir=%CD%\Kits\"
set "INCLUDE=%CD%\include;%INCLUDE%"
set "PATH=%CD%\bin;%PATH%;%CD%\CMake"
set "STAND_IN_ARGUMENTS=%*"
exit /b 0
"#;

/// What `hd` sees of an installed Visual Studio.
pub struct VisualStudioStandIn {
    dir: Utf8PathBuf,
    answer: Utf8PathBuf,
}

impl VisualStudioStandIn {
    /// Makes one below `parent`, at a path that fits no code page, and puts its
    /// `vswhere` first on `PATH`.
    pub fn install(parent: &Utf8Path, env: &mut Environment) -> Self {
        let (dir, bin) = (parent.join("Zoë's 工具 (x86)"), parent.join("installer"));
        write(
            dir.join("Common7/Tools/VsDevCmd.bat"),
            SCRIPT.replace('\n', "\r\n"),
        );
        write(bin.join("vswhere.bat"), "@type \"%~dp0answer.json\"\r\n");
        env.set(
            "PATH",
            format!("{bin};{}", env.get("PATH").unwrap_or_default()),
        );
        env.remove("ProgramFiles(x86)");
        let answer = bin.join("answer.json");
        let studio = Self { dir, answer };
        studio.set_version("17.1");
        studio
    }

    /// Where it is installed.
    pub fn dir(&self) -> &Utf8Path {
        &self.dir
    }

    /// Upgrades it.
    pub fn set_version(&self, version: &str) {
        let found = json!([{
            "installationPath": self.dir,
            "installationVersion": version,
            "displayName": "Stand-in Studio",
        }]);
        // `type` may pass its text through a code page.
        let escape = |unit: u16| match u8::try_from(unit) {
            Ok(byte) if byte.is_ascii() => char::from(byte).to_string(),
            _ => format!("\\u{unit:04x}"),
        };
        write(
            &self.answer,
            String::from_iter(found.to_string().encode_utf16().map(escape)),
        );
    }

    /// How many times its script has run, which must be once at least.
    pub fn runs(&self) -> usize {
        // Under `cmd /u` it is UTF-16, where a byte follows the last line's end.
        read(self.dir.join("Common7/Tools/runs.txt"))
            .matches('\n')
            .count()
    }
}
