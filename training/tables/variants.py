"""Build the table that folds traditional, variant and look-alike glyphs onto standard ones."""

import unicodedata
from collections import defaultdict
from itertools import chain

from opencc import OpenCC

from lianzi.prosody.tables import DATA

# Model-labelled variants that OpenCC leaves alone, each followed by its standard glyph.
_VARIANTS = """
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
畆亩 涙泪 𤱶畎 撃击 鍳鉴 覇霸 郷乡 壊坏 恡吝 濓濂 𨚗那 畊耕 擕携 簮簪 聼听 戞戛 韮韭 昻昂 荘庄
鬂鬓 鵞鹅 裩裈 亷廉 攅攒 茰萸 槹槔 頺颓 騐验 尀叵 冩写 樷丛 徤健 㹀牸 羗羌 倂并 圗图 醸酿 姢娟
縦纵 隟隙 埜野 箆篦 軃亸 幈屏 熈熙 爼俎 疉叠 冨富 皜皓 隲骘 蠏蟹 簔蓑 繋系 抝拗 甽畎 緫总 圎圆
壌壤 虗虚 冺泯 趦趑 冦寇 筞策 煕熙 聫联 塜冢 騘骢 颷飙 嬝袅 牗牖 晳晰 崕崖 黒黑 歩步 崪崒 逓递
駈驱 茘荔 凂浼 倮裸 緐繁 撁牵 餙饰 皥皞 揑捏 尫尪 闘斗 嵳嵯 廽回 蘐萱 礡礴 肻肯 糭粽 昬昏 刦劫
熖焰 冐冒 飰饭 滣漘 従从 褁裹 攟捃 増增 滛淫 亁乾 覻觑 呑吞 蹷蹶 廹迫 蠺蚕 亊事 嫰嫩 寕宁 濳潜
翶翱 彛彝 墖塔 藳藁 酧酬 齓龀 埓埒 頥颐 穂穗 鼔鼓 牎窗 莾莽 莵菟 釄醾 巗岩 襥幞 缷卸 奨奖 龎庞
靁雷 恊协 鄽廛 舩船 憍骄 囧冏 喣煦
"""
# Radicals that text copied from a PDF has in place of characters, and that NFKC leaves alone.
_RADICALS = """
⺟母 ⺠民 ⻁虎 ⻄西 ⻅见 ⻆角 ⻉贝 ⻋车 ⻑长 ⻓长 ⻔门 ⻘青 ⻙韦 ⻚页 ⻛风 ⻜飞 ⻝食 ⻢马 ⻣骨
⻤鬼 ⻥鱼 ⻦鸟 ⻧卤 ⻨麦 ⻩黄 ⻫齐 ⻬齐 ⻭齿 ⻮齿 ⻯龙 ⻰龙 ⻱龟 ⻲龟 ⻳龟 ⻗雨 ⺝月 ⺜日 ⻊足
"""
# Simplified text keeps these apart from 干, 征 and 苹 in 乾坤, 宫徵 and 白蘋.
KEPT = "乾徵蘋"
_BLOCKS = (
    (0x2E80, 0x2FD6),
    (0x3400, 0x4DC0),
    (0x4E00, 0xA000),
    (0xF900, 0xFB00),
    (0x20000, 0x323B0),
)


def build_variants() -> None:
    listed = {pair[0]: pair[1] for pair in (_VARIANTS + _RADICALS).split()}
    simplify, restore = OpenCC("t2s").convert, OpenCC("s2t").convert

    def step(char: str) -> str:
        """Simplify, but not to a glyph outside the BMP, which few fonts have."""
        if char in KEPT:
            return char
        char = unicodedata.normalize("NFKC", char)
        simple: str = listed.get(char) or simplify(char)
        return str(restore(simple)) if ord(simple) > 0xFFFF else simple

    variants: dict[str, str] = defaultdict(str)
    for char in map(chr, chain.from_iterable(range(*block) for block in _BLOCKS)):
        standard = char
        while (simpler := step(standard)) != standard:
            standard = simpler
        if standard != char:
            variants[standard] += char
    rows = (f"{standard}\t{chars}\n" for standard, chars in sorted(variants.items()))
    (DATA / "variants.tsv").write_text("".join(rows), encoding="utf-8")


if __name__ == "__main__":
    build_variants()
