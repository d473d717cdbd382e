// What each library crate exports. If a line does not compile, the change breaks a promise: keep
// the old behaviour, and add the new beside it. See docs/compatibility.md.

macro_rules! promise {
    ($subject:literal: $($code:item)*) => {
        const _: () = { $($code)* };
    };
}

fn any<T>() -> T {
    unreachable!("a promise is compiled and never run")
}

promise! { "ark::ReadError": fn check (it: updraft_ark::ReadError) { let _: updraft_io::ReadError = it; } }
promise! { "ark::Text is Clone": fn check () where updraft_ark::Text: Clone { } }
promise! { "ark::Text is Debug": fn check () where updraft_ark::Text: std::fmt::Debug { } }
promise! { "ark::Text is Default": fn check () where updraft_ark::Text: Default { } }
promise! { "ark::Text is Deref": fn check () where updraft_ark::Text: std::ops::Deref<Target = [u8]> { } }
promise! { "ark::Text is Deserialize<'de>": fn check<'de> () { fn needs<'de> () where updraft_ark::Text: serde::Deserialize<'de> { } needs::<> (); } }
promise! { "ark::Text is Display": fn check () where updraft_ark::Text: std::fmt::Display { } }
promise! { "ark::Text is Eq": fn check () where updraft_ark::Text: Eq { } }
promise! { "ark::Text is From<&[u8]>": fn check<'this> () { fn needs<'this> () where updraft_ark::Text: From<&'this [u8]> { } needs::<> (); } }
promise! { "ark::Text is From<&str>": fn check<'this> () { fn needs<'this> () where updraft_ark::Text: From<&'this str> { } needs::<> (); } }
promise! { "ark::Text is From<String>": fn check () where updraft_ark::Text: From<String> { } }
promise! { "ark::Text is From<Vec<u8>>": fn check () where updraft_ark::Text: From<Vec<u8>> { } }
promise! { "ark::Text is Hash": fn check () where updraft_ark::Text: std::hash::Hash { } }
promise! { "ark::Text is Ord": fn check () where updraft_ark::Text: Ord { } }
promise! { "ark::Text is PartialEq": fn check () where updraft_ark::Text: PartialEq { } }
promise! { "ark::Text is PartialOrd": fn check () where updraft_ark::Text: PartialOrd { } }
promise! { "ark::Text is Serialize": fn check () where updraft_ark::Text: serde::Serialize { } }
promise! { "ark::Text on threads": fn check () where updraft_ark::Text: Send + Sync { } }
promise! { "ark::Text": fn check (_: &updraft_ark::Text) { } }
promise! { "ark::WriteError is Clone": fn check () where updraft_ark::WriteError: Clone { } }
promise! { "ark::WriteError is Debug": fn check () where updraft_ark::WriteError: std::fmt::Debug { } }
promise! { "ark::WriteError is Eq": fn check () where updraft_ark::WriteError: Eq { } }
promise! { "ark::WriteError is Error": fn check () where updraft_ark::WriteError: std::error::Error { } }
promise! { "ark::WriteError is PartialEq": fn check () where updraft_ark::WriteError: PartialEq { } }
promise! { "ark::WriteError on threads": fn check () where updraft_ark::WriteError: Send + Sync { } }
promise! { "ark::WriteError": fn check (_: &updraft_ark::WriteError) { } }
promise! { "ark::WriteError::kind": fn check<'this> (a0: &'this updraft_ark::WriteError) -> updraft_ark::WriteErrorKind {<updraft_ark::WriteError>::kind (a0) } }
promise! { "ark::WriteErrorKind is Clone": fn check () where updraft_ark::WriteErrorKind: Clone { } }
promise! { "ark::WriteErrorKind is Copy": fn check () where updraft_ark::WriteErrorKind: Copy { } }
promise! { "ark::WriteErrorKind is Debug": fn check () where updraft_ark::WriteErrorKind: std::fmt::Debug { } }
promise! { "ark::WriteErrorKind is Eq": fn check () where updraft_ark::WriteErrorKind: Eq { } }
promise! { "ark::WriteErrorKind is PartialEq": fn check () where updraft_ark::WriteErrorKind: PartialEq { } }
promise! { "ark::WriteErrorKind on threads": fn check () where updraft_ark::WriteErrorKind: Send + Sync { } }
promise! { "ark::WriteErrorKind": fn check (_: &updraft_ark::WriteErrorKind) { } }
promise! { "ark::WriteErrorKind::Empty has 0 fields": fn check () { let _: updraft_ark::WriteErrorKind = updraft_ark::WriteErrorKind::Empty; } }
promise! { "ark::WriteErrorKind::InvalidName has 0 fields": fn check () { let _: updraft_ark::WriteErrorKind = updraft_ark::WriteErrorKind::InvalidName; } }
promise! { "ark::WriteErrorKind::OtherDialect has 0 fields": fn check () { let _: updraft_ark::WriteErrorKind = updraft_ark::WriteErrorKind::OtherDialect; } }
promise! { "ark::WriteErrorKind::TooLarge has 0 fields": fn check () { let _: updraft_ark::WriteErrorKind = updraft_ark::WriteErrorKind::TooLarge; } }
promise! { "ark::abc::AbcFile is Debug": fn check () where updraft_ark::abc::AbcFile: std::fmt::Debug { } }
promise! { "ark::abc::AbcFile on threads": fn check () where updraft_ark::abc::AbcFile: Send + Sync { } }
promise! { "ark::abc::AbcFile": fn check (_: &updraft_ark::abc::AbcFile) { } }
promise! { "ark::abc::AbcFile::checksum": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile) -> u32 {<updraft_ark::abc::AbcFile>::checksum (a0) } }
promise! { "ark::abc::AbcFile::class": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile, a1: u32) -> Option<&'this updraft_ark::abc::Class> {<updraft_ark::abc::AbcFile>::class (a0, a1) } }
promise! { "ark::abc::AbcFile::classes": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile) -> &'this [updraft_ark::abc::Class] {<updraft_ark::abc::AbcFile>::classes (a0) } }
promise! { "ark::abc::AbcFile::code": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile, a1: &updraft_ark::abc::Method) -> Option<&'this [u8]> {<updraft_ark::abc::AbcFile>::code (a0, a1) } }
promise! { "ark::abc::AbcFile::describe": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile, a1: &updraft_ark::abc::Method, a2: &updraft_ark::abc::Instruction) -> String {<updraft_ark::abc::AbcFile>::describe (a0, a1, a2) } }
promise! { "ark::abc::AbcFile::from_bytes": fn check (a0: Vec<u8>) -> Result<updraft_ark::abc::AbcFile, updraft_io::ReadError> {<updraft_ark::abc::AbcFile>::from_bytes (a0) } }
promise! { "ark::abc::AbcFile::instruction_at": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile, a1: &updraft_ark::abc::Method, a2: u32) -> Option<updraft_ark::abc::Instruction> {<updraft_ark::abc::AbcFile>::instruction_at (a0, a1, a2) } }
promise! { "ark::abc::AbcFile::instructions": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile, a1: &updraft_ark::abc::Method) -> Option<Vec<updraft_ark::abc::Instruction>> {<updraft_ark::abc::AbcFile>::instructions (a0, a1) } }
promise! { "ark::abc::AbcFile::is_static": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile) -> bool {<updraft_ark::abc::AbcFile>::is_static (a0) } }
promise! { "ark::abc::AbcFile::is_verified": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile) -> bool {<updraft_ark::abc::AbcFile>::is_verified (a0) } }
promise! { "ark::abc::AbcFile::lines": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile, a1: &updraft_ark::abc::Method) -> Result<updraft_ark::abc::Lines, updraft_io::ReadError> {<updraft_ark::abc::AbcFile>::lines (a0, a1) } }
promise! { "ark::abc::AbcFile::method": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile, a1: u32) -> Option<&'this updraft_ark::abc::Method> {<updraft_ark::abc::AbcFile>::method (a0, a1) } }
promise! { "ark::abc::AbcFile::method_checksum": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile, a1: &updraft_ark::abc::Method) -> Option<u32> {<updraft_ark::abc::AbcFile>::method_checksum (a0, a1) } }
promise! { "ark::abc::AbcFile::signature": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile, a1: &updraft_ark::abc::Method) -> Result<updraft_ark::Text, updraft_io::ReadError> {<updraft_ark::abc::AbcFile>::signature (a0, a1) } }
promise! { "ark::abc::AbcFile::version": fn check<'this> (a0: &'this updraft_ark::abc::AbcFile) -> [u8; 4] {<updraft_ark::abc::AbcFile>::version (a0) } }
promise! { "ark::abc::Class is Clone": fn check () where updraft_ark::abc::Class: Clone { } }
promise! { "ark::abc::Class is Debug": fn check () where updraft_ark::abc::Class: std::fmt::Debug { } }
promise! { "ark::abc::Class is Eq": fn check () where updraft_ark::abc::Class: Eq { } }
promise! { "ark::abc::Class is PartialEq": fn check () where updraft_ark::abc::Class: PartialEq { } }
promise! { "ark::abc::Class on threads": fn check () where updraft_ark::abc::Class: Send + Sync { } }
promise! { "ark::abc::Class": fn check (_: &updraft_ark::abc::Class) { } }
promise! { "ark::abc::Class.descriptor": fn check (it: &updraft_ark::abc::Class) { if let updraft_ark::abc::Class { descriptor: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::abc::Class.is_foreign": fn check (it: &updraft_ark::abc::Class) { if let updraft_ark::abc::Class { is_foreign: it, .. } = it { let _: * const bool = it; } } }
promise! { "ark::abc::Class.methods": fn check (it: &updraft_ark::abc::Class) { if let updraft_ark::abc::Class { methods: it, .. } = it { let _: * const Vec<updraft_ark::abc::Method> = it; } } }
promise! { "ark::abc::Class.offset": fn check (it: &updraft_ark::abc::Class) { if let updraft_ark::abc::Class { offset: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::abc::Instruction is Clone": fn check () where updraft_ark::abc::Instruction: Clone { } }
promise! { "ark::abc::Instruction is Copy": fn check () where updraft_ark::abc::Instruction: Copy { } }
promise! { "ark::abc::Instruction is Debug": fn check () where updraft_ark::abc::Instruction: std::fmt::Debug { } }
promise! { "ark::abc::Instruction is Display": fn check () where updraft_ark::abc::Instruction: std::fmt::Display { } }
promise! { "ark::abc::Instruction on threads": fn check () where updraft_ark::abc::Instruction: Send + Sync { } }
promise! { "ark::abc::Instruction": fn check (_: &updraft_ark::abc::Instruction) { } }
promise! { "ark::abc::Instruction.pc": fn check (it: &updraft_ark::abc::Instruction) { if let updraft_ark::abc::Instruction { pc: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::abc::Instruction::mnemonic": fn check<'this> (a0: &'this updraft_ark::abc::Instruction) -> &'static str {<updraft_ark::abc::Instruction>::mnemonic (a0) } }
promise! { "ark::abc::Instruction::site_kind": fn check<'this> (a0: &'this updraft_ark::abc::Instruction) -> Option<updraft_ark::abc::SiteKind> {<updraft_ark::abc::Instruction>::site_kind (a0) } }
promise! { "ark::abc::Lines is Clone": fn check () where updraft_ark::abc::Lines: Clone { } }
promise! { "ark::abc::Lines is Debug": fn check () where updraft_ark::abc::Lines: std::fmt::Debug { } }
promise! { "ark::abc::Lines is Default": fn check () where updraft_ark::abc::Lines: Default { } }
promise! { "ark::abc::Lines is Eq": fn check () where updraft_ark::abc::Lines: Eq { } }
promise! { "ark::abc::Lines is PartialEq": fn check () where updraft_ark::abc::Lines: PartialEq { } }
promise! { "ark::abc::Lines on threads": fn check () where updraft_ark::abc::Lines: Send + Sync { } }
promise! { "ark::abc::Lines": fn check (_: &updraft_ark::abc::Lines) { } }
promise! { "ark::abc::Lines.file": fn check (it: &updraft_ark::abc::Lines) { if let updraft_ark::abc::Lines { file: it, .. } = it { let _: * const Option<updraft_ark::Text> = it; } } }
promise! { "ark::abc::Lines::first_line": fn check<'this> (a0: &'this updraft_ark::abc::Lines) -> Option<u32> {<updraft_ark::abc::Lines>::first_line (a0) } }
promise! { "ark::abc::Lines::line": fn check<'this> (a0: &'this updraft_ark::abc::Lines, a1: u32) -> Option<u32> {<updraft_ark::abc::Lines>::line (a0, a1) } }
promise! { "ark::abc::Method is Clone": fn check () where updraft_ark::abc::Method: Clone { } }
promise! { "ark::abc::Method is Debug": fn check () where updraft_ark::abc::Method: std::fmt::Debug { } }
promise! { "ark::abc::Method is Eq": fn check () where updraft_ark::abc::Method: Eq { } }
promise! { "ark::abc::Method is PartialEq": fn check () where updraft_ark::abc::Method: PartialEq { } }
promise! { "ark::abc::Method on threads": fn check () where updraft_ark::abc::Method: Send + Sync { } }
promise! { "ark::abc::Method": fn check (_: &updraft_ark::abc::Method) { } }
promise! { "ark::abc::Method.class": fn check (it: &updraft_ark::abc::Method) { if let updraft_ark::abc::Method { class: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::abc::Method.name": fn check (it: &updraft_ark::abc::Method) { if let updraft_ark::abc::Method { name: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::abc::Method.offset": fn check (it: &updraft_ark::abc::Method) { if let updraft_ark::abc::Method { offset: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::abc::PackageError is Debug": fn check () where updraft_ark::abc::PackageError: std::fmt::Debug { } }
promise! { "ark::abc::PackageError is Error": fn check () where updraft_ark::abc::PackageError: std::error::Error { } }
promise! { "ark::abc::PackageError on threads": fn check () where updraft_ark::abc::PackageError: Send + Sync { } }
promise! { "ark::abc::PackageError": fn check (_: &updraft_ark::abc::PackageError) { } }
promise! { "ark::abc::PackageError::Archive has 1 fields": fn check () { let _: updraft_ark::abc::PackageError = updraft_ark::abc::PackageError::Archive (any ()); } }
promise! { "ark::abc::PackageError::Archive.0": fn check (it: &updraft_ark::abc::PackageError) { if let updraft_ark::abc::PackageError::Archive { 0: it, .. } = it { let _: * const String = it; } } }
promise! { "ark::abc::PackageError::Entry has 2 fields": fn check () { let _: updraft_ark::abc::PackageError = updraft_ark::abc::PackageError::Entry { entry: any (), cause: any () }; } }
promise! { "ark::abc::PackageError::Entry.cause": fn check (it: &updraft_ark::abc::PackageError) { if let updraft_ark::abc::PackageError::Entry { cause: it, .. } = it { let _: * const updraft_io::ReadError = it; } } }
promise! { "ark::abc::PackageError::Entry.entry": fn check (it: &updraft_ark::abc::PackageError) { if let updraft_ark::abc::PackageError::Entry { entry: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::abc::SiteKind is Clone": fn check () where updraft_ark::abc::SiteKind: Clone { } }
promise! { "ark::abc::SiteKind is Copy": fn check () where updraft_ark::abc::SiteKind: Copy { } }
promise! { "ark::abc::SiteKind is Debug": fn check () where updraft_ark::abc::SiteKind: std::fmt::Debug { } }
promise! { "ark::abc::SiteKind is Eq": fn check () where updraft_ark::abc::SiteKind: Eq { } }
promise! { "ark::abc::SiteKind is PartialEq": fn check () where updraft_ark::abc::SiteKind: PartialEq { } }
promise! { "ark::abc::SiteKind on threads": fn check () where updraft_ark::abc::SiteKind: Send + Sync { } }
promise! { "ark::abc::SiteKind": fn check (_: &updraft_ark::abc::SiteKind) { } }
promise! { "ark::abc::SiteKind::Branch has 0 fields": fn check () { let _: updraft_ark::abc::SiteKind = updraft_ark::abc::SiteKind::Branch; } }
promise! { "ark::abc::SiteKind::Call has 0 fields": fn check () { let _: updraft_ark::abc::SiteKind = updraft_ark::abc::SiteKind::Call; } }
promise! { "ark::abc::SiteKind::Throw has 0 fields": fn check () { let _: updraft_ark::abc::SiteKind = updraft_ark::abc::SiteKind::Throw; } }
promise! { "ark::abc::SourceNames is Debug": fn check () where updraft_ark::abc::SourceNames: std::fmt::Debug { } }
promise! { "ark::abc::SourceNames on threads": fn check () where updraft_ark::abc::SourceNames: Send + Sync { } }
promise! { "ark::abc::SourceNames": fn check (_: &updraft_ark::abc::SourceNames) { } }
promise! { "ark::abc::SourceNames::get": fn check<'this> (a0: &'this updraft_ark::abc::SourceNames, a1: u32) -> Option<&'this updraft_ark::Text> {<updraft_ark::abc::SourceNames>::get (a0, a1) } }
promise! { "ark::abc::SourceNames::of": fn check (a0: &updraft_ark::abc::AbcFile) -> updraft_ark::abc::SourceNames {<updraft_ark::abc::SourceNames>::of (a0) } }
promise! { "ark::abc::base_name": fn check (a0: &[u8]) -> &[u8] { updraft_ark::abc::base_name (a0) } }
promise! { "ark::abc::is_abc": fn check (a0: &[u8]) -> bool { updraft_ark::abc::is_abc (a0) } }
promise! { "ark::abc::is_package": fn check (a0: &[u8]) -> bool { updraft_ark::abc::is_package (a0) } }
promise! { "ark::abc::read_package": fn check (a0: &[u8]) -> Result<Vec<(updraft_ark::Text, updraft_ark::abc::AbcFile)>, updraft_ark::abc::PackageError> { updraft_ark::abc::read_package (a0) } }
promise! { "ark::abc::source_names": fn check (a0: &[&updraft_ark::Text]) -> Vec<updraft_ark::Text> { updraft_ark::abc::source_names (a0) } }
promise! { "ark::abc::type_name": fn check (a0: &[u8]) -> updraft_ark::Text { updraft_ark::abc::type_name (a0) } }
promise! { "ark::dynamic_ap::AbcChecksum is Clone": fn check () where updraft_ark::dynamic_ap::AbcChecksum: Clone { } }
promise! { "ark::dynamic_ap::AbcChecksum is Copy": fn check () where updraft_ark::dynamic_ap::AbcChecksum: Copy { } }
promise! { "ark::dynamic_ap::AbcChecksum is Debug": fn check () where updraft_ark::dynamic_ap::AbcChecksum: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::AbcChecksum is Deserialize": fn check () where updraft_ark::dynamic_ap::AbcChecksum: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::AbcChecksum is Eq": fn check () where updraft_ark::dynamic_ap::AbcChecksum: Eq { } }
promise! { "ark::dynamic_ap::AbcChecksum is Ord": fn check () where updraft_ark::dynamic_ap::AbcChecksum: Ord { } }
promise! { "ark::dynamic_ap::AbcChecksum is PartialEq": fn check () where updraft_ark::dynamic_ap::AbcChecksum: PartialEq { } }
promise! { "ark::dynamic_ap::AbcChecksum is PartialOrd": fn check () where updraft_ark::dynamic_ap::AbcChecksum: PartialOrd { } }
promise! { "ark::dynamic_ap::AbcChecksum is Serialize": fn check () where updraft_ark::dynamic_ap::AbcChecksum: serde::Serialize { } }
promise! { "ark::dynamic_ap::AbcChecksum on threads": fn check () where updraft_ark::dynamic_ap::AbcChecksum: Send + Sync { } }
promise! { "ark::dynamic_ap::AbcChecksum": fn check (_: &updraft_ark::dynamic_ap::AbcChecksum) { } }
promise! { "ark::dynamic_ap::AbcChecksum.abc": fn check (it: &updraft_ark::dynamic_ap::AbcChecksum) { if let updraft_ark::dynamic_ap::AbcChecksum { abc: it, .. } = it { let _: * const Option<u32> = it; } } }
promise! { "ark::dynamic_ap::AbcChecksum.checksum": fn check (it: &updraft_ark::dynamic_ap::AbcChecksum) { if let updraft_ark::dynamic_ap::AbcChecksum { checksum: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Access is Clone": fn check () where updraft_ark::dynamic_ap::Access: Clone { } }
promise! { "ark::dynamic_ap::Access is Debug": fn check () where updraft_ark::dynamic_ap::Access: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Access is Deserialize": fn check () where updraft_ark::dynamic_ap::Access: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Access is Eq": fn check () where updraft_ark::dynamic_ap::Access: Eq { } }
promise! { "ark::dynamic_ap::Access is PartialEq": fn check () where updraft_ark::dynamic_ap::Access: PartialEq { } }
promise! { "ark::dynamic_ap::Access is Serialize": fn check () where updraft_ark::dynamic_ap::Access: serde::Serialize { } }
promise! { "ark::dynamic_ap::Access on threads": fn check () where updraft_ark::dynamic_ap::Access: Send + Sync { } }
promise! { "ark::dynamic_ap::Access": fn check (_: &updraft_ark::dynamic_ap::Access) { } }
promise! { "ark::dynamic_ap::Access.offset": fn check (it: &updraft_ark::dynamic_ap::Access) { if let updraft_ark::dynamic_ap::Access { offset: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Access.slots": fn check (it: &updraft_ark::dynamic_ap::Access) { if let updraft_ark::dynamic_ap::Access { slots: it, .. } = it { let _: * const Vec<updraft_ark::dynamic_ap::Slot> = it; } } }
promise! { "ark::dynamic_ap::Access::is_megamorphic": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Access) -> bool {<updraft_ark::dynamic_ap::Access>::is_megamorphic (a0) } }
promise! { "ark::dynamic_ap::AotVersion has 1 fields": fn check () { let _: updraft_ark::dynamic_ap::AotVersion = updraft_ark::dynamic_ap::AotVersion (any ()); } }
promise! { "ark::dynamic_ap::AotVersion is Clone": fn check () where updraft_ark::dynamic_ap::AotVersion: Clone { } }
promise! { "ark::dynamic_ap::AotVersion is Copy": fn check () where updraft_ark::dynamic_ap::AotVersion: Copy { } }
promise! { "ark::dynamic_ap::AotVersion is Debug": fn check () where updraft_ark::dynamic_ap::AotVersion: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::AotVersion is Deserialize": fn check () where updraft_ark::dynamic_ap::AotVersion: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::AotVersion is Display": fn check () where updraft_ark::dynamic_ap::AotVersion: std::fmt::Display { } }
promise! { "ark::dynamic_ap::AotVersion is Eq": fn check () where updraft_ark::dynamic_ap::AotVersion: Eq { } }
promise! { "ark::dynamic_ap::AotVersion is Ord": fn check () where updraft_ark::dynamic_ap::AotVersion: Ord { } }
promise! { "ark::dynamic_ap::AotVersion is PartialEq": fn check () where updraft_ark::dynamic_ap::AotVersion: PartialEq { } }
promise! { "ark::dynamic_ap::AotVersion is PartialOrd": fn check () where updraft_ark::dynamic_ap::AotVersion: PartialOrd { } }
promise! { "ark::dynamic_ap::AotVersion is Serialize": fn check () where updraft_ark::dynamic_ap::AotVersion: serde::Serialize { } }
promise! { "ark::dynamic_ap::AotVersion on threads": fn check () where updraft_ark::dynamic_ap::AotVersion: Send + Sync { } }
promise! { "ark::dynamic_ap::AotVersion": fn check (_: &updraft_ark::dynamic_ap::AotVersion) { } }
promise! { "ark::dynamic_ap::AotVersion.0": fn check (it: &updraft_ark::dynamic_ap::AotVersion) { if let updraft_ark::dynamic_ap::AotVersion { 0: it, .. } = it { let _: * const [u8; 4] = it; } } }
promise! { "ark::dynamic_ap::Child is Clone": fn check () where updraft_ark::dynamic_ap::Child: Clone { } }
promise! { "ark::dynamic_ap::Child is Debug": fn check () where updraft_ark::dynamic_ap::Child: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Child is Default": fn check () where updraft_ark::dynamic_ap::Child: Default { } }
promise! { "ark::dynamic_ap::Child is Deserialize": fn check () where updraft_ark::dynamic_ap::Child: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Child is Eq": fn check () where updraft_ark::dynamic_ap::Child: Eq { } }
promise! { "ark::dynamic_ap::Child is PartialEq": fn check () where updraft_ark::dynamic_ap::Child: PartialEq { } }
promise! { "ark::dynamic_ap::Child is Serialize": fn check () where updraft_ark::dynamic_ap::Child: serde::Serialize { } }
promise! { "ark::dynamic_ap::Child on threads": fn check () where updraft_ark::dynamic_ap::Child: Send + Sync { } }
promise! { "ark::dynamic_ap::Child": fn check (_: &updraft_ark::dynamic_ap::Child) { } }
promise! { "ark::dynamic_ap::Child.edges": fn check (it: &updraft_ark::dynamic_ap::Child) { if let updraft_ark::dynamic_ap::Child { edges: it, .. } = it { let _: * const Vec<updraft_ark::dynamic_ap::Type> = it; } } }
promise! { "ark::dynamic_ap::Child.property": fn check (it: &updraft_ark::dynamic_ap::Child) { if let updraft_ark::dynamic_ap::Child { property: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Property = it; } } }
promise! { "ark::dynamic_ap::Child::new": fn check (a0: updraft_ark::dynamic_ap::Property) -> updraft_ark::dynamic_ap::Child {<updraft_ark::dynamic_ap::Child>::new (a0) } }
promise! { "ark::dynamic_ap::Class has 3 fields": fn check () { let _: updraft_ark::dynamic_ap::Class = updraft_ark::dynamic_ap::Class { superclass: any (), elements_kind: any (), properties: any () }; } }
promise! { "ark::dynamic_ap::Class is Clone": fn check () where updraft_ark::dynamic_ap::Class: Clone { } }
promise! { "ark::dynamic_ap::Class is Debug": fn check () where updraft_ark::dynamic_ap::Class: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Class is Default": fn check () where updraft_ark::dynamic_ap::Class: Default { } }
promise! { "ark::dynamic_ap::Class is Deserialize": fn check () where updraft_ark::dynamic_ap::Class: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Class is Eq": fn check () where updraft_ark::dynamic_ap::Class: Eq { } }
promise! { "ark::dynamic_ap::Class is PartialEq": fn check () where updraft_ark::dynamic_ap::Class: PartialEq { } }
promise! { "ark::dynamic_ap::Class is Serialize": fn check () where updraft_ark::dynamic_ap::Class: serde::Serialize { } }
promise! { "ark::dynamic_ap::Class on threads": fn check () where updraft_ark::dynamic_ap::Class: Send + Sync { } }
promise! { "ark::dynamic_ap::Class": fn check (_: &updraft_ark::dynamic_ap::Class) { } }
promise! { "ark::dynamic_ap::Class.elements_kind": fn check (it: &updraft_ark::dynamic_ap::Class) { if let updraft_ark::dynamic_ap::Class { elements_kind: it, .. } = it { let _: * const u8 = it; } } }
promise! { "ark::dynamic_ap::Class.properties": fn check (it: &updraft_ark::dynamic_ap::Class) { if let updraft_ark::dynamic_ap::Class { properties: it, .. } = it { let _: * const [Vec<updraft_ark::dynamic_ap::Property>; 3] = it; } } }
promise! { "ark::dynamic_ap::Class.superclass": fn check (it: &updraft_ark::dynamic_ap::Class) { if let updraft_ark::dynamic_ap::Class { superclass: it, .. } = it { let _: * const i32 = it; } } }
promise! { "ark::dynamic_ap::Conflict is Clone": fn check () where updraft_ark::dynamic_ap::Conflict: Clone { } }
promise! { "ark::dynamic_ap::Conflict is Debug": fn check () where updraft_ark::dynamic_ap::Conflict: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Conflict is Eq": fn check () where updraft_ark::dynamic_ap::Conflict: Eq { } }
promise! { "ark::dynamic_ap::Conflict is Error": fn check () where updraft_ark::dynamic_ap::Conflict: std::error::Error { } }
promise! { "ark::dynamic_ap::Conflict is PartialEq": fn check () where updraft_ark::dynamic_ap::Conflict: PartialEq { } }
promise! { "ark::dynamic_ap::Conflict on threads": fn check () where updraft_ark::dynamic_ap::Conflict: Send + Sync { } }
promise! { "ark::dynamic_ap::Conflict": fn check (_: &updraft_ark::dynamic_ap::Conflict) { } }
promise! { "ark::dynamic_ap::Conflict::Checksum has 3 fields": fn check () { let _: updraft_ark::dynamic_ap::Conflict = updraft_ark::dynamic_ap::Conflict::Checksum { path: any (), ours: any (), theirs: any () }; } }
promise! { "ark::dynamic_ap::Conflict::Checksum.ours": fn check (it: &updraft_ark::dynamic_ap::Conflict) { if let updraft_ark::dynamic_ap::Conflict::Checksum { ours: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Conflict::Checksum.path": fn check (it: &updraft_ark::dynamic_ap::Conflict) { if let updraft_ark::dynamic_ap::Conflict::Checksum { path: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::dynamic_ap::Conflict::Checksum.theirs": fn check (it: &updraft_ark::dynamic_ap::Conflict) { if let updraft_ark::dynamic_ap::Conflict::Checksum { theirs: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Conflict::MovedRecord has 1 fields": fn check () { let _: updraft_ark::dynamic_ap::Conflict = updraft_ark::dynamic_ap::Conflict::MovedRecord { record: any () }; } }
promise! { "ark::dynamic_ap::Conflict::MovedRecord.record": fn check (it: &updraft_ark::dynamic_ap::Conflict) { if let updraft_ark::dynamic_ap::Conflict::MovedRecord { record: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::dynamic_ap::Conflict::NoCommonChecksum has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Conflict = updraft_ark::dynamic_ap::Conflict::NoCommonChecksum; } }
promise! { "ark::dynamic_ap::Conflict::NoCommonRecord has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Conflict = updraft_ark::dynamic_ap::Conflict::NoCommonRecord; } }
promise! { "ark::dynamic_ap::Conflict::is_certain": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Conflict) -> bool {<updraft_ark::dynamic_ap::Conflict>::is_certain (a0) } }
promise! { "ark::dynamic_ap::Define is Clone": fn check () where updraft_ark::dynamic_ap::Define: Clone { } }
promise! { "ark::dynamic_ap::Define is Copy": fn check () where updraft_ark::dynamic_ap::Define: Copy { } }
promise! { "ark::dynamic_ap::Define is Debug": fn check () where updraft_ark::dynamic_ap::Define: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Define is Default": fn check () where updraft_ark::dynamic_ap::Define: Default { } }
promise! { "ark::dynamic_ap::Define is Deserialize": fn check () where updraft_ark::dynamic_ap::Define: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Define is Eq": fn check () where updraft_ark::dynamic_ap::Define: Eq { } }
promise! { "ark::dynamic_ap::Define is PartialEq": fn check () where updraft_ark::dynamic_ap::Define: PartialEq { } }
promise! { "ark::dynamic_ap::Define is Serialize": fn check () where updraft_ark::dynamic_ap::Define: serde::Serialize { } }
promise! { "ark::dynamic_ap::Define on threads": fn check () where updraft_ark::dynamic_ap::Define: Send + Sync { } }
promise! { "ark::dynamic_ap::Define": fn check (_: &updraft_ark::dynamic_ap::Define) { } }
promise! { "ark::dynamic_ap::Define.constructor": fn check (it: &updraft_ark::dynamic_ap::Define) { if let updraft_ark::dynamic_ap::Define { constructor: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Define.elements_kind": fn check (it: &updraft_ark::dynamic_ap::Define) { if let updraft_ark::dynamic_ap::Define { elements_kind: it, .. } = it { let _: * const u8 = it; } } }
promise! { "ark::dynamic_ap::Define.elements_length": fn check (it: &updraft_ark::dynamic_ap::Define) { if let updraft_ark::dynamic_ap::Define { elements_length: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Define.local": fn check (it: &updraft_ark::dynamic_ap::Define) { if let updraft_ark::dynamic_ap::Define { local: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Define.offset": fn check (it: &updraft_ark::dynamic_ap::Define) { if let updraft_ark::dynamic_ap::Define { offset: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Define.prototype": fn check (it: &updraft_ark::dynamic_ap::Define) { if let updraft_ark::dynamic_ap::Define { prototype: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Define.space": fn check (it: &updraft_ark::dynamic_ap::Define) { if let updraft_ark::dynamic_ap::Define { space: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Define.superclass": fn check (it: &updraft_ark::dynamic_ap::Define) { if let updraft_ark::dynamic_ap::Define { superclass: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Define::new": fn check (a0: u32, a1: updraft_ark::dynamic_ap::Type) -> updraft_ark::dynamic_ap::Define {<updraft_ark::dynamic_ap::Define>::new (a0, a1) } }
promise! { "ark::dynamic_ap::Dialect is Clone": fn check () where updraft_ark::dynamic_ap::Dialect: Clone { } }
promise! { "ark::dynamic_ap::Dialect is Copy": fn check () where updraft_ark::dynamic_ap::Dialect: Copy { } }
promise! { "ark::dynamic_ap::Dialect is Debug": fn check () where updraft_ark::dynamic_ap::Dialect: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Dialect is Deserialize": fn check () where updraft_ark::dynamic_ap::Dialect: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Dialect is Eq": fn check () where updraft_ark::dynamic_ap::Dialect: Eq { } }
promise! { "ark::dynamic_ap::Dialect is Ord": fn check () where updraft_ark::dynamic_ap::Dialect: Ord { } }
promise! { "ark::dynamic_ap::Dialect is PartialEq": fn check () where updraft_ark::dynamic_ap::Dialect: PartialEq { } }
promise! { "ark::dynamic_ap::Dialect is PartialOrd": fn check () where updraft_ark::dynamic_ap::Dialect: PartialOrd { } }
promise! { "ark::dynamic_ap::Dialect is Serialize": fn check () where updraft_ark::dynamic_ap::Dialect: serde::Serialize { } }
promise! { "ark::dynamic_ap::Dialect on threads": fn check () where updraft_ark::dynamic_ap::Dialect: Send + Sync { } }
promise! { "ark::dynamic_ap::Dialect": fn check (_: &updraft_ark::dynamic_ap::Dialect) { } }
promise! { "ark::dynamic_ap::Dialect::ALL": fn check () { let _: &[updraft_ark::dynamic_ap::Dialect] = const {<updraft_ark::dynamic_ap::Dialect>::ALL }; } }
promise! { "ark::dynamic_ap::Dialect::V12 has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Dialect = updraft_ark::dynamic_ap::Dialect::V12; } }
promise! { "ark::dynamic_ap::Dialect::V12b has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Dialect = updraft_ark::dynamic_ap::Dialect::V12b; } }
promise! { "ark::dynamic_ap::Dialect::V13 has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Dialect = updraft_ark::dynamic_ap::Dialect::V13; } }
promise! { "ark::dynamic_ap::Dialect::V14 has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Dialect = updraft_ark::dynamic_ap::Dialect::V14; } }
promise! { "ark::dynamic_ap::Dialect::V15 has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Dialect = updraft_ark::dynamic_ap::Dialect::V15; } }
promise! { "ark::dynamic_ap::Dialect::V15b has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Dialect = updraft_ark::dynamic_ap::Dialect::V15b; } }
promise! { "ark::dynamic_ap::Dialect::V16 has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Dialect = updraft_ark::dynamic_ap::Dialect::V16; } }
promise! { "ark::dynamic_ap::Dialect::V8 has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Dialect = updraft_ark::dynamic_ap::Dialect::V8; } }
promise! { "ark::dynamic_ap::Dialect::records_megamorphic_sites": fn check (a0: updraft_ark::dynamic_ap::Dialect) -> bool {<updraft_ark::dynamic_ap::Dialect>::records_megamorphic_sites (a0) } }
promise! { "ark::dynamic_ap::Dialect::version": fn check (a0: updraft_ark::dynamic_ap::Dialect) -> u8 {<updraft_ark::dynamic_ap::Dialect>::version (a0) } }
promise! { "ark::dynamic_ap::Fault is Clone": fn check () where updraft_ark::dynamic_ap::Fault: Clone { } }
promise! { "ark::dynamic_ap::Fault is Copy": fn check () where updraft_ark::dynamic_ap::Fault: Copy { } }
promise! { "ark::dynamic_ap::Fault is Debug": fn check () where updraft_ark::dynamic_ap::Fault: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Fault is Eq": fn check () where updraft_ark::dynamic_ap::Fault: Eq { } }
promise! { "ark::dynamic_ap::Fault is PartialEq": fn check () where updraft_ark::dynamic_ap::Fault: PartialEq { } }
promise! { "ark::dynamic_ap::Fault on threads": fn check () where updraft_ark::dynamic_ap::Fault: Send + Sync { } }
promise! { "ark::dynamic_ap::Fault": fn check (_: &updraft_ark::dynamic_ap::Fault) { } }
promise! { "ark::dynamic_ap::Fault::NoInstruction has 1 fields": fn check () { let _: updraft_ark::dynamic_ap::Fault = updraft_ark::dynamic_ap::Fault::NoInstruction (any ()); } }
promise! { "ark::dynamic_ap::Fault::NoInstruction.0": fn check (it: &updraft_ark::dynamic_ap::Fault) { if let updraft_ark::dynamic_ap::Fault::NoInstruction { 0: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Fault::NoMethod has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Fault = updraft_ark::dynamic_ap::Fault::NoMethod; } }
promise! { "ark::dynamic_ap::Fault::NoType has 1 fields": fn check () { let _: updraft_ark::dynamic_ap::Fault = updraft_ark::dynamic_ap::Fault::NoType (any ()); } }
promise! { "ark::dynamic_ap::Fault::NoType.0": fn check (it: &updraft_ark::dynamic_ap::Fault) { if let updraft_ark::dynamic_ap::Fault::NoType { 0: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Fault::OtherCode has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Fault = updraft_ark::dynamic_ap::Fault::OtherCode; } }
promise! { "ark::dynamic_ap::Fault::OtherModule has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Fault = updraft_ark::dynamic_ap::Fault::OtherModule; } }
promise! { "ark::dynamic_ap::Format is Clone": fn check () where updraft_ark::dynamic_ap::Format: Clone { } }
promise! { "ark::dynamic_ap::Format is Copy": fn check () where updraft_ark::dynamic_ap::Format: Copy { } }
promise! { "ark::dynamic_ap::Format is Debug": fn check () where updraft_ark::dynamic_ap::Format: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Format is Deserialize": fn check () where updraft_ark::dynamic_ap::Format: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Format is Display": fn check () where updraft_ark::dynamic_ap::Format: std::fmt::Display { } }
promise! { "ark::dynamic_ap::Format is Eq": fn check () where updraft_ark::dynamic_ap::Format: Eq { } }
promise! { "ark::dynamic_ap::Format is PartialEq": fn check () where updraft_ark::dynamic_ap::Format: PartialEq { } }
promise! { "ark::dynamic_ap::Format is Serialize": fn check () where updraft_ark::dynamic_ap::Format: serde::Serialize { } }
promise! { "ark::dynamic_ap::Format on threads": fn check () where updraft_ark::dynamic_ap::Format: Send + Sync { } }
promise! { "ark::dynamic_ap::Format": fn check (_: &updraft_ark::dynamic_ap::Format) { } }
promise! { "ark::dynamic_ap::Format.aot_version": fn check (it: &updraft_ark::dynamic_ap::Format) { if let updraft_ark::dynamic_ap::Format { aot_version: it, .. } = it { let _: * const Option<updraft_ark::dynamic_ap::AotVersion> = it; } } }
promise! { "ark::dynamic_ap::Format.dialect": fn check (it: &updraft_ark::dynamic_ap::Format) { if let updraft_ark::dynamic_ap::Format { dialect: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Dialect = it; } } }
promise! { "ark::dynamic_ap::Format.width": fn check (it: &updraft_ark::dynamic_ap::Format) { if let updraft_ark::dynamic_ap::Format { width: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Width = it; } } }
promise! { "ark::dynamic_ap::Format::has_known_aot_version": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Format) -> bool {<updraft_ark::dynamic_ap::Format>::has_known_aot_version (a0) } }
promise! { "ark::dynamic_ap::Format::new": fn check (a0: updraft_ark::dynamic_ap::Dialect, a1: updraft_ark::dynamic_ap::Width) -> updraft_ark::dynamic_ap::Format {<updraft_ark::dynamic_ap::Format>::new (a0, a1) } }
promise! { "ark::dynamic_ap::Kind has 1 fields": fn check () { let _: updraft_ark::dynamic_ap::Kind = updraft_ark::dynamic_ap::Kind (any ()); } }
promise! { "ark::dynamic_ap::Kind is Clone": fn check () where updraft_ark::dynamic_ap::Kind: Clone { } }
promise! { "ark::dynamic_ap::Kind is Copy": fn check () where updraft_ark::dynamic_ap::Kind: Copy { } }
promise! { "ark::dynamic_ap::Kind is Debug": fn check () where updraft_ark::dynamic_ap::Kind: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Kind is Display": fn check () where updraft_ark::dynamic_ap::Kind: std::fmt::Display { } }
promise! { "ark::dynamic_ap::Kind is Eq": fn check () where updraft_ark::dynamic_ap::Kind: Eq { } }
promise! { "ark::dynamic_ap::Kind is Hash": fn check () where updraft_ark::dynamic_ap::Kind: std::hash::Hash { } }
promise! { "ark::dynamic_ap::Kind is Ord": fn check () where updraft_ark::dynamic_ap::Kind: Ord { } }
promise! { "ark::dynamic_ap::Kind is PartialEq": fn check () where updraft_ark::dynamic_ap::Kind: PartialEq { } }
promise! { "ark::dynamic_ap::Kind is PartialOrd": fn check () where updraft_ark::dynamic_ap::Kind: PartialOrd { } }
promise! { "ark::dynamic_ap::Kind on threads": fn check () where updraft_ark::dynamic_ap::Kind: Send + Sync { } }
promise! { "ark::dynamic_ap::Kind": fn check (_: &updraft_ark::dynamic_ap::Kind) { } }
promise! { "ark::dynamic_ap::Kind.0": fn check (it: &updraft_ark::dynamic_ap::Kind) { if let updraft_ark::dynamic_ap::Kind { 0: it, .. } = it { let _: * const u8 = it; } } }
promise! { "ark::dynamic_ap::Kind::ARRAY_LITERAL": fn check () { let _: updraft_ark::dynamic_ap::Kind = const {<updraft_ark::dynamic_ap::Kind>::ARRAY_LITERAL }; } }
promise! { "ark::dynamic_ap::Kind::BUILTIN": fn check () { let _: updraft_ark::dynamic_ap::Kind = const {<updraft_ark::dynamic_ap::Kind>::BUILTIN }; } }
promise! { "ark::dynamic_ap::Kind::CLASS": fn check () { let _: updraft_ark::dynamic_ap::Kind = const {<updraft_ark::dynamic_ap::Kind>::CLASS }; } }
promise! { "ark::dynamic_ap::Kind::CONSTRUCTOR": fn check () { let _: updraft_ark::dynamic_ap::Kind = const {<updraft_ark::dynamic_ap::Kind>::CONSTRUCTOR }; } }
promise! { "ark::dynamic_ap::Kind::MEGAMORPHIC": fn check () { let _: updraft_ark::dynamic_ap::Kind = const {<updraft_ark::dynamic_ap::Kind>::MEGAMORPHIC }; } }
promise! { "ark::dynamic_ap::Kind::METHOD": fn check () { let _: updraft_ark::dynamic_ap::Kind = const {<updraft_ark::dynamic_ap::Kind>::METHOD }; } }
promise! { "ark::dynamic_ap::Kind::OBJECT_LITERAL": fn check () { let _: updraft_ark::dynamic_ap::Kind = const {<updraft_ark::dynamic_ap::Kind>::OBJECT_LITERAL }; } }
promise! { "ark::dynamic_ap::Kind::PROTOTYPE": fn check () { let _: updraft_ark::dynamic_ap::Kind = const {<updraft_ark::dynamic_ap::Kind>::PROTOTYPE }; } }
promise! { "ark::dynamic_ap::Kind::RECORD": fn check () { let _: updraft_ark::dynamic_ap::Kind = const {<updraft_ark::dynamic_ap::Kind>::RECORD }; } }
promise! { "ark::dynamic_ap::MergeError is Clone": fn check () where updraft_ark::dynamic_ap::MergeError: Clone { } }
promise! { "ark::dynamic_ap::MergeError is Debug": fn check () where updraft_ark::dynamic_ap::MergeError: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::MergeError is Eq": fn check () where updraft_ark::dynamic_ap::MergeError: Eq { } }
promise! { "ark::dynamic_ap::MergeError is Error": fn check () where updraft_ark::dynamic_ap::MergeError: std::error::Error { } }
promise! { "ark::dynamic_ap::MergeError is PartialEq": fn check () where updraft_ark::dynamic_ap::MergeError: PartialEq { } }
promise! { "ark::dynamic_ap::MergeError on threads": fn check () where updraft_ark::dynamic_ap::MergeError: Send + Sync { } }
promise! { "ark::dynamic_ap::MergeError": fn check (_: &updraft_ark::dynamic_ap::MergeError) { } }
promise! { "ark::dynamic_ap::MergeError::OtherRelease has 2 fields": fn check () { let _: updraft_ark::dynamic_ap::MergeError = updraft_ark::dynamic_ap::MergeError::OtherRelease { ours: any (), theirs: any () }; } }
promise! { "ark::dynamic_ap::MergeError::OtherRelease.ours": fn check (it: &updraft_ark::dynamic_ap::MergeError) { if let updraft_ark::dynamic_ap::MergeError::OtherRelease { ours: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Format = it; } } }
promise! { "ark::dynamic_ap::MergeError::OtherRelease.theirs": fn check (it: &updraft_ark::dynamic_ap::MergeError) { if let updraft_ark::dynamic_ap::MergeError::OtherRelease { theirs: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Format = it; } } }
promise! { "ark::dynamic_ap::MergeError::OtherWidth has 2 fields": fn check () { let _: updraft_ark::dynamic_ap::MergeError = updraft_ark::dynamic_ap::MergeError::OtherWidth { ours: any (), theirs: any () }; } }
promise! { "ark::dynamic_ap::MergeError::OtherWidth.ours": fn check (it: &updraft_ark::dynamic_ap::MergeError) { if let updraft_ark::dynamic_ap::MergeError::OtherWidth { ours: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Width = it; } } }
promise! { "ark::dynamic_ap::MergeError::OtherWidth.theirs": fn check (it: &updraft_ark::dynamic_ap::MergeError) { if let updraft_ark::dynamic_ap::MergeError::OtherWidth { theirs: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Width = it; } } }
promise! { "ark::dynamic_ap::MergeError::TooManyAbcFiles has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::MergeError = updraft_ark::dynamic_ap::MergeError::TooManyAbcFiles; } }
promise! { "ark::dynamic_ap::Method is Clone": fn check () where updraft_ark::dynamic_ap::Method: Clone { } }
promise! { "ark::dynamic_ap::Method is Debug": fn check () where updraft_ark::dynamic_ap::Method: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Method is Deserialize": fn check () where updraft_ark::dynamic_ap::Method: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Method is Eq": fn check () where updraft_ark::dynamic_ap::Method: Eq { } }
promise! { "ark::dynamic_ap::Method is PartialEq": fn check () where updraft_ark::dynamic_ap::Method: PartialEq { } }
promise! { "ark::dynamic_ap::Method is Serialize": fn check () where updraft_ark::dynamic_ap::Method: serde::Serialize { } }
promise! { "ark::dynamic_ap::Method on threads": fn check () where updraft_ark::dynamic_ap::Method: Send + Sync { } }
promise! { "ark::dynamic_ap::Method": fn check (_: &updraft_ark::dynamic_ap::Method) { } }
promise! { "ark::dynamic_ap::Method.checksum": fn check (it: &updraft_ark::dynamic_ap::Method) { if let updraft_ark::dynamic_ap::Method { checksum: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Method.count": fn check (it: &updraft_ark::dynamic_ap::Method) { if let updraft_ark::dynamic_ap::Method { count: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Method.mode": fn check (it: &updraft_ark::dynamic_ap::Method) { if let updraft_ark::dynamic_ap::Method { mode: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Mode = it; } } }
promise! { "ark::dynamic_ap::Method.name": fn check (it: &updraft_ark::dynamic_ap::Method) { if let updraft_ark::dynamic_ap::Method { name: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::dynamic_ap::Method::accesses": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Method) -> &'this [updraft_ark::dynamic_ap::Access] {<updraft_ark::dynamic_ap::Method>::accesses (a0) } }
promise! { "ark::dynamic_ap::Method::add_define": fn check<'this> (a0: &'this mut updraft_ark::dynamic_ap::Method, a1: updraft_ark::dynamic_ap::Define, a2: updraft_ark::dynamic_ap::Dialect) {<updraft_ark::dynamic_ap::Method>::add_define (a0, a1, a2) } }
promise! { "ark::dynamic_ap::Method::add_scalar": fn check<'this> (a0: &'this mut updraft_ark::dynamic_ap::Method, a1: updraft_ark::dynamic_ap::Scalar, a2: updraft_ark::dynamic_ap::Dialect) {<updraft_ark::dynamic_ap::Method>::add_scalar (a0, a1, a2) } }
promise! { "ark::dynamic_ap::Method::add_slot": fn check<'this> (a0: &'this mut updraft_ark::dynamic_ap::Method, a1: u32, a2: updraft_ark::dynamic_ap::Slot, a3: updraft_ark::dynamic_ap::Dialect) {<updraft_ark::dynamic_ap::Method>::add_slot (a0, a1, a2, a3) } }
promise! { "ark::dynamic_ap::Method::defines": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Method) -> &'this [updraft_ark::dynamic_ap::Define] {<updraft_ark::dynamic_ap::Method>::defines (a0) } }
promise! { "ark::dynamic_ap::Method::new": fn check (a0: impl Into<updraft_ark::Text>, a1: u32, a2: updraft_ark::dynamic_ap::Mode, a3: u32) -> updraft_ark::dynamic_ap::Method {<updraft_ark::dynamic_ap::Method>::new (a0, a1, a2, a3) } }
promise! { "ark::dynamic_ap::Method::scalars": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Method) -> &'this [updraft_ark::dynamic_ap::Scalar] {<updraft_ark::dynamic_ap::Method>::scalars (a0) } }
promise! { "ark::dynamic_ap::Mode has 2 variants": fn check (it: updraft_ark::dynamic_ap::Mode) { use updraft_ark::dynamic_ap::Mode as It; match it { It::Hotness { .. } => { } It::Call { .. } => { } } } }
promise! { "ark::dynamic_ap::Mode is Clone": fn check () where updraft_ark::dynamic_ap::Mode: Clone { } }
promise! { "ark::dynamic_ap::Mode is Copy": fn check () where updraft_ark::dynamic_ap::Mode: Copy { } }
promise! { "ark::dynamic_ap::Mode is Debug": fn check () where updraft_ark::dynamic_ap::Mode: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Mode is Deserialize": fn check () where updraft_ark::dynamic_ap::Mode: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Mode is Eq": fn check () where updraft_ark::dynamic_ap::Mode: Eq { } }
promise! { "ark::dynamic_ap::Mode is PartialEq": fn check () where updraft_ark::dynamic_ap::Mode: PartialEq { } }
promise! { "ark::dynamic_ap::Mode is Serialize": fn check () where updraft_ark::dynamic_ap::Mode: serde::Serialize { } }
promise! { "ark::dynamic_ap::Mode on threads": fn check () where updraft_ark::dynamic_ap::Mode: Send + Sync { } }
promise! { "ark::dynamic_ap::Mode": fn check (_: &updraft_ark::dynamic_ap::Mode) { } }
promise! { "ark::dynamic_ap::Mode::Call has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Mode = updraft_ark::dynamic_ap::Mode::Call; } }
promise! { "ark::dynamic_ap::Mode::Hotness has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Mode = updraft_ark::dynamic_ap::Mode::Hotness; } }
promise! { "ark::dynamic_ap::Origin has 2 variants": fn check (it: updraft_ark::dynamic_ap::Origin) { use updraft_ark::dynamic_ap::Origin as It; match it { It::Abc { .. } => { } It::Prefix { .. } => { } } } }
promise! { "ark::dynamic_ap::Origin is Clone": fn check () where updraft_ark::dynamic_ap::Origin: Clone { } }
promise! { "ark::dynamic_ap::Origin is Debug": fn check () where updraft_ark::dynamic_ap::Origin: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Origin is Eq": fn check () where updraft_ark::dynamic_ap::Origin: Eq { } }
promise! { "ark::dynamic_ap::Origin is Ord": fn check () where updraft_ark::dynamic_ap::Origin: Ord { } }
promise! { "ark::dynamic_ap::Origin is PartialEq": fn check () where updraft_ark::dynamic_ap::Origin: PartialEq { } }
promise! { "ark::dynamic_ap::Origin is PartialOrd": fn check () where updraft_ark::dynamic_ap::Origin: PartialOrd { } }
promise! { "ark::dynamic_ap::Origin on threads": fn check () where updraft_ark::dynamic_ap::Origin: Send + Sync { } }
promise! { "ark::dynamic_ap::Origin": fn check (_: &updraft_ark::dynamic_ap::Origin) { } }
promise! { "ark::dynamic_ap::Origin::Abc has 1 fields": fn check () { let _: updraft_ark::dynamic_ap::Origin = updraft_ark::dynamic_ap::Origin::Abc (any ()); } }
promise! { "ark::dynamic_ap::Origin::Abc.0": fn check (it: &updraft_ark::dynamic_ap::Origin) { if let updraft_ark::dynamic_ap::Origin::Abc { 0: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Origin::Prefix has 1 fields": fn check () { let _: updraft_ark::dynamic_ap::Origin = updraft_ark::dynamic_ap::Origin::Prefix (any ()); } }
promise! { "ark::dynamic_ap::Origin::Prefix.0": fn check (it: &updraft_ark::dynamic_ap::Origin) { if let updraft_ark::dynamic_ap::Origin::Prefix { 0: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::dynamic_ap::Place has 4 variants": fn check (it: updraft_ark::dynamic_ap::Place) { use updraft_ark::dynamic_ap::Place as It; match it { It::Local { .. } => { } It::Prototype { .. } => { } It::Constructor { .. } => { } It::Element { .. } => { } } } }
promise! { "ark::dynamic_ap::Place is Clone": fn check () where updraft_ark::dynamic_ap::Place: Clone { } }
promise! { "ark::dynamic_ap::Place is Copy": fn check () where updraft_ark::dynamic_ap::Place: Copy { } }
promise! { "ark::dynamic_ap::Place is Debug": fn check () where updraft_ark::dynamic_ap::Place: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Place is Default": fn check () where updraft_ark::dynamic_ap::Place: Default { } }
promise! { "ark::dynamic_ap::Place is Deserialize": fn check () where updraft_ark::dynamic_ap::Place: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Place is Eq": fn check () where updraft_ark::dynamic_ap::Place: Eq { } }
promise! { "ark::dynamic_ap::Place is PartialEq": fn check () where updraft_ark::dynamic_ap::Place: PartialEq { } }
promise! { "ark::dynamic_ap::Place is Serialize": fn check () where updraft_ark::dynamic_ap::Place: serde::Serialize { } }
promise! { "ark::dynamic_ap::Place on threads": fn check () where updraft_ark::dynamic_ap::Place: Send + Sync { } }
promise! { "ark::dynamic_ap::Place": fn check (_: &updraft_ark::dynamic_ap::Place) { } }
promise! { "ark::dynamic_ap::Place::Constructor has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Place = updraft_ark::dynamic_ap::Place::Constructor; } }
promise! { "ark::dynamic_ap::Place::Element has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Place = updraft_ark::dynamic_ap::Place::Element; } }
promise! { "ark::dynamic_ap::Place::Local has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Place = updraft_ark::dynamic_ap::Place::Local; } }
promise! { "ark::dynamic_ap::Place::Prototype has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Place = updraft_ark::dynamic_ap::Place::Prototype; } }
promise! { "ark::dynamic_ap::Profile is Clone": fn check () where updraft_ark::dynamic_ap::Profile: Clone { } }
promise! { "ark::dynamic_ap::Profile is Debug": fn check () where updraft_ark::dynamic_ap::Profile: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Profile is Deserialize": fn check () where updraft_ark::dynamic_ap::Profile: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Profile is Eq": fn check () where updraft_ark::dynamic_ap::Profile: Eq { } }
promise! { "ark::dynamic_ap::Profile is PartialEq": fn check () where updraft_ark::dynamic_ap::Profile: PartialEq { } }
promise! { "ark::dynamic_ap::Profile is Serialize": fn check () where updraft_ark::dynamic_ap::Profile: serde::Serialize { } }
promise! { "ark::dynamic_ap::Profile on threads": fn check () where updraft_ark::dynamic_ap::Profile: Send + Sync { } }
promise! { "ark::dynamic_ap::Profile": fn check (_: &updraft_ark::dynamic_ap::Profile) { } }
promise! { "ark::dynamic_ap::Profile.classes": fn check (it: &updraft_ark::dynamic_ap::Profile) { if let updraft_ark::dynamic_ap::Profile { classes: it, .. } = it { let _: * const std::collections::BTreeMap<i32, updraft_ark::dynamic_ap::Class> = it; } } }
promise! { "ark::dynamic_ap::Profile.format": fn check (it: &updraft_ark::dynamic_ap::Profile) { if let updraft_ark::dynamic_ap::Profile { format: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Format = it; } } }
promise! { "ark::dynamic_ap::Profile.records": fn check (it: &updraft_ark::dynamic_ap::Profile) { if let updraft_ark::dynamic_ap::Profile { records: it, .. } = it { let _: * const std::collections::BTreeMap<updraft_ark::dynamic_ap::RecordId, updraft_ark::dynamic_ap::Record> = it; } } }
promise! { "ark::dynamic_ap::Profile.trees": fn check (it: &updraft_ark::dynamic_ap::Profile) { if let updraft_ark::dynamic_ap::Profile { trees: it, .. } = it { let _: * const std::collections::BTreeMap<updraft_ark::dynamic_ap::Type, updraft_ark::dynamic_ap::Tree> = it; } } }
promise! { "ark::dynamic_ap::Profile::abc_checksum": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile, a1: u32) -> Option<u32> {<updraft_ark::dynamic_ap::Profile>::abc_checksum (a0, a1) } }
promise! { "ark::dynamic_ap::Profile::abc_path": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile, a1: u32) -> Option<&'this updraft_ark::Text> {<updraft_ark::dynamic_ap::Profile>::abc_path (a0, a1) } }
promise! { "ark::dynamic_ap::Profile::abc_paths": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile) -> impl Iterator<Item = (u32, &'this updraft_ark::Text)> {<updraft_ark::dynamic_ap::Profile>::abc_paths (a0) } }
promise! { "ark::dynamic_ap::Profile::add_abc": fn check<'this> (a0: &'this mut updraft_ark::dynamic_ap::Profile, a1: impl Into<updraft_ark::Text>, a2: u32) -> Result<u32, updraft_ark::dynamic_ap::MergeError> {<updraft_ark::dynamic_ap::Profile>::add_abc (a0, a1, a2) } }
promise! { "ark::dynamic_ap::Profile::add_record": fn check<'this> (a0: &'this mut updraft_ark::dynamic_ap::Profile, a1: updraft_ark::dynamic_ap::Type, a2: impl Into<updraft_ark::Text>) -> &'this mut updraft_ark::dynamic_ap::Record {<updraft_ark::dynamic_ap::Profile>::add_record (a0, a1, a2) } }
promise! { "ark::dynamic_ap::Profile::add_transition": fn check<'this> (a0: &'this mut updraft_ark::dynamic_ap::Profile, a1: updraft_ark::dynamic_ap::Type, a2: updraft_ark::dynamic_ap::Transition) {<updraft_ark::dynamic_ap::Profile>::add_transition (a0, a1, a2) } }
promise! { "ark::dynamic_ap::Profile::adopt_abc_ids": fn check<'this> (a0: &'this mut updraft_ark::dynamic_ap::Profile, a1: &updraft_ark::dynamic_ap::Profile) -> Result<(), updraft_ark::dynamic_ap::MergeError> {<updraft_ark::dynamic_ap::Profile>::adopt_abc_ids (a0, a1) } }
promise! { "ark::dynamic_ap::Profile::checksums": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile) -> impl Iterator<Item = updraft_ark::dynamic_ap::AbcChecksum> {<updraft_ark::dynamic_ap::Profile>::checksums (a0) } }
promise! { "ark::dynamic_ap::Profile::common_format": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile, a1: &updraft_ark::dynamic_ap::Profile) -> Result<updraft_ark::dynamic_ap::Format, updraft_ark::dynamic_ap::MergeError> {<updraft_ark::dynamic_ap::Profile>::common_format (a0, a1) } }
promise! { "ark::dynamic_ap::Profile::conflict_with": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile, a1: &updraft_ark::dynamic_ap::Profile) -> Option<updraft_ark::dynamic_ap::Conflict> {<updraft_ark::dynamic_ap::Profile>::conflict_with (a0, a1) } }
promise! { "ark::dynamic_ap::Profile::depends_on_revision": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile) -> bool {<updraft_ark::dynamic_ap::Profile>::depends_on_revision (a0) } }
promise! { "ark::dynamic_ap::Profile::depends_on_width": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile) -> bool {<updraft_ark::dynamic_ap::Profile>::depends_on_width (a0) } }
promise! { "ark::dynamic_ap::Profile::drop_cold": fn check<'this> (a0: &'this mut updraft_ark::dynamic_ap::Profile, a1: u32) {<updraft_ark::dynamic_ap::Profile>::drop_cold (a0, a1) } }
promise! { "ark::dynamic_ap::Profile::from_bytes": fn check (a0: &[u8]) -> Result<updraft_ark::dynamic_ap::Profile, updraft_io::ReadError> {<updraft_ark::dynamic_ap::Profile>::from_bytes (a0) } }
promise! { "ark::dynamic_ap::Profile::from_dump": fn check (a0: &str) -> Result<updraft_ark::dynamic_ap::Profile, updraft_io::ReadError> {<updraft_ark::dynamic_ap::Profile>::from_dump (a0) } }
promise! { "ark::dynamic_ap::Profile::merge": fn check<'this> (a0: &'this mut updraft_ark::dynamic_ap::Profile, a1: updraft_ark::dynamic_ap::Profile) -> Result<(), updraft_ark::dynamic_ap::MergeError> {<updraft_ark::dynamic_ap::Profile>::merge (a0, a1) } }
promise! { "ark::dynamic_ap::Profile::methods": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile) -> impl Iterator<Item = (&'this updraft_ark::dynamic_ap::RecordId, u32, &'this updraft_ark::dynamic_ap::Method)> {<updraft_ark::dynamic_ap::Profile>::methods (a0) } }
promise! { "ark::dynamic_ap::Profile::migrate": fn check<'a, 'this> (a0: &'this updraft_ark::dynamic_ap::Profile, a1: &std::collections::BTreeMap<updraft_ark::dynamic_ap::Origin, &'a updraft_ark::migration::BuildMap<'a>>) -> (updraft_ark::dynamic_ap::Profile, updraft_ark::migration::Report) {<updraft_ark::dynamic_ap::Profile>::migrate (a0, a1) } }
promise! { "ark::dynamic_ap::Profile::new": fn check (a0: updraft_ark::dynamic_ap::Format) -> updraft_ark::dynamic_ap::Profile {<updraft_ark::dynamic_ap::Profile>::new (a0) } }
promise! { "ark::dynamic_ap::Profile::record_name": fn check<'a> (a0: &'a updraft_ark::dynamic_ap::Profile, a1: &'a updraft_ark::dynamic_ap::RecordId) -> Option<&'a updraft_ark::Text> {<updraft_ark::dynamic_ap::Profile>::record_name (a0, a1) } }
promise! { "ark::dynamic_ap::Profile::retain_methods": fn check<'this> (a0: &'this mut updraft_ark::dynamic_ap::Profile, a1: impl FnMut (&updraft_ark::dynamic_ap::RecordId, u32) -> bool) {<updraft_ark::dynamic_ap::Profile>::retain_methods (a0, a1) } }
promise! { "ark::dynamic_ap::Profile::to_bytes": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile) -> Result<Vec<u8>, updraft_ark::WriteError> {<updraft_ark::dynamic_ap::Profile>::to_bytes (a0) } }
promise! { "ark::dynamic_ap::Profile::transitions": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile) -> impl Iterator<Item = (updraft_ark::dynamic_ap::Type, &'this updraft_ark::dynamic_ap::Transition)> {<updraft_ark::dynamic_ap::Profile>::transitions (a0) } }
promise! { "ark::dynamic_ap::Profile::verify": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Profile, a1: &std::collections::BTreeMap<updraft_ark::dynamic_ap::Origin, &updraft_ark::abc::AbcFile>) -> updraft_ark::dynamic_ap::Verification {<updraft_ark::dynamic_ap::Profile>::verify (a0, a1) } }
promise! { "ark::dynamic_ap::Property has 2 fields": fn check () { let _: updraft_ark::dynamic_ap::Property = updraft_ark::dynamic_ap::Property { key: any (), handler: any () }; } }
promise! { "ark::dynamic_ap::Property is Clone": fn check () where updraft_ark::dynamic_ap::Property: Clone { } }
promise! { "ark::dynamic_ap::Property is Debug": fn check () where updraft_ark::dynamic_ap::Property: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Property is Default": fn check () where updraft_ark::dynamic_ap::Property: Default { } }
promise! { "ark::dynamic_ap::Property is Deserialize": fn check () where updraft_ark::dynamic_ap::Property: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Property is Eq": fn check () where updraft_ark::dynamic_ap::Property: Eq { } }
promise! { "ark::dynamic_ap::Property is PartialEq": fn check () where updraft_ark::dynamic_ap::Property: PartialEq { } }
promise! { "ark::dynamic_ap::Property is Serialize": fn check () where updraft_ark::dynamic_ap::Property: serde::Serialize { } }
promise! { "ark::dynamic_ap::Property on threads": fn check () where updraft_ark::dynamic_ap::Property: Send + Sync { } }
promise! { "ark::dynamic_ap::Property": fn check (_: &updraft_ark::dynamic_ap::Property) { } }
promise! { "ark::dynamic_ap::Property.handler": fn check (it: &updraft_ark::dynamic_ap::Property) { if let updraft_ark::dynamic_ap::Property { handler: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Property.key": fn check (it: &updraft_ark::dynamic_ap::Property) { if let updraft_ark::dynamic_ap::Property { key: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::dynamic_ap::Record is Clone": fn check () where updraft_ark::dynamic_ap::Record: Clone { } }
promise! { "ark::dynamic_ap::Record is Debug": fn check () where updraft_ark::dynamic_ap::Record: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Record is Default": fn check () where updraft_ark::dynamic_ap::Record: Default { } }
promise! { "ark::dynamic_ap::Record is Deserialize": fn check () where updraft_ark::dynamic_ap::Record: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Record is Eq": fn check () where updraft_ark::dynamic_ap::Record: Eq { } }
promise! { "ark::dynamic_ap::Record is PartialEq": fn check () where updraft_ark::dynamic_ap::Record: PartialEq { } }
promise! { "ark::dynamic_ap::Record is Serialize": fn check () where updraft_ark::dynamic_ap::Record: serde::Serialize { } }
promise! { "ark::dynamic_ap::Record on threads": fn check () where updraft_ark::dynamic_ap::Record: Send + Sync { } }
promise! { "ark::dynamic_ap::Record": fn check (_: &updraft_ark::dynamic_ap::Record) { } }
promise! { "ark::dynamic_ap::Record.methods": fn check (it: &updraft_ark::dynamic_ap::Record) { if let updraft_ark::dynamic_ap::Record { methods: it, .. } = it { let _: * const std::collections::BTreeMap<u32, updraft_ark::dynamic_ap::Method> = it; } } }
promise! { "ark::dynamic_ap::RecordId has 2 variants": fn check (it: updraft_ark::dynamic_ap::RecordId) { use updraft_ark::dynamic_ap::RecordId as It; match it { It::Name { .. } => { } It::Type { .. } => { } } } }
promise! { "ark::dynamic_ap::RecordId is Clone": fn check () where updraft_ark::dynamic_ap::RecordId: Clone { } }
promise! { "ark::dynamic_ap::RecordId is Debug": fn check () where updraft_ark::dynamic_ap::RecordId: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::RecordId is Deserialize": fn check () where updraft_ark::dynamic_ap::RecordId: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::RecordId is Eq": fn check () where updraft_ark::dynamic_ap::RecordId: Eq { } }
promise! { "ark::dynamic_ap::RecordId is Ord": fn check () where updraft_ark::dynamic_ap::RecordId: Ord { } }
promise! { "ark::dynamic_ap::RecordId is PartialEq": fn check () where updraft_ark::dynamic_ap::RecordId: PartialEq { } }
promise! { "ark::dynamic_ap::RecordId is PartialOrd": fn check () where updraft_ark::dynamic_ap::RecordId: PartialOrd { } }
promise! { "ark::dynamic_ap::RecordId is Serialize": fn check () where updraft_ark::dynamic_ap::RecordId: serde::Serialize { } }
promise! { "ark::dynamic_ap::RecordId on threads": fn check () where updraft_ark::dynamic_ap::RecordId: Send + Sync { } }
promise! { "ark::dynamic_ap::RecordId": fn check (_: &updraft_ark::dynamic_ap::RecordId) { } }
promise! { "ark::dynamic_ap::RecordId::Name has 1 fields": fn check () { let _: updraft_ark::dynamic_ap::RecordId = updraft_ark::dynamic_ap::RecordId::Name (any ()); } }
promise! { "ark::dynamic_ap::RecordId::Name.0": fn check (it: &updraft_ark::dynamic_ap::RecordId) { if let updraft_ark::dynamic_ap::RecordId::Name { 0: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::dynamic_ap::RecordId::Type has 1 fields": fn check () { let _: updraft_ark::dynamic_ap::RecordId = updraft_ark::dynamic_ap::RecordId::Type (any ()); } }
promise! { "ark::dynamic_ap::RecordId::Type.0": fn check (it: &updraft_ark::dynamic_ap::RecordId) { if let updraft_ark::dynamic_ap::RecordId::Type { 0: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::RecordId::origin": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::RecordId) -> updraft_ark::dynamic_ap::Origin {<updraft_ark::dynamic_ap::RecordId>::origin (a0) } }
promise! { "ark::dynamic_ap::Root is Clone": fn check () where updraft_ark::dynamic_ap::Root: Clone { } }
promise! { "ark::dynamic_ap::Root is Debug": fn check () where updraft_ark::dynamic_ap::Root: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Root is Default": fn check () where updraft_ark::dynamic_ap::Root: Default { } }
promise! { "ark::dynamic_ap::Root is Deserialize": fn check () where updraft_ark::dynamic_ap::Root: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Root is Eq": fn check () where updraft_ark::dynamic_ap::Root: Eq { } }
promise! { "ark::dynamic_ap::Root is PartialEq": fn check () where updraft_ark::dynamic_ap::Root: PartialEq { } }
promise! { "ark::dynamic_ap::Root is Serialize": fn check () where updraft_ark::dynamic_ap::Root: serde::Serialize { } }
promise! { "ark::dynamic_ap::Root on threads": fn check () where updraft_ark::dynamic_ap::Root: Send + Sync { } }
promise! { "ark::dynamic_ap::Root": fn check (_: &updraft_ark::dynamic_ap::Root) { } }
promise! { "ark::dynamic_ap::Root.children": fn check (it: &updraft_ark::dynamic_ap::Root) { if let updraft_ark::dynamic_ap::Root { children: it, .. } = it { let _: * const std::collections::BTreeMap<updraft_ark::dynamic_ap::Type, updraft_ark::dynamic_ap::Child> = it; } } }
promise! { "ark::dynamic_ap::Root.edges": fn check (it: &updraft_ark::dynamic_ap::Root) { if let updraft_ark::dynamic_ap::Root { edges: it, .. } = it { let _: * const Vec<updraft_ark::dynamic_ap::Type> = it; } } }
promise! { "ark::dynamic_ap::Root.object_size": fn check (it: &updraft_ark::dynamic_ap::Root) { if let updraft_ark::dynamic_ap::Root { object_size: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Root.object_type": fn check (it: &updraft_ark::dynamic_ap::Root) { if let updraft_ark::dynamic_ap::Root { object_type: it, .. } = it { let _: * const u8 = it; } } }
promise! { "ark::dynamic_ap::Root.properties": fn check (it: &updraft_ark::dynamic_ap::Root) { if let updraft_ark::dynamic_ap::Root { properties: it, .. } = it { let _: * const Vec<updraft_ark::dynamic_ap::Property> = it; } } }
promise! { "ark::dynamic_ap::Root::new": fn check (a0: u8, a1: u32, a2: Vec<updraft_ark::dynamic_ap::Property>) -> updraft_ark::dynamic_ap::Root {<updraft_ark::dynamic_ap::Root>::new (a0, a1, a2) } }
promise! { "ark::dynamic_ap::Run on threads": fn check () where updraft_ark::dynamic_ap::Run: Send + Sync { } }
promise! { "ark::dynamic_ap::Run": fn check (_: &updraft_ark::dynamic_ap::Run) { } }
promise! { "ark::dynamic_ap::Run::check": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Run, a1: &updraft_ark::dynamic_ap::Profile) -> Result<Option<updraft_ark::dynamic_ap::Conflict>, updraft_ark::dynamic_ap::MergeError> {<updraft_ark::dynamic_ap::Run>::check (a0, a1) } }
promise! { "ark::dynamic_ap::Run::format": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Run) -> updraft_ark::dynamic_ap::Format {<updraft_ark::dynamic_ap::Run>::format (a0) } }
promise! { "ark::dynamic_ap::Run::from_bytes": fn check (a0: &[u8], a1: u32) -> Result<updraft_ark::dynamic_ap::Run, updraft_io::ReadError> {<updraft_ark::dynamic_ap::Run>::from_bytes (a0, a1) } }
promise! { "ark::dynamic_ap::Run::merge_into": fn check (a0: updraft_ark::dynamic_ap::Run, a1: &mut updraft_ark::dynamic_ap::Profile) -> Result<(), updraft_ark::dynamic_ap::MergeError> {<updraft_ark::dynamic_ap::Run>::merge_into (a0, a1) } }
promise! { "ark::dynamic_ap::Run::methods_read": fn check<'this> (a0: &'this updraft_ark::dynamic_ap::Run) -> usize {<updraft_ark::dynamic_ap::Run>::methods_read (a0) } }
promise! { "ark::dynamic_ap::Sample has 2 variants": fn check (it: updraft_ark::dynamic_ap::Sample) { use updraft_ark::dynamic_ap::Sample as It; match it { It::Primitive { .. } => { } It::Type { .. } => { } } } }
promise! { "ark::dynamic_ap::Sample is Clone": fn check () where updraft_ark::dynamic_ap::Sample: Clone { } }
promise! { "ark::dynamic_ap::Sample is Copy": fn check () where updraft_ark::dynamic_ap::Sample: Copy { } }
promise! { "ark::dynamic_ap::Sample is Debug": fn check () where updraft_ark::dynamic_ap::Sample: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Sample is Default": fn check () where updraft_ark::dynamic_ap::Sample: Default { } }
promise! { "ark::dynamic_ap::Sample is Deserialize": fn check () where updraft_ark::dynamic_ap::Sample: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Sample is Eq": fn check () where updraft_ark::dynamic_ap::Sample: Eq { } }
promise! { "ark::dynamic_ap::Sample is PartialEq": fn check () where updraft_ark::dynamic_ap::Sample: PartialEq { } }
promise! { "ark::dynamic_ap::Sample is Serialize": fn check () where updraft_ark::dynamic_ap::Sample: serde::Serialize { } }
promise! { "ark::dynamic_ap::Sample on threads": fn check () where updraft_ark::dynamic_ap::Sample: Send + Sync { } }
promise! { "ark::dynamic_ap::Sample": fn check (_: &updraft_ark::dynamic_ap::Sample) { } }
promise! { "ark::dynamic_ap::Sample::Primitive has 1 fields": fn check () { let _: updraft_ark::dynamic_ap::Sample = updraft_ark::dynamic_ap::Sample::Primitive (any ()); } }
promise! { "ark::dynamic_ap::Sample::Primitive.0": fn check (it: &updraft_ark::dynamic_ap::Sample) { if let updraft_ark::dynamic_ap::Sample::Primitive { 0: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Sample::Type has 1 fields": fn check () { let _: updraft_ark::dynamic_ap::Sample = updraft_ark::dynamic_ap::Sample::Type (any ()); } }
promise! { "ark::dynamic_ap::Sample::Type.0": fn check (it: &updraft_ark::dynamic_ap::Sample) { if let updraft_ark::dynamic_ap::Sample::Type { 0: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Sample::branch_weights": fn check (a0: updraft_ark::dynamic_ap::Sample, a1: updraft_ark::dynamic_ap::Dialect) -> Option<(u32, u32)> {<updraft_ark::dynamic_ap::Sample>::branch_weights (a0, a1) } }
promise! { "ark::dynamic_ap::Sample::has_several_targets": fn check (a0: updraft_ark::dynamic_ap::Sample) -> bool {<updraft_ark::dynamic_ap::Sample>::has_several_targets (a0) } }
promise! { "ark::dynamic_ap::Sample::is_mixed": fn check (a0: updraft_ark::dynamic_ap::Sample) -> bool {<updraft_ark::dynamic_ap::Sample>::is_mixed (a0) } }
promise! { "ark::dynamic_ap::Sample::primitive_name": fn check (a0: updraft_ark::dynamic_ap::Sample, a1: updraft_ark::dynamic_ap::Dialect) -> Option<&'static str> {<updraft_ark::dynamic_ap::Sample>::primitive_name (a0, a1) } }
promise! { "ark::dynamic_ap::Sample::without_weights": fn check (a0: updraft_ark::dynamic_ap::Sample, a1: updraft_ark::dynamic_ap::Dialect) -> updraft_ark::dynamic_ap::Sample {<updraft_ark::dynamic_ap::Sample>::without_weights (a0, a1) } }
promise! { "ark::dynamic_ap::Scalar has 2 fields": fn check () { let _: updraft_ark::dynamic_ap::Scalar = updraft_ark::dynamic_ap::Scalar { offset: any (), sample: any () }; } }
promise! { "ark::dynamic_ap::Scalar is Clone": fn check () where updraft_ark::dynamic_ap::Scalar: Clone { } }
promise! { "ark::dynamic_ap::Scalar is Copy": fn check () where updraft_ark::dynamic_ap::Scalar: Copy { } }
promise! { "ark::dynamic_ap::Scalar is Debug": fn check () where updraft_ark::dynamic_ap::Scalar: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Scalar is Deserialize": fn check () where updraft_ark::dynamic_ap::Scalar: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Scalar is Eq": fn check () where updraft_ark::dynamic_ap::Scalar: Eq { } }
promise! { "ark::dynamic_ap::Scalar is PartialEq": fn check () where updraft_ark::dynamic_ap::Scalar: PartialEq { } }
promise! { "ark::dynamic_ap::Scalar is Serialize": fn check () where updraft_ark::dynamic_ap::Scalar: serde::Serialize { } }
promise! { "ark::dynamic_ap::Scalar on threads": fn check () where updraft_ark::dynamic_ap::Scalar: Send + Sync { } }
promise! { "ark::dynamic_ap::Scalar": fn check (_: &updraft_ark::dynamic_ap::Scalar) { } }
promise! { "ark::dynamic_ap::Scalar.offset": fn check (it: &updraft_ark::dynamic_ap::Scalar) { if let updraft_ark::dynamic_ap::Scalar { offset: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Scalar.sample": fn check (it: &updraft_ark::dynamic_ap::Scalar) { if let updraft_ark::dynamic_ap::Scalar { sample: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Sample = it; } } }
promise! { "ark::dynamic_ap::Slot is Clone": fn check () where updraft_ark::dynamic_ap::Slot: Clone { } }
promise! { "ark::dynamic_ap::Slot is Debug": fn check () where updraft_ark::dynamic_ap::Slot: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Slot is Default": fn check () where updraft_ark::dynamic_ap::Slot: Default { } }
promise! { "ark::dynamic_ap::Slot is Deserialize": fn check () where updraft_ark::dynamic_ap::Slot: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Slot is Eq": fn check () where updraft_ark::dynamic_ap::Slot: Eq { } }
promise! { "ark::dynamic_ap::Slot is PartialEq": fn check () where updraft_ark::dynamic_ap::Slot: PartialEq { } }
promise! { "ark::dynamic_ap::Slot is Serialize": fn check () where updraft_ark::dynamic_ap::Slot: serde::Serialize { } }
promise! { "ark::dynamic_ap::Slot on threads": fn check () where updraft_ark::dynamic_ap::Slot: Send + Sync { } }
promise! { "ark::dynamic_ap::Slot": fn check (_: &updraft_ark::dynamic_ap::Slot) { } }
promise! { "ark::dynamic_ap::Slot.accessor": fn check (it: &updraft_ark::dynamic_ap::Slot) { if let updraft_ark::dynamic_ap::Slot { accessor: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Sample = it; } } }
promise! { "ark::dynamic_ap::Slot.chain": fn check (it: &updraft_ark::dynamic_ap::Slot) { if let updraft_ark::dynamic_ap::Slot { chain: it, .. } = it { let _: * const Option<Box<[(updraft_ark::dynamic_ap::Type, updraft_ark::dynamic_ap::Type)]>> = it; } } }
promise! { "ark::dynamic_ap::Slot.holder": fn check (it: &updraft_ark::dynamic_ap::Slot) { if let updraft_ark::dynamic_ap::Slot { holder: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Slot.holder_root": fn check (it: &updraft_ark::dynamic_ap::Slot) { if let updraft_ark::dynamic_ap::Slot { holder_root: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Slot.place": fn check (it: &updraft_ark::dynamic_ap::Slot) { if let updraft_ark::dynamic_ap::Slot { place: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Place = it; } } }
promise! { "ark::dynamic_ap::Slot.receiver": fn check (it: &updraft_ark::dynamic_ap::Slot) { if let updraft_ark::dynamic_ap::Slot { receiver: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Slot.receiver_root": fn check (it: &updraft_ark::dynamic_ap::Slot) { if let updraft_ark::dynamic_ap::Slot { receiver_root: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Slot.transition": fn check (it: &updraft_ark::dynamic_ap::Slot) { if let updraft_ark::dynamic_ap::Slot { transition: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Slot.transition_root": fn check (it: &updraft_ark::dynamic_ap::Slot) { if let updraft_ark::dynamic_ap::Slot { transition_root: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Slot::new": fn check (a0: updraft_ark::dynamic_ap::Type) -> updraft_ark::dynamic_ap::Slot {<updraft_ark::dynamic_ap::Slot>::new (a0) } }
promise! { "ark::dynamic_ap::Stored is Clone": fn check () where updraft_ark::dynamic_ap::Stored: Clone { } }
promise! { "ark::dynamic_ap::Stored is Debug": fn check () where updraft_ark::dynamic_ap::Stored: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Stored is Deserialize": fn check () where updraft_ark::dynamic_ap::Stored: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Stored is Eq": fn check () where updraft_ark::dynamic_ap::Stored: Eq { } }
promise! { "ark::dynamic_ap::Stored is PartialEq": fn check () where updraft_ark::dynamic_ap::Stored: PartialEq { } }
promise! { "ark::dynamic_ap::Stored is Serialize": fn check () where updraft_ark::dynamic_ap::Stored: serde::Serialize { } }
promise! { "ark::dynamic_ap::Stored on threads": fn check () where updraft_ark::dynamic_ap::Stored: Send + Sync { } }
promise! { "ark::dynamic_ap::Stored": fn check (_: &updraft_ark::dynamic_ap::Stored) { } }
promise! { "ark::dynamic_ap::Stored.checksum": fn check (it: &updraft_ark::dynamic_ap::Stored) { if let updraft_ark::dynamic_ap::Stored { checksum: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Stored.file_size": fn check (it: &updraft_ark::dynamic_ap::Stored) { if let updraft_ark::dynamic_ap::Stored { file_size: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Stored.header_size": fn check (it: &updraft_ark::dynamic_ap::Stored) { if let updraft_ark::dynamic_ap::Stored { header_size: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::dynamic_ap::Stored.profile": fn check (it: &updraft_ark::dynamic_ap::Stored) { if let updraft_ark::dynamic_ap::Stored { profile: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Profile = it; } } }
promise! { "ark::dynamic_ap::Stored::dump": fn check (a0: updraft_ark::dynamic_ap::Stored, a1: u32, a2: &mut dyn std::io::Write) -> std::io::Result<()> {<updraft_ark::dynamic_ap::Stored>::dump (a0, a1, a2) } }
promise! { "ark::dynamic_ap::Stored::from_bytes": fn check (a0: &[u8]) -> Result<updraft_ark::dynamic_ap::Stored, updraft_io::ReadError> {<updraft_ark::dynamic_ap::Stored>::from_bytes (a0) } }
promise! { "ark::dynamic_ap::Transition is Clone": fn check () where updraft_ark::dynamic_ap::Transition: Clone { } }
promise! { "ark::dynamic_ap::Transition is Copy": fn check () where updraft_ark::dynamic_ap::Transition: Copy { } }
promise! { "ark::dynamic_ap::Transition is Debug": fn check () where updraft_ark::dynamic_ap::Transition: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Transition is Default": fn check () where updraft_ark::dynamic_ap::Transition: Default { } }
promise! { "ark::dynamic_ap::Transition is Deserialize": fn check () where updraft_ark::dynamic_ap::Transition: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Transition is Eq": fn check () where updraft_ark::dynamic_ap::Transition: Eq { } }
promise! { "ark::dynamic_ap::Transition is PartialEq": fn check () where updraft_ark::dynamic_ap::Transition: PartialEq { } }
promise! { "ark::dynamic_ap::Transition is Serialize": fn check () where updraft_ark::dynamic_ap::Transition: serde::Serialize { } }
promise! { "ark::dynamic_ap::Transition on threads": fn check () where updraft_ark::dynamic_ap::Transition: Send + Sync { } }
promise! { "ark::dynamic_ap::Transition": fn check (_: &updraft_ark::dynamic_ap::Transition) { } }
promise! { "ark::dynamic_ap::Transition.base": fn check (it: &updraft_ark::dynamic_ap::Transition) { if let updraft_ark::dynamic_ap::Transition { base: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Transition.base_root": fn check (it: &updraft_ark::dynamic_ap::Transition) { if let updraft_ark::dynamic_ap::Transition { base_root: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Transition.instance": fn check (it: &updraft_ark::dynamic_ap::Transition) { if let updraft_ark::dynamic_ap::Transition { instance: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Transition.prototype": fn check (it: &updraft_ark::dynamic_ap::Transition) { if let updraft_ark::dynamic_ap::Transition { prototype: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Transition::new": fn check (a0: updraft_ark::dynamic_ap::Type, a1: updraft_ark::dynamic_ap::Type, a2: updraft_ark::dynamic_ap::Type, a3: updraft_ark::dynamic_ap::Type) -> updraft_ark::dynamic_ap::Transition {<updraft_ark::dynamic_ap::Transition>::new (a0, a1, a2, a3) } }
promise! { "ark::dynamic_ap::Tree is Clone": fn check () where updraft_ark::dynamic_ap::Tree: Clone { } }
promise! { "ark::dynamic_ap::Tree is Debug": fn check () where updraft_ark::dynamic_ap::Tree: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Tree is Default": fn check () where updraft_ark::dynamic_ap::Tree: Default { } }
promise! { "ark::dynamic_ap::Tree is Deserialize": fn check () where updraft_ark::dynamic_ap::Tree: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Tree is Eq": fn check () where updraft_ark::dynamic_ap::Tree: Eq { } }
promise! { "ark::dynamic_ap::Tree is PartialEq": fn check () where updraft_ark::dynamic_ap::Tree: PartialEq { } }
promise! { "ark::dynamic_ap::Tree is Serialize": fn check () where updraft_ark::dynamic_ap::Tree: serde::Serialize { } }
promise! { "ark::dynamic_ap::Tree on threads": fn check () where updraft_ark::dynamic_ap::Tree: Send + Sync { } }
promise! { "ark::dynamic_ap::Tree": fn check (_: &updraft_ark::dynamic_ap::Tree) { } }
promise! { "ark::dynamic_ap::Tree.prototype": fn check (it: &updraft_ark::dynamic_ap::Tree) { if let updraft_ark::dynamic_ap::Tree { prototype: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Type = it; } } }
promise! { "ark::dynamic_ap::Tree.root": fn check (it: &updraft_ark::dynamic_ap::Tree) { if let updraft_ark::dynamic_ap::Tree { root: it, .. } = it { let _: * const Option<updraft_ark::dynamic_ap::Root> = it; } } }
promise! { "ark::dynamic_ap::Tree::merge": fn check<'this> (a0: &'this mut updraft_ark::dynamic_ap::Tree, a1: updraft_ark::dynamic_ap::Tree, a2: updraft_ark::dynamic_ap::Dialect) {<updraft_ark::dynamic_ap::Tree>::merge (a0, a1, a2) } }
promise! { "ark::dynamic_ap::Tree::new": fn check (a0: updraft_ark::dynamic_ap::Type, a1: Option<updraft_ark::dynamic_ap::Root>) -> updraft_ark::dynamic_ap::Tree {<updraft_ark::dynamic_ap::Tree>::new (a0, a1) } }
promise! { "ark::dynamic_ap::Type is Clone": fn check () where updraft_ark::dynamic_ap::Type: Clone { } }
promise! { "ark::dynamic_ap::Type is Copy": fn check () where updraft_ark::dynamic_ap::Type: Copy { } }
promise! { "ark::dynamic_ap::Type is Debug": fn check () where updraft_ark::dynamic_ap::Type: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Type is Default": fn check () where updraft_ark::dynamic_ap::Type: Default { } }
promise! { "ark::dynamic_ap::Type is Deserialize": fn check () where updraft_ark::dynamic_ap::Type: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Type is Eq": fn check () where updraft_ark::dynamic_ap::Type: Eq { } }
promise! { "ark::dynamic_ap::Type is Hash": fn check () where updraft_ark::dynamic_ap::Type: std::hash::Hash { } }
promise! { "ark::dynamic_ap::Type is Ord": fn check () where updraft_ark::dynamic_ap::Type: Ord { } }
promise! { "ark::dynamic_ap::Type is PartialEq": fn check () where updraft_ark::dynamic_ap::Type: PartialEq { } }
promise! { "ark::dynamic_ap::Type is PartialOrd": fn check () where updraft_ark::dynamic_ap::Type: PartialOrd { } }
promise! { "ark::dynamic_ap::Type is Serialize": fn check () where updraft_ark::dynamic_ap::Type: serde::Serialize { } }
promise! { "ark::dynamic_ap::Type on threads": fn check () where updraft_ark::dynamic_ap::Type: Send + Sync { } }
promise! { "ark::dynamic_ap::Type": fn check (_: &updraft_ark::dynamic_ap::Type) { } }
promise! { "ark::dynamic_ap::Type::NONE": fn check () { let _: updraft_ark::dynamic_ap::Type = const {<updraft_ark::dynamic_ap::Type>::NONE }; } }
promise! { "ark::dynamic_ap::Type::abc": fn check (a0: updraft_ark::dynamic_ap::Type) -> u32 {<updraft_ark::dynamic_ap::Type>::abc (a0) } }
promise! { "ark::dynamic_ap::Type::id": fn check (a0: updraft_ark::dynamic_ap::Type) -> u32 {<updraft_ark::dynamic_ap::Type>::id (a0) } }
promise! { "ark::dynamic_ap::Type::is_root": fn check (a0: updraft_ark::dynamic_ap::Type) -> bool {<updraft_ark::dynamic_ap::Type>::is_root (a0) } }
promise! { "ark::dynamic_ap::Type::kind": fn check (a0: updraft_ark::dynamic_ap::Type) -> updraft_ark::dynamic_ap::Kind {<updraft_ark::dynamic_ap::Type>::kind (a0) } }
promise! { "ark::dynamic_ap::Type::new": fn check (a0: updraft_ark::dynamic_ap::Kind, a1: u32, a2: u32) -> updraft_ark::dynamic_ap::Type {<updraft_ark::dynamic_ap::Type>::new (a0, a1, a2) } }
promise! { "ark::dynamic_ap::Type::was_out_of_bounds": fn check (a0: updraft_ark::dynamic_ap::Type) -> bool {<updraft_ark::dynamic_ap::Type>::was_out_of_bounds (a0) } }
promise! { "ark::dynamic_ap::Type::with_out_of_bounds": fn check (a0: updraft_ark::dynamic_ap::Type, a1: bool) -> updraft_ark::dynamic_ap::Type {<updraft_ark::dynamic_ap::Type>::with_out_of_bounds (a0, a1) } }
promise! { "ark::dynamic_ap::Type::with_root": fn check (a0: updraft_ark::dynamic_ap::Type, a1: bool) -> updraft_ark::dynamic_ap::Type {<updraft_ark::dynamic_ap::Type>::with_root (a0, a1) } }
promise! { "ark::dynamic_ap::Verification is Clone": fn check () where updraft_ark::dynamic_ap::Verification: Clone { } }
promise! { "ark::dynamic_ap::Verification is Debug": fn check () where updraft_ark::dynamic_ap::Verification: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Verification is Default": fn check () where updraft_ark::dynamic_ap::Verification: Default { } }
promise! { "ark::dynamic_ap::Verification is Eq": fn check () where updraft_ark::dynamic_ap::Verification: Eq { } }
promise! { "ark::dynamic_ap::Verification is PartialEq": fn check () where updraft_ark::dynamic_ap::Verification: PartialEq { } }
promise! { "ark::dynamic_ap::Verification on threads": fn check () where updraft_ark::dynamic_ap::Verification: Send + Sync { } }
promise! { "ark::dynamic_ap::Verification": fn check (_: &updraft_ark::dynamic_ap::Verification) { } }
promise! { "ark::dynamic_ap::Verification.broken": fn check (it: &updraft_ark::dynamic_ap::Verification) { if let updraft_ark::dynamic_ap::Verification { broken: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::dynamic_ap::Verification.faults": fn check (it: &updraft_ark::dynamic_ap::Verification) { if let updraft_ark::dynamic_ap::Verification { faults: it, .. } = it { let _: * const std::collections::BTreeMap<(updraft_ark::dynamic_ap::RecordId, u32), updraft_ark::dynamic_ap::Fault> = it; } } }
promise! { "ark::dynamic_ap::Verification.sound": fn check (it: &updraft_ark::dynamic_ap::Verification) { if let updraft_ark::dynamic_ap::Verification { sound: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::dynamic_ap::Verification.unknown": fn check (it: &updraft_ark::dynamic_ap::Verification) { if let updraft_ark::dynamic_ap::Verification { unknown: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::dynamic_ap::Width has 2 variants": fn check (it: updraft_ark::dynamic_ap::Width) { use updraft_ark::dynamic_ap::Width as It; match it { It::Bits32 { .. } => { } It::Bits64 { .. } => { } } } }
promise! { "ark::dynamic_ap::Width is Clone": fn check () where updraft_ark::dynamic_ap::Width: Clone { } }
promise! { "ark::dynamic_ap::Width is Copy": fn check () where updraft_ark::dynamic_ap::Width: Copy { } }
promise! { "ark::dynamic_ap::Width is Debug": fn check () where updraft_ark::dynamic_ap::Width: std::fmt::Debug { } }
promise! { "ark::dynamic_ap::Width is Deserialize": fn check () where updraft_ark::dynamic_ap::Width: serde::de::DeserializeOwned { } }
promise! { "ark::dynamic_ap::Width is Display": fn check () where updraft_ark::dynamic_ap::Width: std::fmt::Display { } }
promise! { "ark::dynamic_ap::Width is Eq": fn check () where updraft_ark::dynamic_ap::Width: Eq { } }
promise! { "ark::dynamic_ap::Width is PartialEq": fn check () where updraft_ark::dynamic_ap::Width: PartialEq { } }
promise! { "ark::dynamic_ap::Width is Serialize": fn check () where updraft_ark::dynamic_ap::Width: serde::Serialize { } }
promise! { "ark::dynamic_ap::Width on threads": fn check () where updraft_ark::dynamic_ap::Width: Send + Sync { } }
promise! { "ark::dynamic_ap::Width": fn check (_: &updraft_ark::dynamic_ap::Width) { } }
promise! { "ark::dynamic_ap::Width::Bits32 has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Width = updraft_ark::dynamic_ap::Width::Bits32; } }
promise! { "ark::dynamic_ap::Width::Bits64 has 0 fields": fn check () { let _: updraft_ark::dynamic_ap::Width = updraft_ark::dynamic_ap::Width::Bits64; } }
promise! { "ark::dynamic_ap::is_profile": fn check (a0: &[u8]) -> bool { updraft_ark::dynamic_ap::is_profile (a0) } }
promise! { "ark::migration::BuildMap is Debug": fn check<'a> () { fn needs<'a> () where updraft_ark::migration::BuildMap<'a>: std::fmt::Debug { } needs::<> (); } }
promise! { "ark::migration::BuildMap on threads": fn check<'a> () { fn needs<'a> () where updraft_ark::migration::BuildMap<'a>: Send + Sync { } needs::<> (); } }
promise! { "ark::migration::BuildMap": fn check<'a> (_: &updraft_ark::migration::BuildMap<'a>) { } }
promise! { "ark::migration::BuildMap::between": fn check<'a> (a0: &'a updraft_ark::abc::AbcFile, a1: &'a updraft_ark::abc::AbcFile) -> Result<updraft_ark::migration::BuildMap<'a>, updraft_ark::migration::CompareError> {<updraft_ark::migration::BuildMap<'a>>::between (a0, a1) } }
promise! { "ark::migration::BuildMap::without_old_build": fn check<'a> (a0: &'a updraft_ark::abc::AbcFile) -> updraft_ark::migration::BuildMap<'a> {<updraft_ark::migration::BuildMap<'a>>::without_old_build (a0) } }
promise! { "ark::migration::CompareError is Clone": fn check () where updraft_ark::migration::CompareError: Clone { } }
promise! { "ark::migration::CompareError is Debug": fn check () where updraft_ark::migration::CompareError: std::fmt::Debug { } }
promise! { "ark::migration::CompareError is Eq": fn check () where updraft_ark::migration::CompareError: Eq { } }
promise! { "ark::migration::CompareError is Error": fn check () where updraft_ark::migration::CompareError: std::error::Error { } }
promise! { "ark::migration::CompareError is PartialEq": fn check () where updraft_ark::migration::CompareError: PartialEq { } }
promise! { "ark::migration::CompareError on threads": fn check () where updraft_ark::migration::CompareError: Send + Sync { } }
promise! { "ark::migration::CompareError": fn check (_: &updraft_ark::migration::CompareError) { } }
promise! { "ark::migration::CompareError::OtherRuntime has 0 fields": fn check () { let _: updraft_ark::migration::CompareError = updraft_ark::migration::CompareError::OtherRuntime; } }
promise! { "ark::migration::CompareError::TooMuchWork has 0 fields": fn check () { let _: updraft_ark::migration::CompareError = updraft_ark::migration::CompareError::TooMuchWork; } }
promise! { "ark::migration::CompareError::UnknownInstructions has 1 fields": fn check () { let _: updraft_ark::migration::CompareError = updraft_ark::migration::CompareError::UnknownInstructions (any ()); } }
promise! { "ark::migration::CompareError::UnknownInstructions.0": fn check (it: &updraft_ark::migration::CompareError) { if let updraft_ark::migration::CompareError::UnknownInstructions { 0: it, .. } = it { let _: * const [u8; 4] = it; } } }
promise! { "ark::migration::Layouts is Clone": fn check () where updraft_ark::migration::Layouts: Clone { } }
promise! { "ark::migration::Layouts is Copy": fn check () where updraft_ark::migration::Layouts: Copy { } }
promise! { "ark::migration::Layouts is Debug": fn check () where updraft_ark::migration::Layouts: std::fmt::Debug { } }
promise! { "ark::migration::Layouts is Default": fn check () where updraft_ark::migration::Layouts: Default { } }
promise! { "ark::migration::Layouts is Eq": fn check () where updraft_ark::migration::Layouts: Eq { } }
promise! { "ark::migration::Layouts is PartialEq": fn check () where updraft_ark::migration::Layouts: PartialEq { } }
promise! { "ark::migration::Layouts is Serialize": fn check () where updraft_ark::migration::Layouts: serde::Serialize { } }
promise! { "ark::migration::Layouts on threads": fn check () where updraft_ark::migration::Layouts: Send + Sync { } }
promise! { "ark::migration::Layouts": fn check (_: &updraft_ark::migration::Layouts) { } }
promise! { "ark::migration::Layouts.dropped": fn check (it: &updraft_ark::migration::Layouts) { if let updraft_ark::migration::Layouts { dropped: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::migration::Layouts.kept": fn check (it: &updraft_ark::migration::Layouts) { if let updraft_ark::migration::Layouts { kept: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::migration::Methods is Clone": fn check () where updraft_ark::migration::Methods: Clone { } }
promise! { "ark::migration::Methods is Copy": fn check () where updraft_ark::migration::Methods: Copy { } }
promise! { "ark::migration::Methods is Debug": fn check () where updraft_ark::migration::Methods: std::fmt::Debug { } }
promise! { "ark::migration::Methods is Default": fn check () where updraft_ark::migration::Methods: Default { } }
promise! { "ark::migration::Methods is Eq": fn check () where updraft_ark::migration::Methods: Eq { } }
promise! { "ark::migration::Methods is PartialEq": fn check () where updraft_ark::migration::Methods: PartialEq { } }
promise! { "ark::migration::Methods is Serialize": fn check () where updraft_ark::migration::Methods: serde::Serialize { } }
promise! { "ark::migration::Methods on threads": fn check () where updraft_ark::migration::Methods: Send + Sync { } }
promise! { "ark::migration::Methods": fn check (_: &updraft_ark::migration::Methods) { } }
promise! { "ark::migration::Methods.changed": fn check (it: &updraft_ark::migration::Methods) { if let updraft_ark::migration::Methods { changed: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::migration::Methods.dropped": fn check (it: &updraft_ark::migration::Methods) { if let updraft_ark::migration::Methods { dropped: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::migration::Methods.in_other_files": fn check (it: &updraft_ark::migration::Methods) { if let updraft_ark::migration::Methods { in_other_files: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::migration::Methods.unchanged": fn check (it: &updraft_ark::migration::Methods) { if let updraft_ark::migration::Methods { unchanged: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::migration::Methods::kept": fn check<'this> (a0: &'this updraft_ark::migration::Methods) -> usize {<updraft_ark::migration::Methods>::kept (a0) } }
promise! { "ark::migration::Report is AddAssign": fn check () where updraft_ark::migration::Report: std::ops::AddAssign { } }
promise! { "ark::migration::Report is Clone": fn check () where updraft_ark::migration::Report: Clone { } }
promise! { "ark::migration::Report is Copy": fn check () where updraft_ark::migration::Report: Copy { } }
promise! { "ark::migration::Report is Debug": fn check () where updraft_ark::migration::Report: std::fmt::Debug { } }
promise! { "ark::migration::Report is Default": fn check () where updraft_ark::migration::Report: Default { } }
promise! { "ark::migration::Report is Eq": fn check () where updraft_ark::migration::Report: Eq { } }
promise! { "ark::migration::Report is PartialEq": fn check () where updraft_ark::migration::Report: PartialEq { } }
promise! { "ark::migration::Report is Serialize": fn check () where updraft_ark::migration::Report: serde::Serialize { } }
promise! { "ark::migration::Report on threads": fn check () where updraft_ark::migration::Report: Send + Sync { } }
promise! { "ark::migration::Report": fn check (_: &updraft_ark::migration::Report) { } }
promise! { "ark::migration::Report.layouts": fn check (it: &updraft_ark::migration::Report) { if let updraft_ark::migration::Report { layouts: it, .. } = it { let _: * const updraft_ark::migration::Layouts = it; } } }
promise! { "ark::migration::Report.methods": fn check (it: &updraft_ark::migration::Report) { if let updraft_ark::migration::Report { methods: it, .. } = it { let _: * const updraft_ark::migration::Methods = it; } } }
promise! { "ark::migration::Report.sites": fn check (it: &updraft_ark::migration::Report) { if let updraft_ark::migration::Report { sites: it, .. } = it { let _: * const updraft_ark::migration::Sites = it; } } }
promise! { "ark::migration::Sites is Clone": fn check () where updraft_ark::migration::Sites: Clone { } }
promise! { "ark::migration::Sites is Copy": fn check () where updraft_ark::migration::Sites: Copy { } }
promise! { "ark::migration::Sites is Debug": fn check () where updraft_ark::migration::Sites: std::fmt::Debug { } }
promise! { "ark::migration::Sites is Default": fn check () where updraft_ark::migration::Sites: Default { } }
promise! { "ark::migration::Sites is Eq": fn check () where updraft_ark::migration::Sites: Eq { } }
promise! { "ark::migration::Sites is PartialEq": fn check () where updraft_ark::migration::Sites: PartialEq { } }
promise! { "ark::migration::Sites is Serialize": fn check () where updraft_ark::migration::Sites: serde::Serialize { } }
promise! { "ark::migration::Sites on threads": fn check () where updraft_ark::migration::Sites: Send + Sync { } }
promise! { "ark::migration::Sites": fn check (_: &updraft_ark::migration::Sites) { } }
promise! { "ark::migration::Sites.in_dropped_methods": fn check (it: &updraft_ark::migration::Sites) { if let updraft_ark::migration::Sites { in_dropped_methods: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::migration::Sites.kept": fn check (it: &updraft_ark::migration::Sites) { if let updraft_ark::migration::Sites { kept: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::migration::Sites.unaligned": fn check (it: &updraft_ark::migration::Sites) { if let updraft_ark::migration::Sites { unaligned: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::migration::Sites.with_lost_types": fn check (it: &updraft_ark::migration::Sites) { if let updraft_ark::migration::Sites { with_lost_types: it, .. } = it { let _: * const usize = it; } } }
promise! { "ark::migration::Sites::dropped": fn check<'this> (a0: &'this updraft_ark::migration::Sites) -> usize {<updraft_ark::migration::Sites>::dropped (a0) } }
promise! { "ark::static_ap::Branch has 3 fields": fn check () { let _: updraft_ark::static_ap::Branch = updraft_ark::static_ap::Branch { pc: any (), taken: any (), not_taken: any () }; } }
promise! { "ark::static_ap::Branch is Clone": fn check () where updraft_ark::static_ap::Branch: Clone { } }
promise! { "ark::static_ap::Branch is Copy": fn check () where updraft_ark::static_ap::Branch: Copy { } }
promise! { "ark::static_ap::Branch is Debug": fn check () where updraft_ark::static_ap::Branch: std::fmt::Debug { } }
promise! { "ark::static_ap::Branch is Deserialize": fn check () where updraft_ark::static_ap::Branch: serde::de::DeserializeOwned { } }
promise! { "ark::static_ap::Branch is Eq": fn check () where updraft_ark::static_ap::Branch: Eq { } }
promise! { "ark::static_ap::Branch is PartialEq": fn check () where updraft_ark::static_ap::Branch: PartialEq { } }
promise! { "ark::static_ap::Branch is Serialize": fn check () where updraft_ark::static_ap::Branch: serde::Serialize { } }
promise! { "ark::static_ap::Branch on threads": fn check () where updraft_ark::static_ap::Branch: Send + Sync { } }
promise! { "ark::static_ap::Branch": fn check (_: &updraft_ark::static_ap::Branch) { } }
promise! { "ark::static_ap::Branch.not_taken": fn check (it: &updraft_ark::static_ap::Branch) { if let updraft_ark::static_ap::Branch { not_taken: it, .. } = it { let _: * const u64 = it; } } }
promise! { "ark::static_ap::Branch.pc": fn check (it: &updraft_ark::static_ap::Branch) { if let updraft_ark::static_ap::Branch { pc: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::static_ap::Branch.taken": fn check (it: &updraft_ark::static_ap::Branch) { if let updraft_ark::static_ap::Branch { taken: it, .. } = it { let _: * const u64 = it; } } }
promise! { "ark::static_ap::ClassContext is Clone": fn check () where updraft_ark::static_ap::ClassContext: Clone { } }
promise! { "ark::static_ap::ClassContext is Debug": fn check () where updraft_ark::static_ap::ClassContext: std::fmt::Debug { } }
promise! { "ark::static_ap::ClassContext is Default": fn check () where updraft_ark::static_ap::ClassContext: Default { } }
promise! { "ark::static_ap::ClassContext is Eq": fn check () where updraft_ark::static_ap::ClassContext: Eq { } }
promise! { "ark::static_ap::ClassContext is PartialEq": fn check () where updraft_ark::static_ap::ClassContext: PartialEq { } }
promise! { "ark::static_ap::ClassContext on threads": fn check () where updraft_ark::static_ap::ClassContext: Send + Sync { } }
promise! { "ark::static_ap::ClassContext": fn check (_: &updraft_ark::static_ap::ClassContext) { } }
promise! { "ark::static_ap::ClassContext::agrees_with": fn check<'this> (a0: &'this updraft_ark::static_ap::ClassContext, a1: &updraft_ark::static_ap::ClassContext) -> Result<(), updraft_ark::static_ap::ContextError> {<updraft_ark::static_ap::ClassContext>::agrees_with (a0, a1) } }
promise! { "ark::static_ap::ClassContext::checksum": fn check<'this> (a0: &'this updraft_ark::static_ap::ClassContext, a1: &updraft_ark::Text) -> Option<&'this updraft_ark::Text> {<updraft_ark::static_ap::ClassContext>::checksum (a0, a1) } }
promise! { "ark::static_ap::ClassContext::entries": fn check<'this> (a0: &'this updraft_ark::static_ap::ClassContext) -> impl Iterator<Item = (&'this updraft_ark::Text, &'this updraft_ark::Text)> {<updraft_ark::static_ap::ClassContext>::entries (a0) } }
promise! { "ark::static_ap::ClassContext::parse": fn check (a0: &[u8]) -> Result<updraft_ark::static_ap::ClassContext, updraft_ark::static_ap::ContextError> {<updraft_ark::static_ap::ClassContext>::parse (a0) } }
promise! { "ark::static_ap::ContextError is Clone": fn check () where updraft_ark::static_ap::ContextError: Clone { } }
promise! { "ark::static_ap::ContextError is Debug": fn check () where updraft_ark::static_ap::ContextError: std::fmt::Debug { } }
promise! { "ark::static_ap::ContextError is Eq": fn check () where updraft_ark::static_ap::ContextError: Eq { } }
promise! { "ark::static_ap::ContextError is Error": fn check () where updraft_ark::static_ap::ContextError: std::error::Error { } }
promise! { "ark::static_ap::ContextError is PartialEq": fn check () where updraft_ark::static_ap::ContextError: PartialEq { } }
promise! { "ark::static_ap::ContextError on threads": fn check () where updraft_ark::static_ap::ContextError: Send + Sync { } }
promise! { "ark::static_ap::ContextError": fn check (_: &updraft_ark::static_ap::ContextError) { } }
promise! { "ark::static_ap::ContextError::Conflict has 3 fields": fn check () { let _: updraft_ark::static_ap::ContextError = updraft_ark::static_ap::ContextError::Conflict { path: any (), ours: any (), theirs: any () }; } }
promise! { "ark::static_ap::ContextError::Conflict.ours": fn check (it: &updraft_ark::static_ap::ContextError) { if let updraft_ark::static_ap::ContextError::Conflict { ours: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::static_ap::ContextError::Conflict.path": fn check (it: &updraft_ark::static_ap::ContextError) { if let updraft_ark::static_ap::ContextError::Conflict { path: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::static_ap::ContextError::Conflict.theirs": fn check (it: &updraft_ark::static_ap::ContextError) { if let updraft_ark::static_ap::ContextError::Conflict { theirs: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::static_ap::ContextError::Malformed has 1 fields": fn check () { let _: updraft_ark::static_ap::ContextError = updraft_ark::static_ap::ContextError::Malformed (any ()); } }
promise! { "ark::static_ap::ContextError::Malformed.0": fn check (it: &updraft_ark::static_ap::ContextError) { if let updraft_ark::static_ap::ContextError::Malformed { 0: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::static_ap::DumpFilter is Clone": fn check () where updraft_ark::static_ap::DumpFilter: Clone { } }
promise! { "ark::static_ap::DumpFilter is Debug": fn check () where updraft_ark::static_ap::DumpFilter: std::fmt::Debug { } }
promise! { "ark::static_ap::DumpFilter is Default": fn check () where updraft_ark::static_ap::DumpFilter: Default { } }
promise! { "ark::static_ap::DumpFilter on threads": fn check () where updraft_ark::static_ap::DumpFilter: Send + Sync { } }
promise! { "ark::static_ap::DumpFilter": fn check (_: &updraft_ark::static_ap::DumpFilter) { } }
promise! { "ark::static_ap::DumpFilter.classes": fn check (it: &updraft_ark::static_ap::DumpFilter) { if let updraft_ark::static_ap::DumpFilter { classes: it, .. } = it { let _: * const Vec<updraft_ark::Text> = it; } } }
promise! { "ark::static_ap::DumpFilter.files": fn check (it: &updraft_ark::static_ap::DumpFilter) { if let updraft_ark::static_ap::DumpFilter { files: it, .. } = it { let _: * const Vec<updraft_ark::Text> = it; } } }
promise! { "ark::static_ap::DumpFilter.methods": fn check (it: &updraft_ark::static_ap::DumpFilter) { if let updraft_ark::static_ap::DumpFilter { methods: it, .. } = it { let _: * const Vec<updraft_ark::Text> = it; } } }
promise! { "ark::static_ap::File is Clone": fn check () where updraft_ark::static_ap::File: Clone { } }
promise! { "ark::static_ap::File is Debug": fn check () where updraft_ark::static_ap::File: std::fmt::Debug { } }
promise! { "ark::static_ap::File is Default": fn check () where updraft_ark::static_ap::File: Default { } }
promise! { "ark::static_ap::File is Deserialize": fn check () where updraft_ark::static_ap::File: serde::de::DeserializeOwned { } }
promise! { "ark::static_ap::File is Eq": fn check () where updraft_ark::static_ap::File: Eq { } }
promise! { "ark::static_ap::File is PartialEq": fn check () where updraft_ark::static_ap::File: PartialEq { } }
promise! { "ark::static_ap::File is Serialize": fn check () where updraft_ark::static_ap::File: serde::Serialize { } }
promise! { "ark::static_ap::File on threads": fn check () where updraft_ark::static_ap::File: Send + Sync { } }
promise! { "ark::static_ap::File": fn check (_: &updraft_ark::static_ap::File) { } }
promise! { "ark::static_ap::File.methods": fn check (it: &updraft_ark::static_ap::File) { if let updraft_ark::static_ap::File { methods: it, .. } = it { let _: * const std::collections::BTreeMap<u32, updraft_ark::static_ap::Method> = it; } } }
promise! { "ark::static_ap::InlineCache has 2 fields": fn check () { let _: updraft_ark::static_ap::InlineCache = updraft_ark::static_ap::InlineCache { pc: any (), slots: any () }; } }
promise! { "ark::static_ap::InlineCache is Clone": fn check () where updraft_ark::static_ap::InlineCache: Clone { } }
promise! { "ark::static_ap::InlineCache is Copy": fn check () where updraft_ark::static_ap::InlineCache: Copy { } }
promise! { "ark::static_ap::InlineCache is Debug": fn check () where updraft_ark::static_ap::InlineCache: std::fmt::Debug { } }
promise! { "ark::static_ap::InlineCache is Deserialize": fn check () where updraft_ark::static_ap::InlineCache: serde::de::DeserializeOwned { } }
promise! { "ark::static_ap::InlineCache is Eq": fn check () where updraft_ark::static_ap::InlineCache: Eq { } }
promise! { "ark::static_ap::InlineCache is PartialEq": fn check () where updraft_ark::static_ap::InlineCache: PartialEq { } }
promise! { "ark::static_ap::InlineCache is Serialize": fn check () where updraft_ark::static_ap::InlineCache: serde::Serialize { } }
promise! { "ark::static_ap::InlineCache on threads": fn check () where updraft_ark::static_ap::InlineCache: Send + Sync { } }
promise! { "ark::static_ap::InlineCache": fn check (_: &updraft_ark::static_ap::InlineCache) { } }
promise! { "ark::static_ap::InlineCache.pc": fn check (it: &updraft_ark::static_ap::InlineCache) { if let updraft_ark::static_ap::InlineCache { pc: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::static_ap::InlineCache.slots": fn check (it: &updraft_ark::static_ap::InlineCache) { if let updraft_ark::static_ap::InlineCache { slots: it, .. } = it { let _: * const [updraft_ark::static_ap::Receiver; 4] = it; } } }
promise! { "ark::static_ap::InlineCache::is_megamorphic": fn check<'this> (a0: &'this updraft_ark::static_ap::InlineCache) -> bool {<updraft_ark::static_ap::InlineCache>::is_megamorphic (a0) } }
promise! { "ark::static_ap::InlineCache::new": fn check (a0: u32, a1: &[updraft_ark::static_ap::Receiver]) -> updraft_ark::static_ap::InlineCache {<updraft_ark::static_ap::InlineCache>::new (a0, a1) } }
promise! { "ark::static_ap::InlineCache::receivers": fn check<'this> (a0: &'this updraft_ark::static_ap::InlineCache) -> impl Iterator<Item = updraft_ark::static_ap::Receiver> {<updraft_ark::static_ap::InlineCache>::receivers (a0) } }
promise! { "ark::static_ap::MergeError is Clone": fn check () where updraft_ark::static_ap::MergeError: Clone { } }
promise! { "ark::static_ap::MergeError is Debug": fn check () where updraft_ark::static_ap::MergeError: std::fmt::Debug { } }
promise! { "ark::static_ap::MergeError is Eq": fn check () where updraft_ark::static_ap::MergeError: Eq { } }
promise! { "ark::static_ap::MergeError is Error": fn check () where updraft_ark::static_ap::MergeError: std::error::Error { } }
promise! { "ark::static_ap::MergeError is PartialEq": fn check () where updraft_ark::static_ap::MergeError: PartialEq { } }
promise! { "ark::static_ap::MergeError on threads": fn check () where updraft_ark::static_ap::MergeError: Send + Sync { } }
promise! { "ark::static_ap::MergeError": fn check (_: &updraft_ark::static_ap::MergeError) { } }
promise! { "ark::static_ap::MergeError::BadContext has 1 fields": fn check () { let _: updraft_ark::static_ap::MergeError = updraft_ark::static_ap::MergeError::BadContext (any ()); } }
promise! { "ark::static_ap::MergeError::BadContext.0": fn check (it: &updraft_ark::static_ap::MergeError) { if let updraft_ark::static_ap::MergeError::BadContext { 0: it, .. } = it { let _: * const updraft_ark::static_ap::ContextError = it; } } }
promise! { "ark::static_ap::MergeError::OtherChecksum has 1 fields": fn check () { let _: updraft_ark::static_ap::MergeError = updraft_ark::static_ap::MergeError::OtherChecksum (any ()); } }
promise! { "ark::static_ap::MergeError::OtherChecksum.0": fn check (it: &updraft_ark::static_ap::MergeError) { if let updraft_ark::static_ap::MergeError::OtherChecksum { 0: it, .. } = it { let _: * const updraft_ark::static_ap::ContextError = it; } } }
promise! { "ark::static_ap::MergeError::OtherClass has 4 fields": fn check () { let _: updraft_ark::static_ap::MergeError = updraft_ark::static_ap::MergeError::OtherClass { file: any (), method: any (), ours: any (), theirs: any () }; } }
promise! { "ark::static_ap::MergeError::OtherClass.file": fn check (it: &updraft_ark::static_ap::MergeError) { if let updraft_ark::static_ap::MergeError::OtherClass { file: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::static_ap::MergeError::OtherClass.method": fn check (it: &updraft_ark::static_ap::MergeError) { if let updraft_ark::static_ap::MergeError::OtherClass { method: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::static_ap::MergeError::OtherClass.ours": fn check (it: &updraft_ark::static_ap::MergeError) { if let updraft_ark::static_ap::MergeError::OtherClass { ours: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::static_ap::MergeError::OtherClass.theirs": fn check (it: &updraft_ark::static_ap::MergeError) { if let updraft_ark::static_ap::MergeError::OtherClass { theirs: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::static_ap::MergeError::UnknownFile has 1 fields": fn check () { let _: updraft_ark::static_ap::MergeError = updraft_ark::static_ap::MergeError::UnknownFile (any ()); } }
promise! { "ark::static_ap::MergeError::UnknownFile.0": fn check (it: &updraft_ark::static_ap::MergeError) { if let updraft_ark::static_ap::MergeError::UnknownFile { 0: it, .. } = it { let _: * const i32 = it; } } }
promise! { "ark::static_ap::MergeError::is_other_build": fn check<'this> (a0: &'this updraft_ark::static_ap::MergeError) -> bool {<updraft_ark::static_ap::MergeError>::is_other_build (a0) } }
promise! { "ark::static_ap::Merger is Debug": fn check () where updraft_ark::static_ap::Merger: std::fmt::Debug { } }
promise! { "ark::static_ap::Merger is Default": fn check () where updraft_ark::static_ap::Merger: Default { } }
promise! { "ark::static_ap::Merger on threads": fn check () where updraft_ark::static_ap::Merger: Send + Sync { } }
promise! { "ark::static_ap::Merger": fn check (_: &updraft_ark::static_ap::Merger) { } }
promise! { "ark::static_ap::Merger::add": fn check<'this> (a0: &'this mut updraft_ark::static_ap::Merger, a1: &updraft_ark::static_ap::Profile) -> Result<(), updraft_ark::static_ap::MergeError> {<updraft_ark::static_ap::Merger>::add (a0, a1) } }
promise! { "ark::static_ap::Merger::add_any_build": fn check<'this> (a0: &'this mut updraft_ark::static_ap::Merger, a1: &updraft_ark::static_ap::Profile) -> Result<(), updraft_ark::static_ap::MergeError> {<updraft_ark::static_ap::Merger>::add_any_build (a0, a1) } }
promise! { "ark::static_ap::Merger::finish": fn check (a0: updraft_ark::static_ap::Merger) -> updraft_ark::static_ap::Profile {<updraft_ark::static_ap::Merger>::finish (a0) } }
promise! { "ark::static_ap::Method is Clone": fn check () where updraft_ark::static_ap::Method: Clone { } }
promise! { "ark::static_ap::Method is Debug": fn check () where updraft_ark::static_ap::Method: std::fmt::Debug { } }
promise! { "ark::static_ap::Method is Default": fn check () where updraft_ark::static_ap::Method: Default { } }
promise! { "ark::static_ap::Method is Deserialize": fn check () where updraft_ark::static_ap::Method: serde::de::DeserializeOwned { } }
promise! { "ark::static_ap::Method is Eq": fn check () where updraft_ark::static_ap::Method: Eq { } }
promise! { "ark::static_ap::Method is PartialEq": fn check () where updraft_ark::static_ap::Method: PartialEq { } }
promise! { "ark::static_ap::Method is Serialize": fn check () where updraft_ark::static_ap::Method: serde::Serialize { } }
promise! { "ark::static_ap::Method on threads": fn check () where updraft_ark::static_ap::Method: Send + Sync { } }
promise! { "ark::static_ap::Method": fn check (_: &updraft_ark::static_ap::Method) { } }
promise! { "ark::static_ap::Method.branches": fn check (it: &updraft_ark::static_ap::Method) { if let updraft_ark::static_ap::Method { branches: it, .. } = it { let _: * const Vec<updraft_ark::static_ap::Branch> = it; } } }
promise! { "ark::static_ap::Method.class": fn check (it: &updraft_ark::static_ap::Method) { if let updraft_ark::static_ap::Method { class: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::static_ap::Method.inline_caches": fn check (it: &updraft_ark::static_ap::Method) { if let updraft_ark::static_ap::Method { inline_caches: it, .. } = it { let _: * const Vec<updraft_ark::static_ap::InlineCache> = it; } } }
promise! { "ark::static_ap::Method.throws": fn check (it: &updraft_ark::static_ap::Method) { if let updraft_ark::static_ap::Method { throws: it, .. } = it { let _: * const Vec<updraft_ark::static_ap::Throw> = it; } } }
promise! { "ark::static_ap::Method::new": fn check (a0: u32) -> updraft_ark::static_ap::Method {<updraft_ark::static_ap::Method>::new (a0) } }
promise! { "ark::static_ap::Profile is Clone": fn check () where updraft_ark::static_ap::Profile: Clone { } }
promise! { "ark::static_ap::Profile is Debug": fn check () where updraft_ark::static_ap::Profile: std::fmt::Debug { } }
promise! { "ark::static_ap::Profile is Default": fn check () where updraft_ark::static_ap::Profile: Default { } }
promise! { "ark::static_ap::Profile is Deserialize": fn check () where updraft_ark::static_ap::Profile: serde::de::DeserializeOwned { } }
promise! { "ark::static_ap::Profile is Eq": fn check () where updraft_ark::static_ap::Profile: Eq { } }
promise! { "ark::static_ap::Profile is PartialEq": fn check () where updraft_ark::static_ap::Profile: PartialEq { } }
promise! { "ark::static_ap::Profile is Serialize": fn check () where updraft_ark::static_ap::Profile: serde::Serialize { } }
promise! { "ark::static_ap::Profile on threads": fn check () where updraft_ark::static_ap::Profile: Send + Sync { } }
promise! { "ark::static_ap::Profile": fn check (_: &updraft_ark::static_ap::Profile) { } }
promise! { "ark::static_ap::Profile.class_context": fn check (it: &updraft_ark::static_ap::Profile) { if let updraft_ark::static_ap::Profile { class_context: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "ark::static_ap::Profile.file_names": fn check (it: &updraft_ark::static_ap::Profile) { if let updraft_ark::static_ap::Profile { file_names: it, .. } = it { let _: * const Vec<updraft_ark::Text> = it; } } }
promise! { "ark::static_ap::Profile.files": fn check (it: &updraft_ark::static_ap::Profile) { if let updraft_ark::static_ap::Profile { files: it, .. } = it { let _: * const std::collections::BTreeMap<i32, updraft_ark::static_ap::File> = it; } } }
promise! { "ark::static_ap::Profile::dump": fn check<'this> (a0: &'this updraft_ark::static_ap::Profile, a1: &[Option<&updraft_ark::abc::AbcFile>], a2: &updraft_ark::static_ap::DumpFilter, a3: &mut dyn std::io::Write) -> std::io::Result<()> {<updraft_ark::static_ap::Profile>::dump (a0, a1, a2, a3) } }
promise! { "ark::static_ap::Profile::file_name": fn check<'this> (a0: &'this updraft_ark::static_ap::Profile, a1: i32) -> Option<&'this updraft_ark::Text> {<updraft_ark::static_ap::Profile>::file_name (a0, a1) } }
promise! { "ark::static_ap::Profile::from_bytes": fn check (a0: &[u8]) -> Result<updraft_ark::static_ap::Profile, updraft_io::ReadError> {<updraft_ark::static_ap::Profile>::from_bytes (a0) } }
promise! { "ark::static_ap::Profile::methods": fn check<'this> (a0: &'this updraft_ark::static_ap::Profile) -> impl Iterator<Item = (i32, u32, &'this updraft_ark::static_ap::Method)> {<updraft_ark::static_ap::Profile>::methods (a0) } }
promise! { "ark::static_ap::Profile::migrate": fn check<'this> (a0: &'this mut updraft_ark::static_ap::Profile, a1: &std::collections::BTreeMap<updraft_ark::Text, &updraft_ark::migration::BuildMap>) -> updraft_ark::migration::Report {<updraft_ark::static_ap::Profile>::migrate (a0, a1) } }
promise! { "ark::static_ap::Profile::retain_methods": fn check<'this> (a0: &'this mut updraft_ark::static_ap::Profile, a1: impl FnMut (i32, u32) -> bool) {<updraft_ark::static_ap::Profile>::retain_methods (a0, a1) } }
promise! { "ark::static_ap::Profile::to_bytes": fn check<'this> (a0: &'this updraft_ark::static_ap::Profile) -> Result<Vec<u8>, updraft_ark::WriteError> {<updraft_ark::static_ap::Profile>::to_bytes (a0) } }
promise! { "ark::static_ap::Receiver has 2 fields": fn check () { let _: updraft_ark::static_ap::Receiver = updraft_ark::static_ap::Receiver { class: any (), file: any () }; } }
promise! { "ark::static_ap::Receiver is Clone": fn check () where updraft_ark::static_ap::Receiver: Clone { } }
promise! { "ark::static_ap::Receiver is Copy": fn check () where updraft_ark::static_ap::Receiver: Copy { } }
promise! { "ark::static_ap::Receiver is Debug": fn check () where updraft_ark::static_ap::Receiver: std::fmt::Debug { } }
promise! { "ark::static_ap::Receiver is Deserialize": fn check () where updraft_ark::static_ap::Receiver: serde::de::DeserializeOwned { } }
promise! { "ark::static_ap::Receiver is Eq": fn check () where updraft_ark::static_ap::Receiver: Eq { } }
promise! { "ark::static_ap::Receiver is Ord": fn check () where updraft_ark::static_ap::Receiver: Ord { } }
promise! { "ark::static_ap::Receiver is PartialEq": fn check () where updraft_ark::static_ap::Receiver: PartialEq { } }
promise! { "ark::static_ap::Receiver is PartialOrd": fn check () where updraft_ark::static_ap::Receiver: PartialOrd { } }
promise! { "ark::static_ap::Receiver is Serialize": fn check () where updraft_ark::static_ap::Receiver: serde::Serialize { } }
promise! { "ark::static_ap::Receiver on threads": fn check () where updraft_ark::static_ap::Receiver: Send + Sync { } }
promise! { "ark::static_ap::Receiver": fn check (_: &updraft_ark::static_ap::Receiver) { } }
promise! { "ark::static_ap::Receiver.class": fn check (it: &updraft_ark::static_ap::Receiver) { if let updraft_ark::static_ap::Receiver { class: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::static_ap::Receiver.file": fn check (it: &updraft_ark::static_ap::Receiver) { if let updraft_ark::static_ap::Receiver { file: it, .. } = it { let _: * const i32 = it; } } }
promise! { "ark::static_ap::Receiver::EMPTY": fn check () { let _: updraft_ark::static_ap::Receiver = const {<updraft_ark::static_ap::Receiver>::EMPTY }; } }
promise! { "ark::static_ap::Receiver::MEGAMORPHIC": fn check () { let _: updraft_ark::static_ap::Receiver = const {<updraft_ark::static_ap::Receiver>::MEGAMORPHIC }; } }
promise! { "ark::static_ap::Throw has 2 fields": fn check () { let _: updraft_ark::static_ap::Throw = updraft_ark::static_ap::Throw { pc: any (), count: any () }; } }
promise! { "ark::static_ap::Throw is Clone": fn check () where updraft_ark::static_ap::Throw: Clone { } }
promise! { "ark::static_ap::Throw is Copy": fn check () where updraft_ark::static_ap::Throw: Copy { } }
promise! { "ark::static_ap::Throw is Debug": fn check () where updraft_ark::static_ap::Throw: std::fmt::Debug { } }
promise! { "ark::static_ap::Throw is Deserialize": fn check () where updraft_ark::static_ap::Throw: serde::de::DeserializeOwned { } }
promise! { "ark::static_ap::Throw is Eq": fn check () where updraft_ark::static_ap::Throw: Eq { } }
promise! { "ark::static_ap::Throw is PartialEq": fn check () where updraft_ark::static_ap::Throw: PartialEq { } }
promise! { "ark::static_ap::Throw is Serialize": fn check () where updraft_ark::static_ap::Throw: serde::Serialize { } }
promise! { "ark::static_ap::Throw on threads": fn check () where updraft_ark::static_ap::Throw: Send + Sync { } }
promise! { "ark::static_ap::Throw": fn check (_: &updraft_ark::static_ap::Throw) { } }
promise! { "ark::static_ap::Throw.count": fn check (it: &updraft_ark::static_ap::Throw) { if let updraft_ark::static_ap::Throw { count: it, .. } = it { let _: * const u64 = it; } } }
promise! { "ark::static_ap::Throw.pc": fn check (it: &updraft_ark::static_ap::Throw) { if let updraft_ark::static_ap::Throw { pc: it, .. } = it { let _: * const u32 = it; } } }
promise! { "ark::static_ap::is_profile": fn check (a0: &[u8]) -> bool { updraft_ark::static_ap::is_profile (a0) } }
promise! { "binary::Binary is Debug": fn check () where updraft_binary::Binary: std::fmt::Debug { } }
promise! { "binary::Binary on threads": fn check () where updraft_binary::Binary: Send + Sync { } }
promise! { "binary::Binary": fn check (_: &updraft_binary::Binary) { } }
promise! { "binary::Binary::block_map": fn check<'this> (a0: &'this updraft_binary::Binary) -> &'this updraft_binary::BlockMap {<updraft_binary::Binary>::block_map (a0) } }
promise! { "binary::Binary::build_id": fn check<'this> (a0: &'this updraft_binary::Binary) -> Option<&'this updraft_binary::BuildId> {<updraft_binary::Binary>::build_id (a0) } }
promise! { "binary::Binary::check_unwinding": fn check<'this> (a0: &'this updraft_binary::Binary) -> Result<updraft_binary::UnwindCheck, updraft_binary::Error> {<updraft_binary::Binary>::check_unwinding (a0) } }
promise! { "binary::Binary::code_path": fn check<'this> (a0: &'this updraft_binary::Binary) -> &'this std::path::Path {<updraft_binary::Binary>::code_path (a0) } }
promise! { "binary::Binary::compile_units": fn check<'this> (a0: &'this updraft_binary::Binary) -> Result<updraft_binary::CompileUnits, updraft_binary::Error> {<updraft_binary::Binary>::compile_units (a0) } }
promise! { "binary::Binary::compiler": fn check<'this> (a0: &'this updraft_binary::Binary) -> Option<updraft_binary::Compiler> {<updraft_binary::Binary>::compiler (a0) } }
promise! { "binary::Binary::debug_file": fn check<'this> (a0: &'this updraft_binary::Binary) -> Option<&'this std::path::Path> {<updraft_binary::Binary>::debug_file (a0) } }
promise! { "binary::Binary::debug_package": fn check<'this> (a0: &'this updraft_binary::Binary) -> Option<std::path::PathBuf> {<updraft_binary::Binary>::debug_package (a0) } }
promise! { "binary::Binary::debug_sections": fn check<'this> (a0: &'this updraft_binary::Binary) -> Result<updraft_binary::DebugSections, updraft_binary::Error> {<updraft_binary::Binary>::debug_sections (a0) } }
promise! { "binary::Binary::function_at": fn check<'this> (a0: &'this updraft_binary::Binary, a1: updraft_binary::LinkAddress) -> Option<&'this updraft_binary::Symbol> {<updraft_binary::Binary>::function_at (a0, a1) } }
promise! { "binary::Binary::has_code": fn check<'this> (a0: &'this updraft_binary::Binary) -> bool {<updraft_binary::Binary>::has_code (a0) } }
promise! { "binary::Binary::kind": fn check<'this> (a0: &'this updraft_binary::Binary) -> updraft_binary::FileKind {<updraft_binary::Binary>::kind (a0) } }
promise! { "binary::Binary::llvm_major": fn check<'this> (a0: &'this updraft_binary::Binary) -> Option<u32> {<updraft_binary::Binary>::llvm_major (a0) } }
promise! { "binary::Binary::machine": fn check<'this> (a0: &'this updraft_binary::Binary) -> updraft_binary::Machine {<updraft_binary::Binary>::machine (a0) } }
promise! { "binary::Binary::missing_debug_file": fn check<'this> (a0: &'this updraft_binary::Binary) -> Option<std::path::PathBuf> {<updraft_binary::Binary>::missing_debug_file (a0) } }
promise! { "binary::Binary::names": fn check<'a> (a0: &'a updraft_binary::Binary, a1: &updraft_binary::Function) -> impl Iterator<Item = &'a [u8]> + Clone + use<'a> {<updraft_binary::Binary>::names (a0, a1) } }
promise! { "binary::Binary::open": fn check (a0: &std::path::Path) -> Result<updraft_binary::Binary, updraft_binary::Error> {<updraft_binary::Binary>::open (a0) } }
promise! { "binary::Binary::path": fn check<'this> (a0: &'this updraft_binary::Binary) -> &'this std::path::Path {<updraft_binary::Binary>::path (a0) } }
promise! { "binary::Binary::read_code": fn check<'this> (a0: &'this updraft_binary::Binary, a1: std::ops::Range<updraft_binary::LinkAddress>) -> Result<Vec<u8>, updraft_binary::Error> {<updraft_binary::Binary>::read_code (a0, a1) } }
promise! { "binary::Binary::remedy": fn check<'this> (a0: &'this updraft_binary::Binary, a1: updraft_binary::Lack) -> &'static str {<updraft_binary::Binary>::remedy (a0, a1) } }
promise! { "binary::Binary::require_block_map": fn check<'this> (a0: &'this updraft_binary::Binary) -> Result<&'this updraft_binary::BlockMap, updraft_binary::Error> {<updraft_binary::Binary>::require_block_map (a0) } }
promise! { "binary::Binary::section_at": fn check<'this> (a0: &'this updraft_binary::Binary, a1: updraft_binary::LinkAddress) -> Option<&'this updraft_binary::Section> {<updraft_binary::Binary>::section_at (a0, a1) } }
promise! { "binary::Binary::sections": fn check<'this> (a0: &'this updraft_binary::Binary) -> &'this [updraft_binary::Section] {<updraft_binary::Binary>::sections (a0) } }
promise! { "binary::Binary::segments": fn check<'this> (a0: &'this updraft_binary::Binary) -> &'this [updraft_binary::Segment] {<updraft_binary::Binary>::segments (a0) } }
promise! { "binary::Binary::source_lines": fn check<'this> (a0: &'this updraft_binary::Binary) -> Result<updraft_binary::SourceLines, updraft_binary::Error> {<updraft_binary::Binary>::source_lines (a0) } }
promise! { "binary::Binary::symbols": fn check<'this> (a0: &'this updraft_binary::Binary) -> &'this [updraft_binary::Symbol] {<updraft_binary::Binary>::symbols (a0) } }
promise! { "binary::Binary::symbols_at": fn check<'this> (a0: &'this updraft_binary::Binary, a1: updraft_binary::LinkAddress) -> &'this [updraft_binary::Symbol] {<updraft_binary::Binary>::symbols_at (a0, a1) } }
promise! { "binary::Binary::tie": fn check<'this> (a0: &'this updraft_binary::Binary, a1: &updraft_binary::Function) -> Result<Option<updraft_binary::Tie>, updraft_binary::Error> {<updraft_binary::Binary>::tie (a0, a1) } }
promise! { "binary::Binary::unwind_index_patches": fn check<'this> (a0: &'this updraft_binary::Binary) -> Result<Vec<updraft_binary::Patch>, updraft_binary::Error> {<updraft_binary::Binary>::unwind_index_patches (a0) } }
promise! { "binary::Binary::visit_code": fn check<'this> (a0: &'this updraft_binary::Binary, a1: &updraft_binary::Function, a2: impl FnMut (updraft_binary::BlockId, &[u8])) -> Result<(), updraft_binary::Error> {<updraft_binary::Binary>::visit_code (a0, a1, a2) } }
promise! { "binary::Block is Clone": fn check () where updraft_binary::Block: Clone { } }
promise! { "binary::Block is Debug": fn check () where updraft_binary::Block: std::fmt::Debug { } }
promise! { "binary::Block on threads": fn check () where updraft_binary::Block: Send + Sync { } }
promise! { "binary::Block": fn check (_: &updraft_binary::Block) { } }
promise! { "binary::Block.address": fn check (it: &updraft_binary::Block) { if let updraft_binary::Block { address: it, .. } = it { let _: * const updraft_binary::LinkAddress = it; } } }
promise! { "binary::Block.ends_range": fn check (it: &updraft_binary::Block) { if let updraft_binary::Block { ends_range: it, .. } = it { let _: * const bool = it; } } }
promise! { "binary::Block.flags": fn check (it: &updraft_binary::Block) { if let updraft_binary::Block { flags: it, .. } = it { let _: * const updraft_binary::BlockFlags = it; } } }
promise! { "binary::Block.function": fn check (it: &updraft_binary::Block) { if let updraft_binary::Block { function: it, .. } = it { let _: * const updraft_binary::FunctionId = it; } } }
promise! { "binary::Block.number": fn check (it: &updraft_binary::Block) { if let updraft_binary::Block { number: it, .. } = it { let _: * const u32 = it; } } }
promise! { "binary::Block.size": fn check (it: &updraft_binary::Block) { if let updraft_binary::Block { size: it, .. } = it { let _: * const u32 = it; } } }
promise! { "binary::Block::end": fn check<'this> (a0: &'this updraft_binary::Block) -> updraft_binary::LinkAddress {<updraft_binary::Block>::end (a0) } }
promise! { "binary::BlockFlags is Clone": fn check () where updraft_binary::BlockFlags: Clone { } }
promise! { "binary::BlockFlags is Copy": fn check () where updraft_binary::BlockFlags: Copy { } }
promise! { "binary::BlockFlags is Debug": fn check () where updraft_binary::BlockFlags: std::fmt::Debug { } }
promise! { "binary::BlockFlags is Eq": fn check () where updraft_binary::BlockFlags: Eq { } }
promise! { "binary::BlockFlags is PartialEq": fn check () where updraft_binary::BlockFlags: PartialEq { } }
promise! { "binary::BlockFlags on threads": fn check () where updraft_binary::BlockFlags: Send + Sync { } }
promise! { "binary::BlockFlags": fn check (_: &updraft_binary::BlockFlags) { } }
promise! { "binary::BlockFlags::branches_indirectly": fn check (a0: updraft_binary::BlockFlags) -> bool {<updraft_binary::BlockFlags>::branches_indirectly (a0) } }
promise! { "binary::BlockFlags::falls_through": fn check (a0: updraft_binary::BlockFlags) -> bool {<updraft_binary::BlockFlags>::falls_through (a0) } }
promise! { "binary::BlockFlags::is_landing_pad": fn check (a0: updraft_binary::BlockFlags) -> bool {<updraft_binary::BlockFlags>::is_landing_pad (a0) } }
promise! { "binary::BlockFlags::returns": fn check (a0: updraft_binary::BlockFlags) -> bool {<updraft_binary::BlockFlags>::returns (a0) } }
promise! { "binary::BlockFlags::tail_calls": fn check (a0: updraft_binary::BlockFlags) -> bool {<updraft_binary::BlockFlags>::tail_calls (a0) } }
promise! { "binary::BlockId has 1 fields": fn check () { let _: updraft_binary::BlockId = updraft_binary::BlockId (any ()); } }
promise! { "binary::BlockId is Clone": fn check () where updraft_binary::BlockId: Clone { } }
promise! { "binary::BlockId is Copy": fn check () where updraft_binary::BlockId: Copy { } }
promise! { "binary::BlockId is Debug": fn check () where updraft_binary::BlockId: std::fmt::Debug { } }
promise! { "binary::BlockId is Eq": fn check () where updraft_binary::BlockId: Eq { } }
promise! { "binary::BlockId is Hash": fn check () where updraft_binary::BlockId: std::hash::Hash { } }
promise! { "binary::BlockId is Ord": fn check () where updraft_binary::BlockId: Ord { } }
promise! { "binary::BlockId is PartialEq": fn check () where updraft_binary::BlockId: PartialEq { } }
promise! { "binary::BlockId is PartialOrd": fn check () where updraft_binary::BlockId: PartialOrd { } }
promise! { "binary::BlockId on threads": fn check () where updraft_binary::BlockId: Send + Sync { } }
promise! { "binary::BlockId": fn check (_: &updraft_binary::BlockId) { } }
promise! { "binary::BlockId.0": fn check (it: &updraft_binary::BlockId) { if let updraft_binary::BlockId { 0: it, .. } = it { let _: * const u32 = it; } } }
promise! { "binary::BlockMap is Debug": fn check () where updraft_binary::BlockMap: std::fmt::Debug { } }
promise! { "binary::BlockMap is Default": fn check () where updraft_binary::BlockMap: Default { } }
promise! { "binary::BlockMap is Index<BlockId>": fn check () where updraft_binary::BlockMap: std::ops::Index<updraft_binary::BlockId, Output = updraft_binary::Block> { } }
promise! { "binary::BlockMap is Index<FunctionId>": fn check () where updraft_binary::BlockMap: std::ops::Index<updraft_binary::FunctionId, Output = updraft_binary::Function> { } }
promise! { "binary::BlockMap on threads": fn check () where updraft_binary::BlockMap: Send + Sync { } }
promise! { "binary::BlockMap": fn check (_: &updraft_binary::BlockMap) { } }
promise! { "binary::BlockMap::blocks": fn check<'this> (a0: &'this updraft_binary::BlockMap) -> &'this [updraft_binary::Block] {<updraft_binary::BlockMap>::blocks (a0) } }
promise! { "binary::BlockMap::blocks_of": fn check<'this> (a0: &'this updraft_binary::BlockMap, a1: &updraft_binary::Function) -> &'this [updraft_binary::Block] {<updraft_binary::BlockMap>::blocks_of (a0, a1) } }
promise! { "binary::BlockMap::call_offsets": fn check<'this> (a0: &'this updraft_binary::BlockMap, a1: updraft_binary::BlockId) -> Option<&'this [u32]> {<updraft_binary::BlockMap>::call_offsets (a0, a1) } }
promise! { "binary::BlockMap::functions": fn check<'this> (a0: &'this updraft_binary::BlockMap) -> &'this [updraft_binary::Function] {<updraft_binary::BlockMap>::functions (a0) } }
promise! { "binary::BlockMap::hash": fn check<'this> (a0: &'this updraft_binary::BlockMap, a1: updraft_binary::BlockId) -> Option<u64> {<updraft_binary::BlockMap>::hash (a0, a1) } }
promise! { "binary::BlockMap::profile": fn check<'this> (a0: &'this updraft_binary::BlockMap, a1: updraft_binary::BlockId) -> Option<&'this updraft_binary::BlockProfile> {<updraft_binary::BlockMap>::profile (a0, a1) } }
promise! { "binary::BlockMap::ranges_of": fn check<'this> (a0: &'this updraft_binary::BlockMap, a1: &updraft_binary::Function) -> &'this [updraft_binary::BlockRange] {<updraft_binary::BlockMap>::ranges_of (a0, a1) } }
promise! { "binary::BlockMap::source_block": fn check<'this> (a0: &'this updraft_binary::BlockMap, a1: updraft_binary::LinkAddress) -> Option<updraft_binary::BlockId> {<updraft_binary::BlockMap>::source_block (a0, a1) } }
promise! { "binary::BlockMap::target_block": fn check<'this> (a0: &'this updraft_binary::BlockMap, a1: updraft_binary::LinkAddress) -> Option<updraft_binary::BlockId> {<updraft_binary::BlockMap>::target_block (a0, a1) } }
promise! { "binary::BlockProfile is Clone": fn check () where updraft_binary::BlockProfile: Clone { } }
promise! { "binary::BlockProfile is Debug": fn check () where updraft_binary::BlockProfile: std::fmt::Debug { } }
promise! { "binary::BlockProfile is Default": fn check () where updraft_binary::BlockProfile: Default { } }
promise! { "binary::BlockProfile on threads": fn check () where updraft_binary::BlockProfile: Send + Sync { } }
promise! { "binary::BlockProfile": fn check (_: &updraft_binary::BlockProfile) { } }
promise! { "binary::BlockProfile.frequency": fn check (it: &updraft_binary::BlockProfile) { if let updraft_binary::BlockProfile { frequency: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "binary::BlockProfile.post_link_count": fn check (it: &updraft_binary::BlockProfile) { if let updraft_binary::BlockProfile { post_link_count: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "binary::BlockProfile.successors": fn check (it: &updraft_binary::BlockProfile) { if let updraft_binary::BlockProfile { successors: it, .. } = it { let _: * const Option<Vec<updraft_binary::Successor>> = it; } } }
promise! { "binary::BlockRange is Clone": fn check () where updraft_binary::BlockRange: Clone { } }
promise! { "binary::BlockRange is Debug": fn check () where updraft_binary::BlockRange: std::fmt::Debug { } }
promise! { "binary::BlockRange on threads": fn check () where updraft_binary::BlockRange: Send + Sync { } }
promise! { "binary::BlockRange": fn check (_: &updraft_binary::BlockRange) { } }
promise! { "binary::BlockRange.address": fn check (it: &updraft_binary::BlockRange) { if let updraft_binary::BlockRange { address: it, .. } = it { let _: * const updraft_binary::LinkAddress = it; } } }
promise! { "binary::BlockRange::block_ids": fn check<'this> (a0: &'this updraft_binary::BlockRange) -> impl ExactSizeIterator<Item = updraft_binary::BlockId> + Clone + use<> {<updraft_binary::BlockRange>::block_ids (a0) } }
promise! { "binary::BuildId is Clone": fn check () where updraft_binary::BuildId: Clone { } }
promise! { "binary::BuildId is Debug": fn check () where updraft_binary::BuildId: std::fmt::Debug { } }
promise! { "binary::BuildId is Display": fn check () where updraft_binary::BuildId: std::fmt::Display { } }
promise! { "binary::BuildId is Eq": fn check () where updraft_binary::BuildId: Eq { } }
promise! { "binary::BuildId is Hash": fn check () where updraft_binary::BuildId: std::hash::Hash { } }
promise! { "binary::BuildId is Ord": fn check () where updraft_binary::BuildId: Ord { } }
promise! { "binary::BuildId is PartialEq": fn check () where updraft_binary::BuildId: PartialEq { } }
promise! { "binary::BuildId is PartialOrd": fn check () where updraft_binary::BuildId: PartialOrd { } }
promise! { "binary::BuildId on threads": fn check () where updraft_binary::BuildId: Send + Sync { } }
promise! { "binary::BuildId": fn check (_: &updraft_binary::BuildId) { } }
promise! { "binary::BuildId::as_bytes": fn check<'this> (a0: &'this updraft_binary::BuildId) -> &'this [u8] {<updraft_binary::BuildId>::as_bytes (a0) } }
promise! { "binary::BuildId::from_hex": fn check (a0: &str) -> Option<updraft_binary::BuildId> {<updraft_binary::BuildId>::from_hex (a0) } }
promise! { "binary::BuildId::matches": fn check<'this> (a0: &'this updraft_binary::BuildId, a1: &updraft_binary::BuildId) -> bool {<updraft_binary::BuildId>::matches (a0, a1) } }
promise! { "binary::BuildId::new": fn check (a0: &[u8]) -> Option<updraft_binary::BuildId> {<updraft_binary::BuildId>::new (a0) } }
promise! { "binary::BuildId::of_file": fn check (a0: &std::path::Path) -> Option<updraft_binary::BuildId> {<updraft_binary::BuildId>::of_file (a0) } }
promise! { "binary::CompileUnits is Debug": fn check () where updraft_binary::CompileUnits: std::fmt::Debug { } }
promise! { "binary::CompileUnits is Default": fn check () where updraft_binary::CompileUnits: Default { } }
promise! { "binary::CompileUnits on threads": fn check () where updraft_binary::CompileUnits: Send + Sync { } }
promise! { "binary::CompileUnits": fn check (_: &updraft_binary::CompileUnits) { } }
promise! { "binary::CompileUnits::is_empty": fn check<'this> (a0: &'this updraft_binary::CompileUnits) -> bool {<updraft_binary::CompileUnits>::is_empty (a0) } }
promise! { "binary::CompileUnits::name_at": fn check<'this> (a0: &'this updraft_binary::CompileUnits, a1: updraft_binary::LinkAddress) -> Option<&'this [u8]> {<updraft_binary::CompileUnits>::name_at (a0, a1) } }
promise! { "binary::Compiler is Clone": fn check () where updraft_binary::Compiler: Clone { } }
promise! { "binary::Compiler is Copy": fn check () where updraft_binary::Compiler: Copy { } }
promise! { "binary::Compiler is Debug": fn check () where updraft_binary::Compiler: std::fmt::Debug { } }
promise! { "binary::Compiler is Eq": fn check () where updraft_binary::Compiler: Eq { } }
promise! { "binary::Compiler is PartialEq": fn check () where updraft_binary::Compiler: PartialEq { } }
promise! { "binary::Compiler on threads": fn check () where updraft_binary::Compiler: Send + Sync { } }
promise! { "binary::Compiler": fn check (_: &updraft_binary::Compiler) { } }
promise! { "binary::Compiler::Clang has 0 fields": fn check () { let _: updraft_binary::Compiler = updraft_binary::Compiler::Clang; } }
promise! { "binary::Compiler::Gcc has 0 fields": fn check () { let _: updraft_binary::Compiler = updraft_binary::Compiler::Gcc; } }
promise! { "binary::Compiler::Go has 0 fields": fn check () { let _: updraft_binary::Compiler = updraft_binary::Compiler::Go; } }
promise! { "binary::Compiler::Rustc has 0 fields": fn check () { let _: updraft_binary::Compiler = updraft_binary::Compiler::Rustc; } }
promise! { "binary::DebugSections is Debug": fn check () where updraft_binary::DebugSections: std::fmt::Debug { } }
promise! { "binary::DebugSections on threads": fn check () where updraft_binary::DebugSections: Send + Sync { } }
promise! { "binary::DebugSections": fn check (_: &updraft_binary::DebugSections) { } }
promise! { "binary::DebugSections::is_little_endian": fn check<'this> (a0: &'this updraft_binary::DebugSections) -> bool {<updraft_binary::DebugSections>::is_little_endian (a0) } }
promise! { "binary::DebugSections::open": fn check (a0: &std::path::Path) -> Result<updraft_binary::DebugSections, updraft_binary::Error> {<updraft_binary::DebugSections>::open (a0) } }
promise! { "binary::DebugSections::path": fn check<'this> (a0: &'this updraft_binary::DebugSections) -> &'this std::path::Path {<updraft_binary::DebugSections>::path (a0) } }
promise! { "binary::DebugSections::read": fn check<'this> (a0: &'this updraft_binary::DebugSections, a1: &'static str) -> Result<Vec<u8>, updraft_binary::Error> {<updraft_binary::DebugSections>::read (a0, a1) } }
promise! { "binary::DebugSections::supplement": fn check<'this> (a0: &'this updraft_binary::DebugSections) -> Result<Option<updraft_binary::DebugSections>, updraft_binary::Error> {<updraft_binary::DebugSections>::supplement (a0) } }
promise! { "binary::Error is Debug": fn check () where updraft_binary::Error: std::fmt::Debug { } }
promise! { "binary::Error is Error": fn check () where updraft_binary::Error: std::error::Error { } }
promise! { "binary::Error on threads": fn check () where updraft_binary::Error: Send + Sync { } }
promise! { "binary::Error": fn check (_: &updraft_binary::Error) { } }
promise! { "binary::FileKind is Clone": fn check () where updraft_binary::FileKind: Clone { } }
promise! { "binary::FileKind is Copy": fn check () where updraft_binary::FileKind: Copy { } }
promise! { "binary::FileKind is Debug": fn check () where updraft_binary::FileKind: std::fmt::Debug { } }
promise! { "binary::FileKind is Eq": fn check () where updraft_binary::FileKind: Eq { } }
promise! { "binary::FileKind is PartialEq": fn check () where updraft_binary::FileKind: PartialEq { } }
promise! { "binary::FileKind on threads": fn check () where updraft_binary::FileKind: Send + Sync { } }
promise! { "binary::FileKind": fn check (_: &updraft_binary::FileKind) { } }
promise! { "binary::FileKind::Executable has 0 fields": fn check () { let _: updraft_binary::FileKind = updraft_binary::FileKind::Executable; } }
promise! { "binary::FileKind::PositionIndependent has 0 fields": fn check () { let _: updraft_binary::FileKind = updraft_binary::FileKind::PositionIndependent; } }
promise! { "binary::FileKind::Relocatable has 0 fields": fn check () { let _: updraft_binary::FileKind = updraft_binary::FileKind::Relocatable; } }
promise! { "binary::FileOffset has 1 fields": fn check(it: u64) -> u64 { updraft_binary::FileOffset(it).0 } }
promise! { "binary::FileOffset is Clone": fn check() where updraft_binary::FileOffset: Clone { } }
promise! { "binary::FileOffset is Copy": fn check() where updraft_binary::FileOffset: Copy { } }
promise! { "binary::FileOffset is Debug": fn check() where updraft_binary::FileOffset: std::fmt::Debug { } }
promise! { "binary::FileOffset is Default": fn check() where updraft_binary::FileOffset: Default { } }
promise! { "binary::FileOffset is Eq": fn check() where updraft_binary::FileOffset: Eq { } }
promise! { "binary::FileOffset is Hash": fn check() where updraft_binary::FileOffset: std::hash::Hash { } }
promise! { "binary::FileOffset is Ord": fn check() where updraft_binary::FileOffset: Ord { } }
promise! { "binary::FileOffset is PartialEq": fn check() where updraft_binary::FileOffset: PartialEq { } }
promise! { "binary::FileOffset is PartialOrd": fn check() where updraft_binary::FileOffset: PartialOrd { } }
promise! { "binary::FileOffset on threads": fn check() where updraft_binary::FileOffset: Send + Sync { } }
promise! { "binary::FileOffset": use updraft_binary::FileOffset; }
promise! { "binary::Function is Clone": fn check () where updraft_binary::Function: Clone { } }
promise! { "binary::Function is Debug": fn check () where updraft_binary::Function: std::fmt::Debug { } }
promise! { "binary::Function on threads": fn check () where updraft_binary::Function: Send + Sync { } }
promise! { "binary::Function": fn check (_: &updraft_binary::Function) { } }
promise! { "binary::Function.address": fn check (it: &updraft_binary::Function) { if let updraft_binary::Function { address: it, .. } = it { let _: * const updraft_binary::LinkAddress = it; } } }
promise! { "binary::Function.entry_count": fn check (it: &updraft_binary::Function) { if let updraft_binary::Function { entry_count: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "binary::Function.version": fn check (it: &updraft_binary::Function) { if let updraft_binary::Function { version: it, .. } = it { let _: * const u8 = it; } } }
promise! { "binary::Function::block_ids": fn check<'this> (a0: &'this updraft_binary::Function) -> impl ExactSizeIterator<Item = updraft_binary::BlockId> + Clone + use<> {<updraft_binary::Function>::block_ids (a0) } }
promise! { "binary::Function::position_of": fn check<'this> (a0: &'this updraft_binary::Function, a1: updraft_binary::BlockId) -> u32 {<updraft_binary::Function>::position_of (a0, a1) } }
promise! { "binary::FunctionId has 1 fields": fn check () { let _: updraft_binary::FunctionId = updraft_binary::FunctionId (any ()); } }
promise! { "binary::FunctionId is Clone": fn check () where updraft_binary::FunctionId: Clone { } }
promise! { "binary::FunctionId is Copy": fn check () where updraft_binary::FunctionId: Copy { } }
promise! { "binary::FunctionId is Debug": fn check () where updraft_binary::FunctionId: std::fmt::Debug { } }
promise! { "binary::FunctionId is Eq": fn check () where updraft_binary::FunctionId: Eq { } }
promise! { "binary::FunctionId is Hash": fn check () where updraft_binary::FunctionId: std::hash::Hash { } }
promise! { "binary::FunctionId is Ord": fn check () where updraft_binary::FunctionId: Ord { } }
promise! { "binary::FunctionId is PartialEq": fn check () where updraft_binary::FunctionId: PartialEq { } }
promise! { "binary::FunctionId is PartialOrd": fn check () where updraft_binary::FunctionId: PartialOrd { } }
promise! { "binary::FunctionId on threads": fn check () where updraft_binary::FunctionId: Send + Sync { } }
promise! { "binary::FunctionId": fn check (_: &updraft_binary::FunctionId) { } }
promise! { "binary::FunctionId.0": fn check (it: &updraft_binary::FunctionId) { if let updraft_binary::FunctionId { 0: it, .. } = it { let _: * const u32 = it; } } }
promise! { "binary::Instruction is Clone": fn check () where updraft_binary::Instruction: Clone { } }
promise! { "binary::Instruction is Copy": fn check () where updraft_binary::Instruction: Copy { } }
promise! { "binary::Instruction is Debug": fn check () where updraft_binary::Instruction: std::fmt::Debug { } }
promise! { "binary::Instruction is Eq": fn check () where updraft_binary::Instruction: Eq { } }
promise! { "binary::Instruction is PartialEq": fn check () where updraft_binary::Instruction: PartialEq { } }
promise! { "binary::Instruction on threads": fn check () where updraft_binary::Instruction: Send + Sync { } }
promise! { "binary::Instruction": fn check (_: &updraft_binary::Instruction) { } }
promise! { "binary::Instruction.calls": fn check (it: &updraft_binary::Instruction) { if let updraft_binary::Instruction { calls: it, .. } = it { let _: * const bool = it; } } }
promise! { "binary::Instruction.loads": fn check (it: &updraft_binary::Instruction) { if let updraft_binary::Instruction { loads: it, .. } = it { let _: * const bool = it; } } }
promise! { "binary::Instruction.size": fn check (it: &updraft_binary::Instruction) { if let updraft_binary::Instruction { size: it, .. } = it { let _: * const u8 = it; } } }
promise! { "binary::Lack is Clone": fn check () where updraft_binary::Lack: Clone { } }
promise! { "binary::Lack is Copy": fn check () where updraft_binary::Lack: Copy { } }
promise! { "binary::Lack is Debug": fn check () where updraft_binary::Lack: std::fmt::Debug { } }
promise! { "binary::Lack is Eq": fn check () where updraft_binary::Lack: Eq { } }
promise! { "binary::Lack is PartialEq": fn check () where updraft_binary::Lack: PartialEq { } }
promise! { "binary::Lack on threads": fn check () where updraft_binary::Lack: Send + Sync { } }
promise! { "binary::Lack": fn check (_: &updraft_binary::Lack) { } }
promise! { "binary::Lack::BlockHashes has 0 fields": fn check () { let _: updraft_binary::Lack = updraft_binary::Lack::BlockHashes; } }
promise! { "binary::Lack::BlockMap has 0 fields": fn check () { let _: updraft_binary::Lack = updraft_binary::Lack::BlockMap; } }
promise! { "binary::Lack::BuildId has 0 fields": fn check () { let _: updraft_binary::Lack = updraft_binary::Lack::BuildId; } }
promise! { "binary::Lack::SourceLines has 0 fields": fn check () { let _: updraft_binary::Lack = updraft_binary::Lack::SourceLines; } }
promise! { "binary::Lack::UniqueNames has 0 fields": fn check () { let _: updraft_binary::Lack = updraft_binary::Lack::UniqueNames; } }
promise! { "binary::LinkAddress has 1 fields": fn check(it: u64) -> u64 { updraft_binary::LinkAddress(it).0 } }
promise! { "binary::LinkAddress is Clone": fn check() where updraft_binary::LinkAddress: Clone { } }
promise! { "binary::LinkAddress is Copy": fn check() where updraft_binary::LinkAddress: Copy { } }
promise! { "binary::LinkAddress is Debug": fn check() where updraft_binary::LinkAddress: std::fmt::Debug { } }
promise! { "binary::LinkAddress is Default": fn check() where updraft_binary::LinkAddress: Default { } }
promise! { "binary::LinkAddress is Eq": fn check() where updraft_binary::LinkAddress: Eq { } }
promise! { "binary::LinkAddress is Hash": fn check() where updraft_binary::LinkAddress: std::hash::Hash { } }
promise! { "binary::LinkAddress is Ord": fn check() where updraft_binary::LinkAddress: Ord { } }
promise! { "binary::LinkAddress is PartialEq": fn check() where updraft_binary::LinkAddress: PartialEq { } }
promise! { "binary::LinkAddress is PartialOrd": fn check() where updraft_binary::LinkAddress: PartialOrd { } }
promise! { "binary::LinkAddress on threads": fn check() where updraft_binary::LinkAddress: Send + Sync { } }
promise! { "binary::LinkAddress": use updraft_binary::LinkAddress; }
promise! { "binary::Machine is Clone": fn check () where updraft_binary::Machine: Clone { } }
promise! { "binary::Machine is Copy": fn check () where updraft_binary::Machine: Copy { } }
promise! { "binary::Machine is Debug": fn check () where updraft_binary::Machine: std::fmt::Debug { } }
promise! { "binary::Machine is Eq": fn check () where updraft_binary::Machine: Eq { } }
promise! { "binary::Machine is PartialEq": fn check () where updraft_binary::Machine: PartialEq { } }
promise! { "binary::Machine on threads": fn check () where updraft_binary::Machine: Send + Sync { } }
promise! { "binary::Machine": fn check (_: &updraft_binary::Machine) { } }
promise! { "binary::Machine::AArch64 has 0 fields": fn check () { let _: updraft_binary::Machine = updraft_binary::Machine::AArch64; } }
promise! { "binary::Machine::I386 has 0 fields": fn check () { let _: updraft_binary::Machine = updraft_binary::Machine::I386; } }
promise! { "binary::Machine::Other has 0 fields": fn check () { let _: updraft_binary::Machine = updraft_binary::Machine::Other; } }
promise! { "binary::Machine::X86_64 has 0 fields": fn check () { let _: updraft_binary::Machine = updraft_binary::Machine::X86_64; } }
promise! { "binary::Machine::find_transfers": fn check (a0: updraft_binary::Machine, a1: &[u8], a2: updraft_binary::LinkAddress, a3: &mut Vec<updraft_binary::Transfer>) {<updraft_binary::Machine>::find_transfers (a0, a1, a2, a3) } }
promise! { "binary::Machine::instructions": fn check (a0: updraft_binary::Machine, a1: &[u8]) -> Vec<updraft_binary::Instruction> {<updraft_binary::Machine>::instructions (a0, a1) } }
promise! { "binary::Patch is Clone": fn check () where updraft_binary::Patch: Clone { } }
promise! { "binary::Patch is Copy": fn check () where updraft_binary::Patch: Copy { } }
promise! { "binary::Patch is Debug": fn check () where updraft_binary::Patch: std::fmt::Debug { } }
promise! { "binary::Patch is Eq": fn check () where updraft_binary::Patch: Eq { } }
promise! { "binary::Patch is PartialEq": fn check () where updraft_binary::Patch: PartialEq { } }
promise! { "binary::Patch on threads": fn check () where updraft_binary::Patch: Send + Sync { } }
promise! { "binary::Patch": fn check (_: &updraft_binary::Patch) { } }
promise! { "binary::Patch.bytes": fn check (it: &updraft_binary::Patch) { if let updraft_binary::Patch { bytes: it, .. } = it { let _: * const [u8; 4] = it; } } }
promise! { "binary::Patch.offset": fn check (it: &updraft_binary::Patch) { if let updraft_binary::Patch { offset: it, .. } = it { let _: * const updraft_binary::FileOffset = it; } } }
promise! { "binary::RuntimeAddress has 1 fields": fn check(it: u64) -> u64 { updraft_binary::RuntimeAddress(it).0 } }
promise! { "binary::RuntimeAddress is Clone": fn check() where updraft_binary::RuntimeAddress: Clone { } }
promise! { "binary::RuntimeAddress is Copy": fn check() where updraft_binary::RuntimeAddress: Copy { } }
promise! { "binary::RuntimeAddress is Debug": fn check() where updraft_binary::RuntimeAddress: std::fmt::Debug { } }
promise! { "binary::RuntimeAddress is Default": fn check() where updraft_binary::RuntimeAddress: Default { } }
promise! { "binary::RuntimeAddress is Eq": fn check() where updraft_binary::RuntimeAddress: Eq { } }
promise! { "binary::RuntimeAddress is Hash": fn check() where updraft_binary::RuntimeAddress: std::hash::Hash { } }
promise! { "binary::RuntimeAddress is Ord": fn check() where updraft_binary::RuntimeAddress: Ord { } }
promise! { "binary::RuntimeAddress is PartialEq": fn check() where updraft_binary::RuntimeAddress: PartialEq { } }
promise! { "binary::RuntimeAddress is PartialOrd": fn check() where updraft_binary::RuntimeAddress: PartialOrd { } }
promise! { "binary::RuntimeAddress on threads": fn check() where updraft_binary::RuntimeAddress: Send + Sync { } }
promise! { "binary::RuntimeAddress": use updraft_binary::RuntimeAddress; }
promise! { "binary::Section is Clone": fn check () where updraft_binary::Section: Clone { } }
promise! { "binary::Section is Debug": fn check () where updraft_binary::Section: std::fmt::Debug { } }
promise! { "binary::Section on threads": fn check () where updraft_binary::Section: Send + Sync { } }
promise! { "binary::Section": fn check (_: &updraft_binary::Section) { } }
promise! { "binary::Section.addresses": fn check (it: &updraft_binary::Section) { if let updraft_binary::Section { addresses: it, .. } = it { let _: * const std::ops::Range<updraft_binary::LinkAddress> = it; } } }
promise! { "binary::Section.name": fn check (it: &updraft_binary::Section) { if let updraft_binary::Section { name: it, .. } = it { let _: * const Box<[u8]> = it; } } }
promise! { "binary::Segment is Clone": fn check () where updraft_binary::Segment: Clone { } }
promise! { "binary::Segment is Copy": fn check () where updraft_binary::Segment: Copy { } }
promise! { "binary::Segment is Debug": fn check () where updraft_binary::Segment: std::fmt::Debug { } }
promise! { "binary::Segment is Eq": fn check () where updraft_binary::Segment: Eq { } }
promise! { "binary::Segment is PartialEq": fn check () where updraft_binary::Segment: PartialEq { } }
promise! { "binary::Segment on threads": fn check () where updraft_binary::Segment: Send + Sync { } }
promise! { "binary::Segment": fn check (_: &updraft_binary::Segment) { } }
promise! { "binary::Segment.address": fn check (it: &updraft_binary::Segment) { if let updraft_binary::Segment { address: it, .. } = it { let _: * const updraft_binary::LinkAddress = it; } } }
promise! { "binary::Segment.offset": fn check (it: &updraft_binary::Segment) { if let updraft_binary::Segment { offset: it, .. } = it { let _: * const updraft_binary::FileOffset = it; } } }
promise! { "binary::Segment.size": fn check (it: &updraft_binary::Segment) { if let updraft_binary::Segment { size: it, .. } = it { let _: * const u64 = it; } } }
promise! { "binary::SourceLine is Clone": fn check () where updraft_binary::SourceLine: Clone { } }
promise! { "binary::SourceLine is Debug": fn check () where updraft_binary::SourceLine: std::fmt::Debug { } }
promise! { "binary::SourceLine is Display": fn check () where updraft_binary::SourceLine: std::fmt::Display { } }
promise! { "binary::SourceLine is Eq": fn check () where updraft_binary::SourceLine: Eq { } }
promise! { "binary::SourceLine is Hash": fn check () where updraft_binary::SourceLine: std::hash::Hash { } }
promise! { "binary::SourceLine is Ord": fn check () where updraft_binary::SourceLine: Ord { } }
promise! { "binary::SourceLine is PartialEq": fn check () where updraft_binary::SourceLine: PartialEq { } }
promise! { "binary::SourceLine is PartialOrd": fn check () where updraft_binary::SourceLine: PartialOrd { } }
promise! { "binary::SourceLine on threads": fn check () where updraft_binary::SourceLine: Send + Sync { } }
promise! { "binary::SourceLine": fn check (_: &updraft_binary::SourceLine) { } }
promise! { "binary::SourceLine.file": fn check (it: &updraft_binary::SourceLine) { if let updraft_binary::SourceLine { file: it, .. } = it { let _: * const String = it; } } }
promise! { "binary::SourceLine.line": fn check (it: &updraft_binary::SourceLine) { if let updraft_binary::SourceLine { line: it, .. } = it { let _: * const u32 = it; } } }
promise! { "binary::SourceLines is Debug": fn check () where updraft_binary::SourceLines: std::fmt::Debug { } }
promise! { "binary::SourceLines is Default": fn check () where updraft_binary::SourceLines: Default { } }
promise! { "binary::SourceLines on threads": }
promise! { "binary::SourceLines": fn check (_: &updraft_binary::SourceLines) { } }
promise! { "binary::SourceLines::at": fn check<'this> (a0: &'this updraft_binary::SourceLines, a1: updraft_binary::LinkAddress) -> Option<updraft_binary::SourceLine> {<updraft_binary::SourceLines>::at (a0, a1) } }
promise! { "binary::SourceLines::inlined_at": fn check<'this> (a0: &'this updraft_binary::SourceLines, a1: updraft_binary::LinkAddress) -> Vec<String> {<updraft_binary::SourceLines>::inlined_at (a0, a1) } }
promise! { "binary::SourceLines::outermost_at": fn check<'this> (a0: &'this updraft_binary::SourceLines, a1: updraft_binary::LinkAddress) -> Option<updraft_binary::SourceLine> {<updraft_binary::SourceLines>::outermost_at (a0, a1) } }
promise! { "binary::SourceLines::within": fn check<'this> (a0: &'this updraft_binary::SourceLines, a1: std::ops::Range<updraft_binary::LinkAddress>) -> impl Iterator<Item = (std::ops::Range<updraft_binary::LinkAddress>, updraft_binary::SourceLine)> {<updraft_binary::SourceLines>::within (a0, a1) } }
promise! { "binary::Successor is Clone": fn check () where updraft_binary::Successor: Clone { } }
promise! { "binary::Successor is Debug": fn check () where updraft_binary::Successor: std::fmt::Debug { } }
promise! { "binary::Successor on threads": fn check () where updraft_binary::Successor: Send + Sync { } }
promise! { "binary::Successor": fn check (_: &updraft_binary::Successor) { } }
promise! { "binary::Successor.number": fn check (it: &updraft_binary::Successor) { if let updraft_binary::Successor { number: it, .. } = it { let _: * const u32 = it; } } }
promise! { "binary::Successor.post_link_count": fn check (it: &updraft_binary::Successor) { if let updraft_binary::Successor { post_link_count: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "binary::Successor.probability": fn check (it: &updraft_binary::Successor) { if let updraft_binary::Successor { probability: it, .. } = it { let _: * const u32 = it; } } }
promise! { "binary::Symbol is Clone": fn check () where updraft_binary::Symbol: Clone { } }
promise! { "binary::Symbol is Debug": fn check () where updraft_binary::Symbol: std::fmt::Debug { } }
promise! { "binary::Symbol on threads": fn check () where updraft_binary::Symbol: Send + Sync { } }
promise! { "binary::Symbol": fn check (_: &updraft_binary::Symbol) { } }
promise! { "binary::Symbol.address": fn check (it: &updraft_binary::Symbol) { if let updraft_binary::Symbol { address: it, .. } = it { let _: * const updraft_binary::LinkAddress = it; } } }
promise! { "binary::Symbol.is_function": fn check (it: &updraft_binary::Symbol) { if let updraft_binary::Symbol { is_function: it, .. } = it { let _: * const bool = it; } } }
promise! { "binary::Symbol.is_local": fn check (it: &updraft_binary::Symbol) { if let updraft_binary::Symbol { is_local: it, .. } = it { let _: * const bool = it; } } }
promise! { "binary::Symbol.name": fn check (it: &updraft_binary::Symbol) { if let updraft_binary::Symbol { name: it, .. } = it { let _: * const Box<[u8]> = it; } } }
promise! { "binary::Symbol.size": fn check (it: &updraft_binary::Symbol) { if let updraft_binary::Symbol { size: it, .. } = it { let _: * const u64 = it; } } }
promise! { "binary::Tie is Clone": fn check () where updraft_binary::Tie: Clone { } }
promise! { "binary::Tie is Copy": fn check () where updraft_binary::Tie: Copy { } }
promise! { "binary::Tie is Debug": fn check () where updraft_binary::Tie: std::fmt::Debug { } }
promise! { "binary::Tie is Eq": fn check () where updraft_binary::Tie: Eq { } }
promise! { "binary::Tie is Ord": fn check () where updraft_binary::Tie: Ord { } }
promise! { "binary::Tie is PartialEq": fn check () where updraft_binary::Tie: PartialEq { } }
promise! { "binary::Tie is PartialOrd": fn check () where updraft_binary::Tie: PartialOrd { } }
promise! { "binary::Tie on threads": fn check () where updraft_binary::Tie: Send + Sync { } }
promise! { "binary::Tie": fn check (_: &updraft_binary::Tie) { } }
promise! { "binary::Tie::Free has 0 fields": fn check () { let _: updraft_binary::Tie = updraft_binary::Tie::Free; } }
promise! { "binary::Tie::OnePiece has 0 fields": fn check () { let _: updraft_binary::Tie = updraft_binary::Tie::OnePiece; } }
promise! { "binary::Tie::Order has 0 fields": fn check () { let _: updraft_binary::Tie = updraft_binary::Tie::Order; } }
promise! { "binary::Transfer is Clone": fn check () where updraft_binary::Transfer: Clone { } }
promise! { "binary::Transfer is Copy": fn check () where updraft_binary::Transfer: Copy { } }
promise! { "binary::Transfer is Debug": fn check () where updraft_binary::Transfer: std::fmt::Debug { } }
promise! { "binary::Transfer is Eq": fn check () where updraft_binary::Transfer: Eq { } }
promise! { "binary::Transfer is PartialEq": fn check () where updraft_binary::Transfer: PartialEq { } }
promise! { "binary::Transfer on threads": fn check () where updraft_binary::Transfer: Send + Sync { } }
promise! { "binary::Transfer": fn check (_: &updraft_binary::Transfer) { } }
promise! { "binary::Transfer.address": fn check (it: &updraft_binary::Transfer) { if let updraft_binary::Transfer { address: it, .. } = it { let _: * const updraft_binary::LinkAddress = it; } } }
promise! { "binary::Transfer.kind": fn check (it: &updraft_binary::Transfer) { if let updraft_binary::Transfer { kind: it, .. } = it { let _: * const updraft_binary::TransferKind = it; } } }
promise! { "binary::Transfer.size": fn check (it: &updraft_binary::Transfer) { if let updraft_binary::Transfer { size: it, .. } = it { let _: * const u8 = it; } } }
promise! { "binary::Transfer.target": fn check (it: &updraft_binary::Transfer) { if let updraft_binary::Transfer { target: it, .. } = it { let _: * const Option<updraft_binary::LinkAddress> = it; } } }
promise! { "binary::TransferKind is Clone": fn check () where updraft_binary::TransferKind: Clone { } }
promise! { "binary::TransferKind is Copy": fn check () where updraft_binary::TransferKind: Copy { } }
promise! { "binary::TransferKind is Debug": fn check () where updraft_binary::TransferKind: std::fmt::Debug { } }
promise! { "binary::TransferKind is Eq": fn check () where updraft_binary::TransferKind: Eq { } }
promise! { "binary::TransferKind is PartialEq": fn check () where updraft_binary::TransferKind: PartialEq { } }
promise! { "binary::TransferKind on threads": fn check () where updraft_binary::TransferKind: Send + Sync { } }
promise! { "binary::TransferKind": fn check (_: &updraft_binary::TransferKind) { } }
promise! { "binary::TransferKind::Call has 0 fields": fn check () { let _: updraft_binary::TransferKind = updraft_binary::TransferKind::Call; } }
promise! { "binary::TransferKind::Conditional has 0 fields": fn check () { let _: updraft_binary::TransferKind = updraft_binary::TransferKind::Conditional; } }
promise! { "binary::TransferKind::Jump has 0 fields": fn check () { let _: updraft_binary::TransferKind = updraft_binary::TransferKind::Jump; } }
promise! { "binary::TransferKind::Return has 0 fields": fn check () { let _: updraft_binary::TransferKind = updraft_binary::TransferKind::Return; } }
promise! { "binary::TransferKind::Undecodable has 0 fields": fn check () { let _: updraft_binary::TransferKind = updraft_binary::TransferKind::Undecodable; } }
promise! { "binary::UnwindCheck is Clone": fn check () where updraft_binary::UnwindCheck: Clone { } }
promise! { "binary::UnwindCheck is Debug": fn check () where updraft_binary::UnwindCheck: std::fmt::Debug { } }
promise! { "binary::UnwindCheck is Default": fn check () where updraft_binary::UnwindCheck: Default { } }
promise! { "binary::UnwindCheck on threads": fn check () where updraft_binary::UnwindCheck: Send + Sync { } }
promise! { "binary::UnwindCheck": fn check (_: &updraft_binary::UnwindCheck) { } }
promise! { "binary::UnwindCheck.defects": fn check (it: &updraft_binary::UnwindCheck) { if let updraft_binary::UnwindCheck { defects: it, .. } = it { let _: * const Vec<updraft_binary::UnwindDefect> = it; } } }
promise! { "binary::UnwindCheck.landing_pads": fn check (it: &updraft_binary::UnwindCheck) { if let updraft_binary::UnwindCheck { landing_pads: it, .. } = it { let _: * const usize = it; } } }
promise! { "binary::UnwindCheck.parts": fn check (it: &updraft_binary::UnwindCheck) { if let updraft_binary::UnwindCheck { parts: it, .. } = it { let _: * const usize = it; } } }
promise! { "binary::UnwindDefect is Clone": fn check () where updraft_binary::UnwindDefect: Clone { } }
promise! { "binary::UnwindDefect is Copy": fn check () where updraft_binary::UnwindDefect: Copy { } }
promise! { "binary::UnwindDefect is Debug": fn check () where updraft_binary::UnwindDefect: std::fmt::Debug { } }
promise! { "binary::UnwindDefect is Eq": fn check () where updraft_binary::UnwindDefect: Eq { } }
promise! { "binary::UnwindDefect is Ord": fn check () where updraft_binary::UnwindDefect: Ord { } }
promise! { "binary::UnwindDefect is PartialEq": fn check () where updraft_binary::UnwindDefect: PartialEq { } }
promise! { "binary::UnwindDefect is PartialOrd": fn check () where updraft_binary::UnwindDefect: PartialOrd { } }
promise! { "binary::UnwindDefect on threads": fn check () where updraft_binary::UnwindDefect: Send + Sync { } }
promise! { "binary::UnwindDefect": fn check (_: &updraft_binary::UnwindDefect) { } }
promise! { "binary::UnwindDefect.address": fn check (it: &updraft_binary::UnwindDefect) { if let updraft_binary::UnwindDefect { address: it, .. } = it { let _: * const updraft_binary::LinkAddress = it; } } }
promise! { "binary::UnwindDefect.function": fn check (it: &updraft_binary::UnwindDefect) { if let updraft_binary::UnwindDefect { function: it, .. } = it { let _: * const Option<updraft_binary::FunctionId> = it; } } }
promise! { "binary::UnwindDefect.kind": fn check (it: &updraft_binary::UnwindDefect) { if let updraft_binary::UnwindDefect { kind: it, .. } = it { let _: * const updraft_binary::UnwindDefectKind = it; } } }
promise! { "binary::UnwindDefect::describe": fn check<'this> (a0: &'this updraft_binary::UnwindDefect, a1: &updraft_binary::Binary) -> String {<updraft_binary::UnwindDefect>::describe (a0, a1) } }
promise! { "binary::UnwindDefectKind is Clone": fn check () where updraft_binary::UnwindDefectKind: Clone { } }
promise! { "binary::UnwindDefectKind is Copy": fn check () where updraft_binary::UnwindDefectKind: Copy { } }
promise! { "binary::UnwindDefectKind is Debug": fn check () where updraft_binary::UnwindDefectKind: std::fmt::Debug { } }
promise! { "binary::UnwindDefectKind is Display": fn check () where updraft_binary::UnwindDefectKind: std::fmt::Display { } }
promise! { "binary::UnwindDefectKind is Eq": fn check () where updraft_binary::UnwindDefectKind: Eq { } }
promise! { "binary::UnwindDefectKind is Ord": fn check () where updraft_binary::UnwindDefectKind: Ord { } }
promise! { "binary::UnwindDefectKind is PartialEq": fn check () where updraft_binary::UnwindDefectKind: PartialEq { } }
promise! { "binary::UnwindDefectKind is PartialOrd": fn check () where updraft_binary::UnwindDefectKind: PartialOrd { } }
promise! { "binary::UnwindDefectKind on threads": fn check () where updraft_binary::UnwindDefectKind: Send + Sync { } }
promise! { "binary::UnwindDefectKind": fn check (_: &updraft_binary::UnwindDefectKind) { } }
promise! { "binary::UnwindDefectKind::DamagedExceptionTable has 0 fields": fn check () { let _: updraft_binary::UnwindDefectKind = updraft_binary::UnwindDefectKind::DamagedExceptionTable; } }
promise! { "binary::UnwindDefectKind::HiddenRecord has 0 fields": fn check () { let _: updraft_binary::UnwindDefectKind = updraft_binary::UnwindDefectKind::HiddenRecord; } }
promise! { "binary::UnwindDefectKind::LostLandingPad has 0 fields": fn check () { let _: updraft_binary::UnwindDefectKind = updraft_binary::UnwindDefectKind::LostLandingPad; } }
promise! { "binary::UnwindDefectKind::StrayLandingPad has 0 fields": fn check () { let _: updraft_binary::UnwindDefectKind = updraft_binary::UnwindDefectKind::StrayLandingPad; } }
promise! { "binary::UnwindDefectKind::UncoveredPart has 0 fields": fn check () { let _: updraft_binary::UnwindDefectKind = updraft_binary::UnwindDefectKind::UncoveredPart; } }
promise! { "binary::UnwindDefectKind::UnsortedIndex has 0 fields": fn check () { let _: updraft_binary::UnwindDefectKind = updraft_binary::UnwindDefectKind::UnsortedIndex; } }
promise! { "binary::UnwindDefectKind::WrongFrame has 0 fields": fn check () { let _: updraft_binary::UnwindDefectKind = updraft_binary::UnwindDefectKind::WrongFrame; } }
promise! { "binary::demangle": fn check (a0: &str) -> std::borrow::Cow<'_, str> { updraft_binary::demangle (a0) } }
promise! { "binary::is_made_unique": fn check (a0: &[u8]) -> bool { updraft_binary::is_made_unique (a0) } }
promise! { "interpreter::Branch is Clone": fn check () where updraft_interpreter::Branch: Clone { } }
promise! { "interpreter::Branch is Copy": fn check () where updraft_interpreter::Branch: Copy { } }
promise! { "interpreter::Branch is Debug": fn check () where updraft_interpreter::Branch: std::fmt::Debug { } }
promise! { "interpreter::Branch is Eq": fn check () where updraft_interpreter::Branch: Eq { } }
promise! { "interpreter::Branch is PartialEq": fn check () where updraft_interpreter::Branch: PartialEq { } }
promise! { "interpreter::Branch on threads": fn check () where updraft_interpreter::Branch: Send + Sync { } }
promise! { "interpreter::Branch": fn check (_: &updraft_interpreter::Branch) { } }
promise! { "interpreter::Branch.from": fn check (it: &updraft_interpreter::Branch) { if let updraft_interpreter::Branch { from: it, .. } = it { let _: * const u64 = it; } } }
promise! { "interpreter::Branch.kind": fn check (it: &updraft_interpreter::Branch) { if let updraft_interpreter::Branch { kind: it, .. } = it { let _: * const updraft_interpreter::BranchKind = it; } } }
promise! { "interpreter::Branch.stack_pointer": fn check (it: &updraft_interpreter::Branch) { if let updraft_interpreter::Branch { stack_pointer: it, .. } = it { let _: * const u64 = it; } } }
promise! { "interpreter::Branch.to": fn check (it: &updraft_interpreter::Branch) { if let updraft_interpreter::Branch { to: it, .. } = it { let _: * const u64 = it; } } }
promise! { "interpreter::Branch::return_address": fn check<'this> (a0: &'this updraft_interpreter::Branch) -> Option<u64> {<updraft_interpreter::Branch>::return_address (a0) } }
promise! { "interpreter::BranchKind has 6 variants": fn check (it: updraft_interpreter::BranchKind) { use updraft_interpreter::BranchKind as It; match it { It::Conditional { .. } => { } It::Jump { .. } => { } It::IndirectJump { .. } => { } It::Call { .. } => { } It::IndirectCall { .. } => { } It::Return { .. } => { } } } }
promise! { "interpreter::BranchKind is Clone": fn check () where updraft_interpreter::BranchKind: Clone { } }
promise! { "interpreter::BranchKind is Copy": fn check () where updraft_interpreter::BranchKind: Copy { } }
promise! { "interpreter::BranchKind is Debug": fn check () where updraft_interpreter::BranchKind: std::fmt::Debug { } }
promise! { "interpreter::BranchKind is Eq": fn check () where updraft_interpreter::BranchKind: Eq { } }
promise! { "interpreter::BranchKind is Hash": fn check () where updraft_interpreter::BranchKind: std::hash::Hash { } }
promise! { "interpreter::BranchKind is PartialEq": fn check () where updraft_interpreter::BranchKind: PartialEq { } }
promise! { "interpreter::BranchKind on threads": fn check () where updraft_interpreter::BranchKind: Send + Sync { } }
promise! { "interpreter::BranchKind": fn check (_: &updraft_interpreter::BranchKind) { } }
promise! { "interpreter::BranchKind::Call has 0 fields": fn check () { let _: updraft_interpreter::BranchKind = updraft_interpreter::BranchKind::Call; } }
promise! { "interpreter::BranchKind::Conditional has 0 fields": fn check () { let _: updraft_interpreter::BranchKind = updraft_interpreter::BranchKind::Conditional; } }
promise! { "interpreter::BranchKind::IndirectCall has 0 fields": fn check () { let _: updraft_interpreter::BranchKind = updraft_interpreter::BranchKind::IndirectCall; } }
promise! { "interpreter::BranchKind::IndirectJump has 0 fields": fn check () { let _: updraft_interpreter::BranchKind = updraft_interpreter::BranchKind::IndirectJump; } }
promise! { "interpreter::BranchKind::Jump has 0 fields": fn check () { let _: updraft_interpreter::BranchKind = updraft_interpreter::BranchKind::Jump; } }
promise! { "interpreter::BranchKind::Return has 0 fields": fn check () { let _: updraft_interpreter::BranchKind = updraft_interpreter::BranchKind::Return; } }
promise! { "interpreter::End is Clone": fn check () where updraft_interpreter::End: Clone { } }
promise! { "interpreter::End is Copy": fn check () where updraft_interpreter::End: Copy { } }
promise! { "interpreter::End is Debug": fn check () where updraft_interpreter::End: std::fmt::Debug { } }
promise! { "interpreter::End is Display": fn check () where updraft_interpreter::End: std::fmt::Display { } }
promise! { "interpreter::End is Eq": fn check () where updraft_interpreter::End: Eq { } }
promise! { "interpreter::End is Hash": fn check () where updraft_interpreter::End: std::hash::Hash { } }
promise! { "interpreter::End is PartialEq": fn check () where updraft_interpreter::End: PartialEq { } }
promise! { "interpreter::End on threads": fn check () where updraft_interpreter::End: Send + Sync { } }
promise! { "interpreter::End": fn check (_: &updraft_interpreter::End) { } }
promise! { "interpreter::End::CodeChanged has 0 fields": fn check () { let _: updraft_interpreter::End = updraft_interpreter::End::CodeChanged; } }
promise! { "interpreter::End::Fault has 0 fields": fn check () { let _: updraft_interpreter::End = updraft_interpreter::End::Fault; } }
promise! { "interpreter::End::Limit has 0 fields": fn check () { let _: updraft_interpreter::End = updraft_interpreter::End::Limit; } }
promise! { "interpreter::End::SystemCall has 0 fields": fn check () { let _: updraft_interpreter::End = updraft_interpreter::End::SystemCall; } }
promise! { "interpreter::End::Undecodable has 0 fields": fn check () { let _: updraft_interpreter::End = updraft_interpreter::End::Undecodable; } }
promise! { "interpreter::End::Unknown has 1 fields": fn check () { let _: updraft_interpreter::End = updraft_interpreter::End::Unknown (any ()); } }
promise! { "interpreter::End::Unknown.0": fn check (it: &updraft_interpreter::End) { if let updraft_interpreter::End::Unknown { 0: it, .. } = it { let _: * const updraft_interpreter::Mnemonic = it; } } }
promise! { "interpreter::End::Unreadable has 0 fields": fn check () { let _: updraft_interpreter::End = updraft_interpreter::End::Unreadable; } }
promise! { "interpreter::End::Unsupported has 1 fields": fn check () { let _: updraft_interpreter::End = updraft_interpreter::End::Unsupported (any ()); } }
promise! { "interpreter::End::Unsupported.0": fn check (it: &updraft_interpreter::End) { if let updraft_interpreter::End::Unsupported { 0: it, .. } = it { let _: * const updraft_interpreter::Mnemonic = it; } } }
promise! { "interpreter::Interpreter is Default": fn check () where updraft_interpreter::Interpreter: Default { } }
promise! { "interpreter::Interpreter on threads": fn check () where updraft_interpreter::Interpreter: Send + Sync { } }
promise! { "interpreter::Interpreter": fn check (_: &updraft_interpreter::Interpreter) { } }
promise! { "interpreter::Interpreter::invalidate": fn check<'this> (a0: &'this mut updraft_interpreter::Interpreter, a1: std::ops::Range<u64>) {<updraft_interpreter::Interpreter>::invalidate (a0, a1) } }
promise! { "interpreter::Interpreter::new": fn check () -> updraft_interpreter::Interpreter {<updraft_interpreter::Interpreter>::new () } }
promise! { "interpreter::Interpreter::run": fn check<'this> (a0: &'this mut updraft_interpreter::Interpreter, a1: &updraft_interpreter::Registers, a2: &mut dyn updraft_interpreter::Thread, a3: updraft_interpreter::Limits, a4: &mut Vec<updraft_interpreter::Branch>) -> updraft_interpreter::End {<updraft_interpreter::Interpreter>::run (a0, a1, a2, a3, a4) } }
promise! { "interpreter::Limits is Clone": fn check () where updraft_interpreter::Limits: Clone { } }
promise! { "interpreter::Limits is Copy": fn check () where updraft_interpreter::Limits: Copy { } }
promise! { "interpreter::Limits is Debug": fn check () where updraft_interpreter::Limits: std::fmt::Debug { } }
promise! { "interpreter::Limits is Eq": fn check () where updraft_interpreter::Limits: Eq { } }
promise! { "interpreter::Limits is PartialEq": fn check () where updraft_interpreter::Limits: PartialEq { } }
promise! { "interpreter::Limits on threads": fn check () where updraft_interpreter::Limits: Send + Sync { } }
promise! { "interpreter::Limits": fn check (_: &updraft_interpreter::Limits) { } }
promise! { "interpreter::Limits.branches": fn check (it: &updraft_interpreter::Limits) { if let updraft_interpreter::Limits { branches: it, .. } = it { let _: * const usize = it; } } }
promise! { "interpreter::Limits.instructions": fn check (it: &updraft_interpreter::Limits) { if let updraft_interpreter::Limits { instructions: it, .. } = it { let _: * const u64 = it; } } }
promise! { "interpreter::Limits::branches": fn check (a0: usize) -> updraft_interpreter::Limits {<updraft_interpreter::Limits>::branches (a0) } }
promise! { "interpreter::MAX_SPANS": const _: usize = updraft_interpreter::MAX_SPANS; }
promise! { "interpreter::Mnemonic is Clone": fn check () where updraft_interpreter::Mnemonic: Clone { } }
promise! { "interpreter::Mnemonic is Copy": fn check () where updraft_interpreter::Mnemonic: Copy { } }
promise! { "interpreter::Mnemonic is Debug": fn check () where updraft_interpreter::Mnemonic: std::fmt::Debug { } }
promise! { "interpreter::Mnemonic is Display": fn check () where updraft_interpreter::Mnemonic: std::fmt::Display { } }
promise! { "interpreter::Mnemonic is Eq": fn check () where updraft_interpreter::Mnemonic: Eq { } }
promise! { "interpreter::Mnemonic is Hash": fn check () where updraft_interpreter::Mnemonic: std::hash::Hash { } }
promise! { "interpreter::Mnemonic is Ord": fn check () where updraft_interpreter::Mnemonic: Ord { } }
promise! { "interpreter::Mnemonic is PartialEq": fn check () where updraft_interpreter::Mnemonic: PartialEq { } }
promise! { "interpreter::Mnemonic is PartialOrd": fn check () where updraft_interpreter::Mnemonic: PartialOrd { } }
promise! { "interpreter::Mnemonic on threads": fn check () where updraft_interpreter::Mnemonic: Send + Sync { } }
promise! { "interpreter::Mnemonic": fn check (_: &updraft_interpreter::Mnemonic) { } }
promise! { "interpreter::Registers is Clone": fn check () where updraft_interpreter::Registers: Clone { } }
promise! { "interpreter::Registers is Copy": fn check () where updraft_interpreter::Registers: Copy { } }
promise! { "interpreter::Registers is Debug": fn check () where updraft_interpreter::Registers: std::fmt::Debug { } }
promise! { "interpreter::Registers is Default": fn check () where updraft_interpreter::Registers: Default { } }
promise! { "interpreter::Registers is Eq": fn check () where updraft_interpreter::Registers: Eq { } }
promise! { "interpreter::Registers is PartialEq": fn check () where updraft_interpreter::Registers: PartialEq { } }
promise! { "interpreter::Registers on threads": fn check () where updraft_interpreter::Registers: Send + Sync { } }
promise! { "interpreter::Registers": fn check (_: &updraft_interpreter::Registers) { } }
promise! { "interpreter::Registers.fs_base": fn check (it: &updraft_interpreter::Registers) { if let updraft_interpreter::Registers { fs_base: it, .. } = it { let _: * const u64 = it; } } }
promise! { "interpreter::Registers.general": fn check (it: &updraft_interpreter::Registers) { if let updraft_interpreter::Registers { general: it, .. } = it { let _: * const [u64; 16] = it; } } }
promise! { "interpreter::Registers.gs_base": fn check (it: &updraft_interpreter::Registers) { if let updraft_interpreter::Registers { gs_base: it, .. } = it { let _: * const u64 = it; } } }
promise! { "interpreter::Registers.rflags": fn check (it: &updraft_interpreter::Registers) { if let updraft_interpreter::Registers { rflags: it, .. } = it { let _: * const u64 = it; } } }
promise! { "interpreter::Registers.rip": fn check (it: &updraft_interpreter::Registers) { if let updraft_interpreter::Registers { rip: it, .. } = it { let _: * const u64 = it; } } }
promise! { "interpreter::Span has 2 fields": fn check () { let _: updraft_interpreter::Span = updraft_interpreter::Span { address: any (), length: any () }; } }
promise! { "interpreter::Span is Clone": fn check () where updraft_interpreter::Span: Clone { } }
promise! { "interpreter::Span is Copy": fn check () where updraft_interpreter::Span: Copy { } }
promise! { "interpreter::Span is Debug": fn check () where updraft_interpreter::Span: std::fmt::Debug { } }
promise! { "interpreter::Span is Eq": fn check () where updraft_interpreter::Span: Eq { } }
promise! { "interpreter::Span is PartialEq": fn check () where updraft_interpreter::Span: PartialEq { } }
promise! { "interpreter::Span on threads": fn check () where updraft_interpreter::Span: Send + Sync { } }
promise! { "interpreter::Span": fn check (_: &updraft_interpreter::Span) { } }
promise! { "interpreter::Span.address": fn check (it: &updraft_interpreter::Span) { if let updraft_interpreter::Span { address: it, .. } = it { let _: * const u64 = it; } } }
promise! { "interpreter::Span.length": fn check (it: &updraft_interpreter::Span) { if let updraft_interpreter::Span { length: it, .. } = it { let _: * const u64 = it; } } }
promise! { "interpreter::Thread can be dyn": fn check(_: &dyn updraft_interpreter::Thread) { } }
promise! { "interpreter::Thread can be implemented": struct Mine<Inner> (Inner); impl<Inner> updraft_interpreter::Thread for Mine<Inner> where Self: { fn read (&mut self, spans: &[updraft_interpreter::Span], buffer: &mut [u8]) -> usize { any () } fn vector_state (&mut self) -> Option<&[u8]> { any () } fn is_constant (&mut self, address: u64) -> bool { any () } } }
promise! { "interpreter::Thread": use updraft_interpreter::Thread; }
promise! { "interpreter::Thread::cycle_counter": fn check<'this, This: updraft_interpreter::Thread,> (a0: &'this mut This) -> Option<u64> {<This as updraft_interpreter::Thread>::cycle_counter (a0) } }
promise! { "interpreter::Thread::has_shadow_stack": fn check<'this, This: updraft_interpreter::Thread,> (a0: &'this mut This) -> bool {<This as updraft_interpreter::Thread>::has_shadow_stack (a0) } }
promise! { "interpreter::Thread::is_constant": fn check<'this, This: updraft_interpreter::Thread,> (a0: &'this mut This, a1: u64) -> bool {<This as updraft_interpreter::Thread>::is_constant (a0, a1) } }
promise! { "interpreter::Thread::is_out_of_time": fn check<'this, This: updraft_interpreter::Thread,> (a0: &'this mut This) -> bool {<This as updraft_interpreter::Thread>::is_out_of_time (a0) } }
promise! { "interpreter::Thread::reaches_system_call": fn check<'this, This: updraft_interpreter::Thread,> (a0: &'this mut This, a1: Option<u64>, a2: u64) {<This as updraft_interpreter::Thread>::reaches_system_call (a0, a1, a2) } }
promise! { "interpreter::Thread::read": fn check<'this, This: updraft_interpreter::Thread,> (a0: &'this mut This, a1: &[updraft_interpreter::Span], a2: &mut [u8]) -> usize {<This as updraft_interpreter::Thread>::read (a0, a1, a2) } }
promise! { "interpreter::Thread::vector_state": fn check<'this, This: updraft_interpreter::Thread,> (a0: &'this mut This) -> Option<&'this [u8]> {<This as updraft_interpreter::Thread>::vector_state (a0) } }
promise! { "io::Content is Clone": fn check () where updraft_io::Content: Clone { } }
promise! { "io::Content is Copy": fn check () where updraft_io::Content: Copy { } }
promise! { "io::Content is Debug": fn check () where updraft_io::Content: std::fmt::Debug { } }
promise! { "io::Content is Eq": fn check () where updraft_io::Content: Eq { } }
promise! { "io::Content is PartialEq": fn check () where updraft_io::Content: PartialEq { } }
promise! { "io::Content on threads": fn check () where updraft_io::Content: Send + Sync { } }
promise! { "io::Content": fn check (_: &updraft_io::Content) { } }
promise! { "io::Content::Other has 0 fields": fn check () { let _: updraft_io::Content = updraft_io::Content::Other; } }
promise! { "io::Content::Program has 0 fields": fn check () { let _: updraft_io::Content = updraft_io::Content::Program; } }
promise! { "io::Content::Recording has 0 fields": fn check () { let _: updraft_io::Content = updraft_io::Content::Recording; } }
promise! { "io::Content::at": fn check (a0: &std::path::Path) -> updraft_io::Content {<updraft_io::Content>::at (a0) } }
promise! { "io::Content::check_replacing": fn check (a0: updraft_io::Content, a1: &std::path::Path) -> Result<(), updraft_io::FileError> {<updraft_io::Content>::check_replacing (a0, a1) } }
promise! { "io::Content::of": fn check (a0: &[u8]) -> updraft_io::Content {<updraft_io::Content>::of (a0) } }
promise! { "io::FileError is Debug": fn check () where updraft_io::FileError: std::fmt::Debug { } }
promise! { "io::FileError is Error": fn check () where updraft_io::FileError: std::error::Error { } }
promise! { "io::FileError on threads": fn check () where updraft_io::FileError: Send + Sync { } }
promise! { "io::FileError": fn check (_: &updraft_io::FileError) { } }
promise! { "io::FileError::kind": fn check<'this> (a0: &'this updraft_io::FileError) -> std::io::ErrorKind {<updraft_io::FileError>::kind (a0) } }
promise! { "io::FileError::new": fn check (a0: &'static str, a1: &std::path::Path, a2: std::io::Error) -> updraft_io::FileError {<updraft_io::FileError>::new (a0, a1, a2) } }
promise! { "io::FileLock is Debug": fn check () where updraft_io::FileLock: std::fmt::Debug { } }
promise! { "io::FileLock is Drop": fn check () where updraft_io::FileLock: Drop { } }
promise! { "io::FileLock on threads": fn check () where updraft_io::FileLock: Send + Sync { } }
promise! { "io::FileLock": fn check (_: &updraft_io::FileLock) { } }
promise! { "io::FileLock::acquire": fn check (a0: &std::path::Path) -> Result<updraft_io::FileLock, updraft_io::FileError> {<updraft_io::FileLock>::acquire (a0) } }
promise! { "io::InputError has 2 variants": fn check<P> (it: updraft_io::InputError<P>) { use updraft_io::InputError as It; match it { It::Unreadable { .. } => { } It::Content { .. } => { } } } }
promise! { "io::InputError is Debug": fn check<P> () where P: std::fmt::Debug { fn needs<P> () where P: std::fmt::Debug, updraft_io::InputError<P>: std::fmt::Debug { } needs::<P> (); } }
promise! { "io::InputError is Error": fn check<P> () where P: std::error::Error { fn needs<P> () where P: std::error::Error, updraft_io::InputError<P>: std::error::Error { } needs::<P> (); } }
promise! { "io::InputError on threads": fn check<P> () where P: Send + Sync { fn needs<P> () where P: Send + Sync, updraft_io::InputError<P>: Send + Sync { } needs::<P> (); } }
promise! { "io::InputError": fn check<P> (_: &updraft_io::InputError<P>) { } }
promise! { "io::InputError::Content has 2 fields": fn check<P> () { let _: updraft_io::InputError<P> = updraft_io::InputError::Content (any (), any ()); } }
promise! { "io::InputError::Content.0": fn check<P> (it: &updraft_io::InputError<P>) { if let updraft_io::InputError::Content { 0: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "io::InputError::Content.1": fn check<P> (it: &updraft_io::InputError<P>) { if let updraft_io::InputError::Content { 1: it, .. } = it { let _: * const P = it; } } }
promise! { "io::InputError::Unreadable has 1 fields": fn check<P> () { let _: updraft_io::InputError<P> = updraft_io::InputError::Unreadable (any ()); } }
promise! { "io::InputError::Unreadable.0": fn check<P> (it: &updraft_io::InputError<P>) { if let updraft_io::InputError::Unreadable { 0: it, .. } = it { let _: * const updraft_io::FileError = it; } } }
promise! { "io::InputError::problem": fn check<'this, P,> (a0: &'this updraft_io::InputError<P>) -> Option<&'this P> {<updraft_io::InputError<P>>::problem (a0) } }
promise! { "io::InputError::reading": fn check<P> (a0: &std::path::Path, a1: std::io::Error) -> updraft_io::InputError<P> {<updraft_io::InputError<P>>::reading (a0, a1) } }
promise! { "io::Lines is Debug": fn check<'a> () { fn needs<'a> () where updraft_io::Lines<'a>: std::fmt::Debug { } needs::<> (); } }
promise! { "io::Lines on threads": fn check<'a> () { fn needs<'a> () where updraft_io::Lines<'a>: Send + Sync { } needs::<> (); } }
promise! { "io::Lines": fn check<'a> (_: &updraft_io::Lines<'a>) { } }
promise! { "io::Lines::iter": fn check<'a, 'this> (a0: &'this updraft_io::Lines<'a>) -> impl Iterator<Item = (usize, &'this [u8])> {<updraft_io::Lines<'a>>::iter (a0) } }
promise! { "io::Lines::new": fn check<'a> (a0: &'a [u8]) -> updraft_io::Lines<'a> {<updraft_io::Lines<'a>>::new (a0) } }
promise! { "io::ReadError is Clone": fn check () where updraft_io::ReadError: Clone { } }
promise! { "io::ReadError is Debug": fn check () where updraft_io::ReadError: std::fmt::Debug { } }
promise! { "io::ReadError is Eq": fn check () where updraft_io::ReadError: Eq { } }
promise! { "io::ReadError is Error": fn check () where updraft_io::ReadError: std::error::Error { } }
promise! { "io::ReadError is PartialEq": fn check () where updraft_io::ReadError: PartialEq { } }
promise! { "io::ReadError on threads": fn check () where updraft_io::ReadError: Send + Sync { } }
promise! { "io::ReadError": fn check (_: &updraft_io::ReadError) { } }
promise! { "io::ReadError.expected": fn check (it: &updraft_io::ReadError) { if let updraft_io::ReadError { expected: it, .. } = it { let _: * const std::borrow::Cow<'static, str> = it; } } }
promise! { "io::ReadError.offset": fn check (it: &updraft_io::ReadError) { if let updraft_io::ReadError { offset: it, .. } = it { let _: * const u64 = it; } } }
promise! { "io::ReadError::is_unsupported_version": fn check<'this> (a0: &'this updraft_io::ReadError) -> bool {<updraft_io::ReadError>::is_unsupported_version (a0) } }
promise! { "io::ReadError::new": fn check (a0: u64, a1: impl Into<std::borrow::Cow<'static, str>>) -> updraft_io::ReadError {<updraft_io::ReadError>::new (a0, a1) } }
promise! { "io::ReadError::unsupported_version": fn check (a0: u64, a1: impl Into<std::borrow::Cow<'static, str>>) -> updraft_io::ReadError {<updraft_io::ReadError>::unsupported_version (a0, a1) } }
promise! { "io::Reader is Clone": fn check<'a> () { fn needs<'a> () where updraft_io::Reader<'a>: Clone { } needs::<> (); } }
promise! { "io::Reader is Debug": fn check<'a> () { fn needs<'a> () where updraft_io::Reader<'a>: std::fmt::Debug { } needs::<> (); } }
promise! { "io::Reader on threads": fn check<'a> () { fn needs<'a> () where updraft_io::Reader<'a>: Send + Sync { } needs::<> (); } }
promise! { "io::Reader": fn check<'a> (_: &updraft_io::Reader<'a>) { } }
promise! { "io::Reader::array": fn check<'a, 'this, const N: usize,> (a0: &'this mut updraft_io::Reader<'a>, a1: &'static str) -> Result<[u8; N], updraft_io::ReadError> {<updraft_io::Reader<'a>>::array (a0, a1) } }
promise! { "io::Reader::at": fn check<'a> (a0: &'a [u8], a1: u64) -> updraft_io::Reader<'a> {<updraft_io::Reader<'a>>::at (a0, a1) } }
promise! { "io::Reader::big_endian": fn check<'a> (a0: updraft_io::Reader<'a>, a1: bool) -> updraft_io::Reader<'a> {<updraft_io::Reader<'a>>::big_endian (a0, a1) } }
promise! { "io::Reader::bytes": fn check<'a, 'this> (a0: &'this mut updraft_io::Reader<'a>, a1: u64, a2: &'static str) -> Result<&'a [u8], updraft_io::ReadError> {<updraft_io::Reader<'a>>::bytes (a0, a1, a2) } }
promise! { "io::Reader::c_string": fn check<'a, 'this> (a0: &'this mut updraft_io::Reader<'a>, a1: &'static str) -> Result<&'a [u8], updraft_io::ReadError> {<updraft_io::Reader<'a>>::c_string (a0, a1) } }
promise! { "io::Reader::expected": fn check<'a, 'this> (a0: &'this updraft_io::Reader<'a>, a1: impl Into<std::borrow::Cow<'static, str>>) -> updraft_io::ReadError {<updraft_io::Reader<'a>>::expected (a0, a1) } }
promise! { "io::Reader::fitting": fn check<'a, 'this> (a0: &'this updraft_io::Reader<'a>, a1: u64, a2: usize, a3: &'static str) -> Result<usize, updraft_io::ReadError> {<updraft_io::Reader<'a>>::fitting (a0, a1, a2, a3) } }
promise! { "io::Reader::i32": fn check(it: &mut updraft_io::Reader<'_>, what: &'static str) -> Result<i32, updraft_io::ReadError> { it.i32(what) } }
promise! { "io::Reader::i64": fn check(it: &mut updraft_io::Reader<'_>, what: &'static str) -> Result<i64, updraft_io::ReadError> { it.i64(what) } }
promise! { "io::Reader::is_empty": fn check<'a, 'this> (a0: &'this updraft_io::Reader<'a>) -> bool {<updraft_io::Reader<'a>>::is_empty (a0) } }
promise! { "io::Reader::new": fn check<'a> (a0: &'a [u8]) -> updraft_io::Reader<'a> {<updraft_io::Reader<'a>>::new (a0) } }
promise! { "io::Reader::offset": fn check<'a, 'this> (a0: &'this updraft_io::Reader<'a>) -> u64 {<updraft_io::Reader<'a>>::offset (a0) } }
promise! { "io::Reader::rest": fn check<'a, 'this> (a0: &'this updraft_io::Reader<'a>) -> &'a [u8] {<updraft_io::Reader<'a>>::rest (a0) } }
promise! { "io::Reader::section": fn check<'a, 'this> (a0: &'this mut updraft_io::Reader<'a>, a1: u64, a2: &'static str) -> Result<updraft_io::Reader<'a>, updraft_io::ReadError> {<updraft_io::Reader<'a>>::section (a0, a1, a2) } }
promise! { "io::Reader::u16": fn check(it: &mut updraft_io::Reader<'_>, what: &'static str) -> Result<u16, updraft_io::ReadError> { it.u16(what) } }
promise! { "io::Reader::u32": fn check(it: &mut updraft_io::Reader<'_>, what: &'static str) -> Result<u32, updraft_io::ReadError> { it.u32(what) } }
promise! { "io::Reader::u64": fn check(it: &mut updraft_io::Reader<'_>, what: &'static str) -> Result<u64, updraft_io::ReadError> { it.u64(what) } }
promise! { "io::Reader::u8": fn check(it: &mut updraft_io::Reader<'_>, what: &'static str) -> Result<u8, updraft_io::ReadError> { it.u8(what) } }
promise! { "io::Reader::uleb": fn check<'a, 'this> (a0: &'this mut updraft_io::Reader<'a>, a1: &'static str) -> Result<u64, updraft_io::ReadError> {<updraft_io::Reader<'a>>::uleb (a0, a1) } }
promise! { "io::StagedFile is Debug": fn check () where updraft_io::StagedFile: std::fmt::Debug { } }
promise! { "io::StagedFile on threads": fn check () where updraft_io::StagedFile: Send + Sync { } }
promise! { "io::StagedFile": fn check (_: &updraft_io::StagedFile) { } }
promise! { "io::StagedFile::append": fn check<'this> (a0: &'this mut updraft_io::StagedFile, a1: &[u8]) -> Result<(), updraft_io::FileError> {<updraft_io::StagedFile>::append (a0, a1) } }
promise! { "io::StagedFile::commit": fn check (a0: updraft_io::StagedFile) -> Result<(), updraft_io::FileError> {<updraft_io::StagedFile>::commit (a0) } }
promise! { "io::StagedFile::create": fn check (a0: &std::path::Path) -> Result<updraft_io::StagedFile, updraft_io::FileError> {<updraft_io::StagedFile>::create (a0) } }
promise! { "io::StagedFile::file": fn check<'this> (a0: &'this updraft_io::StagedFile) -> &'this std::fs::File {<updraft_io::StagedFile>::file (a0) } }
promise! { "io::StagedFile::holding": fn check (a0: updraft_io::Content, a1: &std::path::Path) -> Result<updraft_io::StagedFile, updraft_io::FileError> {<updraft_io::StagedFile>::holding (a0, a1) } }
promise! { "io::counted": fn check (a0: impl TryInto<u64>, a1: &str) -> String { updraft_io::counted (a0, a1) } }
promise! { "io::decode_in_pieces": fn check (a0: impl std::io::Read, a1: impl FnMut (&str)) -> std::io::Result<()> { updraft_io::decode_in_pieces (a0, a1) } }
promise! { "io::decode_text": fn check (a0: &[u8]) -> std::borrow::Cow<'_, str> { updraft_io::decode_text (a0) } }
promise! { "io::grouped": fn check (a0: u64) -> String { updraft_io::grouped (a0) } }
promise! { "io::is_same_file": fn check (a0: &std::path::Path, a1: &std::path::Path) -> bool { updraft_io::is_same_file (a0, a1) } }
promise! { "io::printable": fn check (a0: &(impl AsRef<[u8]> + ?Sized)) -> impl std::fmt::Display + '_ { updraft_io::printable (a0) } }
promise! { "io::printable_path": fn check (a0: &std::path::Path) -> impl std::fmt::Display + '_ { updraft_io::printable_path (a0) } }
promise! { "io::read_file": fn check (a0: &std::path::Path, a1: u64) -> Result<Vec<u8>, updraft_io::FileError> { updraft_io::read_file (a0, a1) } }
promise! { "io::read_rest": fn check (a0: &std::fs::File, a1: &mut Vec<u8>, a2: u64) -> std::io::Result<()> { updraft_io::read_rest (a0, a1, a2) } }
promise! { "io::read_text": fn check (a0: &std::path::Path, a1: u64) -> Result<String, updraft_io::FileError> { updraft_io::read_text (a0, a1) } }
promise! { "io::readable_size": fn check (a0: u64) -> String { updraft_io::readable_size (a0) } }
promise! { "io::replace_file": fn check (a0: &std::path::Path, a1: &[u8]) -> Result<(), updraft_io::FileError> { updraft_io::replace_file (a0, a1) } }
promise! { "io::shell_word": fn check (a0: &[u8]) -> std::borrow::Cow<'_, [u8]> { updraft_io::shell_word (a0) } }
promise! { "io::text_proto::TextError is Clone": fn check () where updraft_io::text_proto::TextError: Clone { } }
promise! { "io::text_proto::TextError is Debug": fn check () where updraft_io::text_proto::TextError: std::fmt::Debug { } }
promise! { "io::text_proto::TextError is Eq": fn check () where updraft_io::text_proto::TextError: Eq { } }
promise! { "io::text_proto::TextError is Error": fn check () where updraft_io::text_proto::TextError: std::error::Error { } }
promise! { "io::text_proto::TextError is PartialEq": fn check () where updraft_io::text_proto::TextError: PartialEq { } }
promise! { "io::text_proto::TextError on threads": fn check () where updraft_io::text_proto::TextError: Send + Sync { } }
promise! { "io::text_proto::TextError": fn check (_: &updraft_io::text_proto::TextError) { } }
promise! { "io::text_proto::TextReader is Debug": fn check<'a> () { fn needs<'a> () where updraft_io::text_proto::TextReader<'a>: std::fmt::Debug { } needs::<> (); } }
promise! { "io::text_proto::TextReader on threads": fn check<'a> () { fn needs<'a> () where updraft_io::text_proto::TextReader<'a>: Send + Sync { } needs::<> (); } }
promise! { "io::text_proto::TextReader": fn check<'a> (_: &updraft_io::text_proto::TextReader<'a>) { } }
promise! { "io::text_proto::TextReader::boolean": fn check<'a, 'this> (a0: &'this mut updraft_io::text_proto::TextReader<'a>) -> std::result::Result<bool, updraft_io::text_proto::TextError> {<updraft_io::text_proto::TextReader<'a>>::boolean (a0) } }
promise! { "io::text_proto::TextReader::choice": fn check<'a, 'this> (a0: &'this mut updraft_io::text_proto::TextReader<'a>, a1: &[(&str, u32)]) -> std::result::Result<u32, updraft_io::text_proto::TextError> {<updraft_io::text_proto::TextReader<'a>>::choice (a0, a1) } }
promise! { "io::text_proto::TextReader::error": fn check<'a, 'this> (a0: &'this updraft_io::text_proto::TextReader<'a>, a1: impl Into<String>) -> updraft_io::text_proto::TextError {<updraft_io::text_proto::TextReader<'a>>::error (a0, a1) } }
promise! { "io::text_proto::TextReader::float": fn check<'a, 'this> (a0: &'this mut updraft_io::text_proto::TextReader<'a>) -> std::result::Result<f64, updraft_io::text_proto::TextError> {<updraft_io::text_proto::TextReader<'a>>::float (a0) } }
promise! { "io::text_proto::TextReader::integer": fn check<'a, 'this, T: TryFrom<i128>,> (a0: &'this mut updraft_io::text_proto::TextReader<'a>) -> std::result::Result<T, updraft_io::text_proto::TextError> {<updraft_io::text_proto::TextReader<'a>>::integer (a0) } }
promise! { "io::text_proto::TextReader::message": fn check<'a, 'this> (a0: &'this mut updraft_io::text_proto::TextReader<'a>, a1: impl FnMut (&'a str, &mut updraft_io::text_proto::TextReader<'a>) -> std::result::Result<(), updraft_io::text_proto::TextError>) -> std::result::Result<(), updraft_io::text_proto::TextError> {<updraft_io::text_proto::TextReader<'a>>::message (a0, a1) } }
promise! { "io::text_proto::TextReader::read": fn check<'a> (a0: &'a str, a1: impl FnMut (&'a str, &mut updraft_io::text_proto::TextReader<'a>) -> std::result::Result<(), updraft_io::text_proto::TextError>) -> std::result::Result<(), updraft_io::text_proto::TextError> {<updraft_io::text_proto::TextReader<'a>>::read (a0, a1) } }
promise! { "io::text_proto::TextReader::string": fn check<'a, 'this> (a0: &'this mut updraft_io::text_proto::TextReader<'a>) -> std::result::Result<Vec<u8>, updraft_io::text_proto::TextError> {<updraft_io::text_proto::TextReader<'a>>::string (a0) } }
promise! { "io::text_proto::TextReader::unknown": fn check<'a, 'this> (a0: &'this updraft_io::text_proto::TextReader<'a>, a1: &str) -> updraft_io::text_proto::TextError {<updraft_io::text_proto::TextReader<'a>>::unknown (a0, a1) } }
promise! { "jit::BlockUi is Clone": fn check () where updraft_jit::BlockUi: Clone { } }
promise! { "jit::BlockUi is Debug": fn check () where updraft_jit::BlockUi: std::fmt::Debug { } }
promise! { "jit::BlockUi is Default": fn check () where updraft_jit::BlockUi: Default { } }
promise! { "jit::BlockUi is Eq": fn check () where updraft_jit::BlockUi: Eq { } }
promise! { "jit::BlockUi is Hash": fn check () where updraft_jit::BlockUi: std::hash::Hash { } }
promise! { "jit::BlockUi is PartialEq": fn check () where updraft_jit::BlockUi: PartialEq { } }
promise! { "jit::BlockUi is Serialize": fn check () where updraft_jit::BlockUi: serde::Serialize { } }
promise! { "jit::BlockUi on threads": fn check () where updraft_jit::BlockUi: Send + Sync { } }
promise! { "jit::BlockUi": fn check (_: &updraft_jit::BlockUi) { } }
promise! { "jit::BlockUi.bundle": fn check (it: &updraft_jit::BlockUi) { if let updraft_jit::BlockUi { bundle: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::BlockUi.jit_ms": fn check (it: &updraft_jit::BlockUi) { if let updraft_jit::BlockUi { jit_ms: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::BlockUi.main_ms": fn check (it: &updraft_jit::BlockUi) { if let updraft_jit::BlockUi { main_ms: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::BlockUi.method": fn check (it: &updraft_jit::BlockUi) { if let updraft_jit::BlockUi { method: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::BlockUi.pid": fn check (it: &updraft_jit::BlockUi) { if let updraft_jit::BlockUi { pid: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::BlockUi.tier": fn check (it: &updraft_jit::BlockUi) { if let updraft_jit::BlockUi { tier: it, .. } = it { let _: * const updraft_jit::Tier = it; } } }
promise! { "jit::Compilation is Clone": fn check () where updraft_jit::Compilation: Clone { } }
promise! { "jit::Compilation is Debug": fn check () where updraft_jit::Compilation: std::fmt::Debug { } }
promise! { "jit::Compilation is Eq": fn check () where updraft_jit::Compilation: Eq { } }
promise! { "jit::Compilation is PartialEq": fn check () where updraft_jit::Compilation: PartialEq { } }
promise! { "jit::Compilation is Serialize": fn check () where updraft_jit::Compilation: serde::Serialize { } }
promise! { "jit::Compilation on threads": fn check () where updraft_jit::Compilation: Send + Sync { } }
promise! { "jit::Compilation": fn check (_: &updraft_jit::Compilation) { } }
promise! { "jit::Compilation.code_size": fn check (it: &updraft_jit::Compilation) { if let updraft_jit::Compilation { code_size: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "jit::Compilation.method": fn check (it: &updraft_jit::Compilation) { if let updraft_jit::Compilation { method: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Compilation.tier": fn check (it: &updraft_jit::Compilation) { if let updraft_jit::Compilation { tier: it, .. } = it { let _: * const updraft_jit::Tier = it; } } }
promise! { "jit::Compilation.time": fn check (it: &updraft_jit::Compilation) { if let updraft_jit::Compilation { time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "jit::DeoptLoop is Clone": fn check () where updraft_jit::DeoptLoop: Clone { } }
promise! { "jit::DeoptLoop is Debug": fn check () where updraft_jit::DeoptLoop: std::fmt::Debug { } }
promise! { "jit::DeoptLoop is Default": fn check () where updraft_jit::DeoptLoop: Default { } }
promise! { "jit::DeoptLoop is Eq": fn check () where updraft_jit::DeoptLoop: Eq { } }
promise! { "jit::DeoptLoop is PartialEq": fn check () where updraft_jit::DeoptLoop: PartialEq { } }
promise! { "jit::DeoptLoop is Serialize": fn check () where updraft_jit::DeoptLoop: serde::Serialize { } }
promise! { "jit::DeoptLoop on threads": fn check () where updraft_jit::DeoptLoop: Send + Sync { } }
promise! { "jit::DeoptLoop": fn check (_: &updraft_jit::DeoptLoop) { } }
promise! { "jit::DeoptLoop.compilations": fn check (it: &updraft_jit::DeoptLoop) { if let updraft_jit::DeoptLoop { compilations: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::DeoptLoop.deopts": fn check (it: &updraft_jit::DeoptLoop) { if let updraft_jit::DeoptLoop { deopts: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::DeoptLoop.method": fn check (it: &updraft_jit::DeoptLoop) { if let updraft_jit::DeoptLoop { method: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::DeoptLoop.reasons": fn check (it: &updraft_jit::DeoptLoop) { if let updraft_jit::DeoptLoop { reasons: it, .. } = it { let _: * const std::collections::BTreeMap<String, u64> = it; } } }
promise! { "jit::DeoptLoop.time": fn check (it: &updraft_jit::DeoptLoop) { if let updraft_jit::DeoptLoop { time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "jit::Deopts is Clone": fn check () where updraft_jit::Deopts: Clone { } }
promise! { "jit::Deopts is Debug": fn check () where updraft_jit::Deopts: std::fmt::Debug { } }
promise! { "jit::Deopts is Default": fn check () where updraft_jit::Deopts: Default { } }
promise! { "jit::Deopts is Eq": fn check () where updraft_jit::Deopts: Eq { } }
promise! { "jit::Deopts is PartialEq": fn check () where updraft_jit::Deopts: PartialEq { } }
promise! { "jit::Deopts is Serialize": fn check () where updraft_jit::Deopts: serde::Serialize { } }
promise! { "jit::Deopts on threads": fn check () where updraft_jit::Deopts: Send + Sync { } }
promise! { "jit::Deopts": fn check (_: &updraft_jit::Deopts) { } }
promise! { "jit::Deopts.count": fn check (it: &updraft_jit::Deopts) { if let updraft_jit::Deopts { count: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Deopts.file": fn check (it: &updraft_jit::Deopts) { if let updraft_jit::Deopts { file: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "jit::Deopts.function": fn check (it: &updraft_jit::Deopts) { if let updraft_jit::Deopts { function: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "jit::Deopts.reasons": fn check (it: &updraft_jit::Deopts) { if let updraft_jit::Deopts { reasons: it, .. } = it { let _: * const std::collections::BTreeMap<String, u64> = it; } } }
promise! { "jit::Dump is Clone": fn check () where updraft_jit::Dump: Clone { } }
promise! { "jit::Dump is Debug": fn check () where updraft_jit::Dump: std::fmt::Debug { } }
promise! { "jit::Dump is Eq": fn check () where updraft_jit::Dump: Eq { } }
promise! { "jit::Dump is PartialEq": fn check () where updraft_jit::Dump: PartialEq { } }
promise! { "jit::Dump is Serialize": fn check () where updraft_jit::Dump: serde::Serialize { } }
promise! { "jit::Dump on threads": fn check () where updraft_jit::Dump: Send + Sync { } }
promise! { "jit::Dump": fn check (_: &updraft_jit::Dump) { } }
promise! { "jit::Dump.function": fn check (it: &updraft_jit::Dump) { if let updraft_jit::Dump { function: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Dump.instructions": fn check (it: &updraft_jit::Dump) { if let updraft_jit::Dump { instructions: it, .. } = it { let _: * const usize = it; } } }
promise! { "jit::Entry is Clone": fn check () where updraft_jit::Entry: Clone { } }
promise! { "jit::Entry is Debug": fn check () where updraft_jit::Entry: std::fmt::Debug { } }
promise! { "jit::Entry is Eq": fn check () where updraft_jit::Entry: Eq { } }
promise! { "jit::Entry is PartialEq": fn check () where updraft_jit::Entry: PartialEq { } }
promise! { "jit::Entry is Serialize": fn check () where updraft_jit::Entry: serde::Serialize { } }
promise! { "jit::Entry on threads": fn check () where updraft_jit::Entry: Send + Sync { } }
promise! { "jit::Entry": fn check (_: &updraft_jit::Entry) { } }
promise! { "jit::Entry.event": fn check (it: &updraft_jit::Entry) { if let updraft_jit::Entry { event: it, .. } = it { let _: * const updraft_jit::Event = it; } } }
promise! { "jit::Entry.pid": fn check (it: &updraft_jit::Entry) { if let updraft_jit::Entry { pid: it, .. } = it { let _: * const Option<u32> = it; } } }
promise! { "jit::Entry.tid": fn check (it: &updraft_jit::Entry) { if let updraft_jit::Entry { tid: it, .. } = it { let _: * const Option<u32> = it; } } }
promise! { "jit::Entry.time_us": fn check (it: &updraft_jit::Entry) { if let updraft_jit::Entry { time_us: it, .. } = it { let _: * const Option<i64> = it; } } }
promise! { "jit::Event is Clone": fn check () where updraft_jit::Event: Clone { } }
promise! { "jit::Event is Debug": fn check () where updraft_jit::Event: std::fmt::Debug { } }
promise! { "jit::Event is Eq": fn check () where updraft_jit::Event: Eq { } }
promise! { "jit::Event is PartialEq": fn check () where updraft_jit::Event: PartialEq { } }
promise! { "jit::Event is Serialize": fn check () where updraft_jit::Event: serde::Serialize { } }
promise! { "jit::Event on threads": fn check () where updraft_jit::Event: Send + Sync { } }
promise! { "jit::Event": fn check (_: &updraft_jit::Event) { } }
promise! { "jit::Event::BlockUi has 1 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::BlockUi (any ()); } }
promise! { "jit::Event::BlockUi.0": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::BlockUi { 0: it, .. } = it { let _: * const updraft_jit::BlockUi = it; } } }
promise! { "jit::Event::Bytecode has 2 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Bytecode { function: any (), instructions: any () }; } }
promise! { "jit::Event::Bytecode.function": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Bytecode { function: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Bytecode.instructions": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Bytecode { instructions: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "jit::Event::Compiled has 4 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Compiled { tier: any (), method: any (), code_size: any (), time: any () }; } }
promise! { "jit::Event::Compiled.code_size": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Compiled { code_size: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "jit::Event::Compiled.method": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Compiled { method: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Compiled.tier": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Compiled { tier: it, .. } = it { let _: * const updraft_jit::Tier = it; } } }
promise! { "jit::Event::Compiled.time": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Compiled { time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "jit::Event::Deopt has 4 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Deopt { reason: any (), function: any (), location: any (), instruction: any () }; } }
promise! { "jit::Event::Deopt.function": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Deopt { function: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "jit::Event::Deopt.instruction": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Deopt { instruction: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "jit::Event::Deopt.location": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Deopt { location: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "jit::Event::Deopt.reason": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Deopt { reason: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Enabled has 2 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Enabled { bundle: any (), settings: any () }; } }
promise! { "jit::Event::Enabled.bundle": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Enabled { bundle: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Enabled.settings": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Enabled { settings: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Entered has 2 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Entered { function: any (), depth: any () }; } }
promise! { "jit::Event::Entered.depth": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Entered { depth: it, .. } = it { let _: * const usize = it; } } }
promise! { "jit::Event::Entered.function": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Entered { function: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Exited has 2 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Exited { function: any (), depth: any () }; } }
promise! { "jit::Event::Exited.depth": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Exited { depth: it, .. } = it { let _: * const usize = it; } } }
promise! { "jit::Event::Exited.function": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Exited { function: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Failed has 3 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Failed { tier: any (), method: any (), time: any () }; } }
promise! { "jit::Event::Failed.method": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Failed { method: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Failed.tier": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Failed { tier: it, .. } = it { let _: * const updraft_jit::Tier = it; } } }
promise! { "jit::Event::Failed.time": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Failed { time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "jit::Event::HotnessReset has 2 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::HotnessReset { function: any (), threshold: any () }; } }
promise! { "jit::Event::HotnessReset.function": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::HotnessReset { function: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::HotnessReset.threshold": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::HotnessReset { threshold: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Event::Installed has 3 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Installed { tier: any (), method: any (), on_stack: any () }; } }
promise! { "jit::Event::Installed.method": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Installed { method: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Installed.on_stack": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Installed { on_stack: it, .. } = it { let _: * const bool = it; } } }
promise! { "jit::Event::Installed.tier": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Installed { tier: it, .. } = it { let _: * const updraft_jit::Tier = it; } } }
promise! { "jit::Event::Invalidated has 2 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Invalidated { function: any (), reason: any () }; } }
promise! { "jit::Event::Invalidated.function": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Invalidated { function: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Invalidated.reason": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Invalidated { reason: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "jit::Event::Modes has 2 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Modes { bundle: any (), modes: any () }; } }
promise! { "jit::Event::Modes.bundle": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Modes { bundle: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Modes.modes": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Modes { modes: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Queued has 4 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Queued { tier: any (), method: any (), bytecode_size: any (), time: any () }; } }
promise! { "jit::Event::Queued.bytecode_size": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Queued { bytecode_size: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Event::Queued.method": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Queued { method: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Queued.tier": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Queued { tier: it, .. } = it { let _: * const updraft_jit::Tier = it; } } }
promise! { "jit::Event::Queued.time": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Queued { time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "jit::Event::SendFailed has 2 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::SendFailed { stats: any (), code: any () }; } }
promise! { "jit::Event::SendFailed.code": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::SendFailed { code: it, .. } = it { let _: * const i64 = it; } } }
promise! { "jit::Event::SendFailed.stats": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::SendFailed { stats: it, .. } = it { let _: * const bool = it; } } }
promise! { "jit::Event::Skipped has 4 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Skipped { tier: any (), method: any (), reason: any (), bytecode_size: any () }; } }
promise! { "jit::Event::Skipped.bytecode_size": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Skipped { bytecode_size: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "jit::Event::Skipped.method": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Skipped { method: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Skipped.reason": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Skipped { reason: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Skipped.tier": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Skipped { tier: it, .. } = it { let _: * const updraft_jit::Tier = it; } } }
promise! { "jit::Event::Started has 2 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Started { tier: any (), method: any () }; } }
promise! { "jit::Event::Started.method": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Started { method: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Event::Started.tier": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Started { tier: it, .. } = it { let _: * const updraft_jit::Tier = it; } } }
promise! { "jit::Event::Stats has 1 fields": fn check () { let _: updraft_jit::Event = updraft_jit::Event::Stats (any ()); } }
promise! { "jit::Event::Stats.0": fn check (it: &updraft_jit::Event) { if let updraft_jit::Event::Stats { 0: it, .. } = it { let _: * const updraft_jit::Stats = it; } } }
promise! { "jit::Event::level": fn check<'this> (a0: &'this updraft_jit::Event) -> updraft_jit::Level {<updraft_jit::Event>::level (a0) } }
promise! { "jit::Event::to_console": fn check<'this> (a0: &'this updraft_jit::Event) -> String {<updraft_jit::Event>::to_console (a0) } }
promise! { "jit::Event::to_hilog": fn check<'this> (a0: &'this updraft_jit::Event, a1: &updraft_jit::Origin) -> String {<updraft_jit::Event>::to_hilog (a0, a1) } }
promise! { "jit::Event::to_system_event": fn check<'this> (a0: &'this updraft_jit::Event, a1: &updraft_jit::Origin) -> Option<String> {<updraft_jit::Event>::to_system_event (a0, a1) } }
promise! { "jit::Failure is Clone": fn check () where updraft_jit::Failure: Clone { } }
promise! { "jit::Failure is Debug": fn check () where updraft_jit::Failure: std::fmt::Debug { } }
promise! { "jit::Failure is Default": fn check () where updraft_jit::Failure: Default { } }
promise! { "jit::Failure is Eq": fn check () where updraft_jit::Failure: Eq { } }
promise! { "jit::Failure is PartialEq": fn check () where updraft_jit::Failure: PartialEq { } }
promise! { "jit::Failure is Serialize": fn check () where updraft_jit::Failure: serde::Serialize { } }
promise! { "jit::Failure on threads": fn check () where updraft_jit::Failure: Send + Sync { } }
promise! { "jit::Failure": fn check (_: &updraft_jit::Failure) { } }
promise! { "jit::Failure.count": fn check (it: &updraft_jit::Failure) { if let updraft_jit::Failure { count: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Failure.method": fn check (it: &updraft_jit::Failure) { if let updraft_jit::Failure { method: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Failure.time": fn check (it: &updraft_jit::Failure) { if let updraft_jit::Failure { time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "jit::Level is Clone": fn check () where updraft_jit::Level: Clone { } }
promise! { "jit::Level is Copy": fn check () where updraft_jit::Level: Copy { } }
promise! { "jit::Level is Debug": fn check () where updraft_jit::Level: std::fmt::Debug { } }
promise! { "jit::Level is Eq": fn check () where updraft_jit::Level: Eq { } }
promise! { "jit::Level is Ord": fn check () where updraft_jit::Level: Ord { } }
promise! { "jit::Level is PartialEq": fn check () where updraft_jit::Level: PartialEq { } }
promise! { "jit::Level is PartialOrd": fn check () where updraft_jit::Level: PartialOrd { } }
promise! { "jit::Level on threads": fn check () where updraft_jit::Level: Send + Sync { } }
promise! { "jit::Level": fn check (_: &updraft_jit::Level) { } }
promise! { "jit::Level::Debug has 0 fields": fn check () { let _: updraft_jit::Level = updraft_jit::Level::Debug; } }
promise! { "jit::Level::Error has 0 fields": fn check () { let _: updraft_jit::Level = updraft_jit::Level::Error; } }
promise! { "jit::Level::Info has 0 fields": fn check () { let _: updraft_jit::Level = updraft_jit::Level::Info; } }
promise! { "jit::Log is Clone": fn check () where updraft_jit::Log: Clone { } }
promise! { "jit::Log is Debug": fn check () where updraft_jit::Log: std::fmt::Debug { } }
promise! { "jit::Log is Default": fn check () where updraft_jit::Log: Default { } }
promise! { "jit::Log is Eq": fn check () where updraft_jit::Log: Eq { } }
promise! { "jit::Log is PartialEq": fn check () where updraft_jit::Log: PartialEq { } }
promise! { "jit::Log is Serialize": fn check () where updraft_jit::Log: serde::Serialize { } }
promise! { "jit::Log on threads": fn check () where updraft_jit::Log: Send + Sync { } }
promise! { "jit::Log": fn check (_: &updraft_jit::Log) { } }
promise! { "jit::Log.damaged_lines": fn check (it: &updraft_jit::Log) { if let updraft_jit::Log { damaged_lines: it, .. } = it { let _: * const usize = it; } } }
promise! { "jit::Log.entries": fn check (it: &updraft_jit::Log) { if let updraft_jit::Log { entries: it, .. } = it { let _: * const Vec<updraft_jit::Entry> = it; } } }
promise! { "jit::Log::complete_names": fn check<'this> (a0: &'this mut updraft_jit::Log) {<updraft_jit::Log>::complete_names (a0) } }
promise! { "jit::Log::parse": fn check (a0: &str) -> updraft_jit::Log {<updraft_jit::Log>::parse (a0) } }
promise! { "jit::LogReader is Debug": fn check () where updraft_jit::LogReader: std::fmt::Debug { } }
promise! { "jit::LogReader is Default": fn check () where updraft_jit::LogReader: Default { } }
promise! { "jit::LogReader on threads": fn check () where updraft_jit::LogReader: Send + Sync { } }
promise! { "jit::LogReader": fn check (_: &updraft_jit::LogReader) { } }
promise! { "jit::LogReader::finish": fn check (a0: updraft_jit::LogReader) -> updraft_jit::Log {<updraft_jit::LogReader>::finish (a0) } }
promise! { "jit::LogReader::read": fn check<'this> (a0: &'this mut updraft_jit::LogReader, a1: &str) {<updraft_jit::LogReader>::read (a0, a1) } }
promise! { "jit::MainThread is Clone": fn check () where updraft_jit::MainThread: Clone { } }
promise! { "jit::MainThread is Copy": fn check () where updraft_jit::MainThread: Copy { } }
promise! { "jit::MainThread is Debug": fn check () where updraft_jit::MainThread: std::fmt::Debug { } }
promise! { "jit::MainThread is PartialEq": fn check () where updraft_jit::MainThread: PartialEq { } }
promise! { "jit::MainThread is Serialize": fn check () where updraft_jit::MainThread: serde::Serialize { } }
promise! { "jit::MainThread on threads": fn check () where updraft_jit::MainThread: Send + Sync { } }
promise! { "jit::MainThread": fn check (_: &updraft_jit::MainThread) { } }
promise! { "jit::MainThread.from_reports": fn check (it: &updraft_jit::MainThread) { if let updraft_jit::MainThread { from_reports: it, .. } = it { let _: * const bool = it; } } }
promise! { "jit::MainThread.queuing": fn check (it: &updraft_jit::MainThread) { if let updraft_jit::MainThread { queuing: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "jit::MainThread.share": fn check (it: &updraft_jit::MainThread) { if let updraft_jit::MainThread { share: it, .. } = it { let _: * const Option<f64> = it; } } }
promise! { "jit::MainThread.waiting": fn check (it: &updraft_jit::MainThread) { if let updraft_jit::MainThread { waiting: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "jit::MainThread.window": fn check (it: &updraft_jit::MainThread) { if let updraft_jit::MainThread { window: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "jit::Origin is Clone": fn check () where updraft_jit::Origin: Clone { } }
promise! { "jit::Origin is Copy": fn check () where updraft_jit::Origin: Copy { } }
promise! { "jit::Origin is Debug": fn check () where updraft_jit::Origin: std::fmt::Debug { } }
promise! { "jit::Origin is Default": fn check () where updraft_jit::Origin: Default { } }
promise! { "jit::Origin is Eq": fn check () where updraft_jit::Origin: Eq { } }
promise! { "jit::Origin is PartialEq": fn check () where updraft_jit::Origin: PartialEq { } }
promise! { "jit::Origin on threads": fn check () where updraft_jit::Origin: Send + Sync { } }
promise! { "jit::Origin": fn check (_: &updraft_jit::Origin) { } }
promise! { "jit::Origin.pid": fn check (it: &updraft_jit::Origin) { if let updraft_jit::Origin { pid: it, .. } = it { let _: * const u32 = it; } } }
promise! { "jit::Origin.tid": fn check (it: &updraft_jit::Origin) { if let updraft_jit::Origin { tid: it, .. } = it { let _: * const u32 = it; } } }
promise! { "jit::Origin.time": fn check (it: &updraft_jit::Origin) { if let updraft_jit::Origin { time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "jit::Origin::new": fn check (a0: std::time::Duration, a1: u32, a2: u32) -> updraft_jit::Origin {<updraft_jit::Origin>::new (a0, a1, a2) } }
promise! { "jit::Skip is Clone": fn check () where updraft_jit::Skip: Clone { } }
promise! { "jit::Skip is Debug": fn check () where updraft_jit::Skip: std::fmt::Debug { } }
promise! { "jit::Skip is Default": fn check () where updraft_jit::Skip: Default { } }
promise! { "jit::Skip is Eq": fn check () where updraft_jit::Skip: Eq { } }
promise! { "jit::Skip is PartialEq": fn check () where updraft_jit::Skip: PartialEq { } }
promise! { "jit::Skip is Serialize": fn check () where updraft_jit::Skip: serde::Serialize { } }
promise! { "jit::Skip on threads": fn check () where updraft_jit::Skip: Send + Sync { } }
promise! { "jit::Skip": fn check (_: &updraft_jit::Skip) { } }
promise! { "jit::Skip.bytecode_size": fn check (it: &updraft_jit::Skip) { if let updraft_jit::Skip { bytecode_size: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "jit::Skip.count": fn check (it: &updraft_jit::Skip) { if let updraft_jit::Skip { count: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Skip.method": fn check (it: &updraft_jit::Skip) { if let updraft_jit::Skip { method: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Skip.reason": fn check (it: &updraft_jit::Skip) { if let updraft_jit::Skip { reason: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Stats is Clone": fn check () where updraft_jit::Stats: Clone { } }
promise! { "jit::Stats is Debug": fn check () where updraft_jit::Stats: std::fmt::Debug { } }
promise! { "jit::Stats is Default": fn check () where updraft_jit::Stats: Default { } }
promise! { "jit::Stats is Eq": fn check () where updraft_jit::Stats: Eq { } }
promise! { "jit::Stats is Hash": fn check () where updraft_jit::Stats: std::hash::Hash { } }
promise! { "jit::Stats is PartialEq": fn check () where updraft_jit::Stats: PartialEq { } }
promise! { "jit::Stats is Serialize": fn check () where updraft_jit::Stats: serde::Serialize { } }
promise! { "jit::Stats on threads": fn check () where updraft_jit::Stats: Send + Sync { } }
promise! { "jit::Stats": fn check (_: &updraft_jit::Stats) { } }
promise! { "jit::Stats.baseline": fn check (it: &updraft_jit::Stats) { if let updraft_jit::Stats { baseline: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Stats.bundle": fn check (it: &updraft_jit::Stats) { if let updraft_jit::Stats { bundle: it, .. } = it { let _: * const String = it; } } }
promise! { "jit::Stats.deopts": fn check (it: &updraft_jit::Stats) { if let updraft_jit::Stats { deopts: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Stats.jit_ms": fn check (it: &updraft_jit::Stats) { if let updraft_jit::Stats { jit_ms: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Stats.lock_ms": fn check (it: &updraft_jit::Stats) { if let updraft_jit::Stats { lock_ms: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Stats.long_locks": fn check (it: &updraft_jit::Stats) { if let updraft_jit::Stats { long_locks: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Stats.main_ms": fn check (it: &updraft_jit::Stats) { if let updraft_jit::Stats { main_ms: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Stats.max_lock_ms": fn check (it: &updraft_jit::Stats) { if let updraft_jit::Stats { max_lock_ms: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Stats.optimizing": fn check (it: &updraft_jit::Stats) { if let updraft_jit::Stats { optimizing: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Stats.pid": fn check (it: &updraft_jit::Stats) { if let updraft_jit::Stats { pid: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Stats.seconds": fn check (it: &updraft_jit::Stats) { if let updraft_jit::Stats { seconds: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Summary is Clone": fn check () where updraft_jit::Summary: Clone { } }
promise! { "jit::Summary is Debug": fn check () where updraft_jit::Summary: std::fmt::Debug { } }
promise! { "jit::Summary is Default": fn check () where updraft_jit::Summary: Default { } }
promise! { "jit::Summary is PartialEq": fn check () where updraft_jit::Summary: PartialEq { } }
promise! { "jit::Summary is Serialize": fn check () where updraft_jit::Summary: serde::Serialize { } }
promise! { "jit::Summary on threads": fn check () where updraft_jit::Summary: Send + Sync { } }
promise! { "jit::Summary": fn check (_: &updraft_jit::Summary) { } }
promise! { "jit::Summary.bundles": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { bundles: it, .. } = it { let _: * const std::collections::BTreeSet<String> = it; } } }
promise! { "jit::Summary.code_bytes": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { code_bytes: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Summary.compilations": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { compilations: it, .. } = it { let _: * const Vec<updraft_jit::Compilation> = it; } } }
promise! { "jit::Summary.compile_time": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { compile_time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "jit::Summary.deopt_loops": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { deopt_loops: it, .. } = it { let _: * const Vec<updraft_jit::DeoptLoop> = it; } } }
promise! { "jit::Summary.deopts": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { deopts: it, .. } = it { let _: * const Vec<updraft_jit::Deopts> = it; } } }
promise! { "jit::Summary.dumps": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { dumps: it, .. } = it { let _: * const Vec<updraft_jit::Dump> = it; } } }
promise! { "jit::Summary.entered": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { entered: it, .. } = it { let _: * const std::collections::BTreeMap<String, u64> = it; } } }
promise! { "jit::Summary.failed": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { failed: it, .. } = it { let _: * const Vec<updraft_jit::Failure> = it; } } }
promise! { "jit::Summary.invalidations": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { invalidations: it, .. } = it { let _: * const Vec<updraft_jit::Deopts> = it; } } }
promise! { "jit::Summary.main_thread": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { main_thread: it, .. } = it { let _: * const Option<updraft_jit::MainThread> = it; } } }
promise! { "jit::Summary.skipped": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { skipped: it, .. } = it { let _: * const Vec<updraft_jit::Skip> = it; } } }
promise! { "jit::Summary.stalls": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { stalls: it, .. } = it { let _: * const Vec<updraft_jit::BlockUi> = it; } } }
promise! { "jit::Summary.stats": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { stats: it, .. } = it { let _: * const Vec<updraft_jit::Stats> = it; } } }
promise! { "jit::Summary.unsent_reports": fn check (it: &updraft_jit::Summary) { if let updraft_jit::Summary { unsent_reports: it, .. } = it { let _: * const u64 = it; } } }
promise! { "jit::Summary::of": fn check (a0: &updraft_jit::Log) -> updraft_jit::Summary {<updraft_jit::Summary>::of (a0) } }
promise! { "jit::Tier is Clone": fn check () where updraft_jit::Tier: Clone { } }
promise! { "jit::Tier is Copy": fn check () where updraft_jit::Tier: Copy { } }
promise! { "jit::Tier is Debug": fn check () where updraft_jit::Tier: std::fmt::Debug { } }
promise! { "jit::Tier is Default": fn check () where updraft_jit::Tier: Default { } }
promise! { "jit::Tier is Display": fn check () where updraft_jit::Tier: std::fmt::Display { } }
promise! { "jit::Tier is Eq": fn check () where updraft_jit::Tier: Eq { } }
promise! { "jit::Tier is Hash": fn check () where updraft_jit::Tier: std::hash::Hash { } }
promise! { "jit::Tier is Ord": fn check () where updraft_jit::Tier: Ord { } }
promise! { "jit::Tier is PartialEq": fn check () where updraft_jit::Tier: PartialEq { } }
promise! { "jit::Tier is PartialOrd": fn check () where updraft_jit::Tier: PartialOrd { } }
promise! { "jit::Tier is Serialize": fn check () where updraft_jit::Tier: serde::Serialize { } }
promise! { "jit::Tier on threads": fn check () where updraft_jit::Tier: Send + Sync { } }
promise! { "jit::Tier": fn check (_: &updraft_jit::Tier) { } }
promise! { "jit::Tier::ArkSteed has 0 fields": fn check () { let _: updraft_jit::Tier = updraft_jit::Tier::ArkSteed; } }
promise! { "jit::Tier::Baseline has 0 fields": fn check () { let _: updraft_jit::Tier = updraft_jit::Tier::Baseline; } }
promise! { "jit::Tier::Optimizing has 0 fields": fn check () { let _: updraft_jit::Tier = updraft_jit::Tier::Optimizing; } }
promise! { "layout::Block is Clone": fn check () where updraft_layout::Block: Clone { } }
promise! { "layout::Block is Debug": fn check () where updraft_layout::Block: std::fmt::Debug { } }
promise! { "layout::Block on threads": fn check () where updraft_layout::Block: Send + Sync { } }
promise! { "layout::Block": fn check (_: &updraft_layout::Block) { } }
promise! { "layout::Block.address": fn check (it: &updraft_layout::Block) { if let updraft_layout::Block { address: it, .. } = it { let _: * const u64 = it; } } }
promise! { "layout::Block.branches_indirectly": fn check (it: &updraft_layout::Block) { if let updraft_layout::Block { branches_indirectly: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::Block.calls_unknown": fn check (it: &updraft_layout::Block) { if let updraft_layout::Block { calls_unknown: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::Block.frequency": fn check (it: &updraft_layout::Block) { if let updraft_layout::Block { frequency: it, .. } = it { let _: * const u64 = it; } } }
promise! { "layout::Block.is_landing_pad": fn check (it: &updraft_layout::Block) { if let updraft_layout::Block { is_landing_pad: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::Block.jump_bytes": fn check (it: &updraft_layout::Block) { if let updraft_layout::Block { jump_bytes: it, .. } = it { let _: * const u8 = it; } } }
promise! { "layout::Block.returns": fn check (it: &updraft_layout::Block) { if let updraft_layout::Block { returns: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::Block.size": fn check (it: &updraft_layout::Block) { if let updraft_layout::Block { size: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Block.successors": fn check (it: &updraft_layout::Block) { if let updraft_layout::Block { successors: it, .. } = it { let _: * const [Option<u32>; 2] = it; } } }
promise! { "layout::Block::new": fn check (a0: u64, a1: u32) -> updraft_layout::Block {<updraft_layout::Block>::new (a0, a1) } }
promise! { "layout::BlockRef has 2 fields": fn check () { let _: updraft_layout::BlockRef = updraft_layout::BlockRef { function: any (), block: any () }; } }
promise! { "layout::BlockRef is Clone": fn check () where updraft_layout::BlockRef: Clone { } }
promise! { "layout::BlockRef is Copy": fn check () where updraft_layout::BlockRef: Copy { } }
promise! { "layout::BlockRef is Debug": fn check () where updraft_layout::BlockRef: std::fmt::Debug { } }
promise! { "layout::BlockRef is Eq": fn check () where updraft_layout::BlockRef: Eq { } }
promise! { "layout::BlockRef is Hash": fn check () where updraft_layout::BlockRef: std::hash::Hash { } }
promise! { "layout::BlockRef is Ord": fn check () where updraft_layout::BlockRef: Ord { } }
promise! { "layout::BlockRef is PartialEq": fn check () where updraft_layout::BlockRef: PartialEq { } }
promise! { "layout::BlockRef is PartialOrd": fn check () where updraft_layout::BlockRef: PartialOrd { } }
promise! { "layout::BlockRef on threads": fn check () where updraft_layout::BlockRef: Send + Sync { } }
promise! { "layout::BlockRef": fn check (_: &updraft_layout::BlockRef) { } }
promise! { "layout::BlockRef.block": fn check (it: &updraft_layout::BlockRef) { if let updraft_layout::BlockRef { block: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::BlockRef.function": fn check (it: &updraft_layout::BlockRef) { if let updraft_layout::BlockRef { function: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::ClonedPath is Clone": fn check () where updraft_layout::ClonedPath: Clone { } }
promise! { "layout::ClonedPath is Debug": fn check () where updraft_layout::ClonedPath: std::fmt::Debug { } }
promise! { "layout::ClonedPath is PartialEq": fn check () where updraft_layout::ClonedPath: PartialEq { } }
promise! { "layout::ClonedPath on threads": fn check () where updraft_layout::ClonedPath: Send + Sync { } }
promise! { "layout::ClonedPath": fn check (_: &updraft_layout::ClonedPath) { } }
promise! { "layout::ClonedPath.blocks": fn check (it: &updraft_layout::ClonedPath) { if let updraft_layout::ClonedPath { blocks: it, .. } = it { let _: * const Vec<u32> = it; } } }
promise! { "layout::ClonedPath.gain": fn check (it: &updraft_layout::ClonedPath) { if let updraft_layout::ClonedPath { gain: it, .. } = it { let _: * const f64 = it; } } }
promise! { "layout::ClonedPath.predecessor": fn check (it: &updraft_layout::ClonedPath) { if let updraft_layout::ClonedPath { predecessor: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::CloningParams is Clone": fn check () where updraft_layout::CloningParams: Clone { } }
promise! { "layout::CloningParams is Debug": fn check () where updraft_layout::CloningParams: std::fmt::Debug { } }
promise! { "layout::CloningParams is Default": fn check () where updraft_layout::CloningParams: Default { } }
promise! { "layout::CloningParams is PartialEq": fn check () where updraft_layout::CloningParams: PartialEq { } }
promise! { "layout::CloningParams on threads": fn check () where updraft_layout::CloningParams: Send + Sync { } }
promise! { "layout::CloningParams": fn check (_: &updraft_layout::CloningParams) { } }
promise! { "layout::CloningParams.base_penalty_factor": fn check (it: &updraft_layout::CloningParams) { if let updraft_layout::CloningParams { base_penalty_factor: it, .. } = it { let _: * const f64 = it; } } }
promise! { "layout::CloningParams.clone_indirect_branch_blocks": fn check (it: &updraft_layout::CloningParams) { if let updraft_layout::CloningParams { clone_indirect_branch_blocks: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::CloningParams.hot_cutoff_percentile": fn check (it: &updraft_layout::CloningParams) { if let updraft_layout::CloningParams { hot_cutoff_percentile: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::CloningParams.icache_penalty_factor": fn check (it: &updraft_layout::CloningParams) { if let updraft_layout::CloningParams { icache_penalty_factor: it, .. } = it { let _: * const f64 = it; } } }
promise! { "layout::CloningParams.max_icache_penalty_interval": fn check (it: &updraft_layout::CloningParams) { if let updraft_layout::CloningParams { max_icache_penalty_interval: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "layout::CloningParams.max_path_length": fn check (it: &updraft_layout::CloningParams) { if let updraft_layout::CloningParams { max_path_length: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::CloningParams.min_final_cloning_score": fn check (it: &updraft_layout::CloningParams) { if let updraft_layout::CloningParams { min_final_cloning_score: it, .. } = it { let _: * const f64 = it; } } }
promise! { "layout::CloningParams.min_flow_ratio": fn check (it: &updraft_layout::CloningParams) { if let updraft_layout::CloningParams { min_flow_ratio: it, .. } = it { let _: * const f64 = it; } } }
promise! { "layout::CloningParams.min_initial_cloning_score": fn check (it: &updraft_layout::CloningParams) { if let updraft_layout::CloningParams { min_initial_cloning_score: it, .. } = it { let _: * const f64 = it; } } }
promise! { "layout::Cluster is Clone": fn check () where updraft_layout::Cluster: Clone { } }
promise! { "layout::Cluster is Debug": fn check () where updraft_layout::Cluster: std::fmt::Debug { } }
promise! { "layout::Cluster is Eq": fn check () where updraft_layout::Cluster: Eq { } }
promise! { "layout::Cluster is PartialEq": fn check () where updraft_layout::Cluster: PartialEq { } }
promise! { "layout::Cluster on threads": fn check () where updraft_layout::Cluster: Send + Sync { } }
promise! { "layout::Cluster": fn check (_: &updraft_layout::Cluster) { } }
promise! { "layout::Cluster.blocks": fn check (it: &updraft_layout::Cluster) { if let updraft_layout::Cluster { blocks: it, .. } = it { let _: * const Vec<u32> = it; } } }
promise! { "layout::Cluster.function": fn check (it: &updraft_layout::Cluster) { if let updraft_layout::Cluster { function: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Cost is Clone": fn check () where updraft_layout::Cost: Clone { } }
promise! { "layout::Cost is Copy": fn check () where updraft_layout::Cost: Copy { } }
promise! { "layout::Cost is Debug": fn check () where updraft_layout::Cost: std::fmt::Debug { } }
promise! { "layout::Cost is Default": fn check () where updraft_layout::Cost: Default { } }
promise! { "layout::Cost is PartialEq": fn check () where updraft_layout::Cost: PartialEq { } }
promise! { "layout::Cost on threads": fn check () where updraft_layout::Cost: Send + Sync { } }
promise! { "layout::Cost": fn check (_: &updraft_layout::Cost) { } }
promise! { "layout::Cost.cache_misses": fn check (it: &updraft_layout::Cost) { if let updraft_layout::Cost { cache_misses: it, .. } = it { let _: * const u64 = it; } } }
promise! { "layout::Cost.taken_branches": fn check (it: &updraft_layout::Cost) { if let updraft_layout::Cost { taken_branches: it, .. } = it { let _: * const u64 = it; } } }
promise! { "layout::Earlier is Clone": fn check () where updraft_layout::Earlier: Clone { } }
promise! { "layout::Earlier is Debug": fn check () where updraft_layout::Earlier: std::fmt::Debug { } }
promise! { "layout::Earlier is Default": fn check () where updraft_layout::Earlier: Default { } }
promise! { "layout::Earlier on threads": fn check () where updraft_layout::Earlier: Send + Sync { } }
promise! { "layout::Earlier": fn check (_: &updraft_layout::Earlier) { } }
promise! { "layout::Earlier.changed": fn check (it: &updraft_layout::Earlier) { if let updraft_layout::Earlier { changed: it, .. } = it { let _: * const Vec<u32> = it; } } }
promise! { "layout::Earlier.layout": fn check (it: &updraft_layout::Earlier) { if let updraft_layout::Earlier { layout: it, .. } = it { let _: * const updraft_layout::Layout = it; } } }
promise! { "layout::Earlier::push": fn check<'this> (a0: &'this mut updraft_layout::Earlier, a1: u32, a2: Vec<u32>) {<updraft_layout::Earlier>::push (a0, a1, a2) } }
promise! { "layout::Earlier::steady": fn check<'this> (a0: &'this updraft_layout::Earlier, a1: &updraft_layout::Program, a2: &updraft_layout::Layout, a3: &updraft_layout::Spread, a4: &updraft_layout::Trace, a5: updraft_layout::Encoding) -> Option<updraft_layout::Steadied> {<updraft_layout::Earlier>::steady (a0, a1, a2, a3, a4, a5) } }
promise! { "layout::Edge is Clone": fn check () where updraft_layout::Edge: Clone { } }
promise! { "layout::Edge is Copy": fn check () where updraft_layout::Edge: Copy { } }
promise! { "layout::Edge is Debug": fn check () where updraft_layout::Edge: std::fmt::Debug { } }
promise! { "layout::Edge is Eq": fn check () where updraft_layout::Edge: Eq { } }
promise! { "layout::Edge is PartialEq": fn check () where updraft_layout::Edge: PartialEq { } }
promise! { "layout::Edge on threads": fn check () where updraft_layout::Edge: Send + Sync { } }
promise! { "layout::Edge": fn check (_: &updraft_layout::Edge) { } }
promise! { "layout::Edge.kind": fn check (it: &updraft_layout::Edge) { if let updraft_layout::Edge { kind: it, .. } = it { let _: * const updraft_layout::EdgeKind = it; } } }
promise! { "layout::Edge.source": fn check (it: &updraft_layout::Edge) { if let updraft_layout::Edge { source: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Edge.target": fn check (it: &updraft_layout::Edge) { if let updraft_layout::Edge { target: it, .. } = it { let _: * const updraft_layout::BlockRef = it; } } }
promise! { "layout::Edge.weight": fn check (it: &updraft_layout::Edge) { if let updraft_layout::Edge { weight: it, .. } = it { let _: * const u64 = it; } } }
promise! { "layout::Edge::new": fn check (a0: u32, a1: updraft_layout::BlockRef, a2: updraft_layout::EdgeKind, a3: u64) -> updraft_layout::Edge {<updraft_layout::Edge>::new (a0, a1, a2, a3) } }
promise! { "layout::EdgeKind has 3 variants": fn check (it: updraft_layout::EdgeKind) { use updraft_layout::EdgeKind as It; match it { It::Branch { .. } => { } It::Call { .. } => { } It::Return { .. } => { } } } }
promise! { "layout::EdgeKind is Clone": fn check () where updraft_layout::EdgeKind: Clone { } }
promise! { "layout::EdgeKind is Copy": fn check () where updraft_layout::EdgeKind: Copy { } }
promise! { "layout::EdgeKind is Debug": fn check () where updraft_layout::EdgeKind: std::fmt::Debug { } }
promise! { "layout::EdgeKind is Eq": fn check () where updraft_layout::EdgeKind: Eq { } }
promise! { "layout::EdgeKind is Hash": fn check () where updraft_layout::EdgeKind: std::hash::Hash { } }
promise! { "layout::EdgeKind is Ord": fn check () where updraft_layout::EdgeKind: Ord { } }
promise! { "layout::EdgeKind is PartialEq": fn check () where updraft_layout::EdgeKind: PartialEq { } }
promise! { "layout::EdgeKind is PartialOrd": fn check () where updraft_layout::EdgeKind: PartialOrd { } }
promise! { "layout::EdgeKind on threads": fn check () where updraft_layout::EdgeKind: Send + Sync { } }
promise! { "layout::EdgeKind": fn check (_: &updraft_layout::EdgeKind) { } }
promise! { "layout::EdgeKind::Branch has 0 fields": fn check () { let _: updraft_layout::EdgeKind = updraft_layout::EdgeKind::Branch; } }
promise! { "layout::EdgeKind::Call has 0 fields": fn check () { let _: updraft_layout::EdgeKind = updraft_layout::EdgeKind::Call; } }
promise! { "layout::EdgeKind::Return has 0 fields": fn check () { let _: updraft_layout::EdgeKind = updraft_layout::EdgeKind::Return; } }
promise! { "layout::Encoding is Clone": fn check () where updraft_layout::Encoding: Clone { } }
promise! { "layout::Encoding is Copy": fn check () where updraft_layout::Encoding: Copy { } }
promise! { "layout::Encoding is Debug": fn check () where updraft_layout::Encoding: std::fmt::Debug { } }
promise! { "layout::Encoding is Eq": fn check () where updraft_layout::Encoding: Eq { } }
promise! { "layout::Encoding is PartialEq": fn check () where updraft_layout::Encoding: PartialEq { } }
promise! { "layout::Encoding on threads": fn check () where updraft_layout::Encoding: Send + Sync { } }
promise! { "layout::Encoding": fn check (_: &updraft_layout::Encoding) { } }
promise! { "layout::Encoding.function_alignment": fn check (it: &updraft_layout::Encoding) { if let updraft_layout::Encoding { function_alignment: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Encoding::AARCH64": fn check () { let _: updraft_layout::Encoding = const {<updraft_layout::Encoding>::AARCH64 }; } }
promise! { "layout::Encoding::X86": fn check () { let _: updraft_layout::Encoding = const {<updraft_layout::Encoding>::X86 }; } }
promise! { "layout::Function is Clone": fn check () where updraft_layout::Function: Clone { } }
promise! { "layout::Function is Debug": fn check () where updraft_layout::Function: std::fmt::Debug { } }
promise! { "layout::Function on threads": fn check () where updraft_layout::Function: Send + Sync { } }
promise! { "layout::Function": fn check (_: &updraft_layout::Function) { } }
promise! { "layout::Function.blocks": fn check (it: &updraft_layout::Function) { if let updraft_layout::Function { blocks: it, .. } = it { let _: * const Vec<updraft_layout::Block> = it; } } }
promise! { "layout::Function.edges": fn check (it: &updraft_layout::Function) { if let updraft_layout::Function { edges: it, .. } = it { let _: * const Vec<updraft_layout::Edge> = it; } } }
promise! { "layout::Function.section": fn check (it: &updraft_layout::Function) { if let updraft_layout::Function { section: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Function::has_run": fn check<'this> (a0: &'this updraft_layout::Function) -> bool {<updraft_layout::Function>::has_run (a0) } }
promise! { "layout::Function::hot_branches": fn check<'this> (a0: &'this updraft_layout::Function) -> impl Iterator<Item = &'this updraft_layout::Edge> {<updraft_layout::Function>::hot_branches (a0) } }
promise! { "layout::Function::new": fn check (a0: Vec<updraft_layout::Block>) -> updraft_layout::Function {<updraft_layout::Function>::new (a0) } }
promise! { "layout::Layout is Clone": fn check () where updraft_layout::Layout: Clone { } }
promise! { "layout::Layout is Debug": fn check () where updraft_layout::Layout: std::fmt::Debug { } }
promise! { "layout::Layout is Default": fn check () where updraft_layout::Layout: Default { } }
promise! { "layout::Layout is Eq": fn check () where updraft_layout::Layout: Eq { } }
promise! { "layout::Layout is PartialEq": fn check () where updraft_layout::Layout: PartialEq { } }
promise! { "layout::Layout on threads": fn check () where updraft_layout::Layout: Send + Sync { } }
promise! { "layout::Layout": fn check (_: &updraft_layout::Layout) { } }
promise! { "layout::Layout.clusters": fn check (it: &updraft_layout::Layout) { if let updraft_layout::Layout { clusters: it, .. } = it { let _: * const Vec<updraft_layout::Cluster> = it; } } }
promise! { "layout::Layout::blocks": fn check<'this> (a0: &'this updraft_layout::Layout) -> impl Iterator<Item = updraft_layout::BlockRef> {<updraft_layout::Layout>::blocks (a0) } }
promise! { "layout::Layout::from_sequence": fn check (a0: impl IntoIterator<Item = updraft_layout::BlockRef>) -> updraft_layout::Layout {<updraft_layout::Layout>::from_sequence (a0) } }
promise! { "layout::Layout::scores": fn check<'this> (a0: &'this updraft_layout::Layout, a1: &updraft_layout::Program, a2: &updraft_layout::Params) -> Vec<updraft_layout::Score> {<updraft_layout::Layout>::scores (a0, a1, a2) } }
promise! { "layout::MergeStats is Clone": fn check () where updraft_layout::MergeStats: Clone { } }
promise! { "layout::MergeStats is Copy": fn check () where updraft_layout::MergeStats: Copy { } }
promise! { "layout::MergeStats is Debug": fn check () where updraft_layout::MergeStats: std::fmt::Debug { } }
promise! { "layout::MergeStats is Default": fn check () where updraft_layout::MergeStats: Default { } }
promise! { "layout::MergeStats is Eq": fn check () where updraft_layout::MergeStats: Eq { } }
promise! { "layout::MergeStats is PartialEq": fn check () where updraft_layout::MergeStats: PartialEq { } }
promise! { "layout::MergeStats on threads": fn check () where updraft_layout::MergeStats: Send + Sync { } }
promise! { "layout::MergeStats": fn check (_: &updraft_layout::MergeStats) { } }
promise! { "layout::MergeStats.merges": fn check (it: &updraft_layout::MergeStats) { if let updraft_layout::MergeStats { merges: it, .. } = it { let _: * const [u64; 5] = it; } } }
promise! { "layout::MergeStats.multi_block_chains": fn check (it: &updraft_layout::MergeStats) { if let updraft_layout::MergeStats { multi_block_chains: it, .. } = it { let _: * const u64 = it; } } }
promise! { "layout::MergeStats.single_block_chains": fn check (it: &updraft_layout::MergeStats) { if let updraft_layout::MergeStats { single_block_chains: it, .. } = it { let _: * const u64 = it; } } }
promise! { "layout::Params is Clone": fn check () where updraft_layout::Params: Clone { } }
promise! { "layout::Params is Debug": fn check () where updraft_layout::Params: std::fmt::Debug { } }
promise! { "layout::Params is Default": fn check () where updraft_layout::Params: Default { } }
promise! { "layout::Params is Eq": fn check () where updraft_layout::Params: Eq { } }
promise! { "layout::Params is PartialEq": fn check () where updraft_layout::Params: PartialEq { } }
promise! { "layout::Params on threads": fn check () where updraft_layout::Params: Send + Sync { } }
promise! { "layout::Params": fn check (_: &updraft_layout::Params) { } }
promise! { "layout::Params.always_fallthrough_branch_weight": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { always_fallthrough_branch_weight: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Params.always_taken_nonfallthrough_branch_weight": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { always_taken_nonfallthrough_branch_weight: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Params.backward_jump_distance": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { backward_jump_distance: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Params.backward_jump_weight": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { backward_jump_weight: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Params.call_chain_clustering": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { call_chain_clustering: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::Params.chain_split": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { chain_split: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::Params.chain_split_threshold": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { chain_split_threshold: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Params.cluster_merge_size_threshold": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { cluster_merge_size_threshold: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Params.fallthrough_weight": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { fallthrough_weight: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Params.forward_jump_distance": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { forward_jump_distance: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Params.forward_jump_weight": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { forward_jump_weight: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Params.inter_function_reordering": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { inter_function_reordering: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::Params.reorder_hot_blocks": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { reorder_hot_blocks: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::Params.split_functions": fn check (it: &updraft_layout::Params) { if let updraft_layout::Params { split_functions: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::PathProfile is Clone": fn check () where updraft_layout::PathProfile: Clone { } }
promise! { "layout::PathProfile is Debug": fn check () where updraft_layout::PathProfile: std::fmt::Debug { } }
promise! { "layout::PathProfile is Default": fn check () where updraft_layout::PathProfile: Default { } }
promise! { "layout::PathProfile on threads": fn check () where updraft_layout::PathProfile: Send + Sync { } }
promise! { "layout::PathProfile": fn check (_: &updraft_layout::PathProfile) { } }
promise! { "layout::PathProfile.pinned": fn check (it: &updraft_layout::PathProfile) { if let updraft_layout::PathProfile { pinned: it, .. } = it { let _: * const Vec<u32> = it; } } }
promise! { "layout::PathProfile.returning": fn check (it: &updraft_layout::PathProfile) { if let updraft_layout::PathProfile { returning: it, .. } = it { let _: * const Vec<u32> = it; } } }
promise! { "layout::PathProfile.sequences": fn check (it: &updraft_layout::PathProfile) { if let updraft_layout::PathProfile { sequences: it, .. } = it { let _: * const Vec<(u64, Vec<u32>)> = it; } } }
promise! { "layout::Prediction is Clone": fn check () where updraft_layout::Prediction: Clone { } }
promise! { "layout::Prediction is Copy": fn check () where updraft_layout::Prediction: Copy { } }
promise! { "layout::Prediction is Debug": fn check () where updraft_layout::Prediction: std::fmt::Debug { } }
promise! { "layout::Prediction is Default": fn check () where updraft_layout::Prediction: Default { } }
promise! { "layout::Prediction is PartialEq": fn check () where updraft_layout::Prediction: PartialEq { } }
promise! { "layout::Prediction on threads": fn check () where updraft_layout::Prediction: Send + Sync { } }
promise! { "layout::Prediction": fn check (_: &updraft_layout::Prediction) { } }
promise! { "layout::Prediction.after": fn check (it: &updraft_layout::Prediction) { if let updraft_layout::Prediction { after: it, .. } = it { let _: * const updraft_layout::Cost = it; } } }
promise! { "layout::Prediction.before": fn check (it: &updraft_layout::Prediction) { if let updraft_layout::Prediction { before: it, .. } = it { let _: * const updraft_layout::Cost = it; } } }
promise! { "layout::Prediction.fetched_bytes": fn check (it: &updraft_layout::Prediction) { if let updraft_layout::Prediction { fetched_bytes: it, .. } = it { let _: * const u64 = it; } } }
promise! { "layout::Program is Clone": fn check () where updraft_layout::Program: Clone { } }
promise! { "layout::Program is Debug": fn check () where updraft_layout::Program: std::fmt::Debug { } }
promise! { "layout::Program is Default": fn check () where updraft_layout::Program: Default { } }
promise! { "layout::Program is Index<BlockRef>": fn check () where updraft_layout::Program: std::ops::Index<updraft_layout::BlockRef, Output = updraft_layout::Block> { } }
promise! { "layout::Program on threads": fn check () where updraft_layout::Program: Send + Sync { } }
promise! { "layout::Program": fn check (_: &updraft_layout::Program) { } }
promise! { "layout::Program.functions": fn check (it: &updraft_layout::Program) { if let updraft_layout::Program { functions: it, .. } = it { let _: * const Vec<updraft_layout::Function> = it; } } }
promise! { "layout::Program::derive_frequencies": fn check<'this> (a0: &'this mut updraft_layout::Program) {<updraft_layout::Program>::derive_frequencies (a0) } }
promise! { "layout::Program::derive_propeller_frequencies": fn check<'this> (a0: &'this mut updraft_layout::Program) {<updraft_layout::Program>::derive_propeller_frequencies (a0) } }
promise! { "layout::Program::edges": fn check<'this> (a0: &'this updraft_layout::Program) -> impl Iterator<Item = (updraft_layout::BlockRef, &'this updraft_layout::Edge)> {<updraft_layout::Program>::edges (a0) } }
promise! { "layout::Program::new": fn check (a0: Vec<updraft_layout::Function>) -> updraft_layout::Program {<updraft_layout::Program>::new (a0) } }
promise! { "layout::Run is Clone": fn check () where updraft_layout::Run: Clone { } }
promise! { "layout::Run is Copy": fn check () where updraft_layout::Run: Copy { } }
promise! { "layout::Run is Debug": fn check () where updraft_layout::Run: std::fmt::Debug { } }
promise! { "layout::Run is Eq": fn check () where updraft_layout::Run: Eq { } }
promise! { "layout::Run is Hash": fn check () where updraft_layout::Run: std::hash::Hash { } }
promise! { "layout::Run is PartialEq": fn check () where updraft_layout::Run: PartialEq { } }
promise! { "layout::Run on threads": fn check () where updraft_layout::Run: Send + Sync { } }
promise! { "layout::Run": fn check (_: &updraft_layout::Run) { } }
promise! { "layout::Run::Blocks has 4 fields": fn check () { let _: updraft_layout::Run = updraft_layout::Run::Blocks { first: any (), skipped: any (), last: any (), until: any () }; } }
promise! { "layout::Run::Blocks.first": fn check (it: &updraft_layout::Run) { if let updraft_layout::Run::Blocks { first: it, .. } = it { let _: * const updraft_layout::BlockRef = it; } } }
promise! { "layout::Run::Blocks.last": fn check (it: &updraft_layout::Run) { if let updraft_layout::Run::Blocks { last: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Run::Blocks.skipped": fn check (it: &updraft_layout::Run) { if let updraft_layout::Run::Blocks { skipped: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Run::Blocks.until": fn check (it: &updraft_layout::Run) { if let updraft_layout::Run::Blocks { until: it, .. } = it { let _: * const Option<u32> = it; } } }
promise! { "layout::Run::Fixed has 2 fields": fn check () { let _: updraft_layout::Run = updraft_layout::Run::Fixed { start: any (), size: any () }; } }
promise! { "layout::Run::Fixed.size": fn check (it: &updraft_layout::Run) { if let updraft_layout::Run::Fixed { size: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Run::Fixed.start": fn check (it: &updraft_layout::Run) { if let updraft_layout::Run::Fixed { start: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Sampled is Clone": fn check () where updraft_layout::Sampled: Clone { } }
promise! { "layout::Sampled is Copy": fn check () where updraft_layout::Sampled: Copy { } }
promise! { "layout::Sampled is Debug": fn check () where updraft_layout::Sampled: std::fmt::Debug { } }
promise! { "layout::Sampled is Default": fn check () where updraft_layout::Sampled: Default { } }
promise! { "layout::Sampled is Eq": fn check () where updraft_layout::Sampled: Eq { } }
promise! { "layout::Sampled is PartialEq": fn check () where updraft_layout::Sampled: PartialEq { } }
promise! { "layout::Sampled on threads": fn check () where updraft_layout::Sampled: Send + Sync { } }
promise! { "layout::Sampled": fn check (_: &updraft_layout::Sampled) { } }
promise! { "layout::Sampled.block": fn check (it: &updraft_layout::Sampled) { if let updraft_layout::Sampled { block: it, .. } = it { let _: * const u32 = it; } } }
promise! { "layout::Sampled.calls": fn check (it: &updraft_layout::Sampled) { if let updraft_layout::Sampled { calls: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::Sampled.loads": fn check (it: &updraft_layout::Sampled) { if let updraft_layout::Sampled { loads: it, .. } = it { let _: * const bool = it; } } }
promise! { "layout::Sampled.samples": fn check (it: &updraft_layout::Sampled) { if let updraft_layout::Sampled { samples: it, .. } = it { let _: * const u64 = it; } } }
promise! { "layout::Sampled.size": fn check (it: &updraft_layout::Sampled) { if let updraft_layout::Sampled { size: it, .. } = it { let _: * const u8 = it; } } }
promise! { "layout::Score is Clone": fn check () where updraft_layout::Score: Clone { } }
promise! { "layout::Score is Copy": fn check () where updraft_layout::Score: Copy { } }
promise! { "layout::Score is Debug": fn check () where updraft_layout::Score: std::fmt::Debug { } }
promise! { "layout::Score is Default": fn check () where updraft_layout::Score: Default { } }
promise! { "layout::Score is PartialEq": fn check () where updraft_layout::Score: PartialEq { } }
promise! { "layout::Score on threads": fn check () where updraft_layout::Score: Send + Sync { } }
promise! { "layout::Score": fn check (_: &updraft_layout::Score) { } }
promise! { "layout::Score.inter": fn check (it: &updraft_layout::Score) { if let updraft_layout::Score { inter: it, .. } = it { let _: * const f64 = it; } } }
promise! { "layout::Score.intra": fn check (it: &updraft_layout::Score) { if let updraft_layout::Score { intra: it, .. } = it { let _: * const f64 = it; } } }
promise! { "layout::Spread is Clone": fn check () where updraft_layout::Spread: Clone { } }
promise! { "layout::Spread is Debug": fn check () where updraft_layout::Spread: std::fmt::Debug { } }
promise! { "layout::Spread on threads": fn check () where updraft_layout::Spread: Send + Sync { } }
promise! { "layout::Spread": fn check (_: &updraft_layout::Spread) { } }
promise! { "layout::Spread::new": fn check (a0: &updraft_layout::Program, a1: &updraft_layout::Trace, a2: f64) -> updraft_layout::Spread {<updraft_layout::Spread>::new (a0, a1, a2) } }
promise! { "layout::Steadied is Clone": fn check () where updraft_layout::Steadied: Clone { } }
promise! { "layout::Steadied is Debug": fn check () where updraft_layout::Steadied: std::fmt::Debug { } }
promise! { "layout::Steadied on threads": fn check () where updraft_layout::Steadied: Send + Sync { } }
promise! { "layout::Steadied": fn check (_: &updraft_layout::Steadied) { } }
promise! { "layout::Steadied.is_kept": fn check (it: &updraft_layout::Steadied) { if let updraft_layout::Steadied { is_kept: it, .. } = it { let _: * const Vec<bool> = it; } } }
promise! { "layout::Steadied.layout": fn check (it: &updraft_layout::Steadied) { if let updraft_layout::Steadied { layout: it, .. } = it { let _: * const updraft_layout::Layout = it; } } }
promise! { "layout::Trace is Clone": fn check () where updraft_layout::Trace: Clone { } }
promise! { "layout::Trace is Debug": fn check () where updraft_layout::Trace: std::fmt::Debug { } }
promise! { "layout::Trace is Default": fn check () where updraft_layout::Trace: Default { } }
promise! { "layout::Trace on threads": fn check () where updraft_layout::Trace: Send + Sync { } }
promise! { "layout::Trace": fn check (_: &updraft_layout::Trace) { } }
promise! { "layout::Trace.paths": fn check (it: &updraft_layout::Trace) { if let updraft_layout::Trace { paths: it, .. } = it { let _: * const Vec<Vec<u32>> = it; } } }
promise! { "layout::Trace.runs": fn check (it: &updraft_layout::Trace) { if let updraft_layout::Trace { runs: it, .. } = it { let _: * const Vec<updraft_layout::Run> = it; } } }
promise! { "layout::Trace.steps_in_counts": fn check (it: &updraft_layout::Trace) { if let updraft_layout::Trace { steps_in_counts: it, .. } = it { let _: * const u64 = it; } } }
promise! { "layout::Trace::random_walk": fn check (a0: &updraft_layout::Program, a1: usize, a2: u64) -> updraft_layout::Trace {<updraft_layout::Trace>::random_walk (a0, a1, a2) } }
promise! { "layout::Trace::steps": fn check<'this> (a0: &'this updraft_layout::Trace) -> usize {<updraft_layout::Trace>::steps (a0) } }
promise! { "layout::by_locality": fn check (a0: &updraft_layout::Program, a1: &updraft_layout::Trace, a2: updraft_layout::Encoding) -> updraft_layout::Layout { updraft_layout::by_locality (a0, a1, a2) } }
promise! { "layout::clone_paths": fn check (a0: &mut updraft_layout::Program, a1: &[updraft_layout::PathProfile], a2: &updraft_layout::Params, a3: &updraft_layout::CloningParams) -> Vec<Vec<updraft_layout::ClonedPath>> { updraft_layout::clone_paths (a0, a1, a2, a3) } }
promise! { "layout::connect_to_entries": fn check (a0: &mut updraft_layout::Program) { updraft_layout::connect_to_entries (a0) } }
promise! { "layout::duplicate_tails": fn check (a0: &mut updraft_layout::Program, a1: &mut updraft_layout::Layout, a2: impl Fn (updraft_layout::BlockRef) -> bool + Sync) -> Vec<Vec<updraft_layout::ClonedPath>> { updraft_layout::duplicate_tails (a0, a1, a2) } }
promise! { "layout::ext_tsp": fn check (a0: &updraft_layout::Program, a1: &updraft_layout::Params) -> (updraft_layout::Layout, updraft_layout::MergeStats) { updraft_layout::ext_tsp (a0, a1) } }
promise! { "layout::infer_from_samples": fn check (a0: &mut updraft_layout::Program, a1: &[Vec<updraft_layout::Sampled>]) { updraft_layout::infer_from_samples (a0, a1) } }
promise! { "layout::original_scores": fn check (a0: &updraft_layout::Program, a1: &updraft_layout::Params) -> Vec<updraft_layout::Score> { updraft_layout::original_scores (a0, a1) } }
promise! { "layout::predict": fn check (a0: &updraft_layout::Program, a1: &updraft_layout::Layout, a2: &updraft_layout::Trace, a3: updraft_layout::Encoding) -> updraft_layout::Prediction { updraft_layout::predict (a0, a1, a2, a3) } }
promise! { "layout::repeat_tails": fn check (a0: &mut updraft_layout::Program, a1: &mut updraft_layout::Layout, a2: impl Fn (updraft_layout::BlockRef) -> bool + Sync, a3: impl Fn (u32) -> Option<Vec<Vec<u32>>> + Sync) -> Vec<Vec<updraft_layout::ClonedPath>> { updraft_layout::repeat_tails (a0, a1, a2, a3) } }
promise! { "maple::Block has 2 fields": fn check<T> () { let _: updraft_maple::Block<T> = updraft_maple::Block { module: any (), items: any () }; } }
promise! { "maple::Block is Clone": fn check<T> () where T: Clone { fn needs<T> () where T: Clone, updraft_maple::Block<T>: Clone { } needs::<T> (); } }
promise! { "maple::Block is Debug": fn check<T> () where T: std::fmt::Debug { fn needs<T> () where T: std::fmt::Debug, updraft_maple::Block<T>: std::fmt::Debug { } needs::<T> (); } }
promise! { "maple::Block is Deserialize": fn check<T> () where T: serde::de::DeserializeOwned { fn needs<T> () where T: serde::de::DeserializeOwned, updraft_maple::Block<T>: serde::de::DeserializeOwned { } needs::<T> (); } }
promise! { "maple::Block is Eq": fn check<T> () where T: Eq { fn needs<T> () where T: Eq, updraft_maple::Block<T>: Eq { } needs::<T> (); } }
promise! { "maple::Block is PartialEq": fn check<T> () where T: PartialEq { fn needs<T> () where T: PartialEq, updraft_maple::Block<T>: PartialEq { } needs::<T> (); } }
promise! { "maple::Block is Serialize": fn check<T> () where T: serde::Serialize { fn needs<T> () where T: serde::Serialize, updraft_maple::Block<T>: serde::Serialize { } needs::<T> (); } }
promise! { "maple::Block on threads": fn check<T> () where T: Send + Sync { fn needs<T> () where T: Send + Sync, updraft_maple::Block<T>: Send + Sync { } needs::<T> (); } }
promise! { "maple::Block": fn check<T> (_: &updraft_maple::Block<T>) { } }
promise! { "maple::Block.items": fn check<T> (it: &updraft_maple::Block<T>) { if let updraft_maple::Block { items: it, .. } = it { let _: * const Vec<T> = it; } } }
promise! { "maple::Block.module": fn check<T> (it: &updraft_maple::Block<T>) { if let updraft_maple::Block { module: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::BlockCounters is Clone": fn check<'a> () { fn needs<'a> () where updraft_maple::BlockCounters<'a>: Clone { } needs::<> (); } }
promise! { "maple::BlockCounters is Copy": fn check<'a> () { fn needs<'a> () where updraft_maple::BlockCounters<'a>: Copy { } needs::<> (); } }
promise! { "maple::BlockCounters is Debug": fn check<'a> () { fn needs<'a> () where updraft_maple::BlockCounters<'a>: std::fmt::Debug { } needs::<> (); } }
promise! { "maple::BlockCounters is Eq": fn check<'a> () { fn needs<'a> () where updraft_maple::BlockCounters<'a>: Eq { } needs::<> (); } }
promise! { "maple::BlockCounters is PartialEq": fn check<'a> () { fn needs<'a> () where updraft_maple::BlockCounters<'a>: PartialEq { } needs::<> (); } }
promise! { "maple::BlockCounters on threads": fn check<'a> () { fn needs<'a> () where updraft_maple::BlockCounters<'a>: Send + Sync { } needs::<> (); } }
promise! { "maple::BlockCounters": fn check<'a> (_: &updraft_maple::BlockCounters<'a>) { } }
promise! { "maple::BlockCounters.counts": fn check<'a> (it: &updraft_maple::BlockCounters<'a>) { if let updraft_maple::BlockCounters { counts: it, .. } = it { let _: * const &'a [u32] = it; } } }
promise! { "maple::BlockCounters.hash": fn check<'a> (it: &updraft_maple::BlockCounters<'a>) { if let updraft_maple::BlockCounters { hash: it, .. } = it { let _: * const u64 = it; } } }
promise! { "maple::BlockCounters.name": fn check<'a> (it: &updraft_maple::BlockCounters<'a>) { if let updraft_maple::BlockCounters { name: it, .. } = it { let _: * const &'a updraft_maple::FunctionName = it; } } }
promise! { "maple::Conflict is Clone": fn check () where updraft_maple::Conflict: Clone { } }
promise! { "maple::Conflict is Debug": fn check () where updraft_maple::Conflict: std::fmt::Debug { } }
promise! { "maple::Conflict is Eq": fn check () where updraft_maple::Conflict: Eq { } }
promise! { "maple::Conflict is Error": fn check () where updraft_maple::Conflict: std::error::Error { } }
promise! { "maple::Conflict is PartialEq": fn check () where updraft_maple::Conflict: PartialEq { } }
promise! { "maple::Conflict on threads": fn check () where updraft_maple::Conflict: Send + Sync { } }
promise! { "maple::Conflict": fn check (_: &updraft_maple::Conflict) { } }
promise! { "maple::Conflict::ControlFlow has 1 fields": fn check () { let _: updraft_maple::Conflict = updraft_maple::Conflict::ControlFlow (any ()); } }
promise! { "maple::Conflict::ControlFlow.0": fn check (it: &updraft_maple::Conflict) { if let updraft_maple::Conflict::ControlFlow { 0: it, .. } = it { let _: * const updraft_maple::FunctionName = it; } } }
promise! { "maple::Conflict::Owner has 2 fields": fn check () { let _: updraft_maple::Conflict = updraft_maple::Conflict::Owner { ours: any (), theirs: any () }; } }
promise! { "maple::Conflict::Owner.ours": fn check (it: &updraft_maple::Conflict) { if let updraft_maple::Conflict::Owner { ours: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::Conflict::Owner.theirs": fn check (it: &updraft_maple::Conflict) { if let updraft_maple::Conflict::Owner { theirs: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::CounterRange has 4 fields": fn check () { let _: updraft_maple::CounterRange = updraft_maple::CounterRange { name: any (), hash: any (), first: any (), last: any () }; } }
promise! { "maple::CounterRange is Clone": fn check () where updraft_maple::CounterRange: Clone { } }
promise! { "maple::CounterRange is Debug": fn check () where updraft_maple::CounterRange: std::fmt::Debug { } }
promise! { "maple::CounterRange is Deserialize": fn check () where updraft_maple::CounterRange: serde::de::DeserializeOwned { } }
promise! { "maple::CounterRange is Eq": fn check () where updraft_maple::CounterRange: Eq { } }
promise! { "maple::CounterRange is PartialEq": fn check () where updraft_maple::CounterRange: PartialEq { } }
promise! { "maple::CounterRange is Serialize": fn check () where updraft_maple::CounterRange: serde::Serialize { } }
promise! { "maple::CounterRange on threads": fn check () where updraft_maple::CounterRange: Send + Sync { } }
promise! { "maple::CounterRange": fn check (_: &updraft_maple::CounterRange) { } }
promise! { "maple::CounterRange.first": fn check (it: &updraft_maple::CounterRange) { if let updraft_maple::CounterRange { first: it, .. } = it { let _: * const u32 = it; } } }
promise! { "maple::CounterRange.hash": fn check (it: &updraft_maple::CounterRange) { if let updraft_maple::CounterRange { hash: it, .. } = it { let _: * const u64 = it; } } }
promise! { "maple::CounterRange.last": fn check (it: &updraft_maple::CounterRange) { if let updraft_maple::CounterRange { last: it, .. } = it { let _: * const u32 = it; } } }
promise! { "maple::CounterRange.name": fn check (it: &updraft_maple::CounterRange) { if let updraft_maple::CounterRange { name: it, .. } = it { let _: * const updraft_maple::FunctionName = it; } } }
promise! { "maple::Function has 3 fields": fn check () { let _: updraft_maple::Function = updraft_maple::Function { name: any (), calls: any (), layout: any () }; } }
promise! { "maple::Function is Clone": fn check () where updraft_maple::Function: Clone { } }
promise! { "maple::Function is Debug": fn check () where updraft_maple::Function: std::fmt::Debug { } }
promise! { "maple::Function is Deserialize": fn check () where updraft_maple::Function: serde::de::DeserializeOwned { } }
promise! { "maple::Function is Eq": fn check () where updraft_maple::Function: Eq { } }
promise! { "maple::Function is PartialEq": fn check () where updraft_maple::Function: PartialEq { } }
promise! { "maple::Function is Serialize": fn check () where updraft_maple::Function: serde::Serialize { } }
promise! { "maple::Function on threads": fn check () where updraft_maple::Function: Send + Sync { } }
promise! { "maple::Function": fn check (_: &updraft_maple::Function) { } }
promise! { "maple::Function.calls": fn check (it: &updraft_maple::Function) { if let updraft_maple::Function { calls: it, .. } = it { let _: * const u32 = it; } } }
promise! { "maple::Function.layout": fn check (it: &updraft_maple::Function) { if let updraft_maple::Function { layout: it, .. } = it { let _: * const updraft_maple::Layout = it; } } }
promise! { "maple::Function.name": fn check (it: &updraft_maple::Function) { if let updraft_maple::Function { name: it, .. } = it { let _: * const updraft_maple::FunctionName = it; } } }
promise! { "maple::FunctionName has 3 fields": fn check () { let _: updraft_maple::FunctionName = updraft_maple::FunctionName { class: any (), method: any (), signature: any () }; } }
promise! { "maple::FunctionName is Clone": fn check () where updraft_maple::FunctionName: Clone { } }
promise! { "maple::FunctionName is Debug": fn check () where updraft_maple::FunctionName: std::fmt::Debug { } }
promise! { "maple::FunctionName is Deserialize": fn check () where updraft_maple::FunctionName: serde::de::DeserializeOwned { } }
promise! { "maple::FunctionName is Display": fn check () where updraft_maple::FunctionName: std::fmt::Display { } }
promise! { "maple::FunctionName is Eq": fn check () where updraft_maple::FunctionName: Eq { } }
promise! { "maple::FunctionName is Ord": fn check () where updraft_maple::FunctionName: Ord { } }
promise! { "maple::FunctionName is PartialEq": fn check () where updraft_maple::FunctionName: PartialEq { } }
promise! { "maple::FunctionName is PartialOrd": fn check () where updraft_maple::FunctionName: PartialOrd { } }
promise! { "maple::FunctionName is Serialize": fn check () where updraft_maple::FunctionName: serde::Serialize { } }
promise! { "maple::FunctionName on threads": fn check () where updraft_maple::FunctionName: Send + Sync { } }
promise! { "maple::FunctionName": fn check (_: &updraft_maple::FunctionName) { } }
promise! { "maple::FunctionName.class": fn check (it: &updraft_maple::FunctionName) { if let updraft_maple::FunctionName { class: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::FunctionName.method": fn check (it: &updraft_maple::FunctionName) { if let updraft_maple::FunctionName { method: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::FunctionName.signature": fn check (it: &updraft_maple::FunctionName) { if let updraft_maple::FunctionName { signature: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::FunctionName::key": fn check<'this> (a0: &'this updraft_maple::FunctionName) -> String {<updraft_maple::FunctionName>::key (a0) } }
promise! { "maple::FunctionName::new": fn check (a0: impl Into<String>, a1: impl Into<String>, a2: impl Into<String>) -> updraft_maple::FunctionName {<updraft_maple::FunctionName>::new (a0, a1, a2) } }
promise! { "maple::Hotness is Clone": fn check<'a> () { fn needs<'a> () where updraft_maple::Hotness<'a>: Clone { } needs::<> (); } }
promise! { "maple::Hotness is Debug": fn check<'a> () { fn needs<'a> () where updraft_maple::Hotness<'a>: std::fmt::Debug { } needs::<> (); } }
promise! { "maple::Hotness is Default": fn check<'a> () { fn needs<'a> () where updraft_maple::Hotness<'a>: Default { } needs::<> (); } }
promise! { "maple::Hotness on threads": fn check<'a> () { fn needs<'a> () where updraft_maple::Hotness<'a>: Send + Sync { } needs::<> (); } }
promise! { "maple::Hotness": fn check<'a> (_: &updraft_maple::Hotness<'a>) { } }
promise! { "maple::Hotness::block_counter_use": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>) -> (usize, usize) {<updraft_maple::Hotness<'a>>::block_counter_use (a0) } }
promise! { "maple::Hotness::block_counters": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>, a1: &str) -> Option<updraft_maple::BlockCounters<'a>> {<updraft_maple::Hotness<'a>>::block_counters (a0, a1) } }
promise! { "maple::Hotness::dump": fn check<'own0, 'this> (a0: &'this updraft_maple::Hotness<'own0>, a1: &mut dyn std::io::Write) -> std::io::Result<()> {<updraft_maple::Hotness<'own0>>::dump (a0, a1) } }
promise! { "maple::Hotness::functions": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>) -> impl Iterator<Item = &'a updraft_maple::Function> {<updraft_maple::Hotness<'a>>::functions (a0) } }
promise! { "maple::Hotness::is_class_hot": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>, a1: &str) -> bool {<updraft_maple::Hotness<'a>>::is_class_hot (a0, a1) } }
promise! { "maple::Hotness::is_field_hot": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>, a1: &str) -> bool {<updraft_maple::Hotness<'a>>::is_field_hot (a0, a1) } }
promise! { "maple::Hotness::is_function_hot": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>, a1: &str) -> bool {<updraft_maple::Hotness<'a>>::is_function_hot (a0, a1) } }
promise! { "maple::Hotness::is_literal_hot": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>, a1: &str) -> bool {<updraft_maple::Hotness<'a>>::is_literal_hot (a0, a1) } }
promise! { "maple::Hotness::is_method_hot": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>, a1: &str) -> bool {<updraft_maple::Hotness<'a>>::is_method_hot (a0, a1) } }
promise! { "maple::Hotness::is_signature_hot": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>, a1: &str) -> bool {<updraft_maple::Hotness<'a>>::is_signature_hot (a0, a1) } }
promise! { "maple::Hotness::keys": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>, a1: updraft_maple::Kind) -> Vec<&'this str> {<updraft_maple::Hotness<'a>>::keys (a0, a1) } }
promise! { "maple::Hotness::literal_count": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>) -> usize {<updraft_maple::Hotness<'a>>::literal_count (a0) } }
promise! { "maple::Hotness::new": fn check<'a> (a0: &'a updraft_maple::Profile, a1: &updraft_maple::Options) -> Result<updraft_maple::Hotness<'a>, updraft_maple::OtherPackage> {<updraft_maple::Hotness<'a>>::new (a0, a1) } }
promise! { "maple::Hotness::reflection_layout": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>, a1: &str) -> Option<updraft_maple::Layout> {<updraft_maple::Hotness<'a>>::reflection_layout (a0, a1) } }
promise! { "maple::Hotness::threshold": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>) -> Option<u32> {<updraft_maple::Hotness<'a>>::threshold (a0) } }
promise! { "maple::Hotness::use_block_counters": fn check<'a, 'this> (a0: &'this updraft_maple::Hotness<'a>, a1: &str, a2: u64, a3: usize) -> Option<&'a [u32]> {<updraft_maple::Hotness<'a>>::use_block_counters (a0, a1, a2, a3) } }
promise! { "maple::Kind is Clone": fn check () where updraft_maple::Kind: Clone { } }
promise! { "maple::Kind is Copy": fn check () where updraft_maple::Kind: Copy { } }
promise! { "maple::Kind is Debug": fn check () where updraft_maple::Kind: std::fmt::Debug { } }
promise! { "maple::Kind is Eq": fn check () where updraft_maple::Kind: Eq { } }
promise! { "maple::Kind is PartialEq": fn check () where updraft_maple::Kind: PartialEq { } }
promise! { "maple::Kind on threads": fn check () where updraft_maple::Kind: Send + Sync { } }
promise! { "maple::Kind": fn check (_: &updraft_maple::Kind) { } }
promise! { "maple::Kind::Class has 0 fields": fn check () { let _: updraft_maple::Kind = updraft_maple::Kind::Class; } }
promise! { "maple::Kind::Counter has 0 fields": fn check () { let _: updraft_maple::Kind = updraft_maple::Kind::Counter; } }
promise! { "maple::Kind::CounterRange has 0 fields": fn check () { let _: updraft_maple::Kind = updraft_maple::Kind::CounterRange; } }
promise! { "maple::Kind::Field has 0 fields": fn check () { let _: updraft_maple::Kind = updraft_maple::Kind::Field; } }
promise! { "maple::Kind::Function has 0 fields": fn check () { let _: updraft_maple::Kind = updraft_maple::Kind::Function; } }
promise! { "maple::Kind::Literal has 0 fields": fn check () { let _: updraft_maple::Kind = updraft_maple::Kind::Literal; } }
promise! { "maple::Kind::Method has 0 fields": fn check () { let _: updraft_maple::Kind = updraft_maple::Kind::Method; } }
promise! { "maple::Kind::Package has 0 fields": fn check () { let _: updraft_maple::Kind = updraft_maple::Kind::Package; } }
promise! { "maple::Kind::ReflectionString has 0 fields": fn check () { let _: updraft_maple::Kind = updraft_maple::Kind::ReflectionString; } }
promise! { "maple::Kind::Signature has 0 fields": fn check () { let _: updraft_maple::Kind = updraft_maple::Kind::Signature; } }
promise! { "maple::Layout has 1 fields": fn check () { let _: updraft_maple::Layout = updraft_maple::Layout (any ()); } }
promise! { "maple::Layout is Clone": fn check () where updraft_maple::Layout: Clone { } }
promise! { "maple::Layout is Copy": fn check () where updraft_maple::Layout: Copy { } }
promise! { "maple::Layout is Debug": fn check () where updraft_maple::Layout: std::fmt::Debug { } }
promise! { "maple::Layout is Deserialize": fn check () where updraft_maple::Layout: serde::de::DeserializeOwned { } }
promise! { "maple::Layout is Display": fn check () where updraft_maple::Layout: std::fmt::Display { } }
promise! { "maple::Layout is Eq": fn check () where updraft_maple::Layout: Eq { } }
promise! { "maple::Layout is Ord": fn check () where updraft_maple::Layout: Ord { } }
promise! { "maple::Layout is PartialEq": fn check () where updraft_maple::Layout: PartialEq { } }
promise! { "maple::Layout is PartialOrd": fn check () where updraft_maple::Layout: PartialOrd { } }
promise! { "maple::Layout is Serialize": fn check () where updraft_maple::Layout: serde::Serialize { } }
promise! { "maple::Layout on threads": fn check () where updraft_maple::Layout: Send + Sync { } }
promise! { "maple::Layout": fn check (_: &updraft_maple::Layout) { } }
promise! { "maple::Layout.0": fn check (it: &updraft_maple::Layout) { if let updraft_maple::Layout { 0: it, .. } = it { let _: * const u8 = it; } } }
promise! { "maple::Layout::BOOT_HOT": fn check () { let _: updraft_maple::Layout = const {<updraft_maple::Layout>::BOOT_HOT }; } }
promise! { "maple::Layout::BOTH_HOT": fn check () { let _: updraft_maple::Layout = const {<updraft_maple::Layout>::BOTH_HOT }; } }
promise! { "maple::Layout::RUN_HOT": fn check () { let _: updraft_maple::Layout = const {<updraft_maple::Layout>::RUN_HOT }; } }
promise! { "maple::Merger is Debug": fn check () where updraft_maple::Merger: std::fmt::Debug { } }
promise! { "maple::Merger is Default": fn check () where updraft_maple::Merger: Default { } }
promise! { "maple::Merger on threads": fn check () where updraft_maple::Merger: Send + Sync { } }
promise! { "maple::Merger": fn check (_: &updraft_maple::Merger) { } }
promise! { "maple::Merger::add": fn check<'this> (a0: &'this mut updraft_maple::Merger, a1: &updraft_maple::Profile) {<updraft_maple::Merger>::add (a0, a1) } }
promise! { "maple::Merger::conflict_with": fn check<'this> (a0: &'this updraft_maple::Merger, a1: &updraft_maple::Profile) -> Option<updraft_maple::Conflict> {<updraft_maple::Merger>::conflict_with (a0, a1) } }
promise! { "maple::Merger::finish": fn check (a0: updraft_maple::Merger) -> updraft_maple::Profile {<updraft_maple::Merger>::finish (a0) } }
promise! { "maple::Options is Clone": fn check () where updraft_maple::Options: Clone { } }
promise! { "maple::Options is Debug": fn check () where updraft_maple::Options: std::fmt::Debug { } }
promise! { "maple::Options is Default": fn check () where updraft_maple::Options: Default { } }
promise! { "maple::Options on threads": fn check () where updraft_maple::Options: Send + Sync { } }
promise! { "maple::Options": fn check (_: &updraft_maple::Options) { } }
promise! { "maple::Options.dex_name": fn check (it: &updraft_maple::Options) { if let updraft_maple::Options { dex_name: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::Options.expected_package": fn check (it: &updraft_maple::Options) { if let updraft_maple::Options { expected_package: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "maple::Options.hot_count": fn check (it: &updraft_maple::Options) { if let updraft_maple::Options { hot_count: it, .. } = it { let _: * const Option<u32> = it; } } }
promise! { "maple::Options.hot_rate": fn check (it: &updraft_maple::Options) { if let updraft_maple::Options { hot_rate: it, .. } = it { let _: * const u32 = it; } } }
promise! { "maple::Options.only_kind": fn check (it: &updraft_maple::Options) { if let updraft_maple::Options { only_kind: it, .. } = it { let _: * const Option<updraft_maple::Kind> = it; } } }
promise! { "maple::Options.profile_mode": fn check (it: &updraft_maple::Options) { if let updraft_maple::Options { profile_mode: it, .. } = it { let _: * const bool = it; } } }
promise! { "maple::Options::keeps_module": fn check<'this> (a0: &'this updraft_maple::Options, a1: &updraft_maple::Profile, a2: &str) -> bool {<updraft_maple::Options>::keeps_module (a0, a1, a2) } }
promise! { "maple::OtherPackage is Clone": fn check () where updraft_maple::OtherPackage: Clone { } }
promise! { "maple::OtherPackage is Debug": fn check () where updraft_maple::OtherPackage: std::fmt::Debug { } }
promise! { "maple::OtherPackage is Eq": fn check () where updraft_maple::OtherPackage: Eq { } }
promise! { "maple::OtherPackage is Error": fn check () where updraft_maple::OtherPackage: std::error::Error { } }
promise! { "maple::OtherPackage is PartialEq": fn check () where updraft_maple::OtherPackage: PartialEq { } }
promise! { "maple::OtherPackage on threads": fn check () where updraft_maple::OtherPackage: Send + Sync { } }
promise! { "maple::OtherPackage": fn check (_: &updraft_maple::OtherPackage) { } }
promise! { "maple::OtherPackage.expected": fn check (it: &updraft_maple::OtherPackage) { if let updraft_maple::OtherPackage { expected: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::OtherPackage.found": fn check (it: &updraft_maple::OtherPackage) { if let updraft_maple::OtherPackage { found: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::Profile is Clone": fn check () where updraft_maple::Profile: Clone { } }
promise! { "maple::Profile is Debug": fn check () where updraft_maple::Profile: std::fmt::Debug { } }
promise! { "maple::Profile is Default": fn check () where updraft_maple::Profile: Default { } }
promise! { "maple::Profile is Deserialize": fn check () where updraft_maple::Profile: serde::de::DeserializeOwned { } }
promise! { "maple::Profile is Eq": fn check () where updraft_maple::Profile: Eq { } }
promise! { "maple::Profile is PartialEq": fn check () where updraft_maple::Profile: PartialEq { } }
promise! { "maple::Profile is Serialize": fn check () where updraft_maple::Profile: serde::Serialize { } }
promise! { "maple::Profile on threads": fn check () where updraft_maple::Profile: Send + Sync { } }
promise! { "maple::Profile": fn check (_: &updraft_maple::Profile) { } }
promise! { "maple::Profile.classes": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { classes: it, .. } = it { let _: * const Vec<updraft_maple::Block<String>> = it; } } }
promise! { "maple::Profile.counter_ranges": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { counter_ranges: it, .. } = it { let _: * const Vec<updraft_maple::Block<updraft_maple::CounterRange>> = it; } } }
promise! { "maple::Profile.counters": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { counters: it, .. } = it { let _: * const Vec<updraft_maple::Block<u32>> = it; } } }
promise! { "maple::Profile.field_classes": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { field_classes: it, .. } = it { let _: * const Vec<updraft_maple::Block<String>> = it; } } }
promise! { "maple::Profile.functions": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { functions: it, .. } = it { let _: * const Vec<updraft_maple::Block<updraft_maple::Function>> = it; } } }
promise! { "maple::Profile.is_app": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { is_app: it, .. } = it { let _: * const bool = it; } } }
promise! { "maple::Profile.literals": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { literals: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "maple::Profile.method_classes": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { method_classes: it, .. } = it { let _: * const Vec<updraft_maple::Block<String>> = it; } } }
promise! { "maple::Profile.package": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { package: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "maple::Profile.reflection_strings": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { reflection_strings: it, .. } = it { let _: * const Vec<updraft_maple::Block<updraft_maple::ReflectionString>> = it; } } }
promise! { "maple::Profile.signatures": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { signatures: it, .. } = it { let _: * const Vec<updraft_maple::Block<updraft_maple::Signature>> = it; } } }
promise! { "maple::Profile.text_counters": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { text_counters: it, .. } = it { let _: * const Vec<updraft_maple::TextCounter> = it; } } }
promise! { "maple::Profile.version": fn check (it: &updraft_maple::Profile) { if let updraft_maple::Profile { version: it, .. } = it { let _: * const [u8; 3] = it; } } }
promise! { "maple::Profile::block_counters": fn check<'this> (a0: &'this updraft_maple::Profile) -> impl Iterator<Item = (&'this str, updraft_maple::BlockCounters<'this>)> {<updraft_maple::Profile>::block_counters (a0) } }
promise! { "maple::Profile::from_bytes": fn check (a0: &[u8]) -> Result<updraft_maple::Profile, updraft_io::ReadError> {<updraft_maple::Profile>::from_bytes (a0) } }
promise! { "maple::Profile::modules": fn check<'this> (a0: &'this updraft_maple::Profile) -> std::collections::BTreeSet<&'this str> {<updraft_maple::Profile>::modules (a0) } }
promise! { "maple::Profile::retain_functions": fn check<'this> (a0: &'this mut updraft_maple::Profile, a1: impl Fn (&str, &updraft_maple::FunctionName) -> bool) {<updraft_maple::Profile>::retain_functions (a0, a1) } }
promise! { "maple::Profile::retain_modules": fn check<'this> (a0: &'this mut updraft_maple::Profile, a1: impl Fn (&str) -> bool) {<updraft_maple::Profile>::retain_modules (a0, a1) } }
promise! { "maple::Profile::to_bytes": fn check<'this> (a0: &'this updraft_maple::Profile) -> Result<Vec<u8>, updraft_maple::WriteError> {<updraft_maple::Profile>::to_bytes (a0) } }
promise! { "maple::ReadError": fn check (it: updraft_maple::ReadError) { let _: updraft_io::ReadError = it; } }
promise! { "maple::ReflectionString has 2 fields": fn check () { let _: updraft_maple::ReflectionString = updraft_maple::ReflectionString { text: any (), layout: any () }; } }
promise! { "maple::ReflectionString is Clone": fn check () where updraft_maple::ReflectionString: Clone { } }
promise! { "maple::ReflectionString is Debug": fn check () where updraft_maple::ReflectionString: std::fmt::Debug { } }
promise! { "maple::ReflectionString is Deserialize": fn check () where updraft_maple::ReflectionString: serde::de::DeserializeOwned { } }
promise! { "maple::ReflectionString is Eq": fn check () where updraft_maple::ReflectionString: Eq { } }
promise! { "maple::ReflectionString is PartialEq": fn check () where updraft_maple::ReflectionString: PartialEq { } }
promise! { "maple::ReflectionString is Serialize": fn check () where updraft_maple::ReflectionString: serde::Serialize { } }
promise! { "maple::ReflectionString on threads": fn check () where updraft_maple::ReflectionString: Send + Sync { } }
promise! { "maple::ReflectionString": fn check (_: &updraft_maple::ReflectionString) { } }
promise! { "maple::ReflectionString.layout": fn check (it: &updraft_maple::ReflectionString) { if let updraft_maple::ReflectionString { layout: it, .. } = it { let _: * const updraft_maple::Layout = it; } } }
promise! { "maple::ReflectionString.text": fn check (it: &updraft_maple::ReflectionString) { if let updraft_maple::ReflectionString { text: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::Signature has 2 fields": fn check () { let _: updraft_maple::Signature = updraft_maple::Signature { method: any (), signature: any () }; } }
promise! { "maple::Signature is Clone": fn check () where updraft_maple::Signature: Clone { } }
promise! { "maple::Signature is Debug": fn check () where updraft_maple::Signature: std::fmt::Debug { } }
promise! { "maple::Signature is Deserialize": fn check () where updraft_maple::Signature: serde::de::DeserializeOwned { } }
promise! { "maple::Signature is Eq": fn check () where updraft_maple::Signature: Eq { } }
promise! { "maple::Signature is Ord": fn check () where updraft_maple::Signature: Ord { } }
promise! { "maple::Signature is PartialEq": fn check () where updraft_maple::Signature: PartialEq { } }
promise! { "maple::Signature is PartialOrd": fn check () where updraft_maple::Signature: PartialOrd { } }
promise! { "maple::Signature is Serialize": fn check () where updraft_maple::Signature: serde::Serialize { } }
promise! { "maple::Signature on threads": fn check () where updraft_maple::Signature: Send + Sync { } }
promise! { "maple::Signature": fn check (_: &updraft_maple::Signature) { } }
promise! { "maple::Signature.method": fn check (it: &updraft_maple::Signature) { if let updraft_maple::Signature { method: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::Signature.signature": fn check (it: &updraft_maple::Signature) { if let updraft_maple::Signature { signature: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::Signature::key": fn check<'this> (a0: &'this updraft_maple::Signature) -> String {<updraft_maple::Signature>::key (a0) } }
promise! { "maple::TextCounter has 2 fields": fn check () { let _: updraft_maple::TextCounter = updraft_maple::TextCounter { name: any (), count: any () }; } }
promise! { "maple::TextCounter is Clone": fn check () where updraft_maple::TextCounter: Clone { } }
promise! { "maple::TextCounter is Debug": fn check () where updraft_maple::TextCounter: std::fmt::Debug { } }
promise! { "maple::TextCounter is Deserialize": fn check () where updraft_maple::TextCounter: serde::de::DeserializeOwned { } }
promise! { "maple::TextCounter is Eq": fn check () where updraft_maple::TextCounter: Eq { } }
promise! { "maple::TextCounter is PartialEq": fn check () where updraft_maple::TextCounter: PartialEq { } }
promise! { "maple::TextCounter is Serialize": fn check () where updraft_maple::TextCounter: serde::Serialize { } }
promise! { "maple::TextCounter on threads": fn check () where updraft_maple::TextCounter: Send + Sync { } }
promise! { "maple::TextCounter": fn check (_: &updraft_maple::TextCounter) { } }
promise! { "maple::TextCounter.count": fn check (it: &updraft_maple::TextCounter) { if let updraft_maple::TextCounter { count: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "maple::TextCounter.name": fn check (it: &updraft_maple::TextCounter) { if let updraft_maple::TextCounter { name: it, .. } = it { let _: * const String = it; } } }
promise! { "maple::WriteError is Clone": fn check () where updraft_maple::WriteError: Clone { } }
promise! { "maple::WriteError is Debug": fn check () where updraft_maple::WriteError: std::fmt::Debug { } }
promise! { "maple::WriteError is Eq": fn check () where updraft_maple::WriteError: Eq { } }
promise! { "maple::WriteError is Error": fn check () where updraft_maple::WriteError: std::error::Error { } }
promise! { "maple::WriteError is PartialEq": fn check () where updraft_maple::WriteError: PartialEq { } }
promise! { "maple::WriteError on threads": fn check () where updraft_maple::WriteError: Send + Sync { } }
promise! { "maple::WriteError": fn check (_: &updraft_maple::WriteError) { } }
promise! { "maple::WriteError::kind": fn check<'this> (a0: &'this updraft_maple::WriteError) -> updraft_maple::WriteErrorKind {<updraft_maple::WriteError>::kind (a0) } }
promise! { "maple::WriteErrorKind is Clone": fn check () where updraft_maple::WriteErrorKind: Clone { } }
promise! { "maple::WriteErrorKind is Copy": fn check () where updraft_maple::WriteErrorKind: Copy { } }
promise! { "maple::WriteErrorKind is Debug": fn check () where updraft_maple::WriteErrorKind: std::fmt::Debug { } }
promise! { "maple::WriteErrorKind is Eq": fn check () where updraft_maple::WriteErrorKind: Eq { } }
promise! { "maple::WriteErrorKind is PartialEq": fn check () where updraft_maple::WriteErrorKind: PartialEq { } }
promise! { "maple::WriteErrorKind on threads": fn check () where updraft_maple::WriteErrorKind: Send + Sync { } }
promise! { "maple::WriteErrorKind": fn check (_: &updraft_maple::WriteErrorKind) { } }
promise! { "maple::WriteErrorKind::Empty has 0 fields": fn check () { let _: updraft_maple::WriteErrorKind = updraft_maple::WriteErrorKind::Empty; } }
promise! { "maple::WriteErrorKind::InvalidText has 0 fields": fn check () { let _: updraft_maple::WriteErrorKind = updraft_maple::WriteErrorKind::InvalidText; } }
promise! { "maple::WriteErrorKind::TooLarge has 0 fields": fn check () { let _: updraft_maple::WriteErrorKind = updraft_maple::WriteErrorKind::TooLarge; } }
promise! { "maple::demangle": fn check (a0: &str) -> String { updraft_maple::demangle (a0) } }
promise! { "maple::is_profile": fn check (a0: &[u8]) -> bool { updraft_maple::is_profile (a0) } }
promise! { "maple::mangle": fn check (a0: &str) -> String { updraft_maple::mangle (a0) } }
promise! { "propeller::BlockCounts has 3 fields": fn check () { let _: updraft_propeller::BlockCounts = updraft_propeller::BlockCounts { block: any (), count: any (), successors: any () }; } }
promise! { "propeller::BlockCounts is Clone": fn check () where updraft_propeller::BlockCounts: Clone { } }
promise! { "propeller::BlockCounts is Debug": fn check () where updraft_propeller::BlockCounts: std::fmt::Debug { } }
promise! { "propeller::BlockCounts is Eq": fn check () where updraft_propeller::BlockCounts: Eq { } }
promise! { "propeller::BlockCounts is PartialEq": fn check () where updraft_propeller::BlockCounts: PartialEq { } }
promise! { "propeller::BlockCounts on threads": fn check () where updraft_propeller::BlockCounts: Send + Sync { } }
promise! { "propeller::BlockCounts": fn check (_: &updraft_propeller::BlockCounts) { } }
promise! { "propeller::BlockCounts.block": fn check (it: &updraft_propeller::BlockCounts) { if let updraft_propeller::BlockCounts { block: it, .. } = it { let _: * const updraft_propeller::BlockName = it; } } }
promise! { "propeller::BlockCounts.count": fn check (it: &updraft_propeller::BlockCounts) { if let updraft_propeller::BlockCounts { count: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::BlockCounts.successors": fn check (it: &updraft_propeller::BlockCounts) { if let updraft_propeller::BlockCounts { successors: it, .. } = it { let _: * const Vec<(updraft_propeller::BlockName, u64)> = it; } } }
promise! { "propeller::BlockName has 2 fields": fn check () { let _: updraft_propeller::BlockName = updraft_propeller::BlockName { id: any (), clone: any () }; } }
promise! { "propeller::BlockName is Clone": fn check () where updraft_propeller::BlockName: Clone { } }
promise! { "propeller::BlockName is Copy": fn check () where updraft_propeller::BlockName: Copy { } }
promise! { "propeller::BlockName is Debug": fn check () where updraft_propeller::BlockName: std::fmt::Debug { } }
promise! { "propeller::BlockName is Display": fn check () where updraft_propeller::BlockName: std::fmt::Display { } }
promise! { "propeller::BlockName is Eq": fn check () where updraft_propeller::BlockName: Eq { } }
promise! { "propeller::BlockName is From<u32>": fn check () where updraft_propeller::BlockName: From<u32> { } }
promise! { "propeller::BlockName is Hash": fn check () where updraft_propeller::BlockName: std::hash::Hash { } }
promise! { "propeller::BlockName is Ord": fn check () where updraft_propeller::BlockName: Ord { } }
promise! { "propeller::BlockName is PartialEq": fn check () where updraft_propeller::BlockName: PartialEq { } }
promise! { "propeller::BlockName is PartialOrd": fn check () where updraft_propeller::BlockName: PartialOrd { } }
promise! { "propeller::BlockName on threads": fn check () where updraft_propeller::BlockName: Send + Sync { } }
promise! { "propeller::BlockName": fn check (_: &updraft_propeller::BlockName) { } }
promise! { "propeller::BlockName.clone": fn check (it: &updraft_propeller::BlockName) { if let updraft_propeller::BlockName { clone: it, .. } = it { let _: * const u32 = it; } } }
promise! { "propeller::BlockName.id": fn check (it: &updraft_propeller::BlockName) { if let updraft_propeller::BlockName { id: it, .. } = it { let _: * const u32 = it; } } }
promise! { "propeller::CcProfile is Clone": fn check () where updraft_propeller::CcProfile: Clone { } }
promise! { "propeller::CcProfile is Debug": fn check () where updraft_propeller::CcProfile: std::fmt::Debug { } }
promise! { "propeller::CcProfile is Default": fn check () where updraft_propeller::CcProfile: Default { } }
promise! { "propeller::CcProfile is Eq": fn check () where updraft_propeller::CcProfile: Eq { } }
promise! { "propeller::CcProfile is PartialEq": fn check () where updraft_propeller::CcProfile: PartialEq { } }
promise! { "propeller::CcProfile on threads": fn check () where updraft_propeller::CcProfile: Send + Sync { } }
promise! { "propeller::CcProfile": fn check (_: &updraft_propeller::CcProfile) { } }
promise! { "propeller::CcProfile.comments": fn check (it: &updraft_propeller::CcProfile) { if let updraft_propeller::CcProfile { comments: it, .. } = it { let _: * const Vec<Box<[u8]>> = it; } } }
promise! { "propeller::CcProfile.functions": fn check (it: &updraft_propeller::CcProfile) { if let updraft_propeller::CcProfile { functions: it, .. } = it { let _: * const Vec<updraft_propeller::FunctionProfile> = it; } } }
promise! { "propeller::CcProfile::add_build_id": fn check<'this> (a0: &'this mut updraft_propeller::CcProfile, a1: &str) {<updraft_propeller::CcProfile>::add_build_id (a0, a1) } }
promise! { "propeller::CcProfile::build_id": fn check<'this> (a0: &'this updraft_propeller::CcProfile) -> Option<&'this str> {<updraft_propeller::CcProfile>::build_id (a0) } }
promise! { "propeller::CcProfile::parse": fn check (a0: &[u8]) -> Result<(updraft_propeller::CcProfile, updraft_propeller::CcVersion), updraft_propeller::ParseError> {<updraft_propeller::CcProfile>::parse (a0) } }
promise! { "propeller::CcProfile::to_text": fn check<'this> (a0: &'this updraft_propeller::CcProfile, a1: updraft_propeller::CcVersion) -> Vec<u8> {<updraft_propeller::CcProfile>::to_text (a0, a1) } }
promise! { "propeller::CcVersion is Clone": fn check () where updraft_propeller::CcVersion: Clone { } }
promise! { "propeller::CcVersion is Copy": fn check () where updraft_propeller::CcVersion: Copy { } }
promise! { "propeller::CcVersion is Debug": fn check () where updraft_propeller::CcVersion: std::fmt::Debug { } }
promise! { "propeller::CcVersion is Eq": fn check () where updraft_propeller::CcVersion: Eq { } }
promise! { "propeller::CcVersion is PartialEq": fn check () where updraft_propeller::CcVersion: PartialEq { } }
promise! { "propeller::CcVersion on threads": fn check () where updraft_propeller::CcVersion: Send + Sync { } }
promise! { "propeller::CcVersion": fn check (_: &updraft_propeller::CcVersion) { } }
promise! { "propeller::CcVersion::V0 has 0 fields": fn check () { let _: updraft_propeller::CcVersion = updraft_propeller::CcVersion::V0; } }
promise! { "propeller::CcVersion::V1 has 0 fields": fn check () { let _: updraft_propeller::CcVersion = updraft_propeller::CcVersion::V1; } }
promise! { "propeller::CcVersion::for_llvm": fn check (a0: u32) -> updraft_propeller::CcVersion {<updraft_propeller::CcVersion>::for_llvm (a0) } }
promise! { "propeller::CodePosition has 2 fields": fn check () { let _: updraft_propeller::CodePosition = updraft_propeller::CodePosition { block: any (), after_calls: any () }; } }
promise! { "propeller::CodePosition is Clone": fn check () where updraft_propeller::CodePosition: Clone { } }
promise! { "propeller::CodePosition is Copy": fn check () where updraft_propeller::CodePosition: Copy { } }
promise! { "propeller::CodePosition is Debug": fn check () where updraft_propeller::CodePosition: std::fmt::Debug { } }
promise! { "propeller::CodePosition is Display": fn check () where updraft_propeller::CodePosition: std::fmt::Display { } }
promise! { "propeller::CodePosition is Eq": fn check () where updraft_propeller::CodePosition: Eq { } }
promise! { "propeller::CodePosition is Hash": fn check () where updraft_propeller::CodePosition: std::hash::Hash { } }
promise! { "propeller::CodePosition is Ord": fn check () where updraft_propeller::CodePosition: Ord { } }
promise! { "propeller::CodePosition is PartialEq": fn check () where updraft_propeller::CodePosition: PartialEq { } }
promise! { "propeller::CodePosition is PartialOrd": fn check () where updraft_propeller::CodePosition: PartialOrd { } }
promise! { "propeller::CodePosition on threads": fn check () where updraft_propeller::CodePosition: Send + Sync { } }
promise! { "propeller::CodePosition": fn check (_: &updraft_propeller::CodePosition) { } }
promise! { "propeller::CodePosition.after_calls": fn check (it: &updraft_propeller::CodePosition) { if let updraft_propeller::CodePosition { after_calls: it, .. } = it { let _: * const u32 = it; } } }
promise! { "propeller::CodePosition.block": fn check (it: &updraft_propeller::CodePosition) { if let updraft_propeller::CodePosition { block: it, .. } = it { let _: * const updraft_propeller::BlockName = it; } } }
promise! { "propeller::Comments is Clone": fn check () where updraft_propeller::Comments: Clone { } }
promise! { "propeller::Comments is Copy": fn check () where updraft_propeller::Comments: Copy { } }
promise! { "propeller::Comments is Debug": fn check () where updraft_propeller::Comments: std::fmt::Debug { } }
promise! { "propeller::Comments is Default": fn check () where updraft_propeller::Comments: Default { } }
promise! { "propeller::Comments is Eq": fn check () where updraft_propeller::Comments: Eq { } }
promise! { "propeller::Comments is PartialEq": fn check () where updraft_propeller::Comments: PartialEq { } }
promise! { "propeller::Comments on threads": fn check () where updraft_propeller::Comments: Send + Sync { } }
promise! { "propeller::Comments": fn check (_: &updraft_propeller::Comments) { } }
promise! { "propeller::Comments::None has 0 fields": fn check () { let _: updraft_propeller::Comments = updraft_propeller::Comments::None; } }
promise! { "propeller::Comments::Scores has 0 fields": fn check () { let _: updraft_propeller::Comments = updraft_propeller::Comments::Scores; } }
promise! { "propeller::Comments::ScoresAndCounts has 0 fields": fn check () { let _: updraft_propeller::Comments = updraft_propeller::Comments::ScoresAndCounts; } }
promise! { "propeller::Consumer can be dyn": fn check(_: &dyn updraft_propeller::Consumer) { } }
promise! { "propeller::Consumer can be implemented": struct Mine<Inner> (Inner); impl<Inner> updraft_propeller::Consumer for Mine<Inner> where Self: Sync { fn start (&self, status: &updraft_propeller::Status) -> std::io::Result<()> { any () } fn stop (&self) { any () } } }
promise! { "propeller::Consumer": use updraft_propeller::Consumer; }
promise! { "propeller::Consumer::start": fn check<'this, This: updraft_propeller::Consumer,> (a0: &'this This, a1: &updraft_propeller::Status) -> std::io::Result<()> {<This as updraft_propeller::Consumer>::start (a0, a1) } }
promise! { "propeller::Consumer::stop": fn check<'this, This: updraft_propeller::Consumer,> (a0: &'this This) {<This as updraft_propeller::Consumer>::stop (a0) } }
promise! { "propeller::Consumer::update": fn check<'this, This: updraft_propeller::Consumer,> (a0: &'this This, a1: &updraft_propeller::Status) {<This as updraft_propeller::Consumer>::update (a0, a1) } }
promise! { "propeller::Error is Debug": fn check () where updraft_propeller::Error: std::fmt::Debug { } }
promise! { "propeller::Error is Error": fn check () where updraft_propeller::Error: std::error::Error { } }
promise! { "propeller::Error is From<T>": fn check() where updraft_propeller::Error: From<updraft_binary::Error> + From<updraft_samples::Error> + From<updraft_io::FileError> { } }
promise! { "propeller::Error on threads": fn check () where updraft_propeller::Error: Send + Sync { } }
promise! { "propeller::Error": fn check (_: &updraft_propeller::Error) { } }
promise! { "propeller::Error::kind": fn check<'this> (a0: &'this updraft_propeller::Error) -> updraft_propeller::ErrorKind {<updraft_propeller::Error>::kind (a0) } }
promise! { "propeller::ErrorKind is Clone": fn check () where updraft_propeller::ErrorKind: Clone { } }
promise! { "propeller::ErrorKind is Copy": fn check () where updraft_propeller::ErrorKind: Copy { } }
promise! { "propeller::ErrorKind is Debug": fn check () where updraft_propeller::ErrorKind: std::fmt::Debug { } }
promise! { "propeller::ErrorKind is Eq": fn check () where updraft_propeller::ErrorKind: Eq { } }
promise! { "propeller::ErrorKind is PartialEq": fn check () where updraft_propeller::ErrorKind: PartialEq { } }
promise! { "propeller::ErrorKind on threads": fn check () where updraft_propeller::ErrorKind: Send + Sync { } }
promise! { "propeller::ErrorKind": fn check (_: &updraft_propeller::ErrorKind) { } }
promise! { "propeller::ErrorKind::Binary has 0 fields": fn check () { let _: updraft_propeller::ErrorKind = updraft_propeller::ErrorKind::Binary; } }
promise! { "propeller::ErrorKind::Empty has 0 fields": fn check () { let _: updraft_propeller::ErrorKind = updraft_propeller::ErrorKind::Empty; } }
promise! { "propeller::ErrorKind::Io has 0 fields": fn check () { let _: updraft_propeller::ErrorKind = updraft_propeller::ErrorKind::Io; } }
promise! { "propeller::ErrorKind::Mismatch has 0 fields": fn check () { let _: updraft_propeller::ErrorKind = updraft_propeller::ErrorKind::Mismatch; } }
promise! { "propeller::ErrorKind::Options has 0 fields": fn check () { let _: updraft_propeller::ErrorKind = updraft_propeller::ErrorKind::Options; } }
promise! { "propeller::ErrorKind::Recording has 0 fields": fn check () { let _: updraft_propeller::ErrorKind = updraft_propeller::ErrorKind::Recording; } }
promise! { "propeller::Flag is Clone": fn check () where updraft_propeller::Flag: Clone { } }
promise! { "propeller::Flag is Copy": fn check () where updraft_propeller::Flag: Copy { } }
promise! { "propeller::Flag is Debug": fn check () where updraft_propeller::Flag: std::fmt::Debug { } }
promise! { "propeller::Flag on threads": fn check () where updraft_propeller::Flag: Send + Sync { } }
promise! { "propeller::Flag": fn check (_: &updraft_propeller::Flag) { } }
promise! { "propeller::Flag.default": fn check (it: &updraft_propeller::Flag) { if let updraft_propeller::Flag { default: it, .. } = it { let _: * const &'static str = it; } } }
promise! { "propeller::Flag.meaning": fn check (it: &updraft_propeller::Flag) { if let updraft_propeller::Flag { meaning: it, .. } = it { let _: * const &'static str = it; } } }
promise! { "propeller::Flag.name": fn check (it: &updraft_propeller::Flag) { if let updraft_propeller::Flag { name: it, .. } = it { let _: * const &'static str = it; } } }
promise! { "propeller::Flag::is_switch": fn check<'this> (a0: &'this updraft_propeller::Flag) -> bool {<updraft_propeller::Flag>::is_switch (a0) } }
promise! { "propeller::Forecast is Clone": fn check () where updraft_propeller::Forecast: Clone { } }
promise! { "propeller::Forecast is Copy": fn check () where updraft_propeller::Forecast: Copy { } }
promise! { "propeller::Forecast is Debug": fn check () where updraft_propeller::Forecast: std::fmt::Debug { } }
promise! { "propeller::Forecast is Display": fn check () where updraft_propeller::Forecast: std::fmt::Display { } }
promise! { "propeller::Forecast is PartialEq": fn check () where updraft_propeller::Forecast: PartialEq { } }
promise! { "propeller::Forecast on threads": fn check () where updraft_propeller::Forecast: Send + Sync { } }
promise! { "propeller::Forecast": fn check (_: &updraft_propeller::Forecast) { } }
promise! { "propeller::Forecast.cache_misses": fn check (it: &updraft_propeller::Forecast) { if let updraft_propeller::Forecast { cache_misses: it, .. } = it { let _: * const f64 = it; } } }
promise! { "propeller::Forecast.is_from_paths": fn check (it: &updraft_propeller::Forecast) { if let updraft_propeller::Forecast { is_from_paths: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Forecast.lacks_samples": fn check (it: &updraft_propeller::Forecast) { if let updraft_propeller::Forecast { lacks_samples: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Forecast.miss_rate": fn check (it: &updraft_propeller::Forecast) { if let updraft_propeller::Forecast { miss_rate: it, .. } = it { let _: * const f64 = it; } } }
promise! { "propeller::Forecast.taken_branches": fn check (it: &updraft_propeller::Forecast) { if let updraft_propeller::Forecast { taken_branches: it, .. } = it { let _: * const f64 = it; } } }
promise! { "propeller::Forecast::is_fetch_bound": fn check<'this> (a0: &'this updraft_propeller::Forecast) -> bool {<updraft_propeller::Forecast>::is_fetch_bound (a0) } }
promise! { "propeller::FunctionProfile is Clone": fn check () where updraft_propeller::FunctionProfile: Clone { } }
promise! { "propeller::FunctionProfile is Debug": fn check () where updraft_propeller::FunctionProfile: std::fmt::Debug { } }
promise! { "propeller::FunctionProfile is Default": fn check () where updraft_propeller::FunctionProfile: Default { } }
promise! { "propeller::FunctionProfile is Eq": fn check () where updraft_propeller::FunctionProfile: Eq { } }
promise! { "propeller::FunctionProfile is PartialEq": fn check () where updraft_propeller::FunctionProfile: PartialEq { } }
promise! { "propeller::FunctionProfile on threads": fn check () where updraft_propeller::FunctionProfile: Send + Sync { } }
promise! { "propeller::FunctionProfile": fn check (_: &updraft_propeller::FunctionProfile) { } }
promise! { "propeller::FunctionProfile.clone_paths": fn check (it: &updraft_propeller::FunctionProfile) { if let updraft_propeller::FunctionProfile { clone_paths: it, .. } = it { let _: * const Vec<Vec<u32>> = it; } } }
promise! { "propeller::FunctionProfile.clusters": fn check (it: &updraft_propeller::FunctionProfile) { if let updraft_propeller::FunctionProfile { clusters: it, .. } = it { let _: * const Vec<Vec<updraft_propeller::BlockName>> = it; } } }
promise! { "propeller::FunctionProfile.counts": fn check (it: &updraft_propeller::FunctionProfile) { if let updraft_propeller::FunctionProfile { counts: it, .. } = it { let _: * const Vec<updraft_propeller::BlockCounts> = it; } } }
promise! { "propeller::FunctionProfile.guid": fn check (it: &updraft_propeller::FunctionProfile) { if let updraft_propeller::FunctionProfile { guid: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "propeller::FunctionProfile.hashes": fn check (it: &updraft_propeller::FunctionProfile) { if let updraft_propeller::FunctionProfile { hashes: it, .. } = it { let _: * const Vec<(u32, u64)> = it; } } }
promise! { "propeller::FunctionProfile.module": fn check (it: &updraft_propeller::FunctionProfile) { if let updraft_propeller::FunctionProfile { module: it, .. } = it { let _: * const Option<Box<[u8]>> = it; } } }
promise! { "propeller::FunctionProfile.names": fn check (it: &updraft_propeller::FunctionProfile) { if let updraft_propeller::FunctionProfile { names: it, .. } = it { let _: * const Vec<Box<[u8]>> = it; } } }
promise! { "propeller::FunctionProfile.prefetch_targets": fn check (it: &updraft_propeller::FunctionProfile) { if let updraft_propeller::FunctionProfile { prefetch_targets: it, .. } = it { let _: * const Vec<updraft_propeller::CodePosition> = it; } } }
promise! { "propeller::FunctionProfile.prefetches": fn check (it: &updraft_propeller::FunctionProfile) { if let updraft_propeller::FunctionProfile { prefetches: it, .. } = it { let _: * const Vec<updraft_propeller::Prefetch> = it; } } }
promise! { "propeller::FunctionProfile::add_comment": fn check<'this> (a0: &'this mut updraft_propeller::FunctionProfile, a1: usize, a2: impl Into<Vec<u8>>) {<updraft_propeller::FunctionProfile>::add_comment (a0, a1, a2) } }
promise! { "propeller::FunctionProfile::directives_before_clusters": fn check<'this> (a0: &'this updraft_propeller::FunctionProfile, a1: updraft_propeller::CcVersion) -> usize {<updraft_propeller::FunctionProfile>::directives_before_clusters (a0, a1) } }
promise! { "propeller::GraphStats is Clone": fn check () where updraft_propeller::GraphStats: Clone { } }
promise! { "propeller::GraphStats is Debug": fn check () where updraft_propeller::GraphStats: std::fmt::Debug { } }
promise! { "propeller::GraphStats is Default": fn check () where updraft_propeller::GraphStats: Default { } }
promise! { "propeller::GraphStats is Eq": fn check () where updraft_propeller::GraphStats: Eq { } }
promise! { "propeller::GraphStats is PartialEq": fn check () where updraft_propeller::GraphStats: PartialEq { } }
promise! { "propeller::GraphStats on threads": fn check () where updraft_propeller::GraphStats: Send + Sync { } }
promise! { "propeller::GraphStats": fn check (_: &updraft_propeller::GraphStats) { } }
promise! { "propeller::GraphStats.ambiguous_functions": fn check (it: &updraft_propeller::GraphStats) { if let updraft_propeller::GraphStats { ambiguous_functions: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::GraphStats.branches_into_blocks": fn check (it: &updraft_propeller::GraphStats) { if let updraft_propeller::GraphStats { branches_into_blocks: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::GraphStats.conflicting_edges": fn check (it: &updraft_propeller::GraphStats) { if let updraft_propeller::GraphStats { conflicting_edges: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::GraphStats.functions_in_other_sections": fn check (it: &updraft_propeller::GraphStats) { if let updraft_propeller::GraphStats { functions_in_other_sections: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::GraphStats.mapped_branches": fn check (it: &updraft_propeller::GraphStats) { if let updraft_propeller::GraphStats { mapped_branches: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::GraphStats.mapped_runs": fn check (it: &updraft_propeller::GraphStats) { if let updraft_propeller::GraphStats { mapped_runs: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::GraphStats.runs_across_functions": fn check (it: &updraft_propeller::GraphStats) { if let updraft_propeller::GraphStats { runs_across_functions: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::GraphStats.runs_past_a_jump": fn check (it: &updraft_propeller::GraphStats) { if let updraft_propeller::GraphStats { runs_past_a_jump: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::GraphStats.sampled_functions": fn check (it: &updraft_propeller::GraphStats) { if let updraft_propeller::GraphStats { sampled_functions: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::GraphStats.unnamed_functions": fn check (it: &updraft_propeller::GraphStats) { if let updraft_propeller::GraphStats { unnamed_functions: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Invocation is Clone": fn check () where updraft_propeller::Invocation: Clone { } }
promise! { "propeller::Invocation is Debug": fn check () where updraft_propeller::Invocation: std::fmt::Debug { } }
promise! { "propeller::Invocation on threads": fn check () where updraft_propeller::Invocation: Send + Sync { } }
promise! { "propeller::Invocation": fn check (_: &updraft_propeller::Invocation) { } }
promise! { "propeller::Invocation.job": fn check (it: &updraft_propeller::Invocation) { if let updraft_propeller::Invocation { job: it, .. } = it { let _: * const updraft_propeller::Job = it; } } }
promise! { "propeller::Invocation.warnings": fn check (it: &updraft_propeller::Invocation) { if let updraft_propeller::Invocation { warnings: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "propeller::Job is Clone": fn check () where updraft_propeller::Job: Clone { } }
promise! { "propeller::Job is Debug": fn check () where updraft_propeller::Job: std::fmt::Debug { } }
promise! { "propeller::Job is Default": fn check () where updraft_propeller::Job: Default { } }
promise! { "propeller::Job on threads": fn check () where updraft_propeller::Job: Send + Sync { } }
promise! { "propeller::Job": fn check (_: &updraft_propeller::Job) { } }
promise! { "propeller::Job.binary": fn check (it: &updraft_propeller::Job) { if let updraft_propeller::Job { binary: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "propeller::Job.cc_profile": fn check (it: &updraft_propeller::Job) { if let updraft_propeller::Job { cc_profile: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "propeller::Job.graph_folder": fn check (it: &updraft_propeller::Job) { if let updraft_propeller::Job { graph_folder: it, .. } = it { let _: * const Option<std::path::PathBuf> = it; } } }
promise! { "propeller::Job.http": fn check (it: &updraft_propeller::Job) { if let updraft_propeller::Job { http: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Job.ignore_build_id": fn check (it: &updraft_propeller::Job) { if let updraft_propeller::Job { ignore_build_id: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Job.inputs": fn check (it: &updraft_propeller::Job) { if let updraft_propeller::Job { inputs: it, .. } = it { let _: * const Vec<std::path::PathBuf> = it; } } }
promise! { "propeller::Job.ld_profile": fn check (it: &updraft_propeller::Job) { if let updraft_propeller::Job { ld_profile: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "propeller::Job.llvm_options_file": fn check (it: &updraft_propeller::Job) { if let updraft_propeller::Job { llvm_options_file: it, .. } = it { let _: * const Option<std::path::PathBuf> = it; } } }
promise! { "propeller::Job.map_dump": fn check (it: &updraft_propeller::Job) { if let updraft_propeller::Job { map_dump: it, .. } = it { let _: * const Option<std::path::PathBuf> = it; } } }
promise! { "propeller::Job.options": fn check (it: &updraft_propeller::Job) { if let updraft_propeller::Job { options: it, .. } = it { let _: * const updraft_propeller::Options = it; } } }
promise! { "propeller::Job.prefetch_file": fn check (it: &updraft_propeller::Job) { if let updraft_propeller::Job { prefetch_file: it, .. } = it { let _: * const Option<std::path::PathBuf> = it; } } }
promise! { "propeller::Job::merge_message": fn check<'this> (a0: &'this mut updraft_propeller::Job, a1: &str) -> Result<(), updraft_propeller::Error> {<updraft_propeller::Job>::merge_message (a0, a1) } }
promise! { "propeller::Job::merge_message_bytes": fn check<'this> (a0: &'this mut updraft_propeller::Job, a1: &[u8]) -> Result<(), updraft_propeller::Error> {<updraft_propeller::Job>::merge_message_bytes (a0, a1) } }
promise! { "propeller::Job::run": fn check<'this> (a0: &'this updraft_propeller::Job, a1: &updraft_propeller::Observers<'_>) -> Result<updraft_propeller::Profiles, updraft_propeller::Error> {<updraft_propeller::Job>::run (a0, a1) } }
promise! { "propeller::LdProfile is Clone": fn check () where updraft_propeller::LdProfile: Clone { } }
promise! { "propeller::LdProfile is Debug": fn check () where updraft_propeller::LdProfile: std::fmt::Debug { } }
promise! { "propeller::LdProfile is Default": fn check () where updraft_propeller::LdProfile: Default { } }
promise! { "propeller::LdProfile is Eq": fn check () where updraft_propeller::LdProfile: Eq { } }
promise! { "propeller::LdProfile is PartialEq": fn check () where updraft_propeller::LdProfile: PartialEq { } }
promise! { "propeller::LdProfile on threads": fn check () where updraft_propeller::LdProfile: Send + Sync { } }
promise! { "propeller::LdProfile": fn check (_: &updraft_propeller::LdProfile) { } }
promise! { "propeller::LdProfile.symbols": fn check (it: &updraft_propeller::LdProfile) { if let updraft_propeller::LdProfile { symbols: it, .. } = it { let _: * const Vec<Box<[u8]>> = it; } } }
promise! { "propeller::LdProfile::parse": fn check (a0: &[u8]) -> Result<updraft_propeller::LdProfile, updraft_propeller::ParseError> {<updraft_propeller::LdProfile>::parse (a0) } }
promise! { "propeller::LdProfile::to_text": fn check<'this> (a0: &'this updraft_propeller::LdProfile) -> Vec<u8> {<updraft_propeller::LdProfile>::to_text (a0) } }
promise! { "propeller::Observers is Default": fn check<'a> () { fn needs<'a> () where updraft_propeller::Observers<'a>: Default { } needs::<> (); } }
promise! { "propeller::Observers on threads": }
promise! { "propeller::Observers": fn check<'a> (_: &updraft_propeller::Observers<'a>) { } }
promise! { "propeller::Observers.consumers": fn check<'a> (it: &updraft_propeller::Observers<'a>) { if let updraft_propeller::Observers { consumers: it, .. } = it { let _: * const Vec<&'a dyn updraft_propeller::Consumer> = it; } } }
promise! { "propeller::Observers.telemetry": fn check<'a> (it: &updraft_propeller::Observers<'a>) { if let updraft_propeller::Observers { telemetry: it, .. } = it { let _: * const Vec<updraft_propeller::Telemetry<'a>> = it; } } }
promise! { "propeller::Options is Clone": fn check () where updraft_propeller::Options: Clone { } }
promise! { "propeller::Options is Debug": fn check () where updraft_propeller::Options: std::fmt::Debug { } }
promise! { "propeller::Options is Default": fn check () where updraft_propeller::Options: Default { } }
promise! { "propeller::Options on threads": fn check () where updraft_propeller::Options: Send + Sync { } }
promise! { "propeller::Options": fn check (_: &updraft_propeller::Options) { } }
promise! { "propeller::Options.accept": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { accept: it, .. } = it { let _: * const updraft_samples::Accept = it; } } }
promise! { "propeller::Options.all_module_names": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { all_module_names: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Options.build_id_comment": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { build_id_comment: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Options.cloning": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { cloning: it, .. } = it { let _: * const Option<updraft_layout::CloningParams> = it; } } }
promise! { "propeller::Options.comments": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { comments: it, .. } = it { let _: * const updraft_propeller::Comments = it; } } }
promise! { "propeller::Options.event": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { event: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "propeller::Options.identify": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { identify: it, .. } = it { let _: * const updraft_samples::Identify = it; } } }
promise! { "propeller::Options.include_other_sections": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { include_other_sections: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Options.is_chosen_by_timing": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { is_chosen_by_timing: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Options.llvm_major": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { llvm_major: it, .. } = it { let _: * const Option<u32> = it; } } }
promise! { "propeller::Options.prefetches": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { prefetches: it, .. } = it { let _: * const Vec<[updraft_binary::LinkAddress; 2]> = it; } } }
promise! { "propeller::Options.preset": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { preset: it, .. } = it { let _: * const updraft_propeller::Preset = it; } } }
promise! { "propeller::Options.statistics": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { statistics: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Options.version_0": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { version_0: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Options.way_to_more_samples": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { way_to_more_samples: it, .. } = it { let _: * const Option<&'static str> = it; } } }
promise! { "propeller::Options.write_counts": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { write_counts: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Options.write_guids": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { write_guids: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Options.write_hashes": fn check (it: &updraft_propeller::Options) { if let updraft_propeller::Options { write_hashes: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Outline is Debug": fn check () where updraft_propeller::Outline: std::fmt::Debug { } }
promise! { "propeller::Outline on threads": fn check () where updraft_propeller::Outline: Send + Sync { } }
promise! { "propeller::Outline": fn check (_: &updraft_propeller::Outline) { } }
promise! { "propeller::Outline.copied": fn check (it: &updraft_propeller::Outline) { if let updraft_propeller::Outline { copied: it, .. } = it { let _: * const Vec<Vec<u32>> = it; } } }
promise! { "propeller::Outline.layout": fn check (it: &updraft_propeller::Outline) { if let updraft_propeller::Outline { layout: it, .. } = it { let _: * const updraft_layout::Layout = it; } } }
promise! { "propeller::Outline.left_out": fn check (it: &updraft_propeller::Outline) { if let updraft_propeller::Outline { left_out: it, .. } = it { let _: * const Vec<(updraft_binary::LinkAddress, u64)> = it; } } }
promise! { "propeller::Outline.origins": fn check (it: &updraft_propeller::Outline) { if let updraft_propeller::Outline { origins: it, .. } = it { let _: * const Vec<updraft_binary::FunctionId> = it; } } }
promise! { "propeller::Outline.program": fn check (it: &updraft_propeller::Outline) { if let updraft_propeller::Outline { program: it, .. } = it { let _: * const updraft_layout::Program = it; } } }
promise! { "propeller::ParseError is Clone": fn check () where updraft_propeller::ParseError: Clone { } }
promise! { "propeller::ParseError is Debug": fn check () where updraft_propeller::ParseError: std::fmt::Debug { } }
promise! { "propeller::ParseError is Eq": fn check () where updraft_propeller::ParseError: Eq { } }
promise! { "propeller::ParseError is Error": fn check () where updraft_propeller::ParseError: std::error::Error { } }
promise! { "propeller::ParseError is PartialEq": fn check () where updraft_propeller::ParseError: PartialEq { } }
promise! { "propeller::ParseError on threads": fn check () where updraft_propeller::ParseError: Send + Sync { } }
promise! { "propeller::ParseError": fn check (_: &updraft_propeller::ParseError) { } }
promise! { "propeller::ParseError.line": fn check (it: &updraft_propeller::ParseError) { if let updraft_propeller::ParseError { line: it, .. } = it { let _: * const usize = it; } } }
promise! { "propeller::ParseError::kind": fn check<'this> (a0: &'this updraft_propeller::ParseError) -> updraft_propeller::ParseErrorKind {<updraft_propeller::ParseError>::kind (a0) } }
promise! { "propeller::ParseErrorKind is Clone": fn check () where updraft_propeller::ParseErrorKind: Clone { } }
promise! { "propeller::ParseErrorKind is Copy": fn check () where updraft_propeller::ParseErrorKind: Copy { } }
promise! { "propeller::ParseErrorKind is Debug": fn check () where updraft_propeller::ParseErrorKind: std::fmt::Debug { } }
promise! { "propeller::ParseErrorKind is Eq": fn check () where updraft_propeller::ParseErrorKind: Eq { } }
promise! { "propeller::ParseErrorKind is PartialEq": fn check () where updraft_propeller::ParseErrorKind: PartialEq { } }
promise! { "propeller::ParseErrorKind on threads": fn check () where updraft_propeller::ParseErrorKind: Send + Sync { } }
promise! { "propeller::ParseErrorKind": fn check (_: &updraft_propeller::ParseErrorKind) { } }
promise! { "propeller::ParseErrorKind::Malformed has 0 fields": fn check () { let _: updraft_propeller::ParseErrorKind = updraft_propeller::ParseErrorKind::Malformed; } }
promise! { "propeller::ParseErrorKind::TooLong has 0 fields": fn check () { let _: updraft_propeller::ParseErrorKind = updraft_propeller::ParseErrorKind::TooLong; } }
promise! { "propeller::ParseErrorKind::UnknownVersion has 0 fields": fn check () { let _: updraft_propeller::ParseErrorKind = updraft_propeller::ParseErrorKind::UnknownVersion; } }
promise! { "propeller::Phase is Clone": fn check () where updraft_propeller::Phase: Clone { } }
promise! { "propeller::Phase is Copy": fn check () where updraft_propeller::Phase: Copy { } }
promise! { "propeller::Phase is Debug": fn check () where updraft_propeller::Phase: std::fmt::Debug { } }
promise! { "propeller::Phase is Eq": fn check () where updraft_propeller::Phase: Eq { } }
promise! { "propeller::Phase is PartialEq": fn check () where updraft_propeller::Phase: PartialEq { } }
promise! { "propeller::Phase on threads": fn check () where updraft_propeller::Phase: Send + Sync { } }
promise! { "propeller::Phase": fn check (_: &updraft_propeller::Phase) { } }
promise! { "propeller::Phase::Graphs has 0 fields": fn check () { let _: updraft_propeller::Phase = updraft_propeller::Phase::Graphs; } }
promise! { "propeller::Phase::Layout has 0 fields": fn check () { let _: updraft_propeller::Phase = updraft_propeller::Phase::Layout; } }
promise! { "propeller::Phase::Reading has 0 fields": fn check () { let _: updraft_propeller::Phase = updraft_propeller::Phase::Reading; } }
promise! { "propeller::Prefetch has 3 fields": fn check () { let _: updraft_propeller::Prefetch = updraft_propeller::Prefetch { site: any (), target_function: any (), target: any () }; } }
promise! { "propeller::Prefetch is Clone": fn check () where updraft_propeller::Prefetch: Clone { } }
promise! { "propeller::Prefetch is Debug": fn check () where updraft_propeller::Prefetch: std::fmt::Debug { } }
promise! { "propeller::Prefetch is Eq": fn check () where updraft_propeller::Prefetch: Eq { } }
promise! { "propeller::Prefetch is PartialEq": fn check () where updraft_propeller::Prefetch: PartialEq { } }
promise! { "propeller::Prefetch on threads": fn check () where updraft_propeller::Prefetch: Send + Sync { } }
promise! { "propeller::Prefetch": fn check (_: &updraft_propeller::Prefetch) { } }
promise! { "propeller::Prefetch.site": fn check (it: &updraft_propeller::Prefetch) { if let updraft_propeller::Prefetch { site: it, .. } = it { let _: * const updraft_propeller::CodePosition = it; } } }
promise! { "propeller::Prefetch.target": fn check (it: &updraft_propeller::Prefetch) { if let updraft_propeller::Prefetch { target: it, .. } = it { let _: * const updraft_propeller::CodePosition = it; } } }
promise! { "propeller::Prefetch.target_function": fn check (it: &updraft_propeller::Prefetch) { if let updraft_propeller::Prefetch { target_function: it, .. } = it { let _: * const Box<[u8]> = it; } } }
promise! { "propeller::Preset is Clone": fn check () where updraft_propeller::Preset: Clone { } }
promise! { "propeller::Preset is Debug": fn check () where updraft_propeller::Preset: std::fmt::Debug { } }
promise! { "propeller::Preset is Default": fn check () where updraft_propeller::Preset: Default { } }
promise! { "propeller::Preset on threads": fn check () where updraft_propeller::Preset: Send + Sync { } }
promise! { "propeller::Preset": fn check (_: &updraft_propeller::Preset) { } }
promise! { "propeller::Preset::Best has 0 fields": fn check () { let _: updraft_propeller::Preset = updraft_propeller::Preset::Best; } }
promise! { "propeller::Preset::Propeller has 1 fields": fn check () { let _: updraft_propeller::Preset = updraft_propeller::Preset::Propeller (any ()); } }
promise! { "propeller::Preset::Propeller.0": fn check (it: &updraft_propeller::Preset) { if let updraft_propeller::Preset::Propeller { 0: it, .. } = it { let _: * const updraft_layout::Params = it; } } }
promise! { "propeller::Profiles is Debug": fn check () where updraft_propeller::Profiles: std::fmt::Debug { } }
promise! { "propeller::Profiles on threads": fn check () where updraft_propeller::Profiles: Send + Sync { } }
promise! { "propeller::Profiles": fn check (_: &updraft_propeller::Profiles) { } }
promise! { "propeller::Profiles.cc": fn check (it: &updraft_propeller::Profiles) { if let updraft_propeller::Profiles { cc: it, .. } = it { let _: * const updraft_propeller::CcProfile = it; } } }
promise! { "propeller::Profiles.cc_version": fn check (it: &updraft_propeller::Profiles) { if let updraft_propeller::Profiles { cc_version: it, .. } = it { let _: * const updraft_propeller::CcVersion = it; } } }
promise! { "propeller::Profiles.ld": fn check (it: &updraft_propeller::Profiles) { if let updraft_propeller::Profiles { ld: it, .. } = it { let _: * const updraft_propeller::LdProfile = it; } } }
promise! { "propeller::Profiles.llvm_major": fn check (it: &updraft_propeller::Profiles) { if let updraft_propeller::Profiles { llvm_major: it, .. } = it { let _: * const u32 = it; } } }
promise! { "propeller::Profiles.llvm_options": fn check (it: &updraft_propeller::Profiles) { if let updraft_propeller::Profiles { llvm_options: it, .. } = it { let _: * const Vec<&'static str> = it; } } }
promise! { "propeller::Profiles.report": fn check (it: &updraft_propeller::Profiles) { if let updraft_propeller::Profiles { report: it, .. } = it { let _: * const updraft_propeller::Report = it; } } }
promise! { "propeller::Profiles.statistics": fn check (it: &updraft_propeller::Profiles) { if let updraft_propeller::Profiles { statistics: it, .. } = it { let _: * const Option<updraft_propeller::Statistics> = it; } } }
promise! { "propeller::Profiles::cc_text": fn check<'this> (a0: &'this updraft_propeller::Profiles) -> Vec<u8> {<updraft_propeller::Profiles>::cc_text (a0) } }
promise! { "propeller::Report is Debug": fn check () where updraft_propeller::Report: std::fmt::Debug { } }
promise! { "propeller::Report is Default": fn check () where updraft_propeller::Report: Default { } }
promise! { "propeller::Report is Display": fn check () where updraft_propeller::Report: std::fmt::Display { } }
promise! { "propeller::Report on threads": fn check () where updraft_propeller::Report: Send + Sync { } }
promise! { "propeller::Report": fn check (_: &updraft_propeller::Report) { } }
promise! { "propeller::Report.branches": fn check (it: &updraft_propeller::Report) { if let updraft_propeller::Report { branches: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Report.forecast": fn check (it: &updraft_propeller::Report) { if let updraft_propeller::Report { forecast: it, .. } = it { let _: * const Option<updraft_propeller::Forecast> = it; } } }
promise! { "propeller::Report.hits": fn check (it: &updraft_propeller::Report) { if let updraft_propeller::Report { hits: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Report.hot_blocks": fn check (it: &updraft_propeller::Report) { if let updraft_propeller::Report { hot_blocks: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Report.hot_bytes": fn check (it: &updraft_propeller::Report) { if let updraft_propeller::Report { hot_bytes: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Report.hot_functions": fn check (it: &updraft_propeller::Report) { if let updraft_propeller::Report { hot_functions: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Report.mapped_bytes": fn check (it: &updraft_propeller::Report) { if let updraft_propeller::Report { mapped_bytes: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Report.unsplit_functions": fn check (it: &updraft_propeller::Report) { if let updraft_propeller::Report { unsplit_functions: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Report.warnings": fn check (it: &updraft_propeller::Report) { if let updraft_propeller::Report { warnings: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "propeller::Request is Clone": fn check () where updraft_propeller::Request: Clone { } }
promise! { "propeller::Request is Debug": fn check () where updraft_propeller::Request: std::fmt::Debug { } }
promise! { "propeller::Request is Default": fn check () where updraft_propeller::Request: Default { } }
promise! { "propeller::Request on threads": fn check () where updraft_propeller::Request: Send + Sync { } }
promise! { "propeller::Request": fn check (_: &updraft_propeller::Request) { } }
promise! { "propeller::Request.binary": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { binary: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "propeller::Request.cc_profile": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { cc_profile: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "propeller::Request.clone_paths": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { clone_paths: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Request.event": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { event: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "propeller::Request.graph_folder": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { graph_folder: it, .. } = it { let _: * const Option<std::path::PathBuf> = it; } } }
promise! { "propeller::Request.http": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { http: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Request.inputs": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { inputs: it, .. } = it { let _: * const Vec<std::path::PathBuf> = it; } } }
promise! { "propeller::Request.ld_profile": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { ld_profile: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "propeller::Request.llvm_major": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { llvm_major: it, .. } = it { let _: * const Option<u32> = it; } } }
promise! { "propeller::Request.llvm_options_file": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { llvm_options_file: it, .. } = it { let _: * const Option<std::path::PathBuf> = it; } } }
promise! { "propeller::Request.message": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { message: it, .. } = it { let _: * const Vec<u8> = it; } } }
promise! { "propeller::Request.prefetch_file": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { prefetch_file: it, .. } = it { let _: * const Option<std::path::PathBuf> = it; } } }
promise! { "propeller::Request.preset": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { preset: it, .. } = it { let _: * const Option<updraft_propeller::Preset> = it; } } }
promise! { "propeller::Request.statistics": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { statistics: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Request.write_hashes": fn check (it: &updraft_propeller::Request) { if let updraft_propeller::Request { write_hashes: it, .. } = it { let _: * const bool = it; } } }
promise! { "propeller::Request::into_job": fn check (a0: updraft_propeller::Request) -> Result<updraft_propeller::Job, updraft_propeller::Error> {<updraft_propeller::Request>::into_job (a0) } }
promise! { "propeller::SampleFormat is Clone": fn check () where updraft_propeller::SampleFormat: Clone { } }
promise! { "propeller::SampleFormat is Copy": fn check () where updraft_propeller::SampleFormat: Copy { } }
promise! { "propeller::SampleFormat is Debug": fn check () where updraft_propeller::SampleFormat: std::fmt::Debug { } }
promise! { "propeller::SampleFormat is Eq": fn check () where updraft_propeller::SampleFormat: Eq { } }
promise! { "propeller::SampleFormat is PartialEq": fn check () where updraft_propeller::SampleFormat: PartialEq { } }
promise! { "propeller::SampleFormat on threads": fn check () where updraft_propeller::SampleFormat: Send + Sync { } }
promise! { "propeller::SampleFormat": fn check (_: &updraft_propeller::SampleFormat) { } }
promise! { "propeller::SampleFormat::Gcov has 1 fields": fn check () { let _: updraft_propeller::SampleFormat = updraft_propeller::SampleFormat::Gcov (any ()); } }
promise! { "propeller::SampleFormat::Gcov.0": fn check (it: &updraft_propeller::SampleFormat) { if let updraft_propeller::SampleFormat::Gcov { 0: it, .. } = it { let _: * const Option<u32> = it; } } }
promise! { "propeller::SampleFormat::LlvmBinary has 0 fields": fn check () { let _: updraft_propeller::SampleFormat = updraft_propeller::SampleFormat::LlvmBinary; } }
promise! { "propeller::SampleFormat::LlvmBinaryWithSymbols has 0 fields": fn check () { let _: updraft_propeller::SampleFormat = updraft_propeller::SampleFormat::LlvmBinaryWithSymbols; } }
promise! { "propeller::SampleFormat::LlvmText has 0 fields": fn check () { let _: updraft_propeller::SampleFormat = updraft_propeller::SampleFormat::LlvmText; } }
promise! { "propeller::SampleRequest is Clone": fn check () where updraft_propeller::SampleRequest: Clone { } }
promise! { "propeller::SampleRequest is Debug": fn check () where updraft_propeller::SampleRequest: std::fmt::Debug { } }
promise! { "propeller::SampleRequest on threads": fn check () where updraft_propeller::SampleRequest: Send + Sync { } }
promise! { "propeller::SampleRequest": fn check (_: &updraft_propeller::SampleRequest) { } }
promise! { "propeller::SampleRequest.binary": fn check (it: &updraft_propeller::SampleRequest) { if let updraft_propeller::SampleRequest { binary: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "propeller::SampleRequest.format": fn check (it: &updraft_propeller::SampleRequest) { if let updraft_propeller::SampleRequest { format: it, .. } = it { let _: * const updraft_propeller::SampleFormat = it; } } }
promise! { "propeller::SampleRequest.inputs": fn check (it: &updraft_propeller::SampleRequest) { if let updraft_propeller::SampleRequest { inputs: it, .. } = it { let _: * const Vec<std::path::PathBuf> = it; } } }
promise! { "propeller::SampleRequest.output": fn check (it: &updraft_propeller::SampleRequest) { if let updraft_propeller::SampleRequest { output: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "propeller::SampleRequest.read": fn check (it: &updraft_propeller::SampleRequest) { if let updraft_propeller::SampleRequest { read: it, .. } = it { let _: * const updraft_samples::ReadOptions = it; } } }
promise! { "propeller::SampleRequest.warnings": fn check (it: &updraft_propeller::SampleRequest) { if let updraft_propeller::SampleRequest { warnings: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "propeller::Statistics is Clone": fn check () where updraft_propeller::Statistics: Clone { } }
promise! { "propeller::Statistics is Debug": fn check () where updraft_propeller::Statistics: std::fmt::Debug { } }
promise! { "propeller::Statistics is Default": fn check () where updraft_propeller::Statistics: Default { } }
promise! { "propeller::Statistics is Display": fn check () where updraft_propeller::Statistics: std::fmt::Display { } }
promise! { "propeller::Statistics is PartialEq": fn check () where updraft_propeller::Statistics: PartialEq { } }
promise! { "propeller::Statistics on threads": fn check () where updraft_propeller::Statistics: Send + Sync { } }
promise! { "propeller::Statistics": fn check (_: &updraft_propeller::Statistics) { } }
promise! { "propeller::Statistics.blocks": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { blocks: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Statistics.branches": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { branches: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Statistics.cloned_blocks": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { cloned_blocks: it, .. } = it { let _: * const updraft_propeller::Tally = it; } } }
promise! { "propeller::Statistics.cloned_paths": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { cloned_paths: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Statistics.cloning_gain": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { cloning_gain: it, .. } = it { let _: * const f64 = it; } } }
promise! { "propeller::Statistics.edges": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { edges: it, .. } = it { let _: * const [updraft_propeller::Tally; 3] = it; } } }
promise! { "propeller::Statistics.files": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { files: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Statistics.functions": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { functions: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Statistics.functions_with_hot_landing_pads": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { functions_with_hot_landing_pads: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Statistics.graphs": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { graphs: it, .. } = it { let _: * const updraft_propeller::GraphStats = it; } } }
promise! { "propeller::Statistics.hot_blocks": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { hot_blocks: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Statistics.hot_empty_blocks": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { hot_empty_blocks: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Statistics.inter_scores": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { inter_scores: it, .. } = it { let _: * const [f64; 2] = it; } } }
promise! { "propeller::Statistics.intra_scores": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { intra_scores: it, .. } = it { let _: * const [f64; 2] = it; } } }
promise! { "propeller::Statistics.merges": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { merges: it, .. } = it { let _: * const updraft_layout::MergeStats = it; } } }
promise! { "propeller::Statistics.processes": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { processes: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Statistics.sources": fn check (it: &updraft_propeller::Statistics) { if let updraft_propeller::Statistics { sources: it, .. } = it { let _: * const [updraft_propeller::Tally; 3] = it; } } }
promise! { "propeller::Status is Clone": fn check () where updraft_propeller::Status: Clone { } }
promise! { "propeller::Status is Debug": fn check () where updraft_propeller::Status: std::fmt::Debug { } }
promise! { "propeller::Status on threads": fn check () where updraft_propeller::Status: Send + Sync { } }
promise! { "propeller::Status": fn check (_: &updraft_propeller::Status) { } }
promise! { "propeller::Status::active_part": fn check<'this> (a0: &'this updraft_propeller::Status) -> Option<&'this updraft_propeller::Status> {<updraft_propeller::Status>::active_part (a0) } }
promise! { "propeller::Status::advance": fn check<'this> (a0: &'this updraft_propeller::Status, a1: f64) {<updraft_propeller::Status>::advance (a0, a1) } }
promise! { "propeller::Status::group": fn check (a0: impl Into<String>, a1: Vec<(u32, updraft_propeller::Status)>) -> updraft_propeller::Status {<updraft_propeller::Status>::group (a0, a1) } }
promise! { "propeller::Status::job": fn check<'this> (a0: &'this updraft_propeller::Status) -> String {<updraft_propeller::Status>::job (a0) } }
promise! { "propeller::Status::name": fn check<'this> (a0: &'this updraft_propeller::Status) -> &'this str {<updraft_propeller::Status>::name (a0) } }
promise! { "propeller::Status::parts": fn check<'this> (a0: &'this updraft_propeller::Status) -> &'this [(u32, updraft_propeller::Status)] {<updraft_propeller::Status>::parts (a0) } }
promise! { "propeller::Status::percent": fn check<'this> (a0: &'this updraft_propeller::Status) -> u32 {<updraft_propeller::Status>::percent (a0) } }
promise! { "propeller::Status::task": fn check (a0: impl Into<String>) -> updraft_propeller::Status {<updraft_propeller::Status>::task (a0) } }
promise! { "propeller::StatusServer is Consumer": fn check () where updraft_propeller::StatusServer: updraft_propeller::Consumer { } }
promise! { "propeller::StatusServer is Debug": fn check () where updraft_propeller::StatusServer: std::fmt::Debug { } }
promise! { "propeller::StatusServer on threads": fn check () where updraft_propeller::StatusServer: Send + Sync { } }
promise! { "propeller::StatusServer": fn check (_: &updraft_propeller::StatusServer) { } }
promise! { "propeller::StatusServer::address": fn check<'this> (a0: &'this updraft_propeller::StatusServer) -> std::net::SocketAddr {<updraft_propeller::StatusServer>::address (a0) } }
promise! { "propeller::StatusServer::bind": fn check (a0: u16) -> std::io::Result<updraft_propeller::StatusServer> {<updraft_propeller::StatusServer>::bind (a0) } }
promise! { "propeller::Tally is Clone": fn check () where updraft_propeller::Tally: Clone { } }
promise! { "propeller::Tally is Copy": fn check () where updraft_propeller::Tally: Copy { } }
promise! { "propeller::Tally is Debug": fn check () where updraft_propeller::Tally: std::fmt::Debug { } }
promise! { "propeller::Tally is Default": fn check () where updraft_propeller::Tally: Default { } }
promise! { "propeller::Tally is Eq": fn check () where updraft_propeller::Tally: Eq { } }
promise! { "propeller::Tally is PartialEq": fn check () where updraft_propeller::Tally: PartialEq { } }
promise! { "propeller::Tally on threads": fn check () where updraft_propeller::Tally: Send + Sync { } }
promise! { "propeller::Tally": fn check (_: &updraft_propeller::Tally) { } }
promise! { "propeller::Tally.count": fn check (it: &updraft_propeller::Tally) { if let updraft_propeller::Tally { count: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Tally.weight": fn check (it: &updraft_propeller::Tally) { if let updraft_propeller::Tally { weight: it, .. } = it { let _: * const u64 = it; } } }
promise! { "propeller::Telemetry": fn check<'a> (it: updraft_propeller::Telemetry<'a>) { let _: &'a dyn Fn (&updraft_binary::Binary, &updraft_propeller::Statistics) = it; } }
promise! { "propeller::Tool is Clone": fn check () where updraft_propeller::Tool: Clone { } }
promise! { "propeller::Tool is Copy": fn check () where updraft_propeller::Tool: Copy { } }
promise! { "propeller::Tool is Debug": fn check () where updraft_propeller::Tool: std::fmt::Debug { } }
promise! { "propeller::Tool is Eq": fn check () where updraft_propeller::Tool: Eq { } }
promise! { "propeller::Tool is PartialEq": fn check () where updraft_propeller::Tool: PartialEq { } }
promise! { "propeller::Tool on threads": fn check () where updraft_propeller::Tool: Send + Sync { } }
promise! { "propeller::Tool": fn check (_: &updraft_propeller::Tool) { } }
promise! { "propeller::Tool::CreateGcov has 0 fields": fn check () { let _: updraft_propeller::Tool = updraft_propeller::Tool::CreateGcov; } }
promise! { "propeller::Tool::CreateLlvmProf has 0 fields": fn check () { let _: updraft_propeller::Tool = updraft_propeller::Tool::CreateLlvmProf; } }
promise! { "propeller::Tool::GeneratePropellerProfiles has 0 fields": fn check () { let _: updraft_propeller::Tool = updraft_propeller::Tool::GeneratePropellerProfiles; } }
promise! { "propeller::Tool::flags": fn check (a0: updraft_propeller::Tool) -> Vec<updraft_propeller::Flag> {<updraft_propeller::Tool>::flags (a0) } }
promise! { "propeller::Tool::name": fn check (a0: updraft_propeller::Tool) -> &'static str {<updraft_propeller::Tool>::name (a0) } }
promise! { "propeller::Tool::parse": fn check (a0: updraft_propeller::Tool, a1: &[std::ffi::OsString]) -> Result<Option<updraft_propeller::Invocation>, updraft_propeller::Error> {<updraft_propeller::Tool>::parse (a0, a1) } }
promise! { "propeller::Tool::parse_sample_request": fn check (a0: updraft_propeller::Tool, a1: &[std::ffi::OsString]) -> Result<Option<updraft_propeller::SampleRequest>, updraft_propeller::Error> {<updraft_propeller::Tool>::parse_sample_request (a0, a1) } }
promise! { "propeller::generate": fn check (a0: &updraft_binary::Binary, a1: &[std::path::PathBuf], a2: &updraft_propeller::Options, a3: &(dyn Fn (updraft_propeller::Phase, f64) + Sync)) -> Result<updraft_propeller::Profiles, updraft_propeller::Error> { updraft_propeller::generate (a0, a1, a2, a3) } }
promise! { "propeller::generate_with_outline": fn check (a0: &updraft_binary::Binary, a1: &[std::path::PathBuf], a2: &updraft_propeller::Options, a3: &(dyn Fn (updraft_propeller::Phase, f64) + Sync)) -> Result<(updraft_propeller::Profiles, updraft_propeller::Outline), updraft_propeller::Error> { updraft_propeller::generate_with_outline (a0, a1, a2, a3) } }
promise! { "record::Error is Debug": fn check () where updraft_record::Error: std::fmt::Debug { } }
promise! { "record::Error is Error": fn check () where updraft_record::Error: std::error::Error { } }
promise! { "record::Error is From<FileError>": fn check () where updraft_record::Error: From<updraft_io::FileError> { } }
promise! { "record::Error is From<Unavailable>": fn check () where updraft_record::Error: From<updraft_record::Unavailable> { } }
promise! { "record::Error on threads": fn check () where updraft_record::Error: Send + Sync { } }
promise! { "record::Error": fn check (_: &updraft_record::Error) { } }
promise! { "record::Error::Burst has 1 fields": fn check () { let _: updraft_record::Error = updraft_record::Error::Burst (any ()); } }
promise! { "record::Error::Burst.0": fn check (it: &updraft_record::Error) { if let updraft_record::Error::Burst { 0: it, .. } = it { let _: * const usize = it; } } }
promise! { "record::Error::CutShort has 2 fields": fn check () { let _: updraft_record::Error = updraft_record::Error::CutShort { cause: any (), kept: any () }; } }
promise! { "record::Error::CutShort.cause": fn check (it: &updraft_record::Error) { if let updraft_record::Error::CutShort { cause: it, .. } = it { let _: * const updraft_io::FileError = it; } } }
promise! { "record::Error::CutShort.kept": fn check (it: &updraft_record::Error) { if let updraft_record::Error::CutShort { kept: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "record::Error::File has 1 fields": fn check () { let _: updraft_record::Error = updraft_record::Error::File (any ()); } }
promise! { "record::Error::File.0": fn check (it: &updraft_record::Error) { if let updraft_record::Error::File { 0: it, .. } = it { let _: * const updraft_io::FileError = it; } } }
promise! { "record::Error::NoProcess has 1 fields": fn check () { let _: updraft_record::Error = updraft_record::Error::NoProcess (any ()); } }
promise! { "record::Error::NoProcess.0": fn check (it: &updraft_record::Error) { if let updraft_record::Error::NoProcess { 0: it, .. } = it { let _: * const u32 = it; } } }
promise! { "record::Error::NoSamples has 2 fields": fn check () { let _: updraft_record::Error = updraft_record::Error::NoSamples { threads: any (), cpu_seconds: any () }; } }
promise! { "record::Error::NoSamples.cpu_seconds": fn check (it: &updraft_record::Error) { if let updraft_record::Error::NoSamples { cpu_seconds: it, .. } = it { let _: * const f64 = it; } } }
promise! { "record::Error::NoSamples.threads": fn check (it: &updraft_record::Error) { if let updraft_record::Error::NoSamples { threads: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Error::NoSource has 1 fields": fn check () { let _: updraft_record::Error = updraft_record::Error::NoSource (any ()); } }
promise! { "record::Error::NoSource.0": fn check (it: &updraft_record::Error) { if let updraft_record::Error::NoSource { 0: it, .. } = it { let _: * const Vec<updraft_record::Unavailable> = it; } } }
promise! { "record::Error::Overhead has 1 fields": fn check () { let _: updraft_record::Error = updraft_record::Error::Overhead (any ()); } }
promise! { "record::Error::Overhead.0": fn check (it: &updraft_record::Error) { if let updraft_record::Error::Overhead { 0: it, .. } = it { let _: * const f64 = it; } } }
promise! { "record::Error::Pause has 1 fields": fn check () { let _: updraft_record::Error = updraft_record::Error::Pause (any ()); } }
promise! { "record::Error::Pause.0": fn check (it: &updraft_record::Error) { if let updraft_record::Error::Pause { 0: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "record::Error::Start has 2 fields": fn check () { let _: updraft_record::Error = updraft_record::Error::Start { program: any (), cause: any () }; } }
promise! { "record::Error::Start.cause": fn check (it: &updraft_record::Error) { if let updraft_record::Error::Start { cause: it, .. } = it { let _: * const std::io::Error = it; } } }
promise! { "record::Error::Start.program": fn check (it: &updraft_record::Error) { if let updraft_record::Error::Start { program: it, .. } = it { let _: * const std::ffi::OsString = it; } } }
promise! { "record::Error::System has 2 fields": fn check () { let _: updraft_record::Error = updraft_record::Error::System { action: any (), cause: any () }; } }
promise! { "record::Error::System.action": fn check (it: &updraft_record::Error) { if let updraft_record::Error::System { action: it, .. } = it { let _: * const &'static str = it; } } }
promise! { "record::Error::System.cause": fn check (it: &updraft_record::Error) { if let updraft_record::Error::System { cause: it, .. } = it { let _: * const std::io::Error = it; } } }
promise! { "record::Options is Clone": fn check () where updraft_record::Options: Clone { } }
promise! { "record::Options is Debug": fn check () where updraft_record::Options: std::fmt::Debug { } }
promise! { "record::Options on threads": fn check () where updraft_record::Options: Send + Sync { } }
promise! { "record::Options": fn check (_: &updraft_record::Options) { } }
promise! { "record::Options.also": fn check (it: &updraft_record::Options) { if let updraft_record::Options { also: it, .. } = it { let _: * const Vec<std::path::PathBuf> = it; } } }
promise! { "record::Options.burst": fn check (it: &updraft_record::Options) { if let updraft_record::Options { burst: it, .. } = it { let _: * const Option<usize> = it; } } }
promise! { "record::Options.call_stacks": fn check (it: &updraft_record::Options) { if let updraft_record::Options { call_stacks: it, .. } = it { let _: * const bool = it; } } }
promise! { "record::Options.max_pause": fn check (it: &updraft_record::Options) { if let updraft_record::Options { max_pause: it, .. } = it { let _: * const Option<std::time::Duration> = it; } } }
promise! { "record::Options.only": fn check (it: &updraft_record::Options) { if let updraft_record::Options { only: it, .. } = it { let _: * const Option<std::path::PathBuf> = it; } } }
promise! { "record::Options.output": fn check (it: &updraft_record::Options) { if let updraft_record::Options { output: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "record::Options.overhead_percent": fn check (it: &updraft_record::Options) { if let updraft_record::Options { overhead_percent: it, .. } = it { let _: * const Option<f64> = it; } } }
promise! { "record::Options.preferred": fn check (it: &updraft_record::Options) { if let updraft_record::Options { preferred: it, .. } = it { let _: * const Option<updraft_record::Source> = it; } } }
promise! { "record::Options.source": fn check (it: &updraft_record::Options) { if let updraft_record::Options { source: it, .. } = it { let _: * const Option<updraft_record::Source> = it; } } }
promise! { "record::Options.wanted_branches": fn check (it: &updraft_record::Options) { if let updraft_record::Options { wanted_branches: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "record::Options::new": fn check (a0: impl Into<std::path::PathBuf>) -> updraft_record::Options {<updraft_record::Options>::new (a0) } }
promise! { "record::Source is Clone": fn check () where updraft_record::Source: Clone { } }
promise! { "record::Source is Copy": fn check () where updraft_record::Source: Copy { } }
promise! { "record::Source is Debug": fn check () where updraft_record::Source: std::fmt::Debug { } }
promise! { "record::Source is Display": fn check () where updraft_record::Source: std::fmt::Display { } }
promise! { "record::Source is Eq": fn check () where updraft_record::Source: Eq { } }
promise! { "record::Source is PartialEq": fn check () where updraft_record::Source: PartialEq { } }
promise! { "record::Source on threads": fn check () where updraft_record::Source: Send + Sync { } }
promise! { "record::Source": fn check (_: &updraft_record::Source) { } }
promise! { "record::Source::ALL": fn check () { let _: &[updraft_record::Source] = const {<updraft_record::Source>::ALL }; } }
promise! { "record::Source::Hardware has 0 fields": fn check () { let _: updraft_record::Source = updraft_record::Source::Hardware; } }
promise! { "record::Source::LookAhead has 0 fields": fn check () { let _: updraft_record::Source = updraft_record::Source::LookAhead; } }
promise! { "record::Source::Timer has 0 fields": fn check () { let _: updraft_record::Source = updraft_record::Source::Timer; } }
promise! { "record::Stops is Clone": fn check () where updraft_record::Stops: Clone { } }
promise! { "record::Stops is Debug": fn check () where updraft_record::Stops: std::fmt::Debug { } }
promise! { "record::Stops is Default": fn check () where updraft_record::Stops: Default { } }
promise! { "record::Stops on threads": fn check () where updraft_record::Stops: Send + Sync { } }
promise! { "record::Stops": fn check (_: &updraft_record::Stops) { } }
promise! { "record::Stops.cut_bursts": fn check (it: &updraft_record::Stops) { if let updraft_record::Stops { cut_bursts: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Stops.early_end_reason": fn check (it: &updraft_record::Stops) { if let updraft_record::Stops { early_end_reason: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "record::Stops.early_ends": fn check (it: &updraft_record::Stops) { if let updraft_record::Stops { early_ends: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Stops.interrupts": fn check (it: &updraft_record::Stops) { if let updraft_record::Stops { interrupts: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Stops.longest_pause": fn check (it: &updraft_record::Stops) { if let updraft_record::Stops { longest_pause: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "record::Stops.lost_privileges": fn check (it: &updraft_record::Stops) { if let updraft_record::Stops { lost_privileges: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Stops.no_timer": fn check (it: &updraft_record::Stops) { if let updraft_record::Stops { no_timer: it, .. } = it { let _: * const Option<updraft_record::Unavailable> = it; } } }
promise! { "record::Stops.repaired_calls": fn check (it: &updraft_record::Stops) { if let updraft_record::Stops { repaired_calls: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Stops.total": fn check (it: &updraft_record::Stops) { if let updraft_record::Stops { total: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Stops::RISK_OF_INTERRUPTS": fn check () { let _: &str = const {<updraft_record::Stops>::RISK_OF_INTERRUPTS }; } }
promise! { "record::Summary is Clone": fn check () where updraft_record::Summary: Clone { } }
promise! { "record::Summary is Debug": fn check () where updraft_record::Summary: std::fmt::Debug { } }
promise! { "record::Summary on threads": fn check () where updraft_record::Summary: Send + Sync { } }
promise! { "record::Summary": fn check (_: &updraft_record::Summary) { } }
promise! { "record::Summary.branches": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { branches: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Summary.burst_ends": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { burst_ends: it, .. } = it { let _: * const Vec<(String, u64)> = it; } } }
promise! { "record::Summary.cost": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { cost: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "record::Summary.cpu_time": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { cpu_time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "record::Summary.elapsed": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { elapsed: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "record::Summary.held": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { held: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "record::Summary.interrupted": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { interrupted: it, .. } = it { let _: * const bool = it; } } }
promise! { "record::Summary.lost_records": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { lost_records: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Summary.main_binary": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { main_binary: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "record::Summary.passed_over": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { passed_over: it, .. } = it { let _: * const Vec<updraft_record::Unavailable> = it; } } }
promise! { "record::Summary.processes": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { processes: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Summary.samples": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { samples: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Summary.shortfall": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { shortfall: it, .. } = it { let _: * const Option<u64> = it; } } }
promise! { "record::Summary.source": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { source: it, .. } = it { let _: * const updraft_record::Source = it; } } }
promise! { "record::Summary.status": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { status: it, .. } = it { let _: * const Option<std::process::ExitStatus> = it; } } }
promise! { "record::Summary.stops": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { stops: it, .. } = it { let _: * const Option<updraft_record::Stops> = it; } } }
promise! { "record::Summary.threads": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { threads: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Summary.unseen_share": fn check (it: &updraft_record::Summary) { if let updraft_record::Summary { unseen_share: it, .. } = it { let _: * const f64 = it; } } }
promise! { "record::Summary::overhead_percent": fn check<'this> (a0: &'this updraft_record::Summary) -> f64 {<updraft_record::Summary>::overhead_percent (a0) } }
promise! { "record::Summary::warnings": fn check<'this> (a0: &'this updraft_record::Summary) -> Vec<updraft_record::Warning> {<updraft_record::Summary>::warnings (a0) } }
promise! { "record::Unavailable is Clone": fn check () where updraft_record::Unavailable: Clone { } }
promise! { "record::Unavailable is Debug": fn check () where updraft_record::Unavailable: std::fmt::Debug { } }
promise! { "record::Unavailable is Error": fn check () where updraft_record::Unavailable: std::error::Error { } }
promise! { "record::Unavailable on threads": fn check () where updraft_record::Unavailable: Send + Sync { } }
promise! { "record::Unavailable": fn check (_: &updraft_record::Unavailable) { } }
promise! { "record::Unavailable.kind": fn check (it: &updraft_record::Unavailable) { if let updraft_record::Unavailable { kind: it, .. } = it { let _: * const updraft_record::Source = it; } } }
promise! { "record::Unavailable.reason": fn check (it: &updraft_record::Unavailable) { if let updraft_record::Unavailable { reason: it, .. } = it { let _: * const String = it; } } }
promise! { "record::Unavailable.remedy": fn check (it: &updraft_record::Unavailable) { if let updraft_record::Unavailable { remedy: it, .. } = it { let _: * const String = it; } } }
promise! { "record::Warning is Clone": fn check () where updraft_record::Warning: Clone { } }
promise! { "record::Warning is Debug": fn check () where updraft_record::Warning: std::fmt::Debug { } }
promise! { "record::Warning is Display": fn check () where updraft_record::Warning: std::fmt::Display { } }
promise! { "record::Warning is PartialEq": fn check () where updraft_record::Warning: PartialEq { } }
promise! { "record::Warning on threads": fn check () where updraft_record::Warning: Send + Sync { } }
promise! { "record::Warning": fn check (_: &updraft_record::Warning) { } }
promise! { "record::Warning::EarlyEnds": fn check (it: &updraft_record::Warning) { if let updraft_record::Warning::EarlyEnds { .. } = it { } } }
promise! { "record::Warning::EarlyEnds.reason": fn check (it: &updraft_record::Warning) { if let updraft_record::Warning::EarlyEnds { reason: it, .. } = it { let _: * const String = it; } } }
promise! { "record::Warning::EarlyEnds.share": fn check (it: &updraft_record::Warning) { if let updraft_record::Warning::EarlyEnds { share: it, .. } = it { let _: * const f64 = it; } } }
promise! { "record::Warning::LostPrivileges has 1 fields": fn check () { let _: updraft_record::Warning = updraft_record::Warning::LostPrivileges (any ()); } }
promise! { "record::Warning::LostPrivileges.0": fn check (it: &updraft_record::Warning) { if let updraft_record::Warning::LostPrivileges { 0: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::Warning::LostRecords has 1 fields": fn check () { let _: updraft_record::Warning = updraft_record::Warning::LostRecords (any ()); } }
promise! { "record::Warning::LostRecords.0": fn check (it: &updraft_record::Warning) { if let updraft_record::Warning::LostRecords { 0: it, .. } = it { let _: * const u64 = it; } } }
promise! { "record::attach": fn check (a0: u32, a1: Option<std::time::Duration>, a2: &updraft_record::Options) -> Result<updraft_record::Summary, updraft_record::Error> { updraft_record::attach (a0, a1, a2) } }
promise! { "record::check": fn check (a0: updraft_record::Source) -> Result<(), updraft_record::Unavailable> { updraft_record::check (a0) } }
promise! { "record::check_attaching": fn check (a0: updraft_record::Source) -> Result<(), updraft_record::Unavailable> { updraft_record::check_attaching (a0) } }
promise! { "record::record": fn check (a0: std::process::Command, a1: &updraft_record::Options) -> Result<updraft_record::Summary, updraft_record::Error> { updraft_record::record (a0, a1) } }
promise! { "record::rehearse": fn check () -> Result<updraft_record::Summary, updraft_record::Error> { updraft_record::rehearse () } }
promise! { "report::Column is Debug": fn check () where updraft_report::Column: std::fmt::Debug { } }
promise! { "report::Column is Serialize": fn check () where updraft_report::Column: serde::Serialize { } }
promise! { "report::Column on threads": fn check () where updraft_report::Column: Send + Sync { } }
promise! { "report::Column": fn check (_: &updraft_report::Column) { } }
promise! { "report::Column.heading": fn check (it: &updraft_report::Column) { if let updraft_report::Column { heading: it, .. } = it { let _: * const String = it; } } }
promise! { "report::Column.kind": fn check (it: &updraft_report::Column) { if let updraft_report::Column { kind: it, .. } = it { let _: * const updraft_report::Kind = it; } } }
promise! { "report::Column::new": fn check (a0: impl Into<String>, a1: updraft_report::Kind) -> updraft_report::Column {<updraft_report::Column>::new (a0, a1) } }
promise! { "report::Kind is Clone": fn check () where updraft_report::Kind: Clone { } }
promise! { "report::Kind is Copy": fn check () where updraft_report::Kind: Copy { } }
promise! { "report::Kind is Debug": fn check () where updraft_report::Kind: std::fmt::Debug { } }
promise! { "report::Kind is Eq": fn check () where updraft_report::Kind: Eq { } }
promise! { "report::Kind is PartialEq": fn check () where updraft_report::Kind: PartialEq { } }
promise! { "report::Kind is Serialize": fn check () where updraft_report::Kind: serde::Serialize { } }
promise! { "report::Kind on threads": fn check () where updraft_report::Kind: Send + Sync { } }
promise! { "report::Kind": fn check (_: &updraft_report::Kind) { } }
promise! { "report::Kind::Group has 0 fields": fn check () { let _: updraft_report::Kind = updraft_report::Kind::Group; } }
promise! { "report::Kind::Name has 0 fields": fn check () { let _: updraft_report::Kind = updraft_report::Kind::Name; } }
promise! { "report::Kind::Number has 0 fields": fn check () { let _: updraft_report::Kind = updraft_report::Kind::Number; } }
promise! { "report::Kind::Position has 0 fields": fn check () { let _: updraft_report::Kind = updraft_report::Kind::Position; } }
promise! { "report::Kind::Text has 0 fields": fn check () { let _: updraft_report::Kind = updraft_report::Kind::Text; } }
promise! { "report::Page is Debug": fn check () where updraft_report::Page: std::fmt::Debug { } }
promise! { "report::Page is Default": fn check () where updraft_report::Page: Default { } }
promise! { "report::Page is Serialize": fn check () where updraft_report::Page: serde::Serialize { } }
promise! { "report::Page on threads": fn check () where updraft_report::Page: Send + Sync { } }
promise! { "report::Page": fn check (_: &updraft_report::Page) { } }
promise! { "report::Page.findings": fn check (it: &updraft_report::Page) { if let updraft_report::Page { findings: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "report::Page.notes": fn check (it: &updraft_report::Page) { if let updraft_report::Page { notes: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "report::Page.tables": fn check (it: &updraft_report::Page) { if let updraft_report::Page { tables: it, .. } = it { let _: * const Vec<updraft_report::Table> = it; } } }
promise! { "report::Page.title": fn check (it: &updraft_report::Page) { if let updraft_report::Page { title: it, .. } = it { let _: * const String = it; } } }
promise! { "report::Page.warnings": fn check (it: &updraft_report::Page) { if let updraft_report::Page { warnings: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "report::Page::add_execution": fn check<'this> (a0: &'this mut updraft_report::Page, a1: &updraft_report::execution::Execution) {<updraft_report::Page>::add_execution (a0, a1) } }
promise! { "report::Page::add_timeline": fn check<'this> (a0: &'this mut updraft_report::Page, a1: &updraft_jit::Log) {<updraft_report::Page>::add_timeline (a0, a1) } }
promise! { "report::Page::new": fn check (a0: impl Into<String>, a1: impl Into<String>) -> updraft_report::Page {<updraft_report::Page>::new (a0, a1) } }
promise! { "report::Page::of_layout": fn check (a0: &updraft_binary::Binary, a1: &updraft_propeller::Outline, a2: &updraft_propeller::Report) -> updraft_report::Page {<updraft_report::Page>::of_layout (a0, a1, a2) } }
promise! { "report::Page::to_html": fn check<'this> (a0: &'this updraft_report::Page) -> String {<updraft_report::Page>::to_html (a0) } }
promise! { "report::Table is Debug": fn check () where updraft_report::Table: std::fmt::Debug { } }
promise! { "report::Table is Serialize": fn check () where updraft_report::Table: serde::Serialize { } }
promise! { "report::Table on threads": fn check () where updraft_report::Table: Send + Sync { } }
promise! { "report::Table": fn check (_: &updraft_report::Table) { } }
promise! { "report::Table.columns": fn check (it: &updraft_report::Table) { if let updraft_report::Table { columns: it, .. } = it { let _: * const Vec<updraft_report::Column> = it; } } }
promise! { "report::Table.rows": fn check (it: &updraft_report::Table) { if let updraft_report::Table { rows: it, .. } = it { let _: * const Vec<Vec<String>> = it; } } }
promise! { "report::Table.title": fn check (it: &updraft_report::Table) { if let updraft_report::Table { title: it, .. } = it { let _: * const String = it; } } }
promise! { "report::Table::new": fn check (a0: impl Into<String>, a1: Vec<updraft_report::Column>, a2: Vec<Vec<String>>) -> updraft_report::Table {<updraft_report::Table>::new (a0, a1, a2) } }
promise! { "report::Table::without_empty_columns": fn check (a0: updraft_report::Table) -> updraft_report::Table {<updraft_report::Table>::without_empty_columns (a0) } }
promise! { "report::execution::Excerpt is Debug": fn check () where updraft_report::execution::Excerpt: std::fmt::Debug { } }
promise! { "report::execution::Excerpt is Default": fn check () where updraft_report::execution::Excerpt: Default { } }
promise! { "report::execution::Excerpt is Serialize": fn check () where updraft_report::execution::Excerpt: serde::Serialize { } }
promise! { "report::execution::Excerpt on threads": fn check () where updraft_report::execution::Excerpt: Send + Sync { } }
promise! { "report::execution::Excerpt": fn check (_: &updraft_report::execution::Excerpt) { } }
promise! { "report::execution::Excerpt.file": fn check (it: &updraft_report::execution::Excerpt) { if let updraft_report::execution::Excerpt { file: it, .. } = it { let _: * const usize = it; } } }
promise! { "report::execution::Excerpt.is_inlined": fn check (it: &updraft_report::execution::Excerpt) { if let updraft_report::execution::Excerpt { is_inlined: it, .. } = it { let _: * const bool = it; } } }
promise! { "report::execution::Excerpt.lines": fn check (it: &updraft_report::execution::Excerpt) { if let updraft_report::execution::Excerpt { lines: it, .. } = it { let _: * const Vec<(u32, f32)> = it; } } }
promise! { "report::execution::Execution is Debug": fn check () where updraft_report::execution::Execution: std::fmt::Debug { } }
promise! { "report::execution::Execution is Default": fn check () where updraft_report::execution::Execution: Default { } }
promise! { "report::execution::Execution on threads": fn check () where updraft_report::execution::Execution: Send + Sync { } }
promise! { "report::execution::Execution": fn check (_: &updraft_report::execution::Execution) { } }
promise! { "report::execution::Execution.files": fn check (it: &updraft_report::execution::Execution) { if let updraft_report::execution::Execution { files: it, .. } = it { let _: * const Vec<updraft_report::execution::SourceFile> = it; } } }
promise! { "report::execution::Execution.functions": fn check (it: &updraft_report::execution::Execution) { if let updraft_report::execution::Execution { functions: it, .. } = it { let _: * const Vec<updraft_report::execution::Function> = it; } } }
promise! { "report::execution::Execution.stacks": fn check (it: &updraft_report::execution::Execution) { if let updraft_report::execution::Execution { stacks: it, .. } = it { let _: * const updraft_report::execution::Stacks = it; } } }
promise! { "report::execution::Frame is Clone": fn check () where updraft_report::execution::Frame: Clone { } }
promise! { "report::execution::Frame is Debug": fn check () where updraft_report::execution::Frame: std::fmt::Debug { } }
promise! { "report::execution::Frame is Eq": fn check () where updraft_report::execution::Frame: Eq { } }
promise! { "report::execution::Frame is Hash": fn check () where updraft_report::execution::Frame: std::hash::Hash { } }
promise! { "report::execution::Frame is PartialEq": fn check () where updraft_report::execution::Frame: PartialEq { } }
promise! { "report::execution::Frame on threads": fn check () where updraft_report::execution::Frame: Send + Sync { } }
promise! { "report::execution::Frame": fn check (_: &updraft_report::execution::Frame) { } }
promise! { "report::execution::Frame::Function has 1 fields": fn check () { let _: updraft_report::execution::Frame = updraft_report::execution::Frame::Function (any ()); } }
promise! { "report::execution::Frame::Function.0": fn check (it: &updraft_report::execution::Frame) { if let updraft_report::execution::Frame::Function { 0: it, .. } = it { let _: * const usize = it; } } }
promise! { "report::execution::Frame::Inlined has 1 fields": fn check () { let _: updraft_report::execution::Frame = updraft_report::execution::Frame::Inlined (any ()); } }
promise! { "report::execution::Frame::Inlined.0": fn check (it: &updraft_report::execution::Frame) { if let updraft_report::execution::Frame::Inlined { 0: it, .. } = it { let _: * const String = it; } } }
promise! { "report::execution::Frame::Other has 1 fields": fn check () { let _: updraft_report::execution::Frame = updraft_report::execution::Frame::Other (any ()); } }
promise! { "report::execution::Frame::Other.0": fn check (it: &updraft_report::execution::Frame) { if let updraft_report::execution::Frame::Other { 0: it, .. } = it { let _: * const String = it; } } }
promise! { "report::execution::FrameId is Clone": fn check () where updraft_report::execution::FrameId: Clone { } }
promise! { "report::execution::FrameId is Copy": fn check () where updraft_report::execution::FrameId: Copy { } }
promise! { "report::execution::FrameId is Debug": fn check () where updraft_report::execution::FrameId: std::fmt::Debug { } }
promise! { "report::execution::FrameId is Eq": fn check () where updraft_report::execution::FrameId: Eq { } }
promise! { "report::execution::FrameId is Hash": fn check () where updraft_report::execution::FrameId: std::hash::Hash { } }
promise! { "report::execution::FrameId is PartialEq": fn check () where updraft_report::execution::FrameId: PartialEq { } }
promise! { "report::execution::FrameId on threads": fn check () where updraft_report::execution::FrameId: Send + Sync { } }
promise! { "report::execution::FrameId": fn check (_: &updraft_report::execution::FrameId) { } }
promise! { "report::execution::Function is Debug": fn check () where updraft_report::execution::Function: std::fmt::Debug { } }
promise! { "report::execution::Function is Default": fn check () where updraft_report::execution::Function: Default { } }
promise! { "report::execution::Function on threads": fn check () where updraft_report::execution::Function: Send + Sync { } }
promise! { "report::execution::Function": fn check (_: &updraft_report::execution::Function) { } }
promise! { "report::execution::Function.calls": fn check (it: &updraft_report::execution::Function) { if let updraft_report::execution::Function { calls: it, .. } = it { let _: * const u64 = it; } } }
promise! { "report::execution::Function.entry": fn check (it: &updraft_report::execution::Function) { if let updraft_report::execution::Function { entry: it, .. } = it { let _: * const Option<updraft_binary::LinkAddress> = it; } } }
promise! { "report::execution::Function.excerpts": fn check (it: &updraft_report::execution::Function) { if let updraft_report::execution::Function { excerpts: it, .. } = it { let _: * const Vec<updraft_report::execution::Excerpt> = it; } } }
promise! { "report::execution::Function.library": fn check (it: &updraft_report::execution::Function) { if let updraft_report::execution::Function { library: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "report::execution::Function.name": fn check (it: &updraft_report::execution::Function) { if let updraft_report::execution::Function { name: it, .. } = it { let _: * const String = it; } } }
promise! { "report::execution::Function.share": fn check (it: &updraft_report::execution::Function) { if let updraft_report::execution::Function { share: it, .. } = it { let _: * const f64 = it; } } }
promise! { "report::execution::Function.source": fn check (it: &updraft_report::execution::Function) { if let updraft_report::execution::Function { source: it, .. } = it { let _: * const String = it; } } }
promise! { "report::execution::SourceFile is Debug": fn check () where updraft_report::execution::SourceFile: std::fmt::Debug { } }
promise! { "report::execution::SourceFile is Default": fn check () where updraft_report::execution::SourceFile: Default { } }
promise! { "report::execution::SourceFile is Serialize": fn check () where updraft_report::execution::SourceFile: serde::Serialize { } }
promise! { "report::execution::SourceFile on threads": fn check () where updraft_report::execution::SourceFile: Send + Sync { } }
promise! { "report::execution::SourceFile": fn check (_: &updraft_report::execution::SourceFile) { } }
promise! { "report::execution::SourceFile.lines": fn check (it: &updraft_report::execution::SourceFile) { if let updraft_report::execution::SourceFile { lines: it, .. } = it { let _: * const std::collections::BTreeMap<u32, String> = it; } } }
promise! { "report::execution::SourceFile.name": fn check (it: &updraft_report::execution::SourceFile) { if let updraft_report::execution::SourceFile { name: it, .. } = it { let _: * const String = it; } } }
promise! { "report::execution::SourceFile.remark": fn check (it: &updraft_report::execution::SourceFile) { if let updraft_report::execution::SourceFile { remark: it, .. } = it { let _: * const String = it; } } }
promise! { "report::execution::Stacks is Debug": fn check () where updraft_report::execution::Stacks: std::fmt::Debug { } }
promise! { "report::execution::Stacks is Default": fn check () where updraft_report::execution::Stacks: Default { } }
promise! { "report::execution::Stacks on threads": fn check () where updraft_report::execution::Stacks: Send + Sync { } }
promise! { "report::execution::Stacks": fn check (_: &updraft_report::execution::Stacks) { } }
promise! { "report::execution::Stacks.unit": fn check (it: &updraft_report::execution::Stacks) { if let updraft_report::execution::Stacks { unit: it, .. } = it { let _: * const String = it; } } }
promise! { "report::execution::Stacks::add": fn check<'this> (a0: &'this mut updraft_report::execution::Stacks, a1: &[updraft_report::execution::FrameId], a2: u64, a3: u64) {<updraft_report::execution::Stacks>::add (a0, a1, a2, a3) } }
promise! { "report::execution::Stacks::id": fn check<'this> (a0: &'this mut updraft_report::execution::Stacks, a1: updraft_report::execution::Frame) -> updraft_report::execution::FrameId {<updraft_report::execution::Stacks>::id (a0, a1) } }
promise! { "runtime::Clock is Clone": fn check () where updraft_runtime::Clock: Clone { } }
promise! { "runtime::Clock is Debug": fn check () where updraft_runtime::Clock: std::fmt::Debug { } }
promise! { "runtime::Clock is Default": fn check () where updraft_runtime::Clock: Default { } }
promise! { "runtime::Clock on threads": fn check () where updraft_runtime::Clock: Send + Sync { } }
promise! { "runtime::Clock": fn check (_: &updraft_runtime::Clock) { } }
promise! { "runtime::Clock::new": fn check (a0: impl Fn () -> std::time::Duration + Send + Sync + 'static) -> updraft_runtime::Clock {<updraft_runtime::Clock>::new (a0) } }
promise! { "runtime::DEFAULT_SIGNAL": const _: i32 = updraft_runtime::DEFAULT_SIGNAL; }
promise! { "runtime::Error is Debug": fn check () where updraft_runtime::Error: std::fmt::Debug { } }
promise! { "runtime::Error is Error": fn check () where updraft_runtime::Error: std::error::Error { } }
promise! { "runtime::Error is From<FileError>": fn check () where updraft_runtime::Error: From<updraft_io::FileError> { } }
promise! { "runtime::Error on threads": fn check () where updraft_runtime::Error: Send + Sync { } }
promise! { "runtime::Error": fn check (_: &updraft_runtime::Error) { } }
promise! { "runtime::Error::File has 1 fields": fn check () { let _: updraft_runtime::Error = updraft_runtime::Error::File (any ()); } }
promise! { "runtime::Error::File.0": fn check (it: &updraft_runtime::Error) { if let updraft_runtime::Error::File { 0: it, .. } = it { let _: * const updraft_io::FileError = it; } } }
promise! { "runtime::Error::Invalid has 1 fields": fn check () { let _: updraft_runtime::Error = updraft_runtime::Error::Invalid (any ()); } }
promise! { "runtime::Error::Invalid.0": fn check (it: &updraft_runtime::Error) { if let updraft_runtime::Error::Invalid { 0: it, .. } = it { let _: * const String = it; } } }
promise! { "runtime::Error::Refused has 2 fields": fn check () { let _: updraft_runtime::Error = updraft_runtime::Error::Refused { path: any (), reason: any () }; } }
promise! { "runtime::Error::Refused.path": fn check (it: &updraft_runtime::Error) { if let updraft_runtime::Error::Refused { path: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "runtime::Error::Refused.reason": fn check (it: &updraft_runtime::Error) { if let updraft_runtime::Error::Refused { reason: it, .. } = it { let _: * const String = it; } } }
promise! { "runtime::Error::System has 2 fields": fn check () { let _: updraft_runtime::Error = updraft_runtime::Error::System { action: any (), cause: any () }; } }
promise! { "runtime::Error::System.action": fn check (it: &updraft_runtime::Error) { if let updraft_runtime::Error::System { action: it, .. } = it { let _: * const &'static str = it; } } }
promise! { "runtime::Error::System.cause": fn check (it: &updraft_runtime::Error) { if let updraft_runtime::Error::System { cause: it, .. } = it { let _: * const std::io::Error = it; } } }
promise! { "runtime::Error::Unusable": fn check (it: &updraft_runtime::Error) { if let updraft_runtime::Error::Unusable { .. } = it { } } }
promise! { "runtime::Error::Unusable.path": fn check (it: &updraft_runtime::Error) { if let updraft_runtime::Error::Unusable { path: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "runtime::Error::Unusable.problem": fn check (it: &updraft_runtime::Error) { if let updraft_runtime::Error::Unusable { problem: it, .. } = it { let _: * const updraft_runtime::Problem = it; } } }
promise! { "runtime::Error::Unusable.reason": fn check (it: &updraft_runtime::Error) { if let updraft_runtime::Error::Unusable { reason: it, .. } = it { let _: * const String = it; } } }
promise! { "runtime::InlineCache is Clone": fn check<T> () where T: Clone { fn needs<T> () where T: Clone, updraft_runtime::InlineCache<T>: Clone { } needs::<T> (); } }
promise! { "runtime::InlineCache is Debug": fn check<T> () where T: std::fmt::Debug { fn needs<T> () where T: std::fmt::Debug, updraft_runtime::InlineCache<T>: std::fmt::Debug { } needs::<T> (); } }
promise! { "runtime::InlineCache is Eq": fn check<T> () where T: Eq { fn needs<T> () where T: Eq, updraft_runtime::InlineCache<T>: Eq { } needs::<T> (); } }
promise! { "runtime::InlineCache is PartialEq": fn check<T> () where T: PartialEq { fn needs<T> () where T: PartialEq, updraft_runtime::InlineCache<T>: PartialEq { } needs::<T> (); } }
promise! { "runtime::InlineCache on threads": fn check<T> () where T: Send + Sync { fn needs<T> () where T: Send + Sync, updraft_runtime::InlineCache<T>: Send + Sync { } needs::<T> (); } }
promise! { "runtime::InlineCache": fn check<T> (_: &updraft_runtime::InlineCache<T>) { } }
promise! { "runtime::InlineCache.entries": fn check<T> (it: &updraft_runtime::InlineCache<T>) { if let updraft_runtime::InlineCache { entries: it, .. } = it { let _: * const Vec<T> = it; } } }
promise! { "runtime::InlineCache.is_incomplete": fn check<T> (it: &updraft_runtime::InlineCache<T>) { if let updraft_runtime::InlineCache { is_incomplete: it, .. } = it { let _: * const bool = it; } } }
promise! { "runtime::InlineCache.is_megamorphic": fn check<T> (it: &updraft_runtime::InlineCache<T>) { if let updraft_runtime::InlineCache { is_megamorphic: it, .. } = it { let _: * const bool = it; } } }
promise! { "runtime::Problem is Clone": fn check () where updraft_runtime::Problem: Clone { } }
promise! { "runtime::Problem is Copy": fn check () where updraft_runtime::Problem: Copy { } }
promise! { "runtime::Problem is Debug": fn check () where updraft_runtime::Problem: std::fmt::Debug { } }
promise! { "runtime::Problem is Eq": fn check () where updraft_runtime::Problem: Eq { } }
promise! { "runtime::Problem is PartialEq": fn check () where updraft_runtime::Problem: PartialEq { } }
promise! { "runtime::Problem on threads": fn check () where updraft_runtime::Problem: Send + Sync { } }
promise! { "runtime::Problem": fn check (_: &updraft_runtime::Problem) { } }
promise! { "runtime::Problem::Damaged has 0 fields": fn check () { let _: updraft_runtime::Problem = updraft_runtime::Problem::Damaged; } }
promise! { "runtime::Problem::Missing has 0 fields": fn check () { let _: updraft_runtime::Problem = updraft_runtime::Problem::Missing; } }
promise! { "runtime::Problem::OtherBuild has 0 fields": fn check () { let _: updraft_runtime::Problem = updraft_runtime::Problem::OtherBuild; } }
promise! { "runtime::Problem::OtherFormat has 0 fields": fn check () { let _: updraft_runtime::Problem = updraft_runtime::Problem::OtherFormat; } }
promise! { "runtime::Problem::Unreadable has 0 fields": fn check () { let _: updraft_runtime::Problem = updraft_runtime::Problem::Unreadable; } }
promise! { "runtime::Problem::Unverified has 0 fields": fn check () { let _: updraft_runtime::Problem = updraft_runtime::Problem::Unverified; } }
promise! { "runtime::SaveObserver": fn check (it: updraft_runtime::SaveObserver) { let _: std::sync::Arc<dyn Fn (Result<&updraft_runtime::Saved, &updraft_runtime::Error>) + Send + Sync> = it; } }
promise! { "runtime::Saved is Clone": fn check () where updraft_runtime::Saved: Clone { } }
promise! { "runtime::Saved is Debug": fn check () where updraft_runtime::Saved: std::fmt::Debug { } }
promise! { "runtime::Saved is Eq": fn check () where updraft_runtime::Saved: Eq { } }
promise! { "runtime::Saved is PartialEq": fn check () where updraft_runtime::Saved: PartialEq { } }
promise! { "runtime::Saved on threads": fn check () where updraft_runtime::Saved: Send + Sync { } }
promise! { "runtime::Saved": fn check (_: &updraft_runtime::Saved) { } }
promise! { "runtime::Saved.bytes": fn check (it: &updraft_runtime::Saved) { if let updraft_runtime::Saved { bytes: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::Saved.discarded": fn check (it: &updraft_runtime::Saved) { if let updraft_runtime::Saved { discarded: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "runtime::Saved.path": fn check (it: &updraft_runtime::Saved) { if let updraft_runtime::Saved { path: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "runtime::Text": fn check (it: updraft_runtime::Text) { let _: updraft_ark::Text = it; } }
promise! { "runtime::dynamic_ap": use updraft_runtime::dynamic_ap; }
promise! { "runtime::jit::BlockUi": fn check (it: updraft_runtime::jit::BlockUi) { let _: updraft_jit::BlockUi = it; } }
promise! { "runtime::jit::Compilation is Clone": fn check<'a> () { fn needs<'a> () where updraft_runtime::jit::Compilation<'a>: Clone { } needs::<> (); } }
promise! { "runtime::jit::Compilation is Copy": fn check<'a> () { fn needs<'a> () where updraft_runtime::jit::Compilation<'a>: Copy { } needs::<> (); } }
promise! { "runtime::jit::Compilation is Debug": fn check<'a> () { fn needs<'a> () where updraft_runtime::jit::Compilation<'a>: std::fmt::Debug { } needs::<> (); } }
promise! { "runtime::jit::Compilation on threads": fn check<'a> () { fn needs<'a> () where updraft_runtime::jit::Compilation<'a>: Send + Sync { } needs::<> (); } }
promise! { "runtime::jit::Compilation": fn check<'a> (_: &updraft_runtime::jit::Compilation<'a>) { } }
promise! { "runtime::jit::Compilation.code_size": fn check<'a> (it: &updraft_runtime::jit::Compilation<'a>) { if let updraft_runtime::jit::Compilation { code_size: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::jit::Compilation.jit_time": fn check<'a> (it: &updraft_runtime::jit::Compilation<'a>) { if let updraft_runtime::jit::Compilation { jit_time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "runtime::jit::Compilation.main_time": fn check<'a> (it: &updraft_runtime::jit::Compilation<'a>) { if let updraft_runtime::jit::Compilation { main_time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "runtime::jit::Compilation.method": fn check<'a> (it: &updraft_runtime::jit::Compilation<'a>) { if let updraft_runtime::jit::Compilation { method: it, .. } = it { let _: * const &'a str = it; } } }
promise! { "runtime::jit::Compilation.tier": fn check<'a> (it: &updraft_runtime::jit::Compilation<'a>) { if let updraft_runtime::jit::Compilation { tier: it, .. } = it { let _: * const updraft_jit::Tier = it; } } }
promise! { "runtime::jit::Compilation::new": fn check<'a> (a0: updraft_jit::Tier, a1: &'a str, a2: std::time::Duration) -> updraft_runtime::jit::Compilation<'a> {<updraft_runtime::jit::Compilation<'a>>::new (a0, a1, a2) } }
promise! { "runtime::jit::Diagnostics is Drop": fn check () where updraft_runtime::jit::Diagnostics: Drop { } }
promise! { "runtime::jit::Diagnostics on threads": fn check () where updraft_runtime::jit::Diagnostics: Send + Sync { } }
promise! { "runtime::jit::Diagnostics": fn check (_: &updraft_runtime::jit::Diagnostics) { } }
promise! { "runtime::jit::Diagnostics::check_failed": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: &str, a2: &str, a3: &str) {<updraft_runtime::jit::Diagnostics>::check_failed (a0, a1, a2, a3) } }
promise! { "runtime::jit::Diagnostics::compiled": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: &updraft_runtime::jit::Compilation<'_>) {<updraft_runtime::jit::Diagnostics>::compiled (a0, a1) } }
promise! { "runtime::jit::Diagnostics::deopt": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics) {<updraft_runtime::jit::Diagnostics>::deopt (a0) } }
promise! { "runtime::jit::Diagnostics::dump_bytecode": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: &str, a2: impl IntoIterator<Item = impl Into<String>>) -> Result<(), updraft_runtime::Error> {<updraft_runtime::jit::Diagnostics>::dump_bytecode (a0, a1, a2) } }
promise! { "runtime::jit::Diagnostics::enter": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: &str) {<updraft_runtime::jit::Diagnostics>::enter (a0, a1) } }
promise! { "runtime::jit::Diagnostics::exit": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: &str) {<updraft_runtime::jit::Diagnostics>::exit (a0, a1) } }
promise! { "runtime::jit::Diagnostics::failed": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: updraft_jit::Tier, a2: &str, a3: std::time::Duration) {<updraft_runtime::jit::Diagnostics>::failed (a0, a1, a2, a3) } }
promise! { "runtime::jit::Diagnostics::flush": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics) -> std::io::Result<()> {<updraft_runtime::jit::Diagnostics>::flush (a0) } }
promise! { "runtime::jit::Diagnostics::invalidated": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: &str, a2: &str) {<updraft_runtime::jit::Diagnostics>::invalidated (a0, a1, a2) } }
promise! { "runtime::jit::Diagnostics::lock_wait": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: std::time::Duration) {<updraft_runtime::jit::Diagnostics>::lock_wait (a0, a1) } }
promise! { "runtime::jit::Diagnostics::new": fn check (a0: updraft_runtime::jit::Options) -> updraft_runtime::jit::Diagnostics {<updraft_runtime::jit::Diagnostics>::new (a0) } }
promise! { "runtime::jit::Diagnostics::open_metrics": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics) -> String {<updraft_runtime::jit::Diagnostics>::open_metrics (a0) } }
promise! { "runtime::jit::Diagnostics::queued": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: updraft_jit::Tier, a2: &str, a3: u64, a4: std::time::Duration) {<updraft_runtime::jit::Diagnostics>::queued (a0, a1, a2, a3, a4) } }
promise! { "runtime::jit::Diagnostics::set_dump": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: bool) {<updraft_runtime::jit::Diagnostics>::set_dump (a0, a1) } }
promise! { "runtime::jit::Diagnostics::skipped": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: updraft_jit::Tier, a2: &str, a3: u64, a4: &str) {<updraft_runtime::jit::Diagnostics>::skipped (a0, a1, a2, a3, a4) } }
promise! { "runtime::jit::Diagnostics::totals": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics) -> updraft_runtime::jit::Totals {<updraft_runtime::jit::Diagnostics>::totals (a0) } }
promise! { "runtime::jit::Diagnostics::trigger": fn check<'this> (a0: &'this updraft_runtime::jit::Diagnostics, a1: updraft_jit::Tier) {<updraft_runtime::jit::Diagnostics>::trigger (a0, a1) } }
promise! { "runtime::jit::Event": fn check (it: updraft_runtime::jit::Event) { let _: updraft_jit::Event = it; } }
promise! { "runtime::jit::Level": fn check (it: updraft_runtime::jit::Level) { let _: updraft_jit::Level = it; } }
promise! { "runtime::jit::Options on threads": fn check () where updraft_runtime::jit::Options: Send + Sync { } }
promise! { "runtime::jit::Options": fn check (_: &updraft_runtime::jit::Options) { } }
promise! { "runtime::jit::Options.bundle": fn check (it: &updraft_runtime::jit::Options) { if let updraft_runtime::jit::Options { bundle: it, .. } = it { let _: * const String = it; } } }
promise! { "runtime::jit::Options.clock": fn check (it: &updraft_runtime::jit::Options) { if let updraft_runtime::jit::Options { clock: it, .. } = it { let _: * const updraft_runtime::Clock = it; } } }
promise! { "runtime::jit::Options.dump_folder": fn check (it: &updraft_runtime::jit::Options) { if let updraft_runtime::jit::Options { dump_folder: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "runtime::jit::Options.method_lines": fn check (it: &updraft_runtime::jit::Options) { if let updraft_runtime::jit::Options { method_lines: it, .. } = it { let _: * const bool = it; } } }
promise! { "runtime::jit::Options.pid": fn check (it: &updraft_runtime::jit::Options) { if let updraft_runtime::jit::Options { pid: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::jit::Options.sinks": fn check (it: &updraft_runtime::jit::Options) { if let updraft_runtime::jit::Options { sinks: it, .. } = it { let _: * const Vec<updraft_runtime::jit::Sink> = it; } } }
promise! { "runtime::jit::Options.start": fn check (it: &updraft_runtime::jit::Options) { if let updraft_runtime::jit::Options { start: it, .. } = it { let _: * const std::time::SystemTime = it; } } }
promise! { "runtime::jit::Options::new": fn check (a0: impl Into<String>) -> updraft_runtime::jit::Options {<updraft_runtime::jit::Options>::new (a0) } }
promise! { "runtime::jit::Origin": fn check (it: updraft_runtime::jit::Origin) { let _: updraft_jit::Origin = it; } }
promise! { "runtime::jit::Sink on threads": fn check () where updraft_runtime::jit::Sink: Send + Sync { } }
promise! { "runtime::jit::Sink": fn check (_: &updraft_runtime::jit::Sink) { } }
promise! { "runtime::jit::Sink::console": fn check (a0: impl std::io::Write + Send + 'static) -> updraft_runtime::jit::Sink {<updraft_runtime::jit::Sink>::console (a0) } }
promise! { "runtime::jit::Sink::hilog": fn check (a0: impl std::io::Write + Send + 'static) -> updraft_runtime::jit::Sink {<updraft_runtime::jit::Sink>::hilog (a0) } }
promise! { "runtime::jit::Sink::new": fn check (a0: impl Fn (&updraft_jit::Event, &updraft_jit::Origin) -> std::io::Result<()> + Send + Sync + 'static) -> updraft_runtime::jit::Sink {<updraft_runtime::jit::Sink>::new (a0) } }
promise! { "runtime::jit::Sink::open_metrics_file": fn check (a0: impl AsRef<std::path::Path>) -> Result<updraft_runtime::jit::Sink, updraft_runtime::Error> {<updraft_runtime::jit::Sink>::open_metrics_file (a0) } }
promise! { "runtime::jit::Sink::system_events": fn check (a0: impl std::io::Write + Send + 'static) -> updraft_runtime::jit::Sink {<updraft_runtime::jit::Sink>::system_events (a0) } }
promise! { "runtime::jit::Stats": fn check (it: updraft_runtime::jit::Stats) { let _: updraft_jit::Stats = it; } }
promise! { "runtime::jit::Tier": fn check (it: updraft_runtime::jit::Tier) { let _: updraft_jit::Tier = it; } }
promise! { "runtime::jit::Totals is Clone": fn check () where updraft_runtime::jit::Totals: Clone { } }
promise! { "runtime::jit::Totals is Copy": fn check () where updraft_runtime::jit::Totals: Copy { } }
promise! { "runtime::jit::Totals is Debug": fn check () where updraft_runtime::jit::Totals: std::fmt::Debug { } }
promise! { "runtime::jit::Totals is Default": fn check () where updraft_runtime::jit::Totals: Default { } }
promise! { "runtime::jit::Totals is Eq": fn check () where updraft_runtime::jit::Totals: Eq { } }
promise! { "runtime::jit::Totals is PartialEq": fn check () where updraft_runtime::jit::Totals: PartialEq { } }
promise! { "runtime::jit::Totals on threads": fn check () where updraft_runtime::jit::Totals: Send + Sync { } }
promise! { "runtime::jit::Totals": fn check (_: &updraft_runtime::jit::Totals) { } }
promise! { "runtime::jit::Totals.baseline": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { baseline: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::jit::Totals.deopts": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { deopts: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::jit::Totals.failed": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { failed: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::jit::Totals.failed_checks": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { failed_checks: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::jit::Totals.jit_time": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { jit_time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "runtime::jit::Totals.lock_time": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { lock_time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "runtime::jit::Totals.long_locks": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { long_locks: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::jit::Totals.main_time": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { main_time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "runtime::jit::Totals.max_lock_time": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { max_lock_time: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "runtime::jit::Totals.optimizing": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { optimizing: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::jit::Totals.sink_errors": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { sink_errors: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::jit::Totals.skipped": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { skipped: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::jit::Totals.stalls": fn check (it: &updraft_runtime::jit::Totals) { if let updraft_runtime::jit::Totals { stalls: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::manager::Collection is Drop": fn check () where updraft_runtime::manager::Collection: Drop { } }
promise! { "runtime::manager::Collection on threads": fn check () where updraft_runtime::manager::Collection: Send + Sync { } }
promise! { "runtime::manager::Collection": fn check (_: &updraft_runtime::manager::Collection) { } }
promise! { "runtime::manager::Collection::sweep": fn check<'this> (a0: &'this updraft_runtime::manager::Collection, a1: impl FnMut (u64) -> Option<u64>) {<updraft_runtime::manager::Collection>::sweep (a0, a1) } }
promise! { "runtime::manager::Dump on threads": }
promise! { "runtime::manager::Dump": fn check<'a> (_: &updraft_runtime::manager::Dump<'a>) { } }
promise! { "runtime::manager::Dump::should_stop": fn check<'own0, 'this> (a0: &'this updraft_runtime::manager::Dump<'own0>) -> bool {<updraft_runtime::manager::Dump<'own0>>::should_stop (a0) } }
promise! { "runtime::manager::Feedback is Clone": fn check () where updraft_runtime::manager::Feedback: Clone { } }
promise! { "runtime::manager::Feedback is Debug": fn check () where updraft_runtime::manager::Feedback: std::fmt::Debug { } }
promise! { "runtime::manager::Feedback is Default": fn check () where updraft_runtime::manager::Feedback: Default { } }
promise! { "runtime::manager::Feedback on threads": fn check () where updraft_runtime::manager::Feedback: Send + Sync { } }
promise! { "runtime::manager::Feedback": fn check (_: &updraft_runtime::manager::Feedback) { } }
promise! { "runtime::manager::Feedback::function": fn check<'this> (a0: &'this updraft_runtime::manager::Feedback, a1: &updraft_runtime::manager::Module, a2: u32, a3: u32) -> Option<&'this updraft_runtime::manager::FunctionFeedback> {<updraft_runtime::manager::Feedback>::function (a0, a1, a2, a3) } }
promise! { "runtime::manager::Feedback::functions": fn check<'this> (a0: &'this updraft_runtime::manager::Feedback) -> &'this [updraft_runtime::manager::FunctionFeedback] {<updraft_runtime::manager::Feedback>::functions (a0) } }
promise! { "runtime::manager::Feedback::layout": fn check<'this> (a0: &'this updraft_runtime::manager::Feedback, a1: updraft_ark::dynamic_ap::Type) -> Option<&'this updraft_ark::dynamic_ap::Tree> {<updraft_runtime::manager::Feedback>::layout (a0, a1) } }
promise! { "runtime::manager::Feedback::left_out": fn check<'this> (a0: &'this updraft_runtime::manager::Feedback) -> usize {<updraft_runtime::manager::Feedback>::left_out (a0) } }
promise! { "runtime::manager::Feedback::shape": fn check<'this> (a0: &'this updraft_runtime::manager::Feedback, a1: updraft_ark::dynamic_ap::Type, a2: updraft_ark::dynamic_ap::Type) -> Option<(updraft_ark::dynamic_ap::Type, &'this updraft_ark::dynamic_ap::Property)> {<updraft_runtime::manager::Feedback>::shape (a0, a1, a2) } }
promise! { "runtime::manager::Feedback::transition": fn check<'this> (a0: &'this updraft_runtime::manager::Feedback, a1: updraft_ark::dynamic_ap::Type) -> Option<updraft_ark::dynamic_ap::Transition> {<updraft_runtime::manager::Feedback>::transition (a0, a1) } }
promise! { "runtime::manager::Function is Clone": fn check () where updraft_runtime::manager::Function: Clone { } }
promise! { "runtime::manager::Function is Debug": fn check () where updraft_runtime::manager::Function: std::fmt::Debug { } }
promise! { "runtime::manager::Function on threads": fn check () where updraft_runtime::manager::Function: Send + Sync { } }
promise! { "runtime::manager::Function": fn check (_: &updraft_runtime::manager::Function) { } }
promise! { "runtime::manager::Function.bytecode_size": fn check (it: &updraft_runtime::manager::Function) { if let updraft_runtime::manager::Function { bytecode_size: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::manager::Function.checksum": fn check (it: &updraft_runtime::manager::Function) { if let updraft_runtime::manager::Function { checksum: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::manager::Function.id": fn check (it: &updraft_runtime::manager::Function) { if let updraft_runtime::manager::Function { id: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::manager::Function.module": fn check (it: &updraft_runtime::manager::Function) { if let updraft_runtime::manager::Function { module: it, .. } = it { let _: * const updraft_runtime::manager::Module = it; } } }
promise! { "runtime::manager::Function.name": fn check (it: &updraft_runtime::manager::Function) { if let updraft_runtime::manager::Function { name: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "runtime::manager::Function::access": fn check<'this> (a0: &'this mut updraft_runtime::manager::Function, a1: u32, a2: updraft_ark::dynamic_ap::Slot) {<updraft_runtime::manager::Function>::access (a0, a1, a2) } }
promise! { "runtime::manager::Function::branch": fn check<'this> (a0: &'this mut updraft_runtime::manager::Function, a1: u32, a2: u64, a3: u64) {<updraft_runtime::manager::Function>::branch (a0, a1, a2, a3) } }
promise! { "runtime::manager::Function::call_target": fn check<'this> (a0: &'this mut updraft_runtime::manager::Function, a1: u32, a2: updraft_ark::dynamic_ap::Type) {<updraft_runtime::manager::Function>::call_target (a0, a1, a2) } }
promise! { "runtime::manager::Function::define": fn check<'this> (a0: &'this mut updraft_runtime::manager::Function, a1: updraft_ark::dynamic_ap::Define) {<updraft_runtime::manager::Function>::define (a0, a1) } }
promise! { "runtime::manager::Function::layout": fn check<'this> (a0: &'this mut updraft_runtime::manager::Function, a1: updraft_ark::dynamic_ap::Type, a2: updraft_ark::dynamic_ap::Tree) {<updraft_runtime::manager::Function>::layout (a0, a1, a2) } }
promise! { "runtime::manager::Function::new": fn check (a0: updraft_runtime::manager::Module, a1: u32, a2: impl Into<updraft_ark::Text>) -> updraft_runtime::manager::Function {<updraft_runtime::manager::Function>::new (a0, a1, a2) } }
promise! { "runtime::manager::Function::operand": fn check<'this> (a0: &'this mut updraft_runtime::manager::Function, a1: u32, a2: u32) {<updraft_runtime::manager::Function>::operand (a0, a1, a2) } }
promise! { "runtime::manager::Function::transition": fn check<'this> (a0: &'this mut updraft_runtime::manager::Function, a1: updraft_ark::dynamic_ap::Type, a2: updraft_ark::dynamic_ap::Transition) {<updraft_runtime::manager::Function>::transition (a0, a1, a2) } }
promise! { "runtime::manager::FunctionFeedback is Clone": fn check () where updraft_runtime::manager::FunctionFeedback: Clone { } }
promise! { "runtime::manager::FunctionFeedback is Debug": fn check () where updraft_runtime::manager::FunctionFeedback: std::fmt::Debug { } }
promise! { "runtime::manager::FunctionFeedback is Eq": fn check () where updraft_runtime::manager::FunctionFeedback: Eq { } }
promise! { "runtime::manager::FunctionFeedback is PartialEq": fn check () where updraft_runtime::manager::FunctionFeedback: PartialEq { } }
promise! { "runtime::manager::FunctionFeedback on threads": fn check () where updraft_runtime::manager::FunctionFeedback: Send + Sync { } }
promise! { "runtime::manager::FunctionFeedback": fn check (_: &updraft_runtime::manager::FunctionFeedback) { } }
promise! { "runtime::manager::FunctionFeedback.checksum": fn check (it: &updraft_runtime::manager::FunctionFeedback) { if let updraft_runtime::manager::FunctionFeedback { checksum: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::manager::FunctionFeedback.id": fn check (it: &updraft_runtime::manager::FunctionFeedback) { if let updraft_runtime::manager::FunctionFeedback { id: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::manager::FunctionFeedback.module": fn check (it: &updraft_runtime::manager::FunctionFeedback) { if let updraft_runtime::manager::FunctionFeedback { module: it, .. } = it { let _: * const updraft_runtime::manager::Module = it; } } }
promise! { "runtime::manager::FunctionFeedback.name": fn check (it: &updraft_runtime::manager::FunctionFeedback) { if let updraft_runtime::manager::FunctionFeedback { name: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "runtime::manager::FunctionFeedback.visits": fn check (it: &updraft_runtime::manager::FunctionFeedback) { if let updraft_runtime::manager::FunctionFeedback { visits: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::manager::FunctionFeedback::access": fn check<'this> (a0: &'this updraft_runtime::manager::FunctionFeedback, a1: u32) -> Option<&'this updraft_runtime::InlineCache<updraft_ark::dynamic_ap::Slot>> {<updraft_runtime::manager::FunctionFeedback>::access (a0, a1) } }
promise! { "runtime::manager::FunctionFeedback::branch": fn check<'this> (a0: &'this updraft_runtime::manager::FunctionFeedback, a1: u32) -> Option<(u32, u32)> {<updraft_runtime::manager::FunctionFeedback>::branch (a0, a1) } }
promise! { "runtime::manager::FunctionFeedback::call_target": fn check<'this> (a0: &'this updraft_runtime::manager::FunctionFeedback, a1: u32) -> Option<updraft_ark::dynamic_ap::Type> {<updraft_runtime::manager::FunctionFeedback>::call_target (a0, a1) } }
promise! { "runtime::manager::FunctionFeedback::define": fn check<'this> (a0: &'this updraft_runtime::manager::FunctionFeedback, a1: u32) -> Option<updraft_ark::dynamic_ap::Define> {<updraft_runtime::manager::FunctionFeedback>::define (a0, a1) } }
promise! { "runtime::manager::FunctionFeedback::operand": fn check<'this> (a0: &'this updraft_runtime::manager::FunctionFeedback, a1: u32) -> Option<u32> {<updraft_runtime::manager::FunctionFeedback>::operand (a0, a1) } }
promise! { "runtime::manager::Loaded is Debug": fn check () where updraft_runtime::manager::Loaded: std::fmt::Debug { } }
promise! { "runtime::manager::Loaded on threads": fn check () where updraft_runtime::manager::Loaded: Send + Sync { } }
promise! { "runtime::manager::Loaded": fn check (_: &updraft_runtime::manager::Loaded) { } }
promise! { "runtime::manager::Loaded.problems": fn check (it: &updraft_runtime::manager::Loaded) { if let updraft_runtime::manager::Loaded { problems: it, .. } = it { let _: * const Vec<Option<updraft_runtime::Problem>> = it; } } }
promise! { "runtime::manager::Loaded.profile": fn check (it: &updraft_runtime::manager::Loaded) { if let updraft_runtime::manager::Loaded { profile: it, .. } = it { let _: * const Option<updraft_ark::dynamic_ap::Profile> = it; } } }
promise! { "runtime::manager::Loaded.skipped": fn check (it: &updraft_runtime::manager::Loaded) { if let updraft_runtime::manager::Loaded { skipped: it, .. } = it { let _: * const Vec<(std::path::PathBuf, String)> = it; } } }
promise! { "runtime::manager::Manager is Drop": fn check () where updraft_runtime::manager::Manager: Drop { } }
promise! { "runtime::manager::Manager on threads": fn check () where updraft_runtime::manager::Manager: Send + Sync { } }
promise! { "runtime::manager::Manager": fn check (_: &updraft_runtime::manager::Manager) { } }
promise! { "runtime::manager::Manager::abc_id": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: impl Into<updraft_ark::Text>) -> Option<u32> {<updraft_runtime::manager::Manager>::abc_id (a0, a1) } }
promise! { "runtime::manager::Manager::abc_path": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: u32) -> Option<updraft_ark::Text> {<updraft_runtime::manager::Manager>::abc_path (a0, a1) } }
promise! { "runtime::manager::Manager::add_abc": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: impl Into<updraft_ark::Text>, a2: u32) -> Result<u32, updraft_runtime::Error> {<updraft_runtime::manager::Manager>::add_abc (a0, a1, a2) } }
promise! { "runtime::manager::Manager::big_method_limit": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> u32 {<updraft_runtime::manager::Manager>::big_method_limit (a0) } }
promise! { "runtime::manager::Manager::bundle_name": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> String {<updraft_runtime::manager::Manager>::bundle_name (a0) } }
promise! { "runtime::manager::Manager::collect_module": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: &str, a2: bool) -> Result<Option<std::path::PathBuf>, updraft_runtime::Error> {<updraft_runtime::manager::Manager>::collect_module (a0, a1, a2) } }
promise! { "runtime::manager::Manager::disabled_profiler": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: impl updraft_runtime::manager::Vm) -> updraft_runtime::manager::Profiler {<updraft_runtime::manager::Manager>::disabled_profiler (a0, a1) } }
promise! { "runtime::manager::Manager::finish": fn check (a0: updraft_runtime::manager::Manager) -> Result<Option<updraft_runtime::Saved>, updraft_runtime::Error> {<updraft_runtime::manager::Manager>::finish (a0) } }
promise! { "runtime::manager::Manager::import": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: updraft_ark::dynamic_ap::Profile) -> Result<(), updraft_runtime::Error> {<updraft_runtime::manager::Manager>::import (a0, a1) } }
promise! { "runtime::manager::Manager::is_aot_disabled": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> bool {<updraft_runtime::manager::Manager>::is_aot_disabled (a0) } }
promise! { "runtime::manager::Manager::is_big_method": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: u32) -> bool {<updraft_runtime::manager::Manager>::is_big_method (a0, a1) } }
promise! { "runtime::manager::Manager::is_enabled": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> bool {<updraft_runtime::manager::Manager>::is_enabled (a0) } }
promise! { "runtime::manager::Manager::is_profile_compatible": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> bool {<updraft_runtime::manager::Manager>::is_profile_compatible (a0) } }
promise! { "runtime::manager::Manager::load": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: &[impl AsRef<std::path::Path>]) -> updraft_runtime::manager::Loaded {<updraft_runtime::manager::Manager>::load (a0, a1) } }
promise! { "runtime::manager::Manager::load_feedback": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> Result<updraft_runtime::manager::Feedback, updraft_runtime::Error> {<updraft_runtime::manager::Manager>::load_feedback (a0) } }
promise! { "runtime::manager::Manager::load_feedback_from": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: impl AsRef<std::path::Path>) -> Result<updraft_runtime::manager::Feedback, updraft_runtime::Error> {<updraft_runtime::manager::Manager>::load_feedback_from (a0, a1) } }
promise! { "runtime::manager::Manager::max_file_size": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> u64 {<updraft_runtime::manager::Manager>::max_file_size (a0) } }
promise! { "runtime::manager::Manager::mode": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> updraft_runtime::manager::Mode {<updraft_runtime::manager::Manager>::mode (a0) } }
promise! { "runtime::manager::Manager::new": fn check (a0: updraft_runtime::manager::Options) -> Result<updraft_runtime::manager::Manager, updraft_runtime::Error> {<updraft_runtime::manager::Manager>::new (a0) } }
promise! { "runtime::manager::Manager::path": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> std::path::PathBuf {<updraft_runtime::manager::Manager>::path (a0) } }
promise! { "runtime::manager::Manager::profiler": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: impl updraft_runtime::manager::Vm) -> updraft_runtime::manager::Profiler {<updraft_runtime::manager::Manager>::profiler (a0, a1) } }
promise! { "runtime::manager::Manager::request_aot": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> bool {<updraft_runtime::manager::Manager>::request_aot (a0) } }
promise! { "runtime::manager::Manager::request_save": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) {<updraft_runtime::manager::Manager>::request_save (a0) } }
promise! { "runtime::manager::Manager::save": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> Result<updraft_runtime::Saved, updraft_runtime::Error> {<updraft_runtime::manager::Manager>::save (a0) } }
promise! { "runtime::manager::Manager::save_on_signal": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: i32) -> Result<(), updraft_runtime::Error> {<updraft_runtime::manager::Manager>::save_on_signal (a0, a1) } }
promise! { "runtime::manager::Manager::set_aot_disabled": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: bool) {<updraft_runtime::manager::Manager>::set_aot_disabled (a0, a1) } }
promise! { "runtime::manager::Manager::set_big_method_limit": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: u32) {<updraft_runtime::manager::Manager>::set_big_method_limit (a0, a1) } }
promise! { "runtime::manager::Manager::set_bundle_name": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: impl Into<String>) {<updraft_runtime::manager::Manager>::set_bundle_name (a0, a1) } }
promise! { "runtime::manager::Manager::set_disabled": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: bool) {<updraft_runtime::manager::Manager>::set_disabled (a0, a1) } }
promise! { "runtime::manager::Manager::set_mode": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: updraft_runtime::manager::Mode) {<updraft_runtime::manager::Manager>::set_mode (a0, a1) } }
promise! { "runtime::manager::Manager::set_module_name": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: &str) -> Result<(), updraft_runtime::Error> {<updraft_runtime::manager::Manager>::set_module_name (a0, a1) } }
promise! { "runtime::manager::Manager::set_output_hook": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: impl Fn (&std::path::Path) -> std::io::Result<()> + Send + Sync + 'static) -> Result<(), updraft_runtime::Error> {<updraft_runtime::manager::Manager>::set_output_hook (a0, a1) } }
promise! { "runtime::manager::Manager::set_request_aot": fn check<'this> (a0: &'this updraft_runtime::manager::Manager, a1: impl Fn (&str, &str) -> bool + Send + Sync + 'static) {<updraft_runtime::manager::Manager>::set_request_aot (a0, a1) } }
promise! { "runtime::manager::Manager::snapshot": fn check<'this> (a0: &'this updraft_runtime::manager::Manager) -> Result<updraft_runtime::manager::Feedback, updraft_runtime::Error> {<updraft_runtime::manager::Manager>::snapshot (a0) } }
promise! { "runtime::manager::Mode is Clone": fn check () where updraft_runtime::manager::Mode: Clone { } }
promise! { "runtime::manager::Mode is Copy": fn check () where updraft_runtime::manager::Mode: Copy { } }
promise! { "runtime::manager::Mode is Debug": fn check () where updraft_runtime::manager::Mode: std::fmt::Debug { } }
promise! { "runtime::manager::Mode is Eq": fn check () where updraft_runtime::manager::Mode: Eq { } }
promise! { "runtime::manager::Mode is PartialEq": fn check () where updraft_runtime::manager::Mode: PartialEq { } }
promise! { "runtime::manager::Mode on threads": fn check () where updraft_runtime::manager::Mode: Send + Sync { } }
promise! { "runtime::manager::Mode": fn check (_: &updraft_runtime::manager::Mode) { } }
promise! { "runtime::manager::Mode::Merge has 0 fields": fn check () { let _: updraft_runtime::manager::Mode = updraft_runtime::manager::Mode::Merge; } }
promise! { "runtime::manager::Mode::Overwrite has 0 fields": fn check () { let _: updraft_runtime::manager::Mode = updraft_runtime::manager::Mode::Overwrite; } }
promise! { "runtime::manager::Module is Clone": fn check () where updraft_runtime::manager::Module: Clone { } }
promise! { "runtime::manager::Module is Debug": fn check () where updraft_runtime::manager::Module: std::fmt::Debug { } }
promise! { "runtime::manager::Module is Eq": fn check () where updraft_runtime::manager::Module: Eq { } }
promise! { "runtime::manager::Module is PartialEq": fn check () where updraft_runtime::manager::Module: PartialEq { } }
promise! { "runtime::manager::Module on threads": fn check () where updraft_runtime::manager::Module: Send + Sync { } }
promise! { "runtime::manager::Module": fn check (_: &updraft_runtime::manager::Module) { } }
promise! { "runtime::manager::Module.abc": fn check (it: &updraft_runtime::manager::Module) { if let updraft_runtime::manager::Module { abc: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::manager::Module.id": fn check (it: &updraft_runtime::manager::Module) { if let updraft_runtime::manager::Module { id: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::manager::Module.name": fn check (it: &updraft_runtime::manager::Module) { if let updraft_runtime::manager::Module { name: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "runtime::manager::Module::new": fn check (a0: u32, a1: u32, a2: impl Into<updraft_ark::Text>) -> updraft_runtime::manager::Module {<updraft_runtime::manager::Module>::new (a0, a1, a2) } }
promise! { "runtime::manager::Options is Clone": fn check () where updraft_runtime::manager::Options: Clone { } }
promise! { "runtime::manager::Options on threads": fn check () where updraft_runtime::manager::Options: Send + Sync { } }
promise! { "runtime::manager::Options": fn check (_: &updraft_runtime::manager::Options) { } }
promise! { "runtime::manager::Options.clock": fn check (it: &updraft_runtime::manager::Options) { if let updraft_runtime::manager::Options { clock: it, .. } = it { let _: * const updraft_runtime::Clock = it; } } }
promise! { "runtime::manager::Options.format": fn check (it: &updraft_runtime::manager::Options) { if let updraft_runtime::manager::Options { format: it, .. } = it { let _: * const updraft_ark::dynamic_ap::Format = it; } } }
promise! { "runtime::manager::Options.hotness_threshold": fn check (it: &updraft_runtime::manager::Options) { if let updraft_runtime::manager::Options { hotness_threshold: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::manager::Options.max_file_size": fn check (it: &updraft_runtime::manager::Options) { if let updraft_runtime::manager::Options { max_file_size: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::manager::Options.min_free_space": fn check (it: &updraft_runtime::manager::Options) { if let updraft_runtime::manager::Options { min_free_space: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::manager::Options.on_save": fn check (it: &updraft_runtime::manager::Options) { if let updraft_runtime::manager::Options { on_save: it, .. } = it { let _: * const Option<updraft_runtime::SaveObserver> = it; } } }
promise! { "runtime::manager::Options.other_build": fn check (it: &updraft_runtime::manager::Options) { if let updraft_runtime::manager::Options { other_build: it, .. } = it { let _: * const updraft_runtime::manager::OtherBuild = it; } } }
promise! { "runtime::manager::Options.output": fn check (it: &updraft_runtime::manager::Options) { if let updraft_runtime::manager::Options { output: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "runtime::manager::Options.save_after_methods": fn check (it: &updraft_runtime::manager::Options) { if let updraft_runtime::manager::Options { save_after_methods: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::manager::Options.save_interval": fn check (it: &updraft_runtime::manager::Options) { if let updraft_runtime::manager::Options { save_interval: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "runtime::manager::Options::new": fn check (a0: impl Into<std::path::PathBuf>) -> updraft_runtime::manager::Options {<updraft_runtime::manager::Options>::new (a0) } }
promise! { "runtime::manager::OtherBuild is Clone": fn check () where updraft_runtime::manager::OtherBuild: Clone { } }
promise! { "runtime::manager::OtherBuild is Copy": fn check () where updraft_runtime::manager::OtherBuild: Copy { } }
promise! { "runtime::manager::OtherBuild is Debug": fn check () where updraft_runtime::manager::OtherBuild: std::fmt::Debug { } }
promise! { "runtime::manager::OtherBuild is Eq": fn check () where updraft_runtime::manager::OtherBuild: Eq { } }
promise! { "runtime::manager::OtherBuild is PartialEq": fn check () where updraft_runtime::manager::OtherBuild: PartialEq { } }
promise! { "runtime::manager::OtherBuild on threads": fn check () where updraft_runtime::manager::OtherBuild: Send + Sync { } }
promise! { "runtime::manager::OtherBuild": fn check (_: &updraft_runtime::manager::OtherBuild) { } }
promise! { "runtime::manager::OtherBuild::Merge has 0 fields": fn check () { let _: updraft_runtime::manager::OtherBuild = updraft_runtime::manager::OtherBuild::Merge; } }
promise! { "runtime::manager::OtherBuild::Refuse has 0 fields": fn check () { let _: updraft_runtime::manager::OtherBuild = updraft_runtime::manager::OtherBuild::Refuse; } }
promise! { "runtime::manager::OtherBuild::Replace has 0 fields": fn check () { let _: updraft_runtime::manager::OtherBuild = updraft_runtime::manager::OtherBuild::Replace; } }
promise! { "runtime::manager::Profiler is Drop": fn check () where updraft_runtime::manager::Profiler: Drop { } }
promise! { "runtime::manager::Profiler on threads": fn check () where updraft_runtime::manager::Profiler: Send + Sync { } }
promise! { "runtime::manager::Profiler": fn check (_: &updraft_runtime::manager::Profiler) { } }
promise! { "runtime::manager::Profiler::begin_collection": fn check<'this> (a0: &'this updraft_runtime::manager::Profiler) -> updraft_runtime::manager::Collection {<updraft_runtime::manager::Profiler>::begin_collection (a0) } }
promise! { "runtime::manager::Profiler::is_enabled": fn check<'this> (a0: &'this updraft_runtime::manager::Profiler) -> bool {<updraft_runtime::manager::Profiler>::is_enabled (a0) } }
promise! { "runtime::manager::Profiler::mark_hot": fn check<'this> (a0: &'this updraft_runtime::manager::Profiler, a1: u64) {<updraft_runtime::manager::Profiler>::mark_hot (a0, a1) } }
promise! { "runtime::manager::Profiler::mark_warm": fn check<'this> (a0: &'this updraft_runtime::manager::Profiler, a1: u64) {<updraft_runtime::manager::Profiler>::mark_warm (a0, a1) } }
promise! { "runtime::manager::Profiler::reset": fn check<'this> (a0: &'this updraft_runtime::manager::Profiler, a1: bool) {<updraft_runtime::manager::Profiler>::reset (a0, a1) } }
promise! { "runtime::manager::Vm can be dyn": fn check(_: &dyn updraft_runtime::manager::Vm) { } }
promise! { "runtime::manager::Vm can be implemented": struct Mine<Inner> (Inner); impl<Inner> updraft_runtime::manager::Vm for Mine<Inner> where Self: Send + Sync + 'static { fn describe (&self, function: u64, dump: &updraft_runtime::manager::Dump<'_>) -> Option<updraft_runtime::manager::Function> { any () } } }
promise! { "runtime::manager::Vm for closures": fn check(it: impl Fn(u64, &updraft_runtime::manager::Dump<'_>) -> Option<updraft_runtime::manager::Function> + Send + Sync + 'static) -> impl updraft_runtime::manager::Vm { it } }
promise! { "runtime::manager::Vm": use updraft_runtime::manager::Vm; }
promise! { "runtime::manager::Vm::describe": fn check<'this, This: updraft_runtime::manager::Vm,> (a0: &'this This, a1: u64, a2: &updraft_runtime::manager::Dump<'_>) -> Option<updraft_runtime::manager::Function> {<This as updraft_runtime::manager::Vm>::describe (a0, a1, a2) } }
promise! { "runtime::saver::BranchSite is Debug": fn check () where updraft_runtime::saver::BranchSite: std::fmt::Debug { } }
promise! { "runtime::saver::BranchSite on threads": fn check () where updraft_runtime::saver::BranchSite: Send + Sync { } }
promise! { "runtime::saver::BranchSite": fn check (_: &updraft_runtime::saver::BranchSite) { } }
promise! { "runtime::saver::BranchSite::add": fn check<'this> (a0: &'this updraft_runtime::saver::BranchSite, a1: u64, a2: u64) {<updraft_runtime::saver::BranchSite>::add (a0, a1, a2) } }
promise! { "runtime::saver::BranchSite::record": fn check<'this> (a0: &'this updraft_runtime::saver::BranchSite, a1: bool) {<updraft_runtime::saver::BranchSite>::record (a0, a1) } }
promise! { "runtime::saver::CallSite is Debug": fn check () where updraft_runtime::saver::CallSite: std::fmt::Debug { } }
promise! { "runtime::saver::CallSite on threads": fn check () where updraft_runtime::saver::CallSite: Send + Sync { } }
promise! { "runtime::saver::CallSite": fn check (_: &updraft_runtime::saver::CallSite) { } }
promise! { "runtime::saver::CallSite::record": fn check<'this> (a0: &'this updraft_runtime::saver::CallSite, a1: updraft_runtime::saver::FileId, a2: u32) {<updraft_runtime::saver::CallSite>::record (a0, a1, a2) } }
promise! { "runtime::saver::Counts is Clone": fn check () where updraft_runtime::saver::Counts: Clone { } }
promise! { "runtime::saver::Counts is Debug": fn check () where updraft_runtime::saver::Counts: std::fmt::Debug { } }
promise! { "runtime::saver::Counts is Default": fn check () where updraft_runtime::saver::Counts: Default { } }
promise! { "runtime::saver::Counts on threads": fn check () where updraft_runtime::saver::Counts: Send + Sync { } }
promise! { "runtime::saver::Counts": fn check (_: &updraft_runtime::saver::Counts) { } }
promise! { "runtime::saver::Counts::left_out": fn check<'this> (a0: &'this updraft_runtime::saver::Counts) -> usize {<updraft_runtime::saver::Counts>::left_out (a0) } }
promise! { "runtime::saver::Counts::method": fn check<'this> (a0: &'this updraft_runtime::saver::Counts, a1: updraft_runtime::saver::FileId, a2: u32) -> Option<&'this updraft_runtime::saver::MethodCounts> {<updraft_runtime::saver::Counts>::method (a0, a1, a2) } }
promise! { "runtime::saver::Counts::methods": fn check<'this> (a0: &'this updraft_runtime::saver::Counts) -> &'this [updraft_runtime::saver::MethodCounts] {<updraft_runtime::saver::Counts>::methods (a0) } }
promise! { "runtime::saver::FileId has 1 fields": fn check () { let _: updraft_runtime::saver::FileId = updraft_runtime::saver::FileId (any ()); } }
promise! { "runtime::saver::FileId is Clone": fn check () where updraft_runtime::saver::FileId: Clone { } }
promise! { "runtime::saver::FileId is Copy": fn check () where updraft_runtime::saver::FileId: Copy { } }
promise! { "runtime::saver::FileId is Debug": fn check () where updraft_runtime::saver::FileId: std::fmt::Debug { } }
promise! { "runtime::saver::FileId is Eq": fn check () where updraft_runtime::saver::FileId: Eq { } }
promise! { "runtime::saver::FileId is Hash": fn check () where updraft_runtime::saver::FileId: std::hash::Hash { } }
promise! { "runtime::saver::FileId is PartialEq": fn check () where updraft_runtime::saver::FileId: PartialEq { } }
promise! { "runtime::saver::FileId on threads": fn check () where updraft_runtime::saver::FileId: Send + Sync { } }
promise! { "runtime::saver::FileId": fn check (_: &updraft_runtime::saver::FileId) { } }
promise! { "runtime::saver::FileId.0": fn check (it: &updraft_runtime::saver::FileId) { if let updraft_runtime::saver::FileId { 0: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::saver::Method is Debug": fn check () where updraft_runtime::saver::Method: std::fmt::Debug { } }
promise! { "runtime::saver::Method on threads": fn check () where updraft_runtime::saver::Method: Send + Sync { } }
promise! { "runtime::saver::Method": fn check (_: &updraft_runtime::saver::Method) { } }
promise! { "runtime::saver::Method::branch": fn check<'this> (a0: &'this updraft_runtime::saver::Method, a1: u32) -> Option<&'this updraft_runtime::saver::BranchSite> {<updraft_runtime::saver::Method>::branch (a0, a1) } }
promise! { "runtime::saver::Method::call": fn check<'this> (a0: &'this updraft_runtime::saver::Method, a1: u32) -> Option<&'this updraft_runtime::saver::CallSite> {<updraft_runtime::saver::Method>::call (a0, a1) } }
promise! { "runtime::saver::Method::throw": fn check<'this> (a0: &'this updraft_runtime::saver::Method, a1: u32) -> Option<&'this updraft_runtime::saver::ThrowSite> {<updraft_runtime::saver::Method>::throw (a0, a1) } }
promise! { "runtime::saver::MethodCounts is Clone": fn check () where updraft_runtime::saver::MethodCounts: Clone { } }
promise! { "runtime::saver::MethodCounts is Debug": fn check () where updraft_runtime::saver::MethodCounts: std::fmt::Debug { } }
promise! { "runtime::saver::MethodCounts is Eq": fn check () where updraft_runtime::saver::MethodCounts: Eq { } }
promise! { "runtime::saver::MethodCounts is PartialEq": fn check () where updraft_runtime::saver::MethodCounts: PartialEq { } }
promise! { "runtime::saver::MethodCounts on threads": fn check () where updraft_runtime::saver::MethodCounts: Send + Sync { } }
promise! { "runtime::saver::MethodCounts": fn check (_: &updraft_runtime::saver::MethodCounts) { } }
promise! { "runtime::saver::MethodCounts.class": fn check (it: &updraft_runtime::saver::MethodCounts) { if let updraft_runtime::saver::MethodCounts { class: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::saver::MethodCounts.file": fn check (it: &updraft_runtime::saver::MethodCounts) { if let updraft_runtime::saver::MethodCounts { file: it, .. } = it { let _: * const updraft_runtime::saver::FileId = it; } } }
promise! { "runtime::saver::MethodCounts.heat": fn check (it: &updraft_runtime::saver::MethodCounts) { if let updraft_runtime::saver::MethodCounts { heat: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::saver::MethodCounts.offset": fn check (it: &updraft_runtime::saver::MethodCounts) { if let updraft_runtime::saver::MethodCounts { offset: it, .. } = it { let _: * const u32 = it; } } }
promise! { "runtime::saver::MethodCounts::branch": fn check<'this> (a0: &'this updraft_runtime::saver::MethodCounts, a1: u32) -> Option<updraft_ark::static_ap::Branch> {<updraft_runtime::saver::MethodCounts>::branch (a0, a1) } }
promise! { "runtime::saver::MethodCounts::call": fn check<'this> (a0: &'this updraft_runtime::saver::MethodCounts, a1: u32) -> Option<&'this updraft_runtime::InlineCache<(updraft_runtime::saver::FileId, u32)>> {<updraft_runtime::saver::MethodCounts>::call (a0, a1) } }
promise! { "runtime::saver::MethodCounts::throw": fn check<'this> (a0: &'this updraft_runtime::saver::MethodCounts, a1: u32) -> Option<u64> {<updraft_runtime::saver::MethodCounts>::throw (a0, a1) } }
promise! { "runtime::saver::Mode is Clone": fn check () where updraft_runtime::saver::Mode: Clone { } }
promise! { "runtime::saver::Mode is Copy": fn check () where updraft_runtime::saver::Mode: Copy { } }
promise! { "runtime::saver::Mode is Debug": fn check () where updraft_runtime::saver::Mode: std::fmt::Debug { } }
promise! { "runtime::saver::Mode is Eq": fn check () where updraft_runtime::saver::Mode: Eq { } }
promise! { "runtime::saver::Mode is PartialEq": fn check () where updraft_runtime::saver::Mode: PartialEq { } }
promise! { "runtime::saver::Mode on threads": fn check () where updraft_runtime::saver::Mode: Send + Sync { } }
promise! { "runtime::saver::Mode": fn check (_: &updraft_runtime::saver::Mode) { } }
promise! { "runtime::saver::Mode::Accumulate has 0 fields": fn check () { let _: updraft_runtime::saver::Mode = updraft_runtime::saver::Mode::Accumulate; } }
promise! { "runtime::saver::Mode::Replace has 0 fields": fn check () { let _: updraft_runtime::saver::Mode = updraft_runtime::saver::Mode::Replace; } }
promise! { "runtime::saver::Options is Clone": fn check () where updraft_runtime::saver::Options: Clone { } }
promise! { "runtime::saver::Options on threads": fn check () where updraft_runtime::saver::Options: Send + Sync { } }
promise! { "runtime::saver::Options": fn check (_: &updraft_runtime::saver::Options) { } }
promise! { "runtime::saver::Options.boot_context": fn check (it: &updraft_runtime::saver::Options) { if let updraft_runtime::saver::Options { boot_context: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "runtime::saver::Options.branches": fn check (it: &updraft_runtime::saver::Options) { if let updraft_runtime::saver::Options { branches: it, .. } = it { let _: * const bool = it; } } }
promise! { "runtime::saver::Options.class_context": fn check (it: &updraft_runtime::saver::Options) { if let updraft_runtime::saver::Options { class_context: it, .. } = it { let _: * const updraft_ark::Text = it; } } }
promise! { "runtime::saver::Options.clock": fn check (it: &updraft_runtime::saver::Options) { if let updraft_runtime::saver::Options { clock: it, .. } = it { let _: * const updraft_runtime::Clock = it; } } }
promise! { "runtime::saver::Options.interval": fn check (it: &updraft_runtime::saver::Options) { if let updraft_runtime::saver::Options { interval: it, .. } = it { let _: * const std::time::Duration = it; } } }
promise! { "runtime::saver::Options.max_file_size": fn check (it: &updraft_runtime::saver::Options) { if let updraft_runtime::saver::Options { max_file_size: it, .. } = it { let _: * const u64 = it; } } }
promise! { "runtime::saver::Options.mode": fn check (it: &updraft_runtime::saver::Options) { if let updraft_runtime::saver::Options { mode: it, .. } = it { let _: * const updraft_runtime::saver::Mode = it; } } }
promise! { "runtime::saver::Options.on_save": fn check (it: &updraft_runtime::saver::Options) { if let updraft_runtime::saver::Options { on_save: it, .. } = it { let _: * const Option<updraft_runtime::SaveObserver> = it; } } }
promise! { "runtime::saver::Options.path": fn check (it: &updraft_runtime::saver::Options) { if let updraft_runtime::saver::Options { path: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "runtime::saver::Options.save_on_drop": fn check (it: &updraft_runtime::saver::Options) { if let updraft_runtime::saver::Options { save_on_drop: it, .. } = it { let _: * const bool = it; } } }
promise! { "runtime::saver::Options::new": fn check (a0: impl Into<std::path::PathBuf>) -> updraft_runtime::saver::Options {<updraft_runtime::saver::Options>::new (a0) } }
promise! { "runtime::saver::Saver is Drop": fn check () where updraft_runtime::saver::Saver: Drop { } }
promise! { "runtime::saver::Saver on threads": fn check () where updraft_runtime::saver::Saver: Send + Sync { } }
promise! { "runtime::saver::Saver": fn check (_: &updraft_runtime::saver::Saver) { } }
promise! { "runtime::saver::Saver::add_method": fn check<'this> (a0: &'this updraft_runtime::saver::Saver, a1: updraft_runtime::saver::FileId, a2: u32, a3: u32, a4: updraft_runtime::saver::Sites<'_>) -> std::sync::Arc<updraft_runtime::saver::Method> {<updraft_runtime::saver::Saver>::add_method (a0, a1, a2, a3, a4) } }
promise! { "runtime::saver::Saver::file": fn check<'this> (a0: &'this updraft_runtime::saver::Saver, a1: impl Into<updraft_ark::Text>) -> updraft_runtime::saver::FileId {<updraft_runtime::saver::Saver>::file (a0, a1) } }
promise! { "runtime::saver::Saver::file_name": fn check<'this> (a0: &'this updraft_runtime::saver::Saver, a1: updraft_runtime::saver::FileId) -> Result<updraft_ark::Text, updraft_runtime::Error> {<updraft_runtime::saver::Saver>::file_name (a0, a1) } }
promise! { "runtime::saver::Saver::finish": fn check (a0: updraft_runtime::saver::Saver) -> Result<Vec<updraft_runtime::Saved>, updraft_runtime::Error> {<updraft_runtime::saver::Saver>::finish (a0) } }
promise! { "runtime::saver::Saver::load": fn check<'this> (a0: &'this updraft_runtime::saver::Saver) -> Result<updraft_runtime::saver::Counts, updraft_runtime::Error> {<updraft_runtime::saver::Saver>::load (a0) } }
promise! { "runtime::saver::Saver::load_from": fn check<'this> (a0: &'this updraft_runtime::saver::Saver, a1: impl AsRef<std::path::Path>) -> Result<updraft_runtime::saver::Counts, updraft_runtime::Error> {<updraft_runtime::saver::Saver>::load_from (a0, a1) } }
promise! { "runtime::saver::Saver::new": fn check (a0: updraft_runtime::saver::Options) -> Result<updraft_runtime::saver::Saver, updraft_runtime::Error> {<updraft_runtime::saver::Saver>::new (a0) } }
promise! { "runtime::saver::Saver::pause": fn check<'this> (a0: &'this updraft_runtime::saver::Saver) {<updraft_runtime::saver::Saver>::pause (a0) } }
promise! { "runtime::saver::Saver::request_save": fn check<'this> (a0: &'this updraft_runtime::saver::Saver) -> bool {<updraft_runtime::saver::Saver>::request_save (a0) } }
promise! { "runtime::saver::Saver::resume": fn check<'this> (a0: &'this updraft_runtime::saver::Saver) -> Result<(), updraft_runtime::Error> {<updraft_runtime::saver::Saver>::resume (a0) } }
promise! { "runtime::saver::Saver::save": fn check<'this> (a0: &'this updraft_runtime::saver::Saver) -> Result<Vec<updraft_runtime::Saved>, updraft_runtime::Error> {<updraft_runtime::saver::Saver>::save (a0) } }
promise! { "runtime::saver::Saver::save_files": fn check<'this> (a0: &'this updraft_runtime::saver::Saver, a1: &[updraft_runtime::saver::FileId]) -> Result<Vec<updraft_runtime::Saved>, updraft_runtime::Error> {<updraft_runtime::saver::Saver>::save_files (a0, a1) } }
promise! { "runtime::saver::Saver::save_on_signal": fn check<'this> (a0: &'this updraft_runtime::saver::Saver, a1: i32) -> Result<(), updraft_runtime::Error> {<updraft_runtime::saver::Saver>::save_on_signal (a0, a1) } }
promise! { "runtime::saver::Saver::set_class_context": fn check<'this> (a0: &'this updraft_runtime::saver::Saver, a1: impl Into<updraft_ark::Text>) -> Result<(), updraft_runtime::Error> {<updraft_runtime::saver::Saver>::set_class_context (a0, a1) } }
promise! { "runtime::saver::Saver::set_output": fn check<'this> (a0: &'this updraft_runtime::saver::Saver, a1: updraft_runtime::saver::FileId, a2: impl AsRef<std::path::Path>) -> Result<(), updraft_runtime::Error> {<updraft_runtime::saver::Saver>::set_output (a0, a1, a2) } }
promise! { "runtime::saver::Saver::set_output_hook": fn check<'this> (a0: &'this updraft_runtime::saver::Saver, a1: impl Fn (&std::path::Path) -> std::io::Result<()> + Send + Sync + 'static) -> Result<(), updraft_runtime::Error> {<updraft_runtime::saver::Saver>::set_output_hook (a0, a1) } }
promise! { "runtime::saver::Saver::snapshot": fn check<'this> (a0: &'this updraft_runtime::saver::Saver) -> updraft_runtime::saver::Counts {<updraft_runtime::saver::Saver>::snapshot (a0) } }
promise! { "runtime::saver::Saver::track_file": fn check<'this> (a0: &'this updraft_runtime::saver::Saver, a1: impl Into<updraft_ark::Text>) -> updraft_runtime::saver::FileId {<updraft_runtime::saver::Saver>::track_file (a0, a1) } }
promise! { "runtime::saver::Sites is Clone": fn check<'a> () { fn needs<'a> () where updraft_runtime::saver::Sites<'a>: Clone { } needs::<> (); } }
promise! { "runtime::saver::Sites is Copy": fn check<'a> () { fn needs<'a> () where updraft_runtime::saver::Sites<'a>: Copy { } needs::<> (); } }
promise! { "runtime::saver::Sites is Debug": fn check<'a> () { fn needs<'a> () where updraft_runtime::saver::Sites<'a>: std::fmt::Debug { } needs::<> (); } }
promise! { "runtime::saver::Sites is Default": fn check<'a> () { fn needs<'a> () where updraft_runtime::saver::Sites<'a>: Default { } needs::<> (); } }
promise! { "runtime::saver::Sites on threads": fn check<'a> () { fn needs<'a> () where updraft_runtime::saver::Sites<'a>: Send + Sync { } needs::<> (); } }
promise! { "runtime::saver::Sites": fn check<'a> (_: &updraft_runtime::saver::Sites<'a>) { } }
promise! { "runtime::saver::Sites::branches": const fn check<'a> (a0: updraft_runtime::saver::Sites<'a>, a1: &'a [u32]) -> updraft_runtime::saver::Sites<'a> {<updraft_runtime::saver::Sites<'a>>::branches (a0, a1) } }
promise! { "runtime::saver::Sites::calls": const fn check<'a> (a0: updraft_runtime::saver::Sites<'a>, a1: &'a [u32]) -> updraft_runtime::saver::Sites<'a> {<updraft_runtime::saver::Sites<'a>>::calls (a0, a1) } }
promise! { "runtime::saver::Sites::new": const fn check<'a> () -> updraft_runtime::saver::Sites<'a> {<updraft_runtime::saver::Sites<'a>>::new () } }
promise! { "runtime::saver::Sites::throws": const fn check<'a> (a0: updraft_runtime::saver::Sites<'a>, a1: &'a [u32]) -> updraft_runtime::saver::Sites<'a> {<updraft_runtime::saver::Sites<'a>>::throws (a0, a1) } }
promise! { "runtime::saver::ThrowSite is Debug": fn check () where updraft_runtime::saver::ThrowSite: std::fmt::Debug { } }
promise! { "runtime::saver::ThrowSite on threads": fn check () where updraft_runtime::saver::ThrowSite: Send + Sync { } }
promise! { "runtime::saver::ThrowSite": fn check (_: &updraft_runtime::saver::ThrowSite) { } }
promise! { "runtime::saver::ThrowSite::add": fn check<'this> (a0: &'this updraft_runtime::saver::ThrowSite, a1: u64) {<updraft_runtime::saver::ThrowSite>::add (a0, a1) } }
promise! { "runtime::saver::ThrowSite::record": fn check<'this> (a0: &'this updraft_runtime::saver::ThrowSite) {<updraft_runtime::saver::ThrowSite>::record (a0) } }
promise! { "runtime::static_ap": use updraft_runtime::static_ap; }
promise! { "samples::Accept is Clone": fn check () where updraft_samples::Accept: Clone { } }
promise! { "samples::Accept is Copy": fn check () where updraft_samples::Accept: Copy { } }
promise! { "samples::Accept is Debug": fn check () where updraft_samples::Accept: std::fmt::Debug { } }
promise! { "samples::Accept is Default": fn check () where updraft_samples::Accept: Default { } }
promise! { "samples::Accept is Eq": fn check () where updraft_samples::Accept: Eq { } }
promise! { "samples::Accept is PartialEq": fn check () where updraft_samples::Accept: PartialEq { } }
promise! { "samples::Accept on threads": fn check () where updraft_samples::Accept: Send + Sync { } }
promise! { "samples::Accept": fn check (_: &updraft_samples::Accept) { } }
promise! { "samples::Accept::Alike has 0 fields": fn check () { let _: updraft_samples::Accept = updraft_samples::Accept::Alike; } }
promise! { "samples::Accept::Any has 0 fields": fn check () { let _: updraft_samples::Accept = updraft_samples::Accept::Any; } }
promise! { "samples::Accept::Only has 1 fields": fn check () { let _: updraft_samples::Accept = updraft_samples::Accept::Only (any ()); } }
promise! { "samples::Accept::Only.0": fn check (it: &updraft_samples::Accept) { if let updraft_samples::Accept::Only { 0: it, .. } = it { let _: * const updraft_samples::InputKind = it; } } }
promise! { "samples::Counts is Clone": fn check () where updraft_samples::Counts: Clone { } }
promise! { "samples::Counts is Debug": fn check () where updraft_samples::Counts: std::fmt::Debug { } }
promise! { "samples::Counts is Default": fn check () where updraft_samples::Counts: Default { } }
promise! { "samples::Counts is Eq": fn check () where updraft_samples::Counts: Eq { } }
promise! { "samples::Counts is PartialEq": fn check () where updraft_samples::Counts: PartialEq { } }
promise! { "samples::Counts on threads": fn check () where updraft_samples::Counts: Send + Sync { } }
promise! { "samples::Counts": fn check (_: &updraft_samples::Counts) { } }
promise! { "samples::Counts.branches": fn check (it: &updraft_samples::Counts) { if let updraft_samples::Counts { branches: it, .. } = it { let _: * const std::collections::BTreeMap<(updraft_samples::Place, updraft_samples::Place), u64> = it; } } }
promise! { "samples::Counts.fallthroughs": fn check (it: &updraft_samples::Counts) { if let updraft_samples::Counts { fallthroughs: it, .. } = it { let _: * const std::collections::BTreeMap<(updraft_binary::LinkAddress, updraft_samples::Place), u64> = it; } } }
promise! { "samples::Counts.hits": fn check (it: &updraft_samples::Counts) { if let updraft_samples::Counts { hits: it, .. } = it { let _: * const std::collections::BTreeMap<updraft_binary::LinkAddress, u64> = it; } } }
promise! { "samples::Counts.isolated_branches": fn check (it: &updraft_samples::Counts) { if let updraft_samples::Counts { isolated_branches: it, .. } = it { let _: * const std::collections::BTreeMap<(updraft_samples::Place, updraft_samples::Place), u64> = it; } } }
promise! { "samples::Counts.repeats": fn check (it: &updraft_samples::Counts) { if let updraft_samples::Counts { repeats: it, .. } = it { let _: * const std::collections::BTreeMap<(updraft_binary::LinkAddress, updraft_binary::LinkAddress), u64> = it; } } }
promise! { "samples::Counts.untaken_branches": fn check (it: &updraft_samples::Counts) { if let updraft_samples::Counts { untaken_branches: it, .. } = it { let _: * const std::collections::BTreeMap<updraft_binary::LinkAddress, u64> = it; } } }
promise! { "samples::Counts::own_branches": fn check<'this> (a0: &'this updraft_samples::Counts) -> u64 {<updraft_samples::Counts>::own_branches (a0) } }
promise! { "samples::Counts::own_hits": fn check<'this> (a0: &'this updraft_samples::Counts) -> u64 {<updraft_samples::Counts>::own_hits (a0) } }
promise! { "samples::Coverage is Clone": fn check () where updraft_samples::Coverage: Clone { } }
promise! { "samples::Coverage is Copy": fn check () where updraft_samples::Coverage: Copy { } }
promise! { "samples::Coverage is Debug": fn check () where updraft_samples::Coverage: std::fmt::Debug { } }
promise! { "samples::Coverage is Eq": fn check () where updraft_samples::Coverage: Eq { } }
promise! { "samples::Coverage is PartialEq": fn check () where updraft_samples::Coverage: PartialEq { } }
promise! { "samples::Coverage on threads": fn check () where updraft_samples::Coverage: Send + Sync { } }
promise! { "samples::Coverage": fn check (_: &updraft_samples::Coverage) { } }
promise! { "samples::Coverage.observations": fn check (it: &updraft_samples::Coverage) { if let updraft_samples::Coverage { observations: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::Coverage.places": fn check (it: &updraft_samples::Coverage) { if let updraft_samples::Coverage { places: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::Coverage.samples": fn check (it: &updraft_samples::Coverage) { if let updraft_samples::Coverage { samples: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::Coverage::shortfall": fn check (a0: updraft_samples::Coverage) -> u64 {<updraft_samples::Coverage>::shortfall (a0) } }
promise! { "samples::Error is Debug": fn check () where updraft_samples::Error: std::fmt::Debug { } }
promise! { "samples::Error is Error": fn check () where updraft_samples::Error: std::error::Error { } }
promise! { "samples::Error on threads": fn check () where updraft_samples::Error: Send + Sync { } }
promise! { "samples::Error": fn check (_: &updraft_samples::Error) { } }
promise! { "samples::Error::content_problem": fn check<'this> (a0: &'this updraft_samples::Error) -> Option<String> {<updraft_samples::Error>::content_problem (a0) } }
promise! { "samples::Error::is_unrelated_recording": fn check<'this> (a0: &'this updraft_samples::Error) -> bool {<updraft_samples::Error>::is_unrelated_recording (a0) } }
promise! { "samples::Error::kind": fn check<'this> (a0: &'this updraft_samples::Error) -> updraft_samples::ErrorKind {<updraft_samples::Error>::kind (a0) } }
promise! { "samples::ErrorKind is Clone": fn check () where updraft_samples::ErrorKind: Clone { } }
promise! { "samples::ErrorKind is Copy": fn check () where updraft_samples::ErrorKind: Copy { } }
promise! { "samples::ErrorKind is Debug": fn check () where updraft_samples::ErrorKind: std::fmt::Debug { } }
promise! { "samples::ErrorKind is Eq": fn check () where updraft_samples::ErrorKind: Eq { } }
promise! { "samples::ErrorKind is Hash": fn check () where updraft_samples::ErrorKind: std::hash::Hash { } }
promise! { "samples::ErrorKind is PartialEq": fn check () where updraft_samples::ErrorKind: PartialEq { } }
promise! { "samples::ErrorKind on threads": fn check () where updraft_samples::ErrorKind: Send + Sync { } }
promise! { "samples::ErrorKind": fn check (_: &updraft_samples::ErrorKind) { } }
promise! { "samples::ErrorKind::Damaged has 0 fields": fn check () { let _: updraft_samples::ErrorKind = updraft_samples::ErrorKind::Damaged; } }
promise! { "samples::ErrorKind::FilteredBranches has 0 fields": fn check () { let _: updraft_samples::ErrorKind = updraft_samples::ErrorKind::FilteredBranches; } }
promise! { "samples::ErrorKind::NeverRan has 0 fields": fn check () { let _: updraft_samples::ErrorKind = updraft_samples::ErrorKind::NeverRan; } }
promise! { "samples::ErrorKind::OtherBuild has 0 fields": fn check () { let _: updraft_samples::ErrorKind = updraft_samples::ErrorKind::OtherBuild; } }
promise! { "samples::ErrorKind::OtherEvent has 0 fields": fn check () { let _: updraft_samples::ErrorKind = updraft_samples::ErrorKind::OtherEvent; } }
promise! { "samples::ErrorKind::OtherInputKind has 0 fields": fn check () { let _: updraft_samples::ErrorKind = updraft_samples::ErrorKind::OtherInputKind; } }
promise! { "samples::ErrorKind::TooLarge has 0 fields": fn check () { let _: updraft_samples::ErrorKind = updraft_samples::ErrorKind::TooLarge; } }
promise! { "samples::ErrorKind::UnknownFormat has 0 fields": fn check () { let _: updraft_samples::ErrorKind = updraft_samples::ErrorKind::UnknownFormat; } }
promise! { "samples::ErrorKind::Unreadable has 0 fields": fn check () { let _: updraft_samples::ErrorKind = updraft_samples::ErrorKind::Unreadable; } }
promise! { "samples::ErrorKind::Unsupported has 0 fields": fn check () { let _: updraft_samples::ErrorKind = updraft_samples::ErrorKind::Unsupported; } }
promise! { "samples::Identify is Clone": fn check () where updraft_samples::Identify: Clone { } }
promise! { "samples::Identify is Debug": fn check () where updraft_samples::Identify: std::fmt::Debug { } }
promise! { "samples::Identify is Default": fn check () where updraft_samples::Identify: Default { } }
promise! { "samples::Identify on threads": fn check () where updraft_samples::Identify: Send + Sync { } }
promise! { "samples::Identify": fn check (_: &updraft_samples::Identify) { } }
promise! { "samples::Identify::BuildId has 0 fields": fn check () { let _: updraft_samples::Identify = updraft_samples::Identify::BuildId; } }
promise! { "samples::Identify::Name has 1 fields": fn check () { let _: updraft_samples::Identify = updraft_samples::Identify::Name (any ()); } }
promise! { "samples::Identify::Name.0": fn check (it: &updraft_samples::Identify) { if let updraft_samples::Identify::Name { 0: it, .. } = it { let _: * const Box<[u8]> = it; } } }
promise! { "samples::Identify::OtherId has 1 fields": fn check () { let _: updraft_samples::Identify = updraft_samples::Identify::OtherId (any ()); } }
promise! { "samples::Identify::OtherId.0": fn check (it: &updraft_samples::Identify) { if let updraft_samples::Identify::OtherId { 0: it, .. } = it { let _: * const updraft_binary::BuildId = it; } } }
promise! { "samples::InputKind is Clone": fn check () where updraft_samples::InputKind: Clone { } }
promise! { "samples::InputKind is Copy": fn check () where updraft_samples::InputKind: Copy { } }
promise! { "samples::InputKind is Debug": fn check () where updraft_samples::InputKind: std::fmt::Debug { } }
promise! { "samples::InputKind is Display": fn check () where updraft_samples::InputKind: std::fmt::Display { } }
promise! { "samples::InputKind is Eq": fn check () where updraft_samples::InputKind: Eq { } }
promise! { "samples::InputKind is PartialEq": fn check () where updraft_samples::InputKind: PartialEq { } }
promise! { "samples::InputKind on threads": fn check () where updraft_samples::InputKind: Send + Sync { } }
promise! { "samples::InputKind": fn check (_: &updraft_samples::InputKind) { } }
promise! { "samples::InputKind::Frequencies has 0 fields": fn check () { let _: updraft_samples::InputKind = updraft_samples::InputKind::Frequencies; } }
promise! { "samples::InputKind::Merged has 0 fields": fn check () { let _: updraft_samples::InputKind = updraft_samples::InputKind::Merged; } }
promise! { "samples::InputKind::Samples has 0 fields": fn check () { let _: updraft_samples::InputKind = updraft_samples::InputKind::Samples; } }
promise! { "samples::InputKind::Spe has 0 fields": fn check () { let _: updraft_samples::InputKind = updraft_samples::InputKind::Spe; } }
promise! { "samples::Kind is Clone": fn check () where updraft_samples::Kind: Clone { } }
promise! { "samples::Kind is Copy": fn check () where updraft_samples::Kind: Copy { } }
promise! { "samples::Kind is Debug": fn check () where updraft_samples::Kind: std::fmt::Debug { } }
promise! { "samples::Kind is Eq": fn check () where updraft_samples::Kind: Eq { } }
promise! { "samples::Kind is Hash": fn check () where updraft_samples::Kind: std::hash::Hash { } }
promise! { "samples::Kind is Ord": fn check () where updraft_samples::Kind: Ord { } }
promise! { "samples::Kind is PartialEq": fn check () where updraft_samples::Kind: PartialEq { } }
promise! { "samples::Kind is PartialOrd": fn check () where updraft_samples::Kind: PartialOrd { } }
promise! { "samples::Kind on threads": fn check () where updraft_samples::Kind: Send + Sync { } }
promise! { "samples::Kind": fn check (_: &updraft_samples::Kind) { } }
promise! { "samples::Kind::BackwardRuns has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::BackwardRuns; } }
promise! { "samples::Kind::Branch has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::Branch; } }
promise! { "samples::Kind::Event has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::Event; } }
promise! { "samples::Kind::Hit has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::Hit; } }
promise! { "samples::Kind::Observations has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::Observations; } }
promise! { "samples::Kind::OutsideBranches has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::OutsideBranches; } }
promise! { "samples::Kind::OutsideBytes has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::OutsideBytes; } }
promise! { "samples::Kind::OutsideHits has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::OutsideHits; } }
promise! { "samples::Kind::OutsideRuns has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::OutsideRuns; } }
promise! { "samples::Kind::Path has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::Path; } }
promise! { "samples::Kind::Recordings has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::Recordings; } }
promise! { "samples::Kind::Repeat has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::Repeat; } }
promise! { "samples::Kind::Run has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::Run; } }
promise! { "samples::Kind::SampledBranch has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::SampledBranch; } }
promise! { "samples::Kind::Samples has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::Samples; } }
promise! { "samples::Kind::TruncatedRecordings has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::TruncatedRecordings; } }
promise! { "samples::Kind::UntakenBranch has 0 fields": fn check () { let _: updraft_samples::Kind = updraft_samples::Kind::UntakenBranch; } }
promise! { "samples::Kind::name": fn check (a0: updraft_samples::Kind) -> &'static str {<updraft_samples::Kind>::name (a0) } }
promise! { "samples::Merged is Clone": fn check () where updraft_samples::Merged: Clone { } }
promise! { "samples::Merged is Debug": fn check () where updraft_samples::Merged: std::fmt::Debug { } }
promise! { "samples::Merged is Default": fn check () where updraft_samples::Merged: Default { } }
promise! { "samples::Merged is Eq": fn check () where updraft_samples::Merged: Eq { } }
promise! { "samples::Merged is PartialEq": fn check () where updraft_samples::Merged: PartialEq { } }
promise! { "samples::Merged on threads": fn check () where updraft_samples::Merged: Send + Sync { } }
promise! { "samples::Merged": fn check (_: &updraft_samples::Merged) { } }
promise! { "samples::Merged::add": fn check<'this> (a0: &'this mut updraft_samples::Merged, a1: updraft_samples::Merged, a2: std::num::NonZeroU64) {<updraft_samples::Merged>::add (a0, a1, a2) } }
promise! { "samples::Merged::binaries": fn check<'this> (a0: &'this updraft_samples::Merged) -> Vec<updraft_samples::MergedBinary<'this>> {<updraft_samples::Merged>::binaries (a0) } }
promise! { "samples::Merged::other_build_of": fn check<'this> (a0: &'this updraft_samples::Merged, a1: &updraft_binary::Binary) -> Option<updraft_binary::BuildId> {<updraft_samples::Merged>::other_build_of (a0, a1) } }
promise! { "samples::Merged::other_event": fn check<'this> (a0: &'this updraft_samples::Merged) -> Option<&'this str> {<updraft_samples::Merged>::other_event (a0) } }
promise! { "samples::Merged::other_events": fn check<'this> (a0: &'this updraft_samples::Merged) -> impl Iterator<Item = (&'this str, u64)> {<updraft_samples::Merged>::other_events (a0) } }
promise! { "samples::Merged::outside": fn check<'this> (a0: &'this updraft_samples::Merged) -> Vec<(updraft_samples::Outside, [u64; 4])> {<updraft_samples::Merged>::outside (a0) } }
promise! { "samples::Merged::parts_of": fn check<'this> (a0: &'this updraft_samples::Merged, a1: &updraft_binary::Binary) -> Vec<updraft_samples::MergedBinary<'this>> {<updraft_samples::Merged>::parts_of (a0, a1) } }
promise! { "samples::Merged::read": fn check (a0: &std::path::Path) -> Result<updraft_samples::Merged, updraft_samples::Error> {<updraft_samples::Merged>::read (a0) } }
promise! { "samples::Merged::read_rest": fn check (a0: &std::path::Path, a1: Vec<u8>, a2: std::fs::File) -> Result<updraft_samples::Merged, updraft_samples::Error> {<updraft_samples::Merged>::read_rest (a0, a1, a2) } }
promise! { "samples::Merged::remark": fn check<'this> (a0: &'this updraft_samples::Merged) -> Option<String> {<updraft_samples::Merged>::remark (a0) } }
promise! { "samples::Merged::to_parquet": fn check<'this> (a0: &'this updraft_samples::Merged) -> Vec<u8> {<updraft_samples::Merged>::to_parquet (a0) } }
promise! { "samples::Merged::total": fn check<'this> (a0: &'this updraft_samples::Merged, a1: updraft_samples::Kind) -> u64 {<updraft_samples::Merged>::total (a0, a1) } }
promise! { "samples::MergedBinary is Clone": fn check<'a> () { fn needs<'a> () where updraft_samples::MergedBinary<'a>: Clone { } needs::<> (); } }
promise! { "samples::MergedBinary is Debug": fn check<'a> () { fn needs<'a> () where updraft_samples::MergedBinary<'a>: std::fmt::Debug { } needs::<> (); } }
promise! { "samples::MergedBinary is Eq": fn check<'a> () { fn needs<'a> () where updraft_samples::MergedBinary<'a>: Eq { } needs::<> (); } }
promise! { "samples::MergedBinary is PartialEq": fn check<'a> () { fn needs<'a> () where updraft_samples::MergedBinary<'a>: PartialEq { } needs::<> (); } }
promise! { "samples::MergedBinary on threads": fn check<'a> () { fn needs<'a> () where updraft_samples::MergedBinary<'a>: Send + Sync { } needs::<> (); } }
promise! { "samples::MergedBinary": fn check<'a> (_: &updraft_samples::MergedBinary<'a>) { } }
promise! { "samples::MergedBinary::build_id": fn check<'a, 'this> (a0: &'this updraft_samples::MergedBinary<'a>) -> Option<&'a updraft_binary::BuildId> {<updraft_samples::MergedBinary<'a>>::build_id (a0) } }
promise! { "samples::MergedBinary::coverage": fn check<'own0, 'this> (a0: &'this updraft_samples::MergedBinary<'own0>) -> updraft_samples::Coverage {<updraft_samples::MergedBinary<'own0>>::coverage (a0) } }
promise! { "samples::MergedBinary::is_hidden_kernel": fn check<'a, 'this> (a0: &'this updraft_samples::MergedBinary<'a>) -> bool {<updraft_samples::MergedBinary<'a>>::is_hidden_kernel (a0) } }
promise! { "samples::MergedBinary::paths": fn check<'a, 'this> (a0: &'this updraft_samples::MergedBinary<'a>) -> &'this [&'a str] {<updraft_samples::MergedBinary<'a>>::paths (a0) } }
promise! { "samples::MergedBinary::rows": fn check<'a, 'this> (a0: &'this updraft_samples::MergedBinary<'a>) -> Vec<updraft_samples::Row> {<updraft_samples::MergedBinary<'a>>::rows (a0) } }
promise! { "samples::MergedBinary::total": fn check<'a, 'this> (a0: &'this updraft_samples::MergedBinary<'a>, a1: updraft_samples::Kind) -> u64 {<updraft_samples::MergedBinary<'a>>::total (a0, a1) } }
promise! { "samples::MergedBinary::translator": fn check<'own0, 'this> (a0: &'this updraft_samples::MergedBinary<'own0>, a1: &updraft_binary::Binary) -> impl Fn (updraft_binary::FileOffset) -> Option<updraft_binary::LinkAddress> {<updraft_samples::MergedBinary<'own0>>::translator (a0, a1) } }
promise! { "samples::MergedBinary::unseen_share": fn check<'own0, 'this> (a0: &'this updraft_samples::MergedBinary<'own0>) -> f64 {<updraft_samples::MergedBinary<'own0>>::unseen_share (a0) } }
promise! { "samples::Outside is Clone": fn check () where updraft_samples::Outside: Clone { } }
promise! { "samples::Outside is Copy": fn check () where updraft_samples::Outside: Copy { } }
promise! { "samples::Outside is Debug": fn check () where updraft_samples::Outside: std::fmt::Debug { } }
promise! { "samples::Outside is Eq": fn check () where updraft_samples::Outside: Eq { } }
promise! { "samples::Outside is Hash": fn check () where updraft_samples::Outside: std::hash::Hash { } }
promise! { "samples::Outside is Ord": fn check () where updraft_samples::Outside: Ord { } }
promise! { "samples::Outside is PartialEq": fn check () where updraft_samples::Outside: PartialEq { } }
promise! { "samples::Outside is PartialOrd": fn check () where updraft_samples::Outside: PartialOrd { } }
promise! { "samples::Outside on threads": fn check () where updraft_samples::Outside: Send + Sync { } }
promise! { "samples::Outside": fn check (_: &updraft_samples::Outside) { } }
promise! { "samples::Outside::Generated has 0 fields": fn check () { let _: updraft_samples::Outside = updraft_samples::Outside::Generated; } }
promise! { "samples::Outside::Guest has 0 fields": fn check () { let _: updraft_samples::Outside = updraft_samples::Outside::Guest; } }
promise! { "samples::Outside::Kernel has 0 fields": fn check () { let _: updraft_samples::Outside = updraft_samples::Outside::Kernel; } }
promise! { "samples::Outside::Unmapped has 0 fields": fn check () { let _: updraft_samples::Outside = updraft_samples::Outside::Unmapped; } }
promise! { "samples::Outside::name": fn check (a0: updraft_samples::Outside) -> &'static str {<updraft_samples::Outside>::name (a0) } }
promise! { "samples::Overview is Clone": fn check () where updraft_samples::Overview: Clone { } }
promise! { "samples::Overview is Debug": fn check () where updraft_samples::Overview: std::fmt::Debug { } }
promise! { "samples::Overview is Default": fn check () where updraft_samples::Overview: Default { } }
promise! { "samples::Overview is Eq": fn check () where updraft_samples::Overview: Eq { } }
promise! { "samples::Overview is PartialEq": fn check () where updraft_samples::Overview: PartialEq { } }
promise! { "samples::Overview on threads": fn check () where updraft_samples::Overview: Send + Sync { } }
promise! { "samples::Overview": fn check (_: &updraft_samples::Overview) { } }
promise! { "samples::Overview.events": fn check (it: &updraft_samples::Overview) { if let updraft_samples::Overview { events: it, .. } = it { let _: * const Vec<updraft_samples::RecordedEvent> = it; } } }
promise! { "samples::Overview.is_look_ahead": fn check (it: &updraft_samples::Overview) { if let updraft_samples::Overview { is_look_ahead: it, .. } = it { let _: * const bool = it; } } }
promise! { "samples::Overview.lost": fn check (it: &updraft_samples::Overview) { if let updraft_samples::Overview { lost: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::Overview.undecoded_trace": fn check (it: &updraft_samples::Overview) { if let updraft_samples::Overview { undecoded_trace: it, .. } = it { let _: * const Option<updraft_samples::TraceFormat> = it; } } }
promise! { "samples::Overview::branch_filter": fn check<'this> (a0: &'this updraft_samples::Overview) -> Option<&'this str> {<updraft_samples::Overview>::branch_filter (a0) } }
promise! { "samples::Overview::chosen": fn check<'this> (a0: &'this updraft_samples::Overview) -> impl Iterator<Item = &'this updraft_samples::RecordedEvent> {<updraft_samples::Overview>::chosen (a0) } }
promise! { "samples::Overview::chosen_names": fn check<'this> (a0: &'this updraft_samples::Overview) -> String {<updraft_samples::Overview>::chosen_names (a0) } }
promise! { "samples::Overview::only_trace": fn check<'this> (a0: &'this updraft_samples::Overview) -> Option<updraft_samples::TraceFormat> {<updraft_samples::Overview>::only_trace (a0) } }
promise! { "samples::Overview::remarks": fn check<'this> (a0: &'this updraft_samples::Overview) -> Vec<String> {<updraft_samples::Overview>::remarks (a0) } }
promise! { "samples::Path is Clone": fn check () where updraft_samples::Path: Clone { } }
promise! { "samples::Path is Debug": fn check () where updraft_samples::Path: std::fmt::Debug { } }
promise! { "samples::Path is Eq": fn check () where updraft_samples::Path: Eq { } }
promise! { "samples::Path is PartialEq": fn check () where updraft_samples::Path: PartialEq { } }
promise! { "samples::Path on threads": fn check () where updraft_samples::Path: Send + Sync { } }
promise! { "samples::Path": fn check (_: &updraft_samples::Path) { } }
promise! { "samples::Path.runs": fn check (it: &updraft_samples::Path) { if let updraft_samples::Path { runs: it, .. } = it { let _: * const Vec<updraft_samples::Run> = it; } } }
promise! { "samples::Path.time": fn check (it: &updraft_samples::Path) { if let updraft_samples::Path { time: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::Paths is Clone": fn check () where updraft_samples::Paths: Clone { } }
promise! { "samples::Paths is Debug": fn check () where updraft_samples::Paths: std::fmt::Debug { } }
promise! { "samples::Paths is Default": fn check () where updraft_samples::Paths: Default { } }
promise! { "samples::Paths is Eq": fn check () where updraft_samples::Paths: Eq { } }
promise! { "samples::Paths is PartialEq": fn check () where updraft_samples::Paths: PartialEq { } }
promise! { "samples::Paths on threads": fn check () where updraft_samples::Paths: Send + Sync { } }
promise! { "samples::Paths": fn check (_: &updraft_samples::Paths) { } }
promise! { "samples::Paths::as_slice": fn check<'this> (a0: &'this updraft_samples::Paths) -> &'this [updraft_samples::Path] {<updraft_samples::Paths>::as_slice (a0) } }
promise! { "samples::Paths::locate": fn check<'this> (a0: &'this updraft_samples::Paths, a1: updraft_samples::Run) -> updraft_samples::RunSpan {<updraft_samples::Paths>::locate (a0, a1) } }
promise! { "samples::Place": fn check (it: updraft_samples::Place) { let _: Option<updraft_binary::LinkAddress> = it; } }
promise! { "samples::Portion is Clone": fn check () where updraft_samples::Portion: Clone { } }
promise! { "samples::Portion is Copy": fn check () where updraft_samples::Portion: Copy { } }
promise! { "samples::Portion is Debug": fn check () where updraft_samples::Portion: std::fmt::Debug { } }
promise! { "samples::Portion is Default": fn check () where updraft_samples::Portion: Default { } }
promise! { "samples::Portion is PartialEq": fn check () where updraft_samples::Portion: PartialEq { } }
promise! { "samples::Portion on threads": fn check () where updraft_samples::Portion: Send + Sync { } }
promise! { "samples::Portion": fn check (_: &updraft_samples::Portion) { } }
promise! { "samples::Portion.samples": fn check (it: &updraft_samples::Portion) { if let updraft_samples::Portion { samples: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::Portion.share": fn check (it: &updraft_samples::Portion) { if let updraft_samples::Portion { share: it, .. } = it { let _: * const f64 = it; } } }
promise! { "samples::ReadOptions is Clone": fn check () where updraft_samples::ReadOptions: Clone { } }
promise! { "samples::ReadOptions is Debug": fn check () where updraft_samples::ReadOptions: std::fmt::Debug { } }
promise! { "samples::ReadOptions is Default": fn check () where updraft_samples::ReadOptions: Default { } }
promise! { "samples::ReadOptions on threads": fn check () where updraft_samples::ReadOptions: Send + Sync { } }
promise! { "samples::ReadOptions": fn check (_: &updraft_samples::ReadOptions) { } }
promise! { "samples::ReadOptions.accept": fn check (it: &updraft_samples::ReadOptions) { if let updraft_samples::ReadOptions { accept: it, .. } = it { let _: * const updraft_samples::Accept = it; } } }
promise! { "samples::ReadOptions.as_recorded": fn check (it: &updraft_samples::ReadOptions) { if let updraft_samples::ReadOptions { as_recorded: it, .. } = it { let _: * const bool = it; } } }
promise! { "samples::ReadOptions.event": fn check (it: &updraft_samples::ReadOptions) { if let updraft_samples::ReadOptions { event: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "samples::ReadOptions.identify": fn check (it: &updraft_samples::ReadOptions) { if let updraft_samples::ReadOptions { identify: it, .. } = it { let _: * const updraft_samples::Identify = it; } } }
promise! { "samples::ReadOptions.path_budget": fn check (it: &updraft_samples::ReadOptions) { if let updraft_samples::ReadOptions { path_budget: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::ReadStats is Clone": fn check () where updraft_samples::ReadStats: Clone { } }
promise! { "samples::ReadStats is Debug": fn check () where updraft_samples::ReadStats: std::fmt::Debug { } }
promise! { "samples::ReadStats is Default": fn check () where updraft_samples::ReadStats: Default { } }
promise! { "samples::ReadStats is Eq": fn check () where updraft_samples::ReadStats: Eq { } }
promise! { "samples::ReadStats is PartialEq": fn check () where updraft_samples::ReadStats: PartialEq { } }
promise! { "samples::ReadStats on threads": fn check () where updraft_samples::ReadStats: Send + Sync { } }
promise! { "samples::ReadStats": fn check (_: &updraft_samples::ReadStats) { } }
promise! { "samples::ReadStats.backward_runs": fn check (it: &updraft_samples::ReadStats) { if let updraft_samples::ReadStats { backward_runs: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::ReadStats.empty_entries": fn check (it: &updraft_samples::ReadStats) { if let updraft_samples::ReadStats { empty_entries: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::ReadStats.entries": fn check (it: &updraft_samples::ReadStats) { if let updraft_samples::ReadStats { entries: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::ReadStats.files": fn check (it: &updraft_samples::ReadStats) { if let updraft_samples::ReadStats { files: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::ReadStats.files_matched_by_name": fn check (it: &updraft_samples::ReadStats) { if let updraft_samples::ReadStats { files_matched_by_name: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::ReadStats.matched_samples": fn check (it: &updraft_samples::ReadStats) { if let updraft_samples::ReadStats { matched_samples: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::ReadStats.processes": fn check (it: &updraft_samples::ReadStats) { if let updraft_samples::ReadStats { processes: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::ReadStats.samples": fn check (it: &updraft_samples::ReadStats) { if let updraft_samples::ReadStats { samples: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::ReadStats.truncated_files": fn check (it: &updraft_samples::ReadStats) { if let updraft_samples::ReadStats { truncated_files: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::RecordedEvent is Clone": fn check () where updraft_samples::RecordedEvent: Clone { } }
promise! { "samples::RecordedEvent is Debug": fn check () where updraft_samples::RecordedEvent: std::fmt::Debug { } }
promise! { "samples::RecordedEvent is Eq": fn check () where updraft_samples::RecordedEvent: Eq { } }
promise! { "samples::RecordedEvent is PartialEq": fn check () where updraft_samples::RecordedEvent: PartialEq { } }
promise! { "samples::RecordedEvent on threads": fn check () where updraft_samples::RecordedEvent: Send + Sync { } }
promise! { "samples::RecordedEvent": fn check (_: &updraft_samples::RecordedEvent) { } }
promise! { "samples::RecordedEvent.branch_filter": fn check (it: &updraft_samples::RecordedEvent) { if let updraft_samples::RecordedEvent { branch_filter: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "samples::RecordedEvent.is_chosen": fn check (it: &updraft_samples::RecordedEvent) { if let updraft_samples::RecordedEvent { is_chosen: it, .. } = it { let _: * const bool = it; } } }
promise! { "samples::RecordedEvent.is_execution": fn check (it: &updraft_samples::RecordedEvent) { if let updraft_samples::RecordedEvent { is_execution: it, .. } = it { let _: * const bool = it; } } }
promise! { "samples::RecordedEvent.name": fn check (it: &updraft_samples::RecordedEvent) { if let updraft_samples::RecordedEvent { name: it, .. } = it { let _: * const String = it; } } }
promise! { "samples::RecordedEvent.samples": fn check (it: &updraft_samples::RecordedEvent) { if let updraft_samples::RecordedEvent { samples: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::Reduction is Debug": fn check () where updraft_samples::Reduction: std::fmt::Debug { } }
promise! { "samples::Reduction on threads": fn check () where updraft_samples::Reduction: Send + Sync { } }
promise! { "samples::Reduction": fn check (_: &updraft_samples::Reduction) { } }
promise! { "samples::Reduction.merged": fn check (it: &updraft_samples::Reduction) { if let updraft_samples::Reduction { merged: it, .. } = it { let _: * const updraft_samples::Merged = it; } } }
promise! { "samples::Reduction.overview": fn check (it: &updraft_samples::Reduction) { if let updraft_samples::Reduction { overview: it, .. } = it { let _: * const Option<updraft_samples::Overview> = it; } } }
promise! { "samples::Reduction.sampled": fn check (it: &updraft_samples::Reduction) { if let updraft_samples::Reduction { sampled: it, .. } = it { let _: * const Option<updraft_samples::Sampled> = it; } } }
promise! { "samples::Reduction::read_rest": fn check (a0: &std::path::Path, a1: Vec<u8>, a2: std::fs::File, a3: Option<&str>) -> Result<updraft_samples::Reduction, updraft_samples::Error> {<updraft_samples::Reduction>::read_rest (a0, a1, a2, a3) } }
promise! { "samples::Row is Clone": fn check () where updraft_samples::Row: Clone { } }
promise! { "samples::Row is Copy": fn check () where updraft_samples::Row: Copy { } }
promise! { "samples::Row is Debug": fn check () where updraft_samples::Row: std::fmt::Debug { } }
promise! { "samples::Row is Eq": fn check () where updraft_samples::Row: Eq { } }
promise! { "samples::Row is Ord": fn check () where updraft_samples::Row: Ord { } }
promise! { "samples::Row is PartialEq": fn check () where updraft_samples::Row: PartialEq { } }
promise! { "samples::Row is PartialOrd": fn check () where updraft_samples::Row: PartialOrd { } }
promise! { "samples::Row on threads": fn check () where updraft_samples::Row: Send + Sync { } }
promise! { "samples::Row": fn check (_: &updraft_samples::Row) { } }
promise! { "samples::Row.count": fn check (it: &updraft_samples::Row) { if let updraft_samples::Row { count: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::Row.from": fn check (it: &updraft_samples::Row) { if let updraft_samples::Row { from: it, .. } = it { let _: * const Option<updraft_binary::FileOffset> = it; } } }
promise! { "samples::Row.kind": fn check (it: &updraft_samples::Row) { if let updraft_samples::Row { kind: it, .. } = it { let _: * const updraft_samples::Kind = it; } } }
promise! { "samples::Row.to": fn check (it: &updraft_samples::Row) { if let updraft_samples::Row { to: it, .. } = it { let _: * const Option<updraft_binary::FileOffset> = it; } } }
promise! { "samples::Row::LONGEST_RUN": fn check () { let _: u64 = const {<updraft_samples::Row>::LONGEST_RUN }; } }
promise! { "samples::Run is Clone": fn check () where updraft_samples::Run: Clone { } }
promise! { "samples::Run is Copy": fn check () where updraft_samples::Run: Copy { } }
promise! { "samples::Run is Debug": fn check () where updraft_samples::Run: std::fmt::Debug { } }
promise! { "samples::Run is Eq": fn check () where updraft_samples::Run: Eq { } }
promise! { "samples::Run is Hash": fn check () where updraft_samples::Run: std::hash::Hash { } }
promise! { "samples::Run is PartialEq": fn check () where updraft_samples::Run: PartialEq { } }
promise! { "samples::Run on threads": fn check () where updraft_samples::Run: Send + Sync { } }
promise! { "samples::Run": fn check (_: &updraft_samples::Run) { } }
promise! { "samples::RunSpan has 2 variants": fn check (it: updraft_samples::RunSpan) { use updraft_samples::RunSpan as It; match it { It::Own { .. } => { } It::Foreign { .. } => { } } } }
promise! { "samples::RunSpan is Clone": fn check () where updraft_samples::RunSpan: Clone { } }
promise! { "samples::RunSpan is Copy": fn check () where updraft_samples::RunSpan: Copy { } }
promise! { "samples::RunSpan is Debug": fn check () where updraft_samples::RunSpan: std::fmt::Debug { } }
promise! { "samples::RunSpan is Eq": fn check () where updraft_samples::RunSpan: Eq { } }
promise! { "samples::RunSpan is PartialEq": fn check () where updraft_samples::RunSpan: PartialEq { } }
promise! { "samples::RunSpan on threads": fn check () where updraft_samples::RunSpan: Send + Sync { } }
promise! { "samples::RunSpan": fn check (_: &updraft_samples::RunSpan) { } }
promise! { "samples::RunSpan::Foreign has 2 fields": fn check () { let _: updraft_samples::RunSpan = updraft_samples::RunSpan::Foreign { start: any (), length: any () }; } }
promise! { "samples::RunSpan::Foreign.length": fn check (it: &updraft_samples::RunSpan) { if let updraft_samples::RunSpan::Foreign { length: it, .. } = it { let _: * const u32 = it; } } }
promise! { "samples::RunSpan::Foreign.start": fn check (it: &updraft_samples::RunSpan) { if let updraft_samples::RunSpan::Foreign { start: it, .. } = it { let _: * const u32 = it; } } }
promise! { "samples::RunSpan::Own has 2 fields": fn check () { let _: updraft_samples::RunSpan = updraft_samples::RunSpan::Own (any (), any ()); } }
promise! { "samples::RunSpan::Own.0": fn check (it: &updraft_samples::RunSpan) { if let updraft_samples::RunSpan::Own { 0: it, .. } = it { let _: * const updraft_binary::LinkAddress = it; } } }
promise! { "samples::RunSpan::Own.1": fn check (it: &updraft_samples::RunSpan) { if let updraft_samples::RunSpan::Own { 1: it, .. } = it { let _: * const updraft_binary::LinkAddress = it; } } }
promise! { "samples::Sampled is Debug": fn check () where updraft_samples::Sampled: std::fmt::Debug { } }
promise! { "samples::Sampled on threads": fn check () where updraft_samples::Sampled: Send + Sync { } }
promise! { "samples::Sampled": fn check (_: &updraft_samples::Sampled) { } }
promise! { "samples::Sampled::outside": fn check<'this> (a0: &'this updraft_samples::Sampled) -> impl Iterator<Item = (updraft_samples::Outside, updraft_samples::Portion)> {<updraft_samples::Sampled>::outside (a0) } }
promise! { "samples::Sampled::symbols_of": fn check<'this> (a0: &'this updraft_samples::Sampled, a1: &updraft_samples::MergedBinary<'_>) -> Option<&'this updraft_samples::StoredSymbols> {<updraft_samples::Sampled>::symbols_of (a0, a1) } }
promise! { "samples::Sampled::within": fn check<'this> (a0: &'this updraft_samples::Sampled, a1: &updraft_samples::MergedBinary<'_>) -> &'this [(updraft_binary::FileOffset, updraft_samples::Portion)] {<updraft_samples::Sampled>::within (a0, a1) } }
promise! { "samples::Samples is Debug": fn check () where updraft_samples::Samples: std::fmt::Debug { } }
promise! { "samples::Samples is Default": fn check () where updraft_samples::Samples: Default { } }
promise! { "samples::Samples on threads": fn check () where updraft_samples::Samples: Send + Sync { } }
promise! { "samples::Samples": fn check (_: &updraft_samples::Samples) { } }
promise! { "samples::Samples.counts": fn check (it: &updraft_samples::Samples) { if let updraft_samples::Samples { counts: it, .. } = it { let _: * const updraft_samples::Counts = it; } } }
promise! { "samples::Samples.paths": fn check (it: &updraft_samples::Samples) { if let updraft_samples::Samples { paths: it, .. } = it { let _: * const updraft_samples::Paths = it; } } }
promise! { "samples::Samples.remarks": fn check (it: &updraft_samples::Samples) { if let updraft_samples::Samples { remarks: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "samples::Samples.skipped": fn check (it: &updraft_samples::Samples) { if let updraft_samples::Samples { skipped: it, .. } = it { let _: * const Vec<updraft_samples::Error> = it; } } }
promise! { "samples::Samples.stats": fn check (it: &updraft_samples::Samples) { if let updraft_samples::Samples { stats: it, .. } = it { let _: * const updraft_samples::ReadStats = it; } } }
promise! { "samples::Samples::binaries_present": fn check<'this> (a0: &'this updraft_samples::Samples) -> String {<updraft_samples::Samples>::binaries_present (a0) } }
promise! { "samples::Samples::coverage": fn check<'this> (a0: &'this updraft_samples::Samples) -> updraft_samples::Coverage {<updraft_samples::Samples>::coverage (a0) } }
promise! { "samples::StoredSymbols is Clone": fn check () where updraft_samples::StoredSymbols: Clone { } }
promise! { "samples::StoredSymbols is Debug": fn check () where updraft_samples::StoredSymbols: std::fmt::Debug { } }
promise! { "samples::StoredSymbols is Default": fn check () where updraft_samples::StoredSymbols: Default { } }
promise! { "samples::StoredSymbols on threads": fn check () where updraft_samples::StoredSymbols: Send + Sync { } }
promise! { "samples::StoredSymbols": fn check (_: &updraft_samples::StoredSymbols) { } }
promise! { "samples::StoredSymbols::at": fn check<'this> (a0: &'this updraft_samples::StoredSymbols, a1: updraft_binary::FileOffset) -> Option<(updraft_binary::FileOffset, &'this str)> {<updraft_samples::StoredSymbols>::at (a0, a1) } }
promise! { "samples::TraceFormat is Clone": fn check () where updraft_samples::TraceFormat: Clone { } }
promise! { "samples::TraceFormat is Copy": fn check () where updraft_samples::TraceFormat: Copy { } }
promise! { "samples::TraceFormat is Debug": fn check () where updraft_samples::TraceFormat: std::fmt::Debug { } }
promise! { "samples::TraceFormat is Display": fn check () where updraft_samples::TraceFormat: std::fmt::Display { } }
promise! { "samples::TraceFormat is Eq": fn check () where updraft_samples::TraceFormat: Eq { } }
promise! { "samples::TraceFormat is PartialEq": fn check () where updraft_samples::TraceFormat: PartialEq { } }
promise! { "samples::TraceFormat on threads": fn check () where updraft_samples::TraceFormat: Send + Sync { } }
promise! { "samples::TraceFormat": fn check (_: &updraft_samples::TraceFormat) { } }
promise! { "samples::TraceFormat::CoreSight has 0 fields": fn check () { let _: updraft_samples::TraceFormat = updraft_samples::TraceFormat::CoreSight; } }
promise! { "samples::TraceFormat::IntelBts has 0 fields": fn check () { let _: updraft_samples::TraceFormat = updraft_samples::TraceFormat::IntelBts; } }
promise! { "samples::TraceFormat::IntelPt has 0 fields": fn check () { let _: updraft_samples::TraceFormat = updraft_samples::TraceFormat::IntelPt; } }
promise! { "samples::TraceFormat::Other has 1 fields": fn check () { let _: updraft_samples::TraceFormat = updraft_samples::TraceFormat::Other (any ()); } }
promise! { "samples::TraceFormat::Other.0": fn check (it: &updraft_samples::TraceFormat) { if let updraft_samples::TraceFormat::Other { 0: it, .. } = it { let _: * const u32 = it; } } }
promise! { "samples::TraceFormat::advice": fn check (a0: updraft_samples::TraceFormat) -> String {<updraft_samples::TraceFormat>::advice (a0) } }
promise! { "samples::describe_event": fn check (a0: Option<&str>) -> String { updraft_samples::describe_event (a0) } }
promise! { "samples::is_packed_recording": fn check (a0: &[u8]) -> bool { updraft_samples::is_packed_recording (a0) } }
promise! { "samples::listen::Location is Clone": fn check () where updraft_samples::listen::Location: Clone { } }
promise! { "samples::listen::Location is Copy": fn check () where updraft_samples::listen::Location: Copy { } }
promise! { "samples::listen::Location is Debug": fn check () where updraft_samples::listen::Location: std::fmt::Debug { } }
promise! { "samples::listen::Location is Eq": fn check () where updraft_samples::listen::Location: Eq { } }
promise! { "samples::listen::Location is Hash": fn check () where updraft_samples::listen::Location: std::hash::Hash { } }
promise! { "samples::listen::Location is Ord": fn check () where updraft_samples::listen::Location: Ord { } }
promise! { "samples::listen::Location is PartialEq": fn check () where updraft_samples::listen::Location: PartialEq { } }
promise! { "samples::listen::Location is PartialOrd": fn check () where updraft_samples::listen::Location: PartialOrd { } }
promise! { "samples::listen::Location on threads": fn check () where updraft_samples::listen::Location: Send + Sync { } }
promise! { "samples::listen::Location": fn check (_: &updraft_samples::listen::Location) { } }
promise! { "samples::listen::Location.module": fn check (it: &updraft_samples::listen::Location) { if let updraft_samples::listen::Location { module: it, .. } = it { let _: * const usize = it; } } }
promise! { "samples::listen::Location.offset": fn check (it: &updraft_samples::listen::Location) { if let updraft_samples::listen::Location { offset: it, .. } = it { let _: * const updraft_binary::FileOffset = it; } } }
promise! { "samples::listen::Module is Clone": fn check () where updraft_samples::listen::Module: Clone { } }
promise! { "samples::listen::Module is Debug": fn check () where updraft_samples::listen::Module: std::fmt::Debug { } }
promise! { "samples::listen::Module is Eq": fn check () where updraft_samples::listen::Module: Eq { } }
promise! { "samples::listen::Module is PartialEq": fn check () where updraft_samples::listen::Module: PartialEq { } }
promise! { "samples::listen::Module on threads": fn check () where updraft_samples::listen::Module: Send + Sync { } }
promise! { "samples::listen::Module": fn check (_: &updraft_samples::listen::Module) { } }
promise! { "samples::listen::Module.build_id": fn check (it: &updraft_samples::listen::Module) { if let updraft_samples::listen::Module { build_id: it, .. } = it { let _: * const Option<updraft_binary::BuildId> = it; } } }
promise! { "samples::listen::Module.path": fn check (it: &updraft_samples::listen::Module) { if let updraft_samples::listen::Module { path: it, .. } = it { let _: * const Box<[u8]> = it; } } }
promise! { "samples::listen::Recording is Debug": fn check () where updraft_samples::listen::Recording: std::fmt::Debug { } }
promise! { "samples::listen::Recording on threads": fn check () where updraft_samples::listen::Recording: Send + Sync { } }
promise! { "samples::listen::Recording": fn check (_: &updraft_samples::listen::Recording) { } }
promise! { "samples::listen::Recording::for_each_sample": fn check<'this> (a0: &'this updraft_samples::listen::Recording, a1: impl FnMut (&updraft_samples::listen::Sample<'_>)) -> Result<(), updraft_samples::Error> {<updraft_samples::listen::Recording>::for_each_sample (a0, a1) } }
promise! { "samples::listen::Recording::is_truncated": fn check<'this> (a0: &'this updraft_samples::listen::Recording) -> bool {<updraft_samples::listen::Recording>::is_truncated (a0) } }
promise! { "samples::listen::Recording::modules": fn check<'this> (a0: &'this updraft_samples::listen::Recording) -> &'this [updraft_samples::listen::Module] {<updraft_samples::listen::Recording>::modules (a0) } }
promise! { "samples::listen::Recording::open": fn check (a0: &std::path::Path) -> Result<updraft_samples::listen::Recording, updraft_samples::Error> {<updraft_samples::listen::Recording>::open (a0) } }
promise! { "samples::listen::Recording::open_event": fn check (a0: &std::path::Path, a1: Option<&str>) -> Result<updraft_samples::listen::Recording, updraft_samples::Error> {<updraft_samples::listen::Recording>::open_event (a0, a1) } }
promise! { "samples::listen::Recording::overview": fn check<'this> (a0: &'this updraft_samples::listen::Recording) -> &'this updraft_samples::Overview {<updraft_samples::listen::Recording>::overview (a0) } }
promise! { "samples::listen::Recording::stored_symbols": fn check<'this> (a0: &'this updraft_samples::listen::Recording) -> std::collections::BTreeMap<usize, updraft_samples::StoredSymbols> {<updraft_samples::listen::Recording>::stored_symbols (a0) } }
promise! { "samples::listen::Recording::translator": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Recording, a1: &'a updraft_binary::Binary, a2: &updraft_samples::Identify) -> Result<impl Fn (updraft_samples::listen::Location) -> Option<updraft_binary::LinkAddress> + use<'a>, updraft_samples::Error> {<updraft_samples::listen::Recording>::translator (a0, a1, a2) } }
promise! { "samples::listen::Sample is Debug": fn check<'own0> () { fn needs<'own0> () where updraft_samples::listen::Sample<'own0>: std::fmt::Debug { } needs::<> (); } }
promise! { "samples::listen::Sample on threads": fn check<'a> () { fn needs<'a> () where updraft_samples::listen::Sample<'a>: Send + Sync { } needs::<> (); } }
promise! { "samples::listen::Sample": fn check<'a> (_: &updraft_samples::listen::Sample<'a>) { } }
promise! { "samples::listen::Sample::address": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Sample<'a>) -> Option<updraft_binary::RuntimeAddress> {<updraft_samples::listen::Sample<'a>>::address (a0) } }
promise! { "samples::listen::Sample::branch_count": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Sample<'a>) -> usize {<updraft_samples::listen::Sample<'a>>::branch_count (a0) } }
promise! { "samples::listen::Sample::branches": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Sample<'a>) -> impl DoubleEndedIterator<Item = updraft_samples::perf_writer::BranchEntry> + use<'a> {<updraft_samples::listen::Sample<'a>>::branches (a0) } }
promise! { "samples::listen::Sample::call_chain": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Sample<'a>) -> impl DoubleEndedIterator<Item = updraft_binary::RuntimeAddress> + use<'a> {<updraft_samples::listen::Sample<'a>>::call_chain (a0) } }
promise! { "samples::listen::Sample::locate": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Sample<'a>, a1: updraft_binary::RuntimeAddress) -> Option<updraft_samples::listen::Location> {<updraft_samples::listen::Sample<'a>>::locate (a0, a1) } }
promise! { "samples::listen::Sample::outside": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Sample<'a>, a1: updraft_binary::RuntimeAddress) -> updraft_samples::Outside {<updraft_samples::listen::Sample<'a>>::outside (a0, a1) } }
promise! { "samples::listen::Sample::period": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Sample<'a>) -> Option<u64> {<updraft_samples::listen::Sample<'a>>::period (a0) } }
promise! { "samples::listen::Sample::pid": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Sample<'a>) -> u32 {<updraft_samples::listen::Sample<'a>>::pid (a0) } }
promise! { "samples::listen::Sample::tid": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Sample<'a>) -> u32 {<updraft_samples::listen::Sample<'a>>::tid (a0) } }
promise! { "samples::listen::Sample::time": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Sample<'a>) -> u64 {<updraft_samples::listen::Sample<'a>>::time (a0) } }
promise! { "samples::listen::Sample::weight": fn check<'a, 'this> (a0: &'this updraft_samples::listen::Sample<'a>) -> u64 {<updraft_samples::listen::Sample<'a>>::weight (a0) } }
promise! { "samples::perf_writer::BranchEntry has 3 fields": fn check () { let _: updraft_samples::perf_writer::BranchEntry = updraft_samples::perf_writer::BranchEntry { from: any (), to: any (), flags: any () }; } }
promise! { "samples::perf_writer::BranchEntry is Clone": fn check () where updraft_samples::perf_writer::BranchEntry: Clone { } }
promise! { "samples::perf_writer::BranchEntry is Copy": fn check () where updraft_samples::perf_writer::BranchEntry: Copy { } }
promise! { "samples::perf_writer::BranchEntry is Debug": fn check () where updraft_samples::perf_writer::BranchEntry: std::fmt::Debug { } }
promise! { "samples::perf_writer::BranchEntry is Eq": fn check () where updraft_samples::perf_writer::BranchEntry: Eq { } }
promise! { "samples::perf_writer::BranchEntry is PartialEq": fn check () where updraft_samples::perf_writer::BranchEntry: PartialEq { } }
promise! { "samples::perf_writer::BranchEntry on threads": fn check () where updraft_samples::perf_writer::BranchEntry: Send + Sync { } }
promise! { "samples::perf_writer::BranchEntry": fn check (_: &updraft_samples::perf_writer::BranchEntry) { } }
promise! { "samples::perf_writer::BranchEntry.flags": fn check (it: &updraft_samples::perf_writer::BranchEntry) { if let updraft_samples::perf_writer::BranchEntry { flags: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::perf_writer::BranchEntry.from": fn check (it: &updraft_samples::perf_writer::BranchEntry) { if let updraft_samples::perf_writer::BranchEntry { from: it, .. } = it { let _: * const updraft_binary::RuntimeAddress = it; } } }
promise! { "samples::perf_writer::BranchEntry.to": fn check (it: &updraft_samples::perf_writer::BranchEntry) { if let updraft_samples::perf_writer::BranchEntry { to: it, .. } = it { let _: * const updraft_binary::RuntimeAddress = it; } } }
promise! { "samples::perf_writer::BranchEntry::kind": fn check<'this> (a0: &'this updraft_samples::perf_writer::BranchEntry) -> Option<updraft_samples::perf_writer::BranchType> {<updraft_samples::perf_writer::BranchEntry>::kind (a0) } }
promise! { "samples::perf_writer::BranchEntry::new": fn check (a0: updraft_binary::RuntimeAddress, a1: updraft_binary::RuntimeAddress, a2: updraft_samples::perf_writer::BranchType) -> updraft_samples::perf_writer::BranchEntry {<updraft_samples::perf_writer::BranchEntry>::new (a0, a1, a2) } }
promise! { "samples::perf_writer::BranchType is Clone": fn check () where updraft_samples::perf_writer::BranchType: Clone { } }
promise! { "samples::perf_writer::BranchType is Copy": fn check () where updraft_samples::perf_writer::BranchType: Copy { } }
promise! { "samples::perf_writer::BranchType is Debug": fn check () where updraft_samples::perf_writer::BranchType: std::fmt::Debug { } }
promise! { "samples::perf_writer::BranchType is Eq": fn check () where updraft_samples::perf_writer::BranchType: Eq { } }
promise! { "samples::perf_writer::BranchType is PartialEq": fn check () where updraft_samples::perf_writer::BranchType: PartialEq { } }
promise! { "samples::perf_writer::BranchType on threads": fn check () where updraft_samples::perf_writer::BranchType: Send + Sync { } }
promise! { "samples::perf_writer::BranchType": fn check (_: &updraft_samples::perf_writer::BranchType) { } }
promise! { "samples::perf_writer::BranchType::Call has 0 fields": fn check () { let _: updraft_samples::perf_writer::BranchType = updraft_samples::perf_writer::BranchType::Call; } }
promise! { "samples::perf_writer::BranchType::Conditional has 0 fields": fn check () { let _: updraft_samples::perf_writer::BranchType = updraft_samples::perf_writer::BranchType::Conditional; } }
promise! { "samples::perf_writer::BranchType::IndirectCall has 0 fields": fn check () { let _: updraft_samples::perf_writer::BranchType = updraft_samples::perf_writer::BranchType::IndirectCall; } }
promise! { "samples::perf_writer::BranchType::IndirectJump has 0 fields": fn check () { let _: updraft_samples::perf_writer::BranchType = updraft_samples::perf_writer::BranchType::IndirectJump; } }
promise! { "samples::perf_writer::BranchType::Jump has 0 fields": fn check () { let _: updraft_samples::perf_writer::BranchType = updraft_samples::perf_writer::BranchType::Jump; } }
promise! { "samples::perf_writer::BranchType::Return has 0 fields": fn check () { let _: updraft_samples::perf_writer::BranchType = updraft_samples::perf_writer::BranchType::Return; } }
promise! { "samples::perf_writer::Context has 3 fields": fn check () { let _: updraft_samples::perf_writer::Context = updraft_samples::perf_writer::Context { pid: any (), tid: any (), time: any () }; } }
promise! { "samples::perf_writer::Context is Clone": fn check () where updraft_samples::perf_writer::Context: Clone { } }
promise! { "samples::perf_writer::Context is Copy": fn check () where updraft_samples::perf_writer::Context: Copy { } }
promise! { "samples::perf_writer::Context is Debug": fn check () where updraft_samples::perf_writer::Context: std::fmt::Debug { } }
promise! { "samples::perf_writer::Context is Eq": fn check () where updraft_samples::perf_writer::Context: Eq { } }
promise! { "samples::perf_writer::Context is PartialEq": fn check () where updraft_samples::perf_writer::Context: PartialEq { } }
promise! { "samples::perf_writer::Context on threads": fn check () where updraft_samples::perf_writer::Context: Send + Sync { } }
promise! { "samples::perf_writer::Context": fn check (_: &updraft_samples::perf_writer::Context) { } }
promise! { "samples::perf_writer::Context.pid": fn check (it: &updraft_samples::perf_writer::Context) { if let updraft_samples::perf_writer::Context { pid: it, .. } = it { let _: * const u32 = it; } } }
promise! { "samples::perf_writer::Context.tid": fn check (it: &updraft_samples::perf_writer::Context) { if let updraft_samples::perf_writer::Context { tid: it, .. } = it { let _: * const u32 = it; } } }
promise! { "samples::perf_writer::Context.time": fn check (it: &updraft_samples::perf_writer::Context) { if let updraft_samples::perf_writer::Context { time: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::perf_writer::Event is Clone": fn check () where updraft_samples::perf_writer::Event: Clone { } }
promise! { "samples::perf_writer::Event is Copy": fn check () where updraft_samples::perf_writer::Event: Copy { } }
promise! { "samples::perf_writer::Event is Debug": fn check () where updraft_samples::perf_writer::Event: std::fmt::Debug { } }
promise! { "samples::perf_writer::Event is Eq": fn check () where updraft_samples::perf_writer::Event: Eq { } }
promise! { "samples::perf_writer::Event is PartialEq": fn check () where updraft_samples::perf_writer::Event: PartialEq { } }
promise! { "samples::perf_writer::Event on threads": fn check () where updraft_samples::perf_writer::Event: Send + Sync { } }
promise! { "samples::perf_writer::Event": fn check (_: &updraft_samples::perf_writer::Event) { } }
promise! { "samples::perf_writer::Event::Cycles has 0 fields": fn check () { let _: updraft_samples::perf_writer::Event = updraft_samples::perf_writer::Event::Cycles; } }
promise! { "samples::perf_writer::Event::LookAhead has 0 fields": fn check () { let _: updraft_samples::perf_writer::Event = updraft_samples::perf_writer::Event::LookAhead; } }
promise! { "samples::perf_writer::Event::Timer has 0 fields": fn check () { let _: updraft_samples::perf_writer::Event = updraft_samples::perf_writer::Event::Timer; } }
promise! { "samples::perf_writer::Mapping is Clone": fn check<'a> () { fn needs<'a> () where updraft_samples::perf_writer::Mapping<'a>: Clone { } needs::<> (); } }
promise! { "samples::perf_writer::Mapping is Copy": fn check<'a> () { fn needs<'a> () where updraft_samples::perf_writer::Mapping<'a>: Copy { } needs::<> (); } }
promise! { "samples::perf_writer::Mapping is Debug": fn check<'a> () { fn needs<'a> () where updraft_samples::perf_writer::Mapping<'a>: std::fmt::Debug { } needs::<> (); } }
promise! { "samples::perf_writer::Mapping on threads": fn check<'a> () { fn needs<'a> () where updraft_samples::perf_writer::Mapping<'a>: Send + Sync { } needs::<> (); } }
promise! { "samples::perf_writer::Mapping": fn check<'a> (_: &updraft_samples::perf_writer::Mapping<'a>) { } }
promise! { "samples::perf_writer::Mapping.build_id": fn check<'a> (it: &updraft_samples::perf_writer::Mapping<'a>) { if let updraft_samples::perf_writer::Mapping { build_id: it, .. } = it { let _: * const Option<&'a updraft_binary::BuildId> = it; } } }
promise! { "samples::perf_writer::Mapping.length": fn check<'a> (it: &updraft_samples::perf_writer::Mapping<'a>) { if let updraft_samples::perf_writer::Mapping { length: it, .. } = it { let _: * const u64 = it; } } }
promise! { "samples::perf_writer::Mapping.offset": fn check<'a> (it: &updraft_samples::perf_writer::Mapping<'a>) { if let updraft_samples::perf_writer::Mapping { offset: it, .. } = it { let _: * const updraft_binary::FileOffset = it; } } }
promise! { "samples::perf_writer::Mapping.path": fn check<'a> (it: &updraft_samples::perf_writer::Mapping<'a>) { if let updraft_samples::perf_writer::Mapping { path: it, .. } = it { let _: * const &'a [u8] = it; } } }
promise! { "samples::perf_writer::Mapping.start": fn check<'a> (it: &updraft_samples::perf_writer::Mapping<'a>) { if let updraft_samples::perf_writer::Mapping { start: it, .. } = it { let _: * const updraft_binary::RuntimeAddress = it; } } }
promise! { "samples::perf_writer::Mapping::new": fn check<'a> (a0: updraft_binary::RuntimeAddress, a1: u64, a2: updraft_binary::FileOffset, a3: &'a [u8]) -> updraft_samples::perf_writer::Mapping<'a> {<updraft_samples::perf_writer::Mapping<'a>>::new (a0, a1, a2, a3) } }
promise! { "samples::perf_writer::PerfWriter is Debug": fn check<W> () where W: std::fmt::Debug { fn needs<W> () where W: std::fmt::Debug, updraft_samples::perf_writer::PerfWriter<W>: std::fmt::Debug { } needs::<W> (); } }
promise! { "samples::perf_writer::PerfWriter on threads": fn check<W> () where W: Send + Sync { fn needs<W> () where W: Send + Sync, updraft_samples::perf_writer::PerfWriter<W>: Send + Sync { } needs::<W> (); } }
promise! { "samples::perf_writer::PerfWriter": fn check<W> (_: &updraft_samples::perf_writer::PerfWriter<W>) { } }
promise! { "samples::perf_writer::PerfWriter::finish": fn check<W: std::io::Write + std::io::Seek> (a0: updraft_samples::perf_writer::PerfWriter<W>) -> std::io::Result<W> {<updraft_samples::perf_writer::PerfWriter<W>>::finish (a0) } }
promise! { "samples::perf_writer::PerfWriter::flush": fn check<'this, W: std::io::Write + std::io::Seek,> (a0: &'this mut updraft_samples::perf_writer::PerfWriter<W>) -> std::io::Result<()> {<updraft_samples::perf_writer::PerfWriter<W>>::flush (a0) } }
promise! { "samples::perf_writer::PerfWriter::fork": fn check<'this, W: std::io::Write + std::io::Seek,> (a0: &'this mut updraft_samples::perf_writer::PerfWriter<W>, a1: updraft_samples::perf_writer::Context, a2: u32, a3: u32) {<updraft_samples::perf_writer::PerfWriter<W>>::fork (a0, a1, a2, a3) } }
promise! { "samples::perf_writer::PerfWriter::mapping": fn check<'this, W: std::io::Write + std::io::Seek,> (a0: &'this mut updraft_samples::perf_writer::PerfWriter<W>, a1: updraft_samples::perf_writer::Context, a2: &updraft_samples::perf_writer::Mapping<'_>) {<updraft_samples::perf_writer::PerfWriter<W>>::mapping (a0, a1, a2) } }
promise! { "samples::perf_writer::PerfWriter::name": fn check<'this, W: std::io::Write + std::io::Seek,> (a0: &'this mut updraft_samples::perf_writer::PerfWriter<W>, a1: updraft_samples::perf_writer::Context, a2: &[u8], a3: bool) {<updraft_samples::perf_writer::PerfWriter<W>>::name (a0, a1, a2, a3) } }
promise! { "samples::perf_writer::PerfWriter::new": fn check<W: std::io::Write + std::io::Seek> (a0: W, a1: updraft_samples::perf_writer::Event) -> std::io::Result<updraft_samples::perf_writer::PerfWriter<W>> {<updraft_samples::perf_writer::PerfWriter<W>>::new (a0, a1) } }
promise! { "samples::perf_writer::PerfWriter::path": fn check<'this, W: std::io::Write + std::io::Seek,> (a0: &'this mut updraft_samples::perf_writer::PerfWriter<W>, a1: updraft_samples::perf_writer::Context, a2: u64, a3: &[updraft_samples::perf_writer::BranchEntry]) -> u64 {<updraft_samples::perf_writer::PerfWriter<W>>::path (a0, a1, a2, a3) } }
promise! { "samples::perf_writer::PerfWriter::path_with_callers": fn check<'this, W: std::io::Write + std::io::Seek,> (a0: &'this mut updraft_samples::perf_writer::PerfWriter<W>, a1: updraft_samples::perf_writer::Context, a2: u64, a3: &[updraft_samples::perf_writer::BranchEntry], a4: impl FnMut (std::ops::Range<usize>) -> Vec<updraft_binary::RuntimeAddress>) -> u64 {<updraft_samples::perf_writer::PerfWriter<W>>::path_with_callers (a0, a1, a2, a3, a4) } }
promise! { "samples::perf_writer::PerfWriter::pending_bytes": fn check<'this, W: std::io::Write + std::io::Seek,> (a0: &'this updraft_samples::perf_writer::PerfWriter<W>) -> usize {<updraft_samples::perf_writer::PerfWriter<W>>::pending_bytes (a0) } }
promise! { "samples::perf_writer::PerfWriter::retain_samples": fn check<'this> (a0: &'this mut updraft_samples::perf_writer::PerfWriter<std::fs::File>, a1: impl FnMut (u64) -> bool) -> std::io::Result<()> {<updraft_samples::perf_writer::PerfWriter<std::fs::File>>::retain_samples (a0, a1) } }
promise! { "samples::perf_writer::PerfWriter::sample": fn check<'this, W: std::io::Write + std::io::Seek,> (a0: &'this mut updraft_samples::perf_writer::PerfWriter<W>, a1: updraft_samples::perf_writer::Context, a2: updraft_binary::RuntimeAddress, a3: u64, a4: &[updraft_samples::perf_writer::BranchEntry]) {<updraft_samples::perf_writer::PerfWriter<W>>::sample (a0, a1, a2, a3, a4) } }
promise! { "samples::perf_writer::PerfWriter::with_call_chains": fn check<W: std::io::Write + std::io::Seek> (a0: W, a1: updraft_samples::perf_writer::Event) -> std::io::Result<updraft_samples::perf_writer::PerfWriter<W>> {<updraft_samples::perf_writer::PerfWriter<W>>::with_call_chains (a0, a1) } }
promise! { "samples::read": fn check (a0: &updraft_binary::Binary, a1: &[std::path::PathBuf], a2: &updraft_samples::ReadOptions, a3: &(dyn Fn (f64) + Sync)) -> Result<updraft_samples::Samples, updraft_samples::Error> { updraft_samples::read (a0, a1, a2, a3) } }
promise! { "toolchain::BuildRequest is Clone": fn check () where updraft_toolchain::BuildRequest: Clone { } }
promise! { "toolchain::BuildRequest is Debug": fn check () where updraft_toolchain::BuildRequest: std::fmt::Debug { } }
promise! { "toolchain::BuildRequest is Default": fn check () where updraft_toolchain::BuildRequest: Default { } }
promise! { "toolchain::BuildRequest on threads": fn check () where updraft_toolchain::BuildRequest: Send + Sync { } }
promise! { "toolchain::BuildRequest": fn check (_: &updraft_toolchain::BuildRequest) { } }
promise! { "toolchain::BuildRequest.allows_mixed_compilers": fn check (it: &updraft_toolchain::BuildRequest) { if let updraft_toolchain::BuildRequest { allows_mixed_compilers: it, .. } = it { let _: * const bool = it; } } }
promise! { "toolchain::BuildRequest.binaries": fn check (it: &updraft_toolchain::BuildRequest) { if let updraft_toolchain::BuildRequest { binaries: it, .. } = it { let _: * const Vec<std::path::PathBuf> = it; } } }
promise! { "toolchain::BuildRequest.command": fn check (it: &updraft_toolchain::BuildRequest) { if let updraft_toolchain::BuildRequest { command: it, .. } = it { let _: * const std::ffi::OsString = it; } } }
promise! { "toolchain::BuildRequest.compiler": fn check (it: &updraft_toolchain::BuildRequest) { if let updraft_toolchain::BuildRequest { compiler: it, .. } = it { let _: * const Option<std::ffi::OsString> = it; } } }
promise! { "toolchain::BuildRequest::open": fn check (a0: updraft_toolchain::BuildRequest, a1: &updraft_toolchain::WorkFolder) -> Result<Box<dyn updraft_toolchain::Project>, updraft_toolchain::Error> {<updraft_toolchain::BuildRequest>::open (a0, a1) } }
promise! { "toolchain::BuildRequest::toolchain": fn check<'this> (a0: &'this updraft_toolchain::BuildRequest) -> Result<Box<dyn updraft_toolchain::Toolchain>, updraft_toolchain::Error> {<updraft_toolchain::BuildRequest>::toolchain (a0) } }
promise! { "toolchain::Built is Clone": fn check () where updraft_toolchain::Built: Clone { } }
promise! { "toolchain::Built is Debug": fn check () where updraft_toolchain::Built: std::fmt::Debug { } }
promise! { "toolchain::Built on threads": fn check () where updraft_toolchain::Built: Send + Sync { } }
promise! { "toolchain::Built": fn check (_: &updraft_toolchain::Built) { } }
promise! { "toolchain::Built.others": fn check (it: &updraft_toolchain::Built) { if let updraft_toolchain::Built { others: it, .. } = it { let _: * const Vec<updraft_toolchain::Built> = it; } } }
promise! { "toolchain::Built.path": fn check (it: &updraft_toolchain::Built) { if let updraft_toolchain::Built { path: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "toolchain::Built.refused": fn check (it: &updraft_toolchain::Built) { if let updraft_toolchain::Built { refused: it, .. } = it { let _: * const Vec<Box<[u8]>> = it; } } }
promise! { "toolchain::Built.trainers": fn check (it: &updraft_toolchain::Built) { if let updraft_toolchain::Built { trainers: it, .. } = it { let _: * const Vec<updraft_toolchain::Built> = it; } } }
promise! { "toolchain::Built.unstripped": fn check (it: &updraft_toolchain::Built) { if let updraft_toolchain::Built { unstripped: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "toolchain::Built.warning": fn check (it: &updraft_toolchain::Built) { if let updraft_toolchain::Built { warning: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "toolchain::Built::all": fn check<'this> (a0: &'this updraft_toolchain::Built) -> impl Iterator<Item = &'this updraft_toolchain::Built> {<updraft_toolchain::Built>::all (a0) } }
promise! { "toolchain::Built::is_shared_library": fn check<'this> (a0: &'this updraft_toolchain::Built) -> bool {<updraft_toolchain::Built>::is_shared_library (a0) } }
promise! { "toolchain::Built::new": fn check (a0: std::path::PathBuf) -> updraft_toolchain::Built {<updraft_toolchain::Built>::new (a0) } }
promise! { "toolchain::Built::paths": fn check<'this> (a0: &'this updraft_toolchain::Built) -> Vec<std::path::PathBuf> {<updraft_toolchain::Built>::paths (a0) } }
promise! { "toolchain::Built::with_trainers": fn check<'this> (a0: &'this updraft_toolchain::Built) -> impl Iterator<Item = &'this updraft_toolchain::Built> {<updraft_toolchain::Built>::with_trainers (a0) } }
promise! { "toolchain::Capability is Clone": fn check () where updraft_toolchain::Capability: Clone { } }
promise! { "toolchain::Capability is Copy": fn check () where updraft_toolchain::Capability: Copy { } }
promise! { "toolchain::Capability is Debug": fn check () where updraft_toolchain::Capability: std::fmt::Debug { } }
promise! { "toolchain::Capability is Display": fn check () where updraft_toolchain::Capability: std::fmt::Display { } }
promise! { "toolchain::Capability is Eq": fn check () where updraft_toolchain::Capability: Eq { } }
promise! { "toolchain::Capability is PartialEq": fn check () where updraft_toolchain::Capability: PartialEq { } }
promise! { "toolchain::Capability on threads": fn check () where updraft_toolchain::Capability: Send + Sync { } }
promise! { "toolchain::Capability": fn check (_: &updraft_toolchain::Capability) { } }
promise! { "toolchain::Capability::BlockLayout has 0 fields": fn check () { let _: updraft_toolchain::Capability = updraft_toolchain::Capability::BlockLayout; } }
promise! { "toolchain::Capability::BlockMap has 0 fields": fn check () { let _: updraft_toolchain::Capability = updraft_toolchain::Capability::BlockMap; } }
promise! { "toolchain::Capability::CompilerProfile has 0 fields": fn check () { let _: updraft_toolchain::Capability = updraft_toolchain::Capability::CompilerProfile; } }
promise! { "toolchain::Capability::FunctionOrder has 0 fields": fn check () { let _: updraft_toolchain::Capability = updraft_toolchain::Capability::FunctionOrder; } }
promise! { "toolchain::Capability::Instrumentation has 0 fields": fn check () { let _: updraft_toolchain::Capability = updraft_toolchain::Capability::Instrumentation; } }
promise! { "toolchain::Capability::LinkCache has 0 fields": fn check () { let _: updraft_toolchain::Capability = updraft_toolchain::Capability::LinkCache; } }
promise! { "toolchain::Capability::SampleProfile has 0 fields": fn check () { let _: updraft_toolchain::Capability = updraft_toolchain::Capability::SampleProfile; } }
promise! { "toolchain::Capability::UnmergedCounts has 0 fields": fn check () { let _: updraft_toolchain::Capability = updraft_toolchain::Capability::UnmergedCounts; } }
promise! { "toolchain::CargoProject is Project": fn check () where updraft_toolchain::CargoProject: updraft_toolchain::Project { } }
promise! { "toolchain::CargoProject on threads": fn check () where updraft_toolchain::CargoProject: Send + Sync { } }
promise! { "toolchain::CargoProject": fn check (_: &updraft_toolchain::CargoProject) { } }
promise! { "toolchain::CargoProject::bench_command": fn check<'this> (a0: &'this updraft_toolchain::CargoProject, a1: &[std::ffi::OsString]) -> Option<std::ffi::OsString> {<updraft_toolchain::CargoProject>::bench_command (a0, a1) } }
promise! { "toolchain::CargoProject::default_output": fn check<'this> (a0: &'this updraft_toolchain::CargoProject) -> std::path::PathBuf {<updraft_toolchain::CargoProject>::default_output (a0) } }
promise! { "toolchain::CargoProject::default_outputs": fn check<'this> (a0: &'this updraft_toolchain::CargoProject) -> Vec<std::path::PathBuf> {<updraft_toolchain::CargoProject>::default_outputs (a0) } }
promise! { "toolchain::CargoProject::is_library": fn check<'this> (a0: &'this updraft_toolchain::CargoProject) -> bool {<updraft_toolchain::CargoProject>::is_library (a0) } }
promise! { "toolchain::CargoProject::open": fn check (a0: updraft_toolchain::CargoRequest) -> Result<(updraft_toolchain::CargoProject, updraft_toolchain::WorkFolder), updraft_toolchain::Error> {<updraft_toolchain::CargoProject>::open (a0) } }
promise! { "toolchain::CargoRequest is Clone": fn check () where updraft_toolchain::CargoRequest: Clone { } }
promise! { "toolchain::CargoRequest is Debug": fn check () where updraft_toolchain::CargoRequest: std::fmt::Debug { } }
promise! { "toolchain::CargoRequest is Default": fn check () where updraft_toolchain::CargoRequest: Default { } }
promise! { "toolchain::CargoRequest on threads": fn check () where updraft_toolchain::CargoRequest: Send + Sync { } }
promise! { "toolchain::CargoRequest": fn check (_: &updraft_toolchain::CargoRequest) { } }
promise! { "toolchain::CargoRequest.all_bins": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { all_bins: it, .. } = it { let _: * const bool = it; } } }
promise! { "toolchain::CargoRequest.bin": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { bin: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "toolchain::CargoRequest.bins": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { bins: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "toolchain::CargoRequest.build_options": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { build_options: it, .. } = it { let _: * const Vec<std::ffi::OsString> = it; } } }
promise! { "toolchain::CargoRequest.common_options": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { common_options: it, .. } = it { let _: * const Vec<std::ffi::OsString> = it; } } }
promise! { "toolchain::CargoRequest.example": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { example: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "toolchain::CargoRequest.examples": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { examples: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "toolchain::CargoRequest.excluded": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { excluded: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "toolchain::CargoRequest.lib": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { lib: it, .. } = it { let _: * const bool = it; } } }
promise! { "toolchain::CargoRequest.package": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { package: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "toolchain::CargoRequest.packages": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { packages: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "toolchain::CargoRequest.target_folder": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { target_folder: it, .. } = it { let _: * const Option<std::path::PathBuf> = it; } } }
promise! { "toolchain::CargoRequest.training_benches": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { training_benches: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "toolchain::CargoRequest.work": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { work: it, .. } = it { let _: * const Option<std::path::PathBuf> = it; } } }
promise! { "toolchain::CargoRequest.workspace": fn check (it: &updraft_toolchain::CargoRequest) { if let updraft_toolchain::CargoRequest { workspace: it, .. } = it { let _: * const bool = it; } } }
promise! { "toolchain::CargoRequest::find_settings": fn check<'this> (a0: &'this updraft_toolchain::CargoRequest) -> Result<Option<updraft_toolchain::PackageSettings>, updraft_toolchain::Error> {<updraft_toolchain::CargoRequest>::find_settings (a0) } }
promise! { "toolchain::CcProject is Project": fn check () where updraft_toolchain::CcProject: updraft_toolchain::Project { } }
promise! { "toolchain::CcProject on threads": fn check () where updraft_toolchain::CcProject: Send + Sync { } }
promise! { "toolchain::CcProject": fn check (_: &updraft_toolchain::CcProject) { } }
promise! { "toolchain::CcProject::add_binary": fn check<'this> (a0: &'this mut updraft_toolchain::CcProject, a1: &std::path::Path) -> Result<(), updraft_toolchain::Error> {<updraft_toolchain::CcProject>::add_binary (a0, a1) } }
promise! { "toolchain::CcProject::allow_mixed_compilers": fn check<'this> (a0: &'this mut updraft_toolchain::CcProject) {<updraft_toolchain::CcProject>::allow_mixed_compilers (a0) } }
promise! { "toolchain::CcProject::open": fn check (a0: &std::ffi::OsStr, a1: &std::path::Path, a2: &updraft_toolchain::WorkFolder) -> Result<updraft_toolchain::CcProject, updraft_toolchain::Error> {<updraft_toolchain::CcProject>::open (a0, a1, a2) } }
promise! { "toolchain::Clang has 0 fields": fn check () { let _: updraft_toolchain::Clang = updraft_toolchain::Clang; } }
promise! { "toolchain::Clang is Clone": fn check () where updraft_toolchain::Clang: Clone { } }
promise! { "toolchain::Clang is Copy": fn check () where updraft_toolchain::Clang: Copy { } }
promise! { "toolchain::Clang is Debug": fn check () where updraft_toolchain::Clang: std::fmt::Debug { } }
promise! { "toolchain::Clang is Toolchain": fn check () where updraft_toolchain::Clang: updraft_toolchain::Toolchain { } }
promise! { "toolchain::Clang on threads": fn check () where updraft_toolchain::Clang: Send + Sync { } }
promise! { "toolchain::Clang": fn check (_: &updraft_toolchain::Clang) { } }
promise! { "toolchain::ClangProject is Project": fn check () where updraft_toolchain::ClangProject: updraft_toolchain::Project { } }
promise! { "toolchain::ClangProject on threads": fn check () where updraft_toolchain::ClangProject: Send + Sync { } }
promise! { "toolchain::ClangProject": fn check (_: &updraft_toolchain::ClangProject) { } }
promise! { "toolchain::ClangProject::allow_mixed_compilers": fn check<'this> (a0: &'this mut updraft_toolchain::ClangProject) {<updraft_toolchain::ClangProject>::allow_mixed_compilers (a0) } }
promise! { "toolchain::ClangProject::open": fn check (a0: &std::ffi::OsStr, a1: &std::path::Path, a2: &updraft_toolchain::WorkFolder) -> Result<updraft_toolchain::ClangProject, updraft_toolchain::Error> {<updraft_toolchain::ClangProject>::open (a0, a1, a2) } }
promise! { "toolchain::Drift is Clone": fn check () where updraft_toolchain::Drift: Clone { } }
promise! { "toolchain::Drift is Copy": fn check () where updraft_toolchain::Drift: Copy { } }
promise! { "toolchain::Drift is Debug": fn check () where updraft_toolchain::Drift: std::fmt::Debug { } }
promise! { "toolchain::Drift is Default": fn check () where updraft_toolchain::Drift: Default { } }
promise! { "toolchain::Drift is Eq": fn check () where updraft_toolchain::Drift: Eq { } }
promise! { "toolchain::Drift is PartialEq": fn check () where updraft_toolchain::Drift: PartialEq { } }
promise! { "toolchain::Drift on threads": fn check () where updraft_toolchain::Drift: Send + Sync { } }
promise! { "toolchain::Drift": fn check (_: &updraft_toolchain::Drift) { } }
promise! { "toolchain::Drift.changed": fn check (it: &updraft_toolchain::Drift) { if let updraft_toolchain::Drift { changed: it, .. } = it { let _: * const usize = it; } } }
promise! { "toolchain::Drift.functions": fn check (it: &updraft_toolchain::Drift) { if let updraft_toolchain::Drift { functions: it, .. } = it { let _: * const usize = it; } } }
promise! { "toolchain::Drift.gone": fn check (it: &updraft_toolchain::Drift) { if let updraft_toolchain::Drift { gone: it, .. } = it { let _: * const usize = it; } } }
promise! { "toolchain::Drift.renamed": fn check (it: &updraft_toolchain::Drift) { if let updraft_toolchain::Drift { renamed: it, .. } = it { let _: * const usize = it; } } }
promise! { "toolchain::Drift.unsafe_functions": fn check (it: &updraft_toolchain::Drift) { if let updraft_toolchain::Drift { unsafe_functions: it, .. } = it { let _: * const usize = it; } } }
promise! { "toolchain::Drift::needs_rebuild": fn check<'this> (a0: &'this updraft_toolchain::Drift) -> bool {<updraft_toolchain::Drift>::needs_rebuild (a0) } }
promise! { "toolchain::Ending is Clone": fn check () where updraft_toolchain::Ending: Clone { } }
promise! { "toolchain::Ending is Copy": fn check () where updraft_toolchain::Ending: Copy { } }
promise! { "toolchain::Ending is Debug": fn check () where updraft_toolchain::Ending: std::fmt::Debug { } }
promise! { "toolchain::Ending is Eq": fn check () where updraft_toolchain::Ending: Eq { } }
promise! { "toolchain::Ending is PartialEq": fn check () where updraft_toolchain::Ending: PartialEq { } }
promise! { "toolchain::Ending on threads": fn check () where updraft_toolchain::Ending: Send + Sync { } }
promise! { "toolchain::Ending": fn check (_: &updraft_toolchain::Ending) { } }
promise! { "toolchain::Ending::Failed has 0 fields": fn check () { let _: updraft_toolchain::Ending = updraft_toolchain::Ending::Failed; } }
promise! { "toolchain::Ending::KeepBuild has 0 fields": fn check () { let _: updraft_toolchain::Ending = updraft_toolchain::Ending::KeepBuild; } }
promise! { "toolchain::Ending::Succeeded has 0 fields": fn check () { let _: updraft_toolchain::Ending = updraft_toolchain::Ending::Succeeded; } }
promise! { "toolchain::Error is Debug": fn check () where updraft_toolchain::Error: std::fmt::Debug { } }
promise! { "toolchain::Error is Error": fn check () where updraft_toolchain::Error: std::error::Error { } }
promise! { "toolchain::Error is From<Error>": fn check () where updraft_toolchain::Error: From<updraft_binary::Error> { } }
promise! { "toolchain::Error is From<FileError>": fn check () where updraft_toolchain::Error: From<updraft_io::FileError> { } }
promise! { "toolchain::Error on threads": fn check () where updraft_toolchain::Error: Send + Sync { } }
promise! { "toolchain::Error": fn check (_: &updraft_toolchain::Error) { } }
promise! { "toolchain::Error::kind": fn check<'this> (a0: &'this updraft_toolchain::Error) -> updraft_toolchain::ErrorKind {<updraft_toolchain::Error>::kind (a0) } }
promise! { "toolchain::ErrorKind is Clone": fn check () where updraft_toolchain::ErrorKind: Clone { } }
promise! { "toolchain::ErrorKind is Copy": fn check () where updraft_toolchain::ErrorKind: Copy { } }
promise! { "toolchain::ErrorKind is Debug": fn check () where updraft_toolchain::ErrorKind: std::fmt::Debug { } }
promise! { "toolchain::ErrorKind is Eq": fn check () where updraft_toolchain::ErrorKind: Eq { } }
promise! { "toolchain::ErrorKind is PartialEq": fn check () where updraft_toolchain::ErrorKind: PartialEq { } }
promise! { "toolchain::ErrorKind on threads": fn check () where updraft_toolchain::ErrorKind: Send + Sync { } }
promise! { "toolchain::ErrorKind": fn check (_: &updraft_toolchain::ErrorKind) { } }
promise! { "toolchain::ErrorKind::Build has 0 fields": fn check () { let _: updraft_toolchain::ErrorKind = updraft_toolchain::ErrorKind::Build; } }
promise! { "toolchain::ErrorKind::Busy has 0 fields": fn check () { let _: updraft_toolchain::ErrorKind = updraft_toolchain::ErrorKind::Busy; } }
promise! { "toolchain::ErrorKind::File has 0 fields": fn check () { let _: updraft_toolchain::ErrorKind = updraft_toolchain::ErrorKind::File; } }
promise! { "toolchain::ErrorKind::Selection has 0 fields": fn check () { let _: updraft_toolchain::ErrorKind = updraft_toolchain::ErrorKind::Selection; } }
promise! { "toolchain::ErrorKind::Tool has 0 fields": fn check () { let _: updraft_toolchain::ErrorKind = updraft_toolchain::ErrorKind::Tool; } }
promise! { "toolchain::ErrorKind::Usage has 0 fields": fn check () { let _: updraft_toolchain::ErrorKind = updraft_toolchain::ErrorKind::Usage; } }
promise! { "toolchain::ErrorKind::Verification has 0 fields": fn check () { let _: updraft_toolchain::ErrorKind = updraft_toolchain::ErrorKind::Verification; } }
promise! { "toolchain::Flags is Clone": fn check () where updraft_toolchain::Flags: Clone { } }
promise! { "toolchain::Flags is Debug": fn check () where updraft_toolchain::Flags: std::fmt::Debug { } }
promise! { "toolchain::Flags is Default": fn check () where updraft_toolchain::Flags: Default { } }
promise! { "toolchain::Flags is Eq": fn check () where updraft_toolchain::Flags: Eq { } }
promise! { "toolchain::Flags is PartialEq": fn check () where updraft_toolchain::Flags: PartialEq { } }
promise! { "toolchain::Flags on threads": fn check () where updraft_toolchain::Flags: Send + Sync { } }
promise! { "toolchain::Flags": fn check (_: &updraft_toolchain::Flags) { } }
promise! { "toolchain::Flags.compile": fn check (it: &updraft_toolchain::Flags) { if let updraft_toolchain::Flags { compile: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "toolchain::Flags.link": fn check (it: &updraft_toolchain::Flags) { if let updraft_toolchain::Flags { link: it, .. } = it { let _: * const Vec<String> = it; } } }
promise! { "toolchain::GoTool is Clone": fn check () where updraft_toolchain::GoTool: Clone { } }
promise! { "toolchain::GoTool is Debug": fn check () where updraft_toolchain::GoTool: std::fmt::Debug { } }
promise! { "toolchain::GoTool on threads": fn check () where updraft_toolchain::GoTool: Send + Sync { } }
promise! { "toolchain::GoTool": fn check (_: &updraft_toolchain::GoTool) { } }
promise! { "toolchain::GoTool.minor": fn check (it: &updraft_toolchain::GoTool) { if let updraft_toolchain::GoTool { minor: it, .. } = it { let _: * const u32 = it; } } }
promise! { "toolchain::GoTool.path": fn check (it: &updraft_toolchain::GoTool) { if let updraft_toolchain::GoTool { path: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "toolchain::GoTool::find": fn check () -> Option<updraft_toolchain::GoTool> {<updraft_toolchain::GoTool>::find () } }
promise! { "toolchain::Inputs is Clone": fn check () where updraft_toolchain::Inputs: Clone { } }
promise! { "toolchain::Inputs is Debug": fn check () where updraft_toolchain::Inputs: std::fmt::Debug { } }
promise! { "toolchain::Inputs is Default": fn check () where updraft_toolchain::Inputs: Default { } }
promise! { "toolchain::Inputs on threads": fn check () where updraft_toolchain::Inputs: Send + Sync { } }
promise! { "toolchain::Inputs": fn check (_: &updraft_toolchain::Inputs) { } }
promise! { "toolchain::Inputs.installed": fn check (it: &updraft_toolchain::Inputs) { if let updraft_toolchain::Inputs { installed: it, .. } = it { let _: * const std::collections::BTreeSet<std::path::PathBuf> = it; } } }
promise! { "toolchain::Inputs.paths": fn check (it: &updraft_toolchain::Inputs) { if let updraft_toolchain::Inputs { paths: it, .. } = it { let _: * const std::collections::BTreeSet<std::path::PathBuf> = it; } } }
promise! { "toolchain::Inputs.settings": fn check (it: &updraft_toolchain::Inputs) { if let updraft_toolchain::Inputs { settings: it, .. } = it { let _: * const Vec<std::ffi::OsString> = it; } } }
promise! { "toolchain::KeptHeap is Clone": fn check () where updraft_toolchain::KeptHeap: Clone { } }
promise! { "toolchain::KeptHeap is Copy": fn check () where updraft_toolchain::KeptHeap: Copy { } }
promise! { "toolchain::KeptHeap is Debug": fn check () where updraft_toolchain::KeptHeap: std::fmt::Debug { } }
promise! { "toolchain::KeptHeap is Eq": fn check () where updraft_toolchain::KeptHeap: Eq { } }
promise! { "toolchain::KeptHeap is PartialEq": fn check () where updraft_toolchain::KeptHeap: PartialEq { } }
promise! { "toolchain::KeptHeap is Serialize": fn check () where updraft_toolchain::KeptHeap: serde::Serialize { } }
promise! { "toolchain::KeptHeap on threads": fn check () where updraft_toolchain::KeptHeap: Send + Sync { } }
promise! { "toolchain::KeptHeap": fn check (_: &updraft_toolchain::KeptHeap) { } }
promise! { "toolchain::KeptHeap.huge_pages": fn check (it: &updraft_toolchain::KeptHeap) { if let updraft_toolchain::KeptHeap { huge_pages: it, .. } = it { let _: * const bool = it; } } }
promise! { "toolchain::KeptHeap.mebibytes": fn check (it: &updraft_toolchain::KeptHeap) { if let updraft_toolchain::KeptHeap { mebibytes: it, .. } = it { let _: * const u32 = it; } } }
promise! { "toolchain::KeptHeap::new": fn check (a0: u32, a1: bool) -> updraft_toolchain::KeptHeap {<updraft_toolchain::KeptHeap>::new (a0, a1) } }
promise! { "toolchain::KeptHeap::variable": fn check (a0: updraft_toolchain::KeptHeap) -> (&'static str, String) {<updraft_toolchain::KeptHeap>::variable (a0) } }
promise! { "toolchain::Layout is Clone": fn check () where updraft_toolchain::Layout: Clone { } }
promise! { "toolchain::Layout is Debug": fn check () where updraft_toolchain::Layout: std::fmt::Debug { } }
promise! { "toolchain::Layout on threads": fn check () where updraft_toolchain::Layout: Send + Sync { } }
promise! { "toolchain::Layout": fn check (_: &updraft_toolchain::Layout) { } }
promise! { "toolchain::Layout::adapt_to": fn check<'this> (a0: &'this mut updraft_toolchain::Layout, a1: &updraft_binary::Binary) -> updraft_toolchain::Drift {<updraft_toolchain::Layout>::adapt_to (a0, a1) } }
promise! { "toolchain::Layout::adapt_to_all": fn check<'this> (a0: &'this mut updraft_toolchain::Layout, a1: &[updraft_binary::Binary]) -> updraft_toolchain::Drift {<updraft_toolchain::Layout>::adapt_to_all (a0, a1) } }
promise! { "toolchain::Layout::files_in": fn check<'this> (a0: &'this updraft_toolchain::Layout, a1: &std::path::Path) -> Result<updraft_toolchain::LayoutFiles, updraft_toolchain::Error> {<updraft_toolchain::Layout>::files_in (a0, a1) } }
promise! { "toolchain::Layout::fit_order_to": fn check<'this> (a0: &'this mut updraft_toolchain::Layout, a1: &[updraft_binary::Binary]) -> updraft_toolchain::Drift {<updraft_toolchain::Layout>::fit_order_to (a0, a1) } }
promise! { "toolchain::Layout::hand_down": fn check (a0: updraft_toolchain::Layout, a1: &[updraft_binary::Binary], a2: &mut updraft_propeller::Options) {<updraft_toolchain::Layout>::hand_down (a0, a1, a2) } }
promise! { "toolchain::Layout::join": fn check (a0: Vec<updraft_toolchain::Part>, a1: &[updraft_binary::Binary]) -> Option<(updraft_toolchain::Layout, Vec<Box<[u8]>>)> {<updraft_toolchain::Layout>::join (a0, a1) } }
promise! { "toolchain::Layout::keep_heap": fn check<'this> (a0: &'this mut updraft_toolchain::Layout, a1: Option<updraft_toolchain::KeptHeap>) {<updraft_toolchain::Layout>::keep_heap (a0, a1) } }
promise! { "toolchain::Layout::keep_placed_in": fn check<'this> (a0: &'this mut updraft_toolchain::Layout, a1: &[updraft_binary::Binary]) {<updraft_toolchain::Layout>::keep_placed_in (a0, a1) } }
promise! { "toolchain::Layout::leave_out": fn check<'this> (a0: &'this mut updraft_toolchain::Layout, a1: &[Box<[u8]>]) -> usize {<updraft_toolchain::Layout>::leave_out (a0, a1) } }
promise! { "toolchain::Layout::load": fn check (a0: &std::path::Path) -> Result<updraft_toolchain::Layout, updraft_toolchain::Error> {<updraft_toolchain::Layout>::load (a0) } }
promise! { "toolchain::Layout::new": fn check (a0: updraft_propeller::Profiles, a1: &updraft_binary::Binary) -> updraft_toolchain::Layout {<updraft_toolchain::Layout>::new (a0, a1) } }
promise! { "toolchain::Layout::of_functions": fn check (a0: Vec<Box<[u8]>>, a1: &[updraft_binary::Binary]) -> updraft_toolchain::Layout {<updraft_toolchain::Layout>::of_functions (a0, a1) } }
promise! { "toolchain::Layout::orders_only_functions": fn check<'this> (a0: &'this updraft_toolchain::Layout) -> bool {<updraft_toolchain::Layout>::orders_only_functions (a0) } }
promise! { "toolchain::Layout::placed_functions": fn check<'this> (a0: &'this updraft_toolchain::Layout, a1: &updraft_binary::Binary) -> Vec<&'this [u8]> {<updraft_toolchain::Layout>::placed_functions (a0, a1) } }
promise! { "toolchain::Layout::save": fn check<'this> (a0: &'this updraft_toolchain::Layout, a1: &std::path::Path) -> Result<updraft_toolchain::LayoutFiles, updraft_toolchain::Error> {<updraft_toolchain::Layout>::save (a0, a1) } }
promise! { "toolchain::Layout::symbols": fn check<'this> (a0: &'this updraft_toolchain::Layout) -> &'this [Box<[u8]>] {<updraft_toolchain::Layout>::symbols (a0) } }
promise! { "toolchain::Layout::use_huge_pages": fn check<'this> (a0: &'this mut updraft_toolchain::Layout) {<updraft_toolchain::Layout>::use_huge_pages (a0) } }
promise! { "toolchain::Layout::verify": fn check<'this> (a0: &'this updraft_toolchain::Layout, a1: &updraft_binary::Binary) -> updraft_toolchain::Verification {<updraft_toolchain::Layout>::verify (a0, a1) } }
promise! { "toolchain::Layout::verify_all": fn check<'this> (a0: &'this updraft_toolchain::Layout, a1: &[updraft_binary::Binary]) -> updraft_toolchain::Verification {<updraft_toolchain::Layout>::verify_all (a0, a1) } }
promise! { "toolchain::LayoutFiles is Clone": fn check () where updraft_toolchain::LayoutFiles: Clone { } }
promise! { "toolchain::LayoutFiles is Debug": fn check () where updraft_toolchain::LayoutFiles: std::fmt::Debug { } }
promise! { "toolchain::LayoutFiles is Deserialize": fn check () where updraft_toolchain::LayoutFiles: serde::de::DeserializeOwned { } }
promise! { "toolchain::LayoutFiles is Eq": fn check () where updraft_toolchain::LayoutFiles: Eq { } }
promise! { "toolchain::LayoutFiles is PartialEq": fn check () where updraft_toolchain::LayoutFiles: PartialEq { } }
promise! { "toolchain::LayoutFiles is Serialize": fn check () where updraft_toolchain::LayoutFiles: serde::Serialize { } }
promise! { "toolchain::LayoutFiles on threads": fn check () where updraft_toolchain::LayoutFiles: Send + Sync { } }
promise! { "toolchain::LayoutFiles": fn check (_: &updraft_toolchain::LayoutFiles) { } }
promise! { "toolchain::OLDEST_GCC": const _: u32 = updraft_toolchain::OLDEST_GCC; }
promise! { "toolchain::OLDEST_GO": const _: u32 = updraft_toolchain::OLDEST_GO; }
promise! { "toolchain::OLDEST_LLVM": const _: u32 = updraft_toolchain::OLDEST_LLVM; }
promise! { "toolchain::PackageSettings is Clone": fn check () where updraft_toolchain::PackageSettings: Clone { } }
promise! { "toolchain::PackageSettings is Debug": fn check () where updraft_toolchain::PackageSettings: std::fmt::Debug { } }
promise! { "toolchain::PackageSettings on threads": fn check () where updraft_toolchain::PackageSettings: Send + Sync { } }
promise! { "toolchain::PackageSettings": fn check (_: &updraft_toolchain::PackageSettings) { } }
promise! { "toolchain::PackageSettings.implied_package": fn check (it: &updraft_toolchain::PackageSettings) { if let updraft_toolchain::PackageSettings { implied_package: it, .. } = it { let _: * const Option<String> = it; } } }
promise! { "toolchain::PackageSettings.manifest": fn check (it: &updraft_toolchain::PackageSettings) { if let updraft_toolchain::PackageSettings { manifest: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "toolchain::Part is Debug": fn check () where updraft_toolchain::Part: std::fmt::Debug { } }
promise! { "toolchain::Part on threads": fn check () where updraft_toolchain::Part: Send + Sync { } }
promise! { "toolchain::Part": fn check (_: &updraft_toolchain::Part) { } }
promise! { "toolchain::Part.layout": fn check (it: &updraft_toolchain::Part) { if let updraft_toolchain::Part { layout: it, .. } = it { let _: * const updraft_toolchain::Layout = it; } } }
promise! { "toolchain::Part.weights": fn check (it: &updraft_toolchain::Part) { if let updraft_toolchain::Part { weights: it, .. } = it { let _: * const std::collections::HashMap<Box<[u8]>, f64> = it; } } }
promise! { "toolchain::Part::new": fn check (a0: updraft_toolchain::Layout) -> updraft_toolchain::Part {<updraft_toolchain::Part>::new (a0) } }
promise! { "toolchain::Pgo is Clone": fn check () where updraft_toolchain::Pgo: Clone { } }
promise! { "toolchain::Pgo is Debug": fn check () where updraft_toolchain::Pgo: std::fmt::Debug { } }
promise! { "toolchain::Pgo is Default": fn check () where updraft_toolchain::Pgo: Default { } }
promise! { "toolchain::Pgo is Deserialize": fn check () where updraft_toolchain::Pgo: serde::de::DeserializeOwned { } }
promise! { "toolchain::Pgo is Eq": fn check () where updraft_toolchain::Pgo: Eq { } }
promise! { "toolchain::Pgo is PartialEq": fn check () where updraft_toolchain::Pgo: PartialEq { } }
promise! { "toolchain::Pgo is Serialize": fn check () where updraft_toolchain::Pgo: serde::Serialize { } }
promise! { "toolchain::Pgo on threads": fn check () where updraft_toolchain::Pgo: Send + Sync { } }
promise! { "toolchain::Pgo": fn check (_: &updraft_toolchain::Pgo) { } }
promise! { "toolchain::Pgo::Instrument has 1 fields": fn check () { let _: updraft_toolchain::Pgo = updraft_toolchain::Pgo::Instrument (any ()); } }
promise! { "toolchain::Pgo::Instrument.0": fn check (it: &updraft_toolchain::Pgo) { if let updraft_toolchain::Pgo::Instrument { 0: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "toolchain::Pgo::Off has 0 fields": fn check () { let _: updraft_toolchain::Pgo = updraft_toolchain::Pgo::Off; } }
promise! { "toolchain::Pgo::Use has 1 fields": fn check () { let _: updraft_toolchain::Pgo = updraft_toolchain::Pgo::Use (any ()); } }
promise! { "toolchain::Pgo::Use.0": fn check (it: &updraft_toolchain::Pgo) { if let updraft_toolchain::Pgo::Use { 0: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "toolchain::Pgo::UseSamples has 1 fields": fn check () { let _: updraft_toolchain::Pgo = updraft_toolchain::Pgo::UseSamples (any ()); } }
promise! { "toolchain::Pgo::UseSamples.0": fn check (it: &updraft_toolchain::Pgo) { if let updraft_toolchain::Pgo::UseSamples { 0: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "toolchain::Placement is Clone": fn check () where updraft_toolchain::Placement: Clone { } }
promise! { "toolchain::Placement is Debug": fn check () where updraft_toolchain::Placement: std::fmt::Debug { } }
promise! { "toolchain::Placement is Default": fn check () where updraft_toolchain::Placement: Default { } }
promise! { "toolchain::Placement is Deserialize": fn check () where updraft_toolchain::Placement: serde::de::DeserializeOwned { } }
promise! { "toolchain::Placement is Eq": fn check () where updraft_toolchain::Placement: Eq { } }
promise! { "toolchain::Placement is PartialEq": fn check () where updraft_toolchain::Placement: PartialEq { } }
promise! { "toolchain::Placement is Serialize": fn check () where updraft_toolchain::Placement: serde::Serialize { } }
promise! { "toolchain::Placement on threads": fn check () where updraft_toolchain::Placement: Send + Sync { } }
promise! { "toolchain::Placement": fn check (_: &updraft_toolchain::Placement) { } }
promise! { "toolchain::Placement::LaidOut has 1 fields": fn check () { let _: updraft_toolchain::Placement = updraft_toolchain::Placement::LaidOut (any ()); } }
promise! { "toolchain::Placement::LaidOut.0": fn check (it: &updraft_toolchain::Placement) { if let updraft_toolchain::Placement::LaidOut { 0: it, .. } = it { let _: * const updraft_toolchain::LayoutFiles = it; } } }
promise! { "toolchain::Placement::Mapped has 0 fields": fn check () { let _: updraft_toolchain::Placement = updraft_toolchain::Placement::Mapped; } }
promise! { "toolchain::Placement::Ordinary has 0 fields": fn check () { let _: updraft_toolchain::Placement = updraft_toolchain::Placement::Ordinary; } }
promise! { "toolchain::Project can be dyn": fn check(_: &dyn updraft_toolchain::Project) { } }
promise! { "toolchain::Project can be implemented": struct Mine<Inner> (Inner); impl<Inner> updraft_toolchain::Project for Mine<Inner> where Self: { fn compiler (&self) -> String { any () } fn profdata (&self) -> Result<updraft_toolchain::Tool, updraft_toolchain::Error> { any () } fn prepare (&mut self, stage: &updraft_toolchain::Stage, log: std::fs::File) -> Result<std::process::Command, updraft_toolchain::Error> { any () } fn collect (&mut self, stage: &updraft_toolchain::Stage) -> Result<Option<updraft_toolchain::Built>, updraft_toolchain::Error> { any () } fn finish (&mut self, ending: updraft_toolchain::Ending) -> Result<(), updraft_toolchain::Error> { any () } } }
promise! { "toolchain::Project": use updraft_toolchain::Project; }
promise! { "toolchain::Project::collect": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this mut This, a1: &updraft_toolchain::Stage) -> Result<Option<updraft_toolchain::Built>, updraft_toolchain::Error> {<This as updraft_toolchain::Project>::collect (a0, a1) } }
promise! { "toolchain::Project::compiler": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this This) -> String {<This as updraft_toolchain::Project>::compiler (a0) } }
promise! { "toolchain::Project::finish": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this mut This, a1: updraft_toolchain::Ending) -> Result<(), updraft_toolchain::Error> {<This as updraft_toolchain::Project>::finish (a0, a1) } }
promise! { "toolchain::Project::inputs": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this This) -> Option<updraft_toolchain::Inputs> {<This as updraft_toolchain::Project>::inputs (a0) } }
promise! { "toolchain::Project::merge_counts": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this This, a1: &std::path::Path, a2: &std::path::Path) -> Result<std::process::Command, updraft_toolchain::Error> {<This as updraft_toolchain::Project>::merge_counts (a0, a1, a2) } }
promise! { "toolchain::Project::origins": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this This, a1: &[&[u8]]) -> Vec<Option<std::path::PathBuf>> {<This as updraft_toolchain::Project>::origins (a0, a1) } }
promise! { "toolchain::Project::other_libraries": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this This) -> Vec<(std::path::PathBuf, String)> {<This as updraft_toolchain::Project>::other_libraries (a0) } }
promise! { "toolchain::Project::prepare": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this mut This, a1: &updraft_toolchain::Stage, a2: std::fs::File) -> Result<std::process::Command, updraft_toolchain::Error> {<This as updraft_toolchain::Project>::prepare (a0, a1, a2) } }
promise! { "toolchain::Project::profdata": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this This) -> Result<updraft_toolchain::Tool, updraft_toolchain::Error> {<This as updraft_toolchain::Project>::profdata (a0) } }
promise! { "toolchain::Project::remedy_for_missed_code": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this This) -> String {<This as updraft_toolchain::Project>::remedy_for_missed_code (a0) } }
promise! { "toolchain::Project::take_warnings": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this mut This) -> Vec<String> {<This as updraft_toolchain::Project>::take_warnings (a0) } }
promise! { "toolchain::Project::toolchain": fn check<'this, This: updraft_toolchain::Project,> (a0: &'this This) -> &'this dyn updraft_toolchain::Toolchain {<This as updraft_toolchain::Project>::toolchain (a0) } }
promise! { "toolchain::Rust has 0 fields": fn check () { let _: updraft_toolchain::Rust = updraft_toolchain::Rust; } }
promise! { "toolchain::Rust is Clone": fn check () where updraft_toolchain::Rust: Clone { } }
promise! { "toolchain::Rust is Copy": fn check () where updraft_toolchain::Rust: Copy { } }
promise! { "toolchain::Rust is Debug": fn check () where updraft_toolchain::Rust: std::fmt::Debug { } }
promise! { "toolchain::Rust is Toolchain": fn check () where updraft_toolchain::Rust: updraft_toolchain::Toolchain { } }
promise! { "toolchain::Rust on threads": fn check () where updraft_toolchain::Rust: Send + Sync { } }
promise! { "toolchain::Rust": fn check (_: &updraft_toolchain::Rust) { } }
promise! { "toolchain::Rustc is Clone": fn check () where updraft_toolchain::Rustc: Clone { } }
promise! { "toolchain::Rustc is Debug": fn check () where updraft_toolchain::Rustc: std::fmt::Debug { } }
promise! { "toolchain::Rustc on threads": fn check () where updraft_toolchain::Rustc: Send + Sync { } }
promise! { "toolchain::Rustc": fn check (_: &updraft_toolchain::Rustc) { } }
promise! { "toolchain::Rustc.llvm_major": fn check (it: &updraft_toolchain::Rustc) { if let updraft_toolchain::Rustc { llvm_major: it, .. } = it { let _: * const u32 = it; } } }
promise! { "toolchain::Rustc.release": fn check (it: &updraft_toolchain::Rustc) { if let updraft_toolchain::Rustc { release: it, .. } = it { let _: * const String = it; } } }
promise! { "toolchain::Rustc::find": fn check () -> Option<updraft_toolchain::Rustc> {<updraft_toolchain::Rustc>::find () } }
promise! { "toolchain::Rustc::lld": fn check<'this> (a0: &'this updraft_toolchain::Rustc) -> Option<updraft_toolchain::Tool> {<updraft_toolchain::Rustc>::lld (a0) } }
promise! { "toolchain::Rustc::profdata": fn check<'this> (a0: &'this updraft_toolchain::Rustc) -> Option<updraft_toolchain::Tool> {<updraft_toolchain::Rustc>::profdata (a0) } }
promise! { "toolchain::SampleFormat is Clone": fn check () where updraft_toolchain::SampleFormat: Clone { } }
promise! { "toolchain::SampleFormat is Copy": fn check () where updraft_toolchain::SampleFormat: Copy { } }
promise! { "toolchain::SampleFormat is Debug": fn check () where updraft_toolchain::SampleFormat: std::fmt::Debug { } }
promise! { "toolchain::SampleFormat is Eq": fn check () where updraft_toolchain::SampleFormat: Eq { } }
promise! { "toolchain::SampleFormat is PartialEq": fn check () where updraft_toolchain::SampleFormat: PartialEq { } }
promise! { "toolchain::SampleFormat on threads": fn check () where updraft_toolchain::SampleFormat: Send + Sync { } }
promise! { "toolchain::SampleFormat": fn check (_: &updraft_toolchain::SampleFormat) { } }
promise! { "toolchain::SampleFormat::Gcov has 1 fields": fn check () { let _: updraft_toolchain::SampleFormat = updraft_toolchain::SampleFormat::Gcov (any ()); } }
promise! { "toolchain::SampleFormat::Gcov.0": fn check (it: &updraft_toolchain::SampleFormat) { if let updraft_toolchain::SampleFormat::Gcov { 0: it, .. } = it { let _: * const u32 = it; } } }
promise! { "toolchain::SampleFormat::Llvm has 0 fields": fn check () { let _: updraft_toolchain::SampleFormat = updraft_toolchain::SampleFormat::Llvm; } }
promise! { "toolchain::SampleFormat::Pprof has 0 fields": fn check () { let _: updraft_toolchain::SampleFormat = updraft_toolchain::SampleFormat::Pprof; } }
promise! { "toolchain::Stage is Clone": fn check () where updraft_toolchain::Stage: Clone { } }
promise! { "toolchain::Stage is Debug": fn check () where updraft_toolchain::Stage: std::fmt::Debug { } }
promise! { "toolchain::Stage is Default": fn check () where updraft_toolchain::Stage: Default { } }
promise! { "toolchain::Stage is Deserialize": fn check () where updraft_toolchain::Stage: serde::de::DeserializeOwned { } }
promise! { "toolchain::Stage is Eq": fn check () where updraft_toolchain::Stage: Eq { } }
promise! { "toolchain::Stage is PartialEq": fn check () where updraft_toolchain::Stage: PartialEq { } }
promise! { "toolchain::Stage is Serialize": fn check () where updraft_toolchain::Stage: serde::Serialize { } }
promise! { "toolchain::Stage on threads": fn check () where updraft_toolchain::Stage: Send + Sync { } }
promise! { "toolchain::Stage": fn check (_: &updraft_toolchain::Stage) { } }
promise! { "toolchain::Stage.pgo": fn check (it: &updraft_toolchain::Stage) { if let updraft_toolchain::Stage { pgo: it, .. } = it { let _: * const updraft_toolchain::Pgo = it; } } }
promise! { "toolchain::Stage.placement": fn check (it: &updraft_toolchain::Stage) { if let updraft_toolchain::Stage { placement: it, .. } = it { let _: * const updraft_toolchain::Placement = it; } } }
promise! { "toolchain::Stage.tuning": fn check (it: &updraft_toolchain::Stage) { if let updraft_toolchain::Stage { tuning: it, .. } = it { let _: * const updraft_toolchain::Tuning = it; } } }
promise! { "toolchain::Stage::compile_flags": fn check<'this> (a0: &'this updraft_toolchain::Stage) -> Vec<String> {<updraft_toolchain::Stage>::compile_flags (a0) } }
promise! { "toolchain::Stage::is_ordinary": fn check<'this> (a0: &'this updraft_toolchain::Stage) -> bool {<updraft_toolchain::Stage>::is_ordinary (a0) } }
promise! { "toolchain::Stage::link_flags": fn check<'this> (a0: &'this updraft_toolchain::Stage) -> Vec<String> {<updraft_toolchain::Stage>::link_flags (a0) } }
promise! { "toolchain::Stage::new": fn check (a0: updraft_toolchain::Placement, a1: updraft_toolchain::Pgo) -> updraft_toolchain::Stage {<updraft_toolchain::Stage>::new (a0, a1) } }
promise! { "toolchain::Stage::rustc_flags": fn check<'this> (a0: &'this updraft_toolchain::Stage) -> Vec<String> {<updraft_toolchain::Stage>::rustc_flags (a0) } }
promise! { "toolchain::Tally is Clone": fn check () where updraft_toolchain::Tally: Clone { } }
promise! { "toolchain::Tally is Copy": fn check () where updraft_toolchain::Tally: Copy { } }
promise! { "toolchain::Tally is Debug": fn check () where updraft_toolchain::Tally: std::fmt::Debug { } }
promise! { "toolchain::Tally is Default": fn check () where updraft_toolchain::Tally: Default { } }
promise! { "toolchain::Tally is Eq": fn check () where updraft_toolchain::Tally: Eq { } }
promise! { "toolchain::Tally is PartialEq": fn check () where updraft_toolchain::Tally: PartialEq { } }
promise! { "toolchain::Tally on threads": fn check () where updraft_toolchain::Tally: Send + Sync { } }
promise! { "toolchain::Tally": fn check (_: &updraft_toolchain::Tally) { } }
promise! { "toolchain::Tally.asked": fn check (it: &updraft_toolchain::Tally) { if let updraft_toolchain::Tally { asked: it, .. } = it { let _: * const usize = it; } } }
promise! { "toolchain::Tally.placed": fn check (it: &updraft_toolchain::Tally) { if let updraft_toolchain::Tally { placed: it, .. } = it { let _: * const usize = it; } } }
promise! { "toolchain::Tool is Clone": fn check () where updraft_toolchain::Tool: Clone { } }
promise! { "toolchain::Tool is Debug": fn check () where updraft_toolchain::Tool: std::fmt::Debug { } }
promise! { "toolchain::Tool is Eq": fn check () where updraft_toolchain::Tool: Eq { } }
promise! { "toolchain::Tool is PartialEq": fn check () where updraft_toolchain::Tool: PartialEq { } }
promise! { "toolchain::Tool on threads": fn check () where updraft_toolchain::Tool: Send + Sync { } }
promise! { "toolchain::Tool": fn check (_: &updraft_toolchain::Tool) { } }
promise! { "toolchain::Tool.major": fn check (it: &updraft_toolchain::Tool) { if let updraft_toolchain::Tool { major: it, .. } = it { let _: * const u32 = it; } } }
promise! { "toolchain::Tool.path": fn check (it: &updraft_toolchain::Tool) { if let updraft_toolchain::Tool { path: it, .. } = it { let _: * const std::path::PathBuf = it; } } }
promise! { "toolchain::Tool::at": fn check (a0: &std::path::Path) -> Option<updraft_toolchain::Tool> {<updraft_toolchain::Tool>::at (a0) } }
promise! { "toolchain::Tool::companion": fn check<'this> (a0: &'this updraft_toolchain::Tool, a1: &str) -> Option<updraft_toolchain::Tool> {<updraft_toolchain::Tool>::companion (a0, a1) } }
promise! { "toolchain::Tool::default_clang": fn check () -> Option<updraft_toolchain::Tool> {<updraft_toolchain::Tool>::default_clang () } }
promise! { "toolchain::Tool::default_gcc": fn check () -> Option<updraft_toolchain::Tool> {<updraft_toolchain::Tool>::default_gcc () } }
promise! { "toolchain::Tool::installed": fn check (a0: &str) -> Vec<updraft_toolchain::Tool> {<updraft_toolchain::Tool>::installed (a0) } }
promise! { "toolchain::Toolchain can be implemented": struct Mine<Inner> (Inner); impl<Inner> updraft_toolchain::Toolchain for Mine<Inner> where Self: { fn name (&self) -> &str { any () } fn capabilities (&self) -> &[updraft_toolchain::Capability] { any () } fn flags (&self, stage: &updraft_toolchain::Stage) -> updraft_toolchain::Flags { any () } } }
promise! { "toolchain::Toolchain": use updraft_toolchain::Toolchain; }
promise! { "toolchain::Toolchain::capabilities": fn check<'this, This: updraft_toolchain::Toolchain,> (a0: &'this This) -> &'this [updraft_toolchain::Capability] {<This as updraft_toolchain::Toolchain>::capabilities (a0) } }
promise! { "toolchain::Toolchain::check": fn check<'this, This: updraft_toolchain::Toolchain,> (a0: &'this This, a1: &updraft_toolchain::Stage) -> Result<(), updraft_toolchain::Error> {<This as updraft_toolchain::Toolchain>::check (a0, a1) } }
promise! { "toolchain::Toolchain::flags": fn check<'this, This: updraft_toolchain::Toolchain,> (a0: &'this This, a1: &updraft_toolchain::Stage) -> updraft_toolchain::Flags {<This as updraft_toolchain::Toolchain>::flags (a0, a1) } }
promise! { "toolchain::Toolchain::name": fn check<'this, This: updraft_toolchain::Toolchain,> (a0: &'this This) -> &'this str {<This as updraft_toolchain::Toolchain>::name (a0) } }
promise! { "toolchain::Toolchain::sample_format": fn check<'this, This: updraft_toolchain::Toolchain,> (a0: &'this This) -> updraft_toolchain::SampleFormat {<This as updraft_toolchain::Toolchain>::sample_format (a0) } }
promise! { "toolchain::Tuning is Clone": fn check () where updraft_toolchain::Tuning: Clone { } }
promise! { "toolchain::Tuning is Copy": fn check () where updraft_toolchain::Tuning: Copy { } }
promise! { "toolchain::Tuning is Debug": fn check () where updraft_toolchain::Tuning: std::fmt::Debug { } }
promise! { "toolchain::Tuning is Default": fn check () where updraft_toolchain::Tuning: Default { } }
promise! { "toolchain::Tuning is Deserialize": fn check () where updraft_toolchain::Tuning: serde::de::DeserializeOwned { } }
promise! { "toolchain::Tuning is Eq": fn check () where updraft_toolchain::Tuning: Eq { } }
promise! { "toolchain::Tuning is PartialEq": fn check () where updraft_toolchain::Tuning: PartialEq { } }
promise! { "toolchain::Tuning is Serialize": fn check () where updraft_toolchain::Tuning: serde::Serialize { } }
promise! { "toolchain::Tuning on threads": fn check () where updraft_toolchain::Tuning: Send + Sync { } }
promise! { "toolchain::Tuning": fn check (_: &updraft_toolchain::Tuning) { } }
promise! { "toolchain::Tuning.block_counts": fn check (it: &updraft_toolchain::Tuning) { if let updraft_toolchain::Tuning { block_counts: it, .. } = it { let _: * const bool = it; } } }
promise! { "toolchain::Tuning.eager_inlining": fn check (it: &updraft_toolchain::Tuning) { if let updraft_toolchain::Tuning { eager_inlining: it, .. } = it { let _: * const bool = it; } } }
promise! { "toolchain::Tuning.guided_selects": fn check (it: &updraft_toolchain::Tuning) { if let updraft_toolchain::Tuning { guided_selects: it, .. } = it { let _: * const bool = it; } } }
promise! { "toolchain::Tuning.line_tables": fn check (it: &updraft_toolchain::Tuning) { if let updraft_toolchain::Tuning { line_tables: it, .. } = it { let _: * const bool = it; } } }
promise! { "toolchain::Tuning.lto": fn check (it: &updraft_toolchain::Tuning) { if let updraft_toolchain::Tuning { lto: it, .. } = it { let _: * const bool = it; } } }
promise! { "toolchain::Tuning.plain_names": fn check (it: &updraft_toolchain::Tuning) { if let updraft_toolchain::Tuning { plain_names: it, .. } = it { let _: * const bool = it; } } }
promise! { "toolchain::Verification is Clone": fn check () where updraft_toolchain::Verification: Clone { } }
promise! { "toolchain::Verification is Copy": fn check () where updraft_toolchain::Verification: Copy { } }
promise! { "toolchain::Verification is Debug": fn check () where updraft_toolchain::Verification: std::fmt::Debug { } }
promise! { "toolchain::Verification is Default": fn check () where updraft_toolchain::Verification: Default { } }
promise! { "toolchain::Verification on threads": fn check () where updraft_toolchain::Verification: Send + Sync { } }
promise! { "toolchain::Verification": fn check (_: &updraft_toolchain::Verification) { } }
promise! { "toolchain::Verification.blocks": fn check (it: &updraft_toolchain::Verification) { if let updraft_toolchain::Verification { blocks: it, .. } = it { let _: * const updraft_toolchain::Tally = it; } } }
promise! { "toolchain::Verification.functions": fn check (it: &updraft_toolchain::Verification) { if let updraft_toolchain::Verification { functions: it, .. } = it { let _: * const updraft_toolchain::Tally = it; } } }
promise! { "toolchain::Verification.symbols": fn check (it: &updraft_toolchain::Verification) { if let updraft_toolchain::Verification { symbols: it, .. } = it { let _: * const updraft_toolchain::Tally = it; } } }
promise! { "toolchain::Verification::require_applied": fn check<'this> (a0: &'this updraft_toolchain::Verification) -> Result<(), updraft_toolchain::Error> {<updraft_toolchain::Verification>::require_applied (a0) } }
promise! { "toolchain::WRAPPER_COMMAND": const _: &str = updraft_toolchain::WRAPPER_COMMAND; }
promise! { "toolchain::WorkFolder is Debug": fn check () where updraft_toolchain::WorkFolder: std::fmt::Debug { } }
promise! { "toolchain::WorkFolder on threads": fn check () where updraft_toolchain::WorkFolder: Send + Sync { } }
promise! { "toolchain::WorkFolder": fn check (_: &updraft_toolchain::WorkFolder) { } }
promise! { "toolchain::WorkFolder::fresh": fn check<'this> (a0: &'this updraft_toolchain::WorkFolder, a1: &str) -> Result<std::path::PathBuf, updraft_toolchain::Error> {<updraft_toolchain::WorkFolder>::fresh (a0, a1) } }
promise! { "toolchain::WorkFolder::open": fn check (a0: &std::path::Path) -> Result<updraft_toolchain::WorkFolder, updraft_toolchain::Error> {<updraft_toolchain::WorkFolder>::open (a0) } }
promise! { "toolchain::WorkFolder::path": fn check<'this> (a0: &'this updraft_toolchain::WorkFolder) -> &'this std::path::Path {<updraft_toolchain::WorkFolder>::path (a0) } }
promise! { "toolchain::copy_counts": fn check (a0: &std::path::Path, a1: &std::path::Path) -> Result<(), updraft_toolchain::Error> { updraft_toolchain::copy_counts (a0, a1) } }
promise! { "toolchain::copy_file": fn check (a0: &std::path::Path, a1: &std::path::Path) -> Result<(), updraft_toolchain::Error> { updraft_toolchain::copy_file (a0, a1) } }
promise! { "toolchain::link_or_copy": fn check (a0: &std::path::Path, a1: &std::path::Path) -> Result<(), updraft_toolchain::Error> { updraft_toolchain::link_or_copy (a0, a1) } }
promise! { "toolchain::remove_counts": fn check (a0: &std::path::Path) -> Result<(), updraft_toolchain::Error> { updraft_toolchain::remove_counts (a0) } }
promise! { "toolchain::run_wrapper": fn check (a0: &[std::ffi::OsString]) -> Result<u8, updraft_toolchain::Error> { updraft_toolchain::run_wrapper (a0) } }
promise! { "toolchain::shown": fn check (a0: &std::path::Path) -> impl std::fmt::Display { updraft_toolchain::shown (a0) } }
promise! { "toolchain::verify_unwinding": fn check (a0: &updraft_binary::Binary) -> Result<updraft_binary::UnwindCheck, updraft_toolchain::Error> { updraft_toolchain::verify_unwinding (a0) } }
