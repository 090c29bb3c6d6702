//! The keywords that are not conditions, read only to find what lit rejects.

use super::Problem;
use crate::condition::{Fault, trim};

#[derive(Default)]
pub(super) struct Commands {
    has_run: bool,
    has_retries: bool,
    /// The keyword, first line and text of a command that ends in a backslash.
    open: Option<(&'static str, usize, String)>,
    problems: Vec<Problem>,
}

impl Commands {
    pub(super) fn read(
        &mut self,
        keyword: &'static str,
        index: usize,
        value: &str,
    ) -> Result<(), String> {
        match keyword {
            "END." => Ok(()),
            "ALLOW_RETRIES:" => self.read_retries(trim(value)),
            _ => self.read_command(keyword, index, trim(value)),
        }
    }

    fn read_retries(&mut self, value: &str) -> Result<(), String> {
        if std::mem::replace(&mut self.has_retries, true) {
            return Err("this is a second `ALLOW_RETRIES:`".into());
        }
        let digits = value.strip_prefix(['+', '-']).unwrap_or(value);
        let is_number = |group: &str| !group.is_empty() && group.chars().all(char::is_numeric);
        if !digits.split('_').all(is_number) {
            return Err("`ALLOW_RETRIES:` takes a whole number".into());
        }
        Ok(())
    }

    fn read_command(
        &mut self,
        keyword: &'static str,
        index: usize,
        value: &str,
    ) -> Result<(), String> {
        let is_run = keyword == "RUN:";
        self.has_run |= is_run;
        let (first, mut text) = match self.open.take_if(|open| open.0 == keyword) {
            Some(_) if !is_run && value.is_empty() => {
                return Err("the continuation of a line is empty".into());
            }
            Some((_, first, mut text)) => {
                text.pop();
                if !is_run {
                    text.push(' ');
                }
                (first, text)
            }
            None => {
                self.reject_open();
                (index, String::new())
            }
        };
        text += value;
        if text.ends_with('\\') {
            self.open = Some((keyword, first, text));
        } else if !is_run && !is_definition(&text) {
            return Err(format!("`{keyword}` takes `%{{name}} = value`"));
        }
        Ok(())
    }

    fn reject_open(&mut self) {
        if let Some((keyword, first, _)) = self.open.take() {
            let cause = format!("no `{keyword}` continues its backslash");
            self.problems
                .push(Problem::new(first, Fault::Syntax(cause)));
        }
    }

    pub(super) fn finish(mut self) -> Vec<Problem> {
        self.reject_open();
        if !self.has_run {
            let cause = "it finds no `RUN:` line".into();
            self.problems.push(Problem::new(0, Fault::Syntax(cause)));
        }
        self.problems
    }
}

fn is_definition(text: &str) -> bool {
    let name = text.split_once('=').and_then(|(name, _)| {
        let inner = trim(name).strip_prefix("%{")?;
        inner.strip_suffix('}')
    });
    name.is_some_and(|name| {
        // lit has replaced this by a number before it looks at the name.
        let name = name.replace("%(line)", "1");
        name.starts_with(|c: char| c.is_ascii_alphabetic() || c == '_')
            && (name.chars()).all(|c| c.is_ascii_alphanumeric() || "-_:".contains(c))
    })
}
