use hlsl_xfail::{Condition, Error, Expectation, Script};
use serde_json::json;

use crate::scene::{RUN, Scene, exact, url, when, xfail};

/// The findings for a test that starts with `head`, as `line severity kind`.
fn findings(head: &str) -> Vec<String> {
    let found = Scene::with(format!("{head}\n{RUN}")).suite().check();
    found
        .iter()
        .map(|f| format!("{} {} {:?}", f.line, f.severity, f.kind))
        .collect()
}

fn message(head: &str) -> String {
    Scene::with(format!("{head}\n{RUN}"))
        .suite()
        .check()
        .remove(0)
        .message
}

#[test]
fn what_is_certainly_wrong_is_an_error() {
    for (head, kind) in [
        ("# UNSUPPORTED: Clang & Vulkan", "Rejected"),
        ("# UNSUPPORTED: *", "Rejected"),
        ("# REQUIRES: Half && \\", "Rejected"),
        ("# This is UNSUPPORTED: see the issue", "Rejected"),
        ("# REQUIRES Half", "MissingColon"),
        ("// XFAIL : Clang && Vulkan", "MissingColon"),
        ("XFAIL *", "MissingColon"),
        ("# UNSUPPORTED: Clang && DXC", "NeverHolds"),
        ("# UNSUPPORTED: Metal, AMD && Intel-Gen-10", "NeverHolds"),
        ("# UNSUPPORTED: !Clang && !DXC", "NeverHolds"),
        ("# UNSUPPORTED: DirectX && VK_KHR_a", "NeverHolds"),
        ("# REQUIRES: Vulkan, Metal", "NeverHolds"),
        ("# UNSUPPORTED: Clang-Vulkan", "JoinedNames"),
        ("# UNSUPPORTED: Intel-Gen-10-DXC", "JoinedNames"),
    ] {
        assert_eq!(findings(head), [format!("1 error {kind}")], "{head}");
    }
    assert_eq!(
        findings("# REQUIRES: Vulkan\n# REQUIRES: Metal"),
        ["2 error NeverHolds"]
    );
}

#[test]
fn what_may_be_meant_is_a_warning() {
    for (head, expected) in [
        ("# UNSUPPORTED: Lavapipe && AMD", "1 warning NeverHolds"),
        ("# UNSUPPORTED: WARP && Vulkan", "1 warning NeverHolds"),
        (
            "# UNSUPPORTED: Metal || Clang && DXC",
            "1 warning NeverHolds",
        ),
        ("# UNSUPPORTED: Clang-Nightly", "1 warning UnknownName"),
        ("# UNSUPPORTED: Commented", "1 warning UnknownName"),
        ("# UNSUPPORTED: Driver", "1 warning UnknownName"),
        ("# UNSUPPORTED: AppleMx", "1 warning UnknownName"),
        ("# UNSUPPORTED: {{(?i)amd}}", "1 warning Unchecked"),
        ("# XFAIL: Metal", "1 warning NoIssue"),
        ("# XFAIL Clang && Vulcan", "1 warning MissingColon"),
        (
            "# It used to be marked\n# UNSUPPORTED Metal",
            "2 warning MissingColon",
        ),
    ] {
        assert_eq!(findings(head), [expected], "{head}");
    }
}

#[test]
fn prose_and_real_machines_are_no_finding() {
    for head in [
        "# XFAIL should be removed once it passes.",
        "# XFAIL removed",
        "# UNSUPPORTED on Metal",
        "# XFAILs Clang",
        "# we mark everything as UNSUPPORTED.",
        "# UNSUPPORTED: Metal && AMD, Vulkan && AppleM2, MoltenVK && Intel",
        "# REQUIRES: SM_6_6, WaveSize_32, tool-3-or-later, system-linux",
        "# RUN: go\n# END.\n# XFAIL: (\n# REQUIRES Half",
    ] {
        assert_eq!(findings(head), [""; 0], "{head}");
    }
}

#[test]
fn an_unknown_name_comes_with_the_nearest_unless_a_run_had_it() {
    assert!(message("# REQUIRES: vulkan").ends_with("the nearest is `Vulkan`"));
    assert!(message("# REQUIRES: Wavesize_32").ends_with("the nearest is `WaveSize_32`"));
    let suite = Scene::with(format!("# REQUIRES: Clang-Vulkan, Honeykrisp\n{RUN}")).suite();
    assert_eq!(suite.check().len(), 2);
    assert_eq!(
        suite.with_features(["Clang-Vulkan", "Honeykrisp"]).check(),
        []
    );
}

#[test]
fn joined_names_are_right_where_the_configuration_joins_them() {
    for call in [r#""%s-%s" % (compiler, API)"#, r#"compiler + "-" + API"#] {
        let scene = Scene::with(format!("# REQUIRES: Clang-Vulkan\n{RUN}"));
        scene.write(
            "lit.cfg.py",
            format!("config.available_features.add({call})"),
        );
        assert_eq!(scene.suite().check(), [], "{call}");
    }
}

#[test]
fn a_needless_xfail_is_reported_once() {
    let lines = |all: &[&str]| all.iter().map(|c| xfail(1, c)).collect::<String>();
    assert_eq!(
        findings(&lines(&["Clang && Metal", "Clang"])),
        ["2 warning Covered"]
    );
    assert_eq!(findings(&lines(&["Clang", "!DXC"])), ["4 warning Covered"]);
    assert_eq!(
        findings(&lines(&["Clang", "DXC && AMD", "AMD && Metal"])),
        ["6 warning Covered"]
    );
    assert_eq!(findings(&lines(&["Clang", "Metal"])), [""; 0]);
    let hidden = lines(&["Metal"]) + "# REQUIRES: Vulkan";
    assert_eq!(findings(&hidden), ["2 warning Hidden"]);
}

#[test]
fn findings_are_plain_json() {
    let scene = Scene::with(format!("# REQUIRES Half\n{RUN}"));
    let expected = json!([{
        "file": scene.path("a.test"), "line": 1, "severity": "error", "kind": "missing_colon",
        "message": "lit ignores this line: write `REQUIRES: Half`",
    }]);
    assert_eq!(json!(scene.suite().check()), expected);
}

#[test]
fn a_file_as_people_save_it_reads_as_a_clean_one() {
    let link = url(7);
    let saved = [
        b"\xef\xbb\xbf# caf\xe9\r\n# Bug: ",
        link.as_bytes(),
        b".\n# XFAIL: Metal\r\n# RUN: go",
    ];
    let script = Script::parse(saved.concat());
    let line = &script.directives()[0];
    assert_eq!((line.line(), line.issues()[0].as_str()), (3, &*link));
    assert_eq!(line.comment(), format!("caf\u{fffd}\nBug: {link}."));
    assert_eq!(script.expectation(&exact("Metal")), Some(Expectation::Fail));
    assert_eq!(Scene::with(saved.concat()).suite().check(), []);
}

#[test]
fn what_is_too_large_is_left_unchecked() {
    let deep = format!("{}a{}", "(".repeat(1000), ")".repeat(1000));
    for text in [
        deep,
        "!".repeat(100_000) + "a",
        "a || ".repeat(10_000) + "a",
    ] {
        assert!(matches!(
            Condition::parse(&text),
            Err(Error::BeyondLimit { .. })
        ));
        assert_eq!(
            findings(&format!("# REQUIRES: {text}")),
            ["1 warning Unchecked"]
        );
    }
    assert_eq!(
        findings(&"# REQUIRES: Half\n".repeat(300)),
        ["257 warning Unchecked"]
    );
    let long = format!("# REQUIRES: {}Half\n", "Half && ".repeat(400));
    assert_eq!(findings(&long.repeat(6)), ["6 warning Unchecked"]);
    assert_eq!(findings(&"#".repeat(5 << 20)), ["1 warning Unchecked"]);

    // The contradiction comes after 2^40 ways to meet the rest.
    let pairs: String = (0..40).map(|i| format!("(a{i} || b{i}) && ")).collect();
    assert_eq!(when(&format!("{pairs} z && !z")).can_hold(), None);
    let slow = when("{{((?=a)a*)*b}}");
    assert_ne!(slow.holds_on(&exact(&"a".repeat(200))), Some(true));
}
