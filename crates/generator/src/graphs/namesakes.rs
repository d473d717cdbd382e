//! Keeps functions that share a name apart. The compiler would give a cold one the hot one's clusters.

use rustc_hash::FxHashMap;
use updraft_binary::{Binary, BlockMap, CompileUnits, FunctionId};

/// For each wanted name, all mapped functions that have it.
pub(super) struct Namesakes<'a> {
    binary: &'a Binary,
    owners: FxHashMap<&'a [u8], Vec<FunctionId>>,
    /// In rising order.
    wanted: &'a [FunctionId],
}

/// The name of a function's compile unit, if a profile can hold it.
pub(super) fn module<'a>(
    units: &'a CompileUnits,
    map: &BlockMap,
    id: FunctionId,
) -> Option<&'a [u8]> {
    let mut name = units.name_at(map[id].address)?;
    while let Some(rest) = name.strip_prefix(b"./") {
        name = &rest[rest.iter().take_while(|&&byte| byte == b'/').count()..];
    }
    Some(name).filter(|name| !name.is_empty() && name.iter().all(|&byte| byte > b' '))
}

impl<'a> Namesakes<'a> {
    pub(super) fn among(binary: &'a Binary, wanted: &'a [FunctionId]) -> Self {
        let map = binary.block_map();
        let names = wanted.iter().flat_map(|&id| binary.names(&map[id]));
        let mut owners: FxHashMap<_, _> = names.map(|name| (name, Vec::new())).collect();
        for (id, function) in (0..).map(FunctionId).zip(map.functions()) {
            for name in binary.names(function) {
                if let Some(owners) = owners.get_mut(name) {
                    owners.push(id);
                }
            }
        }
        Self { binary, owners, wanted }
    }

    /// Whether a function's names identify it among those that are `in_scope`.
    pub(super) fn is_distinct(
        &self,
        id: FunctionId,
        in_scope: impl Fn(FunctionId) -> bool,
    ) -> bool {
        let map = self.binary.block_map();
        let shape = |id: FunctionId| {
            let start = map[id].address.0;
            let blocks = map.blocks_of(&map[id]).iter();
            blocks.map(move |block| (block.number, block.address.0.wrapping_sub(start), block.size))
        };
        super::selection::usable_names(self.binary, &map[id]).all(|name| {
            let owners = || self.owners[name].iter().copied().filter(|&owner| in_scope(owner));
            // A unique suffix stands for a source file. If that was compiled twice to the same
            // blocks, the first wanted copy represents all of them.
            owners().all(|owner| map[owner].address == map[id].address)
                || updraft_binary::is_made_unique(name)
                    && owners().find(|owner| self.wanted.binary_search(owner).is_ok()) == Some(id)
                    && owners().all(|owner| shape(owner).eq(shape(id)))
        })
    }

    /// Whether it is a copy of another function of its name, whose layout it will get.
    pub(super) fn is_represented_by_another(&self, id: FunctionId) -> bool {
        let names = self.binary.names(&self.binary.block_map()[id]);
        let firsts = names.filter_map(|name| {
            self.owners[name].iter().find(|it| self.wanted.binary_search(it).is_ok())
        });
        firsts.into_iter().any(|&first| first != id && self.is_distinct(first, |_| true))
    }
}
