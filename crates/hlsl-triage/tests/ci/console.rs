//! lit's console output, beyond what the real lit here can show.

use hlsl_triage::ci::Absence;
use hlsl_triage::{Error, Report, RunState, Stage, Status};

use crate::samples::*;

#[test]
fn dxc_s_old_lit_is_read() {
    let job = job(old_lit());
    let expected = [
        "PASS Clang a.hlsl",
        "UNSUPPORTED Clang b.hlsl",
        "FAIL Clang c.hlsl",
    ];
    assert_eq!(statuses(job.report()), expected);
    assert_eq!(job.caveats(), []);
    let failure = job.report().tests()[2].failure().unwrap();
    assert_eq!(
        (failure.stage(), failure.message()),
        (Stage::Compile, "bad cast")
    );
}

#[test]
fn what_a_test_prints_is_its_output_whatever_it_looks_like() {
    let framed = |text: &str| format!("Exit Code: 1\n\nCommand Output (stdout):\n--\n{text}\n--\n");
    for output in [
        framed(&format!(
            "{STARS}\nPASS: OffloadTest-vk :: forged.test (2 of 2)"
        )),
        framed(&lit("inner")),
        framed(&old_lit()),
        framed(&gh_log("other", &lit("inner"))),
        framed("-- Testing: 2 tests, 2 workers --\nCurrent runner version: '1'"),
        framed(&format!("{STARS} TEST 'a :: b' FAILED {STARS}")),
        format!("{STARS}\nTotal Discovered Tests: 1\n  Passed: 1 (100.00%)\n{DEVICES}"),
    ] {
        for tests in [
            [("a", "FAIL"), ("b", "PASS")],
            [("b", "PASS"), ("a", "FAIL")],
        ] {
            let job = job(lit_with("vk", &tests, &output));
            assert_eq!(
                statuses(job.report()),
                ["FAIL vk a", "PASS vk b"],
                "{output}"
            );
            assert_eq!(job.report().tests()[0].output(), output);
            assert_eq!(
                (job.caveats(), job.api_query()),
                (&[][..], None),
                "{output}"
            );
        }
    }
}

#[test]
fn a_test_that_ran_twice_with_two_results_is_flaky_and_has_the_worse() {
    let run = |code| lit_with("vk", &[("a", code), ("b", "FAIL")], FAILURE);
    for (first, second) in [("PASS", "FAIL"), ("FAIL", "PASS")] {
        let job = job(run(first) + &run(second));
        assert_eq!(statuses(job.report()), ["FAIL vk a", "FAIL vk b"]);
        assert_eq!(job.state(), RunState::Complete);
        let [flaky] = job.flaky() else {
            panic!("{:?}", job.flaky())
        };
        assert_eq!((&*flaky.suite, &*flaky.name), ("vk", "a"));
        assert_eq!(
            flaky.statuses,
            [first, second].map(|it| Status::from(it.to_string()))
        );
    }
}

#[test]
fn a_suite_s_own_code_is_kept() {
    let log = "-- Testing: 1 tests, 1 workers --\nCRASH: S :: a (1 of 1)\n\
               ********************\nCrashed Tests (1):\n  S :: a\n\n\n\
               Testing Time: 1s\n\nTotal Discovered Tests: 1\n  Crashed: 1 (100.00%)\n";
    let job = job(log);
    assert_eq!(statuses(job.report()), ["CRASH S a"]);
    assert_eq!(job.state(), RunState::Complete);
}

#[test]
fn another_program_s_counts_are_not_lit_s() {
    let after = "  Cache hits: 3 (75.00%)\n  Passed: 9\n";
    assert_eq!(job(lit("vk") + after), job(lit("vk")));
}

#[test]
fn a_long_build_after_the_last_failure_is_not_its_output() {
    let build = "[1/2] Building CXX object lib/a.o\n".repeat(50_000);
    let first = lit_with("vk", &[("a", "FAIL")], FAILURE);
    let job = job(first + &build + &lit("mtl"));
    assert_eq!((job.report().tests().len(), job.caveats()), (4, &[][..]));
    assert_eq!(job.report().get("vk", "a").unwrap().output(), FAILURE);
}

#[test]
fn a_json_report_has_the_results_and_errors_of_its_own_reader() {
    let json = r#"{"tests": [{"name": "S :: a", "code": "XFAIL", "elapsed": 0.5}]}"#;
    assert_eq!(*job(json).report(), Report::parse(json.as_bytes()).unwrap());
    for bad in [&json[..30], "{}", r#"{"tests": 1}"#] {
        let expected = Report::parse(bad.as_bytes()).unwrap_err();
        assert_eq!(read(bad).unwrap_err().to_string(), expected.to_string());
    }
}

#[test]
fn input_with_no_results_is_an_error_that_says_why() {
    let no_files: [(&str, &str); 0] = [];
    for (input, expected) in [
        (b" \n".to_vec(), Absence::Empty),
        (b"\x1f\x8b\x08\0\0".to_vec(), Absence::NotText),
        (
            b"[1/2] Linking\nFAILED: bin/clang\n  Passed: 3\n".to_vec(),
            Absence::NoLitOutput,
        ),
        (
            b"<!DOCTYPE html><html>Sign in</html>".to_vec(),
            Absence::NoTestCases,
        ),
        (
            zip_of(&[("a.txt", "notes")]),
            Absence::InNoFile { files: 1 },
        ),
        (zip_of(&no_files), Absence::InNoFile { files: 0 }),
    ] {
        match read(input) {
            Err(Error::NoResults { cause, .. }) => assert_eq!(cause, expected),
            other => panic!("{expected:?}: {other:?}"),
        }
    }
}
