//! When Visual Studio is entered, and who sees it.

use std::env::consts::EXE_SUFFIX;

use hd_testkit::{Repo, Sample, VisualStudioStandIn, hd, write};

const ENTERED: &str = "entered Stand-in Studio 17.1 for amd64";

fn with_visual_studio() -> (Sample, VisualStudioStandIn) {
    let mut sample = Sample::new();
    let parent = sample.dir().to_owned();
    let studio = VisualStudioStandIn::install(&parent, sample.env_mut());
    sample.env_mut().set("LOCALAPPDATA", parent.join("local"));
    for variable in ["CC", "CXX", "VSCMD_VER", "VCINSTALLDIR"] {
        sample.env_mut().remove(variable);
    }
    (sample, studio)
}

#[test]
fn it_is_entered_unless_the_user_has_or_wants_another_compiler() {
    let (sample, studio) = with_visual_studio();
    let dxc = sample.checkout(Repo::Dxc);
    let preview = || hd!(sample, dxc, "configure", "--dry-run");
    preview().ok().says(ENTERED).says("Embedded");
    (preview().env("VSCMD_VER", "17").ok())
        .never_says(ENTERED)
        .says("Embedded");
    (preview().env("CC", "gcc").ok())
        .never_says(ENTERED)
        .never_says("Embedded");
    hd!(sample, dxc, "configure", "--", "-DCMAKE_C_COMPILER=gcc")
        .ok()
        .never_says(ENTERED);
    preview().ok().never_says(ENTERED);
    preview().arg("--fresh").ok().says(ENTERED);
    assert_eq!(studio.runs(), 1);
}

#[test]
fn doctor_and_exec_see_it_and_the_sdks_dxc_is_not_taken() {
    let (sample, studio) = with_visual_studio();
    let offload = sample.checkout(Repo::Offload);
    write(studio.dir().join(format!("bin/dxc{EXE_SUFFIX}")), "");
    hd!(sample, offload, "doctor").output().says(ENTERED);
    hd!(sample, offload, "test", "vk", "--dry-run")
        .exits(2)
        .says(ENTERED)
        .says("there is none");
    let cmd = format!(
        r"{}\System32\cmd.exe",
        sample.env().get("SystemRoot").unwrap()
    );
    hd!(sample, offload, "exec", "--", cmd, "/c", "set", "VSCMD_VER")
        .ok()
        .says("VSCMD_VER=17");
}

#[test]
fn a_broken_one_is_refused_with_a_way_round() {
    let (sample, studio) = with_visual_studio();
    let script = studio.dir().join("Common7/Tools/VsDevCmd.bat");
    write(script, "@echo no toolset\r\n@exit /b 1\r\n");
    hd!(sample, sample.checkout(Repo::Dxc), "build")
        .exits(2)
        .says("no toolset")
        .says("CC and CXX");
}
