import pytest

from wirejudge.solution.loosening import undated
from wirejudge.spec.http import HttpPatterns
from wirejudge.spec.irc import IrcPatterns
from wirejudge.spec.resp import Resp, RespPatterns
from wirejudge.spec.text_pattern import Text

RESPONSE = 'HTTP/1.1 200 Fine | server: x | content-type: TEXT/html | "a  b"'


@pytest.mark.parametrize(
    ("language", "pattern", "matching", "other"),
    [
        (Text, "(OK|FINE) *", "FINE 1", "GOOD 1"),
        (Text, "USERS { ann bob }", "USERS bob ann", "USERS bob ann cy"),
        (Text, "USERS { a* ann ... }", "USERS ann cy al", "USERS ann cy"),
        (Text, "~hello", "HeLLo", "hallo"),
        (Text, 'SAY "a  b "', "SAY a  b ", "SAY a b"),
        (Text, r"\xff", "\udcff", "ÿ"),
        (Text, "{n} {n}", "7 7", "7 8"),
        (RespPatterns, "-ERR ...", "-ERR unknown command", "+ERR"),
        (RespPatterns, '""', '""', "nil"),
        (RespPatterns, '[ { "a" "b" } ]', '[ "b" "a" ]', '[ "a" "a" ]'),
        (HttpPatterns, "200 | Content-Type: text/html*", RESPONSE, "HTTP/1.1 200 OK"),
        (HttpPatterns, '2* | "a  b"', RESPONSE, RESPONSE.replace("  ", " ")),
        (IrcPatterns, ":ann PRIVMSG #t :a  b", ":ann!u@h privmsg #t :a  b", ":ann PRIVMSG #t :a b"),
        (IrcPatterns, ":ann JOIN #t", ":ann JOIN :#t", ":bob JOIN #t"),
        (IrcPatterns, "353 * = #t :{ *ann bob }", ":s 353 bob = #t :bob @ann", ":s 353 bob = #t :bob"),
    ],
)
def test_what_a_pattern_matches(language, pattern, matching, other):
    language().validate(pattern)
    assert language().compare(pattern, matching, {}) is None
    assert language().compare(pattern, other, {})


@pytest.mark.parametrize(
    ("language", "pattern", "cause"),
    [
        (Text, "{ a b", "needs its }"),
        (Text, '"a" b', "end the pattern"),
        (Text, "(a|b)" * 11, "ways to choose"),
        (RespPatterns, "OK", "a reply is"),
        (HttpPatterns, "200 | hello", "no header"),
    ],
)
def test_a_mistake_is_named(language, pattern, cause):
    with pytest.raises(ValueError, match=cause):
        language().validate(pattern)


def test_dates_are_loosened_and_other_numbers_kept():
    assert undated("at 2031-02-03T04:05:06Z", 2031, 0).endswith("*")
    assert undated("size 2031, stamp 1927843200", 2031, 1927843205) == "size 2031, stamp *"


@pytest.mark.parametrize("value", ["", "a b", '"', "\r\n"])
@pytest.mark.parametrize("request_text", ["SET k {v}", 'SET k "{v}"'])
def test_a_value_is_one_string_of_a_resp_request(request_text, value):
    assert Resp.words(RespPatterns().fill(request_text, {"v": value})) == ["SET", "k", value]
