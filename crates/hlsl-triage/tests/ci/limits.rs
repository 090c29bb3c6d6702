//! Input at and past the limits. The benchmark has those that take long to reach.

use std::io::Read;

use hlsl_triage::ci::{Caveat, Limit, Results};
use hlsl_triage::{Error, RunState};

use crate::samples::*;

#[track_caller]
fn assert_past(read: Result<Results, Error>, expected: Limit) {
    match read.map(|results| results.jobs().len()) {
        Err(Error::LogPastLimit { limit, .. }) => assert_eq!(limit, expected),
        other => panic!("{other:?}"),
    }
}

#[test]
fn an_endless_stream_is_refused() {
    assert_past(Results::from_reader(std::io::repeat(b'x')), Limit::Bytes);
    let endless = |start: &'static [u8]| Results::from_reader(start.chain(std::io::repeat(b'x')));
    assert_past(endless(b"PK\x03\x04"), Limit::ZipInMemory);
    assert_past(endless(b"<testsuites>"), Limit::XmlNode);
    assert!(matches!(
        endless(b"{\""),
        Err(Error::ReportPastLimit { .. })
    ));
}

#[test]
fn a_zip_is_refused_by_the_sizes_that_it_states() {
    let mut zip = zip_of(&[("a", lit("vk")), ("b", lit("vk"))]);
    let entries = (0..zip.len()).filter(|at| zip[*at..].starts_with(b"PK\x01\x02"));
    let size = u32::try_from(Limit::Bytes.most() / 2 + 1).unwrap();
    for entry in entries.collect::<Vec<_>>() {
        zip[entry + 24..entry + 28].copy_from_slice(&size.to_le_bytes());
    }
    assert_past(read(zip), Limit::Bytes);
}

#[test]
fn zips_may_reach_their_depth_and_not_pass_it() {
    let nested = zip_of(&[("inner.zip", zip_of(&[("log", lit("vk"))]))]);
    assert_eq!(job(&nested).label(), "inner.zip/log");
    assert_past(read(zip_of(&[("outer.zip", nested)])), Limit::ZipDepth);
}

#[test]
fn too_many_files_jobs_or_tests_are_refused() {
    let mut zip = zip::ZipWriter::new(std::io::Cursor::new(Vec::new()));
    for number in 0..=Limit::Files.most() {
        let options = zip::write::SimpleFileOptions::default();
        zip.add_directory(number.to_string(), options).unwrap();
    }
    assert_past(read(zip.finish().unwrap().into_inner()), Limit::Files);
    let jobs = "Current runner version: '2'\n".repeat(Limit::Jobs.most() + 1);
    assert_past(read(jobs), Limit::Jobs);
    let tests = "  S :: a\n".repeat(Limit::Tests.most() + 1);
    assert_past(read(format!("Failed Tests (1):\n{tests}")), Limit::Tests);
}

#[test]
fn a_long_output_or_line_is_shortened_and_keeps_its_error() {
    let expected = job(lit("vk")).report().tests()[0].failure();
    let lines = format!("# | {}\n", "\u{e9}".repeat(500)).repeat(Limit::Output.most() / 400);
    let line = format!("# | {}\n", "x".repeat(2 * Limit::Line.most()));
    for (filler, most) in [
        (lines, Limit::Output.most()),
        (line, Limit::Line.most() + 999),
    ] {
        let output = FAILURE.replace("# RUN", &format!("{filler}# RUN"));
        let job = job(lit_with("vk", &[("a", "FAIL"), ("b", "PASS")], &output));
        assert_eq!(job.caveats(), [Caveat::OutputShortened { tests: 1 }]);
        assert_eq!(job.state(), RunState::Complete);
        assert!(job.report().tests()[0].output().len() <= most);
        assert_eq!(job.report().tests()[0].failure(), expected);
    }
}
