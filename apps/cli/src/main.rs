//! The `tickscope` program: the command line with every built-in plugin.

fn main() -> std::process::ExitCode {
    tickscope_cli::run(tickscope::registry())
}
