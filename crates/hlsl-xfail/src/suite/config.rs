//! What can be read of `lit.cfg.py` and `lit.local.cfg` without running them.

use camino::{Utf8Path, Utf8PathBuf};

use crate::Condition;
use crate::condition::{Expr, is_name};

/// A condition under which a `lit.local.cfg` turns its directory off.
#[derive(Clone, Debug)]
pub(crate) struct Switch {
    pub(crate) file: Utf8PathBuf,
    pub(crate) line: usize,
    pub(crate) expr: Expr,
}

/// The settings in force in one directory.
#[derive(Clone, Debug)]
pub(crate) struct Config {
    suffixes: Vec<String>,
    excludes: Vec<String>,
    pub(crate) switches: Vec<Switch>,
    /// There is no configuration, or code that was not understood decides
    /// which files are tests.
    pub(crate) is_unsure: bool,
}

impl Config {
    /// The offload suite's own settings.
    pub(super) fn assumed() -> Self {
        Self {
            suffixes: vec![".test".into(), ".yaml".into()],
            excludes: vec!["Inputs".into()],
            switches: Vec::new(),
            is_unsure: true,
        }
    }

    pub(super) fn excludes(&self, name: &str) -> bool {
        self.excludes.iter().any(|excluded| excluded == name)
    }

    pub(super) fn takes(&self, file: &str) -> bool {
        let has_suffix = self.suffixes.iter().any(|s| file.ends_with(s.as_str()));
        has_suffix && !file.starts_with('.') && !self.excludes(file)
    }

    /// Applies the statements that are understood, and notes any other that
    /// touches the same settings.
    pub(super) fn read(&mut self, file: &Utf8Path, python: &str) {
        // The enclosing `if`, when it is at the top level and understood.
        let mut guard: Option<(usize, Expr)> = None;
        let mut body_indent = None;
        for (line, indent, statement) in statements(python) {
            let mut statement = statement.as_str();
            let mut is_nested = indent > 0;
            if indent == 0 {
                (guard, body_indent) = (None, None);
                if let Some((test, body)) = if_statement(statement) {
                    guard = translate(test).map(|expr| (line, expr));
                    (statement, is_nested) = (body, true);
                }
            } else if *body_indent.get_or_insert(indent) != indent {
                guard = None;
            }
            let compact = statement.replace(' ', "");
            let Some(setting) = compact.strip_prefix("config.") else {
                continue;
            };
            let when = if is_nested {
                guard.clone()
            } else {
                Some((line, Expr::TRUE))
            };
            if let ("unsupported=True", Some((line, expr))) = (setting, when) {
                let file = file.into();
                self.switches.push(Switch { file, line, expr });
            } else if setting.starts_with("unsupported") {
                // It may turn the directory on again.
                if setting != "unsupported=True" {
                    self.switches.clear();
                }
                self.is_unsure = true;
            } else if let Some(change) = setting.strip_prefix("suffixes") {
                self.is_unsure |= is_nested || !update(&mut self.suffixes, change, statement);
            } else if let Some(change) = setting.strip_prefix("excludes") {
                self.is_unsure |= is_nested || !update(&mut self.excludes, change, statement);
            } else if setting.starts_with("test_format") {
                self.is_unsure |= !setting.contains("ShTest(");
            }
        }
    }
}

fn if_statement(statement: &str) -> Option<(&str, &str)> {
    statement.strip_prefix("if ")?.split_once(':')
}

/// Each statement's line, indent and text, less comments. Brackets join lines.
pub(super) fn statements(python: &str) -> Vec<(usize, usize, String)> {
    let mut all: Vec<(usize, usize, String)> = Vec::new();
    let mut depth = 0usize;
    for (index, line) in python.trim_start_matches('\u{feff}').lines().enumerate() {
        let continues = depth > 0;
        let mut quote = None;
        let end = line.find(|c| {
            match (quote, c) {
                (Some(open), _) if open == c => quote = None,
                (None, '"' | '\'') => quote = Some(c),
                (None, '(' | '[' | '{') => depth += 1,
                (None, ')' | ']' | '}') => depth = depth.saturating_sub(1),
                _ => {}
            }
            quote.is_none() && c == '#'
        });
        let code = line[..end.unwrap_or(line.len())].trim();
        match all.last_mut() {
            Some((_, _, text)) if continues => text.extend([" ", code]),
            _ if code.is_empty() => {}
            _ => all.push((index + 1, line.len() - line.trim_start().len(), code.into())),
        }
    }
    all
}

/// Applies `= [...]`, `+= [...]`, `.add(...)` and the like, of plain strings.
fn update(list: &mut Vec<String>, change: &str, statement: &str) -> bool {
    let verbs = ["=set", "=", "+=", ".add", ".append", ".extend", ".update"];
    let Some(value) = verbs.iter().find_map(|verb| change.strip_prefix(verb)) else {
        return false;
    };
    let mut unquoted = value.split(['"', '\'']).step_by(2).flat_map(str::chars);
    if !unquoted.all(|c| "[](){},".contains(c)) {
        return false;
    }
    if change.starts_with('=') {
        list.clear();
    }
    let strings = statement.split(['"', '\'']).skip(1).step_by(2);
    list.extend(strings.map(String::from));
    true
}

/// Turns `'A' in config.available_features and not …` into lit's syntax.
fn translate(test: &str) -> Option<Expr> {
    const FEATURES: &str = "config.available_features";
    let spaced = test.replace('(', " ( ").replace(')', " ) ");
    let words: Vec<&str> = spaced.split_whitespace().collect();
    fn name(word: &str) -> Option<&str> {
        let inner = word.strip_prefix(['"', '\''])?.strip_suffix(['"', '\''])?;
        is_name(inner).then_some(inner)
    }
    let (mut lit, mut rest) = (String::new(), &words[..]);
    while !rest.is_empty() {
        let (pieces, tail) = match rest {
            [word, "in", FEATURES, tail @ ..] => ([name(word)?, " "], tail),
            [word, "not", "in", FEATURES, tail @ ..] => (["!", name(word)?], tail),
            ["not", tail @ ..] => (["!", ""], tail),
            ["and", tail @ ..] => (["&&", ""], tail),
            ["or", tail @ ..] => (["||", ""], tail),
            [bracket @ ("(" | ")"), tail @ ..] => ([*bracket, ""], tail),
            _ => return None,
        };
        lit.extend(pieces);
        rest = tail;
    }
    Condition::parse_item(&lit).ok().map(|parsed| parsed.expr)
}
