//! This has no code. Its manifest turns on, for both programs, each feature of a shared dependency that
//! only one of them needs. Cargo would otherwise compile that, and all above it, once for each.
