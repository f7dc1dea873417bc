import numpy as np

from merihari.document.words import key
from merihari.order.model import OrderModel, block_words
from merihari.order.model.exchanges import both_orders
from merihari.order.model.flat_blocks import MEMORY, PADDING, flatten
from merihari.order.model.mentions import Mentions, SharedTerms
from merihari.syntaxes import read
from merihari.workspace import model_files

LEXICON = model_files.load(model_files.locate("order", None), OrderModel).lexicon


def seen(blocks, first, term):
    """For the pair at `first`, as written and swapped: (left, right, earlier) of `term` in its second paragraph."""
    document = read("\n\n".join(blocks), "markdown")
    flat = flatten(document, document.blocks, block_words(document.blocks))
    at = np.array([first + PADDING])
    places, index = both_orders(at - 1, at, at + 1, at + 2)
    placed = SharedTerms(Mentions(flat, LEXICON), places)
    (written,), (swapped,) = (
        np.flatnonzero((placed.place == place) & (flat.terms[placed.words] == key(term)))
        for place in (index[0, 0, 2], index[0, 1, 1])
    )
    return [(placed.left[entry], placed.right[entry], placed.earlier[entry]) for entry in (written, swapped)]


def test_a_term_is_found_in_the_sentence_that_faces_it():
    blocks = ["雨が降った。", "朝になった。猫が来た。", "猫は眠った。", "夜になった。"]
    assert seen(blocks, 1, "猫") == [(2, 0, 0), (0, 1, 0)]


def test_inline_code_matches_a_name_in_a_code_block():
    blocks = ["準備をします。", "`kettle.boil()`を呼びます。", "```py\nkettle = make()\n```"]
    assert seen(blocks, 0, "kettle") == [(0, 2, 0), (0, 0, 0)]


def test_a_term_is_remembered_for_a_while_and_then_forgotten():
    def earlier(gap):
        return seen(["猫が来た。", *["雨が降った。"] * gap, "朝になった。", "猫は眠った。"], gap + 1, "猫")[0][2]

    assert [earlier(gap) for gap in (0, 3, 4, MEMORY - 1, MEMORY)] == [3, 2, 1, 1, 0]
