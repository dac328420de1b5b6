"""Which of a computer's addresses goes in players' links."""

import struct

import ifaddr
import pytest

from fracas.errors import InputError
from fracas.web.auth import networks
from fracas.web.auth.address import open_listener, parse_host
from fracas.web.auth.token_store import TokenStore

ADAPTERS = [
    ("lo", "127.0.0.1"),
    ("vboxnet0", "192.168.56.1"),
    ("tun0", "10.8.0.6"),
    ("wlan0", "10.0.0.23"),
]


@pytest.fixture
def laptop(monkeypatch):
    """Wi-Fi has the default route, beside VirtualBox and a VPN."""
    adapters = [
        ifaddr.Adapter(name, name, [ifaddr.IP(ip, 24, name)], index)
        for index, (name, ip) in enumerate(ADAPTERS, 1)
    ]
    monkeypatch.setattr(ifaddr, "get_adapters", lambda: adapters)
    monkeypatch.setattr(networks, "_find_default_adapter", lambda: "wlan0")


@pytest.mark.parametrize(
    ("default", "first"), [("wlan0", "10.0.0.23"), (4, "10.0.0.23"), (None, "192.168.56.1")]
)
def test_links_name_the_default_routes_address(laptop, monkeypatch, default, first):
    monkeypatch.setattr(networks, "_find_default_adapter", lambda: default)
    listener, address = open_listener("0.0.0.0", 0, None)
    listener.close()
    assert address.build_url("t") == f"http://{first}:{address.port}/t/"
    assert len(address.list_candidates()) == 3


def test_the_cheapest_whole_default_route_wins():
    linux = (
        "Iface Destination Gateway Flags RefCnt Use Metric Mask MTU Window IRTT\n"
        "tun0 00000000 0500080A 0003 0 0 0 00000080 0 0 0\n"
        "eth0 00000000 0101A8C0 0003 0 0 700 00000000 0 0 0\n"
        "wlan0 00000000 0100000A 0003 0 0 600 00000000 0 0 0\n"
    )
    assert networks.parse_linux_routes(linux) == "wlan0"
    assert networks.parse_linux_routes(linux.splitlines()[0]) is None
    routes = [(0x80, 3, 1), (0, 7, 55), (0, 4, 35)]
    windows = struct.pack("<I", 3) + b"".join(
        struct.pack("<14I", 0, mask, 0, 0, index, 0, 0, 0, 0, metric, 0, 0, 0, 0)
        for mask, index, metric in routes
    )
    assert networks.parse_windows_routes(windows + bytes(200)) == 4


def test_the_gm_picks_another_address(laptop, serve):
    table = serve("saga")
    table.server.address.is_wildcard = True
    offered = table.gm.get("links").json()["addresses"]
    assert offered[0] == {"address": "10.0.0.23", "adapter": "wlan0"}
    player = next(seat for side, seat in table.seats.items() if side)
    assert player.post("address", address="10.8.0.6").status_code == 403
    assert table.gm.post("address", address="example.org").status_code == 400
    links = table.gm.post("address", address="10.8.0.6").json()
    assert {side["url"].split(":")[1] for side in links["sides"]} == {"//10.8.0.6"}
    served = str((table.directory / "encounter.yaml").resolve())
    assert TokenStore.from_directory(table.directory, served).record.address == "10.8.0.6"


def test_the_table_answers_to_the_name_that_it_was_given(serve):
    table = serve("saga")
    named = {"host": "den.local"}
    assert table.gm.http.get("api/links", headers=named).status_code == 403
    table.server.address.override_host(parse_host(" Den.local"))
    assert table.gm.http.get("api/links", headers=named).json()["address"] == "den.local"
    for wrong in ("0.0.0.0", "192.168.1", "http://den", "den:80", ""):
        with pytest.raises(InputError, match="is not an address"):
            parse_host(wrong)
