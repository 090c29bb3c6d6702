//! Settings files as editors save them.

use camino::Utf8PathBuf;
use hd_testkit::{Repo, Sample, hd, write};

const SETTINGS: &str =
    "# Mine\nbuild_type = \"Debug\"\n\n[cmake.dxc]\nextra = [\n  \"-DA=1\",\n]\n";
const MASK_PINS: &str = "BUILD_TYPE=Debug\nBUILD_DIR=out\n";

fn files(sample: &Sample) -> [(Utf8PathBuf, &'static str); 3] {
    [
        (sample.root().join("hd.toml"), SETTINGS),
        (sample.home().join(".config/hd/config.toml"), SETTINGS),
        (
            sample
                .root()
                .join(".hlsl-dev/pins/DirectXShaderCompiler.env"),
            MASK_PINS,
        ),
    ]
}

#[test]
fn line_ends_and_a_byte_order_mark_change_nothing() {
    let sample = Sample::new();
    let plan = || hd!(sample, sample.checkout(Repo::Dxc), "configure", "--dry-run").json();
    for (file, clean) in files(&sample) {
        write(&file, clean);
        let expected = plan();
        assert!(
            expected.to_string().contains("BUILD_TYPE=Debug"),
            "{expected:#}"
        );
        let crlf = clean.replace('\n', "\r\n");
        for saved in [
            &crlf,
            &format!("\u{feff}{clean}"),
            &format!("\u{feff}{crlf}"),
            clean.trim_end(),
            &clean.replace('\n', " \t\n").replacen('=', " = ", 1),
        ] {
            write(&file, saved);
            assert_eq!(plan(), expected, "{file} as {saved:?}");
        }
        fs_err::remove_file(file).unwrap();
    }
}

#[test]
fn a_file_that_is_huge_or_not_text_is_refused_by_name() {
    let sample = Sample::new();
    let build = || hd!(sample, sample.checkout(Repo::Dxc), "build");
    for (file, _) in files(&sample) {
        let name = file.file_name().unwrap();
        write(&file, b"\xff\xfem\0o\0d\0e\0");
        build().exits(2).says(name).says("UTF-8");
        // Sparse, and too big for any machine that tried to read it whole.
        fs_err::File::create(&file)
            .unwrap()
            .set_len(1 << 40)
            .unwrap();
        build().exits(2).says(name).says("MiB");
        fs_err::remove_file(file).unwrap();
    }
}
