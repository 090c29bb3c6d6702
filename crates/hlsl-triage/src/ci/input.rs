//! Tells what form an input has, and hands it to the reader of that form.

use std::io::{BufRead, BufReader, Cursor, Read, Seek};

use camino::{Utf8Path, Utf8PathBuf};
use encoding_rs_io::DecodeReaderBytes;

use super::limit::{Budget, Limit, Stop};
use super::log::{Found, Log};
use super::{Absence, Job, Results, choice, xunit};
use crate::{Error, Report, Result, RunState};

/// Enough to tell the form by.
const HEAD_BYTES: u64 = 4096;

#[derive(Clone, Copy, PartialEq)]
enum Form {
    Empty,
    Zip,
    Json,
    Xml,
    Binary,
    Log,
}

/// Collects the jobs of one input.
pub(super) struct Reader<'a> {
    pub budget: &'a Budget,
    /// What the caller named. `None` for a stream.
    root: Option<&'a Utf8Path>,
    pub zip_depth: usize,
    pub files_read: usize,
    jobs: Vec<Job>,
    passed_over: Vec<String>,
    /// Why the last file had no results.
    absence: Option<Absence>,
}

pub(super) fn read_path(path: &Utf8Path) -> Result<Results> {
    collect(Some(path), |reader| match path.is_dir() {
        true => reader.read_directory(path),
        false => reader.read_file(path, ""),
    })
}

pub(super) fn read_stream(stream: &mut dyn Read) -> Result<Results> {
    collect(None, |reader| reader.read_stream(stream, ""))
}

fn collect(
    root: Option<&Utf8Path>,
    read: impl FnOnce(&mut Reader) -> Result<(), Stop>,
) -> Result<Results> {
    let budget = Budget::default();
    let mut reader = Reader {
        budget: &budget,
        root,
        zip_depth: 0,
        files_read: 0,
        jobs: Vec::new(),
        passed_over: Vec::new(),
        absence: None,
    };
    read(&mut reader).map_err(|stop| budget.explain(stop, root))?;
    if let Some(cause) = reader.absence.filter(|_| reader.jobs.is_empty()) {
        let path = root.map(Into::into);
        return Err(Error::NoResults { path, cause });
    }
    choice::tell_apart(&mut reader.jobs);
    Ok(Results {
        jobs: reader.jobs,
        passed_over: reader.passed_over,
    })
}

/// In these, `member` is a file's path within the input, and is empty for the
/// input itself.
impl Reader<'_> {
    pub(super) fn read_file(&mut self, path: &Utf8Path, member: &str) -> Result<(), Stop> {
        let mut file = fs_err::File::open(path)?;
        let metadata = file.metadata()?;
        if !metadata.is_file() {
            return self.read_stream(&mut file, member);
        }
        let form = Form::of(&head_of(&mut file)?);
        file.rewind()?;
        let length = metadata.len().try_into().unwrap_or(usize::MAX);
        match form {
            Form::Zip => return self.read_zip(BufReader::new(file), member),
            Form::Json if member.is_empty() => return self.add_report(Report::read(path)?, member),
            Form::Binary => {}
            _ => self.budget.foresee(Limit::Bytes, length)?,
        }
        self.read_stream(&mut file, member)
    }

    pub(super) fn read_stream(&mut self, stream: &mut dyn Read, member: &str) -> Result<(), Stop> {
        let head = head_of(stream)?;
        let (form, path) = (Form::of(&head), self.path_of(member));
        let stream = Cursor::new(head).chain(stream);
        if form == Form::Json && member.is_empty() {
            return self.add_report(Report::read_stream(stream, path.as_deref())?, member);
        }
        let stream = self.budget.meter(stream);
        match form {
            Form::Empty => self.pass_over(member, Absence::Empty),
            Form::Binary => self.pass_over(member, Absence::NotText),
            Form::Zip => {
                let (mut bytes, most) = (Vec::new(), Limit::ZipInMemory.most() as u64);
                Limit::ZipInMemory.check(stream.take(most + 1).read_to_end(&mut bytes)?)?;
                self.read_zip(Cursor::new(bytes), member)?;
            }
            Form::Json => match Report::read_stream(stream, path.as_deref()) {
                Err(Error::NotAReport { .. } | Error::Fs(_)) => {
                    self.pass_over(member, Absence::NoLitOutput);
                }
                report => self.add_report(report?, member)?,
            },
            Form::Xml => match xunit::read(text(stream), path.as_deref(), self.budget)? {
                Some(job) => self.add(job, member),
                None => self.pass_over(member, Absence::NoTestCases),
            },
            Form::Log => {
                let mut log = Log::new(self.budget);
                log.read(text(stream))?;
                self.add_log(log.finish()?, member);
            }
        }
        Ok(())
    }

    pub(super) fn add_log(&mut self, found: Found, member: &str) {
        if found.jobs.is_empty() {
            return self.pass_over(member, found.absence());
        }
        found.jobs.into_iter().for_each(|job| self.add(job, member));
        for job in found.without_results {
            // A job that is cut short may have had results, so it must not vanish.
            if job.state() != RunState::Complete {
                self.add(job, member);
            } else if !job.label.is_empty() {
                self.passed_over.push(job.label);
            }
        }
    }

    fn add_report(&mut self, report: Report, member: &str) -> Result<(), Stop> {
        let sizes = (report.tests().iter()).map(|it| it.full_name().len() + it.output().len());
        self.budget.spend(Limit::Kept, sizes.sum())?;
        self.budget.spend(Limit::Tests, report.tests().len())?;
        let job = Job {
            report,
            ..Job::default()
        };
        self.add(job, member);
        Ok(())
    }

    fn add(&mut self, mut job: Job, member: &str) {
        job.label = match (job.label.as_str(), member) {
            ("", "") => self.root.map_or("the input", Utf8Path::as_str).into(),
            ("", member) => member.into(),
            (name, member) if member.is_empty() || is_named_after(member, name) => name.into(),
            (name, member) => format!("{member}: {name}"),
        };
        self.jobs.push(job);
    }

    pub(super) fn pass_over(&mut self, member: &str, absence: Absence) {
        if !matches!(absence, Absence::InNoFile { .. }) {
            self.passed_over.push(member.into());
        }
        // That lit failed says more than that no file has results.
        if !matches!(self.absence, Some(Absence::LitFailed { .. })) {
            self.absence = Some(absence);
        }
    }

    pub(super) fn path_of(&self, member: &str) -> Option<Utf8PathBuf> {
        match member {
            "" => self.root.map(Into::into),
            _ => Some(
                self.root
                    .map_or(member.into(), |root| format!("{root}/{member}").into()),
            ),
        }
    }
}

fn is_named_after(member: &str, job: &str) -> bool {
    !member.contains('/') && super::files::letters(member).contains(&super::files::letters(job))
}

pub(super) fn text(stream: impl Read) -> impl BufRead {
    BufReader::with_capacity(64 << 10, DecodeReaderBytes::new(stream))
}

fn head_of(stream: &mut dyn Read) -> std::io::Result<Vec<u8>> {
    let mut head = Vec::new();
    stream.take(HEAD_BYTES).read_to_end(&mut head)?;
    Ok(head)
}

impl Form {
    fn of(head: &[u8]) -> Self {
        if head.starts_with(b"PK\x03\x04") || head.starts_with(b"PK\x05\x06") {
            return Self::Zip;
        }
        let mut start = Vec::new();
        // Reading from memory does not fail.
        _ = DecodeReaderBytes::new(head).read_to_end(&mut start);
        let first_line = start.split(|byte| *byte == b'\n').next();
        match start.trim_ascii_start() {
            [] if head.len() < HEAD_BYTES as usize => Self::Empty,
            [b'{', ..] => Self::Json,
            [b'<', b'?' | b'!', ..] => Self::Xml,
            start if start.starts_with(b"<testsuite") || start.starts_with(b"<html") => Self::Xml,
            // A test may print a zero byte, but not so early.
            _ if first_line.is_some_and(|line| line.contains(&0)) => Self::Binary,
            _ => Self::Log,
        }
    }
}
