//! Notes the git URL and revision, if cargo is building this from its own checkout of one.

#[path = "src/checkout.rs"]
mod checkout;

fn main() {
    println!("cargo::rerun-if-changed=src/checkout.rs");
    let this_crate = std::path::PathBuf::from(env!("CARGO_MANIFEST_DIR"));
    if let Some(origin) = this_crate.ancestors().nth(2).and_then(checkout::origin) {
        println!("cargo::rustc-env=TICKSCOPE_GIT_ORIGIN={}", origin.unwrap_or_default());
    }
}
