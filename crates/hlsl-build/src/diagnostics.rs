//! The errors of a failed configure or build, as data.

use std::collections::HashSet;
use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use fancy_regex::{Captures, Regex};

use crate::Error;
use crate::cmake_cache::CmakeCache;

const MOST_DIAGNOSTICS: usize = 100;

/// One message of a compiler, a linker, TableGen, CMake or Ninja.
#[derive(Clone, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct Diagnostic {
    /// An absolute path, if it names a source.
    pub file: Option<Utf8PathBuf>,
    /// From 1.
    pub line: Option<u32>,
    /// From 1.
    pub column: Option<u32>,
    /// How bad it is.
    pub severity: Severity,
    /// Its text, on one line.
    pub message: String,
}

/// How bad a [`Diagnostic`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
#[non_exhaustive]
pub enum Severity {
    /// It failed its job.
    Error,
    /// It came with an error.
    Warning,
    /// It explains the one before it.
    Note,
}

/// The forms of a line, of which the first that fits is taken.
static FORMS: LazyLock<[Regex; 7]> = LazyLock::new(|| {
    const FILE: &str = r"(?<file>(?:[A-Za-z]:)?[^:\s][^:]*?)";
    const KIND: &str = "(?:fatal )?(?<severity>error|warning|note)";
    const LINKERS: &str = "(?<message>(?:undefined reference to|multiple definition of) .*)";
    [
        // Clang, GCC and TableGen.
        format!(r"^{FILE}:(?<line>\d+)(?::(?<column>\d+))?: {KIND}: (?<message>.*)"),
        // MSVC and clang-cl.
        format!(r"^{FILE}\((?<line>\d+)(?:,(?<column>\d+))?\) ?: {KIND}:? (?<message>.*)"),
        // GNU ld, with debug information and without.
        format!(r"^(?:\S*ld\S*: )?{FILE}:(?<line>\d+):(?:\(\S+\):)? {LINKERS}"),
        format!(r"\(\S+\): {LINKERS}"),
        r"^\S*ld(?:\.\w+)?: (?<message>(?:cannot|library|symbol\(s\)|duplicate) .*)".into(),
        // Apple's linker lists the symbols under a heading.
        r#"^ +(?<message>"\S.*", referenced from):"#.into(),
        // LLD, link.exe, Ninja, and a compiler's driver.
        format!(r"^(?:[A-Za-z]:)?[^:\s][^:]*: {KIND}:? (?<message>.*)"),
    ]
    .map(|form| pattern(&form))
});

static CMAKE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(
        r"^CMake Error(?: (?:at|in) (?<file>.+?)(?::(?<line>\d+))?(?: \(\w+\))?:$|: *(?<message>.*))",
    )
});

/// Where LLD says that a symbol is used, the last form being in parentheses.
static REFERENCE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^>>> (?:referenced by|defined at) (?:.* \()?(?<file>[^()]+):(?<line>\d+)\)?$")
});

/// GCC names the use of a template before the error, where Clang adds a note.
static INSTANTIATION: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"^(?<file>.+?):(?<line>\d+):(?<column>\d+): +(?<message>required from here)$")
});

static COLOUR: LazyLock<Regex> = LazyLock::new(|| pattern("\x1b\\[[0-9;]*[mK]"));

fn pattern(text: &str) -> Regex {
    Regex::new(text).expect("the patterns are fixed")
}

impl Error {
    /// What the jobs that failed have said, up to 100 messages. `None` unless
    /// CMake or Ninja has failed.
    pub fn diagnostics(&self) -> Option<Vec<Diagnostic>> {
        match self {
            Self::Failed {
                program,
                dir,
                output,
                ..
            } if program != "lit" => {
                let cache = CmakeCache::read(dir).ok().flatten().unwrap_or_default();
                let sources = cache
                    .get("CMAKE_HOME_DIRECTORY")
                    .map_or(&**dir, Utf8Path::new);
                Some(Diagnostic::all_in(output, dir, sources))
            }
            _ => None,
        }
    }
}

impl Diagnostic {
    /// An error with no place.
    pub fn error(message: impl Into<String>) -> Self {
        Self {
            file: None,
            line: None,
            column: None,
            severity: Severity::Error,
            message: message.into(),
        }
    }

    /// Reads the output of Ninja or CMake. A compiler's paths start at `build_dir`, and
    /// CMake's at `source_dir`. Ninja's jobs that succeeded are passed over.
    pub fn all_in(output: &str, build_dir: &Utf8Path, source_dir: &Utf8Path) -> Vec<Self> {
        let output = COLOUR.replace_all(output, "");
        let (mut lines, mut found) = (output.lines().peekable(), Vec::<Self>::new());
        let (mut is_in_failed_job, mut template_use) = (false, None);
        while let Some(line) = lines.next() {
            let diagnostic = if let Some(parts) = fit(&CMAKE, line) {
                let body =
                    std::iter::from_fn(|| lines.next_if(|it| it.is_empty() || it.starts_with(' ')));
                let head = parts.name("message").map(|it| it.as_str());
                let words = head.into_iter().chain(body).flat_map(str::split_whitespace);
                let message = Vec::from_iter(words).join(" ");
                Self {
                    message,
                    ..Self::of(&parts, source_dir)
                }
            } else if line.starts_with("FAILED: ") {
                // The next line is the job's command.
                (is_in_failed_job, _) = (true, lines.next());
                continue;
            } else if line
                .trim_start_matches(|c: char| c == ' ' || c.is_ascii_digit())
                .starts_with('|')
            {
                // A compiler quotes the source so.
                continue;
            } else if is_status(line) {
                (is_in_failed_job, template_use) = (false, None);
                continue;
            } else if let Some(parts) = fit(&INSTANTIATION, line) {
                let severity = Severity::Note;
                template_use = Some(Self {
                    severity,
                    ..Self::of(&parts, build_dir)
                });
                continue;
            } else if (is_in_failed_job || line.starts_with("ninja: error: "))
                && let Some(parts) = FORMS.iter().find_map(|form| fit(form, line))
            {
                let mut diagnostic = Self::of(&parts, build_dir);
                if let Some(place) = lines.peek().and_then(|next| fit(&REFERENCE, next)) {
                    let Self { file, line, .. } = Self::of(&place, build_dir);
                    (diagnostic.file, diagnostic.line) = (file, line);
                }
                diagnostic
            } else {
                continue;
            };
            if !diagnostic.only_relays() || found.is_empty() {
                found.push(diagnostic);
                found.extend(template_use.take());
            }
        }
        most_telling(&found)
    }

    fn of(parts: &Captures, dir: &Utf8Path) -> Self {
        let part = |name| parts.name(name).map(|it| it.as_str());
        // Such as `<command line>`.
        let file = part("file").filter(|it| !it.starts_with('<'));
        Self {
            file: file.map(|it| hlsl_fs::resolve_path(&dir.join(it))),
            line: part("line").and_then(|it| it.parse().ok()),
            column: part("column").and_then(|it| it.parse().ok()),
            severity: match part("severity") {
                Some("warning") => Severity::Warning,
                Some("note") => Severity::Note,
                _ => Severity::Error,
            },
            message: part("message").unwrap_or_default().trim().into(),
        }
    }

    /// A driver's word that its linker has failed.
    fn only_relays(&self) -> bool {
        ["linker command failed", "ld returned "]
            .iter()
            .any(|it| self.message.starts_with(it))
    }
}

/// Each message once, with its notes. Errors come before warnings, which could
/// otherwise crowd them out, and notes are the first to go.
fn most_telling(all: &[Diagnostic]) -> Vec<Diagnostic> {
    let mut groups = Vec::from_iter(all.chunk_by(|_, next| next.severity == Severity::Note));
    // A header's error comes once from each source that includes it.
    let mut seen = HashSet::new();
    groups.retain(|it| seen.insert(&it[0]));
    groups.sort_by_key(|it| it[0].severity != Severity::Error);
    let errors = groups.iter().filter(|it| it[0].severity == Severity::Error);
    let most_each = (MOST_DIAGNOSTICS / errors.count().max(1)).max(1);
    let kept = groups.iter().flat_map(|it| it.iter().take(most_each));
    kept.take(MOST_DIAGNOSTICS).cloned().collect()
}

fn fit<'a>(form: &Regex, line: &'a str) -> Option<Captures<'a>> {
    form.captures(line).ok().flatten()
}

/// `[3/12] Building a.o`
fn is_status(line: &str) -> bool {
    let counts = line.strip_prefix('[').and_then(|it| it.split_once("] "));
    counts.is_some_and(|(it, _)| it.split('/').all(|count| count.parse::<u32>().is_ok()))
}
