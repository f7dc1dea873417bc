"""A bare URL or mail address counts as one noun, in every syntax."""

import re

from merihari.document.builder import ProseBuilder
from merihari.patterns import lazy_regex

URL = lazy_regex(r"https?://[!#-'*-;=?-Z^-z|~]+|(?<![\w.+-])[\w.+-]{1,64}+@[a-z0-9-]++\.[a-z0-9.-]+", re.ASCII)


def atomise_urls(builder: ProseBuilder) -> None:
    if "://" in builder.text or "@" in builder.text:
        builder.atomise(URL)
