"""Times `updraft merge` and the text dump on generated ArkCompiler profiles."""
