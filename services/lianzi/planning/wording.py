"""Telling a prompt's subject from the words around it, and from what it rules out."""

import re

from lianzi.planning.text import normalise

_FORM = "[五七]言(?:绝句|律诗|古诗|诗)?|绝句|律诗|(?<![读背学])[古小]诗词?|诗[词歌]"
_REQUEST = re.compile(
    "(?:请你?|麻烦你?|你?能不能|你?可以|你能|我想要?|我要|想要?|求)?(?:[帮给替为]我们?|帮忙)?"
    "(?:[写作做来赋填编对整]|创作|生成)"
    "(?:[一两几]?[首副阕](?:诗(?![人意句集经]))?|一?[个篇段](?=.*诗| |$)|诗(?=$|[吧吗, ]))"
    "|^请?(?:帮我|帮忙)写?|^请(?=[以用写])|^[一两]首|关于|有关|描写|描述|描绘|表达"
    "|(?:主题|题目|题材|内容)[是为:]|[以用](?=.+为主?题)|为主?题"
    "|(?:^|(?<=[, ]))(?:能不能|可以)?写(?![作字信生意真实])(?:写|一下|一写)?|一首|能不能|横批"
    f"|的?(?:{_FORM})[吧吗]?|的[诗词][吧吗]?(?![人意句集])|(?<=. )诗(?![^ ,。])|(?<=..)诗$"
    r"|\b(?:(?:please|can you|could you) )*(?:write|compose|make|create|give)"
    r"(?: me)?(?= an?\b| poem)"
    r"|\b(?:escrev[ae]r?|fa[cç]a|faz|compon?ha|crie)(?:-me)?(?= uma?\b)|\bpor favor\b|\bplease\b"
    r"|\b(?:(?:short|little|chinese|classical) )*(?:poems?|poetry|verses?|poemas?|poesia)\b"
)
_EXCLUSION = re.compile(
    "(?<![能可要特告送分])(?:(?:不[要许能准]|别|勿|避免|禁止)再?(?:写到?|提[到及起]?|使?用|出现|含有?)"
    "|不[写提含]|避免|避开)"
    r"(?![不作心完了的谢客担])(?P<said>[^,.;!?。的但就]{1,20})的?"
    r"|\b(?:(?:do not|don.?t|never|without|n[aã]o|sem) "
    r"(?:mention|use|using|menciona?[er]|us[ae]r?)\w*"
    r"|avoid\w*|evit\w+)(?P<latin> [^,.;!?]+)"
    "|(?:不要|别)(?:写得)?(?:太|那么)[^,.;!?。的 ]{1,4}的?"
    r"|\b(?:not too|nothing too) \w+"
)
_ABSENCE = re.compile(
    "(?:没有|不要|不带|别带)(?:有|下)?(?P<said>月亮|月光|星星|太阳|[月花雨雪风云酒泪])字?的?"
    r"|\b(?:without|no|sem) (?:the |any |a |o )?"
    r"(?P<latin>moon|stars|flowers|rain|snow|wind|clouds|wine|tears|lua|flores|chuva|neve|vinho)\b"
)
# A sum of words cannot tell that these are the opposite of what they name.
_UNHAPPY = re.compile(
    "(?<![能会是])不(?:太|很|怎么|再)?(?:开心|快乐|高兴|幸福|顺心|如意|爽)|心情(?:很|有点)?不好"
    r"|\b(?:not|n[aã]o)(?: \w+)? (?:happy|glad|okay|feliz|contente)\b"
)
_FAILED = re.compile(
    "(?<![有])[没未][有能]?(?:[拿得获]到?(?:奖|名次|冠军|第一)|[考评选]上|考好|通过|晋级|入围|中标|赢)"
    r"|\b(?:did ?n[o']t (?:win|pass|get in\w*)|n[aã]o (?:passou|ganhou))\b"
)
STOP_WORDS = frozenset(
    """
    的 了 吗 呢 吧 啊 呀 哦 啦 嘛 们 很 挺 这 那 你 您 我 他 她 它 都 就 也 把 被 让 给 想 要 是
    着 个 又 在 和 与 及 于 之 一 有 去 为 对 从 向 还 再 咏 到 得 地 好 太 真 最 才 刚 完 做 弄
    跟 啥 咋 写 首 诗 不 没 用 以 送 祝 请 帮 来 能 会 说 看 多 点 过 上 下 里 中 后 前 时 词 句
    字 快 超 等 只 但 而 每 当 我们 你们 他们 她们 自己 大家 今天 明天 昨天 现在 最近 已经 一个
    一首 一副 一下 什么 觉得 感觉 知道 时候 事情 东西 样子 心情 写给 送给 献给 主题 风格 意境 内容
    喜欢 希望 名字 帮忙 随便 感受 朋友圈 文案 我家 祝福 祝贺 恭喜 庆祝 赞美 歌颂 形容 纪念 表示
    有点 可以 需要 想要 没有 终于 今年 整天 天天 看到 a an the of in on at to for from by with and
    or as is are was were be been am i im ive me my mine you your he she it its his her him we our
    us they their them this that these those there here about into when while where who what which
    how why so very too just really some any all one has have had do does did will would can could
    should write want like feel need something chinese not o os um uma uns umas de da dos das em
    no na nos nas num numa ao aos por pelo pela para pra com e ou que se eu meu minha meus minhas
    voce seu sua ele ela nosso nossa este esta sobre quero nao name nome
    """.split()  # noqa: SIM905
)


def split_prompt(prompt: str) -> tuple[str, list[str]]:
    """Its subject, normalised, and the phrases that it rules out.

    帮我写一首关于秋夜的诗，不要写月亮 gives 秋夜 and [月亮].
    """
    text = _FAILED.sub("落选失利", _UNHAPPY.sub("难过", normalise(prompt)))
    ruled_out: list[str] = []

    def note(match: re.Match[str]) -> str:
        ruled_out.extend(filter(None, match.groups()))
        return " "

    text = _REQUEST.sub(" ", _ABSENCE.sub(note, _EXCLUSION.sub(note, text)))
    return " ".join(text.split()).strip(" ,.;:!?。、的"), ruled_out
