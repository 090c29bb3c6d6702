use hlsl_triage::Stage::{self, Compare, Compile, Run, Unknown, Validate};

use crate::logs::{log, report_of, result};

const CLANG: &str = "/p/bin/clang-dxc -spirv -T cs_6_0 a.hlsl";
const OFFLOADER: &str = "'/my build/bin/offloader' -debug-layer p.yaml a.o";
const FILE_CHECK: &str = "/p/bin/FileCheck a.test";
const NOT_FOUND: &str = "CHECK: expected string not found in input";

#[track_caller]
fn assert_failure(code: &str, output: &str, stage: Stage, message: &str) {
    for output in [output.to_string(), output.replace('\n', "\r\n")] {
        let failure = result(code, &output).failure().unwrap();
        assert_eq!((failure.stage(), failure.message()), (stage, message));
    }
}

#[track_caller]
fn assert_program(command: &str, stderr: &str, status: i32, stage: Stage, message: &str) {
    assert_failure("FAIL", &log(&[(command, stderr, status)]), stage, message);
}

#[test]
fn compiler_errors_are_found_past_warnings_and_quoted_source() {
    let stderr = "a.hlsl:2:1: warning: unused\n    2 | int x; // error: not this\n\
                  a.hlsl:3:9: error: no template named 'Grid'\na.hlsl:4:1: error: later";
    for compiler in [
        CLANG,
        "dxc-3.7 a.hlsl",
        r"'C:\b\bin\dxc.exe' a.hlsl",
        "env A=/x clang-22 a",
    ] {
        assert_program(compiler, stderr, 1, Compile, "no template named 'Grid'");
    }
}

#[test]
fn a_compiler_crash_names_its_pass_or_assertion() {
    let dump = "Stack dump:\n3.\tRunning pass 'Outer' on module 'a'.\n\
                4.\tRunning pass 'Inner' on function '@main'\n\
                clang-dxc: error: clang frontend command failed with exit code 139";
    assert_program(CLANG, dump, 1, Compile, "clang-dxc crashed in pass 'Inner'");
    let asserted = format!("clang-dxc: a.cpp:9: void f(): Assertion `Ty' failed.\n{dump}");
    assert_program(CLANG, &asserted, -6, Compile, "Assertion `Ty' failed.");
}

#[test]
fn a_validator_inside_the_compiler_is_the_validate_stage() {
    let clang =
        "error: line 12: bad id\nclang-dxc: error: spirv-val command failed with exit code 1";
    assert_program(CLANG, clang, 1, Validate, "bad id");
    let dxil = "error: validation errors\n\na.hlsl:3:1: error: bad flags\nValidation failed.";
    assert_program("dxc a.hlsl", dxil, 5, Validate, "bad flags");
    let spirv = "fatal error: generated SPIR-V is invalid: bad id";
    assert_program(
        "dxc -spirv a.hlsl",
        spirv,
        1,
        Validate,
        "generated SPIR-V is invalid: bad id",
    );
    assert_program(
        "spirv-val a.o",
        "error: line 1: bad id",
        1,
        Validate,
        "bad id",
    );
}

#[test]
fn offloader_fails_at_running_or_at_comparing() {
    assert_program(
        OFFLOADER,
        "gpu-exec: error: no pipeline",
        1,
        Run,
        "no pipeline",
    );
    assert_program(OFFLOADER, "", -11, Run, "offloader was killed by signal 11");
    let dump = "Stack dump:\n #4 0x7f (/usr/lib/libvulkan_lvp.so+0x13)";
    assert_program(
        OFFLOADER,
        dump,
        -11,
        Run,
        "offloader crashed in libvulkan_lvp.so+0x13",
    );
    let wrong = "  Mismatch at element 0\nTest failed: Out\nComparison Rule: BufferFloatULP";
    assert_program(
        OFFLOADER,
        wrong,
        1,
        Compare,
        "wrong result buffer (BufferFloatULP)",
    );
}

#[test]
fn the_first_program_of_a_pipeline_to_fail_is_blamed() {
    let unmatched = format!("a.test:3:10: error: {NOT_FOUND}");
    let both = log(&[
        (OFFLOADER, "gpu-exec: error: lost", 1),
        (FILE_CHECK, &unmatched, 1),
    ]);
    assert_failure("FAIL", &both, Run, "lost");
    for status in [0, -13] {
        let second = log(&[(OFFLOADER, "", status), (FILE_CHECK, &unmatched, 1)]);
        assert_failure("XFAIL", &second, Compare, NOT_FOUND);
    }
}

#[test]
fn a_program_that_should_have_failed_says_so() {
    let message = "offloader was expected to fail, and did not";
    assert_program(&format!("not {OFFLOADER}"), "", 1, Run, message);
}

#[test]
fn a_timeout_has_the_stage_that_hung() {
    let hung =
        log(&[(OFFLOADER, "", -9)]).replace("-9\n", "-9\n# error: command reached timeout: True\n");
    assert_failure("TIMEOUT", &hung, Run, "offloader timed out");
}

#[test]
fn what_is_not_known_is_not_guessed() {
    assert_program(
        "obj2yaml a.o",
        "cannot read",
        1,
        Unknown,
        "obj2yaml: cannot read",
    );
    assert_failure(
        "UNRESOLVED",
        "Test has no 'RUN:' line",
        Unknown,
        "Test has no 'RUN:' line",
    );
    assert_failure("FAIL", "", Unknown, "no output");
    for code in ["PASS", "XPASS", "UNSUPPORTED"] {
        assert_eq!(result(code, "error: x").failure(), None);
    }
}

#[test]
fn an_external_shell_is_read_from_its_trace() {
    let trace = "Exit Code: 1\n\nCommand Output (stderr):\n--\n\
                 /b/clang -cc1 a.hlsl | /b/FileCheck a.hlsl # RUN: at line 1\n\
                 + /b/FileCheck a.hlsl\n+ /b/clang -cc1 a.hlsl\n";
    let unmatched = format!("{trace}a.hlsl:2:1: error: {NOT_FOUND}\n--\n");
    assert_failure("FAIL", &unmatched, Compare, NOT_FOUND);
    let refused =
        format!("{trace}a.hlsl:2:1: error: bad type\nFileCheck error: '<stdin>' is empty.\n");
    assert_failure("FAIL", &refused, Compile, "bad type");
    assert_eq!(
        result("FAIL", trace).commands(),
        ["/b/clang -cc1 a.hlsl | /b/FileCheck a.hlsl"]
    );
}

#[test]
fn commands_are_the_run_lines_and_never_what_they_printed() {
    let test = result(
        "FAIL",
        &log(&[
            (OFFLOADER, "# RUN: at line 1\nrm x", 0),
            (FILE_CHECK, "", 1),
        ]),
    );
    let piped = format!("{OFFLOADER} | {FILE_CHECK}");
    assert_eq!(test.commands(), ["/p/bin/split-file a.test a.tmp", &piped]);
    let unit = result(
        "FAIL",
        "Script:\n--\n/b/Tests --gtest_filter=A.b\n--\na.cpp:3\n",
    );
    assert_eq!(unit.commands(), ["/b/Tests --gtest_filter=A.b"]);
}

#[test]
fn failures_group_by_stage_and_message_whatever_the_numbers() {
    let error = |text| log(&[(CLANG, &format!("error: {text}"), 1)]);
    let report = report_of(&[
        (
            "vk",
            "a",
            "FAIL",
            &log(&[(OFFLOADER, "error: no Texture2D", 1)]),
        ),
        ("vk", "b", "FAIL", &error("no Texture2D")),
        ("vk", "c", "FAIL", &error("no Texture3D")),
        ("vk", "d", "FAIL", &error("cannot select %12")),
        ("vk", "e", "FAIL", &error("cannot select %345")),
        ("vk", "f", "XFAIL", &error("cannot select %6")),
        ("vk", "g", "XPASS", ""),
    ]);
    let groups = report.failure_groups();
    let seen: Vec<_> = groups
        .iter()
        .map(|g| (g.stage(), g.message(), g.tests().len()))
        .collect();
    assert_eq!(
        seen,
        [
            (Compile, "cannot select %12", 2),
            (Compile, "no Texture2D", 1),
            (Compile, "no Texture3D", 1),
            (Run, "no Texture2D", 1),
        ]
    );
}

#[test]
fn dxcs_lit_lists_every_run_line_and_then_what_was_printed() {
    let output = |stderr: &str| {
        format!(
            "Script:\n--\nmkdir -p out\n/b/bin/dxc a.hlsl | /b/bin/FileCheck a.hlsl\n\
             not /b/bin/dxc -DX='error: wanted' a.hlsl\n--\nExit Code: 1\n\n\
             Command Output (stderr):\n--\n{stderr}\n\n--\n"
        )
    };
    let refused = "a.hlsl:3:1: error: unknown type name 'flot'\nFileCheck error: '-' is empty.";
    assert_failure(
        "FAIL",
        &output(refused),
        Compile,
        "unknown type name 'flot'",
    );
    let differs = "a.hlsl:5:11: error: expected string not found in input\n// CHECK: OpFAdd";
    assert_failure(
        "FAIL",
        &output(differs),
        Compare,
        "expected string not found in input: OpFAdd",
    );
}
