//! The cc profile: LLVM's list of block clusters per function.

/// The block order of each hot function, for `-fbasic-block-sections=list=`.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct CcProfile {
    /// In file order.
    pub functions: Vec<FunctionProfile>,
}

/// What the compiler is told about one function.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct FunctionProfile {
    /// Its name and aliases.
    pub names: Vec<Box<[u8]>>,
    /// Block IDs. Each cluster becomes a section, and blocks in none go to the cold section.
    pub clusters: Vec<Vec<u32>>,
}

/// The encodings of a cc profile.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum CcVersion {
    /// Lines that start with `!`.
    V0,
    /// One letter per directive. LLVM 17 and older silently ignore such a file.
    V1,
}

impl CcVersion {
    /// The newest encoding that an LLVM release reads.
    pub fn for_llvm(major: u32) -> Self {
        if major >= 18 { Self::V1 } else { Self::V0 }
    }
}

impl CcProfile {
    /// The file's content.
    pub fn to_text(&self, version: CcVersion) -> Vec<u8> {
        let (header, function_mark, alias_separator, cluster_mark) = match version {
            CcVersion::V0 => ("", "!", b'/', "!!"),
            CcVersion::V1 => ("v1\n", "f ", b' ', "c"),
        };
        let mut text = Vec::from(header);
        for function in &self.functions {
            text.extend(
                function_mark.bytes().chain(function.names.join(&alias_separator)).chain([b'\n']),
            );
            for cluster in &function.clusters {
                let ids: Vec<_> = cluster.iter().map(u32::to_string).collect();
                text.extend(format!("{cluster_mark}{}\n", ids.join(" ")).bytes());
            }
        }
        text
    }
}
