"""Whether a text was decoded in the wrong encoding (文字化け). Saving an edit to one would destroy it."""

from merihari.messages import translatable
from merihari.patterns import lazy_regex

GARBLED = translatable(
    "The text is garbled, so it gets no findings and no edits. Do not save it: reopen it in its own encoding, such as "
    "Shift_JIS, EUC-JP or UTF-8. In VS Code, use “Reopen with Encoding”."
)

# What kana turn into. Each alternative opens with one literal, which lets `re` skip ahead ten times faster.
_SIGN = lazy_regex(
    "\ufffd|\x1a|\0"  # bytes that are not UTF-8
    "|縺|繧|繝|､[｡-ﾟ]"  # UTF-8 and EUC-JP, read as Shift_JIS
    "|ã[\x81-\x83‚ƒ]|‚[\xa0-\xf1]|\x82[\xa0-\xf1]|¤[\xa1-\xf3]"  # all three, read as Latin-1
)
_ISO_2022_JP = lazy_regex("\x1b\\$[B@]")  # one stands for a whole line, so it is sign enough
_HIRAGANA = lazy_regex("[ぁ-ゖ]")
_SAMPLE = 20_000
_FEWEST_SIGNS = 3


def is_garbled(source: str) -> bool:
    """An article that only shows some garbled text has more Japanese than that."""
    signs = len(_SIGN.findall(source, 0, _SAMPLE)) + _FEWEST_SIGNS * len(_ISO_2022_JP.findall(source, 0, _SAMPLE))
    return signs >= _FEWEST_SIGNS and signs > len(_HIRAGANA.findall(source, 0, _SAMPLE))
