#[inline(never)]
pub fn advance(mut value: u64, poison: u64) -> u64 {
    if value == poison {
        panic!("poisoned at {value}");
    }
    while value % 3 == 0 && value > 0 {
        value /= 3;
    }
    value
}
