use hd_testkit::{Point, Repo, Sample, Snapshot, hd};
use serde_json::{Value, json};

fn suspects(table: &Value) -> Value {
    let rows = table["rows"].as_array().unwrap().iter();
    rows.map(|row| json!([row["name"], row["suspect"]["name"]]))
        .collect()
}

#[test]
fn blames_the_compiler_or_the_driver_and_pins_nothing() {
    let sample = Sample::new();
    let offload = sample.checkout(Repo::Offload);
    sample.plant_regression(sample.add_worktree(Repo::Llvm, "broken"));
    let compare = || {
        hd!(
            sample,
            offload,
            "compare",
            "--llvm",
            "broken",
            "--dxc",
            "DirectXShaderCompiler"
        )
    };

    let before = Snapshot::of(sample.root());
    compare()
        .args(["--suites", "vk"])
        .exits(2)
        .says("nothing to compare");
    compare()
        .args(["--drivers", "lavapipe,lavapip"])
        .exits(2)
        .says("lavapip");
    compare().arg("--dry-run").ok();
    before.assert_unchanged();

    let table = compare()
        .args(["--suites", "vk,clang-vk", "--json"])
        .exits(1)
        .json();
    assert_eq!(
        suspects(&table),
        json!([
            ["Basic/multiply.test", "Clang"],
            ["Feature/HLSLLib/divide.test", "Clang"]
        ])
    );
    assert_eq!(table["rows"][0]["cells"][0]["stage"], "compare");
    let info = hd!(sample, offload, "info").json();
    assert_eq!(info["dependencies"]["llvm"]["source"], "branch");

    let drivers = hd!(sample, offload, "vk-list").json();
    let lavapipe = drivers["drivers"]
        .as_array()
        .unwrap()
        .iter()
        .find(|driver| driver["name"] == "lavapipe");
    let flawed = sample.dir().join("flawed_icd.json");
    std::fs::copy(lavapipe.unwrap()["manifest"].as_str().unwrap(), &flawed).unwrap();
    sample.hook(
        Point::Test,
        "case $VK_DRIVER_FILES in *flawed*) exit 1;; esac",
    );
    let both = format!("lavapipe,{flawed}");
    let table = compare()
        .args(["Basic/add.test", "--drivers", &both, "--json"])
        .exits(1)
        .json();
    assert_eq!(suspects(&table), json!([["Basic/add.test", "flawed"]]));
    assert_eq!(table["columns"].as_array().unwrap().len(), 4);

    hd!(
        sample, offload, "compare", "--runs", "2,3", "add.test", "--format", "markdown"
    )
    .exits(1)
    .says("| `Basic/add.test` | `PASS` | `PASS` | `FAIL run` | `FAIL run` | `driver flawed` |");
    hd!(sample, offload, "compare", "--runs", "2")
        .ok()
        .says("1 test: 0 disagree, 1 agree");
    hd!(
        sample, offload, "compare", "--runs", "2,3", "--llvm", "broken"
    )
    .exits(2);
    hd!(sample, offload, "compare", "--runs", "2,3", "absent")
        .exits(2)
        .says("none of the runs");
}
