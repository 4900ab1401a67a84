"""The citations and notation of the two papers as plain tables. Each `Paper` holds its own now."""

from ..papers import dropout, spwnn

PAPERS = {paper.id: paper.citation for paper in (dropout.PAPER, spwnn.PAPER)}
NOTATION = {paper.id: paper.notation for paper in (dropout.PAPER, spwnn.PAPER)}
PAPER_NAMES = {paper.id: paper.name for paper in (dropout.PAPER, spwnn.PAPER)}
