//! Tells the lines that a person must see from the rest of a program's output.

use std::collections::VecDeque;

use hlsl_build::{Step, StepKind, Stream};
use hlsl_triage::Status;

use crate::Event;

/// How many lines before a diagnostic, or before a failure, can come with it.
const HELD_LINES: usize = 30;

/// How compilers, linkers, TableGen and CMake word a warning or an error.
const DIAGNOSTICS: [&str; 7] = [
    "warning:",
    "error:",
    ": warning ",
    ": error ",
    ": fatal error ",
    "CMake Error",
    "CMake Warning at",
];

/// How CMake heads a warning of its own, such as that of unused variables.
const CMAKE_ITSELF: &str = "CMake Warning:";

/// What that warning says of every LLVM tree that is configured without the suite.
const EXPECTED_UNUSED: [&str; 8] = [
    "",
    "Manually-specified variables were not used by the project:",
    "DXC_DIR",
    "DXC_EXECUTABLE",
    "DXV_EXECUTABLE",
    "GOLDENIMAGE_DIR",
    "OFFLOADTEST_TEST_CLANG",
    "OFFLOADTEST_USE_CLANG_TIDY",
];

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Program {
    Ninja,
    Lit,
    #[default]
    Other,
}

/// Output comes in blocks: one of Ninja's jobs, one of lit's tests, one of CMake's
/// messages. A block is held back until something in it calls for attention.
#[derive(Default)]
pub(crate) struct Sieve {
    program: Program,
    /// Whether the output is itself what the user has asked for.
    is_wanted: bool,
    held: VecDeque<String>,
    shows_block: bool,
    has_shown_error: bool,
    skips_command: bool,
    failed_tests: u32,
}

impl Sieve {
    pub(crate) fn of(step: &Step) -> Self {
        let program = match step.kind() {
            StepKind::Build | StepKind::Install => Program::Ninja,
            StepKind::Test => Program::Lit,
            _ => Program::Other,
        };
        let is_check = |word: &String| word.split('-').next() == Some("check");
        Self {
            program,
            is_wanted: program == Program::Ninja && step.argv().iter().any(is_check),
            ..Self::default()
        }
    }

    pub(crate) fn wanting_output(mut self, is_wanted: bool) -> Self {
        self.is_wanted |= is_wanted;
        self
    }

    /// Emits the events for one line.
    pub(crate) fn take(&mut self, stream: Stream, line: &str, emit: &dyn Fn(Event<'_>)) {
        let plain = &*super::without_colours(line);
        if let (Program::Ninja, Some((done, total))) = (self.program, ninja_status(plain)) {
            self.start_block();
            return emit(Event::Progress { done, total, line });
        }
        emit(Event::Output(stream, line));
        match (self.program, stream) {
            (Program::Lit, Stream::Stderr) if plain.contains(": note: ") => {}
            (Program::Lit, Stream::Stderr) => emit(Event::Excerpt(line)),
            (Program::Lit, Stream::Stdout) => self.take_of_tests(line, plain, emit),
            (Program::Ninja, _) if plain.starts_with("ninja: Entering") => {}
            (Program::Other, Stream::Stdout) => self.hold(line),
            _ => self.take_of_build(line, plain, emit),
        }
    }

    /// What a failed program said last, if none of its errors has been shown.
    pub(crate) fn last_words(&mut self) -> VecDeque<String> {
        match self.has_shown_error || self.program == Program::Lit {
            true => VecDeque::new(),
            false => std::mem::take(&mut self.held),
        }
    }

    fn take_of_tests(&mut self, line: &str, plain: &str, emit: &dyn Fn(Event<'_>)) {
        if let Some((status, done, total)) = lit_status(plain) {
            self.failed_tests += u32::from(status.is_failure());
            let failed = self.failed_tests;
            emit(Event::Tested {
                done,
                total,
                failed,
            });
            self.start_block();
            self.hold(line);
        } else if self.is_wanted {
            self.show(line, emit);
        }
    }

    fn take_of_build(&mut self, line: &str, plain: &str, emit: &dyn Fn(Event<'_>)) {
        // The line after Ninja's `FAILED:` is the job's command, which fills a screen.
        if std::mem::take(&mut self.skips_command) {
            return;
        }
        if plain.starts_with("CMake ") || plain.starts_with("-- ") && !self.has_shown_error {
            self.start_block();
        }
        self.skips_command = plain.starts_with("FAILED: ");
        let is_error = plain.contains("CMake Error") || plain.starts_with("ninja: error:");
        self.has_shown_error |= self.skips_command || is_error;
        // CMake's messages are indented under their headings.
        let is_heading = self.program != Program::Other || !plain.starts_with(' ');
        let is_diagnostic = is_heading && DIAGNOSTICS.iter().any(|it| plain.contains(it));
        let is_of_cmake = (self.held.iter()).any(|it| super::without_colours(it) == CMAKE_ITSELF);
        let is_diagnostic =
            is_diagnostic || is_of_cmake && !EXPECTED_UNUSED.contains(&plain.trim());
        match self.shows_block || self.is_wanted || self.skips_command || is_diagnostic {
            true => self.show(line, emit),
            false => self.hold(line),
        }
    }

    fn start_block(&mut self) {
        self.held.clear();
        self.shows_block = false;
    }

    fn hold(&mut self, line: &str) {
        if self.held.len() == HELD_LINES {
            self.held.pop_front();
        }
        self.held.push_back(line.into());
    }

    fn show(&mut self, line: &str, emit: &dyn Fn(Event<'_>)) {
        // CMake's progress is on another stream, and no part of its message.
        let held = self.held.drain(..).filter(|it| !it.starts_with("-- "));
        held.for_each(|it| emit(Event::Excerpt(&it)));
        self.shows_block = true;
        emit(Event::Excerpt(line));
    }
}

/// `[3/12] Building a.o`
fn ninja_status(line: &str) -> Option<(u32, u32)> {
    let (done, total) = line.strip_prefix('[')?.split_once(']')?.0.split_once('/')?;
    done.parse().ok().zip(total.parse().ok())
}

/// `PASS: Suite :: a.test (3 of 12)`, perhaps with a count of attempts.
fn lit_status(line: &str) -> Option<(Status, u32, u32)> {
    let (code, rest) = line.split_once(": ")?;
    let is_code = !code.is_empty() && code.bytes().all(|it| it.is_ascii_uppercase());
    let (_, counts) = rest.rsplit_once(" (").filter(|_| is_code)?;
    let (done, total) = counts.split([',', ')']).next()?.split_once(" of ")?;
    let status = code.to_owned().into();
    Some((status, done.parse().ok()?, total.parse().ok()?))
}

#[cfg(test)]
mod tests {
    use std::cell::RefCell;

    use super::*;

    /// The excerpts of `output`, in which a line of stderr starts with `2>`.
    fn excerpts(program: Program, output: &str, fails: bool) -> String {
        let mut sieve = Sieve {
            program,
            ..Sieve::default()
        };
        let shown = RefCell::new(Vec::new());
        for line in output.lines() {
            let on_stderr = line.strip_prefix("2>").map(|it| (Stream::Stderr, it));
            let (stream, line) = on_stderr.unwrap_or((Stream::Stdout, line));
            sieve.take(stream, line, &|event| {
                if let Event::Excerpt(line) = event {
                    shown.borrow_mut().push(line.to_owned());
                }
            });
        }
        let mut shown = shown.into_inner();
        shown.extend(sieve.last_words().into_iter().filter(|_| fails));
        shown.join("\n")
    }

    #[test]
    fn a_warning_comes_with_the_rest_of_its_job_and_no_other() {
        let job =
            "In file included from a.c:1:\na.h:2:3: \x1b[35mwarning: \x1b[0munused\n  2 | int x;";
        let output =
            format!("[1/3] gen\nchatter\n[2/3] a.o\n{job}\n[3/3] install\n-- Installing: a");
        assert_eq!(excerpts(Program::Ninja, &output, false), job);
    }

    #[test]
    fn a_failed_job_is_shown_whatever_it_says_but_for_its_command() {
        let output =
            "[1/2] a\nFAILED: a\nc++ -o a a.o\nundefined reference to `f'\nninja: build stopped.";
        let shown = "FAILED: a\nundefined reference to `f'\nninja: build stopped.";
        assert_eq!(excerpts(Program::Ninja, output, true), shown);
    }

    #[test]
    fn cmake_shows_what_concerns_its_user_and_not_its_developers() {
        let output = "-- Found x\n2>CMake Warning (dev) at a:1:\n2>  warning: policy\n-- Found y\n\
                      2>CMake Warning:\n2>  variables were not used\n-- Done";
        let shown = "CMake Warning:\n  variables were not used";
        assert_eq!(excerpts(Program::Other, output, false), shown);
        let expected = "2>CMake Warning:\n2>\n2>    GOLDENIMAGE_DIR\n-- Done";
        assert_eq!(excerpts(Program::Other, expected, false), "");
    }

    #[test]
    fn a_failure_with_no_known_form_shows_its_last_words() {
        let output = "-- Found x\n2>Segmentation fault";
        assert_eq!(excerpts(Program::Other, output, false), "");
        assert_eq!(
            excerpts(Program::Other, output, true),
            "-- Found x\nSegmentation fault"
        );
    }
}
