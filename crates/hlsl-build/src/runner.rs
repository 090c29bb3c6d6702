use std::cell::RefCell;
use std::io::ErrorKind;
use std::process::Stdio;

use camino::Utf8Path;
use hlsl_fs::{Access, Environment, Lock};
use hlsl_process::{Process, Stream};

use crate::building::without_redirection;
use crate::cmake_cache::{self, CmakeCache};
use crate::configuration::RESOLVED_VARIABLES;
use crate::fingerprint::now_in;
use crate::inputs::After;
use crate::ownership::Guard;
use crate::plan::Action;
use crate::staleness::COMPILERS;
use crate::stamp::Stamp;
use crate::{Arguments, Error, Plan, Result, Step, Tree, cache_scripts, clangd, orphans};

/// How much of each stream is kept, to explain a failure.
const KEPT_BYTES: usize = 256 << 10;

/// What a [`Runner`] is doing, for the caller to show.
#[derive(Debug)]
#[non_exhaustive]
pub enum Event<'a> {
    /// It waits for this tree, which those described hold.
    Waiting(&'a Tree, &'a [String]),
    /// It waits for the named programs, which a killed command left in this tree.
    WaitingForOrphans(&'a Tree, &'a [String]),
    /// A step begins.
    Started(&'a Step),
    /// The step's program wrote this.
    Output(Stream, &'a [u8]),
    /// The step's program has ended, well or not.
    Exited,
}

/// A lock on a tree or on its products, released when this is dropped.
#[derive(Debug)]
#[must_use]
pub struct TreeLock {
    _lock: Option<Lock>,
}

/// Takes locks and carries out steps, or only lists them.
///
/// So that nobody deadlocks, lock in this order: a DXC's tree, then its products;
/// a distribution's tree or home, the tree that it is linked from, then the
/// distribution's products; last the tree that builds against them.
/// Lock the products before releasing their tree, so that nobody can reinstall in between.
pub struct Runner<'a> {
    holder: String,
    observer: Box<dyn Fn(Event<'_>) + 'a>,
    cancelled: Option<Box<dyn Fn() -> bool + 'a>>,
    guard: Guard<'a>,
    lit_inherits_stdout: bool,
    rehearsed: Option<RefCell<Plan>>,
}

impl<'a> Runner<'a> {
    /// A runner that tells those who wait for its locks that it is `holder`.
    pub fn new(holder: impl Into<String>, observer: impl Fn(Event<'_>) + 'a) -> Self {
        Self {
            holder: holder.into(),
            observer: Box::new(observer),
            cancelled: None,
            guard: &|_| Ok(()),
            lit_inherits_stdout: false,
            rehearsed: None,
        }
    }

    /// A runner that locks, writes and runs nothing, and keeps the steps that
    /// it is given for [`Self::rehearsed`].
    #[deprecated = "use hlsl-engine's Plan"]
    pub fn rehearsal() -> Self {
        Self {
            rehearsed: Some(RefCell::default()),
            ..Self::new("", |_| ())
        }
    }

    /// Once `cancelled` says so, stops the running program, ends any wait and starts
    /// nothing more. Programs then get their own process group, and no input.
    pub fn with_cancellation(mut self, cancelled: impl Fn() -> bool + 'a) -> Self {
        self.cancelled = Some(Box::new(cancelled));
        self
    }

    /// Has `guard` asked just before a tree is deleted, as
    /// [the planner's](crate::Planner::with_guard) was when that was planned.
    pub fn with_guard(mut self, guard: Guard<'a>) -> Self {
        self.guard = guard;
        self
    }

    /// Lets lit write straight to this process's stdout, where it can draw its
    /// progress bar, instead of through [`Event::Output`].
    pub fn with_lit_on_stdout(mut self, inherit: bool) -> Self {
        self.lit_inherits_stdout = inherit;
        self
    }

    /// The steps so far of a rehearsal; `None` for a real runner.
    #[deprecated = "use hlsl-engine's Plan"]
    pub fn rehearsed(&self) -> Option<Plan> {
        self.rehearsed.as_ref().map(|plan| plan.borrow().clone())
    }

    /// Locks `tree` for writing, and waits for whatever a killed holder
    /// left running there. Plan after this, not before.
    pub fn lock(&self, tree: &Tree) -> Result<TreeLock> {
        if self.rehearsed.is_some() {
            return Ok(TreeLock { _lock: None });
        }
        let mut lock = self.acquire(tree, tree.lock_file(), Access::Exclusive)?;
        if lock.was_abandoned() {
            let on_wait = |running: &[_]| (self.observer)(Event::WaitingForOrphans(tree, running));
            orphans::outlast(tree.dir(), on_wait, || self.is_cancelled())?;
            orphans::forget_test_times(tree.dir())?;
            lock.mark_recovered()?;
        }
        Ok(TreeLock { _lock: Some(lock) })
    }

    /// Keeps what `tree` made from being reinstalled or removed.
    pub fn lock_products(&self, tree: &Tree) -> Result<TreeLock> {
        let real = self.rehearsed.is_none();
        let lock = real.then(|| self.acquire(tree, &tree.users_lock_file(), Access::Shared));
        Ok(TreeLock {
            _lock: lock.transpose()?,
        })
    }

    /// The former name of [`Self::lock_products`].
    #[deprecated = "use lock_products"]
    pub fn use_products(&self, tree: &Tree) -> Result<TreeLock> {
        self.lock_products(tree)
    }

    /// Does the caller's own `work` as a step, so that a rehearsal lists and skips it.
    #[deprecated = "use hlsl-engine's Plan"]
    pub fn run_own<E>(
        &self,
        reason: impl Into<String>,
        work: impl FnOnce() -> Result<(), E>,
    ) -> Result<(), E> {
        let step = Step::new(reason.into(), Action::Other);
        match &self.rehearsed {
            Some(plan) => plan.borrow_mut().push(step),
            None => {
                (self.observer)(Event::Started(&step));
                work()?;
            }
        }
        Ok(())
    }

    /// Carries out a plan, up to its first failure.
    pub fn run_all(&self, plan: Plan, env: &Environment) -> Result<()> {
        plan.into_iter()
            .try_for_each(|step| self.run(step, env).map(drop))
    }

    /// Carries out one step, and gives its output as [`Error::Failed`] would.
    /// The caller holds the tree's lock.
    pub fn run(&self, step: Step, env: &Environment) -> Result<String> {
        if let Some(plan) = &self.rehearsed {
            plan.borrow_mut().push(step);
            return Ok(String::new());
        }
        // Even if lit never starts, an earlier report must not pass for this run's.
        if let Action::Test { report, .. } = &step.action
            && report.exists()
        {
            fs_err::remove_file(report)?;
        }
        if self.is_cancelled() {
            return Err(Error::Interrupted);
        }
        let mut output = String::new();
        match &step.action {
            Action::Remove(tree) => {
                let _users = self.begin_removal(&step, tree)?;
                hlsl_fs::remove_tree(tree.dir())?;
            }
            Action::Empty {
                installation,
                former_prefix,
            } => {
                let _users = self.begin_removal(&step, &installation.tree)?;
                installation.empty_tree(former_prefix)?;
            }
            Action::Configure {
                tree,
                empty_cache,
                stamp,
            } => {
                begin_configure(tree.dir(), stamp, *empty_cache)?;
                let (began, env) = (now_in(tree.dir())?, without_redirection(env));
                let mut stamp = stamp.clone();
                stamp.included = Some(cache_scripts::included(&stamp, &env)?);
                output = self.spawn(&step, tree, &env, |_| ())?;
                cache_scripts::distrust_changed(&mut stamp, began);
                tree.invalidate(After::Configure(began))?;
                finish_configure(tree.dir(), &stamp)?;
            }
            Action::Build {
                tree,
                targets,
                review,
            } => {
                review.apply_if_timely(tree.dir())?;
                output = self.build(&step, tree, targets, env)?;
            }
            Action::Install(installation) if installation.is_current()? => {}
            Action::Install(installation) => {
                let tree = &installation.tree;
                let mut users = self.acquire(tree, &tree.users_lock_file(), Access::Exclusive)?;
                output = self.install(&step, installation, env)?;
                users.mark_recovered()?;
            }
            Action::InstallLinked(linked) if linked.is_current()? => {}
            Action::InstallLinked(linked) => {
                let home = &linked.home;
                let mut users = self.acquire(home, &home.users_lock_file(), Access::Exclusive)?;
                (self.observer)(Event::Started(&step));
                linked.refresh(&without_redirection(env), &|| self.is_cancelled())?;
                users.mark_recovered()?;
            }
            Action::Link { link, target } => {
                (self.observer)(Event::Started(&step));
                clangd::relink(link, target.as_deref())?;
            }
            Action::Test {
                tree, variables, ..
            } => {
                let env = crate::lit::with_variables(env, variables);
                output = self.spawn(&step, tree, &env, |_| ())?;
            }
            Action::Other => {}
        }
        Ok(output)
    }

    /// The wait may last a whole test run, so the guard is asked after it.
    fn begin_removal(&self, step: &Step, tree: &Tree) -> Result<Lock> {
        let users = self.acquire(tree, &tree.users_lock_file(), Access::Exclusive)?;
        (self.guard)(tree.dir()).map_err(Error::Guarded)?;
        (self.observer)(Event::Started(step));
        Ok(users)
    }

    fn acquire(&self, tree: &Tree, file: &Utf8Path, access: Access) -> Result<Lock> {
        let on_wait = |holders: &[String]| (self.observer)(Event::Waiting(tree, holders));
        let is_cancelled = || self.is_cancelled();
        Ok(Lock::wait(
            file,
            access,
            &self.holder,
            on_wait,
            is_cancelled,
        )?)
    }

    fn is_cancelled(&self) -> bool {
        self.cancelled.as_ref().is_some_and(|cancelled| cancelled())
    }

    pub(crate) fn spawn(
        &self,
        step: &Step,
        tree: &Tree,
        env: &Environment,
        on_output: impl Fn(&[u8]),
    ) -> Result<String> {
        let (program, cwd) = (&step.argv()[0], step.cwd().unwrap_or(tree.dir()));
        let mut command = env.command(program);
        let is_lit = matches!(step.action, Action::Test { .. });
        if is_lit {
            command.args(crate::lit::runner_for(tree, env)?);
        }
        // Compilers record PWD, which must spell symlinks as CMake's paths do.
        command
            .args(&step.argv()[1..])
            .current_dir(cwd)
            .env("PWD", cwd);
        command.env(orphans::MARKER, tree.dir());
        let mut process = match &self.cancelled {
            Some(cancelled) => Process::new(&mut command).cancel_when(cancelled),
            None => Process::new(&mut command).stdin(Stdio::inherit()),
        };
        if is_lit && self.lit_inherits_stdout {
            process = process.redirect(Stream::Stdout, Stdio::inherit());
        }
        (self.observer)(Event::Started(step));
        let (mut tail, mut head) = (Vec::<u8>::new(), Vec::new());
        let mut first_failure = Vec::new();
        let ran = process.stream(|stream, bytes| {
            on_output(bytes);
            (self.observer)(Event::Output(stream, bytes));
            match stream {
                Stream::Stdout => tail.extend(bytes),
                Stream::Stderr if head.len() < KEPT_BYTES => head.extend(bytes),
                Stream::Stderr => {}
            }
            if tail.len() > 2 * KEPT_BYTES {
                // The first error is the one to read, however much follows it.
                let line_end = tail[KEPT_BYTES..].iter().position(|it| *it == b'\n');
                let dropped = Vec::from_iter(tail.drain(..=KEPT_BYTES + line_end.unwrap_or(0)));
                let start = match first_failure.len() {
                    0 => dropped.windows(8).position(|it| it == b"FAILED: "),
                    kept => (kept < KEPT_BYTES).then_some(0),
                };
                first_failure.extend(&dropped[start.unwrap_or(dropped.len())..]);
            }
        });
        (self.observer)(Event::Exited);
        let output = String::from_utf8_lossy(&[first_failure, tail, head].concat()).into();
        match ran.map_err(std::io::Error::from) {
            _ if self.is_cancelled() => {
                // Ninja gives each job a group of its own, which can outlive it.
                tree.kill_programs();
                Err(Error::Interrupted)
            }
            Ok(status) if status.success() => Ok(output),
            Ok(status) => Err(Error::Failed {
                program: if is_lit {
                    "lit".into()
                } else {
                    program.clone()
                },
                dir: tree.dir().into(),
                status,
                output,
            }),
            Err(error) if error.kind() == ErrorKind::NotFound && cwd.is_dir() => {
                Err(Error::MissingProgram {
                    program: program.clone(),
                })
            }
            Err(error) => Err(error.into()),
        }
    }
}

/// Marks the tree as ours and unfinished. The rest of the old stamp stays,
/// since it holds until this configure has succeeded.
fn begin_configure(dir: &Utf8Path, next: &Stamp, empty_cache: bool) -> Result<()> {
    hlsl_fs::create_ignored_dir(dir)?;
    let unfinished = Stamp {
        complete: false,
        is_prefix_alone: false,
        dir: next.dir.clone(),
        source_dir: next.source_dir.clone(),
        ..Stamp::read(dir)?.unwrap_or_default()
    };
    unfinished.write(dir)?;
    let cache = dir.join(cmake_cache::FILE);
    if empty_cache && cache.exists() {
        hlsl_fs::rename(&cache, cache.with_extension("txt.previous"))?;
    }
    Ok(())
}

fn finish_configure(dir: &Utf8Path, next: &Stamp) -> Result<()> {
    let cache = CmakeCache::read(dir)?.ok_or_else(|| Error::NotConfigured { dir: dir.into() })?;
    let arguments = Arguments::from_iter(&next.arguments);
    // A script can force a value, and `find_package` replaces a directory that it rejects.
    for variable in RESOLVED_VARIABLES {
        let wanted = arguments
            .value(variable)
            .filter(|it| !it.is_empty() && !it.ends_with("NOTFOUND"));
        if let Some((wanted, found)) = wanted.zip(cache.get(variable))
            && hlsl_fs::resolve_path(&dir.join(wanted)) != hlsl_fs::resolve_path(&dir.join(found))
        {
            let [variable, wanted, found] = [variable, wanted, found].map(String::from);
            return Err(Error::Overridden {
                variable,
                wanted,
                found,
            });
        }
    }
    let watched = arguments.definitions().into_keys().chain(COMPILERS);
    let cached = watched.filter_map(|name| Some((name.into(), cache.get(name)?.into())));
    let stamp = Stamp {
        cached: cached.collect(),
        ..next.clone()
    };
    stamp.write(dir)
}
