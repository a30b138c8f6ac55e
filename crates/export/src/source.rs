//! Where a written crate finds Tickscope, whose crates are not published.

use crate::ExportError;
use std::path::{Path, PathBuf};

/// Tickscope's source: a folder or a git repository.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Source(Location);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Location {
    Folder(PathBuf),
    Git {
        url: String,
        rev: Option<String>,
        /// Where cargo had it, for its lock file.
        checkout: Option<PathBuf>,
    },
}

impl Source {
    /// What this program was built from: a folder or, after `cargo install --git`, that URL and
    /// revision. Fails if the folder has since gone, or if the URL is not known.
    pub fn of_this_build() -> Result<Self, ExportError> {
        let this_crate = Path::new(env!("CARGO_MANIFEST_DIR"));
        let root = this_crate.ancestors().nth(2).unwrap_or(this_crate);
        Self::built_from(root, option_env!("TICKSCOPE_GIT_ORIGIN"))
    }

    /// `origin` is set if `root` is in cargo's cache, which no teammate has and cargo may clean.
    fn built_from(root: &Path, origin: Option<&str>) -> Result<Self, ExportError> {
        let Some(origin) = origin else { return Self::folder(root) };
        let (url, rev) = origin.rsplit_once('#').ok_or(ExportError::UnknownOrigin)?;
        Ok(Self(Location::Git {
            url: url.into(),
            rev: Some(rev.into()),
            checkout: Some(root.into()),
        }))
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
        Ok(Self(Location::Git { url, rev: rev.map(str::to_owned), checkout: None }))
    }

    fn folder(folder: &Path) -> Result<Self, ExportError> {
        let real = folder.canonicalize().ok();
        real.filter(|real| real.join("crates/tickscope/Cargo.toml").is_file())
            .map(|real| Self(Location::Folder(real)))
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
        let (Location::Folder(root) | Location::Git { checkout: Some(root), .. }) = &self.0 else {
            return None;
        };
        std::fs::read_to_string(root.join("Cargo.lock")).ok()
    }

    fn keys(&self, member: &str) -> String {
        match &self.0 {
            Location::Folder(root) => {
                let folder = member.split('/').fold(root.clone(), |path, part| path.join(part));
                path_key(&folder)
            }
            Location::Git { url, rev: None, .. } => format!("git = {}", quoted(url)),
            Location::Git { url, rev: Some(rev), .. } => {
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

#[cfg(test)]
mod tests {
    use super::*;
    use std::fs;

    const REVISION: &str = "0123456789abcdef0123456789abcdef01234567";

    /// The manifest's keys for a program that was built from a checkout in cargo's cache.
    fn keys_after_fetching(fetch_head: Option<&str>) -> Result<String, ExportError> {
        let home = tempfile::tempdir().unwrap();
        let root = home.path().join("git/checkouts/tickscope-9f/0123456");
        let write = |path: PathBuf, text: &str| {
            fs::create_dir_all(path.parent().unwrap())
                .and_then(|()| fs::write(path, text))
                .unwrap();
        };
        write(root.join("crates/tickscope/Cargo.toml"), "");
        write(root.join(".git/HEAD"), "ref: refs/heads/master\n");
        write(root.join(".git/refs/heads/master"), &format!("{REVISION}\n"));
        if let Some(text) = fetch_head {
            write(home.path().join("git/db/tickscope-9f/FETCH_HEAD"), text);
        }
        let origin = crate::checkout::origin(&root).map(Option::unwrap_or_default);
        Ok(Source::built_from(&root, origin.as_deref())?.fill("@crates/tickscope@"))
    }

    #[test]
    fn a_build_from_git_names_its_url_and_revision_and_never_the_cache() {
        for (fetched, url) in [
            ("\t\thttps://example.com/tickscope.git", "https://example.com/tickscope.git"),
            ("\t\tbranch 'main' of https://me:secret@example.com/t", "https://example.com/t"),
            ("\tnot-for-merge\ttag 'v1' of ssh://git@example.com/t", "ssh://git@example.com/t"),
            ("\t\tfile:///work%20files/t", "file:///work%20files/t"),
        ] {
            let keys = keys_after_fetching(Some(&format!("{REVISION}{fetched}\n"))).unwrap();
            assert_eq!(keys, format!("git = \"{url}\", rev = \"{REVISION}\""));
        }
    }

    #[test]
    fn a_build_from_an_unknown_url_asks_for_the_source() {
        assert!(keys_after_fetching(None).unwrap_err().to_string().contains("--source"));
        assert_eq!(crate::checkout::origin(Path::new("projects/games/tickscope")), None);
    }
}
