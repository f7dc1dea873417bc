"""A close reading by a language model: what it is asked, and the checking of its answers.

`chat.py` is the only code in Merihari that opens a connection.
"""
