"""This computer's addresses, with the one that players' phones most likely reach first.

The default route is read from the system's routing table, so nothing is sent anywhere.
"""

import re
import struct
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple
lazy import ctypes

lazy import ifaddr


class Network(NamedTuple):
    address: str
    adapter: str


def list_networks() -> list[Network]:
    """Return the default route's address first, then home networks, and bridges (172.*) last."""
    default = _find_default_adapter()
    candidates = [
        (default not in (adapter.name, adapter.index or ""), Network(ip.ip, adapter.nice_name))
        for adapter in ifaddr.get_adapters()
        for ip in adapter.ips
        if isinstance(ip.ip, str) and not ip.ip.startswith(("127.", "169.254."))
    ]

    def get_sort_key(candidate: tuple[bool, Network]) -> tuple[bool, ...]:
        is_other_adapter, (address, _) = candidate
        return is_other_adapter, not address.startswith("192.168."), address.startswith("172.")

    return [network for _, network in sorted(candidates, key=get_sort_key)]


def _find_default_adapter() -> str | int | None:
    """Return the name of the default route's adapter, or on Windows its index."""
    with suppress(OSError, ValueError, struct.error, subprocess.SubprocessError):
        if sys.platform == "win32":
            table, size = ctypes.create_string_buffer(2**20), ctypes.c_ulong(2**20)
            failed = ctypes.windll.iphlpapi.GetIpForwardTable(table, ctypes.byref(size), False)
            return None if failed else parse_windows_routes(table.raw)
        if (routes := Path("/proc/net/route")).exists():
            return parse_linux_routes(routes.read_text("utf-8"))
        command = ["/sbin/route", "-n", "get", "default"]
        result = subprocess.run(command, capture_output=True, text=True, timeout=2, check=False)
        if match := re.search(r"interface: (\S+)", result.stdout):
            return match[1]
    return None


def parse_linux_routes(table: str) -> str | None:
    """Return the default adapter in /proc/net/route, ignoring a VPN's pair of /1 routes."""
    rows = (line.split() for line in table.splitlines()[1:])
    defaults = [
        (int(metric), name)
        for name, destination, _, _, _, _, metric, mask, *_ in rows
        if destination == mask == "00000000"
    ]
    return min(defaults)[1] if defaults else None


def parse_windows_routes(table: bytes) -> int | None:
    """Return the default adapter in a MIB_IPFORWARDTABLE: a count, then 14 integers per route."""
    (count,), route = struct.unpack_from("<I", table), struct.Struct("<14I")
    rows = route.iter_unpack(table[4 : 4 + count * route.size])
    defaults = [
        (int(metric), int(index))
        for destination, mask, _, _, index, _, _, _, _, metric, *_ in rows
        if destination == mask == 0
    ]
    return min(defaults)[1] if defaults else None
