//! What each library exports, read from its source.
//!
//! The lint `unreachable_pub` makes every `pub` item an export. Each is re-exported by the nearest
//! public module, so private modules are no part of a fact.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use quote::ToTokens;
use syn::{Attribute, Fields, FnArg, ImplItem, Item, Signature, TraitItem, UseTree, Visibility};
use updraft_testkit::promises::assert_kept;

use crate::snapshot;

#[derive(Default)]
struct Exports {
    facts: Vec<String>,
    types: BTreeSet<String>,
    /// Each with its type, which may turn out to be private.
    implementations: Vec<(String, String)>,
}

fn text(tokens: impl ToTokens) -> String {
    let spaced = tokens.to_token_stream().to_string();
    let tight = [" :: ", " < ", " >", " ,", "& ", " (", " ;"].into_iter();
    tight.fold(spaced, |text, gap| text.replace(gap, gap.trim())).replace("crate::", "")
}

fn is_public(visibility: &Visibility) -> bool {
    matches!(visibility, Visibility::Public(_))
}

fn has(attributes: &[Attribute], wanted: &str) -> bool {
    attributes.iter().any(|attribute| text(&attribute.meta) == wanted)
}

/// Without the parameters' names, which callers do not see.
fn signature(function: &Signature) -> String {
    let parameters = function.inputs.iter().map(|parameter| match parameter {
        FnArg::Receiver(receiver) => text(&receiver.ty),
        FnArg::Typed(typed) => text(&typed.ty),
    });
    let Signature { constness, unsafety, ident, generics, output, .. } = function;
    let (parameters, bounds) = (Vec::from_iter(parameters).join(", "), &generics.where_clause);
    let tail = text(quote::quote!(#output #bounds #constness #unsafety));
    format!("{ident}{}({parameters}) {tail}", text(generics)).trim_end().into()
}

impl Exports {
    fn read_module(&mut self, file: &Path, folder: &Path, module: &str) {
        for item in syn::parse_file(&fs::read_to_string(file).unwrap()).unwrap().items {
            match item {
                Item::Mod(inner) if !has(&inner.attrs, "cfg(test)") => {
                    let folder = folder.join(inner.ident.to_string());
                    let files = [folder.join("mod.rs"), folder.with_extension("rs")];
                    let public = is_public(&inner.vis).then(|| format!("::{}", inner.ident));
                    let module = format!("{module}{}", public.unwrap_or_default());
                    for file in files.iter().filter(|file| file.exists()) {
                        self.read_module(file, &folder, &module);
                    }
                }
                item => self.add_item(item, module),
            }
        }
    }

    fn add_item(&mut self, item: Item, module: &str) {
        let fact = match item {
            Item::Fn(it) if is_public(&it.vis) => signature(&it.sig),
            Item::Const(it) if is_public(&it.vis) => format!("{}: {}", it.ident, text(it.ty)),
            Item::Type(it) if is_public(&it.vis) => format!("{} = {}", it.ident, text(it.ty)),
            Item::Use(it) if is_public(&it.vis) => return self.add_names(&it.tree, module),
            Item::Impl(it) => return self.add_implementation(&it, module),
            Item::Struct(it) if is_public(&it.vis) => {
                let name = self.add_type(module, &it.ident, &it.generics, &it.attrs);
                return self.add_fields(&name, &it.fields, &it.attrs, |it| is_public(&it.vis));
            }
            Item::Enum(it) if is_public(&it.vis) => {
                let name = self.add_type(module, &it.ident, &it.generics, &it.attrs);
                for variant in &it.variants {
                    let name = format!("{name}::{}", variant.ident);
                    self.add_fields(&name, &variant.fields, &variant.attrs, |_| true);
                }
                let closed = !has(&it.attrs, "non_exhaustive");
                self.facts
                    .extend(closed.then(|| format!("{name} has {} variants", it.variants.len())));
                return;
            }
            Item::Trait(it) if is_public(&it.vis) => {
                let mut required = Vec::new();
                for member in &it.items {
                    let TraitItem::Fn(method) = member else { continue };
                    self.facts.push(format!("{module}::{}::{}", it.ident, signature(&method.sig)));
                    required.extend(method.default.is_none().then(|| method.sig.ident.to_string()));
                }
                format!("{} requires {required:?} {}", it.ident, text(it.supertraits))
            }
            _ => return,
        };
        self.facts.push(format!("{module}::{}", fact.trim_end()));
    }

    fn add_names(&mut self, tree: &UseTree, module: &str) {
        match tree {
            UseTree::Path(path) => self.add_names(&path.tree, module),
            UseTree::Group(group) => group.items.iter().for_each(|it| self.add_names(it, module)),
            name => self.facts.push(format!("{module}::{}", text(name))),
        }
    }

    fn add_type(
        &mut self,
        module: &str,
        name: &syn::Ident,
        generics: &syn::Generics,
        attributes: &[Attribute],
    ) -> String {
        self.types.insert(name.to_string());
        let name = format!("{module}::{name}");
        self.facts.push(format!("{name}{}", text(generics)));
        for derive in attributes.iter().filter(|attribute| attribute.path().is_ident("derive")) {
            let each = derive.parse_nested_meta(|it| {
                self.facts.push(format!("{name} is {}", text(it.path.segments.last())));
                Ok(())
            });
            each.unwrap();
        }
        name
    }

    fn add_fields(
        &mut self,
        owner: &str,
        fields: &Fields,
        attributes: &[Attribute],
        is_shown: fn(&syn::Field) -> bool,
    ) {
        for (member, field) in fields.members().zip(fields).filter(|(_, field)| is_shown(field)) {
            self.facts.push(format!("{owner}.{}: {}", text(member), text(&field.ty)));
        }
        // Users can then write out every field, so one more would break them.
        if fields.iter().all(is_shown) && !has(attributes, "non_exhaustive") {
            self.facts.push(format!("{owner} has {} fields", fields.len()));
        }
    }

    fn add_implementation(&mut self, block: &syn::ItemImpl, module: &str) {
        let whole = text(&block.self_ty);
        let name = whole.split('<').next().unwrap_or_default().to_owned();
        if let Some((_, path, _)) = &block.trait_ {
            let fact = format!("{module}::{name} is {}", text(path.segments.last()));
            self.implementations.push((name.clone(), fact));
        }
        for member in &block.items {
            let fact = match member {
                ImplItem::Fn(it) if is_public(&it.vis) => signature(&it.sig),
                ImplItem::Const(it) if is_public(&it.vis) => {
                    format!("{}: {}", it.ident, text(&it.ty))
                }
                _ => continue,
            };
            self.facts.push(format!("{module}::{name}::{fact}"));
        }
    }
}

#[test]
fn every_library_keeps_its_exports() {
    let mut facts = Vec::new();
    for entry in fs::read_dir(Path::new(env!("CARGO_MANIFEST_DIR")).join("..")).unwrap() {
        let (folder, mut exports) = (entry.unwrap().path(), Exports::default());
        let (name, source) = (folder.file_name().unwrap().to_str().unwrap(), folder.join("src"));
        let manifest = fs::read_to_string(folder.join("Cargo.toml")).unwrap();
        // The C library has a snapshot of its own.
        if !manifest.contains("publish = false") && !["updraft", "runtime-c"].contains(&name) {
            exports.read_module(&source.join("lib.rs"), &source, name);
        }
        let public = exports.implementations.into_iter().filter(|it| exports.types.contains(&it.0));
        facts.extend(public.map(|(_, fact)| fact).chain(exports.facts));
    }
    assert_kept(&snapshot("exports.txt"), facts);
}
