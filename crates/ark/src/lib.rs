//! ArkCompiler profiles and bytecode files.
