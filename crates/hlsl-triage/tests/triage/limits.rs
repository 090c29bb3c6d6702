//! Reports at and past each limit, and across the reader's buffer.

use hlsl_triage::{Error, Limit, Report, RunState, Setup, Store};
use serde_json::json;

use crate::logs::{log, result};

fn parse(entries: &[String]) -> Result<Report, Error> {
    Report::parse(format!(r#"{{"tests": [{}]}}"#, entries.join(",")).as_bytes())
}

fn entry(number: usize, code: &str, output: &str) -> String {
    format!(r#"{{"name":"S :: {number}","code":"{code}","output":"{output}"}}"#)
}

#[track_caller]
fn assert_past(read: Result<Report, Error>, expected: Limit) {
    match read.map(|report| report.tests().len()) {
        Err(Error::ReportPastLimit { limit, .. }) => assert_eq!(limit, expected),
        other => panic!("{other:?}"),
    }
}

#[test]
fn one_test_may_reach_its_limit_and_not_pass_it() {
    let room = Limit::OneTest.most() - entry(0, "FAIL", "").len();
    let report = parse(&[entry(0, "FAIL", &"x".repeat(room))]).unwrap();
    assert_eq!(report.tests()[0].output().len(), room);
    assert_past(
        parse(&[entry(0, "FAIL", &"x".repeat(room + 1))]),
        Limit::OneTest,
    );
}

#[test]
fn a_run_that_was_stored_before_there_were_limits_opens_whole() {
    let temp = tempfile::tempdir().unwrap();
    let root = hlsl_fs::canonicalize(temp.path()).unwrap();
    let store = Store::new(root.join("runs"), &root);
    let huge = entry(0, "FAIL", &"x".repeat(Limit::OneTest.most()));
    let report: Report = serde_json::from_str(&format!(r#"{{"tests": [{huge}]}}"#)).unwrap();
    let recording = store.begin(&root, None, Setup::default()).unwrap();
    let run = recording.finish(&report, RunState::Complete).unwrap();
    assert!(store.report(&run).unwrap() == report);
}

#[test]
fn tests_may_reach_their_limit_and_not_pass_it() {
    let most = Limit::Tests.most();
    let entries: Vec<_> = (0..=most).map(|n| entry(n, "PASS", "")).collect();
    assert_eq!(parse(&entries[..most]).unwrap().tests().len(), most);
    assert_past(parse(&entries), Limit::Tests);
}

#[test]
fn a_file_past_the_limit_is_refused_by_name_before_it_is_read() {
    let file = tempfile::NamedTempFile::new().unwrap();
    file.as_file()
        .set_len(Limit::File.most() as u64 + 1)
        .unwrap();
    let path = hlsl_fs::canonicalize(file.path()).unwrap();
    let message = Report::read(&path).unwrap_err().to_string();
    assert_eq!(message, format!("{path} is past the limit of 512 MiB"));
}

#[test]
fn nesting_counts_in_keys_that_are_skipped_and_not_in_logs() {
    let nested = |depth| "[".repeat(depth) + &"]".repeat(depth);
    let with_metrics =
        |depth| format!(r#"{{"name":"S :: a","code":"PASS","m":{}}}"#, nested(depth));
    assert!(parse(&[with_metrics(hlsl_fs::NESTING_LIMIT - 1)]).is_ok());
    assert!(parse(&[entry(0, "FAIL", &format!("\\\"{}", nested(1000)))]).is_ok());
    let in_header = format!(r#"{{"more": {}, "tests": []}}"#, nested(100_000));
    for read in [
        parse(&[with_metrics(hlsl_fs::NESTING_LIMIT)]),
        Report::parse(in_header.as_bytes()),
    ] {
        assert!(matches!(
            read,
            Err(Error::Fs(hlsl_fs::Error::TooDeep { .. }))
        ));
    }
}

#[test]
fn the_edge_of_the_buffer_may_fall_anywhere() {
    let tail = r#""elapsed": -1.5e+3, "ok": true, "tests": [{"name": "S :: \u00e9é\ud83d\ude00",
        "code": "FAIL", "m": 0.25, "elapsed": 1.25, "output": "a\nb"} ] }"#;
    let expected: Report = serde_json::from_str(&format!("{{{tail}")).unwrap();
    for inside in 0..=tail.len() {
        let padded = format!("{{{}{tail}", " ".repeat((256 << 10) - 1 - inside));
        assert_eq!(
            Report::parse(padded.as_bytes()).unwrap(),
            expected,
            "{inside}"
        );
    }
}

#[test]
fn a_mistake_is_placed_and_nothing_may_follow_the_end() {
    let good = json!({"name": "S :: a", "code": "PASS"}).to_string();
    for (text, cause) in [
        (
            format!(r#"{{"tests": [{good} {good}]}}"#),
            "expected `,` or `]`, at byte 43",
        ),
        (
            format!(r#"{{"tests": [{good},]}}"#),
            "expected value, at byte 43",
        ),
        (r#"{"tests": [],}"#.into(), "expected value, at byte 13"),
        (r#"{"tests": [], "tests": []}"#.into(), "a second `tests`"),
        (
            r#"{"tests": []}{"tests": []}"#.into(),
            "more follows its end",
        ),
    ] {
        let error = Report::parse(text.as_bytes()).unwrap_err();
        assert!(matches!(error, Error::NotAReport { .. }), "{text}: {error}");
        assert!(error.to_string().contains(cause), "{text}: {error}");
    }
}

#[test]
fn a_report_in_another_encoding_is_called_so() {
    let error = Report::parse(b"\xff\xfe{\0}\0").unwrap_err();
    assert!(error.to_string().contains("UTF-16"), "{error}");
}

#[test]
fn the_logs_that_are_kept_have_a_limit_and_those_of_passes_do_not_count() {
    let log = "x".repeat(Limit::Kept.most() / 9);
    let nine =
        |last| Vec::from_iter((0..9).map(|n| entry(n, if n < 8 { "FAIL" } else { last }, &log)));
    assert_eq!(parse(&nine("PASS")).unwrap().tests().len(), 9);
    assert_past(parse(&nine("XFAIL")), Limit::Kept);
}

#[test]
fn a_very_long_log_still_shows_who_failed_and_why() {
    let printed = format!("error: {}\n{}", "é".repeat(5000), "more\n".repeat(200_000));
    let test = result("FAIL", &log(&[("clang-dxc a.hlsl", &printed, 1)]));
    let failure = test.failure().unwrap();
    assert_eq!(failure.stage(), hlsl_triage::Stage::Compile);
    assert_eq!(failure.message(), "é".repeat(2048));
}
