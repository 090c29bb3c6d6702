//! What gdb, lldb and VS Code each need to be told.

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use serde_json::{Value, json};

use super::DebugOutcome;
use crate::Result;
use crate::doctor::Package;
use crate::quote::posix_words;

/// A debugger.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Debugger {
    /// GNU's.
    Gdb,
    /// LLVM's.
    Lldb,
}

impl Debugger {
    /// gdb, unless only lldb is there, or this is macOS or Windows, whose debug info gdb cannot read.
    pub(super) fn installed(env: &Environment) -> Self {
        let has_only_lldb = Self::Gdb.find(env).is_err() && Self::Lldb.find(env).is_ok();
        match has_only_lldb || cfg!(any(windows, target_os = "macos")) {
            true => Self::Lldb,
            false => Self::Gdb,
        }
    }

    pub(super) fn find(self, env: &Environment) -> Result<Utf8PathBuf> {
        let (name, package) = match self {
            Self::Gdb => ("gdb", Package::GDB),
            Self::Lldb => ("lldb", Package::LLDB),
        };
        // Debian's packages of LLVM give their programs a version.
        let versions = (14..=30).rev().filter(|_| self == Self::Lldb);
        let mut names = [name.into()]
            .into_iter()
            .chain(versions.map(|it| format!("{name}-{it}")));
        let found = names.find_map(|it: String| env.which(&it));
        found.ok_or_else(|| package.missing(name, "to debug a test", env))
    }

    /// The debugger keeps the user's variables and directory. Only the program gets the test's.
    pub(super) fn command(
        self,
        program: &Utf8Path,
        step: &DebugOutcome,
        extra: &[String],
    ) -> Vec<String> {
        let (flag, commands, last) = match self {
            Self::Gdb => ("-ex", gdb_commands(step), &[][..]),
            Self::Lldb => ("-o", lldb_commands(step), &step.arguments[..]),
        };
        let mut argv = vec![program.to_string()];
        argv.push(
            if self == Self::Gdb {
                "-q"
            } else {
                "--source-quietly"
            }
            .into(),
        );
        argv.extend(commands.into_iter().flat_map(|it| [flag.into(), it]));
        argv.extend_from_slice(extra);
        argv.extend((self == Self::Lldb).then(|| "--".into()));
        argv.push(step.program.to_string());
        argv.extend_from_slice(last);
        argv
    }
}

impl DebugOutcome {
    /// An entry for `configurations` in VS Code's `launch.json`: for gdb, of Microsoft's
    /// C/C++ extension, and for lldb, of LLVM's `lldb-dap`.
    pub fn launch_entry(&self) -> Value {
        let mut entry = match self.debugger {
            Debugger::Gdb => {
                let variable = |(name, value)| json!({ "name": name, "value": value });
                let command = |text| json!({ "text": text });
                let input = self.stdin.iter().flat_map(|it| ["<", it.as_str()]);
                json!({
                    "type": "cppdbg",
                    "MIMode": "gdb",
                    "args": Vec::from_iter(self.arguments.iter().map(String::as_str).chain(input)),
                    "environment": Value::from_iter(self.variables.iter().map(variable)),
                    "setupCommands": Value::from_iter(gdb_sources(self).into_iter().map(command)),
                })
            }
            Debugger::Lldb => json!({
                "type": "lldb-dap",
                "args": self.arguments,
                "env": self.variables,
                "sourceMap": Value::from_iter(self.sources.iter().map(|it| json!([".", it]))),
                "preRunCommands": Value::from_iter(lldb_input(self)),
            }),
        };
        entry["name"] = json!(self.test);
        entry["request"] = json!("launch");
        entry["program"] = json!(self.program);
        entry["cwd"] = json!(self.cwd);
        entry
    }
}

/// Debug info starts at `.`, so that worktrees can share objects. Left so, it would
/// lead to whichever worktree gdb is started in.
fn gdb_sources(step: &DebugOutcome) -> Vec<String> {
    let own = step
        .sources
        .first()
        .map(|it| format!("set substitute-path . {}", quoted(it.as_str())));
    let others = step
        .sources
        .iter()
        .skip(1)
        .map(|it| format!("directory {}", quoted(it.as_str())));
    own.into_iter().chain(others).collect()
}

fn gdb_commands(step: &DebugOutcome) -> Vec<String> {
    let input = step
        .stdin
        .iter()
        .map(|it| format!(" < {}", posix_words([it])));
    let mut commands = vec![
        format!("set cwd {}", step.cwd),
        format!("set exec-wrapper env -i {}", posix_words(assignments(step))),
        format!(
            "set args {}{}",
            posix_words(&step.arguments),
            String::from_iter(input)
        ),
        // Most of DXC, and any driver, is in a library that is not loaded yet.
        "set breakpoint pending on".into(),
    ];
    commands.extend(gdb_sources(step));
    commands
}

fn lldb_commands(step: &DebugOutcome) -> Vec<String> {
    let variables = Vec::from_iter(assignments(step).map(|it| quoted(&it)));
    let map = |it: &Utf8PathBuf| {
        format!(
            "settings append target.source-map . {}",
            quoted(it.as_str())
        )
    };
    let mut commands = vec![
        format!("platform settings -w {}", quoted(step.cwd.as_str())),
        "settings set target.inherit-env false".into(),
        format!("settings set target.env-vars {}", variables.join(" ")),
    ];
    commands.extend(step.sources.iter().map(map).chain(lldb_input(step)));
    commands
}

fn lldb_input(step: &DebugOutcome) -> Option<String> {
    let file = step.stdin.as_ref()?;
    Some(format!(
        "settings set target.input-path {}",
        quoted(file.as_str())
    ))
}

fn assignments(step: &DebugOutcome) -> impl Iterator<Item = String> {
    step.variables
        .iter()
        .map(|(name, value)| format!("{name}={value}"))
}

/// One word of a command, as both debuggers read it.
fn quoted(word: &str) -> String {
    let escaped = word.replace('\\', "\\\\").replace('"', "\\\"");
    format!("\"{}\"", escaped.replace('`', "\\`"))
}
