use hlsl_triage::{Comparison, Compiler, Report, Setup};

use crate::logs::{log, report_of};

/// Compares one test. Each column is a run of its own, written
/// `suite driver compiler-version outcome`.
fn judge(columns: &[&str]) -> (bool, Option<String>) {
    let runs: Vec<(String, Report, Setup)> = (columns.iter().enumerate())
        .map(|(index, column)| {
            let [suite, driver, version, outcome] = column.split(' ').collect::<Vec<_>>()[..]
            else {
                panic!("{column}");
            };
            let (code, program) = outcome.split_once(':').unwrap_or((outcome, ""));
            let mut compiler = Compiler::default();
            compiler.version = Some(version.into());
            let mut setup = Setup::default();
            setup.driver = Some(driver.into());
            setup.compilers = [("clang".into(), compiler)].into();
            let report = report_of(&[(suite, "a.test", code, &log(&[(program, "", 1)]))]);
            (format!("run {index}"), report, setup)
        })
        .collect();
    let comparison = Comparison::of(
        runs.iter()
            .map(|(label, report, setup)| (label.as_str(), report, Some(setup))),
    );
    let row = &comparison.rows()[0];
    (row.disagrees(), row.suspect().map(ToString::to_string))
}

#[track_caller]
fn assert_blames(columns: &[&str], suspect: Option<&str>) {
    assert_eq!(judge(columns), (true, suspect.map(Into::into)));
}

#[test]
fn a_failure_that_follows_one_compiler_blames_it() {
    assert_blames(
        &["vk lvp 22 PASS", "clang-vk lvp 22 FAIL:offloader"],
        Some("Clang"),
    );
    assert_blames(
        &["vk lvp 22 XFAIL:offloader", "clang-vk lvp 22 XPASS"],
        Some("DXC"),
    );
    assert_blames(
        &["clang-vk lvp 22 PASS", "clang-vk lvp 23 FAIL:FileCheck"],
        Some("Clang of run 1"),
    );
    assert_blames(
        &["vk amd 22 PASS", "clang-vk lvp 22 FAIL:clang-dxc"],
        Some("Clang"),
    );
    assert_blames(
        &["clang-d3d12 lvp 22 PASS", "clang-vk lvp 22 FAIL:clang-dxc"],
        Some("Clang"),
    );
}

#[test]
fn a_failure_that_follows_one_driver_blames_it() {
    let grid = [
        "vk lvp 22 PASS",
        "clang-vk lvp 22 PASS",
        "vk amd 22 FAIL:offloader",
        "clang-vk amd 22 FAIL:FileCheck",
    ];
    assert_blames(&grid, Some("driver amd"));
    assert_blames(
        &["d3d12 lvp 22 PASS", "warp-d3d12 lvp 22 FAIL:offloader"],
        Some("driver warp-d3d12"),
    );
}

#[test]
fn nothing_is_blamed_unless_it_alone_was_changed() {
    assert_blames(&["vk amd 22 PASS", "clang-vk lvp 22 FAIL:offloader"], None);
    assert_blames(
        &[
            "vk lvp 22 PASS",
            "clang-vk amd 22 PASS",
            "clang-vk lvp 22 FAIL:offloader",
        ],
        None,
    );
    assert_blames(
        &["clang-vk amd 22 PASS", "clang-vk lvp 22 FAIL:clang-dxc"],
        None,
    );
    assert_blames(
        &["clang-d3d12 lvp 22 PASS", "clang-vk lvp 22 FAIL:offloader"],
        None,
    );
    assert_blames(
        &["vk lvp 22 UNSUPPORTED", "clang-vk lvp 22 FAIL:offloader"],
        None,
    );
    assert_blames(
        &["vk lvp 22 FAIL:dxc", "clang-vk lvp 22 FAIL:offloader"],
        None,
    );
}

#[test]
fn alike_results_agree() {
    for pair in [
        ["PASS", "PASS"],
        ["PASS", "UNSUPPORTED"],
        ["FAIL:offloader", "FAIL:offloader"],
    ] {
        let columns = [
            format!("vk lvp 22 {}", pair[0]),
            format!("clang-vk lvp 22 {}", pair[1]),
        ];
        assert_eq!(judge(&[&columns[0], &columns[1]]), (false, None));
    }
}

#[test]
fn bare_reports_line_up_by_name_and_blame_no_unknown_driver() {
    let wrong = log(&[("offloader", "", 1)]);
    let one = report_of(&[("vk", "a", "PASS", ""), ("vk", "b", "PASS", "")]);
    let other = report_of(&[("vk", "b", "FAIL", &wrong), ("vk", "c", "PASS", "")]);
    let comparison = Comparison::of([("one", &one, None), ("other", &other, None)]);
    let rows = comparison.rows().iter();
    let seen: Vec<_> = rows
        .map(|row| (row.cell_texts().join(","), row.disagrees(), row.suspect()))
        .collect();
    assert_eq!(
        seen,
        [
            ("PASS,-".into(), false, None),
            ("PASS,FAIL run".into(), true, None),
            ("-,PASS".into(), false, None)
        ]
    );
}

#[test]
fn markdown_keeps_names_and_output_as_text() {
    let name = "a|b`<i>.test";
    let output = log(&[("offloader", "```\n</details> @someone #12", 1)]);
    let report = report_of(&[
        ("clang-vk", name, "FAIL", &output),
        ("vk", name, "PASS", ""),
    ]);
    let comparison = Comparison::of([("*ci*", &report, None)]);
    let markdown = comparison.to_markdown(&[&comparison.rows()[0]]);
    for expected in [
        "| Test | `clang-vk (*ci*)` | `vk (*ci*)` | Likely owner |\n| --- | --- | --- | --- |\n",
        "| `` a\\|b`<i>.test `` | `FAIL run` | `PASS` | `Clang` |\n",
        "<code>a|b`&lt;i>.test</code>",
        "\n````text\n```\n</details> @someone #12\n````\n",
    ] {
        assert!(
            markdown.contains(expected),
            "{expected}\nis not in\n{markdown}"
        );
    }
}

#[test]
fn markdown_leaves_out_output_to_fit_an_issue() {
    let output = log(&[("dxc", &format!("{}\n", "x".repeat(200)).repeat(20), 1)]);
    let names: Vec<_> = (0..100).map(|index| format!("{index}.test")).collect();
    let tests: Vec<_> = names
        .iter()
        .map(|name| ("vk", name.as_str(), "FAIL", output.as_str()))
        .collect();
    let report = report_of(&tests);
    let comparison = Comparison::of([("ci", &report, None)]);
    let markdown = comparison.to_markdown(&comparison.rows().iter().collect::<Vec<_>>());
    assert!(markdown.len() < 65_536 && markdown.contains("more is left out"));
    assert_eq!(markdown.matches("FAIL compile").count(), 100);
}
