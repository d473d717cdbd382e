//! `updraft report`, with each kind of page opened in Chromium.

mod browser;
mod command;
mod logs;
#[cfg(target_arch = "x86_64")]
mod native;
mod profiles;
mod reader;
