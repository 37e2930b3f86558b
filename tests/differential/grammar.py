"""What may be generated, by sort.

A sort is a 0.11 type narrowed until its uses cannot fail: `digits` is a string that converts to an int,
`some` an int from 1 to 9, `list` a list that has elements, `map` a map with the keys `env` and `size`.

In a rule, `<sort>` stands for an expression of that sort and `<@sort>` for a reference to a definition.
A rule may begin with its weight, as in `3| rule`. A `!` in place of the weight marks it as nasty: such
rules share a fixed part of the choices, however many they are.
"""

from __future__ import annotations

import rsa_sample

Rules = dict[str, list[str]]


def nasty(*rules: str) -> list[str]:
    return [f"!| {rule}" for rule in rules]


def quoted(*texts: str) -> list[str]:
    return [f'"{text}"' for text in texts]


def calls(names: str, arguments: str) -> list[str]:
    return [f"{name}({arguments})" for name in names.split()]


def formats(verbs: str, arguments: str) -> list[str]:
    return [f'format("{verb}", {arguments})' for verb in verbs.split()]


def weighted(weight: float, rules: list[str]) -> list[str]:
    return [f"{weight}| {rule}" for rule in rules]


WORDS = quoted("web", "db", "prod", "us-east-1", "Hello World", "a,b,c", "app_01", "/srv/app/x.conf", "a.b", "")
ODD_WORDS = quoted(
    *("café", "日本語", "Straße", "ÀÉ", "e\u0301", "🙂", "გა", " padded ", "R&D <X>", "100%", "a$b", "$$", "%{x}"),
    *("%%{x}", "$${x}", r"two\nlines\n", r"back\\slash", r"say \"hi\"", "007", "1.50", "1e3", "True", "null", "it's"),
)
# These are errors inside `${ }`.
ESCAPES = quoted(r"a\tb", r"a\r\n", r"\u00e9", r"\U0001F642", r"\x41", r"\033[0m", r"\a\b\f\v", "$$$${x}", "a}b")
DIGITS = ["0", "1", "2", "3", "5", "7", "10", "80", "443", "1024"]
ODD_DIGITS = ["-1", "-7", "010", "0644", "1000000", "2097152", "123456789"]
DECIMALS = ["0.5", "1.5", "2.5", "0.25", "2.0", "10.0"]
ODD_DECIMALS = ["0.1", "1.1", "0.07", "1.10", "-2.5", "3.14159", "0.00001", "1500000.5"]
ODD_FLAGS = quoted("t", "T", "True", "TRUE", "f", "F", "False", "FALSE")
SOME = ["1", "2", "3", "4", "7"]
NETWORKS = [*quoted("10.0.0.0/16", "172.16.0.0/12", "192.168.0.0/20"), *nasty('"10.1.2.3/8"')]

# The leaves of an expression.
LEAVES: Rules = {
    "text": [*weighted(0.5, WORDS), "8| <@text>", "<@digits>", "2| <@flag>", "0.5| <@decimal>", *nasty(*ODD_WORDS)],
    "digits": ["20| <@digits>", *quoted(*DIGITS), *nasty(*quoted(*ODD_DIGITS))],
    "decimal": ["10| <@decimal>", *quoted(*DECIMALS), *nasty(*quoted(*ODD_DECIMALS))],
    "flag": ["20| <@flag>", *quoted("true", "false", "1", "0"), *nasty(*ODD_FLAGS)],
    "int": [*DIGITS, "4| count.index", *nasty("-1", "-7", "010", "1000000", "2097152", "123456789")],
    "float": [*DECIMALS, *nasty(*ODD_DECIMALS)],
    "bool": ["true", "false"],
    "some": [*SOME, "3| <@some>", *nasty('"2"', '"03"')],
    "network": [*NETWORKS, "3| <@network>"],
    "list": ["6| <@list>", "2| <@numbers>", 'list("a", "b")'],
    "numbers": ["4| <@numbers>", 'list("1", "2", "3")'],
    "any_list": ["4| <@any_list>", "list()"],
    "map": ["<@map>"],
    "lists": ["<@lists>"],
    "maps": ["<@maps>"],
    "map_of_lists": ["<@map_of_lists>"],
}

# Sorts that only choose among others, and so cost no depth.
CHOICES: Rules = {
    "any": ["12| <text>", "4| <int>", "2| <float>", "4| <bool>", "<digits>"],
    "whole": ["<int>", "<digits>"],
    "real": ["3| <float>", "2| <int>", "<digits>", "<decimal>"],
    "condition": ["<bool>", "<flag>"],
    "stringy": ["8| <text>", "<int>", "<bool>", *nasty("<float>")],
    "position": ["3| 0", "2| <some>", "2| count.index", "length(<list>) - 1", *nasty("min(<some>, 2)")],
    "key": quoted("env", "size"),
    "a_list": ["3| <list>", "<any_list>"],
    "file": [*quoted("plain.txt", "${path.root}/plain.txt"), *nasty(*quoted("accents.txt", "binary.dat"))],
}

TEXT_FUNCTIONS = [
    *calls("lower upper title trimspace chomp", "<stringy>"),
    *weighted(0.3, calls("md5 sha1 sha256 sha512 base64sha256 base64sha512 base64gzip", "<stringy>")),
    *weighted(0.6, calls("base64encode urlencode basename dirname jsonencode", "<text>")),
    *weighted(0.1, calls("md5 sha256 base64sha256 base64encode", "file(<file>)")),
    *weighted(0.05, calls("filemd5 filesha1 filesha256 filesha512 filebase64sha256 filebase64sha512", "<file>")),
    '0.2| file("plain.txt")',
    "0.4| base64decode(base64encode(<text>))",
    f'0.03| rsadecrypt("{rsa_sample.ciphertext(b"secret")}", "{rsa_sample.key()}")',
    '0.2| pathexpand("~/${<text>}")',
    '0.3| timeadd("2019-05-22T10:00:00Z", "${<some>}h")',
    "0.5| indent(<some>, <text>)",
    "2| coalesce(<text>, <stringy>)",
    '0.5| coalesce(<text>, <text>, "none")',
    'replace(<stringy>, "e", <stringy>)',
    'replace(<text>, "/[^a-z]+/", "-")',
    '0.5| replace(<text>, "/^(.)(.*)$/", "$2$1")',
    'substr("${<stringy>}-suffix-123", 0, <some>)',
    '0.5| substr("prefix-123-${<stringy>}", <some>, -1)',
    "0.5| substr(<text>, 0, -1)",
    "0.5| cidrhost(<network>, <some>)",
    "0.2| cidrnetmask(<network>)",
    *nasty('replace(<text>, "/(.)/", "$$1")', 'replace(<text>, "/(.)/", "$${1}x")', 'replace(<text>, "", "_")'),
    *nasty('substr("${<text>}-x", -3 + 1, 2)', 'substr("abcdefghij", max(<some>, 1.5), 2)', 'coalesce("", "")'),
    *nasty('cidrnetmask("fd00::/56")', 'md5(base64decode("//4="))', "cidrhost(<network>, -1)"),
]

FORMATS = [
    *formats("%s-%s", "<text>, <text>"),
    *formats("%s-%02d", "<text>, <int>"),
    *formats("%v", "<any>"),
    *weighted(0.2, formats("%s %6s %-6s| %.2s %06s %q %s%% %[1]s-%[1]s", "<text>")),
    *weighted(0.2, formats("%d %03d %+d %-4d| %x %X %o %b", "<int>")),
    *weighted(0.15, formats("%f %.2f %.0f %8.3f %e %g", "<float>")),
    *weighted(0.3, formats("%t", "<bool>")),
    *nasty(*formats("%d %02d %x %.2v %.0s %-05s %f %t %#v", "<text>"), *formats("%s %f %5v %q", "<int>")),
    *nasty(*formats("%d %s %G", "<float>"), *formats("%s %5t %d", "<bool>"), 'format("%c", 64 + <some>)'),
    *nasty(*formats("%s %[2]s %s-%s-%s", "<text>, <text>"), 'format("%*d", 4, <int>)'),
]

FROM_COLLECTIONS = [
    '5| join(",", <a_list>)',
    '0.3| join("-", <list>, <a_list>)',
    "3| element(<list>, <position>)",
    "1.5| <@list>[0]",
    "2| lookup(<map>, <key>)",
    '2| lookup(<map>, "absent", <stringy>)',
    "1.5| lookup(<map>, <key>, <stringy>)",
    "2| <@map>[<key>]",
    "0.4| lookup(<@maps>[0], <key>)",
    "1.5| jsonencode(<a_list>)",
    "1.5| jsonencode(<map>)",
    *weighted(0.5, ["jsonencode(<lists>)", "jsonencode(<maps>)", "jsonencode(<map_of_lists>)"]),
]

# The splats of a data source, by sort, with the values that its `count` may have. A counted probe has three instances.
SPLATS: Rules = {
    "optional": ["0", "1", '3| "${<condition> ? 1 : 0}"'],
    "instances": ["0", "1", "2", '"${<condition> ? <some> : 0}"', '"${(<condition> ? 1 : 0) * <some>}"'],
    "three": ["3| 3", "2", '"${<some>}"'],
}

# What 0.11 code wrote for want of `try`, an index or a template.
IDIOMS = [
    '0.6| element(concat(<@instances>, list("")), 0)',
    "0.4| element(concat(<@optional>, <@instances>, list(<text>)), 0)",
    '0.3| element(concat(coalescelist(<@optional>, <@instances>), list("")), 0)',
    '0.5| join("", <@optional>)',
    '0.2| join("", <@instances>)',
    '0.2| join(",", coalescelist(<@instances>, <any_list>))',
    "element(<@three>, count.index)",
    "0.3| element(<@three>, 0)",
    '0.3| element(list("a", <text>, <text>), <position>)',
    "0.7| coalesce(<@text>, <@text>)",
    *weighted(0.2, formats("%s/%s $%s-%s %s%%%s", "<stringy>, <stringy>")),
]

TEMPLATES = [
    '3| "${<any>}-${<any>}"',
    '3| "x-${<any>}"',
    '"${<any>}"',
    *nasty('"$${a}${<any>}"', '"$$${<any>}"', '"%{${<any>}}"', r'"${<any>}\n\\"', '"${<any>}$"'),
]

# The operator of a rule is what stands outside its brackets and quotes; see `precedence` in generate.py.
BRANCHES: Rules = {
    "text": [
        *TEXT_FUNCTIONS,
        *FORMATS,
        *FROM_COLLECTIONS,
        *IDIOMS,
        *TEMPLATES,
        "9| <condition> ? <text> : <text>",
        "2| <digits>",
        "<flag>",
        "<network>",
    ],
    "digits": [
        '"${<int>}"',
        "element(<numbers>, <position>)",
        "<@numbers>[0]",
        'lookup(<map>, "size")',
        'lookup(<map>, "absent", <whole>)',
        "<condition> ? <digits> : <digits>",
        "0.5| coalesce(<digits>, <digits>)",
        '0.3| format("%d", <int>)',
    ],
    "decimal": ['"${<float>}"', "<condition> ? <decimal> : <decimal>"],
    "flag": [
        '"${<bool>}"',
        'lookup(<map>, "absent", <condition>)',
        "<condition> ? <flag> : <flag>",
        "0.3| lower(<flag>)",
    ],
    "int": [
        *weighted(2, ["<whole> + <whole>", "<whole> - <whole>", "<whole> * <some>", "<whole> % <some>"]),
        "4| <whole> / <some>",
        "0.7| -<whole>",
        "3| <condition> ? <int> : <whole>",
        "<condition> ? <digits> : <int>",
        "2| <condition> ? 1 : 0",
        "2| length(<a_list>)",
        "0.5| (<condition> ? 1 : 0) * <whole>",
        "0.3| length(keys(<map>))",
        "0.3| length(<@any_list>) > 0 ? length(<@any_list>) : 0",
        *calls("length", "<text>"),
        *weighted(0.4, ["length(<map>)", "length(<lists>)", "length(<maps>)"]),
        *calls("ceil floor", "<real>"),
        "0.5| signum(<whole>)",
        '0.4| index(concat(<list>, list("web")), "web")',
        '0.3| index(concat(<numbers>, list("1")), 1)',
        *nasty("<condition> ? <int> : <float>", "signum(<float>)", "<whole> / -2", "<whole> % -3"),
        *nasty('"0x1F" + <int>'),
    ],
    "float": [
        *["<float> + <whole>", "<whole> - <float>", "<real> * <float>", "<float> / <some>", "<whole> / 2.0"],
        "<decimal> * <float>",
        "0.5| -<float>",
        *weighted(1.5, calls("min max", "<real>, <real>")),
        "0.3| max(<real>, <real>, <real>)",
        "abs(<real>)",
        "pow(<some>, <some>)",
        "0.5| log(<some>, 2)",
        "<condition> ? <float> : <real>",
        *nasty("pow(2, 20 + <some>)", "pow(10, -<some>)", "pow(<some>, 0.5)", "<condition> ? <decimal> : <float>"),
    ],
    "bool": [
        *weighted(2, ["<text> == <text>", '<text> != ""', '<flag> == "true"', "<digits> == <int>"]),
        *["<text> != <stringy>", "<flag> == <bool>", "<flag> == 1", "<bool> == <condition>", "<int> == <whole>"],
        *weighted(0.5, ["<int> != <whole>", "<float> == <real>", "<digits> == <digits>", "<flag> != <flag>"]),
        *weighted(0.7, [f"<whole> {operator} <whole>" for operator in ("<", "<=", ">", ">=")]),
        *weighted(0.5, ["<real> < <float>", "<float> >= <real>"]),
        *weighted(2, ["<condition> && <condition>", "<condition> || <condition>", "!<condition>"]),
        "<condition> ? <bool> : <condition>",
        "0.5| <condition> ? <flag> : <bool>",
        *weighted(0.5, ["<condition> ? true : false", "<condition> ? false : true", "(<condition> ? 1 : 0) > 0"]),
        "contains(<a_list>, <stringy>)",
        "0.5| contains(<numbers>, <whole>)",
        *nasty("<int> == <float>", "<decimal> == <float>"),
    ],
    "some": ["min(<some>, 3) > 1 ? 2 : 3", "length(<list>) % 3 + 1", "count.index + 1", "<condition> ? 1 : 2"],
    "network": ["cidrsubnet(<@network>, 4, <some>)", *nasty("cidrsubnet(<@network>, 4.5, min(<some>, 2))")],
    "list": [
        "3| list(<text>, <text>)",
        "list(<text>)",
        "3| concat(<list>, <a_list>)",
        '2| split(",", <stringy>)',
        *calls("distinct sort", "<list>"),
        *calls("keys values", "<map>"),
        "slice(<list>, 0, 1)",
        "coalescelist(<any_list>, <list>)",
        "flatten(<lists>)",
        "0.5| <@lists>[0]",
        "0.5| <@map_of_lists>[<key>]",
        'formatlist("%s:%s", <list>, <text>)',
        *weighted(0.2, [f'formatlist("{verb}", <list>)' for verb in ("x-%s", "%v", "%q", "%5s", "%-5s|", "%.1s")]),
        '0.3| formatlist("%s=%s", keys(map("a", "b", "c", "d")), list(<text>, <text>))',
        *nasty('formatlist("%d", <numbers>)', 'formatlist("%s-%v", <list>, <any>)', 'formatlist("%[1]s%[1]s", <list>)'),
    ],
    "numbers": ["list(<digits>, <digits>)", "concat(<numbers>, <numbers>)", *calls("sort distinct", "<numbers>")],
    "any_list": [
        "3| compact(<a_list>)",
        "concat(<any_list>, <any_list>)",
        "slice(<list>, 0, <condition> ? 1 : 0)",
        "coalescelist(<any_list>, <any_list>)",
        'matchkeys(list(<text>, <text>), list("web", <text>), <list>)',
        *weighted(0.5, calls("distinct sort flatten", "<any_list>")),
    ],
    "map": [
        '3| map("env", <text>, "size", <digits>)',
        "2| merge(<map>, <map>)",
        '2| merge(<map>, map("Name", <text>))',
        '0.5| merge(map("k-${<any>}", <text>), <map>)',
        'zipmap(list("env", "size"), list(<text>, <digits>))',
        "0.5| <@maps>[0]",
        *nasty('merge(<map>, map("on", <bool>))', "merge(map(), <map>)"),
    ],
    "lists": ["list(<list>, <list>)", "chunklist(<list>, <some>)", "0.5| concat(<lists>, <lists>)"],
    "maps": ["list(<map>, <map>)", "concat(<maps>, <maps>)"],
    "map_of_lists": [
        'map("env", <list>, "size", <list>)',
        'merge(transpose(<map_of_lists>), map("env", <list>, "size", <list>))',
    ],
}

# Values as they stand in a file. `<=sort>` is another such value. Those with a `<sort>` or `<@sort>` in
# them are left out of defaults and variable files.
VALUES: Rules = {
    "text": [
        *WORDS,
        *weighted(1.5, ["<=digits>", "<=flag>"]),
        "0.5| <=decimal>",
        '10| "${<any>}"',
        '3| "${<any>}-${<any>}"',
        *nasty(*ODD_WORDS, *ESCAPES),
    ],
    "digits": [
        *DIGITS,
        *weighted(0.7, quoted(*DIGITS)),
        '15| "${<whole>}"',
        *nasty(*ODD_DIGITS, *quoted(*ODD_DIGITS), "true", "false", "2.0", "0x1F"),
    ],
    "decimal": [*DECIMALS, *quoted(*DECIMALS), '8| "${<float>}"', *nasty(*ODD_DECIMALS, *quoted(*ODD_DECIMALS), "1e3")],
    "flag": [
        *weighted(4, ["true", "false"]),
        *weighted(2, quoted("true", "false")),
        *weighted(0.5, ["1", "0", '"1"', '"0"']),
        '12| "${<condition>}"',
        *nasty(*ODD_FLAGS),
    ],
    "some": [*SOME, *quoted(*SOME), '4| "${<some>}"', *nasty("true", "02", '"03"')],
    "network": [*NETWORKS, '"${<@network>}"'],
    "list": [
        *["[<=text>]", "2| [<=text>, <=text>]", "[<=text>, <=text>, <=text>]", '2| ["a", "b", "c"]'],
        *['3| "${<list>}"', '2| ["${<list>}"]', '[<=text>, "${<a_list>}"]', '["${<list>}", "${<a_list>}"]'],
        *nasty("[<=flag>, <=flag>]", '[["a"], ["${<text>}"]]'),
    ],
    "numbers": ["2| [80, 443]", "2| [<=digits>, <=digits>]", '"${<numbers>}"', '["${<numbers>}", <=digits>]'],
    "any_list": ["3| []", '[""]', '["", <=text>]', '2| "${<any_list>}"', '["${<any_list>}"]'],
    "map": [
        "4| { env = <=text>, size = <=digits> }",
        '2| { "env" = <=text>, "size" = <=digits>, on = <=flag> }',
        '3| "${<map>}"',
        *nasty("{ env = <=text>, size = <=digits>, a.b = <=text> }", '{ env = "x", size = 1, env = "y" }'),
    ],
    "lists": ['[["a", "b"], [<=constant>]]', '"${<lists>}"'],
    "maps": ["[{ env = <=text>, size = <=digits> }, { env = <=text>, size = <=digits> }]", '"${<maps>}"'],
    "map_of_lists": ['{ env = ["a", <=constant>], size = [<=constant>] }', '"${<map_of_lists>}"'],
    "constant": [*WORDS, "80", "true"],
    "partial_map": ["{ env = <=text> }", "{ size = <=digits>, extra = <=text> }"],
    "probe": [
        '40| "${<any>}"',
        '5| "x-${<any>}"',
        '3| "${<any>}:${<any>}"',
        "0.5| <=text>",
        "0.5| <<EOT\nvalue: ${<any>}\nEOT",
        "0.5| <<-EOT\n      a\\b ${<any>}\n        $${kept}\n    EOT",
        '0.3| "$$${<any>} $${x} $$ %{y}"',
        r'0.3| "\t\"${<any>}\"\\\u00e9"',
    ],
}

LISTS = {"list", "numbers", "any_list", "lists", "maps"}
MAPS = {"map", "map_of_lists"}
