//! Writes the archive, with no trace of whose machine it was made on.

use std::collections::BTreeMap;
use std::fs::File;
use std::io::{self, BufWriter, Seek, Write};

use aho_corasick::AhoCorasick;
use camino::{Utf8Path, Utf8PathBuf};
use flate2::Compression;
use flate2::write::GzEncoder;
use zip::write::SimpleFileOptions;

use crate::context::Context;
use crate::{Error, Result};

#[derive(Clone, Copy)]
pub(super) enum Format {
    Zip,
    TarGz,
}

const ENDINGS: [(&str, Format); 3] = [
    (".zip", Format::Zip),
    (".tar.gz", Format::TarGz),
    (".tgz", Format::TarGz),
];

impl Format {
    pub(super) fn of(path: &Utf8Path) -> Option<Self> {
        split_ending(path).map(|(_, format)| format)
    }
}

fn split_ending(path: &Utf8Path) -> Option<(&str, Format)> {
    let name = path.file_name()?;
    ENDINGS.iter().find_map(|&(ending, format)| {
        Some((
            name.strip_suffix(ending).filter(|it| !it.is_empty())?,
            format,
        ))
    })
}

enum Contents {
    Text(String),
    File(Utf8PathBuf),
}

pub(super) struct Archive {
    entries: BTreeMap<String, Contents>,
    /// Each private directory with each byte that may end its name, the innermost first.
    /// A search of a stream stops at the shortest match, so each depth takes a pass.
    passes: Vec<Vec<String>>,
}

impl Archive {
    pub(super) fn new(private_dirs: &[String]) -> Self {
        let mut by_depth = BTreeMap::<_, Vec<_>>::new();
        for dir in private_dirs {
            let around = private_dirs
                .iter()
                .filter(|it| *it != dir && dir.contains(it.as_str()));
            let ends = ['/', '\\', '\0', '\n', '"', '\'', ' ', ':', '='];
            let names = ends.map(|end| format!("{dir}{end}"));
            by_depth.entry(around.count()).or_default().extend(names);
        }
        Self {
            entries: BTreeMap::new(),
            passes: by_depth.into_values().rev().collect(),
        }
    }

    pub(super) fn add_text(&mut self, name: &str, text: String) {
        self.entries.insert(name.into(), Contents::Text(text));
    }

    /// Of two files with one name, the first stays.
    pub(super) fn add_file(&mut self, name: String, file: Utf8PathBuf) {
        self.entries.entry(name).or_insert(Contents::File(file));
    }

    pub(super) fn names(&self) -> Vec<String> {
        self.entries.keys().cloned().collect()
    }

    /// Everything goes in one directory, named as the archive is. The file appears
    /// whole or not at all.
    pub(super) fn write(
        &self,
        ctx: &Context,
        path: &Utf8Path,
        format: Format,
        replace: bool,
    ) -> Result<()> {
        let (dir, top) = (
            path.parent().unwrap_or(path),
            split_ending(path).map_or("", |it| it.0),
        );
        let mut builder = tempfile::Builder::new();
        let partial = builder
            .prefix(".hd-tmp-")
            .make_in(dir, |it| File::create_new(it))?;
        let entries = self.entries.iter().map(|(name, contents)| {
            if ctx.cancel.is_cancelled() {
                return Err(io::Error::other("interrupted"));
            }
            let is_program = name == "run.sh" || name.starts_with("tools/bin/");
            let mode = if is_program { 0o755 } else { 0o644 };
            Ok((format!("{top}/{name}"), mode, self.blanked(contents, dir)?))
        });
        match format {
            Format::Zip => write_zip(partial.as_file(), entries)?,
            Format::TarGz => write_tar(partial.as_file(), entries)?,
        }
        let kept = if replace {
            partial.persist(path)
        } else {
            partial.persist_noclobber(path)
        };
        kept.map(drop).map_err(|it| match it.error.kind() {
            io::ErrorKind::AlreadyExists => Error::WouldOverwrite(path.into()),
            _ => it.error.into(),
        })
    }

    /// A copy with each private directory's name overwritten. Programs and modules
    /// hold them too, and stay whole since no length changes.
    fn blanked(&self, contents: &Contents, dir: &Utf8Path) -> io::Result<File> {
        let mut current = match contents {
            Contents::File(file) => fs_err::File::open(file)?.into(),
            Contents::Text(text) => {
                let mut file = tempfile::tempfile_in(dir)?;
                file.write_all(text.as_bytes())?;
                file.rewind().map(|()| file)?
            }
        };
        for names in &self.passes {
            let blank =
                |it: &String| format!("/{}{}", "x".repeat(it.len() - 2), &it[it.len() - 1..]);
            let blanks = Vec::from_iter(names.iter().map(blank));
            let mut copy = BufWriter::new(tempfile::tempfile_in(dir)?);
            let finder = AhoCorasick::new(names).map_err(io::Error::other)?;
            finder.try_stream_replace_all(current, &mut copy, &blanks)?;
            current = copy.into_inner()?;
            current.rewind()?;
        }
        Ok(current)
    }
}

/// A name, a mode and the contents.
type Entry = io::Result<(String, u32, File)>;

fn write_zip(file: &File, entries: impl Iterator<Item = Entry>) -> io::Result<()> {
    let mut zip = zip::ZipWriter::new(BufWriter::new(file));
    for entry in entries {
        let (name, mode, mut contents) = entry?;
        let is_large = contents.metadata()?.len() > u32::MAX.into();
        let options = SimpleFileOptions::default().compression_level(Some(2));
        zip.start_file(name, options.unix_permissions(mode).large_file(is_large))?;
        io::copy(&mut contents, &mut zip)?;
    }
    zip.finish()?.flush()
}

fn write_tar(file: &File, entries: impl Iterator<Item = Entry>) -> io::Result<()> {
    let mut tar = tar::Builder::new(GzEncoder::new(file, Compression::new(2)));
    for entry in entries {
        let (name, mode, contents) = entry?;
        let (metadata, mut header) = (contents.metadata()?, tar::Header::new_gnu());
        header.set_metadata_in_mode(&metadata, tar::HeaderMode::Deterministic);
        header.set_mode(mode);
        tar.append_data(&mut header, name, contents)?;
    }
    tar.into_inner()?.finish().map(drop)
}
