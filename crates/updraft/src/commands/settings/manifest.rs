//! Finds the `[package.metadata.updraft]` for a command line of `cargo updraft`.

use clap::ArgMatches;
use clap::parser::ValueSource;
use updraft_toolchain::CargoRequest;

use super::file::Source;

const TABLE: [&str; 3] = ["package", "metadata", "updraft"];

pub(super) fn find(given: &ArgMatches) -> anyhow::Result<Option<Source>> {
    let has = |flag| given.value_source(flag) == Some(ValueSource::CommandLine);
    let values = |flag| given.get_raw(flag).into_iter().flatten();
    let names = |flag| values(flag).map(|it| it.to_string_lossy().into_owned()).collect();
    let mut request = CargoRequest::default();
    (request.packages, request.bins) = (names("package"), names("bin"));
    request.examples = names("example");
    (request.workspace, request.all_bins) = (has("workspace"), has("bins"));
    for path in values("manifest_path") {
        request.common_options.extend(["--manifest-path".into(), path.into()]);
    }
    Ok(request.find_settings()?.map(|settings| {
        let implied = settings.implied_package.map(|name| format!("--package={name}").into());
        Source { path: settings.manifest, table: &TABLE, implied: Vec::from_iter(implied) }
    }))
}
