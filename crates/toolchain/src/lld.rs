//! The options that make lld follow a layout, whichever compiler runs it.

use crate::{LayoutFiles, Stage};

/// Turns off the warnings about symbols that the build has dropped. No other linker knows it.
pub(crate) const ONLY_LLD: &str = "--no-warn-symbol-ordering";

/// The options as lld itself takes them.
pub(crate) fn options(stage: &Stage) -> Vec<String> {
    let mut options = Vec::new();
    if stage.is_mapped() {
        options.push("--build-id".to_owned());
    }
    options.extend(stage.layout().into_iter().flat_map(order_options));
    options
}

/// Those of them that name the layout's files.
pub(crate) fn order_options(layout: &LayoutFiles) -> Vec<String> {
    let order = [format!("--symbol-ordering-file={}", layout.ld.display()), ONLY_LLD.into()];
    order
        .into_iter()
        .chain(layout.script.iter().map(|it| format!("--script={}", it.display())))
        .collect()
}

/// The flags with which a C compiler runs lld and passes `options` to it.
pub(crate) fn through_driver(stage: &Stage, options: Vec<String>) -> Vec<String> {
    stage
        .is_mapped()
        .then(|| "-fuse-ld=lld".to_owned())
        .into_iter()
        .chain(to_linker(options))
        .collect()
}

/// The flags with which a C compiler passes `options` to any linker.
pub(crate) fn to_linker(options: Vec<String>) -> Vec<String> {
    let mut flags = Vec::new();
    for option in options {
        // `-Wl,` would split a path at its commas.
        if option.contains(',') {
            flags.extend(["-Xlinker".into(), option]);
        } else {
            flags.push(format!("-Wl,{option}"));
        }
    }
    flags
}
