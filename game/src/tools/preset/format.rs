//! A preset's settings as RON. Values are checked as they are read, so a refusal knows its line.

use super::{
    settings::{Setting, Value, SECTIONS},
    PresetError,
};
use serde::{
    de::{DeserializeSeed, Error, MapAccess, Visitor},
    ser::SerializeStruct,
    Deserialize, Deserializer, Serialize, Serializer,
};
use std::fmt;

/// Raise it when a field is renamed, removed or changes its meaning.
const CURRENT_VERSION: u8 = 1;
const VERSION: &str = "version";
/// The characters of a line that a refusal quotes.
const QUOTE_LENGTH: usize = 60;

fn with_version(sections: &[Setting]) -> Vec<Setting> {
    let version = Setting {
        name: VERSION,
        value: Value::Count(CURRENT_VERSION),
    };
    [&[version], sections].concat()
}

pub fn write(sections: &[Setting], f: &mut fmt::Formatter) -> fmt::Result {
    let style = ron::ser::PrettyConfig::new().new_line("\n");
    let text = ron::ser::to_string_pretty(&Value::Group(with_version(sections)), style);
    writeln!(f, "{}", text.map_err(|_| fmt::Error)?)
}

/// The sections that the text has.
pub fn parse(text: &str) -> Result<Vec<Setting>, PresetError> {
    let text = tidy(text);
    let mut settings = with_version(&*SECTIONS);
    let group = Group {
        path: "",
        settings: &mut settings,
        is_open: &mut false,
    };
    let outcome = ron::Options::default().from_str_seed(&text, group);
    let given = outcome.map_err(|error| refusal(&text, error))?;
    settings.retain(|setting| setting.name != VERSION && given.contains(&setting.name));
    Ok(settings)
}

/// Undoes what editors and web pages do to text, and keeps the count of lines.
fn tidy(text: &str) -> String {
    let text = text.replace("\r\n", "\n");
    let plain = text.chars().filter_map(|c| match c {
        // The byte order mark and the zero-width space.
        '\u{FEFF}' | '\u{200B}' => None,
        '\r' | '\n' => Some('\n'),
        '\u{2212}' => Some('-'),
        _ if c.is_whitespace() => Some(' '),
        _ => Some(c),
    });
    // A comment must end in a line break.
    plain.chain(['\n']).collect()
}

fn refusal(text: &str, error: ron::error::SpannedError) -> PresetError {
    let last_line = text.trim_end().lines().count().max(1);
    let line = error.span.end.line.clamp(1, last_line);
    let whole_line = text.lines().nth(line - 1).unwrap_or_default().trim();
    let quote: String = whole_line.chars().take(QUOTE_LENGTH).collect();
    let code = whole_line.split("//").next().unwrap_or_default();
    let cause = match error.code {
        ron::Error::Message(message) => message,
        _ if text.trim().is_empty() => "it is empty. The least is `(version: 1)`".into(),
        _ if error.span.end.line > last_line => {
            "it ends too soon. Close each bracket and comment".into()
        }
        _ if has_comma_in_number(code) => format!(
            "a number has a comma in `{quote}`. Use a point for decimals, as in 4.5, and nothing \
             between thousands"
        ),
        _ if has_dotted_name(code) => format!(
            "a name has a point in `{quote}`. Put a section's settings in round brackets, as in \
             `speed: (sprint: 7)`"
        ),
        syntax => format!("{syntax} in `{quote}`"),
    };
    PresetError::new(Some(line), cause)
}

/// True for a comma between digits, as in `4,5` or `1, 000`.
fn has_comma_in_number(line: &str) -> bool {
    line.match_indices(',').any(|(at, _)| {
        line[..at].ends_with(|c: char| c.is_ascii_digit())
            && line[at + 1..]
                .trim_start()
                .starts_with(|c: char| c.is_ascii_digit())
    })
}

/// True for a point between letters, as in `speed.sprint`.
fn has_dotted_name(line: &str) -> bool {
    let is_letter = |c: char| c.is_ascii_alphabetic();
    line.match_indices('.')
        .any(|(at, _)| line[..at].ends_with(is_letter) && line[at + 1..].starts_with(is_letter))
}

impl Serialize for Value {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self {
            Self::Number(number, _) => serializer.serialize_f32(*number),
            Self::Count(count) => serializer.serialize_u8(*count),
            Self::Switch(switch) => serializer.serialize_bool(*switch),
            Self::Group(settings) => {
                let mut group = serializer.serialize_struct("Preset", settings.len())?;
                for setting in settings {
                    group.serialize_field(setting.name, &setting.value)?;
                }
                group.end()
            }
        }
    }
}

/// Reads `(name: value, ...)` over the defaults in `settings`, and gives the names that it met.
struct Group<'a> {
    /// Empty, or ends in a dot.
    path: &'a str,
    settings: &'a mut [Setting],
    /// Set once the group's opening bracket has been read.
    is_open: &'a mut bool,
}

impl<'de> DeserializeSeed<'de> for Group<'_> {
    type Value = Vec<&'static str>;

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<Self::Value, D::Error> {
        let name = if self.path.is_empty() { "Preset" } else { "" };
        input.deserialize_struct(name, &[], self)
    }
}

impl<'de> Visitor<'de> for Group<'_> {
    type Value = Vec<&'static str>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("settings in round brackets")
    }

    fn visit_map<A: MapAccess<'de>>(self, mut fields: A) -> Result<Self::Value, A::Error> {
        *self.is_open = true;
        let mut given = Vec::new();
        while let Some(name) = fields.next_key::<String>()? {
            let path = format!("{}{name}", self.path);
            let Some(setting) = self.settings.iter_mut().find(|known| known.name == name) else {
                let known: Vec<_> = self.settings.iter().map(|known| known.name).collect();
                let known = known.join(", ");
                let cause = format!("`{path}` is not a field of a preset. Here it has: {known}");
                return Err(Error::custom(cause));
            };
            if given.contains(&setting.name) {
                let cause = format!("`{path}` is given twice. Remove one");
                return Err(Error::custom(cause));
            }
            given.push(setting.name);
            let value = &mut setting.value;
            fields.next_value_seed(Field { path: &path, value })?;
        }
        Ok(given)
    }
}

/// Reads one value over its default.
struct Field<'a> {
    path: &'a str,
    value: &'a mut Value,
}

impl<'de> DeserializeSeed<'de> for Field<'_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, input: D) -> Result<(), D::Error> {
        let path = self.path;
        let must_be = |what: &str| D::Error::custom(format!("`{path}` must be {what}"));
        match self.value {
            Value::Number(number, range) => {
                let wanted = format!("a number from {} to {}", range.start(), range.end());
                *number = f32::deserialize(input).map_err(|_| must_be(&wanted))?;
                if !range.contains(number) {
                    return Err(must_be(&format!("{wanted}, not {number}")));
                }
            }
            Value::Count(_) if path == VERSION => match f64::deserialize(input) {
                Ok(version) if version == f64::from(CURRENT_VERSION) => {}
                Ok(version) if version > f64::from(CURRENT_VERSION) => {
                    return Err(Error::custom(format!(
                        "version {version} is newer than this Surefoot reads, which is \
                         {CURRENT_VERSION}. Update Surefoot"
                    )));
                }
                _ => return Err(must_be(&CURRENT_VERSION.to_string())),
            },
            Value::Count(count) => {
                let wanted = format!("a whole number from 0 to {}", u8::MAX);
                let given = f64::deserialize(input).map_err(|_| must_be(&wanted))?;
                *count = given as u8;
                if f64::from(*count) != given {
                    return Err(must_be(&format!("{wanted}, not {given}")));
                }
            }
            Value::Switch(switch) => {
                *switch = bool::deserialize(input).map_err(|_| must_be("`true` or `false`"))?;
            }
            Value::Group(settings) => {
                let prefix = format!("{path}.");
                let mut is_open = false;
                let group = Group {
                    path: &prefix,
                    settings,
                    is_open: &mut is_open,
                };
                let outcome = group.deserialize(input);
                if outcome.is_err() && !is_open {
                    let name = path.rsplit('.').next().unwrap_or(path);
                    let first = settings.first().map_or("", |setting| setting.name);
                    return Err(Error::custom(format!(
                        "`{path}` is a section. Put its settings in round brackets, as in \
                         `{name}: ({first}: ...)`"
                    )));
                }
                outcome?;
            }
        }
        Ok(())
    }
}
