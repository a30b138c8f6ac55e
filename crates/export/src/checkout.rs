//! Where a checkout in cargo's cache came from. The build script asks, while the cache is sure to
//! be there. Cargo tells a build nothing of this, so it is read from the files that git leaves.

use std::fs::read_to_string;
use std::path::Path;

/// `None` unless `root` is `git/checkouts/NAME/REVISION` in cargo's cache. Then `URL#REVISION`,
/// if that can be told.
pub(crate) fn origin(root: &Path) -> Option<Option<String>> {
    let of_repository = root.parent()?;
    let checkouts = of_repository.parent().filter(|folder| folder.ends_with("git/checkouts"))?;
    let database = checkouts.with_file_name("db").join(of_repository.file_name()?);
    Some(url(&database).zip(revision(root)).map(|(url, revision)| format!("{url}#{revision}")))
}

/// A line of `FETCH_HEAD` ends with the URL.
fn url(database: &Path) -> Option<String> {
    let fetched = read_to_string(database.join("FETCH_HEAD")).ok()?;
    let last_word = fetched.lines().next()?.rsplit([' ', '\t']).next()?;
    let (scheme, rest) = last_word.split_once("://")?;
    let (host, path) = rest.split_at(rest.find('/')?);
    // A token must not reach a manifest that is committed. ssh needs its user's name.
    let host = if scheme == "ssh" { host } else { host.rsplit('@').next()? };
    Some(format!("{scheme}://{host}{path}"))
}

fn revision(root: &Path) -> Option<String> {
    let read =
        |name: &str| Some(read_to_string(root.join(".git").join(name)).ok()?.trim().to_owned());
    let head = read("HEAD")?;
    head.strip_prefix("ref: ").map_or_else(|| Some(head.clone()), read)
}
