"""Requests and replies to and from protobuf, matched by the names of their fields."""

from functools import cache
from typing import Any

from google.protobuf import json_format
from google.protobuf.descriptor import Descriptor
from google.protobuf.message import Message
from google.protobuf.message_factory import GetMessageClass
from google.protobuf.struct_pb2 import Value
from pydantic import TypeAdapter

from lianzi.api.methods import Reply
from lianzi.api.validation import Request, validate
from lianzi.core.errors import InputError


@cache
def _adapter(kind: Any) -> TypeAdapter[Any]:
    return TypeAdapter(kind)


def to_message(value: object, descriptor: Descriptor) -> Message:
    kind: Any = type(value)
    fields = _adapter(kind).dump_python(value, mode="json", exclude_none=True)
    # The constructor is compiled, and ten times as fast as ParseDict, but cannot make a Value.
    for field in descriptor.fields:
        if field.message_type == Value.DESCRIPTOR and field.name in fields:
            fields[field.name] = json_format.ParseDict(fields[field.name], Value())
    return GetMessageClass(descriptor)(**fields)


def to_request(message: Message, model: type[Request]) -> Request:
    """A field that is not set takes the model's default."""
    try:
        fields = json_format.MessageToDict(
            message, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
        )
    except json_format.SerializeToJsonError as error:
        raise InputError(str(error)) from None
    return validate(model, fields)


def to_reply(message: Message, kind: type[Reply]) -> Reply:
    """A field that is not set is None."""
    hashable: Any = kind
    reply: Reply = _adapter(hashable).validate_python(_plain(message))
    return reply


def _plain(message: Message) -> dict[str, Any]:
    fields = dict(_unset(message.DESCRIPTOR))
    for field, content in message.ListFields():
        if field.message_type:
            content = [*map(_plain, content)] if field.is_repeated else _plain(content)
        elif field.is_repeated:
            content = content[:]
        fields[field.name] = content
    return fields


@cache
def _unset(descriptor: Descriptor) -> dict[str, Any]:
    return {
        field.name: None if field.has_presence else field.default_value
        for field in descriptor.fields
    }
