"""What people call the provinces and powers, and how near a miss may be."""

from collections.abc import Mapping, Sequence
from functools import cache, lru_cache
from typing import NamedTuple

from detente.board import STANDARD

#: Names besides the code and the full name. Any word may be cut short, so plain prefixes are not listed.
#: A name listed under several provinces is ambiguous, and is left to the position.
OTHER_NAMES = {
    "ADR": "ads",
    "AEG": "aes",
    "ANK": "angora",
    "BAL": "bas",
    "BLA": "blk, bls",
    "BOT": "gob, gbo, gulf, bothnia, gulf bot",
    "CON": "istanbul",
    "EAS": "eme, emed, ems, med, east mediterranean, eastern mediterranean sea",
    "EDI": "edinborough",
    "ENG": "ech, channel, english ch",
    "HEL": "heligoland bight, bight, hgb",
    "HOL": "netherlands",
    "ION": "ios",
    "IRI": "irs",
    "LVN": "liv, lvo, lva",
    "LVP": "liv, lpl, lpool, liverpl",
    "LYO": "gol, gly, gulf, lyons, lion, gulf lyons, gulf lions",
    "MAO": "mid, mat, atlantic, midatlantic",
    "MUN": "munchen, muenchen",
    "NAF": "nor, na, nafr, africa",
    "NAO": "nor, na, nat, natl, atlantic",
    "NAP": "napoli",
    "NTH": "nor, nts, nos, ns, nth sea",
    "NWG": "nor, nrg, nws",
    "NWY": "nor, nwa, nry",
    "PIE": "piemonte",
    "ROM": "roma",
    "RUM": "romania, roumania",
    "SEV": "sebastopol",
    "SMY": "izmir",
    "STP": "saint petersburg, petersburg, petrograd, leningrad, st p",
    "TUN": "tunisia",
    "TYR": "tyl, trl, tyo, tyrol, tirol",
    "TYS": "tyr, tyn, tyh, tts",
    "VEN": "venezia, venetia",
    "VIE": "wien",
    "WES": "wme, wmed, wms, med, west mediterranean, western mediterranean sea",
}

NATIONALITIES = {
    "AUSTRIA": ("austrian", "austriahungary", "ah"),
    "ENGLAND": ("english", "britain", "british", "uk"),
    "FRANCE": ("french",),
    "GERMANY": ("german",),
    "ITALY": ("italian",),
    "RUSSIA": ("russian",),
    "TURKEY": ("turkish", "ottoman"),
}

LONGEST_NAME = 3


class Found(NamedTuple):
    #: For a code that is also another name, the code's own province comes first.
    meanings: tuple[str, ...]
    misspelt: bool = False


@cache
def _names() -> Mapping[tuple[str, ...], tuple[str, ...]]:
    """A name's words to the provinces that it could mean."""
    names: dict[tuple[str, ...], tuple[str, ...]] = {(code.lower(),): (code,) for code in STANDARD.names}
    for code, full in STANDARD.names.items():
        for name in (full.lower().replace("-", " ").replace(" of ", " "), *OTHER_NAMES.get(code, "").split(",")):
            words = tuple(name.split())
            for spelling in (words, ("".join(words),)) if words else ():
                names[spelling] = tuple(dict.fromkeys((*names.get(spelling, ()), code)))
    return names


@cache
def _by_initial() -> Mapping[str, Sequence[tuple[str, ...]]]:
    index: dict[str, list[tuple[str, ...]]] = {}
    for name in _names():
        index.setdefault(name[0][0], []).append(name)
    return index


def is_near(typed: str, word: str) -> bool:
    """Whether `typed` is a plain misspelling of `word`: one slip from 4 letters on, two from 8 and three from 12."""
    slips = len(typed) // 4
    if not slips or len(word) < 4 or abs(len(typed) - len(word)) > slips or (typed[0] != word[0] and len(typed) < 6):
        return False
    from rapidfuzz.distance import OSA  # Slow to import, and clean orders never need it.

    return OSA.distance(typed, word, score_cutoff=min(slips, 3)) <= min(slips, 3)


@lru_cache(maxsize=4096)
def provinces(words: tuple[str, ...], *, forgiving: bool) -> Found | None:
    """What these words name: exactly, or else cut short, or else misspelt. So a real name is never corrected."""
    names = _names()
    if words in names:
        return Found(names[words])
    if len(words[-1]) < (3 if len(words) == 1 else 2):
        return None
    long_enough = [name for name in _by_initial().get(words[0][0], ()) if len(name) >= len(words)]
    short = [name for name in long_enough if all(map(str.startswith, name, words))]
    near = []
    if not short and forgiving:
        if len(words) == 1 and len(words[0]) >= 6:
            long_enough = list(names)
        near = [
            name
            for name in long_enough
            if all(word.startswith(typed) or is_near(typed, word) for typed, word in zip(words, name, strict=False))
        ]
    meanings = sorted({province for name in short or near for province in names[name]})
    return Found(tuple(meanings), misspelt=not short) if meanings else None


@lru_cache(maxsize=1024)
def power(word: str, powers: tuple[str, ...]) -> Found | None:
    """The power or seat that a word names: in full, by nationality, by three letters or more, or misspelt."""
    spellings = [(spelling, name) for name in powers for spelling in (name.lower(), *NATIONALITIES.get(name, ()))]
    for spelling, name in spellings:
        if word == spelling or (len(word) >= 3 and word.isalpha() and spelling.startswith(word)):
            return Found((name,))
    if provinces((word,), forgiving=False):
        return None
    return next((Found((name,), misspelt=True) for spelling, name in spellings if is_near(word, spelling)), None)
