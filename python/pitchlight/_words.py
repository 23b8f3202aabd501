"""Turns a volume and keywords into the words of a command line."""

import ctypes as c
import difflib
import os
from collections.abc import Callable, Mapping
from typing import Any, NamedTuple, TypeVar

import numpy as np

from ._arrays import Described
from ._library import CArray, CCall, Error, interruptibly

VOLUME_KEYWORDS = ("add", "labels", "volume")
Documented = TypeVar("Documented", bound=Callable[..., Any])


class Keyword(NamedTuple):
    value_name: str  # As --help shows it. Empty for a switch.
    repeats: bool
    help: str


def lists_keywords(keywords: Mapping[str, Keyword]) -> Callable[[Documented], Documented]:
    def add(function: Documented) -> Documented:
        lines = [f"    {name} ({word.value_name or 'bool'}): {word.help}" for name, word in keywords.items()]
        function.__doc__ = "\n".join([function.__doc__ or "", "Keywords:", *lines])
        return function

    return add


def is_list(value: Any) -> bool:
    return isinstance(value, list | tuple | range) or (isinstance(value, np.ndarray) and value.ndim > 0)


def text_of(value: Any, value_name: str) -> str:
    if isinstance(value, Mapping):
        return ",".join(f"{key}={text_of(item, value_name)}" for key, item in value.items())
    if not is_list(value):
        return "" if value is None else os.fspath(value) if isinstance(value, os.PathLike) else str(value)
    if value_name.endswith("..."):
        return ",".join(text_of(item, value_name.removesuffix(",...")) for item in value)
    if "COLOUR" in value_name:  # As one word, which a list of colours needs.
        return "#" + "".join(f"{round(255 * level):02x}" for level in value)
    between = next((mark for mark in ":-x" if mark in value_name), ",")
    return between.join(text_of(item, "") for item in value)


class Call:
    """Keeps its arrays alive."""

    def __init__(self, keywords: Mapping[str, Keyword], settings: Mapping[str, Any]) -> None:
        self.keywords = keywords
        self.arrays: list[Described] = []
        self.words: list[str] = []
        for name in settings.keys() - keywords.keys():
            near = difflib.get_close_matches(name, keywords, 1)
            raise TypeError(f"There is no keyword {name!r} here." + (f" Did you mean {near[0]!r}?" if near else ""))
        self.settings = {name: value for name, value in settings.items() if value is not None}

    def on(self, volume: Any) -> "Call":
        self.words.append(self._name_of(volume))
        return self

    def run(self, function: Any, *after: Any, before: tuple[Any, ...] = ()) -> None:
        self._add_settings()
        cancel = c.c_int()
        call = CCall(
            (c.c_char_p * len(self.words))(*map(os.fsencode, self.words)),
            len(self.words),
            (CArray * len(self.arrays))(*(array.c_array for array in self.arrays)),
            len(self.arrays),
            c.pointer(cancel),
        )
        try:
            interruptibly(function, cancel, *before, c.byref(call), *after)
        except Error as error:
            raise error from next((array.read_error for array in self.arrays if array.read_error), None)

    def _name_of(self, volume: Any) -> str:
        if isinstance(volume, str | os.PathLike):
            path = os.path.expanduser(volume)
            return os.path.join(".", path) if path.startswith("-") else path
        self.arrays.append(Described(volume))
        return f"array:{len(self.arrays) - 1}"

    def _add(self, name: str, value: Any) -> None:
        flag, value_name = name.replace("_", "-"), self.keywords[name].value_name
        if value is None:
            return
        if value_name:
            text = self._name_of(value) if name in VOLUME_KEYWORDS else text_of(value, value_name)
            self.words += [f"--{flag}={text}"] if text else [f"--{flag}", ""]
        elif value:
            self.words.append(f"--{flag}")
        elif f"no_{name}" in self.keywords:
            self.words.append(f"--no-{flag}")

    def _add_settings(self) -> None:
        of_added = {name: value for name, value in self.settings.items() if name.split("_")[0] == "add"}
        for name, value in self.settings.items():
            several = self.keywords[name].repeats and is_list(value) and all(map(is_list, value))
            for each in () if name in of_added else value if several else (value,):
                self._add(name, each)
        # With a list of added volumes, each of their keywords has a list too.
        several = isinstance(of_added.get("add"), list | tuple)
        lists = {name: value if several else [value] for name, value in of_added.items()}
        count = len(lists.get("add", [None]))
        for name, values in lists.items():
            if not is_list(values) or len(values) != count:
                raise TypeError(f"{name} needs a list with an entry for each of the {count} added volumes.")
        for index in range(count):
            for name in sorted(lists):
                self._add(name, lists[name][index])
