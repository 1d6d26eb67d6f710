"""Fails the build if a link between the built pages leads to no file, or to no place in it."""

import html
import re
from functools import cache
from pathlib import Path
from urllib.parse import unquote, urlsplit

from sphinx.errors import ExtensionError


def broken_links(folder):
    @cache
    def values(page, attribute):
        found = re.findall(rf'<\w[^<>]*?\s(?:{attribute})="([^"]*)"', page.read_text("utf-8"))
        return set(map(html.unescape, found))

    for page in sorted(Path(folder).rglob("*.html")):
        for link in sorted(values(page, "href|src")):
            scheme, _, path, _, place = urlsplit(link)
            target = (page.parent / unquote(path)).resolve() if path else page
            target = target / "index.html" if target.is_dir() else target
            if not scheme and not (
                target.is_file() and (not place or unquote(place) in values(target, "id"))
            ):
                yield f"{page.relative_to(folder)}: {link}"


def require_whole_links(app, error):
    if not error and (broken := list(broken_links(app.outdir))):
        raise ExtensionError("broken links:\n" + "\n".join(broken))


def setup(app):
    app.connect("build-finished", require_whole_links)
