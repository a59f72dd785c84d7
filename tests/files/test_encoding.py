import pytest

from rollcall_cli.files.archives import SourceFile
from rollcall_cli.files.encoding import decode


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "cp1252"])
@pytest.mark.parametrize("before", [0, 65_535, 200_000])  # the second puts a character across two steps of the check
def test_a_late_accent_is_read_in_any_encoding(encoding, before):
    text = ("name,choice\n" + "Ann Alder,yea\n" * 20_000)[:before] + "é Muñoz,nay\nJosé Velázquez,yea\n"
    assert decode(SourceFile("votes.csv", text.encode(encoding)))[0] == text.encode()
