"""The one set-up of Jinja, for the report and for the pages of ``inspect``."""

from jinja2 import Environment, PackageLoader, StrictUndefined, select_autoescape


def templates_of(package: str) -> Environment:
    """The package's ``templates/``. HTML and SVG escape every value; Markdown needs a filter for each."""
    return Environment(
        loader=PackageLoader(package),
        autoescape=select_autoescape(["html", "svg"]),
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
