"""The server's listening socket, and the host names in its links."""

import errno
import os
import re
import socket
from contextlib import suppress
from dataclasses import dataclass
from ipaddress import ip_address

from fracas.errors import InputError
from fracas.web.auth.networks import Network, list_networks

DEFAULT_PORT = 8421


@dataclass
class Address:
    """`player_host` is the host in players' links, and `gm_host` the one in the GM's."""

    gm_host: str
    player_host: str
    port: int
    public: bool
    #: The accepted values of the Host header.
    host_names: set[str]
    #: Whether it listens on every IPv4 network of this computer.
    is_wildcard: bool = False
    #: The value of `--address`.
    requested_host: str | None = None

    def list_candidates(self) -> list[Network]:
        """Return the current candidates for `player_host`, most likely first."""
        candidates = list_networks() if self.is_wildcard else []
        for host in (self.requested_host, self.player_host):
            if host and all(host != network.address for network in candidates):
                candidates.append(Network(host, ""))
        return candidates

    def select_host(self, host: str | None) -> bool:
        """Set `player_host` to `host` if it is a candidate, and return whether it is."""
        if host is None or all(host != network.address for network in self.list_candidates()):
            return False
        self.player_host = host
        return True

    def override_host(self, host: str) -> None:
        """Set `player_host` to `host`, and accept requests for it."""
        self.requested_host = self.player_host = host
        self.host_names.add(host)

    def build_url(self, token: str, is_gm: bool = False) -> str:
        host = self.gm_host if is_gm else self.player_host
        return f"http://{f'[{host}]' if ':' in host else host}:{self.port}/{token}/"


def parse_host(text: str) -> str:
    """Return `text` as a normalized IP address or host name, or raise InputError."""
    host = text.strip().strip("[]").casefold()
    with suppress(ValueError):
        if not ip_address(host).is_unspecified:
            return host
    if not re.fullmatch(r"(?=.*[a-z])[a-z0-9][a-z0-9._-]{0,252}", host):
        raise InputError(f"{text[:80]!r} is not an address such as 192.168.1.20, or a host's name")
    return host


def open_listener(
    host: str, port: int | None, last_port: int | None
) -> tuple[socket.socket, Address]:
    """Bind to `port`. If it is None, try `last_port`, so that tabs reconnect, then any port."""
    host = host.strip().strip("[]").casefold()
    if port is None:
        with suppress(InputError):
            return _bind_socket(host, last_port or DEFAULT_PORT)
    return _bind_socket(host, port or 0)


def _bind_socket(host: str, port: int) -> tuple[socket.socket, Address]:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    # asyncio sets TCP_NODELAY only if the protocol is explicit.
    listener = socket.socket(family, socket.SOCK_STREAM, socket.IPPROTO_TCP)
    try:
        if os.name == "posix":
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        listener.bind((host or "\0", port))
        listener.listen()
    except (OSError, TypeError, UnicodeError) as error:
        listener.close()
        if getattr(error, "errno", None) == errno.EADDRINUSE:
            raise InputError(f"port {port} is in use; choose another with --port") from None
        cause = getattr(error, "strerror", None) or "that is not a host"
        raise InputError(f"cannot listen on {host[:80]!r}, port {port}: {cause}") from None
    bound_host, port = listener.getsockname()[:2]
    bound, names = ip_address(bound_host.partition("%")[0]), {"localhost", host}
    gm_host = player_host = host
    is_wildcard = bound.is_unspecified and bound.version == 4
    if not bound.is_loopback:
        hostname = socket.gethostname().casefold()
        names |= {hostname, f"{hostname.partition('.')[0]}.local"}
        if bound.is_unspecified:
            gm_host = "::1" if bound.version == 6 else "127.0.0.1"
            networks = list_networks() if is_wildcard else []
            player_host = networks[0].address if networks else hostname
    return listener, Address(gm_host, player_host, port, not bound.is_loopback, names, is_wildcard)
