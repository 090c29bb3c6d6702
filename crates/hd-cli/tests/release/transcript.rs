//! Compares each command's exit code and JSON with what the release gave.

use std::collections::{BTreeSet, VecDeque};

use hd_testkit::{Output, Run, Sample, read, write};
use serde_json::Value;

use crate::recording::{self, fixture, hd};

/// The keys whose values are words that a program may branch on.
const WORD_KEYS: &str = "kind state status stage effect origin source mode build_type verdict";

/// The values of `error.kind` that are promised.
const STABLE_KINDS: &str = "usage setting template profile workspace target spec pin missing \
    suite selector run driver prerequisite build-dir unsaved configure build lit git vulkan \
    nothing-executed interrupted state io";

/// Lists whose words depend on the machine.
const MACHINE_LISTS: [&str; 2] = [".checks[]", ".drivers[]"];

/// Wrong results of the release, by command and key: tests that were not selected
/// were listed as removed.
const CORRECTED: [(&str, &str); 1] = [("test --failed --baseline", ".changes.removed[]")];

pub struct Transcript<'a> {
    sample: &'a Sample,
    file: String,
    /// One for each command: its line, then a line for each fact.
    entries: VecDeque<String>,
}

impl<'a> Transcript<'a> {
    /// Runs `script`, whose commands must be those of the fixture `name`.
    pub fn check(sample: &'a Sample, name: &str, script: impl FnOnce(&mut Self)) {
        let mut transcript = Self {
            sample,
            file: fixture(&format!("documents/{name}.txt")).into(),
            entries: VecDeque::new(),
        };
        if recording::is_on() {
            script(&mut transcript);
            let entries = Vec::from(transcript.entries);
            return write(transcript.file, entries.join("\n\n") + "\n");
        }
        let released = read(&transcript.file);
        transcript.entries = released.split("\n\n").map(String::from).collect();
        script(&mut transcript);
        assert!(transcript.entries.is_empty(), "{:#?}", transcript.entries);
    }

    /// Runs each of `lines` in `dir`, with `--json`.
    pub fn run(&mut self, dir: &str, lines: &[&str]) {
        for line in lines {
            self.run_with(dir, line, Run::output);
        }
    }

    pub fn run_with(&mut self, dir: &str, line: &str, run: impl FnOnce(Run) -> Output) {
        let line = match line.split_once(" -- ") {
            Some((own, passed_on)) => format!("{own} --json -- {passed_on}"),
            None => format!("{line} --json"),
        };
        let output = run(hd(self.sample, dir, &line));
        let heading = format!("/{dir}$ {line}");
        let mut facts = BTreeSet::new();
        describe("", &output.json(), &mut facts);
        let exit = format!("exit {}", output.shell_status());
        if recording::is_on() {
            let lines: Vec<_> = [heading, exit].into_iter().chain(facts).collect();
            return self.entries.push_back(lines.join("\n"));
        }
        facts.insert(exit);
        let entry = self.entries.pop_front().expect("a recorded command");
        let mut released = entry.lines();
        assert_eq!(released.next(), Some(&*heading), "in {}", self.file);
        let is_corrected = |fact: &str| {
            (CORRECTED.iter())
                .any(|(command, key)| line.starts_with(command) && fact.starts_with(key))
        };
        let lost = Vec::from_iter(released.filter(|it| !facts.contains(*it) && !is_corrected(it)));
        assert!(lost.is_empty(), "the release gave {lost:#?}\n{output}");
    }
}

/// Adds the type of every value under `path`, and the words among them.
fn describe(path: &str, value: &Value, facts: &mut BTreeSet<String>) {
    let key = path.rsplit('.').next().unwrap();
    let has = |list: &str, word: &str| list.split(' ').any(|listed| listed == word);
    let is_promised = |word: &str| match path {
        ".error.kind" | ".failed[].kind" => has(STABLE_KINDS, word),
        _ => has(WORD_KEYS, key) && !MACHINE_LISTS.iter().any(|list| path.starts_with(list)),
    };
    let kind = match value {
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(number) if number.is_f64() => "number",
        Value::Number(_) => "integer",
        Value::String(_) => "string",
        Value::Array(items) => {
            for item in items {
                describe(&format!("{path}[]"), item, facts);
            }
            "list"
        }
        Value::Object(entries) => {
            for (key, value) in entries {
                describe(&format!("{path}.{key}"), value, facts);
            }
            "object"
        }
    };
    if path == ".version" || value.as_str().is_some_and(is_promised) {
        facts.insert(format!("{path} = {value}"));
        // A fixture needs no type beside a word, but today's word may be new.
        if recording::is_on() {
            return;
        }
    }
    if !path.is_empty() {
        facts.insert(format!("{path}: {kind}"));
    }
}
