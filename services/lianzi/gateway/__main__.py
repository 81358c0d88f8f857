"""Print the OpenAPI document, from which the studio's types are made."""

import json

from lianzi.gateway.app import create_app
from lianzi.settings import Settings

print(json.dumps(create_app(Settings()).openapi()))
