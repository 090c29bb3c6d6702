//! Every move is shell commands, so the script of a failure is what really ran.

use camino::{Utf8Path, Utf8PathBuf};
use hd_testkit::{Output, Sample};

/// Where the sample's programs note each of their runs.
pub const JOURNAL: &str = r#""$D/journal""#;

const FUNCTIONS: &str = r#"# during HOOK: run the input once, when a build gets there. At `compile`, "$@" compiles.
during() {
    { echo 'rm "$0" || { "$@"; exit; }; pwd >"$D/fired"'; cat; } >"$D/hooks/$1"
}
# orphans COMMAND: run it, then wait for all that it left running.
orphans() {
    (flock 9; "$@") 9>"$D/alive"; status=$?; flock "$D/alive" true; return $status
}"#;

/// The hook comes after a compiler cache has hashed the file.
const COMPILER: &str = r#"cat >"$D/bin/cc" <<'END'; chmod +x "$D/bin/cc"
#!/bin/sh
case " $* " in *" -E "*) ;; *Selector.c* | *Device.c*)
    [ ! -e "$D/hooks/compile" ] || exec sh "$D/hooks/compile" /usr/bin/cc "$@"
esac
exec /usr/bin/cc "$@"
END"#;

/// What a sequence is played on.
#[derive(Clone, Debug)]
pub struct Setup {
    pub program: Utf8PathBuf,
    pub ccache: bool,
}

pub struct Shell {
    pub sample: Sample,
    lines: Vec<String>,
    /// The line of the last `hd`, whose status the script keeps.
    last_hd: Option<usize>,
}

impl Shell {
    pub fn new(setup: &Setup) -> Self {
        let mut sample = Sample::new();
        let dir = sample.dir().to_owned();
        sample.env_mut().set("D", dir);
        if setup.ccache {
            sample.env_mut().set("HLSL_CACHE", "ccache");
        }
        let mut shell = Self {
            sample,
            lines: Vec::new(),
            last_hd: None,
        };
        shell.run(COMPILER).ok();
        let program = format!("${{HD_MODEL_PROGRAM:-{}}}", setup.program);
        shell.run(&format!(r#"ln -s "{program}" "$D/bin/hd""#)).ok();
        shell
    }

    pub fn root(&self) -> &Utf8Path {
        self.sample.root()
    }

    /// Runs commands in the workspace root, and adds them to the script.
    pub fn run(&mut self, commands: &str) -> Output {
        self.lines.push(commands.into());
        let shell = self.sample.run("sh", self.root()).arg("-c");
        shell.arg(format!("{FUNCTIONS}\n{commands}")).output()
    }

    /// The same for an `hd` command, whose status the script then shows.
    pub fn run_hd(&mut self, command: &str) -> Output {
        self.last_hd = Some(self.lines.len());
        let output = self.run(command);
        let remark = format!("; status=$?  # {}", output.shell_status());
        *self.lines.last_mut().unwrap() += &remark;
        output
    }

    /// All that has run so far, for a new light sample in `$D`.
    pub fn script(&self) -> String {
        let command = self.sample.env().command("sh");
        let variables = command.get_envs().map(|(name, value)| {
            let value = value.unwrap().to_str().unwrap();
            let value = value.replace(self.sample.dir().as_str(), "$D");
            format!(r#"{}="{value}""#, name.display())
        });
        let variables = variables.collect::<Vec<_>>().join(" ");
        let mut lines = self.lines.clone();
        if let Some(last) = self.last_hd {
            lines.insert(last, format!(": >{JOURNAL}"));
        }
        let lines = lines.join("\n");
        format!("export {variables}\ncd \"$D/workspace\" || exit 2\n{FUNCTIONS}\n{lines}\n")
    }
}
