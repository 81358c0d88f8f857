"""Occasions that need a sign in the request: a festival, a wedding, a birth, illness, death."""

import re

from lianzi.engine.tags import Occasion

_NAMES = {
    Occasion.SPRING_FESTIVAL: "春节|新春|过年|拜年|除夕|年夜|[大小]年|年三十"
    "|三十晚|守岁|贺岁|元日|正月初|春晚|年味|年货|压岁"
    "|[鼠牛虎兔龙蛇马羊猴鸡狗猪]年|🧧|🧨|(?:chinese|lunar) new year|spring festival"
    "|year of the|ano (?:novo (?:chin|lunar)|d[oa] )",
    Occasion.NEW_YEAR: "元旦|新年|跨年|新的一年|年[终末底](?!于)|岁[末暮]|new year"
    "|ano novo|r[eé]veillon|fim de ano|passagem de ano",
    Occasion.LANTERN: "元宵|元夕|上元|灯[节会谜]|正月十五|花灯|汤圆|lantern fest|das lanternas",
    Occasion.QINGMING: "清明|寒食|扫墓|上坟|祭[祖扫]|qingming|tomb.sweeping",
    Occasion.DRAGON_BOAT: "端午|端阳|龙舟|粽|五月初五|dragon.boat|barcos?.(?:d[eo] )?drag",
    Occasion.QIXI: "七夕|乞巧|牛郎|织女|qixi|chinese valentine",
    Occasion.MID_AUTUMN: "中秋|八月十五|月饼|🥮|mid.?autumn|moon ?(?:fest|cake)|meio (?:do )?outono"
    "|festival da lua",
    Occasion.DOUBLE_NINTH: "重阳|重九|九月初?九|double ninth|chongyang|duplo nove",
    Occasion.WINTER_SOLSTICE: "冬至|winter solstice|dongzhi|solst[ií]cio de inverno",
    Occasion.NATIONAL_DAY: "国庆|(?<![双二三四五六七八九第])十一(?![月岁年点个周])"
    "|祖国.{0,4}(?:生日|华诞)|建国\\d|national day|dia nacional",
}
FESTIVALS = frozenset(_NAMES)
_ANY_FESTIVAL = re.compile("|".join(_NAMES.values()))
_SURELY_DEATH = re.compile(
    r"[去离过逝]世|悼|挽[联诗]|忌日|已故|passed away|funeral|falec|luto\b|\bdied|morreu"
    "|(?:走了|不在了|离开[了我]).{0,6}[想念]它|[猫狗].{0,3}(?:不在了|(?<![懒胖累萌])死了)"
)
_DEATH = (
    "去世|离世|过世|逝|故去|亡|走了|走后|走[的得]|离开[了我人]|不在了|没了"
    "|(?<![累热冷饿困气笑烦急吓想疼乐心])死"
    "|悼|挽|祭|奠|丧|葬|墓|坟|忌日"
    "|天堂|[汪喵]星|安息|缅怀|追思|遗[像照物]|牺牲|殉|遇难|哭|先[父母慈严]|生前"
    "|头七|驾鹤|作古|永别|往生|千古|流产|夭折|已故|再也|最后一面|天上的|中元|寒衣"
    r"|\b(?:die[ds]|dead|death|passed|passing|funeral|mourn|grie[fv]|late|lost|loss"
    r"|memor(?:y of|ia)|elegy|heaven|rip\b|grave|gone|put down|rainbow bridge|mor[rt]"
    r"|falec|luto|partiu|perd[ai]|se foi|enterro|vel[oó]rio|elegia|finados)"
)


def named_in(text: str) -> list[Occasion]:
    """The festivals, and mourning if the text has a word that can mean nothing else."""
    return festivals_in(text) + [Occasion.MOURNING] * bool(_SURELY_DEATH.search(text))


def may_be(occasion: Occasion, text: str) -> bool:
    pattern = _SIGNS.get(occasion)
    return not pattern or bool(re.search(pattern, text))


_ILLNESS = (
    "病|医|院|伤|康|愈|术|疗|药|癌|症|炎|烧|疼|痛|咳|感冒|流感|阳了|骨折|扭|摔|舒服|好起来|身体|恢复|休养|月子|断了|割了"
    "|中风|保重|get well|better|sick|ill|hospital|surg|operat|recover|heal|cancer|chemo|flu|cold"
    "|fever|covid|injur|broke|hurt|melhor|doen|cirurg|recupera|intern|gripe|febre|sa[uú]de|quebr"
)
_MARRIAGE = (
    "[婚嫁娶囍]|喜[酒宴帖事结糖]|大喜|新[郎娘人妇]|[领扯]证|于归|出阁|好合|花烛|良缘|连理|成[家亲]|回门|提亲|洞房|佳偶|💒|👰|💍"
    "|wed|marr|engag|brid|groom|knot|nupt|casa[mrdn]|casou|noiv|bodas|matrim"
)
_BIRTH = (
    "生(?![日辰意活])|[添得抱].?[丁子女孙儿]|[喜贵麟]得|得[贵麟千]|添了|弄[璋瓦]|[孕胎娃婴]|宝宝|千金|满月|弥月|卸货|降临|诞"
    "|[当做升].{0,2}[爸妈爹爷奶公婆姥]|👶|bab|born|birth|pregnan|expect|twin|beb|nasc|gr[aá]vid|g[eê]me"
)
_SIGNS = {
    Occasion.NEWBORN: _BIRTH,
    Occasion.WEDDING: _MARRIAGE,
    **_NAMES,
    Occasion.MOURNING: _DEATH,
    Occasion.CONDOLENCE: f"{_SURELY_DEATH.pattern}|[唁丧逝]|节哀|失[爱子手去]|condol|p[êe]sames",
    Occasion.GET_WELL: _ILLNESS,
}


# fmt: off
USUAL_TITLES = {Occasion(name): title for name, title in map(str.split, (
    "birthday 贺生辰", "elder_birthday 贺寿", "child_birthday 贺生日", "wedding 贺新婚",
    "anniversary 结婚纪念", "newborn 贺添丁", "housewarming 贺乔迁", "opening 贺开业",
    "jubilee 贺周年", "promotion 贺升职", "retirement 贺退休", "graduation 毕业", "exam 祝考试顺利",
    "success 贺佳绩", "get_well 祝康复", "thanks 致谢", "apology 致歉", "farewell 送别",
    "reunion 重逢", "welcome 欢迎", "spring_festival 新春", "new_year 新年", "lantern 元宵",
    "qingming 清明", "dragon_boat 端午", "qixi 七夕", "mid_autumn 中秋", "double_ninth 重阳",
    "winter_solstice 冬至", "national_day 国庆", "missing 思念", "mourning 悼念", "homesick 思乡",
    "condolence 慰唁",
))}
"""For the occasions that are a subject in themselves."""
# fmt: on


def occasions(names: str) -> frozenset[Occasion]:
    return frozenset(map(Occasion, names.split()))


GREETINGS = frozenset(USUAL_TITLES) | occasions(
    "mother father grandparent child spouse sibling friend teacher love heartbreak encouragement"
)
"""The occasions on which a poem is sent to someone."""


def festivals_in(text: str) -> list[Occasion]:
    """For normalised text."""
    if not _ANY_FESTIVAL.search(text):
        return []
    return [festival for festival, names in _NAMES.items() if re.search(names, text)]
