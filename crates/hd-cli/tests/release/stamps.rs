//! What the release built is not configured or installed again.

use std::collections::BTreeSet;

use camino::Utf8PathBuf;
use hd_testkit::{Point, Sample, read, write};
use serde_json::json;

use crate::recording::{self, DXC, LLVM, OFFLOAD, hd};
use crate::stored::{Stored, digest, files, use_fixed_templates};

const STAMPS: [&str; 4] = [
    "DirectXShaderCompiler/build/hd-tree.json",
    "llvm-project/build-dist/hd-tree.json",
    "llvm-project/build-dist/install/hd-install.json",
    "offload-test-suite/build/hd-tree.json",
];

#[test]
fn trees_with_the_released_stamps_are_up_to_date() {
    let sample = Sample::new();
    use_fixed_templates(&sample);
    hd(&sample, DXC, "configure -- -DMINE=1").ok();
    hd(&sample, OFFLOAD, "test vk add --dxc DirectXShaderCompiler").ok();
    hd(&sample, OFFLOAD, "unlink").ok();
    let stored = stamps_for(&sample);
    if recording::is_on() {
        stored.record(&STAMPS);
    }
    stored.restore();

    sample.hook(Point::Configure, "exit 1");
    sample.hook(Point::Install, "exit 1");
    for dir in [DXC, OFFLOAD] {
        let info = hd(&sample, dir, "info").json();
        assert_eq!(info["tree_agrees"], true, "{info}");
    }
    let info = hd(&sample, DXC, "info").json();
    assert_eq!(info["extra_cmake_args"], json!(["-DMINE=1"]));
    hd(&sample, OFFLOAD, "test vk add --no-auto").ok();

    // The stamps are believed no further than they go.
    hd(&sample, DXC, "build --build-type Debug").exits(1);
    write(sample.root().join(LLVM).join("clang/lib/Headers/new.h"), "");
    hd(&sample, OFFLOAD, "test vk add --no-auto").exits(2);
}

/// Works out the digests in the stamps the way that the release did.
fn stamps_for(sample: &Sample) -> Stored<'_> {
    let root = sample.root();
    let (llvm, tree) = (root.join(LLVM), root.join(LLVM).join("build-dist"));
    let sources = [
        "llvm/include",
        "llvm/cmake/modules",
        "clang/include",
        "clang/lib/Headers",
    ];
    let sources = sources.map(|dir| llvm.join(dir)).into_iter();
    let sources = sources
        .filter(|dir| dir.exists())
        .flat_map(|dir| files(&dir));
    let log = read(tree.join(".ninja_log"));
    let outputs = log.lines().filter_map(|line| line.split('\t').nth(3));
    let outputs: BTreeSet<_> = outputs
        .chain(["build.ninja"])
        .map(|name| tree.join(name))
        .collect();
    let products = outputs.into_iter().chain(files(&tree.join("install/bin")));
    let script = |dir, name| digest(&read(root.join(dir).join("cmake/caches").join(name)));

    let cache = read(tree.join("CMakeCache.txt"));
    let mut stored = Stored::new(sample, "stamps");
    for name in ["CMAKE_C_COMPILER", "CMAKE_CXX_COMPILER"] {
        let entry = cache
            .lines()
            .find(|line| line.starts_with(&format!("{name}:")));
        if let Some((_, program)) = entry.and_then(|entry| entry.split_once('=')) {
            stored = stored.with(name, program);
        }
    }
    stored
        .with("sources", &survey(sources))
        .with("products", &survey(products))
        .with("dxc script", &script(DXC, "PredefinedParams.cmake"))
        .with(
            "distribution script",
            &script(OFFLOAD, "StandaloneDistribution.cmake"),
        )
}

fn survey(paths: impl Iterator<Item = Utf8PathBuf>) -> String {
    let describe = |path: Utf8PathBuf| {
        let file = path.metadata().unwrap();
        format!("{path:?} {} {:?}", file.len(), file.modified().unwrap())
    };
    digest(
        &paths
            .filter(|path| path.is_file())
            .map(describe)
            .collect::<String>(),
    )
}
