"""This computer's addresses on its networks, and the addresses that guests come from."""

import ipaddress
import re
import socket
from typing import NamedTuple

import psutil

# Containers, virtual machines and VPNs have networks of their own, which a phone is not on.
_VIRTUAL = re.compile(
    r"docker|podman|br-|bridge|cni|lx[cd]|incus|veth|virbr|vmnet|vmware|vbox|virtualbox"
    r"|u?tun|tap|wg|zt|tailscale",
    re.IGNORECASE,
)
UNNAMED = "unnamed at "
"""Before an address, the one visitor that all the programs there are, if they give no secret."""


def own_addresses(with_ipv6: bool) -> list[str]:
    """Where other devices may reach this computer, the likeliest first.

    The computer's name is no guide: Debian and Ubuntu give it the loopback address 127.0.1.1.
    """
    families = {socket.AF_INET, socket.AF_INET6} if with_ipv6 else {socket.AF_INET}
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        (bool(_VIRTUAL.match(name)), ipaddress.ip_address(entry.address))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in working and entry.family in families
    ]
    found.sort(key=lambda pair: (pair[0], pair[1].version))
    return [str(at) for _, at in found if not (at.is_loopback or at.is_link_local)]


class Client(NamedTuple):
    """Who asks. A visitor's name costs nothing to make up, so limits count the address as well.

    `has_cookie` says that its browser has opened one of the app's pages with this secret.
    """

    address: str
    name: str
    is_owner: bool = False
    has_cookie: bool = False

    @property
    def is_named(self) -> bool:
        """Whether it gave a secret."""
        return not self.name.startswith(UNNAMED)

    @property
    def site(self) -> str:
        """The address, or in IPv6 the /48 around it, all of which one subscriber may have."""
        if not self.address.endswith("/64"):
            return self.address
        return str(ipaddress.ip_network(self.address).supernet(new_prefix=48))


def address_of(host: str) -> str:
    """What limits count as one address. In IPv6 that is a /64, from which a device picks freely."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    if address.ipv4_mapped:
        return str(address.ipv4_mapped)
    return str(ipaddress.IPv6Network((int(address), 64), strict=False))
