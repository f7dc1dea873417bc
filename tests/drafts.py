"""Short everyday texts, model-written, each right as it stands. The cues were fitted to them."""

from pathlib import Path

from benchmarks.order_drafts import short_drafts

DRAFTS = [draft for path in sorted(Path(__file__).parent.glob("order/drafts/*.txt")) for draft in short_drafts(path)]
