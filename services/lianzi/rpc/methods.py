"""Every RPC, with the request model and the reply dataclass that its protos mirror."""

from dataclasses import dataclass
from typing import Any, Generic

from google.protobuf.descriptor import MethodDescriptor, ServiceDescriptor

from lianzi.generation.messages import ComposeRequest, Composition
from lianzi.polishing import messages as polishing
from lianzi.prosody.lookup import CharacterEntry, GroupEntry, GroupList
from lianzi.prosody.report import Analysis
from lianzi.prosody.tunes import Tune, TuneList
from lianzi.rhyme import messages as rhyme
from lianzi.rpc.validation import Request
from lianzi.rpc.wire import Reply
from lianzi.settings import ServiceName
from lianzi.translation.messages import TranslateRequest, Translation
from lianzi.v1 import generation_pb2, polishing_pb2, rhyme_pb2, translation_pb2

SERVICES: dict[ServiceName, ServiceDescriptor] = {
    "rhyme": rhyme_pb2.DESCRIPTOR.services_by_name["RhymeService"],
    "generation": generation_pb2.DESCRIPTOR.services_by_name["GenerationService"],
    "polishing": polishing_pb2.DESCRIPTOR.services_by_name["PolishingService"],
    "translation": translation_pb2.DESCRIPTOR.services_by_name["TranslationService"],
}


@dataclass(frozen=True)
class Method(Generic[Request, Reply]):
    service: ServiceName
    name: str
    request: type[Request]
    reply: type[Reply]

    @property
    def descriptor(self) -> MethodDescriptor:
        descriptor: MethodDescriptor = SERVICES[self.service].methods_by_name[self.name]
        return descriptor

    @property
    def path(self) -> str:
        return f"/{SERVICES[self.service].full_name}/{self.name}"


METHODS: tuple[Method[Any, Any], ...] = (
    ANALYZE := Method("rhyme", "Analyze", rhyme.AnalyzeRequest, Analysis),
    CHARACTER := Method("rhyme", "LookUpCharacter", rhyme.LookUpCharacterRequest, CharacterEntry),
    GROUPS := Method("rhyme", "ListGroups", rhyme.ListGroupsRequest, GroupList),
    GROUP := Method("rhyme", "LookUpGroup", rhyme.LookUpGroupRequest, GroupEntry),
    TUNES := Method("rhyme", "ListTunes", rhyme.ListTunesRequest, TuneList),
    TUNE := Method("rhyme", "LookUpTune", rhyme.LookUpTuneRequest, Tune),
    COMPOSE := Method("generation", "Compose", ComposeRequest, Composition),
    SUGGEST := Method("polishing", "Suggest", polishing.SuggestRequest, polishing.Suggestions),
    POLISH := Method("polishing", "Polish", polishing.PolishRequest, Composition),
    CRITIQUE := Method("polishing", "Critique", polishing.CritiqueRequest, polishing.Critique),
    TRANSLATE := Method("translation", "Translate", TranslateRequest, Translation),
)
