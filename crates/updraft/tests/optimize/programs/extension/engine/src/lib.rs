pub const IS_MOCK: bool = cfg!(feature = "mock");

#[inline(never)]
pub fn churn(rounds: u64) -> u64 {
    let mut state = 5_u64;
    for round in 0..rounds {
        state = state.wrapping_mul(6364136223846793005).wrapping_add(round);
        if std::hint::black_box(state) == 7 {
            println!("seven at {round}");
        }
    }
    state >> 40
}
