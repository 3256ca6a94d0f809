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
"""The programs at one address that give no secret are one visitor, whose name starts so."""
# In IPv6, a device picks its address freely from a /64, and one subscriber may have a whole /48.
_DEVICE_PREFIX_BITS = 64
_SITE_PREFIX_BITS = 48


class _OwnAddress(NamedTuple):
    address: ipaddress.IPv4Address | ipaddress.IPv6Address
    is_virtual: bool


def own_addresses(with_ipv6: bool) -> list[str]:
    """Where other devices may reach this computer, the likeliest first.

    The computer's name is no guide: Debian and Ubuntu give it the loopback address 127.0.1.1.
    """
    families = {socket.AF_INET, socket.AF_INET6} if with_ipv6 else {socket.AF_INET}
    working = {name for name, state in psutil.net_if_stats().items() if state.isup}
    found = [
        _OwnAddress(ipaddress.ip_address(entry.address), is_virtual=bool(_VIRTUAL.match(name)))
        for name, entries in psutil.net_if_addrs().items()
        for entry in entries
        if name in working and entry.family in families
    ]
    found.sort(key=lambda own: (own.is_virtual, own.address.version))
    addresses = [own.address for own in found]
    return [
        str(address) for address in addresses if not (address.is_loopback or address.is_link_local)
    ]


class Client(NamedTuple):
    """Who asks. A visitor's name costs nothing to make up, so limits count the address as well.

    `has_cookie` says that the browser has opened one of the app's pages with this secret.
    """

    address: str
    name: str
    is_owner: bool = False
    has_cookie: bool = False

    @property
    def is_named(self) -> bool:
        """Whether the request gave a secret."""
        return not self.name.startswith(UNNAMED)

    @property
    def site(self) -> str:
        """The address, or in IPv6 the /48 around it, all of which one subscriber may have."""
        if not self.address.endswith(f"/{_DEVICE_PREFIX_BITS}"):
            return self.address
        return str(ipaddress.ip_network(self.address).supernet(new_prefix=_SITE_PREFIX_BITS))


def address_of(host: str) -> str:
    """What limits count as one address. In IPv6 that is the /64 around it."""
    try:
        address = ipaddress.ip_address(host)
    except ValueError:
        return "unknown"
    if isinstance(address, ipaddress.IPv4Address):
        return str(address)
    if address.ipv4_mapped:
        return str(address.ipv4_mapped)
    return str(ipaddress.IPv6Network((int(address), _DEVICE_PREFIX_BITS), strict=False))
