"""Which phrases are worth emphasising, and how to mark them."""
