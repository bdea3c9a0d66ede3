//! The options that the studio was started with.

use beans::{Options, Setting};

#[derive(Clone, Default)]
pub struct Flags(pub Vec<(&'static Setting, Vec<String>)>);

impl Flags {
    pub fn options(&self) -> Options {
        let mut options = Options::new();
        for (setting, values) in &self.0 {
            for value in values {
                options = options.set(setting.name, value);
            }
        }
        options
    }

    pub fn get(&self, name: &str) -> Option<&[String]> {
        let mut flags = self.0.iter();
        let (_, values) = flags.find(|(setting, _)| setting.name == name)?;
        Some(values)
    }

    pub fn to_json(&self) -> serde_json::Value {
        let flags = self.0.iter();
        flags
            .map(|(setting, values)| (setting.name, values.join(", ")))
            .collect()
    }
}
