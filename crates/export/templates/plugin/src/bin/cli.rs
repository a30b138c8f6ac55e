//! The Tickscope command line, with this plugin.

fn main() -> std::process::ExitCode {
    tickscope_cli::run(my_plugin::registry())
}
