"""What the Public Suffix List says of a host."""

from tldextract import TLDExtract

# With no addresses and no cache, it reads the list that comes with the package and touches neither network nor disk.
_split = TLDExtract(suffix_list_urls=(), cache_dir=None, include_psl_private_domains=True)


def registered_domain(host: str) -> str:
    """The part of a host that one owner holds: `wren.co.uk`, `wren.readthedocs.io`. An IP address is its own."""
    parts = _split(host)
    if parts.suffix:
        return parts.top_domain_under_public_suffix or host
    return host if parts.ipv4 or ":" in host else ".".join(host.split(".")[-2:])


def has_public_suffix(host: str) -> bool:
    return bool(_split(host).suffix)
