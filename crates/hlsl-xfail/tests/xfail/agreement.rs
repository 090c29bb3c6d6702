//! Generated expressions and files mean here what they mean to the real lit.
#![cfg(target_os = "linux")]

use std::collections::BTreeMap;
use std::process::Command;

use hlsl_xfail::{Expectation, FindingKind, Keyword, Machine, Script};
use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use serde_json::{Value, json};

use crate::scene::{Scene, seeded};

const FEATURES: &[&str] = &["a", "b", "ab", "a-b", "A", "x=1.2", "c+", "b_2"];

fn soup(pieces: &'static str, most: usize) -> impl Strategy<Value = String> {
    let pieces: Vec<&str> = pieces.split('~').collect();
    prop::collection::vec(select(pieces), 1..most).prop_map(|pieces| pieces.concat())
}

fn expression() -> impl Strategy<Value = String> {
    let regex = r"a~b~a~b~.~.*~.+~*~+~?~|~(~)~(?:~(?!~[~]~[^~-~[a-c]~\d~\w~\.~\~^~$~{2}~{~}~2~_~t";
    let atom = prop_oneof![
        8 => select(FEATURES).prop_map(String::from),
        1 => select(&["true", "false", "True", "a.b", "x=1{{.}}2", "{{a}}{{b}}"][..]).prop_map(String::from),
        2 => (select(&["", "a"][..]), soup(regex, 5)).prop_map(|(a, r)| format!("{a}{{{{{r}}}}}")),
    ];
    let operator = select(&[" && ", "&&", " || ", "\t||\u{a0}"][..]);
    let sound = atom.prop_recursive(4, 12, 2, move |inner| {
        prop_oneof![
            1 => inner.clone().prop_map(|e| format!("!{e}")),
            1 => inner.clone().prop_map(|e| format!("( {e})")),
            3 => (inner.clone(), operator.clone(), inner).prop_map(|(a, op, b)| format!("{a}{op}{b}")),
        ]
    });
    let noise = "a~b~ ~ ~&&~||~&~|~!~(~)~*~,~\\~{{~}}~true~#~é~\x1c~\r~\u{feff}";
    prop_oneof![8 => sound, 1 => soup(noise, 6), 1 => Just("*".to_owned())]
}

fn line() -> impl Strategy<Value = Vec<u8>> {
    let prefix = select(&["# ", "// ", "", "text NOT", "# see END. "][..]);
    let keyword = select(
        &[
            "XFAIL:",
            "XFAIL: ",
            "XFAIL:",
            "UNSUPPORTED: ",
            "REQUIRES: ",
            "XFAIL ",
        ][..],
    );
    let tail = select(&["", "", "", "", "", " ", ",", ", b", " && \\", "\\", "-\\ "][..]);
    let condition = (prefix, keyword, expression(), tail);
    let others: &[&[u8]] = &[
        b"",
        b"# caf\xe9",
        b"\xff XFAIL: a",
        b"# XFAIL: \xff",
        b"# XFAIL:",
        b"# END.",
        b"END. \t",
        b"RUN: go",
        b"RUN: go \\",
        b"RUN:",
        b"RUN: echo XFAIL: (",
        b"RUN: \xe9",
        b"DEFINE: %{a} = b",
        b"DEFINE: %{a} = \\",
        b"REDEFINE: %{a-1}=",
        b"DEFINE: a = b",
        b"DEFINE:",
        b"ALLOW_RETRIES: 2",
        b"ALLOW_RETRIES: two",
        b"#--- a.hlsl",
    ];
    let text = prop_oneof![
        3 => condition.prop_map(|(a, b, c, d)| format!("{a}{b}{c}{d}").into_bytes()),
        1 => select(others).prop_map(Vec::from),
    ];
    let end = select(&["\n", "\n", "\r\n", "\r\r\n"][..]);
    (text, end).prop_map(|(text, end)| [&text, end.as_bytes()].concat())
}

fn file() -> impl Strategy<Value = Vec<u8>> {
    let start = select(
        &[
            "RUN: go\n",
            "RUN: go\r\n",
            "\u{feff}RUN: go\n",
            "RUN: a\n",
            "",
        ][..],
    );
    (start, prop::collection::vec(line(), 0..5), any::<bool>()).prop_map(|(start, lines, cut)| {
        let mut bytes = [start.as_bytes(), &lines.concat()].concat();
        bytes.pop_if(|_| cut);
        bytes
    })
}

fn ours(bytes: &[u8], features: &[&str]) -> Option<Value> {
    let script = Script::parse(bytes);
    let expectation = script.expectation(&Machine::exact("m", features.iter().copied()))?;
    let items = |keyword| {
        let lines = script
            .directives()
            .iter()
            .filter(|d| d.keyword() == keyword);
        json!(lines.flat_map(|d| d.conditions()).collect::<Vec<_>>())
    };
    let lists = [Keyword::Xfail, Keyword::Unsupported, Keyword::Requires].map(items);
    Some(match expectation {
        Expectation::Unresolved => json!([expectation]),
        _ => json!([expectation, lists[0], lists[1], lists[2]]),
    })
}

/// Compares one batch, and counts the cases by lit's answer.
fn compare(files: impl Strategy<Value = Vec<u8>>, count: usize) -> BTreeMap<String, usize> {
    let strategy = (files, subsequence(FEATURES, 0..=FEATURES.len()));
    let mut runner = TestRunner::new(seeded(1));
    let cases = (0..count).map(|_| strategy.new_tree(&mut runner).unwrap().current());
    let cases: Vec<_> = cases.collect();

    let scene = Scene::new();
    scene.write("cases.json", serde_json::to_vec(&cases).unwrap());
    let output = Command::new("python3")
        .args([
            "-B",
            "-c",
            include_str!("ask_lit.py"),
            scene.path("a.test").as_str(),
        ])
        .env(
            "PYTHONPATH",
            format!("{}/utils/lit", hd_testkit::LLVM_PREFIX),
        )
        .stdin(std::fs::File::open(scene.path("cases.json")).unwrap())
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
    let answers: Vec<Value> = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!(answers.len(), count);

    let mut counts = BTreeMap::new();
    for ((bytes, features), theirs) in cases.iter().zip(&answers) {
        let text = String::from_utf8_lossy(bytes);
        let ours = ours(bytes, features);
        if ours.as_ref() != Some(theirs) {
            // Regular expressions that are not translated have no value here,
            // and Python may reject them. `check` must own up to those.
            let findings = Scene::with(bytes).suite().check();
            let is_admitted = findings.iter().any(|f| f.kind == FindingKind::Unchecked);
            let is_excused = is_admitted && (ours.is_none() || theirs[0] == "unresolved");
            assert!(
                is_excused,
                "{text:?} on {features:?}: {ours:?}, but lit: {theirs}"
            );
        }
        let answer = if ours.as_ref() == Some(theirs) {
            theirs[0].as_str().unwrap()
        } else {
            "unsure"
        };
        *counts.entry(answer.to_owned()).or_default() += 1;
    }
    assert!(
        counts.get("unsure").is_none_or(|&n| n < count / 100),
        "{counts:?}"
    );
    counts
}

#[test]
fn expressions_mean_what_they_do_to_lit() {
    let files = expression().prop_map(|e| format!("RUN: go\nXFAIL: {e}\n").into_bytes());
    let counts = compare(files, 4000);
    assert!(
        ["pass", "fail", "unresolved"]
            .iter()
            .all(|&k| counts[k] > 400),
        "{counts:?}"
    );
}

#[test]
fn files_mean_what_they_do_to_lit() {
    let counts = compare(file(), 4000);
    let kinds = ["pass", "fail", "unsupported", "unresolved"];
    assert!(kinds.iter().all(|&k| counts[k] > 100), "{counts:?}");
}
