//! Game AI with a debugger that can re-run the past.
