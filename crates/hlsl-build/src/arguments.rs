use std::collections::BTreeMap;

/// CMake's options whose value may be the next word.
const VALUE_OPTIONS: [&str; 11] = [
    "-D",
    "-U",
    "-C",
    "-G",
    "-S",
    "-B",
    "-T",
    "-A",
    "--toolchain",
    "--install-prefix",
    "--preset",
];

/// One CMake option: a word, or two as in `-C file`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Argument(pub Vec<String>);

impl Argument {
    /// The value, if this is `option`, whether it is joined to it or not.
    pub(crate) fn value_of(&self, option: &str) -> Option<&str> {
        let rest = self.0[0].strip_prefix(option)?;
        Some(self.0.get(1).map_or(rest, String::as_str))
    }

    /// The name and value of a `-DNAME[:TYPE]=VALUE`.
    pub(crate) fn definition(&self) -> Option<(&str, &str)> {
        let (name, value) = self.value_of("-D")?.split_once('=')?;
        Some((name.split_once(':').map_or(name, |(name, _)| name), value))
    }

    pub(crate) fn variable(&self) -> Option<&str> {
        self.definition().map(|(name, _)| name)
    }

    pub(crate) fn is_incomplete(&self) -> bool {
        matches!(&self.0[..], [word] if VALUE_OPTIONS.contains(&word.as_str()))
    }

    /// Whether this is a `-U` whose pattern covers `variable`.
    pub(crate) fn unsets(&self, variable: &str) -> bool {
        self.value_of("-U").is_some_and(|glob| {
            let pattern = fancy_regex::escape(glob)
                .replace(r"\*", ".*")
                .replace(r"\?", ".");
            let regex = fancy_regex::Regex::new(&format!("^{pattern}$"));
            regex.is_ok_and(|regex| regex.is_match(variable).unwrap_or(false))
        })
    }
}

/// The arguments of a CMake command, less its source and build directories.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Arguments(pub(crate) Vec<Argument>);

impl Arguments {
    /// Each word of the command line, in order.
    pub fn words(&self) -> Vec<String> {
        self.0
            .iter()
            .flat_map(|argument| argument.0.clone())
            .collect()
    }

    /// The value that the last `-D` gives a variable.
    pub fn value(&self, variable: &str) -> Option<&str> {
        self.definitions().remove(variable)
    }

    pub(crate) fn definitions(&self) -> BTreeMap<&str, &str> {
        self.0.iter().filter_map(Argument::definition).collect()
    }

    pub(crate) fn scripts(&self) -> impl Iterator<Item = &str> {
        self.0.iter().filter_map(|argument| argument.value_of("-C"))
    }

    /// Adds arguments ahead of the first `-C`, so that the script sees them,
    /// and so that nothing after it undoes them.
    pub(crate) fn add(&mut self, added: Self) {
        let scripts_start = self.0.iter().position(|old| old.value_of("-C").is_some());
        let mut rest = self.0.split_off(scripts_start.unwrap_or(self.0.len()));
        rest.retain(|old| {
            old.variable()
                .is_none_or(|name| added.value(name).is_none())
        });
        self.0.extend(added.0);
        self.0.extend(rest);
    }

    /// Makes a variable have this value, and no other.
    pub(crate) fn define(&mut self, variable: &str, value: &str) {
        if self.value(variable) != Some(value) {
            self.undefine(variable);
            self.add(Self::from_iter([format!("-D{variable}={value}")]));
        }
    }

    pub(crate) fn undefine(&mut self, variable: &str) {
        self.0.retain(|old| old.variable() != Some(variable));
    }
}

impl<S: Into<String>> FromIterator<S> for Arguments {
    fn from_iter<I: IntoIterator<Item = S>>(words: I) -> Self {
        let mut arguments: Vec<Argument> = Vec::new();
        for word in words {
            match arguments.last_mut() {
                Some(last) if last.is_incomplete() => last.0.push(word.into()),
                _ => arguments.push(Argument(vec![word.into()])),
            }
        }
        Self(arguments)
    }
}
