//! What one test runs, as the tree's own lit expands it.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;
use hlsl_process::{CancelToken, Process};
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use super::with_variables;
use crate::plan::Action;
use crate::{Error, Result, Step, orphans};

const PROGRAM: &str = include_str!("script.py");
const ANSWER: &str = "hd-script: ";

/// A test's `RUN` lines after substitution, and what they run in.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct Script {
    /// The test's file, `%s`.
    pub source: Utf8PathBuf,
    /// How the names of its own files start, `%t`.
    pub temporary: Utf8PathBuf,
    /// Where its first line runs.
    pub cwd: Utf8PathBuf,
    /// All the variables that it gets.
    pub variables: BTreeMap<String, String>,
    /// Its lines, in order.
    pub lines: Vec<ScriptLine>,
}

/// One `RUN` line.
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct ScriptLine {
    /// As lit's shell gets it.
    pub text: String,
    /// Its commands. There are none if only an outside shell can read it.
    pub commands: Vec<ShellCommand>,
}

/// One command of a [`ScriptLine`].
#[derive(Clone, Debug, Deserialize)]
#[non_exhaustive]
pub struct ShellCommand {
    /// Its words, with any `not` or `env` before the program.
    pub argv: Vec<String>,
    /// Each operator, such as `<` or `2>&`, with its operand.
    pub redirects: Vec<(String, String)>,
    /// What joins it to the next: `|`, `&&`, `||`, `;`, or at the end nothing.
    pub then: String,
}

/// One start of a program by a [`Script`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Invocation {
    /// The index of its line.
    pub line: usize,
    /// Its index among that line's commands.
    pub command: usize,
    /// The program, by its path if it can be found, and its arguments.
    pub argv: Vec<String>,
    /// Where it runs.
    pub cwd: Utf8PathBuf,
    /// All its variables.
    pub variables: BTreeMap<String, String>,
}

impl Invocation {
    /// The program's name, without its directory, `.exe` or version. lit follows
    /// the link `dxc` to `dxc-3.7`.
    pub fn name(&self) -> &str {
        let file = Utf8Path::new(&self.argv[0]).file_name().unwrap_or_default();
        let name = file.strip_suffix(".exe").unwrap_or(file);
        let is_version = |text: &str| text.chars().all(|c| c.is_ascii_digit() || c == '.');
        let versioned = name.rsplit_once('-').filter(|(_, last)| is_version(last));
        versioned.map_or(name, |(name, _)| name)
    }
}

impl Script {
    /// Asks lit about the one test of a test `step`, even if that is unsupported
    /// here. Nothing of it is run. The caller holds the tree's lock.
    pub fn of(step: &Step, env: &Environment, cancel: &CancelToken) -> Result<Self> {
        ask_lit(step, None, env, cancel)
    }

    /// Has lit run `lines` in place of that test's own.
    pub fn run_instead(
        step: &Step,
        lines: &[String],
        env: &Environment,
        cancel: &CancelToken,
    ) -> Result<()> {
        match lines {
            [] => Ok(()),
            _ => ask_lit::<IgnoredAny>(step, Some(lines), env, cancel).map(drop),
        }
    }

    /// Each program that it starts, given the `cd`, `export` and `env` before that.
    pub fn invocations(&self) -> Vec<Invocation> {
        let (mut cwd, mut exported) = (self.cwd.clone(), self.variables.clone());
        let mut found = Vec::new();
        for (line, commands) in self.lines.iter().map(|it| &it.commands).enumerate() {
            for (command, ShellCommand { argv, .. }) in commands.iter().enumerate() {
                let mut variables = exported.clone();
                match without_wrappers(argv, &mut variables) {
                    [cd, dir] if cd == "cd" => cwd = cwd.join(dir),
                    [export, rest @ ..] if export == "export" => {
                        without_wrappers(rest, &mut exported);
                    }
                    [] => {}
                    words @ [program, ..] => {
                        let mut argv = words.to_vec();
                        let path = Environment::from_iter(&variables).which(program);
                        argv[0] = path.map_or(program.clone(), String::from);
                        found.push(Invocation {
                            line,
                            command,
                            argv,
                            cwd: cwd.clone(),
                            variables,
                        });
                    }
                }
            }
        }
        found
    }
}

/// The files that a test has written, which all start with its `%t`, in order.
pub fn files_of(temporary: &Utf8Path) -> Vec<Utf8PathBuf> {
    let is_own = |entry: &walkdir::DirEntry| {
        entry.depth() == 0
            || (entry.path().to_str()).is_some_and(|it| it.starts_with(temporary.as_str()))
    };
    let walk = walkdir::WalkDir::new(temporary.parent().unwrap_or(temporary));
    let entries = walk.into_iter().filter_entry(is_own).flatten();
    let files = entries.filter(|it| it.file_type().is_file());
    let mut files = Vec::from_iter(files.filter_map(|it| it.into_path().try_into().ok()));
    files.sort();
    files
}

/// The words from the program on. What `env` sets or unsets goes to `variables`.
fn without_wrappers<'a>(
    mut words: &'a [String],
    variables: &mut BTreeMap<String, String>,
) -> &'a [String] {
    while let [word, rest @ ..] = words {
        let assignment = word.split_once('=').filter(|(name, _)| !name.contains('/'));
        match (Utf8Path::new(word).file_stem(), assignment) {
            (_, Some((name, value))) => _ = variables.insert(name.into(), value.into()),
            (Some("not" | "!" | "--crash" | "env"), _) => {}
            (Some("-u"), _) if !rest.is_empty() => {
                variables.remove(&rest[0]);
                words = rest;
            }
            _ => break,
        }
        words = &words[1..];
    }
    words
}

fn ask_lit<T: DeserializeOwned>(
    step: &Step,
    lines: Option<&[String]>,
    env: &Environment,
    cancel: &CancelToken,
) -> Result<T> {
    #[derive(Deserialize)]
    struct Trouble {
        problem: Option<String>,
    }
    let failed = |problem: &str| Error::Script {
        problem: problem.trim_end().into(),
    };
    let Action::Test {
        tree,
        variables,
        request,
        ..
    } = &step.action
    else {
        return Err(failed("the step runs no test"));
    };
    let program = tree.dir().join("hd-lit-script.py");
    fs_err::write(&program, PROGRAM)?;
    let mut python = with_variables(env, variables).command(&step.argv()[0]);
    python
        .arg(program)
        .arg(serde_json::json!(lines).to_string());
    python.args(&step.argv()[1..]);
    python.current_dir(&request.options.cwd);
    python.env(orphans::MARKER, tree.dir());
    let is_cancelled = || cancel.is_cancelled();
    let output = Process::new(&mut python).cancel_when(&is_cancelled);
    let output = output.output().map_err(std::io::Error::from)?;
    let stdout = String::from_utf8_lossy(&output.stdout);
    let Some(answer) = stdout.lines().find_map(|it| it.strip_prefix(ANSWER)) else {
        return Err(failed(&String::from_utf8_lossy(&output.stderr)));
    };
    let unreadable = |error: serde_json::Error| failed(&error.to_string());
    match serde_json::from_str(answer).map_err(unreadable)? {
        Trouble { problem: Some(it) } => Err(failed(&it)),
        _ => serde_json::from_str(answer).map_err(unreadable),
    }
}
