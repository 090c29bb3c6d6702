//! A log that has lost a part is never taken for a whole one.

use hlsl_triage::RunState;
use hlsl_triage::ci::Caveat;

use crate::samples::*;

/// Cuts at every line's end and every `step` bytes. A cut may be complete only
/// if it has lost nothing that counts, as when it is within the last line.
#[track_caller]
pub fn assert_no_cut_is_complete(input: &[u8], step: usize) {
    let whole = job(input);
    assert_eq!(whole.state(), RunState::Complete);
    let mut incomplete = 0;
    for length in (0..input.len()).filter(|at| at % step == 0 || input[*at] == b'\n') {
        match read(&input[..length]).and_then(|results| results.into_one(None)) {
            Ok(cut) if cut.state() == RunState::Complete => assert!(
                cut.report() == whole.report() && cut.caveats() == whole.caveats(),
                "complete at:\n{}",
                String::from_utf8_lossy(&input[..length])
            ),
            Ok(_) => incomplete += 1,
            Err(_) => {}
        }
    }
    assert!(incomplete > 0);
}

#[test]
fn no_cut_of_a_log_or_of_xunit_is_complete() {
    for input in [
        lit("vk"),
        old_lit(),
        xunit(),
        job_log("amd", &lit("vk")),
        gh_log("amd", &lit("vk")),
    ] {
        assert_no_cut_is_complete(input.as_bytes(), 1 + input.len() / 1500);
    }
}

#[test]
fn every_cut_of_a_zip_is_an_error() {
    let zip = zip_of(&[("0_a.txt", lit("vk")), ("1_b.txt", lit("mtl"))]);
    for length in 0..zip.len() {
        assert!(read(&zip[..length]).is_err(), "{length}");
    }
}

#[test]
fn a_log_that_ends_within_a_test_s_output_keeps_what_it_has() {
    let log = lit("vk");
    let job = job(&log[..log.find("# `---").unwrap()]);
    assert_eq!(job.caveats(), [Caveat::CutShort]);
    assert_eq!(
        statuses(job.report()),
        ["FAIL vk B/b.test", "PASS vk a.test"]
    );
    assert!(job.report().tests()[0].output().contains("no type named"));
}

#[test]
fn a_log_without_one_status_line_or_its_start_is_incomplete() {
    let log = lit("vk");
    let without = |line: &str| job(log.replace(line, ""));
    for line in [
        "PASS: OffloadTest-vk :: a.test (1 of 3)\n",
        "XFAIL: OffloadTest-vk :: c.test (3 of 3)\n",
    ] {
        assert_eq!(without(line).state(), RunState::Interrupted, "{line}");
    }
    for start in ["FAIL: ", "Failed Tests", "Total Discovered"] {
        let job = job(&log[log.find(start).unwrap()..]);
        assert_eq!(job.caveats()[0], Caveat::StartMissing, "{start}");
    }
}

#[test]
fn counts_that_do_not_add_up_are_named() {
    let job = job(lit("vk").replace("XFAIL: ", "PASS: "));
    assert_eq!(job.state(), RunState::Interrupted);
    let text = job.caveats()[0].to_string();
    assert_eq!(
        text,
        "lit counted 1 test as PASS, but the input accounts for 2"
    );
}

#[test]
fn a_later_job_that_is_cut_before_its_tests_does_not_vanish() {
    let second = gh_log("intel", &lit("mtl"));
    let log = gh_log("amd", &lit("vk")) + &second[..second.find("Devices").unwrap()];
    assert_eq!(labels(&read(&log).unwrap()), ["amd", "intel"]);
    assert_eq!(job(&log).state(), RunState::Interrupted);
}

#[test]
fn a_job_that_is_cancelled_within_a_test_s_output_is_stopped() {
    let log = lit("vk");
    let log = format!(
        "{}##[error]The operation was canceled.\n",
        &log[..log.find("# `--").unwrap()]
    );
    let job = job(job_log("amd", &log));
    assert!(job.caveats().contains(&Caveat::Stopped));
    assert!(
        !job.report()
            .get("vk", "B/b.test")
            .unwrap()
            .output()
            .contains("cancel")
    );
}
