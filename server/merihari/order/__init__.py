"""Which neighbouring paragraphs read better the other way round, and why."""
