from hypothesis import given
from hypothesis import strategies as st

from vimp_host.wire.codes import CLOSE_REASONS, ChatCode, CloseCode, chat_line, parse_chat_line


def test_every_close_code_has_a_reason_that_fits_a_close_frame():
    assert set(CLOSE_REASONS) == set(CloseCode)
    assert all(0 < len(reason.encode()) <= 123 for reason in CLOSE_REASONS.values())


def test_separators_in_parameters_are_escaped():
    assert chat_line(ChatCode.KILL, "a:b,c", "100%", 7) == "s:4:a%3Ab%2Cc,100%25,7"
    assert chat_line(ChatCode.VOTE_PASSED) == "v:4"


@given(st.lists(st.text("%:,253ACé")))
def test_a_chat_line_reads_back(params):
    assert parse_chat_line(chat_line("g:12", *params)) == ("g:12", params)
