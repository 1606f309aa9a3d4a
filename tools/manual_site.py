"""Hooks for MkDocs, which builds the manual as a web site. mkdocs.yml names this file."""

import inspect
from pathlib import Path
from pkgutil import resolve_name
from typing import Any

import griffe
from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files

_PAGES_OUTSIDE_DOCS = {"README.md": "index.md", "CHANGELOG.md": "CHANGELOG.md"}

griffe.stdlib_decorators["fastpuzzle._model.cached.cached_property"] = {"property"}


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add the README and the changelog. Their links into docs/ become links within the site."""
    for source, page in _PAGES_OUTSIDE_DOCS.items():
        text = (Path(config.docs_dir).parent / source).read_text("utf-8")
        files.append(File.generated(config, page, content=text.replace("](docs/", "](")))
    return files


class CompletedDocstrings(griffe.Extension):
    """Show the docstrings as `describe_arguments` completes them, and the values of defaults."""

    def on_function(self, *, func: griffe.Function, **kwargs: Any) -> None:
        if func.docstring and "describe_arguments" in func.module.members:
            function = resolve_name(func.path)
            func.docstring.value = inspect.getdoc(function) or ""
            for name, parameter in inspect.signature(function).parameters.items():
                if parameter.default is not parameter.empty:
                    func.parameters[name].default = repr(parameter.default)
