//! GitHub Actions logs, however they were saved.

use hlsl_triage::ci::Os;
use hlsl_triage::{Error, RunState};

use crate::samples::*;

fn utf16(text: &str, to_bytes: fn(u16) -> [u8; 2]) -> Vec<u8> {
    let text = format!("\u{feff}{}", text.trim_start_matches('\u{feff}'));
    text.encode_utf16().flat_map(to_bytes).collect()
}

#[test]
fn each_way_of_saving_a_log_reads_as_the_clean_one() {
    let tests = lit("d3d12");
    let clean: String = steps("amd", &tests)
        .into_iter()
        .map(|step| step.1)
        .collect();
    let expected = job(&clean);
    assert_eq!(
        expected.report().get("d3d12", "B/b.test").unwrap().output(),
        FAILURE
    );
    assert_eq!(
        (expected.report().tests().len(), expected.caveats()),
        (4, &[][..])
    );
    let coloured = tests
        .lines()
        .map(|line| format!("\x1b[1;31m{line}\x1b(B\x1b[m\n"));
    let coloured: String = coloured.collect();
    let annotated = tests.replace("# | source", "##[error]# | source");
    let logs = [
        clean,
        job_log("amd", &tests),
        job_log("amd", &coloured),
        job_log("amd", &annotated),
        gh_log("amd", &tests),
        gh_log("amd", &coloured),
        gh_log("amd", &tests).replace("Run Tests\t2026-03-01T09:30:00.1234567Z #", "Run Tests\t#"),
    ];
    for (number, log) in logs.iter().enumerate() {
        let crlf = log.replace('\n', "\r\n");
        for (way, saved) in [
            ("as it is", log.clone().into_bytes()),
            ("no last line end", log.trim_end().into()),
            ("a mark", format!("\u{feff}{log}").into()),
            ("CRLF", crlf.clone().into()),
            ("CRLF twice", crlf.replace('\n', "\r\n").into()),
            ("UTF-16 LE", utf16(&crlf, u16::to_le_bytes)),
            ("UTF-16 BE", utf16(log, u16::to_be_bytes)),
            ("another code page", [b"caf\xe9\n", log.as_bytes()].concat()),
            ("zipped", zip_of(&[("0_amd.txt", log)])),
        ] {
            assert_eq!(job(saved), expected, "log {number}, {way}");
        }
    }
}

#[test]
fn other_margins_before_lits_lines_change_nothing() {
    let clean = lit("d3d12");
    for margin in [
        "  ",
        "[2026-01-02T03:04:05.678Z] ",
        "Fri, 02 Jan 2026 03:04:05 GMT ",
        "12>",
        "12>  ",
    ] {
        let log = String::from_iter(clean.lines().map(|line| format!("{margin}{line}\n")));
        assert_eq!(job(log), job(&clean), "{margin:?}");
    }
}

#[test]
fn a_job_has_its_name_commits_system_and_devices() {
    let job = job(job_log("windows-amd / build", &lit("clang-vk")));
    assert_eq!(
        (job.label(), job.os()),
        ("windows-amd / build", Some(Os::Windows))
    );
    let commits = ["llvm", "offload", "dxc"].map(|kind| job.commit(kind));
    assert_eq!(commits, [Some(LLVM_COMMIT), Some(OFFLOAD_COMMIT), None]);
    assert_eq!(job.api_query(), Some(DEVICES));
    assert_eq!(
        job.device("clang-vk").unwrap().driver,
        "AMD proprietary driver"
    );
    let setup = job.setup();
    assert_eq!(setup.device.unwrap(), "AMD Radeon RX 9070, Build: \"25.1\"");
    assert_eq!(setup.checkouts["llvm"].commit.as_deref(), Some(LLVM_COMMIT));
}

#[test]
fn the_device_is_the_one_that_the_suite_chooses() {
    for (suite, gpu_name, expected) in [
        ("d3d12", None, Some("32.0")),
        ("clang-warp-d3d12", None, Some("10.0")),
        ("vk-lavapipe", None, Some("Mesa 25.0")),
        ("vk", Some("LLVMpipe"), Some("Mesa 25.0")),
        ("vk", Some("Arc"), None),
        ("mtl", None, None),
    ] {
        let env = gpu_name.map(|name| format!("env:\n  OFFLOADTEST_GPU_NAME: {name}\n"));
        let job = job(job_log("amd", &(env.unwrap_or_default() + &lit(suite))));
        let version = job.device(suite).map(|it| it.driver_version.as_str());
        assert_eq!(version, expected, "{suite}");
    }
}

#[test]
fn jobs_that_follow_each_other_stay_apart() {
    for log in [gh_log, job_log] {
        let failed_build = log("lint", "")
            .replace("-- Testing", "")
            .replace("PASS:", "");
        let failed_build = failed_build.replace("Total Discovered", "");
        let input = log("amd", &lit("vk")) + &failed_build + &log("intel", &lit("vk"));
        let results = read(input).unwrap();
        assert_eq!(labels(&results), ["amd", "intel"]);
        assert_eq!(results.passed_over(), ["lint"]);
        for job in results.jobs() {
            assert_eq!(
                (job.report().tests().len(), job.state()),
                (4, RunState::Complete)
            );
        }
    }
}

#[test]
fn two_machines_that_ran_one_suite_must_be_chosen_from() {
    let jobs = ["amd", "amd-2", "Intel", "amd"].map(|name| job_log(name, &lit("vk")));
    let results = read(jobs.concat()).unwrap();
    let choose = |label| results.clone().into_one(label);
    let error = choose(None).unwrap_err().to_string();
    assert_eq!(
        error,
        r#"several jobs ran vk: "amd", "amd-2", "Intel", "amd #2""#
    );
    for (wanted, label) in [("amd", "amd"), ("int", "Intel"), ("#2", "amd #2")] {
        assert_eq!(choose(Some(wanted)).unwrap().label(), label);
    }
    assert!(matches!(choose(Some("am")), Err(Error::SeveralJobs { jobs, .. }) if jobs.len() == 3));
    assert!(matches!(choose(Some("qc")), Err(Error::NoSuchJob { jobs, .. }) if jobs.len() == 4));
}

#[test]
fn jobs_that_share_no_suite_merge_and_keep_what_they_agree_on() {
    let log = |name, suite| job_log(name, &lit(suite)).replace("-Unit", &format!("-{name}"));
    let other = log("b", "d3d12").replace(LLVM_COMMIT, OFFLOAD_COMMIT);
    let job = job(log("a", "vk") + &other);
    assert_eq!(
        (job.label(), job.report().suites()),
        ("a + b", vec!["a", "b", "d3d12", "vk"])
    );
    assert_eq!(
        (job.commit("llvm"), job.commit("offload")),
        (None, Some(OFFLOAD_COMMIT))
    );
    assert_eq!(job.device("d3d12").unwrap().api, "DirectX");
}

#[test]
fn a_job_that_names_no_test_is_not_merged() {
    let succinct = lit_with("vk", &[("a", "PASS")], "").replace("PASS: ", "");
    let results = read(zip_of(&[("a", succinct), ("b", lit("vk"))])).unwrap();
    assert!(matches!(
        results.into_one(None),
        Err(Error::SeveralJobs { suite: None, .. })
    ));
}
