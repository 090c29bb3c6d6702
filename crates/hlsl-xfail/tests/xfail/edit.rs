use hlsl_xfail::{Citation, Condition, Error, Expectation, Issue, KeptReason, Script};
use proptest::prelude::*;
use proptest::sample::select;

use crate::scene::{RUN, Scene, bug, exact, issue, seeded, url, when, xfail};

fn added(before: &str) -> String {
    let plan = Scene::with(before)
        .suite()
        .add(&when("Metal"), &bug(1))
        .unwrap();
    String::from_utf8_lossy(plan.edits()[0].after()).replace(&url(1), "URL")
}

fn removed(before: &str) -> String {
    let scene = Scene::with(before.replace("URL", &url(1)));
    scene.suite().remove(&issue(1)).plan.apply().unwrap();
    scene.text("a.test")
}

#[test]
fn a_new_line_follows_the_files_own_style() {
    for (before, after) in [
        (
            "#--- a\nx\n#--- end\n\n# Why.\n# RUN: go\n",
            "#--- a\nx\n#--- end\n\n# Bug URL\n# XFAIL: Metal\n\n# Why.\n# RUN: go\n",
        ),
        (
            "#include <a>\nint a;\r\n// RUN: go",
            "#include <a>\nint a;\r\n// Bug URL\r\n// XFAIL: Metal\r\n// RUN: go",
        ),
        (
            "\u{feff}#--- a\n\n# RUN: go\n",
            "\u{feff}# Bug URL\n# XFAIL: Metal\n\n#--- a\n\n# RUN: go\n",
        ),
        (
            "XFAIL: a || \\\n\nRUN: go\nXFAIL: b\n",
            "# Bug URL\n# XFAIL: Metal\n\nXFAIL: a || \\\n\nRUN: go\nXFAIL: b\n",
        ),
    ] {
        assert_eq!(added(before), after);
    }
}

#[test]
fn removal_takes_the_comment_and_nothing_else() {
    for (before, after) in [
        (
            "a\n\n# Why.\n# Bug: URL\n# XFAIL: a \\\n# XFAIL: b\n\nRUN: go",
            "a\n\nRUN: go",
        ),
        (
            "# The test.\n#\n# URL\n# XFAIL: a\n\nRUN: go",
            "# The test.\n#\n\nRUN: go",
        ),
        ("# REQUIRES Half\n# URL\n# XFAIL: a\n", "# REQUIRES Half\n"),
        ("#include <a>\n// URL\n// XFAIL: a\n", "#include <a>\n"),
        ("// URL\nint a; // XFAIL: a\r\n", "// URL\nint a; // \r\n"),
        (
            "a\n\n# URL\n# XFAIL: a\n# URL\n# XFAIL: b\n\nRUN: go",
            "a\n\nRUN: go",
        ),
        ("# URL0\n# XFAIL: a\n", "# URL0\n# XFAIL: a\n"),
    ] {
        assert_eq!(removed(before), after.replace("URL", &url(1)));
    }
}

#[test]
fn a_line_with_another_issue_or_inside_a_section_stays() {
    let two = format!("# {}\n", url(2)) + &xfail(1, "AMD");
    let scene = Scene::with(two + "//--- a.yaml\n" + &xfail(1, "NV") + RUN);
    let removal = scene.suite().remove(&issue(1));
    let kept: Vec<_> = removal
        .kept
        .into_iter()
        .map(|k| (k.line, k.reason))
        .collect();
    let others = KeptReason::OtherIssues(vec![issue(2)]);
    assert_eq!(kept, [(3, others), (6, KeptReason::InsideSection)]);
    assert_eq!((removal.removed, removal.plan.edits().len()), (0, 0));
}

#[test]
fn any_tracker_can_be_cited_and_adding_twice_adds_once() {
    let scene = Scene::with(RUN);
    let link = Issue::parse("https://bugs.example.org/show_bug.cgi?id=4").unwrap();
    let add = || {
        scene
            .suite()
            .add(&when("*"), &Citation::Unimplemented(link.clone()))
            .unwrap()
    };
    let plan = add();
    let lines = format!("@@ -1 +1,4 @@\n+# Unimplemented {link}\n+# XFAIL: *\n+\n {RUN}");
    assert!(plan.edits()[0].diff().ends_with(&lines));
    assert_eq!(
        [
            plan.apply().unwrap(),
            plan.apply().unwrap(),
            add().apply().unwrap()
        ],
        [1, 0, 0]
    );
    scene.suite().remove(&link).plan.apply().unwrap();
    assert_eq!(scene.text("a.test"), RUN);
}

#[test]
fn text_that_would_break_a_test_is_refused() {
    let condition = |text| Condition::parse(text).unwrap_err();
    assert!(matches!(
        condition("a\n# b"),
        Error::ControlCharacter { .. }
    ));
    assert!(matches!(condition("{{RUN:}}"), Error::HoldsKeyword { .. }));
    for text in ["", " , ", "a &&", "a \\", "* && a"] {
        assert!(matches!(condition(text), Error::Rejected { .. }), "{text}");
    }
    let link = |text| Issue::parse(text).unwrap_err();
    assert!(matches!(
        link("https://a/b\r"),
        Error::ControlCharacter { .. }
    ));
    assert!(matches!(link("https://a/END."), Error::HoldsKeyword { .. }));
    for text in ["12", "https://", "https://a b"] {
        assert!(matches!(link(text), Error::NotAnIssue { .. }), "{text}");
    }
    let add = |file, text| {
        Scene::with(file)
            .suite()
            .add(&when(text), &bug(1))
            .unwrap_err()
    };
    assert!(matches!(
        add(RUN, "Metal, AMD && NV"),
        Error::NeverHolds { .. }
    ));
    assert!(matches!(add(RUN, "Clang-Metal"), Error::JoinedNames { .. }));
    assert!(matches!(add("", "Metal"), Error::Uneditable { .. }));
}

#[test]
fn no_file_is_written_unless_all_can_be() {
    let scene = Scene::with(RUN);
    scene.write("b.test", RUN);
    let plan = scene.suite().add(&when("Metal"), &bug(1)).unwrap();
    scene.write("b.test", "# RUN: other\n");
    assert!(matches!(plan.apply(), Err(Error::Changed { path }) if path == scene.path("b.test")));

    scene.write("b.test", RUN);
    let mut permissions = scene.path("b.test").metadata().unwrap().permissions();
    permissions.set_readonly(true);
    std::fs::set_permissions(scene.path("b.test"), permissions).unwrap();
    assert!(matches!(plan.apply(), Err(Error::ReadOnly { .. })));
    assert_eq!(scene.text("a.test"), RUN);
}

/// The lines that `split-file` writes to a file that something reads.
fn sections(bytes: &[u8]) -> Vec<&[u8]> {
    let mut inside = false;
    let lines = bytes
        .strip_prefix(b"\xef\xbb\xbf")
        .unwrap_or(bytes)
        .split(|&b| b == b'\n');
    let kept = lines.filter(|line| {
        if line.starts_with(b"#--- ") || line.starts_with(b"//--- ") {
            inside = !line.starts_with(b"#--- end");
        }
        inside
    });
    kept.collect()
}

const LINES: &[&[u8]] = &[
    b"",
    b"",
    b" ",
    b"#",
    b"# caf\xe9",
    b"// note",
    b"code",
    b"#--- a.hlsl",
    b"//--- b.yaml",
    b"#--- end",
    b"#--- end",
    b"# Bug https://github.com/o/r/issues/2",
    b"# XFAIL: AMD",
    b"XFAIL: NV",
    b"# XFAIL: QC && \\",
    b"# REQUIRES: Clang",
    b"# RUN: go",
    b"// RUN: go",
    b"  # RUN: go",
    b"code // RUN: go",
    b"RUN: go",
    b"# END.",
];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn adding_and_removing_restores_every_byte(
        mark in select(&["", "\u{feff}"][..]),
        lines in prop::collection::vec((select(LINES), select(&["\n", "\r\n"][..])), 0..10),
        last in select(&["# RUN: go", "# RUN: go\n", "# RUN: go\r\n\r\n"][..]),
    ) {
        let lines = lines.iter().flat_map(|(text, end)| [text, end.as_bytes()].concat());
        let before: Vec<u8> = mark.bytes().chain(lines).chain(last.bytes()).collect();
        let on_metal = |bytes: &[u8]| Script::parse(bytes).expectation(&exact("Clang Metal"));
        prop_assume!(on_metal(&before) == Some(Expectation::Pass));

        let scene = Scene::with(&before);
        let plan = scene.suite().add(&when("Metal"), &bug(1)).unwrap();
        let after = plan.edits()[0].after();
        prop_assert_eq!(on_metal(after), Some(Expectation::Fail));
        prop_assert_eq!(sections(after), sections(&before));
        let comments = |bytes: &[u8]| {
            let script = Script::parse(bytes);
            let old = script.directives().iter().filter(|d| d.issues() != [issue(1)]);
            old.map(|d| d.comment().to_owned()).collect::<Vec<_>>()
        };
        prop_assert_eq!(comments(after), comments(&before));

        scene.write("a.test", after);
        let removal = scene.suite().remove(&issue(1));
        prop_assert_eq!(removal.plan.edits()[0].after(), before);
    }
}
