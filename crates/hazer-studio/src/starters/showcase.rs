/// x
pub fn showcase(_: &std::path::Path) -> Vec<(std::path::PathBuf, Vec<u8>)> {
    vec![]
}
