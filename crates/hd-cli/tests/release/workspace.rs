//! The pins, settings and runs that the release stored open whole.

use hd_testkit::{Repo, Sample, read, write};
use serde_json::{Value, json};

use crate::recording::{self, DXC, LLVM, OFFLOAD, ROOT, fixture, hd};
use crate::stored::{Stored, files};

const SETTINGS: &str = r#"jobs = 2
build_type = "MinSizeRel"
cache = "none"

[cmake.dxc]
extra = ["-DMINE=$HD_BUILD_TYPE"]

[profiles.checked]
template = "dxc"
extra = ["-DCHECKED=ON"]
"#;

const PASTE: &str = "cmake -GNinja -DCMAKE_BUILD_TYPE=Debug '-DTHEIRS=a;b' /their/llvm\n";

/// The commands whose answers come from the runs alone, and so must not change.
const READINGS: [(&str, &str); 5] = [
    ("runs", "runs"),
    ("show", "show after"),
    ("show-test", "show after multiply"),
    ("diff", "diff before after"),
    ("compare", "compare --runs before,after --all"),
];

/// What the user did with the release.
fn use_the_release(sample: &Sample) {
    write(sample.root().join("hd.toml"), SETTINGS);
    hd(sample, LLVM, "import - --name theirs").stdin(PASTE).ok();
    hd(sample, ROOT, "vk-use lavapipe").ok();
    hd(sample, OFFLOAD, "link --llvm b --dxc DirectXShaderCompiler --golden offload-golden-images --mode standalone --build-type Debug --build-dir out").ok();
    hd(sample, OFFLOAD, "test clang-vk --save before").ok();
    sample.plant_regression(sample.root().join("llvm-project.b"));
    hd(sample, OFFLOAD, "test clang-vk --save after").exits(1);
}

#[test]
fn pins_settings_and_runs_open_whole() {
    let scene = || {
        let sample = Sample::new();
        sample.add_worktree(Repo::Llvm, "b");
        sample
    };
    if recording::is_on() {
        let sample = scene();
        use_the_release(&sample);
        let git_files = files(&sample.root().join(".git/modules"));
        let identities = git_files
            .iter()
            .filter(|file| file.ends_with("hd-identity"));
        let mut paths = vec!["hd.toml", ".env", ".hlsl-dev/pins", ".hlsl-dev/runs"];
        paths.extend(identities.map(|file| file.as_str()));
        Stored::new(&sample, "workspace").record(&paths);
    }
    let sample = scene();
    let stored = Stored::new(&sample, "workspace");
    stored.restore();
    pins_resolve(&sample);
    settings_apply(&sample);
    runs_read_the_same(&sample, &stored);
    runs_serve_new_ones(&sample);
    identity_tells_a_namesake(&sample);
}

fn pins_resolve(sample: &Sample) {
    let (root, info) = (sample.root(), hd(sample, OFFLOAD, "info").json());
    let dependencies = &info["dependencies"];
    assert_eq!(
        dependencies["llvm"]["path"],
        root.join("llvm-project.b").as_str()
    );
    assert_eq!(info["build_dir"], root.join(OFFLOAD).join("out").as_str());
    assert_eq!(info["build_type"], "Debug");
    for kind in ["llvm", "dxc", "golden"] {
        assert_eq!(dependencies[kind]["source"], "pin", "{info}");
    }
    assert_eq!(info["sources"]["mode"], "pin");
    assert_eq!(info["problems"], json!([]));
}

fn settings_apply(sample: &Sample) {
    let plan = |dir, line| hd(sample, dir, line).args(["--dry-run", "--json"]).ok();
    plan(DXC, "configure --profile checked")
        .says("-DMINE=MinSizeRel")
        .says("-DCHECKED=ON");
    plan(LLVM, "configure --profile theirs")
        .says("-DTHEIRS=a;b")
        .says("-DCMAKE_BUILD_TYPE=Debug");
    let selected = &hd(sample, ROOT, "vk-list").json()["selected"];
    assert_eq!(selected["name"], "lavapipe");
    assert_eq!(selected["source"], ".env");
}

fn runs_read_the_same(sample: &Sample, stored: &Stored) {
    for (name, line) in READINGS {
        let file = fixture(&format!("readings/{name}.json"));
        let today = hd(sample, OFFLOAD, line).arg("--json").output().stdout;
        let today: Value = serde_json::from_str(&stored.with_names(today)).unwrap();
        if recording::is_on() {
            write(&file, format!("{today:#}\n"));
        }
        assert_keeps(&today, &serde_json::from_str(&read(file)).unwrap(), line);
    }
}

/// Objects may have gained keys, and text for people may be reworded.
fn assert_keeps(today: &Value, released: &Value, path: &str) {
    match (today, released) {
        (Value::Object(today), Value::Object(released)) => {
            for (key, released) in released {
                let path = format!("{path}.{key}");
                let today = today.get(key).unwrap_or_else(|| panic!("no {path}"));
                if !["markdown", "label", "message", "what"].contains(&key.as_str()) {
                    assert_keeps(today, released, &path);
                }
            }
        }
        (Value::Array(today), Value::Array(released)) if today.len() == released.len() => {
            for (today, released) in today.iter().zip(released) {
                assert_keeps(today, released, &format!("{path}[]"));
            }
        }
        _ => assert_eq!(today, released, "{path}"),
    }
}

fn runs_serve_new_ones(sample: &Sample) {
    let test = |line| hd(sample, OFFLOAD, line).arg("--json");
    sample.plant_regression(sample.root().join("llvm-project.b"));
    let again = test("test --failed --baseline after").ok().json();
    assert_eq!(again["run"], 3);
    assert_eq!(again["counts"], json!({ "FAIL": 1 }));
    assert_eq!(again["tests"][0]["name"], "Basic/multiply.test");
    let against = test("test clang-vk --baseline before").exits(1).json();
    assert_eq!(
        against["changes"]["regressed"][0]["name"],
        "Basic/multiply.test"
    );
}

fn identity_tells_a_namesake(sample: &Sample) {
    let llvm = sample.checkout(Repo::Llvm);
    sample.git(
        &llvm,
        ["worktree", "remove", "--force", "../llvm-project.b"],
    );
    sample.git(
        &llvm,
        ["worktree", "add", "-b", "other", "../llvm-project.b"],
    );
    let refusal = hd(sample, OFFLOAD, "build --json").exits(2).json();
    assert_eq!(refusal["error"]["kind"], "pin");
}
