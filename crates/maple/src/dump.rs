use std::io::{self, Write};

use crate::Hotness;

impl Hotness<'_> {
    /// Writes the compiler's `prof.dump`, with each list sorted.
    pub fn dump(&self, out: &mut dyn Write) -> io::Result<()> {
        let mut list = |heading: &str, mut lines: Vec<String>| {
            lines.sort();
            writeln!(out, "{heading} profile start ")?;
            lines.iter().try_for_each(|line| writeln!(out, "{line}"))
        };
        for (heading, names) in [
            ("classMeta", &self.classes),
            ("fieldMeta", &self.field_classes),
            ("methodMeta", &self.method_classes),
            ("literal", &self.literals),
        ] {
            list(heading, names.iter().map(|&name| name.to_owned()).collect())?;
        }
        let functions = self
            .functions
            .iter()
            .map(|(key, item)| format!("{key} {} {}", item.layout.0, item.calls));
        list("func", functions.collect())?;
        let strings =
            self.reflection_strings.iter().map(|(text, layout)| format!("{text} {}", layout.0));
        list("reflectStr", strings.collect())
    }
}
