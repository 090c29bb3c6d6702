//! xunit, beyond what the real lit here writes.

use hlsl_triage::{Error, RunState};

use crate::samples::*;

#[test]
fn escaped_text_as_from_dxc_s_lit_reads_as_cdata_does() {
    let plain = xunit().replace("flaot", "vector<a & b>");
    let escaped = xunit().replace("flaot", "vector&lt;a &amp; b&#62;");
    let escaped = escaped.replace("<![CDATA[", "").replace("]]>", "");
    let expected = job(plain);
    assert!(expected.report().tests()[0].output().contains("<a & b>"));
    assert_eq!(job(&escaped), expected);
    assert_eq!(
        job(format!("\u{feff}{}", escaped.replace('\n', "\r\n"))),
        expected
    );
    let features = expected.report().tests()[1].missing_features();
    assert_eq!(features, ["Half", "Int16 && Int64"]);
}

#[test]
fn a_suite_with_fewer_cases_than_it_counts_is_incomplete() {
    let job = job(xunit().replace("tests=\"3\"", "tests=\"4\""));
    assert_eq!(job.state(), RunState::Interrupted);
}

#[test]
fn broken_xml_and_another_tool_s_xunit_are_errors() {
    let broken = read(xunit().replace("</failure>", "</error>"));
    assert!(matches!(broken, Err(Error::BadXunit { .. })), "{broken:?}");
    let foreign = read(xunit().replace("classname=\"OffloadTest-vk", "classname=\"tests"));
    assert!(
        matches!(foreign, Err(Error::NoResults { .. })),
        "{foreign:?}"
    );
}
