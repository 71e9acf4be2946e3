"""Puts the shape of each answer in the OpenAPI document.

Before Python 3.12, pydantic takes only the TypedDict of typing_extensions. So each shape is
described by a twin made with that one, and no row has to depend on it.
"""

from collections.abc import Callable, Sequence
from functools import cache
from types import GenericAlias, UnionType
from typing import Any, NotRequired, Union, cast, get_args, get_origin, get_type_hints, is_typeddict

import typing_extensions
from fastapi.routing import APIRoute

from ebisu_analysis.paging import Page


class Documented(APIRoute):
    """Its answer is described, and is not validated again on each request."""

    def __init__(self, path: str, endpoint: Callable[..., Any], **options: Any) -> None:
        model = _twin(get_type_hints(endpoint)["return"])
        options.update(response_model=None, responses={200: {"model": model}})
        super().__init__(path, endpoint, **options)


@cache
def _twin(hint: Any) -> Any:
    origin, arguments = get_origin(hint), get_args(hint)
    if origin in (list, dict, tuple, Sequence, Union, UnionType):
        return (Union if origin is UnionType else origin)[tuple(map(_twin, arguments))]
    shape = origin or hint
    is_page = Page in getattr(shape, "__mro__", ())
    if not (is_page or is_typeddict(shape)):
        return hint
    name, fields = shape.__name__, get_type_hints(shape)
    if is_page:
        [item] = arguments or get_args(shape.__orig_bases__[0])
        name, fields["items"] = f"{item.__name__}Page", GenericAlias(list, item)
    optional = getattr(shape, "__optional_keys__", ())
    twins = {
        key: NotRequired[_twin(kind)] if key in optional else _twin(kind)
        for key, kind in fields.items()
    }
    return cast(Any, typing_extensions.TypedDict)(name, twins)
