use std::cmp::Ordering;
use std::fmt;

use serde::{Serialize, Serializer};

use crate::{Error, Result};

/// The URL of an issue. Two are equal whatever their scheme, letter case,
/// fragment, final slash and the punctuation around them.
#[derive(Clone, Debug)]
pub struct Issue {
    url: String,
    key: String,
}

impl Issue {
    /// Reads one `http` or `https` URL.
    pub fn parse(text: &str) -> Result<Self> {
        crate::script::check_embeddable(text)?;
        let word = text.trim().trim_start_matches(['<', '(', '[', '"', '\'']);
        let url = trim_punctuation(word);
        let issue = Self::new(url).filter(|_| !url.contains(ends_url));
        issue.ok_or_else(|| Error::NotAnIssue { text: text.into() })
    }

    fn new(url: &str) -> Option<Self> {
        let lower = url.to_ascii_lowercase();
        let rest = (lower.strip_prefix("https://")).or_else(|| lower.strip_prefix("http://"))?;
        let rest = rest.strip_prefix("www.").unwrap_or(rest);
        let page = rest.split('#').next()?.trim_end_matches('/');
        let key = tracker_page(page).unwrap_or(page);
        (!key.is_empty()).then(|| Self {
            url: url.into(),
            key: key.into(),
        })
    }

    /// The issues on one line of a comment. A link to anything but a tracker
    /// counts only straight after `Bug` or `Unimplemented`.
    pub(crate) fn cited_in(line: &str) -> impl Iterator<Item = Self> {
        let mut words = line.split(ends_url).filter(|word| !word.is_empty());
        let label = words.next().unwrap_or_default().trim_end_matches(':');
        let labelled = ["bug", "unimplemented"].contains(&&*label.to_ascii_lowercase());
        let subject = words.next().filter(|_| labelled);
        line.split(ends_url).filter_map(move |word| {
            let start = word.to_ascii_lowercase().find("http")?;
            let issue = Self::new(trim_punctuation(&word[start..]))?;
            (subject == Some(word) || tracker_page(&issue.key).is_some()).then_some(issue)
        })
    }

    /// The URL as it was written.
    pub fn as_str(&self) -> &str {
        &self.url
    }
}

fn ends_url(c: char) -> bool {
    c.is_whitespace() || "<>()[]\",".contains(c)
}

fn trim_punctuation(word: &str) -> &str {
    word.trim_end_matches(|c| ".,;:!?)]>'\"`*".contains(c))
}

/// `page` up to the issue's number, if it is on GitHub, GitLab or the like.
fn tracker_page(page: &str) -> Option<&str> {
    let kinds = ["/issues/", "/pull/", "/work_items/", "/merge_requests/"];
    kinds.iter().find_map(|kind| {
        let start = page.find(kind)? + kind.len();
        let digits = page[start..].bytes().take_while(u8::is_ascii_digit).count();
        (digits > 0).then(|| &page[..start + digits])
    })
}

impl PartialEq for Issue {
    fn eq(&self, other: &Self) -> bool {
        self.key == other.key
    }
}

impl Eq for Issue {}

impl PartialOrd for Issue {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

/// By tracker, then by number.
impl Ord for Issue {
    fn cmp(&self, other: &Self) -> Ordering {
        fn order(key: &str) -> (&str, usize, &str) {
            let tracker = key.trim_end_matches(|c: char| c.is_ascii_digit());
            (tracker, key.len(), key)
        }
        order(&self.key).cmp(&order(&other.key))
    }
}

impl fmt::Display for Issue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.url)
    }
}

impl Serialize for Issue {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(&self.url)
    }
}

/// The comment above a new `XFAIL` line.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Citation {
    /// `Bug URL`: something is wrong.
    Bug(Issue),
    /// `Unimplemented URL`: something is missing.
    Unimplemented(Issue),
}

impl Citation {
    pub(crate) fn issue(&self) -> &Issue {
        let (Self::Bug(issue) | Self::Unimplemented(issue)) = self;
        issue
    }
}

impl fmt::Display for Citation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Bug(issue) => write!(f, "Bug {issue}"),
            Self::Unimplemented(issue) => write!(f, "Unimplemented {issue}"),
        }
    }
}
