//! What a program said as it died, and where LLVM's stack dump places that.

use super::message::quotes_source;

/// How the symbols start that handle a signal or raise one.
const PLUMBING: [&str; 14] = [
    "llvm::sys::",
    "SignalHandler",
    "CrashRecoverySignalHandler",
    "(anonymous namespace)::CrashRecoveryContextImpl",
    "llvm::CrashRecoveryContext::HandleExit",
    "llvm::report_",
    "llvm::llvm_unreachable_internal",
    "__restore_rt",
    "_sigtramp",
    "__pthread_kill",
    "pthread_kill",
    "raise",
    "abort",
    "HandleAbort",
];

/// The handler's own frames are among this many, and may have no names.
const HANDLER_FRAMES: usize = 6;

fn dump<'a>(printed: &'a [&'a str]) -> Option<&'a [&'a str]> {
    let starts =
        |line: &&str| line.starts_with("Stack dump") || line.starts_with("PLEASE submit a bug");
    Some(&printed[printed.iter().position(starts)?..])
}

pub(super) fn has_crashed(printed: &[&str]) -> bool {
    dump(printed).is_some()
}

/// A failed assertion or a fatal error, even after errors that did not kill it.
pub(super) fn last_words(printed: &[&str]) -> Option<String> {
    let said = &printed[..printed.len() - dump(printed).map_or(0, <[_]>::len)];
    let mut lines = said.iter().enumerate().filter(|(_, it)| !quotes_source(it));
    lines.find_map(|(index, line)| {
        if line.starts_with("UNREACHABLE executed") {
            let why = said[..index].last().filter(|it| !it.contains(": "));
            return Some(why.map_or(line.to_string(), |why| format!("{why}: {line}")));
        }
        let starts = [
            "Assertion `",
            "Assertion failed",
            "LLVM ERROR: ",
            "error in backend: ",
        ];
        let words = &line[starts.iter().find_map(|it| line.find(it))?..];
        Some(
            verifier_complaint(&said[..index], words)
                .unwrap_or(words)
                .trim()
                .into(),
        )
    })
}

/// LLVM's verifiers say what is wrong, and then give up in words that are always the same.
fn verifier_complaint<'a>(before: &[&'a str], last_words: &str) -> Option<&'a str> {
    if last_words.contains("machine code errors") {
        let mut complaints = before.iter().filter_map(|it| it.strip_prefix("*** Bad "));
        return complaints.next().map(|it| it.trim_end_matches('*'));
    }
    let is_complaint = |line: &&&str| line.starts_with(char::is_uppercase) && !line.contains(": ");
    let complaint = before.iter().find(is_complaint).copied();
    complaint.filter(|_| last_words.contains("found, compilation aborted"))
}

/// `crashed in f, in pass 'P'`, as far as the dump says.
pub(super) fn place(printed: &[&str]) -> Option<String> {
    let dump = dump(printed)?;
    let frames = Vec::from_iter(dump.iter().filter_map(|line| Frame::of(line)));
    let delivery = frames
        .iter()
        .take(HANDLER_FRAMES)
        .position(Frame::is_in_libc);
    let mut own = frames.iter().skip(delivery.unwrap_or(0));
    let top = own.find(|frame| !frame.is_plumbing()).map(Frame::name);
    let driver = frames
        .iter()
        .find(|it| it.library().starts_with("libvulkan_"));
    let driver = driver.map(|it| it.library().to_owned());
    let driver = driver.filter(|it| !top.is_some_and(|top| top.starts_with(it)));
    let innermost_pass = dump.iter().rev().find_map(|line| {
        let (_, rest) = line.split_once("Running pass ")?;
        Some(format!("pass '{}'", rest.split(['\'', '"']).nth(1)?))
    });
    let places = top
        .map(String::from)
        .into_iter()
        .chain(driver.or(innermost_pass));
    let places = Vec::from_iter(places.map(|it| format!(" in {it}")));
    Some(format!("crashed{}", places.join(",")))
}

struct Frame<'a> {
    /// Without its parameters. Empty if it is not known.
    symbol: &'a str,
    /// The program or library, perhaps with an offset. Empty beside a source position.
    file: &'a str,
}

impl<'a> Frame<'a> {
    /// Reads ` #4 0x7f f(int) (/lib/a.so+0x1)`, ` #4 0x7f f(int) a.cpp:1:2`, or
    /// what LLVM prints with no symbolizer: `4  a.so  0x7f f(int) + 12`.
    fn of(line: &'a str) -> Option<Self> {
        let (before, after) = line.split_once(" 0x")?;
        let mut words = before.split_whitespace();
        words.next()?.trim_start_matches('#').parse::<u32>().ok()?;
        let rest = after.split_once(' ').map_or("", |(_, rest)| rest).trim();
        let (symbol, file) = match (words.next(), rest.rsplit_once('(')) {
            (Some(file), _) => (rest.split(" + ").next()?, file),
            (None, Some((symbol, file))) if file.contains("+0x") => (symbol, file),
            _ => (rest.rsplit_once(' ').map_or(rest, |(symbol, _)| symbol), ""),
        };
        let mut openings = symbol.match_indices('(').map(|(at, _)| at);
        let parameters = openings.find(|&at| !symbol[at..].starts_with("(anonymous"));
        Some(Self {
            symbol: symbol[..parameters.unwrap_or(symbol.len())].trim(),
            file: file.rsplit(['/', '\\']).next()?.trim_end_matches(')'),
        })
    }

    fn library(&self) -> &'a str {
        self.file.split("+0x").next().unwrap_or_default()
    }

    fn name(&self) -> &'a str {
        match self.symbol {
            "" => self.file,
            symbol => symbol,
        }
    }

    fn is_in_libc(&self) -> bool {
        let libraries = ["libc.so", "libpthread.so", "libsystem_"];
        libraries.iter().any(|it| self.file.starts_with(it))
    }

    fn is_plumbing(&self) -> bool {
        self.is_in_libc() || PLUMBING.iter().any(|it| self.symbol.starts_with(it))
    }
}
