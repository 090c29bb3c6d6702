//! The file that gets all that an operation's programs print.

use std::cmp::Reverse;
use std::fs::File;
use std::io::{self, Write};

use camino::{Utf8Path, Utf8PathBuf};

const LOGS_KEPT: usize = 50;

pub(crate) struct Log {
    pub path: Utf8PathBuf,
    file: File,
}

impl Log {
    /// Starts a new log in `dir`, and removes those that were written longest ago.
    pub(crate) fn create(dir: &Utf8Path) -> io::Result<Self> {
        fs_err::create_dir_all(dir)?;
        let entries = dir.read_dir_utf8()?.flatten();
        let logs = entries.filter(|it| it.path().extension() == Some("log"));
        let dated = logs.filter_map(|it| Some((it.metadata().ok()?.modified().ok()?, it)));
        let mut earlier = Vec::from_iter(dated);
        earlier.sort_by_key(|(modified, _)| Reverse(*modified));
        for (_, old) in earlier.iter().skip(LOGS_KEPT - 1) {
            // Another command may be removing it too.
            let _ = std::fs::remove_file(old.path());
        }
        let time = jiff::Zoned::now().strftime("%m%d-%H%M%S-").to_string();
        let mut builder = tempfile::Builder::new();
        builder.prefix(&time).rand_bytes(3).suffix(".log");
        let (file, path) = builder.tempfile_in(dir)?.keep()?;
        let path = path.try_into().map_err(io::Error::other)?;
        Ok(Self { path, file })
    }

    pub(crate) fn add(&mut self, line: &str) -> io::Result<()> {
        let plain = super::without_colours(line);
        self.file.write_all(format!("{plain}\n").as_bytes())
    }
}
