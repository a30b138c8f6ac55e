//! The command line, and opening the window.

use crate::{Gallery, Inspector};
use clap::Parser;
use std::path::PathBuf;
use std::process::ExitCode;
use tickscope_core::Registry;

/// The exit status for bad usage, as on the headless command line.
const CANNOT_START: u8 = 2;
/// It names the folder of the settings and backups too.
const APP_ID: &str = "tickscope";

/// Plays a scenario or a recording in a window, where you can pause, scrub, ask why and edit.
#[derive(Parser)]
#[command(
    name = "tickscope-inspector",
    version,
    after_help = "Examples:
  tickscope-inspector              the gallery, with a scene already playing
  tickscope-inspector maze.ron     a scenario, which reloads when you save it
  tickscope-inspector bug.mcap     a recording, even one that a game is still writing

Press F1 in the window for the keys. To run with no window, use `tickscope run`."
)]
struct Arguments {
    /// A scenario (.ron), a recording (.mcap), or a scene of the gallery such as pathing/corner-snag
    file: Option<PathBuf>,
}

/// Reads the command line and opens the inspector with these plugins. Its gallery holds the
/// scenarios in the `fixtures` folder of the current directory.
pub fn run(registry: Registry) -> ExitCode {
    run_with(registry, Gallery::new().with_folder("fixtures"))
}

/// Like [`run`], with a gallery of your own. A file on the command line opens in place of its first.
pub fn run_with(registry: Registry, mut gallery: Gallery) -> ExitCode {
    tickscope_sweep::keep_freed_memory();
    if let Some(file) = Arguments::parse().file {
        let in_gallery = file.with_extension("ron");
        gallery = match file.metadata() {
            // An absolute path cannot be taken for that of an embedded scenario.
            Ok(_) => gallery.opening(std::path::absolute(&file).unwrap_or(file)),
            Err(_) if file.extension().is_none() && gallery.has(&in_gallery) => {
                gallery.opening(in_gallery)
            }
            Err(error) => {
                eprintln!("error: cannot open {}: {error}", file.display());
                return ExitCode::from(CANNOT_START);
            }
        };
    }
    let viewport = egui::ViewportBuilder::default()
        .with_title("Tickscope")
        .with_app_id(APP_ID)
        .with_inner_size([1280.0, 720.0])
        .with_min_inner_size([1024.0, 600.0])
        .with_drag_and_drop(true);
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    let create: eframe::AppCreator<'_> = Box::new(|cx| {
        let mut inspector = Inspector::new(&cx.egui_ctx, registry, gallery);
        if let Some(storage) = cx.storage {
            inspector = inspector.with_settings(storage);
        }
        if let Some(folder) = eframe::storage_dir(APP_ID) {
            inspector = inspector.with_backups(folder.join("backups"));
        }
        inspector.dialogs.use_system_chooser = true;
        Ok(Box::new(inspector))
    });
    match eframe::run_native("Tickscope", options, create) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {}", no_window(&error));
            eprintln!("To run a scenario with no window, use `tickscope run SCENARIO`.");
            ExitCode::from(CANNOT_START)
        }
    }
}

fn no_window(error: &eframe::Error) -> String {
    match error {
        // The library's own message is mostly a path into its source.
        eframe::Error::WinitEventLoop(_) => {
            "there is no display to open the inspector on (see DISPLAY or WAYLAND_DISPLAY)"
                .to_owned()
        }
        other => format!("the inspector's window could not be opened: {other}"),
    }
}
