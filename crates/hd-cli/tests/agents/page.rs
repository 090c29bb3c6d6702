//! `hd help agents`.

use hd_testkit::{Sample, hd};

#[test]
fn the_pages_commands_work_as_they_stand() {
    let sample = Sample::new();
    let page = hd!(sample, sample.home(), "help", "agents").ok().stdout;
    assert_eq!(
        page.trim(),
        hd!(sample, sample.home(), "agents").ok().stdout.trim()
    );
    let script = page
        .split("```")
        .nth(1)
        .unwrap()
        .strip_prefix("sh")
        .unwrap();
    hlsl_fs::symlink(env!("CARGO_BIN_EXE_hd").into(), &sample.bin().join("hd")).unwrap();
    let shell = sample.run("sh", sample.root()).args(["-ec", script]);
    shell
        .ok()
        .says("\"regressed\": []")
        .says("\"state\": \"succeeded\"");
}
