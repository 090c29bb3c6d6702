//! Whatever the file and the runs, applied suggestions make the runs as
//! expected and leave other machines alone.

use hlsl_xfail::{Expectation, Machine, Observation, Status, Suite};
use proptest::prelude::*;
use proptest::sample::select;

use crate::scene::{RUN, Scene, bug, exact, seeded, xfail};

/// The features of CI's machines, starting with compiler, API and device.
pub fn ci_machines() -> Vec<String> {
    let kinds = "DirectX AMD,Vulkan AMD,DirectX Intel Intel-Gen-10,Vulkan Intel Intel-Gen-10,\
        DirectX NV,Vulkan NV Half,DirectX QC host-arm64,Vulkan QC host-arm64,DirectX WARP x64,\
        Vulkan Lavapipe Half,Metal AppleM4 Half";
    let both = |kind: &str| {
        let system = if kind.contains("Metal") {
            "Darwin"
        } else {
            "Windows"
        };
        ["Clang", "DXC"].map(|compiler| format!("{compiler} {kind} {system}"))
    };
    kinds.split(',').flat_map(both).collect()
}

/// CI's machines, then second ones of two of their kinds, then a stranger.
fn all_machines() -> Vec<String> {
    let others = [
        "Clang Vulkan Lavapipe Linux host-arm64",
        "DXC DirectX Intel Intel-Gen-Current Windows",
        "DXC Vulkan AppleM2 MoltenVK Darwin",
    ];
    ci_machines()
        .into_iter()
        .chain(others.map(String::from))
        .collect()
}

fn kind(features: &str) -> Vec<&str> {
    features.split(' ').take(3).collect()
}

/// What a log tells of a machine.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Knowledge {
    Exact,
    Job,
    Suite,
}

fn as_known(features: &str, knowledge: Knowledge) -> Machine {
    let [compiler, api, device] = kind(features)[..] else {
        unreachable!()
    };
    let platform = match (api, device) {
        (_, "WARP") => "warp-d3d12",
        ("DirectX", _) => "d3d12",
        ("Vulkan", _) => "vk",
        _ => "mtl",
    };
    let suite = format!(
        "{}{platform}",
        if compiler == "Clang" { "clang-" } else { "" }
    );
    let machine = match knowledge {
        Knowledge::Job if !features.contains("MoltenVK") => {
            Machine::from_job(&suite, &device.replace("NV", "nvidia"), None).unwrap()
        }
        Knowledge::Suite if !features.contains("MoltenVK") => Machine::from_suite(&suite).unwrap(),
        _ => exact(features),
    };
    machine.with_label(features)
}

fn condition() -> impl Strategy<Value = String> {
    let names = "Clang DXC DirectX Vulkan Metal AMD Intel Intel-Gen-10 WARP Lavapipe Half \
        host-arm64 MoltenVK true {{Intel.*}}";
    let name = select(names.split(' ').collect::<Vec<_>>()).prop_map(String::from);
    name.prop_recursive(3, 6, 2, |inner| {
        let operator = select(&["&&", "&&", "||", "&& !"][..]);
        (inner.clone(), operator, inner).prop_map(|(a, op, b)| format!("({a} {op} {b})"))
    })
}

fn expectation(suite: &Suite, features: &str) -> Expectation {
    suite.tests()[0].expectation(&exact(features)).unwrap()
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_run_is_as_expected_afterwards_and_nothing_else_changes(
        lines in prop::collection::vec(prop::collection::vec(condition(), 1..3), 0..3),
        unsupported in select(&["", "# UNSUPPORTED: Lavapipe\n", "# REQUIRES: !Metal, Half\n"][..]),
        seen in prop::collection::btree_map(0..25usize, (any::<bool>(), 0..3usize), 1..25),
        most_vague in 0..3usize,
    ) {
        let lines: String = lines.iter().map(|items| xfail(1, &items.join(", "))).collect();
        let scene = Scene::with(format!("{lines}{unsupported}\n{RUN}"));
        let (machines, before) = (all_machines(), scene.suite());
        let (mut runs, mut results) = (Vec::new(), Vec::new());
        for (&index, &(fails, vagueness)) in &seen {
            let features = &machines[index];
            let status = match (expectation(&before, features), fails) {
                (Expectation::Pass, false) => Status::Pass,
                (Expectation::Pass, true) => Status::Fail,
                (Expectation::Fail, false) => Status::XPass,
                (Expectation::Fail, true) => Status::XFail,
                _ => Status::NotRun,
            };
            let knowledge = [Knowledge::Exact, Knowledge::Job, Knowledge::Suite];
            let machine = as_known(features, knowledge[vagueness.min(most_vague)]);
            runs.push(Observation::new(machine, [("a.test", status)]));
            results.extend((status != Status::NotRun).then_some((features, fails, status)));
        }

        let suggestions = before.suggest(&runs);
        let obstacles = suggestions.tests.iter().flat_map(|test| &test.obstacles);
        let excused: Vec<_> = obstacles.flat_map(|obstacle| &obstacle.machines).collect();
        prop_assert!(most_vague > 0 || excused.is_empty(), "{:?}", suggestions.tests);
        if let [edit] = suggestions.plan(Some(&bug(2))).unwrap().edits() {
            scene.write("a.test", edit.after());
        }
        let (after, text) = (scene.suite(), scene.text("a.test"));

        for &(features, fails, status) in &results {
            if !excused.contains(&features) || matches!(status, Status::Pass | Status::XFail) {
                let wanted = if fails { Expectation::Fail } else { Expectation::Pass };
                prop_assert_eq!(expectation(&after, features), wanted, "{}\n{}", features, text);
            }
        }
        for features in ci_machines() {
            if !results.iter().any(|result| kind(result.0) == kind(&features)) {
                let [old, new] = [&before, &after].map(|suite| expectation(suite, &features));
                prop_assert_eq!(old, new, "{}\n{}", features, text);
            }
        }
        let again = after.suggest(&runs).plan(Some(&bug(2))).unwrap();
        prop_assert!(again.edits().is_empty(), "{}", again.edits()[0].diff());
    }
}
