//! lit's own reports, with no workspace.

use std::process::Command;

use hd_testkit::write;
use serde_json::{Value, json};

use crate::names;

struct Desk(tempfile::TempDir);

impl Desk {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn report(&self, file: &str, tests: &[(&str, &str)]) {
        let entry = |(name, code): &(&str, &str)| json!({ "name": format!("OffloadTest-vk :: {name}"), "code": code });
        let report = json!({ "tests": tests.iter().map(entry).collect::<Value>() });
        write(self.0.path().join(file), report.to_string());
    }

    #[track_caller]
    fn hd(&self, words: &str, status: i32) -> Value {
        let mut hd = Command::new(env!("CARGO_BIN_EXE_hd"));
        hd.env_clear()
            .current_dir(&self.0)
            .args(words.split(' '))
            .arg("--json");
        let output = hd.output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{output:?}");
        serde_json::from_slice(&output.stdout).unwrap()
    }
}

#[test]
fn two_reports_are_diffed_shown_and_compared() {
    let desk = Desk::new();
    desk.report(
        "a",
        &[
            ("same", "FAIL"),
            ("fixed", "FAIL"),
            ("skipped", "FAIL"),
            ("gone", "FAIL"),
        ],
    );
    desk.report(
        "b",
        &[
            ("same", "FAIL"),
            ("fixed", "PASS"),
            ("skipped", "UNSUPPORTED"),
            ("new", "PASS"),
        ],
    );
    let diff = desk.hd("diff a b", 0);
    for (key, name) in [
        ("fixed", "vk fixed"),
        ("newly_skipped", "vk skipped"),
        ("added", "vk new"),
        ("removed", "vk gone"),
    ] {
        assert_eq!(names(&diff[key]), [name]);
    }
    desk.hd("diff b a", 1);
    assert_eq!(desk.hd("show b fixed", 0)["tests"][0]["status"], "PASS");
    assert_eq!(
        desk.hd("compare --runs a,b", 1)["rows"]
            .as_array()
            .unwrap()
            .len(),
        2
    );
}

#[test]
fn a_diff_that_could_find_nothing_is_no_success() {
    let desk = Desk::new();
    desk.report("a", &[("one", "PASS")]);
    desk.report("other", &[("two", "PASS")]);
    desk.report("unsupported", &[("one", "UNSUPPORTED")]);
    desk.hd("diff a a", 0);
    desk.hd("diff a other", 1);
    desk.hd("diff a unsupported", 1);
}

#[test]
fn a_truncated_foreign_or_missing_file_is_refused_by_name() {
    let desk = Desk::new();
    desk.report("a", &[("one", "PASS")]);
    write(desk.0.path().join("cut"), "{\"tests\": [{\"name\": \"Off");
    write(desk.0.path().join("xunit"), "<testsuites/>");
    for (file, cause) in [
        ("cut", "cut is cut short"),
        ("xunit", "xunit holds no test results"),
        ("absent", "no file `absent`"),
    ] {
        let refusal = desk.hd(&format!("diff a {file}"), 2);
        assert!(
            refusal["error"]["message"]
                .as_str()
                .unwrap()
                .contains(cause),
            "{refusal}"
        );
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_gigabyte_report_is_refused_under_a_memory_cap() {
    let desk = Desk::new();
    let huge = desk.0.path().join("huge.json");
    write(&huge, "{\"tests\": [");
    let file = std::fs::File::options().append(true).open(huge).unwrap();
    file.set_len(1 << 30).unwrap();
    let mut capped = Command::new("sh");
    capped.args(["-c", "ulimit -v 524288; exec \"$0\" show huge.json"]);
    let output = capped
        .arg(env!("CARGO_BIN_EXE_hd"))
        .current_dir(&desk.0)
        .env_clear()
        .output();
    let output = output.unwrap();
    assert_eq!(output.status.code(), Some(2), "{output:?}");
    assert!(String::from_utf8_lossy(&output.stderr).contains("past the limit of 512 MiB"));
}
