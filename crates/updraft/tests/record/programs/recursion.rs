use std::hint::black_box;

fn paths(depth: u32) -> u64 {
    if black_box(depth) < 2 { 1 } else { paths(depth - 1) ^ black_box(paths(depth - 2)) }
}

fn main() {
    println!("{}", (0..150).map(|_| paths(28)).sum::<u64>());
}
