//! Why a tree needs configuring, and whether CMake's cache can be kept.

use std::collections::BTreeSet;
use std::fmt;

use camino::{Utf8Path, Utf8PathBuf};

use crate::cmake_cache::CmakeCache;
use crate::configuration::{OFFLOAD_SOURCE_VARIABLE, RESOLVED_VARIABLES};
use crate::ownership::TreeContents;
use crate::stamp::Stamp;
use crate::{Arguments, Configuration, Result, Tree, cache_scripts};

/// Variables from which the projects derive no cached answer, so a plain `-D`
/// or `-U` changes them. Any other change needs an empty cache to take effect.
fn plain_variables() -> impl Iterator<Item = &'static str> {
    let others = [
        "CMAKE_BUILD_TYPE",
        "CMAKE_LINKER_TYPE",
        "SUPPORTS_SPIRV",
        OFFLOAD_SOURCE_VARIABLE,
        "CMAKE_C_COMPILER_LAUNCHER",
        "CMAKE_CXX_COMPILER_LAUNCHER",
        "CMAKE_C_LINKER_LAUNCHER",
        "CMAKE_CXX_LINKER_LAUNCHER",
    ];
    TEST_VARIABLES.into_iter().chain(others)
}

fn is_plain(name: &str) -> bool {
    plain_variables().any(|plain| plain == name)
}

/// Variables that only tests read, and that change nothing which is compiled.
const TEST_VARIABLES: [&str; 11] = [
    "DXC_DIR",
    "DXC_EXECUTABLE",
    "DXV_EXECUTABLE",
    "GOLDENIMAGE_DIR",
    "LLVM_INCLUDE_SPIRV_TOOLS_TESTS",
    "SPIRV_AS",
    "SPIRV_DIS",
    "SPIRV_LINK",
    "SPIRV_VAL",
    "LLVM_INCLUDE_DXIL_TESTS",
    "DXIL_DIS",
];

pub(crate) const COMPILERS: [&str; 2] = ["CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER"];

/// Why a tree does not agree with a configuration.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Staleness {
    /// It has never been configured.
    Unconfigured,
    /// It was configured in this other place, and would still build there.
    Moved(Utf8PathBuf),
    /// The last configure failed or was interrupted.
    Unfinished,
    /// Another tool configured it. These resolved variables differ.
    Adopted(Vec<String>),
    /// These variables or options have been changed, added or dropped.
    Arguments(Vec<String>),
    /// This `-C` file, or file that one includes, has been edited.
    Script(Utf8PathBuf),
    /// Somebody has changed these variables in CMake's cache.
    Cache(Vec<String>),
    /// This program, which the tree runs, has gone.
    Program(Utf8PathBuf),
    /// These [declared tools](Configuration::finds_tool) have come, gone or moved.
    Tools(Vec<String>),
}

impl fmt::Display for Staleness {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Unconfigured => write!(f, "it is not configured yet"),
            Self::Moved(from) => write!(f, "it was moved or copied from {from}"),
            Self::Unfinished => write!(f, "the last configure did not finish"),
            Self::Adopted(names) if names.is_empty() => write!(f, "another tool configured it"),
            Self::Adopted(names) => write!(
                f,
                "another tool configured it, with another {}",
                names.join(", ")
            ),
            Self::Arguments(names) => write!(f, "{} changed", names.join(", ")),
            Self::Script(path) => write!(f, "{} changed", path.file_name().unwrap_or_default()),
            Self::Cache(names) => write!(f, "{} changed in CMakeCache.txt", names.join(", ")),
            Self::Program(path) => write!(f, "{path} is gone"),
            Self::Tools(names) => write!(f, "its tools changed: {}", names.join(", ")),
        }
    }
}

impl Tree {
    /// Why the tree would be reconfigured, or `None` when it agrees with
    /// `configuration`. Starts no process.
    pub fn staleness(&self, configuration: &Configuration) -> Result<Option<Staleness>> {
        Ok(findings(self, &TreeContents::of(self)?, configuration)?
            .into_iter()
            .next())
    }
}

impl Configuration {
    /// Takes the tree's own arguments, if they differ only in what its tests are
    /// given. That suits a build which runs none of them.
    pub fn keep_test_inputs_of(&mut self, tree: &Tree) -> Result<()> {
        let is_for_tests = |name: &String| TEST_VARIABLES.contains(&name.as_str());
        if let Some(stamp) = Stamp::read(tree.dir())?.filter(|it| it.complete)
            && changed_arguments(&stamp, self).iter().all(is_for_tests)
        {
            self.arguments = Arguments::from_iter(stamp.arguments);
        }
        Ok(())
    }
}

impl Staleness {
    /// Whether the next configure could bring a suite that the tree lacks.
    /// Another compiler, build type or set of images does not.
    pub fn may_change_suites(&self) -> bool {
        const ALSO: [&str; 3] = ["LLVM_DIR", "LLVM_MAIN_SRC_DIR", "CMAKE_PREFIX_PATH"];
        let matters = |name: &str| match name {
            "SUPPORTS_SPIRV" | OFFLOAD_SOURCE_VARIABLE => true,
            _ => !is_plain(name) && !ALSO.contains(&name),
        };
        !matches!(self, Self::Arguments(names) if !names.iter().any(|name| matters(name)))
    }

    /// A variable that `is_cached` with its new value has left no old answer behind.
    pub(crate) fn needs_empty_cache(&self, is_cached: impl Fn(&str) -> bool) -> bool {
        match self {
            Self::Adopted(names) | Self::Arguments(names) | Self::Cache(names) => {
                !names.iter().all(|name| is_plain(name) || is_cached(name))
            }
            _ => true,
        }
    }
}

/// Every reason to configure, the most telling first.
pub(crate) fn findings(
    tree: &Tree,
    contents: &TreeContents,
    wanted: &Configuration,
) -> Result<Vec<Staleness>> {
    if let Some(from) = &contents.moved_from {
        return Ok(vec![Staleness::Moved(from.clone())]);
    }
    let usable = contents.cache.as_ref().filter(|_| tree.is_usable());
    let (stamp, cache) = match (&contents.stamp, usable) {
        (Some(stamp), None) if stamp.is_prefix_alone => return Ok(vec![Staleness::Unconfigured]),
        (Some(stamp), _) if !stamp.complete => return Ok(vec![Staleness::Unfinished]),
        (_, None) => return Ok(vec![Staleness::Unconfigured]),
        (None, Some(cache)) => {
            // Its cache has the tools that the other found.
            let tools = Vec::from_iter(wanted.tools.keys().cloned());
            let tools = (!tools.is_empty()).then_some(Staleness::Tools(tools));
            let adopted = Staleness::Adopted(adopted_differences(cache, wanted));
            return Ok(Vec::from_iter([adopted].into_iter().chain(tools)));
        }
        (Some(stamp), Some(cache)) => (stamp, cache),
    };
    let names = stamp.tools.keys().chain(wanted.tools.keys());
    let tools = names.filter(|&name| stamp.tools.get(name) != wanted.tools.get(name));
    let tools = Vec::from_iter(BTreeSet::from_iter(tools.cloned()));
    let mut found = Vec::from_iter((!tools.is_empty()).then_some(Staleness::Tools(tools)));
    let changed = changed_arguments(stamp, wanted);
    found.extend((!changed.is_empty()).then_some(Staleness::Arguments(changed)));
    found.extend(cache_scripts::changes(stamp, wanted, tree.dir())?);
    // A compiler that the user swapped by hand is theirs to choose.
    let watched = stamp
        .cached
        .iter()
        .filter(|(name, _)| wanted.arguments.value(name).is_some());
    let edited = watched.filter(|(name, value)| cache.get(name) != Some(value));
    let edited: Vec<_> = edited.map(|(name, _)| name.clone()).collect();
    found.extend((!edited.is_empty()).then_some(Staleness::Cache(edited)));
    let programs = ["CMAKE_COMMAND", "CMAKE_MAKE_PROGRAM"]
        .iter()
        .chain(&COMPILERS);
    let mut programs = programs
        .filter_map(|variable| cache.get(variable))
        .map(Utf8Path::new);
    let gone = programs.find(|path| path.is_absolute() && !path.exists());
    found.extend(gone.map(|path| Staleness::Program(path.into())));
    Ok(found)
}

fn changed_arguments(stamp: &Stamp, wanted: &Configuration) -> Vec<String> {
    let (old, new) = (Arguments::from_iter(&stamp.arguments), &wanted.arguments);
    let (old_values, new_values) = (old.definitions(), new.definitions());
    let variables = old_values.keys().chain(new_values.keys());
    let mut changed: BTreeSet<String> = variables
        .filter(|&name| old_values.get(name) != new_values.get(name))
        .map(|&name| name.into())
        .collect();
    for (one, other) in [(&old, new), (new, &old)] {
        let options = one.0.iter().filter(|option| option.variable().is_none());
        let unshared = options.filter(|option| !other.0.contains(option));
        changed.extend(unshared.map(|option| {
            option
                .value_of("-C")
                .map_or(option.0.join(" "), |_| "the -C script".into())
        }));
    }
    if stamp.source_dir != wanted.source_dir {
        changed.insert("the source directory".into());
    }
    if changed.is_empty() && old != *new {
        changed.insert("the order of the arguments".into());
    }
    changed.into_iter().collect()
}

/// With no stamp to compare with, the cache is kept unless it answers for
/// other sources, since it may hold options that the user set by hand.
fn adopted_differences(cache: &CmakeCache, wanted: &Configuration) -> Vec<String> {
    let resolved = RESOLVED_VARIABLES.map(|name| (name, wanted.arguments.value(name)));
    let fixed = [
        ("CMAKE_GENERATOR", Some("Ninja")),
        ("CMAKE_HOME_DIRECTORY", Some(wanted.source_dir.as_str())),
    ];
    let differs = |&(name, value): &(&str, Option<&str>)| {
        let watched = value.is_some() || is_plain(name);
        watched && Utf8Path::new(cache.get(name).unwrap_or("")) != value.unwrap_or("")
    };
    resolved
        .into_iter()
        .chain(fixed)
        .filter(differs)
        .map(|(name, _)| name.into())
        .collect()
}

/// The `-U` options without which a dropped variable would keep its value.
pub(crate) fn unset_options(
    cache: &CmakeCache,
    stamp: Option<&Stamp>,
    wanted: &Configuration,
) -> Vec<String> {
    let old = stamp.map(|stamp| Arguments::from_iter(&stamp.arguments));
    let was_ours = |name: &str| match &old {
        Some(old) => old.value(name).is_some(),
        None => RESOLVED_VARIABLES.contains(&name),
    };
    let dropped = |name: &&str| cache.get(name).is_some() && wanted.arguments.value(name).is_none();
    let names = plain_variables()
        .filter(dropped)
        .filter(|name| was_ours(name));
    names.map(|name| format!("-U{name}")).collect()
}
