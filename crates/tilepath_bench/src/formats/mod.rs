//! The benchmark file formats.

pub mod changing;
pub mod movingai;
mod words;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use self::words::Words;

/// Where the maps are, and which of them to use.
#[derive(clap::Args)]
pub struct Folder {
    /// A folder of benchmark files.
    pub dir: PathBuf,
    /// Only the maps whose names contain one of these.
    #[arg(long, value_delimiter = ',')]
    pub maps: Vec<String>,
}

impl Folder {
    /// The chosen files with this extension, in order of name.
    pub fn files(&self, extension: &str) -> Result<Vec<PathBuf>> {
        let dir = self.dir.display();
        let entries = fs::read_dir(&self.dir).with_context(|| format!("cannot list {dir}"))?;
        let mut files = entries
            .map(|entry| Ok(entry?.path()))
            .collect::<Result<Vec<_>>>()?;
        files.retain(|file| {
            let is_chosen =
                self.maps.is_empty() || self.maps.iter().any(|part| name_of(file).contains(part));
            is_chosen && file.extension().is_some_and(|own| own == extension)
        });
        ensure!(!files.is_empty(), "{dir} has no matching .{extension} file");
        files.sort();
        Ok(files)
    }
}

fn name_of(file: &Path) -> String {
    file.file_stem()
        .unwrap_or_default()
        .to_string_lossy()
        .into_owned()
}

/// Reads and parses a file, naming it and the line in any error.
fn parse_file<T>(file: &Path, parse: impl FnOnce(&mut Words) -> Result<T>) -> Result<T> {
    let parsed = fs::read_to_string(file)
        .map_err(Into::into)
        .and_then(|text| Words::parse(&text, parse));
    parsed.with_context(|| format!("cannot read {}", file.display()))
}
