//! Prints the number below a limit that has the longest Collatz sequence.

#[inline(never)]
fn steps(mut value: u64) -> u32 {
    let mut taken = 0;
    while value != 1 {
        value =
            if value % 2 == 1 { value.checked_mul(3).expect("no overflow") + 1 } else { value / 2 };
        taken += 1;
    }
    taken
}

fn main() {
    let limit: u64 = std::env::args().nth(1).and_then(|word| word.parse().ok()).expect("a limit");
    let (most, best) =
        (1..limit).map(|start| (steps(start), start)).max().expect("a limit above 1");
    println!("{best} takes {most} steps");
}
