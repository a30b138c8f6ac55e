//! A Tickscope tick as plain shapes through a camera.
