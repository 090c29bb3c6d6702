//! One compile of a shader, changed so that it prints a listing.

use std::process::Command;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::Stream;
use hlsl_fs::Environment;
use hlsl_process::{Process, Step};
use hlsl_triage::ListingKind;

use super::{ShaderCompiler, ShaderListing};
use crate::context::Context;
use crate::doctor::Package;
use crate::{Error, Event, Result, shell_line};

/// Options that name an output, in the next word or their own.
const OUTPUTS: [&str; 6] = ["-Fo", "-Fc", "-Fh", "/Fo", "/Fc", "/Fh"];

/// Options that choose what is made, or make the compiler a test of its own messages.
const ACTIONS: [&str; 9] = [
    "-ast-dump",
    "-emit-llvm",
    "-emit-llvm-only",
    "-emit-obj",
    "-fcgl",
    "-fsyntax-only",
    "-S",
    "-verify",
    "-verify-ignore-unexpected",
];

/// What of a shader to print.
#[derive(Clone, Copy, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Emit {
    /// Its syntax tree.
    Ast,
    /// The front end's LLVM IR, before any pass.
    Ir,
    /// Its SPIR-V, disassembled.
    Spirv,
    /// Its DXIL, as text.
    Dxil,
}

impl Emit {
    pub(super) fn listing_kind(self) -> ListingKind {
        match self {
            Self::Ast => ListingKind::Ast,
            Self::Spirv => ListingKind::Spirv,
            Self::Ir | Self::Dxil => ListingKind::Ir,
        }
    }
}

#[derive(Clone)]
pub(super) struct Compile {
    pub compiler: ShaderCompiler,
    pub argv: Vec<String>,
    pub cwd: Utf8PathBuf,
    pub env: Environment,
    /// The directory that the source is in for this side only.
    pub private_dir: Option<Utf8PathBuf>,
}

impl Compile {
    /// What it makes as it stands.
    pub(super) fn usual_emit(&self) -> Emit {
        match (self.is_front_end(), self.targets_spirv()) {
            (true, _) => Emit::Ir,
            (false, true) => Emit::Spirv,
            (false, false) => Emit::Dxil,
        }
    }

    /// Has the program of the same name in `bin_dir` do it, with its own headers.
    pub(super) fn move_to(&mut self, bin_dir: &Utf8Path) {
        let program = Utf8PathBuf::from(&self.argv[0]);
        let headers = |bin: &Utf8Path| bin.with_file_name("lib").join("clang").into_string();
        let (old, new) = (
            headers(program.parent().unwrap_or(&program)),
            headers(bin_dir),
        );
        self.argv
            .iter_mut()
            .for_each(|it| *it = it.replace(&old, &new));
        let name: String = match self.compiler {
            ShaderCompiler::Clang => program.file_name().unwrap_or_default().into(),
            ShaderCompiler::Dxc => self.compiler.file_name(),
        };
        self.argv[0] = bin_dir.join(name).into();
    }

    /// `extra` are the user's options, and `disassembler` is `spirv-dis`, if there is one.
    pub(super) fn listing(
        &self,
        ctx: &Context,
        emit: Emit,
        extra: &[String],
        disassembler: Option<&Utf8Path>,
    ) -> Result<ShaderListing> {
        let mut argv = self.arguments_for(emit)?;
        argv.extend_from_slice(extra);
        if emit == Emit::Ir && self.compiler == ShaderCompiler::Dxc && self.targets_spirv() {
            ctx.note("DXC has no IR on its way to SPIR-V, so this is its IR for DXIL");
        }
        let step = &Step::new(format!("compile with {}", argv[0]));
        ctx.emit(Event::Step {
            step,
            is_brief: false,
        });
        let shown = shell_line(&argv);
        let dir = tempfile::tempdir()?;
        let module = dir.path().join("module.spv");
        let run = |command: &mut Command| self.run(ctx, command.current_dir(&self.cwd));
        let program = argv.remove(0);
        let mut command = self.env.command(&program);
        command.args(&argv);
        let mut text = if emit == Emit::Spirv {
            let missing = || Package::SPIRV_TOOLS.missing("spirv-dis", "to print SPIR-V", &ctx.env);
            let disassembler = disassembler.ok_or_else(missing)?;
            run(command
                .arg(if self.is_front_end() { "-o" } else { "-Fo" })
                .arg(&module))?;
            run(ctx
                .env
                .command(disassembler)
                .arg("--no-header")
                .arg(&module))?
        } else {
            run(&mut command)?
        };
        if let Some(dir) = &self.private_dir {
            text = text.replace(&format!("{dir}/"), "");
        }
        Ok(ShaderListing {
            source: self.source().into(),
            compiler: self.compiler,
            program: program.into(),
            command: shown,
            text,
        })
    }

    /// Gives its stdout. Its warnings are passed on.
    fn run(&self, ctx: &Context, command: &mut Command) -> Result<String> {
        let program = command.get_program().to_string_lossy().into_owned();
        let failed =
            |said: String| Error::ShaderFailed(program.clone(), self.source().into(), said);
        let is_cancelled = || ctx.cancel.is_cancelled();
        let output = Process::new(command).cancel_when(&is_cancelled).output();
        let output = output.map_err(|error| failed(error.to_string()))?;
        for line in String::from_utf8_lossy(&output.stderr).lines() {
            ctx.emit(Event::Output(Stream::Stderr, line));
            ctx.emit(Event::Excerpt(line));
        }
        match output.status.success() {
            true => Ok(String::from_utf8_lossy(&output.stdout).into()),
            false => Err(failed(output.status.to_string())),
        }
    }

    /// The name of the shader's file.
    fn source(&self) -> &str {
        let is_input = |word: &&String| !word.starts_with('-') && self.cwd.join(word).is_file();
        let inputs = || self.argv[1..].iter().filter(is_input);
        let source = inputs()
            .find(|it| it.ends_with(".hlsl"))
            .or(inputs().next_back());
        source
            .and_then(|it| Utf8Path::new(it).file_name())
            .unwrap_or("the shader")
    }

    /// Whether it is `clang -cc1`, which has options of its own.
    fn is_front_end(&self) -> bool {
        self.argv.get(1).is_some_and(|it| it == "-cc1")
    }

    fn targets_spirv(&self) -> bool {
        let is_triple = |word: &str| word.trim_start_matches("-triple=").starts_with("spirv");
        (self.argv[1..].iter()).any(|it| it == "-spirv" || self.is_front_end() && is_triple(it))
    }

    /// All but the file that a SPIR-V module is written to.
    fn arguments_for(&self, emit: Emit) -> Result<Vec<String>> {
        let is_clang = self.compiler == ShaderCompiler::Clang;
        // DXC has no IR on its way to SPIR-V.
        let drops_spirv = emit == Emit::Dxil || emit == Emit::Ir && !is_clang;
        let is_for_spirv =
            |it: &str| it == "-spirv" || it.starts_with("-fspv-") || it.starts_with("-fvk-");
        let (mut words, mut kept) = (self.argv.iter().peekable(), Vec::new());
        while let Some(word) = words.next() {
            let name = word.split('=').next().unwrap_or(word);
            if OUTPUTS.contains(&name) || name == "-o" {
                words.next();
            } else if drops_spirv && is_for_spirv(word) {
                // Such as `-fvk-b-shift 1 all`.
                while words
                    .next_if(|it| *it == "all" || it.parse::<u32>().is_ok())
                    .is_some()
                {}
            } else if ACTIONS.contains(&name) {
                kept.pop_if(|it| it == "-Xclang");
            } else if !word.starts_with("-Fo") {
                kept.push(word.clone());
            }
        }
        let added: &[&str] = match (emit, self.is_front_end(), self.targets_spirv()) {
            (Emit::Ast, true, _) => &["-ast-dump"],
            (Emit::Ir, true, _) => &["-emit-llvm", "-o", "-"],
            (Emit::Spirv, true, true) => &["-emit-obj"],
            (Emit::Dxil, true, false) => &["-S", "-o", "-"],
            (_, true, _) => {
                return Err(Error::CannotEmit(
                    "the test's -triple is for the other target",
                ));
            }
            (Emit::Ast, ..) if is_clang => &["-Xclang", "-ast-dump"],
            (Emit::Ast, ..) => &["-ast-dump"],
            (Emit::Ir, ..) => &["-fcgl"],
            // An invalid module is the one most worth reading.
            (Emit::Dxil, ..) | (Emit::Spirv, _, true) => &["-Vd"],
            (Emit::Spirv, ..) => &["-spirv", "-fspv-target-env=vulkan1.3", "-Vd"],
        };
        kept.extend(added.iter().map(|&it| it.into()));
        // A Clang with no validator to turn off would warn of that.
        let has_no_use = is_clang && added.contains(&"-Vd");
        kept.extend(has_no_use.then(|| "-Wno-unused-command-line-argument".into()));
        Ok(kept)
    }
}

/// The user's options must not take the listing elsewhere.
pub(super) fn refuse_outputs(options: &[String]) -> Result<()> {
    match options
        .iter()
        .any(|it| it == "-o" || OUTPUTS.iter().any(|name| it.starts_with(name)))
    {
        true => Err(Error::CannotEmit(
            "the listing goes to stdout; to write a module, run the compiler with `hd exec`",
        )),
        false => Ok(()),
    }
}
