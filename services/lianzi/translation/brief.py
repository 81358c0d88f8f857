"""What the generation service is asked for when a poem is to be recast as a regulated one."""

import random
import re
import secrets

from lianzi.api.translation import Brief, TranslateRequest
from lianzi.engine.tags import Occasion
from lianzi.planning.encoder import load_encoder
from lianzi.planning.intention import understand
from lianzi.planning.lexicon import Kind
from lianzi.planning.occasions import GREETINGS
from lianzi.planning.reading import read_prompt
from lianzi.prosody.script import Script
from lianzi.translation.stanzas import SourcePoem

_LONGEST_PROMPT = 200
_BELOVED = "赠所爱 倾心"
_YOU = re.compile(r"\b(?:your?|tu|te|ti|teus?|tuas?|você|contigo)\b|[你妳]", re.IGNORECASE)
_FOND = re.compile(
    r"\b(?:love[sdr]?|lovely|beloved|darling|sweetheart|kiss\w*|amo|amor|amad[ao]|beij\w+)\b|爱|吻",
    re.IGNORECASE,
)
_OTHER_LOVE = re.compile(
    r"\b(?:mother|father|son|daughter|child|friend|god|lord|country|mãe|pai|filh[ao]|amig[ao]|deus"
    r"|senhor|pátria)\b|母|妈|父|爸|孩子|朋友|祖国|土地|故乡",
    re.IGNORECASE,
)


def write_brief(request: TranslateRequest, poem: SourcePoem, draft: str, script: Script) -> Brief:
    verse = [line.written for line in poem.lines if not line.kept]
    form = request.form or ("七律" if len(verse) >= 8 else "七绝")
    seed = secrets.randbelow(2**31) if request.seed is None else request.seed
    # Prompts are understood in all three languages, so the source makes up for a rough draft.
    prompt = draft if poem.language == "zh" else "\n".join([draft, *verse])
    if _is_love_poem(" ".join(line.plain for line in poem.lines)):
        prompt = _to_the_beloved(prompt)
    elif len(prompt) > _LONGEST_PROMPT:
        intention = understand(prompt, random.Random(seed))
        # A greeting's plan would have none of the poem's own images.
        own = _images(prompt) if intention.occasion in GREETINGS else []
        prompt = " ".join(own or [intention.title, *intention.words])
    length, lines = 5 if form[0] == "五" else 7, 4 if form[1] == "绝" else 8
    return Brief(prompt, length, lines, script, seed, request.count or 1)


def _is_love_poem(text: str) -> bool:
    """It speaks fondly to someone, and names nobody else whom one loves."""
    is_fond = len(_FOND.findall(text)) > 1 and _YOU.search(text)
    return bool(is_fond and not _OTHER_LOVE.search(text))


def _to_the_beloved(text: str) -> str:
    """The planner sums a text's words, in which a love poem's scenery outweighs its subject.
    So it is given the subject, and only those images that leave it the subject."""
    prompt = _BELOVED
    for word in _images(text):
        if understand(f"{prompt} {word}", random.Random(0)).occasion is Occasion.LOVE:
            prompt += f" {word}"
    return prompt


def _images(text: str) -> list[str]:
    """Its season, and its weightiest images."""
    encoder = load_encoder()
    reading = read_prompt(text, encoder)
    images = [thing for thing in reading.things if encoder.lexicon.kind(thing) is Kind.IMAGE]
    return [*filter(None, [reading.season]), *images[:4]]
