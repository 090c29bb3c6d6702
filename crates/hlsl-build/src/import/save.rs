//! Writes a profile into a settings file, changing no other byte of it.

use std::ops::Range;

use camino::Utf8Path;
use hlsl_fs::TEXT_LIMIT;
use toml_edit::{Array, Document, DocumentMut, Item, Table, value};

use super::{Error, Imported};

impl Imported {
    /// What the settings file at `path` holds once it has this profile as
    /// `name`. A different profile of that name is an error, unless `replace`.
    pub fn added_to(&self, path: &Utf8Path, name: &str, replace: bool) -> Result<String, Error> {
        let unfit = |cause: String| Error::Settings {
            path: path.into(),
            cause,
        };
        let mut text = hlsl_fs::read_text_exactly(path)?.unwrap_or_default();
        let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
        let table = self.table(name).replace('\n', newline);
        let document = Document::parse(text.clone()).map_err(|e| unfit(e.message().into()))?;
        match document.get("profiles").and_then(|all| all.get(name)) {
            None => {
                let blank_line = newline.repeat(2);
                while !(text.is_empty() || text.ends_with(&blank_line)) {
                    text.push_str(newline);
                }
                text.push_str(&table);
            }
            Some(old) => match extent(old) {
                Some(old) if replace || text.get(old.clone()) == Some(table.trim_end()) => {
                    text.replace_range(old, table.trim_end());
                }
                None if replace => {
                    return Err(unfit(format!("{name} is not under a heading of its own")));
                }
                _ => {
                    return Err(Error::ProfileExists {
                        path: path.into(),
                        name: name.into(),
                    });
                }
            },
        }
        // Either would make every later command refuse the file.
        if text.len() as u64 > TEXT_LIMIT {
            return Err(unfit(format!("it would grow past {TEXT_LIMIT} bytes")));
        }
        Document::parse(&text).map_err(|_| unfit("`profiles` is set as a value".into()))?;
        Ok(text)
    }

    fn table(&self, name: &str) -> String {
        let mut flags = Array::from_iter(self.flags());
        for flag in flags.iter_mut() {
            flag.decor_mut().set_prefix("\n    ");
        }
        flags.set_trailing_comma(true);
        flags.set_trailing("\n");
        let mut profile = Table::new();
        profile["template"] = value(self.template().name());
        if let Some(source) = self.source() {
            profile["source"] = value(source);
        }
        profile["flags"] = value(flags);
        let mut profiles = Table::new();
        profiles.set_implicit(true);
        profiles[name] = Item::Table(profile);
        let mut document = DocumentMut::new();
        document["profiles"] = Item::Table(profiles);
        document.to_string()
    }
}

/// From a table's heading to the end of its last value.
fn extent(item: &Item) -> Option<Range<usize>> {
    let table = item
        .as_table()
        .filter(|t| !t.is_dotted() && !t.is_implicit())?;
    let heading = table.span()?;
    let ends = table.iter().filter_map(|(_, item)| item.as_value()?.span());
    Some(heading.start..ends.fold(heading.end, |end, span| end.max(span.end)))
}
