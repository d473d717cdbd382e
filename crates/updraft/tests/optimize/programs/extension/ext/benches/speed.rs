fn main() {
    let arguments: Vec<_> = std::env::args().collect();
    assert!(engine::IS_MOCK && arguments[1] == "--bench" && std::fs::exists("benches").unwrap());
    println!("{}", engine::churn(arguments[2].parse().unwrap()));
}
