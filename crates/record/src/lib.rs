//! Records the branches of live Linux processes.
