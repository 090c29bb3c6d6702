//! Damaged input never panics. `HLSL_XFAIL_FUZZ_ROUNDS` makes the run longer.

use hlsl_xfail::{Condition, Issue, ListFilter, Machine, Observation, Status, Suite};

use crate::machine::DUMP;
use crate::scene::{Scene, bug, exact, issue, when};

const TEST: &str = "\u{feff}#--- a.hlsl\nint a;\n#--- end\n\n# Bug: https://github.com/o/r/issues/1.\r\n\
    # XFAIL: Clang && (Vulkan || \\\r\n# XFAIL: !Metal), a{{[^x-z]\\d+(b|c){2}e}}\n\n\
    // Unimplemented <http://a.b/c#d>\n// XFAIL: *\n# REQUIRES Half\n# UNSUPPORTED: Clang-Metal\n\
    # DEFINE: %{a} = \\\n# DEFINE: b\n# ALLOW_RETRIES: 1\n# RUN: go\n# END.\n";
const LOCAL: &str = "if 'Metal' in config.available_features and not ('a' not in \
    config.available_features):\n  config.unsupported = True # b\nconfig.excludes += ['c']\n\
    config.available_features.add(f\"a{b}-%s\" + c[\"d\"])\n";
const PIECES: &str = "\n~\r~\\~(~)~{{~}}~[~]~!~&&~||~,~*~ ~é~\u{2028}~İ~'~\"~#~:~-~0~99999999999~\
    XFAIL:~RUN:~END.~#--- ~https://~/issues/~\0";

fn mutated(seed: &str, random: &mut fastrand::Rng) -> Vec<u8> {
    let pieces: Vec<&str> = PIECES.split('~').collect();
    let mut bytes = Vec::from(seed);
    for _ in 0..random.usize(1..5) {
        let start = random.usize(..=bytes.len());
        let end = (start + random.usize(..12)).min(bytes.len());
        let new = match random.u8(..8) {
            0 => vec![random.u8(..)],
            1 => Vec::new(),
            2 => bytes[start..end].repeat(random.usize(2..100)),
            _ => pieces[random.usize(..pieces.len())].into(),
        };
        bytes.splice(start..if random.bool() { end } else { start }, new);
    }
    bytes
}

#[test]
fn damaged_input_never_panics_and_can_still_be_edited_back() {
    let rounds = std::env::var("HLSL_XFAIL_FUZZ_ROUNDS").map_or(400, |n| n.parse().unwrap());
    let scene = Scene::new();
    let mut round_trips = 0;
    for round in 0..rounds {
        let random = &mut fastrand::Rng::with_seed(round);
        let mut text = |seed| String::from_utf8_lossy(&mutated(seed, random)).into_owned();
        let suite_name = ["d3d12", "clang-vk", "mtl"][round as usize % 3];
        let machine = Machine::from_api_query(suite_name, &text(DUMP), Some(&text("i|[a-c]+")));
        let machine = machine.unwrap_or_else(|_| exact("Clang Vulkan Lavapipe"));
        if let Ok(condition) = Condition::parse(&text("!(Clang || b{{.*\\w}}) && AMD, Vulkan")) {
            let holds = condition.holds_on(&exact("DXC Vulkan AMD"));
            assert!(
                holds != Some(true) || condition.can_hold() != Some(false),
                "{condition}"
            );
        }
        let link = Issue::parse(&text("https://github.com/o/r/issues/3")).ok();
        let link = link.filter(|link| *link != issue(1)).unwrap_or(issue(3));

        let before = mutated(TEST, random);
        scene.write("a.test", &before);
        scene.write("lit.local.cfg", mutated(LOCAL, random));
        let Ok(suite) = Suite::read([&scene.root]) else {
            continue;
        };
        let lines = before.split(|&byte| byte == b'\n').count();
        assert!(
            suite
                .check()
                .iter()
                .all(|f| f.line <= lines || f.file != scene.path("a.test"))
        );
        suite.list(&ListFilter::default().on(machine.clone()));
        for edit in suite.remove(&issue(1)).plan.edits() {
            assert!(
                edit.after().len() < before.len() && !edit.diff().is_empty(),
                "{round}"
            );
        }
        let status = [Status::Fail, Status::XPass][round as usize % 2];
        let _ = suite
            .suggest(&[Observation::new(machine, [("a.test", status)])])
            .plan(Some(&bug(4)));

        let citation = hlsl_xfail::Citation::Bug(link.clone());
        if let Ok(plan) = suite.add(&when("QC"), &citation)
            && suite
                .list(&ListFilter::default().issue(link.clone()))
                .is_empty()
        {
            scene.write("a.test", plan.edits()[0].after());
            let removal = scene.suite().remove(&link);
            let restored = removal.plan.edits().first().map(|edit| edit.after());
            assert_eq!(restored, Some(&before[..]), "round {round}, {link}");
            round_trips += 1;
        }
    }
    assert!(round_trips > rounds / 10, "{round_trips}");
}
