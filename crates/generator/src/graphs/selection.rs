//! Chooses the functions that have samples, and that a profile can name without ambiguity.

use updraft_binary::{Binary, CompileUnits, Function, FunctionId, Lack, LinkAddress};

use super::GraphStats;
use super::namesakes::{Namesakes, module};
use crate::error::Failure;
use crate::target::Target;
use crate::{Error, Options, Preset};

pub(super) struct Selected {
    pub(super) id: FunctionId,
    /// The position of its section among those of all selected functions, sorted by name.
    pub(super) section: u32,
    pub(super) module: Option<Box<[u8]>>,
}

/// Both profiles are lines of words, with `/` between aliases and `#` before comments.
pub(super) fn usable_names<'a>(
    binary: &'a Binary,
    function: &Function,
) -> impl Iterator<Item = &'a [u8]> + use<'a> {
    let is_word = |name: &[u8]| name.iter().all(|&byte| byte > b' ' && byte != b'/');
    binary
        .names(function)
        .filter(move |name| !matches!(name.first(), None | Some(b'#' | b'!')) && is_word(name))
}

/// The section that a function is laid out in. `.text.hot` and the like count as `.text`, and the
/// same goes for `.ltext`.
pub(crate) fn section_name(binary: &Binary, id: FunctionId) -> &[u8] {
    match binary.section_at(binary.block_map()[id].address).map_or(&[][..], |section| &section.name)
    {
        name if name.starts_with(b".text.") => b".text",
        name if name.starts_with(b".ltext.") => b".ltext",
        name => name,
    }
}

/// The large code model puts its code in `.ltext`, which Google's generator counts as another section.
fn is_text(section: &[u8], options: &Options) -> bool {
    section == b".text" || section == b".ltext" && matches!(options.preset, Preset::Best)
}

/// Selects among the functions that hold `addresses`.
pub(super) fn select(
    binary: &Binary,
    addresses: impl Iterator<Item = LinkAddress>,
    options: &Options,
    stats: &mut GraphStats,
) -> Result<Vec<Selected>, Error> {
    let map = binary.block_map();
    let mut is_sampled = vec![false; map.functions().len()];
    for block in addresses.filter_map(|address| map.target_block(address)) {
        is_sampled[map[block].function.0 as usize] = true;
    }
    let mut ids: Vec<_> = (0..is_sampled.len() as u32)
        .map(FunctionId)
        .filter(|id| is_sampled[id.0 as usize])
        .collect();
    stats.sampled_functions = ids.len() as u64;
    // This keeps the functions that pass, and returns how many it dropped.
    let mut keep =
        |test: &dyn Fn(FunctionId) -> bool| ids.extract_if(.., |id| !test(*id)).count() as u64;
    stats.unnamed_functions = keep(&|id| usable_names(binary, &map[id]).next().is_some());
    stats.functions_in_other_sections =
        keep(&|id| options.include_other_sections || is_text(section_name(binary, id), options));

    let namesakes = Namesakes::among(binary, &ids);
    let has_unique_name: Vec<_> =
        ids.iter().map(|&id| namesakes.is_distinct(id, |_| true)).collect();
    let units = compile_units(binary, options, has_unique_name.contains(&false))?;
    let mut sections: Vec<_> = ids.iter().map(|&id| section_name(binary, id)).collect();
    sections.sort_unstable();
    sections.dedup();
    let mut selected = Vec::new();
    for (&id, has_unique_name) in ids.iter().zip(has_unique_name) {
        let needs_module = options.all_module_names || !has_unique_name;
        let own = if needs_module { module(&units, map, id) } else { None };
        let is_unique_in_module = || {
            own.is_some()
                && !namesakes.is_represented_by_another(id)
                && namesakes.is_distinct(id, |other| module(&units, map, other) == own)
        };
        if has_unique_name || is_unique_in_module() {
            let section =
                sections.partition_point(|&other| other < section_name(binary, id)) as u32;
            selected.push(Selected { id, section, module: own.map(Box::from) });
        }
    }
    stats.ambiguous_functions = (ids.len() - selected.len()) as u64;
    Ok(selected)
}

/// Debug information can be huge, so it is read only when it has a use.
fn compile_units(
    binary: &Binary,
    options: &Options,
    has_namesakes: bool,
) -> Result<CompileUnits, Error> {
    if !Target::of(binary, options).reads_modules() || !(options.all_module_names || has_namesakes)
    {
        return Ok(CompileUnits::default());
    }
    match binary.compile_units() {
        // Without them the namesakes are left alone, and the report says so.
        units if !options.all_module_names => Ok(units.unwrap_or_default()),
        Ok(units) if units.is_empty() => {
            Err(Failure::NoDebugInfo(binary.path().to_owned(), binary.remedy(Lack::SourceLines))
                .into())
        }
        units => Ok(units?),
    }
}
