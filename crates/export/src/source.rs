//! Where a written crate finds Tickscope, whose crates are not published.

use crate::ExportError;
use std::path::{Path, PathBuf};

/// Tickscope's source: a folder or a git repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source(Place);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Place {
    Folder(PathBuf),
    Git { url: String, rev: Option<String> },
}

impl Source {
    /// The folder that this program was built from. After `cargo install --git` that is cargo's
    /// checkout. Fails if it has since been moved or deleted.
    pub fn of_this_build() -> Result<Self, ExportError> {
        let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
        Self::folder(this_crate.ancestors().nth(2).unwrap_or(this_crate))
    }

    /// A git URL, which may end in `#REVISION`, or else the top folder of a checkout.
    pub fn parse(text: &str) -> Result<Self, ExportError> {
        let (url, rev) = text.split_once('#').map_or((text, None), |(url, rev)| (url, Some(rev)));
        let url = match url.split_once(':') {
            Some((_, rest)) if rest.starts_with("//") => url.to_owned(),
            // Cargo does not take git's short form, `user@host:path`.
            Some((host, path)) if host.contains('@') && !host.contains('/') => {
                format!("ssh://{host}/{path}")
            }
            _ => return Self::folder(Path::new(text)),
        };
        Ok(Self(Place::Git { url, rev: rev.map(str::to_owned) }))
    }

    fn folder(folder: &Path) -> Result<Self, ExportError> {
        let real = folder.canonicalize().ok();
        real.filter(|real| real.join("crates/tickscope/Cargo.toml").is_file())
            .map(|real| Self(Place::Folder(real)))
            .ok_or_else(|| ExportError::NoSource(folder.to_owned()))
    }

    /// Replaces each `@crates/NAME@` in a manifest with the keys that lead cargo to that crate.
    pub(crate) fn fill(&self, manifest: &str) -> String {
        let parts = manifest.split('@').enumerate();
        parts
            .map(|(index, part)| if index % 2 == 0 { part.into() } else { self.keys(part) })
            .collect()
    }

    /// The source's lock file. A crate that starts from it gets the versions that were tested.
    pub(crate) fn lock_file(&self) -> Option<String> {
        let Place::Folder(root) = &self.0 else { return None };
        std::fs::read_to_string(root.join("Cargo.lock")).ok()
    }

    fn keys(&self, member: &str) -> String {
        match &self.0 {
            Place::Folder(root) => {
                let folder = member.split('/').fold(root.clone(), |path, part| path.join(part));
                path_key(&folder)
            }
            Place::Git { url, rev: None } => format!("git = {}", quoted(url)),
            Place::Git { url, rev: Some(rev) } => {
                format!("git = {}, rev = {}", quoted(url), quoted(rev))
            }
        }
    }
}

pub(crate) fn path_key(folder: &Path) -> String {
    // Cargo cannot read the verbatim paths that `canonicalize` gives on Windows.
    format!("path = {}", quoted(folder.to_string_lossy().trim_start_matches(r"\\?\")))
}

fn quoted(text: &str) -> String {
    format!("\"{}\"", text.replace('\\', r"\\").replace('"', "\\\""))
}
