//! `hd vk-use` and `hd vk-info`.

use std::time::Duration;

use hd_testkit::{Repo, Sample, Snapshot, hd, read, write};

use crate::faulty::{install_driver, type_in};

#[test]
fn the_default_is_the_real_lavapipe_in_a_workspace_or_out_of_one() {
    let sample = Sample::new();
    for dir in [sample.root().into(), sample.home()] {
        let info = hd!(sample, dir, "vk-info").json();
        assert_eq!(
            (&info["name"], &info["source"]),
            (&"lavapipe".into(), &"default".into())
        );
        assert_eq!(info["device"]["driver"], "llvmpipe");
        // The manifest of Debian's lavapipe says 1.1.
        assert!(
            info["device"]["api_version"].as_str().unwrap() >= "1.3",
            "{info}"
        );
    }
    let root = sample.root();
    (hd!(sample, root, "vk-info").env("OFFLOADTEST_GPU_NAME", "^LLVM.ipe"))
        .ok()
        .says("Mesa");
    (hd!(sample, root, "vk-info").env("OFFLOADTEST_GPU_NAME", "absent"))
        .exits(1)
        .says("OFFLOADTEST_GPU_NAME");
}

#[test]
fn a_missing_default_gives_way_to_system_and_a_missing_name_is_refused() {
    let mut sample = Sample::new();
    let nothing = sample.dir().join("nothing");
    sample.env_mut().set("XDG_DATA_DIRS", nothing);
    let root = sample.root();
    hd!(sample, root, "vk-info", "--export")
        .ok()
        .says("lavapipe, the default")
        .says("unset VK_DRIVER_FILES");
    write(root.join(".env"), "HLSL_VK_DRIVER=lavapipe\n");
    hd!(sample, root, "vk-info")
        .exits(2)
        .says(".env: no Vulkan driver is named `lavapipe`");
    hd!(sample, root, "vk-list").ok().says("system");
    hd!(sample, root, "vk-use", "system").ok();
}

#[test]
fn a_choice_is_recorded_for_the_next_command_and_unseen_by_git() {
    let sample = Sample::new();
    let (root, llvm) = (sample.root(), sample.checkout(Repo::Llvm));
    let before = Snapshot::of(root);
    hd!(sample, llvm, "vk-use", "lavapip")
        .exits(2)
        .says("did you mean `lavapipe`");
    let steps = hd!(sample, llvm, "vk-use", "system", "--dry-run").json();
    assert!(
        steps["steps"][0]["reason"]
            .as_str()
            .unwrap()
            .contains("HLSL_VK_DRIVER=system")
    );
    before.assert_unchanged();

    write(root.join(".env"), "\u{feff}# mine\r\nexport A='1'");
    hd!(sample, llvm, "vk-use", "system")
        .ok()
        .never_says("warning");
    assert_eq!(
        read(root.join(".env")),
        "\u{feff}# mine\r\nexport A='1'\r\nHLSL_VK_DRIVER=system\r\n"
    );
    assert_eq!(sample.git(root, ["status", "--porcelain"]), "");
    let info = hd!(sample, root, "vk-info").json();
    assert_eq!(
        (&info["name"], &info["source"]),
        (&"system".into(), &".env".into())
    );

    // A path means the same from any directory.
    let manifest = llvm.join("my mesa/$x_icd.json");
    write(&manifest, read(install_driver(&sample, "refuse")));
    hd!(sample, llvm, "vk-use", "my mesa/$x_icd.json").ok();
    assert_eq!(
        hd!(sample, root, "vk-list").json()["selected"]["manifest"],
        manifest.as_str()
    );
    let exported = type_in(
        &sample,
        r#"eval "$(hd vk-info --export)"; printenv VK_DRIVER_FILES"#,
    );
    assert_eq!(exported.ok().stdout.trim_end(), manifest);
}

#[test]
fn only_a_variable_that_really_overrides_the_choice_is_warned_of() {
    let sample = Sample::new();
    let root = sample.root();
    let choose = || hd!(sample, root, "vk-use", "lvp");
    choose()
        .env("HLSL_VK_DRIVER", "system")
        .ok()
        .says("unset HLSL_VK_DRIVER");
    choose()
        .env("VK_DRIVER_FILES", "/mine.json")
        .ok()
        .says("VK_DRIVER_FILES=/mine.json overrides");
    choose()
        .env("HLSL_VK_DRIVER", "lavapipe")
        .ok()
        .never_says("warning");

    let script = r#"eval "$(hd vk-info --export)"; hd vk-use system >&2; hd vk-info --json"#;
    let later = type_in(&sample, script).ok().never_says("warning");
    assert_eq!(later.json()["name"], "system");
}

#[test]
fn direnv_loads_the_choice() {
    let sample = Sample::new();
    write(
        sample.root().join(".envrc"),
        "dotenv_if_exists\neval \"$(hd vk-info --export)\"\n",
    );
    let manifest = install_driver(&sample, "refuse");
    let script =
        "hd vk-use refuse >&2; direnv allow; direnv exec . printenv HLSL_VK_DRIVER VK_DRIVER_FILES";
    assert_eq!(
        type_in(&sample, script).ok().stdout,
        format!("refuse\n{manifest}\n")
    );
}

#[test]
fn racing_and_killed_calls_leave_the_file_whole() {
    let sample = Sample::new();
    let (root, file) = (sample.root(), sample.root().join(".env"));
    let others = "# padding, so that writing takes a while\n".repeat(5000);
    write(&file, &others);
    let whole = ["", "HLSL_VK_DRIVER=system\n", "HLSL_VK_DRIVER=lvp\n"]
        .map(|line| format!("{others}{line}"));
    let mut random = fastrand::Rng::with_seed(4);
    for _ in 0..6 {
        let calls = ["system", "lvp"].repeat(3).into_iter();
        let mut calls = Vec::from_iter(calls.map(|name| hd!(sample, root, "vk-use", name).spawn()));
        // Any moment will do, so this waits for nothing.
        std::thread::sleep(Duration::from_millis(random.u64(0..40)));
        for victim in calls.split_off(3) {
            victim.signal("KILL");
            assert!(whole.contains(&read(&file)));
        }
        calls.into_iter().for_each(|call| drop(call.wait().ok()));
        assert!(whole[1..].contains(&read(&file)));
        assert_eq!(sample.git(root, ["status", "--porcelain"]), "");
    }
}
