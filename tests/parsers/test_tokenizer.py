"""Reading and tokenizing script lines: quoting, comments, encoding and the length limit."""

import io

import pytest

from decklog import Refusal
from decklog.parsers.tokenizer import MAX_LINE_LENGTH, read_lines, tokenize_line


@pytest.mark.parametrize(
    ("line", "expected_tokens"),
    [
        ('ship add "Black Gull"', ["ship", "add", "Black Gull"]),
        ("ship add 'Black Gull'", ["ship", "add", "Black Gull"]),
        (r'export -o "C:\My logs\"', ["export", "-o", "C:\\My logs\\"]),
        ("ship add 'Mara's Luck' --party", ["ship", "add", "Mara's Luck", "--party"]),
        ("""round --mod gull:"+2 bless" """, ["round", "--mod", "gull:+2 bless"]),
        ("damage mara,'pirate 2' 4", ["damage", "mara,pirate 2", "4"]),
        ("ship add “Black Gull”", ["ship", "add", "Black Gull"]),
        ("ship add „Black Gull“", ["ship", "add", "Black Gull"]),
        ("ship add ‘Mara’s Luck’ --party", ["ship", "add", "Mara’s Luck", "--party"]),
        ("end --reason=“too late”", ["end", "--reason=too late"]),
        ('note "she said “no”"', ["note", "she said “no”"]),
        ("note Mara’s hat", ["note", "Mara’s", "hat"]),
        ("\tround\u00a014  9 #3", ["round", "14", "9", "#3"]),
        ("note cabin#2 '#3'", ["note", "cabin#2", "#3"]),
        ("note $HOME `id` *", ["note", "$HOME", "`id`", "*"]),
        ("Decklog status", ["status"]),
        ("  # only a comment", []),
    ],
)
def test_tokenize_line_returns_expected_tokens(line, expected_tokens):
    assert tokenize_line(line) == expected_tokens


@pytest.mark.parametrize(
    ("line", "expected_message"),
    [
        ('ship add "Black Gull --party', "No closing quotation"),
        ("n\0o\0t\0e\0", "not UTF-8"),
        ("note caf\udce9", "not UTF-8"),
    ],
)
def test_tokenize_line_rejects_unclosed_quote_or_invalid_encoding(line, expected_message):
    with pytest.raises(Refusal, match=expected_message):
        tokenize_line(line)


def test_line_over_max_length_is_rejected_and_next_line_is_read():
    text = "x" * MAX_LINE_LENGTH + "\n" + "y" * (3 * MAX_LINE_LENGTH) + "\nstatus"
    longest_line, oversized_line, last_line = read_lines(io.StringIO(text))
    assert (tokenize_line(longest_line), last_line) == (["x" * MAX_LINE_LENGTH], "status")
    with pytest.raises(Refusal, match=f"{MAX_LINE_LENGTH:,}"):
        tokenize_line(oversized_line)
