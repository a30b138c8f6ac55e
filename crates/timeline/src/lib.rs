//! History, seeking, branches and the recording file of Tickscope.
