//! `error.diagnostics` and `--events`.

use hd_testkit::{Repo, Sample, hd, read, write};
use serde_json::{Value, json};

fn place(diagnostic: &Value) -> Value {
    json!(["file", "line", "column", "severity"].map(|key| &diagnostic[key]))
}

#[test]
fn a_failed_build_names_the_place_in_the_right_worktree() {
    for cache in ["none", "ccache"] {
        let mut sample = Sample::new();
        sample.env_mut().set("HLSL_CACHE", cache);
        let offload = sample.add_worktree(Repo::Offload, "work");
        let source = sample.main_source(&offload);
        let (text, test) = (read(&source), || {
            hd!(sample, offload, "test", "clang-vk", "--json")
        });
        // Far more than is kept of a build's output.
        let spew = String::from_iter((0..6000).map(|it| format!("#warning number {it}\n")));
        write(&source, format!("int bad = missing;\n{spew}{text}"));
        let error = &test().args(["--mode", "integrated"]).exits(1).json()["error"];
        let diagnostics = error["diagnostics"].as_array().unwrap();
        let first = diagnostics
            .iter()
            .find(|it| it["severity"] == "error")
            .unwrap();
        assert_eq!(place(first), json!([source, 1, 11, "error"]), "{cache}");
        assert!(first["message"].as_str().unwrap().contains("missing"));
        assert!(read(error["log"].as_str().unwrap()).contains("number 5999"));
    }
}

#[test]
fn the_linker_and_cmake_are_read_too() {
    let sample = Sample::new();
    let dxc = sample.checkout(Repo::Dxc);
    let first =
        || hd!(sample, dxc, "build", "--json").exits(1).json()["error"]["diagnostics"][0].take();
    let source = sample.main_source(&dxc);
    write(
        &source,
        format!(
            "int absent(void); int f(void) {{ return absent(); }}\n{}",
            read(&source)
        ),
    );
    let unlinked = first();
    assert_eq!(place(&unlinked), json!([source, 1, null, "error"]));
    assert!(unlinked["message"].as_str().unwrap().contains("absent"));

    let script = dxc.join("CMakeLists.txt");
    let line = read(&script).lines().count() + 1;
    write(
        &script,
        read(&script) + "message(FATAL_ERROR \"not today\")\n",
    );
    let refused = first();
    assert_eq!(place(&refused), json!([script, line, null, "error"]));
    assert_eq!(refused["message"], "not today");
}

#[test]
fn events_are_lines_of_json_with_the_result_last() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    let events = |words: &str, status: i32| {
        let output = hd!(sample, offload, "--events")
            .args(words.split(' '))
            .exits(status);
        let events = Vec::<Value>::from_iter(output.stdout.lines().map(|it| it.parse().unwrap()));
        let results = events.iter().position(|it| it["event"] == "result");
        assert_eq!(results, Some(events.len() - 1));
        assert_eq!(events.last().unwrap()["status"], status);
        events
    };
    sample.plant_regression(sample.checkout(Repo::Llvm));
    let red = events("test clang-vk Basic -v", 1);
    let has = |kind: &str, key: &str, value: Value| {
        red.iter().any(|it| it["event"] == kind && it[key] == value)
    };
    assert!(has("progress", "failed", json!(1)) && has("test", "stage", json!("compare")));
    assert!(has("output", "stream", json!("stdout")) && has("compiled", "count", json!(3)));
    assert_eq!(red.last().unwrap()["result"]["counts"]["FAIL"], 1);

    assert_eq!(
        events("test --bogus", 2)[0]["result"]["error"]["kind"],
        "usage"
    );
    assert_eq!(
        events("build --detach", 0).last().unwrap()["result"]["job"],
        1
    );
    assert!(events("wait", 0).last().unwrap()["result"]["build_dir"].is_string());
    assert!(hd!(sample, offload, "wait").json()["build_dir"].is_string());
}
