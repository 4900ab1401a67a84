"""Each paper's table of contents agrees with its claims."""

import pytest

from rankproof.engine.loading import load
from rankproof.papers import dropout, spwnn


@pytest.mark.parametrize("paper", [dropout.PAPER, spwnn.PAPER], ids=lambda paper: paper.id)
def test_the_contents_name_every_claim_that_the_paper_makes_and_none_that_is_unknown(paper):
    claims = [claim.about for claim in load(None) if claim.about.paper == paper]
    listed = {id for part in paper.contents for id in part.claims}
    assert {claim.id for claim in claims if claim.origin != "extension"} <= listed
    assert listed <= {claim.id for claim in claims}
