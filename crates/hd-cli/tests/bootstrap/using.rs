//! Which tool a build gets.

use hd_testkit::{Repo, Sample, hd, read, write, write_program};
use hlsl_bootstrap::Tool;

use crate::channel::{has_run, lacking_ninja, prefixes, serve, spoil};

#[test]
fn a_tree_follows_its_tools_and_says_why() {
    let sample = Sample::new();
    let (dxc, own) = (sample.checkout(Repo::Dxc), sample.dir().join("own"));
    let real = sample.env().which("ninja").unwrap();
    write_program(
        own.join("ninja"),
        &format!("#!/bin/sh\nexec {real} \"$@\"\n"),
    );
    let own_first = format!("{own}:{}", sample.env().get("PATH").unwrap());
    let build = || hd!(sample, dxc, "build");
    build().ok();

    serve(&sample, &[Tool::Ninja]);
    spoil(&sample, &["ninja"]);
    hd!(sample, dxc, "bootstrap", "--only", "ninja").ok();
    has_run(&sample, "ninja");
    build().ok().says("its tools changed: ninja");
    assert!(has_run(&sample, "ninja"));
    build().ok().never_says("configure");
    let hd = env!("CARGO_BIN_EXE_hd");
    hd!(sample, dxc, "exec", hd, "build")
        .ok()
        .never_says("its tools changed");

    has_run(&sample, "ninja");
    build()
        .env("PATH", &own_first)
        .ok()
        .says("its tools changed: ninja");
    assert!(!has_run(&sample, "ninja"));
    let listed = hd!(sample, dxc, "bootstrap", "--only", "ninja").env("PATH", &own_first);
    listed.ok().says("not used, since you have your own");
}

#[test]
fn another_bad_program_is_displaced_with_no_download() {
    let sample = lacking_ninja();
    let bootstrap = || hd!(sample, sample.root(), "bootstrap", "--only", "ninja");
    bootstrap().ok();
    let (before, other) = (prefixes(&sample), sample.dir().join("other"));
    write_program(other.join("ninja"), "#!/bin/sh\nexit 1\n");
    let path = format!("{other}:{}", sample.env().get("PATH").unwrap());
    bootstrap()
        .env("PATH", &path)
        .ok()
        .says("use the bootstrapped ninja");
    assert_eq!(prefixes(&sample), before);
    hd!(sample, sample.root(), "doctor").env("PATH", &path).ok();
    hd!(sample, sample.root(), "doctor").ok();
}

#[test]
fn the_rest_of_a_prefix_is_hidden_from_builds() {
    let sample = Sample::new();
    serve(&sample, &[Tool::Cmake]);
    spoil(&sample, &["cmake"]);
    let offload = sample.checkout(Repo::Offload);
    hd!(sample, offload, "bootstrap", "--only", "cmake").ok();
    let prefix = prefixes(&sample).remove(0);
    assert!(prefix.join("bin/zstd").exists() && !prefix.join("include").exists());
    let found = hd!(
        sample,
        offload,
        "exec",
        "sh",
        "-c",
        "command -v cmake; command -v zstd; :"
    );
    let found = found.ok().stdout;
    assert_eq!(found.matches(prefix.as_str()).count(), 1, "{found}");
    assert!(found.starts_with(prefix.as_str()), "{found}");

    // What was left out on purpose is no damage.
    let again = hd!(sample, offload, "bootstrap", "--only", "cmake").ok();
    again.never_says("get cmake");
    assert_eq!(prefixes(&sample), [prefix]);
}

#[test]
fn its_lavapipe_is_the_default_and_no_part_of_any_other_choice() {
    let mut sample = Sample::new();
    let (offload, system) = (sample.checkout(Repo::Offload), sample.dir().join("none"));
    sample.env_mut().set("XDG_DATA_DIRS", system);
    serve(&sample, &[Tool::Lavapipe]);
    let bootstrap = || hd!(sample, offload, "bootstrap", "--only", "lavapipe");
    bootstrap()
        .env("HLSL_VK_DRIVER", "system")
        .ok()
        .says("nothing to get");
    bootstrap()
        .env("HLSL_VK_DRIVER", "lavapipe")
        .ok()
        .says("installed");

    let ours = prefixes(&sample).remove(0);
    hd!(sample, offload, "vk-list").ok().says("lavapipe");
    let variables = || hd!(sample, offload, "exec", "env");
    variables().ok().says(format!("VK_DRIVER_FILES={ours}"));
    variables()
        .env("HLSL_VK_DRIVER", "system")
        .ok()
        .never_says(&ours);

    let manifest = ours.join("share/vulkan/icd.d/lvp_icd.json");
    write(
        &manifest,
        read(&manifest).replace("libvulkan_lvp.so", "../gone.so"),
    );
    hd!(sample, offload, "test", "clang-vk")
        .exits(2)
        .says("lavapipe is damaged")
        .says("hd bootstrap");
}
