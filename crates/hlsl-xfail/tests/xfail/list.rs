use hlsl_xfail::{Issue, ListFilter, Machine};

use crate::scene::{RUN, Scene, exact, issue, url, xfail};

/// Each line as `issue test:line`, with `?` if it is not certain.
fn listed(filter: ListFilter) -> Vec<String> {
    let scene = Scene::with(xfail(10, "Clang") + &xfail(9, "AMD") + "# UNSUPPORTED: Metal\n" + RUN);
    let both = format!("# ({}), {}/#note\n# XFAIL: Clang\n", url(9), url(10));
    let neither = "# See https://example.org/spec.pdf\n# XFAIL: *\n";
    scene.write("b.test", both + neither + "# REQUIRES: !QC\n" + RUN);
    let groups = scene.suite().list(&filter);
    let lines = groups.iter().flat_map(|group| {
        let number = [9, 10].into_iter().find(|&n| group.issue == Some(issue(n)));
        group.lines.iter().map(move |line| {
            let mark = if line.certain { "" } else { "?" };
            format!("{} {}:{}{mark}", number.unwrap_or(0), line.test, line.line)
        })
    });
    lines.collect()
}

#[test]
fn lines_are_grouped_by_issue() {
    let all = [
        "9 a.test:4",
        "9 b.test:2",
        "10 a.test:2",
        "10 b.test:2",
        "0 b.test:4",
    ];
    assert_eq!(listed(ListFilter::default()), all);
}

#[test]
fn an_issue_is_found_however_it_is_pasted() {
    for text in [
        "http://GitHub.com/O/R/issues/9/",
        " <https://www.github.com/o/r/issues/9#issuecomment-1>. ",
        "https://github.com/o/r/issues/9?from=mail",
    ] {
        let filter = ListFilter::default().issue(Issue::parse(text).unwrap());
        assert_eq!(listed(filter), ["9 a.test:4", "9 b.test:2"], "{text}");
    }
    assert_eq!(listed(ListFilter::default().issue(issue(1))), [""; 0]);
}

#[test]
fn a_test_that_does_not_run_is_not_expected_to_fail() {
    let on = |machine| listed(ListFilter::default().on(machine));
    assert_eq!(on(exact("DXC Metal AMD")), ["0 b.test:4"]);
    assert_eq!(on(exact("Clang Vulkan QC")), ["10 a.test:2"]);
    assert_eq!(
        on(Machine::from_suite("vk").unwrap()),
        ["9 a.test:4?", "0 b.test:4?"]
    );
}
