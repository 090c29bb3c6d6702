//! `hd completions`.

use clap_complete::env::{Bash, EnvCompleter, Fish, Powershell, Zsh};
use serde_json::json;

use crate::{Context, Outcome};

/// Holds the shell's name when a completion script runs `hd`.
pub const REQUEST: &str = "HD_COMPLETE";

pub const HOW_TO_LOAD: &str = "\
Add the line for your shell to its start-up file:
  bash        source <(hd completions bash)
  zsh         source <(hd completions zsh)     (after compinit)
  fish        hd completions fish | source
  PowerShell  hd completions powershell | Out-String | Invoke-Expression";

/// Stands for our path in the scripts whose templates would garble it.
const PROGRAM: &str = "hd_program";

/// Without this, a file in `fpath` would only register itself on the first Tab.
const WHEN_AUTOLOADED: &str =
    "if [[ $funcstack[1] == _hd ]]; then _clap_dynamic_completer_hd \"$@\"; fi\n";

#[derive(clap::Args)]
pub struct Args {
    /// The shell to write it for
    #[arg(ignore_case = true)]
    shell: Shell,
}

#[derive(clap::ValueEnum, Clone, Copy)]
enum Shell {
    Bash,
    Zsh,
    Fish,
    #[value(alias = "pwsh")]
    Powershell,
}

pub fn print(ctx: &Context, args: &Args) -> Outcome {
    // Never by name, since /usr/bin/hd is hexdump.
    let program = hlsl_fs::canonicalize(std::env::current_exe()?)?;
    let quoted = hlsl_engine::Shell::Posix.words([&program]);
    let script = match args.shell {
        Shell::Bash => registration(&Bash, PROGRAM)?.replace(&format!("\"{PROGRAM}\""), &quoted),
        Shell::Zsh => registration(&Zsh, PROGRAM)?.replace(PROGRAM, &quoted) + WHEN_AUTOLOADED,
        Shell::Fish => registration(&Fish, program.as_str())?,
        Shell::Powershell => {
            // It is inside a here-string, which is expanded before it is parsed.
            let text = program.as_str().replace('`', "``").replace('$', "`$");
            let quoted = hlsl_engine::Shell::PowerShell.words([text]);
            registration(&Powershell, PROGRAM)?.replace(PROGRAM, &quoted)
        }
    };
    ctx.out
        .result(json!({ "script": script }), || script.clone())
}

fn registration(shell: &dyn EnvCompleter, program: &str) -> std::io::Result<String> {
    let mut script = Vec::new();
    shell.write_registration(REQUEST, "hd", "hd", program, &mut script)?;
    Ok(String::from_utf8_lossy(&script).into())
}
