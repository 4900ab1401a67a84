"""Tell numbers that name a thing or a moment from numbers that measure something."""

import re

import numpy as np

INDEX = re.compile(r"id|index|idx|unnamed: 0|row|no\.|nr\.?|#", re.IGNORECASE)
_THINGS = (
    "user|customer|client|member|patient|subject|participant|respondent|student|employee|person|rater|reviewer"
    "|account|invoice|order|ticket|item|product|movie|store|shop|site|station|sensor|device|sample|record|case"
    "|transaction|txn"
)
_ID = re.compile(rf"(.* )?ids?|id .*|({_THINGS}|u|i|p|uu|gu)id")
_ID_IF_WHOLE = re.compile(
    rf"({_THINGS})( number| num)?|.+ no|.*(nr|nummer)|(.* )?(code|key|ref|zip|zipcode|postcode|fips"
    r"|phone|telephone|tel|fax|sku|isbn|ean|upc|ssn|mrn|plz|serial|acct)( number| num| \d)?"
)
_AMOUNT = re.compile(
    r"\b(amount|total|count|sum|price|cost|value|salary|wage|pay|income|revenue|sale|profit|budget|balance"
    r"|population|gdp|area|volume|mileage|distance|usd|eur|gbp|km|kg|kwh)s?\b"
)
_DATE = re.compile(r"(?!.*\bto date)(.* )?(date|datetime|timestamp|datum|dob|birthday)( .*)?")
_CLOCK = re.compile(r"(.* )?(time|ts|at|epoch|unix|when|created|updated|zeit)( .*)?")
_YEAR = re.compile(r"(.* )?(year|yr|jahr|born)( .*)?")
_PERIOD = re.compile(r"(.* )?(day|week|month|quarter|period|when|monat)( .*)?")
_Y, _M, _D = r"(19|20)\d\d", "(0[1-9]|1[0-2])", r"(0[1-9]|[12]\d|3[01])"
# Each with the fewest numbers that rule out chance.
_DATE_DIGITS = {rf"{_Y}{_M}{_D}(\d{{4}}|\d{{6}})?": 1, f"00{_Y}{_M}": 4, f"({_D}{_M}|{_M}{_D}){_Y}": 2}


def words(name: str) -> str:
    """
    >>> words("customerID"), words("Order_No."), words("user_id:token")
    ('customer id', 'order no', 'user id')
    """
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", re.sub(r":\w+$", "", name))
    return " ".join(re.findall(r"[^\W_]+", spaced.lower()))


def names_things(name: str) -> bool:
    """Whether a header is that of a column of labels."""
    said = words(name)
    return bool(_ID.fullmatch(said) or re.fullmatch(rf"({_THINGS}|name|label|key|code)s?( .*)?", said))


def names_amount(name: str) -> bool:
    return bool(_AMOUNT.search(words(name)))


def meaning(name: str, numbers: np.ndarray) -> str | None:
    """Whether a column holds "ids", "dates" or "years", by its header and its numbers."""
    said, seen = words(name), numbers[np.isfinite(numbers)]
    whole = bool((seen == seen.round()).all())
    if INDEX.fullmatch(name) or _ID.fullmatch(said):
        return "ids" if whole or len(seen) == len(numbers) else None  # ID is also an inner diameter
    if _DATE.fullmatch(said):
        return "dates"
    if not len(seen):
        return None
    if whole and _ID_IF_WHOLE.fullmatch(said) and not np.isin(seen, (0, 1)).all():  # "member": yes or no
        return "ids"
    if are_epochs(seen) and (
        _CLOCK.fullmatch(said) or (whole and len(seen) > 7 and np.diff(seen).min() >= 0)
    ):
        return "dates"
    if said in ("when", "day") and 2e4 < seen.min() <= seen.max() < 7e4:  # a spreadsheet's count of days
        return "dates"
    if _PERIOD.fullmatch(said) and not whole and are_years(np.floor(seen)) and seen.min() > 1900:  # 2024.03
        return "dates"
    for form, least in _DATE_DIGITS.items() if whole else ():
        if len(seen) >= least and all(re.fullmatch(form, f"{number:08.0f}") for number in seen[:1000]):
            return "dates"
    return "years" if whole and are_years(seen) and _YEAR.fullmatch(said) else None


def are_epochs(seen: np.ndarray) -> bool:
    """Whether they could count the seconds, or their thousandths, from 1970 to a moment since 1990."""
    return len(seen) > 0 and any(
        ((seen > 6e8 * unit) & (seen < 2.2e9 * unit)).all() for unit in (1, 1e3, 1e6, 1e9)
    )


def are_years(seen: np.ndarray) -> bool:
    return len(seen) > 0 and bool(((seen == seen.round()) & (seen >= 1800) & (seen <= 2200)).all())
