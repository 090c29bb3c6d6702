use std::collections::HashMap;
use std::io::ErrorKind;

use camino::Utf8Path;

use crate::Result;

pub(crate) const FILE: &str = "CMakeCache.txt";

/// What CMake decided for a tree.
#[derive(Debug, Default)]
pub(crate) struct CmakeCache(HashMap<String, String>);

impl CmakeCache {
    pub(crate) fn read(dir: &Utf8Path) -> Result<Option<Self>> {
        let bytes = match fs_err::read(dir.join(FILE)) {
            Err(error) if error.kind() == ErrorKind::NotFound => return Ok(None),
            read => read?,
        };
        let text = String::from_utf8_lossy(&bytes);
        let entries = text.lines().filter(|line| !line.starts_with(['#', '/']));
        Ok(Some(Self(entries.filter_map(entry).collect())))
    }

    pub(crate) fn get(&self, variable: &str) -> Option<&str> {
        self.0.get(variable).map(String::as_str)
    }

    /// The first of these variables that names a file which is there.
    pub(crate) fn program(&self, variables: &[&str]) -> Option<&str> {
        let mut values = variables.iter().filter_map(|variable| self.get(variable));
        values.find(|path| Utf8Path::new(path).is_file())
    }
}

/// Whether CMake takes a value for true.
pub(crate) fn is_on(value: &str) -> bool {
    !["", "0", "OFF", "NO", "FALSE", "N"].contains(&value.to_uppercase().as_str())
}

fn entry(line: &str) -> Option<(String, String)> {
    let (typed_name, value) = line.split_once('=')?;
    Some((typed_name.rsplit_once(':')?.0.into(), value.into()))
}
