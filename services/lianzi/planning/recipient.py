"""Which of the people that a request names the poem is for."""

import re

from lianzi.planning.people import PEER, mark_relations, relations_in

# The patterns are for marked text: <领导>的<儿子>结婚.
_SPEAKERS = re.compile(
    r"(?:[做当]|[作身]为|我是[他她]?的?|代表|\b(?:as|como|from (?:her|his|their)) (?:\w+ )?)<(\w+)>"
    r"|(?<=[,。 ])<(\w+)>们?(?=[送写](?:的|$)|的(?:问候|祝福|心意)"
    r"|想?(?:写给|送[给他她]|祝贺|表表))"
    r"|<(\w+)>(?=致辞)"
)
_OF_ANOTHER = re.compile(
    rf"<(\w+)>(?:家?的|家|['’]s )[大小]?<(?!老师|师傅)(\w+)>"
    rf"|<({PEER})><(?!{PEER})(\w+)>"
    r"|<(?!老师|师傅)(\w+)> d[ao] (?:\w+ )?<(\w+)>"
)


def recipients_in(text: str) -> list[str]:
    """The relations named, less the writer's own part (我这个做哥哥的舍不得).

    Another's relative is none of the writer's: 老板的儿子结婚 is for no 领导 and no 儿子.
    """
    marked, named = mark_relations(text), relations_in(text)
    others, speakers = _names(_OF_ANOTHER, marked), _names(_SPEAKERS, marked)
    named = [name for name in named if name not in others]
    return [name for name in named if name not in speakers] or named


def is_for_anothers(text: str) -> bool:
    return bool(_OF_ANOTHER.search(mark_relations(text)))


def _names(pattern: re.Pattern[str], marked: str) -> set[str]:
    return {name for match in pattern.finditer(marked) for name in match.groups() if name}
