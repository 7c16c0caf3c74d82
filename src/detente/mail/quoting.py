"""Telling a writer's own words from quoted text, signatures and footers.

The order reader accepts quoted lines, so none may reach it. Where it is unclear whose words they are, they are dropped:
the receipt then shows what is missing, whereas an old order that came back to life could go unnoticed.
"""

import re

#: Every mail of ours starts so. It gives away a quotation in any language and any style.
BANNER = "=== Detente"
#: Mail programs break lines at about this width.
_WRAP = 70
#: Nothing that is looked for here is longer.
_LONGEST = 400

_QUOTED = re.compile(r"\s*[>|\uff1e\u00bb\u2502]")
_WROTE = (
    r"wrote|writes|a écrit|schrieb|escribió|escreveu|ha scritto|schreef|skrev|kirjoitti|napisał|napsal|"
    r"писал|написал|yazdı|írta|έγραψε|写道|寫道|작성|書きました"
)
_ATTRIBUTION = re.compile(rf"(?:{_WROTE}).*[:\uff1a]$|^quoting .*:$|^\d{{4}}\D.*\d:\d\d.*@.*:$", re.IGNORECASE)
_OPENING = re.compile(r"(?:on|le|am|el|em|il|op|den|dne|w dniu)\s.*\d|\d{1,4}[./-]\d", re.IGNORECASE)
#: Yahoo runs the old message on in the same line.
_RUN_ON = re.compile(r"\bOn [^<>]{0,60}\d{4}.{0,200}\bwrote:")
_DIVIDER = re.compile(
    r"[-_=]{2,}\s*(?:original|forwarded|reply message|ursprüngliche|weitergeleitete|message d'origine|message transf|"
    r"mensaje (?:original|reenviado)|messaggio|mensagem|oorspronkelijk|исходное|原始邮件).*[-_=]{2,}$"
    r"|begin forwarded message:$",
    re.IGNORECASE,
)
_FROM = re.compile(r"\*?(?:from|von|de|da|van|från|fra|od|от|发件人|差出人)\s?[:\uff1a]", re.IGNORECASE)
_FIELD = re.compile(
    r"\*?(?:sent|date|to|subject|gesendet|datum|an|betreff|envoyé|à|objet|enviado(?: el)?|fecha|para|asunto|inviato|"
    r"oggetto|verzonden|aan|onderwerp|skickat|sendt|отправлено|кому|тема|发送时间|收件人|送信日時)\s?[:\uff1a]",
    re.IGNORECASE,
)
_FOOTER = re.compile(
    r"(?:sent (?:from (?:my|yahoo|mail for|outlook|proton|gmail|aol|samsung)|(?:with|via|using) (?:the )?\S+ ?\S*mail)|"
    r"get (?:outlook|bluemail) for|envoyé (?:de|depuis) mon|von meinem .* gesendet|gesendet (?:von|mit) mein|"
    r"enviado (?:desde mi|do meu)|inviato da (?:i|smart)|verzonden (?:vanaf|met) mijn|skickat från min)",
    re.IGNORECASE,
)
_END_OF_PRESS = re.compile(r"end ?(?:press|broadcast)\W*$", re.IGNORECASE)


def own_words(text: str, most: int) -> list[str]:
    """The lines that the sender wrote for this mail. It stops looking when it has more than `most`."""
    lines = _one_style_of_quoting([line.rstrip() for line in text.splitlines()])
    own: list[str] = []
    for number, line in enumerate(lines):
        start = line.strip()[:_LONGEST]
        if line.startswith(">") or _overflows(lines, number) or _FOOTER.match(start):
            continue
        if (run_on := _RUN_ON.search(start)) and (run_on.start() or run_on.end() < len(start)):
            own.append(start[: run_on.start()].partition(BANNER)[0])
        elif len(own) > most or _starts_history(lines, number):
            break
        elif span := _attribution(lines, number):
            del own[max(0, len(own) - span + 1) :]
        else:
            own.append(line)
            continue
        if not _quotation_follows(lines, number):
            break
    return _without_signature(own)


def _one_style_of_quoting(lines: list[str]) -> list[str]:
    """Whatever stands before our banner, such as "Judge> " or ": ", marks the quoted lines."""
    before = {line.partition(BANNER)[0].strip() for line in lines if BANNER in line}
    short = sorted(mark for mark in before if 0 < len(mark) <= 12)[:10]
    marks = tuple(mark for mark in short if sum(line.lstrip().startswith(mark) for line in lines) > 1)
    return [f">{line[1:]}" if _QUOTED.match(line) or line.lstrip().startswith(marks) else line for line in lines]


def _overflows(lines: list[str], number: int) -> bool:
    """Whether this is the end of a quoted line, which a mail program broke off and left without its mark."""
    if not (0 < number < len(lines) - 1 and lines[number].strip()):
        return False
    before, after = lines[number - 1], lines[number + 1]
    return before[:1] == after[:1] == ">" and len(before) + 1 + len(lines[number].split()[0]) > _WRAP


def _starts_history(lines: list[str], number: int) -> bool:
    """Whether an old message starts here, with no mark on its lines."""
    line = lines[number].strip()[:_LONGEST]
    if BANNER in lines[number] or _DIVIDER.match(line):
        return True
    return bool(_FROM.match(line)) and any(_FIELD.match(later.strip()) for later in lines[number + 1 : number + 5])


def _attribution(lines: list[str], number: int) -> int:
    """How many lines an "On Monday, Ann wrote:" takes that ends with this one. 0 if none does."""
    if not lines[number].endswith((":", "\uff1a")):
        return 0
    spans = [span for span in (1, 2, 3) if all(line.strip() for line in lines[max(0, number - span + 1) : number])]
    for span in spans:
        joined = " ".join(line.strip() for line in lines[max(0, number - span + 1) : number + 1])[-_LONGEST:]
        if _OPENING.match(joined) and _ATTRIBUTION.search(joined) and ">" not in lines[number - span + 1][:1]:
            return span
    line = lines[number].strip()[-_LONGEST:]
    # In press, "England wrote:" may be the writer's own words.
    if _ATTRIBUTION.search(line):
        return int("@" in line or "detente" in line.lower() or _quotation_follows(lines, number))
    return int("@" in line and _quotation_follows(lines, number))


def _quotation_follows(lines: list[str], number: int) -> bool:
    return next((line.startswith(">") for line in lines[number + 1 : number + 8] if line.strip()), False)


def _without_signature(lines: list[str]) -> list[str]:
    # Within press that is properly ended, two dashes are only two dashes.
    last_press = max((at for at, line in enumerate(lines) if _END_OF_PRESS.match(line.strip())), default=0)
    end = next((at for at in range(last_press, len(lines)) if lines[at].strip() == "--"), len(lines))
    while end and not lines[end - 1].strip(" \t_-"):
        end -= 1
    return lines[:end]
