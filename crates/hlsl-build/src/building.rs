//! Runs Ninja until a tree, or a prefix, is what the sources on disk make.

use hlsl_fs::Environment;

use crate::distribution::Installation;
use crate::fingerprint::{Fingerprint, now_in};
use crate::inputs::{After, NINJA_LOG};
use crate::stamp::Stamp;
use crate::{Changes, Error, Result, Runner, Step, Tree, always_run, cache_scripts};

/// How often a step is run before giving up on sources that keep changing.
const MOST_BUILDS: usize = 3;

/// These send an install elsewhere, or make it leave links in place of files.
const REDIRECTING_VARIABLES: [&str; 3] = ["DESTDIR", "CMAKE_INSTALL_MODE", "CMAKE_INSTALL_PREFIX"];

pub(crate) fn without_redirection(env: &Environment) -> Environment {
    let mut env = env.clone();
    for name in REDIRECTING_VARIABLES {
        env.remove(name);
    }
    env
}

impl Runner<'_> {
    pub(crate) fn build(
        &self,
        step: &Step,
        tree: &Tree,
        targets: &[String],
        env: &Environment,
    ) -> Result<String> {
        // Whoever names an install target themselves means their `DESTDIR`.
        let installs = targets.iter().any(|it| it.starts_with("install"));
        let env = if installs {
            env
        } else {
            &without_redirection(env)
        };
        if let Some(mut stamp) = Stamp::read(tree.dir())?
            && cache_scripts::complete(&mut stamp, env)?
        {
            stamp.write(tree.dir())?;
        }
        tree.record_build(false)?;
        always_run::collect_commit_again(tree.dir())?;
        tree.invalidate(After::Nothing)?;
        let log = || Fingerprint::of(&tree.dir().join(NINJA_LOG));
        let log_before = log();
        let output = until_nothing_changes(step, tree, |step| {
            let began = now_in(tree.dir())?;
            let output = self.spawn(step, tree, env, |_| ())?;
            Ok((output, tree.invalidate(After::Build(began))?))
        })?;
        let had_no_work = log() == log_before;
        tree.note_targets(targets, had_no_work)?;
        tree.record_build(true)?;
        Ok(output)
    }

    pub(crate) fn install(
        &self,
        step: &Step,
        installation: &Installation,
        env: &Environment,
    ) -> Result<String> {
        let tree = &installation.tree;
        until_nothing_changes(step, tree, |step| {
            // Ninja builds these too late for the install to take them into account.
            let mut changed = tree.invalidate(After::Nothing)?.files().to_vec();
            let (began, mut output) = (now_in(tree.dir())?, String::new());
            installation.install(|copy_all, journal| {
                let mut env = without_redirection(env);
                if copy_all {
                    env.set("CMAKE_INSTALL_ALWAYS", "1");
                }
                output = self.spawn(step, tree, &env, |bytes| journal.append(bytes))?;
                Ok(())
            })?;
            changed.extend_from_slice(tree.invalidate(After::Build(began))?.files());
            changed.extend(installation.changed_sources()?);
            Ok((output, Changes::from_iter(changed)))
        })
    }
}

/// `run` gives the step's output, and what changed too late to be built.
fn until_nothing_changes(
    step: &Step,
    tree: &Tree,
    mut run: impl FnMut(&Step) -> Result<(String, Changes)>,
) -> Result<String> {
    let (mut output, mut changes) = run(step)?;
    for _ in 1..MOST_BUILDS {
        if !changes.is_empty() {
            let reason = format!("build {} again: {changes} changed meanwhile", tree.dir());
            let again = Step::new(reason, step.action.clone());
            (output, changes) = run(&again.running(step.argv().into(), tree.dir()))?;
        }
    }
    match changes.is_empty() {
        true => Ok(output),
        false => Err(Error::KeepsChanging {
            dir: tree.dir().into(),
            changes,
        }),
    }
}
