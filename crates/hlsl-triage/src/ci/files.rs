//! Reads the files of a zip or a directory.
//!
//! GitHub's zip has each job twice: whole as `0_job.txt`, and step by step as
//! `job/1_Set up job.txt` and so on. Either may be missing.

use std::cell::Cell;
use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, Read, Seek, SeekFrom};

use camino::{Utf8Path, Utf8PathBuf};
use zip::ZipArchive;

use super::Absence;
use super::input::{Reader, text};
use super::limit::{Limit, Stop};
use super::log::Log;
use crate::Error;

/// The zip crate holds a zip's whole index before it can be asked how long it is.
const INDEX_BYTES: u64 = 16 << 20;

/// What to read, by positions in the list of names.
enum Part<'a> {
    File(usize),
    /// The steps of one job in order, and their directory.
    Steps(&'a str, Vec<usize>),
}

impl Reader<'_> {
    pub(super) fn read_directory(&mut self, root: &Utf8Path) -> Result<(), Stop> {
        let (mut names, mut paths) = (Vec::new(), Vec::new());
        for entry in walkdir::WalkDir::new(root).min_depth(1).sort_by_file_name() {
            self.budget.spend(Limit::Files, 1)?;
            let path = entry.map_err(io::Error::from)?.into_path();
            // Not a pipe, which might never end, nor a link to a directory.
            if path.is_file() {
                let path = Utf8PathBuf::try_from(path).map_err(|it| it.into_io_error())?;
                let parts: Vec<_> = path.strip_prefix(root).unwrap_or(&path).iter().collect();
                names.push(parts.join("/"));
                paths.push(path);
            }
        }
        for part in plan(&names) {
            match part {
                Part::File(index) => self.read_file(&paths[index], &names[index])?,
                Part::Steps(directory, steps) => {
                    let mut log = Log::new(self.budget);
                    for index in steps {
                        log.read(text(self.budget.meter(fs_err::File::open(&paths[index])?)))?;
                    }
                    self.add_log(log.finish()?, directory);
                }
            }
        }
        self.note_files(names.len());
        Ok(())
    }

    pub(super) fn read_zip(&mut self, stream: impl Read + Seek, member: &str) -> Result<(), Stop> {
        self.zip_depth += 1;
        Limit::ZipDepth.check(self.zip_depth)?;
        let path = self.path_of(member);
        let bad = |cause: &dyn ToString| Error::BadZip {
            path: path.clone(),
            cause: cause.to_string(),
        };
        let allowance = &Cell::new(INDEX_BYTES);
        let zip = ZipArchive::new(Rationed { stream, allowance });
        if allowance.replace(u64::MAX) == 0 {
            let most = INDEX_BYTES >> 20;
            return Err(bad(&format!("its index is missing, or longer than {most} MiB")).into());
        }
        let mut zip = zip.map_err(|error| bad(&format!("it is cut short or damaged ({error})")))?;
        self.budget.spend(Limit::Files, zip.len())?;
        let (mut names, mut sizes) = (Vec::new(), Vec::new());
        for index in 0..zip.len() {
            let entry = zip.by_index_data(index).map_err(|it| bad(&it))?;
            let name = entry.name().map_err(|it| bad(&it))?.replace('\\', "/");
            let name = name.replace(char::is_control, " ");
            names.push(if member.is_empty() {
                name
            } else {
                format!("{member}/{name}")
            });
            sizes.push(usize::try_from(entry.size()).unwrap_or(usize::MAX));
        }
        let parts = plan(&names);
        // Refuses a bomb before any of it is unpacked. One that lies is metered.
        let needed = parts
            .iter()
            .flat_map(Part::files)
            .map(|index| sizes[*index]);
        (self.budget).foresee(Limit::Bytes, needed.fold(0, usize::saturating_add))?;
        let damaged = |stop, name: &str| match stop {
            Stop::Other(Error::Io(error)) => bad(&format!("{name}: {error}")).into(),
            stop => stop,
        };
        for part in &parts {
            let mut log = Log::new(self.budget);
            for &index in part.files() {
                let name = &names[index];
                let mut file = zip
                    .by_index(index)
                    .map_err(|it| bad(&format!("{name}: {it}")))?;
                let read = match part {
                    Part::File(_) => self.read_stream(&mut file, name),
                    Part::Steps(..) => log.read(text(self.budget.meter(file))),
                };
                read.map_err(|stop| damaged(stop, name))?;
            }
            if let Part::Steps(directory, _) = part {
                self.add_log(log.finish()?, directory);
            }
        }
        self.note_files(names.iter().filter(|name| !name.ends_with('/')).count());
        self.zip_depth -= 1;
        Ok(())
    }

    fn note_files(&mut self, count: usize) {
        self.files_read += count;
        let files = self.files_read;
        self.pass_over("", Absence::InNoFile { files });
    }
}

impl Part<'_> {
    fn files(&self) -> &[usize] {
        match self {
            Self::File(index) => std::slice::from_ref(index),
            Self::Steps(_, steps) => steps,
        }
    }
}

fn plan(names: &[String]) -> Vec<Part<'_>> {
    let mut directories = BTreeMap::<_, Vec<_>>::new();
    let mut whole_jobs = BTreeSet::new();
    for (index, name) in names.iter().enumerate() {
        let (directory, file) = split(name);
        let step = numbered(file);
        whole_jobs.extend(step.map(|(_, job)| (directory, letters(job))));
        if !file.is_empty() {
            directories
                .entry(directory)
                .or_default()
                .push((step, file, index));
        }
    }
    let mut parts = Vec::new();
    for (directory, mut files) in directories {
        files.sort();
        let (parent, name) = split(directory);
        let is_repeat = !directory.is_empty() && whole_jobs.contains(&(parent, letters(name)));
        let has_steps =
            (files.iter()).any(|(step, ..)| step.is_some_and(|it| it.1 == "Set up job"));
        let mut steps = Vec::new();
        for (step, _, index) in files {
            match step {
                Some(_) if is_repeat => {}
                Some(_) if has_steps => steps.push(index),
                _ => parts.push(Part::File(index)),
            }
        }
        if !steps.is_empty() {
            parts.push(Part::Steps(directory, steps));
        }
    }
    parts
}

fn split(path: &str) -> (&str, &str) {
    path.rsplit_once('/').unwrap_or(("", path))
}

/// `12_Run tests.txt`
fn numbered(file: &str) -> Option<(i64, &str)> {
    let (number, name) = file.strip_suffix(".txt")?.split_once('_')?;
    Some((number.parse().ok()?, name))
}

/// GitHub drops or replaces the punctuation of a job's name to name its files.
pub(super) fn letters(name: &str) -> String {
    name.chars().filter(|c| c.is_alphanumeric()).collect()
}

/// Fails once its allowance is read.
struct Rationed<'a, R> {
    stream: R,
    allowance: &'a Cell<u64>,
}

impl<R: Read> Read for Rationed<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if self.allowance.get() == 0 {
            return Err(io::ErrorKind::FileTooLarge.into());
        }
        let count = self.stream.read(buffer)?;
        (self.allowance).update(|left| left.saturating_sub(count as u64));
        Ok(count)
    }
}

impl<R: Seek> Seek for Rationed<'_, R> {
    fn seek(&mut self, to: SeekFrom) -> io::Result<u64> {
        self.stream.seek(to)
    }
}
