//! Which Visual Studio there is, by the word of its installer's `vswhere`.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_process::Process;
use serde::{Deserialize, Serialize};

use super::{Error, TIME_LIMIT};

/// The names are those of `vswhere -format json`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Installation {
    #[serde(rename = "installationPath")]
    pub dir: Utf8PathBuf,
    #[serde(rename = "installationVersion")]
    pub version: String,
    #[serde(rename = "displayName", default)]
    pub name: String,
    #[serde(default)]
    is_prerelease: bool,
    /// When the installer last changed it.
    #[serde(default)]
    update_date: String,
}

impl Installation {
    pub(super) fn newest(architecture: &str, env: &Environment) -> Result<Option<Self>, Error> {
        let Some(vswhere) = vswhere(env) else {
            return Ok(None);
        };
        let tools = match architecture {
            "arm64" => "Microsoft.VisualStudio.Component.VC.Tools.ARM64",
            _ => "Microsoft.VisualStudio.Component.VC.Tools.x86.x64",
        };
        let mut command = env.command(&vswhere);
        // Without `-products`, it leaves out the Build Tools.
        command.args(["-products", "*", "-prerelease", "-requires", tools]);
        command.args(["-format", "json", "-utf8"]);
        let output = Process::new(&mut command).time_limit(TIME_LIMIT).output();
        let output = output.map_err(|cause| Error::of(&vswhere, cause))?;
        let text = String::from_utf8_lossy(&output.stdout);
        if !output.status.success() {
            let cause = format!("{} ({})", text.trim(), output.status);
            return Err(Error::of(&vswhere, cause));
        }
        Self::best_in(&text).map_err(|cause| Error::of(&vswhere, cause))
    }

    fn best_in(json: &str) -> serde_json::Result<Option<Self>> {
        let all: Vec<Self> = serde_json::from_str(json.trim_start_matches('\u{feff}'))?;
        Ok(all.into_iter().max_by_key(|it| {
            let numbers = it.version.split('.').map(|it| it.parse::<u32>().ok());
            (!it.is_prerelease, Vec::from_iter(numbers))
        }))
    }

    pub(super) fn script(&self) -> Utf8PathBuf {
        self.dir.join("Common7").join("Tools").join("VsDevCmd.bat")
    }
}

/// The installer's own, which is as new as any installation; else one on `PATH`.
fn vswhere(env: &Environment) -> Option<Utf8PathBuf> {
    let programs = env.get("ProgramFiles(x86)").map(Utf8Path::new);
    let own = programs.map(|it| it.join("Microsoft Visual Studio/Installer/vswhere.exe"));
    (own.filter(|it| it.is_file())).or_else(|| env.which("vswhere"))
}

/// The machine's, as Visual Studio names it. An x64 program that is emulated on
/// Arm is told the truth only by the identifier.
pub(super) fn architecture(env: &Environment) -> &'static str {
    let says_arm = |name| env.get(name).is_some_and(|it| it.starts_with("ARM"));
    match says_arm("PROCESSOR_ARCHITECTURE") || says_arm("PROCESSOR_IDENTIFIER") {
        true => "arm64",
        false => "amd64",
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_release_is_taken_and_a_preview_only_alone() {
        let best = |all: &[(&str, bool)]| {
            let entry = |&(version, is_preview): &(&str, bool)| {
                serde_json::json!({
                    "installationPath": "C:\\VS",
                    "installationVersion": version,
                    "isPrerelease": is_preview,
                    "catalog": {},
                })
            };
            let json = serde_json::Value::from_iter(all.iter().map(entry));
            let best = Installation::best_in(&format!("\u{feff}{json:#}")).unwrap();
            best.map(|it| it.version)
        };
        let all = [("18.0.1", true), ("17.14.2", false), ("17.9.7", false)];
        assert_eq!(best(&all).unwrap(), "17.14.2");
        assert_eq!(best(&all[..1]).unwrap(), "18.0.1");
        assert_eq!(best(&[]), None);
    }

    #[test]
    fn an_emulated_program_gets_the_machines_own_tools() {
        let of = |identifier| {
            architecture(&Environment::from_iter([
                ("PROCESSOR_ARCHITECTURE", "AMD64"),
                ("PROCESSOR_IDENTIFIER", identifier),
            ]))
        };
        assert_eq!(of("ARMv8 (64-bit) Family 8 Model 1, Qualcomm"), "arm64");
        assert_eq!(of("AMD64 Family 25 Model 97, AuthenticAMD"), "amd64");
    }
}
