#!/usr/bin/env bash
# Runs the pinned scenes and the whole gallery on this machine and on aarch64 under qemu, with and
# without rapier, and compares their hashes. It needs Debian's packages:
#
#   apt-get install gcc-aarch64-linux-gnu libc6-dev-arm64-cross qemu-user
#
# and Rust's standard library for that target: from `rustup target add`, or else set ARM_RUSTC to
# a compiler that has it, such as conda-forge's `rust` with `rust-std-aarch64-unknown-linux-gnu`.
set -euo pipefail
cd "$(dirname "$0")/.."

target=aarch64-unknown-linux-gnu
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_LINKER=aarch64-linux-gnu-gcc
export CARGO_TARGET_AARCH64_UNKNOWN_LINUX_GNU_RUNNER="qemu-aarch64 -L /usr/aarch64-linux-gnu"
export CC_aarch64_unknown_linux_gnu=aarch64-linux-gnu-gcc

hashes() {
    cargo run --quiet --locked --package tickscope-compat "$@"
}

for features in --features=rapier --no-default-features; do
    here=$(hashes "$features")
    arm=$(RUSTC=${ARM_RUSTC:-rustc} hashes "$features" --ignore-rust-version --target $target)
    diff <(echo "$here") <(echo "$arm")
    echo "$features: all $(wc -l <<<"$arm") hashes are the same on $target."
done
