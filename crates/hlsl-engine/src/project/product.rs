//! A compiler that is used as it is, and how to see that it has been replaced.

use std::collections::BTreeMap;

use camino::{Utf8Path, Utf8PathBuf};

pub(crate) enum Product {
    Distribution(Utf8PathBuf),
    Dxc(Utf8PathBuf),
}

impl Product {
    pub(crate) fn dir(&self) -> &Utf8Path {
        let (Self::Distribution(dir) | Self::Dxc(dir)) = self;
        dir
    }

    /// The sizes and times of its programs and libraries.
    pub(crate) fn look(&self) -> String {
        // A prebuilt DXC may share its directories with the whole system.
        let (dirs, in_name) = match self {
            Self::Distribution(prefix) => ([prefix.join("bin"), prefix.join("lib")], ""),
            Self::Dxc(bin) => ([bin.clone(), bin.with_file_name("lib")], "dx"),
        };
        let entries = dirs.iter().flat_map(|dir| dir.read_dir_utf8()).flatten();
        let files = (entries.flatten())
            .filter(|entry| entry.file_name().contains(in_name))
            .filter_map(|entry| {
                let file = entry.path().metadata().ok().filter(|file| file.is_file())?;
                Some((entry.into_path(), (file.len(), file.modified().ok())))
            });
        format!("{:?}", files.collect::<BTreeMap<_, _>>())
    }
}
