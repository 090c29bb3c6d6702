use hlsl_xfail::{Error, Machine};

use crate::scene::when;

pub const DUMP: &str = include_str!("api-query.txt");

/// `name` must be present, `!name` absent and `?name` unknown.
#[track_caller]
fn assert_knows(machine: &Machine, facts: &str) {
    for fact in facts.split(' ') {
        let expected = (!fact.starts_with('?')).then(|| !fact.starts_with('!'));
        assert_eq!(
            machine.has(fact.trim_start_matches(['!', '?'])),
            expected,
            "{fact}"
        );
    }
}

fn described(suite: &str, gpu_name: Option<&str>) -> Machine {
    Machine::from_api_query(suite, &DUMP.replace('\n', "\r\n"), gpu_name).unwrap()
}

#[test]
fn a_suites_name_tells_the_compiler_and_api_but_seldom_the_device() {
    let of = |suite| Machine::from_suite(suite).unwrap();
    assert_knows(
        &of("OffloadTest-clang-vk"),
        "Clang !DXC Vulkan !Metal !WARP ?Lavapipe ?AMD ?Half",
    );
    assert_knows(
        &of("d3d12"),
        "DXC DirectX !WARP !x64 !VK_EXT_a !MoltenVK ?NV ?Windows",
    );
    assert_knows(&of("clang-warp-d3d12"), "WARP !Intel !Intel-Gen-10 ?x64");
    assert_knows(&of("check-hlsl-vk-lavapipe"), "Lavapipe !QC");
    assert!(matches!(
        Machine::from_suite("unit"),
        Err(Error::UnknownSuite { .. })
    ));
}

#[test]
fn a_condition_has_a_value_wherever_the_unknown_does_not_matter() {
    let machine = Machine::from_suite("vk").unwrap();
    let value = |text| when(text).holds_on(&machine);
    assert_eq!(
        [
            value("AMD || Vulkan"),
            value("AMD || !AMD"),
            value("{{Vul.*}}")
        ],
        [Some(true); 3]
    );
    assert_eq!(
        [value("AMD && Clang"), value("AMD && NV")],
        [Some(false); 2]
    );
    assert_eq!([value("AMD"), value("{{AM.}}")], [None; 2]);
}

#[test]
fn the_device_is_picked_as_the_configuration_picks_it() {
    assert_knows(&described("d3d12", None), "Intel !WARP");
    assert_knows(&described("warp-d3d12", None), "WARP !Intel ?x64");
    assert_knows(&described("vk", Some("")), "AMD !Intel !Lavapipe");
    assert_knows(&described("vk", Some("LLVM.*e|none")), "Lavapipe !AMD");
    assert_knows(&described("vk-lavapipe", None), "Lavapipe");
    assert_knows(&described("mtl", Some("none")), "AppleM4 !AppleM2");
    let missing = Machine::from_api_query("vk", DUMP, Some("NVIDIA"));
    assert!(matches!(missing, Err(Error::NoDevice { listed, .. }) if listed.len() == 6));
}

#[test]
fn a_dump_tells_the_devices_features_and_not_the_hosts() {
    let intel = described("d3d12", None);
    assert_knows(
        &intel,
        "Intel-Gen-10 Intel-Memory-Coherence-Issue-226 Half Int16 !Int64",
    );
    assert_knows(
        &intel,
        "MeshShader !raytracing-pipeline SM_6_6 !SM_6_7 DerivativesInCompute",
    );
    assert_knows(&intel, "!WaveSize_4 WaveSize_16 WaveSize_32 !WaveSize_64");
    assert_knows(&intel, "?AVX512 ?Windows ?host-arm64 ?goldenimage");
    assert_knows(
        &described("vk", None),
        "Half !Double MeshShader VK_EXT_mesh_shader !VK_KHR_a SM_6_9",
    );
    assert_knows(
        &described("mtl", None),
        "Half !Double acceleration-structure !MeshShader",
    );

    let molten = described("vk", Some("molten"));
    assert_knows(&molten, "AppleM2 ?MoltenVK !KosmicKrisp");
    assert_knows(&molten.with_feature("Darwin", true), "MoltenVK !Linux");

    let cut = &DUMP[..DUMP.find("shaderFloat16").unwrap()];
    assert_knows(
        &Machine::from_api_query("vk", cut, None).unwrap(),
        "AMD ?Half ?VK_KHR_a",
    );
}

#[test]
fn a_jobs_name_tells_lavapipe_from_the_hosts_gpu() {
    let of = |suite, job, dump| Machine::from_job(suite, job, dump).unwrap();
    let job = "Exec-Tests-Extra (windows-amd, check-hlsl-vk-lavapipe)";
    assert_knows(
        &of("vk", job, Some(DUMP)),
        "Lavapipe !AMD Double Windows !host-arm64",
    );
    let early = &DUMP[..DUMP.find("llvmpipe").unwrap()];
    assert_knows(&of("vk", job, Some(early)), "Lavapipe !AMD ?Double");
    assert_knows(
        &of("vk", "Windows-VK-QC-DXC", None),
        "QC !Lavapipe host-arm64 ?Half",
    );
    assert_knows(
        &of("warp-d3d12", "test (windows-intel)", None),
        "WARP !Intel",
    );
    assert_knows(&of("vk", "build", None), "?AMD ?Windows ?host-arm64");
}
