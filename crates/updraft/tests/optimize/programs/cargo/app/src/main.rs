use std::panic::catch_unwind;

fn main() {
    let numbers: Vec<u64> = std::env::args().skip(1).map(|it| it.parse().unwrap()).collect();
    let mut sum = 0_u64;
    for value in 1..numbers[0] {
        match catch_unwind(|| engine::advance(value, numbers[1])) {
            Ok(result) => sum = sum.wrapping_add(result),
            Err(_) => println!("caught at {value}"),
        }
    }
    println!("{sum} config={} loud={}", cfg!(from_config), cfg!(feature = "loud"));
}
