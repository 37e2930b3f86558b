//! Built-in functions: the string functions that give the same result in 0.11 and in 1.x, the names of later
//! functions, and how many arguments the others take.

/// The result of `function`, or `None` if it is not one of these or the arguments do not fit it.
pub(crate) fn on_strings(function: &str, arguments: &[&str]) -> Option<String> {
    Some(match (function, arguments) {
        ("lower", [text]) => text.to_lowercase(),
        ("upper", [text]) => text.to_uppercase(),
        ("trimspace", [text]) => text.trim().to_owned(),
        ("chomp", [text]) => text.trim_end_matches(['\n', '\r']).to_owned(),
        ("title", [text]) => {
            let starts_word =
                |at: usize| !text[..at].ends_with(|last: char| last.is_alphanumeric() || last == '_');
            let letter = |(at, letter): (usize, char)| {
                if starts_word(at) { letter.to_uppercase().collect() } else { letter.to_string() }
            };
            text.char_indices().map(letter).collect()
        }
        ("basename", [path]) => {
            path.trim_end_matches('/').rsplit('/').next().filter(|name| !name.is_empty())?.to_owned()
        }
        ("replace", [text, old, new]) => {
            match old.strip_prefix('/').and_then(|rest| rest.strip_suffix('/')) {
                Some(pattern) => regex_lite::Regex::new(pattern).ok()?.replace_all(text, *new).into_owned(),
                None => text.replace(old, new),
            }
        }
        _ => return None,
    })
}

/// Terraform's `split`. An empty separator gives the characters of `text`.
pub(crate) fn split<'t>(separator: &'t str, text: &'t str) -> impl Iterator<Item = &'t str> {
    text.split(separator).filter(move |piece| !separator.is_empty() || !piece.is_empty())
}

/// The functions that Terraform or OpenTofu has added since 0.11.
const ADDED: &str = "abspath alltrue anytrue base64gunzip can cidrcontains cidrsubnets convert csvdecode \
    endswith ephemeralasnull filebase64 fileexists fileset formatdate issensitive jsondecode nonsensitive one \
    parseint plantimestamp range regex regexall reverse sensitive setintersection setproduct setsubtract \
    setunion startswith strcontains strrev sum templatefile templatestring textdecodebase64 textencodebase64 \
    timecmp tobool tolist tomap tonumber toset tostring trim trimprefix trimsuffix try urldecode uuidv5 \
    yamldecode yamlencode";

/// Whether `function` was added after 0.11.
pub(crate) fn is_added(function: &str) -> bool {
    ADDED.split_whitespace().any(|name| name == function)
}

/// Whether 1.x rejects a call of `function`, which 0.11 has too, with `count` arguments.
pub(crate) fn rejects_arguments(function: &str, count: usize) -> bool {
    let allowed = match function {
        "list" | "map" | "merge" => return false,
        "timestamp" | "uuid" => 0..=0,
        "bcrypt" => 1..=2,
        "chunklist" | "cidrhost" | "contains" | "element" | "indent" | "index" | "log" | "pow"
        | "rsadecrypt" | "split" | "timeadd" | "zipmap" => 2..=2,
        "lookup" => 2..=3,
        "cidrsubnet" | "matchkeys" | "replace" | "slice" | "substr" => 3..=3,
        "coalesce" | "coalescelist" | "concat" | "format" | "formatlist" | "max" | "min" => 1..=usize::MAX,
        "join" => 2..=usize::MAX,
        _ => 1..=1,
    };
    !allowed.contains(&count)
}
