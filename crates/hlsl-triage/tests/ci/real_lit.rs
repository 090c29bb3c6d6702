//! The real lit's console output and xunit, held against its JSON report.

use std::process::Command;

use camino::Utf8PathBuf;
use hlsl_triage::ci::{Absence, Caveat, Job, Results};
use hlsl_triage::{Error, Report, RunState, Status};

use crate::cuts::assert_no_cut_is_complete;
use crate::samples::{job, read, statuses};

const LIT: &str = "import sys; sys.path.insert(0, '@LLVM_PREFIX@/utils/lit')
from lit.main import main; main()";

const IN_TERMINAL: &str = "import pty, sys; pty.spawn([sys.executable, *sys.argv[1:]])";

/// Debian's lit takes XPASS for a pass, and LLVM's own does not.
const CONFIG: &str = "import lit.formats, lit.Test
lit.Test.XPASS.isFailure = 'debian' not in lit_config.params
config.name = 'OffloadTest-vk'
config.suffixes = ['.test']
config.test_format = lit.formats.ShTest('external' in lit_config.params)
config.available_features = {'Vulkan', 'Linux'}
";

/// Stands for a GoogleTest program with three cases, of which one fails.
const GOOGLE_TEST: &str = "import json, os, sys
if '--gtest_list_tests' in sys.argv:
    sys.exit(print('Math.\\n  Adds\\n  Divides\\n  Halves'))
names = ['Adds', 'Divides', 'Halves']
names = names[int(os.environ['GTEST_SHARD_INDEX'])::int(os.environ['GTEST_TOTAL_SHARDS'])]
cases = [dict(name=name, result='COMPLETED', time='0s') for name in names]
for case in cases:
    if case['name'] == 'Divides':
        case['failures'] = [dict(failure='math.cpp:3: error: 1 is not 2')]
        print('[ RUN      ] Math.Divides\\n[  FAILED  ] Math.Divides')
with open(os.environ['GTEST_OUTPUT'][5:], 'w') as file:
    json.dump(dict(testsuites=[dict(name='Math', testsuite=cases)]), file)
sys.exit('Divides' in names)
";

struct Suite {
    _temp: tempfile::TempDir,
    root: Utf8PathBuf,
}

impl Suite {
    fn new() -> Self {
        let temp = tempfile::tempdir().unwrap();
        let root = hlsl_fs::canonicalize(temp.path()).unwrap();
        let unit = "import lit.formats\nconfig.name = 'OffloadTest-Unit'\n\
                    config.test_format = lit.formats.GoogleTest('.', 'Tests')";
        let forged = "FAIL: OffloadTest-vk :: forged.test (9 of 10)\n********************\n\
                      PASS: OffloadTest-vk :: forged.test (10 of 10)\n\
                      Total Discovered Tests: 1\n  Passed: 1 (100.00%)\n";
        for (name, text) in [
            (
                "run_lit.py",
                &*LIT.replace("@LLVM_PREFIX@", hd_testkit::LLVM_PREFIX),
            ),
            ("vk/lit.cfg", CONFIG),
            ("vk/a-pass.test", "RUN: cat %S/forged.txt"),
            ("vk/b (1 of 2).test", "RUN: true"),
            (
                "vk/c/fail.test",
                "RUN: sh -c 'echo a.hlsl:1: error: no >&2; exit 1'",
            ),
            ("vk/d.1/xfail.test", "XFAIL: Vulkan\nRUN: false"),
            ("vk/e-xpass.test", "XFAIL: *\nRUN: true"),
            ("vk/f-unsupported.test", "REQUIRES: Metal\nRUN: true"),
            ("vk/g-unresolved.test", "no commands"),
            (
                "vk/h-flaky.test",
                "ALLOW_RETRIES: 1\nRUN: rm %t || sh -c 'touch %t; false'",
            ),
            ("vk/i-forges.test", "RUN: cat %S/forged.txt\nRUN: false"),
            ("vk/j-runs-lit.test", "RUN: cat %S/inner.txt\nRUN: false"),
            ("vk/forged.txt", forged),
            ("vk/inner.txt", &crate::samples::lit("inner").repeat(2)),
            ("unit/lit.cfg", unit),
            ("unit/MathTests.py", GOOGLE_TEST),
            (
                "broken/lit.cfg",
                "lit_config.fatal('No target device found!')",
            ),
        ] {
            let path = root.join(name);
            std::fs::create_dir_all(path.parent().unwrap()).unwrap();
            std::fs::write(path, format!("{text}\n")).unwrap();
        }
        Self { _temp: temp, root }
    }

    /// What lit printed on both streams.
    fn run_with(&self, launcher: &[&str], args: &str) -> Vec<u8> {
        _ = std::fs::remove_dir_all(self.root.join("vk/Output"));
        let log = std::fs::File::create(self.root.join("log")).unwrap();
        let fixed = "run_lit.py -j1 --order=lexical -o lit.json --xunit-xml-output xunit.xml";
        let mut lit = Command::new("python3");
        lit.args(launcher)
            .args(fixed.split(' '))
            .args(args.split(' '));
        lit.current_dir(&self.root).env("TERM", "xterm");
        lit.env_remove("LIT_OPTS")
            .stdin(std::process::Stdio::null());
        lit.stderr(log.try_clone().unwrap()).stdout(log);
        lit.status().unwrap();
        std::fs::read(self.root.join("log")).unwrap()
    }

    fn run(&self, args: &str) -> Vec<u8> {
        self.run_with(&["-u"], args)
    }

    fn report(&self) -> Report {
        Report::read(&self.root.join("lit.json")).unwrap()
    }
}

fn unnamed(job: &Job) -> usize {
    let counts = job.caveats().iter().map(|caveat| match caveat {
        Caveat::Unnamed { tests, .. } => *tests,
        _ => 0,
    });
    counts.sum()
}

/// Each test has its status or is counted, and each that failed is named.
#[track_caller]
fn assert_agrees(job: &Job, json: &Report, args: &str) {
    assert_eq!(
        job.state(),
        RunState::Complete,
        "{args}: {:?}",
        job.caveats()
    );
    let (named, all) = (statuses(job.report()), statuses(json));
    assert!(named.iter().all(|it| all.contains(it)), "{args}: {named:?}");
    assert_eq!(named.len() + unnamed(job), all.len(), "{args}");
    for failed in json.failures() {
        let test = job.report().get(failed.suite(), failed.name()).unwrap();
        if args.contains("v ") || args.contains("-a ") {
            assert_eq!(test.failure(), failed.failure(), "{args}");
        }
    }
}

#[test]
fn a_log_with_a_line_for_each_test_has_the_report_s_statuses_and_output() {
    let suite = Suite::new();
    for args in [
        "vk",
        "-v -Dexternal vk",
        "-a -Dexternal vk",
        "-a -Ddebian vk",
        "-v -r --time-tests --show-xfail vk",
    ] {
        let log = suite.run(args);
        let (job, json) = (job(&log), suite.report());
        assert_eq!(json.counts().len(), 7, "{:?}", json.counts());
        assert_eq!(statuses(job.report()), statuses(&json), "{args}");
        assert_agrees(&job, &json, args);
        for (test, expected) in job.report().tests().iter().zip(json.tests()) {
            if args.starts_with("-a") || (args.starts_with("-v") && test.status().is_failure()) {
                assert_eq!(test.output(), expected.output(), "{args}");
            }
        }
        let silent = job.caveats() == [Caveat::NoOutput { tests: 4 }];
        assert_eq!(silent, args == "vk");
    }
}

#[test]
fn a_succinct_log_names_the_failures_and_counts_the_rest() {
    let suite = Suite::new();
    for (args, expected) in [
        ("-s vk", 5),
        ("-sv vk", 5),
        ("-sv -Dexternal vk", 5),
        (
            "-sv --no-progress-bar --show-xfail --show-unsupported vk",
            3,
        ),
        ("-q vk", 5),
        ("-sv --filter=pass --filter-out=xpass vk", 1),
    ] {
        let job = job(suite.run(args));
        assert_agrees(&job, &suite.report(), args);
        assert_eq!(unnamed(&job), expected, "{args}");
    }
}

#[test]
fn a_terminal_s_progress_bar_is_no_part_of_the_results() {
    let suite = Suite::new();
    let log = suite.run_with(&["-c", IN_TERMINAL], "-sv vk");
    assert!(log.contains(&0x1b), "{}", String::from_utf8_lossy(&log));
    assert_agrees(&job(log), &suite.report(), "-sv vk");
}

#[test]
fn google_test_s_cases_are_results_and_its_shards_are_not() {
    let suite = Suite::new();
    for args in ["-v unit", "-sv unit"] {
        let job = job(suite.run(args));
        assert_eq!(
            statuses(job.report()),
            ["FAIL unit ./MathTests.py/Math/Divides"]
        );
        let message = |report: &Report| {
            let failure = report.failures().next().unwrap().failure().unwrap();
            failure.message().to_string()
        };
        assert_eq!(message(job.report()), message(&suite.report()));
        assert_eq!(
            (job.state(), unnamed(&job)),
            (RunState::Complete, 2),
            "{args}"
        );
    }
}

#[test]
fn xunit_has_the_report_s_results_as_far_as_it_can() {
    let suite = Suite::new();
    suite.run("--filter-out=a-pass vk");
    let json = suite.report();
    let results = Results::read(&suite.root.join("xunit.xml")).unwrap();
    let job = results.into_one(None).unwrap();
    assert_eq!(job.report().tests().len(), json.tests().len());
    for expected in json.tests() {
        let name = expected.name().replace("d.1/", "d_1/");
        let test = job.report().get("vk", &name).unwrap();
        let status = match expected.status() {
            Status::Unsupported => Status::Unsupported,
            status if status.is_failure() => Status::Fail,
            _ => Status::Pass,
        };
        assert_eq!(job.is_ambiguous(test), status != Status::Unsupported);
        assert_eq!(*test.status(), status, "{name}");
        assert_eq!(test.missing_features(), expected.missing_features());
        if *expected.status() == Status::Fail {
            assert_eq!(test.output(), expected.output());
        }
    }
    let caveats = [
        Caveat::AmbiguousStatuses,
        Caveat::AmbiguousNames { tests: 1 },
    ];
    assert_eq!(job.caveats(), caveats);
}

#[test]
fn a_run_that_lit_stops_or_cannot_start_is_not_complete() {
    let suite = Suite::new();
    for args in ["-v --max-failures=1 vk", "-q --max-failures=1 vk"] {
        let log = suite.run(args);
        let xunit = std::fs::read(suite.root.join("xunit.xml")).unwrap();
        for input in [log, xunit] {
            assert!(job(input).caveats().contains(&Caveat::Stopped), "{args}");
        }
    }
    let failed = suite.run("broken");
    let message = "No target device found!".to_string();
    let cause = Absence::LitFailed { message };
    assert!(matches!(read(&failed), Err(Error::NoResults { cause: it, .. }) if it == cause));
    let after_a_run = [suite.run("unit"), failed].concat();
    assert_eq!(job(after_a_run).state(), RunState::Error);
}

#[test]
fn features_are_those_that_lit_shows() {
    let suite = Suite::new();
    let job = job([suite.run("--show-suites vk unit"), suite.run("vk")].concat());
    assert_eq!(
        Vec::from_iter(job.features("vk").unwrap()),
        ["Linux", "Vulkan"]
    );
    assert!(job.features("unit").unwrap().is_empty());
}

#[test]
fn no_cut_of_a_real_log_is_complete() {
    let suite = Suite::new();
    for args in ["-a -Dexternal vk", "-sv -Dexternal vk", "-q vk", "-v unit"] {
        assert_no_cut_is_complete(&suite.run(args), 23);
    }
}
