//! The brackets that narrow a selector, as in `chest[locked][loot=gold]`.

/// `[property]` or `[property=value]`.
#[derive(Clone, Copy)]
pub struct Condition<'s> {
    pub property: &'s str,
    value: Option<&'s str>,
}

impl Condition<'_> {
    /// Whether the property may have this value. Without one of its own, all but `false` will do.
    pub fn accepts(&self, value: &str) -> bool {
        match self.value {
            Some(wanted) => {
                value == wanted || number(value).is_some_and(|own| Some(own) == number(wanted))
            }
            None => value != "false",
        }
    }
}

/// Splits the trailing `[name=value]` and `[name]` from a selector.
pub fn split_conditions(text: &str) -> (&str, Vec<Condition<'_>>) {
    let mut head = text.trim();
    let mut conditions = Vec::new();
    while let Some((before, condition)) = head
        .strip_suffix(']')
        .and_then(|head| head.rsplit_once('['))
    {
        let (property, value) = match condition.split_once('=') {
            Some((name, value)) => (name, Some(value.trim().trim_matches(['"', '\'']))),
            None => (condition, None),
        };
        let property = property.trim();
        conditions.push(Condition { property, value });
        head = before.trim_end();
    }
    (head, conditions)
}

fn number(text: &str) -> Option<f64> {
    text.trim().parse().ok()
}
