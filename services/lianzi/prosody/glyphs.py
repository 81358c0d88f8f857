"""Folding simplified, traditional and variant glyphs onto the one glyph that tables are keyed by."""

import unicodedata
from functools import cache, lru_cache

from opencc import OpenCC

# Variants that OpenCC leaves alone, each followed by its standard simplified glyph.
_VARIANT_PAIRS = """
隠隐 疎疏 簷檐 鴈雁 鶑莺 頼赖 髪发 徧遍 慙惭 浄净 鬰郁 粧妆 劒剑 鬭斗 蘂蕊 媿愧 猨猿 僊仙 臯皋
馿驴 鬬斗 巵卮 珮佩 嬾懒 櫂棹 鼇鳌 賸剩 髙高 煖暖 閙闹 牋笺 隣邻 妬妒 罇樽 垅垄 歛敛 餠饼 隄堤
斾旆 椀碗 寛宽 覩睹 堦阶 褭袅 鉏锄 懃勤 慇殷 筯箸 怱匆 懽欢 飚飙 檝楫 秪只 缾瓶 袴裤 鳯凤 踈疏
虀齑 畧略 髣仿 斲斫 髴佛 埽扫 廻回 鏁锁 犂犁 峩峨 穉稚 邉边 拏拿 俛俯 遯遁 筿筱 麤粗 飜翻 磵涧
悮误 潄漱 栢柏 羃幂 欵款 暎映 笻筇 逈迥 桮杯 櫺棂 迺乃 羮羹 竝并 秔粳 鼈鳖 秖只 幙幕 朶朵 歳岁
嚬颦 揺摇 蔕蒂 壻婿 醆盏 顇悴 旛幡 鵶鸦 顦憔 緜绵 碁棋 覊羁 呌叫 薫薰 牓榜 讐雠 蕚萼 槩概 荅答
臙胭 皷鼓 囘回 鸎莺 邨村 盌碗 蠧蠹 毎每 姪侄 衒炫 憇憩 螘蚁 怳恍 棃梨 羇羁 箎篪 様样 藂丛 氊毡
斵斫 繖伞 徴征 翺翱 纒缠 瑠琉 頳赪 瑯琅 懐怀 逺远 揜掩 塲场 澣浣 躭耽 濶阔 穽阱 啣衔 餽馈 趂趁
鬛鬣 筩筒 戯戏 觧解 穏稳 輭软 帬裙 閴阒 渇渴 牕窗 袠帙 濬浚 澁涩 毘毗 窻窗 鞵鞋 艶艳 廐厩 輙辄
琖盏 勲勋 椶棕 呪咒 雝雍 筭算 葅菹 効效 粃秕 醤酱 駮驳 箒帚 凖准 寜宁 飡餐 勅敕 斚斝 槖橐 逰游
淛浙 篛箬 倐倏 衞卫 籖签 汚污 髠髡 蟇蟆 賖赊 鐡铁 匳奁 覔觅 寃冤 搥捶 廼乃 颣类 轝舆 灔滟 髩鬓
嚢囊 鷰燕 燄焰 毬球 厓崖 彊强 撚捻 靑青 眞真 淸清 敎教 卽即 旣既 爲为 靜静 吿告 槪概 愼慎 鎭镇
"""
_VARIANTS = dict(tuple(pair) for pair in _VARIANT_PAIRS.split())
# Simplified text keeps these apart from 干, 征 and 苹 in 乾坤, 宫徵 and 白蘋.
_KEPT = frozenset("乾徵蘋")


@cache
def _converter(config: str) -> OpenCC:
    return OpenCC(config)


def is_han(char: str) -> bool:
    return char == "〇" or unicodedata.name(char, "").startswith(
        ("CJK UNIFIED IDEOGRAPH", "CJK COMPATIBILITY IDEOGRAPH")
    )


@lru_cache(maxsize=1 << 16)
def fold_char(char: str) -> str:
    """The simplified glyph, or the traditional one where the simplified is outside the BMP."""
    if not is_han(char) or char in _KEPT:
        return char
    char = unicodedata.normalize("NFKC", char)
    simple: str = _VARIANTS.get(char) or _converter("t2s").convert(char)
    if ord(simple) > 0xFFFF:
        simple = _converter("s2t").convert(simple)
    return simple


def fold(text: str) -> str:
    """Fold each character. The result is as long as the text."""
    return "".join(map(fold_char, text))
