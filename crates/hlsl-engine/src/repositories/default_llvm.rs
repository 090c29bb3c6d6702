//! Records an installed LLVM as a workspace's default, changing no other byte of its settings.

use camino::{Utf8Path, Utf8PathBuf};
use toml_edit::{Document, Value};

use crate::executor::Executor;
use crate::settings::WORKSPACE_FILE;
use crate::{Error, Result};

pub(super) fn record(executor: &Executor, spec: &str) -> Result<()> {
    let file: Utf8PathBuf = executor.ctx.workspace()?.root().join(WORKSPACE_FILE);
    if edited(&file, spec)?.is_none() {
        return Ok(());
    }
    executor.step(
        format!("record llvm = {} in {file}", Value::from(spec)),
        || {
            let _lock = executor.lock_file(&file)?;
            let text = edited(&file, spec)?;
            Ok(text.map_or(Ok(()), |text| hlsl_fs::replace(&file, text))?)
        },
    )
}

/// `None` if the file says so already.
fn edited(file: &Utf8Path, spec: &str) -> Result<Option<String>> {
    let mut text = hlsl_fs::read_text_exactly(file)?.unwrap_or_default();
    let document = Document::parse(text.clone());
    let document = document.map_err(|error| Error::setting(format!("{file}: {error}")))?;
    let (old, new) = (document.get("llvm"), Value::from(spec).to_string());
    match old.and_then(|it| it.span()) {
        Some(_) if old.and_then(|it| it.as_str()) == Some(spec) => return Ok(None),
        Some(span) => text.replace_range(span, &new),
        None => {
            let newline = if text.contains("\r\n") { "\r\n" } else { "\n" };
            let start = text.len() - text.trim_start_matches('\u{feff}').len();
            text.insert_str(start, &format!("llvm = {new}{newline}"));
        }
    }
    Ok(Some(text))
}
