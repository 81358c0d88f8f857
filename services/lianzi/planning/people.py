"""Whom a request names by their relation to the writer, and the words of verse for each."""

import re
from dataclasses import dataclass
from functools import lru_cache


@dataclass(frozen=True)
class Relation:
    name: str
    """As a title would have it."""
    said: str
    """A pattern for it in a request: folded Chinese, or English and Portuguese in lower case."""
    in_verse: str
    """Words that would give a poem this relation."""
    implies: str = ""
    """The relations that a poem about this one may speak of."""


# Where two overlap the earlier wins, so 外祖母 is no 母亲, and 女朋友 no 友人.
# fmt: off
RELATIONS = (
    Relation("祖父母", r"爷爷奶奶|外公外婆|姥姥姥爷|祖父母|grandparents|avós", "",
             "祖父 祖母 孙儿"),
    Relation("外婆", "外婆|姥姥|外祖母", "外婆 姥姥 姥 慈颜", "孙儿"),
    Relation("外公", "外公|姥爷|外祖父", "外公 姥爷", "孙儿"),
    Relation("祖母", "奶奶|祖母|阿嬷|阿婆|grand(?:ma|mother|mom)|granny|nana|(?:vo|a)vó|minha avo",
             "祖母 奶奶 阿婆 慈颜", "孙儿"),
    Relation("祖父", "(?<![老少大王])爷爷?|祖父|阿公|grand(?:pa|father|dad)|(?:vo|a)vô|meu avo",
             "祖父 爷爷 阿爷 阿公", "孙儿"),
    Relation("孙儿", "外?孙[子女儿](?!兵法)|外孙|(?<=[得添抱弄])孙|grand(?:son|daughter|child"
             "|kid)s?|net[oa]s?", "孙",
             "祖父 祖母"),
    Relation("侄女", "侄女|niece|sobrinha", "侄"),
    Relation("侄儿", "侄[子儿]?|nephew|sobrinho", "侄"),
    Relation("外甥女", "外甥女", "甥"),
    Relation("外甥", "外?甥", "甥"),
    Relation("岳母", "岳母|丈母娘|sogra|mother.in.law", "岳母", "母亲"),
    Relation("岳父", "岳父|老?丈人|sogro|father.in.law", "岳父 岳翁", "父亲"),
    Relation("婆婆", "(?<!老)婆婆", "婆婆", "母亲"),
    Relation("公公", "公公", "公公", "父亲"),
    Relation("父母", "父母|爸爸?和?妈妈?|双亲|爹[娘妈]|二老|parents|(?:meus|os) pais",
             "双亲 二老 椿萱", "父亲 母亲 孩子"),
    Relation("长辈", "[姑姨舅婶伯叔][妈母父姑姨舅婶伯叔]|阿姨|小[姨姑舅](?!子)|大[伯姨舅]|长辈"
             "|老人家|aunt(?:ie)?|uncle|ti[oa]", "姨 姑姑 祖姑 阿姑 舅 叔 婶 伯父 伯母"),
    Relation("母亲", "(?<![字酵航水云父师王圣保])母(?![校语鸡猫狗港])亲?|[老阿]?妈妈?(?!祖)"
             "|(?<![新姑伴板红娘大师])娘(?![子娘])亲?|mom(?:my)?|mum|mother|(?:ma)?m[ãa]e",
             "母 妈 娘 萱 北堂 慈颜 慈亲 慈恩 春晖", "孩子"),
    Relation("父亲", "(?<![师渔神教夸])父(?!老)亲?|老?爸爸?|老?爹|dad(?:dy)?|father|(?:pa)?pai",
             "父 爸 爹 椿庭 严亲 家严", "孩子"),
    Relation("妻子", "老婆(?![婆饼])|(?<!夫)妻子?|(?<!老)太太|(?<!儿)媳妇|内人|(?<=[寄赠])内$"
             "|夫人|孩子[他她]?[妈娘](?!妈)|wife|esposa", "妻 娘子 荆钗", "爱人"),
    Relation("丈夫", "老公|(?<!大)丈夫|夫君|(?<=[寄赠念])夫|我家?先生|husband|marido"
             "|esposo|孩子[他她]?[爸爹](?![爸妈])", "夫君 夫婿 郎君 丈夫",
             "爱人"),
    Relation("爱人", "[女男](?:朋?友|票)|爱人|恋人|对象|心上人|未婚[夫妻]|老伴|(?:girl|boy)friend"
             "|fianc[eé]e?|namorad[oa]|sweetheart", "卿 伊人 老伴"),
    Relation("女儿", "女儿(?!红)|闺女|千金|女宝|[小爱]女(?!孩|生[^日辰])|(?<=[得生嫁寄示])女"
             "|(?<=生了个)女孩"
             "|daughter|baby girl|filha",
             "女儿 娇女 小女 爱女 弄瓦 千金 掌珠 明珠", "孩子 父母"),
    Relation("儿子", "儿子|男宝|大胖小子|(?<=[得贵寄爱勉送])子(?![女弟])|(?<=生了个)男孩"
             "|son|baby boy|filho", "儿子 麟儿 弄璋 玉麟 贵子 儿郎 小郎",
             "孩子 父母"),
    Relation("孩子", "孩子|(?<=[示寄])儿|宝宝|小孩|(?<![娃洋])娃|儿女|child(?:ren)?|kids?|baby"
             "|beb[eêé]|filhos",
             "吾儿 小儿 娇儿 孩儿", "父亲 母亲"),
    Relation("姐姐", "(?<![小学师空])姐姐?(?![妹姐夫])|姊|(?:older|big) sister", "姐 姊"),
    Relation("妹妹", "(?<![学师姐])妹妹?(?![子夫妹])|(?:younger|little) sister", "妹"),
    Relation("姐妹", "姐妹|sisters?|irmãs?|minha irma", "", "姐姐 妹妹"),
    Relation("兄长", "(?<![帅小])哥哥?(?![们哥])|兄(?!弟)长?|(?:older|big) brother", "兄 哥"),
    Relation("弟弟", "(?<![学师兄徒])弟弟?(?!子)|(?:younger|little) brother", "弟"),
    Relation("兄弟", "兄弟|brothers?|irm[ãa]os?", "手足", "兄长 弟弟"),
    Relation("老师", "老师|教师(?!节)|恩师|导师|师[长母]|(?<=[谢贺寄赠忆悼念])师|班主任|教授"
             "|teachers?|mentor|professora?",
             "恩师 吾师 师恩 老师 良师 杏坛 讲台 粉笔", "弟弟"),
    Relation("师傅", "师[父傅]", "师傅 师父", "老师"),
    Relation("表亲", "表亲|cousins?", "表亲"),
    Relation("闺蜜", "闺[蜜密]", "闺蜜", "姐姐 妹妹 友人"),
    Relation("同学", "同[学窗桌门]|[室舍]友|师[兄弟姐妹]|学[长姐弟妹](?![大期处])|classmates?"
             "|roommates?", "同窗 同学 同桌", "友人"),
    Relation("战友", "战友", "战友", "友人 兄弟"),
    Relation("同事", "同事|colleagues?|co-?workers?|colegas?", "同事"),
    Relation("领导", "领导|老板|上司|boss|chefe", "领导 老板"),
    Relation("客户", "客户|顾客|甲方|clients?|customers?|clientes?", "客户"),
    Relation("友人", "(?<!小)朋友(?!圈)|[好老挚旧]友|友人|(?<![网校队驴朋])友(?![情谊好爱善])"
             "|哥们|发小|知己|friends?|amig[oa]s?", ""),
)
# fmt: on
BY_NAME = {relation.name: relation for relation in RELATIONS}
PEER = "友人|闺蜜|同学|同事|战友|领导|客户|老师|师傅"
"""A pattern for the names of those who are no kin."""
_EDGE = "(?:(?<![a-zà-ú])|(?![a-zà-ú]))"
"""Anywhere but between two Latin letters."""
_ANY = re.compile(f"{_EDGE}(?:{'|'.join(f'({r.said})' for r in RELATIONS)}){_EDGE}")


def relations_in(text: str) -> list[str]:
    """Their names, in the order of the text, which is folded and in lower case."""
    return list(_relations_in(text))


@lru_cache(8192)
def _relations_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(map(_name_of, _ANY.finditer(text))))


def mark_relations(text: str) -> str:
    """朋友的奶奶 → <友人>的<祖母>, so that a pattern can tell who is whose."""
    return _ANY.sub(lambda match: f"<{_name_of(match)}>", re.sub("[<>]", " ", text))


def _name_of(match: re.Match[str]) -> str:
    return RELATIONS[(match.lastindex or 1) - 1].name


def with_implied(names: list[str]) -> set[str]:
    return {*names, *(other for name in names for other in BY_NAME[name].implies.split())}


def without_relations(text: str) -> str:
    """我的好朋友王小美 → 王小美."""
    rest = _ANY.sub("", text)
    return text if rest == text else re.sub("^(?:我们?|咱)?[的家]?好?", "", rest)


def replace_relation(text: str, name: str) -> str:
    """谢恩师 and 张老师 give 谢张老师."""
    return _ANY.sub(name, text, count=1)
