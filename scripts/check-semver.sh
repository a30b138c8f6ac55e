#!/usr/bin/env bash
# Holds the public API to that of the last release. Run it before a change to that API lands.
# It is not in .ci/run because cargo-semver-checks takes many minutes to build, and about a
# minute for each crate. Name packages to check only those.
set -euo pipefail
cd "$(dirname "$0")/.."

release=fa86695
cargo semver-checks --version >/dev/null 2>&1 || cargo install --locked cargo-semver-checks
# It does not read Cargo.lock, and the newest of a dependency may need a newer Rust.
export CARGO_RESOLVER_INCOMPATIBLE_RUST_VERSIONS=fallback

# The version number has not moved, so say what is promised: additions only.
report=$(mktemp)
trap 'rm -f "$report"' EXIT
released=$(git show "$release:Cargo.toml" | grep -oE '^tickscope[a-z0-9-]* = \{ path' | cut -d' ' -f1)
# shellcheck disable=SC2086
(($#)) || set -- $released tickscope-cli tickscope-inspector
status=0
cargo semver-checks --baseline-rev "$release" --release-type minor --color never \
    "${@/#/--package=}" 2>&1 | tee "$report" || status=$?

# An item that is now hidden from the docs still compiles. So does one that is re-exported from
# another crate, which the tool takes for missing; compat/tests/compat/moved.rs guards those.
moved='^struct_missing: +struct tickscope_analysis::(Query|QueryError),'
findings=$(awk '/^--- failure / { lint = $3 } /^$/ || /^ +Summary / { listed = 0 }
    listed { print lint $0 } /^Failed in:/ { listed = 1 }' "$report")
if grep -vE "^[a-z_]*now_doc_hidden:|$moved" <<<"$findings" | grep .; then
    echo "error: these break programs that were written against $release" >&2
    exit 1
fi
if ((status != 0)) && [[ -z $findings ]] || grep -q '^error' "$report"; then
    echo "error: cargo semver-checks could not check every crate" >&2
    exit 1
fi
echo "The public API still has all that $release had."
