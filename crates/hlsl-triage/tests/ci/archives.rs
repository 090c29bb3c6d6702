//! Zips and directories.

use hlsl_triage::Error;
use hlsl_triage::ci::Results;

use crate::samples::*;

type Files = Vec<(String, Vec<u8>)>;

/// Reads the files as a directory, a zip file and a zip in a stream.
#[track_caller]
fn read_each_way(files: &Files) -> Results {
    let temp = tempfile::tempdir().unwrap();
    let root = hlsl_fs::canonicalize(temp.path()).unwrap();
    for (name, bytes) in files {
        let path = root.join("logs").join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, bytes).unwrap();
    }
    std::fs::write(root.join("logs.zip"), zip_of(files)).unwrap();
    let results = read(zip_of(files)).unwrap();
    assert_eq!(Results::read(&root.join("logs")).unwrap(), results);
    assert_eq!(Results::read(&root.join("logs.zip")).unwrap(), results);
    results
}

fn whole_jobs() -> Files {
    let file = |number, name| {
        let log = job_log(&format!("{name} / build"), &lit("vk"));
        (format!("{number}_{name} _ build.txt"), log.into())
    };
    vec![file(0, "amd"), file(1, "intel")]
}

/// Numbered past 9, where the order of names is not that of the steps.
fn split_jobs() -> Files {
    let mut files = Files::new();
    for name in ["amd", "intel"] {
        let steps = steps(&format!("{name} / build"), &lit("vk"));
        for (index, (step, text)) in steps.into_iter().enumerate() {
            let path = format!("{name} _ build/{}_{step}.txt", 3 * index + 1);
            files.push((path, stamped(&text).into()));
        }
    }
    files
}

#[test]
fn a_job_counts_once_whether_it_is_whole_split_or_both() {
    let expected = read_each_way(&whole_jobs());
    assert_eq!(labels(&expected), ["amd / build", "intel / build"]);
    assert_eq!(
        expected.jobs()[1],
        job(job_log("intel / build", &lit("vk")))
    );
    assert_eq!(read_each_way(&split_jobs()), expected);
    assert_eq!(
        read_each_way(&[split_jobs(), whole_jobs()].concat()),
        expected
    );
}

#[test]
fn files_of_any_form_are_read_and_the_rest_passed_over() {
    let json = r#"{"tests": [{"name": "Clang :: a", "code": "PASS"}]}"#;
    let files: [(_, Vec<u8>); _] = [
        ("a/results.xml", xunit().into()),
        ("b.json", json.into()),
        ("c.zip", zip_of(&[("log", lit("mtl"))])),
        ("empty", Vec::new()),
        ("image.png", b"\x89PNG\r\n\x1a\n\0\0\0".into()),
        ("package.json", r#"{"name": "x"}"#.into()),
        ("pom.xml", "<?xml version='1.0'?><project/>".into()),
    ];
    let results = read_each_way(&files.map(|(name, bytes)| (name.into(), bytes)).into());
    assert_eq!(labels(&results), ["b.json", "c.zip/log", "a/results.xml"]);
    assert_eq!(
        results.passed_over(),
        ["empty", "image.png", "package.json", "pom.xml"]
    );
    let job = results.into_one(None).unwrap();
    let tests = job.report().tests().iter();
    let ambiguous: Vec<_> = tests
        .filter(|it| job.is_ambiguous(it))
        .map(|it| it.suite())
        .collect();
    assert_eq!(ambiguous, ["vk", "vk"]);
}

#[test]
fn a_damaged_file_is_an_error_that_names_it() {
    let error = read(zip_of(&[
        ("a.txt", lit("vk")),
        ("b.json", "{\"tests\": [".into()),
    ]));
    assert!(matches!(error, Err(Error::TruncatedReport { path: Some(it), .. }) if it == "b.json"));

    let mut zip = zip_of(&[("a.txt", lit("vk"))]);
    zip[100] ^= 1;
    let error = read(zip).unwrap_err();
    assert!(
        matches!(&error, Error::BadZip { cause, .. } if cause.starts_with("a.txt: ")),
        "{error}"
    );
}
