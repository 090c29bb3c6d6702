//! What `VsDevCmd.bat` does to an environment.

use std::collections::{BTreeMap, BTreeSet};

use camino::Utf8Path;
use hlsl_fs::Environment;
use hlsl_process::Process;
use serde::{Deserialize, Serialize};

use super::{Error, TIME_LIMIT};

/// Besides `PATH`, the variables that the script adds directories to.
const LISTS: [&str; 4] = ["INCLUDE", "EXTERNAL_INCLUDE", "LIB", "LIBPATH"];

/// Printed before the script runs, and after it.
const MARK: &str = "hd-visual-studio";

/// Only the script's own part, so that it suits any shell and holds no secret.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Variables {
    /// By their names in capitals.
    values: BTreeMap<String, String>,
    first_on_path: Vec<String>,
    /// Its CMake and Ninja are among these, so the user's own win.
    last_on_path: Vec<String>,
}

impl Variables {
    pub(super) fn set_by(
        script: &Utf8Path,
        architecture: &str,
        env: &Environment,
        is_cancelled: &dyn Fn() -> bool,
    ) -> Result<Self, Error> {
        // The script stumbles over a `PATH` that is long, or has quotes in it.
        let system = format!(
            r"{}\System32",
            env.get("SystemRoot").unwrap_or(r"C:\Windows")
        );
        let path = [system.clone(), format!(r"{system}\WindowsPowerShell\v1.0")];
        let mut env = env.clone();
        env.set("PATH", path.join(";"));
        env.set("VSCMD_SKIP_SENDTELEMETRY", "1");
        LISTS.iter().for_each(|it| env.remove(it));
        // It is run in its own directory, so that no path has to be quoted for cmd.
        // `/d` skips the user's AutoRun, and `/u` writes UTF-16 whatever the code page.
        let line = format!(
            r"set && echo {MARK} && call .\{} -no_logo -arch={architecture} -host_arch={architecture} && echo {MARK} && set",
            script.file_name().unwrap_or_default()
        );
        let mut command = env.command(format!(r"{system}\cmd.exe"));
        (command.args(["/d", "/u", "/c"]).args(line.split(' ')))
            .current_dir(script.parent().unwrap_or(script));
        let process = Process::new(&mut command).time_limit(TIME_LIMIT);
        let output = process.cancel_when(is_cancelled).output();
        let output = output.map_err(|cause| Error::of(script, cause))?;
        Self::read(&output.stdout, &path).map_err(|said| {
            let said = format!("{said} {} ({})", readable(&output.stderr), output.status);
            Error::of(script, said.trim_start())
        })
    }

    /// `path` is what the script started with. Fails with what the script said.
    fn read(output: &[u8], path: &[String]) -> Result<Self, String> {
        // A program that the script runs may write an odd number of bytes in between.
        let mark = Vec::from_iter(MARK.encode_utf16().flat_map(u16::to_le_bytes));
        let mut marks = (0..output.len()).filter(|&at| output[at..].starts_with(&mark));
        let (first, last) = (marks.next().unwrap_or(output.len()), marks.next());
        let said = || readable(&output[first..last.unwrap_or(output.len())]).replace(MARK, "");
        let before = utf16(&output[..first]);
        let after = utf16(&output[last.ok_or_else(said)?..]);
        let before = BTreeSet::from_iter(before.lines());
        let changed = after.lines().filter(|line| !before.contains(line));
        let pairs = changed.filter_map(|line| line.split_once('='));
        // The script's own notes of the old values begin with underscores.
        let pairs = pairs.filter(|(name, _)| !name.is_empty() && !name.starts_with("__"));
        let mut values =
            BTreeMap::from_iter(pairs.map(|(name, value)| (name.to_uppercase(), value.into())));
        let new_path: String = values.remove("PATH").unwrap_or_default();
        if !values.contains_key("INCLUDE") || !values.contains_key("VCINSTALLDIR") {
            return Err(format!("it set up no C++ tools {}", said()));
        }
        let dirs = Vec::from_iter(new_path.split(';').filter(|it| !it.is_empty()));
        let is_old = |dir: &&str| path.iter().any(|it| it == dir);
        let (front, back) = dirs.split_at(dirs.iter().position(is_old).unwrap_or(dirs.len()));
        let added = |dirs: &[&str]| {
            Vec::from_iter(dirs.iter().filter(|it| !is_old(it)).map(|&it| it.into()))
        };
        Ok(Self {
            first_on_path: added(front),
            last_on_path: added(back),
            values,
        })
    }

    pub(super) fn get(&self, name: &str) -> Option<&str> {
        self.values.get(&name.to_uppercase()).map(String::as_str)
    }

    pub(super) fn apply(&self, env: &mut Environment) {
        let around = |env: &mut Environment, name: &str, first: &[String], last: &[String]| {
            let own = env.get_os(name).filter(|it| !it.is_empty());
            let parts = first.iter().map(AsRef::as_ref).chain(own);
            let parts = Vec::from_iter(parts.chain(last.iter().map(AsRef::as_ref)));
            env.set(name, parts.join(std::ffi::OsStr::new(";")));
        };
        around(env, "PATH", &self.first_on_path, &self.last_on_path);
        for (name, value) in &self.values {
            match LISTS.contains(&name.as_str()) {
                true => around(env, name, &[value.trim_end_matches(';').into()], &[]),
                false => env.set(name, value),
            }
        }
    }
}

fn utf16(bytes: &[u8]) -> String {
    let units = bytes.as_chunks().0.iter().map(|&it| u16::from_le_bytes(it));
    String::from_utf16_lossy(&Vec::from_iter(units))
}

/// Messages come in UTF-16 from cmd, and in a code page from other programs.
fn readable(bytes: &[u8]) -> String {
    let text = String::from_utf8_lossy(bytes).replace('\0', "");
    Vec::from_iter(text.split_whitespace()).join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    const BEFORE: &str = "Path=C:\\S\r\nTOKEN=secret\r\nNOTE=two\nINCLUDE=lines\r\n";

    fn read(said: &str, after: Option<&str>) -> Result<Variables, String> {
        let wide = |text: String| Vec::from_iter(text.encode_utf16().flat_map(u16::to_le_bytes));
        let mut output = wide(format!("{BEFORE}{MARK} \r\n"));
        output.extend(said.bytes());
        let after = after.map(|it| wide(format!("{MARK} \r\n{BEFORE}{it}")));
        output.extend(after.into_iter().flatten());
        Variables::read(&output, &[r"C:\S".into()])
    }

    #[test]
    fn only_the_scripts_part_is_kept_and_it_goes_around_the_users() {
        let after = "Path=D:\\Zoë (x86)\\bin;C:\\S;D:\\CMake;\r\nINCLUDE=D:\\日本;\r\n\
                     VCINSTALLDIR=D:\\a=b\\\r\n__VSCMD_PREINIT_PATH=C:\\S\r\n";
        let variables = read("odd", Some(after)).unwrap();
        assert_eq!(
            Vec::from_iter(variables.values.keys()),
            ["INCLUDE", "VCINSTALLDIR"]
        );
        let mut env = Environment::from_iter([("PATH", r"C:\mine"), ("INCLUDE", r"C:\inc")]);
        variables.apply(&mut env);
        assert_eq!(env.get("PATH"), Some(r"D:\Zoë (x86)\bin;C:\mine;D:\CMake"));
        assert_eq!(env.get("INCLUDE"), Some(r"D:\日本;C:\inc"));
        assert_eq!(env.get("VCINSTALLDIR"), Some(r"D:\a=b\"));
    }

    #[test]
    fn a_script_that_stops_or_sets_no_compiler_is_quoted_without_the_variables() {
        for after in [None, Some("VSCMD_VER=17\r\n")] {
            let said = read("[ERROR:vcvars.bat] no toolset", after).unwrap_err();
            assert!(
                said.contains("no toolset") && !said.contains("secret"),
                "{said}"
            );
        }
    }
}
