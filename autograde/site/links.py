"""Make a finished page's links and pictures lead to what the site holds."""

import posixpath
from collections.abc import Collection, Iterator
from urllib.parse import quote, unquote, urlsplit

from bs4 import BeautifulSoup, Tag
from docutils.nodes import make_id


def mend_links(page: BeautifulSoup, name: str, files: Collection[str]) -> Iterator[str]:
    """`name` is the page's path in the site, and `files` is every path there. Yields warnings."""
    for picture in page.select("img[src]"):
        address = str(picture["src"])
        if urlsplit(address).netloc:
            yield f"the picture {address} is on another site, so it is shown as a link"
            words = str(picture.get("alt") or address)
            picture.replace_with(page.new_tag("a", href=address, string=words))
    for link in page.select("a[href]:not([download], .headerlink)"):
        if not _follow(link, page, posixpath.dirname(name), files):
            if "assignments/" not in str(link["href"]):  # one that is not released is no fault
                yield f"the link to {link['href']} leads to nothing on the site, so it is left out"
            link.unwrap()


def _follow(link: Tag, page: BeautifulSoup, here: str, files: Collection[str]) -> bool:
    """Point the link at its target on the site, and say whether there is one."""
    address = urlsplit(str(link["href"]))
    if address.scheme or address.netloc:
        return True
    target = posixpath.normpath(posixpath.join(here, unquote(address.path)))
    # Jupyter's anchors keep a heading's capitals and signs, and Sphinx's do not.
    fragment = make_id(unquote(address.fragment))
    if not address.path:
        if not page.find(id=unquote(address.fragment)):
            link["href"] = f"#{fragment}"
        return True
    folder, *below = target.split("/")
    if folder == "assignments" and below:
        if not any(file.startswith(f"downloads/assignments/{below[0]}/") for file in files):
            return False
        target, fragment = "assignments.html", assignment_anchor(below[0])
    elif target.endswith(".ipynb"):
        target = target.removesuffix(".ipynb") + ".html"
    link["href"] = quote(posixpath.relpath(target, here or ".")) + (fragment and f"#{fragment}")
    return target in files


def assignment_anchor(name: str) -> str:
    return make_id(f"assignment {name}")
