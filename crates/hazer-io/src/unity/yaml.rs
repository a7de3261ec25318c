//! Unity's YAML, as a tree that keeps repeated keys.

use saphyr_parser::{Event, Parser};

/// Unity's files nest about eight deep.
const DEEPEST: usize = 64;

/// A scalar, or the entries of a mapping or list. A list's entries have empty keys.
#[derive(Debug, Default)]
pub(super) struct Yaml {
    pub text: String,
    pub entries: Vec<(String, Yaml)>,
}

impl Yaml {
    /// The entries at the top of all the file's documents.
    pub fn parse(bytes: &[u8]) -> Result<Self, String> {
        if bytes.contains(&0) {
            return Err("it is saved in Unity's binary format; in Unity, set Project Settings > Editor > Asset Serialization to Force Text".into());
        }
        // `%TAG` holds for all documents in Unity but for one in YAML, and `stripped` is no YAML at
        // all. Neither says anything that is needed.
        let text = String::from_utf8_lossy(bytes);
        let lines = text.trim_start_matches('\u{feff}').lines();
        let text: String = lines
            .flat_map(|line| {
                [
                    if line.starts_with("---") {
                        "---"
                    } else if line.starts_with('%') {
                        ""
                    } else {
                        line
                    },
                    "\n",
                ]
            })
            .collect();

        // Each open node, with its key if it is a mapping that waits for a value.
        let mut open: Vec<(Self, Option<Option<String>>)> = Vec::new();
        let mut top = Self::default();
        for event in Parser::new_from_str(&text) {
            let done =
                match event.map_err(|error| format!("it is truncated or damaged ({error}); save it again in Unity"))?.0
                {
                    Event::MappingStart(..) | Event::SequenceStart(..) if open.len() == DEEPEST => {
                        return Err("it nests too deeply to be Unity's".into());
                    }
                    start @ (Event::MappingStart(..) | Event::SequenceStart(..)) => {
                        open.push((Self::default(), matches!(start, Event::MappingStart(..)).then_some(None)));
                        continue;
                    }
                    Event::MappingEnd | Event::SequenceEnd => open.pop().unwrap_or_default().0,
                    Event::Scalar(text, ..) => Self { text: text.into(), entries: Vec::new() },
                    Event::Alias(_) => Self::default(),
                    _ => continue,
                };
            match open.last_mut() {
                None => top.entries.extend(done.entries),
                Some((list, None)) => list.entries.push((String::new(), done)),
                Some((mapping, Some(key))) => match key.take() {
                    Some(key) => mapping.entries.push((key, done)),
                    None => *key = Some(done.text),
                },
            }
        }
        Ok(top)
    }

    pub fn get(&self, key: &str) -> Option<&Self> {
        self.entries.iter().find(|entry| entry.0 == key).map(|entry| &entry.1)
    }

    /// Removes the value under `key`. A missing one is empty.
    pub fn take(&mut self, key: &str) -> Self {
        let index = self.entries.iter().position(|entry| entry.0 == key);
        index.map(|index| self.entries.remove(index).1).unwrap_or_default()
    }

    /// The first value under `key`, at any depth.
    pub fn find(&self, key: &str) -> Option<&Self> {
        self.get(key).or_else(|| self.entries.iter().find_map(|entry| entry.1.find(key)))
    }

    /// A material's property from one of its sections, in any of Unity's three layouts.
    pub fn property(&self, name: &str) -> Option<&Self> {
        self.get(name).or_else(|| {
            self.entries.iter().find_map(|(_, entry)| match entry.get("first") {
                Some(first) => entry.get("second").filter(|_| first.get("name").unwrap_or(first).text == name),
                None => entry.get(name),
            })
        })
    }
}
