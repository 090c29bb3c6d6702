//! The tests that had finished outlive a signal to the whole process group.

use hd_testkit::{Outcome, Repo, Sample, hd, write};
use serde_json::{Value, json};

fn finished(document: &Value) -> Value {
    let tests = document["tests"].as_array().unwrap().iter();
    tests
        .map(|it| json!([it["name"], it["status"], it["stage"]]))
        .collect()
}

#[test]
fn results_survive_a_cut() {
    let sample = Sample::new();
    let (offload, started) = (sample.checkout(Repo::Offload), sample.dir().join("started"));
    let slow = format!(
        "touch {started}; for i in $(seq 600); do [ -e {started} ] && sleep 0.1; done; true"
    );
    // lit's own report ends at the first test that has not finished.
    write(
        offload.join("test/Cut/a.test"),
        format!("# RUN: sh -c '{slow}'\n"),
    );
    sample.add_test(&offload, "Cut/b.test", Outcome::Passes);
    sample.add_test(&offload, "Cut/c.test", Outcome::FailsToCompile);
    let expected = json!([
        ["Cut/b.test", "PASS", null],
        ["Cut/c.test", "FAIL", "compile"]
    ]);
    for signal in ["TERM", "KILL"] {
        let test = hd!(
            sample, offload, "test", "clang-vk", "Cut", "-j2", "--json", "-v"
        );
        let mut running = test.arg("--lit-args=--order=lexical").spawn();
        running.wait_for_stderr("(2 of 3)");
        running.wait_until("the slow test runs", |_| started.exists());
        running.signal_group(signal);
        let output = running.wait();
        let recorded = hd!(sample, offload, "show").json();
        fs_err::remove_file(&started).unwrap();
        assert_eq!(recorded["state"], "interrupted");
        assert_eq!(finished(&recorded), expected, "{signal}");
        if signal == "TERM" {
            assert_eq!(finished(&output.exits(143).json()), expected);
        }
    }
    let again = hd!(sample, offload, "test", "--failed", "--json")
        .exits(1)
        .json();
    assert_eq!(finished(&again), json!([expected[1]]));
}
