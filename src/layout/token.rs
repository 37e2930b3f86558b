//! Splits HCL 2 into tokens. It distinguishes only the kinds that matter for formatting.

use memchr::{memchr, memchr3, memmem};

use crate::text::{ByteSet, Span};

const BLANK: ByteSet = ByteSet::of(b" \t");
const NAME: ByteSet = ByteSet::NAME.with(0x80, 0xff);
const PLAIN_TEXT: ByteSet = ByteSet::all_but(b"\"\\$%");

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    /// A name, or several with dots between them.
    Name,
    Number,
    /// A quoted string with no `${ }`, or a whole heredoc.
    Text,
    /// A string up to its first expression: `"a${`.
    TemplateHead,
    /// The part of a string between two expressions: `}b${`.
    TemplateMiddle,
    /// A string after its last expression: `}c"`.
    TemplateTail,
    OpenParen,
    OpenSquare,
    OpenBrace,
    /// `)` or `]`.
    Close,
    CloseBrace,
    Comma,
    Ellipsis,
    /// `.` or `::`.
    Joiner,
    Equals,
    Arrow,
    Minus,
    Not,
    /// Any other operator, including `?` and `:`.
    Operator,
    LineComment,
    BlockComment,
    /// A line feed, or the end of the text.
    LineEnd,
}

impl Kind {
    /// 1 for a token that opens a bracket, -1 for one that closes a bracket, and otherwise 0.
    pub(super) fn nesting(self) -> isize {
        match self {
            Self::OpenParen | Self::OpenSquare | Self::OpenBrace | Self::TemplateHead => 1,
            Self::Close | Self::CloseBrace | Self::TemplateTail => -1,
            _ => 0,
        }
    }

    pub(super) fn is_comment(self) -> bool {
        matches!(self, Self::LineComment | Self::BlockComment)
    }
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Token {
    pub(super) kind: Kind,
    pub(super) span: Span,
    gap_start: u32,
}

impl Token {
    /// The span of the spaces and tabs before the token.
    pub(super) fn gap(self) -> Span {
        Span::new(self.gap_start as usize, self.span.start())
    }
}

/// A page ends at the first blank line between top-level blocks after this many tokens.
const PAGE: usize = 16_384;

/// The tokens of `text`, one page at a time, so that the work on a huge file fits the processor's cache. The
/// last token of each page is a [`Kind::LineEnd`].
pub(super) fn pages(text: &str) -> impl Iterator<Item = Vec<Token>> {
    let at = text.len() - text.trim_start_matches('\u{feff}').len();
    let mut unread = Some(Scanner { text: text.as_bytes(), at, open: Vec::new(), heredocs: 0 });
    std::iter::from_fn(move || {
        let mut scanner = unread.take()?;
        let mut tokens: Vec<Token> = Vec::with_capacity((text.len() / 6).min(PAGE + PAGE / 8));
        let mut depth = 0;
        loop {
            let token = scanner.next();
            depth += token.kind.nesting();
            let ends_page = tokens.len() >= PAGE
                && depth == 0
                && token.kind == Kind::LineEnd
                && tokens.last().is_some_and(|last| last.kind == Kind::LineEnd);
            tokens.push(token);
            let is_last = token.span.start() == text.len();
            if ends_page || is_last {
                unread = (!is_last).then_some(scanner);
                return Some(tokens);
            }
        }
    })
}

/// What the scanner goes back to reading after a `}`.
#[derive(Clone, Copy)]
enum Outer<'a> {
    Code,
    Quoted,
    Heredoc { marker: &'a [u8] },
}

struct Scanner<'a> {
    text: &'a [u8],
    at: usize,
    open: Vec<Outer<'a>>,
    /// How many heredocs enclose the position.
    heredocs: usize,
}

impl<'a> Scanner<'a> {
    #[inline]
    fn next(&mut self) -> Token {
        let gap_start = self.at as u32;
        self.skip(&BLANK);
        let start = self.at;
        let mut kind = self.token();
        while self.heredocs > 0 && !self.rest().is_empty() {
            self.skip(&BLANK);
            self.token();
            kind = Kind::Text;
        }
        Token { kind, span: Span::new(start, self.at), gap_start }
    }

    fn rest(&self) -> &'a [u8] {
        self.text.get(self.at..).unwrap_or_default()
    }

    #[inline]
    fn skip(&mut self, wanted: &ByteSet) {
        self.at = wanted.skip(self.text, self.at);
    }

    fn rest_of_line(&self) -> &'a [u8] {
        let rest = self.rest();
        &rest[..memchr(b'\n', rest).unwrap_or(rest.len())]
    }

    fn token(&mut self) -> Kind {
        let rest = self.rest();
        let (length, kind) = match rest {
            [] => (0, Kind::LineEnd),
            [b'\n', ..] => (1, Kind::LineEnd),
            [b'#', ..] | [b'/', b'/', ..] => (self.rest_of_line().len(), Kind::LineComment),
            [b'/', b'*', body @ ..] => {
                (memmem::find(body, b"*/").map_or(rest.len(), |end| end + 4), Kind::BlockComment)
            }
            [b'"', ..] => {
                self.at += 1;
                return if self.quoted() { Kind::TemplateHead } else { Kind::Text };
            }
            [b'<', b'<', b'-', ..] => return self.open_heredoc(3),
            [b'<', b'<', ..] => return self.open_heredoc(2),
            [b'{', ..] => {
                self.open.push(Outer::Code);
                (1, Kind::OpenBrace)
            }
            [b'}', ..] => return self.close_brace(1),
            [b'~', b'}', ..] => return self.close_brace(2),
            [b'(', ..] => (1, Kind::OpenParen),
            [b'[', ..] => (1, Kind::OpenSquare),
            [b')' | b']', ..] => (1, Kind::Close),
            [b',', ..] => (1, Kind::Comma),
            [b'.', b'.', b'.', ..] => (3, Kind::Ellipsis),
            [b'.', ..] => (1, Kind::Joiner),
            [b':', b':', ..] => (2, Kind::Joiner),
            [b'=', b'>', ..] => (2, Kind::Arrow),
            [b'=' | b'!' | b'<' | b'>', b'=', ..] | [b'&', b'&', ..] | [b'|', b'|', ..] => {
                (2, Kind::Operator)
            }
            [b'=', ..] => (1, Kind::Equals),
            [b'-', ..] => (1, Kind::Minus),
            [b'!', ..] => (1, Kind::Not),
            [b'0'..=b'9', ..] => return self.number(),
            [first, ..] if NAME.contains(*first) => return self.dotted_name(),
            _ => (1, Kind::Operator),
        };
        self.at += length;
        kind
    }

    /// A reference such as `var.name` has no gaps to set, so it can be one token.
    fn dotted_name(&mut self) -> Kind {
        loop {
            self.skip(&NAME);
            match self.rest() {
                [b'.', next, ..] if next.is_ascii_alphabetic() => self.at += 1,
                _ => return Kind::Name,
            }
        }
    }

    fn number(&mut self) -> Kind {
        loop {
            self.at += match self.rest() {
                [b'0'..=b'9', ..] => 1,
                [b'.' | b'e' | b'E', b'0'..=b'9', ..] => 2,
                [b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 3,
                [b'.', b'e' | b'E', b'0'..=b'9', ..] | [b'.', b'e' | b'E', b'+' | b'-', b'0'..=b'9', ..] => 1,
                _ => return Kind::Number,
            };
        }
    }

    fn close_brace(&mut self, length: usize) -> Kind {
        self.at += length;
        match self.open.pop() {
            None | Some(Outer::Code) => Kind::CloseBrace,
            Some(Outer::Quoted) if self.quoted() => Kind::TemplateMiddle,
            Some(Outer::Quoted) => Kind::TemplateTail,
            Some(Outer::Heredoc { marker }) => self.heredoc(marker),
        }
    }

    /// Reads a string's literal text. Returns true if it stops at an expression, and false at the string's
    /// end.
    fn quoted(&mut self) -> bool {
        loop {
            self.skip(&PLAIN_TEXT);
            match self.rest() {
                [] => return false,
                [b'"', ..] => {
                    self.at += 1;
                    return false;
                }
                [b'\\', _, ..] => self.at += 2,
                _ if self.template_step(Outer::Quoted) => return true,
                _ => {}
            }
        }
    }

    fn open_heredoc(&mut self, length: usize) -> Kind {
        self.at += length;
        let start = self.at;
        self.skip(&NAME);
        self.heredocs += 1;
        self.heredoc(&self.text[start..self.at])
    }

    /// Reads a heredoc up to its next expression, or through its closing marker.
    fn heredoc(&mut self, marker: &'a [u8]) -> Kind {
        while let Some(plain) = memchr3(b'$', b'%', b'\n', self.rest()) {
            self.at += plain;
            let byte = self.text[self.at];
            if self.template_step(Outer::Heredoc { marker }) {
                return Kind::Text;
            }
            if byte != b'\n' {
                continue;
            }
            let line = self.rest_of_line();
            if line.trim_ascii() == marker {
                self.at += line.len();
                self.heredocs -= 1;
                return Kind::Text;
            }
        }
        self.at = self.text.len();
        Kind::Text
    }

    /// Skips one byte, escape or opening `${` or `%{` of a template. Returns whether an expression starts.
    fn template_step(&mut self, outer: Outer<'a>) -> bool {
        let (length, opens) = match self.rest() {
            [b'$', b'$', b'{', ..] | [b'%', b'%', b'{', ..] => (3, false),
            [b'$' | b'%', b'{', b'~', ..] => (3, true),
            [b'$' | b'%', b'{', ..] => (2, true),
            _ => (1, false),
        };
        self.at += length;
        if opens {
            self.open.push(outer);
        }
        opens
    }
}
