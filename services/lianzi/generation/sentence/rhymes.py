"""The rhyme that a prompt names: a book, a group, or the very words of a 次韵."""

import re

from lianzi.generation.sentence.scanner import CLOSE_QUOTE, HAN, OPEN_QUOTE, Scanner
from lianzi.prosody.books.book import load_book
from lianzi.prosody.glyphs import fold, is_han

_BOOKS = {
    "xinyun": r"(?:中华)?新韵|普通话押?韵|\b(?:modern|mandarin) rhymes?\b",
    "tongyun": "(?:中华)?通韵",
    "cilin": "词林正韵",
    "pingshui": r"平水韵|\bping ?shui\b",
}
_USE = "(?:要求?)?(?:使用|[用押压依按限以]照?)"
_ANSWER = f"[次步和依]其?原?韵|用其?原韵(?:原字)?|[次步](?:(?![写用押]){HAN}|[《》]){{2,10}}韵"
_LINES = "|".join(rf"(?:{HAN}{{{n}}}[,.;!?。\s]+){{3,}}{HAN}{{{n}}}" for n in (7, 5))
_APART = r"[、,\s/]*"
_USUAL_OBLIQUE = "七遇"


def read_rhyme_words(scanner: Scanner) -> None:
    """次韵, with a poem to answer or a list of words."""
    listed = rf"{OPEN_QUOTE}?((?:{HAN}[、,\s/]+)+{HAN}|{HAN}{{2,13}}?){CLOSE_QUOTE}?"
    answers = scanner.find(f"{_ANSWER}|[唱奉]和|和诗|和一首|韵[脚字]|same rhyme|rimas")
    if answers and (found := scanner.take(f"(?<!{HAN})(?:{_LINES})(?!{HAN})")):
        scanner.set(rhyme_words=found[0])
        scanner.take(f"(?:{_ANSWER})?(?:[唱奉]?和)(?:一首|诗|{HAN}{{2,3}}(?=\\s*:))")
    elif found := scanner.take(
        r"(?:韵脚|韵字|句末字?|句尾|rhyme words?|rhyming on|as rimas|原韵原序|原韵奉和)"
        r"(?:依次|分别|必须| in (?:\w+ ){0,2}order)?"
        rf"(?:[是为用押:\s]|(?<=和),| are)+(?!{HAN}{{2,3}}[里中]的){listed}"
        rf"(?:\s*这?[两二三四五]个?字|(?!{HAN}))",
        rf"用((?:{HAN}、)+{HAN})[两二三四五]个?字" if answers else "(?!)",
        f"{_USE}{listed}(?:这?[二三四五几]个?字)?[为作做]韵[脚字]?",
        f"(?:按顺序|依次)?用((?:{HAN}、)+{HAN})[收结]尾",
        rf"(?<=原韵)\s*\({listed}\)",
        rf"(?:押|{_ANSWER})[:\s]*((?:{HAN}[、\s/]+)+{HAN})(?:韵|(?!{HAN}))",
        rf"{_USE}((?:{HAN}[、\s/]+)+{HAN})韵",
    ):
        words = "".join(filter(is_han, found[1]))
        scanner.set(**{"rhyme" if _is_group(words) else "rhyme_words": words})
    elif answers and (words := _rhyming_run(scanner.text)):
        scanner.take(rf"(?:依次)?[用押]?(?:的是)?{_APART.join(words)}(?:这?[三四五几]个?字)?")
        scanner.set(rhyme_words=words)
    if scanner.take(_ANSWER) and not scanner.fields.keys() & {"rhyme", "rhyme_words"}:
        scanner.set(rhyme_words="")


def _rhyming_run(text: str) -> str:
    """The longest run of three or more different characters that rhyme, however it is listed."""
    book, runs = load_book("pingshui"), [""]
    for chars in re.findall(f"{HAN}+", re.sub(_APART, "", fold(text))):
        for start in range(len(chars)):
            shared, run = set(book.groups), ""
            for char in chars[start:]:
                shared &= {reading.group for reading in book.readings(char)}
                if not shared or char in run:
                    break
                run += char
            runs += [run] if len(run) >= 3 else []
    return max(runs, key=len)


def _is_group(name: str) -> bool:
    return load_book("pingshui").find_group(name) is not None


def read_rhyme(scanner: Scanner) -> None:
    # Before the book's name is taken, as that may be all that marks it: 用平水韵一东.
    name = next(filter(_is_group, _group_names(scanner)), None)
    for book, pattern in _BOOKS.items():
        if scanner.take(f"(?:{_USE})?(?:{pattern})"):
            scanner.set(rhyme_book=book)
    if found := scanner.take("首句(不)?[入押用]韵"):
        scanner.set(first_line_rhymes=not found[1])
    if scanner.take(f"(?:{_USE})?仄声?韵"):
        scanner.set(rhyme=_USUAL_OBLIQUE)
    scanner.take(f"{_USE}平声?韵")
    one = f"{OPEN_QUOTE}?({HAN}){CLOSE_QUOTE}?"
    if found := scanner.take(
        rf"(?:{_USE}|韵脚?[是为用:])\s*{OPEN_QUOTE}?([aeiouü][a-z]{{0,3}}){CLOSE_QUOTE}?"
        r"(?![a-z])\s*的?韵?"
    ):
        scanner.set(rhyme=found[1].lower())
        scanner.fields.setdefault("rhyme_book", "xinyun")
    elif found := scanner.take(f"(?:{_USE})?(第[一二三四五六七八九十]{{1,2}}部)韵"):
        scanner.set(rhyme=found[1], rhyme_book="cilin")
    elif name:
        scanner.take(
            rf"(?:{_USE}|韵[部脚]?[是为用选:]?|\bin (?:the )?|rhyme )?"
            rf"{OPEN_QUOTE}?{name}{CLOSE_QUOTE}?"
            r"(?:[里中]的字| rhyme(?: group)?|[的为]?韵?部?)"
        )
        scanner.set(rhyme=name)
    elif found := scanner.take(
        f"{_USE}{one}字?的?[为作]?韵(?![味律])",
        rf"{_USE}{one}字?所在的?\s*韵?部?",
        f"韵[脚部][是为用:]{one}(?!{HAN})",
        rf"\b(?:rhym\w+|rima\w*) (?:with|on|in|com|em) {one}",
    ):
        scanner.set(rhyme=found[1])
    elif found := scanner.take(f"[押限]({HAN}{{2,5}}?)韵"):
        scanner.notes.append(f"“{found[0]}” was not used: there is no such rhyme.")
    scanner.take("要?求?(?:押韵|合乎?格律|符合格律|讲究?平仄|对仗工整)的?")


def _group_names(scanner: Scanner) -> list[str]:
    """What may be the name of a group. Alone, 七阳 is one, but 三江 in a sentence is a place."""
    text = re.sub(f"{OPEN_QUOTE}|{CLOSE_QUOTE}", "", fold(scanner.text))
    group = f"((?:[上下]平声?)?[一二三四五六七八九十]{{1,3}}{HAN})"
    pattern = rf"(?:[押限]|rhyme (?:group )?|rima |韵[部脚]?[是为用选:\s的]*){group}"
    pattern += f"|{group}(?:[的为]?韵|部| rhyme)"
    pattern += rf"|(?<=[\s,]){group}\s*(?:$|,)|(?=[上下]平){group}|用{group}(?=[来写作])"
    return ["".join(groups) for groups in re.findall(pattern, text)]
