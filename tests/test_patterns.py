"""Python before 3.11.5, which Debian 12 has, loses its place after `(?:…)*+`. It reads `(?>…)*+` rightly."""

import gc
import importlib
import pkgutil
import re
import sys
from re import _parser

import pytest

import merihari
from merihari.patterns import LazyPattern, lazy_regex


def possessive_bodies(parsed):
    if isinstance(parsed, tuple) and parsed and parsed[0] is _parser.POSSESSIVE_REPEAT:
        yield parsed[1][2]
    for part in parsed if isinstance(parsed, tuple | list | _parser.SubPattern) else ():
        yield from possessive_bodies(part)


def is_safe(body):
    one_step = (_parser.ATOMIC_GROUP, _parser.IN, _parser.ANY, _parser.LITERAL, _parser.NOT_LITERAL, _parser.GROUPREF)
    return len(body) == 1 and body[0][0] in one_step


def test_every_group_that_repeats_possessively_is_atomic():
    for module in pkgutil.walk_packages(merihari.__path__, "merihari."):
        if not module.name.startswith(("merihari.training", "merihari.__main__")):
            importlib.import_module(module.name)
    modules = [vars(module) for name, module in sys.modules.items() if name.startswith("merihari")]
    held = [value for names in modules for value in names.values()]
    for _depth in range(2):  # those in a class, a tuple or a table too
        held += gc.get_referents(*(each for each in held if issubclass(type(each), type | tuple | list | dict)))
    patterns = {each for each in held if type(each) in (re.Pattern, LazyPattern)}
    bodies = [(each, body) for each in patterns for body in possessive_bodies(_parser.parse(each.pattern, each.flags))]
    assert len(bodies) > 100
    assert {each.pattern for each, body in bodies if not is_safe(body)} == set()


def test_a_lazy_pattern_is_compiled_only_when_it_is_used():
    broken = lazy_regex("(")
    assert broken.pattern == "("
    with pytest.raises(re.error):
        broken.search("")
    assert lazy_regex("a+", re.IGNORECASE).findall("aA b a") == ["aA", "a"]
