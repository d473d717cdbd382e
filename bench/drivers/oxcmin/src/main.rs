//! `oxcmin PASSES FILE...` minifies JavaScript files and prints the output's size and checksum.

use std::error::Error;
use std::io::Write;

use oxc::allocator::Allocator;
use oxc::codegen::{Codegen, CodegenOptions};
use oxc::mangler::MangleOptions;
use oxc::minifier::{CompressOptions, Minifier, MinifierOptions};
use oxc::parser::Parser;
use oxc::span::SourceType;

fn minify(allocator: &Allocator, source: &str) -> String {
    let parsed = Parser::new(allocator, source, SourceType::unambiguous()).parse();
    let mut program = parsed.program;
    let options = MinifierOptions {
        mangle: Some(MangleOptions::default()),
        mangle_properties: None,
        compress: Some(CompressOptions::default()),
    };
    let minified = Minifier::new(options).minify(allocator, &mut program);
    let printer = Codegen::new().with_options(CodegenOptions::minify());
    printer.with_scoping(minified.scoping).build(&program).code
}

fn main() -> Result<(), Box<dyn Error>> {
    let mut arguments = std::env::args().skip(1);
    let passes = arguments.next().ok_or("usage: oxcmin PASSES FILE...")?;
    let sources: Result<Vec<_>, _> = arguments.map(std::fs::read_to_string).collect();
    let sources = sources?;

    let mut allocator = Allocator::default();
    let (mut size, mut checksum) = (0, 0u64);
    for _ in 0..passes.parse::<u32>()? {
        for source in &sources {
            allocator.reset();
            let code = minify(&allocator, source);
            size += code.len();
            for word in code.as_bytes().as_chunks().0 {
                checksum = checksum.rotate_left(5) ^ u64::from_le_bytes(*word);
            }
        }
    }
    writeln!(std::io::stdout(), "{size} {checksum:016x}")?;
    Ok(())
}
