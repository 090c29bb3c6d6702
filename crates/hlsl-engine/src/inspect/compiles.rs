//! How a test, or a plain file, is compiled.

use camino::Utf8Path;
use hlsl_build::lit::{Invocation, Script, files_of};
use hlsl_fs::Environment;
use hlsl_triage::Stage;

use super::compile::Compile;
use super::compiler::CompilerSource;
use super::subject::Subject;
use super::{ShaderCompiler, guess};
use crate::context::Context;
use crate::quote::{posix_words, shell_text};
use crate::testing::BuiltTests;
use crate::{Error, Result};

pub(super) fn of_file(
    ctx: &Context,
    file: &Utf8Path,
    source: &CompilerSource,
    arguments: &[String],
) -> Result<Compile> {
    let compiler = source.compiler();
    let mut argv = vec![source.bin_dir().join(compiler.file_name()).into_string()];
    // As the Vulkan suites have it.
    argv.extend(["-spirv", "-fspv-target-env=vulkan1.3"].map(String::from));
    argv.extend((compiler == ShaderCompiler::Clang).then(|| "-fspv-extension=DXC".into()));
    if !arguments
        .iter()
        .any(|it| it.starts_with("-T") || it.starts_with("/T"))
    {
        let source = String::from_utf8_lossy(&fs_err::read(file)?).into_owned();
        let (profile, entry) = guess::profile_and_entry(&source);
        let names_entry = arguments
            .iter()
            .any(|it| it.starts_with("-E") || it.starts_with("/E"));
        let entry = entry.filter(|it| *it != "main" && !names_entry);
        let mut options = vec!["-T", profile];
        options.extend(entry.into_iter().flat_map(|it| ["-E", it]));
        ctx.note(format!(
            "compiling as {}; give other options after `--`",
            options.join(" ")
        ));
        if profile == guess::LIBRARY {
            ctx.note("a library has only the functions that are marked `export` or `[shader]`");
        }
        argv.extend(options.into_iter().map(String::from));
    }
    argv.push(file.to_string());
    Ok(Compile {
        compiler,
        argv,
        cwd: ctx.cwd.clone(),
        env: ctx.env.clone(),
        private_dir: None,
    })
}

/// The test's compiles, of which there is at least one, with their sources in place.
pub(super) fn of_test(ctx: &Context, test: &Subject, built: &BuiltTests) -> Result<Vec<Compile>> {
    let script = test.script(ctx, built)?;
    let steps = script.invocations();
    let compiler = |it: &Invocation| ShaderCompiler::of_program(it.name());
    let last = steps.iter().rfind(|it| compiler(it).is_some());
    let last = last.ok_or_else(|| Error::NoShader(test.title()))?;
    // A source that is not made again must not pass for the test's.
    files_of(&script.temporary)
        .iter()
        .try_for_each(fs_err::remove_file)?;
    test.run_lines(ctx, built, &set_up(&script, &steps, last))?;
    let compile = |it: &Invocation| {
        Some(Compile {
            compiler: compiler(it)?,
            argv: it.argv.clone(),
            cwd: it.cwd.clone(),
            env: Environment::from_iter(&it.variables),
            private_dir: Some(script.temporary.clone()),
        })
    };
    Ok(steps.iter().filter_map(compile).collect())
}

/// The pipelines before `last` that neither compile, run nor check a shader.
fn set_up(script: &Script, steps: &[Invocation], last: &Invocation) -> Vec<String> {
    let mut lines = Vec::new();
    for (index, line) in script.lines[..=last.line].iter().enumerate() {
        let own = steps.iter().filter(|it| it.line == index);
        let work = own.filter(|it| Stage::of_program(it.name()) != Stage::Unknown);
        let work = Vec::from_iter(work.map(|it| it.command));
        if work.is_empty() {
            lines.push(line.text.clone());
            continue;
        }
        let mut end = 0;
        for pipeline in line.commands.split_inclusive(|it| it.then != "|") {
            let range = end..end + pipeline.len();
            end = range.end;
            if (index, end) <= (last.line, last.command)
                && !work.iter().any(|it| range.contains(it))
            {
                lines.push(shell_text(pipeline, |word| posix_words([word])));
            }
        }
    }
    lines
}
