"""One folder for each paper. It declares its `PAPER`, and all the claims of its modules belong to that."""

FROM_OCR = (
    "We read the papers from OCR text, so a misprint may be the scan’s and not the authors’. Compare it with "
    "the published page."
)
