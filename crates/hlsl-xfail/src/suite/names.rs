//! The feature names that something is known to define.

use std::collections::BTreeSet;

use crate::features::{self, NUMBERED};

const CONVERTER: &str = "metal-shaderconverter-";

#[derive(Clone, Debug)]
pub(crate) struct Names {
    plain: BTreeSet<String>,
    /// Names that the configuration formats, with `*` for each value.
    templates: BTreeSet<String>,
}

impl Names {
    /// Those that reach the configuration through variables, where reading it
    /// does not find them.
    pub(super) fn built_in() -> Self {
        let groups: [&[&str]; 8] = [
            &features::COMPILERS,
            &features::APIS,
            &features::VENDORS,
            &features::SOFTWARE_DEVICES,
            &features::MAC_DRIVERS,
            &features::SYSTEMS,
            &features::WARP_ARCHITECTURES,
            &["true"],
        ];
        Self {
            plain: groups.concat().into_iter().map(String::from).collect(),
            templates: BTreeSet::new(),
        }
    }

    /// For tests with no configuration above them.
    pub(super) fn assume_the_suites_own(&mut self) {
        self.extend(features::CAPABILITIES);
        self.extend(features::INTEL_GENERATIONS);
        self.extend(features::HOSTS);
        self.extend([features::INTEL_UHD, "goldenimage"]);
    }

    pub(crate) fn extend(&mut self, names: impl IntoIterator<Item = impl Into<String>>) {
        self.plain.extend(names.into_iter().map(Into::into));
    }

    /// Takes the strings that `python` adds to `available_features`.
    pub(super) fn read(&mut self, python: &str) {
        for (_, _, statement) in super::config::statements(python) {
            let Some((_, call)) = statement.split_once("available_features") else {
                continue;
            };
            let is_sum = call
                .split(['"', '\''])
                .step_by(2)
                .any(|code| code.contains('+'));
            let adds = [".add(", ".update(", "|="]
                .iter()
                .any(|v| call.trim().starts_with(v));
            let pieces: Vec<&str> = call.split(['"', '\'']).collect();
            for pair in pieces.chunks_exact(2).filter(|_| adds) {
                let (code, string) = (pair[0], pair[1]);
                // `device["Driver"]` is a look-up, not a name.
                let subscripted = code.strip_suffix('[');
                if subscripted.is_some_and(|c| c.ends_with(|c: char| c.is_alphanumeric())) {
                    continue;
                }
                let template = template(string);
                if is_sum {
                    self.templates.insert(format!("*{template}*"));
                } else if template == string {
                    self.plain.insert(template);
                } else if !is_built_in_family(&template) {
                    self.templates.insert(template);
                }
            }
        }
    }

    pub(crate) fn knows(&self, name: &str) -> bool {
        self.plain.contains(name)
            || is_in_family(name)
            || features::is_from_lit(name)
            || self.templates.iter().any(|template| fits(template, name))
    }

    pub(crate) fn plain(&self) -> impl Iterator<Item = &str> {
        self.plain.iter().map(String::as_str)
    }

    pub(crate) fn nearest(&self, name: &str) -> Option<String> {
        // So that `SM6_6` and `Wavesize_32` have something to be near.
        let number = &name[name.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        let numbered = NUMBERED.iter().filter(|_| !number.is_empty());
        let numbered: Vec<String> = numbered.map(|prefix| format!("{prefix}{number}")).collect();
        let candidates = self.plain().chain(numbered.iter().map(String::as_str));
        hlsl_fs::near_misses(name, candidates).into_iter().next()
    }

    /// `A && B`, if `name` is unknown but is the known `A` and `B` joined by `-`.
    pub(crate) fn as_joined(&self, name: &str) -> Option<String> {
        let parts: Vec<&str> = name.split('-').collect();
        if !(2..=16).contains(&parts.len()) || self.knows(name) {
            return None;
        }
        // For each count of parts, a way to read that many as known names.
        let mut readings: Vec<Option<Vec<String>>> = vec![Some(Vec::new())];
        for end in 1..=parts.len() {
            let reading = (0..end).find_map(|start| {
                let last = parts[start..end].join("-");
                let before = readings[start].clone().filter(|_| self.knows(&last))?;
                Some([before, vec![last]].concat())
            });
            readings.push(reading);
        }
        Some(readings.pop()??.join(" && "))
    }
}

/// Whether it is one of those built at run time from a device or a tool.
fn is_in_family(name: &str) -> bool {
    let is_version = |text: &str| text.split('.').all(|part| features::is_numbered(part, ""));
    NUMBERED.iter().any(|p| features::is_numbered(name, p))
        || (name.starts_with("VK_") && !name.contains('-'))
        || (name.strip_prefix(CONVERTER))
            .is_some_and(|rest| is_version(rest.strip_suffix("-or-later").unwrap_or(rest)))
}

fn is_built_in_family(template: &str) -> bool {
    let prefix = template.split('*').next().unwrap_or_default();
    prefix == CONVERTER || NUMBERED.contains(&prefix)
}

/// Puts `*` for each `%s` and `{value}`.
fn template(string: &str) -> String {
    let string = string.replace("%s", "*").replace("%d", "*");
    let fixed: Vec<&str> = string.split(['{', '}']).step_by(2).collect();
    fixed.join("*")
}

fn fits(template: &str, name: &str) -> bool {
    let mut pieces = template.split('*');
    let (first, last) = (pieces.next(), pieces.next_back());
    let middle = name.strip_prefix(first.unwrap_or_default());
    let middle = middle.and_then(|rest| rest.strip_suffix(last.unwrap_or_default()));
    let rest = middle.and_then(|m| pieces.try_fold(m, |rest, p| Some(rest.split_once(p)?.1)));
    rest.is_some()
}
