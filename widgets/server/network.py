"""Which of this machine's addresses a phone in the same room is likeliest to reach."""

import re
from ipaddress import IPv4Address

_VIRTUAL_NAME = re.compile(
    r"^(br-|bridge\d|cni|lx[cd]|tap|u?tun|veth|virbr|vnic|wg|zt)|bluetooth|docker|hamachi|hyper-v|nordlynx|podman"
    r"|tailscale|vbox|virtual|vmnet|vmware|vpn|wireguard|wsl|zerotier",
    re.IGNORECASE,
)
# Windows calls many a virtual adapter just "Ethernet 2". These makers are VirtualBox, VMware, Hyper-V and Parallels.
_VIRTUAL_HARDWARE = ("0a:00:27", "00:50:56:c0", "00:15:5d", "00:1c:42")
_WIRELESS_NAME = re.compile(r"^wl|wi-?fi|wireless", re.IGNORECASE)


def lan_addresses() -> list[str]:
    """Likeliest first. None is left out for looking virtual, since that is a guess."""
    import psutil

    up = {name for name, status in psutil.net_if_stats().items() if status.isup}
    ranked = []
    for name, entries in psutil.net_if_addrs().items():
        hardware = (each.address.lower().replace("-", ":") for each in entries if each.family == psutil.AF_LINK)
        virtual = bool(_VIRTUAL_NAME.search(name)) or any(mac.startswith(_VIRTUAL_HARDWARE) for mac in hardware)
        for ip in (IPv4Address(each.address) for each in entries if each.family.name == "AF_INET"):
            if name in up and not (ip.is_loopback or ip.is_link_local):
                # On a real network, the address that ends in 1 is the router's.
                own_network = ip.packed[3] == 1
                wired = not _WIRELESS_NAME.search(name)
                ranked.append((virtual, own_network, not ip.is_private, wired, ip.packed[0] != 192, str(ip)))
    return [rank[-1] for rank in sorted(ranked)]
