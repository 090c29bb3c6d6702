//! A machine's features, some of which may be unknown.

mod api_query;
mod ci;
mod suite_name;

use std::collections::BTreeMap;

pub(crate) use ci::Class;

use crate::condition::{Expr, is_possible_on};
use crate::features::{self, Rules};

/// A compiler with a device: what one lit suite runs on.
#[derive(Clone, Debug)]
pub struct Machine {
    label: String,
    facts: BTreeMap<String, bool>,
    /// A name with one of these prefixes is absent unless `facts` has it.
    complete: Vec<&'static str>,
    /// A feature if the system is macOS.
    driver: Option<String>,
}

impl Machine {
    /// A machine with these features and no others, as `lit --show-suites`
    /// lists them. Two with the same list are the same machine.
    pub fn exact(
        label: impl Into<String>,
        features: impl IntoIterator<Item = impl Into<String>>,
    ) -> Self {
        Self {
            facts: features.into_iter().map(|f| (f.into(), true)).collect(),
            complete: vec![""],
            ..Self::unknown(label)
        }
    }

    fn unknown(label: impl Into<String>) -> Self {
        Self {
            label: label.into(),
            facts: BTreeMap::new(),
            complete: Vec::new(),
            driver: None,
        }
    }

    /// Renames it. Runs of partly known machines are of one machine only if
    /// their labels are the same, so name the machine and not the run.
    #[must_use]
    pub fn with_label(mut self, label: impl Into<String>) -> Self {
        self.label = label.into();
        self
    }

    /// Adds a fact from elsewhere, such as the operating system.
    #[must_use]
    pub fn with_feature(mut self, name: &str, is_present: bool) -> Self {
        self.set(name, is_present);
        self
    }

    /// What reports call it.
    pub fn label(&self) -> &str {
        &self.label
    }

    /// The features that it is known to have, sorted.
    pub fn features(&self) -> impl Iterator<Item = &str> {
        let present = self.facts.iter().filter(|&(_, &present)| present);
        present.map(|(name, _)| name.as_str())
    }

    /// Whether it has a feature. `None` when that is not known.
    pub fn has(&self, name: &str) -> Option<bool> {
        if let Some(&fact) = self.facts.get(name) {
            return Some(fact);
        }
        if self.driver.as_deref() == Some(name) && !features::SYSTEMS.contains(&name) {
            return self.has("Darwin");
        }
        let lacks = |name: &&str| self.has(name) == Some(false);
        let is_absent = self.complete.iter().any(|prefix| name.starts_with(prefix))
            || features::implied_by(name, Rules::Certain).iter().any(lacks)
            || (features::MAC_DRIVERS.contains(&name)
                && (self.driver.is_some() || ["Darwin", "Vulkan"].iter().any(lacks)))
            || (self.features()).any(|own| features::excludes(own, name, Rules::Certain));
        is_absent.then_some(false)
    }

    fn set(&mut self, name: &str, is_present: bool) {
        self.facts.insert(name.into(), is_present);
    }

    /// Records that it is this device, and so no other.
    fn set_device(&mut self, device: &str) {
        for other in features::VENDORS.iter().chain(&features::SOFTWARE_DEVICES) {
            self.set(other, false);
        }
        self.set(device, true);
        self.complete.push("AppleM");
    }

    fn is_exact(&self) -> bool {
        self.complete.contains(&"")
    }

    /// Whether the two are surely one machine. Two logs that give only a
    /// suite's name may be from different GPUs.
    pub(crate) fn is_same_as(&self, other: &Self) -> bool {
        if self.is_exact() && other.is_exact() {
            return self.features().eq(other.features());
        }
        self.is_alike(other) && (self.driver.is_some() || self.features().any(features::is_device))
    }

    /// Whether the two have the same label, and the same is known of them.
    pub(crate) fn is_alike(&self, other: &Self) -> bool {
        (&self.label, &self.facts, &self.complete, &self.driver)
            == (&other.label, &other.facts, &other.complete, &other.driver)
    }

    fn atom(&self, atom: &Expr) -> Option<bool> {
        match atom {
            Expr::Name(name) => self.has(name),
            Expr::Pattern(pattern) => {
                let mut none_matches = self.is_exact();
                for feature in self.features().chain(["true"]) {
                    match pattern.matches(feature) {
                        Some(true) => return Some(true),
                        matches => none_matches &= matches.is_some(),
                    }
                }
                none_matches.then_some(false)
            }
            _ => None,
        }
    }

    /// The value of `expr`, if it is the same whatever the unknown features are.
    pub(crate) fn decide(&self, expr: &Expr) -> Option<bool> {
        let atom = |atom: &Expr| self.atom(atom);
        expr.value(&atom).or_else(|| {
            let can_hold = is_possible_on(expr, Rules::Certain, &atom)?;
            let can_fail = is_possible_on(&expr.negated(), Rules::Certain, &atom)?;
            (can_hold != can_fail).then_some(can_hold)
        })
    }

    pub(crate) fn may_meet(&self, expr: &Expr) -> bool {
        self.decide(expr) != Some(false)
    }
}
