"""The shape that a prompt names: a form of shi, a tune, a 对联, and how many poems."""

from functools import cache

from lianzi.engine.tags import Mood
from lianzi.generation.constraints import COUNTS, FORMS, LENGTHS
from lianzi.generation.sentence.scanner import (
    CLOSE_QUOTE,
    END,
    HAN,
    NUMBER,
    OPEN_QUOTE,
    Scanner,
    number,
)
from lianzi.planning.text import plain
from lianzi.prosody.books.book import load_book
from lianzi.prosody.ci.patterns import load_index
from lianzi.prosody.glyphs import fold
from lianzi.prosody.templates.couplets import LONGEST_HALF
from lianzi.prosody.tunes import list_tunes, tunes_named

USUAL_TUNE, SHORT_TUNE = "鹧鸪天", "如梦令"
USUAL_QU, _QU = "天净沙", "[散元]曲(?:小令)?"
_FAMOUS_TUNES = 100
_ALSO_SUBJECTS = "少年游 长相思 虞美人 忆江南 贺新郎 人月圆 忆旧游 望海潮 一剪梅"
"""Famous tunes that may be plain words when they stand within a sentence."""
_COUPLET_SUBJECTS = {"春": "春节", "挽": "悼念", "婚": "新婚", "喜": "新婚", "寿": "祝寿"}
_LINES = r"(?:句|行(?=[诗的\s,。]|$)|[ -]?(?:lines?|versos?|linhas?)\b)"
_CHARACTERS = r"(?:个?字|[ -]?(?:characters?|chars?|syllables?|words?|cara[c]?teres|s[ií]labas)\b)"
_A_LINE = r"(?:[一每/]句|[一每/]行| (?:a|per|each|in each|to a|por|em cada) (?:line|verso|linha))"
_NO_SUCH_FORM = (
    "现代诗|自由诗|散文诗|十四行诗?|俳句|藏尾诗?|藏中诗?|回文诗?|宝塔诗|集句诗?|三句半|套数|带过曲|骈文"
    r"|辞赋|[楚骚]辞?体|\b(?:haikus?|haicai|sonnets?|soneto|limericks?|free verse|verso livre)\b"
)
_PAILU = r"排律|长律|\bpai ?l[uüv]\b|\bextended regulated verse"
_OLD_STYLE = "古体诗?|古风(?=[诗\\s,]|$)|歌行体?|乐府[诗体]?"
_IMITATION = (
    f"(?:模仿|仿照?|用|以|按照?|学|要)?(?!.?[一首写])(?:[李杜苏王白陆辛陶柳毛纳孟]{HAN}{{1,3}}?)的?"
    "(?:风格|口吻|笔法|文风)的?",
    r"\b(?:in the (?:style|manner) of|(?:ao|no) estilo de) \w+(?: (?!about|on|sobre)\w+)?",
)


def drop_refused(scanner: Scanner) -> None:
    """不用七律，用五律."""
    form = "(?:[五七]言?[绝律][句诗]?|绝句|律诗|排律|[五七]言|对联|藏头诗?|[诗词])"
    while scanner.take(f"(?:不[用要是]|别|本来|原本)想?[要写用]?成?{form}[了的]?(?!{HAN})"):
        scanner.take("还是|只要|改[成用写]|换成")


def read_couplet(scanner: Scanner) -> None:
    line = f"{OPEN_QUOTE}?((?:{HAN}+[,、;])*?{HAN}{{2,}}?){CLOSE_QUOTE}?"
    answer = "(?:请|求|帮我|帮忙|请你)?(?:[对写给]出?(?:一?个|一下)?)?下联(?:是什么|怎么对)?"
    stop = r"(?=\s*$|[\s。.!?])"
    if found := scanner.take(
        rf"上联[是为]?[:\s]*(?!关于|写|主题){line}(?:[\s,。.;!?]*{answer}|(?<={CLOSE_QUOTE})|{stop})",
        rf"(?:{answer}|对对[子联])[:,\s]*{line}(?:(?<={CLOSE_QUOTE})|{stop})",
        rf"{line}[\s,。.的]*{answer}",
        rf"\b(?:second line|answer|match|respond[ae]r?)\b[a-zà-ú ]*[:\s]*{line}{stop}",
    ):
        scanner.set(form="对联", first_line=found[1].replace(",", "，").replace(";", "；"))
    while found := scanner.take(
        "(?<![贴挂])(?:上下两联|[对楹门春挽婚喜寿上下]联|(?<=[副幅撰言])联语?|联语|挥春"
        "|(?<=[题写作撰拟赠])一联)(?![欢合盟系网想考])|(?<=[副幅个对])对子|(?<=[副幅])[喜门寿]对|门对子?",
        r"\b(?:couplets?|duilian|d[ií]sticos?)\b",
    ):
        scanner.set(form="对联")
        subjects = (_COUPLET_SUBJECTS.get(char, "") for char in fold(found[0]))
        scanner.implied += [subject for subject in subjects if subject not in fold(scanner.text)]


def read_shi(scanner: Scanner) -> None:
    if scanner.take("打油诗|顺口溜"):
        scanner.set(mood=Mood.PLAYFUL)
    while found := scanner.take(*_IMITATION):
        scanner.notes.append(f"“{scanner.last}” was not used: the poet cannot imitate a writer.")
    while found := scanner.take(_NO_SUCH_FORM):
        scanner.notes.append(f"The poet cannot write “{found[0]}”, and keeps to classical forms.")
    if found := scanner.take("([五七])古(?!镇|城|都)", f"([五七])言(?:{_OLD_STYLE})"):
        scanner.set(line_length=number(found[1]))
    if found or scanner.take(_OLD_STYLE):
        scanner.notes.append(f"“{scanner.last}” is written here with the tones of regulated verse.")
    if found := scanner.take(
        f"([五七])言?排(?:律|{END}|(?=写|一首|{NUMBER}韵))",
        f"()(?:{_PAILU})",
    ):
        scanner.set(form="排律", line_length=number(found[1] or "五"))
        scanner.take(_PAILU)  # It may be named twice: "a pailü (extended regulated verse)".
    if scanner.take("首[联、]*颔[联、]*颈[联、]*尾[四联]+(?:齐全)?"):
        scanner.set(line_count=8)
    # Each couplet has one rhyme word.
    couplets = f"(?![一第]){NUMBER}(?:韵(?![部脚字])|联(?:{END}|(?=[的写诗])))"
    if scanner.fields.get("form") != "对联" and (found := scanner.take(couplets)):
        _set_within(scanner, "line_count", 2 * number(found[1]), COUNTS)
    if scanner.take("试帖诗|比(?:八句|律诗)[更还]?长的(?:律诗)?"):
        scanner.set(form="排律")
    if found := scanner.take(r"(?<!\d)(?:([57])[x×*]([48])|([48])[x×*]([57]))(?!\d)"):
        scanner.set(line_length=int(found[1] or found[4]), line_count=int(found[2] or found[3]))
    total = r"(?<![\d十])(2[08]|40|56|二十八?|四十|五十六)(?:个?字(?![一每])|[ -]?c[h]?aract\w+)"
    if scanner.fields.get("form") != "对联" and (found := scanner.take(total)):
        length, count = next(s for s in FORMS.values() if s[0] * s[1] == number(found[1]))
        scanner.set(line_length=length, line_count=count)
    while found := scanner.take(
        "([五七57])[言字]?的?(绝句|律诗)",
        r"(?<![十周期\d])([五七57])言?([绝律])(?![师对不])",
        r"\b(wu|qi)(?:yan)?[ -]?(jue|l[uüv])(?:ju|shi)?\b",
    ):
        length = 5 if found[1].lower() in ("五", "5", "wu") else 7
        scanner.set(line_length=length, line_count=4 if fold(found[2])[0] in "绝jJ" else 8)
    if found := scanner.take(
        rf"(?:每句|每行|一句)(?:都?[是要有])?{NUMBER}{_CHARACTERS}",
        rf"{NUMBER}{_CHARACTERS}{_A_LINE}",
        f"{NUMBER}言(?![九不难为两])(?:古?诗|体)?",
        *([f"{NUMBER}字"] if "form" in scanner.fields else []),
        rf"(?<![a-z\d十])([4-9五七]|five|seven|cinco|sete){_CHARACTERS}"
        r"(?: lines)?(?![成祝藏的]?[语福头名])",
    ):
        is_couplet = scanner.fields.get("form") == "对联"
        lengths = range(LENGTHS[0], LONGEST_HALF + 1) if is_couplet else LENGTHS
        _set_within(scanner, "line_length", number(found[1]), lengths)
    if found := scanner.take(rf"(?<![第说讲])(?!一|one|um|[两二]行){NUMBER}{_LINES}(?!话|泪)"):
        _set_within(scanner, "line_count", number(found[1]), COUNTS)
    if scanner.take(r"绝句|\b(?:quatrains?|jueju|quadras?|quartetos?)\b"):
        scanner.set(line_count=4)
    if scanner.take(r"(?<!格)律诗|\b(?:l[uüv] ?shi|octave|oitava)\b"):
        scanner.set(line_count=8)
    if scanner.take(r"\b(?:regulated (?:verse|poem)|poema regulado)\b"):
        scanner.fields.setdefault("line_count", 8)
        scanner.sources.setdefault("line_count", scanner.last)
    if found := scanner.take("([平仄]起)(?!平坐)(?:[平仄]收)?式?"):
        scanner.set(pattern=found[1])


def _set_within(scanner: Scanner, name: str, value: int, limits: range) -> None:
    if value in limits:
        scanner.set(**{name: value})
    else:
        scanner.notes.append(
            f"“{scanner.last}” was not used: the limits are {limits[0]} to {limits[-1]}."
        )


def read_count(scanner: Scanner) -> None:
    if found := scanner.take(
        f"(?<![第百])(?!一){NUMBER}[首阕副](?![都歌曲])", rf"(?!one|um){NUMBER} (?=poem)"
    ):
        _set_within(scanner, "count", number(found[1]), range(1, 11))
        scanner.text = scanner.text.replace("写 ", " ")


@cache
def _tune_names() -> tuple[str, str, str]:
    """Alternations of all names, of those that look like a tune's, and of the unmistakable."""
    tunes = list_tunes().tunes
    aliases = [alias for tune in tunes for alias in tune.aliases]
    likely = [tune.name for tune in tunes if len(tune.name) > 2]
    likely += [a for a in aliases if len(a) > 2 and a.endswith((*"令曲子慢引", "江南", "浣溪沙"))]
    famous = {tune.name for tune in tunes[:_FAMOUS_TUNES] if len(tune.name) > 2}
    every = [tune.name for tune in tunes] + aliases
    groups = every, likely, famous - set(_ALSO_SUBJECTS.split())
    a, b, c = ("|".join(sorted(map(fold, names), key=lambda n: (-len(n), n))) for names in groups)
    return a, b, c


@cache
def _pinyin() -> dict[str, str]:
    """A pattern for each of the best-known tunes, without tone marks: ru ?meng ?ling."""
    book = load_book("xinyun")

    def syllable(char: str) -> str:
        ways = {plain(reading.pinyin).rstrip("12345") for reading in book.attested[char]}
        return f"(?:{'|'.join(sorted(ways))})"

    names = [fold(tune.name) for tune in list_tunes().tunes[:60] if len(tune.name) > 2]
    return {name: rf"\b{'[ -]?'.join(map(syllable, name))}\b" for name in names}


def read_tune(scanner: Scanner) -> None:
    """After the forms of shi, beside which a tune's name is a subject: 七律 长相思."""
    every, likely, famous = _tune_names()
    left, right = f"{OPEN_QUOTE}?", f"{CLOSE_QUOTE}?"
    named = "(?:词牌名?[是为用叫]?|调寄|倚声|小令|填写?一?[首阕个]?词?"
    named += r"|tune(?: of)?|melodia(?: de)?)[:\s]*"
    as_tune = "(?:这个|为|的|作为?)?(?:词牌名?|格律|词(?!语)|曲牌|调子)"
    found = scanner.take(
        f"(?:[用以按]照?)?{named}{left}({every}){right}",
        f"(?:[用以按依]照?|照着)?{left}({every}){right}{as_tune}",
    )
    if not found and not scanner.fields.keys() & {"form", "line_length", "line_count"}:
        found = scanner.take(
            rf"(?:^|(?<=[首阕写作用来])){left}({likely}){right}\s*[·・•]",
            f"(?:(?<=[首阕支])|(?<=[散元]曲))(?:词[:,]?)?{left}({likely}){right}(?!的诗|为)",
            f"(?:用|[按仿]照?){left}({likely}){right}(?=来?[写填作])",
            rf"^{left}({likely}|江南好){right}(?=写|[\s,:]+\w)",
            rf"(?:^|(?<=[\s,:。的写])){left}({famous}|{_ALSO_SUBJECTS.replace(' ', '|')})"
            f"{right}{END}",
            f"(?<![看于咏影读])(?<![看于咏影读]《){left}({famous}){right}",
        )
    if not found and scanner.find("[a-z]{2} ?[a-z]{2}"):
        spelt = ((name, scanner.take(pinyin)) for name, pinyin in _pinyin().items())
        found = next((["", name] for name, taken in spelt if taken), [])
    if found:
        scanner.set(tune=found[1])
        # A name that stands alone may as well have been meant as the subject.
        scanner.implied += [] if scanner.text.strip() else [found[1]]
        scanner.take(r"宋词|(?<=[首阕的])词|填词|词牌|\bci\b")
        scanner.take(r"\b(?:tune|melodia)\b")
        kinds = load_index()[tunes_named(found[1])[0]].kinds
        if "曲" in kinds and scanner.take(_QU) and kinds[0] != "曲":
            scanner.set(tune_book="qu")
    elif scanner.take(f"(?:^|(?<=[首支作写的\\s,])){_QU}(?!里|中|三百)"):
        scanner.set(tune=USUAL_QU)
        scanner.notes.append(f"No tune was named, so {USUAL_QU} was used.")
    elif found := scanner.take(f"(?:词牌名?[是为用叫:]|调寄){left}({HAN}{{2,7}}){right}"):
        scanner.notes.append(f"No tune is called {found[1]}, so {USUAL_TUNE} was used.")
        scanner.set(tune=USUAL_TUNE)
    elif scanner.take(
        f"宋词(?!里|中|三百)|填一?[首阕个]?词|(?<=[首阕])词|小令|(?<=的)词{END}|长短句",
        r"\b(?:song ci|ci poem|poema ci|a ci|um ci)\b",
    ):
        tune = SHORT_TUNE if scanner.last == "小令" else USUAL_TUNE
        scanner.set(tune=tune)
        scanner.notes.append(f"No tune was named, so {tune} was used.")
