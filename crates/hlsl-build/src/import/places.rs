//! Turns the reporter's directories into placeholders.

use std::cmp::Reverse;

/// The reporter's directories, each with the text that stands for it here.
#[derive(Default)]
pub(super) struct Places {
    /// Longest first, so that a build tree inside the sources wins over them.
    known: Vec<(String, String)>,
}

impl Places {
    pub(super) fn add(&mut self, theirs: &str, ours: &str) {
        let theirs = tidy(theirs);
        // `/` would match every path, and a bare `build` or `llvm` any word.
        let is_distinct = theirs.contains(['/', '$', '%', '<', '!', '{', '`']) || theirs == "..";
        if is_distinct && !self.known.iter().any(|(known, _)| *known == theirs) {
            self.known.push((theirs, ours.into()));
            self.known.sort_by_key(|(theirs, _)| Reverse(theirs.len()));
        }
    }

    /// `text` as a template holds it: each known directory a placeholder, and
    /// the rest text, whatever it looks like.
    pub(super) fn relocate(&self, text: &str) -> String {
        let slashed = text.replace('\\', "/");
        let mut out = String::new();
        let (mut at, mut in_our_path) = (0, false);
        while let Some(c) = text[at..].chars().next() {
            let (before, after) = slashed.split_at(at);
            let place = self.known.iter().find(|(theirs, _)| {
                after.strip_prefix(theirs).is_some_and(ends_path) && starts_path(before)
            });
            if let Some((theirs, ours)) = place {
                out.push_str(ours);
                (at, in_our_path) = (at + theirs.len(), true);
                continue;
            }
            in_our_path &= !is_separator(c);
            match c {
                '\\' if in_our_path => out.push('/'),
                '$' if after.starts_with("$HD_") || after.starts_with("${HD_") => {
                    out.push_str("${HD_DOLLAR}");
                }
                _ => out.push(c),
            }
            at += c.len_utf8();
        }
        out
    }
}

/// A path with forward slashes and no `/` or `/.` at its end.
pub(super) fn tidy(path: &str) -> String {
    let path = path.replace('\\', "/");
    let path = path.trim_end_matches('/');
    path.trim_end_matches("/.").into()
}

fn is_separator(c: char) -> bool {
    c.is_whitespace() || ";=,:\"'".contains(c)
}

/// Whether a path may begin after `before`, as in `a;`, `-I` or `-isystem`.
fn starts_path(before: &str) -> bool {
    let options = ["-I", "-L", "-B", "/I", "-isystem", "-include"];
    let option = options.iter().find_map(|o| before.strip_suffix(o));
    let before = option.unwrap_or(before);
    before.is_empty() || before.ends_with(is_separator)
}

/// `/src/llvm` is no part of `/src/llvm-old`, nor `..` of `../..`.
fn ends_path(after: &str) -> bool {
    after.is_empty() || after.starts_with(is_separator) || {
        after.starts_with('/') && !after.starts_with("/..")
    }
}
