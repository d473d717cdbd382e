//! Turns the value of a setting into the words of its flag.

use std::any::TypeId;
use std::error::Error;
use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Arg, ArgAction, Command};
use toml::de::DeValue;
use updraft_io::printable;

use super::file::key_of;

/// No words stand for a switch that is off. An error goes on from the key, as a sentence.
pub(super) fn words(flag: &Arg, value: &DeValue) -> Result<Vec<OsString>, String> {
    let key = key_of(flag);
    if !flag.get_action().takes_values() {
        let is_on = value.as_bool().ok_or_else(|| wrong_type(value, "true or false"))?;
        return Ok(is_on.then(|| format!("--{key}").into()).into_iter().collect());
    }
    let items = match value {
        DeValue::Array(items) if is_list(flag) => items.iter().map(|it| it.get_ref()).collect(),
        _ => vec![value],
    };
    let word = |item| {
        let text = text_of(flag, item)?;
        match flag.get_value_delimiter() {
            Some(delimiter) => text.split(delimiter).try_for_each(|part| check(flag, part))?,
            None => check(flag, &text)?,
        }
        Ok(if flag.is_positional() { text } else { format!("--{key}={text}") }.into())
    };
    items.into_iter().map(word).collect()
}

fn is_list(flag: &Arg) -> bool {
    matches!(flag.get_action(), ArgAction::Append)
}

/// A flag that only passes its text on, as `--jobs` does, shows by its value's name that it is a number.
fn takes_number(flag: &Arg) -> bool {
    let kind = flag.get_value_parser().type_id();
    let texts = [TypeId::of::<OsString>(), TypeId::of::<PathBuf>(), TypeId::of::<String>()];
    let is_text = texts.into_iter().any(|text| kind == text);
    let is_count = flag.get_value_names().is_some_and(|names| names == ["N"]);
    is_count || !is_text && flag.get_possible_values().is_empty()
}

fn text_of(flag: &Arg, value: &DeValue) -> Result<String, String> {
    match value {
        // An empty command would succeed, and so pass any test.
        DeValue::String(text) if text.trim().is_empty() && !flag.is_positional() => {
            Err("is empty. Give it a value, or remove the line".into())
        }
        DeValue::String(text) => Ok(text.to_string()),
        DeValue::Integer(number) if takes_number(flag) => Ok(number.to_string()),
        DeValue::Float(number) if takes_number(flag) => Ok(number.to_string()),
        _ if takes_number(flag) => Err(wrong_type(value, "a number, or text in quotes")),
        _ if is_list(flag) => Err(wrong_type(value, "text in quotes, or a list of such texts")),
        _ => Err(wrong_type(value, "one text in quotes")),
    }
}

fn wrong_type(value: &DeValue, wanted: &str) -> String {
    format!("has a value of the type {}. Give it {wanted}", value.type_str())
}

/// Asks the flag's own parser, in a command that has no other flag.
fn check(flag: &Arg, text: &str) -> Result<(), String> {
    let alone = Arg::new("value").long("value").value_parser(flag.get_value_parser().clone());
    let line = ["setting".into(), format!("--value={text}")];
    let Err(error) = Command::new("setting").arg(alone).try_get_matches_from(line) else {
        return Ok(());
    };
    let choices: Vec<_> =
        flag.get_possible_values().iter().map(|it| it.get_name().to_owned()).collect();
    let advice = match error.source() {
        Some(cause) => cause.to_string(),
        None => format!("choose among {}", choices.join(", ")),
    };
    Err(format!("cannot be '{}': {}", printable(text), printable(&advice)))
}
