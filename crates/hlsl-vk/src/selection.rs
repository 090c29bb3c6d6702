use camino::{Utf8Path, Utf8PathBuf};
use hlsl_fs::Environment;

use crate::driver::{FILTERS, LAVAPIPE};
use crate::drivers::LastResort;
use crate::{CHOICE, DRIVER_FILES, ICD_DIR, ICD_FILENAMES};
use crate::{Driver, Drivers, EnvFile, Error, Prober, Result};

const SYSTEM: &str = "system";

/// Repeats an exported `VK_DRIVER_FILES`, which tells it from one that the user
/// set.
const EXPORTED: &str = "HLSL_VK_EXPORTED";

/// Where a choice came from.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Source {
    /// The caller named it, as with a flag.
    Flag,
    /// The environment variable of this name.
    Env(&'static str),
    /// The `.env` file at this path.
    File(Utf8PathBuf),
    /// Nobody chose, so it is lavapipe.
    Default,
    /// Nobody chose and there is no usable lavapipe, so it is `system`.
    DefaultMissing,
}

/// Which drivers the loader is to see, and why.
#[derive(Clone, Debug)]
pub struct Selection {
    target: Target,
    source: Source,
    passed_over: Vec<Driver>,
}

#[derive(Clone, Debug)]
enum Target {
    System,
    Pinned(Driver),
    /// The user's own value of a loader variable, which is left as it is.
    UsersList(String, Drivers),
}

impl Selection {
    /// The choice in force. The first of these wins: `requested`, a
    /// `VK_DRIVER_FILES` that the user set, `HLSL_VK_DRIVER`, the same in
    /// `env_file`, a `VK_ICD_FILENAMES` that stands alone, lavapipe, `system`.
    ///
    /// This reads files and loads nothing, so it trusts a library's bare name.
    pub fn resolve(
        requested: Option<&str>,
        env_file: Option<&EnvFile>,
        cwd: &Utf8Path,
        env: &Environment,
    ) -> Result<Self> {
        Self::resolve_with(None, requested, env_file, cwd, env)
    }

    /// The same, but with a `prober` a name passes over the manifests whose
    /// libraries the real loader cannot load.
    pub fn resolve_with(
        prober: Option<&Prober>,
        requested: Option<&str>,
        env_file: Option<&EnvFile>,
        cwd: &Utf8Path,
        env: &Environment,
    ) -> Result<Self> {
        let search = Search { env, prober };
        if let Some(name) = requested {
            return Self::look_up(name, Source::Flag, cwd, search);
        }
        if let Some(list) = users_driver_files(env) {
            return Ok(Self::users_list(DRIVER_FILES, list, env));
        }
        let recorded = env_file.map(|file| Ok((file, file.driver(env)?)));
        if let Some(name) = env.get(CHOICE) {
            // direnv copies the file's value, which is relative to the file.
            let base = match &recorded {
                Some(Ok((file, Some(same)))) if same == name => file.directory(),
                _ => cwd,
            };
            return Self::look_up(name, Source::Env(CHOICE), base, search);
        }
        if let Some((file, Some(name))) = Option::<Result<_>>::transpose(recorded)? {
            let source = Source::File(file.path().into());
            return Self::look_up(&name, source, file.directory(), search);
        }
        if let (None, Some(list)) = (env.get(DRIVER_FILES), env.get(ICD_FILENAMES)) {
            return Ok(Self::users_list(ICD_FILENAMES, list, env));
        }
        Self::by_default(search)
    }

    /// The choice of `system`, a short name, or a manifest's path, which may be
    /// relative to `cwd`.
    pub fn named(name: &str, cwd: &Utf8Path, env: &Environment) -> Result<Self> {
        Self::resolve(Some(name), None, cwd, env)
    }

    /// Whether a choice is a manifest's path, and not a name.
    pub fn is_path(name: &str) -> bool {
        name.contains(std::path::is_separator) || name.ends_with(".json")
    }

    /// The variables of `env` that take precedence over any `.env` file, the
    /// strongest first.
    pub fn overriding_variables(env: &Environment) -> Vec<&'static str> {
        let users = users_driver_files(env).map(|_| DRIVER_FILES);
        users
            .into_iter()
            .chain(env.get(CHOICE).map(|_| CHOICE))
            .collect()
    }

    /// `system`, the driver's short name, or the user's list of several.
    pub fn name(&self) -> &str {
        match (self.driver(), &self.target) {
            (Some(driver), _) => driver.name(),
            (None, Target::UsersList(list, _)) => list,
            (None, _) => SYSTEM,
        }
    }

    /// Where the choice came from.
    pub fn source(&self) -> &Source {
        &self.source
    }

    /// The driver, when exactly one is chosen. One that the user's own loader
    /// variable names may have a problem.
    pub fn driver(&self) -> Option<&Driver> {
        match &self.target {
            Target::Pinned(driver) => Some(driver),
            Target::UsersList(_, listed) if listed.all().len() == 1 => listed.all().first(),
            _ => None,
        }
    }

    /// The manifests that the name would have meant, but for their problems.
    pub fn passed_over(&self) -> &[Driver] {
        &self.passed_over
    }

    /// Makes the choice hold for the programs that `env` starts, those that use
    /// this crate included.
    pub fn apply(&self, env: &mut Environment) {
        match &self.target {
            Target::UsersList(..) => return,
            Target::Pinned(driver) => env.set(CHOICE, driver.manifest()),
            Target::System => env.set(CHOICE, SYSTEM),
        }
        for (variable, value) in self.exports() {
            match value {
                Some(value) => env.set(variable, value),
                None => env.remove(variable),
            }
        }
    }

    /// What a shell must set, or unset (`None`), for the choice to hold. A later
    /// choice still takes precedence over these.
    pub fn exports(&self) -> Vec<(&'static str, Option<&str>)> {
        let pins = [DRIVER_FILES, ICD_FILENAMES, EXPORTED];
        match (&self.target, &self.source) {
            (Target::Pinned(driver), _) => {
                let set = pins.map(|pin| (pin, Some(driver.manifest().as_str())));
                [&set[..], &FILTERS.map(|filter| (filter, None))].concat()
            }
            (Target::UsersList(list, _), Source::Env(name)) => vec![(name, Some(list))],
            // Unset, because an empty list means no driver at all.
            _ => pins.map(|pin| (pin, None)).into(),
        }
    }

    fn users_list(variable: &'static str, list: &str, env: &Environment) -> Self {
        let target = Target::UsersList(list.into(), Drivers::listed_in(env, variable));
        Self::new(target, Source::Env(variable))
    }

    fn system(source: Source) -> Self {
        Self::new(Target::System, source)
    }

    fn new(target: Target, source: Source) -> Self {
        Self {
            target,
            source,
            passed_over: Vec::new(),
        }
    }

    fn look_up(name: &str, source: Source, base: &Utf8Path, search: Search) -> Result<Self> {
        if name.eq_ignore_ascii_case(SYSTEM) {
            return Ok(Self::system(source));
        } else if Self::is_path(name) {
            // Only the directory is resolved: a library's relative path starts
            // from where a symlinked manifest stands.
            let path = base.join(name);
            let directory = hlsl_fs::resolve_path(path.parent().unwrap_or(base));
            let manifest = directory.join(path.file_name().unwrap_or_default());
            return Self::pinned(Driver::read(manifest), source);
        }
        let drivers = search.drivers(name, LastResort::LastManifest)?;
        let driver = (drivers.find(name)).ok_or_else(|| no_such_driver(name, &source, &drivers))?;
        Ok(Self {
            passed_over: drivers.passed_over(name),
            ..Self::pinned(driver.clone(), source)?
        })
    }

    fn by_default(search: Search) -> Result<Self> {
        let drivers = search.drivers(LAVAPIPE, LastResort::Nothing)?;
        let lavapipe = drivers.find(LAVAPIPE).cloned();
        let pinned = lavapipe.and_then(|it| Self::pinned(it, Source::Default).ok());
        Ok(Self {
            passed_over: drivers.passed_over(LAVAPIPE),
            ..pinned.unwrap_or(Self::system(Source::DefaultMissing))
        })
    }

    fn pinned(driver: Driver, source: Source) -> Result<Self> {
        match driver.problem() {
            None => Ok(Self::new(Target::Pinned(driver), source)),
            Some(problem) => Err(Error::Unusable {
                manifest: driver.manifest().into(),
                problem: problem.clone(),
                chosen_by: source,
            }),
        }
    }
}

/// Where a name's manifests are looked for, and what may try them.
#[derive(Clone, Copy)]
struct Search<'a> {
    env: &'a Environment,
    prober: Option<&'a Prober>,
}

impl Search<'_> {
    fn drivers(self, name: &str, last_resort: LastResort) -> Result<Drivers> {
        let mut drivers = Drivers::discover(self.env);
        if let Some(prober) = self.prober {
            drivers.try_in_turn(name, last_resort, prober, self.env)?;
        }
        Ok(drivers)
    }
}

fn no_such_driver(name: &str, source: &Source, drivers: &Drivers) -> Error {
    let mut available: Vec<String> = drivers.usable().map(|it| it.name().into()).collect();
    available.sort();
    available.dedup();
    available.push(SYSTEM.into());
    Error::NoSuchDriver {
        name: name.into(),
        chosen_by: source.clone(),
        near: hlsl_fs::near_misses(name, &available),
        available,
    }
}

/// `VK_DRIVER_FILES`, unless a dev shell or [`Selection::exports`] set it.
fn users_driver_files(env: &Environment) -> Option<&str> {
    let list = env.get(DRIVER_FILES)?;
    let from_dev_shell = env.get(ICD_DIR).is_some() && env.get(ICD_FILENAMES) == Some(list);
    (!from_dev_shell && env.get(EXPORTED) != Some(list)).then_some(list)
}
