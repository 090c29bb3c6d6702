//! A run passes only if every test that was asked for ran.

use hd_testkit::{Repo, Run, Sample, hd, read, write, write_program};

use crate::reading::results;

const TWO: [&str; 2] = ["Basic/add.test", "Basic/multiply.test"];

/// Each leaves out `Basic/multiply.test`.
const INHERITED: [&[(&str, &str)]; 7] = [
    &[("LIT_FILTER", "add")],
    &[("LIT_FILTER_OUT", "multiply")],
    &[("LIT_OPTS", "--filter-out multiply")],
    &[("LIT_OPTS", "--filter-o=multiply -q")],
    &[("LIT_OPTS", "--max-tests 1 --order lexical")],
    &[("LIT_OPTS", "--num-shards 9 --run-shard 1 --order lexical")],
    &[
        ("LIT_NUM_SHARDS", "9"),
        ("LIT_RUN_SHARD", "1"),
        ("LIT_OPTS", "--order lexical"),
    ],
];

fn test(sample: &Sample) -> Run {
    hd!(sample, sample.checkout(Repo::Offload), "test", "clang-vk")
}

fn unset(variable: &str) -> String {
    match cfg!(windows) {
        true => format!("$env:{variable} = $"),
        false => format!("unset {variable}"),
    }
}

#[test]
fn an_inherited_variable_that_leaves_a_test_out_gives_no_pass() {
    let sample = Sample::new();
    let (llvm, own) = (sample.checkout(Repo::Llvm), "clang/test/CodeGenHLSL");
    test(&sample).args(["--save", "base"]).ok();
    let files = ["add", "multiply"].map(|name| format!("{own}/{name}.hlsl"));
    for variables in INHERITED {
        let commands = [
            test(&sample).args(TWO),
            test(&sample).args(["--baseline", "base"]),
            hd!(sample, llvm, "lit").args(&files),
            hd!(sample, llvm, "lit", own),
        ];
        for command in commands {
            let command = variables
                .iter()
                .fold(command, |run, (name, value)| run.env(name, value));
            let unset = unset(variables[0].0);
            command.exits(2).says("lit did not run").says(&unset);
        }
    }
    // One that happens to leave nothing out costs only a warning.
    let harmless = test(&sample).args(TWO).env("LIT_FILTER", "Basic");
    harmless.ok().says("warning: LIT_FILTER=Basic");
}

#[test]
fn a_red_run_that_a_variable_cut_short_says_how_to_run_it_all() {
    let sample = Sample::new();
    sample.plant_regression(sample.checkout(Repo::Llvm));
    let cut_short = test(&sample).args(TWO).env("LIT_FILTER_OUT", "add");
    cut_short.exits(1).says(unset("LIT_FILTER_OUT"));
}

#[test]
fn a_slip_in_a_bare_file_name_suggests_that_file_among_its_kin() {
    let sample = Sample::new();
    let tests = sample.checkout(Repo::Offload).join("test/Feature/HLSLLib");
    for kind in ["16", "32", "fp64", "int16", "int64"] {
        write(tests.join(format!("abs.{kind}.test")), "# RUN: true\n");
    }
    let slip = test(&sample).arg("abs.33.test").exits(2);
    slip.says("Feature/HLSLLib/abs.32.test");
}

#[test]
fn typed_options_narrow_on_purpose_and_inherited_ones_go_no_further() {
    let sample = Sample::new();
    for (typed, count) in [
        ("--filter BASIC", 2),
        ("--filter-out 'feature|graphics'", 2),
        ("--max-tests=2", 2),
        ("--num-shards 4 --run-shard 2", 2),
        ("--exclude-xfail", 5),
    ] {
        let narrowed = || test(&sample).arg(format!("--lit-args={typed} --order lexical"));
        assert_eq!(results(&narrowed().json()).len(), count, "{typed}");
        narrowed().env("LIT_OPTS", "--max-tests 1").exits(2);
    }
    // As many tests run as were asked for, but not the same ones.
    let first_two = test(&sample).arg("--lit-args=--max-tests 2 --order lexical");
    first_two.env("LIT_FILTER_OUT", "add").exits(2);
}

#[test]
fn a_check_target_is_refused_while_a_variable_could_leave_tests_out() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let build = |target| hd!(sample, offload, "build", target);
    let check = || build("check-hlsl-clang-vk");
    check()
        .env("LIT_FILTER", "add")
        .exits(2)
        .says(unset("LIT_FILTER"));
    check()
        .env("LIT_OPTS", "--no-execute")
        .exits(2)
        .says("without running them");
    check().env("LIT_OPTS", "-v").ok();
    build("offloader").env("LIT_FILTER", "add").ok();
}

#[test]
fn a_variable_that_relabels_results_is_pointed_out() {
    let sample = Sample::new();
    sample.plant_regression(sample.checkout(Repo::Llvm));
    // lit wants the system's own separator.
    let path = TWO[1].replace('/', std::path::MAIN_SEPARATOR_STR);
    let option = format!("--xfail '{path}'");
    for (name, value) in [("LIT_XFAIL", path), ("LIT_OPTS", option)] {
        let warning = format!("warning: {name}={value} changes which results");
        test(&sample).exits(1);
        test(&sample).env(name, &value).ok().says(&warning);
        // The test is as red as before.
        test(&sample).arg("--failed").exits(1).says(TWO[1]);
    }
}

#[test]
fn a_stop_at_a_limit_is_seen_whatever_lit_prints() {
    let sample = Sample::new();
    let tests = sample.checkout(Repo::Offload).join("test");
    write(tests.join("A/a.test"), "# RUN: false\n");
    write(tests.join("A/b.test"), "# RUN: sleep 1\n");
    let silenced =
        read(tests.join("lit.cfg.py")) + "import sys\nsys.stderr = open(os.devnull, 'w')\n";
    write(tests.join("lit.cfg.py"), silenced);
    test(&sample).args(["--save", "base"]).exits(1);
    let limited = [
        "-j1",
        "--baseline=base",
        "--lit-args=--max-failures 1 --order lexical",
    ];
    test(&sample)
        .args(limited)
        .exits(1)
        .says("may have gone unseen");
}

#[test]
fn a_filter_in_the_trees_own_options_gives_no_pass() {
    let sample = Sample::new();
    let filter = "-DLLVM_LIT_ARGS=-sv --filter-out=multiply";
    hd!(
        sample,
        sample.checkout(Repo::Offload),
        "configure",
        "--",
        filter
    )
    .ok();
    test(&sample)
        .exits(1)
        .says("multiply.test")
        .says("LLVM_LIT_ARGS");
}

#[test]
fn an_option_that_executes_nothing_is_found_wherever_it_hides() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    write(offload.join("inner.txt"), "\u{feff}-v\r\n--no-ex\r\n");
    write(offload.join("outer.txt"), "@inner.txt\n");
    write(offload.join("loop.txt"), "@loop.txt\n");
    let refused = |run: Run| run.exits(2).says("without running them");
    refused(test(&sample).arg("--lit-args=@outer.txt"));
    refused(test(&sample).env("LIT_OPTS", "@outer.txt"));
    test(&sample)
        .arg("--lit-args=@loop.txt")
        .exits(2)
        .says("includes itself");
    for listing in [
        "--show-tests",
        "--show-suites",
        "--allow-empty-runs --filter=none",
    ] {
        let output = test(&sample).env("LIT_OPTS", listing).output();
        assert!(!output.status.success(), "{output}");
    }
    let configured = format!("-DLLVM_LIT_ARGS=@{offload}/inner.txt");
    hd!(sample, offload, "configure", "--", configured).ok();
    refused(test(&sample));
}

#[test]
fn a_directory_with_no_test_is_refused_though_lit_keeps_quiet() {
    let sample = Sample::new();
    let llvm = sample.checkout(Repo::Llvm);
    write(llvm.join("clang/test/Empty/README"), "");
    let paths = ["clang/test/CodeGenHLSL", "clang/test/Empty"];
    let lit = hd!(sample, llvm, "lit", "--lit-args=-q").args(paths);
    lit.exits(2).says("Empty is not a test");
}

/// Answers lit as a GoogleTest program with two cases does.
const GOOGLETEST: &str = r#"
case $1 in --gtest_list_tests) printf 'Image.\n  A\n  B\n'; exit ;; esac
echo '{"testsuites": [{"name": "Image", "testsuite": [
  {"name": "N'$GTEST_SHARD_INDEX'", "result": "COMPLETED", "time": "0s"}]}]}' >"${GTEST_OUTPUT#json:}"
"#;

#[test]
fn googletest_cases_pass_though_lit_lists_only_their_shards() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let (config, programs) = (
        offload.join("test/Unit/lit.site.cfg.py.in"),
        sample.dir().join("unit"),
    );
    write_program(programs.join("ImageTests"), GOOGLETEST);
    let format = format!(
        "config.test_format = lit.formats.GoogleTest('.', 'Tests')\nconfig.test_source_root = '{programs}'\n"
    );
    write(&config, read(&config) + &format);
    let unit = || hd!(sample, offload, "test", "unit");
    assert!(results(&unit().json())[0].ends_with("ImageTests/Image/N0 PASS"));
    for (name, value) in [("GTEST_SHARD_INDEX", "0"), ("GTEST_FILTER", "Image.A")] {
        unit()
            .env(name, value)
            .exits(2)
            .says(format!("unset {name}"));
    }
    let filter = "-DLLVM_LIT_ARGS=-sv --filter-out=Unit";
    hd!(sample, offload, "configure", "--", filter).ok();
    hd!(sample, offload, "test").exits(1).says("LLVM_LIT_ARGS");
}
