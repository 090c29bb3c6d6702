//! Visual Studio's environment, without which neither MSVC nor clang-cl finds
//! its headers, libraries and linker.

mod compiler;
mod installation;
mod variables;

use std::time::Duration;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use serde::{Deserialize, Serialize};

pub use self::compiler::CompilerChoice;
use self::installation::Installation;
use self::variables::Variables;

const STATE_VERSION: u32 = 1;

/// A first run after a boot can take a minute, with a virus scanner at work.
const TIME_LIMIT: Duration = Duration::from_secs(180);

/// Why an installed Visual Studio could not be entered.
#[derive(Debug, thiserror::Error)]
#[error("cannot enter Visual Studio's environment, since {program} failed: {cause}")]
#[non_exhaustive]
pub struct Error {
    /// `vswhere`, or the script that sets the variables.
    pub program: Utf8PathBuf,
    /// What it said, or what was wrong with that.
    pub cause: String,
}

impl Error {
    fn of(program: &Utf8Path, cause: impl ToString) -> Self {
        let (program, cause) = (program.into(), cause.to_string());
        Self { program, cause }
    }
}

/// One installation, and the variables that it sets.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct VisualStudio {
    installation: Installation,
    architecture: String,
    variables: Variables,
    /// What else those were worked out from.
    inputs: Vec<String>,
}

impl VisualStudio {
    /// Whether `env` is a developer's shell already.
    pub fn is_entered(env: &Environment) -> bool {
        env.get("VSCMD_VER").or(env.get("VCINSTALLDIR")).is_some()
    }

    /// The newest one that has the C++ tools for this machine's processor. A preview
    /// counts only when there is no release.
    ///
    /// Its script takes seconds, so the answer is kept in `state_file`, until Visual
    /// Studio, its default toolset or the Windows SDKs change.
    pub fn find(
        env: &Environment,
        state_file: Option<&Utf8Path>,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Option<Self>, Error> {
        let architecture = installation::architecture(env);
        let Some(installation) = Installation::newest(architecture, env)? else {
            return Ok(None);
        };
        let is_current = |kept: &Self| {
            (&kept.installation, &*kept.architecture) == (&installation, architecture)
                && kept.inputs == inputs(&installation, &kept.variables, env)
        };
        if let Some(kept) = state_file.and_then(Self::kept).filter(is_current) {
            return Ok(Some(kept));
        }
        let variables = Variables::set_by(&installation.script(), architecture, env, is_cancelled)?;
        let found = Self {
            inputs: inputs(&installation, &variables, env),
            architecture: architecture.into(),
            installation,
            variables,
        };
        // To lose it costs only time.
        let _ = state_file.map(|file| hlsl_fs::write_state(file, STATE_VERSION, &found));
        Ok(Some(found))
    }

    /// What [`Self::find`] last gave. Starts no process.
    pub fn kept(state_file: &Utf8Path) -> Option<Self> {
        hlsl_fs::read_state(state_file, STATE_VERSION).ok()?
    }

    /// Gives `env` its variables. The user's own directories stay in each list.
    pub fn enter(&self, env: &mut Environment) {
        self.variables.apply(env);
    }
}

impl std::fmt::Display for VisualStudio {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let Installation {
            name, version, dir, ..
        } = &self.installation;
        write!(f, "{name} {version} for {} ({dir})", self.architecture)
    }
}

/// What the script reads, and can change with no new version of Visual Studio.
fn inputs(installation: &Installation, variables: &Variables, env: &Environment) -> Vec<String> {
    let sdks = (variables.get("WindowsSdkDir")).map(|it| Utf8Path::new(it).join("Include"));
    let versioned = [installation.dir.join("VC/Tools/MSVC")].into_iter();
    let entries = (versioned.chain(sdks)).flat_map(|it| it.read_dir_utf8().into_iter().flatten());
    let mut inputs = Vec::from_iter(entries.flatten().map(|it| it.path().to_string()));
    inputs.sort();
    inputs.push(env.get("VCToolsVersion").unwrap_or_default().into());
    inputs
}
