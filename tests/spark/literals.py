"""Draws literals that values.txt does not list."""

from datetime import datetime, timedelta
from random import Random

INTEGERS = {"TINYINT": (7, "Y"), "SMALLINT": (15, "S"), "INT": (31, ""), "BIGINT": (63, "L")}

# Strings that are made of up to so many pieces.
PIECES = {
    "STRING": (16, ["a", "a", "b", "B", "n", " ", ",", ".", "1", "0", "%", "é", "ß", "Σ", "語", "😀", "\\n"]),
    "number text": (5, ["1", "23", "0", "5", "99999", "456", ".", ".", "-", "e", " ", ","]),
    "like pattern": (5, ["%", "%", "_", "a", "b", "A", "an", " ", "é", "\\\\%"]),
    "regex": (4, [
        "a", "b", ".", "(a)", "(.)", "(\\\\w+)", "\\\\d", "\\\\s*", "[a-n]+", "[^a]?", "a*?", ".++", "(?:a|B)", "^", "$", "|", "\\\\b", "\\\\W",
        "(?=a)", "(?<!b)", "(?i)", "(?s)", "(?m)", ".{2,3}", "\\\\p{Lu}", "\\\\p{Alpha}", "[\\\\w&&[^a]]", "\\\\Q.\\\\E",
    ]),
    "print pattern": (4, [
        *"y yy yyyy M MM MMM MMMM d dd D DDD E EEEE a h hh K k H HH m mm s ss S SSS SSSSSS Q qq G F XX Z VV".split(), "-", " ", " ", ":", "\\'T\\'",
    ]),
    "number pattern": (5, ["9", "99", "999", "0", "00", ".", ".99", "D0", ",", "S", "MI", "$"]),
    "decimal pattern": (4, ["#", "##", "0", "00", ".0", ".##", "#,###", "%"]),
}


def digits(random: Random, most: int) -> str:
    """Favours the runs that make a sum carry or a rounding tie."""
    return "".join(random.choices(random.choice(["0123456789", "0123456789", "9", "05", "049"]), k=random.randint(0, most)))


def moment(random: Random) -> datetime:
    start, days = random.choice([(datetime(2015, 1, 1), 5_000), (datetime(1900, 1, 1), 70_000), (datetime(1, 1, 2), 3_650_000)])
    micros = random.randrange(86_400_000_000)
    return start + timedelta(days=random.randrange(days), microseconds=micros - micros % random.choice([1, 1000, 10**6, 1800 * 10**6]))


def draw(random: Random, section: str) -> str | None:
    """Returns a literal for a section of values.txt, or None if it has only those that are listed."""
    sign = random.choice(["", "", "-"])
    if section in INTEGERS:
        bits, suffix = INTEGERS[section]
        return f"{sign}{random.getrandbits(random.randint(1, bits))}{suffix}"
    if section.startswith("DECIMAL"):
        precision, scale = map(int, section[8:-1].split(","))
        return f"{sign}{digits(random, precision - scale) or 0}.{digits(random, scale)}BD"
    if section in PIECES:
        most, pieces = PIECES[section]
        return "'" + "".join(random.choices(pieces, k=random.randint(1, most))) + "'"
    match section:
        case "FLOAT" | "DOUBLE":
            return f"{sign}{digits(random, 6) or 0}.{digits(random, 9) or 0}E{random.choice([0, 0, 0, -3, -12, 5, 18])}{section[0]}"
        case "DATE":
            return f"DATE'{moment(random).date()}'"
        case "TIMESTAMP" | "TIMESTAMP_NTZ":
            return f"{section}'{moment(random)}'"
        case "INTERVAL YEAR TO MONTH":
            return f"INTERVAL '{sign}{digits(random, 4) or 0}' MONTH"
        case "INTERVAL DAY TO SECOND":
            return f"INTERVAL '{sign}{digits(random, 9) or 0}.{digits(random, 6) or 0}' SECOND"
    return None
