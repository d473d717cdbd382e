//! Seeded random profiles that use everything their format can store.

use fastrand::Rng;
use updraft_ark::dynamic_ap::{
    Child, Class, Define, Dialect, Format, Kind, Method, Mode, Place, Profile, Property, Root,
    Sample, Scalar, Slot, Transition, Tree, Type, Width,
};
use updraft_ark::{Text, static_ap};

pub(crate) fn formats() -> impl Iterator<Item = Format> {
    Dialect::ALL.iter().flat_map(|&dialect| {
        [Width::Bits64, Width::Bits32].map(|width| Format::new(dialect, width))
    })
}

struct Generator {
    random: Rng,
    dialect: Dialect,
    abc_ids: Vec<u32>,
}

pub(crate) fn dynamic(format: Format, seed: u64) -> Profile {
    let mut profile = Profile::new(format);
    let mut random = Rng::with_seed(seed);
    let mut files = [("entry/ets/modules.abc", 11), ("/system/a.abc", 22), ("/system/b.abc", 33)];
    random.shuffle(&mut files);
    let abc_ids = files.map(|(path, checksum)| profile.add_abc(path, checksum).unwrap()).to_vec();
    let mut this = Generator { random, dialect: format.dialect, abc_ids };
    for _ in 0..this.random.usize(..6) {
        let ty = Type::new(Kind::RECORD, this.abc(), this.random.u32(1..5));
        let name = format!("module{}", ty.id());
        let methods = this.many(1..5, |this| (this.random.u32(..12), this.method()));
        profile.add_record(ty, name).methods.extend(methods);
    }
    for _ in 0..this.random.usize(..4) {
        if format.dialect == Dialect::V8 {
            let properties = [(); 3].map(|()| this.properties());
            let class = Class {
                superclass: this.random.i32(..),
                elements_kind: this.random.u8(..),
                properties,
            };
            profile.classes.insert(this.random.i32(-3..3), class);
        } else {
            profile.trees.insert(this.ty().with_root(true), this.tree());
        }
        if format.dialect >= Dialect::V14 {
            let [before, base_root, base, instance, prototype] = [(); 5].map(|()| this.ty());
            profile.add_transition(before, Transition::new(base_root, base, instance, prototype));
        }
    }
    profile
}

impl Generator {
    fn many<T>(
        &mut self,
        count: std::ops::Range<usize>,
        mut make: impl FnMut(&mut Self) -> T,
    ) -> Vec<T> {
        (0..self.random.usize(count)).map(|_| make(self)).collect()
    }

    fn abc(&mut self) -> u32 {
        *self.random.choice(&self.abc_ids).unwrap()
    }

    fn name(&mut self) -> Text {
        let names: [&[u8]; 6] =
            [b"", b"x", b"four", b"sixteen_letters_", "名称".as_bytes(), b"\xff\x1b\n"];
        self.random.choice(names).unwrap().into()
    }

    fn ty(&mut self) -> Type {
        let id = self.random.choice([1, 2, 3, 900, u32::MAX]).unwrap();
        if self.dialect == Dialect::V8 {
            return Type::new(Kind::CLASS, 0, id);
        }
        let kind = match Kind(self.random.u8(..13)) {
            Kind::ARRAY_LITERAL if self.dialect < Dialect::V14 => return Type::NONE,
            kind => kind,
        };
        let out_of_bounds = self.dialect >= Dialect::V13 && self.random.bool();
        Type::new(kind, self.abc(), id)
            .with_root(self.random.bool())
            .with_out_of_bounds(out_of_bounds)
    }

    fn sample(&mut self) -> Sample {
        if self.random.bool() {
            Sample::Type(self.ty())
        } else {
            Sample::Primitive(self.random.u32(..) | 1)
        }
    }

    fn slot(&mut self) -> Slot {
        let mut slot = Slot::new(self.ty());
        if self.dialect == Dialect::V8 {
            slot.place = self
                .random
                .choice([Place::Local, Place::Prototype, Place::Constructor, Place::Element])
                .unwrap();
            return slot;
        }
        [
            slot.receiver_root,
            slot.holder_root,
            slot.holder,
            slot.transition_root,
            slot.transition,
        ] = [(); 5].map(|()| self.ty());
        if self.dialect > Dialect::V12 {
            slot.accessor = self.sample();
        }
        slot.chain =
            self.random.bool().then(|| self.many(0..4, |this| (this.ty(), this.ty())).into());
        slot
    }

    fn define(&mut self) -> Define {
        let mut define = Define::new(self.random.u32(..4), self.ty());
        if self.dialect == Dialect::V8 {
            define.superclass = self.ty();
        } else {
            (define.constructor, define.prototype) = (self.ty(), self.ty());
            (define.elements_length, define.elements_kind) =
                (self.random.u32(..9), self.random.u8(..32));
            define.space = self.random.u32(..30);
        }
        define
    }

    fn method(&mut self) -> Method {
        let mode = if self.random.bool() { Mode::Call } else { Mode::Hotness };
        let mut method = Method::new(self.name(), self.random.u32(..), mode, self.random.u32(1..9));
        for _ in 0..self.random.usize(..9) {
            let offset = self.random.u32(..4);
            match self.random.u8(..4) {
                0 => method.add_scalar(Scalar { offset, sample: self.sample() }, self.dialect),
                1 => method.add_define(self.define(), self.dialect),
                _ => method.add_slot(offset / 2, self.slot(), self.dialect),
            }
        }
        method
    }

    fn property(&mut self) -> Property {
        Property { key: self.name(), handler: self.random.u32(..1 << 14) }
    }

    fn properties(&mut self) -> Vec<Property> {
        self.many(0..4, Self::property)
    }

    fn edges(&mut self) -> Vec<Type> {
        let edges: std::collections::BTreeSet<Type> =
            self.many(0..3, Self::ty).into_iter().collect();
        edges.into_iter().collect()
    }

    fn tree(&mut self) -> Tree {
        let child = |this: &mut Self| {
            let (ty, mut child) = (this.ty(), Child::new(this.property()));
            child.edges = this.edges();
            (ty, child)
        };
        let root = self.random.bool().then(|| {
            let mut root = Root::new(self.random.u8(..), self.random.u32(..), self.properties());
            root.edges = self.edges();
            root.children = self.many(0..4, child).into_iter().collect();
            root
        });
        Tree::new(self.ty(), root)
    }
}

/// A run of one imaginary build, with its files in any order and its records unsorted.
pub(crate) fn statics(random: &mut Rng) -> static_ap::Profile {
    use static_ap::{Branch, InlineCache, Method, Profile, Receiver, Throw};
    let mut names = vec!["/app/a.abc", "/app/b.abc", "/boot/c*.abc", "名.abc"];
    random.shuffle(&mut names);
    names.truncate(random.usize(1..5));
    let mut profile = Profile::default();
    profile.class_context =
        names.iter().map(|name| format!("{name}*{:08x}:", name.len())).collect::<String>().into();
    profile.file_names = names.iter().map(|&name| name.into()).collect();
    let count = |random: &mut Rng| random.u64(..) >> random.choice([0, 1, 50, 63]).unwrap();
    for _ in 0..random.usize(1..8) {
        let offset = random.u32(..4);
        let mut method = Method::new(100 + offset);
        for _ in 0..random.usize(..8) {
            let pc = random.u32(..3);
            let receiver =
                |random: &mut Rng| Receiver { class: random.u32(1..3), file: random.i32(-1..4) };
            match random.u8(..3) {
                0 => method.branches.push(Branch {
                    pc,
                    taken: count(random),
                    not_taken: count(random),
                }),
                1 => method.throws.push(Throw { pc, count: count(random) }),
                _ => {
                    let length = random.choice([0, 1, 1, 1, 2, 2, 3, 4, 5]).unwrap();
                    let receivers: Vec<_> = (0..length).map(|_| receiver(random)).collect();
                    method.inline_caches.push(InlineCache::new(pc, &receivers));
                }
            }
        }
        profile
            .files
            .entry(random.i32(0..names.len() as i32))
            .or_default()
            .methods
            .insert(offset, method);
    }
    profile
}
