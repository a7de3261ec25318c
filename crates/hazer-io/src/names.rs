//! File names made from names in users' files.

use std::collections::HashMap;

/// Hands out file stems that stay inside their folder and never collide, even where case is ignored.
#[derive(Debug, Default)]
pub struct FileNames {
    /// Each stem in use, in lower case, with the last number tried after it.
    taken: HashMap<String, u32>,
}

impl FileNames {
    /// `wanted` with anything unsafe replaced, and a number added if it is taken.
    pub fn claim(&mut self, wanted: &str) -> String {
        const LONGEST: usize = 200;
        let safe = wanted.replace(|c: char| c.is_control() || r#"/\:*?"<>|"#.contains(c), "_");
        let safe = safe[..safe.floor_char_boundary(LONGEST)].trim_matches(['.', ' ']);
        let stem = if safe.is_empty() { "unnamed" } else { safe };
        let mut name = stem.to_owned();
        while self.taken.contains_key(&name.to_lowercase()) {
            let number = self.taken.entry(stem.to_lowercase()).or_insert(1);
            *number += 1;
            name = format!("{stem}-{number}");
        }
        self.taken.insert(name.to_lowercase(), 1);
        name
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn names_stay_in_their_folder_and_apart() {
        let mut names = super::FileNames::default();
        let claimed = ["../up", "Smoke", "smoke", "smoke-2", "..", "烟 雾"].map(|name| names.claim(name));
        assert_eq!(claimed, ["_up", "Smoke", "smoke-2", "smoke-2-2", "unnamed", "烟 雾"]);
    }
}
