//! A message is the cause, in the forms that the real programs print.

use hlsl_triage::Failure;

use crate::logs::{log, result};

fn failure(program: &str, stderr: &str) -> Failure {
    result("FAIL", &log(&[(program, stderr, 1)]))
        .failure()
        .unwrap()
}

#[track_caller]
fn assert_cause(program: &str, stderr: &str, cause: &str) {
    assert_eq!(failure(program, stderr).message(), cause);
}

#[test]
fn the_layers_objection_comes_before_the_call_that_it_made_fail() {
    let forms = [
        (
            "f(): a block is bad.\nThe Vulkan spec states: no",
            "f(): a block is bad.",
        ),
        (
            "f(): spirv-val says:\nBad id.\n  %1 = OpNop",
            "f(): spirv-val says: Bad id.",
        ),
        (
            "Validation Error: [ VUID-1 ] Object 0: x; | MessageID = 0x6b | Bad id. The Vulkan spec states: no",
            "Bad id.",
        ),
    ];
    for (text, cause) in forms {
        let stderr = format!("Validation Error: [ VUID-1 ]\n{text}\ngpu-exec: error: Failed.");
        assert_cause("offloader", &stderr, &format!("{cause} [VUID-1]"));
    }
}

#[test]
fn a_message_names_what_its_program_leaves_out() {
    assert_cause(
        "imgdiff /out/a.png /golden/b.png",
        "imgdiff: error: Failed reading PNG header from file",
        "Failed reading PNG header from file: a.png or b.png is missing or damaged",
    );
    assert_cause(
        "offloader",
        "YAML:9:13: error: unknown enumerated scalar\n    Format: Flaot32\n            ^~~",
        "unknown enumerated scalar: Format: Flaot32",
    );
}

#[test]
fn a_heading_is_followed_to_its_text() {
    let unmatched = "a.test:7:10: error: CHECK: expected string not found in input\n# CHECK: Data: [ 1 ]\n         ^";
    assert_cause(
        "filecheck.exe",
        unmatched,
        "CHECK: expected string not found in input: Data: [ 1 ]",
    );
    assert_eq!(
        failure("filecheck.exe", unmatched).stage(),
        hlsl_triage::Stage::Compare
    );
    let unexpected =
        "error: 'error' diagnostics seen but not expected: \n  File a.hlsl Line 3: no member 'x'";
    assert_cause(
        "clang",
        unexpected,
        "'error' diagnostics seen but not expected: no member 'x'",
    );
    assert_cause(
        "spirv-val",
        "error: line 0: Undefined IDs:\n'7[%7]'",
        "Undefined IDs: '7[%7]'",
    );
    assert_cause(
        "imgdiff",
        "RMS Difference: 9\nTotal Pixels: 4\nError: RMS check failed.",
        "RMS check failed.",
    );
}

#[test]
fn a_crash_gives_its_last_words_though_errors_came_first() {
    let forms = [
        (
            "clang: a.cpp:9: void f(): Assertion `Ty' failed.",
            "Assertion `Ty' failed.",
        ),
        (
            "Assertion failed: Ty, file a.cpp, line 9",
            "Assertion failed: Ty, file a.cpp, line 9",
        ),
        (
            "no such kind\nUNREACHABLE executed at a.cpp:9!",
            "no such kind: UNREACHABLE executed at a.cpp:9!",
        ),
        (
            "*** Bad machine code: No def ***\nLLVM ERROR: Found 1 machine code errors.",
            "machine code: No def",
        ),
        (
            "Invalid bitcast\n  %1 = bitcast\nfatal error: error in backend: Broken module found, compilation aborted!",
            "Invalid bitcast",
        ),
    ];
    for (words, cause) in forms {
        assert_cause(
            "clang",
            &format!("a.hlsl:1:1: error: earlier\n{words}\nStack dump:"),
            cause,
        );
    }
}

#[test]
fn a_crash_with_no_words_gives_its_top_frame() {
    let handler = "Stack dump:\n #0 0x01 llvm::sys::PrintStackTrace(llvm::raw_ostream&, int) (/l/libLLVM.so+0x1)\n \
                   #1 0x02 (/l/libLLVM.so+0x2)\n #2 0x03 (/lib/libc.so.6+0x3)\n #3 0x04 raise ./raise.c:27:6";
    let forms = [
        (
            " #4 0x05 llvm::Use::get(int (*)()) const (/l/libLLVM.so+0x5)",
            "llvm::Use::get",
        ),
        (
            " #4 0x05 (anonymous namespace)::visit(int) /s/a.cpp:3:1",
            "(anonymous namespace)::visit",
        ),
        (
            " #4 0x05 (/l/libLLVM.so+0x5)\n #5 0x06 main a.c:0:0",
            "libLLVM.so+0x5",
        ),
        (
            " #4 0x05 walk a.c:0:0\n #5 0x06 (/l/libvulkan_lvp.so+0x6)",
            "walk, in libvulkan_lvp.so",
        ),
        ("4  clang  0x05 llvm::Use::get() + 12", "llvm::Use::get"),
    ];
    for (frames, place) in forms {
        assert_cause(
            "llc",
            &format!("{handler}\n{frames}"),
            &format!("llc crashed in {place}"),
        );
    }
}

fn report(rule: &str, format: &str, data: [&str; 2], bits: [&str; 2]) -> String {
    let [expected, got] = data.map(|it| {
        format!("---\nName: Out\nFormat:   {format}\nData:{it}\nOutputProps:\n  Height: 0\n...")
    });
    format!(
        "Test failed: T\nComparison Rule: {rule}\nExpected:\n{expected}\nGot:\n{got}\n\
         Full Hex representation of Expected Buffer Values:\n{}\n\
         Full Hex representation of Actual Buffer Values:\n{}\n",
        bits[0], bits[1]
    )
}

#[test]
fn a_wrong_buffer_gives_its_first_wrong_elements_in_its_own_type() {
    let exact = |format, data, bits| report("BufferExact", format, data, bits);
    let integers = exact(
        "Int32",
        [" [ -1, 2, \n   3, 4 ]", " [ -1, 0, \n   -3, 9 ]"],
        ["", ""],
    );
    let wrong = "wrong result buffer: Out[1] expected 2, got 0; Out[2] expected 3, got -3 (3 of 4 Int32 differ)";
    assert_cause(
        "offloader",
        &(integers.clone() + &exact("Bool", [" [ 1 ]", " [ 0 ]"], ["", ""])),
        wrong,
    );
    assert_eq!(
        failure("offloader", &integers).mismatch().unwrap().elements[2].got,
        "9"
    );

    let arrays = exact(
        "Int32",
        ["\n  - [ 1 ]\n  - [ -2 ]", "\n  - [ 1 ]\n  - [ 2 ]"],
        ["", ""],
    );
    assert_cause(
        "offloader",
        &arrays,
        "wrong result buffer: Out[1] expected -2, got 2 (1 of 2 Int32 differ)",
    );
    let short = exact("Int32", [" [ 1, 2 ]", " [ 1 ]"], ["", ""]);
    assert_cause(
        "offloader",
        &short,
        "wrong result buffer: Out has 1 elements, not 2",
    );
    let close = exact(
        "Float32",
        [" [ 1 ]", " [ 1 ]"],
        ["[ 0x3f800000 ]", "[ 0x3f800001 ]"],
    );
    let wrong = "wrong result buffer: Out[0] expected 1 (0x3f800000), got 1 (0x3f800001) (1 of 1 Float32 differ)";
    assert_cause("offloader", &close, wrong);

    // The first element is within the tolerance.
    let halves = report(
        "BufferFloatULP",
        "Float16",
        [" [ 0x3C00, 0xC000 ]", " [ 0x3C01, 0x3800 ]"],
        ["", ""],
    );
    let listed =
        format!("  Mismatch at element 1: a\n  Mismatch at element 0: of a later buffer\n{halves}");
    let wrong = "wrong result buffer: Out[1] expected -2 (0xC000), got 0.5 (0x3800) (1 of 2 Float16 differ)";
    assert_cause("offloader", &listed, wrong);
}
