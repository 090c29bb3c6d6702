//! How an imported command differs from a template.

use std::collections::BTreeMap;

use serde::Serialize;

use super::argument::Argument;
use super::note::boolean;

/// An option that a profile and a template do not share.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Difference {
    /// The option in the template, if it has one.
    pub template: Option<String>,
    /// The option in the profile, if it has one.
    pub profile: Option<String>,
}

/// In the order of the variables' names.
pub(super) fn between(template: &[String], profile: &[String]) -> Vec<Difference> {
    let (template, profile) = (settings(template), settings(profile));
    let mut names: Vec<_> = template.keys().chain(profile.keys()).collect();
    names.sort();
    names.dedup();
    let differences = names.into_iter().filter_map(|name| {
        let (ours, theirs) = (template.get(name), profile.get(name));
        (ours.map(meaning) != theirs.map(meaning)).then(|| Difference {
            template: ours.map(Argument::to_string),
            profile: theirs.map(Argument::to_string),
        })
    });
    differences.collect()
}

/// What each variable ends up as; any other option stands for itself. The
/// generator is always Ninja.
fn settings(flags: &[String]) -> BTreeMap<String, Argument> {
    let arguments = Argument::parse(flags).unwrap_or_default().into_iter();
    let arguments = arguments.filter(|argument| argument.value_of("-G").is_none());
    let named = arguments.map(|argument| match argument.variable() {
        Some((name, _)) => (name.into(), argument),
        None => (meaning(&argument), argument),
    });
    named.collect()
}

/// The same for `ON` and `yes`, and for `$HD_X` and `${HD_X}`.
fn meaning(argument: &Argument) -> String {
    let whole = argument.to_string();
    let value = argument.variable().map_or(&*whole, |(_, value)| value);
    match boolean(value) {
        Some(truth) => truth.to_string(),
        None => value.replace(['{', '}'], "").replace("$HD_SEMI", ";"),
    }
}
