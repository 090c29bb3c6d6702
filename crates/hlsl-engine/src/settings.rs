//! The user's `hd/config.toml`, the workspace's `hd.toml`, and the variables above them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::str::FromStr;

use camino::{Utf8Path, Utf8PathBuf};
use figment::error::Kind as Problem;
use figment::value::{Dict, Map, Value};
use figment::{Figment, Metadata, Provider};
use hlsl_build::cache::{self, CompilerCache};
use hlsl_build::{Arguments, Profile, Template, TemplateName};
use hlsl_fs::Environment;
use hlsl_resolve::{Choices, Key, Source};
use hlsl_worktree::Kind;
use serde::Deserialize;

use crate::{Error, Result};

pub(crate) const WORKSPACE_FILE: &str = "hd.toml";

/// The settings whose variables are read here. The resolver reads its own,
/// since pins come between those and the files.
const WITH_VARIABLES: [&str; 7] = [
    "jobs",
    "job-budget",
    "dist-tree",
    "cache",
    "team-cache",
    "distribute",
    "distcc-hosts",
];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub(crate) struct Settings {
    llvm: Option<String>,
    mode: Option<String>,
    build_type: Option<String>,
    build_dir: Option<String>,
    dist_prefix: Option<String>,
    pub(crate) dist_tree: DistTree,
    pub(crate) jobs: Option<NonZeroUsize>,
    pub(crate) job_budget: Option<usize>,
    cache: Option<String>,
    team_cache: Option<String>,
    distribute: Option<String>,
    distcc_hosts: Option<String>,
    cmake: BTreeMap<TemplateName, TemplateChanges>,
    profiles: BTreeMap<String, Profile>,
    repos: BTreeMap<Kind, Repository>,
    pub(crate) codegraph: hlsl_codegraph::Settings,
    #[serde(skip)]
    layers: Figment,
}

/// Where an LLVM worktree's distribution is compiled.
#[derive(Clone, Copy, Default, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum DistTree {
    /// In the worktree's own tree, where that will do.
    #[default]
    Auto,
    Separate,
}

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
struct TemplateChanges {
    flags: Option<Vec<String>>,
    extra: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Repository {
    url: String,
}

/// A file or a variable. figment's own providers search parent directories and guess types.
struct Layer {
    origin: String,
    values: Dict,
}

impl Provider for Layer {
    fn metadata(&self) -> Metadata {
        Metadata::named(self.origin.clone())
    }

    fn data(&self) -> figment::Result<Map<figment::Profile, Dict>> {
        Ok(figment::Profile::Default.collect(self.values.clone()))
    }
}

impl Settings {
    pub(crate) fn load(workspace_root: Option<&Utf8Path>, env: &Environment) -> Result<Self> {
        let mut layers = Figment::new();
        let workspace_file = workspace_root.map(|root| root.join(WORKSPACE_FILE));
        for path in user_file(env).into_iter().chain(workspace_file) {
            if let Some(text) = hlsl_fs::read_text(&path)? {
                let layer = file_layer(&path, &text)?;
                // Checked alone, so that a higher layer hides no mistake.
                Self::extract(Figment::from(&layer))?;
                layers = layers.merge(layer);
            }
        }
        for key in WITH_VARIABLES {
            let origin = format!("HLSL_{}", key.to_uppercase().replace('-', "_"));
            if let Some(text) = env.get(&origin) {
                let number = text.parse::<u64>().ok().filter(|_| key.starts_with("job"));
                let values =
                    Dict::from([(key.into(), number.map_or(Value::from(text), Value::from))]);
                layers = layers.merge(Layer { origin, values });
            }
        }
        Self::extract(layers)
    }

    fn extract(layers: Figment) -> Result<Self> {
        let settings = Self {
            layers: layers.clone(),
            ..layers.extract().map_err(|error| explain(&error))?
        };
        for (key, value) in settings.choices() {
            if let Err(error) = key.check(&value, Source::Settings) {
                let near = match &error {
                    hlsl_resolve::Error::InvalidValue { allowed, .. } => {
                        hlsl_fs::near_misses(&value, *allowed)
                    }
                    _ => Vec::new(),
                };
                let problem = format!("{}: {error}", settings.origin(key.name()));
                return Err(Error::Setting { problem, near });
            }
        }
        for &name in settings.cmake.keys() {
            settings.template(name, &Environment::default())?;
        }
        settings.cache()?;
        Ok(settings)
    }

    /// The file or variable that a dotted key's value came from.
    pub(crate) fn origin(&self, key: &str) -> String {
        let found = self.layers.find_metadata(key);
        found.map_or("the defaults".into(), |found| found.name.to_string())
    }

    /// A setting that is one of a few words.
    fn parsed<T: FromStr<Err: Display> + Default>(
        &self,
        key: &str,
        text: Option<&str>,
    ) -> Result<T> {
        let refusal = |error| Error::setting(format!("{}: {key}: {error}", self.origin(key)));
        text.map_or(Ok(T::default()), |text| text.parse().map_err(refusal))
    }

    pub(crate) fn cache(&self) -> Result<cache::Settings> {
        // Empty, so that a workspace can turn off what the user's own file sets.
        let unless_empty = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
        let mut wanted = cache::Settings::default();
        wanted.choice = self.parsed("cache", self.cache.as_deref())?;
        wanted.distributor = self.parsed("distribute", self.distribute.as_deref())?;
        wanted.team_cache = unless_empty(&self.team_cache);
        wanted.distcc_hosts = unless_empty(&self.distcc_hosts);
        Ok(wanted)
    }

    /// The cache for a tree with these arguments.
    pub(crate) fn compiler_cache(
        &self,
        arguments: &Arguments,
        env: &Environment,
    ) -> Result<CompilerCache> {
        CompilerCache::select(&self.cache()?, arguments, env).map_err(|error| {
            let key = match error {
                cache::Error::NotInstalled { program }
                    if program.parse::<cache::Tool>().is_ok() =>
                {
                    "cache"
                }
                cache::Error::NotInstalled { .. }
                | cache::Error::SccacheCannotDistribute { .. } => "distribute",
                _ => "team-cache",
            };
            Error::CacheSetting(error, key, self.origin(key))
        })
    }

    pub(crate) fn choices(&self) -> Choices {
        // Empty, so that a workspace can turn off what the user's own file sets.
        let llvm = self.llvm.clone().filter(|spec| !spec.is_empty());
        let all = [
            (Key::Llvm, &llvm),
            (Key::Mode, &self.mode),
            (Key::BuildType, &self.build_type),
            (Key::BuildDir, &self.build_dir),
            (Key::DistPrefix, &self.dist_prefix),
        ];
        all.into_iter()
            .filter_map(|(key, value)| Some((key, value.clone()?)))
            .collect()
    }

    pub(crate) fn url(&self, kind: Kind) -> Option<&str> {
        self.repos.get(&kind).map(|it| it.url.as_str())
    }

    /// A template as the variables and settings leave it.
    pub(crate) fn template(&self, name: TemplateName, env: &Environment) -> Result<Template> {
        let changes = self.cmake.get(&name);
        let file = |list| self.origin(&format!("cmake.{name}.{list}"));
        let origin = |list| format!("[cmake.{name}] {list} of {}", file(list));
        let flags = changes.and_then(|changes| changes.flags.as_ref());
        let mut template = match (env.get(&name.variable()), flags) {
            (Some(line), _) => Template::new(name, line.split_whitespace(), &name.variable())?,
            (None, Some(flags)) => Template::new(name, flags, &origin("flags"))?,
            (None, None) => Template::built_in(name, env),
        };
        if let Some(changes) = changes {
            template.add(&changes.extra, &origin("extra"))?;
        }
        Ok(template)
    }

    /// The built-in profiles, and the users' own, which may replace them.
    pub(crate) fn profiles(&self) -> BTreeMap<String, Profile> {
        BTreeMap::from_iter(Profile::built_in().into_iter().chain(self.profiles.clone()))
    }

    pub(crate) fn profile(&self, name: &str) -> Result<Profile> {
        let mut all = self.profiles();
        all.remove(name).ok_or_else(|| Error::NoSuchProfile {
            name: name.into(),
            known: all.into_keys().collect(),
        })
    }
}

fn user_file(env: &Environment) -> Option<Utf8PathBuf> {
    let dir = |variable| env.get(variable).map(Utf8PathBuf::from);
    let usual = match cfg!(windows) {
        true => dir("APPDATA"),
        false => dir("HOME").map(|home| home.join(".config")),
    };
    Some(dir("XDG_CONFIG_HOME").or(usual)?.join("hd/config.toml"))
}

fn file_layer(path: &Utf8Path, text: &str) -> Result<Layer> {
    let values: Dict = toml_edit::de::from_str(text)
        .map_err(|error| Error::setting(format!("{path}: {}", error.to_string().trim_end())))?;
    // `build_type` means `build-type`: the variable has the one, the flag the other.
    let values = (values.into_iter()).map(|(key, value)| (key.replace('_', "-"), value));
    let (origin, values) = (path.to_string(), values.collect());
    Ok(Layer { origin, values })
}

fn explain(error: &figment::Error) -> Error {
    let origin = (error.metadata.as_ref()).map_or("the settings", |found| &found.name);
    let key = error.path.join(".");
    let unknown = |typed: &str, known: &[&str]| {
        let place = (key != typed).then(|| format!(" at `{key}`"));
        let (place, expected) = (place.unwrap_or_default(), known.join(", "));
        let problem = format!("{origin}: unknown `{typed}`{place}; expected one of {expected}");
        let near = hlsl_fs::near_misses(typed, known);
        Error::Setting { problem, near }
    };
    match &error.kind {
        _ if key == "vk-driver" => Error::DriverIsNoSetting(origin.into()),
        Problem::InvalidType(found, _) | Problem::InvalidValue(found, _)
            if key.starts_with("job") =>
        {
            let least = u8::from(key == "jobs");
            Error::setting(format!(
                "{origin}: `{key}` must be a whole number from {least} up, not {found}"
            ))
        }
        Problem::UnknownField(typed, known) | Problem::UnknownVariant(typed, known) => {
            unknown(typed, known)
        }
        problem => Error::setting(format!("{origin}: `{key}`: {problem}")),
    }
}
