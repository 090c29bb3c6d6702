//! Reads what `lit --xunit-xml-output` writes.

use std::io::BufRead;

use camino::Utf8Path;
use quick_xml::events::{BytesStart, Event};
use quick_xml::{Reader, XmlVersion};

use super::limit::{Budget, Limit, Stop, shorten};
use super::{Caveat, Job};
use crate::{Error, Status, TestResult};

/// lit's own elements go four deep.
const MOST_DEPTH: usize = 64;

#[derive(Default)]
struct Xunit {
    depth: usize,
    suite: String,
    /// How many cases the suite says it has, and how many it has had.
    counted: Option<usize>,
    found: usize,
    case: Option<Case>,
    in_failure: bool,
    tests: Vec<TestResult>,
    caveats: Vec<Caveat>,
}

struct Case {
    /// `None` if lit did not write it.
    name: Option<String>,
    status: Status,
    output: String,
    shortened: bool,
}

/// `None` if it is some other XML.
pub(super) fn read(
    stream: impl BufRead,
    path: Option<&Utf8Path>,
    budget: &Budget,
) -> Result<Option<Job>, Stop> {
    let mut reader = Reader::from_reader(stream.take(0));
    reader.config_mut().expand_empty_elements = true;
    let (mut xunit, mut buffer) = (Xunit::default(), Vec::new());
    loop {
        buffer.clear();
        budget.spend(Limit::Lines, 1)?;
        // The parser holds a whole node, however long.
        reader.get_mut().set_limit(Limit::XmlNode.most() as u64 + 1);
        let event = reader.read_event_into(&mut buffer);
        if reader.get_ref().limit() == 0 {
            return Err(Stop::Past(Limit::XmlNode));
        }
        let is_xunit = xunit.depth > 0 || !xunit.tests.is_empty();
        let outcome = match event {
            Ok(Event::Eof) => break,
            Ok(Event::Start(tag)) if xunit.depth == 0 && !is_root(&tag) => break,
            Ok(Event::Start(_)) if xunit.depth == MOST_DEPTH => Err("it is nested too deep".into()),
            Ok(Event::End(tag)) => Ok(xunit.close(tag.name().0, budget)?),
            Ok(event) => xunit.read(event).map_err(|error| error.to_string()),
            Err(quick_xml::Error::Io(error)) => {
                return Err(std::io::Error::new(error.kind(), error).into());
            }
            Err(_) if !is_xunit => break,
            Err(_) if reader.get_mut().fill_buf()?.is_empty() => {
                Caveat::CutShort.add_to(&mut xunit.caveats);
                break;
            }
            Err(error) => Err(error.to_string()),
        };
        outcome.map_err(|cause: String| {
            let cause = &cause[..cause.floor_char_boundary(200)];
            Error::BadXunit {
                path: path.map(Into::into),
                cause: format!("{cause}, at byte {}", reader.buffer_position()),
            }
        })?;
    }
    Ok(xunit.into_job())
}

fn is_root(tag: &BytesStart) -> bool {
    matches!(tag.name().0, "testsuites" | "testsuite")
}

impl Xunit {
    fn read(&mut self, event: Event) -> quick_xml::Result<()> {
        match event {
            Event::Start(tag) => self.open(&tag)?,
            Event::CData(text) => self.add_output(&text.xml10_content()),
            Event::Text(text) => self.add_output(&text.xml10_content()),
            Event::GeneralRef(name) => {
                self.add_output(&quick_xml::escape::unescape(&format!("&{};", &*name))?);
            }
            _ => {}
        }
        Ok(())
    }

    fn open(&mut self, tag: &BytesStart) -> quick_xml::Result<()> {
        self.depth += 1;
        let attribute = |name: &str| -> quick_xml::Result<String> {
            Ok(match tag.try_get_attribute(name)? {
                Some(it) => it.normalized_value(XmlVersion::Implicit1_0)?.into(),
                None => String::new(),
            })
        };
        match (tag.name().0, &mut self.case) {
            ("testsuite", _) => {
                self.suite = attribute("name")?;
                (self.counted, self.found) = (attribute("tests")?.parse().ok(), 0);
            }
            ("testcase", _) => {
                self.case = Some(Case {
                    name: full_name(&self.suite, &attribute("classname")?, &attribute("name")?),
                    status: Status::Pass,
                    output: String::new(),
                    shortened: false,
                });
            }
            ("failure" | "error", Some(case)) => {
                (case.status, self.in_failure) = (Status::Fail, true)
            }
            ("skipped", Some(case)) => (case.status, case.output) = skipped(&attribute("message")?),
            _ => {}
        }
        Ok(())
    }

    fn add_output(&mut self, text: &str) {
        if let Some(case) = self.case.as_mut().filter(|_| self.in_failure) {
            case.output.push_str(text);
            if case.output.len() > 2 * Limit::Output.most() {
                case.shortened |= shorten(&mut case.output) > 0;
            }
        }
    }

    fn close(&mut self, element: &str, budget: &Budget) -> Result<(), Stop> {
        self.depth = self.depth.saturating_sub(1);
        self.in_failure = false;
        if element == "testsuite"
            && let Some(counted) = self.counted.take().filter(|it| *it != self.found)
        {
            let (status, found) = (None, self.found);
            Caveat::CountsDiffer {
                status,
                counted,
                found,
            }
            .add_to(&mut self.caveats);
        }
        let Some(mut case) = self.case.take_if(|_| element == "testcase") else {
            return Ok(());
        };
        let Some(name) = case.name else {
            return Ok(());
        };
        self.found += 1;
        match case.status {
            Status::Excluded => return Ok(()),
            Status::Skipped => {
                Caveat::Stopped.add_to(&mut self.caveats);
                return Ok(());
            }
            Status::Fail if case.output.trim().is_empty() => {
                Caveat::NoOutput { tests: 1 }.add_to(&mut self.caveats);
            }
            _ => {}
        }
        if shorten(&mut case.output) > 0 || case.shortened {
            Caveat::OutputShortened { tests: 1 }.add_to(&mut self.caveats);
        }
        case.output.shrink_to_fit();
        budget.spend(Limit::Tests, 1)?;
        budget.spend(Limit::Kept, name.len() + case.output.len())?;
        self.tests
            .extend(TestResult::new(&name, case.status, case.output));
        Ok(())
    }

    fn into_job(mut self) -> Option<Job> {
        if self.depth > 0 {
            Caveat::CutShort.add_to(&mut self.caveats);
        }
        if self.tests.is_empty() && !self.caveats.contains(&Caveat::CutShort) {
            return None;
        }
        self.caveats.push(Caveat::AmbiguousStatuses);
        let directories = self
            .tests
            .iter()
            .filter_map(|it| it.name().rsplit_once('/'));
        match directories.filter(|(path, _)| path.contains('_')).count() {
            0 => {}
            tests => self.caveats.push(Caveat::AmbiguousNames { tests }),
        }
        let mut job = Job::new(String::new(), self.tests, self.caveats);
        job.xunit_suites = job.report.suites().into_iter().map(Into::into).collect();
        Some(job)
    }
}

/// lit's class is `Suite.directory`, or `Suite.Suite` at the top of the suite.
fn full_name(suite: &str, class: &str, name: &str) -> Option<String> {
    let directory = class.strip_prefix(suite)?.strip_prefix('.')?;
    Some(match directory == suite {
        true => format!("{suite} :: {name}"),
        false => format!("{suite} :: {directory}/{name}"),
    })
}

/// The status, and the output that lit's other forms have for it.
fn skipped(reason: &str) -> (Status, String) {
    if reason.starts_with("Test not selected") {
        (Status::Excluded, String::new())
    } else if reason == "User interrupt" {
        (Status::Skipped, String::new())
    } else if let Some(features) = reason.strip_prefix("Missing required feature(s): ") {
        let output = format!("Test requires the following unavailable features: {features}");
        (Status::Unsupported, output)
    } else {
        (Status::Unsupported, String::new())
    }
}
