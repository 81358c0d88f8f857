"""Telling a condolence from an elegy: in 同事的母亲去世了 the poem is for the one who lives."""

import re

from lianzi.planning.people import PEER, mark_relations, relations_in
from lianzi.planning.reading import Reading

_LOST = {
    **dict.fromkeys(("父亲", "岳父", "公公"), "丧父"),
    **dict.fromkeys(("母亲", "岳母", "婆婆"), "丧母"),
    **dict.fromkeys(("兄长", "弟弟", "兄弟", "姐姐", "妹妹", "姐妹"), "失手足"),
    **{"妻子": "丧妻", "丈夫": "丧夫", "爱人": "丧偶", "儿子": "丧子", "女儿": "丧女"},
    **{name: f"丧{name}" for name in ("祖父", "祖母", "外公", "外婆")},
    "孩子": "失子",
}
_PETS = {
    "失爱猫": r"猫|\b(?:cat|kitten|gat[oa])s?\b",
    "失爱犬": r"[狗犬]|\b(?:dog|puppy|cachorr[oa]|cadela|c[ãa]o)s?\b",
    "失爱宠": r"[兔鸟]|宠物|仓鼠|\bpets?\b",
}
"""How a title says who was lost."""

# The patterns are for marked text: <同事>的<母亲>去世了.
_PEER = f"{PEER}|邻居"
_LIVING = r"<(?P<living>\w+)>"
_DEAD = (
    r"(?:<\w+>|[猫狗犬兔鸟][咪狗子]?|宠物|仓鼠|家人|亲人|男人|老头子"
    r"|\b(?:cat|dog|pet|puppy|kitten|gat[oa]|cachorr[oa]|cadela|c[ãa]o)s?\b)"
)
_DIED = (
    r"(?:[^,.。<>]{0,6}(?:[去离过逝]世|病[逝故]|亡故|夭折|遇难)"
    r"|(?:.[天晚周月年]|最近|突然|刚刚?|已经|[也都病老])*"
    r"(?:死|走|没|不在)[了啦](?![\d一两二三五十几很好])| ?悼念"
    r"|(?: \w+){0,2} (?:died|passed(?: away| on|$|(?=[,.]))|morreu|faleceu))"
)
_DEATH_OF = r"(?:悼念?|(?:death|loss|passing) of|(?:morte|perda|falecimento) d[ao]) ?(?:\w+ )?"
_HAS_LOST = (
    f"{_LIVING}(?:养[^,.。<>]{{0,6}}的|[^,.。<>和与跟]{{0,3}}[的家]|['’]s | whose | cuj[oa] )"
    f"(?:[a-z]+ |[小老橘爱])?{_DEAD}",
    f"<(?P<living>{_PEER})>(?!<(?:{_PEER})>){_DEAD}",
    rf"{_LIVING}[^<>]{{0,16}}(?:[他她]的?|\b(?:his|her|their) ){_DEAD}",
    rf"{_DEAD} d[aeo] (?:\w+ )?{_LIVING}",
)
"""A person, and the one who was theirs."""
_LOSSES = [
    re.compile(pattern)
    for pattern in (
        *(pair + _DIED for pair in _HAS_LOST),
        *(_DEATH_OF + pair for pair in _HAS_LOST),
        f"{_LIVING}[^,.。<>我]{{0,4}}(?:(?:失去了?|没了|痛失)(?:[他她]的)?爱?{_DEAD}|丧[<偶亲子女夫])",
        rf"{_LIVING}(?: \w+){{0,3}} (?:lost (?:his|her|their|an?)|perdeu(?: [oa])?(?: seu| sua)?)"
        rf" (?:\w+ )?{_DEAD}",
    )
]
_NOT_A_LOSS = re.compile(
    "失恋|分手|离婚|broke up|divorc"
    # 孩子他爸 is the writer's own husband.
    "|<(?:孩子|儿子|女儿)>(?:[的他她]|['’]s )<[父母]亲>|<[父母]亲> d[ao] \\w+ <(?:孩子|儿子|女儿)>"
)
_DEATH = re.compile(
    "[去离过逝辞]世|[病早仙]逝|病故|亡|猝死|夭折|遇难|殉职|牺牲|[丧后白]事|奔丧|丧[<偶亲子女夫]|葬|火化|守灵|灵[前堂]"
    r"|[头五]七|[汪喵]星|送走了|(?:[没走]|不在|(?<![气累笑急吓烦饿热冷困])死)了(?![\d一两二三五十几很好])"
    rf"|\b(?:died|death|passed away|funeral|buried|widow|lost (?:his|her|their) (?:\w+ )?{_DEAD}"
    r"|morre|morte|falec|luto|vel[oó]rio|enterr|vi[uú]v)"
)
_KIN = rf"(?!<(?:{_PEER})>){_DEAD}"
_SURVIVOR = re.compile(
    rf"[劝慰]|宽心|陪陪|comfort|consol|(?:[他她]的?|\b(?:his|her|their) (?:\w+ )?){_KIN}"
    rf"|(?:<(?:{_PEER})>|搭档|隔壁|学生|员工).*(?:{_KIN}|[奔丧后白]事|奔丧|family|fam[ií]lia)"
)
_CONDOLES = re.compile(r"节哀|唁|condol|p[êe]sames|for your loss|meus sentimentos|sympathy card")
_REPLIES = re.compile("(?:谢|thank|obrigad|agrade).*(?:唁|condol|p[êe]sames)")
_TO = re.compile(
    rf"(?:[给劝慰致]|\b(?:to|para|ao|à) (?:\w+ ){{0,2}}|^|, ?){_LIVING}(?!{_DIED})"
    rf"|(?<=[^a-z] )<(?P<last>\w+)>$"
)


def mourner_in(reading: Reading, is_likely: bool) -> str | None:
    """Whom to comfort: a relation or a name, "" if unnamed, or None if it is no condolence.

    Where the encoder finds that a condolence `is_likely`, a word of death and a survivor do.
    """
    text = mark_relations(reading.text)
    if reading.person:
        text = re.sub(rf"(?:<\w+>)?{reading.person}", f"<{reading.person}>", text)
    text = re.sub(r"邻居|\b(?:neighbou?r|vizinh[oa])\b", "<邻居>", text)
    if _NOT_A_LOSS.search(text):
        return None
    for pattern in _LOSSES:
        if loss := pattern.search(text):
            return loss["living"]
    if _REPLIES.search(text):
        return None
    if not _CONDOLES.search(text):
        return "" if is_likely and _DEATH.search(text) and _SURVIVOR.search(text) else None
    named = _TO.search(text)
    return named["living"] or named["last"] if named else ""


def asks_for_elegy(reading: Reading) -> bool:
    """Whether it is for a person who died, as a 挽联 is, and not for the mourner."""
    asks = re.search("[悼挽]|elegy|elegia", reading.text)
    return (
        bool(asks)
        and len(relations_in(reading.text)) > 1
        and not re.search("慰|节哀", reading.text)
    )


def comfort_title(reading: Reading, mourner: str) -> str:
    """It says who was lost, if the request leaves no doubt of that: 慰友丧父."""
    living = relations_in(mourner)
    losses = [title for title, said in _PETS.items() if re.search(said, reading.text)]
    named = (name for name in relations_in(reading.text) if name not in living)
    losses = losses or [_LOST[name] for name in named if name in _LOST]
    loss = losses[0] if len(losses) == 1 else "丧亲"
    return f"慰{'友' if mourner in ('', '友人') else mourner}{loss}"
