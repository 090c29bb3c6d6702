//! What can disturb an `hd` command.

use super::Edit;
use crate::model::Model;

#[derive(Clone, Debug)]
pub enum Upset {
    /// Assignments of `LIT_*` variables that the user's shell happens to have.
    LitVariables(&'static str),
    Destdir,
    /// SIGKILL for `hd` alone, after so many milliseconds.
    Kill(u32),
    /// The same for its process group.
    KillGroup(u32),
    /// SIGKILL for `hd` at a hook, whose step then fails.
    KillAt(&'static str),
    Edit(Moment, Edit),
}

#[derive(Clone, Copy, Debug)]
pub enum Moment {
    Configure,
    /// After a cache has hashed the file, and before the compiler reads it.
    BeforeCompile,
    /// The same, and taken back when the compiler ends, like a quick stash and pop.
    AroundCompile,
    AfterCompile,
    Link,
    Install,
}

impl Moment {
    pub fn is_in_the_build(self) -> bool {
        !matches!(self, Self::Install)
    }
}

impl Upset {
    pub fn is_possible(&self, model: &Model) -> bool {
        !matches!(self, Self::Edit(_, edit) if !model.has(edit.at))
    }

    pub fn may_fail(&self) -> bool {
        !matches!(self, Self::Destdir)
    }

    pub fn kills(&self) -> bool {
        matches!(self, Self::Kill(_) | Self::KillGroup(_) | Self::KillAt(_))
    }

    /// What goes before the command line.
    pub fn prefix(&self) -> String {
        let seconds = |delay: &u32| f64::from(*delay) / 1000.0;
        match self {
            Self::LitVariables(assignments) => format!("{assignments} "),
            Self::Destdir => r#"DESTDIR="$D/stage" "#.into(),
            Self::Kill(delay) => {
                let timeout = "timeout --foreground --preserve-status -s KILL";
                format!("orphans {timeout} {} ", seconds(delay))
            }
            Self::KillGroup(delay) => format!("orphans timeout -s KILL {} ", seconds(delay)),
            Self::KillAt(_) => r#"orphans sh -c 'echo $$ >"$D/pid"; exec "$@"' - "#.into(),
            Self::Edit(..) => String::new(),
        }
    }

    /// The commands that set its hook, if it has one.
    pub fn hook(&self) -> Option<String> {
        let (hook, script) = match self {
            Self::KillAt(hook) => (*hook, r#"kill -KILL "$(cat "$D/pid")"; exit 1"#.into()),
            Self::Edit(moment, edit) => {
                let in_root = |command: &str| format!(r#"(cd "$D/workspace"; {command})"#);
                let (change, file) = (in_root(&edit.command()), edit.file());
                let keep = in_root(&format!("cp {file} ../kept"));
                let undo = in_root(&format!("cp ../kept {file}"));
                match moment {
                    Moment::Configure => ("configure", change),
                    Moment::BeforeCompile => ("compile", format!("{change}\n\"$@\"")),
                    Moment::AroundCompile => {
                        let compile = r#""$@"; status=$?"#;
                        let script = format!("{keep}\n{change}\n{compile}\n{undo}\nexit $status");
                        ("compile", script)
                    }
                    Moment::AfterCompile => ("compile", format!("\"$@\" || exit\n{change}")),
                    Moment::Link => ("build", change),
                    Moment::Install => ("install", change),
                }
            }
            _ => return None,
        };
        Some(format!("during {hook} <<'END'\n{script}\nEND"))
    }
}
