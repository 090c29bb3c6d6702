use hlsl_xfail::Status::{self, *};
use hlsl_xfail::{Change, Machine, Observation};

use crate::scene::{RUN, Scene, bug, exact, xfail};

const LAVAPIPE: &str = "Clang Vulkan Lavapipe Linux Half";

/// A machine given by its features, or by a suite's name.
fn run(machine: &str, status: Status) -> Observation {
    let machine = Machine::from_suite(machine).unwrap_or_else(|_| exact(machine));
    Observation::new(machine, [("OffloadTest-x :: a.test", status)])
}

fn suggested(head: &str, runs: &[(&str, Status)]) -> Vec<String> {
    let suite = Scene::with(format!("{head}\n{RUN}")).suite();
    let runs: Vec<_> = runs
        .iter()
        .map(|&(machine, status)| run(machine, status))
        .collect();
    let mut words = Vec::new();
    for test in suite.suggest(&runs).tests {
        words.extend(test.changes.iter().map(|change| match change {
            Change::Add { condition } => format!("add {condition}"),
            Change::Narrow { to, .. } => format!("to {to}"),
            _ => "remove".into(),
        }));
        words.extend(test.obstacles.iter().map(|o| format!("{:?}", o.kind)));
    }
    words
}

#[test]
fn a_failure_reaches_no_further_than_its_evidence() {
    for (failed, condition) in [
        (&[LAVAPIPE][..], "Clang && Lavapipe"),
        (&[LAVAPIPE, "vk-lavapipe"], "Lavapipe"),
        (&["clang-mtl"], "Clang && Metal"),
        (&["DXC Vulkan AMD"], "DXC && Vulkan && AMD"),
        (
            &["DXC Vulkan AMD", "DXC DirectX AMD", "mtl"],
            "DXC && (Metal || AMD)",
        ),
        (
            &["mtl", "vk-lavapipe", "clang-warp-d3d12"],
            "(DXC && (Metal || Lavapipe)) || (Clang && WARP)",
        ),
        (&["DXC Metal AppleM1"], "DXC && AppleM1"),
        (&["DXC Vulkan Linux"], "DXC && Vulkan && Linux"),
    ] {
        let runs: Vec<_> = failed.iter().map(|&machine| (machine, Fail)).collect();
        assert_eq!(suggested("", &runs), [format!("add {condition}")]);
    }
}

#[test]
fn with_evidence_from_everywhere_the_condition_is_short() {
    let kinds = crate::suggest_properties::ci_machines();
    let with = |head, fails: fn(&str) -> bool| {
        let runs = kinds
            .iter()
            .map(|m| (&**m, if fails(m) { Fail } else { Pass }));
        suggested(head, &runs.collect::<Vec<_>>())
    };
    assert_eq!(with("", |m| m.contains("Clang")), ["add Clang"]);
    assert_eq!(
        with("", |m| m.contains("Clang Vulkan")),
        ["add Clang && Vulkan"]
    );
    assert_eq!(with("", |m| !m.contains("WARP")), ["add !WARP"]);
    assert_eq!(with("", |_| true), ["add *"]);
    let gpus = ["AMD", "Intel", "NV", "QC"].map(|vendor| format!("DXC Vulkan {vendor}"));
    let runs: Vec<_> = gpus.iter().map(|machine| (&**machine, Fail)).collect();
    assert_eq!(
        suggested("# UNSUPPORTED: Lavapipe", &runs),
        ["add DXC && Vulkan"]
    );
}

#[test]
fn other_features_separate_only_what_the_device_cannot() {
    let runs = [
        ("DXC Vulkan Lavapipe host-arm64 VK_A", Fail),
        ("DXC Vulkan Lavapipe Half", Pass),
    ];
    assert_eq!(suggested("", &runs), ["add DXC && Lavapipe && host-arm64"]);
    let runs = [
        ("DXC Vulkan Lavapipe non-root-user", Fail),
        ("DXC Vulkan Lavapipe", Pass),
    ];
    assert_eq!(suggested("", &runs), ["Indistinguishable"]);
}

#[test]
fn an_unexpected_pass_narrows_or_removes_its_line() {
    for (condition, passed, change) in [
        ("Clang && Lavapipe", &[LAVAPIPE][..], "remove"),
        ("Lavapipe", &[LAVAPIPE], "to Lavapipe && DXC"),
        (
            "Clang && Vulkan",
            &[LAVAPIPE],
            "to Clang && Vulkan && !Lavapipe",
        ),
        (
            "Clang && (DirectX || Metal)",
            &["clang-mtl"],
            "to Clang && DirectX",
        ),
        (
            "Metal || (Vulkan && MoltenVK)",
            &["mtl", "clang-mtl"],
            "to Vulkan && MoltenVK",
        ),
        ("(WARP), Metal", &["mtl", "clang-mtl"], "to (WARP)"),
        ("*", &["mtl", "clang-mtl"], "to !Metal"),
    ] {
        let runs: Vec<_> = passed.iter().map(|&machine| (machine, XPass)).collect();
        assert_eq!(
            suggested(&xfail(1, condition), &runs),
            [change],
            "{condition}"
        );
    }
    // A pass where the line does not hold says nothing about where it does.
    let runs = [
        ("Clang DirectX Intel Intel-Gen-10", XPass),
        ("DXC DirectX Intel", Pass),
    ];
    let narrowed = suggested(&xfail(1, "Intel-Gen-10 && DirectX"), &runs);
    assert_eq!(narrowed, ["to Intel-Gen-10 && DirectX && DXC"]);
}

#[test]
fn what_xfail_cannot_settle_gets_a_reason_and_no_change() {
    for (head, runs, reason) in [
        (
            "",
            &[(LAVAPIPE, Fail), (LAVAPIPE, Pass), ("mtl", Fail)][..],
            "Flaky",
        ),
        (
            "# XFAIL: Lavapipe",
            &[(LAVAPIPE, XFail), (LAVAPIPE, XPass)],
            "Flaky",
        ),
        ("", &[(LAVAPIPE, FlakyPass)], "Flaky"),
        ("", &[(LAVAPIPE, Timeout)], "Timeout"),
        ("", &[(LAVAPIPE, Unresolved)], "Unresolved"),
        ("", &[("clang-vk", Fail)], "Indistinguishable"),
        (
            "",
            &[("clang-vk", Fail), ("clang-vk", Pass)],
            "Indistinguishable",
        ),
        (
            "# XFAIL: Clang",
            &[("clang-vk", XPass)],
            "Indistinguishable",
        ),
        (
            "# XFAIL: Clang && Vulkan\n# XFAIL: Vulkan && MoltenVK && Clang",
            &[("clang-vk", XPass)],
            "Indistinguishable",
        ),
        ("# XFAIL: AMD", &[("vk", FailOrXPass)], "Ambiguous"),
        ("#--- a\n# XFAIL: Metal", &[("mtl", XPass)], "InsideSection"),
        ("# XFAIL: (", &[(LAVAPIPE, Fail)], "Unreadable"),
    ] {
        assert_eq!(suggested(head, runs), [reason], "{head} {runs:?}");
    }
}

#[test]
fn xunit_is_read_by_its_text_or_by_conditions_that_are_certain() {
    assert_eq!(suggested("", &[("mtl", FailOrXPass)]), ["add DXC && Metal"]);
    assert_eq!(
        suggested("# XFAIL: DXC && Metal", &[("mtl", FailOrXPass)]),
        ["remove"]
    );
    let runs = [("mtl", XPass), ("clang-mtl", PassOrXFail)];
    assert_eq!(suggested("# XFAIL: Metal", &runs), ["to Metal && Clang"]);

    let texts = [
        "Exit Code: 1\r\n\r\n",
        "Exit Code: 0\n",
        "Exit Code: -9\nTimeout: 1",
        "Test has no",
        "",
    ];
    assert_eq!(
        texts.map(Status::from_xunit_failure),
        [Fail, XPass, Timeout, Unresolved, FailOrXPass]
    );
    assert_eq!(
        ["XPASS", "SKIPPED", "FIXED"].map(Status::from_code),
        [Some(XPass), Some(NotRun), None]
    );
}

#[test]
fn a_suggestion_says_what_it_does_not_know_and_applies_in_place() {
    let head = (xfail(1, "Metal || \\\n# XFAIL: WARP") + "# UNSUPPORTED: Vulkan && !Lavapipe\n\n")
        .replace('\n', "\r\n");
    let scene = Scene::with(format!("{head}# RUN: go"));
    let gone = Observation::new(exact(LAVAPIPE), [("b.test", Fail), ("c.test", Pass)]);
    let suite = scene.suite();
    let found = suite.suggest(&[
        run(LAVAPIPE, Fail),
        run("mtl", XPass),
        run("clang-mtl", XPass),
        gone,
    ]);
    assert_eq!(found.missing_tests, ["b.test"]);
    assert_eq!(
        (found.no_evidence.len(), found.tests[0].no_evidence.len()),
        (19, 11)
    );
    assert!(found.no_evidence.contains(&"lavapipe Vulkan DXC".into()));

    found.plan(Some(&bug(2))).unwrap().apply().unwrap();
    let after = xfail(1, "WARP")
        + "# UNSUPPORTED: Vulkan && !Lavapipe\n\n"
        + &xfail(2, "Clang && Vulkan")
        + "\n# RUN: go";
    assert_eq!(scene.text("a.test"), after.replace('\n', "\r\n"));
}
