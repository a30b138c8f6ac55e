//! The Tickscope inspector, with this plugin.

fn main() -> std::process::ExitCode {
    let gallery = tickscope_inspector::Gallery::new().with_folder("fixtures");
    let gallery = gallery.with_kinds(tickscope::READY_KINDS);
    tickscope_inspector::run_with(my_plugin::registry(), gallery)
}
