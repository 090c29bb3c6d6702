//! What follows `--`, and what it says of one commit.

use clap::Parser;
use hlsl_build::lit::{Options, Suite};
use hlsl_resolve::{Key, Provider, Resolver};
use hlsl_triage::Report;
use hlsl_worktree::{Kind, Worktree};

use super::Args;
use super::held::jobs;
use crate::commands::build::dxc_need;
use crate::pipeline::{Need, Project, Session, Tests};
use crate::{Context, Failure};

#[derive(Parser, Clone, Debug)]
#[command(
    name = "hd bisect ... --",
    no_binary_name = true,
    disable_help_subcommand = true
)]
enum Typed {
    Test {
        words: Vec<String>,
        #[arg(long, allow_hyphen_values = true)]
        lit_args: Vec<String>,
    },
    Lit {
        #[arg(required = true, value_name = "PATH")]
        paths: Vec<String>,
        #[arg(long, allow_hyphen_values = true)]
        lit_args: Vec<String>,
    },
    Build {
        targets: Vec<String>,
    },
}

/// The check, on the user's own checkouts or on the scratch ones.
#[derive(Clone, Debug)]
pub struct Check {
    what: What,
    words: Vec<String>,
    lit_args: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum What {
    Suites,
    OffloadPaths,
    /// Tests of LLVM or DXC, whose paths are absolute.
    OwnPaths,
    Build,
}

/// What came of the check.
pub enum Seen {
    Built,
    NotBuilt,
    Tested(Report),
    /// The commit cannot be judged. At either end this stops the search.
    Nothing(Failure),
}

impl Check {
    /// Reads the check, and resolves it as the same command would be here.
    /// Also gives the worktree of `kind` that it resolves to.
    pub fn resolve(
        ctx: &Context,
        args: &Args,
        kind: Kind,
    ) -> Result<(Self, Project, Worktree), Failure> {
        let typed = Typed::try_parse_from(&args.check).map_err(|error| usage(&error))?;
        let (resolver, target) = args.choose.resolve(ctx)?;
        let subject = subject(&resolver, &target, kind)?;
        // Named, so that a DXC which is not built does not give way.
        let mut flags = args.choose.flags();
        if kind == Kind::Dxc && subject != target {
            flags.insert(Key::Dxc, subject.path().to_string());
        }
        let (resolver, profile) = (resolver.with_flags(flags), args.profile.profile.as_deref());
        let check = |what, words, lit_args| Self {
            what,
            words,
            lit_args,
        };
        let (check, project) = match typed {
            Typed::Test { words, lit_args } => (
                check(What::Suites, words, lit_args),
                Project::to_test(ctx, &resolver, &target, profile)?,
            ),
            Typed::Build { targets } => {
                // Nothing is compiled against DXC, nor DXC against anything.
                let apart = kind == Kind::Dxc || target.kind() == Kind::Dxc;
                let project = Project::to_build(
                    ctx,
                    &resolver,
                    if apart { &subject } else { &target },
                    profile,
                )?;
                (check(What::Build, targets, Vec::new()), project)
            }
            Typed::Lit { paths, lit_args } => {
                let of = |worktree| Tests::of_paths(ctx, &resolver, worktree, profile, &paths);
                match of(&target).or_else(|error| of(&subject).map_err(|_| error))? {
                    (project, Tests::Paths(own)) => {
                        let own = own.into_iter().map(String::from).collect();
                        (check(What::OwnPaths, own, lit_args), project)
                    }
                    (project, _) => (check(What::OffloadPaths, paths, lit_args), project),
                }
            }
        };
        Options::new(&check.lit_args, &ctx.env, &ctx.cwd)?;
        // A DXC's tests resolve through an offload worktree, whose pins then count.
        let used = jobs(&project)
            .map(|job| &job.worktree)
            .chain(&project.offload)
            .chain(&project.golden)
            .find(|source| source.kind() == kind)
            .cloned();
        Ok((check, project, used.unwrap_or(subject)))
    }

    pub fn needs_dxc(&self) -> bool {
        match self.what {
            What::Build => dxc_need(&self.words) != Need::Nothing,
            what => what != What::OwnPaths,
        }
    }

    /// The same check with each path that starts at the current directory
    /// passed through `moved`, which knows the paths that have a scratch copy.
    pub fn with_paths(
        &self,
        ctx: &Context,
        moved: impl Fn(&camino::Utf8Path) -> Option<String>,
    ) -> Self {
        let word = |word: &String| {
            let path = hlsl_fs::resolve_path(&ctx.cwd.join(word));
            let is_path = path.exists()
                && self.what != What::Build
                && !word.is_empty()
                && !Suite::usual_names().contains(&word.as_str());
            is_path
                .then(|| moved(&path))
                .flatten()
                .unwrap_or(word.clone())
        };
        Self {
            words: self.words.iter().map(word).collect(),
            ..self.clone()
        }
    }

    /// An error is one that says nothing about the commit, such as a full disk.
    pub fn make(&self, session: &Session, project: &Project) -> Result<Seen, Failure> {
        let failure = match self.attempt(session, project) {
            Err(failure) => failure,
            seen => return seen,
        };
        match failure.kind {
            "configure" | "build" if self.what == What::Build => Ok(Seen::NotBuilt),
            "configure" | "build" => Ok(Seen::Nothing(Failure {
                message: "it does not build".into(),
                ..failure
            })),
            "unknown-target" => Ok(Seen::Nothing(
                Failure::refused("unknown-target", "there is no such target")
                    .hint("the build is that of the worktree you are in; name another with --in"),
            )),
            "suite" | "selector" | "lit" | "nothing-executed" | "template" => {
                Ok(Seen::Nothing(failure))
            }
            _ => Err(failure),
        }
    }

    fn attempt(&self, session: &Session, project: &Project) -> Result<Seen, Failure> {
        let (ctx, words) = (session.ctx, &self.words);
        let tests = match self.what {
            What::Build => {
                let prepared = session.prepare(project, dxc_need(words), Need::UpToDate)?;
                return session
                    .build(&project.main, &prepared, words)
                    .map(|()| Seen::Built);
            }
            What::Suites => Tests::of_words(ctx, project, words)?,
            What::OffloadPaths => Tests::of_suites(ctx, project, Vec::new(), words)?,
            What::OwnPaths => match words
                .iter()
                .find(|path| !camino::Utf8Path::new(path).exists())
            {
                Some(path) => {
                    return Err(Failure::refused(
                        "selector",
                        format!("{path} does not exist"),
                    ));
                }
                None => Tests::Paths(words.iter().map(Into::into).collect()),
            },
        };
        let options = Options::new(&self.lit_args, &ctx.env, &ctx.cwd)?;
        let ready = session.get_ready(project, tests, options, true)?;
        let Some(ran) = session.run_lit(&ready, &session.env)? else {
            return Ok(Seen::Tested(Report::default()));
        };
        ran.check_complete(&ready)?;
        Ok(Seen::Tested(ran.report))
    }
}

/// The worktree whose history is searched.
fn subject(resolver: &Resolver, target: &Worktree, kind: Kind) -> Result<Worktree, Failure> {
    if target.kind() == kind {
        return Ok(target.clone());
    }
    let found = resolver
        .dependency(target, kind)?
        .filter(|found| found.source != hlsl_resolve::Source::Prebuilt);
    let problem = match found.map(|found| found.value) {
        Some(Provider::Worktree(worktree)) => return Ok(worktree),
        Some(other) => format!("{kind} resolves to `{other}`, which has no history to search"),
        None => match resolver.nearby(target, kind)? {
            Some(unbuilt) => return Ok(unbuilt.value),
            None => format!("the workspace has no checkout of {}", kind.directory()),
        },
    };
    Err(Failure::refused("missing", problem).hint(format!("name a worktree with --{kind}")))
}

fn usage(error: &clap::Error) -> Failure {
    let message = error.to_string();
    let first_paragraph = message
        .trim_start_matches("error: ")
        .split("\n\n")
        .next()
        .unwrap_or("");
    Failure::refused("usage", format!("after `--`: {first_paragraph}"))
        .hint("the check is `test [SUITE] [SELECTOR…]`, `lit PATH…` or `build [TARGET…]`; every option but --lit-args goes before `--`")
}
