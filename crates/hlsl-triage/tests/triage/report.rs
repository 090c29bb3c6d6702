use hlsl_triage::{Error, Report, Status};
use proptest::prelude::*;

use crate::logs::{log, report, result};

const WHOLE: &str = r#"{"__version__": [22, 1, 8], "elapsed": 1.5, "tests": [
  {"code": "PASS", "elapsed": 0.5, "name": "OffloadTest-vk :: b.test", "output": "log"},
  {"code": "XFAIL", "elapsed": null, "name": "OffloadTest-Unit :: ./T/a :: b", "output": "log"},
  {"code": "NOEXE", "name": "Clang :: Sema/c.hlsl", "metrics": {"size": 1}}
]}"#;

#[test]
fn names_suites_as_people_type_them() {
    let report = Report::parse(WHOLE.as_bytes()).unwrap();
    let tests = report.tests().iter();
    let seen: Vec<_> = tests
        .map(|t| (t.suite(), t.name(), t.status().as_str(), t.output()))
        .collect();
    assert_eq!(
        seen,
        [
            ("Clang", "Sema/c.hlsl", "NOEXE", ""),
            ("unit", "./T/a :: b", "XFAIL", "log"),
            ("vk", "b.test", "PASS", ""),
        ]
    );
    assert_eq!(
        report
            .get("vk", "b.test")
            .unwrap()
            .elapsed()
            .unwrap()
            .as_millis(),
        500
    );
}

#[test]
fn a_report_saved_on_windows_reads_the_same() {
    let saved = format!("\u{feff}{}", WHOLE.replace('\n', "\r\n"));
    assert_eq!(
        Report::parse(saved.as_bytes()).unwrap(),
        Report::parse(WHOLE.as_bytes()).unwrap()
    );
}

#[test]
fn unexpected_passes_and_unknown_codes_are_red() {
    for (code, red, executed) in [
        ("PASS", false, true),
        ("FLAKYPASS", false, true),
        ("FIXED", false, true),
        ("XFAIL", false, true),
        ("XPASS", true, true),
        ("FAIL", true, true),
        ("TIMEOUT", true, true),
        ("UNRESOLVED", true, true),
        ("NOEXE", true, true),
        ("UNSUPPORTED", false, false),
        ("SKIPPED", false, false),
        ("EXCLUDED", false, false),
    ] {
        let status = Status::from(code.to_string());
        assert_eq!(
            (status.as_str(), status.is_failure(), status.was_executed()),
            (code, red, executed)
        );
    }
}

#[test]
fn a_test_listed_twice_keeps_its_failure() {
    for codes in [["PASS", "FAIL"], ["FAIL", "PASS"]] {
        let report = report(&codes.map(|code| ("a.test", code)));
        assert_eq!((report.tests().len(), report.failures().count()), (1, 1));
    }
}

#[test]
fn a_report_cut_anywhere_is_called_truncated() {
    for length in 0..WHOLE.len() {
        let error = Report::parse(&WHOLE.as_bytes()[..length]).unwrap_err();
        assert!(
            matches!(error, Error::TruncatedReport { .. }),
            "{length}: {error}"
        );
    }
}

#[test]
fn a_foreign_file_is_refused() {
    for foreign in [
        "<?xml version=\"1.0\"?><testsuites/>",
        "FAIL: OffloadTest-vk :: a.test (1 of 1)",
        "{\"name\": \"package\"}",
        "[]",
        "[[]]",
        "{\"tests\": 3}",
        "{\"tests\": [{\"name\": \"no suite\", \"code\": \"PASS\"}]}",
        "{\"tests\": [{\"name\": \"a :: b\", \"outcome\": \"passed\"}]}",
    ] {
        let error = Report::parse(foreign.as_bytes()).unwrap_err();
        assert!(
            matches!(error, Error::NotAReport { .. }),
            "{foreign}: {error}"
        );
    }
}

#[test]
fn tells_which_required_features_were_missing() {
    let missing = "Test requires the following unavailable features: Half, goldenimage";
    assert_eq!(
        result("UNSUPPORTED", missing).missing_features(),
        ["Half", "goldenimage"]
    );
    let excluded = "Test does not support the following features and/or targets: Vulkan";
    assert!(
        result("UNSUPPORTED", excluded)
            .missing_features()
            .is_empty()
    );
}

proptest! {
    #[test]
    fn no_log_makes_it_panic(noise in "(# \\| |# RUN: at line|Script:|\\+ |error: |line |'|\n|\\PC){0,40}", cut in 0..400usize) {
        let whole = log(&[(&noise, &noise, 1)]);
        let test = result("FAIL", &whole.chars().take(cut).collect::<String>());
        prop_assert!(!test.failure().unwrap().message().contains('\n'));
    }
}

#[test]
fn finds_a_test_however_it_is_typed() {
    let tests = [
        ("vk", "A/add.test"),
        ("clang-vk", "A/add.test"),
        ("vk", "A/madd.test"),
    ];
    let report = crate::logs::report_of(&tests.map(|(suite, name)| (suite, name, "PASS", "")));
    let found = |typed| -> Vec<_> {
        let tests = report.search(typed).into_iter();
        tests.map(|test| (test.suite(), test.name())).collect()
    };
    for typed in [
        "A/add.test",
        "add.test",
        "/w/offload-test-suite/test/A/add.test",
        "/add",
    ] {
        assert_eq!(found(typed), [tests[1], tests[0]], "{typed}");
    }
    for typed in ["vk add.test", "FAIL: OffloadTest-vk :: A/add.test (1 of 2)"] {
        assert_eq!(found(typed), [tests[0]], "{typed}");
    }
    assert_eq!((found("add").len(), found("mul").len()), (3, 0));
}
