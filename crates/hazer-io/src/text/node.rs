//! A parsed file, and typed access to its values with errors that point at them.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use toml::Spanned;
use toml::de::{DeTable, DeValue};

use crate::diagnostic::Source;
use crate::{Diagnostic, Files, Place, files, limits, nearest};

/// A TOML file.
pub(crate) struct Document {
    source: Arc<Source>,
    /// The text with its stray backslashes turned, byte for byte in the same places.
    parseable: String,
}

impl Document {
    pub fn load(path: &Path, files: &mut dyn Files) -> Result<Self, Diagnostic> {
        let text = String::from_utf8(files::read(files, path, limits::TEXT_BYTES)?).map_err(|error| {
            let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
            let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
            let problem = format!("line {line} is not UTF-8 text; scenes and materials are TOML files, saved as UTF-8");
            Diagnostic::in_file(path, problem)
        })?;
        let text = text.trim_start_matches('\u{feff}').to_owned();
        Ok(Self { parseable: turn_stray_backslashes(&text), source: Source::new(path, text) })
    }

    /// The first backslash in a string that other programs read otherwise than as a path's separator.
    pub fn stray_backslash(&self) -> Option<Place> {
        let turned =
            self.source.text.bytes().zip(self.parseable.bytes()).enumerate().filter(|(_, (old, new))| old != new);
        let turned: Vec<usize> = turned.map(|(at, _)| at).collect();
        if turned.is_empty() {
            return None;
        }
        let table = DeTable::parse(&self.parseable).ok()?.into_inner();
        let mut pending: Vec<_> = table.values().collect();
        let mut found = Vec::new();
        while let Some(value) = pending.pop() {
            match value.get_ref() {
                DeValue::Table(table) => pending.extend(table.values()),
                DeValue::Array(array) => pending.extend(array.iter()),
                // Single quotes keep a backslash as it is.
                DeValue::String(_) if self.parseable[value.span()].starts_with('"') => {
                    let next = turned.get(turned.partition_point(|&at| at < value.span().start));
                    found.extend(next.copied().filter(|at| value.span().contains(at)));
                }
                _ => {}
            }
        }
        found.into_iter().min().map(|at| Place { source: self.source.clone(), span: at..at + 1 })
    }

    /// Parses the file, and gives its top level to `read`.
    pub fn read<T>(&self, read: impl FnOnce(Node<'_>) -> Result<T, Diagnostic>) -> Result<T, Diagnostic> {
        let table = DeTable::parse(&self.parseable).map_err(|error| {
            let span = error.span().unwrap_or_default();
            // Text pasted from a web page brings spaces that look plain, and that TOML takes for letters.
            let is_odd_space = |letter: &char| letter.is_whitespace() && !letter.is_ascii() || *letter == '\u{200b}';
            let cause = match self.parseable.get(span.clone()).and_then(|text| text.chars().find(is_odd_space)) {
                Some(space) => format!("it has a special space (U+{:04X}); type a plain one", u32::from(space)),
                None => error.message().to_owned(),
            };
            Diagnostic::error(format!("this is not valid TOML: {cause}"))
                .at(Place { source: self.source.clone(), span })
        })?;
        let value = Spanned::new(0..0, DeValue::Table(table.into_inner()));
        read(Node { source: &self.source, key: "the file", key_span: (0, 0), value: &value })
    }
}

/// In `"textures\ray.png"`, TOML sees a carriage return. The only strings here are names and
/// paths, so every backslash is a separator, bar the escapes that TOML writers make of paths.
pub(crate) fn turn_stray_backslashes(text: &str) -> String {
    let mut turned = String::with_capacity(text.len());
    let mut rest = text;
    while let Some((before, after)) = rest.split_once('\\') {
        let hex =
            |count: usize| after.get(1..=count).is_some_and(|digits| digits.bytes().all(|b| b.is_ascii_hexdigit()));
        let is_escape = match after.chars().next() {
            Some('\\' | '"') => true,
            Some('u') => hex(4),
            Some('U') => hex(8),
            _ => false,
        };
        turned.extend([before, if is_escape { "\\" } else { "/" }, &after[..usize::from(is_escape)]]);
        rest = &after[usize::from(is_escape)..];
    }
    turned + rest
}

/// A value, with its key and place.
#[derive(Clone, Copy)]
pub(crate) struct Node<'a> {
    source: &'a Arc<Source>,
    pub key: &'a str,
    key_span: (usize, usize),
    value: &'a Spanned<DeValue<'a>>,
}

impl<'a> Node<'a> {
    fn place_of(&self, span: Range<usize>) -> Place {
        Place { source: self.source.clone(), span }
    }

    pub fn place(&self) -> Place {
        self.place_of(self.value.span())
    }

    /// The value as it is written.
    pub fn text(&self) -> &'a str {
        self.source.text.get(self.value.span()).unwrap_or_default()
    }

    pub fn error(&self, message: impl Into<String>) -> Diagnostic {
        Diagnostic::error(message).at(self.place())
    }

    /// Points at the key that `invalid` names inside this table, or as near to it as is written.
    pub fn invalid(&self, invalid: &hazer::Invalid) -> Diagnostic {
        invalid.key.split('.').fold(*self, |node, key| node.get(key).unwrap_or(node)).error(invalid.to_string())
    }

    pub fn expected(&self, what: &str) -> Diagnostic {
        let found = match self.value.get_ref() {
            DeValue::Array(items) => format!("a list of {}", items.len()),
            DeValue::Table(_) => "a table".into(),
            DeValue::String(_) => "text".into(),
            _ => self.text().into(),
        };
        self.error(format!("`{}` must be {what}, but is {found}", self.key))
    }

    pub fn is_table(&self) -> bool {
        self.value.get_ref().is_table()
    }

    pub fn entries(&self) -> Result<impl Iterator<Item = Node<'a>> + use<'a>, Diagnostic> {
        let table = self.value.get_ref().as_table().ok_or_else(|| self.expected("a table"))?;
        let source = self.source;
        Ok(table.iter().map(move |(key, value)| Node {
            source,
            key: key.get_ref(),
            key_span: (key.span().start, key.span().end),
            value,
        }))
    }

    pub fn get(&self, key: &str) -> Option<Node<'a>> {
        self.entries().ok()?.find(|entry| entry.key == key)
    }

    pub fn require(&self, key: &str, example: &str) -> Result<Node<'a>, Diagnostic> {
        self.get(key).ok_or_else(|| self.error(format!("`{key}` is missing here; add it, as in `{key} = {example}`")))
    }

    /// Refuses a key of this table that is not among `known`.
    pub fn only(&self, known: &[&str]) -> Result<(), Diagnostic> {
        match self.entries()?.find(|entry| !known.contains(&entry.key)) {
            None => Ok(()),
            Some(Node { key, key_span: (start, end), .. }) => {
                let message = format!("unknown key `{key}`; {}", nearest(key, known.iter().copied()));
                Err(Diagnostic::error(message).at(self.place_of(start..end)))
            }
        }
    }

    pub fn items(&self) -> Option<impl ExactSizeIterator<Item = Node<'a>> + use<'a>> {
        let list = *self;
        Some(self.value.get_ref().as_array()?.iter().map(move |value| Node { value, ..list }))
    }

    pub fn as_str(&self) -> Option<&'a str> {
        self.value.get_ref().as_str()
    }

    pub fn string(&self) -> Result<&'a str, Diagnostic> {
        self.as_str().ok_or_else(|| self.expected("text in quotes"))
    }

    /// The file that this value names.
    pub fn path(&self) -> Result<PathBuf, Diagnostic> {
        Ok(files::resolve(&self.source.path, self.string()?))
    }

    /// The index of this value among `names`.
    pub fn choice(&self, names: &[&str]) -> Result<usize, Diagnostic> {
        let name = self.string()?;
        let unknown = || self.error(format!("unknown {} `{name}`; {}", self.key, nearest(name, names.iter().copied())));
        names.iter().position(|known| *known == name).ok_or_else(unknown)
    }

    pub fn flag(&self) -> Result<bool, Diagnostic> {
        self.value.get_ref().as_bool().ok_or_else(|| self.expected("true or false"))
    }

    pub fn number(&self) -> Result<f64, Diagnostic> {
        let number = match self.value.get_ref() {
            DeValue::Integer(whole) if whole.radix() == 10 => whole.as_str().parse().ok(),
            DeValue::Integer(whole) => i64::from_str_radix(whole.as_str(), whole.radix()).ok().map(|n| n as f64),
            DeValue::Float(real) => real.as_str().parse().ok(),
            _ => return Err(self.expected("a number")),
        };
        number.filter(|number: &f64| number.is_finite()).ok_or_else(|| self.expected("a finite number"))
    }

    pub fn count(&self) -> Result<u32, Diagnostic> {
        let number = self.number()?;
        if f64::from(number as u32) == number {
            Ok(number as u32)
        } else {
            Err(self.expected("a whole number from 0 up"))
        }
    }

    /// A list of numbers, with one of these lengths.
    pub fn numbers(&self, lengths: &[usize]) -> Result<Vec<f64>, Diagnostic> {
        match self.items().filter(|items| lengths.contains(&items.len())) {
            Some(items) => items.map(|item| item.number()).collect(),
            None => {
                let lengths: Vec<String> = lengths.iter().map(usize::to_string).collect();
                Err(self.expected(&format!("a list of {} numbers", lengths.join(" or "))))
            }
        }
    }
}
