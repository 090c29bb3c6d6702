use hlsl_build::TemplateName;
use hlsl_engine::Error::{self, *};
use hlsl_fs::near_misses;
use hlsl_worktree::Kind;

use crate::Failure;
use crate::output::{Shell, shell_line, shell_words};

impl From<Error> for Failure {
    fn from(error: Error) -> Self {
        (&error).into()
    }
}

impl From<&Error> for Failure {
    fn from(error: &Error) -> Self {
        Self::explaining(error).with_diagnostics(error.diagnostics())
    }
}

impl Failure {
    fn explaining(error: &Error) -> Self {
        let refused = |kind| Self::refused(kind, error);
        let failed = |kind| Self::failed(kind, error);
        match error {
            Fs(error) => error.into(),
            Worktree(error) => error.into(),
            Resolve(error) => error.into(),
            Build(error) => error.into(),
            Cache(error) => error.into(),
            Installed(error) => error.into(),
            Import(error) => error.into(),
            Triage(error) => error.into(),
            Vulkan(error) => error.into(),
            Codegraph(error) => error.into(),
            Xfail(error) => error.into(),
            Bootstrap(error) => error.into(),
            NoHomeForTools => refused("directory"),
            StillLacking(_) => failed("bootstrap")
                .suggest("see the other ways", "hd doctor")
                .hint(
                    "if one has been damaged, remove it with --remove --only TOOL and get it anew",
                ),
            Interrupted | LitStopped | CutShort | CutShortOfBaseline => failed("interrupted"),

            NoSuchJob(_) | NoJobHere(_) => refused("job").suggest("list them", "hd jobs"),
            JobLost(id) => failed("lost").suggest(
                "end what it has left running, and then start it again",
                format!("hd stop {id}"),
            ),
            NoHome => refused("job"),

            Setting { near, .. } => refused("setting").near(near),
            DriverIsNoSetting(_) => {
                refused("setting").suggest("record the driver in .env", "hd vk-use NAME")
            }
            CacheSetting(cause, key, origin) => {
                Self::from(cause).hint(format!("`{key}` is set by {origin}"))
            }
            NoSuchProfile { name, known } => refused("profile").near(&near_misses(name, known)),
            ProfileOfOtherProject(_, wanted, _) => {
                refused("profile").hint(format!("name a worktree of {wanted} with --in"))
            }

            NoCheckout(kind) => {
                let clone = format!("hd setup --only {kind}");
                let failure = refused("missing")
                    .suggest(format!("name one with --{kind}, or clone it"), clone);
                match kind {
                    Kind::Llvm => failure.hint("or use an installed LLVM, with --llvm system"),
                    _ => failure,
                }
            }
            WorktreeRemoved(_) => refused("worktree"),
            NothingToBuild(_) => refused("target").hint("name another worktree with --in"),
            NothingToPin => refused("usage").suggest("name a choice, as in", "hd link --llvm SPEC"),
            NoDistribution(_) => {
                refused("target").hint("name an llvm or offload worktree with --in")
            }
            OutsidePrefix(_) | EmptyPrefix(_) => refused("prefix").suggest(
                "hd only reads an outside prefix; name another with --dist-prefix, or a worktree \
                 with --llvm, or forget a pinned prefix",
                "hd unlink dist-prefix",
            ),
            TwoPrefixes { .. } => {
                refused("usage").hint("name a worktree with --llvm, or drop the prefix")
            }
            InstalledIsNotIntegrated => {
                refused("usage").hint("add --mode standalone, or name a worktree with --llvm")
            }
            CannotFetchRelease(..) => failed("git").hint(
                "the URL is llvm-project's in .gitmodules, else `[repos.llvm] url` in the \
                 settings; it must have the release tags, which a fork may lack",
            ),
            Prerequisite {
                template, worktree, ..
            } => {
                let is_dxc = *template == TemplateName::Dxc;
                let verb = if is_dxc { "build" } else { "dist" };
                let command = shell_line(["hd", verb, "--in", worktree.as_str()]);
                refused("prerequisite").suggest("build it", command)
            }
            SuiteNeeds { fix, .. } => (fix.iter())
                .fold(refused("missing"), |it, fix| it.suggest("install it", fix))
                .suggest("and check this machine", "hd doctor"),
            VisualStudio(_) => refused("tool").hint(
                "repair it in the Visual Studio Installer, or run hd in a developer's shell, or \
                 name another compiler in CC and CXX",
            ),
            OutOfMemory {
                job,
                parallel_links,
                ..
            } => out_of_memory(failed("out-of-memory"), job, parallel_links.as_deref()),

            NoSuchSuite { name, choices, .. } => {
                super::suite::absent(refused("suite"), name, choices)
            }
            NoDxc(suite, notes) => (notes.iter().fold(refused("missing"), Self::hint))
                .hint("name a worktree or a directory with --dxc, or put dxc on PATH")
                .suggest("or test Clang", format!("hd test clang-{suite}")),
            TwoSuites(..) => refused("selector").hint("leave one of them out"),
            NoTestAt(.., near) | NoSuchResult(.., near) => refused("selector").near(near),
            TestOfOtherCheckout(..) => refused("selector")
                .hint("one command runs the tests of one checkout; name another with --in"),
            NoSuchPath(_) | NotATest(_) | NothingMatched | NotInRuns(_) | SeveralResults(..) => {
                refused("selector")
            }
            NoRecordedFailure(_) => {
                failed("nothing-executed").hint("drop --failed to run them all")
            }

            LitFailed => failed("lit").suggest(
                "if that blames no argument or file, check this machine",
                "hd doctor",
            ),
            TestsLeftOut { variables, .. } if variables.is_empty() => failed("interrupted")
                .hint("look for a filter in the tree's LLVM_LIT_ARGS, or in lit's own message"),
            TestsLeftOut { variables, .. } => refused("selector").suggest(
                "to run only some on purpose, use --lit-args; to run them all",
                Shell::USERS.unset(variables),
            ),
            NarrowedTarget(_, variables) => refused("selector").suggest(
                "to run only some on purpose, use `hd test` or `hd lit`; to run them all",
                Shell::USERS.unset(variables),
            ),
            TestsChanged(_) => failed("changed").hint("the same command tests what is there now"),
            UnreadableReport(_) => failed("lit"),
            NothingExecuted(_) => failed("nothing-executed"),
            SuitesNotRun(_) => failed("inconclusive").hint("to judge only some suites, name them"),
            TableHasGaps(_) | DiffHasGaps(_) => failed("inconclusive"),
            NothingInCommon => failed("inconclusive").suggest(
                "to set different suites side by side",
                "hd compare --runs A,B",
            ),

            NoSuchRun { near, .. } => refused("run")
                .near(near)
                .suggest("list the runs", "hd runs"),
            NoSuchReport(_) => {
                refused("run").hint("outside a workspace a RUN can only be a report or a log")
            }
            NeitherRunNorTest(cause, run) => {
                Self::from(&**cause).hint(format!("nor is it a test of {run}"))
            }
            SeveralJobs(_, example) => refused("run").hint(format!(
                "choose one by part of its name, as in {}",
                shell_words([example])
            )),
            NotInSuite(_) => refused("target").hint("go to one, or name its path"),
            NoOffloadResults(_) => refused("run"),
            NotCited(_) => {
                refused("selector").suggest("see which issues are cited", "hd xfail list")
            }
            NoRuns => refused("run").suggest("make one", "hd test"),
            NeverTested(name) => {
                refused("run").suggest("make one", shell_line(["hd", "test", "--in", name]))
            }
            EmptyBaseline(_) | NotRecorded(_) => refused("run"),
            NameOfOthers(..) => refused("run").hint("say whose with --in"),
            NotSaved(..) => failed("save"),
            NothingToCompare => {
                refused("usage").hint("name two or more --suites, --drivers or --runs")
            }

            MissingTool { fix, .. } => refused("tool").suggest("install it", fix),
            ValidatorFailed(..) => failed("tool"),
            UnitTest(name) => refused("selector").suggest(
                "see its command",
                format!("hd show {}", shell_words(name.splitn(2, ' '))),
            ),
            NoShader(_) => refused("selector"),
            NoCompiler => refused("missing")
                .hint("name a worktree or a directory with --dxc, or put dxc on PATH"),
            ShaderFailed(..) => failed("shader"),
            NoOtherSide(_, near) => refused("spec").near(near),
            SameSide(_) => refused("usage").hint("name the other compiler, or another worktree"),
            NoSuchProgram(name) => no_such_program(refused("tool"), name),
            NothingToReproduce(..) => failed("nothing-to-report"),
            WouldOverwrite(_) => refused("unsaved").hint("name another file, or add --force"),

            NoLoader(_) => failed("vulkan").suggest("see how to install it", "hd doctor"),
            DriverFails(..) => {
                failed("vulkan").suggest("see which drivers work", "hd vk-list --probe")
            }
            Culprits(blame) => super::vulkan::culprits(blame),
            Elevated(..) => refused("driver").hint(
                "use an ordinary shell, or take the system's drivers with --vk-driver system",
            ),
            NoDeviceMatches => failed("vulkan").suggest(
                "let the suite take the first device",
                Shell::USERS.unset(["OFFLOADTEST_GPU_NAME"]),
            ),

            NoSuchBase(..) => {
                refused("spec").hint("name what the work is to be merged into, such as origin/main")
            }
            BaseEdited(dir, commit) => {
                let git = shell_line(["git", "-C", dir.as_str()]);
                refused("unsaved").suggest(
                    "put the edits aside",
                    Shell::USERS.and_then(
                        &format!("{git} stash -u"),
                        &format!("{git} checkout --detach {commit}"),
                    ),
                )
            }
            BaseUsesWork(_) => refused("template")
                .hint("write the path with a placeholder, such as ${HD_OFFLOAD_SRC}"),
            NoHistory(kind, _) => refused("missing").hint(format!("name a worktree with --{kind}")),
            FixedLlvm(_) => refused("prefix").hint("name the worktree to build with --llvm"),
            StaleInput(_) => refused("prerequisite"),
            InputChanged(_) => failed("changed"),
            BisectionRunning(..) => refused("busy").hint("let it finish, or stop it first"),
            NoSuchTarget => refused("unknown-target")
                .hint("the build is that of the worktree you are in; name another with --in"),
            WrongEnd(end, trial, cause) => super::bisect::wrong_end(*end, trial, cause.as_deref()),

            WhichCommand(wanted, commands) => super::import::which_command(*wanted, commands),
            WhichProject => {
                refused("target").hint("name an llvm, dxc or offload worktree with --in")
            }
            UnsuitableRoot(..) => refused("workspace")
                .suggest("name a new directory", "hd setup hlsl")
                .suggest("or commit the submodules here after all", "hd setup ."),
            _ => refused("usage"),
        }
    }
}

/// `tree` is the worktree and profile that could be told to link less at once.
fn out_of_memory(
    failure: Failure,
    job: &hlsl_build::memory::KilledJob,
    tree: Option<&(String, Option<String>)>,
) -> Failure {
    let failure =
        failure.hint("run it again with fewer jobs, such as `-j 1`, or set `jobs` in hd.toml");
    if job.is_compile {
        return failure;
    }
    let failure = failure.hint("with `--build-type Release`, a link needs far less");
    let Some((worktree, profile)) = tree else {
        return failure;
    };
    let mut words = vec!["hd", "configure", "--in", worktree];
    words.extend(profile.iter().flat_map(|name| ["--profile", name]));
    words.extend(["--", "-DLLVM_PARALLEL_LINK_JOBS=1"]);
    failure.suggest("or link one program at a time", shell_line(words))
}

/// It exits as a shell would.
fn no_such_program(mut failure: Failure, name: &str) -> Failure {
    failure.status = 127;
    match name {
        "dxc" | "dxv" => failure.hint("name a worktree or a directory with --dxc"),
        _ if name.starts_with("spirv-") => failure.hint("it is in the package spirv-tools"),
        _ => failure.suggest(
            "if it is one of LLVM's, build it there",
            shell_line(["hd", "build", name]),
        ),
    }
}
