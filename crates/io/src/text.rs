use std::borrow::Cow;
use std::fmt::{self, Display, Write};
use std::os::unix::ffi::OsStrExt;
use std::path::Path;

/// Decodes UTF-8, or UTF-16 that has a byte-order mark. Malformed bytes become U+FFFD.
pub fn decode_text(bytes: &[u8]) -> Cow<'_, str> {
    encoding_rs::UTF_8.decode(bytes).0
}

/// Shows untrusted text on one terminal line, with control characters and invalid bytes escaped.
pub fn printable(text: &(impl AsRef<[u8]> + ?Sized)) -> impl Display + '_ {
    fmt::from_fn(|out| {
        let mut escaped = String::new();
        for chunk in text.as_ref().utf8_chunks() {
            for character in chunk.valid().chars() {
                let reorders_text =
                    matches!(character, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
                if character.is_control() || reorders_text {
                    escaped.extend(character.escape_default());
                } else {
                    escaped.push(character);
                }
            }
            for byte in chunk.invalid() {
                write!(escaped, "\\x{byte:02x}")?;
            }
        }
        out.pad(&escaped)
    })
}

/// Like [`printable`], for a path.
pub fn printable_path(path: &Path) -> impl Display + '_ {
    printable(path.as_os_str().as_bytes())
}

/// Quotes `word` so that a POSIX shell reads it as one word and expands nothing in it.
pub fn shell_word(word: &[u8]) -> Cow<'_, [u8]> {
    let is_plain = |byte: &u8| byte.is_ascii_alphanumeric() || b"%+,-./:@_".contains(byte);
    if !word.is_empty() && word.iter().all(is_plain) {
        return Cow::Borrowed(word);
    }
    let pieces: Vec<&[u8]> = word.split(|&byte| byte == b'\'').collect();
    Cow::Owned([b"'".as_slice(), &pieces.join(br"'\''".as_slice()), b"'"].concat())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn byte_order_marks_choose_the_encoding() {
        assert_eq!(decode_text(b"\xef\xbb\xbfv1"), "v1");
        assert_eq!(decode_text(b"\xff\xfev\x001\x00"), "v1");
    }

    #[test]
    fn terminal_codes_are_escaped() {
        assert_eq!(printable(b"a\x1b[2J\n\xff\xc3\xa9").to_string(), "a\\u{1b}[2J\\n\\xffé");
    }

    #[test]
    fn a_shell_reads_quoted_words_back() {
        for word in [b"".as_slice(), b"plain", b"it's $HOME `x` \"*\"\n\xff", b"a=b"] {
            let script = [b"printf '[%s]' ", &*shell_word(word)].concat();
            let mut shell = std::process::Command::new("sh");
            let output =
                shell.arg("-c").arg(std::ffi::OsStr::from_bytes(&script)).output().unwrap();
            assert_eq!(output.stdout, [b"[", word, b"]"].concat());
        }
    }
}
