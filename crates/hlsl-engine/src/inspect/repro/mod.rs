//! Packs one failure into an archive that reproduces it elsewhere.

mod archive;
mod places;
mod script;
mod tools;

use camino::{Utf8Path, Utf8PathBuf};
use hlsl_build::lit::{Script, files_of};
use hlsl_process::Step;
use hlsl_triage::{Setup, TestResult};
use hlsl_worktree::Worktree;

use self::archive::{Archive, Format};
use self::places::Places;
use self::script::RunScript;
use super::ShaderCompiler;
use super::subject::Subject;
use crate::context::Context;
use crate::testing::BuiltTests;
use crate::{BuildFlags, Engine, Error, Plan, Result, Target, check};

/// Asks for an archive of a failing test.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct ReproRequest {
    /// Whose test and tools.
    pub target: Target,
    /// How to run the programs.
    pub flags: BuildFlags,
    /// The test, as [`Engine::show`] takes it.
    pub test: Vec<String>,
    /// The file to write: a `.zip`, `.tar.gz` or `.tgz`.
    pub output: Utf8PathBuf,
    /// Adds the programs that the test runs.
    pub with_tools: bool,
    /// Replaces that file if it exists.
    pub force: bool,
}

/// What came of a [`ReproRequest`].
#[derive(Debug)]
#[non_exhaustive]
pub struct ReproOutcome {
    /// The archive.
    pub path: Utf8PathBuf,
    /// The names of the files in it.
    pub files: Vec<String>,
    /// The report to paste, which is also its `report.md`.
    pub markdown: String,
    /// The failure that it holds.
    pub result: TestResult,
}

impl Engine {
    /// Brings the test's tools up to date, runs it, and packs what it has made.
    /// Nothing is pinned or recorded.
    pub fn plan_repro(&self, request: &ReproRequest) -> Result<Plan<ReproOutcome>> {
        let (request, ctx) = (
            request.clone(),
            check::flags(self, &request.flags, &request.target)?,
        );
        let path = hlsl_fs::resolve_path(&ctx.cwd.join(&request.output));
        let format = Format::of(&path).ok_or_else(|| Error::ArchiveFormat(path.clone()))?;
        if path.is_dir() || path.exists() && !request.force {
            return Err(Error::WouldOverwrite(path));
        } else if let Some(dir) = path.parent().filter(|it| !it.is_dir()) {
            return Err(Error::NoSuchPath(dir.to_string()));
        }
        let mut test = Subject::find(&ctx, &request.target, &request.test, None)?;
        test.validate_as_recorded(&ctx)?;
        Ok(Plan::open_ended(ctx, move |executor| {
            let (ctx, built) = (executor.ctx, test.build(executor)?);
            if executor.is_preview() {
                executor.list([built.step.description(), Step::new(format!("write {path}"))]);
                return Ok(None);
            }
            let script = test.script(ctx, &built)?;
            // A module of an earlier run would pass for this one's.
            files_of(&script.temporary)
                .iter()
                .try_for_each(fs_err::remove_file)?;
            let (result, setup) = test.run(executor, &built)?;
            if result.failure().is_none() {
                return Err(Error::NothingToReproduce(
                    test.title(),
                    result.status().clone(),
                ));
            }
            let failed = FailedTest {
                ctx,
                test: &test,
                built: &built,
                script: &script,
                result: &result,
            };
            let (archive, markdown) = failed.pack(setup, request.with_tools)?;
            executor.step(format!("write {path}"), || {
                archive.write(ctx, &path, format, request.force)
            })?;
            Ok(Some(ReproOutcome {
                path: path.clone(),
                files: archive.names(),
                markdown,
                result,
            }))
        }))
    }
}

struct FailedTest<'a> {
    ctx: &'a Context,
    test: &'a Subject,
    built: &'a BuiltTests<'a>,
    script: &'a Script,
    result: &'a TestResult,
}

impl FailedTest<'_> {
    /// Gives the archive, and its report.
    fn pack(&self, setup: Setup, with_tools: bool) -> Result<(Archive, String)> {
        let Self {
            ctx,
            test,
            script,
            result,
            ..
        } = *self;
        let places = Places::new(ctx, &test.project, script)?;
        let mut archive = Archive::new(places.private_dirs());
        for (file, name) in places.files() {
            archive.add_file(format!("files/{name}"), file.clone());
        }
        let manifest = test
            .driver
            .manifest(self.built)
            .and_then(Utf8Path::file_name);
        let run = RunScript::of(script, &places, result, manifest);
        archive.add_text("run.sh", run.text());
        if with_tools {
            let validator = result
                .invalid_module()
                .and_then(|_| test.project.find_program("spirv-val", &ctx.env));
            let validator = validator.map(|it| ("spirv-val".into(), it));
            for (name, program) in run.programs().clone().into_iter().chain(validator) {
                tools::add(ctx, &name, &program, &mut archive)?;
            }
        }
        let rejection = result.invalid_module().map_or("", |it| &it.output);
        archive.add_text(
            "output.txt",
            places.hide(&format!("{}{rejection}\n", result.output())),
        );
        if let Some(mismatch) = result.failure().as_ref().and_then(|it| it.mismatch()) {
            let [expected, got] = mismatch.documents.clone();
            archive.add_text("expected.yaml", expected);
            archive.add_text("actual.yaml", got);
        }
        let markdown = self.report(setup, &places, &run)?;
        archive.add_text("report.md", markdown.clone());
        Ok((archive, markdown))
    }

    fn report(&self, mut setup: Setup, places: &Places, run: &RunScript) -> Result<String> {
        let (result, project) = (self.result, &self.test.project);
        if self.test.is_offload() {
            let used = ShaderCompiler::of_suite(&self.test.suite).to_string();
            let is_read = |it: &Worktree| {
                places
                    .files()
                    .keys()
                    .any(|file| file.starts_with(it.path()))
            };
            let has_image = project.golden.as_ref().is_some_and(is_read);
            setup.compilers.retain(|name, _| *name == used);
            setup.checkouts.retain(|kind, _| match kind.as_str() {
                "dxc" => used == "dxc",
                "golden" => has_image,
                _ => true,
            });
        }
        let driver = setup.driver.as_deref().map(Utf8Path::new);
        setup.driver = driver.and_then(Utf8Path::file_name).map(Into::into);
        // Paths are hidden before the report cuts long lines, which could cut one in two.
        let mut sources = Vec::new();
        for extension in ["hlsl", "yaml"] {
            let is_part =
                |file: &Utf8Path| file.starts_with(&self.script.temporary) || extension == "hlsl";
            for (file, name) in places.files() {
                if file.extension() == Some(extension) && is_part(file) {
                    let text = places.hide(&String::from_utf8_lossy(&fs_err::read(file)?));
                    sources.push((name.clone(), text));
                }
            }
        }
        let output = places.hide(result.output());
        let mut public = TestResult::new(result.full_name(), result.status().clone(), output);
        if let Some(module) = result.invalid_module() {
            public = public.map(|it| it.with_invalid_module(module.clone()));
        }
        let markdown = public.and_then(|it| it.bug_report(&setup, &run.commands(), &sources));
        Ok(places.hide(&markdown.unwrap_or_default()))
    }
}
