"""A number with its noun."""


def counted(number: int, noun: str, plural: str = "") -> str:
    """
    >>> counted(1, "claim"), counted(1200, "row"), counted(0, "search", "searches")
    ('1 claim', '1,200 rows', '0 searches')
    """
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"
