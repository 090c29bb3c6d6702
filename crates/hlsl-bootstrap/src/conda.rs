//! The user's package manager, which has their mirrors, proxies and download cache.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_process::{CancelToken, Process};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{Error, Result, Tool};

/// Of a failed program's output.
const LINES_SHOWN: usize = 15;

/// micromamba, mamba or conda.
#[derive(Clone, Debug)]
pub struct Conda {
    program: Utf8PathBuf,
}

/// A package that is not in the package manager's cache yet.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Download {
    /// Its name.
    pub name: String,
    /// Its version.
    pub version: String,
    /// Which build of that version.
    #[serde(default)]
    pub build: String,
    /// In bytes.
    #[serde(default)]
    pub size: u64,
}

impl Conda {
    /// The quickest of the three that this machine has.
    pub fn find(env: &Environment) -> Result<Self> {
        // In a shell that one has set up, it is a function, and the variable has its path.
        let named = |variable| env.get(variable).map(Utf8PathBuf::from);
        let from_installer = named("HOME").map(|home| home.join(".local/bin/micromamba"));
        let places = [
            env.which("micromamba"),
            env.which("mamba"),
            named("MAMBA_EXE"),
            from_installer,
            env.which("conda"),
            named("CONDA_EXE"),
        ];
        let program = places.into_iter().flatten().find(|it| it.is_file());
        let program = program.ok_or_else(|| Error::NoConda {
            fix: way_to_get_one(env),
        })?;
        Ok(Self { program })
    }

    /// The command that installs `tool` in `prefix`.
    pub fn command(&self, tool: Tool, prefix: &Utf8Path) -> Vec<String> {
        let start = [self.program.as_str(), "create", "--yes", "--prefix"];
        let channel = ["--override-channels", "--channel", "conda-forge"];
        let words = [&start[..], &[prefix.as_str()], &channel, tool.packages()].concat();
        Vec::from_iter(words.into_iter().map(String::from))
    }

    /// Asks what it would download for `tool`. That refreshes its list of packages.
    pub fn downloads(
        &self,
        tool: Tool,
        env: &Environment,
        cancel: &CancelToken,
    ) -> Result<Vec<Download>> {
        let scratch = tempfile::tempdir()?;
        let prefix = hlsl_fs::canonicalize(&scratch)?.join(tool.name());
        let answer = self.create(tool, &prefix, &["--dry-run", "--json"], env, cancel)?;
        match &answer["actions"]["FETCH"] {
            Value::Null => Ok(Vec::new()),
            list => Vec::deserialize(list).map_err(|cause| self.failure(tool, cause)),
        }
    }

    /// With `--json` or `--quiet`, micromamba keeps to itself why a download has failed.
    pub(crate) fn create(
        &self,
        tool: Tool,
        prefix: &Utf8Path,
        options: &[&str],
        env: &Environment,
        cancel: &CancelToken,
    ) -> Result<Value> {
        if !tool.is_available() {
            return Err(Error::NotOnPlatform(tool));
        }
        let mut command = env.command(&self.program);
        command.args(&self.command(tool, prefix)[1..]).args(options);
        let ran = Process::new(&mut command)
            .cancel_when(&|| cancel.is_cancelled())
            .output();
        let output = ran.map_err(|error| match error {
            hlsl_process::Error::Interrupted => Error::Interrupted,
            error => self.failure(tool, error),
        })?;
        let answer: Value = serde_json::from_slice(&output.stdout).unwrap_or_default();
        if output.status.success() && answer["success"] != false {
            return Ok(answer);
        }
        let said = complaint(&answer, &String::from_utf8_lossy(&output.stderr));
        Err(self.failure(tool, said.unwrap_or(output.status.to_string())))
    }

    fn failure(&self, tool: Tool, said: impl ToString) -> Error {
        Error::CondaFailed {
            program: self.program.clone(),
            tool,
            said: said.to_string(),
        }
    }
}

/// conda puts it in `message`, micromamba 2 in `log_history`, and older ones on stderr.
fn complaint(answer: &Value, stderr: &str) -> Option<String> {
    let logged = answer["log_history"].as_array().into_iter().flatten();
    let messages = logged
        .chain([answer])
        .filter_map(|it| it["message"].as_str());
    let lines = messages.chain([stderr]).flat_map(str::lines);
    let mut shown = Vec::new();
    for line in lines.filter(|line| !line.trim().is_empty()) {
        shown.extend((!shown.contains(&line)).then_some(line));
    }
    let last = &shown[shown.len().saturating_sub(LINES_SHOWN)..];
    (!last.is_empty()).then(|| last.join("\n"))
}

/// None of them needs root.
fn way_to_get_one(env: &Environment) -> &'static str {
    if cfg!(windows) {
        "winget install Mamba.Micromamba"
    } else if env.which("brew").is_some() {
        "brew install micromamba"
    } else {
        // With no input, the installer takes its defaults but edits no shell file.
        "curl -fsSL https://micro.mamba.pm/install.sh | INIT_YES=no CONDA_FORGE_YES=no sh"
    }
}
