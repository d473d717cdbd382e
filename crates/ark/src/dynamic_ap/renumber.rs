//! Abc ids are private to a file, so they change when its content joins another's.

use std::collections::BTreeMap;
use std::mem::take;

use super::method::sort_unique;
use super::profile::{Pool, by_id_hash, intern_path};
use super::{
    AbcChecksum, FIRST_KEY, MAX_ABC_ID, MergeError, Method, Profile, RecordId, Root, Sample,
    Transition, Type,
};
use crate::Text;

/// The abc ids that change, as a table from old to new. Empty if none does.
pub(super) struct Renumbering(Vec<u32>);

impl Renumbering {
    /// Gives each path of `source` its id in `destination`, to which new paths are added.
    pub(super) fn plan(
        source: &Pool<u32, Text>,
        destination: &mut Pool<u32, Text>,
    ) -> Result<Self, MergeError> {
        let mut table = Vec::new();
        for (&old, path) in by_id_hash(source) {
            let new = intern_path(destination, path.clone())?;
            if new != old && (FIRST_KEY..=MAX_ABC_ID).contains(&old) {
                if table.is_empty() {
                    table.extend(0..=MAX_ABC_ID);
                }
                table[old as usize] = new;
            }
        }
        Ok(Self(table))
    }

    fn id(&self, abc: u32) -> u32 {
        self.0.get(abc as usize).copied().unwrap_or(abc)
    }

    pub(super) fn of(&self, ty: Type) -> Type {
        ty.with_abc(self.id(ty.abc()))
    }

    /// Renumbers everything but the paths.
    pub(super) fn apply(&self, profile: &mut Profile) {
        if self.0.is_empty() {
            return;
        }
        for old in take(&mut profile.checksums) {
            profile.add_checksum(AbcChecksum { abc: old.abc.map(|abc| self.id(abc)), ..old });
        }
        let names = take(&mut profile.record_names).into_iter();
        profile.record_names = names.map(|(ty, name)| (self.of(ty), name)).collect();
        for (instance, mut transition) in take(&mut profile.transitions) {
            let Transition { base_root, base, instance: after, prototype } = &mut transition;
            self.update([base_root, base, after, prototype]);
            profile.transitions.insert(self.of(instance), transition);
        }
        for (id, mut record) in take(&mut profile.records) {
            record.methods.values_mut().for_each(|method| self.method(method));
            profile.records.entry(self.record(id)).or_insert(record);
        }
        self.rekey(&mut profile.trees, |tree| {
            self.update([&mut tree.prototype]);
            tree.root.iter_mut().for_each(|root| self.root(root));
        });
    }

    fn update<'a>(&self, types: impl IntoIterator<Item = &'a mut Type>) {
        types.into_iter().for_each(|ty| *ty = self.of(*ty));
    }

    fn sample(&self, sample: &mut Sample) {
        if let Sample::Type(ty) = sample {
            self.update([ty]);
        }
    }

    pub(super) fn record(&self, mut id: RecordId) -> RecordId {
        if let RecordId::Type(ty) = &mut id {
            self.update([ty]);
        }
        id
    }

    pub(super) fn method(&self, method: &mut Method) {
        if self.0.is_empty() {
            return;
        }
        method.scalars.iter_mut().for_each(|scalar| self.sample(&mut scalar.sample));
        for slot in method.accesses.iter_mut().flat_map(|access| &mut access.slots) {
            self.update([&mut slot.receiver_root, &mut slot.receiver]);
            self.update([&mut slot.holder_root, &mut slot.holder]);
            self.update([&mut slot.transition_root, &mut slot.transition]);
            self.update(slot.chain.iter_mut().flatten().flat_map(|(root, shape)| [root, shape]));
            self.sample(&mut slot.accessor);
        }
        for define in &mut method.defines {
            self.update([&mut define.local, &mut define.constructor, &mut define.prototype]);
        }
        method.normalize();
    }

    fn root(&self, root: &mut Root) {
        self.edges(&mut root.edges);
        self.rekey(&mut root.children, |child| self.edges(&mut child.edges));
    }

    fn edges(&self, edges: &mut Vec<Type>) {
        self.update(&mut *edges);
        sort_unique(edges, |&edge| edge);
    }

    fn rekey<V>(&self, map: &mut BTreeMap<Type, V>, update: impl Fn(&mut V)) {
        map.values_mut().for_each(update);
        if map.keys().any(|&ty| self.of(ty) != ty) {
            *map = take(map).into_iter().map(|(ty, value)| (self.of(ty), value)).collect();
        }
    }
}
