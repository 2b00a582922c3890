import pytest

from tracker.errors import Refusal
from tracker.sharing.address import is_every_network, is_loopback, read_address


def test_a_host_by_its_name_and_the_highest_port():
    assert read_address("Xbox:65535") == ("Xbox", 65_535)


@pytest.mark.parametrize("text", ["localhost:65536", "two words", "localhost:port"])
def test_what_is_no_address_is_quoted_in_the_refusal(text):
    with pytest.raises(Refusal, match=f'"{text}" as HOST:PORT'):
        read_address(text)


@pytest.mark.parametrize(
    ("host", "is_local", "is_open"),
    [
        ("127.0.0.1", True, False),
        ("::1", True, False),
        ("localhost", True, False),
        ("0.0.0.0", False, True),
        ("::", False, True),
        ("192.168.1.5", False, False),
        ("laptop", False, False),
    ],
)
def test_who_can_reach_a_host(host, is_local, is_open):
    assert (is_loopback(host), is_every_network(host)) == (is_local, is_open)
