//! Fills and frees 1.3 MB of small blocks over and over, and prints its page faults.

use std::hint::black_box;

fn main() {
    let rounds: u32 = std::env::args().nth(1).unwrap().parse().unwrap();
    for _ in 0..rounds {
        let blocks: [Vec<u8>; 40] = std::array::from_fn(|_| black_box(vec![1; 32 << 10]));
        let odd = blocks.iter().flat_map(|it| &it[..500]).filter(|&&it| black_box(it) % 2 == 1);
        black_box(odd.count());
    }
    let stat = std::fs::read_to_string("/proc/self/stat").unwrap();
    println!("{}", stat.split(' ').nth(9).unwrap());
}
