//! The Tickscope inspector, with this plugin.

fn main() -> std::process::ExitCode {
    tickscope_inspector::run(my_plugin::registry())
}
