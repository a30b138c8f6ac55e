#!/usr/bin/env bash
# Installs, packages and uses a fresh clone of HEAD as a newcomer would. See docs/installing.md.
#
#   scripts/check-install.sh              every step
#   scripts/check-install.sh plugin game  only these, on what the earlier steps left
set -euo pipefail

# Cheapest first. Each of the last four compiles the window's libraries, or more.
steps=(clone path git plugin game exported features unpacked
    path_inspector git_inspector plugin_inspector package)

checkout=$(cd "$(dirname "$0")/.." && pwd)
# Always the same folder, so that a step can be run again by itself.
work=$(cd "${TMPDIR:-/tmp}" && pwd -P)/tickscope-install-check-$(id -u)
clone=$work/clone
CARGO_TARGET_DIR=$(mkdir -p "${CARGO_TARGET_DIR:=$checkout/target/install-check}" &&
    cd "$CARGO_TARGET_DIR" && pwd)
export CARGO_TARGET_DIR INSTA_UPDATE=no

# ---- Steps

step_clone() {
    rm -rf "$work"
    mkdir -m 700 "$work"
    git clone --quiet "$checkout" "$clone"
    git -C "$clone" log --oneline -1

    # One unoptimised profile for every step, whatever the manifests ask for.
    cat >"$work/quick.toml" <<'END'
[profile.dev]
opt-level = 0
debug = false
debug-assertions = false
overflow-checks = false
incremental = false

[profile.dev.package]
"*".opt-level = 0
END
    sed -n '/^\[profile.release/q; s/^\(.*\.opt-level = \)[1-3]$/\10/p' "$clone/Cargo.toml" >>"$work/quick.toml"
}

step_path() {
    install_into path --path "$clone/apps/cli"
    out_of_reach "$clone" try_command_line "$work/path/bin/tickscope"
}

step_git() {
    install_into git --git "file://$clone" tickscope-cli
    out_of_reach "$clone" try_command_line "$work/git/bin/tickscope"
}

step_plugin() {
    follow_the_plugin_tutorial
}

# docs/games.md, from its own first two code blocks.
step_game() {
    new_crate game
    code_block toml | sed "/^\[dependencies\]/d; s|PATH/TO/TICKSCOPE|$clone|" >>Cargo.toml
    code_block rust >src/main.rs
    cargo tree --prefix none >tree.txt
    says '^tickscope-monster ' cat tree.txt
    if grep -E 'rapier|egui' tree.txt; then fail "the game compiles rapier or egui"; fi

    TMPDIR=$PWD cargo run
    says 'monster\.classic' tickscope explain game.mcap --tick 60 --agent ghoul-2
    says '[0-9]' tickscope find game.mcap "distance(agents['ghoul-2'], agents.hero) < 1.0"
    tickscope faults game.mcap
}

step_exported() {
    enter_empty exported
    tickscope run chase/classic --ticks 120 --record bug.mcap
    tickscope export-test bug.mcap --out corner
    cd corner
    names_the_clone
    says 'ok\. 1 passed' cargo test
}

# The facade with no features, and with each plugin alone.
step_features() {
    new_crate features
    echo "tickscope = { path = \"$clone/crates/tickscope\", default-features = false }" >>Cargo.toml
    echo 'fn main() { tickscope::registry(); }' >src/main.rs
    cargo check
    for plugin in "$clone"/plugins/*; do
        cargo check --features "tickscope/${plugin##*/}"
    done
}

# The command line, built from nothing of ours but the .crate files.
step_unpacked() {
    cd "$clone"
    rm -rf "$CARGO_TARGET_DIR/package"
    cargo package --quiet --workspace --locked --no-verify

    enter_empty unpacked
    echo '[patch.crates-io]' >"$work/patch.toml"
    for package in "$CARGO_TARGET_DIR"/package/*.crate; do
        tar -xmzf "$package"
        local folder=$PWD/$(basename "$package" .crate)
        local name=${folder##*/}
        for licence in LICENSE-APACHE LICENSE-MIT; do
            cmp "$clone/$licence" "$folder/$licence" || fail "$name lacks $licence"
        done
        echo "${name%-[0-9]*.*.*} = { path = \"$folder\" }" >>"$work/patch.toml"
    done

    cd tickscope-cli-*
    out_of_reach "$clone" cargo --config "$work/patch.toml" build
    mkdir -p "$work/packaged"
    cp "$CARGO_TARGET_DIR/debug/tickscope" "$work/packaged"
    out_of_reach "$clone" out_of_reach "$work/unpacked" try_command_line "$work/packaged/tickscope"
}

step_path_inspector() {
    install_into path --path "$clone/apps/inspector"
    out_of_reach "$clone" try_inspector "$work/path/bin/tickscope-inspector"
}

step_git_inspector() {
    install_into git --git "file://$clone" tickscope-inspector
    out_of_reach "$clone" try_inspector "$work/git/bin/tickscope-inspector"
}

step_plugin_inspector() {
    cd "$work/plugin/wildlife"
    cargo inspector --version
    opens_window plugin 'Shy deer' "$CARGO_TARGET_DIR/debug/wildlife-inspector" fixtures/shy.ron
}

step_package() {
    cd "$clone"
    forget_old_packages
    cargo package --workspace --locked
}

# ---- What a user does

try_inspector() {
    enter_empty elsewhere
    says '^tickscope-inspector [0-9]' "$1" --version
    says 'no display' exits 2 env -u DISPLAY -u WAYLAND_DISPLAY -u WAYLAND_SOCKET "$1"
    opens_window gallery '. Tickscope$' "$1"
}

try_command_line() {
    enter_empty elsewhere
    says '^tickscope [0-9]' "$1" --version
    says 'chase/classic' "$1" list
    says 'new-plugin' "$1" completions bash
    "$1" run chase/classic --ticks 120 --record run.mcap
    "$1" render run.mcap --tick 60 --out run.svg
    "$1" render run.mcap --tick 60 --out run.png --size 640x360
    grep -q 'data:image/png' run.svg || fail "run.svg has no sprite"
    [[ $(head -c 4 run.png | tail -c 3) == PNG ]] || fail "run.png is not a PNG"
}

# docs/plugins.md, with the tool that was installed from git.
follow_the_plugin_tutorial() {
    enter_empty plugin
    tickscope new-plugin wildlife
    cd wildlife
    names_the_clone
    says 'ok\. 1 passed' cargo test

    says 'It bolts when' cargo cli list wildlife
    says 'too close' cargo cli explain fixtures/shy.ron --tick 60 --agent deer
    cargo cli verify fixtures/shy.ron
    cargo cli run fixtures/shy.ron --record bug.mcap
    exits 1 cargo cli run fixtures/shy.ron --set kinds/deer/wildlife.shy/range=0.5
    says '50' exits 2 cargo cli run fixtures/shy.ron --set kinds/deer/wildlife.shy/range=99
    cargo cli export-test bug.mcap --out . --name corner
    says 'ok\. 1 passed' cargo test --test corner
}

# What a tool from git writes leads to its URL and revision, and not into cargo's cache.
names_the_clone() {
    says "git = \"file://$clone\", rev = \"$(git -C "$clone" rev-parse HEAD)\"" cat Cargo.toml
    if grep checkouts Cargo.toml; then fail "the manifest points into cargo's cache"; fi
}

# ---- Tools

cargo() {
    nice -n 10 cargo --config "$work/quick.toml" "$@"
}

install_into() {
    forget_our_builds
    cargo install --debug --locked --force --root "$work/$1" "${@:2}"
}

tickscope() {
    "$work/git/bin/tickscope" "$@"
}

fail() {
    echo "error: $*" >&2
    exit 1
}

# says PATTERN COMMAND...: it succeeds, and prints a line that matches.
says() {
    local output
    output=$("${@:2}" 2>&1) || fail "${*:2} failed:"$'\n'"$output"
    grep -E -m 1 -- "$1" <<<"$output" || fail "${*:2} did not say '$1':"$'\n'"$output"
}

# exits STATUS COMMAND...
exits() {
    local status=0
    "${@:2}" || status=$?
    ((status == $1)) || fail "${*:2} exited $status, not $1"
}

# out_of_reach FOLDER COMMAND...: runs it with that folder moved away.
out_of_reach() {
    mv "$1" "$1.away"
    (
        trap "mv $(printf '%q %q' "$1.away" "$1")" EXIT
        "${@:2}"
    )
}

enter_empty() {
    cd "$work"
    rm -rf "$1"
    mkdir "$1"
    cd "$1"
}

# The lock file lets it reuse the dependencies that are already compiled.
new_crate() {
    enter_empty "$1"
    cargo init --quiet --vcs none
    cp "$clone/Cargo.lock" .
}

code_block() {
    awk -v start="\`\`\`$1" 'inside && /^```/ { exit } inside; $0 == start { inside = 1 }' \
        "$clone/docs/games.md"
}

# In a shared build folder, cargo would pass off the build from a path as the one from git.
forget_our_builds() {
    rm -rf "$CARGO_TARGET_DIR"/debug/.fingerprint/tickscope-*
}

# Cargo takes a packaged version never to change, and would verify against an earlier run's code.
forget_old_packages() {
    forget_our_builds
    rm -rf "$CARGO_TARGET_DIR/package" \
        "${CARGO_HOME:-$HOME/.cargo}"/registry/{src,cache}/-*/tickscope-*
}

# opens_window NAME TITLE COMMAND...: on a virtual display, it shows a window with such a title.
opens_window() {
    if ! command -v xvfb-run >/dev/null || ! command -v xdotool >/dev/null; then
        echo "the $1 window, for want of xvfb-run or xdotool" >>"$work/skipped"
        return
    fi
    env -u WAYLAND_DISPLAY XDG_DATA_HOME="$work/settings" xvfb-run -n 63 -a -s '-screen 0 1280x720x24' \
        bash -ec "$(declare -f watch_window); watch_window \"\$@\"" - "$work/$1.png" "${@:2}" ||
        fail "${*:3} did not keep a window open with the title '$2'"
}

watch_window() {
    "${@:3}" &
    local program=$!
    trap "kill $program" EXIT
    timeout 60 xdotool search --sync --name "$2" getwindowname
    sleep 3 # Long enough to draw, or to crash.
    kill -0 $program
    if command -v import >/dev/null; then import -window root "$1"; fi
}

main() {
    (($#)) || set -- "${steps[@]}"
    for step; do
        [[ " ${steps[*]} " == *" $step "* ]] || fail "no step '$step'; there are: ${steps[*]}"
    done
    [[ $1 == clone || -O $clone ]] || fail "there is no clone yet; start with the step 'clone'"

    rm -f "$work/skipped"
    for step; do
        echo "==== $step"
        SECONDS=0
        ("step_$step")
        echo "==== $step passed in $SECONDS s"
    done
    if [[ -f $work/skipped ]]; then sed 's/^/Skipped: /' "$work/skipped"; fi
    echo "Passed: $*. What was made is in $work."
}

main "$@"
