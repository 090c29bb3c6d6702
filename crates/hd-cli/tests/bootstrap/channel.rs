//! A stand-in for conda-forge. Its programs note that they ran, and start this machine's own.

use camino::Utf8PathBuf;
use hd_testkit::{Sample, read, write, write_program};
use hlsl_bootstrap::Tool;
use serde_json::{Map, json};

/// Holds an install for as long as the sample has a file `hold`.
const POST_LINK: &str = r#"#!/bin/sh
while [ -e "$HD_SAMPLE_DIR/hold" ]; do touch "$HD_SAMPLE_DIR/held"; sleep 0.02; done
"#;

/// Has micromamba take `conda-forge` from a directory, which has the packages of `tools`.
pub fn serve(sample: &Sample, tools: &[Tool]) {
    let (channels, mut index) = (sample.dir().join("channels"), Map::new());
    let dir = channels.join("conda-forge/noarch");
    std::fs::create_dir_all(&dir).unwrap();
    // micromamba adds pip to any Python.
    for spec in tools.iter().flat_map(|it| it.packages()).chain(&["pip=1"]) {
        let (name, version) = spec.split_once('=').unwrap();
        let contents = sample.dir().join("packages").join(name);
        let files = files_of(sample, name);
        for (path, text) in &files {
            match text.starts_with("#!") {
                true => write_program(contents.join(path), text),
                false => write(contents.join(path), text),
            }
        }
        let mut entry = json!({
            "name": name, "version": version, "build": "0", "build_number": 0,
            "depends": [], "noarch": "generic", "subdir": "noarch",
        });
        write(contents.join("info/index.json"), entry.to_string());
        let paths = files.iter().map(
            |it| json!({ "_path": it.0, "path_type": "hardlink", "size_in_bytes": it.1.len() }),
        );
        let paths = json!({ "paths": Vec::from_iter(paths), "paths_version": 1 });
        write(contents.join("info/paths.json"), paths.to_string());
        let archive = dir.join(format!("{name}-{version}-0.tar.bz2"));
        let tar = ["-m", "tarfile", "--create", archive.as_str(), "info"];
        let tar = sample.run("/usr/bin/python3", &contents).args(tar);
        tar.args(files.iter().map(|it| &it.0)).ok();
        entry["size"] = archive.metadata().unwrap().len().into();
        entry["sha256"] = sample.run("sha256sum", &dir).arg(&archive).ok().stdout[..64].into();
        index.insert(archive.file_name().unwrap().into(), entry);
    }
    write(
        dir.join("repodata.json"),
        json!({ "packages": index }).to_string(),
    );
    write(
        sample.home().join(".condarc"),
        format!("channel_alias: file://{channels}\n"),
    );
}

fn files_of(sample: &Sample, package: &str) -> Vec<(String, String)> {
    let wrapper = |name: &str, real: &str| {
        let real = sample.env().which(real).unwrap();
        let note = format!("echo {name} >>{}/used", sample.dir());
        (
            format!("bin/{name}"),
            format!("#!/bin/sh\n{note}\nexec {real} \"$@\"\n"),
        )
    };
    let file = |path: &str, text: &str| (path.to_owned(), text.to_owned());
    match package {
        "cmake" => vec![
            wrapper("cmake", "cmake"),
            file("bin/zstd", ""),
            file("include/zstd.h", ""),
        ],
        "ninja" => vec![
            wrapper("ninja", "ninja"),
            file("bin/.ninja-post-link.sh", POST_LINK),
        ],
        "python" => vec![wrapper("python3", "python3")],
        "clangxx" => vec![wrapper("clang", "cc"), wrapper("clang++", "c++")],
        "zlib" => vec![file("include/zlib.h", ""), file("include/other.h", "")],
        "libvulkan-headers" => vec![file("include/vulkan/vulkan.h", "")],
        "mesa-lavapipe" => {
            let icd = json!({ "library_path": "libvulkan_lvp.so", "api_version": "1.3.0" });
            let manifest = json!({ "file_format_version": "1.0.0", "ICD": icd });
            vec![file(
                "share/vulkan/icd.d/lvp_icd.json",
                &manifest.to_string(),
            )]
        }
        _ => Vec::new(),
    }
}

/// Puts programs that do not work ahead of this machine's own.
pub fn spoil(sample: &Sample, programs: &[&str]) {
    for name in programs {
        write_program(
            sample.bin().join(name),
            "#!/bin/sh\necho spoilt >&2\nexit 1\n",
        );
    }
}

/// A sample whose Ninja does not work, and whose channel has one.
pub fn lacking_ninja() -> Sample {
    let sample = Sample::new();
    serve(&sample, &[Tool::Ninja]);
    spoil(&sample, &["ninja"]);
    sample
}

/// Whether this bootstrapped program has run since the last call.
pub fn has_run(sample: &Sample, program: &str) -> bool {
    let file = sample.dir().join("used");
    let has_run = file.exists() && read(&file).lines().any(|it| it == program);
    write(file, "");
    has_run
}

pub fn store(sample: &Sample) -> Utf8PathBuf {
    sample.home().join(".local/share/hd/tools")
}

pub fn prefixes(sample: &Sample) -> Vec<Utf8PathBuf> {
    let entries = store(sample).join("prefixes").read_dir_utf8();
    Vec::from_iter(
        entries
            .into_iter()
            .flatten()
            .map(|it| it.unwrap().into_path()),
    )
}
