"""The words that a prompt wants in the poem: its heads, its keywords and its title."""

import re

from lianzi.generation.sentence.scanner import CLOSE_QUOTE, END, HAN, OPEN_QUOTE, Scanner
from lianzi.planning.intention import is_name
from lianzi.planning.people import without_relations
from lianzi.prosody.glyphs import fold, is_han

_ACROSTIC = r"藏头诗?|[嵌藏]名诗?|\bacr[oó]stic[oa]?s?\b"
_OTHER_NAMES = re.compile("冠[首头頭顶頂]|[鹤鶴][顶頂]格?")
_FIRST = "(?:[开起打领]头|首字)"
_HEAD = f"(?:(?:每一?|各)[句行]的?(?:{_FIRST}|第一个?字|句首|最?前面)|[句行]首|首字)"
_JOINED = "(?:[连合竖]起?[来着][读念看]?|[拼组连][成出])"
_INITIALS = (
    f"(?:{_HEAD}(?:的?字)?(?:{_JOINED}|分别|依次|嵌入?|藏|用)*[是为]?|{_JOINED}{_FIRST}?[是为])"
)
_INITIALS_IN_LATIN = (
    r"\b(?:(?:start|begin)\w* (?:each|every|the) lines? with|lines? (?:start|begin)\w* with"
    r"|first (?:char|word|syll)\w+[a-z ]* (?:read|spell|be|form)\w*(?: out)?"
    r"|versos? (?:deve )?come[cç]\w+ (?:com|por)|primeiros caracteres[a-zà-ú ]* form\w+)"
)
_QUOTED = rf"{OPEN_QUOTE}((?:{HAN}[\s,、]*)+){CLOSE_QUOTE}"
_RUN, _SPACED = f"({HAN}{{2,24}}?)", rf"\s*((?:{HAN}[、\s]?){{2,24}}?)"
_SO_MANY = "(?:这?[两二三四五六七八几\\d]个?字)"
_INCLUDE = (
    "(?:诗[中里]|其中|里面)?(?<![不别])(?:必须|一定要|需要|要求?)?"
    "(?<![不别]要)(?:包含|含有|带有|带上|嵌入|用上|用到|出现|(?<=[要须中里])(?<!名字[中里])[有带含])"
)


def read_initials(scanner: Scanner) -> None:
    """Heads that are described, and not called an acrostic: 每句开头是…."""
    if found := scanner.take(
        rf"(?:{_INITIALS}|{_INITIALS_IN_LATIN})[:\s]*"
        rf"(?:{_QUOTED}|((?:{HAN}[、\s])+{HAN}|{HAN}{{2,24}}?){_SO_MANY}?{END})",
        f"[以用把将]{HAN}{{0,6}}名字(?:{_QUOTED}|{_RUN})[藏放嵌][在到进入]?{_HEAD}",
        f"(?:每句|分别)*[以用把将藏](?:{_QUOTED}|{_SPACED}){_SO_MANY}?"
        f"(?:[为作做]为?|[藏放嵌]?[在到进入])?(?:{_HEAD}|{_FIRST})",
        rf"(?:{_QUOTED}|{_RUN})[\s,]*{_SO_MANY}(?:{_HEAD}|{_FIRST})(?:各写一句)?",
    ):
        scanner.set(acrostic="".join(filter(is_han, found[1] or found[2])))
        scanner.take(_ACROSTIC)


def read_acrostic(scanner: Scanner) -> None:
    scanner.text = _OTHER_NAMES.sub("藏头", scanner.text)
    if not scanner.find(_ACROSTIC):
        return
    write = "(?:来|帮我|给我)?(?:[写作做来编]|创作|生成|为|当|藏头|嵌名)"
    found = scanner.take(
        rf"(?:[用以把藏嵌]|藏头[是为:]?)?{_QUOTED}{_SO_MANY}?(?:的名字)?",
        rf"(?:(?:名字|姓名|开头|内容|(?<=藏头){_SO_MANY})[是为:\s]+|[用以把拿]名字|(?:名字|名)?叫做?)"
        f"(?![写作做来藏]){_RUN}(?:{END}|(?=的|{write}))",
        f"[用以把拿将]{_SPACED}(?:的?名字|的?姓名|{_SO_MANY})",
        f"[用以把拿将]{_RUN}(?={write}|\\s)",
        rf"(?:藏头?|嵌名)(?:诗?的?(?:内容|字)?[是为:]\s*|(?<=藏)(?![头名]))(?!的){_RUN}{END}",
        rf"(?<=藏[头名]诗)[\s,]*(?![送给祝写关主表要]|一首){_RUN}{END}",
        rf"(?<=藏头)(?!诗)[\s,]*{_RUN}{END}",
        f"^(?![写帮请来一给送为我]){_RUN}的?(?=藏头)",
        rf"(?:送给|写给|[给为赠]){_RUN}(?:的名字)?(?=的?\s*藏头|{write}|{END})",
        rf"(?:写?一?[首个]|^|(?<=[\s,]))(?![写帮请来一]){_RUN}{_SO_MANY}?的?[\s,]*(?=藏头|嵌名)",
        rf"(?<=藏头诗)[\s,]*(?![写关主表要]){_RUN}{END}",
        rf"(?<=[a-z:] ){_RUN}(?!{HAN})",
    )
    heads = "".join(filter(is_han, found[1])) if found else ""
    quoted = bool(found and re.search(OPEN_QUOTE, found[0]))
    if not quoted and (name := without_relations(heads)) != heads:
        # 给女朋友王小美写 names a person, who is the subject, and then the heads.
        is_named = len(name) in (2, 3) and heads.endswith(name) and "生日" not in fold(name)
        is_named = is_named and (found[0][0] in "给送写为赠" or is_name(name))
        if is_named or not name or found[0][0] in "给送写为赠":
            scanner.text += " " + (heads.removesuffix(name) if is_named else heads)
            heads = name if is_named else ""
    if heads:
        scanner.set(acrostic=heads)
    scanner.take(_ACROSTIC)
    if not heads:
        scanner.set(acrostic="")


def read_keywords(scanner: Scanner) -> None:
    several = rf"((?:{_QUOTED}[\s,、和与及]*)+)"
    words = "(?:这?[一两二三几]?个?[字词]语?)"
    if found := scanner.take(
        f"{_INCLUDE}:?{several}{words}?",
        f"{_INCLUDE}((?:{HAN}{{1,4}}[、和])*{HAN}{{1,4}}?)(?:这?[一两二三几]个?[字词]|这个[字词]|字)",
        rf"(?:关键[词字]|包含|嵌入)[是为:\s]+((?:{HAN}{{1,4}}[、\s])*{HAN}{{1,4}})(?!{HAN})",
        rf"\b(?:includ\w+|contain\w*|using|with the words?|inclu\w+|com as? palavras?)"
        "(?: the words?| as? palavras?)? "
        rf"((?:{OPEN_QUOTE}?{HAN}+{CLOSE_QUOTE}?(?:, | and | e )?)+)",
    ):
        text = found[1] if re.search(OPEN_QUOTE, found[1]) else found[1].replace("和", " ")
        text = re.sub(f"(?<={CLOSE_QUOTE})[和与與及]", " ", text)
        scanner.set(keywords=re.findall(f"{HAN}+", text)[:8])


def read_title(scanner: Scanner) -> None:
    title = f"({HAN}{{1,16}})"
    if found := scanner.take(
        f"以{OPEN_QUOTE}{title}{CLOSE_QUOTE}为(?:题目?|标题)",
        rf"(?:(?<![主问话])题目?|标题|诗名|titled|t[ií]tulo)(?:[是为叫:\s])+{OPEN_QUOTE}?{title}"
        f"{CLOSE_QUOTE}?(?<!的诗)(?!{HAN})",
    ):
        scanner.set(title=found[1])
        scanner.implied.append(found[1])


def read_script(scanner: Scanner) -> None:
    if found := scanner.take(
        "(?:用|使用)?([繁正简])体(?:中文|字)?(?:输出|书写)?",
        r"\b(?:in|em) (?:chin[eê]s )?(trad|simp)\w+(?: chinese| characters)*(?=$|[,.;])",
    ):
        scanner.set(script="hans" if fold(found[1]).lower() in ("简", "simp") else "hant")
