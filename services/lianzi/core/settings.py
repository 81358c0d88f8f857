"""Settings, read from LIANZI_* environment variables."""

from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar
from urllib.parse import quote

from platformdirs import user_data_path
from pydantic import (
    AfterValidator,
    BeforeValidator,
    ByteSize,
    DirectoryPath,
    Field,
    FilePath,
    HttpUrl,
    IPvAnyNetwork,
    NonNegativeFloat,
    NonNegativeInt,
    PositiveFloat,
    PositiveInt,
    SecretStr,
    ValidationError,
    ValidationInfo,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict, SettingsError

from lianzi.core.errors import InputError

ServiceName = Literal["rhyme", "generation", "polishing", "translation"]
DEFAULT_PORTS = {
    "gateway": 8000,
    "rhyme": 50051,
    "generation": 50052,
    "polishing": 50053,
    "translation": 50054,
}

Port = Annotated[int, Field(ge=0, le=65535)]
ByteCount = Annotated[ByteSize, Field(gt=0)]
Item = TypeVar("Item")
Several = Annotated[
    tuple[Item, ...],
    NoDecode,
    BeforeValidator(lambda names: names.replace(",", " ").split() if type(names) is str else names),
]


def _redis_url(url: str, fields: ValidationInfo) -> str:
    """Gives the URL with LIANZI_REDIS_PASSWORD in it."""
    from redis import ConnectionPool

    try:
        ConnectionPool.from_url(url)
    except ValueError:  # Its message may quote the password.
        raise ValueError("should look like redis://host:6379/0") from None
    if not (password := fields.data.get("redis_password")):
        return url
    scheme, _, rest = url.partition("://")
    login, _, place = rest.rpartition("@")
    user = login.partition(":")[0]
    return f"{scheme}://{user}:{quote(password.get_secret_value(), safe='')}@{place}"


def _origin(text: str) -> str:
    """As a browser sends it."""
    url = HttpUrl(text)
    if url.path != "/" or "*" in text:
        raise ValueError("should be origins such as https://example.org, with no path or *")
    return str(url).removesuffix("/")


def _deadline(given: dict[str, Any]) -> float:
    """A minute, and with a chat model enough to wait for it and then write without it."""
    seconds: float = given.get("chat_timeout_seconds", 0) if given.get("chat_url") else 0
    return max(60, seconds * 1.5)


class Settings(BaseSettings):
    """docs/cli.md says what each one does."""

    model_config = SettingsConfigDict(env_prefix="LIANZI_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: Port | None = None
    data_dir: Path = user_data_path("lianzi", appauthor=False)
    corpus_dir: Path = Field(default_factory=lambda given: given["data_dir"] / "corpus")
    log_level: Annotated[
        Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(str.upper)
    ] = "INFO"
    log_format: Literal["text", "json"] = "text"
    metrics_port: Port | None = None
    drain_delay_seconds: NonNegativeInt = 0
    drain_seconds: NonNegativeFloat = 5
    chat_url: HttpUrl | None = Field(default=None, repr=False)
    chat_model: str | None = None
    chat_api_key: SecretStr | None = None
    chat_grammar: Literal["auto", "llama.cpp", "vllm", "off"] = "auto"
    chat_extra_body: dict[str, Any] = Field(default={}, repr=False)
    chat_timeout_seconds: PositiveFloat = 120
    chat_tokens_per_day: PositiveInt = 500_000
    chat_public: bool = False
    deadline_seconds: PositiveFloat = Field(default_factory=_deadline)
    grpc_tls_cert: FilePath | None = None
    grpc_tls_key: FilePath | None = None
    grpc_tls_ca: FilePath | None = None

    allowed_hosts: Several[str] = ()
    cors_origins: Several[Annotated[str, AfterValidator(_origin)]] = ()
    api_keys: Several[Annotated[str, Field(min_length=16, pattern="^[!-~]+$")]] = Field(
        default=(), repr=False
    )
    rate_limit_per_minute: PositiveInt | None = None
    trusted_proxies: Several[IPvAnyNetwork] = ()
    rhyme_address: str = f"127.0.0.1:{DEFAULT_PORTS['rhyme']}"
    generation_address: str = f"127.0.0.1:{DEFAULT_PORTS['generation']}"
    polishing_address: str = f"127.0.0.1:{DEFAULT_PORTS['polishing']}"
    translation_address: str = f"127.0.0.1:{DEFAULT_PORTS['translation']}"
    max_body_bytes: PositiveInt = 256 * 1024
    max_in_flight: PositiveInt = 256
    database_url: str | None = Field(default=None, repr=False)
    auto_migrate: bool = True
    max_work_bytes: ByteCount = ByteSize(512 << 10)
    max_store_bytes: ByteCount = ByteSize(2 << 30)
    client_bytes_per_day: ByteCount = ByteSize(16 << 20)
    poster_font: FilePath | None = None

    workers: PositiveInt = 32
    queue_size: NonNegativeInt = 64
    connection_age_seconds: Annotated[float, Field(ge=0.1, le=86_400)] = 30

    model_dir: DirectoryPath | None = None
    threads: PositiveInt | None = None
    device: Literal["cpu", "cuda"] = "cpu"
    triton_url: str | None = None
    redis_password: SecretStr | None = None
    redis_url: Annotated[str, AfterValidator(_redis_url)] | None = Field(default=None, repr=False)
    cache_ttl_seconds: PositiveInt = 3600

    translation_engine: Literal["auto", "pretrained", "online", "in-house"] = "auto"
    translation_models: DirectoryPath | None = None
    translation_url: HttpUrl | None = Field(default=None, repr=False)
    translation_api: Literal["openai", "libretranslate"] = "openai"
    translation_api_key: SecretStr | None = None
    translation_api_model: str | None = None
    translation_extra_body: dict[str, Any] = Field(default={}, repr=False)
    translation_timeout_seconds: PositiveFloat = 45


def load_settings(**options: Any) -> Settings:
    """The environment's settings, under the command-line options that were given."""
    try:
        return Settings(**{name: value for name, value in options.items() if value is not None})
    except ValidationError as error:
        fault = error.errors()[0]
        raise InputError(f"LIANZI_{str(fault['loc'][0]).upper()}: {fault['msg']}") from None
    except SettingsError as error:  # It names the field in quotes.
        name = str(error).split('"')[1].upper()
        raise InputError(f"LIANZI_{name}: should be a JSON object") from None
