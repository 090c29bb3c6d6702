//! The user's `hd/config.toml`, the workspace's `hd.toml`, and the variables above them.

use std::collections::BTreeMap;
use std::fmt::Display;
use std::num::NonZeroUsize;
use std::str::FromStr;

use camino::{Utf8Path, Utf8PathBuf};
use figment::error::Kind as Problem;
use figment::value::{Dict, Map, Value};
use figment::{Figment, Metadata, Provider};
use hlsl_build::{Profile, Template, TemplateName, cache};
use hlsl_fs::Environment;
use hlsl_resolve::{Choices, Key, Source};
use hlsl_worktree::Kind;
use serde::Deserialize;

use crate::Failure;

pub const WORKSPACE_FILE: &str = "hd.toml";

/// The settings whose variables are read here. The resolver reads its own,
/// since pins come between those and the files.
const WITH_VARIABLES: [&str; 5] = ["jobs", "cache", "team-cache", "distribute", "distcc-hosts"];

#[derive(Default, Deserialize)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
pub struct Settings {
    mode: Option<String>,
    build_type: Option<String>,
    build_dir: Option<String>,
    dist_prefix: Option<String>,
    pub jobs: Option<NonZeroUsize>,
    cache: Option<String>,
    team_cache: Option<String>,
    distribute: Option<String>,
    distcc_hosts: Option<String>,
    cmake: BTreeMap<TemplateName, TemplateChanges>,
    profiles: BTreeMap<String, Profile>,
    repos: BTreeMap<Kind, Repository>,
    pub codegraph: hlsl_codegraph::Settings,
    #[serde(skip)]
    layers: Figment,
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
    pub fn load(workspace_root: Option<&Utf8Path>, env: &Environment) -> Result<Self, Failure> {
        let mut layers = Figment::new();
        for path in [
            user_file(env),
            workspace_root.map(|root| root.join(WORKSPACE_FILE)),
        ]
        .into_iter()
        .flatten()
        {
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
                let number = text.parse::<u64>().ok().filter(|_| key == "jobs");
                let values =
                    Dict::from([(key.into(), number.map_or(Value::from(text), Value::from))]);
                layers = layers.merge(Layer { origin, values });
            }
        }
        Self::extract(layers)
    }

    fn extract(layers: Figment) -> Result<Self, Failure> {
        let settings = Self {
            layers: layers.clone(),
            ..layers.extract().map_err(|error| explain(&error))?
        };
        for (key, value) in settings.choices() {
            if let Err(error) = key.check(&value, Source::Settings) {
                let failure = Failure::from(error);
                let message = format!("{}: {}", settings.origin(key.name()), failure.message);
                return Err(Failure { message, ..failure });
            }
        }
        for &name in settings.cmake.keys() {
            settings.template(name, &Environment::default())?;
        }
        settings.cache()?;
        Ok(settings)
    }

    /// The file or variable that a dotted key's value came from.
    pub fn origin(&self, key: &str) -> String {
        self.layers
            .find_metadata(key)
            .map_or("the defaults".into(), |found| found.name.to_string())
    }

    /// A setting that is one of a few words.
    fn parsed<T: FromStr<Err: Display>>(
        &self,
        key: &str,
        text: Option<&str>,
    ) -> Result<Option<T>, Failure> {
        let refusal =
            |error| Failure::refused("setting", format!("{}: {key}: {error}", self.origin(key)));
        text.map(|text| text.parse().map_err(refusal)).transpose()
    }

    pub fn cache(&self) -> Result<cache::Settings, Failure> {
        // Empty, so that a workspace can turn off what the user's own file sets.
        let unless_empty = |text: &Option<String>| text.clone().filter(|text| !text.is_empty());
        let mut wanted = cache::Settings::default();
        wanted.choice = self
            .parsed("cache", self.cache.as_deref())?
            .unwrap_or_default();
        wanted.distributor = self
            .parsed("distribute", self.distribute.as_deref())?
            .unwrap_or_default();
        wanted.team_cache = unless_empty(&self.team_cache);
        wanted.distcc_hosts = unless_empty(&self.distcc_hosts);
        Ok(wanted)
    }

    pub fn choices(&self) -> Choices {
        let all = [
            (Key::Mode, &self.mode),
            (Key::BuildType, &self.build_type),
            (Key::BuildDir, &self.build_dir),
            (Key::DistPrefix, &self.dist_prefix),
        ];
        all.into_iter()
            .filter_map(|(key, value)| Some((key, value.clone()?)))
            .collect()
    }

    pub fn url(&self, kind: Kind) -> Option<&str> {
        self.repos
            .get(&kind)
            .map(|repository| repository.url.as_str())
    }

    /// A template as the variables and settings leave it.
    pub fn template(&self, name: TemplateName, env: &Environment) -> Result<Template, Failure> {
        let changes = self.cmake.get(&name);
        let origin = |list| {
            format!(
                "[cmake.{name}] {list} of {}",
                self.origin(&format!("cmake.{name}.{list}"))
            )
        };
        let mut template = match (
            env.get(&name.variable()),
            changes.and_then(|changes| changes.flags.as_ref()),
        ) {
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
    pub fn profiles(&self) -> BTreeMap<String, Profile> {
        Profile::built_in()
            .into_iter()
            .chain(self.profiles.clone())
            .collect()
    }

    pub fn profile(&self, name: &str) -> Result<Profile, Failure> {
        let mut all = self.profiles();
        all.remove(name).ok_or_else(|| {
            let names: Vec<_> = all.into_keys().collect();
            Failure::refused(
                "profile",
                format!(
                    "there is no profile `{name}`; there are {}",
                    names.join(", ")
                ),
            )
            .near(&hlsl_fs::near_misses(name, &names))
        })
    }
}

fn user_file(env: &Environment) -> Option<Utf8PathBuf> {
    let dir = |variable| env.get(variable).map(Utf8PathBuf::from);
    let usual = if cfg!(windows) {
        dir("APPDATA")
    } else {
        dir("HOME").map(|home| home.join(".config"))
    };
    Some(dir("XDG_CONFIG_HOME").or(usual)?.join("hd/config.toml"))
}

fn file_layer(path: &Utf8Path, text: &str) -> Result<Layer, Failure> {
    let values: Dict = toml_edit::de::from_str(text).map_err(|error| {
        Failure::refused(
            "setting",
            format!("{path}: {}", error.to_string().trim_end()),
        )
    })?;
    Ok(Layer {
        origin: path.to_string(),
        // `build_type` means `build-type`: the variable has the one, the flag the other.
        values: values
            .into_iter()
            .map(|(key, value)| (key.replace('_', "-"), value))
            .collect(),
    })
}

fn explain(error: &figment::Error) -> Failure {
    let origin = error
        .metadata
        .as_ref()
        .map_or("the settings", |found| &found.name);
    let key = error.path.join(".");
    let unknown = |typed: &str, known: &[&str]| {
        let place = if key == typed {
            String::new()
        } else {
            format!(" at `{key}`")
        };
        let message = format!(
            "{origin}: unknown `{typed}`{place}; expected one of {}",
            known.join(", ")
        );
        Failure::refused("setting", message).near(&hlsl_fs::near_misses(typed, known))
    };
    match &error.kind {
        _ if key == "vk-driver" => {
            Failure::refused("setting", format!("{origin}: `vk-driver` is no setting"))
                .suggest("record the driver in .env", "hd vk-use NAME")
        }
        _ if key == "jobs" => Failure::refused(
            "setting",
            format!(
                "{origin}: `jobs` must be a whole number from 1 up, not {}",
                match &error.kind {
                    Problem::InvalidType(found, _) | Problem::InvalidValue(found, _) =>
                        found.to_string(),
                    other => other.to_string(),
                }
            ),
        ),
        Problem::UnknownField(typed, known) | Problem::UnknownVariant(typed, known) => {
            unknown(typed, known)
        }
        problem => Failure::refused("setting", format!("{origin}: `{key}`: {problem}")),
    }
}
