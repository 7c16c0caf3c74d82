"""The variants that come with Detente. Each is found through an entry point, like any other package's."""

from pathlib import Path


def manual_page(name: str) -> Path:
    """A page of docs/variants, which a build copies into the package and an editable install reads in place."""
    package = Path(__file__).parent.parent
    built = package / "manual" / f"{name}.md"
    return built if built.exists() else package.parent.parent / "docs" / "variants" / f"{name}.md"
