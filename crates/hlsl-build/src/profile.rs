use std::collections::BTreeMap;

use serde::Deserialize;

use crate::{Error, Result, Template, TemplateName};

/// A named variant of a template, built in a directory of its own.
#[derive(Clone, Debug, Default, PartialEq, Eq, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Profile {
    /// The template that it is for. With none, it fits any.
    pub template: Option<TemplateName>,
    /// The source directory, relative to the checkout, if not the template's.
    pub source: Option<String>,
    /// Replaces the template.
    pub flags: Option<Vec<String>>,
    /// Added to the template.
    pub extra: Vec<String>,
}

impl Profile {
    /// The profiles that need no settings, by name.
    pub fn built_in() -> BTreeMap<String, Self> {
        toml_edit::de::from_str(include_str!("profiles.toml")).expect("a test reads this file")
    }

    /// The name of a profile's build directory. Refuses a name that would
    /// lead out of the checkout, or into the distribution.
    pub fn directory(name: &str) -> Result<String> {
        let plain = name
            .chars()
            .all(|c| c.is_alphanumeric() || "-_.".contains(c));
        if !plain || name.is_empty() || name.starts_with('-') || name.eq_ignore_ascii_case("dist") {
            return Err(Error::BadProfileName { name: name.into() });
        }
        Ok(format!("build-{name}"))
    }

    /// The template as this profile changes it. `origin` names the profile,
    /// for errors.
    pub fn apply(&self, template: Template, origin: &str) -> Result<Template> {
        let mut template = match &self.flags {
            Some(flags) => Template::new(template.name(), flags, origin)?,
            None => template,
        };
        template.add(&self.extra, origin)?;
        Ok(template)
    }
}
