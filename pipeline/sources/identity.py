"""When two pages are one source, and when two sources have one publisher."""

import re
from dataclasses import dataclass
from heapq import nsmallest
from urllib.parse import SplitResult, parse_qsl, quote, unquote, urlencode, urlsplit
from zlib import crc32

from pipeline.sources.domains import registered_domain
from pipeline.values.source import Page
from pipeline.values.value import digest

_TRACKING = re.compile(
    r"(?:utm|mtm|pk|mc|_hs|hsa|_ga|share)_\w*|\w*clid|[gw]braid|_ga|_gl|_hsenc|_hsmi|igshid|mkt_tok|srsltid|trk|amp"
    r"|ref|ref_src|referrer|spm|spm_id_from|scm|vd_source|chksm|wfr",
    re.IGNORECASE,
)
_EDITION = re.compile(r"^(?:www\d?|m|mobile|amp)\.(?=.*\.)|(?<=\.)m\.(?=.*\.)")
_DEFAULT_PAGE = re.compile(r"/(?:index\.(?:html?|php)|amp)$")
# These give each account a subdomain, and are not in the Public Suffix List.
_ACCOUNT_IN_HOST = re.compile(
    r"(?!www\.)[^.]+\.(?:(?:substack|wordpress|medium|tumblr)\.com|gitbook\.io|hashnode\.dev)"
)
_ACCOUNT_IN_PATH = re.compile(
    r"(?:github|gitlab|gitee|medium|cnblogs|x|twitter)\.com|(?:bitbucket|codeberg)\.org|huggingface\.co|dev\.to|csdn\.net"
)
_LINK_TARGET = re.compile(r"\]\([^\s()]*+\)?")
_WIDE_CLAUSE_ENDS = "。，；：！？"
_WIDE_MARKUP = "\u00a0\u3000“”‘’"
_CLAUSE_ENDS = bytes.maketrans(b".,;:!?", b"\n" * 6)
_MARKUP = b" \t\r*_`#>[]|\\-\"'"
_SHORTEST_CLAUSE = 12
_SHORTEST_COPY = 200
_FINGERPRINTS = 12


def canonical_url(url: str) -> str:
    """One spelling for all the addresses of a page. It is for comparing, and may not open."""
    parts = _web_address(url)
    if parts is None:
        return url.strip()
    host = _EDITION.sub("", _host(parts))
    port = "" if parts.port in (None, 80, 443) else f":{parts.port}"
    path = _DEFAULT_PAGE.sub("", quote(unquote(parts.path), errors="replace").rstrip("/"))
    pairs = sorted(pair for pair in parse_qsl(parts.query, keep_blank_values=True) if not _TRACKING.fullmatch(pair[0]))
    query = f"?{urlencode(pairs, errors='replace')}" if pairs else ""
    # Single-page sites keep the name of the page in the fragment.
    route = f"#{parts.fragment.partition('?')[0]}" if re.match(r"!?/\w", parts.fragment) else ""
    return f"https://{host}{port}{path}{query}{route}"


def source_id(page: Page) -> str:
    if page.connection:
        return digest(page.connection, *([page.url] if page.url else [page.title, page.text]), length=8)
    if page.url:
        return digest(canonical_url(page.url), length=8)
    query = [page.computation.cited_as, page.computation.query] if page.computation else []
    return digest(page.title, page.text, *query, *(table.key for table in page.tables), length=8)


def site(page: Page) -> str:
    """The host without `www.`, or the name of a file or a connected source."""
    parts = _web_address(page.url)
    return page.connection or (_host(parts).removeprefix("www.") if parts else page.title)


def publisher(page: Page) -> str:
    """Who stands behind a page: an organisation's domain, an account on a shared host, or else its `site`."""
    parts = _web_address(page.url)
    if parts is None or page.connection:
        return site(page)
    labels = _host(parts).split(".")
    domain = registered_domain(_host(parts))
    account = parts.path.lower().strip("/").partition("/")[0]
    if domain.endswith(".github.io"):
        return f"github.com/{domain.removesuffix('.github.io')}"
    if domain.endswith(".githubusercontent.com"):
        return f"github.com/{account}"
    if _ACCOUNT_IN_HOST.fullmatch(subdomain := ".".join(labels[-3:])):
        return subdomain
    if _ACCOUNT_IN_PATH.fullmatch(domain) and account and labels[0] not in ("docs", "about", "help"):
        return f"{domain}/{account}"
    return domain


def distinct(pages: list[Page]) -> list[Page]:
    """One page for each source, in the order of first appearance. Full text takes the place of an excerpt."""
    kept: list[_Copy] = []
    for page in pages:
        if page.url and _web_address(page.url) is None:
            continue
        copy = _Copy(page, {source_id(page)}, _clauses(page.text))
        original = next((other for other in kept if other.ids & copy.ids), None) or next(
            filter(copy.mirrors, kept), None
        )
        if original is None:
            kept.append(copy)
            continue
        original.ids |= copy.ids
        if _completeness(page) > _completeness(original.page):
            original.page, original.clauses = page, copy.clauses
    return [copy.page for copy in kept]


def fingerprints(page: Page) -> list[int]:
    """A sample of the page's clauses that a copy of it would share."""
    return nsmallest(_FINGERPRINTS, _clauses(page.text))


@dataclass
class _Copy:
    page: Page
    ids: set[str]
    clauses: dict[int, int]

    def mirrors(self, other: "_Copy") -> bool:
        # A web page that was taken for a copy of the team's own would bring that into the prompts that write queries.
        if self.page.internal or other.page.internal:
            return False
        shared = sum(self.clauses[clause] for clause in self.clauses.keys() & other.clauses.keys())
        if shared < _SHORTEST_COPY:
            return bool(self.clauses) and self.page.text.split() == other.page.text.split()
        small, large = sorted((self, other), key=lambda copy: copy.size)
        if small.page.excerpt_only:
            return shared >= 0.8 * small.size
        # Different pages of one site share its menus and templates, so far more of them must be the same.
        if site(self.page) == site(other.page):
            return shared >= 0.95 * large.size
        return shared >= 0.7 * small.size and shared >= 0.4 * large.size

    @property
    def size(self) -> int:
        return sum(self.clauses.values())


def _clauses(text: str) -> dict[int, int]:
    """The size in bytes of each clause, by its checksum. Menu entries are too short to count."""
    # str.translate is many times slower than this on text that is not all ASCII.
    text = _LINK_TARGET.sub("", text).lower()
    for mark in _WIDE_CLAUSE_ENDS + _WIDE_MARKUP:
        text = text.replace(mark, "" if mark in _WIDE_MARKUP else "\n")
    clauses = text.encode(errors="replace").translate(_CLAUSE_ENDS, _MARKUP).split(b"\n")
    return {crc32(clause): len(clause) for clause in clauses if len(clause) >= _SHORTEST_CLAUSE}


def _completeness(page: Page) -> tuple[bool, bool]:
    return bool(page.text.strip()), not page.excerpt_only


def _web_address(url: str) -> SplitResult | None:
    try:
        parts = urlsplit(url.strip())
        _ = parts.port  # Raises for a port that is no number.
    except ValueError:
        return None
    return parts if parts.scheme in ("http", "https") and parts.hostname else None


def _host(parts: SplitResult) -> str:
    return (parts.hostname or "").rstrip(".")
